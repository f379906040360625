//! The server's maps and entities.

use slab::Slab;

use super::spatial::{Place, Spatial};
use super::tuner::Tuner;
use super::{MapConfig, Plane, Pose, Quantised, Quantiser, Shape, State};
use crate::base::{EntityId, Error, Generations, MapId, PeerId, Result, Tick};
use crate::wire::prefetch;

const MAX_MAPS: usize = 65_536;

pub(crate) struct Entity {
    pub(crate) id: EntityId,
    pub(crate) owner: Option<PeerId>,
    pub(crate) state: State,
    /// The tick at which the server last set the pose. An owner's move counts only if it names this epoch, so moves
    /// that were on their way when the server stepped in cannot undo what it did.
    pub(crate) epoch: Tick,
    /// One more than the newest packet that the owner moved it with.
    pub(crate) moved_end: u64,
    map: u32,
    /// It is gone, and keeps its index until every view has let go of it.
    despawned: bool,
    pub(super) place: Place,
    tuner: Tuner,
}

struct Map {
    id: MapId,
    config: MapConfig,
    quantiser: Quantiser,
    spatial: Spatial,
}

/// Entities are addressed by id from outside, and by index within a tick.
pub(crate) struct World {
    tick_rate: u32,
    /// The tick that is being prepared, or sent.
    tick: Tick,
    maps: Slab<Map>,
    map_ids: Generations,
    entities: Slab<Entity>,
    entity_ids: Generations,
    /// One bit for each index, set when the entity has changed in this tick.
    changed: Vec<u64>,
    despawned: Vec<usize>,
}

impl World {
    pub(crate) fn new(tick_rate: u32) -> Self {
        Self {
            tick_rate,
            tick: Tick(1),
            maps: Slab::new(),
            map_ids: Generations::default(),
            entities: Slab::new(),
            entity_ids: Generations::default(),
            changed: Vec::new(),
            despawned: Vec::new(),
        }
    }

    pub(crate) fn tick(&self) -> Tick {
        self.tick
    }

    pub(crate) fn create_map(&mut self, config: MapConfig) -> Result<MapId> {
        config.validate()?;
        if self.maps.len() == MAX_MAPS {
            return Err(Error::LimitReached { what: "maps", limit: MAX_MAPS });
        }
        let id = MapId::from_bits(self.map_ids.issue(self.maps.vacant_key()));
        let quantiser = Quantiser::new(&config, self.tick_rate);
        self.maps.insert(Map { id, config, quantiser, spatial: Spatial::new(&config) });
        Ok(id)
    }

    pub(crate) fn map_config(&self, map: MapId) -> Result<&MapConfig> {
        Ok(&self.map(map)?.config)
    }

    pub(crate) fn entities_of(&self, map: MapId) -> Result<impl Iterator<Item = EntityId>> {
        Ok(self.map(map)?.spatial.entities().map(|index| self.at(index).id))
    }

    pub(crate) fn spawn(&mut self, map: MapId, owner: Option<PeerId>, pose: &Pose) -> Result<EntityId> {
        let pose = self.map(map)?.quantiser.quantise(pose)?;
        let index = self.entities.vacant_key();
        if index == Generations::CAPACITY {
            return Err(Error::LimitReached { what: "entities", limit: Generations::CAPACITY });
        }
        let id = EntityId::from_bits(self.entity_ids.issue(index));
        let Map { quantiser, spatial, .. } = &mut self.maps[map.index()];
        self.entities.insert(Entity {
            id,
            owner,
            state: State { pose, shape: Shape::STILL, taken: self.tick },
            epoch: self.tick,
            moved_end: 0,
            map: map.index() as u32,
            despawned: false,
            place: spatial.insert(index as u32, quantiser.position(&pose)),
            tuner: Tuner::NEW,
        });
        self.changed.resize(self.changed.len().max(index / 64 + 1), 0);
        self.changed[index / 64] |= 1 << (index % 64);
        Ok(id)
    }

    pub(crate) fn despawn(&mut self, id: EntityId) -> Result<()> {
        let &Entity { map, place, .. } = self.get(id)?;
        self.maps[map as usize].spatial.remove(place, &mut self.entities);
        self.entities[id.index()].despawned = true;
        self.despawned.push(id.index());
        Ok(())
    }

    #[inline]
    pub(crate) fn get(&self, id: EntityId) -> Result<&Entity> {
        match self.entities.get(id.index()) {
            Some(entity) if entity.id == id && !entity.despawned => Ok(entity),
            _ => Err(Error::UnknownEntity(id)),
        }
    }

    #[inline]
    pub(crate) fn at(&self, index: u32) -> &Entity {
        &self.entities[index as usize]
    }

    /// One bit for each index, set when the entity has changed in this tick.
    pub(crate) fn changed(&self) -> &[u64] {
        &self.changed
    }

    pub(crate) fn quantiser(&self, entity: &Entity) -> &Quantiser {
        &self.maps[entity.map as usize].quantiser
    }

    pub(crate) fn pose(&self, id: EntityId) -> Result<Pose> {
        let entity = self.get(id)?;
        Ok(self.quantiser(entity).restore(&entity.state.pose))
    }

    /// The server's own move, which binds the entity's owner too.
    #[inline]
    pub(crate) fn set_pose(&mut self, id: EntityId, pose: &Pose) -> Result<()> {
        let entity = self.get(id)?;
        let pose = self.quantiser(entity).quantise(pose)?;
        // An owner may have moved on from the pose that the server has, so it is told even when that is unchanged.
        if pose != entity.state.pose || entity.owner.is_some() {
            self.impose(id, pose);
        }
        Ok(())
    }

    /// Starts a new epoch of a live entity at `pose`.
    #[inline]
    pub(crate) fn impose(&mut self, id: EntityId, pose: Quantised) {
        self.entities[id.index()].epoch = self.tick;
        self.change(id.index(), pose);
    }

    /// The move of a live entity by its owner, from packet `number`.
    pub(crate) fn accept_move(&mut self, id: EntityId, pose: Quantised, number: u64) -> bool {
        let entity = &mut self.entities[id.index()];
        entity.moved_end = number + 1;
        let moved = pose != entity.state.pose;
        if moved {
            self.change(id.index(), pose);
        }
        moved
    }

    #[inline]
    fn change(&mut self, index: usize, pose: Quantised) {
        let Entity { state, tuner, place, map, .. } = &mut self.entities[index];
        let span = state.span_to(self.tick);
        if tuner.wants(span, self.tick.0 + index as u64) {
            state.shape = tuner.observe(state.shape, &state.residuals(&pose, span), span);
        }
        (state.pose, state.taken) = (pose, self.tick);
        self.changed[index / 64] |= 1 << (index % 64);
        let Map { quantiser, spatial, .. } = &mut self.maps[*map as usize];
        spatial.relocate(place, quantiser.position(&pose));
    }

    /// Appends the indexes of the entities that are in view from `centre`, itself included.
    pub(crate) fn find_near(&self, centre: EntityId, found: &mut Vec<u32>) {
        let entity = &self.entities[centre.index()];
        let Map { config, quantiser, spatial, .. } = &self.maps[entity.map as usize];
        spatial.query(quantiser.position(&entity.state.pose), config.view_radius, found);
    }

    pub(crate) fn prefetch(&self, id: EntityId) {
        self.entities.get(id.index()).into_iter().for_each(prefetch);
    }

    /// A key that sorts entities by map, and then in strips across it, so that those with similar views are adjacent.
    pub(crate) fn locality(&self, id: EntityId) -> (u32, i32, i32) {
        let entity = &self.entities[id.index()];
        let (config, [x, y, z]) = (&self.maps[entity.map as usize].config, entity.state.pose.position);
        let across = if config.plane == Plane::Xy { y } else { z };
        (entity.map, (across as f32 * config.position_precision / (2.0 * config.view_radius)) as i32, x)
    }

    /// Comes before the views of a tick are found.
    pub(crate) fn begin_flush(&mut self) {
        for (_, map) in &mut self.maps {
            map.spatial.refresh(self.tick, &mut self.entities);
        }
    }

    /// Comes after every view has been updated, and so has dropped the despawned entities.
    pub(crate) fn end_flush(&mut self) {
        for index in self.despawned.drain(..) {
            self.entities.remove(index);
        }
        self.changed.fill(0);
        self.tick = self.tick.next();
    }

    fn map(&self, id: MapId) -> Result<&Map> {
        self.maps.get(id.index()).filter(|map| map.id == id).ok_or(Error::UnknownMap(id))
    }
}
