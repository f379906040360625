//! The Tickwire server.

use std::net::{Ipv4Addr, SocketAddrV4};
use std::time::Duration;

use anyhow::{Result, bail};
use tickwire::{Channel, EntityId, Events, Loop, MapConfig, PeerId, ServerConfig, ServerEvent, ServerId, Tick};
use tickwire_cli::crowd::{POSITION_PRECISION, ROTATION_PRECISION, TICK_RATE, VIEW_RADIUS};

use crate::link::{Delivery, Roster, Seat, ServerLink, WorldServer};
use crate::plan::Plan;
use crate::world::World;

/// A loop with one server.
pub struct Server {
    net: Loop,
    id: ServerId,
    address: SocketAddrV4,
    events: Events,
    peers: Vec<PeerId>,
    entities: Vec<EntityId>,
}

impl Server {
    /// Listens on a free loopback port.
    pub fn listen(plan: Plan) -> Result<Self> {
        let mut config = ServerConfig::default();
        config.max_peers = plan.clients;
        config.tick_rate = TICK_RATE;
        let mut net = Loop::new()?;
        let id = net.listen("127.0.0.1:0", config)?;
        let address = SocketAddrV4::new(Ipv4Addr::LOCALHOST, net.local_addr(id)?.port());
        Ok(Self { net, id, address, events: Events::new(), peers: Vec::new(), entities: Vec::new() })
    }
}

impl ServerLink for Server {
    fn address(&self) -> SocketAddrV4 {
        self.address
    }

    fn connected(&self) -> u32 {
        self.peers.len() as u32
    }

    fn receive(&mut self, mut on_message: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        loop {
            self.net.poll(&mut self.events, Duration::ZERO)?;
            for (_, event) in self.events.servers() {
                match event {
                    ServerEvent::Message { data, .. } => on_message(data)?,
                    ServerEvent::Connected { peer, .. } => self.peers.push(peer),
                    other => bail!("the server did not expect {other:?}"),
                }
            }
            if !self.net.has_backlog() {
                return Ok(());
            }
        }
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
        Ok(())
    }

    fn bytes_sent(&self) -> Option<u64> {
        Some(self.net[self.id].stats().bytes_sent)
    }
}

impl WorldServer for Server {
    fn populate(&mut self, world: &World) -> Result<Roster> {
        let mut config = MapConfig::default();
        config.view_radius = VIEW_RADIUS;
        config.position_precision = POSITION_PRECISION;
        config.rotation_precision = ROTATION_PRECISION;
        let server = &mut self.net[self.id];
        let map = server.create_map(config)?;
        for (index, &pose) in world.poses().iter().enumerate() {
            self.entities.push(match self.peers.get(index) {
                Some(&peer) => server.enter_map(peer, map, pose)?,
                None => server.spawn(map, pose)?,
            });
        }
        let entities = self.entities.iter().map(|entity| entity.to_bits()).collect();
        Ok(Roster { entities, earlier_ticks: server.tick().0 })
    }

    fn set_poses(&mut self, _: Tick, world: &World) -> Result<()> {
        let server = &mut self.net[self.id];
        for (&entity, &pose) in self.entities.iter().zip(world.poses()) {
            server.set_pose(entity, pose)?;
        }
        Ok(())
    }
}
