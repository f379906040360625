//! Poses from their owner to the server.
//!
//! Each is sent whole, every tick until a packet with it is acknowledged. A client owns few entities, so differences
//! would save a few bytes beside the packet's headers, and cost the server a history for every peer.

use super::extras_codec::{MAX_PART_BYTES, read_stance, write_stance};
use crate::base::{Denial, EntityId, PeerId};
use crate::schema::Requests;
use crate::wire::{BitReader, BitWriter, Malformed};
use crate::world::{Stance, World};

/// No move is longer than this, without its extras.
const MAX_MOVE_BITS: usize = 3 * 71 + 5 + 3 + 6 * 62 + 2 + 3 * 29 + 1;
/// The epoch of a move by a client that has asked for the entity, and has had no answer yet.
pub(crate) const CLAIM_EPOCH: u64 = 0;

#[derive(Clone)]
pub(crate) struct Move {
    pub(crate) entity: EntityId,
    pub(crate) epoch: u64,
    /// When the owner took the pose, or 0 if its clock is not set, and its count of teleports.
    pub(crate) stamp: u64,
    pub(crate) jumps: u8,
    pub(crate) stance: Stance,
}

/// What became of a peer's move.
pub(crate) enum Outcome {
    /// With the entity's index.
    Moved(u32),
    Denied(Denial),
    /// It changes nothing, or is an honest one that came too late or too early.
    Ignored,
}

impl Move {
    pub(super) fn most_bytes(&self) -> usize {
        MAX_MOVE_BITS.div_ceil(8) + self.stance.extras.iter().count() * MAX_PART_BYTES
    }

    pub(super) fn write(&self, out: &mut BitWriter) {
        out.sized(self.entity.to_bits());
        out.sized(self.epoch);
        out.sized(self.stamp);
        out.write(self.jumps.into(), 5);
        write_stance(out, &self.stance);
    }

    pub(crate) fn read(bits: &mut BitReader) -> Result<Self, Malformed> {
        let (entity, epoch, stamp) = (EntityId::from_bits(bits.sized()?), bits.sized()?, bits.sized()?);
        Ok(Self { entity, epoch, stamp, jumps: bits.read(5)? as u8, stance: read_stance(bits)? })
    }

    /// Applies a move of `peer`'s, which came in the packet with this number or else on channel 0.
    pub(crate) fn apply(&self, world: &mut World, peer: PeerId, packet: Option<u64>) -> Outcome {
        let Ok(index) = world.find(self.entity) else { return Outcome::Ignored };
        let (entity, details, kind) = (world.at(index), world.details(index), &world.definition(index).kind);
        if !kind.is_moved_by_owner() {
            return Outcome::Denied(Denial::NotAllowed);
        }
        if entity.owner != Some(peer) {
            let is_claim = self.epoch == CLAIM_EPOCH && kind.requests != Requests::Refuse;
            let is_late = details.former_owners.contains(&Some(peer)) && self.epoch < details.tenure;
            return if is_claim || is_late { Outcome::Ignored } else { Outcome::Denied(Denial::NotOwner) };
        }
        let epoch = if self.epoch == CLAIM_EPOCH { details.tenure } else { self.epoch };
        if epoch != details.epoch || packet.is_some_and(|packet| packet < details.moved_end) {
            return Outcome::Ignored;
        }
        let (parent, pose) = (entity.parent, entity.state.pose);
        if !world.quantiser(entity.kind).allows_extras(&self.stance.extras)
            || !world.admit(index, parent, &self.stance.pose)
        {
            world.impose(index, pose);
            return Outcome::Denied(Denial::OutOfRange);
        }
        let is_new = world.accept_move(index, &self.stance, (self.stamp, self.jumps), packet);
        if is_new { Outcome::Moved(index) } else { Outcome::Ignored }
    }
}
