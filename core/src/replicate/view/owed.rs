//! One peer's pose updates for one tick, while its connection writes them into packets.

use super::{Scratch, View};
use crate::link::StateSource;
use crate::replicate::Encoder;
use crate::replicate::updates::{Due, UpdateWriter};
use crate::world::World;

pub(crate) struct Owed<'a> {
    view: &'a mut View,
    world: &'a World,
    encoder: &'a mut Encoder,
    slots: &'a [Due],
    written: usize,
}

impl View {
    /// The updates that [`update`](Self::update) has just found.
    pub(crate) fn owed<'a>(&'a mut self, world: &'a World, encoder: &'a mut Encoder, scratch: &'a Scratch) -> Owed<'a> {
        Owed { view: self, world, encoder, slots: &scratch.owed, written: 0 }
    }
}

impl Owed<'_> {
    /// Returns the number of poses that were written.
    pub(crate) fn finish(self) -> usize {
        let is_short = self.has_more();
        if is_short || self.view.shortage.is_some() {
            for (place, due) in self.slots.iter().enumerate() {
                let wait = &mut self.view.told[due.slot as usize].pose_wait;
                *wait = if place < self.written { 0 } else { (*wait + 1).min(1 << 24) };
            }
            // Kinds that are sent at a rate of their own leave some ticks with little to send, which shows nothing.
            let is_telling = is_short || self.view.shortage.is_some_and(|room| self.written > room);
            if is_telling || self.world.tick().0.is_multiple_of(SHORTAGE_TICKS) {
                self.view.shortage = is_short.then_some(self.written);
            }
        }
        self.written
    }
}

/// A shortage is over when a tick has carried more than the short one, or at most this much later. It is a prime, so
/// that it falls on every phase of a send rate.
const SHORTAGE_TICKS: u64 = 61;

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
