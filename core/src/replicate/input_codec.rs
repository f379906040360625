//! A predicted entity's inputs on the wire. A message repeats those that the server is not known to have.

use crate::base::{STAMPS_PER_TICK, Tick, Viewpoint};
use crate::wire::{BitBuffer, BitReader, Malformed};

/// The size of the largest input.
pub const MAX_INPUT_BYTES: usize = 256;

/// Each input is written against the one before it, which it mostly resembles.
#[derive(Default)]
pub(crate) struct InputCodec {
    tick: u64,
    /// How far the viewpoint's time is behind the tick, and its other two stamps.
    stamps: [u64; 3],
}

impl InputCodec {
    /// `input` is `None` when it is the same as the last.
    pub(crate) fn write(&mut self, (tick, viewpoint): (Tick, Viewpoint), input: Option<&[u8]>, out: &mut BitBuffer) {
        out.flag(true);
        out.number(tick.0 - 1 - std::mem::replace(&mut self.tick, tick.0));
        let [time, trip, delay] = viewpoint.stamps();
        for (last, stamp) in self.stamps.iter_mut().zip([(tick.0 * STAMPS_PER_TICK).saturating_sub(time), trip, delay])
        {
            out.number(stamp.abs_diff(*last) << 1 | u64::from(stamp < *last));
            *last = stamp;
        }
        out.flag(input.is_some());
        input.into_iter().for_each(|input| out.run(input));
    }

    /// Reads the next input into `input`, which holds the last.
    pub(crate) fn read(
        &mut self,
        bits: &mut BitReader,
        input: &mut Vec<u8>,
    ) -> Result<Option<(Tick, Viewpoint)>, Malformed> {
        if bits.remaining() == 0 || !bits.flag()? {
            return Ok(None);
        }
        self.tick = bits.number()?.checked_add(1).and_then(|step| step.checked_add(self.tick)).ok_or(Malformed)?;
        for last in &mut self.stamps {
            let step = bits.number()?;
            *last = if step & 1 == 1 { last.saturating_sub(step >> 1) } else { last.saturating_add(step >> 1) };
        }
        if bits.flag()? {
            input.clear();
            bits.run(MAX_INPUT_BYTES, input)?;
        }
        let [ahead, trip, delay] = self.stamps;
        let time = self.tick.saturating_mul(STAMPS_PER_TICK).saturating_sub(ahead);
        Ok(Some((Tick(self.tick), Viewpoint::from_stamps([time, trip, delay]))))
    }
}
