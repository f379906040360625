//! The server's calls for maps, entities and who is where.

use super::Server;
use super::peer::Peer;
use crate::base::{EntityId, Error, MapId, PeerId, Result};
use crate::replicate::Control;
use crate::world::{MapConfig, Pose, World};

impl Server {
    /// Creates an empty map.
    pub fn create_map(&mut self, config: MapConfig) -> Result<MapId> {
        self.world.create_map(config)
    }

    /// A map's settings.
    pub fn map_config(&self, map: MapId) -> Result<MapConfig> {
        self.world.map_config(map).copied()
    }

    /// A map's entities, in no particular order.
    pub fn entities(&self, map: MapId) -> Result<impl Iterator<Item = EntityId>> {
        self.world.entities_of(map)
    }

    /// Creates an entity that the server moves.
    pub fn spawn(&mut self, map: MapId, pose: Pose) -> Result<EntityId> {
        self.world.spawn(map, None, &pose)
    }

    /// Removes an entity. An avatar goes only with [`leave_map`](Self::leave_map), or with its peer.
    pub fn despawn(&mut self, entity: EntityId) -> Result<()> {
        if self.world.get(entity)?.owner.is_some() {
            return Err(Error::InvalidOperation("an avatar cannot be despawned; make its peer leave the map"));
        }
        self.world.despawn(entity)
    }

    /// Moves an entity. When a peer owns it, that peer is told too, and its moves from before are dropped.
    #[inline]
    pub fn set_pose(&mut self, entity: EntityId, pose: Pose) -> Result<()> {
        self.world.set_pose(entity, &pose)
    }

    /// An entity's pose at its map's precision: exactly what the clients get.
    pub fn pose(&self, entity: EntityId) -> Result<Pose> {
        self.world.pose(entity)
    }

    /// The peer that owns an entity, or `None` for the server.
    pub fn owner(&self, entity: EntityId) -> Result<Option<PeerId>> {
        Ok(self.world.get(entity)?.owner)
    }

    /// Puts a peer into a map, and returns its avatar: a new entity at `pose`, which the peer owns and sees from.
    /// It leaves the map that it was in.
    pub fn enter_map(&mut self, peer: PeerId, map: MapId, pose: Pose) -> Result<EntityId> {
        let peer = self.peers.get_mut(peer)?;
        let config = *self.world.map_config(map)?;
        check_room(peer)?;
        let avatar = self.world.spawn(map, Some(peer.id), &pose)?;
        change_map(peer, &mut self.world, Control::EnterMap { map, avatar, config })?;
        peer.avatar = Some(avatar);
        Ok(avatar)
    }

    /// Takes a peer out of its map, if it is in one, and despawns its avatar. It stays connected.
    pub fn leave_map(&mut self, peer: PeerId) -> Result<()> {
        let peer = self.peers.get_mut(peer)?;
        if peer.avatar.is_none() {
            return Ok(());
        }
        check_room(peer)?;
        change_map(peer, &mut self.world, Control::LeaveMap)
    }

    /// A peer's avatar, or `None` when it is in no map.
    pub fn avatar(&self, peer: PeerId) -> Result<Option<EntityId>> {
        Ok(self.peers.get(peer)?.avatar)
    }

    /// The entities that a peer has been told of as of the last flush, in no particular order.
    pub fn view(&self, peer: PeerId) -> Result<impl Iterator<Item = EntityId>> {
        Ok(self.peers.get(peer)?.view.entities().map(|index| self.world.at(index).id))
    }
}

fn check_room(peer: &Peer) -> Result<()> {
    if peer.connection.control_room() < Control::MAX_BYTES { Err(Error::QueueFull) } else { Ok(()) }
}

fn change_map(peer: &mut Peer, world: &mut World, message: Control) -> Result<()> {
    peer.view.clear(message.send(&mut peer.connection));
    peer.avatar.take().map_or(Ok(()), |avatar| world.despawn(avatar))
}
