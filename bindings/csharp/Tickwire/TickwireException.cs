using System;

namespace Tickwire
{
    /// <summary>
    /// A call that the native library refused. The message is the library's own, and says what to do.
    /// </summary>
    public sealed class TickwireException : Exception
    {
        internal TickwireException(Status status, string message)
            : base(message)
        {
            Status = status;
        }

        /// <summary>What sort of failure it was.</summary>
        public Status Status { get; }
    }
}
