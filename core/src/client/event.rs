//! What a client tells the game.

use std::time::Duration;

use crate::base::{
    Carries, Channel, ClientId, Denial, EntityId, EventQueue, MapId, Moment, PeerAction, PeerId, Reason, Seat, Seats,
    Tick, Turn,
};
use crate::schema::{KindId, RpcId, Value, Values, VariableId, split_value};
use crate::world::{Change, Pose, Step};

pub(crate) type ClientEvents = EventQueue<ClientId, ClientEvent<'static>>;

/// Something that happened on a client. Its own moves and writes raise no event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent<'a> {
    /// The server has let the client in. This is its first event.
    #[non_exhaustive]
    Connected {
        /// The id that the server knows it by.
        peer: PeerId,
    },
    /// The client could not connect. This is its last event.
    #[non_exhaustive]
    Refused {
        /// Why.
        reason: Reason,
        /// More about why, or nothing. It can come from the server.
        text: &'a str,
    },
    /// The connection is over, and the view has gone with it. This is the client's last event.
    #[non_exhaustive]
    Disconnected {
        /// Why.
        reason: Reason,
        /// More about why, or nothing. It can come from the server.
        text: &'a str,
    },
    /// The server has been silent for the timeout. The client keeps its view and its queues, and tries to resume.
    #[non_exhaustive]
    Suspended {},
    /// The connection is back, and has lost no reliable message.
    #[non_exhaustive]
    Resumed {},
    /// The server sent a message.
    #[non_exhaustive]
    Message {
        /// The channel that it came on.
        channel: Channel,
        /// The message.
        data: &'a [u8],
    },
    /// The client has been sent to a map. Load it and call `ready`, and its entities follow.
    #[non_exhaustive]
    MapEntered {
        /// The map.
        map: MapId,
        /// The name in its settings.
        name: &'a str,
        /// Whether the server had a player for this client then, such as one that waited for its user. A client that
        /// spawns its own should not do so now.
        has_player: bool,
    },
    /// The client has left a map, after a `Left` event for everything that it saw there.
    #[non_exhaustive]
    MapLeft {
        /// The map.
        map: MapId,
    },
    /// An entity has come into view. Those that it names, and its parent, are there too: their events are beside this.
    #[non_exhaustive]
    Entered {
        /// The entity.
        entity: EntityId,
        /// Its kind.
        kind: KindId,
        /// The peer that owns it, or `None` for the server.
        owner: Option<PeerId>,
        /// Whether it is that peer's player.
        is_player: bool,
        /// Whether requests to own it are denied.
        is_locked: bool,
        /// The entity that it is attached to.
        parent: Option<EntityId>,
        /// For an entity that is in the level already, the key to find it by. Otherwise 0, and the game creates it.
        scene_key: u64,
        /// Its pose.
        pose: Pose,
        /// A server tick at which it had that pose.
        tick: Tick,
        /// Its variables, each at the `index` of its id.
        values: Values<'a>,
    },
    /// An entity in view has a new pose. For one that the client moves, this means that the server has overruled it.
    #[non_exhaustive]
    Moved {
        /// The entity.
        entity: EntityId,
        /// Its pose.
        pose: Pose,
        /// A server tick at which it had that pose. For one entity these never fall.
        tick: Tick,
        /// When whoever moves it took the pose.
        time: Moment,
        /// Whether it has been teleported since its last pose.
        is_teleport: bool,
    },
    /// An entity has gone out of view, or was despawned.
    #[non_exhaustive]
    Left {
        /// The entity.
        entity: EntityId,
        /// Its kind.
        kind: KindId,
    },
    /// A variable has changed. A list or a dictionary raises one event for each item that did.
    #[non_exhaustive]
    Changed {
        /// The entity.
        entity: EntityId,
        /// The variable.
        variable: VariableId,
        /// What happened.
        change: Change,
        /// The item's index or key, in a list or a dictionary.
        key: Value<'a>,
        /// The value before, if there was one.
        old: Value<'a>,
        /// The value now, if there is one.
        new: Value<'a>,
        /// The server tick at which it was sent.
        tick: Tick,
    },
    /// An RPC was called on an entity in view.
    #[non_exhaustive]
    Called {
        /// The entity.
        entity: EntityId,
        /// The RPC.
        rpc: RpcId,
        /// The peer that called it, as the server vouches, or `None` for the server itself.
        sender: Option<PeerId>,
        /// The server tick of the call. A buffered one's can be long past.
        tick: Tick,
        /// One for each parameter.
        arguments: Values<'a>,
    },
    /// An entity has a new owner. The variables that only an owner reads have changed just before.
    #[non_exhaustive]
    OwnerChanged {
        /// The entity.
        entity: EntityId,
        /// Its owner, or `None` for the server.
        owner: Option<PeerId>,
        /// Its owner before.
        previous_owner: Option<PeerId>,
    },
    /// An entity has been locked or unlocked.
    #[non_exhaustive]
    LockChanged {
        /// The entity.
        entity: EntityId,
        /// Whether requests to own it are denied.
        is_locked: bool,
    },
    /// An entity has become its owner's player, or has stopped being that. Any `OwnerChanged` has come just before.
    #[non_exhaustive]
    PlayerChanged {
        /// The entity.
        entity: EntityId,
        /// Whether it is a player now.
        is_player: bool,
    },
    /// An entity has a new parent.
    #[non_exhaustive]
    ParentChanged {
        /// The entity.
        entity: EntityId,
        /// Its parent.
        parent: Option<EntityId>,
        /// Its pose, relative to that.
        pose: Pose,
        /// A server tick at which it had that pose.
        tick: Tick,
    },
    /// The client's player has come into view or left it, or is another entity now.
    #[non_exhaustive]
    LocalPlayerChanged {
        /// The player.
        player: Option<EntityId>,
    },
    /// The server did not do what the client asked. What the client had done ahead of the answer is put right.
    #[non_exhaustive]
    Denied {
        /// The entity concerned.
        entity: Option<EntityId>,
        /// What the client asked for.
        action: PeerAction,
        /// Why not.
        denial: Denial,
    },
    /// The server's state of a predicted entity differs from what the client had for that tick. Call `take_correction`.
    #[non_exhaustive]
    Mispredicted {
        /// The entity.
        entity: EntityId,
        /// The tick.
        tick: Tick,
    },
    /// A predicted spawn is the server's entity from now on. Show its samples, unless the client owns and moves it.
    #[non_exhaustive]
    TakenOver {
        /// The entity, whose id stays the same.
        entity: EntityId,
    },
    /// The roster has a new peer. A client that connects gets one for each peer, itself last.
    #[non_exhaustive]
    RosterJoined {
        /// The peer.
        peer: PeerId,
        /// The map that it has been sent to.
        map: Option<MapId>,
        /// Whether it has loaded that map.
        is_ready: bool,
        /// What the server shows beside it.
        data: &'a [u8],
    },
    /// A peer's line in the roster has changed.
    #[non_exhaustive]
    RosterChanged {
        /// The peer.
        peer: PeerId,
        /// The map that it has been sent to.
        map: Option<MapId>,
        /// Whether it has loaded that map.
        is_ready: bool,
        /// What the server shows beside it.
        data: &'a [u8],
    },
    /// A peer has left the roster.
    #[non_exhaustive]
    RosterLeft {
        /// The peer.
        peer: PeerId,
    },
    /// A lockstep map's turns follow. Put the game into the state after `turn`, whatever it has run before.
    #[non_exhaustive]
    TurnsFollow {
        /// With 0 and no snapshot, that is the game's first state.
        turn: Turn,
        /// The state as another player supplied it, or nothing. Check it like any other input.
        snapshot: &'a [u8],
    },
    /// The client has been given a seat, or has none any more. The turns say when the game has to take that up.
    #[non_exhaustive]
    SeatChanged {
        /// The seat.
        seat: Option<Seat>,
    },
    /// A turn is a quarter of a second overdue, or those it waits for have changed.
    #[non_exhaustive]
    Waiting {
        /// The players whose inputs are missing. With none, the wait is over.
        seats: Seats,
    },
    /// The lockstep map has been paused or resumed.
    #[non_exhaustive]
    PauseChanged {
        /// Whether it is paused now.
        is_paused: bool,
    },
    /// One of the client's inputs came after its turn was sealed.
    #[non_exhaustive]
    InputLate {
        /// The turn that it was for.
        turn: Turn,
        /// The turn that it is in, or `None` if it was dropped.
        moved_to: Option<Turn>,
    },
    /// Checksums differ, for a player or for this client, where they did not before.
    #[non_exhaustive]
    Desync {
        /// The first turn that is known to be bad.
        turn: Turn,
        /// The players who differ from the largest group, or all if no group is the largest.
        seats: Seats,
        /// Whether this client's own checksum differs.
        is_own: bool,
    },
    /// A newcomer needs the game's state. Call `supply_snapshot` within five seconds.
    #[non_exhaustive]
    SnapshotWanted {},
    /// The game has taken the last turn of a replay.
    #[non_exhaustive]
    ReplayEnded {
        /// That turn.
        turn: Turn,
        /// Whether the file ends in good order. If not, it was cut short after this turn.
        is_whole: bool,
    },
    /// The server is closing. The game goes on until then.
    #[non_exhaustive]
    Draining {
        /// How long the game goes on at most, from when the server said this.
        time_left: Duration,
        /// What the server says, or nothing.
        text: &'a str,
    },
    /// The client is on the server that it was sent to. Its old view is gone, with no `Left` events, and it starts
    /// here as after `Connected`.
    #[non_exhaustive]
    HandedOff {
        /// The id that this server knows it by.
        peer: PeerId,
    },
    /// The client was sent to another server, and is back in the game on this one.
    #[non_exhaustive]
    HandoffFailed {
        /// Why the other server refused it, or `TimedOut` if this one has called the hand-off off.
        reason: Reason,
        /// More about why, or nothing.
        text: &'a str,
    },
}

impl Carries for ClientEvent<'static> {
    type Loaded<'a> = ClientEvent<'a>;

    #[inline]
    fn load(self, payload: &[u8]) -> ClientEvent<'_> {
        use ClientEvent::*;
        let mut event: ClientEvent = self;
        match &mut event {
            Message { data, .. }
            | RosterJoined { data, .. }
            | RosterChanged { data, .. }
            | TurnsFollow { snapshot: data, .. } => *data = payload,
            Refused { text, .. }
            | Disconnected { text, .. }
            | MapEntered { name: text, .. }
            | Draining { text, .. }
            | HandoffFailed { text, .. } => {
                *text = str::from_utf8(payload).unwrap_or_default();
            }
            Entered { values, .. } | Called { arguments: values, .. } => *values = split_value(payload).0.items(),
            Changed { key, old, new, .. } => (*key, *old, *new) = Step::load(payload),
            _ => {}
        }
        event
    }
}
