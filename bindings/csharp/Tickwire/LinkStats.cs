using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>The state and totals of one connection.</summary>
    public readonly struct LinkStats
    {
        private readonly TwLinkStats native;

        internal LinkStats(in TwLinkStats native) => this.native = native;

        /// <summary>The IP address and port of the other side. Each read makes a new string.</summary>
        public string Address => Utf8.Decode(native.address);

        /// <summary>Over the game's own transport, the game's name for the other side. Otherwise null.</summary>
        public RemoteId? RemoteId => Transport == Transport.Custom ? (RemoteId)native.remote_id : null;

        /// <summary>What carries the connection.</summary>
        public Transport Transport => native.transport;

        /// <summary>The smoothed round trip.</summary>
        public TimeSpan RoundTrip => Micros.ToTimeSpan(native.round_trip_us);

        /// <summary>How much the round trip varies.</summary>
        public TimeSpan Jitter => Micros.ToTimeSpan(native.jitter_us);

        /// <summary>The share of recent packets that were lost, from 0 to 1.</summary>
        public float Loss => native.loss;

        /// <summary>Packets sent.</summary>
        public long PacketsSent => (long)native.packets_sent;

        /// <summary>Packets received.</summary>
        public long PacketsReceived => (long)native.packets_received;

        /// <summary>Bytes sent, as whole packets.</summary>
        public long BytesSent => (long)native.bytes_sent;

        /// <summary>Bytes received, as whole packets.</summary>
        public long BytesReceived => (long)native.bytes_received;

        /// <summary>Unreliable messages that were dropped instead of sent.</summary>
        public long UnreliableDropped => (long)native.unreliable_dropped;

        /// <summary>Bytes that wait to be sent or acknowledged.</summary>
        public long QueuedBytes => (long)native.queued_bytes;
    }
}
