//! What clients do at random, going by their mirrors.

use tickwire::*;

use crate::author::Author;
use crate::calls::{Call, any_target};
use crate::follow::Note;
use crate::game::{Actions, Game};
use crate::mirror::Mirror;
use crate::model::{Entity, State};
use crate::rules::{self, OPEN_GROUP, RPCS, SPARK, VARIABLES};
use crate::tally::{count, peak, trace, variant};

pub const ALL: Actions<fn(&mut Go) -> Option<()>> = &[
    ("spawn", 12, |go| go.spawn()),
    ("despawn", 4, |go| go.despawn()),
    ("move", 50, |go| go.set_pose()),
    ("teleport", 3, |go| go.teleport()),
    ("predict spawn", 3, |go| go.predict_spawn()),
    ("set parent", 8, |go| go.set_parent()),
    ("write", 50, |go| go.write()),
    ("call", 40, |go| go.call()),
    ("request", 24, |go| go.request()),
    ("release", 4, |go| go.release()),
    ("give", 6, |go| go.give()),
    ("lock", 5, |go| go.lock()),
    ("switch group", 3, |go| go.switch_group()),
    ("send", 30, |go| go.send()),
    ("spectate", 6, |go| go.spectate()),
    ("pause", 1, |go| go.pause()),
    ("lie", 1, |go| go.lie()),
    ("leave", 1, |go| go.leave()),
];

/// One client's go.
pub struct Go<'a> {
    pub game: &'a mut Game,
    pub index: usize,
    pub me: PeerId,
}

/// Calls the client. Its mirror cannot tell whether an entity that it has asked for or let go of is its own just now.
macro_rules! client {
    ($go:ident.$method:ident($($argument:expr),*)) => {{
        let outcome = $go.client().$method($($argument),*);
        trace(format_args!("{}.{}{:?} = {outcome:?}", $go.me, stringify!($method), ($(&$argument,)*)));
        outcome.inspect_err(check_refusal).ok()
    }};
}

fn check_refusal(error: &Error) {
    match *error {
        Error::NotOwner(_) => {}
        Error::LimitReached { limit, .. } if limit == 1 << 28 => peak("spawns of one client", limit as u64),
        _ => panic!("{error}"),
    }
}

impl Go<'_> {
    pub fn client(&mut self) -> &mut Client {
        self.game.client(self.index)
    }

    pub fn note(&mut self, note: Note) -> Option<()> {
        let serial = self.game.dice.serial();
        self.game.requested.notes.insert(serial, note);
        client!(self.send(Channel::RELIABLE, &serial.to_le_bytes()))
    }

    pub fn mirror(&mut self) -> &mut Mirror {
        &mut self.game.players[self.index].mirror
    }

    /// Among those that the server has heard of.
    pub fn find(&mut self, is_meant: impl Fn(&State) -> bool) -> Vec<EntityId> {
        self.mirror()
            .entities
            .iter()
            .filter(|(_, it)| !it.is_foreseen && is_meant(&it.state))
            .map(|(&id, _)| id)
            .collect()
    }

    fn author(&mut self) -> Author<'_> {
        let (entities, peers) = (self.find(|_| true), self.mirror().roster.keys().copied().collect());
        Author { dice: &mut self.game.dice, entities, peers }
    }

    fn some(&mut self, is_meant: impl Fn(&State) -> bool) -> Option<(EntityId, State)> {
        let found = self.find(is_meant);
        let id = self.game.dice.favour(&mut self.game.last_entity, found)?;
        Some((id, self.mirror().replica(id).state.clone()))
    }

    /// One that it owns, or has just asked for.
    fn some_own(&mut self, is_meant: fn(KindId) -> bool) -> Option<(EntityId, State)> {
        let (me, asked) = (self.me, self.game.players[self.index].asked_for);
        let asked = asked.filter(|_| self.game.dice.one_in(3));
        let asked = asked.and_then(|id| Some((id, self.mirror().entities.get(&id)?.state.clone())));
        asked.filter(|(_, it)| is_meant(it.kind)).or_else(|| self.some(|it| it.owner == Some(me) && is_meant(it.kind)))
    }

    fn some_parent(&mut self) -> Option<EntityId> {
        let found = self.find(|it| it.kind != SPARK);
        self.game.dice.pick(found)
    }

    fn some_peer(&mut self) -> Option<PeerId> {
        self.game.dice.pick(self.game.players[self.index].mirror.roster.keys().copied())
    }

    fn spawn(&mut self) -> Option<()> {
        let map = self.mirror().map.filter(|_| self.client().is_ready())?;
        let kind = self.game.dice.pick(rules::kinds().filter(|&kind| rules::kind(kind).client_spawn))?;
        let parent = self.some_parent().filter(|_| self.game.dice.one_in(4));
        let mut entity = Entity::invent(&mut self.author(), (kind, map, parent), |it| it.writer == Writer::Owner);
        (entity.spawner, entity.state.owner) = (Some(self.me), Some(self.me));
        entity.state.is_player = self.game.dice.one_in(6);
        entity.group = if self.game.dice.one_in(6) { OPEN_GROUP } else { 0 };
        if !self.find(|it| it.scene_key == entity.state.scene_key).is_empty() {
            entity.state.scene_key = 0;
        }
        let id = entity.as_spawn(|spawn| client!(self.spawn(spawn)))?;
        self.mirror().spawn(id, entity.state.clone(), false);
        self.game.requested.spawns.insert(id, entity);
        self.game.last_entity = Some(id);
        Some(())
    }

    fn predict_spawn(&mut self) -> Option<()> {
        let map = self.mirror().map.filter(|_| self.client().is_ready())?;
        let mut entity = Entity::invent(&mut self.author(), (SPARK, map, None), |_| false);
        (entity.state.scene_key, entity.state.owner) = (0, self.game.dice.one_in(2).then_some(self.me));
        let id = entity.as_spawn(|spawn| client!(self.predict_spawn(spawn)))?;
        self.mirror().spawn(id, entity.state.clone(), true);
        self.game.requested.spawns.insert(id, entity);
        self.note(Note::Foreseen(id))
    }

    fn despawn(&mut self) -> Option<()> {
        let (id, _) = self.some_own(|kind| rules::kind(kind).client_spawn)?;
        client!(self.despawn(id))
    }

    fn set_pose(&mut self) -> Option<()> {
        let (id, state) = self.some_own(rules::is_moved_by_owner)?;
        let pose = self.game.dice.next_pose(state.kind, state.parent, state.pose);
        client!(self.set_pose(id, pose))?;
        self.mirror().replica(id).state.pose = pose;
        Some(())
    }

    /// A burst takes the client's own count, which has eight bits, around.
    fn teleport(&mut self) -> Option<()> {
        let (id, state) =
            self.some_own(rules::is_moved_by_owner).filter(|it| self.game.model.entities.contains_key(&it.0))?;
        let pose = self.game.dice.next_pose(state.kind, state.parent, state.pose);
        client!(self.teleport(id, pose))?;
        (0..[0, 0, 254][self.game.dice.below(3)]).for_each(|_| self.client().teleport(id, pose).unwrap());
        self.mirror().replica(id).state.pose = pose;
        self.game.model.entity(id).teleports = None;
        self.game.model.observe_only(&[id]);
        Some(())
    }

    fn set_parent(&mut self) -> Option<()> {
        let (id, state) = self.some_own(rules::is_moved_by_owner)?;
        let parent = self.some_parent().filter(|_| !self.game.dice.one_in(3));
        let pose = self.game.dice.one_in(2).then(|| self.game.dice.pose(state.kind, parent));
        client!(self.set_parent(id, parent, pose))?;
        self.game.requested.parent_poses.entry(self.me).or_default().push_back(pose);
        Some(())
    }

    fn write(&mut self) -> Option<()> {
        let (id, mut state) = self.some_own(|_| true)?;
        let writable = (0..state.values.len()).filter(|&index| VARIABLES[index].writer == Writer::Owner);
        let index = self.game.dice.favour(&mut self.game.last_variable, writable.collect())?;
        for _ in 0..[1, 1, 2, 4][self.game.dice.below(4)] {
            let write = self.author().write(&VARIABLES[index].value_type, &state.values[index]);
            write.as_edit(|edit| client!(self.edit_variable(id, VariableId::new(state.kind, index as u16), edit)))?;
            state.values[index].write(&write);
            count(format!("client wrote {}", variant(&write)));
        }
        self.mirror().replica(id).state = state;
        self.mirror().replica(id).written.insert(index);
        Some(())
    }

    fn call(&mut self) -> Option<()> {
        let (index, declared) =
            self.game.dice.pick((0..).zip(RPCS.iter()).filter(|(_, it)| it.caller != Caller::Server))?;
        let (entity, state) =
            if declared.caller == Caller::Owner { self.some_own(|_| true) } else { self.some(|_| true) }?;
        let (peer, named) = (self.some_peer()?, self.some_parent());
        let dice = &mut self.game.dice;
        let call =
            Call { serial: dice.serial(), entity, rpc: RpcId::new(state.kind, index), sender: Some(self.me), named };
        let target = if declared.relay && !dice.one_in(7) { any_target(dice, peer) } else { Target::Server };
        client!(self.call(entity, call.rpc, target, &call.arguments()))?;
        self.game.model.peer(self.me).outbox.sent.insert(call.serial, (call, target));
        Some(())
    }

    fn request(&mut self) -> Option<()> {
        let (id, _) = self.some(|it| takes_requests(it.kind))?;
        self.game.players[self.index].asked_for = Some(id);
        self.mirror().replica(id).was_steered = true;
        self.may_claim(id);
        client!(self.request_ownership(id))
    }

    /// A move ahead of the server's word goes on from the last pose that the client has, and undoes any teleport since.
    fn may_claim(&mut self, id: EntityId) {
        if self.game.model.entities.contains_key(&id) {
            self.game.model.entity(id).teleports = None;
            self.game.model.observe_only(&[id]);
        } else if let Some(spawn) = self.game.requested.spawns.get_mut(&id) {
            spawn.teleports = None;
        }
    }

    fn release(&mut self) -> Option<()> {
        let (id, _) = self.some_own(takes_requests)?;
        client!(self.release_ownership(id))
    }

    fn give(&mut self) -> Option<()> {
        let ((id, _), peer) = (self.some_own(|kind| rules::kind(kind).requests == Requests::Grant)?, self.some_peer()?);
        self.may_claim(id);
        client!(self.give_ownership(id, peer))
    }

    fn lock(&mut self) -> Option<()> {
        let ((id, _), is_locked) = (self.some_own(takes_requests)?, !self.game.dice.one_in(3));
        client!(self.set_locked(id, is_locked))?;
        self.note(Note::Lock(id, is_locked))
    }

    fn switch_group(&mut self) -> Option<()> {
        let is_on = self.mirror().map.map(|_| self.game.dice.one_in(2))?;
        client!(self.switch_group(OPEN_GROUP, is_on))?;
        self.note(Note::Group(is_on))
    }

    /// The host's player stays.
    fn leave(&mut self) -> Option<()> {
        (self.index > 0 && self.game.dice.one_in(3)).then(|| self.client().disconnect())?;
        self.game.see_off(self.me, Reason::Left);
        Some(())
    }
}

fn takes_requests(kind: KindId) -> bool {
    rules::kind(kind).requests != Requests::Refuse
}
