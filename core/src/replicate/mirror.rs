//! A client's copy of its slots: which entity each is bound to, and the server's latest pose for it.

use rustc_hash::FxHashMap;

use super::MAX_VIEW;
use super::history::History;
use super::pose_codec::{read_difference, read_whole};
use super::updates::UpdateReader;
use crate::base::{EntityId, Tick};
use crate::schema::KindId;
use crate::wire::{Malformed, prefetch};
use crate::world::{Pose, Quantised, Quantiser, State};

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) entity: EntityId,
    /// Updates up to this tick are old news.
    pub(crate) tick: Tick,
    /// When the entity took the pose.
    taken: Tick,
    pub(crate) pose: Quantised,
    kind: KindId,
    /// `None` until it has its first pose.
    frame: Option<u8>,
    /// The client moves the entity, so the game is not told of the server's poses.
    is_steered: bool,
}

impl Slot {
    pub(crate) fn has_pose(&self) -> bool {
        self.frame.is_some()
    }
}

#[derive(Default)]
pub(crate) struct Mirror {
    slots: Vec<Option<Slot>>,
    /// By slot, the newest update that has overtaken its bind or its change of parent.
    ahead: FxHashMap<u32, (Tick, State)>,
    moved: Vec<u32>,
    pub(crate) newest: Tick,
    pub(crate) pose_updates: u64,
    history: History,
}

impl Mirror {
    pub(crate) fn slot(&self, index: u32) -> Option<&Slot> {
        self.slots.get(index as usize)?.as_ref()
    }

    pub(crate) fn bind(&mut self, index: u32, entity: EntityId, kind: KindId) -> Result<(), Malformed> {
        self.slots.resize(self.slots.len().max(index as usize + 1), None);
        let slot =
            Slot { entity, tick: Tick(0), taken: Tick(0), pose: Quantised::ZERO, kind, frame: None, is_steered: false };
        self.slots[index as usize].replace(slot).map_or(Ok(()), |_| Err(Malformed))
    }

    pub(crate) fn unbind(&mut self, index: u32) {
        self.slots[index as usize] = None;
    }

    pub(crate) fn set_steered(&mut self, index: u32, is_steered: bool) {
        self.slots[index as usize].iter_mut().for_each(|slot| slot.is_steered = is_steered);
    }

    /// Takes a pose from a batch of `tick`, and returns the tick of the pose that the slot has afterwards.
    ///
    /// A batch can be written before its tick's last move, so an update of that same tick is the newer of the two.
    pub(crate) fn place(&mut self, index: u32, tick: Tick, state: &State) -> Tick {
        self.newest = self.newest.max(tick);
        let Some(slot) = &mut self.slots[index as usize] else { return tick };
        if slot.frame.replace(state.frame) != Some(state.frame) || slot.tick < tick {
            (slot.tick, slot.taken, slot.pose) = (Tick(tick.0.saturating_sub(1)), state.taken, state.pose);
        }
        if let Some((later, ahead)) = self.ahead.remove(&index).filter(|&(later, _)| later > slot.tick) {
            if ahead.frame == state.frame {
                (slot.tick, slot.taken, slot.pose) = (later, ahead.taken, ahead.pose);
            } else {
                self.ahead.insert(index, (later, ahead));
            }
        }
        slot.tick.max(tick)
    }

    /// Applies a state frame, and says whether all of it was kept. One that is very late has lost its baselines.
    pub(crate) fn on_state(
        &mut self,
        frame: &[u8],
        quantisers: &[Quantiser],
        mut tell: impl FnMut(EntityId, Pose, Tick),
    ) -> Result<bool, Malformed> {
        let reader = UpdateReader::new(frame)?;
        let tick = reader.tick;
        if !self.history.open(tick) {
            return Ok(false);
        }
        if self.history.count(tick) > MAX_VIEW {
            return Err(Malformed);
        }
        self.newest = self.newest.max(tick);
        self.moved.clear();
        prefetch(&self.slots[..]);
        let kept = self.decode(reader)?;

        // Apart from the decoding, so that the square roots and divisions of many poses overlap.
        for slot in self.moved.iter().filter_map(|&index| self.slots[index as usize].as_ref()) {
            tell(slot.entity, quantisers[slot.kind.index()].restore(&slot.pose), tick);
        }
        Ok(kept)
    }

    /// Brings the slots up to date, and lists those that have a new pose for the game in `moved`.
    #[inline(never)]
    fn decode(&mut self, mut reader: UpdateReader) -> Result<bool, Malformed> {
        let tick = reader.tick;
        while let Some((index, baseline)) = reader.next_record()? {
            let state = match baseline.map(|baseline| self.history.get(baseline, index)) {
                Some(Some(baseline)) => read_difference(&mut reader.bits, baseline, tick)?,
                Some(None) => return Ok(false),
                None => {
                    let mut rest = reader.bits.clone();
                    let state = read_whole(&mut rest, tick)?;
                    reader.bits = rest;
                    state
                }
            };
            if reader.is_kept() {
                self.history.add(tick, index, &state);
            }
            self.pose_updates += 1;

            match self.slots.get_mut(index as usize) {
                Some(Some(slot)) if tick <= slot.tick => {}
                Some(Some(slot)) if slot.frame == Some(state.frame) => {
                    // An update is repeated until its ack arrives, and the game hears of it once.
                    if (slot.taken != state.taken || slot.pose != state.pose) && !slot.is_steered {
                        self.moved.push(index);
                    }
                    (slot.tick, slot.taken, slot.pose) = (tick, state.taken, state.pose);
                }
                _ => self.keep_ahead(index, tick, state),
            }
        }
        Ok(true)
    }

    #[cold]
    fn keep_ahead(&mut self, index: u32, tick: Tick, state: State) {
        let kept = self.ahead.entry(index).or_insert((tick, state));
        if kept.0 < tick {
            *kept = (tick, state);
        }
    }
}
