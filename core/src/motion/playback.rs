//! Showing a track by one of the modes. Whenever a new pose moves what is shown, the difference fades out.

use glam::{Quat, Vec3};

use super::track::{carry, extrapolate};
use super::{Key, Track};
use crate::schema::{Smoothing, SmoothingMode};
use crate::world::Pose;

/// However large an error is beside the entity's speed, it takes at most this long to shrink by a factor of e.
const SLOWEST_FADE: f32 = 1.0;
/// After so many of its time constants, an error is gone.
const FADES: f32 = 12.0;

/// When a frame is.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) now: f64,
    /// The time that the entity is shown at. Until the client `has_clock`, that is before any pose.
    pub(crate) time: f64,
    pub(crate) has_clock: bool,
    /// How far that is ahead of the poses even when all goes well, and how often they come.
    pub(crate) ahead: f64,
    pub(crate) interval: f64,
}

/// What is shown, less what the track says.
#[derive(Clone, Copy)]
struct Error {
    position: Vec3,
    rotation: Quat,
    scale: Vec3,
    since: f64,
    fade: f32,
    era: u32,
}

pub(crate) struct Playback {
    pub(crate) track: Track,
    error: Option<Error>,
    /// Before its first pose the entity is where that pose's velocity would have had it.
    reaches_back: bool,
}

impl Playback {
    pub(crate) fn new(key: Key) -> Self {
        Self { track: Track::new(key), error: None, reaches_back: false }
    }

    /// Makes it as [`new`](Self::new) does, in the memory that it has.
    pub(crate) fn renew(&mut self, key: Key) {
        self.track.reset(key);
        (self.error, self.reaches_back) = (None, false);
    }

    #[inline]
    pub(crate) fn sample(&self, smoothing: &Smoothing, timing: &Timing) -> Key {
        let mut key = self.unblended(smoothing, timing);
        let age = |error: &Error| (timing.now - error.since).max(0.0) as f32 / error.fade;
        if let Some(error) = self.error.as_ref().filter(|error| error.era == key.era && age(error) < FADES) {
            let share = (-age(error)).exp();
            key.pose.position += error.position * share;
            key.pose.rotation = Quat::IDENTITY.slerp(error.rotation, share) * key.pose.rotation;
            key.pose.scale += error.scale * share;
        }
        key
    }

    pub(crate) fn push(&mut self, key: Key, is_cut: bool, smoothing: &Smoothing, timing: &Timing) {
        let last = self.track.last().time;
        let is_played_back = matches!(smoothing.mode, SmoothingMode::Interpolate | SmoothingMode::Custom);
        let shown = (!is_played_back || timing.time > last || key.time <= last).then(|| self.sample(smoothing, timing));
        self.track.push(key, is_cut, (timing.interval, timing.time), smoothing.snap_distance);
        self.track.forget_before(if is_played_back { timing.time } else { f64::INFINITY });
        shown.into_iter().for_each(|shown| self.blend_from(&shown, smoothing, timing, smoothing.snap_distance));
    }

    /// Starts again from some poses, with no jump from `shown` unless that is over `snap` metres away.
    pub(crate) fn restart(
        &mut self,
        keys: &[Key],
        (shown, snap): (Option<&Key>, f32),
        smoothing: &Smoothing,
        timing: &Timing,
    ) {
        let is_same_parent = shown.is_some_and(|shown| shown.parent == keys[0].parent);
        let era = self.track.last().era.wrapping_add((!is_same_parent).into());
        self.track.reset(Key { era, ..keys[0] });
        keys[1..].iter().for_each(|&key| self.track.push(key, false, (f64::INFINITY, 0.0), f32::INFINITY));
        (self.error, self.reaches_back) = (None, snap.is_infinite() && timing.has_clock);
        shown
            .filter(|_| is_same_parent)
            .into_iter()
            .for_each(|&shown| self.blend_from(&Key { era, ..shown }, smoothing, timing, snap));
    }

    #[inline]
    fn unblended(&self, smoothing: &Smoothing, timing: &Timing) -> Key {
        let (first, last) = (self.track.first(), self.track.last());
        let reach = smoothing.max_extrapolation.as_secs_f64() + timing.ahead;
        match smoothing.mode {
            SmoothingMode::Direct | SmoothingMode::Follow => *last,
            SmoothingMode::Predict => Key { pose: extrapolate(&last.pose, timing.time - last.time, reach), ..*last },
            _ if self.reaches_back && timing.time < first.time => {
                Key { pose: carry(&first.pose, (timing.time - first.time) as f32), ..*first }
            }
            _ => self.track.at(timing.time, reach),
        }
    }

    fn blend_from(&mut self, shown: &Key, smoothing: &Smoothing, timing: &Timing, snap: f32) {
        let Key { pose, era, .. } = self.unblended(smoothing, timing);
        let Pose { position, rotation, scale, .. } = shown.pose;
        let (position, speed) = (position - pose.position, pose.velocity.length());
        let correction = smoothing.correction_time.as_secs_f32();
        let fade = match smoothing.mode {
            SmoothingMode::Direct => 0.0,
            SmoothingMode::Follow => smoothing.follow_rate.recip(),
            // An error that shrinks at under half the entity's speed never takes it backwards.
            _ if correction > 0.0 && position.dot(pose.velocity) > 0.0 => {
                correction.max((2.0 * position.length() / speed).min(SLOWEST_FADE))
            }
            _ => correction,
        };
        // An error that is fading already was let through once, and only what is new counts against the snap.
        let is_near = position.length() <= snap + self.error.map_or(0.0, |error| error.position.length());
        let (rotation, scale) = ((rotation * pose.rotation.inverse()).normalize(), scale - pose.scale);
        let error = Error { position, rotation, scale, since: timing.now, fade, era };
        self.error = (fade > 0.0 && era == shown.era && is_near).then_some(error);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_over_entity_reaches_back_by_its_delay_and_not_by_the_age_of_the_server() {
        let pose = Pose::new(Vec3::ZERO, Quat::IDENTITY, Vec3::X * 4.0);
        for age in [2.0, 3600.0] {
            let key = Key { time: age, pose, parent: None, era: 0 };
            for (time, has_clock, expected) in [(age - 0.25, true, Vec3::NEG_X), (0.0, false, Vec3::ZERO)] {
                let timing = Timing { now: 1.0, time, has_clock, ahead: 0.0, interval: 0.05 };
                let (mut playback, smoothing) = (Playback::new(key), Smoothing::default());
                playback.restart(&[key], (None, f32::INFINITY), &smoothing, &timing);
                assert_eq!(playback.sample(&smoothing, &timing).pose.position, expected, "at {age} s");
            }
        }
    }
}
