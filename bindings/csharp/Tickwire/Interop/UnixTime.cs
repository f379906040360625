using System;

namespace Tickwire.Interop
{
    /// <summary>
    /// Converts dates to and from the native library's seconds since 1970, as near as each can hold.
    /// </summary>
    internal static class UnixTime
    {
        public static ulong From(DateTimeOffset date) => (ulong)Math.Max(0, date.ToUnixTimeSeconds());

        public static DateTimeOffset ToDate(ulong seconds) =>
            DateTimeOffset.FromUnixTimeSeconds((long)Math.Min(seconds, From(DateTimeOffset.MaxValue)));
    }
}
