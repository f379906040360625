//! Changes of who sees what.

use tickwire::*;

use crate::game::Game;
use crate::rules;
use crate::tally::trace;

impl Game {
    pub(super) fn set_visibility(&mut self) -> Option<()> {
        let id = self.some_entity()?;
        let visibility = self.dice.pick([Visibility::Distance, Visibility::Always, Visibility::Owner])?;
        server!(self.set_visibility(id, visibility));
        self.model.entity(id).visibility = visibility;
        Some(())
    }

    pub(super) fn set_group(&mut self) -> Option<()> {
        let (id, group) = (self.some_entity()?, self.dice.pick([0, 0, 1, 2, 3])?);
        server!(self.set_group(id, group));
        self.model.entity(id).group = group;
        Some(())
    }

    pub(super) fn switch_group(&mut self) -> Option<()> {
        let (peer, group, is_on) = (self.some_peer()?, self.dice.pick(1..=3)?, !self.dice.one_in(3));
        server!(self.switch_group(peer, group, is_on));
        self.model.switch_group(peer, group, is_on);
        Some(())
    }

    pub(super) fn set_override(&mut self) -> Option<()> {
        let (peer, id) = (self.some_peer()?, self.some_entity()?);
        let is_shown = self.dice.pick([None, Some(false), Some(true)])?;
        self.override_with(peer, id, is_shown)
    }

    /// Hides an entity and shows it again within a tick, with a call and a write in between.
    pub(super) fn blink(&mut self) -> Option<()> {
        let (peer, id) = (self.some_peer()?, self.some_entity()?);
        let before = self.model.peers[&peer].overrides.get(&id).copied();
        self.override_with(peer, id, Some(false));
        self.model.observe();
        self.call();
        self.write();
        self.override_with(peer, id, before)
    }

    fn override_with(&mut self, peer: PeerId, id: EntityId, is_shown: Option<bool>) -> Option<()> {
        server!(self.set_override(peer, id, is_shown));
        self.model.peer(peer).overrides.remove(&id);
        self.model.peer(peer).overrides.extend(is_shown.map(|is_shown| (id, is_shown)));
        Some(())
    }

    pub(super) fn set_view_centre(&mut self) -> Option<()> {
        let centres = [Centre::Player, Centre::Entity(self.some_entity()?), Centre::Point(self.dice.point(24))];
        let (peer, centre) = (self.some_peer()?, self.dice.pick(centres)?);
        server!(self.set_view_centre(peer, centre));
        self.model.adjust(peer, |peer| peer.follows = centre);
        Some(())
    }

    pub(super) fn set_view_radius(&mut self) -> Option<()> {
        let (peer, kind) = (self.some_peer()?, self.dice.pick(rules::kinds()).filter(|_| self.dice.one_in(2)));
        let metres = self.dice.pick([None, Some(8.3), Some(19.3), Some(40.3)])?;
        server!(self.set_view_radius(peer, kind, metres));
        self.model.adjust(peer, |peer| {
            peer.radii.remove(&kind);
            peer.radii.extend(metres.map(|metres| (kind, metres)));
        });
        Some(())
    }
}
