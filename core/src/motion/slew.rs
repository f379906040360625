//! A number that goes to its target at a limited rate. Added to a clock, it makes that run slightly fast or slow.

/// An error is spread over at least this many seconds, so that noise in the target does not shake the rate.
const SETTLING: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slew {
    since: f64,
    from: f64,
    target: f64,
    rate: f64,
}

impl Slew {
    pub(crate) fn at_rest(value: f64) -> Self {
        Self { since: 0.0, from: value, target: value, rate: 0.0 }
    }

    #[inline]
    pub(crate) fn at(&self, now: f64) -> f64 {
        let reach = self.rate * (now - self.since).max(0.0);
        self.from + (self.target - self.from).clamp(-reach, reach)
    }

    pub(crate) fn target(&self) -> f64 {
        self.target
    }

    /// Goes on from where it is, by at most `max_rate` a second.
    pub(crate) fn aim(&mut self, now: f64, target: f64, max_rate: f64) {
        let from = self.at(now);
        *self = Self { since: now, from, target, rate: ((target - from).abs() / SETTLING).min(max_rate) };
    }
}
