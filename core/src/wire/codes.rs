//! Variable-length bit codes, in which small numbers are short.

use super::bits::{MAX_BITS, mask};
use super::{BitReader, BitWriter, Malformed};

/// A Rice code whose unary part would be this long switches to a Golomb code, which bounds the cost of a surprise.
const RICE_ESCAPE: u32 = 12;

/// Folds the sign into the lowest bit: 0, -1, 1, -2 become 0, 1, 2, 3.
#[inline]
pub(crate) const fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

#[inline]
pub(crate) const fn unzigzag(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}

/// What [`BitWriter::rices`] would write and its length, built in a register. `None` when it is too long for that.
#[inline(always)]
pub(crate) fn pack_rices<const N: usize>(values: &[u32; N], orders: &[u32; N], lanes: u32) -> Option<(u64, u32)> {
    let (mut word, mut used, mut longest) = (0u64, 0, 0);
    for lane in 0..N {
        if lanes >> lane & 1 == 1 {
            let (value, k) = (values[lane], orders[lane]);
            let quotient = (value >> k).min(RICE_ESCAPE);
            word |= (u64::from(value ^ quotient << k) << 1 | 1).wrapping_shl(used + quotient);
            used += quotient + 1 + k;
            longest = longest.max(quotient);
        }
    }
    (longest < RICE_ESCAPE && used <= MAX_BITS).then_some((word, used))
}

/// The reverse: the values at the start of `word`, with 0 in the other lanes, and their length.
#[inline(always)]
pub(crate) fn unpack_rices<const N: usize>(word: u64, orders: &[u32; N], lanes: u32) -> Option<([u32; N], u32)> {
    let (mut values, mut rest, mut used, mut longest) = ([0; N], word, 0, 0);
    for lane in 0..N {
        if lanes >> lane & 1 == 1 {
            let (quotient, k) = ((rest | 1 << RICE_ESCAPE).trailing_zeros(), orders[lane]);
            let low = rest >> (quotient + 1);
            rest = low >> k;
            values[lane] = (low ^ (rest ^ u64::from(quotient)) << k) as u32;
            used += quotient + 1 + k;
            longest = longest.max(quotient);
        }
    }
    (longest < RICE_ESCAPE && used < MAX_BITS).then_some((values, used))
}

impl BitWriter<'_> {
    /// An exponential Golomb code of order `k`, at most 23.
    pub(crate) fn golomb(&mut self, value: u32, k: u32) {
        let shifted = u64::from(value) + (1 << k);
        let width = shifted.ilog2();
        self.write(1 << (width - k), width - k + 1);
        self.write(shifted, width);
    }

    /// A Rice code of order `k`, at most 23.
    fn rice(&mut self, value: u32, k: u32) {
        let quotient = value >> k;
        if quotient < RICE_ESCAPE {
            self.write((u64::from(value) << 1 | 1) << quotient, quotient + 1 + k);
        } else {
            self.write(0, RICE_ESCAPE);
            self.golomb(value - (RICE_ESCAPE << k), k + 2);
        }
    }

    /// The Rice codes of those `values` whose bit is set in `lanes`.
    pub(crate) fn rices<const N: usize>(&mut self, values: &[u32; N], orders: &[u32; N], lanes: u32) {
        match pack_rices(values, orders, lanes) {
            Some((word, len)) => self.write(word, len),
            None => (0..N).filter(|lane| lanes >> lane & 1 == 1).for_each(|lane| self.rice(values[lane], orders[lane])),
        }
    }

    /// A 64-bit number, as a 7-bit width and that many bits.
    pub(crate) fn sized(&mut self, value: u64) {
        let width = u64::BITS - value.leading_zeros();
        self.write(width.into(), 7);
        self.write(value, width.min(32));
        self.write(value >> 32, width.saturating_sub(32));
    }
}

impl BitReader<'_> {
    pub(crate) fn golomb(&mut self, k: u32) -> Result<u32, Malformed> {
        let zeros = self.peek().trailing_zeros();
        if zeros + k > 32 {
            return Err(Malformed);
        }
        self.skip(zeros + 1)?;
        let shifted = 1 << (zeros + k) | self.read(zeros + k)?;
        u32::try_from(shifted - (1 << k)).map_err(|_| Malformed)
    }

    fn rice(&mut self, k: u32) -> Result<u32, Malformed> {
        let word = self.peek();
        let quotient = word.trailing_zeros();
        if quotient < RICE_ESCAPE {
            self.skip(quotient + 1 + k)?;
            return Ok(quotient << k | (word >> (quotient + 1) & mask(k)) as u32);
        }
        self.skip(RICE_ESCAPE)?;
        self.golomb(k + 2)?.checked_add(RICE_ESCAPE << k).ok_or(Malformed)
    }

    /// Reads what [`BitWriter::rices`] wrote. The other lanes are 0.
    pub(crate) fn rices<const N: usize>(&mut self, orders: &[u32; N], lanes: u32) -> Result<[u32; N], Malformed> {
        if let Some((values, len)) = unpack_rices(self.peek(), orders, lanes) {
            return self.skip(len).map(|()| values);
        }
        let mut values = [0; N];
        for lane in (0..N).filter(|lane| lanes >> lane & 1 == 1) {
            values[lane] = self.rice(orders[lane])?;
        }
        Ok(values)
    }

    pub(crate) fn sized(&mut self) -> Result<u64, Malformed> {
        let width = self.read(7)? as u32;
        if width > 64 {
            return Err(Malformed);
        }
        Ok(self.read(width.min(32))? | self.read(width.saturating_sub(32))? << 32)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_code_gives_its_number_back(seed: u64, shift in 0..64u32, k in 0..=20u32) {
            let (wide, value) = (seed >> shift, (seed >> shift) as u32);
            let mut buffer = [0; 40];
            let mut writer = BitWriter::new(&mut buffer);
            writer.golomb(value, k);
            writer.rice(value, k);
            writer.sized(wide);
            let length = writer.finish().unwrap();

            let mut reader = BitReader::new(&buffer[..length]);
            prop_assert_eq!((reader.golomb(k), reader.rice(k), reader.sized()), (Ok(value), Ok(value), Ok(wide)));
            prop_assert!(reader.is_at_padding());
            prop_assert_eq!(zigzag(unzigzag(value)), value);
        }
    }
}
