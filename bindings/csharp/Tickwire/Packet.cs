using System;

namespace Tickwire
{
    /// <summary>A packet for the game to carry. It may be lost, doubled or reordered on its way.</summary>
    public readonly struct Packet
    {
        private readonly ReadOnlyMemory<byte> data;

        internal Packet(Server? server, Client? client, RemoteId remote, ReadOnlyMemory<byte> data)
        {
            this.data = data;
            Server = server;
            Client = client;
            Remote = remote;
        }

        /// <summary>The server that sends it, or null.</summary>
        public Server? Server { get; }

        /// <summary>The client that sends it to its server, or null.</summary>
        public Client? Client { get; }

        /// <summary>The client that a server's packet is for.</summary>
        public RemoteId Remote { get; }

        /// <summary>Its bytes. The loop's next pull overwrites them, so copy what you keep.</summary>
        public ReadOnlySpan<byte> Data => data.Span;
    }
}
