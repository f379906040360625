//! Spawning, despawning, moving and attaching entities.

use super::{Server, ServerEvent};
use crate::base::{Denial, EntityId, MapId, PeerId, Result};
use crate::world::{ChildPose, EntityInfo, FIRST_VERSION, Limits, Pose, Spawn};

impl Server {
    /// Creates an entity in a map.
    pub fn spawn(&mut self, map: MapId, spawn: Spawn) -> Result<EntityId> {
        let seed = self.world.seed(&spawn)?;
        let used_predictions =
            spawn.replaces.map(|(peer, predicted)| self.check_prediction(peer, predicted)).transpose()?;
        let index = self.world.spawn(map, seed, spawn.replaces.map(|(_, predicted)| predicted))?;
        if let Some(((peer, _), used_predictions)) = spawn.replaces.zip(used_predictions) {
            self.peers.get_mut(peer)?.role.used_predictions = used_predictions;
            let audience = self.audience_of(peer);
            self.tell(audience, |_, composer| _ = composer.sees(index) && composer.show(index));
        }
        Ok(self.world.at(index).id)
    }

    /// Removes an entity. Its children stay where they are, with no parent.
    pub fn despawn(&mut self, entity: EntityId) -> Result<()> {
        self.remove_entity(self.world.find(entity)?);
        Ok(())
    }

    /// Despawns all that a peer owns, and returns how many entities that was.
    pub fn despawn_owned(&mut self, peer: PeerId) -> Result<usize> {
        let owned = self.owned_children_first(peer)?;
        owned.iter().for_each(|&index| self.remove_entity(index));
        Ok(owned.len())
    }

    /// A map's entities, in no particular order.
    pub fn entities(&self, map: MapId) -> Result<impl Iterator<Item = EntityId>> {
        Ok(self.world.members(map)?.map(|index| self.world.at(index).id))
    }

    /// The entity of a map that has this scene key.
    pub fn scene_entity(&self, map: MapId, key: u64) -> Result<Option<EntityId>> {
        self.world.scene_entity(map, key)
    }

    /// An entity's kind, map, owner and parent.
    pub fn entity_info(&self, entity: EntityId) -> Result<EntityInfo> {
        Ok(self.world.info(self.world.find(entity)?))
    }

    /// Moves an entity. When its owner moves it too, that peer is told, and its moves from before are dropped.
    #[inline]
    pub fn set_pose(&mut self, entity: EntityId, pose: Pose) -> Result<()> {
        self.world.set_pose(entity, &pose, false)
    }

    /// Moves an entity so that nobody sees it on the way there.
    pub fn teleport(&mut self, entity: EntityId, pose: Pose) -> Result<()> {
        self.world.set_pose(entity, &pose, true)
    }

    /// One of an entity's child poses, by its index in the kind.
    pub fn child_pose(&self, entity: EntityId, child: usize) -> Result<ChildPose> {
        self.world.child_pose(self.world.find(entity)?, child)
    }

    /// Sets a child pose. It is a part of the entity's pose, and binds an owner as [`set_pose`](Self::set_pose) does.
    pub fn set_child_pose(&mut self, entity: EntityId, child: usize, pose: ChildPose) -> Result<()> {
        self.world.set_child_pose(self.world.find(entity)?, child, &pose)
    }

    /// Sets how fast and where an entity's owner may move it. A move beyond that is denied, and the owner is put back.
    pub fn set_limits(&mut self, entity: EntityId, limits: Limits) -> Result<()> {
        self.world.set_limits(self.world.find(entity)?, limits)
    }

    /// An entity's pose at its kind's precision: exactly what the clients get. A child's is relative to its parent.
    pub fn pose(&self, entity: EntityId) -> Result<Pose> {
        Ok(self.world.pose(self.world.find(entity)?))
    }

    /// Where an entity is in its map, whatever it is attached to.
    pub fn map_pose(&self, entity: EntityId) -> Result<Pose> {
        Ok(self.world.map_pose(self.world.find(entity)?))
    }

    /// Attaches an entity to a parent in the same map, or to none, at a pose relative to that. With no pose, it stays
    /// where it is.
    pub fn set_parent(&mut self, entity: EntityId, parent: Option<EntityId>, pose: Option<Pose>) -> Result<()> {
        let parent = parent.map(|parent| self.world.find(parent)).transpose()?;
        self.attach(self.world.find(entity)?, parent, pose.as_ref())
    }

    /// The entities that are attached to one.
    pub fn children(&self, entity: EntityId) -> Result<impl Iterator<Item = EntityId>> {
        Ok(self.world.details(self.world.find(entity)?).children.iter().map(|&child| self.world.at(child).id))
    }

    /// Moves an entity away from any parent and, with its descendants, to a pose in a map. They keep their ids, owners,
    /// variables and buffered calls. They lose their scene keys, since the other map's level does not have them.
    pub fn move_entity(&mut self, entity: EntityId, map: MapId, pose: Pose) -> Result<()> {
        let index = self.world.find(entity)?;
        if self.world.map_of(index) == map {
            return self.attach(index, None, Some(&pose));
        }
        self.world.check_arrival(index, map, &pose)?;
        let family = self.world.family(index);
        family.iter().for_each(|&member| self.publish_last_writes(member));
        let audience = self.neighbours(index);
        let outcome = self.world.transfer(index, map, &pose);
        self.tell(audience, |_, composer| composer.refresh(index, &family));
        outcome
    }

    pub(super) fn attach(&mut self, index: u32, parent: Option<u32>, pose: Option<&Pose>) -> Result<()> {
        self.world.set_parent(index, parent, pose)?;
        let (audience, family) = (self.neighbours(index), self.world.family(index));
        self.tell(audience, |_, composer| composer.refresh(index, &family));
        Ok(())
    }

    /// Despawns an entity for a cause other than the game's own call, which it therefore has to be told of.
    pub(super) fn despawn_and_report(&mut self, index: u32, peer: Option<PeerId>) {
        let entity = self.world.at(index);
        self.deferred.push(self.id, ServerEvent::Despawned { entity: entity.id, kind: entity.kind, peer });
        self.remove_entity(index);
    }

    pub(super) fn remove_entity(&mut self, index: u32) {
        while let Some(&child) = self.world.details(index).children.last() {
            self.attach(child, None, None).expect("any entity can stay where it is, with no parent");
            let event = ServerEvent::ParentChanged { entity: self.world.at(child).id, parent: None, peer: None };
            self.deferred.push(self.id, event);
        }
        if let Some(spawner) = self.world.details(index).spawner.and_then(|peer| self.peers.get_mut(peer).ok()) {
            spawner.role.spawned -= 1;
        }
        self.publish_last_writes(index);
        let (audience, entity) = (self.observers(index), self.world.at(index).id);
        self.world.despawn(index);
        self.tell(audience, |_, composer| composer.hide(&[index]));
        self.end_requests(entity, None, Denial::UnknownEntity);
    }

    /// No flush will find an entity in the views that it is about to be taken out of.
    fn publish_last_writes(&mut self, index: u32) {
        if self.world.details(index).version > FIRST_VERSION {
            self.publish(index, None);
        }
    }

    /// So that despawning them in turn detaches none of them first.
    pub(super) fn owned_children_first(&self, peer: PeerId) -> Result<Vec<u32>> {
        let mut owned: Vec<_> = self.world.viewer(peer)?.owned.as_slice().iter().copied().rev().collect();
        owned.sort_by_key(|&index| std::cmp::Reverse(self.world.lineage(index).count()));
        Ok(owned)
    }
}
