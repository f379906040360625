//! Whose tick is next.

use std::ops::Range;
use std::time::Duration;

use tickwire::Time;

/// The shortest time between two batches of ticks. Smaller batches would only mean more wake-ups.
const BATCH: Duration = Duration::from_millis(2);

/// Gives every bot one tick in each of the server's, spread evenly over it as real players are. All at once, they
/// would reach the server as one burst.
#[derive(Debug)]
pub(super) struct Rota {
    bots: u64,
    tick_rate: u32,
    start: Time,
    /// How many ticks have been handed out or skipped, all bots together.
    handed_out: u64,
    next_batch: Time,
}

impl Rota {
    pub fn new(bots: u32, tick_rate: u32, now: Time) -> Self {
        Self { bots: bots.into(), tick_rate, start: now, handed_out: 0, next_batch: now }
    }

    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    pub fn until_next(&self, now: Time) -> Duration {
        self.next_batch.since(now)
    }

    /// The indexes of the bots whose tick has come. After a stall each bot gets one tick, not all that it missed.
    pub fn take_due(&mut self, now: Time) -> impl Iterator<Item = usize> + use<> {
        let bots = self.bots;
        self.advance(now).map(move |tick| (tick % bots) as usize)
    }

    fn advance(&mut self, now: Time) -> Range<u64> {
        if now < self.next_batch {
            return 0..0;
        }
        let a_second = u128::from(self.bots) * u128::from(self.tick_rate);
        let due = (now.since(self.start).as_micros() * a_second / 1_000_000) as u64 + 1;
        let first = self.handed_out.max(due.saturating_sub(self.bots));
        self.handed_out = due;

        let next = self.start + Duration::from_micros((u128::from(due) * 1_000_000).div_ceil(a_second) as u64);
        let half_a_tick = Duration::from_millis(500) / self.tick_rate;
        self.next_batch = next.max(now + BATCH.min(half_a_tick));
        first..due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bot_ticks_at_the_servers_rate_in_small_batches() {
        for (bots, rate) in [(1, 30), (7, 1_000), (1_000, 30)] {
            let mut now = Time::from_micros(0);
            let mut rota = Rota::new(bots, rate, now);
            let mut ticks = vec![0_u32; bots as usize];
            while now < Time::from_micros(2_000_000) {
                let batch = rota.take_due(now).map(|bot| ticks[bot] += 1).count();
                assert!(batch <= 61, "{batch} at once");
                now = now + rota.until_next(now);
            }
            assert!(ticks.iter().all(|count| count.abs_diff(2 * rate) <= 1), "{ticks:?}");
        }
    }

    #[test]
    fn a_stall_is_not_followed_by_a_flood() {
        let mut rota = Rota::new(5, 30, Time::from_micros(0));
        let mut due: Vec<_> = rota.take_due(Time::from_micros(3_000_000)).collect();
        due.sort_unstable();
        assert_eq!(due, [0, 1, 2, 3, 4]);
    }
}
