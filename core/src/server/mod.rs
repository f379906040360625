//! The server's state machine. Bytes and time in; bytes and events out.

mod admission;
mod calls;
mod config;
mod denials;
mod door;
mod draining;
mod entities;
mod event;
mod handoff;
mod handshake;
mod history;
mod inputs;
mod listener;
mod lockstep;
mod mail;
mod maps;
mod messages;
mod meter;
mod moderation;
mod moves;
mod ownership;
mod parting;
mod paths;
mod peer;
mod peers;
mod predicted_spawns;
mod report;
mod requests;
mod rewind;
mod roster;
mod sight;
mod streams;
mod telling;
mod tick_times;
mod traffic;
mod users;
mod variables;
mod work;

pub use config::ServerConfig;
pub use event::ServerEvent;
pub(crate) use event::ServerEvents;
pub use handoff::Handoff;
pub use inputs::{Input, Inputs};
pub use maps::PeerInfo;
pub use meter::ServerStats;
#[cfg(feature = "internals")]
pub(crate) use moves::apply_move;
pub use report::{KindReport, MapReport, PeerReport, Report, ReportRequest, ViewReport};
pub use rewind::{Hit, Ray, Sphere};

use std::collections::BTreeMap;

use self::denials::DenialLog;
use self::door::Door;
use self::draining::Drain;
use self::handoff::Departures;
use self::history::History;
use self::inputs::Queued;
use self::mail::Mail;
use self::ownership::Asks;
use self::peers::Peers;
use self::streams::Streams;
use self::tick_times::TickTimes;
use self::users::Users;
use self::work::Work;
use crate::base::{Channel, EntityId, MapId, PeerId, Random, Result, ServerId, Tick, Time};
use crate::link::{LinkStats, Progress, check_cap};
use crate::lockstep::Table;
use crate::replicate::{Encoder, Scratch};
use crate::schema::{Authority, Print, Schema};
use crate::trust::{PublicKey, SpentTickets};
use crate::wire::BitBuffer;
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
    /// Of each kind, to compare newcomers' with.
    prints: Vec<Print>,
    /// For the newcomers that bring no schema.
    schema_text: String,
    /// How many ranges of entity ids have been handed out: two to each peer.
    admissions: u64,
    asks: Asks,
    users: Users,
    departures: Departures,
    history: History,
    inputs: BTreeMap<EntityId, Queued>,
    /// Of the maps that run in lockstep.
    tables: BTreeMap<MapId, Table>,
    /// Whether any kind is predicted.
    predicts: bool,
    /// Peers whose queues have overflowed, until it is safe to take them out of the world.
    too_slow: Vec<PeerId>,
    work: Work,
    denial_log: DenialLog,
    /// When the loop last called.
    now: Time,
    encoder: Encoder,
    /// Working memory.
    scratch: Scratch,
    mail: Mail,
    audience: Vec<usize>,
    payload: Vec<u8>,
    out: BitBuffer,
    /// Events that a call has caused, until the next poll collects them.
    deferred: ServerEvents,
    drain: Option<Drain>,
    closing: bool,
    stats: ServerStats,
    /// The loop fills it, since it has the clock.
    pub(crate) tick_times: TickTimes,
}

impl Server {
    pub(crate) fn new(id: ServerId, config: ServerConfig, random: Box<dyn Random>, spent: SpentTickets) -> Self {
        Self {
            id,
            door: Door::new(random, config.key.clone(), spent),
            peers: Peers::default(),
            streams: Streams::default(),
            world: World::new(config.schema.clone(), config.tick_rate),
            prints: config.schema.prints(),
            schema_text: config.schema.to_toml(),
            admissions: 0,
            asks: Asks::default(),
            users: Users::default(),
            departures: Departures::default(),
            history: History::default(),
            inputs: BTreeMap::new(),
            tables: BTreeMap::new(),
            predicts: config.schema.kinds().any(|kind| config.schema[kind].pose.authority == Authority::Predicted),
            too_slow: Vec::new(),
            work: Work::default(),
            denial_log: DenialLog::default(),
            now: Time::ZERO,
            encoder: Encoder::default(),
            scratch: Scratch::new(&config.schema),
            mail: Mail::default(),
            audience: Vec::new(),
            payload: Vec::new(),
            out: BitBuffer::default(),
            deferred: ServerEvents::default(),
            drain: None,
            closing: false,
            stats: ServerStats::default(),
            tick_times: TickTimes::new(),
            config,
        }
    }

    /// The settings in force.
    pub fn config(&self) -> &ServerConfig {
        &self.config
    }

    /// The schema of its config.
    pub fn schema(&self) -> &Schema {
        &self.world.schema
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

    /// Whether calls since the last poll, such as a kick, have caused events. The next poll has them at once.
    pub fn has_events(&self) -> bool {
        self.deferred.len() > 0 || !self.too_slow.is_empty()
    }

    /// Queues an event whose payload is text.
    pub(crate) fn raise(&mut self, event: ServerEvent<'static>, text: &str) {
        self.deferred.push_with(self.id, event, text.as_bytes());
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("id", &self.id).field("peers", &self.peer_count()).finish_non_exhaustive()
    }
}

#[cfg(feature = "internals")]
impl Server {
    /// How full each of the queues for a peer is, by name. Nothing here is promised to stay.
    #[doc(hidden)]
    pub fn depths(&self, peer: PeerId) -> Result<Vec<(&'static str, u64)>> {
        let peer = self.peers.get(peer)?;
        Ok([peer.connection.depths(), peer.gate.depths(), peer.view.depths()].concat())
    }
}
