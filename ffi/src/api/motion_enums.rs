//! The enums of smoothing and hitboxes. The rules of `enums.rs` hold here too.

use tickwire::SmoothingMode;

use crate::runtime::error::{Error, Result};

/// How a client turns the poses that arrive into one for each frame.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwSmoothingMode {
    /// The latest pose, as it is.
    Direct = 0,
    /// It eases toward the latest pose.
    Follow = 1,
    /// The poses are played back after a delay.
    Interpolate = 2,
    /// The latest pose is carried on to the present by its velocity.
    Predict = 3,
    /// Timed as interpolation is, and the game also gets the two poses around that time, to blend as it likes.
    Custom = 4,
}

impl TwSmoothingMode {
    pub(crate) fn parse(value: u32) -> Result<SmoothingMode> {
        match value {
            0 => Ok(SmoothingMode::Direct),
            1 => Ok(SmoothingMode::Follow),
            2 => Ok(SmoothingMode::Interpolate),
            3 => Ok(SmoothingMode::Predict),
            4 => Ok(SmoothingMode::Custom),
            _ => Err(Error::OutOfRange { name: "mode", value, allowed: "a value of TwSmoothingMode" }),
        }
    }
}

impl From<SmoothingMode> for TwSmoothingMode {
    fn from(value: SmoothingMode) -> Self {
        match value {
            SmoothingMode::Direct => Self::Direct,
            SmoothingMode::Follow => Self::Follow,
            SmoothingMode::Interpolate => Self::Interpolate,
            SmoothingMode::Predict => Self::Predict,
            SmoothingMode::Custom => Self::Custom,
            _ => Self::Interpolate,
        }
    }
}

/// The shape of a hitbox.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwHitboxShape {
    /// A ball.
    Sphere = 0,
    /// A cylinder along y, with round ends.
    Capsule = 1,
    /// A box.
    Box = 2,
}
