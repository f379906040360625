//! How a kind's poses are sent and shown.

use std::time::Duration;

use super::SyncMode;
use crate::base::{Error, Result, check_range};
use crate::wire::check_degrees;

/// The most child poses that a kind has.
pub const MAX_CHILD_POSES: usize = 8;

/// Who moves an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Authority {
    /// Only the server.
    Server,
    /// Its owner, if it has one. The server can step in.
    #[default]
    Owner,
    /// The server, by its owner's inputs. The owner applies those at once too, and is corrected where it was wrong.
    Predicted,
}

/// A choice among x, y and z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes {
    /// The first axis.
    pub x: bool,
    /// The second axis.
    pub y: bool,
    /// The third axis.
    pub z: bool,
}

impl Axes {
    /// None of them.
    pub const NONE: Self = Self::from_bits(0);
    /// x alone.
    pub const X: Self = Self::from_bits(1);
    /// y alone.
    pub const Y: Self = Self::from_bits(2);
    /// z alone.
    pub const Z: Self = Self::from_bits(4);
    /// x and y.
    pub const XY: Self = Self::from_bits(3);
    /// x and z.
    pub const XZ: Self = Self::from_bits(5);
    /// All three.
    pub const ALL: Self = Self::from_bits(7);

    /// From 1 for x, plus 2 for y, plus 4 for z.
    pub const fn from_bits(bits: u8) -> Self {
        Self { x: bits & 1 != 0, y: bits & 2 != 0, z: bits & 4 != 0 }
    }

    /// The reverse.
    pub const fn to_bits(self) -> u8 {
        self.x as u8 | (self.y as u8) << 1 | (self.z as u8) << 2
    }
}

/// How a client turns the poses that arrive into one for each frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SmoothingMode {
    /// The latest pose, as it is.
    Direct,
    /// It eases toward the latest pose.
    Follow,
    /// The poses are played back after a delay.
    #[default]
    Interpolate,
    /// The latest pose is carried on to the present by its velocity.
    Predict,
    /// Timed as `Interpolate`, and the game also gets the two poses around that time, to blend as it likes.
    Custom,
}

/// How a client shows an entity that it does not move itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Smoothing {
    /// The method.
    pub mode: SmoothingMode,
    /// For `Follow`: the gap shrinks by a factor of e this many times a second. The default is 15.
    pub follow_rate: f32,
    /// For `Interpolate` and `Custom`: how long after their usual arrival poses are shown. Without one, it adapts.
    pub delay: Option<Duration>,
    /// How long an entity goes on by its velocity when its poses run out. The default is 250 ms.
    pub max_extrapolation: Duration,
    /// The time in which an error shrinks by a factor of e. The default is 100 ms.
    pub correction_time: Duration,
    /// A jump of more metres than this is not smoothed. The default is 10.
    pub snap_distance: f32,
}

impl Smoothing {
    /// A mode with the default settings.
    pub const fn new(mode: SmoothingMode) -> Self {
        let (max_extrapolation, correction_time) = (Duration::from_millis(250), Duration::from_millis(100));
        Self { mode, follow_rate: 15.0, delay: None, max_extrapolation, correction_time, snap_distance: 10.0 }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let times = Duration::ZERO..=Duration::from_secs(5);
        check_range("follow_rate", self.follow_rate, 0.01..=1000.0)?;
        check_range("delay", self.delay.unwrap_or_default(), times.clone())?;
        check_range("max_extrapolation", self.max_extrapolation, times.clone())?;
        check_range("correction_time", self.correction_time, times)?;
        check_range("snap_distance", self.snap_distance, 0.001..=1e12)
    }
}

impl Default for Smoothing {
    fn default() -> Self {
        Self::new(SmoothingMode::default())
    }
}

/// How a kind's poses are sent and shown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PoseSettings {
    /// How the pose is kept in step.
    pub sync: SyncMode,
    /// Who moves the entity.
    pub authority: Authority,
    /// The axes of position and velocity that are sent. The others read as 0. The default is all.
    pub position_axes: Axes,
    /// The axes that rotation is sent about. The default is all.
    pub rotation_axes: Axes,
    /// The axes of scale that are sent. The others read as 1. The default is none.
    pub scale_axes: Axes,
    /// The step of a position, in metres. A velocity is kept to one such step a tick. The default is 0.01.
    pub position_precision: f32,
    /// How far a rotation may be off, in degrees. The default is 1.
    pub rotation_precision: f32,
    /// The step of a scale. The default is 0.01.
    pub scale_precision: f32,
    /// A new pose is passed over while it is within so many metres of the last, and within the other two thresholds.
    pub position_threshold: f32,
    /// The same in degrees.
    pub rotation_threshold: f32,
    /// The same for scale.
    pub scale_threshold: f32,
    /// Whether angular velocity is sent, which things that spin fast need. Otherwise it reads as 0.
    pub angular_velocity: bool,
    /// The names of its child poses, such as a turret's: at most 8.
    pub children: Vec<String>,
    /// The most metres a second at which an owner may move it.
    pub max_speed: Option<f32>,
    /// For `Predicted`: an error of up to so many metres is not corrected. One position step always passes.
    pub tolerance: f32,
    /// Whether a client holds its events until the entity is shown at their tick.
    pub hold_events: bool,
    /// How clients show it, unless one sets otherwise for an entity.
    pub smoothing: Smoothing,
}

impl Default for PoseSettings {
    fn default() -> Self {
        Self {
            sync: SyncMode::default(),
            authority: Authority::default(),
            position_axes: Axes::ALL,
            rotation_axes: Axes::ALL,
            scale_axes: Axes::NONE,
            position_precision: 0.01,
            rotation_precision: 1.0,
            scale_precision: 0.01,
            position_threshold: 0.0,
            rotation_threshold: 0.0,
            scale_threshold: 0.0,
            angular_velocity: false,
            children: Vec::new(),
            max_speed: None,
            tolerance: 0.0,
            hold_events: false,
            smoothing: Smoothing::default(),
        }
    }
}

impl PoseSettings {
    /// The defaults for a 2D game: a position in x and y, and a rotation about z.
    pub fn flat() -> Self {
        Self { position_axes: Axes::XY, rotation_axes: Axes::Z, ..Self::default() }
    }

    pub(crate) fn has_thresholds(&self) -> bool {
        self.position_threshold > 0.0 || self.rotation_threshold > 0.0 || self.scale_threshold > 0.0
    }

    pub(super) fn validate(&self) -> Result<()> {
        check_range("position_precision", self.position_precision, 1e-6..=1000.0)?;
        check_degrees("rotation_precision", self.rotation_precision)?;
        check_range("scale_precision", self.scale_precision, 1e-6..=1000.0)?;
        check_range("position_threshold", self.position_threshold, 0.0..=1e6)?;
        check_range("rotation_threshold", self.rotation_threshold, 0.0..=180.0)?;
        check_range("scale_threshold", self.scale_threshold, 0.0..=1e6)?;
        check_range("tolerance", self.tolerance, 0.0..=1e6)?;
        check_range("the number of children", self.children.len(), 0..=MAX_CHILD_POSES)?;
        self.max_speed.map_or(Ok(()), check_speed)?;
        for (place, name) in self.children.iter().enumerate() {
            super::check_new("child pose", name, self.children[..place].iter(), MAX_CHILD_POSES)?;
        }
        if self.authority == Authority::Predicted && (self.has_thresholds() || self.sync == SyncMode::Off) {
            let advice = "which needs every step of a pose; take away the thresholds, and do not set sync to off";
            return Err(Error::InvalidConfig(format!("its authority is predicted, {advice}")));
        }
        self.smoothing.validate()
    }
}

pub(crate) fn check_speed(metres_a_second: f32) -> Result<()> {
    check_range("max_speed", metres_a_second, 0.0..=1e9)
}
