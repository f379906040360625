//! The crowd workload: its settings, and how its entities move.

use std::f32::consts::{PI, TAU};

use tickwire::{Authority, Kind, Pose, Quat, Schema, Vec3};

/// The number of clients, each with a player.
pub const CLIENTS: usize = 1_000;
/// The number of entities, players included.
pub const ENTITIES: usize = 10_000;
/// Ticks a second.
pub const TICK_RATE: u32 = 30;
/// The side of the square world, in metres.
pub const WORLD_SIZE: f32 = 1_000.0;
/// How far a peer sees, in metres.
pub const VIEW_RADIUS: f32 = 56.0;
/// The step to which positions are kept, in metres.
pub const POSITION_PRECISION: f32 = 0.01;
/// The step to which rotations are kept, in degrees.
pub const ROTATION_PRECISION: f32 = 1.0;
/// The size of the message that each client sends each tick.
pub const MESSAGE_BYTES: usize = 32;
/// How fast everything moves, in metres a second.
pub const SPEED: f32 = 5.0;

/// The name of the kind that each client has one of.
pub const PLAYER: &str = "player";
/// The name of the kind of all other entities.
pub const NPC: &str = "npc";

/// The share of its turn rate that a walker keeps from one tick to the next.
const TURN_KEPT: f32 = 0.98;
/// The most that chance adds to the turn rate in one tick, in radians a second.
const TURN_NUDGE: f32 = 0.2;
/// The sharpest turn, in radians a second.
const TURN_LIMIT: f32 = 1.5;

/// The kinds [`PLAYER`] and [`NPC`]. `players` says who moves the first; the server moves the second.
pub fn schema(players: Authority) -> tickwire::Result<Schema> {
    let mut schema = Schema::new();
    for (name, authority) in [(PLAYER, players), (NPC, Authority::Server)] {
        let mut kind = Kind::new(name);
        kind.pose.authority = authority;
        kind.pose.position_precision = POSITION_PRECISION;
        kind.pose.rotation_precision = ROTATION_PRECISION;
        schema.add_kind(kind)?;
    }
    Ok(schema)
}

/// One member of the crowd. It wanders at [`SPEED`] over the square from 0 to the world's size on x and z, and
/// bounces off the edges. The same seed gives the same walk.
#[derive(Clone, Debug)]
pub struct Walker {
    random: fastrand::Rng,
    world_size: f32,
    position: Vec3,
    /// Radians about y, from +z towards +x.
    heading: f32,
    turn_rate: f32,
    rotation: Quat,
}

impl Walker {
    /// A walker at a random place with y = 0, facing a random way.
    pub fn new(seed: u64, world_size: f32) -> Self {
        let mut walker = Self::starting_at(seed, world_size, Vec3::ZERO);
        walker.position = Vec3::new(walker.random.f32(), 0.0, walker.random.f32()) * walker.world_size;
        walker
    }

    /// A walker at `position`, or at the nearest place inside the square, facing a random way. It keeps its height.
    pub fn starting_at(seed: u64, world_size: f32, position: Vec3) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let heading = random.f32() * TAU;
        // `max` also turns NaN into 0, so that no later `clamp` can panic.
        let world_size = world_size.max(0.0);
        let position = Vec3::new(position.x.clamp(0.0, world_size), position.y, position.z.clamp(0.0, world_size));
        Self { random, world_size, position, heading, turn_rate: 0.0, rotation: Quat::from_rotation_y(heading) }
    }

    /// Walks for one tick that lasts `seconds`.
    pub fn step(&mut self, seconds: f32) {
        let nudge = (self.random.f32() * 2.0 - 1.0) * TURN_NUDGE;
        self.turn_rate = (self.turn_rate * TURN_KEPT + nudge).clamp(-TURN_LIMIT, TURN_LIMIT);
        self.face(self.heading + self.turn_rate * seconds);
        self.position += self.velocity() * seconds;

        if bounce(&mut self.position.x, self.world_size) {
            self.face(-self.heading);
        }
        if bounce(&mut self.position.z, self.world_size) {
            self.face(PI - self.heading);
        }
    }

    /// Where it is, facing the way that it goes, with its velocity.
    pub fn pose(&self) -> Pose {
        Pose::new(self.position, self.rotation, self.velocity())
    }

    fn face(&mut self, heading: f32) {
        // A heading left to grow would lose its precision over a long run.
        self.heading = if heading.abs() > TAU { heading % TAU } else { heading };
        self.rotation = Quat::from_rotation_y(self.heading);
    }

    fn velocity(&self) -> Vec3 {
        // The rotation holds the sine and cosine of half the heading, which saves working out another pair.
        let (sin, cos) = (self.rotation.y, self.rotation.w);
        Vec3::new(2.0 * sin * cos, 0.0, cos * cos - sin * sin) * SPEED
    }
}

/// Mirrors a coordinate that has left `0..=size` back inside, and says whether it had to.
fn bounce(coordinate: &mut f32, size: f32) -> bool {
    if (0.0..=size).contains(coordinate) {
        return false;
    }
    let mirrored = if *coordinate < 0.0 { -*coordinate } else { 2.0 * size - *coordinate };
    // One stride can be longer than a tiny world is wide.
    *coordinate = mirrored.clamp(0.0, size);
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: f32 = 1.0 / TICK_RATE as f32;

    fn walk(mut walker: Walker, seconds: f32) -> impl Iterator<Item = Pose> {
        (0..2_000).map(move |_| {
            walker.step(seconds);
            walker.pose()
        })
    }

    #[test]
    fn the_seed_decides_the_walk() {
        let end = |seed| walk(Walker::new(seed, WORLD_SIZE), TICK).last().unwrap().position;
        assert_eq!(end(1), end(1));
        assert_ne!(end(1), end(2));
    }

    #[test]
    fn a_walker_goes_the_way_it_faces_at_the_crowds_speed() {
        let poses: Vec<_> = walk(Walker::starting_at(3, 1_000.0, Vec3::new(500.0, 0.0, 500.0)), TICK).collect();
        for pair in poses.windows(2) {
            let (before, after) = (pair[0], pair[1]);
            assert!(after.velocity.distance(after.rotation * Vec3::Z * SPEED) < 1e-4);
            assert!(after.position.distance(before.position + after.velocity * TICK) < 1e-3);
            assert!(before.velocity.angle_between(after.velocity) < TURN_LIMIT * TICK + 1e-3);
        }
    }

    #[test]
    fn a_walker_stays_inside_even_a_world_narrower_than_its_stride() {
        for (size, seconds) in [(20.0, TICK), (1.0, 1.0), (0.0, TICK)] {
            for Pose { position, .. } in walk(Walker::new(4, size), seconds) {
                assert_eq!(position, position.clamp(Vec3::ZERO, Vec3::new(size, 0.0, size)));
            }
        }
    }

    #[test]
    fn consecutive_seeds_fill_the_square_evenly() {
        let mut quarters = [0; 4];
        for seed in 0..4_000 {
            let position = Walker::new(seed, 2.0).pose().position;
            quarters[usize::from(position.x > 1.0) * 2 + usize::from(position.z > 1.0)] += 1;
        }
        assert!(quarters.iter().all(|count| (880..1_120).contains(count)), "{quarters:?}");
    }
}
