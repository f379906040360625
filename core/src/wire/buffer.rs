//! A bit stream that grows, and the codes for numbers and bytes of any size.

use super::bits::MAX_BITS;
use super::{BitReader, BitWriter, Malformed};

const CHUNK_BYTES: usize = MAX_BITS as usize / 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct BitBuffer {
    bytes: Vec<u8>,
    position: usize,
}

impl BitBuffer {
    pub(crate) fn clear(&mut self) {
        self.position = 0;
    }

    /// The number of bits written.
    pub(crate) fn position(&self) -> usize {
        self.position
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.position.div_ceil(8)]
    }

    /// Lets `write` append at most `bytes` bytes.
    #[inline]
    pub(crate) fn with(&mut self, bytes: usize, write: impl FnOnce(&mut BitWriter)) {
        let end = self.position / 8 + bytes + 9;
        if self.bytes.len() < end {
            self.bytes.resize(end.next_power_of_two(), 0);
        }
        let mut out = BitWriter::resume(&mut self.bytes, self.position);
        write(&mut out);
        self.position = out.position();
    }

    /// Appends the lowest `bits` bits of `value`, up to all 64.
    #[inline]
    pub(crate) fn write(&mut self, value: u64, bits: u32) {
        self.with(8, |out| {
            out.write(value, bits.min(32));
            out.write(value >> 32, bits.saturating_sub(32));
        });
    }

    #[inline]
    pub(crate) fn flag(&mut self, flag: bool) {
        self.with(1, |out| out.write(flag.into(), 1));
    }

    pub(crate) fn golomb(&mut self, value: u32, k: u32) {
        self.with(9, |out| out.golomb(value, k));
    }

    /// Any number, as its width and the bits below its highest.
    pub(crate) fn number(&mut self, value: u64) {
        let width = u64::BITS - value.leading_zeros();
        self.golomb(width, 1);
        self.write(value, width.saturating_sub(1));
    }

    pub(crate) fn f32(&mut self, value: f32) {
        self.write(value.to_bits().into(), 32);
    }

    /// A length, and that many bytes.
    pub(crate) fn run(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.append(bytes, bytes.len() * 8);
    }

    /// The first `bits` bits of another stream.
    pub(crate) fn append(&mut self, stream: &[u8], bits: usize) {
        self.with(bits.div_ceil(8), |out| out.append(stream, bits));
    }
}

impl BitReader<'_> {
    /// Up to 64 bits.
    #[inline]
    pub(crate) fn wide(&mut self, bits: u32) -> Result<u64, Malformed> {
        Ok(self.read(bits.min(32))? | self.read(bits.saturating_sub(32))? << 32)
    }

    pub(crate) fn number(&mut self) -> Result<u64, Malformed> {
        match self.golomb(1)? {
            0 => Ok(0),
            width @ ..=64 => Ok(1 << (width - 1) | self.wide(width - 1)?),
            _ => Err(Malformed),
        }
    }

    /// A number that has to fit a narrower type.
    pub(crate) fn narrow<T: TryFrom<u64>>(&mut self) -> Result<T, Malformed> {
        T::try_from(self.number()?).map_err(|_| Malformed)
    }

    pub(crate) fn at_most(&mut self, limit: usize) -> Result<usize, Malformed> {
        Some(self.narrow()?).filter(|&value| value <= limit).ok_or(Malformed)
    }

    pub(crate) fn f32(&mut self) -> Result<f32, Malformed> {
        Ok(f32::from_bits(self.read(32)? as u32))
    }

    /// Appends a run of at most `limit` bytes to `out`.
    pub(crate) fn run(&mut self, limit: usize, out: &mut Vec<u8>) -> Result<(), Malformed> {
        let len = self.at_most(limit.min(self.remaining() / 8))?;
        for start in (0..len).step_by(CHUNK_BYTES) {
            let bytes = (len - start).min(CHUNK_BYTES);
            out.extend_from_slice(&self.read(8 * bytes as u32)?.to_le_bytes()[..bytes]);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn numbers_and_runs_come_back_from_a_reused_buffer(fields: Vec<(u64, u8, Vec<u8>)>) {
            let mut out = BitBuffer::default();
            out.run(&[0xff; 300]);
            out.clear();
            for (number, shift, run) in &fields {
                out.number(number >> (shift % 64));
                out.run(run);
            }
            let mut bits = BitReader::new(out.bytes());
            for (number, shift, run) in &fields {
                let mut read = Vec::new();
                prop_assert_eq!(bits.number(), Ok(number >> (shift % 64)));
                bits.run(usize::MAX, &mut read).unwrap();
                prop_assert_eq!(&read, run);
            }
            prop_assert!(bits.remaining() < 8 && bits.is_at_padding());
        }
    }
}
