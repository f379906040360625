//! The clock, smoothing, authority, prediction and lag compensation.

mod authority;
mod faults;
mod prediction;
mod rewind;
mod settings;
mod smoothing;

use std::ops::{Deref, DerefMut};

use tickwire::*;

use crate::game::*;

const RATE: u32 = 30;
/// A frame lasts this many milliseconds.
const FRAME: u32 = 7;

/// A game on the schema beside this file, whose first player draws frames.
struct Stage {
    game: Game,
    schema: Schema,
    map: MapId,
    peers: Vec<PeerId>,
    samples: Samples,
}

impl Stage {
    fn new(seed: u64, conditions: Conditions, players: usize) -> Self {
        Self::on(|config| Game::simulated(seed, conditions, config), players)
    }

    fn on(start: impl FnOnce(ServerConfig) -> Game, players: usize) -> Self {
        let schema = Schema::from_toml(include_str!("schema.toml")).unwrap();
        let mut game = start(with(|config: &mut ServerConfig| config.schema = schema.clone()));
        let map = game.server().create_map(MapConfig::default()).unwrap();
        let peers: Vec<_> = (0..players).map(|_| game.join(over(TransportChoice::Udp))).collect();
        for &peer in &peers {
            game.server().enter_map(peer, map).unwrap();
            game.run_until(|game| game.server().peer_info(peer).unwrap().is_ready);
        }
        Self { game, schema, map, peers, samples: Samples::new() }
    }

    fn plan(&self, kind: &str, pose: Pose) -> Spawn<'static> {
        Spawn::new(self.schema.kind_id(kind).unwrap(), pose)
    }

    /// Spawns an entity, and waits until everyone has it.
    fn put(&mut self, kind: &str, pose: Pose, owner: Option<usize>) -> EntityId {
        let plan = self.plan(kind, pose);
        let plan = owner.map_or(plan, |owner| plan.owned_by(self.peers[owner]));
        let entity = self.game.server().spawn(self.map, plan).unwrap();
        self.run_until(|game| game.players.iter().all(|player| player.seen.contains_key(&entity)));
        entity
    }

    fn client(&mut self, player: usize) -> &mut Client {
        self.players[player].client()
    }

    fn look(&mut self, entity: EntityId) -> Option<Sample> {
        let (Player { net, id: client, .. }, samples) = (&mut self.game.players[0], &mut self.samples);
        let (client, mut found) = (*client, None);
        let mut draw = |sample: &Sample| found = found.or(Some(*sample).filter(|_| sample.entity == entity));
        let now = net.now();
        net[client].sample(now, samples);
        for sample in samples.as_slice() {
            draw(sample);
        }
        assert_eq!(samples.find(entity), found.as_ref());
        found
    }

    /// The time of the server's last tick, in seconds.
    fn seconds(&mut self) -> f32 {
        self.server().tick().0 as f32 / RATE as f32
    }

    /// Runs some ticks, each after a call of `act` with its number from 0, and returns the frames that show an entity.
    fn film(&mut self, entity: EntityId, ticks: u32, mut act: impl FnMut(&mut Self, u32)) -> Vec<Sample> {
        let mut frames = Vec::new();
        for tick in 0..ticks {
            act(self, tick);
            while !self.game.step() {
                if (self.net.now().as_micros() / 1000).is_multiple_of(FRAME.into()) {
                    frames.extend(self.look(entity));
                }
            }
        }
        frames
    }
}

impl Deref for Stage {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

fn rough() -> Conditions {
    link(0.05, 50, 20)
}

/// Along x, at so many metres a second.
fn going(x: f32, speed: f32) -> Pose {
    Pose::new(Vec3::X * x, Quat::IDENTITY, Vec3::X * speed)
}

/// Where a walk of 3 m/s from the origin is after some ticks.
fn walk(ticks: u32) -> Pose {
    going(ticks as f32 * 0.1, 3.0)
}

fn xs(frames: &[Sample]) -> Vec<f32> {
    frames.iter().map(|frame| frame.pose.position.x).collect()
}

fn steps(frames: &[Sample]) -> Vec<f32> {
    xs(frames).windows(2).map(|two| two[1] - two[0]).collect()
}

fn time_of(frame: &Sample) -> f32 {
    frame.time.as_seconds(RATE) as f32
}

const MODES: [SmoothingMode; 5] = [
    SmoothingMode::Direct,
    SmoothingMode::Follow,
    SmoothingMode::Interpolate,
    SmoothingMode::Predict,
    SmoothingMode::Custom,
];
