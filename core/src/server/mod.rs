//! The server's state machine. Bytes and time in; bytes and events out.

mod admission;
mod config;
mod door;
mod event;
mod handshake;
mod listener;
mod meter;
mod moderation;
mod paths;
mod peer;
mod peers;
mod streams;
mod traffic;
mod world_api;

pub use config::ServerConfig;
pub use event::ServerEvent;
pub(crate) use event::ServerEvents;
pub use meter::ServerStats;

use self::door::Door;
use self::peers::Peers;
use self::streams::Streams;
use crate::base::{Channel, Error, PeerId, Random, Reason, Result, ServerId, Tick};
use crate::link::{Farewell, LinkStats, Progress, check_cap};
use crate::replicate::{Encoder, Scratch};
use crate::trust::{PublicKey, SpentTickets};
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
    pub(crate) fn new(id: ServerId, config: ServerConfig, random: Box<dyn Random>, spent: SpentTickets) -> Self {
        Self {
            id,
            door: Door::new(random, config.key.clone(), spent),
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

    /// The key that clients can pin, and that tickets for this server name.
    pub fn public_key(&self) -> PublicKey {
        self.door.public_key
    }

    /// The last tick that was flushed. It is 0 before the first.
    pub fn tick(&self) -> Tick {
        Tick(self.world.tick().0 - 1)
    }

    /// Totals since the server started.
    pub fn stats(&self) -> ServerStats {
        self.stats
    }

    /// The peers, suspended ones included.
    pub fn peers(&self) -> impl Iterator<Item = PeerId> {
        self.peers.ids()
    }

    /// The number of peers, suspended ones included.
    pub fn peer_count(&self) -> usize {
        self.peers.admitted()
    }

    /// How the connection of a peer, or of a newcomer that is held, is doing.
    pub fn peer_stats(&self, peer: PeerId) -> Result<LinkStats> {
        Ok(self.peers.known(peer)?.connection.stats())
    }

    /// Whether a peer has gone silent, and may still resume.
    pub fn is_suspended(&self, peer: PeerId) -> Result<bool> {
        Ok(self.peers.get(peer)?.suspended)
    }

    /// Sets the most bytes a second that one peer is sent, in place of the config's.
    pub fn set_bytes_per_second(&mut self, peer: PeerId, cap: Option<u32>) -> Result<()> {
        check_cap(cap)?;
        self.peers.get_mut(peer)?.connection.set_cap(cap);
        self.peers.schedule(peer.index());
        Ok(())
    }

    /// How far the oldest undelivered message to a peer on a channel has come, if it is one that spans packets.
    pub fn send_progress(&self, peer: PeerId, channel: Channel) -> Result<Option<Progress>> {
        self.peers.get(peer)?.connection.send_progress(channel)
    }

    /// How far the message that a peer is sending on a channel has come, if it is one that spans packets.
    pub fn receive_progress(&self, peer: PeerId, channel: Channel) -> Result<Option<Progress>> {
        self.peers.get(peer)?.connection.receive_progress(channel)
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

    /// Takes a peer out of the game. Its connection stays until it has said goodbye.
    fn part(&mut self, index: usize, farewell: Farewell) {
        let Some(peer) = self.peers.at_mut(index).filter(|peer| !peer.is_parting()) else { return };
        let (reason, text) = (farewell.reason, "");
        let event = if peer.is_admitted() {
            tracing::debug!(peer = %peer.id, reason = reason.name(), "peer disconnected");
            Some(ServerEvent::Disconnected { peer: peer.id, reason, text })
        } else {
            let (held, address) = (peer.is_held().then_some(peer.id), peer.connection.path().remote);
            peer.has_spoken().then_some(ServerEvent::Refused { peer: held, address, reason, text })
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
