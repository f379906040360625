using System;
using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>
    /// Something that happened to a server or a client. Each <see cref="NetEventType"/> names the properties that it
    /// sets.
    /// </summary>
    public readonly struct NetEvent
    {
        private readonly ReadOnlyMemory<byte> data;
        private readonly ReadOnlyMemory<Value> values;

        // Its pointers are stale, and are never followed.
        private readonly TwEventDetails details;

        internal unsafe NetEvent(
            TwEvent* native, Server? server, Client? client, ReadOnlyMemory<byte> data, ReadOnlyMemory<Value> values)
        {
            this.data = data;
            this.values = values;
            details = *native->details;
            Type = native->event_type;
            Server = server;
            Client = client;
            Peer = (PeerId)native->peer;
            Map = (MapId)native->map;
            Entity = (NetEntityId)native->entity;
            Tick = (Tick)native->tick;
            Pose = *(NetPose*)&native->pose;
            Time = new Moment(native->time);
            IsTeleport = native->is_teleport != 0;
            Channel = (Channel)native->channel;
            Reason = native->reason;
            Text = Utf8.Decode(native->text);
            Address = Utf8.Decode(details.address);
            User = *details.user == 0 ? null : Utf8.Decode(details.user);
        }

        /// <summary>What happened.</summary>
        public NetEventType Type { get; }

        /// <summary>The server that it happened to, or null.</summary>
        public Server? Server { get; }

        /// <summary>The client that it happened to, or null.</summary>
        public Client? Client { get; }

        /// <summary>The peer concerned: of a call, its sender, or none for the server.</summary>
        public PeerId Peer { get; }

        /// <summary>The map concerned.</summary>
        public MapId Map { get; }

        /// <summary>The entity concerned.</summary>
        public NetEntityId Entity { get; }

        /// <summary>The server tick of the pose, the change or the call.</summary>
        public Tick Tick { get; }

        /// <summary>The entity's pose.</summary>
        public NetPose Pose { get; }

        /// <summary>When whoever moves the entity took the pose.</summary>
        public Moment Time { get; }

        /// <summary>Whether the entity has been teleported since its last pose.</summary>
        public bool IsTeleport { get; }

        /// <summary>The channel of a message.</summary>
        public Channel Channel { get; }

        /// <summary>
        /// The bytes of a message, a newcomer's payload, a line in the roster or a snapshot. The loop's next poll
        /// overwrites them, so copy what you keep.
        /// </summary>
        public ReadOnlySpan<byte> Data => data.Span;

        /// <summary>Why a connection was refused or ended.</summary>
        public Reason Reason { get; }

        /// <summary>Detail about the reason, a map's name or a join code. It may be from the other side.</summary>
        public string Text { get; }

        /// <summary>Where a refused newcomer came from.</summary>
        public string Address { get; }

        /// <summary>The user that a peer which has gone was, or null.</summary>
        public string? User { get; }

        /// <summary>Of an entity that has entered or has a new owner: that owner, or none for the server.</summary>
        public PeerId Owner => Peer;

        /// <summary>The entity's owner before, or none for the server.</summary>
        public PeerId PreviousOwner => (PeerId)details.previous_owner;

        /// <summary>The entity's kind.</summary>
        public KindId Kind => (KindId)details.kind;

        /// <summary>The entity's parent, or none.</summary>
        public NetEntityId Parent => (NetEntityId)details.parent;

        /// <summary>The key that names the entity in the level, or 0 for one that the game creates.</summary>
        public ulong SceneKey => details.scene_key;

        /// <summary>Whether the entity is its owner's player.</summary>
        public bool IsPlayer => details.is_player != 0;

        /// <summary>Whether the server has a player for this client already, which should then not spawn one.</summary>
        public bool HasPlayer => details.has_player != 0;

        /// <summary>Whether requests to own the entity are denied.</summary>
        public bool IsLocked => details.is_locked != 0;

        /// <summary>Whether the peer has loaded its map.</summary>
        public bool IsReady => details.is_ready != 0;

        /// <summary>What the client asked for.</summary>
        public PeerAction Action => details.action;

        /// <summary>Why that was not done.</summary>
        public Denial Denial => details.denial;

        /// <summary>The RPC that was called.</summary>
        public RpcId Rpc => (RpcId)details.rpc;

        /// <summary>When a peer made its call, and what it saw then.</summary>
        public Viewpoint Viewpoint => new Viewpoint(details.viewpoint);

        /// <summary>The variable that has changed.</summary>
        public VariableId Variable => (VariableId)details.variable;

        /// <summary>What has happened to the variable.</summary>
        public Change Change => details.change;

        /// <summary>Where a peer wants its call to run. One for other clients has been passed on.</summary>
        public Target Target => new Target(details.target, (PeerId)details.target_peer);

        /// <summary>
        /// A call's arguments, or the variables of an entity that has entered, each at its id's <c>GetIndex</c>. The loop's
        /// next poll overwrites them and all that they refer to, so <see cref="Value.Clone"/> what you keep.
        /// </summary>
        public ReadOnlySpan<Value> Values => values.Span;

        /// <summary>The index or key of the item that has changed, in a list or a dictionary.</summary>
        public Value Key => OfChange(0);

        /// <summary>The value before a change, if there was one.</summary>
        public Value Old => OfChange(1);

        /// <summary>The value after a change, if there is one.</summary>
        public Value New => OfChange(2);

        /// <summary>The turn concerned.</summary>
        public Turn Turn => (Turn)details.turn;

        /// <summary>The turn that a late input is in, or null if it was dropped.</summary>
        public Turn? MovedTo => Absent.ToTurn(details.moved_to);

        /// <summary>The seat concerned, if there is one.</summary>
        public Seat? Seat => Absent.ToSeat(details.seat);

        /// <summary>The players concerned.</summary>
        public Seats Seats => new Seats(details.seats);

        /// <summary>Whether the lockstep map is paused now.</summary>
        public bool IsPaused => details.is_paused != 0;

        /// <summary>Whether this client's own checksum differs.</summary>
        public bool IsOwn => details.is_own != 0;

        /// <summary>Whether the replay's file ends in good order. If not, it was cut short after this turn.</summary>
        public bool IsWhole => details.is_whole != 0;

        /// <summary>How long a server that drains stays, at most.</summary>
        public TimeSpan TimeLeft => Micros.ToTimeSpan(details.time_left_us);

        private Value OfChange(int index) => Change == Change.None ? Value.None : Values[index];
    }
}
