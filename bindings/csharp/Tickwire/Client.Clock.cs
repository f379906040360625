using System;
using Tickwire.Interop;
using static Tickwire.Interop.NativeMethods;

namespace Tickwire
{
    // The server's time, as a client reckons it.
    public sealed unsafe partial class Client
    {
        /// <summary>
        /// Gives the server's time at the loop's <see cref="Loop.Now"/>, or null until a tick has come. It never runs
        /// backwards: it runs slightly fast or slow to correct itself.
        /// </summary>
        public Moment? GetServerTime(TimeSpan now)
        {
            ulong value;
            uint isKnown;
            tw_client_get_server_time(Handle, Micros.From(now), &value, &isKnown).Check();
            return isKnown == 0 ? null : new Moment(value);
        }

        /// <summary>
        /// Gives what the client has on its screen, or null until a tick has come. Calls and inputs carry it by
        /// themselves.
        /// </summary>
        public Viewpoint? GetViewpoint(TimeSpan now)
        {
            TwViewpoint value;
            uint isKnown;
            tw_client_get_viewpoint(Handle, Micros.From(now), &value, &isKnown).Check();
            return isKnown == 0 ? null : new Viewpoint(value);
        }

        /// <summary>Gives how the clock is doing, or null until a tick has come.</summary>
        public ClockStats? GetClockStats(TimeSpan now)
        {
            var value = new TwClockStats { size = (uint)sizeof(TwClockStats) };
            uint isKnown;
            tw_client_get_clock_stats(Handle, Micros.From(now), &value, &isKnown).Check();
            return isKnown == 0 ? null : new ClockStats(value);
        }
    }
}
