//! How a client shows what it does not move itself.

use std::time::Duration;

use tickwire::{EntityId, Smoothing};

use super::enums::TwStatus;
use super::motion_enums::TwSmoothingMode;
use super::types::{TwClient, TwEntityId, flag, micros};
use crate::runtime::error::Result;
use crate::runtime::guard::guard;
use crate::runtime::loops::with_client;
use crate::runtime::pointer::{optional, write};

/// How a client shows an entity that it does not move itself. Start from `tw_smoothing_for_mode`. This struct never
/// grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwSmoothing {
    /// A value of `TwSmoothingMode`.
    pub mode: u32,
    /// When following, the gap shrinks by a factor of e this many times a second.
    pub follow_rate: f32,
    /// A jump of more metres than this is not smoothed.
    pub snap_distance: f32,
    /// A flag: whether `delay_us` counts. Otherwise the delay adapts to the link.
    pub has_delay: u32,
    /// When interpolating and in the custom mode, how long after their usual arrival poses are shown.
    pub delay_us: u64,
    /// How long an entity goes on by its velocity when its poses run out.
    pub max_extrapolation_us: u64,
    /// The time in which an error shrinks by a factor of e.
    pub correction_time_us: u64,
}

impl From<Smoothing> for TwSmoothing {
    fn from(smoothing: Smoothing) -> Self {
        Self {
            mode: TwSmoothingMode::from(smoothing.mode) as u32,
            follow_rate: smoothing.follow_rate,
            snap_distance: smoothing.snap_distance,
            has_delay: smoothing.delay.is_some().into(),
            delay_us: smoothing.delay.map_or(0, micros),
            max_extrapolation_us: micros(smoothing.max_extrapolation),
            correction_time_us: micros(smoothing.correction_time),
        }
    }
}

impl TwSmoothing {
    pub(crate) fn parse(self) -> Result<Smoothing> {
        let mut smoothing = Smoothing::new(TwSmoothingMode::parse(self.mode)?);
        smoothing.follow_rate = self.follow_rate;
        smoothing.snap_distance = self.snap_distance;
        smoothing.delay = flag(self.has_delay, "has_delay")?.then_some(Duration::from_micros(self.delay_us));
        smoothing.max_extrapolation = Duration::from_micros(self.max_extrapolation_us);
        smoothing.correction_time = Duration::from_micros(self.correction_time_us);
        Ok(smoothing)
    }
}

/// Gives a `TwSmoothingMode` with the default settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_smoothing_for_mode(mode: u32, smoothing: *mut TwSmoothing) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write(smoothing, "smoothing", Smoothing::new(TwSmoothingMode::parse(mode)?).into()) })
}

/// Sets how this client shows one entity while that is in view, or with null goes back to its kind's way. Lag
/// compensation still goes by the kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_set_smoothing(
    client: TwClient,
    entity: TwEntityId,
    smoothing: *const TwSmoothing,
) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let smoothing = unsafe { optional(smoothing, "smoothing") }?.map(TwSmoothing::parse).transpose()?;
        Ok(client.set_smoothing(EntityId::from_bits(entity), smoothing)?)
    })
}
