//! What a server tells the game.

use std::net::SocketAddr;

use crate::base::{
    Carries, Channel, Denial, EntityId, EventQueue, MapId, Moment, PeerAction, PeerId, Reason, Seat, Seats, ServerId,
    Turn, Viewpoint,
};
use crate::schema::{KindId, RpcId, Target, Value, Values, VariableId, split_value};
use crate::world::{Change, Pose, Step};

pub(crate) type ServerEvents = EventQueue<ServerId, ServerEvent<'static>>;

/// Something that happened on a server.
///
/// A poll reports many events at once, so a peer that an event names may have left by the time the event is read. Its
/// `Disconnected` event then follows. The same goes for entities. What the game does by its own calls raises no event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent<'a> {
    /// A client has become a peer.
    #[non_exhaustive]
    Connected {
        /// The new peer.
        peer: PeerId,
    },
    /// A newcomer has passed the other checks, and is held for the game to accept or refuse. Only with `approval` set.
    #[non_exhaustive]
    Requested {
        /// The id that it will have.
        peer: PeerId,
        /// What its config's `payload` holds.
        payload: &'a [u8],
    },
    /// A peer has been silent for the timeout. It keeps its id, its entities and its queues while it may resume.
    #[non_exhaustive]
    Suspended {
        /// The peer.
        peer: PeerId,
    },
    /// A suspended peer is back, and has lost no reliable message.
    #[non_exhaustive]
    Resumed {
        /// The peer.
        peer: PeerId,
    },
    /// A client did not get in: it was turned away, or gave up.
    #[non_exhaustive]
    Refused {
        /// Its id, if it was held for approval.
        peer: Option<PeerId>,
        /// Where it connected from.
        address: SocketAddr,
        /// Why.
        reason: Reason,
        /// More about why, or nothing. It can quote the client.
        text: &'a str,
    },
    /// A peer is gone, and its entities have been dealt with. This is the last event for that peer.
    #[non_exhaustive]
    Disconnected {
        /// The peer.
        peer: PeerId,
        /// Why.
        reason: Reason,
        /// More about why, or nothing. It can come from the peer.
        text: &'a str,
        /// The [user](crate::Server::user) that it was, if it had one.
        user: Option<&'a str>,
    },
    /// A peer sent a message.
    #[non_exhaustive]
    Message {
        /// The sender.
        peer: PeerId,
        /// The channel that it came on.
        channel: Channel,
        /// The message.
        data: &'a [u8],
    },
    /// A peer moved an entity that it owns.
    #[non_exhaustive]
    Moved {
        /// The owner.
        peer: PeerId,
        /// The entity.
        entity: EntityId,
        /// Its new pose.
        pose: Pose,
        /// When the owner took it.
        time: Moment,
    },
    /// A peer has loaded its map, and gets the entities from now on.
    #[non_exhaustive]
    Ready {
        /// The peer.
        peer: PeerId,
        /// The map.
        map: MapId,
    },
    /// A peer spawned an entity.
    #[non_exhaustive]
    Spawned {
        /// The peer, which owns it.
        peer: PeerId,
        /// The entity.
        entity: EntityId,
        /// Its kind.
        kind: KindId,
    },
    /// An entity is gone: its owner despawned it, or left, or did not come back in time.
    #[non_exhaustive]
    Despawned {
        /// The entity.
        entity: EntityId,
        /// Its kind.
        kind: KindId,
        /// The peer that despawned it, if one did.
        peer: Option<PeerId>,
    },
    /// An entity has a new owner: by a request, by its owner's wish, or because that one left or came back.
    #[non_exhaustive]
    OwnerChanged {
        /// The entity.
        entity: EntityId,
        /// Its owner, or `None` for the server.
        owner: Option<PeerId>,
        /// Its owner before.
        previous_owner: Option<PeerId>,
    },
    /// A peer asks to own an entity whose kind leaves that to the game. Call `answer_request` within five seconds.
    #[non_exhaustive]
    OwnershipRequested {
        /// The peer.
        peer: PeerId,
        /// The entity.
        entity: EntityId,
    },
    /// An entity has a new parent: by its owner's wish, or because its parent was despawned.
    #[non_exhaustive]
    ParentChanged {
        /// The entity.
        entity: EntityId,
        /// Its parent.
        parent: Option<EntityId>,
        /// The peer that asked for it, if one did.
        peer: Option<PeerId>,
    },
    /// An owner wrote a variable. A list or a dictionary raises one event for each item that changed.
    #[non_exhaustive]
    Changed {
        /// The owner.
        peer: PeerId,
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
    },
    /// A peer called an RPC. One for other clients has been passed on.
    #[non_exhaustive]
    Called {
        /// The caller.
        peer: PeerId,
        /// The entity.
        entity: EntityId,
        /// The RPC.
        rpc: RpcId,
        /// Where the caller wants it to run.
        target: Target,
        /// When the caller made the call, and what it saw then.
        viewpoint: Viewpoint,
        /// One for each parameter.
        arguments: Values<'a>,
    },
    /// A peer asked for something that it has no right to, or sent something malformed. No other peer saw it. An honest
    /// client causes this too, when the world changes while its request is on the way.
    #[non_exhaustive]
    Denied {
        /// The peer.
        peer: PeerId,
        /// The entity concerned.
        entity: Option<EntityId>,
        /// What it asked for.
        action: PeerAction,
        /// Why not.
        denial: Denial,
    },
    /// Enough players are ready in a lockstep map, and have been given their seats.
    #[non_exhaustive]
    TurnsStarted {
        /// The map.
        map: MapId,
    },
    /// A player has lost its seat, by holding the game up or by falling behind the log. It stays as a spectator.
    #[non_exhaustive]
    SeatLost {
        /// The map.
        map: MapId,
        /// The peer.
        peer: PeerId,
        /// The seat that it had.
        seat: Seat,
        /// The first turn without it.
        turn: Turn,
    },
    /// The players' checksums differ, for a player whose checksum did not before.
    #[non_exhaustive]
    Desync {
        /// The map.
        map: MapId,
        /// The first turn that is known to be bad.
        turn: Turn,
        /// Those who differ from the largest group, or all if no group is the largest.
        seats: Seats,
    },
    /// A player has paused a lockstep map, or resumed it.
    #[non_exhaustive]
    PauseChanged {
        /// The map.
        map: MapId,
        /// The player.
        peer: PeerId,
        /// Whether it is paused now.
        is_paused: bool,
    },
    /// A replay file could not be written, and ends here. The game goes on.
    #[non_exhaustive]
    RecordingFailed {
        /// The map.
        map: MapId,
        /// What the operating system said.
        text: &'a str,
    },
    /// The rendezvous service has registered the server, for the first time or after it was lost.
    #[non_exhaustive]
    Registered {
        /// The join code. It stays the same, unless the service's key changes.
        code: &'a str,
    },
    /// The rendezvous service cannot be reached, or refuses. The server keeps trying, and direct games go on.
    #[non_exhaustive]
    RegistrationLost {
        /// Why. It can come from the service.
        text: &'a str,
    },
    /// The other server has refused a peer that was handed off, and has spent its ticket. The peer is back in the game.
    #[non_exhaustive]
    HandoffRefused {
        /// The peer.
        peer: PeerId,
        /// Why.
        reason: Reason,
        /// More about why, or nothing.
        text: &'a str,
    },
    /// A hand-off's time is over, and the peer has neither left nor shown a refusal. It stays frozen until it does, or
    /// the game calls `take_back` or `kick`.
    #[non_exhaustive]
    HandoffUnanswered {
        /// The peer.
        peer: PeerId,
    },
}

/// What a `Disconnected` carries: the length of the user's name, that name, and the text.
pub(super) fn parting_payload(user: Option<&str>, text: &str) -> Vec<u8> {
    const { assert!(crate::trust::MAX_USER_BYTES <= u8::MAX as usize) };
    let user = user.unwrap_or_default();
    [&[user.len() as u8], user.as_bytes(), text.as_bytes()].concat()
}

impl Carries for ServerEvent<'static> {
    type Loaded<'a> = ServerEvent<'a>;

    #[inline]
    fn load(self, payload: &[u8]) -> ServerEvent<'_> {
        let mut event: ServerEvent = self;
        match &mut event {
            ServerEvent::Message { data, .. } | ServerEvent::Requested { payload: data, .. } => *data = payload,
            ServerEvent::Disconnected { text, user, .. } => {
                let (user_len, both) = payload.split_first().unwrap_or((&0, &[]));
                let both = str::from_utf8(both).ok().and_then(|both| both.split_at_checked(usize::from(*user_len)));
                (*user, *text) = both.map_or((None, ""), |(name, text)| ((*user_len > 0).then_some(name), text));
            }
            ServerEvent::Refused { text, .. }
            | ServerEvent::RecordingFailed { text, .. }
            | ServerEvent::Registered { code: text }
            | ServerEvent::RegistrationLost { text }
            | ServerEvent::HandoffRefused { text, .. } => {
                *text = str::from_utf8(payload).unwrap_or_default();
            }
            ServerEvent::Changed { key, old, new, .. } => (*key, *old, *new) = Step::load(payload),
            ServerEvent::Called { arguments, .. } => *arguments = split_value(payload).0.items(),
            _ => {}
        }
        event
    }
}
