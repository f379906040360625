//! When the harness lets the next tick begin.

use std::thread;
use std::time::{Duration, Instant};

use tickwire_cli::crowd::TICK_RATE;

const PERIOD: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64);

/// Keeps the harness to the tick rate.
pub struct Metronome {
    next_tick: Instant,
}

impl Metronome {
    /// The first tick is due at once.
    pub fn new() -> Self {
        Self { next_tick: Instant::now() }
    }

    /// Sleeps until a tick is due. Time lost to a stall is not made up with a burst.
    pub fn wait(&mut self) {
        let now = Instant::now();
        thread::sleep(self.next_tick.saturating_duration_since(now));
        self.next_tick = self.next_tick.max(now) + PERIOD;
    }
}

/// Keeps a slow turn from shedding poses.
///
/// The sides take turns, so the server sees a whole tick as its round trip. After six of over 200 ms, Tickwire takes
/// the link for congested, and skips any tick that comes within 250 ms of the last. So a turn that nears such a pace
/// gives the server that much rest from then on.
#[derive(Default)]
pub struct Brake {
    slow_ticks: u32,
}

impl Brake {
    const SLOW_TICK: Duration = Duration::from_millis(180);
    /// In a row. The first tick of a turn is slow on any machine.
    const MOST_SLOW_TICKS: u32 = 3;
    const REST: Duration = Duration::from_millis(250);

    /// How much longer the server has to rest, after a tick that took each side so long.
    pub fn delay(&mut self, server: Duration, clients: Duration) -> Duration {
        if self.slow_ticks < Self::MOST_SLOW_TICKS {
            self.slow_ticks = if server + clients > Self::SLOW_TICK { self.slow_ticks + 1 } else { 0 };
        }
        if self.slow_ticks < Self::MOST_SLOW_TICKS { Duration::ZERO } else { Self::REST.saturating_sub(clients) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_slow_ticks_in_a_row_brake_the_rest_of_a_turn() {
        let (mut brake, ms) = (Brake::default(), Duration::from_millis);
        let delays = [900, 200, 100, 150, 150, 150, 100, 400].map(|clients| brake.delay(ms(50), ms(clients)));
        assert_eq!(delays, [0, 0, 0, 0, 0, 100, 150, 0].map(ms));
    }
}
