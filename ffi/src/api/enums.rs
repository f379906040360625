//! The enums of calls and connections. Each enum in a file whose name ends like this one also becomes a public C# enum,
//! without its `Tw`. A released value never changes.
//!
//! These types only ever travel to C. From C they come as plain integers, and are checked.

use tickwire::{ClientState, Delivery, GridPlane, Reason, Transport, TransportChoice};

use crate::runtime::error::{Error, Result};

/// What happened. Types that start with Server come from a server, and the others from a client.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwEventType {
    /// An event that this interface has no form for. Skip it, like any type that is newer than your program.
    Unknown = 0,
    /// A peer has joined. Sets: peer.
    ServerConnected = 1,
    /// A newcomer did not get in. Sets: address, reason, text, and peer if it was held for approval.
    ServerRefused = 2,
    /// A peer has gone. Sets: peer, reason, text, user.
    ServerDisconnected = 3,
    /// A peer sent a message. Sets: peer, channel, data.
    ServerMessage = 4,
    /// A peer moved an entity that it owns. Sets: peer, entity, time, pose.
    ServerMoved = 5,
    /// A peer asked for what it has no right to, or sent something malformed. Sets: peer, entity or 0, action, denial.
    ServerDenied = 6,
    /// A newcomer is held for the game to accept or refuse. Sets: peer, and data, which is its payload.
    ServerRequested = 7,
    /// A peer has gone silent, and keeps its id, its entities and its queues while it may resume. Sets: peer.
    ServerSuspended = 8,
    /// A suspended peer is back, and has lost no reliable message. Sets: peer.
    ServerResumed = 9,
    /// A peer has loaded its map, and gets the entities from now on. Sets: peer, map.
    ServerReady = 10,
    /// A peer spawned an entity. Sets: peer, entity, kind.
    ServerSpawned = 11,
    /// An entity is gone: its owner despawned it, or left. Sets: entity, kind, and peer if one despawned it.
    ServerDespawned = 12,
    /// An entity has a new owner, and not by the game's own call. Sets: entity, previous_owner, and peer, the owner.
    ServerOwnerChanged = 13,
    /// A peer asks to own an entity. Answer within five seconds. Sets: peer, entity.
    ServerOwnershipRequested = 14,
    /// An entity has a new parent, and not by the game's own call. Sets: entity, parent, and peer if one asked for it.
    ServerParentChanged = 15,
    /// An owner wrote a variable. Sets: peer, entity, kind, variable, change, and values: the key, the old and the new.
    ServerChanged = 16,
    /// A peer called an RPC. Sets: peer, entity, viewpoint, kind, rpc, target, target_peer, and values: the arguments.
    ServerCalled = 17,
    /// Enough players are ready in a lockstep map, and have been given their seats. Sets: map.
    ServerTurnsStarted = 18,
    /// A player has lost its seat, by holding the game up or by falling behind the log, and stays as a spectator. Sets:
    /// map, peer, seat, and turn: the first without it.
    ServerSeatLost = 19,
    /// The players' checksums differ. Sets: map, turn, which is the first that is known to be bad, and seats: those who
    /// differ from the largest group, or all if no group is the largest.
    ServerDesync = 20,
    /// A player has paused a lockstep map, or resumed it. Sets: map, peer, is_paused.
    ServerPauseChanged = 21,
    /// A replay file could not be written, and ends here. The game goes on. Sets: map, text.
    ServerRecordingFailed = 22,
    /// The rendezvous service has registered the server, for the first time or after it was lost. Sets: text, which is
    /// the join code.
    ServerRegistered = 23,
    /// The rendezvous service cannot be reached, or refuses. The server keeps trying. Sets: text.
    ServerRegistrationLost = 24,
    /// The other server has refused a peer that was handed off, which is back in the game. Sets: peer, reason, text.
    ServerHandoffRefused = 25,
    /// A hand-off's time is over with no outcome. The peer stays frozen until there is one, or the game takes it back
    /// or kicks it. Sets: peer.
    ServerHandoffUnanswered = 26,
    /// The client has joined. Sets: peer, which is its own id.
    Connected = 256,
    /// The client could not join. Sets: reason, text.
    Refused = 257,
    /// The connection has ended. Sets: reason, text.
    Disconnected = 258,
    /// The server sent a message. Sets: channel, data.
    Message = 259,
    /// The client has been sent to a map. Load it, and say that the client is ready. Sets: map, has_player, and
    /// text: its name.
    MapEntered = 260,
    /// The client has left its map. Sets: map.
    MapLeft = 261,
    /// An entity came into view. Sets: entity, kind, pose, tick, is_player, is_locked, parent, scene_key, peer, which
    /// is its owner or 0, and values: its variables, each at tw_variable_index of its id.
    Entered = 262,
    /// An entity in view moved. Sets: entity, time, is_teleport, pose, tick.
    Moved = 263,
    /// An entity went out of view, or was despawned. Sets: entity, kind.
    Left = 264,
    /// The server has gone silent. The client keeps its view and its queues, and tries to resume.
    Suspended = 265,
    /// The connection is back, and has lost no reliable message.
    Resumed = 266,
    /// A variable has changed. Sets: entity, kind, variable, change, tick, and values: the key, the old and the new.
    Changed = 267,
    /// An RPC was called. Sets: entity, kind, rpc, tick, peer, which is the caller or 0, and values: the arguments.
    Called = 268,
    /// An entity has a new owner. Sets: entity, previous_owner, and peer, which is the owner or 0.
    OwnerChanged = 269,
    /// An entity has been locked or unlocked. Sets: entity, is_locked.
    LockChanged = 270,
    /// An entity has a new parent. Sets: entity, parent, pose, tick.
    ParentChanged = 271,
    /// The client's player has come into view or left it, or is another entity now. Sets: entity, or 0.
    LocalPlayerChanged = 272,
    /// The server did not do what the client asked. Sets: entity or 0, action, denial.
    Denied = 273,
    /// The roster has a new peer. Sets: peer, map, is_ready, data.
    RosterJoined = 274,
    /// A peer's line in the roster has changed. Sets: peer, map, is_ready, data.
    RosterChanged = 275,
    /// A peer has left the roster. Sets: peer.
    RosterLeft = 276,
    /// The server's state of a predicted entity differs from the client's, so take the correction. Sets: entity, tick.
    Mispredicted = 277,
    /// A predicted spawn is the server's entity from now on. Stop moving it, and show its samples. Sets: entity.
    TakenOver = 278,
    /// A lockstep map's turns follow. Put the game into the state after a turn, whatever it has run before. Sets: turn,
    /// and data: that state as another player supplied it, or nothing for the game's first state.
    TurnsFollow = 279,
    /// The client has been given a seat, or has none any more. The turns say when the game takes that up. Sets: seat.
    SeatChanged = 280,
    /// A turn is a quarter of a second overdue. Sets: seats, whose inputs are missing. With none, the wait is over.
    Waiting = 281,
    /// The lockstep map has been paused or resumed. Sets: is_paused.
    PauseChanged = 282,
    /// One of the client's inputs came after its turn was sealed. Sets: turn, moved_to.
    InputLate = 283,
    /// Checksums differ, for a player or for this client. Sets: turn and seats, as on the server, and is_own.
    Desync = 284,
    /// A newcomer needs the game's state. Supply a snapshot within five seconds.
    SnapshotWanted = 285,
    /// The game has taken the last turn of a replay. Sets: turn, is_whole.
    ReplayEnded = 286,
    /// The server is closing. The game goes on until then. Sets: time_left_us, text.
    Draining = 287,
    /// The client is on the server that it was sent to. Its old view is gone with no events, and it starts there as
    /// after joining. Sets: peer, which is its new id.
    HandedOff = 288,
    /// The client was sent to another server, and is back in the game on this one. Sets: reason, text.
    HandoffFailed = 289,
    /// An entity in view has become its owner's player, or has stopped being that. Sets: entity, is_player.
    PlayerChanged = 290,
}

/// Why a connection was refused or ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwReason {
    /// The event has no reason.
    None = 0,
    /// The client chose to go.
    Left = 1,
    /// The server removed the peer.
    Kicked = 2,
    /// The server has closed.
    ServerClosed = 3,
    /// The other side was silent for too long.
    TimedOut = 4,
    /// The server has no room for another peer.
    ServerFull = 5,
    /// The two sides run different protocols or games.
    VersionMismatch = 6,
    /// No server answered.
    Unreachable = 7,
    /// The host name has no address.
    NameNotFound = 8,
    /// The peer fell too far behind what it was sent.
    TooSlow = 9,
    /// The other side broke the protocol.
    ProtocolError = 10,
    /// The password is wrong.
    WrongPassword = 11,
    /// The client is banned from this server.
    Banned = 12,
    /// The game on the server declined the client.
    Refused = 13,
    /// The ticket is missing, not valid here, expired or used.
    BadTicket = 14,
    /// The server does not have the key that the client expects.
    KeyMismatch = 15,
    /// The server is not taking newcomers at present.
    NotAccepting = 16,
    /// Too many attempts to connect are under way.
    Busy = 17,
    /// The client sent more messages than the server allows.
    TooFast = 18,
    /// The client and the server have different schemas.
    SchemaMismatch = 19,
    /// No game has that join code.
    UnknownCode = 20,
    /// The rendezvous service could not be used.
    NoService = 21,
    /// The client has gone on to the server that it was sent to.
    HandedOff = 22,
    /// The same user has joined again, on another connection.
    Replaced = 23,
    /// One that the other side, of a later release, knows and this library does not.
    Unknown = 255,
}

impl From<Reason> for TwReason {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Left => Self::Left,
            Reason::Kicked => Self::Kicked,
            Reason::ServerClosed => Self::ServerClosed,
            Reason::TimedOut => Self::TimedOut,
            Reason::ServerFull => Self::ServerFull,
            Reason::VersionMismatch => Self::VersionMismatch,
            Reason::Unreachable => Self::Unreachable,
            Reason::NameNotFound => Self::NameNotFound,
            Reason::TooSlow => Self::TooSlow,
            Reason::ProtocolError => Self::ProtocolError,
            Reason::WrongPassword => Self::WrongPassword,
            Reason::Banned => Self::Banned,
            Reason::Refused => Self::Refused,
            Reason::BadTicket => Self::BadTicket,
            Reason::KeyMismatch => Self::KeyMismatch,
            Reason::NotAccepting => Self::NotAccepting,
            Reason::Busy => Self::Busy,
            Reason::TooFast => Self::TooFast,
            Reason::SchemaMismatch => Self::SchemaMismatch,
            Reason::UnknownCode => Self::UnknownCode,
            Reason::NoService => Self::NoService,
            Reason::HandedOff => Self::HandedOff,
            Reason::Replaced => Self::Replaced,
            Reason::Unknown => Self::Unknown,
            _ => Self::Unknown,
        }
    }
}

/// What a client should connect over.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwTransportChoice {
    /// UDP, and TCP where that does not get through.
    Auto = 0,
    /// Only UDP.
    Udp = 1,
    /// Only TCP.
    Tcp = 2,
}

impl TwTransportChoice {
    pub(crate) fn parse(value: u32) -> Result<TransportChoice> {
        match [Self::Auto, Self::Udp, Self::Tcp].get(value as usize) {
            Some(Self::Auto) => Ok(TransportChoice::Auto),
            Some(Self::Udp) => Ok(TransportChoice::Udp),
            Some(Self::Tcp) => Ok(TransportChoice::Tcp),
            None => Err(Error::OutOfRange { name: "transport", value, allowed: "a value of TwTransportChoice" }),
        }
    }
}

/// What carries a connection.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwTransport {
    /// The statistics have not been filled in.
    None = 0,
    /// UDP.
    Udp = 1,
    /// TCP.
    Tcp = 2,
    /// A transport of the game's own.
    Custom = 3,
    /// Memory, between a server and a client of the same loop.
    Local = 4,
    /// A rendezvous service's relay.
    Relay = 5,
}

impl From<Transport> for TwTransport {
    fn from(transport: Transport) -> Self {
        match transport {
            Transport::Udp => Self::Udp,
            Transport::Tcp => Self::Tcp,
            Transport::Custom => Self::Custom,
            Transport::Local => Self::Local,
            Transport::Relay => Self::Relay,
            _ => Self::None,
        }
    }
}

/// Where a client is in its life.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwClientState {
    /// It was refused, or its connection has ended.
    Disconnected = 0,
    /// It is trying to join.
    Connecting = 1,
    /// It has joined.
    Connected = 2,
    /// It is delivering what it had queued, and will then leave.
    Disconnecting = 3,
    /// The server has gone silent, and it is looking for a way back. It can still queue messages.
    Resuming = 4,
    /// The server has sent it to another. What it sends meanwhile counts only if it comes back.
    HandingOff = 5,
}

impl From<ClientState> for TwClientState {
    fn from(state: ClientState) -> Self {
        match state {
            ClientState::Connecting => Self::Connecting,
            ClientState::Connected => Self::Connected,
            ClientState::Resuming => Self::Resuming,
            ClientState::HandingOff => Self::HandingOff,
            ClientState::Disconnecting => Self::Disconnecting,
            ClientState::Disconnected => Self::Disconnected,
            _ => Self::Disconnected,
        }
    }
}

/// What a channel promises about its messages.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwDelivery {
    /// Each arrives once, in order.
    ReliableOrdered = 0,
    /// Each arrives once, and a lost one does not hold up later ones.
    ReliableUnordered = 1,
    /// Each arrives at most once, in any order.
    Unreliable = 2,
    /// Each arrives at most once, and never after a later one.
    UnreliableSequenced = 3,
}

impl TwDelivery {
    pub(crate) fn parse(value: u32) -> Result<Delivery> {
        match value {
            0 => Ok(Delivery::ReliableOrdered),
            1 => Ok(Delivery::ReliableUnordered),
            2 => Ok(Delivery::Unreliable),
            3 => Ok(Delivery::UnreliableSequenced),
            _ => Err(Error::OutOfRange { name: "channels", value, allowed: "values of TwDelivery" }),
        }
    }
}

impl From<Delivery> for TwDelivery {
    fn from(delivery: Delivery) -> Self {
        match delivery {
            Delivery::ReliableOrdered => Self::ReliableOrdered,
            Delivery::ReliableUnordered => Self::ReliableUnordered,
            Delivery::Unreliable => Self::Unreliable,
            Delivery::UnreliableSequenced => Self::UnreliableSequenced,
            _ => Self::Unreliable,
        }
    }
}

/// The plane that a map's grid covers.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwGridPlane {
    /// The ground of a 3D game in which y is up.
    Xz = 0,
    /// The screen of a 2D game, or the ground where z is up.
    Xy = 1,
}

impl TwGridPlane {
    pub(crate) fn parse(value: u32) -> Result<GridPlane> {
        match value {
            0 => Ok(GridPlane::Xz),
            1 => Ok(GridPlane::Xy),
            _ => Err(Error::OutOfRange { name: "plane", value, allowed: "a value of TwGridPlane" }),
        }
    }
}

impl From<GridPlane> for TwGridPlane {
    fn from(plane: GridPlane) -> Self {
        match plane {
            GridPlane::Xy => Self::Xy,
            GridPlane::Xz => Self::Xz,
            _ => Self::Xz,
        }
    }
}

/// How much a log line matters.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwLogLevel {
    /// As a setting, keeps no lines. No line has this level.
    Off = 0,
    /// Something failed.
    Error = 1,
    /// Something may need attention.
    Warn = 2,
    /// An ordinary milestone.
    Info = 3,
    /// Detail for finding a fault.
    Debug = 4,
    /// Everything.
    Trace = 5,
}
