//! The pass over a peer's slots that every tick makes.

use super::slot::Use;
use super::{Scratch, View};
use crate::base::PeerId;
use crate::replicate::Encoder;
use crate::replicate::encoder::Sending;
use crate::replicate::updates::Due;
use crate::world::World;

impl View {
    /// Lists the slots that leave and those that are owed something, completes what the peer sees with what the margin
    /// keeps, and returns how many slots stay.
    #[inline(never)]
    pub(super) fn review(&mut self, peer: PeerId, world: &World, encoder: &Encoder, scratch: &mut Scratch) -> usize {
        let Scratch { seen, owed, leaving, streaming, .. } = scratch;
        let (tick, gathered) = (world.tick(), seen.list.len());
        let (mut count, mut resting, mut after_break) = (0, 0, true);
        owed.resize(self.slots.len(), Due { slot: 0, entity: 0, age: 0, after_break });
        leaving.clear();
        streaming.clear();
        for (index, slot) in (0..).zip(&self.slots).filter(|(_, slot)| slot.is_seen()) {
            if !seen.set.contains(slot.entity) {
                // A root that gets here is in view. A child's is nearly always, and is otherwise looked up.
                let is_in_view = |root| root == slot.entity || self.index.contains_key(&root);
                if !world.is_visible(peer.index(), slot.entity, &is_in_view) {
                    leaving.push(index);
                    continue;
                }
                seen.add(slot.entity);
            }
            let age = match (slot.using, encoder.turn(slot.kind).pose) {
                (Use::Watched, Sending::Changes) if encoder.changed_at(slot.entity) > slot.known => slot.age(tick),
                (Use::Watched, Sending::Whole) => 0,
                _ => {
                    (resting, after_break) = (resting + 1, true);
                    continue;
                }
            };
            owed[count] = Due { slot: index, entity: slot.entity, age, after_break };
            (count, after_break) = (count + 1, false);
        }
        owed.truncate(count);
        world.gather_children(peer.index(), seen, gathered);

        if let Some(touched) = world.touched() {
            for index in 0..self.slots.len() {
                if self.slots[index].is_seen() && touched.contains(self.slots[index].entity) {
                    self.mark_dirty(index as u32);
                }
            }
        }
        if encoder.has_streams {
            let slots = (0..).zip(&self.slots).filter(|(_, slot)| slot.is_seen() && encoder.turn(slot.kind).has_stream);
            streaming.extend(slots.map(|(index, _)| index));
        }
        count + resting
    }
}
