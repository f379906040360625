//! Encodes each entity once a tick for each baseline age, however many peers need it.

use super::history::{History, MAX_AGE};
use super::pose_codec::{MAX_STATE_BYTES, write_difference, write_whole};
use crate::base::Tick;
use crate::wire::BitWriter;
use crate::world::World;

/// A code of at most this many bits is kept in place, with room to go out in one write with its record's first bit.
pub(super) const INLINE_BITS: u16 = 55;
const NONE: u32 = u32::MAX;

/// An entity's state, encoded against one baseline.
#[derive(Clone, Copy)]
pub(super) struct Code {
    /// The bits themselves, or where they start in the encoder's spill.
    pub(super) bits: u64,
    /// 0 in an entity's entry that is not yet filled.
    pub(super) len: u16,
    /// The age of the baseline, or 0 for the whole state.
    pub(super) age: u8,
    /// The same entity's next code, in `others`.
    next: u32,
}

impl Code {
    const EMPTY: Self = Self { bits: 0, len: 0, age: 0, next: NONE };
}

#[derive(Default)]
pub(crate) struct Encoder {
    tick: Tick,
    history: History,
    /// Each entity's first code of this tick. Most peers have the same baseline, so most entities have no other.
    first: Vec<Code>,
    others: Vec<Code>,
    spill: Vec<u8>,
    encoded: Vec<u32>,
}

impl Encoder {
    pub(crate) fn begin(&mut self, world: &World) {
        self.tick = world.tick();
        self.history.open(self.tick);
        for entity in self.encoded.drain(..) {
            self.first[entity as usize] = Code::EMPTY;
        }
        self.first.resize(world.changed().len(), Code::EMPTY);
        self.others.clear();
        self.spill.clear();
    }

    /// The entity's present state for a peer that has acknowledged it as of `baseline`.
    #[inline]
    pub(super) fn code(&mut self, world: &World, entity: u32, baseline: Option<Tick>) -> Code {
        let age = baseline.map(|baseline| self.tick.0 - baseline.0).filter(|&age| age <= MAX_AGE).unwrap_or(0) as u8;
        let code = self.first[entity as usize];
        if code.age == age && code.len > 0 { code } else { self.find_or_encode(world, entity, age) }
    }

    pub(super) fn write(&self, code: Code, out: &mut BitWriter) {
        if code.len <= INLINE_BITS {
            out.write(code.bits, code.len.into());
        } else {
            out.append(&self.spill[code.bits as usize..], code.len.into());
        }
    }

    fn find_or_encode(&mut self, world: &World, entity: u32, age: u8) -> Code {
        let first = self.first[entity as usize];
        let mut next = first.next;
        while let Some(&code) = self.others.get(next as usize) {
            if code.age == age {
                return code;
            }
            next = code.next;
        }

        let state = &world.at(entity).state;
        let mut buffer = [0; MAX_STATE_BYTES];
        let mut out = BitWriter::new(&mut buffer);
        if age == 0 {
            write_whole(&mut out, state, self.tick);
        } else {
            let baseline = self.history.get(Tick(self.tick.0 - u64::from(age)), entity);
            write_difference(&mut out, baseline.expect("what a peer acknowledged was sent"), state, self.tick);
        }
        let len = out.position() as u16;
        let bits = if len <= INLINE_BITS {
            u64::from_le_bytes(std::array::from_fn(|byte| buffer[byte]))
        } else {
            let start = self.spill.len();
            self.spill.extend_from_slice(&buffer[..usize::from(len).div_ceil(8)]);
            start as u64
        };

        let code = Code { bits, len, age, next: first.next };
        if first.len == 0 {
            self.first[entity as usize] = code;
            self.encoded.push(entity);
            self.history.put(self.tick, entity, state);
        } else {
            self.first[entity as usize].next = self.others.len() as u32;
            self.others.push(code);
        }
        code
    }
}
