using System;
using System.Threading;

namespace Tickwire.Interop
{
    /// <summary>
    /// Keeps one thread from destroying a loop or a schema, or having it lend again, while another copies what it lent.
    /// Nobody holds this while waiting for the network.
    /// </summary>
    internal readonly struct LentMemory : IDisposable
    {
        private static readonly ReaderWriterLockSlim Gate = new ReaderWriterLockSlim();

        private readonly object? lender;

        private LentMemory(object? lender) => this.lender = lender;

        /// <param name="lender">The lock that every call holds which takes this memory back.</param>
        public static LentMemory Read(object lender)
        {
            Monitor.Enter(lender);
            Gate.EnterReadLock();
            return new LentMemory(lender);
        }

        public static LentMemory Free()
        {
            Gate.EnterWriteLock();
            return new LentMemory(null);
        }

        public void Dispose()
        {
            if (lender is null)
            {
                Gate.ExitWriteLock();
            }
            else
            {
                Gate.ExitReadLock();
                Monitor.Exit(lender);
            }
        }
    }
}
