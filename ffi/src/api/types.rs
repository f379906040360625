//! Handles, ids, limits and the other small values of the ABI.

use std::ffi::c_char;
use std::io::Write;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use tickwire::Channel;

use crate::runtime::error::{Error, Result};

/// A handle to a loop, which runs servers and clients.
pub type TwLoop = u64;
/// A handle to a server in a loop.
pub type TwServer = u64;
/// A handle to a client in a loop.
pub type TwClient = u64;
/// A handle to a virtual network and clock.
pub type TwSim = u64;
/// A handle to a schedule of ticks.
pub type TwTicker = u64;

/// A server's id for one of its peers. 0 is none.
pub type TwPeerId = u64;
/// A server's id for one of its maps. 0 is none.
pub type TwMapId = u64;
/// A server's id for one of its entities. 0 is none.
pub type TwEntityId = u64;
/// The number of a server's tick.
pub type TwTick = u64;
/// The game's own name for a client that it carries packets for, such as a Steam id.
pub type TwRemoteId = u64;
/// The number of a channel, which decides how a message is delivered.
pub type TwChannel = u8;

/// The channel whose messages arrive once and in order.
pub const TW_CHANNEL_RELIABLE: TwChannel = 0;
/// The channel whose messages may be lost.
pub const TW_CHANNEL_UNRELIABLE: TwChannel = 1;
/// The port of an address that names none.
pub const TW_DEFAULT_PORT: u16 = 4585;
/// The size of the largest reliable message.
pub const TW_MAX_MESSAGE_BYTES: u32 = 16777216;
/// The size of the largest unreliable message.
pub const TW_MAX_UNRELIABLE_BYTES: u32 = 8192;
/// The most channels that a server can declare.
pub const TW_MAX_CHANNELS: u32 = 16;
/// The size of the largest packet that a game is given to carry.
pub const TW_MAX_PACKET_BYTES: u32 = 1200;
/// The size of the largest payload that a client can show when it asks to join.
pub const TW_MAX_PAYLOAD_BYTES: u32 = 4096;
/// The size of the longest user id in a ticket.
pub const TW_MAX_USER_BYTES: u32 = 128;
/// The most bytes of the game's own that a ticket holds.
pub const TW_MAX_TICKET_DATA_BYTES: u32 = 2048;
/// A size that no signed ticket exceeds.
pub const TW_MAX_TICKET_BYTES: u32 = 2432;

// The generators need literals.
const _: () = {
    assert!(TW_CHANNEL_RELIABLE == Channel::RELIABLE.0 && TW_CHANNEL_UNRELIABLE == Channel::UNRELIABLE.0);
    assert!(TW_DEFAULT_PORT == tickwire::DEFAULT_PORT);
    assert!(TW_MAX_MESSAGE_BYTES as usize == tickwire::MAX_MESSAGE_BYTES);
    assert!(TW_MAX_UNRELIABLE_BYTES as usize == tickwire::MAX_UNRELIABLE_BYTES);
    assert!(TW_MAX_CHANNELS as usize == tickwire::MAX_CHANNELS);
    assert!(TW_MAX_PACKET_BYTES as usize == tickwire::MAX_PACKET_BYTES);
    assert!(TW_MAX_PAYLOAD_BYTES as usize == tickwire::MAX_PAYLOAD_BYTES);
    assert!(TW_MAX_USER_BYTES as usize == tickwire::MAX_USER_BYTES);
    assert!(TW_MAX_TICKET_BYTES as usize == tickwire::MAX_TICKET_BYTES);
    assert!(TW_MAX_TICKET_DATA_BYTES as usize == tickwire::MAX_TICKET_DATA_BYTES);
};

/// An IP address and a port.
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

pub(crate) fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

pub(crate) fn flag(value: u32, name: &'static str) -> Result<bool> {
    match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Error::OutOfRange { name, value, allowed: "0 or 1" }),
    }
}

/// C has no optional numbers, so 0 stands for none.
pub(crate) fn nonzero<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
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
