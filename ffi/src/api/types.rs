//! Handles, ids, limits and the other small values of the ABI.

use std::ffi::c_char;
use std::io::Write;
use std::net::{IpAddr, SocketAddr};

use tickwire::{Axes, Channel, EntityId, KindId, MapId, Moment, PeerId, Seat};

use crate::runtime::error::{Error, Result};
use crate::runtime::number::nonzero;

/// A handle to a loop, which runs servers and clients.
pub type TwLoop = u64;
/// A handle to a server in a loop.
pub type TwServer = u64;
/// A handle to a client in a loop.
pub type TwClient = u64;
/// A handle to a search for games in a loop.
pub type TwSearch = u64;
/// A handle to a virtual network and clock.
pub type TwSim = u64;
/// A handle to a schedule of ticks.
pub type TwTicker = u64;
/// A handle to a schema: the kinds of a game, with their variables and RPCs.
pub type TwSchema = u64;

/// A server's id for one of its peers. 0 is none.
pub type TwPeerId = u64;
/// A server's id for one of its maps. 0 is none.
pub type TwMapId = u64;
/// A server's id for one of its entities. 0 is none.
pub type TwEntityId = u64;
/// A kind, by its place in the schema, from 0.
pub type TwKindId = u32;
/// A variable: its kind in the upper 16 bits, and its place in that kind in the lower.
pub type TwVariableId = u32;
/// An RPC: its kind in the upper 16 bits, and its place in that kind in the lower.
pub type TwRpcId = u32;
/// The number of a server's tick.
pub type TwTick = u64;
/// A moment on the server's timeline, in ticks times `TW_MOMENTS_PER_TICK`. A tick's own moment is its flush.
pub type TwMoment = u64;
/// The number of a turn of a lockstep map. The first is 1, so a game that has run turn 0 is in its first state.
pub type TwTurn = u64;
/// A player's place in a lockstep map, from 0. `TW_NO_ID` is none.
pub type TwSeat = u32;
/// A set of seats. Seat `n` is bit `n`.
pub type TwSeats = u64;
/// The game's own name for a client that it carries packets for, such as a Steam id.
pub type TwRemoteId = u64;
/// A sim's id for one of its routers. 0 is none.
pub type TwRouterId = u64;
/// The number of a channel, which decides how a message is delivered.
pub type TwChannel = u8;

/// The channel whose messages arrive once and in order.
pub const TW_CHANNEL_RELIABLE: TwChannel = 0;
/// The channel whose messages may be lost.
pub const TW_CHANNEL_UNRELIABLE: TwChannel = 1;
/// The port of an address that names none.
pub const TW_DEFAULT_PORT: u16 = 4585;
/// The UDP port that hosts hear LAN searches on, unless a game chooses another.
pub const TW_DEFAULT_LAN_PORT: u16 = 4584;
/// The port of a rendezvous service whose address names none.
pub const TW_DEFAULT_RENDEZVOUS_PORT: u16 = 4583;
/// The size of the longest name in an announcement.
pub const TW_MAX_LISTING_NAME_BYTES: u32 = 64;
/// The most data that an announcement holds.
pub const TW_MAX_LISTING_DATA_BYTES: u32 = 128;
/// The most games that one search lists.
pub const TW_MAX_FOUND_GAMES: u32 = 1000;
/// The size of the largest reliable message.
pub const TW_MAX_MESSAGE_BYTES: u32 = 16777216;
/// The size of the largest unreliable message.
pub const TW_MAX_UNRELIABLE_BYTES: u32 = 8192;
/// The most channels that a server can declare.
pub const TW_MAX_CHANNELS: u32 = 16;
/// The size of the largest packet that a game is given to carry. No release changes it.
pub const TW_MAX_PACKET_BYTES: u32 = 1200;
/// The size of the largest payload that a client can show when it asks to join.
pub const TW_MAX_PAYLOAD_BYTES: u32 = 4096;
/// The size of the longest user id in a ticket.
pub const TW_MAX_USER_BYTES: u32 = 128;
/// The most bytes of the game's own that a ticket holds.
pub const TW_MAX_TICKET_DATA_BYTES: u32 = 2048;
/// A size that no signed ticket exceeds.
pub const TW_MAX_TICKET_BYTES: u32 = 2432;
/// The most kinds in a schema.
pub const TW_MAX_KINDS: u32 = 2048;
/// The most variables of one kind, and the most RPCs.
pub const TW_MAX_MEMBERS: u32 = 256;
/// The most bytes that the variables of one entity take together, and the arguments of one call.
pub const TW_MAX_VALUE_BYTES: u32 = 262144;
/// The most entities in a line from a root down to a descendant.
pub const TW_MAX_DEPTH: u32 = 8;
/// The most groups that one peer can have switched on.
pub const TW_MAX_GROUPS: u32 = 1024;
/// The most calls that one entity keeps.
pub const TW_MAX_BUFFERED_CALLS: u32 = 1024;
/// The most bytes that the arguments of those calls take together.
pub const TW_MAX_BUFFERED_BYTES: u32 = 131072;
/// The most bytes that the roster shows beside one peer.
pub const TW_MAX_ROSTER_BYTES: u32 = 256;
/// The most entities that one peer can see.
pub const TW_MAX_VIEW: u32 = 262144;
/// The most child poses that a kind has.
pub const TW_MAX_CHILD_POSES: u32 = 8;
/// The size of the largest input.
pub const TW_MAX_INPUT_BYTES: u32 = 256;
/// The most players of one lockstep map. No release changes it.
pub const TW_MAX_SEATS: u32 = 64;
/// The size of the largest input that a lockstep map can allow.
pub const TW_MAX_TURN_INPUT_BYTES: u32 = 1024;
/// The size of the largest snapshot that a lockstep map can allow.
pub const TW_MAX_SNAPSHOT_BYTES: u32 = 15728640;
/// How much a `TwMoment` grows from one tick to the next.
pub const TW_MOMENTS_PER_TICK: u32 = 65536;
/// The x axis, in a sum of axes.
pub const TW_AXIS_X: u32 = 1;
/// The y axis, in a sum of axes.
pub const TW_AXIS_Y: u32 = 2;
/// The z axis, in a sum of axes.
pub const TW_AXIS_Z: u32 = 4;
/// No kind, variable, RPC or seat. Their ids start at 0, so that cannot stand for none.
pub const TW_NO_ID: u32 = 4294967295;

// The generators need literals.
const _: () = {
    assert!(TW_CHANNEL_RELIABLE == Channel::RELIABLE.0 && TW_CHANNEL_UNRELIABLE == Channel::UNRELIABLE.0);
    assert!(TW_DEFAULT_PORT == tickwire::DEFAULT_PORT);
    assert!(TW_DEFAULT_LAN_PORT == tickwire::DEFAULT_LAN_PORT);
    assert!(TW_DEFAULT_RENDEZVOUS_PORT == tickwire::DEFAULT_RENDEZVOUS_PORT);
    assert!(TW_MAX_LISTING_NAME_BYTES as usize == tickwire::MAX_LISTING_NAME_BYTES);
    assert!(TW_MAX_LISTING_DATA_BYTES as usize == tickwire::MAX_LISTING_DATA_BYTES);
    assert!(TW_MAX_FOUND_GAMES as usize == tickwire::MAX_FOUND_GAMES);
    assert!(TW_MAX_MESSAGE_BYTES as usize == tickwire::MAX_MESSAGE_BYTES);
    assert!(TW_MAX_UNRELIABLE_BYTES as usize == tickwire::MAX_UNRELIABLE_BYTES);
    assert!(TW_MAX_CHANNELS as usize == tickwire::MAX_CHANNELS);
    assert!(TW_MAX_PACKET_BYTES as usize == tickwire::MAX_PACKET_BYTES);
    assert!(TW_MAX_PAYLOAD_BYTES as usize == tickwire::MAX_PAYLOAD_BYTES);
    assert!(TW_MAX_USER_BYTES as usize == tickwire::MAX_USER_BYTES);
    assert!(TW_MAX_TICKET_BYTES as usize == tickwire::MAX_TICKET_BYTES);
    assert!(TW_MAX_TICKET_DATA_BYTES as usize == tickwire::MAX_TICKET_DATA_BYTES);
    assert!(TW_MAX_KINDS as usize == tickwire::MAX_KINDS);
    assert!(TW_MAX_MEMBERS as usize == tickwire::MAX_MEMBERS);
    assert!(TW_MAX_VALUE_BYTES as usize == tickwire::MAX_VALUE_BYTES);
    assert!(TW_MAX_DEPTH as usize == tickwire::MAX_DEPTH);
    assert!(TW_MAX_GROUPS as usize == tickwire::MAX_GROUPS);
    assert!(TW_MAX_BUFFERED_CALLS as usize == tickwire::MAX_BUFFERED_CALLS);
    assert!(TW_MAX_BUFFERED_BYTES as usize == tickwire::MAX_BUFFERED_BYTES);
    assert!(TW_MAX_ROSTER_BYTES as usize == tickwire::MAX_ROSTER_BYTES);
    assert!(TW_MAX_VIEW as usize == tickwire::MAX_VIEW);
    assert!(TW_MAX_CHILD_POSES as usize == tickwire::MAX_CHILD_POSES);
    assert!(TW_MAX_INPUT_BYTES as usize == tickwire::MAX_INPUT_BYTES);
    assert!(TW_MAX_SEATS as usize == tickwire::MAX_SEATS);
    assert!(TW_MAX_TURN_INPUT_BYTES as usize == tickwire::MAX_TURN_INPUT_BYTES);
    assert!(TW_MAX_SNAPSHOT_BYTES as usize == tickwire::MAX_SNAPSHOT_BYTES);
    assert!(Moment::from_bits(TW_MOMENTS_PER_TICK as u64).tick().0 == 1);
    assert!(TW_AXIS_X as u8 == Axes::X.to_bits() && TW_AXIS_Y as u8 == Axes::Y.to_bits());
    assert!(TW_AXIS_Z as u8 == Axes::Z.to_bits());
};

/// An IP address and a port. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwAddress {
    /// The port alone.
    pub port: u32,
    /// Both, as `192.0.2.1:4585` or `[2001:db8::1]:4585`, and then a zero byte.
    pub text: [c_char; 64],
}

impl Default for TwAddress {
    fn default() -> Self {
        Self { port: 0, text: [0; 64] }
    }
}

impl From<SocketAddr> for TwAddress {
    fn from(address: SocketAddr) -> Self {
        let mut text = [0; 64];
        write!(&mut text[..63], "{address}").expect("the longest socket address has 58 characters");
        Self { port: address.port().into(), text: text.map(|byte: u8| byte as c_char) }
    }
}

pub(crate) fn optional_peer(peer: TwPeerId) -> Option<PeerId> {
    nonzero(peer).map(PeerId::from_bits)
}

pub(crate) fn optional_entity(entity: TwEntityId) -> Option<EntityId> {
    nonzero(entity).map(EntityId::from_bits)
}

pub(crate) fn peer_bits(peer: Option<PeerId>) -> TwPeerId {
    peer.map_or(0, PeerId::to_bits)
}

pub(crate) fn entity_bits(entity: Option<EntityId>) -> TwEntityId {
    entity.map_or(0, EntityId::to_bits)
}

pub(crate) fn map_bits(map: Option<MapId>) -> TwMapId {
    map.map_or(0, MapId::to_bits)
}

pub(crate) fn kind_id(value: TwKindId) -> Result<KindId> {
    value.try_into().map(KindId).map_err(|_| Error::OutOfRange { name: "kind", value, allowed: "the id of a kind" })
}

pub(crate) fn seat_bits(seat: Option<Seat>) -> TwSeat {
    seat.map_or(TW_NO_ID, |seat| seat.0.into())
}

pub(crate) fn seat_id(value: TwSeat) -> Result<Seat> {
    let unknown = Error::OutOfRange { name: "seat", value, allowed: "a number below TW_MAX_SEATS" };
    (value < TW_MAX_SEATS).then_some(Seat(value as u8)).ok_or(unknown)
}

/// Takes a port too, and ignores it, since events and statistics give addresses with one.
pub(crate) fn parse_ip(text: &str) -> Result<IpAddr> {
    let ip = text.parse().or_else(|_| text.parse().map(|address: SocketAddr| address.ip()));
    ip.map_err(|_| tickwire::Error::InvalidAddress(format!("{text:?} is not an IP address; give IP or IP:PORT")).into())
}

/// Text for a field that is known to be longer than it.
pub(crate) fn c_chars<const N: usize>(text: &str) -> [c_char; N] {
    let mut chars = [0; N];
    chars[..N - 1].iter_mut().zip(text.bytes()).for_each(|(place, byte)| *place = byte as c_char);
    chars
}
