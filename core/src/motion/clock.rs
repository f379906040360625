//! A client's estimate of the server's time, and the times that it shows entities at.

use std::time::Duration;

use super::Slew;
use crate::base::{Moment, Tick, Time, Viewpoint};
use crate::schema::{Smoothing, SmoothingMode};

/// The most that a clock runs fast or slow to correct itself, which the eye does not notice.
const MAX_SLEW: f64 = 0.05;
/// A tick that is this far from where it was expected is no jitter: something has stalled.
const STALL: f64 = 0.25;
/// After a stall of the server, the public clock is far ahead. It runs at a tenth of its speed until that is made up.
const STALL_SLEW: f64 = 0.9;
/// Jitter is averaged over about this many seconds. The clock takes twice as long, since its noise goes into every pose
/// that this client stamps.
const MEMORY: f64 = 2.0;
/// The share of frames in which poses may run out for loss, and the most lost ticks in a row that are waited for.
const RISK: f64 = 0.002;
const MAX_LOSSES: f64 = 4.0;

pub(crate) fn seconds(time: Time) -> f64 {
    time.as_micros() as f64 * 1e-6
}

/// How a client's clock is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClockStats {
    /// How long after their usual arrival interpolated poses are shown.
    pub delay: Duration,
    /// What that delay is on its way to.
    pub target_delay: Duration,
    /// Half the mean round trip.
    pub one_way: Duration,
    /// The mean deviation of a tick's arrival.
    pub jitter: Duration,
    /// The share of the server's packets that is lost, from 0 to 1.
    pub loss: f32,
}

/// What the connection knows.
#[derive(Clone, Copy, Default)]
pub(crate) struct LinkQuality {
    pub(crate) round_trip: f64,
    /// The packets that the server has sent, and those of them that came.
    pub(crate) sent: u64,
    pub(crate) received: u64,
}

/// A [`Viewpoint`] in seconds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Times {
    pub(crate) server: f64,
    pub(crate) arrival: f64,
    pub(crate) render: f64,
}

impl Times {
    pub(crate) fn of(viewpoint: Viewpoint, tick_rate: u32) -> Self {
        let [server, arrival, render] =
            [viewpoint.time, viewpoint.arrival, viewpoint.render].map(|it| it.as_seconds(tick_rate));
        Self { server, arrival, render }
    }

    pub(crate) fn viewpoint(self, tick_rate: u32) -> Viewpoint {
        let [time, arrival, render] =
            [self.server, self.arrival, self.render].map(|it| Moment::from_seconds(it, tick_rate));
        Viewpoint { time, arrival, render }
    }

    /// The time that an entity is shown at. Its kind is sent `slack` seconds less often than every tick, and its owner's
    /// poses come `lag` seconds late. The client and the server both go by this, which is what makes a shot count.
    #[inline]
    pub(crate) fn shown(&self, smoothing: &Smoothing, slack: f64, lag: f64) -> f64 {
        match (smoothing.mode, smoothing.delay) {
            (SmoothingMode::Predict, _) => self.server,
            (SmoothingMode::Direct, _) => self.arrival - lag,
            (SmoothingMode::Follow, _) => self.arrival - lag - f64::from(smoothing.follow_rate).recip(),
            (_, Some(delay)) => self.arrival - lag - delay.as_secs_f64(),
            (_, None) => self.render - lag - 2.0 * slack,
        }
    }
}

/// Each clock is the local time plus an offset.
pub(crate) struct Clock {
    /// The length of a tick.
    tick: f64,
    pub(crate) newest: Tick,
    samples: f64,
    /// The mean of a tick's time less its local time of arrival, and the mean deviation from that.
    offset: f64,
    jitter: f64,
    one_way: f64,
    loss: f64,
    link: LinkQuality,
    /// The local time and the offset of the first of a run of ticks that came far too late, and their number.
    late: Option<(f64, f64, u32)>,
    /// These three jump after a stall.
    server: Slew,
    arrival: Slew,
    render: Slew,
    /// This one never goes back.
    public: Slew,
}

impl Clock {
    pub(crate) fn new(tick_rate: u32) -> Self {
        let (newest, samples, offset, one_way, link, late) = Default::default();
        let (server, arrival, render, public) = Default::default();
        let (tick, jitter, loss) = (f64::from(tick_rate).recip(), 0.01, 0.02);
        Self { tick, newest, samples, offset, jitter, one_way, loss, link, late, server, arrival, render, public }
    }

    pub(crate) fn is_set(&self) -> bool {
        self.samples > 0.0
    }

    /// Takes the arrival of a tick's first packet.
    pub(crate) fn observe(&mut self, now: f64, tick: Tick, link: LinkQuality) {
        if tick <= self.newest {
            return;
        }
        // Counted in ticks: by the local clock, late arrivals would weigh more than early ones and drag the mean.
        let elapsed = (tick.0 - std::mem::replace(&mut self.newest, tick).0) as f64 * self.tick;
        let sample = tick.0 as f64 * self.tick - now;
        let error = sample - self.offset;
        let is_jump = !self.is_set() || error > STALL || (error < -STALL && self.stays_late(now, sample));
        if !is_jump && error < -STALL {
            return;
        }
        let was_set = self.is_set();
        self.samples = if is_jump { 1.0 } else { self.samples + 1.0 };
        let steady = (elapsed / MEMORY).min(0.25);
        let gain = (steady / 2.0).max(self.samples.recip());
        self.offset += error * gain;
        self.jitter += if is_jump { 0.0 } else { (error.abs() - self.jitter) * steady };
        self.one_way += (link.round_trip / 2.0 - self.one_way) * gain;
        self.count_losses(link, is_jump);
        self.late = None;

        let targets = [self.offset + self.one_way, self.offset, self.offset - self.target_delay()];
        for (slew, target) in [&mut self.server, &mut self.arrival, &mut self.render].into_iter().zip(targets) {
            if is_jump || (target - slew.at(now)).abs() > 2.0 * STALL {
                *slew = Slew::at_rest(target);
            }
            slew.aim(now, target, MAX_SLEW);
        }
        match targets[0] - self.public.at(now) {
            behind if !was_set || behind > STALL => self.public = Slew::at_rest(targets[0]),
            behind => self.public.aim(now, targets[0], if behind < -STALL / 4.0 { STALL_SLEW } else { MAX_SLEW }),
        }
    }

    #[inline]
    pub(crate) fn times(&self, now: f64) -> Times {
        Times {
            server: now + self.server.at(now),
            arrival: now + self.arrival.at(now),
            render: now + self.render.at(now),
        }
    }

    /// The server's time, never less than at an earlier `now`.
    pub(crate) fn monotonic(&self, now: f64) -> f64 {
        now + self.public.at(now)
    }

    pub(crate) fn one_way(&self) -> f64 {
        self.one_way
    }

    /// How many seconds of buffer ride out this link's jitter, and that much `loss`.
    pub(crate) fn cushion(&self, loss: f64) -> f64 {
        let losses = RISK.ln() / loss.max(self.loss).clamp(RISK, 0.9).ln() - 1.0;
        losses.min(MAX_LOSSES) * self.tick + 2.5 * self.jitter
    }

    pub(crate) fn stats(&self, now: f64) -> ClockStats {
        let time = |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or_default();
        ClockStats {
            delay: time(self.offset - self.render.at(now)),
            target_delay: time(self.target_delay()),
            one_way: time(self.one_way),
            jitter: time(self.jitter),
            loss: self.loss as f32,
        }
    }

    /// One tick, for the next pose to have come, and a quarter to spare.
    fn target_delay(&self) -> f64 {
        1.25 * self.tick + self.cushion(0.0)
    }

    /// A stall on the way, or of this client, ends in a burst. One of the server leaves every later tick as late.
    fn stays_late(&mut self, now: f64, sample: f64) -> bool {
        let (since, first, count) =
            self.late.filter(|&(_, first, _)| (sample - first).abs() < STALL / 2.0).unwrap_or((now, sample, 0));
        self.late = Some((since, first, count + 1));
        count >= 2 && now - since >= STALL / 2.0
    }

    fn count_losses(&mut self, link: LinkQuality, is_jump: bool) {
        let before = std::mem::replace(&mut self.link, link);
        let (sent, received) = ((link.sent - before.sent) as f64, (link.received - before.received) as f64);
        // A packet that was only overtaken counts as lost, and then against that. An outage says little of the future.
        if !is_jump && sent - received < 16.0 {
            self.loss = (self.loss + (sent - received - self.loss * sent) / sent.max(200.0)).clamp(0.0, 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jitter_does_not_drag_the_estimate() {
        let (mut clock, link) = (Clock::new(30), LinkQuality { round_trip: 0.1, ..LinkQuality::default() });
        for tick in 1..=900 {
            let trip = [0.035, 0.065][tick as usize % 2];
            clock.observe(tick as f64 / 30.0 + trip, Tick(tick), link);
        }
        let error = clock.times(30.1).server - 30.1;
        assert!(error.abs() < 0.001, "{error}");
    }
}
