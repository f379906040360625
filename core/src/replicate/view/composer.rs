//! Writing batches for one peer.
//!
//! Entities are written in *groups*: one that is asked for, the visible ones that it names, and those in view that name
//! any of these. A group stays in one batch, which a client takes whole. So references hold from the first event on.

use super::View;
use super::slot::{Slot, Told, Use};
use crate::base::{EntityId, PeerId, Tick};
use crate::link::Connection;
use crate::replicate::{Notice, Record, Tally};
use crate::schema::Value;
use crate::wire::BitBuffer;
use crate::world::World;

/// A batch is closed after the group that takes it past this, so that batches pack well into packets.
const BATCH_BYTES: usize = 400;
/// A group stops taking in the entities that it names at about this size. They follow in later groups.
const GROUP_BYTES: usize = 64 << 10;
/// What an entity adds to that beside its variables and calls.
const ENTITY_BYTES: usize = 32;

/// The batch and the group that are being written.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) out: BitBuffer,
    pub(super) has_records: bool,
    pub(super) last_slot: u32,
    /// The slots that the batch unbinds, and those that it binds to entities with kept calls.
    unbound: Vec<u32>,
    replays: Vec<u32>,
    /// The group's new slots, parents first, and its others.
    fresh: Vec<u32>,
    old: Vec<u32>,
    /// The entities that enter or leave with the group and that some entity names.
    pub(super) stale: Vec<EntityId>,
    weight: usize,
}

pub(crate) struct Composer<'a> {
    pub(super) view: &'a mut View,
    pub(super) world: &'a World,
    pub(super) link: &'a mut Connection,
    pub(super) draft: &'a mut Draft,
    pub(super) tally: &'a mut Tally,
    pub(super) peer: PeerId,
    /// The tick whose poses a bind is sure to hold. Between flushes, the present one may still change them.
    pub(super) known: Tick,
    /// A slot that the tick's review has seen has since changed who moves it.
    pub(super) has_changed_mover: bool,
    start: u64,
}

impl<'a> Composer<'a> {
    pub(super) fn new(
        view: &'a mut View,
        (peer, world): (PeerId, &'a World),
        link: &'a mut Connection,
        (draft, tally): (&'a mut Draft, &'a mut Tally),
        is_flush: bool,
    ) -> Self {
        let (known, start) = (Tick(world.tick().0 - u64::from(!is_flush)), link.control_end());
        Self { view, world, link, draft, tally, peer, known, has_changed_mover: false, start }
    }

    /// Whether the peer may see an entity now.
    pub(crate) fn sees(&self, entity: u32) -> bool {
        self.world.is_visible(self.peer.index(), entity, &|root| self.view.contains(root))
    }

    /// Brings an entity that the peer has in view up to date, or takes it away with its `family` if that is over.
    pub(crate) fn refresh(&mut self, entity: u32, family: &[u32]) {
        let needs_bind = self.world.at(entity).parent.is_some_and(|parent| !self.view.contains(parent));
        match self.view.index.get(&entity) {
            Some(&slot) if self.sees(entity) && !(needs_bind && self.is_congested()) => self.sync(slot),
            Some(_) => self.hide(family),
            None => {}
        }
    }

    /// Brings an entity up to date if the peer has it in view and may still see it.
    pub(crate) fn update(&mut self, entity: u32) {
        if let Some(&slot) = self.view.index.get(&entity).filter(|_| self.sees(entity)) {
            self.sync(slot);
        }
    }

    /// The same for all that it has in view, for as long as `goes_on`.
    pub(crate) fn update_all(&mut self, goes_on: fn(&Self) -> bool) {
        for slot in 0..self.view.slots.len() as u32 {
            if !goes_on(self) {
                break;
            }
            let (held, told) = (self.view.slots[slot], self.view.told[slot as usize]);
            if held.is_seen() && self.world.details(held.entity).version > told.version {
                self.update(held.entity);
            }
        }
    }

    /// Binds an entity that the peer has spawned, and so has already.
    pub(crate) fn confirm(&mut self, entity: u32) -> bool {
        let is_shown = self.show(entity);
        if let Some(&slot) = self.view.index.get(&entity) {
            self.view.told[slot as usize].is_own_spawn = true;
        }
        is_shown
    }

    /// Takes those of some entities that are in view out of it.
    pub(crate) fn hide(&mut self, entities: &[u32]) {
        for entity in entities {
            if let Some(&slot) = self.view.index.get(entity) {
                self.retire(slot);
            }
        }
        self.write_group();
    }

    pub(crate) fn hide_family(&mut self, entity: u32) {
        if self.view.contains(entity) {
            self.hide(&self.world.family(entity));
        }
    }

    /// Queues what has been written.
    pub(crate) fn finish(mut self) {
        self.close();
    }

    /// Whether so much waits on channel 0 that no client should be able to force more binds in ahead of their pace.
    pub(crate) fn is_congested(&self) -> bool {
        self.link.control_end() - self.link.control_sent() > GROUP_BYTES as u64
    }

    /// The bytes so far.
    pub(crate) fn written(&self) -> usize {
        (self.link.control_end() - self.start) as usize
            + if self.draft.has_records { self.draft.out.bytes().len() } else { 0 }
    }

    /// Takes slots out of view, children before their parents.
    pub(super) fn unbind(&mut self, slots: &mut [u32]) {
        if self.world.has_children() {
            let depth = |slot: u32| self.world.lineage(self.view.slots[slot].entity).count();
            slots.sort_unstable_by_key(|&slot| (std::cmp::Reverse(depth(slot)), slot));
        }
        slots.iter().for_each(|&slot| self.retire(slot));
        self.write_group();
    }

    /// Puts a visible entity into view, and says whether there was a slot for it.
    pub(crate) fn show(&mut self, entity: u32) -> bool {
        let is_bound = self.bind(entity).is_some();
        self.write_group();
        is_bound
    }

    pub(super) fn sync(&mut self, slot: u32) {
        self.enlist(slot);
        self.write_group();
    }

    /// Adds to the group the entity, with its ancestors, unless it is in view.
    pub(super) fn bind(&mut self, index: u32) -> Option<u32> {
        if let Some(&slot) = self.view.index.get(&index) {
            return Some(slot);
        }
        let (entity, details) = (self.world.at(index), self.world.details(index));
        if let Some(parent) = entity.parent {
            self.bind(parent)?;
        }
        let (bound_at, first_version) = (self.view.batches + 1, details.version);
        let told = Told { bound_at, first_version, is_listed: true, ..Told::default() };
        let slot = self.view.occupy(Slot::watched(index, entity.kind, self.known), told)?;
        self.record(slot, &Record::Bind { entity: entity.id, kind: entity.kind, scene_key: details.scene_key });
        self.draft.fresh.push(slot);
        self.draft.weight += ENTITY_BYTES + details.variables.bytes();
        if details.calls.is_some() {
            self.draft.replays.push(slot);
            self.draft.weight += self.world.calls(index).map(|call| call.arguments.len()).sum::<usize>();
        }
        self.note_stale(entity.id);
        Some(slot)
    }

    /// Adds to the group the visible entities that a value names, while the group is small. If it `has_to`, the rest
    /// go into further groups.
    pub(super) fn pull(&mut self, value: Value, has_to: bool) {
        value.for_entities(&mut |named| {
            if has_to && self.draft.weight >= GROUP_BYTES {
                self.write_group();
            }
            let index = self.world.find(named).ok().filter(|_| self.draft.weight < GROUP_BYTES);
            if let Some(index) = index.filter(|&index| !self.view.contains(index) && self.sees(index)) {
                self.bind(index);
            }
        });
    }

    pub(super) fn enlist(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.view.told[slot as usize].is_listed, true) {
            self.draft.old.push(slot);
        }
    }

    /// Completes the group, and writes its details.
    pub(super) fn write_group(&mut self) {
        let (mut fresh, mut old, mut stale) = (0, 0, 0);
        loop {
            if let Some(&slot) = self.draft.fresh.get(fresh) {
                fresh += 1;
                self.pull_named(slot);
            } else if let Some(&slot) = self.draft.old.get(old) {
                old += 1;
                self.pull_named(slot);
            } else if let Some(&named) = self.draft.stale.get(stale) {
                stale += 1;
                self.enlist_referrers(named);
            } else {
                break;
            }
        }
        self.draft.stale.sort_unstable();
        for place in 0..fresh + old {
            self.write_details(if place < fresh { self.draft.fresh[place] } else { self.draft.old[place - fresh] });
        }
        self.draft.fresh.clear();
        self.draft.old.clear();
        self.draft.stale.clear();
        self.draft.weight = 0;
        if self.draft.out.bytes().len() >= BATCH_BYTES || !self.draft.replays.is_empty() {
            self.close();
        }
    }

    pub(super) fn record(&mut self, slot: u32, record: &Record) {
        let (draft, tick) = (&mut *self.draft, self.world.tick());
        if !std::mem::replace(&mut draft.has_records, true) {
            Notice::Batch(tick).write(&mut draft.out);
            draft.last_slot = 0;
        }
        let start = draft.out.position();
        record.write((slot, &mut draft.last_slot), tick, &mut draft.out);
        self.tally.of(self.view.slots[slot].kind).spawns += (draft.out.position() - start) as u64;
    }

    /// Queues the batch, if it has anything, and then the kept calls of the entities that it binds.
    pub(super) fn close(&mut self) {
        if !std::mem::take(&mut self.draft.has_records) {
            return;
        }
        let end = self.link.send_control(self.draft.out.bytes());
        self.view.batches += 1;
        self.view.retiring.extend(self.draft.unbound.drain(..).map(|slot| (end, slot)));
        if !self.draft.replays.is_empty() {
            (0..self.draft.replays.len()).for_each(|place| self.replay(self.draft.replays[place]));
            // Calls on other channels can wait only for batches, and have to come after these.
            Notice::Batch(self.world.tick()).write(&mut self.draft.out);
            self.link.send_control(self.draft.out.bytes());
            self.view.batches += 1;
            self.draft.replays.drain(..).for_each(|slot| self.view.told[slot as usize].has_replay = true);
        }
    }

    fn retire(&mut self, index: u32) {
        let entity = self.view.slots[index].entity;
        self.view.slots.put_to(index, Use::Retiring);
        self.view.index.remove(&entity);
        self.draft.unbound.push(index);
        self.record(index, &Record::Unbind);
        if self.world.has_references() {
            self.note_stale(self.world.at(entity).id);
        }
    }

    fn note_stale(&mut self, entity: EntityId) {
        if self.world.referrers(entity).next().is_some() {
            self.draft.stale.push(entity);
        }
    }

    fn enlist_referrers(&mut self, named: EntityId) {
        for holder in self.world.referrers(named) {
            match self.view.index.get(&holder) {
                Some(&slot) if self.view.told[slot as usize].is_listed => {}
                Some(&slot) if self.draft.weight < 2 * GROUP_BYTES && self.sees(holder) => {
                    self.draft.weight += ENTITY_BYTES + self.world.details(holder).variables.bytes();
                    self.enlist(slot);
                }
                // The group is full. Or the holder is hidden, and may be shown again before it leaves at the flush.
                Some(&slot) => {
                    self.view.told[slot as usize].has_stale_references = true;
                    self.view.mark_dirty(slot);
                }
                None => {}
            }
        }
    }

    /// Adds to the group what a slot's details are about to name.
    fn pull_named(&mut self, slot: u32) {
        let (world, index) = (self.world, self.view.slots[slot].entity);
        let version = self.view.told[slot as usize].version;
        if let Some(parent) = world.at(index).parent {
            self.bind(parent);
        }
        for (cell, variable) in world.details(index).variables.0.iter().zip(&world.definition(index).variables) {
            if cell.changed.max(cell.epoch) > version && variable.value_type.has_entities() {
                self.pull(cell.value(), false);
            }
        }
        if version == 0 {
            world.calls(index).for_each(|call| call.values().iter().for_each(|value| self.pull(value, false)));
        }
    }
}
