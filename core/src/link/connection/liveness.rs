//! Telling a dead peer from a quiet one, and from a stall of our own.

use std::time::Duration;

use crate::base::Time;
use crate::link::LinkConfig;

/// Well under the shortest time for which NATs keep a mapping.
const MAX_KEEP_ALIVE: Duration = Duration::from_secs(1);

pub(super) struct Liveness {
    timeout: Option<Duration>,
    resume: Duration,
    pub(super) keep_alive: Duration,
    pub(super) suspended: bool,
    /// When the last packet that asks for an ack was sent.
    pub(super) asked_at: Time,
    /// When the first one since the last answer was sent.
    pub(super) waiting_since: Time,
    pub(super) probed_at: Time,
    /// When a packet was last acknowledged. Only that proves both directions.
    answered_at: Time,
    checked_at: Time,
}

impl Liveness {
    pub(super) fn new(now: Time, config: &LinkConfig) -> Self {
        Self {
            timeout: config.timeout,
            resume: config.resume,
            keep_alive: config.timeout.map_or(MAX_KEEP_ALIVE, |timeout| (timeout / 3).min(MAX_KEEP_ALIVE)),
            suspended: false,
            asked_at: now,
            probed_at: now,
            waiting_since: Time::NEVER,
            answered_at: now,
            checked_at: now,
        }
    }

    pub(super) fn on_asked(&mut self, now: Time) {
        (self.asked_at, self.waiting_since) = (now, self.waiting_since.min(now));
    }

    pub(super) fn on_answer(&mut self, now: Time) {
        (self.answered_at, self.checked_at, self.waiting_since, self.suspended) = (now, now, Time::NEVER, false);
    }

    /// When the present wait for an ack began. Sending more does not restart it, or a busy sender would never probe.
    pub(super) fn wait_began(&self) -> Time {
        self.waiting_since.min(self.asked_at).max(self.probed_at)
    }

    pub(super) fn deadline(&self) -> Time {
        let grace = if self.suspended { self.resume } else { Duration::ZERO };
        self.timeout.map_or(Time::NEVER, |timeout| self.answered_at + timeout + grace)
    }

    /// Suspends the connection after a silence, and says whether the time to resume has run out as well.
    pub(super) fn has_timed_out(&mut self, now: Time) -> bool {
        // Keep-alives bring us here more often than this, so a longer gap was our own stall. The other side was asked
        // nothing meanwhile, and is not blamed for it.
        if now > self.checked_at + self.keep_alive + self.keep_alive {
            self.answered_at = self.answered_at + now.since(self.checked_at + self.keep_alive / 2);
        }
        self.checked_at = now;
        self.suspended |= now >= self.deadline();
        now >= self.deadline()
    }
}
