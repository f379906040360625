//! The model's own rule for who sees what.

use std::collections::BTreeSet;

use tickwire::*;

use crate::model::{Model, Peer};
use crate::rules::{self, MARGIN, OPEN_GROUP};

impl Model {
    /// The rule, for a peer that has the entities `in_view` already.
    pub fn sees(&self, viewer: PeerId, id: EntityId, in_view: &BTreeSet<EntityId>) -> bool {
        let (peer, Some(entity)) = (&self.peers[&viewer], self.entities.get(&id)) else { return false };
        let state = &entity.state;
        if !peer.is_ready || peer.map != Some(state.map) {
            return false;
        }
        if state.parent.is_some_and(|parent| !self.sees(viewer, parent, in_view)) {
            return false;
        }
        if let Some(&is_shown) = peer.overrides.get(&id) {
            return is_shown;
        }
        if state.owner == Some(viewer) {
            return true;
        }
        if entity.visibility == Visibility::Owner || (entity.group != 0 && !peer.groups.contains(&entity.group)) {
            return false;
        }
        let radius =
            [peer.radii.get(&Some(state.kind)), rules::kind(state.kind).view_radius.as_ref(), peer.radii.get(&None)];
        let radius = radius.into_iter().flatten().next().unwrap_or(&self.maps[&state.map]);
        let reach = radius * if in_view.contains(&id) { 1.0 + MARGIN } else { 1.0 };
        entity.visibility == Visibility::Always
            || state.parent.is_some()
            || peer.carrier == Some(id)
            || state.pose.position.distance(peer.centre) <= reach
    }

    pub fn may_see(&self, peer: PeerId, id: EntityId) -> bool {
        self.sees(peer, id, &self.peers[&peer].maybe_in_view)
    }

    pub fn must_see(&self, peer: PeerId, id: EntityId) -> bool {
        self.sees(peer, id, &self.peers[&peer].surely_in_view)
    }

    pub fn recentre(&mut self, id: PeerId) {
        let centre = match self.peers[&id].follows {
            Centre::Point(point) if self.peers[&id].is_ready => Some(point),
            _ => self.followed(id).map(|entity| self.map_pose(entity).position),
        };
        self.peer(id).centre = centre.unwrap_or(self.peers[&id].centre);
        self.find_carrier(id);
    }

    pub fn find_carrier(&mut self, id: PeerId) {
        self.peer(id).carrier = self.followed(id).and_then(|entity| self.lineage(entity).skip(1).last());
    }

    fn followed(&self, id: PeerId) -> Option<EntityId> {
        let peer = &self.peers[&id];
        let followed = match peer.follows {
            Centre::Player => self.player(id),
            Centre::Entity(entity) => Some(entity),
            _ => None,
        };
        followed.filter(|it| peer.is_ready && self.entities.get(it).is_some_and(|it| Some(it.state.map) == peer.map))
    }

    /// Changes a setting of a peer's view, which also takes the view to where its centre is now.
    pub fn adjust(&mut self, id: PeerId, change: impl FnOnce(&mut Peer)) {
        change(self.peer(id));
        self.recentre(id);
    }

    pub fn switch_group(&mut self, id: PeerId, group: u32, is_on: bool) {
        self.peer(id).has_own_group &= group != OPEN_GROUP;
        self.adjust(id, |peer| _ = if is_on { peer.groups.insert(group) } else { peer.groups.remove(&group) });
    }

    pub fn switch_own_group(&mut self, id: PeerId, is_on: bool) {
        let is_servers = self.peers[&id].groups.contains(&OPEN_GROUP) && !self.peers[&id].has_own_group;
        self.switch_group(id, OPEN_GROUP, is_on);
        self.peer(id).has_own_group = is_on && !is_servers;
    }

    /// Notes what each peer may know at this moment.
    pub fn observe(&mut self) {
        self.observe_only(&self.find(|_| true));
    }

    pub fn observe_only(&mut self, ids: &[EntityId]) {
        self.is_still = false;
        for peer in self.present() {
            for id in ids {
                let may = self.may_see(peer, *id);
                let is_in_doubt = !may || (self.peers[&peer].surely_in_view.contains(id) && !self.must_see(peer, *id));
                let peer = self.peers.get_mut(&peer).unwrap();
                if may {
                    peer.maybe_in_view.insert(*id);
                    peer.shown.add(*id, &self.entities[id]);
                } else if peer.maybe_in_view.contains(id) {
                    peer.shown.add_if_shown_again(*id, &self.entities[id]);
                }
                if is_in_doubt {
                    peer.surely_in_view.remove(id);
                }
            }
        }
    }

    pub fn flush(&mut self) {
        if self.is_still {
            return;
        }
        self.present().into_iter().for_each(|peer| self.recentre(peer));
        self.observe();
        for id in self.present() {
            let staying = self.peers[&id].maybe_in_view.iter().copied().filter(|&it| self.may_see(id, it)).collect();
            self.peer(id).maybe_in_view = staying;
            self.peer(id).shown.end_tick();
        }
        self.is_still = true;
    }
}
