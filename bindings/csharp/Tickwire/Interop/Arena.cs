using System;

namespace Tickwire.Interop
{
    /// <summary>Managed copies of the bytes or values of one batch, in a buffer that the next batch reuses.</summary>
    internal sealed class Arena<T>
    {
        private T[] buffer = Array.Empty<T>();
        private int used;

        public void Clear() => used = 0;

        public Memory<T> Take(int count)
        {
            if (count > buffer.Length - used)
            {
                // This batch's earlier copies go on pointing into the old buffer, so nothing needs to move.
                buffer = new T[Math.Max(count, 2 * buffer.Length)];
                used = 0;
            }
            used += count;
            return buffer.AsMemory(used - count, count);
        }

        public Memory<T> Keep(ReadOnlySpan<T> items)
        {
            Memory<T> kept = Take(items.Length);
            items.CopyTo(kept.Span);
            return kept;
        }
    }
}
