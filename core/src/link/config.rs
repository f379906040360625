//! The settings, limits and statistics of a connection.

use std::net::SocketAddr;
use std::time::Duration;

use super::{RemoteId, Transport};
use crate::base::{Result, check_range};

/// The size of the largest reliable message.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// The size of the largest unreliable message. Past about 1,100 bytes it spans datagrams, and is lost with any of them.
pub const MAX_UNRELIABLE_BYTES: usize = 8 << 10;
/// The most channels that a server can declare.
pub const MAX_CHANNELS: usize = 16;

pub(crate) const MAX_GAME_BYTES: usize = 64;

/// What a channel promises about its messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// Each arrives once, in order.
    ReliableOrdered,
    /// Each arrives once, and a lost one does not hold up a later one that fits a packet.
    ReliableUnordered,
    /// Each arrives at most once, in any order.
    Unreliable,
    /// Each arrives at most once, and never after a later one.
    UnreliableSequenced,
}

impl Delivery {
    /// The deliveries in the order of their numbers on the wire.
    pub(crate) const ALL: [Self; 4] =
        [Self::ReliableOrdered, Self::ReliableUnordered, Self::Unreliable, Self::UnreliableSequenced];

    /// Channels 0 and 1.
    pub(crate) const FIXED: [Self; 2] = [Self::ReliableOrdered, Self::Unreliable];

    pub(crate) fn is_reliable(self) -> bool {
        matches!(self, Self::ReliableOrdered | Self::ReliableUnordered)
    }
}

/// Settings for each connection of a server or a client.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkConfig {
    /// How long the other side may stay silent before the connection is suspended. The default is 3 s. With `None` it
    /// is never suspended and never times out, which suits a debugger.
    pub timeout: Option<Duration>,
    /// How much longer a suspended connection can resume. The default is 30 s. With zero, a silence ends it.
    pub resume: Duration,
    /// The most bytes a second that this side sends on one connection, from 1,000 up. Packets with nothing but an ack,
    /// a keep-alive or a probe come on top. The default is no limit.
    pub bytes_per_second: Option<u32>,
    /// The most reliable bytes that one connection holds in each direction. The smaller of the two sides' values
    /// applies. The default is 32 MiB.
    pub queue_bytes: usize,
}

impl Default for LinkConfig {
    fn default() -> Self {
        Self {
            timeout: Some(Duration::from_secs(3)),
            resume: Duration::from_secs(30),
            bytes_per_second: None,
            queue_bytes: 32 << 20,
        }
    }
}

impl LinkConfig {
    pub(crate) const MIN_QUEUE_BYTES: usize = 16 << 10;
    pub(crate) const MAX_QUEUE_BYTES: usize = 1 << 30;

    pub(crate) fn validate(&self) -> Result<()> {
        if let Some(timeout) = self.timeout {
            check_range("timeout", timeout, Duration::from_millis(100)..=Duration::from_secs(86_400))?;
        }
        check_range("resume", self.resume, Duration::ZERO..=Duration::from_secs(86_400))?;
        check_cap(self.bytes_per_second)?;
        check_range("queue_bytes", self.queue_bytes, Self::MIN_QUEUE_BYTES..=Self::MAX_QUEUE_BYTES)
    }
}

/// How one connection is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkStats {
    /// The other side's address.
    pub address: SocketAddr,
    /// Over the game's own transport, the game's name for the other side. `address` is then made from it.
    pub remote_id: Option<RemoteId>,
    /// What carries the packets now.
    pub transport: Transport,
    /// The smoothed round trip.
    pub round_trip: Duration,
    /// The mean deviation of the round trip.
    pub jitter: Duration,
    /// The share of roughly the last hundred sent packets that was lost, from 0 to 1.
    pub loss: f32,
    /// Packets sent.
    pub packets_sent: u64,
    /// Authentic packets received.
    pub packets_received: u64,
    /// Bytes sent, with Tickwire's headers and tags and without those of IP, UDP and TCP.
    pub bytes_sent: u64,
    /// Bytes received, counted in the same way.
    pub bytes_received: u64,
    /// Unreliable messages that went stale before the link had room for them.
    pub unreliable_dropped: u64,
    /// Bytes of messages that are not yet sent or, on reliable channels, not yet acknowledged.
    pub queued_bytes: usize,
}

/// Refuses a game name that is too long for a client's first message.
pub(crate) fn check_game(game: &str) -> Result<()> {
    check_range("the length of game", game.len(), 0..=MAX_GAME_BYTES)
}

pub(crate) fn check_cap(bytes_per_second: Option<u32>) -> Result<()> {
    bytes_per_second.map_or(Ok(()), |cap| check_range("bytes_per_second", cap, 1000..=u32::MAX))
}

/// How far a reliable message that spans packets has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The bytes that have arrived without a gap.
    pub done: usize,
    /// The message's size.
    pub total: usize,
}
