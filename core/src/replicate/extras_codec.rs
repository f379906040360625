//! The extras of a pose as bits: some of its parts, each whole. They describe themselves, since an update can overtake
//! the bind that says which kind it is of.

use super::pose_codec::{MAX_STATE_BYTES, read_pose, write_pose};
use crate::wire::{BitBuffer, BitReader, BitWriter, Malformed, unzigzag, zigzag};
use crate::world::{Extras, MAX_PARTS, Part, Stance};

const ORDER: u32 = 4;
/// No part is longer than this, since its fourth number is small.
pub(super) const MAX_PART_BYTES: usize = 26;
/// No pose or state is longer than this, with all its extras.
pub(super) const MAX_BYTES: usize = MAX_STATE_BYTES + MAX_PARTS * MAX_PART_BYTES;

pub(super) fn write_parts(out: &mut BitWriter, parts: impl Iterator<Item = (usize, Part)>) {
    let mut next = 0;
    for (index, part) in parts {
        out.golomb((index + 1 - std::mem::replace(&mut next, index + 1)) as u32, 0);
        out.write(part.iter().rev().fold(0, |mask, &number| mask << 1 | u64::from(number != 0)), 4);
        part.into_iter().filter(|&number| number != 0).for_each(|number| out.golomb(zigzag(number), ORDER));
    }
    out.golomb(0, 0);
}

pub(super) fn read_parts(bits: &mut BitReader, mut each: impl FnMut(usize, Part)) -> Result<(), Malformed> {
    let mut next = 0;
    while let Some(index) = super::next_variable(bits, &mut next, MAX_PARTS)? {
        let (mask, mut part) = (bits.read(4)?, Part::default());
        for place in (0..4).filter(|place| mask >> place & 1 == 1) {
            part[place] = unzigzag(bits.golomb(ORDER)?);
        }
        each(index, part);
    }
    Ok(())
}

pub(crate) fn write_extras(extras: &Extras, out: &mut BitBuffer) {
    out.with(MAX_BYTES, |out| write_parts(out, extras.iter()));
}

pub(crate) fn read_extras(bits: &mut BitReader) -> Result<Extras, Malformed> {
    let mut extras = Extras::default();
    read_parts(bits, |index, part| _ = extras.set(index, part)).map(|()| extras)
}

pub(super) fn write_stance(out: &mut BitWriter, stance: &Stance) {
    write_pose(out, &stance.pose);
    write_parts(out, stance.extras.iter());
}

pub(super) fn read_stance(bits: &mut BitReader) -> Result<Stance, Malformed> {
    Ok(Stance { pose: read_pose(bits)?, extras: read_extras(bits)? })
}
