using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>What is wrong with one virtual host's network.</summary>
    public sealed unsafe class Faults
    {
        private TwFaults native;

        /// <summary>Starts with nothing wrong.</summary>
        public Faults()
        {
            Library.Load();
            TwFaults defaults;
            NativeMethods.tw_faults_default(&defaults, (uint)sizeof(TwFaults)).Check();
            native = defaults;
        }

        /// <summary>Whether UDP from the host is dropped.</summary>
        public bool UdpOutBlocked
        {
            get => native.udp_out_blocked != 0;
            set => native.udp_out_blocked = value ? 1u : 0u;
        }

        /// <summary>Whether UDP to the host is dropped.</summary>
        public bool UdpInBlocked
        {
            get => native.udp_in_blocked != 0;
            set => native.udp_in_blocked = value ? 1u : 0u;
        }

        /// <summary>Whether TCP is dropped both ways. A stream that is used meanwhile stays silent for good.</summary>
        public bool TcpBlocked
        {
            get => native.tcp_blocked != 0;
            set => native.tcp_blocked = value ? 1u : 0u;
        }

        /// <summary>Larger datagrams are dropped both ways, as in a tunnel. Null is no limit.</summary>
        public int? MaxDatagram
        {
            get => Limit.ToNullable(native.max_datagram);
            set => native.max_datagram = Limit.From(value);
        }

        /// <summary>How far the host's date is ahead, in whole seconds.</summary>
        public TimeSpan DateOffset
        {
            get => TimeSpan.FromSeconds(native.date_offset);
            set => native.date_offset = (long)value.TotalSeconds;
        }

        internal TwFaults Native => native;
    }
}
