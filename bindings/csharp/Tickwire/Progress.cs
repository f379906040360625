using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>How far a reliable message that spans packets has come.</summary>
    public readonly struct Progress
    {
        private Progress(TwProgress native) => (Done, Total) = ((int)native.done, (int)native.total);

        /// <summary>The bytes that have arrived without a gap.</summary>
        public int Done { get; }

        /// <summary>The message's size.</summary>
        public int Total { get; }

        internal static Progress? From(TwProgress native) => native.total == 0 ? null : new Progress(native);
    }
}
