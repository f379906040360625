using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>
    /// Something that happened to a server or a client. Each <see cref="EventType"/> names the properties that it sets.
    /// </summary>
    public readonly struct NetEvent
    {
        private readonly ReadOnlyMemory<byte> data;

        internal unsafe NetEvent(TwEvent* native, Server? server, Client? client, ReadOnlyMemory<byte> data)
        {
            this.data = data;
            Type = native->event_type;
            Server = server;
            Client = client;
            Peer = (PeerId)native->peer;
            Map = (MapId)native->map;
            Entity = (EntityId)native->entity;
            Tick = (Tick)native->tick;
            Pose = *(Pose*)&native->pose;
            Channel = (Channel)native->channel;
            Reason = native->reason;
            Text = Utf8.Decode(native->text);
            Address = Utf8.Decode(native->address);
        }

        /// <summary>What happened.</summary>
        public EventType Type { get; }

        /// <summary>The server that it happened to, or null.</summary>
        public Server? Server { get; }

        /// <summary>The client that it happened to, or null.</summary>
        public Client? Client { get; }

        /// <summary>The peer concerned.</summary>
        public PeerId Peer { get; }

        /// <summary>The map concerned.</summary>
        public MapId Map { get; }

        /// <summary>The entity concerned.</summary>
        public EntityId Entity { get; }

        /// <summary>The server tick whose state the pose is.</summary>
        public Tick Tick { get; }

        /// <summary>The entity's pose.</summary>
        public Pose Pose { get; }

        /// <summary>The channel of a message.</summary>
        public Channel Channel { get; }

        /// <summary>
        /// The bytes of a message, or of a newcomer's payload. The loop's next poll overwrites them, so copy what you
        /// keep.
        /// </summary>
        public ReadOnlySpan<byte> Data => data.Span;

        /// <summary>Why a connection was refused or ended.</summary>
        public Reason Reason { get; }

        /// <summary>Detail about the reason, which may have come from the other side.</summary>
        public string Text { get; }

        /// <summary>Where a refused newcomer came from.</summary>
        public string Address { get; }
    }
}
