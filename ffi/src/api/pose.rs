//! Poses, and the array calls' shared rule: every element is tried, and the first failure is reported.

use std::mem::MaybeUninit;

use tickwire::{EntityId, Pose, Quat, Vec3};

use super::types::TwEntityId;
use crate::runtime::error::{Error, Result};

/// A point or a direction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TwVec3 {
    /// The x component.
    pub x: f32,
    /// The y component.
    pub y: f32,
    /// The z component.
    pub z: f32,
}

/// A rotation, as a unit quaternion. No rotation is 0, 0, 0, 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwQuat {
    /// The x component.
    pub x: f32,
    /// The y component.
    pub y: f32,
    /// The z component.
    pub z: f32,
    /// The real part.
    pub w: f32,
}

/// Where an entity is and how it moves. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwPose {
    /// In metres.
    pub position: TwVec3,
    /// Which way it faces.
    pub rotation: TwQuat,
    /// In metres a second.
    pub velocity: TwVec3,
}

impl From<Vec3> for TwVec3 {
    fn from(vector: Vec3) -> Self {
        Self { x: vector.x, y: vector.y, z: vector.z }
    }
}

impl From<TwVec3> for Vec3 {
    fn from(vector: TwVec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

impl From<Pose> for TwPose {
    fn from(pose: Pose) -> Self {
        let [x, y, z, w] = pose.rotation.to_array();
        Self { position: pose.position.into(), rotation: TwQuat { x, y, z, w }, velocity: pose.velocity.into() }
    }
}

impl From<TwPose> for Pose {
    fn from(pose: TwPose) -> Self {
        let TwQuat { x, y, z, w } = pose.rotation;
        Self::new(pose.position.into(), Quat::from_xyzw(x, y, z, w), pose.velocity.into())
    }
}

pub(crate) fn set_each(
    entities: &[TwEntityId],
    poses: &[TwPose],
    mut set: impl FnMut(EntityId, Pose) -> tickwire::Result<()>,
) -> Result {
    first_failure(entities.iter().zip(poses).map(|(&entity, &pose)| set(EntityId::from_bits(entity), pose.into())))
}

pub(crate) fn get_each(
    entities: &[TwEntityId],
    poses: &mut [MaybeUninit<TwPose>],
    get: impl Fn(EntityId) -> tickwire::Result<Pose>,
) -> Result {
    first_failure(entities.iter().zip(poses).map(|(&entity, place)| {
        let pose = get(EntityId::from_bits(entity));
        place.write(pose.as_ref().copied().unwrap_or_default().into());
        pose.map(drop)
    }))
}

/// Runs `attempts` to its end, so that one entity which has just gone does not freeze all those after it.
fn first_failure(attempts: impl Iterator<Item = tickwire::Result<()>>) -> Result {
    let mut first = None;
    for (index, attempt) in attempts.enumerate() {
        if let Err(source) = attempt {
            first.get_or_insert(Error::Element { index, source });
        }
    }
    first.map_or(Ok(()), Err)
}
