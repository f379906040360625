using System;

namespace Tickwire.Interop
{
    /// <summary>Managed copies of the bytes of one batch, in a buffer that the next batch reuses.</summary>
    internal sealed class ByteArena
    {
        private byte[] buffer = Array.Empty<byte>();
        private int used;

        public void Clear() => used = 0;

        public Memory<byte> Keep(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length > buffer.Length - used)
            {
                // This batch's earlier copies go on pointing into the old buffer, so nothing needs to move.
                buffer = new byte[Math.Max(bytes.Length, 2 * buffer.Length)];
                used = 0;
            }
            Memory<byte> kept = buffer.AsMemory(used, bytes.Length);
            bytes.CopyTo(kept.Span);
            used += bytes.Length;
            return kept;
        }
    }
}
