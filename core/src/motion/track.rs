//! An entity's recent poses, and where it was between them.

use std::collections::VecDeque;

use glam::{Quat, Vec3};

use crate::base::EntityId;
use crate::world::Pose;

/// A track that nobody reads forgets its oldest poses past this many.
const MAX_KEYS: usize = 1024;
/// Velocities that miss the way between two poses by more than this share of it do not describe that way.
const MAX_MISFIT: f32 = 0.35;

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(crate) time: f64,
    pub(crate) pose: Pose,
    pub(crate) parent: Option<EntityId>,
    /// Rises with each teleport, snap and change of parent. Nothing is blended across that.
    pub(crate) era: u32,
}

/// Never empty, and in the order of time.
pub(crate) struct Track(VecDeque<Key>);

impl Track {
    pub(crate) fn new(key: Key) -> Self {
        let mut keys = VecDeque::with_capacity(8);
        keys.push_back(key);
        Self(keys)
    }

    pub(crate) fn first(&self) -> &Key {
        &self.0[0]
    }

    pub(crate) fn last(&self) -> &Key {
        &self.0[self.0.len() - 1]
    }

    /// Starts again from one pose.
    pub(crate) fn reset(&mut self, key: Key) {
        self.0.clear();
        self.0.push_back(key);
    }

    /// Adds a pose, in place of any that are not older. Poses come every `interval` while the entity moves, the track
    /// has been `played` up to that time, and a jump of over `snap` metres is a cut whatever `is_cut` says.
    pub(crate) fn push(&mut self, mut key: Key, is_cut: bool, (interval, played): (f64, f64), snap: f32) {
        let last = *self.last();
        let (way, gap) = (key.pose.position - last.pose.position, key.time - last.time);
        let expected = (last.pose.velocity + key.pose.velocity) * (gap.clamp(0.0, 2.0) as f32 / 2.0);
        let is_cut = is_cut || key.parent != last.parent || way.length().min(way.distance(expected)) > snap;
        key.era = last.era.wrapping_add(is_cut.into());
        while self.0.back().is_some_and(|last| last.time >= key.time) {
            self.0.pop_back();
        }

        // An entity at rest is not sent, so its start has to be worked out. Its way would be spread over the rest otherwise.
        let speed = key.pose.velocity.length();
        let was_resting = last.pose.velocity == Vec3::ZERO && last.pose.angular_velocity == Vec3::ZERO;
        if was_resting && !is_cut && gap > 1.5 * interval && (speed > 0.0 || played > last.time) {
            let start = key.time - if speed > 0.0 { f64::from(way.length() / speed).max(interval) } else { interval };
            self.0.extend((start > last.time).then_some(Key { time: start, ..last }));
        }
        if self.0.len() >= MAX_KEYS {
            self.0.pop_front();
        }
        self.0.push_back(key);
    }

    /// Keeps what times from `time` on need.
    #[inline]
    pub(crate) fn forget_before(&mut self, time: f64) {
        while self.0.get(1).is_some_and(|next| next.time <= time) {
            self.0.pop_front();
        }
    }

    /// The pose at or before a time, the one after it unless there is none or a cut lies between, and how far it is.
    #[inline]
    pub(crate) fn around(&self, time: f64) -> (&Key, Option<(&Key, f32)>) {
        let after = self.0.iter().skip(1).take_while(|key| key.time <= time).count();
        let from = &self.0[after];
        let to = self.0.get(after + 1).filter(|to| to.era == from.era);
        (from, to.map(|to| (to, ((time - from.time) / (to.time - from.time)).max(0.0) as f32)))
    }

    /// Where the entity was at a time. Past its last pose it goes on for at most `reach`.
    #[inline]
    pub(crate) fn at(&self, time: f64, reach: f64) -> Key {
        let (from, to) = self.around(time);
        let pose = match to {
            Some((to, fraction)) => between(&from.pose, &to.pose, (to.time - from.time) as f32, fraction),
            None => extrapolate(&from.pose, time - from.time, reach),
        };
        Key { time, pose, ..*from }
    }
}

/// Goes on for `reach`, waits as long, and then goes back: by then the entity has most likely stopped where it said.
#[inline]
pub(super) fn extrapolate(pose: &Pose, elapsed: f64, reach: f64) -> Pose {
    carry(pose, elapsed.min(reach).min(3.0 * reach - elapsed).max(0.0) as f32)
}

#[inline]
pub(super) fn carry(pose: &Pose, seconds: f32) -> Pose {
    Pose { position: pose.position + pose.velocity * seconds, rotation: spun(pose, seconds), ..*pose }
}

#[inline]
fn spun(pose: &Pose, seconds: f32) -> Quat {
    if pose.angular_velocity == Vec3::ZERO {
        return pose.rotation;
    }
    Quat::from_scaled_axis(pose.angular_velocity * seconds) * pose.rotation
}

/// A cubic through both positions with both velocities, or a straight line where those do not fit.
#[inline]
fn between(from: &Pose, to: &Pose, gap: f32, t: f32) -> Pose {
    let (way, start, end) = (to.position - from.position, from.velocity * gap, to.velocity * gap);
    let fits = way.distance_squared((start + end) / 2.0) <= MAX_MISFIT * MAX_MISFIT * way.length_squared();
    let bend = if fits { ((start - way) * (1.0 - t) - (end - way) * t) * (t * (1.0 - t)) } else { Vec3::ZERO };
    Pose {
        position: from.position + way * t + bend,
        rotation: turned(from, to, gap, t),
        velocity: from.velocity.lerp(to.velocity, t),
        angular_velocity: from.angular_velocity.lerp(to.angular_velocity, t),
        scale: from.scale.lerp(to.scale, t),
    }
}

/// An even turn. The spin only says which way round, and how many times.
#[inline]
fn turned(from: &Pose, to: &Pose, gap: f32, t: f32) -> Quat {
    let spin = (from.angular_velocity + to.angular_velocity) * (gap / 2.0);
    if spin.length_squared() < 1.0 {
        return from.rotation.slerp(to.rotation, t);
    }
    (Quat::from_scaled_axis(spin * t) * from.rotation).slerp(Quat::from_scaled_axis(spin * (t - 1.0)) * to.rotation, t)
}
