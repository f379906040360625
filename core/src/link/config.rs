//! The settings, limits and statistics of a connection.

use std::net::SocketAddr;
use std::time::Duration;

use super::Transport;
use crate::base::{Result, check_range};

/// The size of the largest reliable message.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// The size of the largest unreliable message. Past about 1,100 bytes it spans datagrams, and is lost with any of them.
pub const MAX_UNRELIABLE_BYTES: usize = 8 << 10;
/// The most channels that a server can declare.
pub const MAX_CHANNELS: usize = 16;

/// What a channel promises about its messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// Each arrives once, in order.
    ReliableOrdered,
    /// Each arrives once, and a lost one does not hold up later ones.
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

    pub(crate) fn is_reliable(self) -> bool {
        matches!(self, Self::ReliableOrdered | Self::ReliableUnordered)
    }
}

/// Settings for each connection of a server or a client.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkConfig {
    /// How long the other side may stay silent, or `None` to wait for ever. The default is 10 s.
    pub timeout: Option<Duration>,
    /// The most reliable bytes that one connection holds in each direction. The smaller of the two sides' values
    /// applies. The default is 32 MiB.
    pub queue_bytes: usize,
}

impl Default for LinkConfig {
    fn default() -> Self {
        Self { timeout: Some(Duration::from_secs(10)), queue_bytes: 32 << 20 }
    }
}

impl LinkConfig {
    pub(crate) const MIN_QUEUE_BYTES: usize = 16 << 10;

    pub(crate) fn validate(&self) -> Result<()> {
        if let Some(timeout) = self.timeout {
            check_range("timeout", timeout, Duration::from_millis(100)..=Duration::from_secs(86_400))?;
        }
        check_range("queue_bytes", self.queue_bytes, Self::MIN_QUEUE_BYTES..=1 << 30)
    }
}

/// How one connection is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkStats {
    /// The other side's address.
    pub address: SocketAddr,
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
    check_range("the length of game", game.len(), 0..=64)
}
