using System;

// What a session's events carry. Each event has one argument, so that it can come to say more.
namespace Tickwire
{
    /// <summary>The end of a connection: this side's, or a peer's.</summary>
    public readonly struct DisconnectInfo
    {
        internal DisconnectInfo(PeerId peer, Reason reason, string text, string? user = null) =>
            (Peer, Reason, Text, User) = (peer, reason, text, user);

        /// <summary>Whose it was. It is none for a server with no player, and a client that never got in.</summary>
        public PeerId Peer { get; }

        /// <summary>Why. A client is not told why another has gone, and has <see cref="Reason.None"/> then.</summary>
        public Reason Reason { get; }

        /// <summary>Detail, or empty. It may be from the other side, so show it as plain text.</summary>
        public string Text { get; }

        /// <summary>On the server, the user that a peer which has left was. Otherwise null.</summary>
        public string? User { get; }

        /// <summary>Gives the peer and the reason as a line for a log, without the other side's text.</summary>
        public override string ToString() => $"peer {Peer}: {Reason.GetName()}";
    }

    /// <summary>A peer that has loaded its map.</summary>
    public readonly struct ReadyInfo
    {
        internal ReadyInfo(PeerId peer, MapId map) => (Peer, Map) = (peer, map);

        /// <summary>The peer.</summary>
        public PeerId Peer { get; }

        /// <summary>The map.</summary>
        public MapId Map { get; }
    }

    /// <summary>A map whose level this side loads.</summary>
    public readonly struct MapInfo
    {
        internal MapInfo(MapId id, string name) => (Id, Name) = (id, name);

        /// <summary>The map.</summary>
        public MapId Id { get; }

        /// <summary>Its <see cref="MapConfig.Name"/>.</summary>
        public string Name { get; }
    }

    /// <summary>Something that a peer asked for, and the server did not do.</summary>
    public readonly struct DenialInfo
    {
        internal DenialInfo(PeerId peer, NetEntityId entity, PeerAction action, Denial denial) =>
            (Peer, Entity, Action, Denial) = (peer, entity, action, denial);

        internal DenialInfo(PeerId peer, in NetEvent denied)
            : this(peer, denied.Entity, denied.Action, denied.Denial)
        {
        }

        /// <summary>The peer that asked.</summary>
        public PeerId Peer { get; }

        /// <summary>The id of the object concerned, or none.</summary>
        public NetEntityId Entity { get; }

        /// <summary>What it asked for.</summary>
        public PeerAction Action { get; }

        /// <summary>Why that was not done.</summary>
        public Denial Denial { get; }

        /// <summary>Gives all of this as a line for a log.</summary>
        public override string ToString() => $"peer {Peer}: {Action.GetName()} on entity {Entity}: {Denial.GetName()}";
    }

    /// <summary>A server's notice that it is closing.</summary>
    public readonly struct DrainInfo
    {
        internal DrainInfo(TimeSpan timeLeft, string text) => (TimeLeft, Text) = (timeLeft, text);

        /// <summary>How long it stays, at most.</summary>
        public TimeSpan TimeLeft { get; }

        /// <summary>What it has said, or empty. Show it as plain text.</summary>
        public string Text { get; }
    }

    /// <summary>A peer that another server has sent here.</summary>
    public readonly struct ArrivalInfo
    {
        internal ArrivalInfo(PeerId peer, ReadOnlyMemory<byte> data) => (Peer, Data) = (peer, data);

        /// <summary>Its id on this server.</summary>
        public PeerId Peer { get; }

        /// <summary>The <see cref="Handoff.Data"/> that it was sent with.</summary>
        public ReadOnlyMemory<byte> Data { get; }
    }

    /// <summary>A hand-off that has left its peer where it was.</summary>
    public readonly struct HandoffFailure
    {
        internal HandoffFailure(PeerId peer, Reason reason, string text) => (Peer, Reason, Text) = (peer, reason, text);

        /// <summary>The peer.</summary>
        public PeerId Peer { get; }

        /// <summary>Why.</summary>
        public Reason Reason { get; }

        /// <summary>Detail, or empty. It may be from the other server, so show it as plain text.</summary>
        public string Text { get; }
    }
}
