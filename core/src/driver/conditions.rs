//! A bad network, described.

use std::time::Duration;

use crate::base::{Result, Seeded, Time, check_range};
use crate::link::{Transport, check_cap};

/// A reordered packet is held back by up to this much more than the jitter.
const REORDERING_DELAY: Duration = Duration::from_millis(50);

/// The IPv4 and UDP headers, which count against a link's rate.
const HEADER_BYTES: usize = 28;

/// What a link does to each packet, in each direction. The default is a perfect link.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// The rate at which one host's packets get through, from 1,000 up. The default is no limit.
    pub bytes_per_second: Option<u32>,
    /// With a rate, a datagram that would wait longer than this for its turn is dropped. The default is 1 s.
    pub buffer: Duration,
}

impl Default for Conditions {
    fn default() -> Self {
        let (delay, jitter, buffer) = (Duration::ZERO, Duration::ZERO, Duration::from_secs(1));
        Self { loss: 0.0, duplicates: 0.0, reordering: 0.0, delay, jitter, bytes_per_second: None, buffer }
    }
}

/// One direction of one link, with the queue that builds before it.
#[derive(Default)]
pub(crate) struct Shaper {
    /// When the link has sent all that it has been given, in nanoseconds.
    free_at: u64,
}

impl Shaper {
    /// When each copy of a packet arrives. On a stream there is at most one, and the caller keeps the order.
    pub(crate) fn arrivals(
        &mut self,
        now: Time,
        transport: Transport,
        bytes: usize,
        conditions: &Conditions,
        random: &mut Seeded,
    ) -> impl Iterator<Item = Time> + use<> {
        let mut left = now;
        let mut overflows = false;
        if let Some(rate) = conditions.bytes_per_second {
            let start = self.free_at.max(now.as_micros().saturating_mul(1000));
            overflows = transport != Transport::Tcp && Time::from_micros(start / 1000).since(now) > conditions.buffer;
            if !overflows {
                self.free_at = start.saturating_add((bytes + HEADER_BYTES) as u64 * 1_000_000_000 / u64::from(rate));
                left = Time::from_micros(self.free_at / 1000);
            }
        }
        let delays = match transport {
            Transport::Tcp => [conditions.stream_delay(random), None],
            _ => conditions.datagram_delays(random),
        };
        delays.into_iter().flatten().filter(move |_| !overflows).map(move |delay| left + delay)
    }
}

impl Conditions {
    pub(crate) fn validate(&self) -> Result<()> {
        for (name, share) in [("loss", self.loss), ("duplicates", self.duplicates), ("reordering", self.reordering)] {
            check_range(name, share, 0.0..=1.0)?;
        }
        check_cap(self.bytes_per_second)?;
        check_range("delay", self.delay, Duration::ZERO..=Duration::from_secs(60))?;
        check_range("jitter", self.jitter, Duration::ZERO..=Duration::from_secs(60))
    }

    /// The time on the way of each copy of a datagram that arrives.
    fn datagram_delays(&self, random: &mut Seeded) -> [Option<Duration>; 2] {
        let copies = if random.share() < self.loss { 0 } else { 1 + usize::from(random.share() < self.duplicates) };
        let mut delay = || {
            let held = if random.share() < self.reordering { random.share() } else { 0.0 };
            self.jittered(random) + REORDERING_DELAY.mul_f32(held)
        };
        [0, 1].map(|copy| (copy < copies).then(&mut delay))
    }

    /// The time on the way of a packet in a stream, where each loss costs a round trip to repair. `None` on a link so
    /// bad that the repairs never end.
    fn stream_delay(&self, random: &mut Seeded) -> Option<Duration> {
        let losses = (0..16).find(|_| random.share() >= self.loss)?;
        Some(self.jittered(random) + (2 * self.delay + Duration::from_millis(10)) * losses)
    }

    fn jittered(&self, random: &mut Seeded) -> Duration {
        (self.delay + self.jitter.mul_f32(2.0 * random.share())).saturating_sub(self.jitter)
    }
}
