//! Poses, as the game gives them and as whole steps.

use glam::{IVec3, Quat, Vec3};

use super::MapConfig;
use crate::base::{Error, Result};
use crate::wire::{Orientation, to_steps};

/// Where an entity is, which way it faces and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// It need not be normalised. It comes back normalised, possibly with the opposite sign.
    pub rotation: Quat,
    /// In metres a second. A true velocity makes updates smaller, since positions are predicted from it.
    pub velocity: Vec3,
}

impl Pose {
    /// A pose from its parts.
    pub const fn new(position: Vec3, rotation: Quat, velocity: Vec3) -> Self {
        Self { position, rotation, velocity }
    }

    /// At rest at `position`, unrotated.
    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY, Vec3::ZERO)
    }
}

/// A pose in whole steps. Both sides compute with these alone, so they never drift apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quantised {
    pub(crate) position: [i32; 3],
    /// In position steps a tick.
    pub(crate) velocity: [i32; 3],
    pub(crate) rotation: Orientation,
}

impl Quantised {
    pub(crate) const ZERO: Self = Self { position: [0; 3], velocity: [0; 3], rotation: Orientation::IDENTITY };
}

/// Converts poses at one map's precision.
#[derive(Clone, Copy)]
pub(crate) struct Quantiser {
    step: f32,
    steps_per_metre: f32,
    velocity_step: f32,
    velocity_steps: f32,
    rotation_steps: f32,
    min: IVec3,
    max: IVec3,
}

impl Quantiser {
    pub(crate) fn new(config: &MapConfig, tick_rate: u32) -> Self {
        let step = config.position_precision;
        let (steps_per_metre, velocity_step) = (step.recip(), step * tick_rate as f32);
        let limit = Vec3::splat((1 << 30) as f32);
        let corner = |corner: Vec3| (corner * steps_per_metre).clamp(-limit, limit).round().as_ivec3();
        Self {
            step,
            steps_per_metre,
            velocity_step,
            velocity_steps: velocity_step.recip(),
            rotation_steps: Orientation::steps_for(config.rotation_precision),
            min: corner(config.bounds.map_or(Vec3::NEG_INFINITY, |bounds| bounds.min)),
            max: corner(config.bounds.map_or(Vec3::INFINITY, |bounds| bounds.max)),
        }
    }

    #[inline]
    pub(crate) fn quantise(&self, pose: &Pose) -> Result<Quantised> {
        let Some(position) = to_steps(pose.position, self.steps_per_metre) else {
            return Err(Error::InvalidPose("its position is not finite, or too far out for the map's precision"));
        };
        let Some(velocity) = to_steps(pose.velocity, self.velocity_steps) else {
            return Err(Error::InvalidPose("its velocity is not finite, or too large for the map's precision"));
        };
        let Some(rotation) = Orientation::new(pose.rotation, self.rotation_steps) else {
            return Err(Error::InvalidPose("its rotation is zero or not finite; use the identity for no rotation"));
        };
        if !self.contains(position) {
            return Err(Error::InvalidPose("its position is outside the map's bounds"));
        }
        Ok(Quantised { position, velocity, rotation })
    }

    /// Whether `quantise` could have given this.
    pub(crate) fn allows(&self, pose: &Quantised) -> bool {
        self.contains(pose.position)
            && pose.velocity.iter().all(|steps| steps.unsigned_abs() <= 1 << 30)
            && pose.rotation.ratios.iter().all(|steps| f32::from(steps.unsigned_abs()) <= self.rotation_steps)
    }

    #[inline]
    pub(crate) fn position(&self, pose: &Quantised) -> Vec3 {
        IVec3::from(pose.position).as_vec3() * self.step
    }

    #[inline]
    pub(crate) fn restore(&self, pose: &Quantised) -> Pose {
        let velocity = IVec3::from(pose.velocity).as_vec3() * self.velocity_step;
        Pose::new(self.position(pose), pose.rotation.to_quat(self.rotation_steps), velocity)
    }

    #[inline]
    fn contains(&self, position: [i32; 3]) -> bool {
        let position = IVec3::from(position);
        (position.cmpge(self.min) & position.cmple(self.max)).all()
    }
}
