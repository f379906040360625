//! The server's record of one peer: what it sees, what it has acknowledged, and so what it is owed.

use std::collections::VecDeque;

use super::ledger::Ledger;
use super::updates::UpdateWriter;
use super::{Control, Encoder, MAX_VIEW};
use crate::base::{EntityId, PeerId, Tick};
use crate::link::{Connection, StateSource};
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
    /// `known` is the tick of an acknowledged update, which a difference can build on, and not that of the spawn.
    has_baseline: bool,
}

impl Slot {
    fn is_seen(&self) -> bool {
        matches!(self.using, Use::Watched | Use::Owned)
    }
}

/// Working memory that all views share.
#[derive(Default)]
pub(crate) struct Scratch {
    near: Vec<u32>,
    /// For each entity: `stamp` when it is near the present peer, and one more when it also has a slot.
    marks: Vec<u32>,
    stamp: u32,
    owed: Vec<u32>,
}

impl Scratch {
    fn mark_near(&mut self, world: &World, centre: Option<EntityId>) {
        if self.stamp >= u32::MAX - 3 {
            self.marks.clear();
            self.stamp = 0;
        }
        self.stamp += 2;
        self.marks.resize(world.changed().len(), 0);
        self.near.clear();
        if let Some(centre) = centre {
            world.find_near(centre, &mut self.near);
        }
        for &entity in &self.near {
            self.marks[entity as usize] = self.stamp;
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

    /// The peer forgets its whole view when it reaches `position` in channel 0.
    pub(crate) fn clear(&mut self, position: u64) {
        let seen = (0..).zip(&mut self.slots).filter(|(_, slot)| slot.is_seen()).map(|(index, slot)| {
            slot.using = Use::Retiring;
            index
        });
        self.retiring.extend(seen.chain(self.leaving.drain(..)).map(|index| (position, index)));
    }

    pub(crate) fn on_acknowledged(&mut self, packet: u64) {
        for (slots, tick) in self.ledger.runs(packet) {
            // A slot that has been reused since is known as of a later tick, so it is left alone.
            for slot in self.slots.iter_mut().take(slots.end).skip(slots.start).filter(|slot| slot.known < tick) {
                (slot.known, slot.has_baseline) = (tick, true);
            }
        }
    }

    /// Moves the view to what is near `centre` now, and finds the slots that are owed an update.
    pub(crate) fn update(
        &mut self,
        peer: PeerId,
        centre: Option<EntityId>,
        world: &World,
        connection: &mut Connection,
        scratch: &mut Scratch,
    ) {
        self.ledger.forget_before(connection.first_unresolved());
        self.free_retired(connection.control_delivered());
        scratch.mark_near(world, centre);
        scratch.owed.clear();

        let (changed, mut staying) = (world.changed(), 0);
        for (index, slot) in (0..).zip(&mut self.slots).filter(|(_, slot)| slot.is_seen()) {
            let mark = &mut scratch.marks[slot.entity as usize];
            if *mark != scratch.stamp {
                slot.using = Use::Retiring;
                self.leaving.push(index);
                continue;
            }
            *mark += 1;
            staying += 1;
            let changed = changed[slot.entity as usize];
            if changed > slot.known && (slot.using == Use::Watched || changed == world.at(slot.entity).epoch) {
                scratch.owed.push(index);
            }
        }
        let skipped = scratch.owed.partition_point(|&slot| slot < self.resume);
        scratch.owed.rotate_left(skipped);

        // Spawns join channel 0 only as fast as they leave it, so a burst of them never stands before a later message.
        if (staying < scratch.near.len() || !self.leaving.is_empty()) && connection.control_sent() >= self.announced {
            let avatar = centre.map(|centre| centre.index() as u32);
            let entering = avatar.into_iter().chain(scratch.near.iter().copied()).filter(|&entity| {
                let mark = &mut scratch.marks[entity as usize];
                std::mem::replace(mark, scratch.stamp + 1) == scratch.stamp
            });
            self.announce(peer, entering, world, connection);
        }
    }

    /// The updates that [`update`](Self::update) has just found.
    pub(crate) fn owed<'a>(&'a mut self, world: &'a World, encoder: &'a mut Encoder, scratch: &'a Scratch) -> Owed<'a> {
        Owed { view: self, world, encoder, slots: &scratch.owed, written: 0 }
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
            let fresh = Slot { known: tick, entity: index, using, has_baseline: false };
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
    slots: &'a [u32],
    written: usize,
}

impl Owed<'_> {
    /// Returns the number of poses that were written.
    pub(crate) fn finish(self) -> usize {
        self.view.resume = self.slots.get(self.written).copied().unwrap_or(0);
        self.written
    }
}

impl StateSource for Owed<'_> {
    fn has_more(&self) -> bool {
        self.written < self.slots.len()
    }

    fn write(&mut self, number: u64, room: &mut [u8]) -> usize {
        let mut out = UpdateWriter::new(room, self.world.tick(), number, &mut self.view.ledger);
        for &index in &self.slots[self.written..] {
            let slot = self.view.slots[index as usize];
            let code = self.encoder.code(self.world, slot.entity, slot.has_baseline.then_some(slot.known));
            if !out.put(index, code, self.encoder) {
                break;
            }
            self.written += 1;
        }
        out.finish()
    }
}
