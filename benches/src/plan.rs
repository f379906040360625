//! The size and length of one turn.

use serde::{Deserialize, Serialize};
use tickwire::Tick;

use crate::link::Seat;

/// How many clients take part, and for how many ticks. A turn's first tick is 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// How many clients connect.
    pub clients: u32,
    /// Ticks that run before any is measured.
    pub warm_up: u64,
    /// Ticks that are measured.
    pub measured: u64,
}

impl Plan {
    /// The tick on which the workload ends.
    pub fn last_tick(self) -> Tick {
        Tick(self.warm_up + self.measured)
    }

    /// Every tick of the workload, the warm-up included.
    pub fn ticks(self) -> impl Iterator<Item = Tick> {
        (1..=self.last_tick().0).map(Tick)
    }

    /// Whether the workload has this tick.
    pub fn includes(self, tick: Tick) -> bool {
        (1..=self.last_tick().0).contains(&tick.0)
    }

    /// Whether this tick counts towards the figures.
    pub fn measures(self, tick: Tick) -> bool {
        tick.0 > self.warm_up && self.includes(tick)
    }

    /// One seat for each client.
    pub fn seats(self) -> impl Iterator<Item = Seat> {
        (0..self.clients).map(Seat)
    }
}
