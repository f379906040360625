using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>A client's totals since it started.</summary>
    public readonly struct ClientStats
    {
        private readonly TwClientStats native;

        internal ClientStats(in TwClientStats native) => this.native = native;

        /// <summary>Packets thrown away as garbage.</summary>
        public long PacketsDropped => (long)native.packets_dropped;

        /// <summary>Poses decoded from packets.</summary>
        public long PoseUpdates => (long)native.pose_updates;

        /// <summary>Calls that came, on a channel other than 0, after their entity had left.</summary>
        public long CallsDropped => (long)native.calls_dropped;

        /// <summary>Corrections of predicted entities that the game has taken.</summary>
        public long Corrections => (long)native.corrections;
    }
}
