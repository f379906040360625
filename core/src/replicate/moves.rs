//! Poses from their owner to the server.
//!
//! Each is sent whole, every tick until a packet with it is acknowledged. A client owns few entities, so differences
//! would save a few bytes beside the packet's headers, and cost the server a history for every peer.

use super::pose_codec::{read_pose, write_pose};
use crate::base::{Denial, EntityId, PeerId};
use crate::schema::Requests;
use crate::wire::{BitReader, BitWriter, Malformed};
use crate::world::{Pose, Quantised, World};

/// No move is longer than this.
pub(super) const MAX_MOVE_BITS: usize = 2 * 71 + 6 * 62 + 2 + 3 * 29;
/// The epoch of a move by a client that has asked for the entity, and has had no answer yet.
pub(crate) const CLAIM_EPOCH: u64 = 0;

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) entity: EntityId,
    pub(crate) epoch: u64,
    pub(crate) pose: Quantised,
}

/// What became of a peer's move.
pub(crate) enum Outcome {
    Moved(Pose),
    Denied(Denial),
    /// It changes nothing, or is an honest one that came too late or too early.
    Ignored,
}

impl Move {
    pub(super) fn write(&self, out: &mut BitWriter) {
        out.sized(self.entity.to_bits());
        out.sized(self.epoch);
        write_pose(out, &self.pose);
    }

    pub(crate) fn read(bits: &mut BitReader) -> Result<Self, Malformed> {
        Ok(Self { entity: EntityId::from_bits(bits.sized()?), epoch: bits.sized()?, pose: read_pose(bits)? })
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
        if !world.allows(index, &self.pose) {
            world.impose(index, entity.state.pose);
            return Outcome::Denied(Denial::OutOfRange);
        }
        if world.accept_move(index, self.pose, packet) { Outcome::Moved(world.pose(index)) } else { Outcome::Ignored }
    }
}
