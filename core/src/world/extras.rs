//! The parts of a pose that few kinds have: scale, angular velocity and child poses. They are kept apart, so that the
//! other kinds pay nothing for them.

use glam::{IVec3, Quat, Vec3};
use smallvec::SmallVec;

use super::{Pose, Quantised, Quantiser};
use crate::base::{Error, Result};
use crate::schema::MAX_CHILD_POSES;
use crate::wire::{Orientation, to_steps};

/// One such part in whole steps. It is all zeros at its default.
pub(crate) type Part = [i32; 4];

const SCALE: usize = 0;
pub(super) const SPIN: usize = 1;
/// Then come a position and a rotation for each child.
const CHILDREN: usize = 2;
pub(crate) const MAX_PARTS: usize = CHILDREN + 2 * MAX_CHILD_POSES;

/// Where a part of an entity, such as a turret, is on that entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ChildPose {
    /// In metres.
    pub position: Vec3,
    /// It need not be normalised.
    pub rotation: Quat,
}

impl ChildPose {
    /// A child pose, relative to its entity.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }
}

/// The parts, without the defaults at their end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras(SmallVec<[Part; 1]>);

impl Extras {
    pub(crate) const NONE: &Self = &Self(SmallVec::new_const());

    pub(crate) fn get(&self, index: usize) -> Part {
        self.0.get(index).copied().unwrap_or_default()
    }

    /// Says whether that changed it.
    pub(crate) fn set(&mut self, index: usize, part: Part) -> bool {
        let changed = self.get(index) != part;
        if changed {
            self.0.resize(self.0.len().max(index + 1), Part::default());
            self.0[index] = part;
            self.0.truncate(self.0.iter().rposition(|part| *part != Part::default()).map_or(0, |last| last + 1));
        }
        changed
    }

    /// Those that are not at their defaults.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, Part)> {
        self.0.iter().copied().enumerate().filter(|(_, part)| *part != Part::default())
    }

    /// Takes another's parts into the memory that it has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.clear();
        self.0.extend_from_slice(&other.0);
    }

    /// Whether no number is more than one step from the other's.
    pub(crate) fn is_near(&self, other: &Self) -> bool {
        (0..MAX_PARTS).all(|index| self.get(index).iter().zip(other.get(index)).all(|(a, b)| a.abs_diff(b) <= 1))
    }
}

/// A whole pose in steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stance {
    pub(crate) pose: Quantised,
    pub(crate) extras: Extras,
}

impl Stance {
    pub(crate) fn set(&mut self, pose: Quantised, extras: &Extras) {
        self.pose = pose;
        self.extras.copy_from(extras);
    }
}

/// The parts that one call sets, each with its index.
pub(crate) type Parts = [(usize, Part); 2];

fn steps(value: Vec3, step: f32, fault: &'static str) -> Result<Part> {
    to_steps(value, step.recip()).map(|[x, y, z]| [x, y, z, 0]).ok_or(Error::InvalidPose(fault.into()))
}

fn vector([x, y, z, _]: Part, step: f32) -> Vec3 {
    IVec3::new(x, y, z).as_vec3() * step
}

impl Quantiser {
    /// The most parts that the kind has.
    pub(crate) fn parts(&self) -> usize {
        if self.has_extras { CHILDREN + 2 * self.children } else { 0 }
    }

    /// A pose's scale and angular velocity.
    pub(crate) fn quantise_extras(&self, pose: &Pose) -> Result<Parts> {
        let scale = Vec3::select(self.scale_axes, pose.scale - 1.0, Vec3::ZERO);
        let spin = if self.has_spin { pose.angular_velocity } else { Vec3::ZERO };
        Ok([
            (SCALE, steps(scale, self.scale_step, "its scale is not finite, or too large for its kind's precision")?),
            (SPIN, steps(spin, self.spin_step(), "its angular velocity is not finite, or too large")?),
        ])
    }

    pub(crate) fn quantise_child(&self, child: usize, pose: &ChildPose) -> Result<Parts> {
        self.check_child(child)?;
        let position = steps(pose.position, self.step, "its position is not finite, or too far out")?;
        let rotation = Orientation::new(pose.rotation, self.rotation_steps);
        let Orientation { face, ratios: [x, y, z] } = rotation.ok_or(Error::InvalidPose(super::NO_ROTATION.into()))?;
        let rotation = [x, y, z, 3 - i16::from(face)].map(i32::from);
        Ok([(CHILDREN + 2 * child, position), (CHILDREN + 2 * child + 1, rotation)])
    }

    pub(crate) fn check_child(&self, child: usize) -> Result<()> {
        if child < self.children {
            return Ok(());
        }
        Err(Error::InvalidSchema(format!("the kind has {} child poses, and none at index {child}", self.children)))
    }

    pub(crate) fn restore_child(&self, extras: &Extras, child: usize) -> ChildPose {
        let [x, y, z, face] = extras.get(CHILDREN + 2 * child + 1);
        let rotation = Orientation { face: 3 - (face & 3) as u8, ratios: [x, y, z].map(|ratio| ratio as i16) };
        let position = vector(extras.get(CHILDREN + 2 * child), self.step);
        ChildPose { position, rotation: rotation.to_quat(self.rotation_steps) }
    }

    #[inline]
    pub(crate) fn restore_all(&self, pose: &Quantised, extras: &Extras) -> Pose {
        let mut pose = self.restore(pose);
        if self.has_extras {
            pose.scale += vector(extras.get(SCALE), self.scale_step);
            pose.angular_velocity = vector(extras.get(SPIN), self.spin_step());
        }
        pose
    }

    /// Whether the kind's own quantising could have given these.
    pub(crate) fn allows_extras(&self, extras: &Extras) -> bool {
        extras.iter().all(|(index, [x, y, z, w])| {
            let size = [x, y, z].map(i32::unsigned_abs).into_iter().max().unwrap_or(0);
            match index {
                _ if index >= self.parts() || size > 1 << 30 => false,
                SCALE => w == 0 && (IVec3::new(x, y, z).cmpeq(IVec3::ZERO) | self.scale_axes).all(),
                SPIN => w == 0 && self.has_spin,
                _ if index % 2 == 0 => w == 0,
                _ => (0..4).contains(&w) && size as f32 <= self.rotation_steps,
            }
        })
    }

    /// Whether a change is within the kind's thresholds. Starting or stopping never is.
    pub(crate) fn is_negligible(&self, (old, extras): (&Quantised, &Extras), new: &Quantised, parts: &Parts) -> bool {
        let Some([metres, radians, scale]) = self.thresholds else { return false };
        let (before, after) = (self.restore(old), self.restore(new));
        let is_still = |pose: &Quantised, spin: Part| (pose.velocity == [0; 3], spin == Part::default());
        let turn = (before.rotation.inverse() * after.rotation).xyz().length().min(1.0).asin() * 2.0;
        is_still(old, extras.get(SPIN)) == is_still(new, parts[SPIN].1)
            && before.position.distance(after.position) <= metres
            && (old.rotation == new.rotation || turn <= radians)
            && vector(extras.get(SCALE), self.scale_step).abs_diff_eq(vector(parts[SCALE].1, self.scale_step), scale)
    }

    /// In radians a second: what keeps a rotation within its precision for a quarter of a second.
    fn spin_step(&self) -> f32 {
        8.0 / self.rotation_steps
    }
}
