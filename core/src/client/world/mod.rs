//! The part of the world that a client has: its map, the entities in view, and what it has done to them itself.

mod acting;
mod batches;
mod notices;
mod replica;
mod writing;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

pub(super) use self::replica::Replica;
use super::{ClientEvent, ClientEvents};
use crate::base::{ClientId, EntityId, Error, IdRange, MapId, PeerId, Result};
use crate::link::Terms;
use crate::replicate::{Gate, MAX_VIEW, Mirror, RosterLine, Steering};
use crate::schema::{Definition, Schema};
use crate::wire::BitBuffer;
use crate::world::{MAX_DEPTH, MapConfig, Pose, Quantised, Quantiser, Workspace};

/// Where a client's events go.
pub(super) struct Sink<'a>(pub(super) ClientId, pub(super) &'a mut ClientEvents);

impl Sink<'_> {
    #[inline]
    pub(super) fn push(&mut self, event: ClientEvent<'static>) {
        self.1.push(self.0, event);
    }

    fn push_built(&mut self, event: ClientEvent<'static>, build: impl FnOnce(&mut Vec<u8>)) {
        self.1.push_built(self.0, event, build);
    }
}

pub(super) struct Place {
    pub(super) map: MapId,
    pub(super) config: MapConfig,
    pub(super) is_ready: bool,
}

pub(super) struct LocalWorld {
    pub(super) peer: PeerId,
    pub(super) tick_rate: u32,
    pub(super) schema: Schema,
    /// By kind.
    quantisers: Vec<Quantiser>,
    pub(super) place: Option<Place>,
    /// How many changes of map and how many batches the server has sent.
    visits: u64,
    batches: u64,
    pub(super) entities: BTreeMap<EntityId, Replica>,
    /// Those that have left since the last flush. The events from before that may not have been read yet.
    departed: FxHashMap<EntityId, Replica>,
    pub(super) scene: BTreeMap<u64, EntityId>,
    pub(super) player: Option<EntityId>,
    pub(super) roster: BTreeMap<PeerId, RosterLine>,
    pub(super) mirror: Mirror,
    pub(super) steering: Steering,
    gate: Gate,
    ids: IdRange,
    /// The entities with writes that are not queued yet, and the owned ones with unreliable variables.
    dirty: Vec<EntityId>,
    streaming: BTreeSet<EntityId>,
    /// Where in channel 0 the last flush's writes end.
    written: u64,
    pub(super) calls_dropped: u64,
    /// The entities that the batch in hand has bound, and has not raised events for yet.
    entering: Vec<EntityId>,
    workspace: Workspace,
    out: BitBuffer,
}

impl LocalWorld {
    pub(super) fn new(terms: &Terms, schema: Schema) -> Self {
        Self {
            peer: terms.peer,
            tick_rate: terms.tick_rate,
            quantisers: Quantiser::for_kinds(&schema, terms.tick_rate),
            schema,
            place: None,
            visits: 0,
            batches: 0,
            entities: BTreeMap::new(),
            departed: FxHashMap::default(),
            scene: BTreeMap::new(),
            player: None,
            roster: BTreeMap::new(),
            mirror: Mirror::default(),
            steering: Steering::default(),
            gate: Gate::default(),
            ids: IdRange::new(terms.id_range),
            dirty: Vec::new(),
            streaming: BTreeSet::new(),
            written: 0,
            calls_dropped: 0,
            entering: Vec::new(),
            workspace: Workspace::default(),
            out: BitBuffer::default(),
        }
    }

    /// An entity in view, or one that has just left, to read from.
    pub(super) fn recent(&self, entity: EntityId) -> Result<&Replica> {
        self.entities.get(&entity).or_else(|| self.departed.get(&entity)).ok_or(Error::UnknownEntity(entity))
    }

    pub(super) fn pose(&self, entity: EntityId) -> Result<Pose> {
        let replica = self.recent(entity)?;
        Ok(self.quantisers[replica.kind.index()].restore(&self.steps(entity, replica)))
    }

    pub(super) fn map_pose(&self, entity: EntityId) -> Result<Pose> {
        let parent = |entity| self.recent(entity).ok()?.parent;
        let mut ancestors = std::iter::successors(parent(entity), |&ancestor| parent(ancestor)).take(MAX_DEPTH);
        ancestors.try_fold(self.pose(entity)?, |pose, ancestor| Ok(pose.within(&self.pose(ancestor)?)))
    }

    fn steps(&self, entity: EntityId, replica: &Replica) -> Quantised {
        let servers = || replica.slot.and_then(|slot| self.mirror.slot(slot)).map_or(replica.pose, |slot| slot.pose);
        self.steering.get(entity).map_or_else(servers, |own| own.pose)
    }

    fn get(&self, entity: EntityId) -> Result<&Replica> {
        self.entities.get(&entity).ok_or(Error::UnknownEntity(entity))
    }

    fn get_mut(&mut self, entity: EntityId) -> Result<&mut Replica> {
        self.entities.get_mut(&entity).ok_or(Error::UnknownEntity(entity))
    }

    fn definition(&self, replica: &Replica) -> &Definition {
        &self.schema.definitions()[replica.kind.index()]
    }

    fn raise_entered(&self, entity: EntityId, sink: &mut Sink) {
        let (Ok(replica), Ok(pose)) = (self.get(entity), self.pose(entity)) else { return };
        let Replica { kind, standing, parent, scene_key, tick, .. } = *replica;
        let (owner, is_player, values) = (standing.owner, standing.is_player, Default::default());
        let event = ClientEvent::Entered { entity, kind, owner, is_player, parent, scene_key, pose, tick, values };
        sink.push_built(event, |payload| replica.variables.store(payload));
    }

    /// Takes up whether an entity is the client's player now.
    fn review_player(&mut self, entity: EntityId, sink: &mut Sink) {
        let is_own_player = |it: &Replica| it.standing.is_player && it.standing.owner == Some(self.peer);
        let is_player = self.get(entity).is_ok_and(is_own_player);
        if is_player != (self.player == Some(entity)) {
            // A player that the client spawns takes over at once. If the server refuses it, the one before is back.
            let other = || self.entities.iter().find(|(_, it)| is_own_player(it)).map(|(&other, _)| other);
            self.player = is_player.then_some(entity).or_else(other);
            sink.push(ClientEvent::PlayerChanged { player: self.player });
        }
    }

    fn remove(&mut self, entity: EntityId, sink: &mut Sink) {
        let Some(mut replica) = self.entities.remove(&entity) else { return };
        replica.pose = self.steps(entity, &replica);
        // A spawn that is refused may have stood in for another player.
        let was_stand_in = replica.slot.is_none() && self.player == Some(entity);
        replica.slot.take().into_iter().for_each(|slot| self.mirror.unbind(slot));
        self.steering.remove(entity);
        self.streaming.remove(&entity);
        if self.scene.get(&replica.scene_key) == Some(&entity) {
            self.scene.remove(&replica.scene_key);
        }
        let is_own_player = |it: &Replica| it.standing.is_player && it.standing.owner == Some(self.peer);
        let former = was_stand_in.then(|| self.entities.iter().rfind(|(_, it)| is_own_player(it))).flatten();
        self.review_player(former.map_or(entity, |(&former, _)| former), sink);
        sink.push(ClientEvent::Left { entity, kind: replica.kind });
        if self.departed.len() < MAX_VIEW {
            self.departed.insert(entity, replica);
        }
    }
}
