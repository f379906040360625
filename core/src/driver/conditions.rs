//! A bad network, described.

use std::time::Duration;

use crate::base::{Result, Seeded, check_range};

/// A reordered packet is held back by up to this much more than the jitter.
const REORDERING_DELAY: Duration = Duration::from_millis(50);

/// What a link does to each packet, in each direction. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// The share of packets that is lost, from 0 to 1.
    pub loss: f32,
    /// The share that arrives twice.
    pub duplicates: f32,
    /// The share that is held back by up to 50 ms more, so that later ones overtake it.
    pub reordering: f32,
    /// The mean time on the way.
    pub delay: Duration,
    /// Each packet's time is evenly spread within this much of the mean.
    pub jitter: Duration,
}

impl Conditions {
    pub(crate) fn validate(&self) -> Result<()> {
        for (name, share) in [("loss", self.loss), ("duplicates", self.duplicates), ("reordering", self.reordering)] {
            check_range(name, share, 0.0..=1.0)?;
        }
        check_range("delay", self.delay, Duration::ZERO..=Duration::from_secs(60))?;
        check_range("jitter", self.jitter, Duration::ZERO..=Duration::from_secs(60))
    }

    /// The time on the way of each copy of a datagram that arrives.
    pub(crate) fn datagram_delays(&self, random: &mut Seeded) -> impl Iterator<Item = Duration> + use<> {
        let copies = if random.share() < self.loss { 0 } else { 1 + usize::from(random.share() < self.duplicates) };
        let mut delay = || {
            let held = if random.share() < self.reordering { random.share() } else { 0.0 };
            self.jittered(random) + REORDERING_DELAY.mul_f32(held)
        };
        [delay(), delay()].into_iter().take(copies)
    }

    /// The time on the way of a packet in a stream, where each loss costs a round trip to repair.
    pub(crate) fn stream_delay(&self, random: &mut Seeded) -> Duration {
        let losses = (0..8).take_while(|_| random.share() < self.loss).count() as u32;
        self.jittered(random) + (2 * self.delay + Duration::from_millis(10)) * losses
    }

    fn jittered(&self, random: &mut Seeded) -> Duration {
        (self.delay + self.jitter.mul_f32(2.0 * random.share())).saturating_sub(self.jitter)
    }
}
