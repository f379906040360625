//! Following in the model what clients did, as the server's events report it.

use std::collections::{BTreeMap, VecDeque};

use tickwire::*;

use crate::calls::Call;
use crate::game::Game;
use crate::messages::LEAST_BYTES;
use crate::model::{Entity, Model};
use crate::presence::set_suspended;
use crate::rules::{self, QUOTA, TICK, WAIT};
use crate::tally::{count, count_if};

/// A request that raises no event on the server, or the answer to a roll call. The client sends a message with the
/// note's number right behind it, which tells the model when it has arrived.
#[derive(Clone, Copy, Debug)]
pub enum Note {
    Lock(EntityId, bool),
    Group(bool),
    /// The client shows this entity ahead of the server.
    Foreseen(EntityId),
    Echo,
}

/// What clients have asked for, with the details that the server's events leave out.
#[derive(Default)]
pub struct Requested {
    pub spawns: BTreeMap<EntityId, Entity>,
    pub parent_poses: BTreeMap<PeerId, VecDeque<Option<Pose>>>,
    pub notes: BTreeMap<u32, Note>,
    pub inputs: BTreeMap<(EntityId, PeerId, Tick), u8>,
}

impl Game {
    pub fn follow(&mut self, event: ServerEvent) {
        self.follow_table(event);
        let (model, requested, now) = (&mut self.model, &mut self.requested, self.sim.now());
        let mut parent_pose = |peer| requested.parent_poses.get_mut(&peer).and_then(VecDeque::pop_front).unwrap();
        match event {
            ServerEvent::Connected { peer, .. } => self.on_connected(peer),
            ServerEvent::Disconnected { peer, reason, .. } => self.on_disconnected(peer, reason),
            ServerEvent::Suspended { peer, .. } => {
                return set_suspended("server", &mut model.peer(peer).is_suspended, true);
            }
            ServerEvent::Resumed { peer, .. } => {
                return set_suspended("server", &mut model.peer(peer).is_suspended, false);
            }
            ServerEvent::Ready { peer, map, .. } => {
                assert_eq!((model.peer(peer).map, model.peer(peer).is_ready), (Some(map), false));
                model.adjust(peer, |peer| peer.is_ready = true);
                self.arrivals.push(peer);
            }
            ServerEvent::Spawned { peer, entity, .. } => {
                let new = requested.spawns.remove(&entity).expect("nobody spawned that");
                assert!(model.spawned_by(peer) < QUOTA, "{peer} has passed its quota");
                assert_eq!((new.spawner, Some(new.state.map)), (Some(peer), model.peer(peer).map));
                model.spawn(entity, new);
                // It has what it spawned, even if that is a player who takes its view elsewhere.
                let state = model.entities[&entity].clone();
                model.peer(peer).shown.add(entity, &state);
            }
            ServerEvent::Despawned { entity, peer, .. } => {
                model.check_despawn(entity, peer, now);
                model.despawn(entity);
            }
            ServerEvent::Moved { peer, entity, pose, .. } => {
                model.check_owner(entity, peer);
                model.entity(entity).state.pose = pose;
                return model.observe_only(&model.family(entity));
            }
            ServerEvent::Changed { peer, entity, variable, change, key, old, new, .. } => {
                model.check_owner(entity, peer);
                model.entity(entity).state.values[variable.index()].follow(change, [key, old, new]);
                return model.observe_only(&[entity]);
            }
            ServerEvent::OwnerChanged { entity, owner, previous_owner, .. } => {
                assert_eq!(model.state(entity).owner, previous_owner);
                model.pass_on(entity, owner, now);
            }
            ServerEvent::OwnershipRequested { peer, entity, .. } => {
                assert!(
                    !model.state(entity).is_locked && model.may_see(peer, entity),
                    "{peer} cannot ask for {entity}"
                );
                return self.asks.push((peer, entity));
            }
            ServerEvent::ParentChanged { entity, parent, peer: Some(peer), .. } => {
                model.check_owner(entity, peer);
                model.attach(entity, parent, parent_pose(peer));
            }
            ServerEvent::ParentChanged { entity, parent, .. } => return assert_eq!(model.state(entity).parent, parent),
            ServerEvent::Called { peer, entity, rpc, target, viewpoint, arguments, .. } => {
                // Only the entities that have hitboxes have a past.
                if let Ok(pose) = self.net[self.server].pose_as_seen(entity, viewpoint) {
                    assert!(pose.position.is_finite() && pose.rotation.is_finite(), "{entity} was seen at {pose:?}");
                    count("rewound");
                }
                let call = Call::read(entity, rpc, Some(peer), arguments);
                if call.declared().caller == Caller::Owner || !model.may_see(peer, entity) {
                    model.check_owner(entity, peer);
                }
                model.peer(peer).outbox.take(call, target);
                let congested = self.congested();
                return self.model.call(call, target, &congested);
            }
            ServerEvent::Denied { peer, entity, action, denial, .. } => {
                assert_ne!(denial, Denial::Malformed, "{peer} is honest");
                match (action, denial) {
                    (PeerAction::Spawn, Denial::LimitReached) => assert_eq!(model.spawned_by(peer), QUOTA),
                    (PeerAction::Request, Denial::Locked) => assert!(model.state(entity.unwrap()).is_locked),
                    (PeerAction::Parent, _) => _ = parent_pose(peer),
                    (PeerAction::Call, _) => model.peer(peer).outbox.denied += 1,
                    _ => {}
                }
                return;
            }
            ServerEvent::Message { peer, channel, data, .. } if data.len() >= LEAST_BYTES => {
                return model.peer(peer).up.take("server", channel, data);
            }
            ServerEvent::Message { peer, data, .. } => {
                match requested.notes.remove(&u32::from_le_bytes(data.try_into().unwrap())).unwrap() {
                    Note::Lock(id, is_locked)
                        if model.entities.get(&id).is_some_and(|it| it.state.owner == Some(peer)) =>
                    {
                        model.entity(id).state.is_locked = is_locked;
                    }
                    Note::Group(is_on) if model.peer(peer).map.is_some() => model.switch_own_group(peer, is_on),
                    Note::Foreseen(id) => return self.foreseen.push((peer, id)),
                    Note::Echo => return self.unanswered.retain(|&other| other != peer),
                    _ => {}
                }
            }
            _ => return,
        }
        self.model.observe();
    }
}

impl Model {
    fn spawned_by(&self, peer: PeerId) -> usize {
        self.entities.values().filter(|it| it.spawner == Some(peer)).count()
    }

    pub fn check_owner(&self, id: EntityId, peer: PeerId) {
        assert_eq!(self.state(id).owner, Some(peer), "the server took that for {id} from one that does not own it");
    }

    fn check_despawn(&self, id: EntityId, by: Option<PeerId>, now: Time) {
        let Entity { state, waiting, .. } = &*self.entities[&id];
        match (by, waiting, rules::kind(state.kind).on_leave) {
            (Some(peer), ..) => self.check_owner(id, peer),
            (_, Some((_, since, _)), _) => {
                // A kick counts from when the loop last called the server, which can be a tick before.
                assert!(now.since(*since) + TICK >= WAIT, "{id} did not wait for its user");
                count("wait ran out");
            }
            (.., OnLeave::Despawn) => count("left: despawned"),
            (.., OnLeave::Wait(_)) => assert_eq!(self.peers[&state.owner.unwrap()].user, None, "{id} had to wait"),
            _ => panic!("{id} had to pass to the server"),
        }
    }

    /// A change of owner that the game on the server did not make.
    fn pass_on(&mut self, id: EntityId, owner: Option<PeerId>, now: Time) {
        let Entity { state, waiting, .. } = Entity::clone(&self.entities[&id]);
        let kind = rules::kind(state.kind);
        let may_have = |peer| waiting.is_some() || self.peers[&peer].map == Some(state.map);
        assert!(owner.is_none_or(may_have), "{id} went to {owner:?}, which is not in its map");
        self.set_owner(id, owner);
        // The kind that waits takes no requests, so these can only be its user going and coming.
        match (kind.on_leave, owner) {
            (OnLeave::Wait(_), None) => {
                let user = self.peers[&state.owner.unwrap()].user.clone().expect("there is nobody to wait for");
                let entity = self.entity(id);
                (entity.waiting, entity.state.is_locked) = (Some((user, now, state.is_player)), true);
                entity.state.pose.velocity = Vec3::ZERO;
                count("left: waiting");
            }
            (OnLeave::Wait(_), Some(peer)) => {
                let (user, _, was_player) = waiting.expect("it was not waiting");
                assert_eq!(self.peers[&peer].user, Some(user), "{id} went to another user");
                if was_player && self.player(peer).is_none() {
                    self.set_player(peer, Some(id));
                }
                count("user came back");
            }
            (_, None) => count_if(kind.requests == Requests::Refuse, "left: kept"),
            (_, Some(_)) => count_if(state.owner.is_none(), "request granted"),
        }
    }
}
