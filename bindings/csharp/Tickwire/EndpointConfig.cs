using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>The settings that a server and a client both have.</summary>
    public abstract class EndpointConfig
    {
        private (ulong, ulong, ulong, uint) link;

        private protected EndpointConfig()
        {
        }

        /// <summary>The game's name and version, in at most 64 bytes. A client with another is refused.</summary>
        public string Game { get; set; } = "";

        /// <summary>The server's password, which each side proves to the other. Empty is none.</summary>
        public string Password { get; set; } = "";

        /// <summary>
        /// The kinds of entity. A client with another schema is refused. With null, a server has no kinds and a client
        /// takes the server's.
        /// </summary>
        public Schema? Schema { get; set; }

        /// <summary>
        /// How long the other side may be silent before the connection is suspended, or null for no limit.
        /// </summary>
        public TimeSpan? Timeout
        {
            get => Micros.ToLimit(Link.Timeout);
            set => Link.Timeout = Micros.FromLimit(value);
        }

        /// <summary>How much longer a suspended connection can resume. With zero, a silence ends it.</summary>
        public TimeSpan Resume { get => Micros.ToTimeSpan(Link.Resume); set => Link.Resume = Micros.From(value); }

        /// <summary>The most bytes that may wait to be sent on one connection.</summary>
        public long QueueBytes { get => (long)Link.QueueBytes; set => Link.QueueBytes = checked((ulong)value); }

        /// <summary>The most bytes a second sent on one connection, from 1,000 up, or null for no limit.</summary>
        public int? BytesPerSecond
        {
            get => Limit.ToNullable(Link.BytesPerSecond);
            set => Link.BytesPerSecond = Limit.From(value);
        }

        /// <summary>The settings of a connection, in the native library's units.</summary>
        private protected ref (ulong Timeout, ulong Resume, ulong QueueBytes, uint BytesPerSecond) Link => ref link;
    }
}
