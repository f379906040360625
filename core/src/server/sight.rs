//! The server's calls that decide who sees what. Views follow them at the next flush, and calls at once.

use super::Server;
use crate::base::{EntityId, PeerId, Result};
use crate::schema::{KindId, Visibility, check_view_radius};
use crate::world::Centre;

impl Server {
    /// The entities that a peer has been told of, in no particular order.
    pub fn view(&self, peer: PeerId) -> Result<impl Iterator<Item = EntityId>> {
        Ok(self.peers.get(peer)?.view.entities().map(|index| self.world.at(index).id))
    }

    /// Whether the rules let a peer see an entity now.
    pub fn is_visible(&self, peer: PeerId, entity: EntityId) -> Result<bool> {
        let view = &self.peers.get(peer)?.view;
        Ok(self.world.is_visible(peer.index(), self.world.find(entity)?, &|root| view.contains(root)))
    }

    /// Sets who sees one entity, in place of what its kind says.
    pub fn set_visibility(&mut self, entity: EntityId, visibility: Visibility) -> Result<()> {
        let index = self.world.find(entity)?;
        self.world.set_visibility(index, visibility, self.world.at(index).group);
        Ok(())
    }

    /// Puts an entity into a group, or with 0 into none. Then only peers that have the group switched on can see it.
    pub fn set_group(&mut self, entity: EntityId, group: u32) -> Result<()> {
        let index = self.world.find(entity)?;
        self.world.set_visibility(index, self.world.at(index).visibility, group);
        Ok(())
    }

    /// Switches a group on or off for a peer. All are off at first, and what the server sets outlasts a change of map.
    pub fn switch_group(&mut self, peer: PeerId, group: u32, is_on: bool) -> Result<()> {
        self.world.switch_group(peer, group, is_on)?;
        self.peers.get_mut(peer)?.role.own_groups.retain(|&own| own != group);
        Ok(())
    }

    /// Shows an entity to one peer in its map, or hides it, whatever the other rules say. `None` ends that. A child
    /// that is shown still needs its parent to be seen.
    pub fn set_override(&mut self, peer: PeerId, entity: EntityId, is_shown: Option<bool>) -> Result<()> {
        self.world.set_override(peer, self.world.find(entity)?, is_shown)
    }

    /// Centres a peer's view on its player, on any entity or on a point.
    pub fn set_view_centre(&mut self, peer: PeerId, centre: Centre) -> Result<()> {
        self.world.set_centre(peer, centre)
    }

    /// Sets how many metres a peer sees: entities of one kind or, with no kind, of all that have no radius of their
    /// own. With no radius, the setting is taken back.
    pub fn set_view_radius(&mut self, peer: PeerId, kind: Option<KindId>, metres: Option<f32>) -> Result<()> {
        kind.map(|kind| self.world.schema.kind(kind)).transpose()?;
        metres.map_or(Ok(()), check_view_radius)?;
        self.world.set_radius(peer, kind, metres)
    }
}
