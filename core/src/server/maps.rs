//! Maps, and which peer is in which.

use super::{Server, ServerEvent};
use crate::base::{EntityId, Error, MapId, PeerId, Result};
use crate::lockstep::Table;
use crate::replicate::Notice;
use crate::world::MapConfig;

/// Where a peer stands in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerInfo {
    /// The map that it has been sent to.
    pub map: Option<MapId>,
    /// Whether it has said that it has loaded that map.
    pub is_ready: bool,
    /// Its player.
    pub player: Option<EntityId>,
}

impl Server {
    /// Creates an empty map.
    pub fn create_map(&mut self, config: MapConfig) -> Result<MapId> {
        let lockstep = config.lockstep;
        let map = self.world.create_map(config)?;
        if let Some(config) = lockstep {
            let seed = config.seed.unwrap_or_else(|| self.door.random.number());
            self.tables.insert(map, Table::new(config, seed, self.config.tick_rate));
        }
        Ok(map)
    }

    /// Removes a map and despawns its entities. Its peers leave it, and stay connected.
    pub fn remove_map(&mut self, map: MapId) -> Result<()> {
        let mut members: Vec<_> = self.world.members(map)?.collect();
        for peer in self.peers_in(map).collect::<Vec<_>>() {
            self.change_map(peer, None);
        }
        members.sort_by_cached_key(|&index| std::cmp::Reverse(self.world.lineage(index).count()));
        members.into_iter().for_each(|index| self.remove_entity(index));
        self.tables.remove(&map);
        self.world.remove_map(map);
        Ok(())
    }

    /// The maps.
    pub fn maps(&self) -> impl Iterator<Item = MapId> {
        self.world.maps()
    }

    /// A map's settings.
    pub fn map_config(&self, map: MapId) -> Result<&MapConfig> {
        self.world.map_config(map)
    }

    /// Sends a peer to a map, out of any that it was in. It gets the map's entities once it has said that it is ready.
    /// What it owns stays where it is, its player too: bring that along with [`move_entity`](Self::move_entity).
    pub fn enter_map(&mut self, peer: PeerId, map: MapId) -> Result<()> {
        self.world.map_config(map)?;
        self.check_queue(peer)?;
        self.change_map(peer, Some(map));
        Ok(())
    }

    /// Takes a peer out of its map, if it is in one. It stays connected, and keeps what it owns.
    pub fn leave_map(&mut self, peer: PeerId) -> Result<()> {
        if self.world.viewer(peer)?.map.is_some() {
            self.check_queue(peer)?;
            self.change_map(peer, None);
        }
        Ok(())
    }

    /// A peer's map, its readiness and its player.
    pub fn peer_info(&self, peer: PeerId) -> Result<PeerInfo> {
        let viewer = self.world.viewer(peer)?;
        Ok(PeerInfo {
            map: viewer.map,
            is_ready: viewer.is_ready,
            player: viewer.player.map(|it| self.world.at(it).id),
        })
    }

    pub(super) fn peers_in(&self, map: MapId) -> impl Iterator<Item = PeerId> {
        self.world.viewers().filter(move |viewer| viewer.map == Some(map)).map(|viewer| viewer.peer)
    }

    /// A client can be ready for a map that it has been sent on from meanwhile.
    pub(super) fn on_ready(&mut self, peer: PeerId, visit: u64) {
        let is_present = self.peers.get(peer).is_ok_and(|peer| peer.role.visits == visit);
        let waiting = self.world.viewer(peer).ok().filter(|viewer| is_present && !viewer.is_ready);
        if let Some(map) = waiting.and_then(|viewer| viewer.map) {
            self.world.place_viewer(peer, Some(map), true);
            self.at_table_of(peer, |table, _| table.on_ready(peer));
            self.deferred.push(self.id, ServerEvent::Ready { peer, map });
            self.publish_roster(peer);
        }
    }

    fn check_queue(&self, peer: PeerId) -> Result<()> {
        if self.peers.get(peer)?.connection.is_queue_full() { Err(Error::QueueFull) } else { Ok(()) }
    }

    fn change_map(&mut self, id: PeerId, map: Option<MapId>) {
        self.catch_up(id);
        self.at_table_of(id, |table, outside| table.leave(id, outside));
        let config = map.and_then(|map| self.world.map_config(map).ok()).cloned();
        let has_player = self.world.viewer(id).is_ok_and(|viewer| viewer.player.is_some());
        let entering = map.zip(config).map(|(map, config)| Notice::EnterMap(map, has_player, config));
        self.notify(id, &entering.unwrap_or(Notice::LeaveMap));
        let Ok(peer) = self.peers.get_mut(id) else { return };
        peer.view.clear(peer.connection.control_end());
        peer.role.visits += 1;
        if let Some(table) = map.and_then(|map| self.tables.get_mut(&map)) {
            table.enter(id, peer.role.visits);
        }
        // The next map may hide secrets in the groups that this one has open.
        peer.role.own_groups.drain(..).for_each(|group| _ = self.world.switch_group(id, group, false));
        self.world.place_viewer(id, map, false);
        self.publish_roster(id);
    }
}
