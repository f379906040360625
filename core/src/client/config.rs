//! A client's settings.

use std::time::Duration;

use crate::base::{Result, check_range};
use crate::link::{LinkConfig, Transport, check_game};

/// Which transports a client may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransportChoice {
    /// UDP, and TCP when UDP does not get through.
    #[default]
    Auto,
    /// UDP alone.
    Udp,
    /// TCP alone.
    Tcp,
}

impl TransportChoice {
    /// In order of preference.
    pub(super) fn transports(self) -> &'static [Transport] {
        match self {
            Self::Auto => &[Transport::Udp, Transport::Tcp],
            Self::Udp => &[Transport::Udp],
            Self::Tcp => &[Transport::Tcp],
        }
    }
}

/// A client's settings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClientConfig {
    /// Which transports it may use.
    pub transport: TransportChoice,
    /// The game's name and version, which has to be the same as the server's.
    pub game: String,
    /// How long it tries to connect. The default is 10 s.
    pub connect_timeout: Duration,
    /// Settings for the connection.
    pub link: LinkConfig,
}

impl Default for ClientConfig {
    fn default() -> Self {
        Self {
            transport: TransportChoice::Auto,
            game: String::new(),
            connect_timeout: Duration::from_secs(10),
            link: LinkConfig::default(),
        }
    }
}

impl ClientConfig {
    pub(crate) fn validate(&self) -> Result<()> {
        check_game(&self.game)?;
        check_range("connect_timeout", self.connect_timeout, Duration::from_millis(1)..=Duration::from_secs(86_400))?;
        self.link.validate()
    }
}
