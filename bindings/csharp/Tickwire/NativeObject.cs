using System;

namespace Tickwire
{
    /// <summary>
    /// Something that lives in the native library, until it is disposed or <see cref="Library.CloseAll"/> is called.
    /// There is no finalizer: the garbage collector must not be what ends a game.
    /// </summary>
    public abstract class NativeObject : IDisposable
    {
        private readonly ulong handle;
        private volatile bool disposed;

        private protected NativeObject(ulong handle) => this.handle = handle;

        internal ulong Handle => disposed ? throw new ObjectDisposedException(GetType().Name) : handle;

        /// <summary>Frees the native object at once. It may be called again, and never throws.</summary>
        public void Dispose()
        {
            disposed = true;
            // A handle that has gone already, with its loop or by CloseAll, is refused and that is all.
            _ = Destroy(handle);
            GC.SuppressFinalize(this);
        }

        private protected abstract Status Destroy(ulong handle);
    }
}
