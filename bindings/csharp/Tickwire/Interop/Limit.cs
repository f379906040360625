using System;

namespace Tickwire.Interop
{
    /// <summary>Converts optional limits to and from the native library, which reads 0 as none.</summary>
    internal static class Limit
    {
        public static uint From(int? limit)
        {
            if (limit <= 0)
            {
                throw new ArgumentOutOfRangeException(nameof(limit), "Pass a number above zero, or null for no limit.");
            }
            return (uint)limit.GetValueOrDefault();
        }

        public static float FromRadius(float? metres) => metres == 0
            ? throw new ArgumentOutOfRangeException(nameof(metres), "Pass a radius above zero, or null for none.")
            : metres.GetValueOrDefault();

        public static int? ToNullable(uint limit) => limit == 0 ? null : (int)limit;
    }
}
