//! The records of a batch.

use super::MAX_VIEW;
use super::pose_codec::{MAX_STATE_BYTES, read_whole, write_whole};
use crate::base::{EntityId, PeerId, Tick};
use crate::schema::{KindId, read_entity_id, write_entity_id};
use crate::wire::{BitBuffer, BitReader, Malformed, unzigzag, zigzag};
use crate::world::State;

const SLOT_ORDER: u32 = 5;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Standing {
    pub(crate) owner: Option<PeerId>,
    /// Changes with the owner. A request names it, which tells who was first.
    pub(crate) tenure: u64,
    pub(crate) is_locked: bool,
    pub(crate) is_player: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Placing {
    /// The parent's slot.
    pub(crate) parent: Option<u32>,
    /// What the peer's moves have to name, or 0 if it does not move the entity.
    pub(crate) epoch: u64,
    pub(crate) state: State,
}

#[derive(Clone, Copy)]
pub(crate) enum Record {
    Unbind,
    /// Its first `Details` comes later in the batch, after the binds of the entities that it names.
    Bind {
        entity: EntityId,
        kind: KindId,
        scene_key: u64,
    },
    /// The extras follow if there is a placing, and then variables.
    Details {
        standing: Option<Standing>,
        placing: Option<Placing>,
    },
}

impl Record {
    /// A record's slot is written as a step from the last one's, `previous`.
    pub(crate) fn write(&self, (slot, previous): (u32, &mut u32), tick: Tick, out: &mut BitBuffer) {
        let tag = match self {
            Self::Unbind => 1,
            Self::Bind { .. } => 2,
            Self::Details { .. } => 3,
        };
        out.write(tag, 2);
        out.golomb(zigzag(slot as i32 - std::mem::replace(previous, slot) as i32), 1);
        match *self {
            Self::Unbind => {}
            Self::Bind { entity, kind, scene_key } => {
                write_entity_id(entity, out);
                out.number(kind.0.into());
                out.number(scene_key);
            }
            Self::Details { standing, placing } => {
                out.flag(standing.is_some());
                if let Some(Standing { owner, tenure, is_locked, is_player }) = standing {
                    write_peer(owner, out);
                    out.number(tenure);
                    out.flag(is_locked);
                    out.flag(is_player);
                }
                out.flag(placing.is_some());
                if let Some(Placing { parent, epoch, state }) = placing {
                    write_slot_reference(parent, out);
                    out.number(epoch);
                    out.with(MAX_STATE_BYTES, |out| write_whole(out, &state, tick));
                }
            }
        }
    }

    /// The next record, if there is one. `slot` moves on to its slot.
    pub(crate) fn read(bits: &mut BitReader, slot: &mut u32, tick: Tick) -> Result<Option<Self>, Malformed> {
        if bits.is_at_padding() {
            return Ok(None);
        }
        let (tag, step) = (bits.read(2)?, unzigzag(bits.golomb(1)?));
        *slot = slot.checked_add_signed(step).filter(|&slot| slot < MAX_VIEW as u32).ok_or(Malformed)?;
        Ok(Some(match tag {
            1 => Self::Unbind,
            2 => Self::Bind { entity: read_entity_id(bits)?, kind: KindId(bits.narrow()?), scene_key: bits.number()? },
            3 => Self::Details {
                standing: bits.flag()?.then(|| read_standing(bits)).transpose()?,
                placing: bits.flag()?.then(|| read_placing(bits, tick)).transpose()?,
            },
            _ => return Err(Malformed),
        }))
    }
}

fn read_standing(bits: &mut BitReader) -> Result<Standing, Malformed> {
    Ok(Standing { owner: read_peer(bits)?, tenure: bits.number()?, is_locked: bits.flag()?, is_player: bits.flag()? })
}

fn read_placing(bits: &mut BitReader, tick: Tick) -> Result<Placing, Malformed> {
    Ok(Placing { parent: read_slot_reference(bits)?, epoch: bits.number()?, state: read_whole(bits, tick)? })
}

/// Says that the variable at `index` comes next or, with none, that no more do. `next` is one past the last.
pub(crate) fn announce_variable(index: Option<usize>, next: &mut usize, out: &mut BitBuffer) {
    out.golomb(index.map_or(0, |index| (index + 1 - std::mem::replace(next, index + 1)) as u32), 0);
}

/// The index of the variable that comes next, of a kind that has `count`.
pub(crate) fn next_variable(bits: &mut BitReader, next: &mut usize, count: usize) -> Result<Option<usize>, Malformed> {
    match bits.golomb(0)? as usize {
        0 => Ok(None),
        step if step <= count - *next => {
            *next += step;
            Ok(Some(*next - 1))
        }
        _ => Err(Malformed),
    }
}

pub(super) fn write_slot(slot: u32, out: &mut BitBuffer) {
    out.golomb(slot, SLOT_ORDER);
}

pub(crate) fn read_slot(bits: &mut BitReader) -> Result<u32, Malformed> {
    Some(bits.golomb(SLOT_ORDER)?).filter(|&slot| slot < MAX_VIEW as u32).ok_or(Malformed)
}

pub(super) fn write_slot_reference(slot: Option<u32>, out: &mut BitBuffer) {
    out.flag(slot.is_some());
    slot.into_iter().for_each(|slot| write_slot(slot, out));
}

pub(crate) fn read_slot_reference(bits: &mut BitReader) -> Result<Option<u32>, Malformed> {
    bits.flag()?.then(|| read_slot(bits)).transpose()
}

pub(super) fn write_peer(peer: Option<PeerId>, out: &mut BitBuffer) {
    out.number(peer.map_or(0, PeerId::to_bits));
}

pub(super) fn read_peer(bits: &mut BitReader) -> Result<Option<PeerId>, Malformed> {
    Ok(Some(bits.number()?).filter(|&bits| bits != 0).map(PeerId::from_bits))
}
