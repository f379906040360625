//! The client's state machine. Bytes and time in; bytes and events out.

mod config;
mod dialler;
mod event;
mod roamer;
mod routes;
mod session;
mod traffic;

pub use config::{ClientConfig, TransportChoice};
pub use event::ClientEvent;
pub(crate) use event::ClientEvents;

use self::dialler::Dialler;
use self::session::Session;
use crate::base::{Channel, ClientId, EntityId, Error, MapId, PeerId, Random, Reason, Result, Tick, Time};
use crate::link::{Farewell, LinkStats, Progress};
use crate::replicate::Mirror;
use crate::trust::PublicKey;
use crate::world::{MapConfig, Pose};

/// Where a client is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientState {
    /// It has ended, and stays so. Connect a new client to try again.
    Disconnected,
    /// It is looking for the server, or waiting to be let in.
    Connecting,
    /// It is in the game.
    Connected,
    /// The server has gone silent, and the client is looking for a way back. It can still queue messages.
    Resuming,
    /// It has been told to disconnect, and is delivering what it had queued.
    Disconnecting,
}

/// A client's totals since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Poses decoded from packets as updates.
    pub pose_updates: u64,
    /// Packets that were dropped unread: garbage, forgeries and duplicates.
    pub packets_dropped: u64,
}

enum Phase {
    Dialling(Dialler),
    Linked(Box<Session>),
    /// It cannot even start, and the next poll says why.
    Failed(Farewell),
    Ended,
}

/// One connection to a server, and the part of the world that it sees.
///
/// It lives in a [`Loop`](crate::Loop). Its calls only queue things, and the loop's `flush` sends them.
pub struct Client {
    id: ClientId,
    config: ClientConfig,
    random: Box<dyn Random>,
    phase: Phase,
    created: Time,
    /// When it stops trying to connect.
    give_up: Time,
    /// The game has called `disconnect`.
    leaving: bool,
    stats: ClientStats,
}

impl Client {
    pub(crate) fn new(id: ClientId, config: ClientConfig, random: Box<dyn Random>, now: Time) -> Self {
        let (phase, give_up) = (Phase::Dialling(Dialler::default()), now + config.connect_timeout);
        Self { id, config, random, phase, created: now, give_up, leaving: false, stats: ClientStats::default() }
    }

    /// Where the client is in its life.
    pub fn state(&self) -> ClientState {
        match self.phase {
            Phase::Ended => ClientState::Disconnected,
            _ if self.leaving => ClientState::Disconnecting,
            _ if self.mirror().is_none() => ClientState::Connecting,
            _ if self.session().is_some_and(|session| session.suspended) => ClientState::Resuming,
            _ => ClientState::Connected,
        }
    }

    /// The id that the server knows this client by, while it is connected.
    pub fn peer_id(&self) -> Option<PeerId> {
        self.mirror().map(Mirror::peer)
    }

    /// The newest server tick that a pose has come from. It stands still while nothing in view changes.
    pub fn tick(&self) -> Tick {
        self.mirror().map_or(Tick(0), Mirror::tick)
    }

    /// The server's ticks a second, while the client is connected. It is a good rate to flush at.
    pub fn tick_rate(&self) -> Option<u32> {
        self.mirror().map(Mirror::tick_rate)
    }

    /// Totals since the client started.
    pub fn stats(&self) -> ClientStats {
        let pose_updates = self.mirror().map_or(self.stats.pose_updates, |mirror| mirror.pose_updates);
        ClientStats { pose_updates, ..self.stats }
    }

    /// How the connection is doing, while there is one.
    pub fn link_stats(&self) -> Option<LinkStats> {
        self.session().map(|session| session.connection.stats())
    }

    /// The key that the server has proven, once it has. A game can save it, and pin it the next time.
    pub fn server_key(&self) -> Option<PublicKey> {
        self.session().map(|session| session.server_key)
    }

    /// How far the oldest undelivered message on a channel has come, if it is one that spans packets.
    pub fn send_progress(&self, channel: Channel) -> Result<Option<Progress>> {
        self.admitted()?.connection.send_progress(channel)
    }

    /// How far the message that the server is sending on a channel has come, if it is one that spans packets.
    pub fn receive_progress(&self, channel: Channel) -> Result<Option<Progress>> {
        self.admitted()?.connection.receive_progress(channel)
    }

    /// Queues a message. A reliable message that is accepted is delivered unless the connection is lost.
    ///
    /// # Errors
    /// [`Error::QueueFull`] when the server is too far behind. The message can be sent again later.
    #[inline]
    pub fn send(&mut self, channel: Channel, message: &[u8]) -> Result<()> {
        self.playing()?.connection.send(channel, message)
    }

    /// Starts to disconnect, after the reliable messages that are queued. Keep polling until the `Disconnected` event.
    pub fn disconnect(&mut self) {
        self.leaving = true;
        if let Phase::Linked(session) = &mut self.phase {
            session.connection.close(Farewell::from(Reason::Left));
        }
    }

    /// The map that the client is in.
    pub fn map(&self) -> Option<MapId> {
        self.mirror()?.place().map(|(map, ..)| map)
    }

    /// The settings of that map.
    pub fn map_config(&self) -> Option<MapConfig> {
        self.mirror()?.place().map(|(.., config)| config)
    }

    /// The client's own entity in that map, from its `Entered` event on.
    pub fn avatar(&self) -> Option<EntityId> {
        let mirror = self.mirror()?;
        mirror.place().map(|(_, avatar, _)| avatar).filter(|&avatar| mirror.owner(avatar).is_ok())
    }

    /// The entities in view, the avatar among them, in the order of their ids.
    pub fn entities(&self) -> impl Iterator<Item = EntityId> {
        self.mirror().into_iter().flat_map(Mirror::entities)
    }

    /// The latest pose of an entity in view.
    pub fn pose(&self, entity: EntityId) -> Result<Pose> {
        self.mirror().ok_or(Error::NotConnected)?.pose(entity)
    }

    /// The peer that owns an entity in view, or `None` for the server.
    pub fn owner(&self, entity: EntityId) -> Result<Option<PeerId>> {
        self.mirror().ok_or(Error::NotConnected)?.owner(entity)
    }

    /// Moves an entity that this client owns. The latest pose goes with each flush until the server has it.
    pub fn set_pose(&mut self, entity: EntityId, pose: Pose) -> Result<()> {
        self.playing()?.mirror.as_mut().ok_or(Error::NotConnected)?.set_pose(entity, &pose)
    }

    fn session(&self) -> Option<&Session> {
        if let Phase::Linked(session) = &self.phase { Some(session) } else { None }
    }

    fn admitted(&self) -> Result<&Session> {
        self.session().filter(|session| session.mirror.is_some()).ok_or(Error::NotConnected)
    }

    fn mirror(&self) -> Option<&Mirror> {
        self.session()?.mirror.as_ref()
    }

    #[inline]
    fn playing(&mut self) -> Result<&mut Session> {
        match &mut self.phase {
            Phase::Linked(session) if session.mirror.is_some() && !self.leaving => Ok(session),
            _ => Err(Error::NotConnected),
        }
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").field("id", &self.id).field("state", &self.state()).finish_non_exhaustive()
    }
}
