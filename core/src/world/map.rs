//! The settings of a map.

use glam::Vec3;

use crate::base::{Error, Result, check_range};
use crate::wire::{Malformed, Put, Reader};

/// A box, with its faces along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

/// The two axes that a map spreads along. It affects the speed of finding views, never their contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plane {
    /// x and z, as in a 3D game where y is up.
    #[default]
    Xz,
    /// x and y, as in a 2D game.
    Xy,
}

/// The settings of a map. A client learns them when it enters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapConfig {
    /// A peer sees the entities within this many metres of its avatar. The default is 56.
    pub view_radius: f32,
    /// The step of a position, in metres. A velocity is kept to one such step a tick. The default is 0.01.
    pub position_precision: f32,
    /// How far a rotation may be off, in degrees. The default is 1.
    pub rotation_precision: f32,
    /// A pose outside these is refused. Without them, a position can be 2³⁰ steps from the origin.
    pub bounds: Option<Bounds>,
    /// The axes that the map spreads along.
    pub plane: Plane,
}

impl Default for MapConfig {
    fn default() -> Self {
        Self { view_radius: 56.0, position_precision: 0.01, rotation_precision: 1.0, bounds: None, plane: Plane::Xz }
    }
}

impl MapConfig {
    pub(crate) fn validate(&self) -> Result<()> {
        check_range("view_radius", self.view_radius, 0.001..=1e12)?;
        check_range("position_precision", self.position_precision, 1e-6..=1000.0)?;
        check_range("rotation_precision", self.rotation_precision, 0.005..=45.0)?;
        match self.bounds {
            Some(Bounds { min, max }) if !min.cmple(max).all() => Err(Error::InvalidConfig(format!(
                "bounds run from {min} to {max}; give numbers, with min at or below max on every axis"
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) fn write(&self, out: &mut impl Put) {
        out.put_u8(u8::from(self.bounds.is_some()) | u8::from(self.plane == Plane::Xy) << 1);
        let corners =
            self.bounds.iter().flat_map(|bounds| [bounds.min, bounds.max]).flat_map(|corner| corner.to_array());
        for value in [self.view_radius, self.position_precision, self.rotation_precision].into_iter().chain(corners) {
            out.put_f32(value);
        }
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let flags = reader.u8()?;
        let mut triple = || Ok(Vec3::new(reader.f32()?, reader.f32()?, reader.f32()?));
        let [view_radius, position_precision, rotation_precision] = triple()?.to_array();
        let bounds = if flags & 1 == 1 { Some(Bounds { min: triple()?, max: triple()? }) } else { None };
        let plane = if flags & 2 == 2 { Plane::Xy } else { Plane::Xz };
        let config = Self { view_radius, position_precision, rotation_precision, bounds, plane };
        config.validate().map(|()| config).map_err(|_| Malformed)
    }
}
