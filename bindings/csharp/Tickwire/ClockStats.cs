using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>How a client's clock is doing.</summary>
    public readonly struct ClockStats
    {
        private readonly TwClockStats native;

        internal ClockStats(in TwClockStats native) => this.native = native;

        /// <summary>How long after their usual arrival interpolated poses are shown.</summary>
        public TimeSpan Delay => Micros.ToTimeSpan(native.delay_us);

        /// <summary>What that delay is on its way to.</summary>
        public TimeSpan TargetDelay => Micros.ToTimeSpan(native.target_delay_us);

        /// <summary>Half the mean round trip.</summary>
        public TimeSpan OneWay => Micros.ToTimeSpan(native.one_way_us);

        /// <summary>The mean deviation of a tick's arrival.</summary>
        public TimeSpan Jitter => Micros.ToTimeSpan(native.jitter_us);

        /// <summary>The share of the server's packets that is lost, from 0 to 1.</summary>
        public float Loss => native.loss;
    }
}
