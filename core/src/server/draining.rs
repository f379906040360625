//! Closing with notice.

use std::time::Duration;

use super::Server;
use super::peer::Peer;
use crate::base::{Reason, Result, Time, check_range, truncate};
use crate::link::{Farewell, Passage};

/// How long after a drain's time what is queued is still delivered. A connection that is closing wakes this often.
const GRACE: Duration = Duration::from_secs(5);

pub(super) struct Drain {
    /// What the game has asked for since the loop last called. Only the loop knows the time.
    asked: Option<(Duration, String)>,
    ends: Time,
}

impl Server {
    /// Starts to drain: takes no newcomers, raises `Draining` with `text`, cut to 512 bytes, on every client, and
    /// [`close`](Self::close)s after `time`, or as soon as there are no peers. A later call can only bring that forward.
    /// `time` is at most 7 days. What is still queued for a peer 5 s after it is given up.
    pub fn drain(&mut self, time: Duration, text: &str) -> Result<()> {
        check_range("the time to drain", time, Duration::ZERO..=Duration::from_secs(7 * 86_400))?;
        let drain = self.drain.get_or_insert(Drain { asked: None, ends: Time::NEVER });
        if drain.asked.as_ref().is_none_or(|(asked, _)| time < *asked) {
            drain.asked = Some((time, truncate(text, Farewell::MAX_TEXT_BYTES).to_owned()));
        }
        self.put_out_all(&Reason::NotAccepting.into(), Peer::is_held);
        Ok(())
    }

    /// Whether [`drain`](Self::drain) has been called.
    pub fn is_draining(&self) -> bool {
        self.drain.is_some()
    }

    pub(super) fn drain_deadline(&self) -> Time {
        match &self.drain {
            Some(drain) if !self.closing && (drain.asked.is_some() || self.peer_count() == 0) => Time::ZERO,
            Some(drain) if !self.closing => drain.ends,
            _ => Time::NEVER,
        }
    }

    pub(super) fn continue_draining(&mut self, now: Time) {
        let Some(drain) = &mut self.drain else { return };
        if let Some((time_left, text)) = drain.asked.take().filter(|&(time, _)| now + time < drain.ends) {
            drain.ends = now + time_left;
            tracing::info!(peers = self.peer_count(), seconds = time_left.as_secs_f64(), "draining");
            let notice = Passage::Draining { time_left, text };
            let peers: Vec<_> = self.peers().collect();
            peers.iter().for_each(|&peer| self.catch_up(peer));
            peers.into_iter().for_each(|peer| self.send_passage(peer, &notice));
        }
        if self.drain_deadline() <= now {
            self.close();
        }
    }

    /// Keeps the goodbyes of a server that closes from outlasting its drain.
    pub(super) fn limit_goodbyes(&mut self) {
        let Some(drain) = &self.drain else { return };
        let asked = drain.asked.as_ref().map_or(Time::NEVER, |&(time, _)| self.now + time);
        let latest = drain.ends.min(asked).max(self.now) + GRACE;
        for index in 0..self.peers.capacity() {
            self.peers.at_mut(index).into_iter().for_each(|peer| peer.connection.close_by(latest));
        }
    }
}
