//! Ending a connection: first deliver what was accepted, then say why until the other side has heard.

use std::time::Duration;

use super::Connection;
use crate::base::Time;
use crate::link::{Carrier, Farewell};

/// Queued messages are given up when none has got through for this long, or when the whole has taken too long.
const DRAIN_PATIENCE: Duration = Duration::from_secs(5);
const DRAIN_LIMIT: Duration = Duration::from_secs(60);
/// The other side acknowledges a farewell once and is gone, so an ack may never come.
const FAREWELLS: u8 = 8;

pub(super) struct Closing {
    pub(super) farewell: Farewell,
    phase: Phase,
    /// What is still queued then is given up, however well it is going.
    latest: Time,
}

enum Phase {
    /// The clock has not been seen since the call to close.
    Asked,
    Draining {
        progress: u64,
        stuck_at: Time,
        limit: Time,
    },
    Saying {
        left: u8,
        next: Time,
    },
}

impl Closing {
    pub(super) fn deadline(&self, queued: usize) -> Time {
        match self.phase {
            Phase::Draining { stuck_at, limit, .. } if queued > 0 => stuck_at.min(limit).min(self.latest),
            Phase::Saying { next, .. } => next,
            Phase::Asked | Phase::Draining { .. } => Time::ZERO,
        }
    }
}

impl Connection {
    /// Starts to close, after the reliable messages that are queued.
    pub(crate) fn close(&mut self, farewell: Farewell) {
        self.begin_closing(farewell, Phase::Asked);
        self.released = true;
    }

    /// Limits how long a connection that is closing goes on delivering.
    pub(crate) fn close_by(&mut self, latest: Time) {
        self.closing.iter_mut().for_each(|closing| closing.latest = latest);
    }

    /// Starts to close, without waiting for what is queued.
    pub(crate) fn abort(&mut self, farewell: Farewell) {
        self.begin_closing(farewell, Phase::Saying { left: FAREWELLS, next: Time::ZERO });
    }

    /// Ends at once. The other side is told, but nothing waits to see whether it heard.
    pub(crate) fn quit(&mut self, now: Time, farewell: Farewell, carrier: &mut dyn Carrier) {
        if self.ending.is_some() {
            return;
        }
        let farewell = self.closing.take().map_or(farewell, |closing| closing.farewell);
        for _ in 0..2 {
            self.send_close(now, carrier, &farewell);
        }
        self.end(farewell);
    }

    fn begin_closing(&mut self, farewell: Farewell, phase: Phase) {
        if self.ending.is_none() {
            self.closing.get_or_insert(Closing { farewell, phase, latest: Time::NEVER });
        }
    }

    pub(super) fn continue_closing(&mut self, now: Time, carrier: &mut dyn Carrier) {
        let Some(mut closing) = self.closing.take() else { return };
        let (progress, stuck_at) = (self.channels.settled(), now + DRAIN_PATIENCE);
        match closing.phase {
            Phase::Asked => closing.phase = Phase::Draining { progress, stuck_at, limit: now + DRAIN_LIMIT },
            Phase::Draining { progress: before, limit, .. } if progress > before => {
                closing.phase = Phase::Draining { progress, stuck_at, limit };
            }
            _ => {}
        }
        if now >= closing.deadline(self.channels.reliable_queued()) {
            let left = if let Phase::Saying { left, .. } = closing.phase { left } else { FAREWELLS };
            if left == 0 {
                return self.end(closing.farewell);
            }
            self.send_close(now, carrier, &closing.farewell);
            let wait = self.recovery.patience(Duration::from_millis(20)).min(Duration::from_millis(250));
            closing.phase = Phase::Saying { left: left - 1, next: now + wait };
        }
        self.closing = Some(closing);
    }
}
