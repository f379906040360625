//! The game that `serve` hosts: players, echoes and wandering entities.

use tickwire::{
    Bounds, Channel, EntityId, Error, KindId, MapConfig, MapId, PeerId, Result, Server, ServerEvent, Spawn, Vec3,
};

use crate::args::ServeArgs;
use crate::crowd::{self, Walker};

const NO_ROOM: &str = "your messages came faster than their echoes were taken; send less or poll more often";

/// What has happened to peers since the server started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PeerCounts {
    pub connected: u64,
    pub refused: u64,
    pub kicked: u64,
}

pub(super) struct Game {
    map: MapId,
    player: KindId,
    world_size: f32,
    tick_seconds: f32,
    npcs: Vec<(EntityId, Walker)>,
    random: fastrand::Rng,
    pub peers: PeerCounts,
}

impl Game {
    pub fn new(server: &mut Server, args: &ServeArgs, seed: u64) -> Result<Self> {
        let world_size = args.world_size;
        let mut config = MapConfig::default();
        config.view_radius = args.view_radius;
        // Bots learn the world's size from the bounds. The height leaves other players room to jump and fly.
        config.bounds = Some(Bounds { min: Vec3::new(0.0, -world_size, 0.0), max: Vec3::splat(world_size) });
        let map = server.create_map(config)?;

        let (player, npc) = (server.schema().kind_id(crowd::PLAYER)?, server.schema().kind_id(crowd::NPC)?);
        let mut random = fastrand::Rng::with_seed(seed);
        let npcs = (0..args.npcs)
            .map(|_| {
                let walker = Walker::new(random.u64(..), world_size);
                Ok((server.spawn(map, Spawn::new(npc, walker.pose()))?, walker))
            })
            .collect::<Result<_>>()?;
        let tick_seconds = 1.0 / args.tick_rate as f32;
        Ok(Self { map, player, world_size, tick_seconds, npcs, random, peers: PeerCounts::default() })
    }

    pub fn handle(&mut self, server: &mut Server, event: ServerEvent<'_>) {
        match event {
            ServerEvent::Connected { peer, .. } => self.welcome(server, peer),
            ServerEvent::Ready { peer, .. } => self.give_player(server, peer),
            ServerEvent::Refused { .. } => self.peers.refused += 1,
            ServerEvent::Message { peer, channel, data, .. } => self.echo(server, peer, channel, data),
            _ => {}
        }
    }

    pub fn move_npcs(&mut self, server: &mut Server) -> Result<()> {
        self.npcs.iter_mut().try_for_each(|(entity, walker)| {
            walker.step(self.tick_seconds);
            server.set_pose(*entity, walker.pose())
        })
    }

    fn welcome(&mut self, server: &mut Server, peer: PeerId) {
        self.peers.connected += 1;
        if let Err(error) = server.enter_map(peer, self.map) {
            self.kick(server, peer, &format!("the server could not send you to its map: {error}"));
        }
    }

    fn give_player(&mut self, server: &mut Server, peer: PeerId) {
        let mut pose = Walker::new(self.random.u64(..), self.world_size).pose();
        pose.velocity = Vec3::ZERO;
        if let Err(error) = server.spawn(self.map, Spawn::new(self.player, pose).player_of(peer)) {
            self.kick(server, peer, &format!("the server could not give you a player: {error}"));
        }
    }

    /// A suspended peer is no special case: its echoes wait in its queue until it resumes.
    fn echo(&mut self, server: &mut Server, peer: PeerId, channel: Channel, data: &[u8]) {
        match server.send(peer, channel, data) {
            Ok(()) => {}
            Err(Error::QueueFull) if channel == Channel::UNRELIABLE => {}
            // To carry on would leave a gap in a reliable channel.
            Err(Error::QueueFull) => self.kick(server, peer, NO_ROOM),
            Err(error) => self.kick(server, peer, &format!("the server could not echo a message: {error}")),
        }
    }

    fn kick(&mut self, server: &mut Server, peer: PeerId, text: &str) {
        // A peer can leave in the same poll that brought its event, and then there is nobody to kick.
        if server.kick(peer, text).is_ok() {
            self.peers.kicked += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tickwire::sim::Sim;
    use tickwire::{Authority, ClientConfig, ClientEvent, Events, Reason, ServerConfig};

    use super::*;

    #[test]
    fn a_peer_with_no_room_for_an_echo_gets_the_earlier_ones_and_is_told_why_it_must_go() {
        let mut net = Sim::new(1).new_loop();
        let mut config = ServerConfig::default();
        config.schema = crowd::schema(Authority::Owner).unwrap();
        let server = net.listen(":0", config).unwrap();
        let mut game = Game::new(&mut net[server], &ServeArgs::small(30), 1).unwrap();
        let mut config = ClientConfig::default();
        config.link.queue_bytes = 16 << 10;
        net.connect(&net.local_addr(server).unwrap().to_string(), config).unwrap();

        let (mut events, mut echoes, mut ending) = (Events::new(), Vec::new(), None);
        for _ in 0..200 {
            net.poll(&mut events, Duration::from_millis(10)).unwrap();
            for (_, event) in events.servers() {
                // The queue has room for two of these.
                if let ServerEvent::Connected { peer, .. } = event {
                    (0..4).for_each(|fill| game.echo(&mut net[server], peer, Channel::RELIABLE, &[fill; 6_000]));
                }
            }
            for (_, event) in events.clients() {
                match event {
                    ClientEvent::Message { data, .. } => echoes.push(data[0]),
                    ClientEvent::Disconnected { reason, text, .. } => ending = Some((reason, text.to_owned())),
                    _ => {}
                }
            }
            net.flush();
        }
        assert_eq!((echoes, game.peers.kicked), (vec![0, 1], 1));
        assert_eq!(ending, Some((Reason::Kicked, NO_ROOM.to_owned())));
    }
}
