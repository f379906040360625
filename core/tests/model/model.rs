//! The reference model: the world as plain data, which knows nothing of packets.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use tickwire::*;

use crate::author::Author;
use crate::calls::{Call, Inbox, Outbox};
use crate::data::Data;
use crate::messages::Post;
use crate::rules;
use crate::secrecy::Shown;
use crate::tally::{count_if, peak};

/// All that a client can know of an entity.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub kind: KindId,
    pub map: MapId,
    pub owner: Option<PeerId>,
    pub is_player: bool,
    pub is_locked: bool,
    pub parent: Option<EntityId>,
    pub scene_key: u64,
    pub pose: Pose,
    pub values: Vec<Data>,
}

#[derive(Clone, Debug)]
pub struct Entity {
    pub state: State,
    pub visibility: Visibility,
    pub group: u32,
    pub buffered: Vec<Call>,
    pub spawner: Option<PeerId>,
    /// The user that it waits for, since when, and whether it was that one's player.
    pub waiting: Option<(String, Time, bool)>,
    /// How often it has been teleported, until an owner does that: the server's events do not tell of those.
    pub teleports: Option<u32>,
    pub attachments: u32,
}

impl Entity {
    /// A new entity of the server's, with first values for some of the variables that `is_writable` picks.
    pub fn invent(
        author: &mut Author,
        (kind, map, parent): (KindId, MapId, Option<EntityId>),
        is_writable: fn(&Variable) -> bool,
    ) -> Self {
        let pose = author.dice.pose(kind, parent);
        let scene_key = if author.dice.one_in(4) { 1 + author.dice.below(6) as u64 } else { 0 };
        let first = |it: &Variable| match is_writable(it) && author.dice.one_in(3) {
            true => author.value(&it.value_type),
            false => Data::default_of(&it.value_type),
        };
        let values = rules::variables(kind).map(first).collect();
        let state =
            State { kind, map, owner: None, is_player: false, is_locked: false, parent, scene_key, pose, values };
        let visibility = rules::kind(kind).visibility;
        Self {
            state,
            visibility,
            group: 0,
            buffered: Vec::new(),
            spawner: None,
            waiting: None,
            teleports: Some(0),
            attachments: 0,
        }
    }

    pub fn as_spawn<T>(&self, make: impl FnOnce(Spawn) -> T) -> T {
        let State { kind, owner, is_player, parent, scene_key, pose, ref values, .. } = self.state;
        let given = (0..).zip(values.iter().zip(rules::variables(kind)));
        let given = given.filter(|(_, (value, variable))| **value != Data::default_of(&variable.value_type));
        let given: Vec<_> = given.map(|(index, (value, _))| (VariableId::new(kind, index), value.to_buf())).collect();
        let values: Vec<_> = given.iter().map(|(id, value)| (*id, value.value())).collect();
        let mut spawn = Spawn::new(kind, pose).with(&values).in_scene(scene_key).in_group(self.group);
        (spawn.owner, spawn.is_player, spawn.parent) = (owner, is_player, parent);
        make(spawn)
    }
}

#[derive(Default)]
pub struct Peer {
    /// It stays in the model, since its client may still be reading what it was sent.
    pub is_gone: bool,
    pub is_suspended: bool,
    /// Its client's place among the game's players.
    pub player: usize,
    pub map: Option<MapId>,
    pub is_ready: bool,
    pub user: Option<String>,
    pub roster_data: Vec<u8>,
    pub groups: BTreeSet<u32>,
    /// The open group is on by the client's own wish, which lasts until it leaves the map.
    pub has_own_group: bool,
    pub overrides: BTreeMap<EntityId, bool>,
    pub follows: Centre,
    pub centre: Vec3,
    /// The root above the entity that the view follows.
    pub carrier: Option<EntityId>,
    /// By kind, or for all.
    pub radii: BTreeMap<Option<KindId>, f32>,
    /// When an entity enters depends on the link, so the model has bounds: what may be in view, and what has to be.
    pub maybe_in_view: BTreeSet<EntityId>,
    pub surely_in_view: BTreeSet<EntityId>,
    pub shown: Shown,
    pub inbox: Inbox,
    pub outbox: Outbox,
    /// The messages to it, and those from it.
    pub down: Post,
    pub up: Post,
}

/// Entities are shared with the records of what each peer was shown, and copied when they change.
pub type Entities = BTreeMap<EntityId, Rc<Entity>>;

#[derive(Default)]
pub struct Model {
    /// Each with its view radius.
    pub maps: BTreeMap<MapId, f32>,
    pub entities: Entities,
    pub peers: BTreeMap<PeerId, Peer>,
    /// Nothing has happened since the last flush.
    pub is_still: bool,
}

impl Model {
    pub fn state(&self, id: EntityId) -> &State {
        &self.entities.get(&id).unwrap_or_else(|| panic!("the model has no entity {id}")).state
    }

    pub fn entity(&mut self, id: EntityId) -> &mut Entity {
        Rc::make_mut(self.entities.get_mut(&id).unwrap_or_else(|| panic!("the model has no entity {id}")))
    }

    pub fn peer(&mut self, id: PeerId) -> &mut Peer {
        self.peers.get_mut(&id).unwrap_or_else(|| panic!("the model has no peer {id}"))
    }

    pub fn present(&self) -> Vec<PeerId> {
        self.peers.iter().filter(|(_, peer)| !peer.is_gone).map(|(&id, _)| id).collect()
    }

    pub fn find(&self, is_meant: impl Fn(&State) -> bool) -> Vec<EntityId> {
        self.entities.iter().filter(|(_, entity)| is_meant(&entity.state)).map(|(&id, _)| id).collect()
    }

    pub fn player(&self, peer: PeerId) -> Option<EntityId> {
        self.find(|it| it.is_player && it.owner == Some(peer)).pop()
    }

    /// The entity, its parent and so on.
    pub fn lineage(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        std::iter::successors(Some(id), |&id| self.state(id).parent)
    }

    pub fn family(&self, id: EntityId) -> Vec<EntityId> {
        let children = self.find(|it| it.parent == Some(id));
        [id].into_iter().chain(children.into_iter().flat_map(|child| self.family(child))).collect()
    }

    pub fn map_pose(&self, id: EntityId) -> Pose {
        self.lineage(id).skip(1).fold(self.state(id).pose, |pose, above| pose.within(&self.state(above).pose))
    }

    pub fn spawn(&mut self, id: EntityId, mut entity: Entity) {
        // An id that a client chose has the top bit set. The others have a generation above their 24 bits of index.
        peak("generation", if id.to_bits() >> 63 == 0 { id.to_bits() >> 24 } else { 0 });
        let player_of = entity.state.owner.filter(|_| std::mem::take(&mut entity.state.is_player));
        assert!(self.entities.insert(id, Rc::new(entity)).is_none(), "the id {id} is in use");
        player_of.into_iter().for_each(|peer| self.set_player(peer, Some(id)));
    }

    pub fn despawn(&mut self, id: EntityId) {
        for child in self.find(|it| it.parent == Some(id)) {
            self.attach(child, None, None);
            self.observe_only(&self.family(child));
        }
        self.entities.remove(&id);
    }

    pub fn despawn_children_first(&mut self, mut ids: Vec<EntityId>) {
        ids.sort_by_key(|&id| self.lineage(id).count());
        ids.into_iter().rev().for_each(|id| self.despawn(id));
    }

    pub fn attach(&mut self, id: EntityId, parent: Option<EntityId>, pose: Option<Pose>) {
        let here = self.map_pose(id);
        let pose = pose.unwrap_or_else(|| parent.map_or(here, |parent| here.relative_to(&self.map_pose(parent))));
        let Entity { state, attachments, .. } = self.entity(id);
        (state.parent, state.pose, *attachments) = (parent, pose, *attachments + 1);
        count_if(*attachments == rules::TELEPORTS, "parent count wrapped");
        self.present().into_iter().for_each(|peer| self.find_carrier(peer));
    }

    pub fn move_entity(&mut self, id: EntityId, map: MapId, pose: Pose) {
        for member in self.family(id) {
            let state = &mut self.entity(member).state;
            if std::mem::replace(&mut state.map, map) != map {
                state.scene_key = 0;
            }
        }
        self.attach(id, None, Some(pose));
    }

    pub fn set_owner(&mut self, id: EntityId, owner: Option<PeerId>) {
        let Entity { state, waiting, .. } = self.entity(id);
        if state.owner != owner {
            (state.owner, state.is_locked, state.is_player, *waiting) = (owner, false, false, None);
            self.observe_only(&self.family(id));
        }
    }

    pub fn set_player(&mut self, peer: PeerId, player: Option<EntityId>) {
        player.into_iter().for_each(|id| self.set_owner(id, Some(peer)));
        self.player(peer).into_iter().for_each(|former| self.entity(former).state.is_player = false);
        player.into_iter().for_each(|id| self.entity(id).state.is_player = true);
        self.recentre(peer);
    }

    pub fn send_to(&mut self, id: PeerId, map: Option<MapId>) {
        let peer = self.peer(id);
        (peer.map, peer.is_ready, peer.centre) = (map, false, Vec3::ZERO);
        if std::mem::take(&mut peer.has_own_group) {
            peer.groups.remove(&rules::OPEN_GROUP);
        }
        peer.maybe_in_view.clear();
        peer.surely_in_view.clear();
    }
}
