//! The server's record of one peer: what it sees, what it has acknowledged, and so what it is owed.

use std::collections::VecDeque;

use super::bitset::Bitset;
use super::history::{KEY_EVERY, MAX_AGE};
use super::ledger::{Ledger, Run};
use super::updates::{Due, UpdateWriter};
use super::{Control, Encoder, MAX_VIEW};
use crate::base::{EntityId, PeerId, Tick};
use crate::link::{Connection, StateSource};
use crate::wire::prefetch;
use crate::world::World;

/// Spawns get at least this many bytes of a tick, so that a view fills even over a link that is always busy.
const MIN_SPAWN_BYTES: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Free,
    /// Seen, and moved by someone else.
    Watched,
    /// Seen, and moved by this peer, which is owed only what the server imposes.
    Owned,
    /// Out of view. The slot is not reused until the peer has acted on the despawn.
    Retiring,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The peer has, or is sure to get, the entity's state as of this tick.
    known: Tick,
    entity: u32,
    using: Use,
    /// How many ticks before `known` its baseline is, or [`NO_BASELINE`].
    baseline_lag: u8,
}

const NO_BASELINE: u8 = u8::MAX;

impl Slot {
    /// The age of its baseline at `tick`, or 0 when it has none that is young enough.
    #[inline]
    fn age(&self, tick: Tick) -> u8 {
        let age = tick.0 - self.known.0 + u64::from(self.baseline_lag);
        if age <= MAX_AGE { age as u8 } else { 0 }
    }

    #[inline]
    fn on_acknowledged(&mut self, run: &Run) {
        // A run also spans slots that were not in use. One that is by now is known as of a later tick, or the same.
        if self.known < run.tick {
            let lag = (u64::from(self.baseline_lag) + run.tick.0 - self.known.0).min(NO_BASELINE.into());
            // A baseline that others share is worth keeping while it is fresh.
            let is_baseline = run.is_key || (run.is_kept && lag > 2 * KEY_EVERY);
            (self.known, self.baseline_lag) = (run.tick, if is_baseline { 0 } else { lag as u8 });
        }
    }

    fn is_seen(&self) -> bool {
        matches!(self.using, Use::Watched | Use::Owned)
    }
}

/// Working memory that all views share.
#[derive(Default)]
pub(crate) struct Scratch {
    near: Vec<u32>,
    /// The same as a set. Those that have a slot are taken out when there are others.
    unplaced: Bitset,
    owed: Vec<Due>,
}

impl Scratch {
    fn find_near(&mut self, world: &World, centre: Option<EntityId>) {
        if self.unplaced.0.len() == world.changed().len() && self.unplaced.0.len() > 8 * self.near.len() {
            self.near.iter().for_each(|&entity| self.unplaced.0[entity as usize / 64] = 0);
        } else {
            self.unplaced.reset(world.changed().len());
        }
        self.near.clear();
        if let Some(centre) = centre {
            world.find_near(centre, &mut self.near);
        }
        for &entity in &self.near {
            self.unplaced.insert(entity);
        }
    }
}

#[derive(Default)]
pub(crate) struct View {
    slots: Vec<Slot>,
    /// No slot below this is free.
    first_free: usize,
    /// Slots whose despawn is not yet queued.
    leaving: Vec<u32>,
    /// Slots whose despawn is queued, with the position in channel 0 at which it ends.
    retiring: VecDeque<(u64, u32)>,
    /// Where in channel 0 the last spawn or despawn ends.
    announced: u64,
    /// The first slot that the last tick had no room for. The next starts there, so that none starves.
    resume: u32,
    ledger: Ledger,
}

impl View {
    pub(crate) fn entities(&self) -> impl Iterator<Item = u32> {
        self.slots.iter().filter(|slot| slot.is_seen()).map(|slot| slot.entity)
    }

    /// Fetches what the view keeps on the heap, ahead of an ack or, with `slots`, of an update.
    pub(crate) fn prefetch(&self, slots: bool) {
        self.ledger.prefetch();
        if slots {
            prefetch(&self.slots[..]);
            self.retiring.front().into_iter().for_each(prefetch);
        }
    }

    /// The peer forgets its whole view when it reaches `position` in channel 0.
    pub(crate) fn clear(&mut self, position: u64) {
        let seen = (0..).zip(&mut self.slots).filter(|(_, slot)| slot.is_seen()).map(|(index, slot)| {
            slot.using = Use::Retiring;
            index
        });
        self.retiring.extend(seen.chain(self.leaving.drain(..)).map(|index| (position, index)));
    }

    /// The slots take it up at the next update, which has to read them anyway.
    pub(crate) fn on_acknowledged(&mut self, packet: u64, encoder: &mut Encoder) {
        if let Some(run) = self.ledger.acknowledge(packet).filter(|run| run.is_key) {
            encoder.count_ack(run.tick);
        }
    }

    /// Moves the view to what is near `centre` now, and finds the slots that are owed an update.
    pub(crate) fn update(
        &mut self,
        peer: PeerId,
        centre: Option<EntityId>,
        world: &World,
        connection: &mut Connection,
        (encoder, scratch): (&Encoder, &mut Scratch),
    ) {
        self.ledger.settle(connection.first_unresolved(), |run| {
            let end = self.slots.len().min(run.slots.end as usize);
            self.slots[end.min(run.slots.start as usize)..end].iter_mut().for_each(|slot| slot.on_acknowledged(run));
        });
        self.free_retired(connection.control_delivered());
        scratch.find_near(world, centre);
        let staying = self.review(world, encoder, scratch);
        if self.resume > 0 {
            let skipped = scratch.owed.partition_point(|due| due.slot < self.resume);
            scratch.owed.rotate_left(skipped);
        }

        // Spawns join channel 0 only as fast as they leave it, so a burst of them never stands before a later message.
        if (staying < scratch.near.len() || !self.leaving.is_empty()) && connection.control_sent() >= self.announced {
            self.entities().for_each(|entity| _ = scratch.unplaced.remove(entity));
            let avatar = centre.map(|centre| centre.index() as u32);
            let entering = avatar.into_iter().chain(scratch.near.iter().copied());
            self.announce(peer, entering.filter(|&entity| scratch.unplaced.remove(entity)), world, connection);
        }
    }

    /// The updates that [`update`](Self::update) has just found.
    pub(crate) fn owed<'a>(&'a mut self, world: &'a World, encoder: &'a mut Encoder, scratch: &'a Scratch) -> Owed<'a> {
        Owed { view: self, world, encoder, slots: &scratch.owed, written: 0 }
    }

    /// Retires the slots whose entities are no longer near, lists those that are owed, and returns how many stay.
    #[inline(never)]
    fn review(&mut self, world: &World, encoder: &Encoder, scratch: &mut Scratch) -> usize {
        let (tick, near) = (world.tick(), &scratch.unplaced);
        let (mut count, mut resting, mut after_break) = (0, 0, true);
        scratch.owed.resize(self.slots.len(), Due { slot: 0, entity: 0, age: 0, after_break });
        let owed = &mut scratch.owed[..];
        for (index, slot) in (0..).zip(&mut self.slots).filter(|(_, slot)| slot.is_seen()) {
            if !near.contains(slot.entity) {
                slot.using = Use::Retiring;
                self.leaving.push(index);
                continue;
            }
            let changed = encoder.changed_at(slot.entity);
            if changed > slot.known && (slot.using == Use::Watched || changed == world.at(slot.entity).epoch) {
                owed[count] = Due { slot: index, entity: slot.entity, age: slot.age(tick), after_break };
                (count, after_break) = (count + 1, false);
            } else {
                (resting, after_break) = (resting + 1, true);
            }
        }
        scratch.owed.truncate(count);
        count + resting
    }

    fn announce(&mut self, peer: PeerId, entering: impl Iterator<Item = u32>, world: &World, link: &mut Connection) {
        let budget = (link.tick_room() / 2).max(MIN_SPAWN_BYTES).min(link.control_room());
        let limit = link.control_end() + budget as u64;
        while link.control_end() < limit {
            let Some(slot) = self.leaving.pop() else { break };
            self.announced = Control::Despawn { slot }.send(link);
            self.retiring.push_back((self.announced, slot));
        }
        for index in entering {
            let Some(slot) = self.find_free().filter(|_| link.control_end() < limit) else { break };
            let (entity, tick) = (world.at(index), world.tick());
            let using = if entity.owner == Some(peer) { Use::Owned } else { Use::Watched };
            let fresh = Slot { known: tick, entity: index, using, baseline_lag: NO_BASELINE };
            match self.slots.get_mut(slot as usize) {
                Some(free) => *free = fresh,
                None => self.slots.push(fresh),
            }
            self.announced =
                Control::Spawn { slot, entity: entity.id, owner: entity.owner, tick, state: entity.state }.send(link);
        }
    }

    /// The lowest free slot, since gaps between slots cost bits.
    fn find_free(&mut self) -> Option<u32> {
        self.first_free += self.slots[self.first_free..].iter().take_while(|slot| slot.using != Use::Free).count();
        (self.first_free < MAX_VIEW).then_some(self.first_free as u32)
    }

    fn free_retired(&mut self, delivered: u64) {
        while let Some(&(_, slot)) = self.retiring.front().filter(|&&(position, _)| position <= delivered) {
            self.retiring.pop_front();
            self.slots[slot as usize].using = Use::Free;
            self.first_free = self.first_free.min(slot as usize);
        }
        while self.slots.pop_if(|slot| slot.using == Use::Free).is_some() {}
    }
}

/// One peer's updates for one tick, while its connection writes them into packets.
pub(crate) struct Owed<'a> {
    view: &'a mut View,
    world: &'a World,
    encoder: &'a mut Encoder,
    slots: &'a [Due],
    written: usize,
}

impl Owed<'_> {
    /// Returns the number of poses that were written.
    pub(crate) fn finish(self) -> usize {
        self.view.resume = self.slots.get(self.written).map_or(0, |due| due.slot);
        self.written
    }
}

impl StateSource for Owed<'_> {
    fn has_more(&self) -> bool {
        self.written < self.slots.len()
    }

    fn write(&mut self, number: u64, room: &mut [u8]) -> usize {
        let mut out = UpdateWriter::new(room, (self.world.tick(), self.encoder.is_key), number, &mut self.view.ledger);
        while let Some(due) = self.slots.get(self.written) {
            if !out.put(due, self.encoder.code(self.world, due.entity, due.age), self.encoder) {
                break;
            }
            self.written += 1;
            self.written += out.put_usual(&self.slots[self.written..], self.encoder);
        }
        out.finish()
    }
}
