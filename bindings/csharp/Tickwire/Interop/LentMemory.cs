using System;
using System.Threading;

namespace Tickwire.Interop
{
    /// <summary>
    /// Keeps one thread from destroying a loop while another copies the events that it lent. Nobody holds this while
    /// waiting for the network.
    /// </summary>
    internal readonly struct LentMemory : IDisposable
    {
        private static readonly ReaderWriterLockSlim Gate = new ReaderWriterLockSlim();

        private readonly bool exclusive;

        private LentMemory(bool exclusive) => this.exclusive = exclusive;

        public static LentMemory Read()
        {
            Gate.EnterReadLock();
            return new LentMemory(exclusive: false);
        }

        public static LentMemory Free()
        {
            Gate.EnterWriteLock();
            return new LentMemory(exclusive: true);
        }

        public void Dispose()
        {
            if (exclusive)
            {
                Gate.ExitWriteLock();
            }
            else
            {
                Gate.ExitReadLock();
            }
        }
    }
}
