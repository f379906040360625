//! The TCP streams that a server has accepted, and which peer each belongs to.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::base::Time;
use crate::link::{Carrier, Origin, Path, SocketId, Transport};

/// A stream that no peer has claimed is closed after this long.
const STRANGER_TIME: Duration = Duration::from_secs(5);
/// With more such streams than this, from one address or in all, the oldest is closed.
const MAX_STRANGERS_PER_ORIGIN: usize = 1024;
const MAX_STRANGERS: usize = 4096;

struct Stranger {
    expires: Time,
    origin: Origin,
    path: Path,
}

#[derive(Default)]
pub(super) struct Streams {
    /// Oldest first.
    strangers: VecDeque<Stranger>,
    claimed: BTreeMap<SocketId, usize>,
    /// A lower limit, after the process has run out of descriptors. It ends when no stranger is left.
    shortage: Option<usize>,
}

impl Streams {
    pub(super) fn on_opened(&mut self, now: Time, path: Path, carrier: &mut dyn Carrier) {
        let origin = path.origin();
        self.shortage = self.shortage.filter(|_| !self.strangers.is_empty());
        let mut same_origin = (0..self.strangers.len()).filter(|&place| self.strangers[place].origin == origin);
        let oldest = same_origin.next().filter(|_| same_origin.count() + 1 >= MAX_STRANGERS_PER_ORIGIN);
        let evicted = oldest.or((self.strangers.len() >= self.shortage.unwrap_or(MAX_STRANGERS)).then_some(0));
        if let Some(stranger) = evicted.and_then(|place| self.strangers.remove(place)) {
            carrier.close(&stranger.path);
        }
        self.strangers.push_back(Stranger { expires: now + STRANGER_TIME, origin, path });
    }

    /// Gives the descriptors of the older half of the strangers back, and keeps to that many.
    pub(super) fn halve(&mut self, carrier: &mut dyn Carrier) {
        self.strangers.drain(..self.strangers.len() / 2).for_each(|stranger| carrier.close(&stranger.path));
        self.shortage = Some(self.strangers.len().max(16));
    }

    /// Forgets a stream, and returns the index of its peer.
    pub(super) fn forget(&mut self, path: &Path) -> Option<usize> {
        self.claimed.remove(&path.socket).or_else(|| {
            self.strangers.remove(self.strangers.iter().rposition(|stranger| stranger.path.socket == path.socket)?);
            None
        })
    }

    /// Closes a path that a peer has finished with, if it is a stream.
    pub(super) fn close(&mut self, path: &Path, carrier: &mut dyn Carrier) {
        if path.transport == Transport::Tcp {
            self.forget(path);
            carrier.close(path);
        }
    }

    pub(super) fn is_claimed(&self, path: &Path) -> bool {
        self.claimed.contains_key(&path.socket)
    }

    pub(super) fn claim(&mut self, path: &Path, peer: usize) {
        self.forget(path);
        self.claimed.insert(path.socket, peer);
    }

    pub(super) fn deadline(&self) -> Time {
        self.strangers.front().map_or(Time::NEVER, |stranger| stranger.expires)
    }

    pub(super) fn on_timer(&mut self, now: Time, carrier: &mut dyn Carrier) {
        while let Some(stranger) = self.strangers.front().filter(|stranger| stranger.expires <= now) {
            carrier.close(&stranger.path);
            self.strangers.pop_front();
        }
    }
}
