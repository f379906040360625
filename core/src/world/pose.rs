//! Poses, as the game gives them and as whole steps.

use glam::{IVec3, Quat, Vec3};

use super::Bounds;
use crate::base::{Error, Result};
use crate::schema::{PoseSettings, Schema};
use crate::wire::{Orientation, to_steps};

pub(crate) const OUT_OF_BOUNDS: &str = "its position is outside the map's bounds";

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

    /// Where a child with this pose is, when its parent has the pose `parent`.
    pub fn within(&self, parent: &Self) -> Self {
        let turn = parent.rotation.normalize();
        Self::new(parent.position + turn * self.position, turn * self.rotation, parent.velocity + turn * self.velocity)
    }

    /// The pose that a child of `parent` needs, to be where this one is.
    pub fn relative_to(&self, parent: &Self) -> Self {
        let back = parent.rotation.normalize().inverse();
        Self::new(
            back * (self.position - parent.position),
            back * self.rotation,
            back * (self.velocity - parent.velocity),
        )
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

/// Converts poses at one kind's precision.
#[derive(Clone, Copy)]
pub(crate) struct Quantiser {
    step: f32,
    steps_per_metre: f32,
    velocity_step: f32,
    velocity_steps: f32,
    rotation_steps: f32,
}

impl Quantiser {
    pub(crate) fn for_kinds(schema: &Schema, tick_rate: u32) -> Vec<Self> {
        schema.definitions().iter().map(|definition| Self::new(&definition.kind.pose, tick_rate)).collect()
    }

    fn new(settings: &PoseSettings, tick_rate: u32) -> Self {
        let step = settings.position_precision;
        let velocity_step = step * tick_rate as f32;
        Self {
            step,
            steps_per_metre: step.recip(),
            velocity_step,
            velocity_steps: velocity_step.recip(),
            rotation_steps: Orientation::steps_for(settings.rotation_precision),
        }
    }

    #[inline]
    pub(crate) fn quantise(&self, pose: &Pose) -> Result<Quantised> {
        let Some(position) = to_steps(pose.position, self.steps_per_metre) else {
            return Err(Error::InvalidPose("its position is not finite, or too far out for its kind's precision"));
        };
        let Some(velocity) = to_steps(pose.velocity, self.velocity_steps) else {
            return Err(Error::InvalidPose("its velocity is not finite, or too large for its kind's precision"));
        };
        let Some(rotation) = Orientation::new(pose.rotation, self.rotation_steps) else {
            return Err(Error::InvalidPose("its rotation is zero or not finite; use the identity for no rotation"));
        };
        Ok(Quantised { position, velocity, rotation })
    }

    /// The nearest pose that can be held, and is within `bounds`.
    pub(crate) fn quantise_nearest(&self, pose: &Pose, bounds: Option<Bounds>) -> Quantised {
        let limit = |step: f32| Vec3::splat(step * 1e9);
        let position = bounds.map_or(pose.position, |bounds| pose.position.clamp(bounds.min, bounds.max));
        let position = position.clamp(-limit(self.step), limit(self.step));
        let velocity = pose.velocity.clamp(-limit(self.velocity_step), limit(self.velocity_step));
        self.quantise(&Pose { position, velocity, ..*pose }).unwrap_or(Quantised::ZERO)
    }

    /// Whether `quantise` could have given this.
    pub(crate) fn allows(&self, pose: &Quantised) -> bool {
        pose.position.iter().chain(&pose.velocity).all(|steps| steps.unsigned_abs() <= 1 << 30)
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

    /// Whether a rounded position can have been within `bounds`.
    #[inline]
    pub(crate) fn check_bounds(&self, position: Vec3, bounds: &Bounds) -> bool {
        let slack = position.abs() * (2.0 * f32::EPSILON) + self.step / 2.0;
        ((position + slack).cmpge(bounds.min) & (position - slack).cmple(bounds.max)).all()
    }
}
