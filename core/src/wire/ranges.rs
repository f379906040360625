//! Numbers and rotations in as few bits as their range and precision need.

use glam::Quat;

use super::{BitBuffer, BitReader, Malformed, Orientation};
use crate::base::{Error, Result, check_range};

impl BitBuffer {
    /// `value` has to be within `min..=max`.
    pub(crate) fn ranged(&mut self, value: i64, min: i64, max: i64) {
        self.write(value.abs_diff(min), width(min, max));
    }

    pub(crate) fn quantised(&mut self, value: f32, steps: Steps) -> Result<()> {
        let Steps { min, max, .. } = steps;
        if !(min..=max).contains(&value) {
            return Err(Error::InvalidValue(format!("{value} is outside {min}..{max}; clamp it, or widen the range")));
        }
        self.ranged(steps.count(value), steps.count(min), steps.count(max));
        Ok(())
    }

    pub(crate) fn rotation(&mut self, rotation: Quat, degrees: f32) -> Result<()> {
        let steps = Orientation::steps_for(degrees);
        let Some(Orientation { face, ratios }) = Orientation::new(rotation, steps) else {
            return Err(Error::InvalidValue(format!("{rotation} is no rotation; use the identity for none")));
        };
        self.write(face.into(), 2);
        ratios.into_iter().for_each(|ratio| self.ranged(ratio.into(), -(steps as i64), steps as i64));
        Ok(())
    }
}

impl BitReader<'_> {
    pub(crate) fn ranged(&mut self, min: i64, max: i64) -> Result<i64, Malformed> {
        min.checked_add_unsigned(self.wide(width(min, max))?).filter(|&value| value <= max).ok_or(Malformed)
    }

    pub(crate) fn quantised(&mut self, steps: Steps) -> Result<f32, Malformed> {
        Ok(steps.value(self.ranged(steps.count(steps.min), steps.count(steps.max))?))
    }

    pub(crate) fn rotation(&mut self, degrees: f32) -> Result<Quat, Malformed> {
        let (steps, face) = (Orientation::steps_for(degrees), self.read(2)? as u8);
        let mut ratio = || self.ranged(-(steps as i64), steps as i64).map(|ratio| ratio as i16);
        let rotation = Orientation { face, ratios: [ratio()?, ratio()?, ratio()?] }.to_quat(steps);
        // On the edge between two faces a rotation has two codes. Both give the same bits after this.
        Ok(Orientation::new(rotation, steps).ok_or(Malformed)?.to_quat(steps))
    }
}

fn width(min: i64, max: i64) -> u32 {
    u64::BITS - max.abs_diff(min).leading_zeros()
}

/// The values that a quantised float can take: the multiples of `precision` from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steps {
    /// The lowest value.
    pub min: f32,
    /// The highest value.
    pub max: f32,
    /// The distance between two values.
    pub precision: f32,
}

impl Steps {
    /// Steps from their parts.
    pub const fn new(min: f32, max: f32, precision: f32) -> Self {
        Self { min, max, precision }
    }

    pub(crate) fn validate(self) -> Result<()> {
        let Self { min, max, precision } = self;
        check_range("the precision", precision, 1e-9..=1e9)?;
        if min <= max && min.abs().max(max.abs()) / precision <= 4e9 {
            return Ok(());
        }
        Err(Error::InvalidConfig(format!(
            "{min}..{max} cannot be kept to {precision}; put the lower end first, and both within 4e9 steps of 0"
        )))
    }

    /// The value nearest to 0.
    pub(crate) fn zero(self) -> f32 {
        self.value(self.count(0f32.clamp(self.min, self.max)))
    }

    fn count(self, value: f32) -> i64 {
        (f64::from(value) / f64::from(self.precision)).round() as i64
    }

    fn value(self, count: i64) -> f32 {
        ((count as f64 * f64::from(self.precision)) as f32).clamp(self.min, self.max)
    }
}

pub(crate) fn check_degrees(name: &str, degrees: f32) -> Result<()> {
    check_range(name, degrees, 0.005..=45.0)
}
