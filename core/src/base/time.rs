//! Time as a value. Nothing here reads a clock.

use std::fmt;
use std::ops::Add;
use std::time::Duration;

/// A moment on a loop's clock, in microseconds since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(u64);

impl Time {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const NEVER: Self = Self(u64::MAX);

    /// The moment this many microseconds after the start.
    pub const fn from_micros(micros: u64) -> Self {
        Self(micros)
    }

    /// Microseconds since the start.
    pub const fn as_micros(self) -> u64 {
        self.0
    }

    /// The time from `earlier` to this moment, or zero when `earlier` is later.
    pub const fn since(self, earlier: Self) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0))
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        let micros = duration.as_secs().saturating_mul(1_000_000).saturating_add(duration.subsec_micros().into());
        Self(self.0.saturating_add(micros))
    }
}

/// The number of a server's tick. Each flush of the server sends the next one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(pub u64);

impl Tick {
    pub(crate) const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Says when the next tick of a fixed rate is due, without drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticker {
    rate: u32,
    start: Time,
    done: u64,
}

impl Ticker {
    /// Ticks that are later than this are skipped, since running them back to back would only add to the overload.
    const CATCH_UP: Duration = Duration::from_millis(250);

    /// A ticker whose first tick is due at `now`. A rate of 0 counts as 1.
    pub fn new(rate_hz: u32, now: Time) -> Self {
        Self { rate: rate_hz.max(1), start: now, done: 0 }
    }

    /// How long until the next tick: the timeout to poll with.
    pub fn until_next(&self, now: Time) -> Duration {
        self.due().since(now)
    }

    /// Whether a tick is due. When one is, the next is scheduled.
    pub fn advance(&mut self, now: Time) -> bool {
        if now < self.due() {
            return false;
        }
        if now.since(self.due()) > Self::CATCH_UP {
            *self = Self::new(self.rate, now);
        }
        self.done += 1;
        true
    }

    fn due(&self) -> Time {
        self.start + Duration::from_micros(self.done.saturating_mul(1_000_000) / u64::from(self.rate))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_hertz_gives_thirty_ticks_in_every_second() {
        let mut ticker = Ticker::new(30, Time::ZERO);
        let ticks = (0..100_000).filter(|ms| ticker.advance(Time::from_micros(ms * 1000))).count();
        assert_eq!(ticks, 3000);
    }

    #[test]
    fn a_long_stall_is_followed_by_one_tick() {
        let mut ticker = Ticker::new(30, Time::ZERO);
        let later = Time::from_micros(5_000_000);
        assert!(ticker.advance(later));
        assert!(!ticker.advance(later));
        assert_eq!(ticker.until_next(later), Duration::from_micros(33_333));
    }
}
