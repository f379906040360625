//! One connection: the handshake, encryption, acknowledgements, channels and pacing.

mod channels;
mod config;
mod congestion;
mod connection;
mod cookie;
mod frame;
mod greeting;
mod keys;
mod noise;
mod packet;
mod path;
mod received;
mod reliable;
mod round_trip;
mod sent;
mod unreliable;

pub(crate) use config::check_game;
pub use config::{Delivery, LinkConfig, LinkStats, MAX_CHANNELS, MAX_MESSAGE_BYTES, MAX_UNRELIABLE_BYTES};
pub(crate) use connection::{Connection, Incoming, Listener, Side, StateSource, Terms};
pub(crate) use cookie::{Cookie, Cookies};
pub(crate) use frame::Farewell;
pub use greeting::PROTOCOL;
pub(crate) use greeting::{Greeting, Nonce};
pub(crate) use keys::Keys;
#[cfg(feature = "internals")]
pub use keys::PacketKey;
pub(crate) use noise::{Initiator, StaticKey, respond};
pub(crate) use packet::{ConnectionId, MAX_PACKET, is_sealed};
pub use path::Transport;
pub(crate) use path::{Carrier, Path, SocketId};
