//! A server's settings.

use crate::base::{Error, Result, check_range};
use crate::link::{Delivery, LinkConfig, MAX_CHANNELS, check_game};

/// A server's settings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerConfig {
    /// The most peers at once, from 1 to 60,000. The default is 1,024.
    pub max_peers: u32,
    /// How many times a second the game flushes, from 1 to 1,000. The default is 30.
    pub tick_rate: u32,
    /// The game's name and version, in at most 64 bytes. A client with another is refused with
    /// [`Reason::VersionMismatch`](crate::Reason::VersionMismatch).
    pub game: String,
    /// What each channel promises. Clients learn the list when they connect. It has at most 16 entries, and starts
    /// with the two of the default: reliable and ordered, then unreliable.
    pub channels: Vec<Delivery>,
    /// Settings for each connection.
    pub link: LinkConfig,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            max_peers: 1024,
            tick_rate: 30,
            game: String::new(),
            channels: FIXED_CHANNELS.to_vec(),
            link: LinkConfig::default(),
        }
    }
}

const FIXED_CHANNELS: [Delivery; 2] = [Delivery::ReliableOrdered, Delivery::Unreliable];

impl ServerConfig {
    /// With the connections that are not peers yet or any more, this stays within a connection id's 16-bit index.
    pub(super) const MAX_PEERS: u32 = 60_000;

    pub(crate) fn validate(&self) -> Result<()> {
        check_range("max_peers", self.max_peers, 1..=Self::MAX_PEERS)?;
        check_range("tick_rate", self.tick_rate, 1..=1000)?;
        check_game(&self.game)?;
        check_range("the number of channels", self.channels.len(), 2..=MAX_CHANNELS)?;
        if !self.channels.starts_with(&FIXED_CHANNELS) {
            let text = "channel 0 is always reliable and ordered, and channel 1 unreliable; add yours after them";
            return Err(Error::InvalidConfig(text.into()));
        }
        self.link.validate()
    }
}
