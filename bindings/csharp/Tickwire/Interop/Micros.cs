using System;

namespace Tickwire.Interop
{
    /// <summary>Converts durations to and from the native library's microseconds.</summary>
    internal static class Micros
    {
        private const ulong TicksEach = TimeSpan.TicksPerMillisecond / 1000;

        /// <summary>Rounds up, so that a short time does not become no time.</summary>
        public static ulong From(TimeSpan duration)
        {
            if (duration < TimeSpan.Zero)
            {
                throw new ArgumentOutOfRangeException(nameof(duration), duration, "Pass a duration of zero or more.");
            }
            return ((ulong)duration.Ticks + TicksEach - 1) / TicksEach;
        }

        public static TimeSpan ToTimeSpan(ulong micros) =>
            micros > long.MaxValue / TicksEach ? TimeSpan.MaxValue : new TimeSpan((long)(micros * TicksEach));

        /// <summary>
        /// The native library reads 0 as no limit, which is the opposite of what a zero TimeSpan says.
        /// </summary>
        public static ulong FromLimit(TimeSpan? limit)
        {
            if (limit == TimeSpan.Zero)
            {
                throw new ArgumentOutOfRangeException(nameof(limit), "Pass a time above zero, or null for no limit.");
            }
            return From(limit.GetValueOrDefault());
        }

        public static TimeSpan? ToLimit(ulong micros) => micros == 0 ? null : ToTimeSpan(micros);
    }
}
