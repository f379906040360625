//! Poses from their owner to the server.
//!
//! Each is sent whole, every tick until a packet with it is acknowledged. A client owns few entities, so differences
//! would save a few bytes beside the packet's headers, and cost the server a history for every peer.

use super::pose_codec::{read_pose, write_pose};
use crate::base::{EntityId, PeerId, Tick};
use crate::wire::{BitReader, BitWriter, Malformed};
use crate::world::{Pose, Quantised, World};

/// No move is longer than this.
pub(super) const MAX_MOVE_BITS: usize = 2 * 71 + 6 * 62 + 2 + 3 * 29;

pub(super) fn write_move(out: &mut BitWriter, entity: EntityId, epoch: Tick, pose: &Quantised) {
    out.sized(entity.to_bits());
    out.sized(epoch.0);
    write_pose(out, pose);
}

/// What became of a peer's move.
pub(crate) enum Outcome {
    Moved(EntityId, Pose),
    Refused(EntityId),
}

/// Applies the moves in `peer`'s packet `number`.
pub(crate) fn apply_moves(
    world: &mut World,
    peer: PeerId,
    number: u64,
    frame: &[u8],
    mut report: impl FnMut(Outcome),
) -> Result<(), Malformed> {
    let mut bits = BitReader::new(frame);
    while !bits.is_at_padding() {
        let (id, epoch, pose) = (EntityId::from_bits(bits.sized()?), Tick(bits.sized()?), read_pose(&mut bits)?);
        // An honest move can arrive after a despawn, after the server has stepped in, or after a later move.
        let Ok(entity) = world.get(id) else { continue };
        if entity.owner != Some(peer) {
            report(Outcome::Refused(id));
            continue;
        }
        if epoch != entity.epoch || number < entity.moved_end {
            continue;
        }
        let quantiser = *world.quantiser(entity);
        if !quantiser.allows(&pose) {
            world.impose(id, entity.state.pose);
            report(Outcome::Refused(id));
        } else if world.accept_move(id, pose, number) {
            report(Outcome::Moved(id, quantiser.restore(&pose)));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::world::{Bounds, MapConfig};

    /// Sends one move that an honest client would not, and returns whether it was refused and where the entity is.
    fn attempt(sender: u64, steps: i32) -> (bool, f32) {
        let mut world = World::new(30);
        let bounds = Some(Bounds { min: Vec3::ZERO, max: Vec3::splat(10.0) });
        let map = world.create_map(MapConfig { bounds, ..MapConfig::default() }).unwrap();
        let entity = world.spawn(map, Some(PeerId::from_bits(1)), &Pose::default()).unwrap();

        let mut frame = [0; 80];
        let mut out = BitWriter::new(&mut frame);
        write_move(&mut out, entity, world.tick(), &Quantised { position: [steps, 0, 0], ..Quantised::ZERO });
        let len = out.finish().unwrap();
        let mut refused = false;
        let report = |outcome| refused = matches!(outcome, Outcome::Refused(_));
        apply_moves(&mut world, PeerId::from_bits(sender), 0, &frame[..len], report).unwrap();
        (refused, world.pose(entity).unwrap().position.x)
    }

    #[test]
    fn a_peer_moves_only_its_own_entity_and_only_within_bounds() {
        assert_eq!(attempt(1, 500), (false, 5.0));
        assert_eq!(attempt(2, 500), (true, 0.0));
        assert_eq!(attempt(1, 1001), (true, 0.0));
    }
}
