using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>
    /// What a client had on its screen when it acted. The server can look at the world as it was then.
    /// </summary>
    public readonly struct Viewpoint
    {
        /// <summary>Makes a viewpoint from its parts, such as those that a game has sent in a message.</summary>
        public Viewpoint(Moment time, Moment arrival, Moment render) =>
            Native = new TwViewpoint { time = time.Bits, arrival = arrival.Bits, render = render.Bits };

        internal Viewpoint(in TwViewpoint native) => Native = native;

        /// <summary>The server's time then, as the client reckoned it.</summary>
        public Moment Time => new Moment(Native.time);

        /// <summary>The moment that the poses which were just arriving were from.</summary>
        public Moment Arrival => new Moment(Native.arrival);

        /// <summary>The moment that interpolated entities were shown at.</summary>
        public Moment Render => new Moment(Native.render);

        internal TwViewpoint Native { get; }
    }
}
