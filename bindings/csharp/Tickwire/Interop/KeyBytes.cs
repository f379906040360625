using System;
using System.Runtime.InteropServices;

namespace Tickwire.Interop
{
    /// <summary>Converts the native keys to and from their bytes.</summary>
    internal static unsafe class KeyBytes
    {
        public static T Read<T>(ReadOnlySpan<byte> bytes)
            where T : unmanaged
        {
            if (bytes.Length != sizeof(T))
            {
                throw new ArgumentException($"A key has {sizeof(T)} bytes, not {bytes.Length}.", nameof(bytes));
            }
            return MemoryMarshal.Read<T>(bytes);
        }

        public static byte[] Copy<T>(T key)
            where T : unmanaged => new ReadOnlySpan<byte>(&key, sizeof(T)).ToArray();
    }
}
