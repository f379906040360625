//! Where an entity really was, and where it was shown. Times are true seconds on the server's timeline.

use tickwire::{Pose, Vec3};

/// A walker turns by at most 0.05 radians a tick by itself, so more than this is a bounce.
const SHARPEST_TURN: f32 = 0.06;

/// An entity's unrounded poses, as whoever moves it took them.
#[derive(Default)]
pub struct TruePath {
    poses: Vec<(f64, Pose)>,
    /// The time and the angle of each.
    pub bounces: Vec<(f64, f32)>,
}

impl TruePath {
    pub fn push(&mut self, time: f64, pose: Pose) {
        if let Some(&(before, last)) = self.poses.last() {
            let angle = last.velocity.angle_between(pose.velocity);
            self.bounces.extend((angle > SHARPEST_TURN).then_some(((before + time) / 2.0, angle)));
        }
        self.poses.push((time, pose));
    }

    /// The position and the direction at a time within the path. Between two ticks a walker goes straight.
    pub fn at(&self, time: f64) -> Option<(Vec3, Vec3)> {
        let next = self.poses.partition_point(|&(other, _)| other <= time);
        let (&(start, from), &(end, to)) = (self.poses.get(next.checked_sub(1)?)?, self.poses.get(next)?);
        Some((from.position.lerp(to.position, ((time - start) / (end - start)) as f32), to.position - from.position))
    }
}

/// One entity in one frame.
#[derive(Clone, Copy)]
pub struct Shown {
    /// When the frame was drawn.
    pub now: f64,
    /// The time that the library says the pose is from.
    pub render_time: f64,
    pub position: Vec3,
}

/// All that is known of one entity after a run.
pub struct Trace {
    pub truth: TruePath,
    pub frames: Vec<Shown>,
}
