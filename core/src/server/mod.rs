//! The server's state machine. Bytes and time in; bytes and events out.

mod admission;
mod config;
mod event;
mod meter;
mod peer;
mod peers;
mod streams;
mod traffic;
mod world_api;

pub use config::ServerConfig;
pub use event::ServerEvent;
pub(crate) use event::ServerEvents;
pub use meter::ServerStats;

use self::admission::Door;
use self::peers::Peers;
use self::streams::Streams;
use crate::base::{Channel, Error, PeerId, Random, Reason, Result, ServerId, Tick};
use crate::link::{Farewell, LinkStats};
use crate::replicate::{Encoder, Scratch};
use crate::world::World;

/// A server: its peers, its maps and their entities.
///
/// It lives in a [`Loop`](crate::Loop). Its calls only queue things, and the loop's `flush` sends them as one tick.
pub struct Server {
    id: ServerId,
    config: ServerConfig,
    door: Door,
    peers: Peers,
    streams: Streams,
    world: World,
    encoder: Encoder,
    scratch: Scratch,
    /// Events that a call has caused, until the next poll collects them.
    deferred: ServerEvents,
    closing: bool,
    stats: ServerStats,
}

impl Server {
    pub(crate) fn new(id: ServerId, config: ServerConfig, random: Box<dyn Random>) -> Self {
        Self {
            id,
            door: Door::new(random),
            peers: Peers::default(),
            streams: Streams::default(),
            world: World::new(config.tick_rate),
            encoder: Encoder::default(),
            scratch: Scratch::default(),
            deferred: ServerEvents::default(),
            closing: false,
            stats: ServerStats::default(),
            config,
        }
    }

    /// The settings in force.
    pub fn config(&self) -> &ServerConfig {
        &self.config
    }

    /// The last tick that was flushed. It is 0 before the first.
    pub fn tick(&self) -> Tick {
        Tick(self.world.tick().0 - 1)
    }

    /// Totals since the server started.
    pub fn stats(&self) -> ServerStats {
        self.stats
    }

    /// The connected peers.
    pub fn peers(&self) -> impl Iterator<Item = PeerId> {
        self.peers.ids()
    }

    /// The number of connected peers.
    pub fn peer_count(&self) -> usize {
        self.peers.admitted()
    }

    /// How a peer's connection is doing.
    pub fn peer_stats(&self, peer: PeerId) -> Result<LinkStats> {
        Ok(self.peers.get(peer)?.connection.stats())
    }

    /// Queues a message for one peer. A reliable message that is accepted is delivered unless the peer is lost.
    ///
    /// # Errors
    /// [`Error::QueueFull`] when the peer is too far behind. The message can be sent again later.
    #[inline]
    pub fn send(&mut self, peer: PeerId, channel: Channel, message: &[u8]) -> Result<()> {
        self.peers.get_mut(peer)?.connection.send(channel, message)
    }

    /// Queues a message for every peer. One slow peer never makes this fail: a peer with no room for a reliable
    /// message is disconnected with [`Reason::TooSlow`], and one with no room for an unreliable message misses it.
    pub fn broadcast(&mut self, channel: Channel, message: &[u8]) -> Result<()> {
        let delivery = *self.config.channels.get(usize::from(channel.0)).ok_or(Error::UnknownChannel(channel))?;
        delivery.check_size(message.len(), self.config.link.queue_bytes)?;
        for index in 0..self.peers.capacity() {
            let Some(peer) = self.peers.at_mut(index).filter(|peer| peer.is_admitted()) else { continue };
            if peer.connection.send(channel, message).is_ok() {
                continue;
            }
            if delivery.is_reliable() {
                peer.connection.abort(Reason::TooSlow.into());
                self.part(index, Reason::TooSlow.into());
            } else {
                peer.connection.count_dropped();
            }
        }
        Ok(())
    }

    /// Disconnects a peer, after the reliable messages that are queued for it. It is told `text`, cut to 512 bytes.
    /// The peer and its avatar are gone at once, and the next poll has its `Disconnected` event.
    pub fn kick(&mut self, peer: PeerId, text: &str) -> Result<()> {
        self.peers.get(peer)?;
        self.part(peer.index(), Farewell::new(Reason::Kicked, text));
        Ok(())
    }

    /// Starts to close: takes no newcomers, delivers the reliable messages that are queued, and disconnects everyone
    /// with [`Reason::ServerClosed`]. Keep polling until [`is_closed`](Self::is_closed).
    pub fn close(&mut self) {
        self.closing = true;
        for index in 0..self.peers.capacity() {
            self.part(index, Reason::ServerClosed.into());
        }
    }

    /// Whether [`close`](Self::close) has finished.
    pub fn is_closed(&self) -> bool {
        self.closing && self.peers.is_empty()
    }

    /// Takes a peer out of the game. Its connection stays until it has said goodbye.
    fn part(&mut self, index: usize, farewell: Farewell) {
        let Some(peer) = self.peers.at_mut(index).filter(|peer| !peer.is_parting()) else { return };
        let (reason, text) = (farewell.reason, "");
        let event = if peer.is_admitted() {
            tracing::debug!(peer = %peer.id, reason = reason.name(), "peer disconnected");
            Some(ServerEvent::Disconnected { peer: peer.id, reason, text })
        } else {
            peer.has_spoken().then_some(ServerEvent::Refused { address: peer.connection.path().remote, reason, text })
        };
        if let Some(event) = event {
            self.deferred.push_with(self.id, event, farewell.text.as_bytes());
        }
        if let Some(avatar) = peer.avatar.take() {
            self.world.despawn(avatar).expect("an avatar lives as long as its peer has it");
        }
        self.peers.part(index, farewell);
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("id", &self.id).field("peers", &self.peer_count()).finish_non_exhaustive()
    }
}
