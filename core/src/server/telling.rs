//! Telling peers something at the call, so that it takes its place in each one's order.

use super::Server;
use super::peer::Peer;
use crate::base::PeerId;
use crate::replicate::{Composer, Notice};

impl Server {
    /// The indexes of the peers that may see an entity. [`tell`](Self::tell) takes the memory back.
    pub(super) fn observers(&mut self, entity: u32) -> Vec<usize> {
        let mut audience = std::mem::take(&mut self.audience);
        self.world.find_observers(entity, &mut audience);
        audience
    }

    /// The same for all the peers in its map.
    pub(super) fn neighbours(&mut self, entity: u32) -> Vec<usize> {
        let mut audience = std::mem::take(&mut self.audience);
        self.world.find_neighbours(entity, &mut audience);
        audience
    }

    pub(super) fn audience_of(&mut self, peer: PeerId) -> Vec<usize> {
        let mut audience = std::mem::take(&mut self.audience);
        audience.push(peer.index());
        audience
    }

    pub(super) fn tell(&mut self, mut audience: Vec<usize>, mut each: impl FnMut(PeerId, &mut Composer)) {
        for index in audience.drain(..) {
            let Some(peer) = self.peers.at_mut(index).filter(|peer| peer.is_admitted()) else { continue };
            let Peer { id, view, connection, .. } = peer;
            let mut composer = view.composer(*id, &self.world, connection, &mut self.scratch);
            each(*id, &mut composer);
            self.work.add_telling(composer.written());
            composer.finish();
            self.too_slow.extend(peer.is_overfull().then_some(peer.id));
        }
        self.audience = audience;
    }

    /// Queues the writes that would wait for the flush, such as a final score, ahead of a peer's last news.
    pub(super) fn bring_up_to_date(&mut self, peers: impl IntoIterator<Item = PeerId>) {
        let mut audience = std::mem::take(&mut self.audience);
        audience.extend(peers.into_iter().map(PeerId::index));
        self.tell(audience, |_, composer| composer.update_all(|_| true));
    }

    /// The same for a peer that plays on. All that pacing has held back could delay its news for long, or overflow its
    /// queue.
    pub(super) fn catch_up(&mut self, peer: PeerId) {
        let audience = self.audience_of(peer);
        self.tell(audience, |_, composer| composer.update_all(|it| !it.is_congested()));
    }

    pub(super) fn notify(&mut self, peer: PeerId, notice: &Notice) {
        let Ok(peer) = self.peers.get_mut(peer) else { return };
        notice.write(&mut self.out);
        peer.connection.send_control(self.out.bytes());
        self.too_slow.extend(peer.is_overfull().then_some(peer.id));
    }
}
