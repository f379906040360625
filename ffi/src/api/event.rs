//! Events, as one flat array.

use std::ffi::c_char;
use std::ptr;

use tickwire::{
    Channel, ClientEvent, ClientId, Denial, EntityId, Events, MapId, PeerAction, PeerId, Pose, Reason, ServerEvent,
    ServerId,
};

use super::enums::{TwEventType, TwReason};
use super::event_details::TwEventDetails as Details;
use super::event_details::TwEventDetails;
use super::lender::Lender;
use super::object_enums::TwTarget;
use super::pose::TwPose;
use super::types::{
    TwChannel, TwClient, TwEntityId, TwMapId, TwMoment, TwPeerId, TwServer, TwTick, entity_bits, map_bits, peer_bits,
    seat_bits,
};
use crate::runtime::arena::Arena;
use crate::runtime::growth::batch_of;
use crate::runtime::loops::Members;
use crate::runtime::number::micros;

/// Something that happened to a server or a client. Each `TwEventType` names the fields that it sets, here and in
/// `details`. This struct may grow.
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
    /// When whoever moves the entity took the pose.
    pub time: TwMoment,
    /// The entity's pose.
    pub pose: TwPose,
    /// More about the reason, a map's name or a join code. It may have come from the other side. Never null.
    pub text: *const c_char,
    /// The fields that moves and messages have no use for. Never null.
    pub details: *const TwEventDetails,
    /// The bytes of a message, a newcomer's payload, a line in the roster, or a snapshot.
    pub data: *const u8,
    /// How many bytes `data` has.
    pub data_size: u32,
    /// A flag: whether the entity has been teleported since its last pose.
    pub is_teleport: u32,
    /// The channel of a message.
    pub channel: TwChannel,
    /// Fills what would be padding.
    pub reserved: [u8; 7],
}

/// The events of one poll. Index them with `TW_BATCH_AT`. This struct never grows.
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

batch_of!(TwEventBatch: TwEvent);

/// Owns all that a poll lends. It keeps its capacity, so a steady frame allocates nothing.
#[derive(Default)]
pub(crate) struct EventBuffer {
    /// What the core gave. Messages are lent straight from here.
    pub(crate) polled: Events,
    flat: Vec<TwEvent>,
    extras: Extras,
}

// SAFETY: the pointers in `flat` lead to constants or to heap memory that this same value owns.
unsafe impl Send for EventBuffer {}

impl EventBuffer {
    /// Flattens what was polled. What a destroyed server or client left behind has no handle to go to, and is skipped.
    pub(crate) fn lend(&mut self, servers: &Members<ServerId>, clients: &Members<ClientId>) -> TwEventBatch {
        self.flat.clear();
        self.extras.lender.clear();
        self.extras.details.clear();
        for (id, event) in self.polled.servers() {
            if let Some(server) = servers.handle_of(id) {
                self.flat.push(TwEvent { server, ..from_server(event, &mut self.extras) });
            }
        }
        for (id, event) in self.polled.clients() {
            if let Some(client) = clients.handle_of(id) {
                self.flat.push(TwEvent { client, ..from_client(event, &mut self.extras) });
            }
        }
        self.flat.as_slice().into()
    }
}

/// What the events point to.
#[derive(Default)]
struct Extras {
    lender: Lender,
    details: Arena<Details>,
}

impl Extras {
    fn event(&mut self, event_type: TwEventType, details: Details) -> TwEvent {
        TwEvent { details: self.details.keep(1, [details]), ..TwEvent::new(event_type) }
    }

    fn about(&mut self, event_type: TwEventType, entity: EntityId, peer: Option<PeerId>, details: Details) -> TwEvent {
        TwEvent { entity: entity.to_bits(), peer: peer_bits(peer), ..self.event(event_type, details) }
    }

    fn in_map(&mut self, event_type: TwEventType, map: MapId, peer: Option<PeerId>, details: Details) -> TwEvent {
        TwEvent { map: map.to_bits(), peer: peer_bits(peer), ..self.event(event_type, details) }
    }

    fn ending(&mut self, event_type: TwEventType, reason: Reason, text: &str) -> TwEvent {
        TwEvent { reason: reason.into(), text: self.lender.text(text), ..TwEvent::new(event_type) }
    }

    fn denial(
        &mut self,
        event_type: TwEventType,
        entity: Option<EntityId>,
        action: PeerAction,
        denial: Denial,
    ) -> TwEvent {
        let details = Details { action: action.into(), denial: denial.into(), ..Details::NONE };
        TwEvent { entity: entity_bits(entity), ..self.event(event_type, details) }
    }

    fn roster(
        &mut self,
        event_type: TwEventType,
        peer: PeerId,
        map: Option<MapId>,
        is_ready: bool,
        data: &[u8],
    ) -> TwEvent {
        let details = self.details.keep(1, [Details { is_ready: is_ready.into(), ..Details::NONE }]);
        TwEvent { peer: peer.to_bits(), map: map_bits(map), details, ..TwEvent::carrying(event_type, data) }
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
            time: 0,
            pose: Pose::default().into(),
            text: c"".as_ptr(),
            details: const { &Details::NONE },
            data: ptr::null(),
            data_size: 0,
            channel: 0,
            is_teleport: 0,
            reserved: [0; 7],
        }
    }

    fn message(event_type: TwEventType, channel: Channel, data: &[u8]) -> Self {
        Self { channel: channel.0, ..Self::carrying(event_type, data) }
    }

    fn carrying(event_type: TwEventType, data: &[u8]) -> Self {
        Self { data: data.as_ptr(), data_size: data.len() as u32, ..Self::new(event_type) }
    }
}

fn from_server(event: ServerEvent<'_>, extras: &mut Extras) -> TwEvent {
    use TwEventType as Type;
    match event {
        ServerEvent::Connected { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::ServerConnected) },
        ServerEvent::Requested { peer, payload, .. } => {
            TwEvent { peer: peer.to_bits(), ..TwEvent::carrying(Type::ServerRequested, payload) }
        }
        ServerEvent::Suspended { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::ServerSuspended) },
        ServerEvent::Resumed { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::ServerResumed) },
        ServerEvent::Refused { peer, address, reason, text, .. } => {
            let address = extras.lender.text(&address.to_string());
            let details = extras.details.keep(1, [Details { address, ..Details::NONE }]);
            TwEvent { peer: peer_bits(peer), details, ..extras.ending(Type::ServerRefused, reason, text) }
        }
        ServerEvent::Disconnected { peer, reason, text, user, .. } => {
            let user = extras.lender.text(user.unwrap_or_default());
            let details = extras.details.keep(1, [Details { user, ..Details::NONE }]);
            TwEvent { peer: peer.to_bits(), details, ..extras.ending(Type::ServerDisconnected, reason, text) }
        }
        ServerEvent::Message { peer, channel, data, .. } => {
            TwEvent { peer: peer.to_bits(), ..TwEvent::message(Type::ServerMessage, channel, data) }
        }
        ServerEvent::Moved { peer, entity, pose, time, .. } => TwEvent {
            time: time.to_bits(),
            peer: peer.to_bits(),
            entity: entity.to_bits(),
            pose: pose.into(),
            ..TwEvent::new(Type::ServerMoved)
        },
        ServerEvent::Ready { peer, map, .. } => {
            TwEvent { peer: peer.to_bits(), map: map.to_bits(), ..TwEvent::new(Type::ServerReady) }
        }
        ServerEvent::Spawned { peer, entity, kind, .. } => {
            extras.about(Type::ServerSpawned, entity, Some(peer), Details::of(kind))
        }
        ServerEvent::Despawned { entity, kind, peer, .. } => {
            extras.about(Type::ServerDespawned, entity, peer, Details::of(kind))
        }
        ServerEvent::OwnerChanged { entity, owner, previous_owner, .. } => {
            extras.about(Type::ServerOwnerChanged, entity, owner, Details::taken_from(previous_owner))
        }
        ServerEvent::OwnershipRequested { peer, entity, .. } => {
            extras.about(Type::ServerOwnershipRequested, entity, Some(peer), Details::NONE)
        }
        ServerEvent::ParentChanged { entity, parent, peer, .. } => {
            extras.about(Type::ServerParentChanged, entity, peer, Details::child_of(parent))
        }
        ServerEvent::Changed { peer, entity, variable, change, key, old, new, .. } => {
            let details = Details::change(variable, change, [key, old, new], &mut extras.lender);
            extras.about(Type::ServerChanged, entity, Some(peer), details)
        }
        ServerEvent::Called { peer, entity, rpc, target, viewpoint, arguments, .. } => {
            let (target, target_peer) = TwTarget::split(target);
            let call = Details::call(rpc, arguments, &mut extras.lender);
            let details = Details { target, target_peer, viewpoint: viewpoint.into(), ..call };
            extras.about(Type::ServerCalled, entity, Some(peer), details)
        }
        ServerEvent::Denied { peer, entity, action, denial, .. } => {
            TwEvent { peer: peer.to_bits(), ..extras.denial(Type::ServerDenied, entity, action, denial) }
        }
        ServerEvent::TurnsStarted { map, .. } => extras.in_map(Type::ServerTurnsStarted, map, None, Details::NONE),
        ServerEvent::SeatLost { map, peer, seat, turn, .. } => {
            extras.in_map(Type::ServerSeatLost, map, Some(peer), Details { seat: seat.0.into(), ..Details::at(turn) })
        }
        ServerEvent::Desync { map, turn, seats, .. } => {
            extras.in_map(Type::ServerDesync, map, None, Details { seats: seats.0, ..Details::at(turn) })
        }
        ServerEvent::PauseChanged { map, peer, is_paused, .. } => {
            extras.in_map(Type::ServerPauseChanged, map, Some(peer), Details::paused(is_paused))
        }
        ServerEvent::RecordingFailed { map, text, .. } => {
            TwEvent { map: map.to_bits(), text: extras.lender.text(text), ..TwEvent::new(Type::ServerRecordingFailed) }
        }
        ServerEvent::Registered { code, .. } => {
            TwEvent { text: extras.lender.text(code), ..TwEvent::new(Type::ServerRegistered) }
        }
        ServerEvent::RegistrationLost { text, .. } => {
            TwEvent { text: extras.lender.text(text), ..TwEvent::new(Type::ServerRegistrationLost) }
        }
        ServerEvent::HandoffRefused { peer, reason, text, .. } => {
            TwEvent { peer: peer.to_bits(), ..extras.ending(Type::ServerHandoffRefused, reason, text) }
        }
        ServerEvent::HandoffUnanswered { peer, .. } => {
            TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::ServerHandoffUnanswered) }
        }
        _ => TwEvent::new(Type::Unknown),
    }
}

fn from_client(event: ClientEvent<'_>, extras: &mut Extras) -> TwEvent {
    use TwEventType as Type;
    match event {
        ClientEvent::Connected { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::Connected) },
        ClientEvent::Refused { reason, text, .. } => extras.ending(Type::Refused, reason, text),
        ClientEvent::Disconnected { reason, text, .. } => extras.ending(Type::Disconnected, reason, text),
        ClientEvent::Suspended { .. } => TwEvent::new(Type::Suspended),
        ClientEvent::Resumed { .. } => TwEvent::new(Type::Resumed),
        ClientEvent::Message { channel, data, .. } => TwEvent::message(Type::Message, channel, data),
        ClientEvent::MapEntered { map, name, has_player, .. } => {
            let (text, details) =
                (extras.lender.text(name), Details { has_player: has_player.into(), ..Details::NONE });
            TwEvent { map: map.to_bits(), text, ..extras.event(Type::MapEntered, details) }
        }
        ClientEvent::MapLeft { map, .. } => TwEvent { map: map.to_bits(), ..TwEvent::new(Type::MapLeft) },
        ClientEvent::Entered {
            entity,
            kind,
            owner,
            is_player,
            is_locked,
            parent,
            scene_key,
            pose,
            tick,
            values,
            ..
        } => {
            let details = Details::with_values(kind, values, &mut extras.lender);
            let details = Details {
                is_player: is_player.into(),
                is_locked: is_locked.into(),
                parent: entity_bits(parent),
                scene_key,
                ..details
            };
            TwEvent { pose: pose.into(), tick: tick.0, ..extras.about(Type::Entered, entity, owner, details) }
        }
        ClientEvent::Moved { entity, pose, tick, time, is_teleport, .. } => TwEvent {
            entity: entity.to_bits(),
            pose: pose.into(),
            tick: tick.0,
            time: time.to_bits(),
            is_teleport: is_teleport.into(),
            ..TwEvent::new(Type::Moved)
        },
        ClientEvent::Left { entity, kind, .. } => extras.about(Type::Left, entity, None, Details::of(kind)),
        ClientEvent::Changed { entity, variable, change, key, old, new, tick, .. } => {
            let details = Details::change(variable, change, [key, old, new], &mut extras.lender);
            TwEvent { tick: tick.0, ..extras.about(Type::Changed, entity, None, details) }
        }
        ClientEvent::Called { entity, rpc, sender, tick, arguments, .. } => {
            let details = Details::call(rpc, arguments, &mut extras.lender);
            TwEvent { tick: tick.0, ..extras.about(Type::Called, entity, sender, details) }
        }
        ClientEvent::OwnerChanged { entity, owner, previous_owner, .. } => {
            extras.about(Type::OwnerChanged, entity, owner, Details::taken_from(previous_owner))
        }
        ClientEvent::LockChanged { entity, is_locked, .. } => {
            extras.about(Type::LockChanged, entity, None, Details { is_locked: is_locked.into(), ..Details::NONE })
        }
        ClientEvent::PlayerChanged { entity, is_player, .. } => {
            extras.about(Type::PlayerChanged, entity, None, Details { is_player: is_player.into(), ..Details::NONE })
        }
        ClientEvent::ParentChanged { entity, parent, pose, tick, .. } => TwEvent {
            pose: pose.into(),
            tick: tick.0,
            ..extras.about(Type::ParentChanged, entity, None, Details::child_of(parent))
        },
        ClientEvent::LocalPlayerChanged { player, .. } => {
            TwEvent { entity: entity_bits(player), ..TwEvent::new(Type::LocalPlayerChanged) }
        }
        ClientEvent::Denied { entity, action, denial, .. } => extras.denial(Type::Denied, entity, action, denial),
        ClientEvent::Mispredicted { entity, tick, .. } => {
            TwEvent { entity: entity.to_bits(), tick: tick.0, ..TwEvent::new(Type::Mispredicted) }
        }
        ClientEvent::TakenOver { entity, .. } => TwEvent { entity: entity.to_bits(), ..TwEvent::new(Type::TakenOver) },
        ClientEvent::RosterJoined { peer, map, is_ready, data, .. } => {
            extras.roster(Type::RosterJoined, peer, map, is_ready, data)
        }
        ClientEvent::RosterChanged { peer, map, is_ready, data, .. } => {
            extras.roster(Type::RosterChanged, peer, map, is_ready, data)
        }
        ClientEvent::RosterLeft { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::RosterLeft) },
        ClientEvent::TurnsFollow { turn, snapshot, .. } => TwEvent {
            details: extras.details.keep(1, [Details::at(turn)]),
            ..TwEvent::carrying(Type::TurnsFollow, snapshot)
        },
        ClientEvent::SeatChanged { seat, .. } => {
            extras.event(Type::SeatChanged, Details { seat: seat_bits(seat), ..Details::NONE })
        }
        ClientEvent::Waiting { seats, .. } => extras.event(Type::Waiting, Details { seats: seats.0, ..Details::NONE }),
        ClientEvent::PauseChanged { is_paused, .. } => extras.event(Type::PauseChanged, Details::paused(is_paused)),
        ClientEvent::InputLate { turn, moved_to, .. } => {
            extras.event(Type::InputLate, Details { moved_to: moved_to.unwrap_or_default().0, ..Details::at(turn) })
        }
        ClientEvent::Desync { turn, seats, is_own, .. } => {
            extras.event(Type::Desync, Details { seats: seats.0, is_own: is_own.into(), ..Details::at(turn) })
        }
        ClientEvent::SnapshotWanted { .. } => TwEvent::new(Type::SnapshotWanted),
        ClientEvent::ReplayEnded { turn, is_whole, .. } => {
            extras.event(Type::ReplayEnded, Details { is_whole: is_whole.into(), ..Details::at(turn) })
        }
        ClientEvent::Draining { time_left, text, .. } => TwEvent {
            text: extras.lender.text(text),
            ..extras.event(Type::Draining, Details { time_left_us: micros(time_left), ..Details::NONE })
        },
        ClientEvent::HandedOff { peer, .. } => TwEvent { peer: peer.to_bits(), ..TwEvent::new(Type::HandedOff) },
        ClientEvent::HandoffFailed { reason, text, .. } => extras.ending(Type::HandoffFailed, reason, text),
        _ => TwEvent::new(Type::Unknown),
    }
}
