using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>How a network treats packets, each way.</summary>
    public sealed unsafe class Conditions
    {
        private TwConditions native;

        /// <summary>Starts from a perfect network.</summary>
        public Conditions()
        {
            Library.Load();
            TwConditions defaults;
            NativeMethods.tw_conditions_default(&defaults, (uint)sizeof(TwConditions)).Check();
            native = defaults;
        }

        /// <summary>The share that is lost, from 0 to 1.</summary>
        public float Loss { get => native.loss; set => native.loss = value; }

        /// <summary>The share that arrives twice, from 0 to 1.</summary>
        public float Duplicates { get => native.duplicates; set => native.duplicates = value; }

        /// <summary>The share that is held back behind later packets, from 0 to 1.</summary>
        public float Reordering { get => native.reordering; set => native.reordering = value; }

        /// <summary>How long a packet takes.</summary>
        public TimeSpan Delay
        {
            get => Micros.ToTimeSpan(native.delay_us);
            set => native.delay_us = Micros.From(value);
        }

        /// <summary>How much the delay varies, to either side.</summary>
        public TimeSpan Jitter
        {
            get => Micros.ToTimeSpan(native.jitter_us);
            set => native.jitter_us = Micros.From(value);
        }

        /// <summary>The rate at which one host's packets get through, from 1,000 up, or null for no limit.</summary>
        public int? BytesPerSecond
        {
            get => Limit.ToNullable(native.bytes_per_second);
            set => native.bytes_per_second = Limit.From(value);
        }

        /// <summary>With a rate, a datagram that would wait longer than this for its turn is dropped.</summary>
        public TimeSpan Buffer
        {
            get => Micros.ToTimeSpan(native.buffer_us);
            set => native.buffer_us = Micros.From(value);
        }

        internal TwConditions Native => native;
    }
}
