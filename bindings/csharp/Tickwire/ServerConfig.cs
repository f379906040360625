using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>The settings of a <see cref="Server"/>.</summary>
    public sealed unsafe class ServerConfig
    {
        private TwServerConfig native;

        /// <summary>Starts from the defaults.</summary>
        public ServerConfig()
        {
            Library.Load();
            TwServerConfig defaults;
            NativeMethods.tw_server_config_default(&defaults, (uint)sizeof(TwServerConfig)).Check();
            native = defaults;
        }

        internal ServerConfig(in TwServerConfig native) => this.native = native;

        /// <summary>The most peers at one time, from 1 to 60,000.</summary>
        public int MaxPeers { get => (int)native.max_peers; set => native.max_peers = checked((uint)value); }

        /// <summary>How many times a second the caller will flush, from 1 to 1,000.</summary>
        public int TickRate { get => (int)native.tick_rate; set => native.tick_rate = checked((uint)value); }

        /// <summary>The game's name and version, in at most 64 bytes. A client with another is refused.</summary>
        public string Game { get; set; } = "";

        /// <summary>How long the other side may be silent before the connection ends, or null for no limit.</summary>
        public TimeSpan? Timeout
        {
            get => Micros.ToLimit(native.timeout_us);
            set => native.timeout_us = Micros.FromLimit(value);
        }

        /// <summary>The most bytes that may wait to be sent on one connection.</summary>
        public long QueueBytes { get => (long)native.queue_bytes; set => native.queue_bytes = checked((ulong)value); }

        internal TwServerConfig Native => native;
    }
}
