//! The check that bots who saw one entity at one tick saw the same pose.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};
use tickwire::{EntityId, Pose, Tick};

/// How many ticks are remembered: a second at 30 Hz, which is more than jitter puts between two bots.
const TICKS_KEPT: usize = 32;

/// A fingerprint of the first pose seen for each entity at each recent tick.
///
/// Every decoded pose passes through here. A table for each tick keeps the look-ups of the moment in cache, and lets
/// an old tick be forgotten all at once.
#[derive(Debug, Default)]
pub(super) struct Sightings {
    ticks: [TickTable; TICKS_KEPT],
    /// How many sightings had an earlier one to be compared with.
    pub compared: u64,
    pub disagreed: u64,
}

#[derive(Debug, Default)]
struct TickTable {
    tick: u64,
    poses: FxHashMap<EntityId, u64>,
}

impl Sightings {
    /// Records a sighting, and returns false if it contradicts an earlier one.
    pub fn agrees(&mut self, entity: EntityId, Tick(tick): Tick, pose: &Pose) -> bool {
        let table = &mut self.ticks[(tick % TICKS_KEPT as u64) as usize];
        if tick < table.tick {
            return true;
        }
        if tick > table.tick {
            table.tick = tick;
            table.poses.clear();
        }
        let seen = fingerprint(pose);
        let Some(&first) = table.poses.get(&entity) else {
            table.poses.insert(entity, seen);
            return true;
        };
        self.compared += 1;
        self.disagreed += u64::from(first != seen);
        first == seen
    }
}

/// Poses are decoded from integers, so two bots that agree do so to the bit.
fn fingerprint(&Pose { position: p, rotation: r, velocity: v, .. }: &Pose) -> u64 {
    let mut hasher = FxHasher::default();
    for value in [p.x, p.y, p.z, r.x, r.y, r.z, r.w, v.x, v.y, v.z] {
        hasher.write_u32(value.to_bits());
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use tickwire::{Quat, Vec3};

    use super::*;

    fn entity(bits: u64) -> EntityId {
        EntityId::from_bits(bits)
    }

    #[test]
    fn a_difference_in_any_part_of_the_pose_is_a_disagreement() {
        let mut sightings = Sightings::default();
        let pose = Pose::at(Vec3::ONE);
        assert!(sightings.agrees(entity(1), Tick(5), &pose));
        assert!(sightings.agrees(entity(1), Tick(5), &pose));
        for other in [
            Pose::at(Vec3::new(1.0, 1.0, 1.01)),
            Pose::new(Vec3::ONE, Quat::from_rotation_y(0.02), Vec3::ZERO),
            Pose::new(Vec3::ONE, Quat::IDENTITY, Vec3::X),
        ] {
            assert!(!sightings.agrees(entity(1), Tick(5), &other));
        }
        assert_eq!((sightings.compared, sightings.disagreed), (4, 3));
    }

    #[test]
    fn a_bot_that_lags_is_compared_with_the_tick_that_it_saw() {
        let mut sightings = Sightings::default();
        let pose = |tick: u64| Pose::at(Vec3::X * tick as f32);
        for tick in 0..100 {
            assert!(sightings.agrees(entity(1), Tick(tick), &pose(tick)));
            assert!(sightings.agrees(entity(2), Tick(tick), &pose(tick + 1)));
        }
        assert!(sightings.agrees(entity(1), Tick(80), &pose(80)));
        assert!(!sightings.agrees(entity(1), Tick(80), &pose(81)));
        assert!(sightings.agrees(entity(1), Tick(3), &pose(3)), "a forgotten tick contradicts nothing");
    }

    #[test]
    fn a_long_run_with_ever_new_entities_is_forgotten() {
        let mut sightings = Sightings::default();
        for tick in 1..10_000 {
            sightings.agrees(entity(tick), Tick(tick), &Pose::default());
        }
        assert_eq!(sightings.ticks.iter().map(|table| table.poses.len()).sum::<usize>(), TICKS_KEPT);
    }
}
