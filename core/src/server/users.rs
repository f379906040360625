//! Which user each peer is, and what becomes of its entities when it goes and when that user comes back.

use std::collections::BTreeMap;

use super::Server;
use super::peer::check_user;
use crate::base::{EntityId, PeerId, Reason, Result, Time};
use crate::schema::OnLeave;

struct Waiting {
    entity: EntityId,
    /// The wait is off if the entity has had another owner since.
    tenure: u64,
    was_player: bool,
    until: Time,
}

pub(super) struct Users {
    present: BTreeMap<String, PeerId>,
    awaited: BTreeMap<String, Vec<Waiting>>,
    /// No wait ends before this.
    pub(super) due: Time,
}

impl Default for Users {
    fn default() -> Self {
        Self { present: BTreeMap::new(), awaited: BTreeMap::new(), due: Time::NEVER }
    }
}

impl Users {
    pub(super) fn has(&self, user: &str) -> bool {
        self.present.contains_key(user)
    }

    /// Notes that a user's peer has gone, or is another user now.
    pub(super) fn forget(&mut self, user: Option<&str>) {
        user.into_iter().for_each(|user| _ = self.present.remove(user));
    }
}

impl Server {
    /// The user that a peer is: what [`set_user`](Self::set_user) said, or else what its ticket says.
    pub fn user(&self, peer: PeerId) -> Result<Option<&str>> {
        Ok(self.peers.get(peer)?.papers.user())
    }

    /// Says which user a peer is, for a game with a login of its own. Another peer that is this user is disconnected
    /// with [`Reason::Replaced`], and entities that wait for the user pass to this one. If the user is banned, this
    /// peer is disconnected with [`Reason::Banned`] instead.
    pub fn set_user(&mut self, peer: PeerId, user: &str) -> Result<()> {
        check_user(user)?;
        let papers = &mut self.peers.get_mut(peer)?.papers;
        if self.door.banned_users.contains(user) {
            self.put_out(&[peer], &Reason::Banned.into());
        } else {
            self.users.forget(papers.user());
            papers.user = Some(user.to_owned());
            self.claim_user(peer.index());
            self.welcome_back(peer);
        }
        Ok(())
    }

    /// Makes a connection the only one of its user. A player whose game crashed is often back before the old
    /// connection has timed out, and one that is on twice could spend what it has twice.
    pub(super) fn claim_user(&mut self, index: usize) {
        let Some(peer) = self.peers.at_mut(index) else { return };
        let (id, Some(user)) = (peer.id, peer.papers.user().map(str::to_owned)) else { return };
        if let Some(&earlier) = self.users.present.get(&user) {
            self.put_out(&[earlier], &Reason::Replaced.into());
        }
        self.users.present.insert(user, id);
    }

    pub(super) fn welcome_back(&mut self, peer: PeerId) {
        let user = self.peers.get(peer).ok().and_then(|peer| peer.papers.user());
        let mut all = user.and_then(|user| self.users.awaited.remove(user)).unwrap_or_default();
        // Whoever hears that an item has its owner back will look for that owner's player.
        all.sort_by_key(|waiting| !waiting.was_player);
        for waiting in all {
            let Some(index) = self.still_waiting(&waiting) else { continue };
            self.change_owner_and_report(index, Some(peer));
            if waiting.was_player && self.world.viewer(peer).is_ok_and(|viewer| viewer.player.is_none()) {
                _ = self.set_player(peer, Some(waiting.entity));
            }
        }
    }

    /// Deals with the entities of a peer that has just been taken out of the game.
    pub(super) fn see_off(&mut self, peer: PeerId, user: Option<String>) {
        for index in self.owned_children_first(peer).unwrap_or_default() {
            let was_player = self.world.details(index).is_player;
            match (self.world.definition(index).kind.on_leave, &user) {
                (OnLeave::Keep, _) => self.change_owner_and_report(index, None),
                (OnLeave::Wait(time), Some(user)) => {
                    self.change_owner_and_report(index, None);
                    self.lock(index, true);
                    if self.world.definition(index).kind.is_steered_by_owner() {
                        self.world.halt(index);
                    }
                    let (entity, tenure) = (self.world.at(index).id, self.world.details(index).tenure);
                    let waiting = Waiting { entity, tenure, was_player, until: self.now + time };
                    self.users.due = self.users.due.min(waiting.until);
                    self.users.awaited.entry(user.clone()).or_default().push(waiting);
                }
                _ => self.despawn_and_report(index, None),
            }
        }
        self.world.remove_viewer(peer);
    }

    pub(super) fn expire_waits(&mut self, now: Time) {
        let mut expired = Vec::new();
        self.users.awaited.retain(|_, all| {
            expired.extend(all.extract_if(.., |waiting| waiting.until <= now));
            !all.is_empty()
        });
        for waiting in expired {
            self.still_waiting(&waiting).into_iter().for_each(|index| self.despawn_and_report(index, None));
        }
        self.users.due = self.users.awaited.values().flatten().map(|it| it.until).min().unwrap_or(Time::NEVER);
    }

    fn still_waiting(&self, waiting: &Waiting) -> Option<u32> {
        self.world.find(waiting.entity).ok().filter(|&index| self.world.details(index).tenure == waiting.tenure)
    }
}
