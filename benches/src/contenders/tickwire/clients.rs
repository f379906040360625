//! The Tickwire clients.

use std::net::SocketAddrV4;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;
use tickwire::{
    Channel, ClientConfig, ClientEvent, ClientId, EntityId, Events, Loop, PeerId, Pose, Tick, TransportChoice,
};

use crate::link::{ClientLinks, Roster, Seat, Sighting, WorldClients};
use crate::plan::Plan;
use crate::world::EntityIndex;

/// A server refuses one address as busy beyond 1,024 handshakes at once, and beyond 200 a second after 2,048.
const MOST_UNDER_WAY: usize = 1000;
const FREE_CONNECTS: f64 = 2000.0;
const CONNECTS_A_SECOND: f64 = 180.0;

/// One loop with all the clients.
pub struct Clients {
    fleet: Fleet,
    server: String,
    config: ClientConfig,
    start: Instant,
    entities: FxHashMap<EntityId, EntityIndex>,
    /// By seat.
    avatars: Vec<Option<EntityIndex>>,
    earlier_ticks: u64,
}

struct Fleet {
    net: Loop,
    events: Events,
    ids: Vec<ClientId>,
    seats: FxHashMap<ClientId, Seat>,
    /// Of those that have connected.
    peers: FxHashMap<PeerId, Seat>,
}

impl Fleet {
    /// Hands over every waiting event but those of connecting and entering the map.
    fn drain(&mut self, mut on_event: impl FnMut(Seat, ClientEvent<'_>) -> Result<()>) -> Result<()> {
        loop {
            self.net.poll(&mut self.events, Duration::ZERO)?;
            for (client, event) in self.events.clients() {
                match event {
                    ClientEvent::Connected { peer, .. } => _ = self.peers.insert(peer, self.seats[&client]),
                    ClientEvent::MapEntered { map, .. } => self.net[client].ready(map)?,
                    _ => on_event(self.seats[&client], event)?,
                }
            }
            if !self.net.has_backlog() {
                return Ok(());
            }
        }
    }
}

impl Clients {
    /// Clients that connect as fast as a server lets them. A slow handshake cannot fall back to another transport.
    pub fn connect(server: SocketAddrV4, plan: Plan, transport: TransportChoice) -> Result<Self> {
        let mut config = ClientConfig::default();
        config.transport = transport;
        config.link.timeout = super::TIMEOUT;
        let (events, ids, seats, peers, entities) = Default::default();
        let fleet = Fleet { net: Loop::new()?, events, ids, seats, peers };
        let (server, avatars) = (server.to_string(), vec![None; plan.clients as usize]);
        Ok(Self { fleet, server, config, start: Instant::now(), entities, avatars, earlier_ticks: 0 })
    }

    fn connect_more(&mut self) -> Result<()> {
        let Fleet { net, ids, seats, peers, .. } = &mut self.fleet;
        let allowed = (FREE_CONNECTS + CONNECTS_A_SECOND * self.start.elapsed().as_secs_f64()) as usize;
        for seat in ids.len()..allowed.min(peers.len() + MOST_UNDER_WAY).min(self.avatars.len()) {
            let id = net.connect(&self.server, self.config.clone())?;
            ids.push(id);
            seats.insert(id, Seat(seat as u32));
        }
        Ok(())
    }
}

impl ClientLinks for Clients {
    fn connected(&self) -> u32 {
        self.fleet.peers.len() as u32
    }

    fn receive(&mut self, mut on_message: impl FnMut(Seat, &[u8]) -> Result<()>) -> Result<()> {
        self.fleet.drain(|seat, event| match event {
            ClientEvent::Message { data, .. } => on_message(seat, data),
            other => bail!("client {seat} did not expect {other:?}"),
        })
    }

    fn send(&mut self, seat: Seat, data: &[u8]) -> Result<()> {
        Ok(self.fleet.net[self.fleet.ids[seat.index()]].send(Channel::UNRELIABLE, data)?)
    }

    fn flush(&mut self) -> Result<()> {
        if self.fleet.ids.len() < self.avatars.len() {
            self.connect_more()?;
        }
        self.fleet.net.flush();
        Ok(())
    }
}

impl WorldClients for Clients {
    fn learn(&mut self, roster: &Roster) {
        let ids = roster.entities.iter().map(|&bits| EntityId::from_bits(bits));
        self.entities = ids.zip((0..).map(EntityIndex)).collect();
        for (&peer, avatar) in roster.peers.iter().zip((0..).map(EntityIndex)) {
            if let Some(seat) = self.fleet.peers.get(&PeerId::from_bits(peer)) {
                self.avatars[seat.index()] = Some(avatar);
            }
        }
        self.earlier_ticks = roster.earlier_ticks;
    }

    fn receive_poses(&mut self, mut on_pose: impl FnMut(Sighting) -> Result<()>) -> Result<()> {
        let index_of =
            |entity| self.entities.get(&entity).copied().context("a client saw an entity that is not one of the crowd");
        self.fleet.drain(|seat, event| match event {
            ClientEvent::Entered { entity, pose, tick, .. } | ClientEvent::Moved { entity, pose, tick, .. } => {
                let Pose { position, rotation, velocity, .. } = pose;
                on_pose(Sighting {
                    tick: Tick(tick.0.saturating_sub(self.earlier_ticks)),
                    avatar: self.avatars[seat.index()].context("a client with no avatar saw an entity")?,
                    entity: index_of(entity)?,
                    position,
                    rotation,
                    velocity: Some(velocity),
                })
            }
            ClientEvent::Left { .. } | ClientEvent::LocalPlayerChanged { player: Some(_), .. } => Ok(()),
            other => bail!("client {seat} did not expect {other:?}"),
        })
    }
}
