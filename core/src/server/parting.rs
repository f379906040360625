//! A peer's leaving, whatever the cause. What becomes of its entities is in `users`.

use super::event::parting_payload;
use super::peer::Peer;
use super::{Server, ServerEvent};
use crate::base::{PeerId, Reason};
use crate::link::Farewell;

impl Server {
    /// Takes a peer out of the game. Its connection stays until it has said goodbye.
    pub(super) fn part(&mut self, index: usize, mut farewell: Farewell) {
        self.refuse_arrival(index, &farewell);
        let Some(peer) = self.peers.at_mut(index).filter(|peer| !peer.is_parting()) else { return };
        let was_frozen = self.departures.by_peer.remove(&peer.id).is_some();
        if farewell.reason == Reason::HandedOff && !peer.was_handed_off {
            farewell.reason = Reason::Left;
        }
        let (id, was_admitted, reason, text) = (peer.id, peer.is_admitted(), farewell.reason, "");
        let event = if was_admitted {
            tracing::debug!(peer = %id, reason = reason.name(), "peer disconnected");
            let payload = parting_payload(peer.papers.user(), &farewell.text);
            Some((ServerEvent::Disconnected { peer: id, reason, text, user: None }, payload))
        } else {
            let (held, address) = (peer.is_held().then_some(id), peer.connection.path().remote);
            let refused = ServerEvent::Refused { peer: held, address, reason, text };
            peer.has_spoken().then(|| (refused, farewell.text.as_bytes().to_vec()))
        };
        // Nothing waits here for a user who may be on another server.
        let is_elsewhere = was_frozen || reason == Reason::HandedOff;
        let user = peer.papers.user().filter(|_| !is_elsewhere).map(str::to_owned);
        if was_admitted {
            self.users.forget(peer.papers.user());
            self.at_table_of(id, |table, outside| table.leave(id, outside));
        }
        self.peers.part(index, farewell);
        if was_admitted {
            self.see_off(id, user);
            self.publish_roster(id);
        }
        event.into_iter().for_each(|(event, payload)| self.deferred.push_with(self.id, event, &payload));
    }

    /// Disconnects a peer, if it is still there.
    pub(crate) fn dismiss(&mut self, peer: PeerId, farewell: Farewell) {
        if self.peers.known(peer).is_ok() {
            self.part(peer.index(), farewell);
        }
    }

    /// Disconnects peers at the game's wish, after the reliable messages and writes so far.
    pub(super) fn put_out(&mut self, peers: &[PeerId], farewell: &Farewell) {
        self.bring_up_to_date(peers.iter().copied());
        peers.iter().for_each(|peer| self.part(peer.index(), farewell.clone()));
    }

    pub(super) fn put_out_all(&mut self, farewell: &Farewell, is_meant: impl Fn(&Peer) -> bool) {
        let capacity = self.peers.capacity();
        let meant = |index| self.peers.at_mut(index).filter(|peer| is_meant(peer)).map(|peer| peer.id);
        let peers: Vec<_> = (0..capacity).filter_map(meant).collect();
        self.put_out(&peers, farewell);
    }

    /// Disconnects a peer that is in the game, without delivering what is queued for it.
    pub(super) fn expel(&mut self, id: PeerId, farewell: Farewell) {
        if let Ok(peer) = self.peers.get_mut(id) {
            peer.connection.abort(farewell.clone());
            self.part(id.index(), farewell);
        }
    }

    /// Disconnects the peers whose queues have overflowed. It changes the world, so no other change may be under way.
    pub(super) fn drop_slow(&mut self) {
        while let Some(peer) = self.too_slow.pop() {
            self.expel(peer, Reason::TooSlow.into());
        }
    }
}
