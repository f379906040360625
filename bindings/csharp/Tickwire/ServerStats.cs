using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>A server's totals since it started.</summary>
    public readonly struct ServerStats
    {
        private readonly TwServerStats native;

        internal ServerStats(in TwServerStats native) => this.native = native;

        /// <summary>Packets sent.</summary>
        public long PacketsSent => (long)native.packets_sent;

        /// <summary>Packets received.</summary>
        public long PacketsReceived => (long)native.packets_received;

        /// <summary>Bytes sent, as whole packets.</summary>
        public long BytesSent => (long)native.bytes_sent;

        /// <summary>Bytes received, as whole packets.</summary>
        public long BytesReceived => (long)native.bytes_received;

        /// <summary>Packets thrown away as garbage.</summary>
        public long PacketsDropped => (long)native.packets_dropped;

        /// <summary>Poses written into packets.</summary>
        public long PoseUpdates => (long)native.pose_updates;
    }
}
