//! The layout of a server's state frame: a tick, then a record for each slot that is brought up to date.
//!
//! A record normally is for the slot after the last one, with a baseline of the same age, and says so in one bit.

use super::MAX_VIEW;
use super::encoder::{Code, Encoder, INLINE_BITS};
use super::ledger::Ledger;
use crate::base::Tick;
use crate::wire::{BitReader, BitWriter, Cursor, Malformed, Put, Reader, unzigzag, zigzag};

const AGE_BITS: u32 = 5;
/// The most that a record's place and age can take.
const MAX_PREFIX_BITS: usize = 2 + 39 + 2 + AGE_BITS as usize;
const FIRST_AGE: u8 = 1;

pub(super) struct UpdateWriter<'a> {
    out: BitWriter<'a>,
    header_len: usize,
    ledger: &'a mut Ledger,
    packet: u64,
    tick: Tick,
    run_start: u32,
    next_slot: u32,
    age: u8,
}

impl<'a> UpdateWriter<'a> {
    pub(super) fn new(room: &'a mut [u8], tick: Tick, packet: u64, ledger: &'a mut Ledger) -> Self {
        let mut header = Cursor::new(room);
        header.put_varint(tick.0);
        let header_len = header.len();
        let out = BitWriter::new(&mut room[header_len..]);
        Self { out, header_len, ledger, packet, tick, run_start: 0, next_slot: 0, age: FIRST_AGE }
    }

    /// Adds a record, or says that it does not fit.
    #[inline]
    pub(super) fn put(&mut self, slot: u32, code: Code, encoder: &Encoder) -> bool {
        if usize::from(code.len) + MAX_PREFIX_BITS > self.out.remaining() {
            return false;
        }
        if slot != self.next_slot {
            self.ledger.record(self.packet, self.tick, self.run_start..self.next_slot);
            self.run_start = slot;
            self.out.write(0b00, 2);
            self.out.golomb(zigzag(slot as i32 - self.next_slot as i32 - 1), 0);
        }
        self.next_slot = slot + 1;
        if code.age != self.age {
            self.age = code.age;
            self.out.write(u64::from(code.age) << 2 | 0b10, 2 + AGE_BITS);
            encoder.write(code, &mut self.out);
        } else if code.len <= INLINE_BITS {
            self.out.write(code.bits << 1 | 1, u32::from(code.len) + 1);
        } else {
            self.out.write(1, 1);
            encoder.write(code, &mut self.out);
        }
        true
    }

    /// The frame's length, or 0 when it has no record.
    pub(super) fn finish(self) -> usize {
        self.ledger.record(self.packet, self.tick, self.run_start..self.next_slot);
        match self.out.position() {
            0 => 0,
            bits => self.header_len + bits.div_ceil(8),
        }
    }
}

pub(super) struct UpdateReader<'a> {
    pub(super) tick: Tick,
    /// After [`next_record`](Self::next_record), at the record's state.
    pub(super) bits: BitReader<'a>,
    next_slot: i64,
    age: u8,
}

impl<'a> UpdateReader<'a> {
    pub(super) fn new(frame: &'a [u8]) -> Result<Self, Malformed> {
        let mut reader = Reader::new(frame);
        let tick = Tick(reader.varint()?);
        Ok(Self { tick, bits: BitReader::new(reader.rest()), next_slot: 0, age: FIRST_AGE })
    }

    /// The next record's slot, and the tick of its baseline if it has one.
    #[inline]
    pub(super) fn next_record(&mut self) -> Result<Option<(u32, Option<Tick>)>, Malformed> {
        if self.bits.is_at_padding() {
            return Ok(None);
        }
        while !self.bits.flag()? {
            if self.bits.flag()? {
                self.age = self.bits.read(AGE_BITS)? as u8;
                break;
            }
            self.next_slot += i64::from(unzigzag(self.bits.golomb(0)?)) + 1;
        }
        let slot = self.next_slot;
        self.next_slot += 1;
        if !(0..MAX_VIEW as i64).contains(&slot) {
            return Err(Malformed);
        }
        let baseline = self.tick.0.checked_sub(self.age.into()).ok_or(Malformed)?;
        Ok(Some((slot as u32, (self.age > 0).then_some(Tick(baseline)))))
    }
}
