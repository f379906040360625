//! The events of one poll.

use crate::base::{ClientId, ServerId};
use crate::client::{ClientEvent, ClientEvents};
use crate::server::{ServerEvent, ServerEvents};

/// What one poll has found. Keep one and pass it to every poll, and it stops allocating.
///
/// It is apart from the loop so that the game can call into servers and clients while it reads their events.
#[derive(Default)]
pub struct Events {
    pub(super) servers: ServerEvents,
    pub(super) clients: ClientEvents,
}

impl Events {
    /// An empty set of events.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of events, of servers and clients together.
    pub fn len(&self) -> usize {
        self.servers.len() + self.clients.len()
    }

    /// Whether nothing happened.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The events of the loop's servers, in the order in which they happened.
    pub fn servers(&self) -> impl Iterator<Item = (ServerId, ServerEvent<'_>)> {
        self.servers.iter()
    }

    /// The events of the loop's clients, in the order in which they happened.
    pub fn clients(&self) -> impl Iterator<Item = (ClientId, ClientEvent<'_>)> {
        self.clients.iter()
    }

    pub(super) fn clear(&mut self) {
        self.servers.clear();
        self.clients.clear();
    }
}

impl std::fmt::Debug for Events {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.servers()).entries(self.clients()).finish()
    }
}
