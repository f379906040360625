//! The estimate of a path's round trip, smoothed as in RFC 6298.

use std::time::Duration;

/// Assumed until the first sample.
const INITIAL_MICROS: u64 = 100_000;

/// In microseconds, since this runs for every packet and `Duration`'s division is slow.
pub(super) struct RoundTrip {
    smoothed: u64,
    deviation: u64,
    measured: bool,
}

impl Default for RoundTrip {
    fn default() -> Self {
        Self { smoothed: INITIAL_MICROS, deviation: INITIAL_MICROS / 4, measured: false }
    }
}

impl RoundTrip {
    pub(super) fn add(&mut self, sample: Duration) {
        // An ack that waited out a stall of the game says little about the path, so one sample can pull only so far.
        let sample = (sample.as_micros() as u64).min(2 * self.smoothed + 500_000);
        if self.measured {
            self.deviation = (3 * self.deviation + self.smoothed.abs_diff(sample)) / 4;
            self.smoothed = (7 * self.smoothed + sample) / 8;
        } else {
            *self = Self { smoothed: sample, deviation: sample / 2, measured: true };
        }
    }

    pub(super) fn smoothed(&self) -> Duration {
        Duration::from_micros(self.smoothed)
    }

    pub(super) fn deviation(&self) -> Duration {
        Duration::from_micros(self.deviation)
    }

    /// How much longer than its neighbours a packet may take before it counts as lost.
    pub(super) fn slack(&self) -> Duration {
        Duration::from_micros((4 * self.deviation).max(self.smoothed / 8).max(2000))
    }
}
