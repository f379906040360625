//! The TCP streams that a server has accepted, and which peer each belongs to.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::base::Time;
use crate::link::{Carrier, Path, SocketId};

/// A stream that no peer has claimed is closed after this long, or when this many newer ones are waiting.
const STRANGER_TIME: Duration = Duration::from_secs(5);
const MAX_STRANGERS: usize = 2048;

#[derive(Default)]
pub(super) struct Streams {
    /// Oldest first.
    strangers: VecDeque<(Time, Path)>,
    claimed: BTreeMap<SocketId, usize>,
}

impl Streams {
    pub(super) fn on_opened(&mut self, now: Time, path: Path, carrier: &mut dyn Carrier) {
        if self.strangers.len() == MAX_STRANGERS
            && let Some((_, oldest)) = self.strangers.pop_front()
        {
            carrier.close(&oldest);
        }
        self.strangers.push_back((now + STRANGER_TIME, path));
    }

    /// Forgets a stream, and returns the index of its peer.
    pub(super) fn forget(&mut self, socket: SocketId) -> Option<usize> {
        if let Some(place) = self.strangers.iter().position(|(_, path)| path.socket == socket) {
            self.strangers.remove(place);
        }
        self.claimed.remove(&socket)
    }

    pub(super) fn is_claimed(&self, socket: SocketId) -> bool {
        self.claimed.contains_key(&socket)
    }

    pub(super) fn claim(&mut self, socket: SocketId, peer: usize) {
        self.forget(socket);
        self.claimed.insert(socket, peer);
    }

    pub(super) fn deadline(&self) -> Time {
        self.strangers.front().map_or(Time::NEVER, |&(expires, _)| expires)
    }

    pub(super) fn on_timer(&mut self, now: Time, carrier: &mut dyn Carrier) {
        while let Some((_, path)) = self.strangers.front().filter(|&&(expires, _)| expires <= now) {
            carrier.close(path);
            self.strangers.pop_front();
        }
    }
}
