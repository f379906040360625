//! How the entities move.

use anyhow::{Result, bail};
use tickwire::{EntityId, Pose, Vec3};
use tickwire_cli::crowd::{TICK_RATE, Walker};

use super::path::TruePath;

const TICK_SECONDS: f32 = 1.0 / TICK_RATE as f32;

/// A member of the crowd that remembers its way.
pub struct Actor {
    pub entity: EntityId,
    pub walker: Walker,
    pub path: TruePath,
}

impl Actor {
    /// Walks for the tick that ends at `time`.
    pub fn step(&mut self, time: f64) -> Pose {
        self.walker.step(TICK_SECONDS);
        self.path.push(time, self.walker.pose());
        self.walker.pose()
    }
}

/// The rule by which the server and the owner both move the avatar. An input is a velocity along x and z.
pub fn apply_input(pose: Pose, input: &[u8]) -> Result<Pose> {
    let (&[x, z], []) = input.as_chunks() else { bail!("an input has {} bytes", input.len()) };
    let velocity = Vec3::new(f32::from_le_bytes(x), 0.0, f32::from_le_bytes(z));
    Ok(Pose::new(pose.position + velocity * TICK_SECONDS, pose.rotation, velocity))
}

/// The input for a velocity.
pub fn input_for(velocity: Vec3) -> Vec<u8> {
    [velocity.x, velocity.z].map(f32::to_le_bytes).concat()
}
