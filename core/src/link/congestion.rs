//! How much may be in flight, and how fast it may leave.
//!
//! A game suffers from a queue long before the queue overflows, and Wi-Fi loses packets with no queue at all. So the
//! window follows delay: once a round trip, the round's *smallest* round trip is compared with the path's own. Taking
//! the smallest ignores jitter. Loss matters only when it is heavy, which is how a link without a buffer says "full".

use std::time::Duration;

use super::MAX_PACKET_BYTES;
use crate::base::Time;

const INITIAL_WINDOW: usize = 32 * MAX_PACKET_BYTES;
const MIN_WINDOW: usize = 4 * MAX_PACKET_BYTES;
/// Loss alone leaves this much, so that a game still runs over a bad radio link.
const MIN_WINDOW_ON_LOSS: usize = 16 * MAX_PACKET_BYTES;
/// Stays inside the 1,024 packets that a receiver keeps track of.
const MAX_WINDOW: usize = 768 * MAX_PACKET_BYTES;
/// The queueing delay that is tolerated. A game that polls once a frame adds up to 33 ms that no queue caused.
const TARGET_QUEUE: Duration = Duration::from_millis(40);
/// After this many cuts that did not shorten the round trip, the delay is not ours: the path has become longer.
const FRUITLESS_CUTS: u8 = 3;
/// Light traffic cannot make such cuts. When it sees a queue this long for this many rounds, poses pause for two more,
/// and what is measured then is the path's own.
const LONG_QUEUE: Duration = Duration::from_millis(200);
const LONG_ROUNDS: u8 = 6;
/// The pacer lets this much time's worth go at once, since timers are no finer than a millisecond or two.
const BURST_SECONDS: f64 = 0.004;
const MIN_BURST: f64 = 10.0 * MAX_PACKET_BYTES as f64;

/// What was observed during one round trip.
struct Round {
    /// The round ends when this packet or a later one is acknowledged.
    last_packet: u64,
    smallest: Duration,
    peak_in_flight: usize,
    acknowledged: u32,
    lost: u32,
}

impl Round {
    fn until(last_packet: u64) -> Self {
        Self { last_packet, smallest: Duration::MAX, peak_in_flight: 0, acknowledged: 0, lost: 0 }
    }
}

/// The last cut of the window, while the queue that caused it lasts.
#[derive(Clone, Copy)]
struct Cut {
    round_trip: Duration,
    fruitless: u8,
    /// The next round still measures packets from before the cut.
    settling: bool,
}

pub(super) struct Congestion {
    window: usize,
    /// The path's round trip with no queue.
    base: Duration,
    round: Round,
    cut: Option<Cut>,
    long_rounds: u8,
    starting: bool,
    /// Samples in a row, while starting, that showed a queue.
    delayed_samples: u8,
    /// The pacer: bytes that could leave at `paced_at`. Negative after a tick that did not wait.
    credit: f64,
    paced_at: Time,
    bytes_per_second: f64,
}

impl Default for Congestion {
    fn default() -> Self {
        Self {
            window: INITIAL_WINDOW,
            base: Duration::MAX,
            round: Round::until(0),
            cut: None,
            long_rounds: 0,
            starting: true,
            delayed_samples: 0,
            credit: MIN_BURST,
            paced_at: Time::ZERO,
            bytes_per_second: 10.0 * INITIAL_WINDOW as f64,
        }
    }
}

impl Congestion {
    /// The bytes that a tick may add. It reaches past the window, so a transfer that fills the window starves no pose.
    pub(super) fn tick_room(&self, in_flight: usize) -> usize {
        (self.window + self.window / 4 + 2 * MAX_PACKET_BYTES).saturating_sub(in_flight)
    }

    /// When the next packet of a transfer may leave: never, while the window is full.
    pub(super) fn bulk_time(&self, in_flight: usize) -> Time {
        if in_flight >= self.window {
            Time::NEVER
        } else if self.credit >= 0.0 {
            self.paced_at
        } else {
            self.paced_at + Duration::from_micros((-self.credit / self.bytes_per_second * 1e6) as u64 + 1)
        }
    }

    /// The path's round trip with no queue: very long, until it is measured.
    pub(super) fn base(&self) -> Duration {
        self.base
    }

    /// Whether poses should pause, so that the path can be measured without them.
    pub(super) fn is_measuring(&self) -> bool {
        self.long_rounds >= LONG_ROUNDS
    }

    pub(super) fn is_full(&self, in_flight: usize) -> bool {
        in_flight >= self.window
    }

    pub(super) fn on_sent(&mut self, now: Time, bytes: usize, in_flight: usize) {
        let earned = now.as_micros().saturating_sub(self.paced_at.as_micros()) as f64 * 1e-6 * self.bytes_per_second;
        let burst = MIN_BURST.max(self.bytes_per_second * BURST_SECONDS);
        self.credit = ((self.credit + earned).min(burst) - bytes as f64).max(-(self.window as f64));
        self.paced_at = now;
        self.round.peak_in_flight = self.round.peak_in_flight.max(in_flight);
    }

    pub(super) fn on_acknowledged(&mut self, bytes: usize, in_flight: usize) {
        self.round.acknowledged += 1;
        // Growing by half a round, and not doubling, keeps the overshoot below one round trip of queue.
        if self.starting && self.round.peak_in_flight.max(in_flight) >= self.window / 2 {
            self.window = (self.window + bytes / 2).min(MAX_WINDOW);
        }
    }

    pub(super) fn on_lost(&mut self) {
        self.round.lost += 1;
    }

    /// Takes the round trip of packet `number`. `next_number` is the next packet to be sent.
    pub(super) fn on_sample(&mut self, sample: Duration, smoothed: Duration, number: u64, next_number: u64) {
        self.base = self.base.min(sample);
        self.round.smallest = self.round.smallest.min(sample);
        if self.starting {
            let delayed = sample - self.base > TARGET_QUEUE / 2 && self.is_window_used();
            self.delayed_samples = if delayed { self.delayed_samples + 1 } else { 0 };
            self.starting = self.delayed_samples < 2;
        }
        if number >= self.round.last_packet {
            self.end_round();
            self.round = Round::until(next_number);
        }
        let gain = if self.starting { 1.5 } else { 1.25 };
        self.bytes_per_second = gain * self.window as f64 / smoothed.as_secs_f64().max(0.001);
    }

    fn is_window_used(&self) -> bool {
        self.round.peak_in_flight >= self.window / 2
    }

    fn end_round(&mut self) {
        let queue = self.round.smallest - self.base;
        self.long_rounds = if queue > LONG_QUEUE && !self.is_window_used() { self.long_rounds + 1 } else { 0 };
        if self.long_rounds == LONG_ROUNDS + 2 {
            (self.base, self.long_rounds) = (self.round.smallest, 0);
        } else if queue > TARGET_QUEUE {
            return self.drain_queue(queue);
        }
        self.cut = None;
        if self.round.lost >= 4 && self.round.lost * 9 > self.round.acknowledged {
            self.starting = false;
            self.window = (self.window * 3 / 4).max(MIN_WINDOW_ON_LOSS.min(self.window));
        } else if self.is_window_used() && !self.starting {
            let growth = if queue < TARGET_QUEUE / 2 { self.window / 8 } else { 0 };
            self.window = (self.window + growth.max(MAX_PACKET_BYTES)).min(MAX_WINDOW);
        }
    }

    fn drain_queue(&mut self, queue: Duration) {
        if !self.is_window_used() {
            // Too little is sent to tell whose queue it is. Close in, so that the window binds soon if it grows.
            self.window = self.window.min((3 * self.round.peak_in_flight).max(MIN_WINDOW_ON_LOSS));
            return;
        }
        self.starting = false;
        let round_trip = self.round.smallest;
        let fruitless = match &mut self.cut {
            Some(cut) if cut.settling => return cut.settling = false,
            Some(cut) if round_trip + queue / 8 > cut.round_trip => cut.fruitless + 1,
            _ => 0,
        };
        if fruitless == FRUITLESS_CUTS {
            (self.base, self.cut, self.starting, self.delayed_samples) = (round_trip, None, true, 0);
            return;
        }
        let share = (self.base + TARGET_QUEUE / 4).div_duration_f64(round_trip).max(0.5);
        self.window = ((self.window as f64 * share) as usize).max(MIN_WINDOW);
        self.cut = Some(Cut { round_trip, fruitless, settling: true });
    }
}
