//! The Tickwire server.

use std::net::{Ipv4Addr, SocketAddrV4};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tickwire::{
    Authority, Channel, EntityId, Events, Loop, LoopConfig, MapConfig, MapId, PeerId, Schema, ServerConfig,
    ServerEvent, ServerId, Spawn, Tick,
};
use tickwire_cli::crowd::{self, TICK_RATE};

use super::watcher::Watcher;
use crate::link::{Delivery, Roster, Seat, ServerLink, WaitingServer, WorldServer};
use crate::plan::Plan;
use crate::resting::Resting;
use crate::world::{Stage, World};

/// A loop with one server.
pub struct Server {
    net: Loop,
    id: ServerId,
    address: SocketAddrV4,
    events: Events,
    map: Option<MapId>,
    resting: Option<Resting>,
    /// Those that have connected and, where there is a map, are ready in it.
    peers: Vec<PeerId>,
    entities: Vec<EntityId>,
    is_inspected: bool,
    watcher: Option<Watcher>,
}

impl Server {
    /// Listens on a free loopback port.
    pub fn listen(plan: Plan, settings: LoopConfig) -> Result<Self> {
        Self::with_schema(plan, settings, Schema::new())
    }

    /// The same, with the crowd's kinds and a map that every client is sent to. `resting` share it with the crowd.
    pub fn with_map(plan: Plan, settings: LoopConfig, stage: Stage, resting: Option<Resting>) -> Result<Self> {
        let mut schema = crowd::schema(Authority::Server)?;
        if resting.is_some() {
            Resting::declare(&mut schema)?;
        }
        let mut server = Self { resting, ..Self::with_schema(plan, settings, schema)? };
        let mut config = MapConfig::default();
        config.view_radius = stage.view_radius;
        server.map = Some(server.net[server.id].create_map(config)?);
        Ok(server)
    }

    /// The crowd's, with an inspector that is opened at the workload's first tick.
    pub fn inspected(plan: Plan) -> Result<Self> {
        Ok(Self { is_inspected: true, ..Self::with_map(plan, LoopConfig::default(), Stage::crowd(plan), None)? })
    }

    fn with_schema(plan: Plan, settings: LoopConfig, schema: Schema) -> Result<Self> {
        let mut config = ServerConfig::default();
        config.schema = schema;
        config.max_peers = plan.clients;
        config.tick_rate = TICK_RATE;
        config.link.timeout = super::TIMEOUT;
        let mut net = Loop::with_config(settings)?;
        let id = net.listen("127.0.0.1:0", config)?;
        let address = SocketAddrV4::new(Ipv4Addr::LOCALHOST, net.address(id)?.port());
        Ok(Self {
            net,
            id,
            address,
            events: Events::new(),
            map: None,
            resting: None,
            peers: Vec::new(),
            entities: Vec::new(),
            is_inspected: false,
            watcher: None,
        })
    }
}

impl ServerLink for Server {
    fn address(&self) -> SocketAddrV4 {
        self.address
    }

    fn connected(&self) -> u32 {
        self.peers.len() as u32
    }

    fn receive(&mut self, on_message: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.receive_within(Duration::ZERO, on_message)
    }

    fn send(&mut self, seat: Seat, delivery: Delivery, data: &[u8]) -> Result<()> {
        let channel = match delivery {
            Delivery::Reliable => Channel::RELIABLE,
            Delivery::Unreliable => Channel::UNRELIABLE,
        };
        Ok(self.net[self.id].send(self.peers[seat.index()], channel, data)?)
    }

    fn flush(&mut self) -> Result<()> {
        self.net.flush();
        if let Some(watcher) = &mut self.watcher {
            watcher.ops.update(&mut self.net[self.id]);
        }
        Ok(())
    }

    fn bytes_sent(&self) -> Option<u64> {
        Some(self.net[self.id].stats().bytes_sent)
    }

    fn finish(&mut self) -> Result<()> {
        ensure!(self.watcher.is_some() == self.is_inspected, "the inspector was never opened");
        self.watcher.take().map_or(Ok(()), |watcher| watcher.close(&mut self.net[self.id]))
    }
}

impl WaitingServer for Server {
    fn receive_within(&mut self, timeout: Duration, mut on_message: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        loop {
            self.net.poll(&mut self.events, timeout)?;
            for (_, event) in self.events.servers() {
                match event {
                    ServerEvent::Message { data, .. } => on_message(data)?,
                    ServerEvent::Connected { peer, .. } => match self.map {
                        Some(map) => self.net[self.id].enter_map(peer, map)?,
                        None => self.peers.push(peer),
                    },
                    ServerEvent::Ready { peer, .. } => self.peers.push(peer),
                    other => bail!("the server did not expect {other:?}"),
                }
            }
            if !self.net.has_backlog() {
                return Ok(());
            }
        }
    }
}

impl WorldServer for Server {
    fn populate(&mut self, world: &World) -> Result<Roster> {
        let (server, map) = (&mut self.net[self.id], self.map.context("the server has no map to fill")?);
        let (player, npc) = (server.schema().kind_id(crowd::PLAYER)?, server.schema().kind_id(crowd::NPC)?);
        for (index, &pose) in world.poses().iter().enumerate() {
            let spawn = match self.peers.get(index) {
                Some(&peer) => Spawn::new(player, pose).player_of(peer),
                None => Spawn::new(npc, pose),
            };
            self.entities.push(server.spawn(map, spawn)?);
        }
        // They are left out of the roster, so a client that sees one spoils the turn.
        self.resting.map_or(Ok(()), |resting| resting.spawn(server, map, world.size()))?;
        let entities = self.entities.iter().map(|entity| entity.to_bits()).collect();
        let peers = self.peers.iter().map(|peer| peer.to_bits()).collect();
        Ok(Roster { entities, peers, earlier_ticks: server.tick().0 })
    }

    fn set_poses(&mut self, tick: Tick, world: &World) -> Result<()> {
        if self.is_inspected && tick == Tick(1) {
            self.watcher = Some(Watcher::open(self.peers[0])?);
        }
        let server = &mut self.net[self.id];
        for (&entity, &pose) in self.entities.iter().zip(world.poses()) {
            server.set_pose(entity, pose)?;
        }
        Ok(())
    }
}
