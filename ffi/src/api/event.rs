//! Events, as one flat array.

use std::ffi::{CString, c_char};
use std::ptr;

use tickwire::{Channel, ClientEvent, ClientId, Events, PeerId, Pose, Reason, ServerEvent, ServerId};

use super::enums::{TwEventType, TwReason};
use super::pose::TwPose;
use super::types::{TwChannel, TwClient, TwEntityId, TwMapId, TwPeerId, TwServer, TwTick};
use crate::runtime::loops::Members;
use crate::runtime::text::c_string;

/// Something that happened to a server or a client. Each `TwEventType` names the fields that it sets.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwEvent {
    /// What happened.
    pub event_type: TwEventType,
    /// Why a connection was refused or ended.
    pub reason: TwReason,
    /// The server that it happened to, or 0.
    pub server: TwServer,
    /// The client that it happened to, or 0.
    pub client: TwClient,
    /// The peer concerned, or 0.
    pub peer: TwPeerId,
    /// The map concerned, or 0.
    pub map: TwMapId,
    /// The entity concerned, or 0.
    pub entity: TwEntityId,
    /// The server tick whose state the pose is.
    pub tick: TwTick,
    /// The entity's pose.
    pub pose: TwPose,
    /// Detail about the reason, which may have come from the other side. Never null.
    pub text: *const c_char,
    /// Where a refused newcomer came from. Never null.
    pub address: *const c_char,
    /// The bytes of a message, or of a newcomer's payload.
    pub data: *const u8,
    /// How many bytes `data` has.
    pub data_size: u32,
    /// The channel of a message.
    pub channel: TwChannel,
    /// Fills what would be padding.
    pub reserved: [u8; 3],
}

/// The events of one poll. Events may grow, so step through them by `stride`, as `TW_BATCH_AT` does.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwEventBatch {
    /// The first event.
    pub first: *const TwEvent,
    /// How many there are.
    pub count: u32,
    /// The bytes from one to the next.
    pub stride: u32,
}

/// Owns all that a poll lends. It keeps its capacity, so a steady frame allocates nothing.
pub(crate) struct EventBuffer {
    /// What the core gave. Messages are lent straight from here.
    pub(crate) polled: Events,
    flat: Vec<TwEvent>,
    texts: Texts,
}

// SAFETY: the pointers in `flat` lead to constants or to heap memory that this same value owns.
unsafe impl Send for EventBuffer {}

impl EventBuffer {
    pub(crate) fn new() -> Self {
        Self { polled: Events::new(), flat: Vec::new(), texts: Texts(Vec::new()) }
    }

    /// Flattens what was polled. What a destroyed server or client left behind has no handle to go to, and is skipped.
    pub(crate) fn lend(&mut self, servers: &Members<ServerId>, clients: &Members<ClientId>) -> TwEventBatch {
        self.flat.clear();
        self.texts.0.clear();
        for (id, event) in self.polled.servers() {
            if let Some(server) = servers.handle_of(id) {
                self.flat.push(TwEvent { server, ..from_server(event, &mut self.texts) });
            }
        }
        for (id, event) in self.polled.clients() {
            if let Some(client) = clients.handle_of(id) {
                self.flat.push(TwEvent { client, ..from_client(event, &mut self.texts) });
            }
        }
        TwEventBatch { first: self.flat.as_ptr(), count: self.flat.len() as u32, stride: size_of::<TwEvent>() as u32 }
    }
}

/// Zero-terminated copies of the events' text. Each has an allocation of its own, so adding one moves no other.
struct Texts(Vec<CString>);

impl Texts {
    fn keep(&mut self, text: &str) -> *const c_char {
        let index = self.0.len();
        self.0.push(c_string(text));
        self.0[index].as_ptr()
    }
}

impl TwEvent {
    fn new(event_type: TwEventType) -> Self {
        Self {
            event_type,
            reason: TwReason::None,
            server: 0,
            client: 0,
            peer: 0,
            map: 0,
            entity: 0,
            tick: 0,
            pose: Pose::default().into(),
            text: c"".as_ptr(),
            address: c"".as_ptr(),
            data: ptr::null(),
            data_size: 0,
            channel: 0,
            reserved: [0; 3],
        }
    }

    fn ending(event_type: TwEventType, reason: Reason, text: *const c_char) -> Self {
        Self { reason: reason.into(), text, ..Self::new(event_type) }
    }

    fn message(event_type: TwEventType, channel: Channel, data: &[u8]) -> Self {
        Self { channel: channel.0, ..Self::carrying(event_type, data) }
    }

    fn carrying(event_type: TwEventType, data: &[u8]) -> Self {
        Self { data: data.as_ptr(), data_size: data.len() as u32, ..Self::new(event_type) }
    }
}

fn from_server(event: ServerEvent<'_>, texts: &mut Texts) -> TwEvent {
    use TwEventType as Type;
    match event {
        ServerEvent::Connected { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::PeerConnected) },
        ServerEvent::Requested { peer, payload, .. } => {
            TwEvent { peer: peer.to_bits(), ..TwEvent::carrying(Type::PeerRequested, payload) }
        }
        ServerEvent::Suspended { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::PeerSuspended) },
        ServerEvent::Resumed { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::PeerResumed) },
        ServerEvent::Refused { peer, address, reason, text, .. } => TwEvent {
            peer: peer.map_or(0, PeerId::to_bits),
            address: texts.keep(&address.to_string()),
            ..TwEvent::ending(Type::PeerRefused, reason, texts.keep(text))
        },
        ServerEvent::Disconnected { peer, reason, text, .. } => {
            TwEvent { peer: peer.to_bits(), ..TwEvent::ending(Type::PeerDisconnected, reason, texts.keep(text)) }
        }
        ServerEvent::Message { peer, channel, data, .. } => {
            TwEvent { peer: peer.to_bits(), ..TwEvent::message(Type::PeerMessage, channel, data) }
        }
        ServerEvent::Moved { peer, entity, pose, .. } => TwEvent {
            peer: peer.to_bits(),
            entity: entity.to_bits(),
            pose: pose.into(),
            ..TwEvent::new(Type::PeerMoved)
        },
        ServerEvent::MoveRefused { peer, entity, .. } => {
            TwEvent { peer: peer.to_bits(), entity: entity.to_bits(), ..TwEvent::new(Type::PeerMoveRefused) }
        }
        _ => TwEvent::new(Type::Unknown),
    }
}

fn from_client(event: ClientEvent<'_>, texts: &mut Texts) -> TwEvent {
    use TwEventType as Type;
    match event {
        ClientEvent::Connected { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::Connected) },
        ClientEvent::Refused { reason, text, .. } => TwEvent::ending(Type::Refused, reason, texts.keep(text)),
        ClientEvent::Disconnected { reason, text, .. } => TwEvent::ending(Type::Disconnected, reason, texts.keep(text)),
        ClientEvent::Suspended { .. } => TwEvent::new(Type::Suspended),
        ClientEvent::Resumed { .. } => TwEvent::new(Type::Resumed),
        ClientEvent::Message { channel, data, .. } => TwEvent::message(Type::Message, channel, data),
        ClientEvent::MapEntered { map, avatar, .. } => {
            TwEvent { map: map.to_bits(), entity: avatar.to_bits(), ..TwEvent::new(Type::MapEntered) }
        }
        ClientEvent::MapLeft { map, .. } => TwEvent { map: map.to_bits(), ..TwEvent::new(Type::MapLeft) },
        ClientEvent::Entered { entity, owner, pose, tick, .. } => TwEvent {
            entity: entity.to_bits(),
            peer: owner.map_or(0, PeerId::to_bits),
            pose: pose.into(),
            tick: tick.0,
            ..TwEvent::new(Type::Entered)
        },
        ClientEvent::Moved { entity, pose, tick, .. } => {
            TwEvent { entity: entity.to_bits(), pose: pose.into(), tick: tick.0, ..TwEvent::new(Type::Moved) }
        }
        ClientEvent::Left { entity, .. } => TwEvent { entity: entity.to_bits(), ..TwEvent::new(Type::Left) },
        _ => TwEvent::new(Type::Unknown),
    }
}
