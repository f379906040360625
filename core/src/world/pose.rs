//! Poses, as the game gives and gets them.

use glam::{Quat, Vec3};

use super::ChildPose;

/// Where an entity is, which way it faces and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// It need not be normalised. It comes back normalised, possibly with the opposite sign.
    pub rotation: Quat,
    /// In metres a second. A true velocity makes updates smaller and movement smoother.
    pub velocity: Vec3,
    /// The axis that it turns about, with the length of its radians a second. Only some kinds send it.
    pub angular_velocity: Vec3,
    /// Only some kinds send it.
    pub scale: Vec3,
}

impl Pose {
    /// A pose that does not spin, at a scale of 1.
    pub const fn new(position: Vec3, rotation: Quat, velocity: Vec3) -> Self {
        Self { position, rotation, velocity, angular_velocity: Vec3::ZERO, scale: Vec3::ONE }
    }

    /// At rest at `position`, unrotated.
    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY, Vec3::ZERO)
    }

    /// Where a child with this pose is, when its parent has the pose `parent`.
    pub fn within(&self, parent: &Self) -> Self {
        let turn = parent.rotation.normalize();
        let arm = turn * (self.position * parent.scale);
        Self {
            position: parent.position + arm,
            rotation: turn * self.rotation,
            velocity: parent.velocity + parent.angular_velocity.cross(arm) + turn * (self.velocity * parent.scale),
            angular_velocity: parent.angular_velocity + turn * self.angular_velocity,
            scale: parent.scale * self.scale,
        }
    }

    /// The pose that a child of `parent` needs, to be where this one is.
    pub fn relative_to(&self, parent: &Self) -> Self {
        let (back, arm) = (parent.rotation.normalize().inverse(), self.position - parent.position);
        Self {
            position: back * arm / parent.scale,
            rotation: back * self.rotation,
            velocity: back * (self.velocity - parent.velocity - parent.angular_velocity.cross(arm)) / parent.scale,
            angular_velocity: back * (self.angular_velocity - parent.angular_velocity),
            scale: self.scale / parent.scale,
        }
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl From<ChildPose> for Pose {
    fn from(child: ChildPose) -> Self {
        Self::new(child.position, child.rotation, Vec3::ZERO)
    }
}
