using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>The settings of a <see cref="Client"/>.</summary>
    public sealed unsafe class ClientConfig
    {
        private TwClientConfig native;

        /// <summary>Starts from the defaults.</summary>
        public ClientConfig()
        {
            Library.Load();
            TwClientConfig defaults;
            NativeMethods.tw_client_config_default(&defaults, (uint)sizeof(TwClientConfig)).Check();
            native = defaults;
        }

        /// <summary>What should carry the connection.</summary>
        public Transport Transport { get => (Transport)native.transport; set => native.transport = (uint)value; }

        /// <summary>The game's name and version, which must be the server's.</summary>
        public string Game { get; set; } = "";

        /// <summary>How long to try to join.</summary>
        public TimeSpan ConnectTimeout
        {
            get => Micros.ToTimeSpan(native.connect_timeout_us);
            set => native.connect_timeout_us = Micros.From(value);
        }

        /// <summary>How long the other side may be silent before the connection ends, or null for no limit.</summary>
        public TimeSpan? Timeout
        {
            get => Micros.ToLimit(native.timeout_us);
            set => native.timeout_us = Micros.FromLimit(value);
        }

        /// <summary>The most bytes that may wait to be sent on one connection.</summary>
        public long QueueBytes { get => (long)native.queue_bytes; set => native.queue_bytes = checked((ulong)value); }

        internal TwClientConfig Native => native;
    }
}
