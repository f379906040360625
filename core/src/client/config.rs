//! A client's settings.

use std::time::Duration;

use crate::base::{Result, check_range};
use crate::link::{LinkConfig, MAX_PAYLOAD_BYTES, Transport, check_game};
use crate::schema::Schema;
use crate::trust::{Password, PublicKey};

/// Which transports a client may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransportChoice {
    /// UDP, and TCP whenever UDP does not get through.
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
    /// The kinds of entity, which have to be the same as the server's. With `None` the client takes the server's.
    pub schema: Option<Schema>,
    /// The server's password. With one, the server has to prove that it knows it too.
    pub password: Password,
    /// The key that the server has to prove. Without a key, a password or a ticket, any server is believed.
    pub server_key: Option<PublicKey>,
    /// A ticket from the game's backend. It is shown only to the server whose key it names.
    pub ticket: Option<Vec<u8>>,
    /// Up to 4,096 bytes for the game on the server, such as a player's name.
    pub payload: Vec<u8>,
    /// How long it tries to connect, not counting a wait for the game's approval. The default is 10 s.
    pub connect_timeout: Duration,
    /// Settings for the connection.
    pub link: LinkConfig,
}

impl Default for ClientConfig {
    fn default() -> Self {
        Self {
            transport: TransportChoice::Auto,
            game: String::new(),
            schema: None,
            password: Password::default(),
            server_key: None,
            ticket: None,
            payload: Vec::new(),
            connect_timeout: Duration::from_secs(10),
            link: LinkConfig::default(),
        }
    }
}

impl ClientConfig {
    pub(crate) fn validate(&self) -> Result<()> {
        check_game(&self.game)?;
        check_range("the length of payload", self.payload.len(), 0..=MAX_PAYLOAD_BYTES)?;
        check_range("connect_timeout", self.connect_timeout, Duration::from_millis(1)..=Duration::from_secs(86_400))?;
        self.link.validate()
    }
}
