//! Owners, locks and players.

use super::World;
use crate::base::PeerId;
use crate::schema::{Readers, Writer};

impl World {
    /// Gives an entity to a peer that is there, or to the server. It is unlocked, and nobody's player, afterwards.
    pub(crate) fn set_owner(&mut self, index: u32, owner: Option<PeerId>) {
        let former = self.disown(index);
        self.entities[index as usize].owner = owner;
        if let Some(owner) = owner {
            self.viewer_at(owner.index()).owned.insert(index);
        }
        self.forget_lag(index);
        let version = self.touch(index);
        let details = &mut self.details[index as usize];
        (details.tenure, details.standing, details.epoch) = (version, version, version);
        (details.is_locked, details.is_player, details.moved_end) = (false, false, 0);
        if former.is_some() {
            details.former_owners = [former, details.former_owners[0]];
        }
        let declared = &self.schema.definitions()[self.entities[index as usize].kind.index()].variables;
        for (cell, variable) in details.variables.0.iter_mut().zip(declared) {
            if variable.writer == Writer::Owner || variable.readers == Readers::Owner || variable.predicted {
                cell.epoch = version;
            }
        }
    }

    pub(crate) fn set_locked(&mut self, index: u32, is_locked: bool) {
        if std::mem::replace(&mut self.details[index as usize].is_locked, is_locked) != is_locked {
            self.details[index as usize].standing = self.touch(index);
        }
    }

    /// Makes an entity that a peer owns its player, or leaves it with none.
    pub(crate) fn set_player(&mut self, peer: PeerId, player: Option<u32>) {
        let former = std::mem::replace(&mut self.viewer_at(peer.index()).player, player);
        for index in [former, player].into_iter().flatten().filter(|_| former != player) {
            self.details[index as usize].is_player = Some(index) == player;
            self.details[index as usize].standing = self.touch(index);
        }
        self.refresh_sight(peer.index());
    }

    /// Takes an entity off its owner's lists, and returns that owner.
    pub(super) fn disown(&mut self, index: u32) -> Option<PeerId> {
        let owner = self.at(index).owner?;
        let viewer = self.viewer_at(owner.index());
        viewer.owned.remove(index);
        viewer.player.take_if(|player| *player == index);
        Some(owner)
    }
}
