//! Reading and setting poses.

use super::entity::NO_SHELF;
use super::{Entity, Pose, Quantised, Quantiser, World};
use crate::base::{EntityId, Error, Result};
use crate::schema::KindId;

impl World {
    pub(crate) fn quantiser(&self, kind: KindId) -> &Quantiser {
        &self.quantisers[kind.index()]
    }

    /// Relative to its parent, if it has one.
    pub(crate) fn pose(&self, index: u32) -> Pose {
        let entity = self.at(index);
        self.quantiser(entity.kind).restore(&entity.state.pose)
    }

    /// Relative to its map.
    pub(crate) fn map_pose(&self, index: u32) -> Pose {
        self.lineage(index).skip(1).fold(self.pose(index), |pose, ancestor| pose.within(&self.pose(ancestor)))
    }

    /// The server's own move, which binds the entity's owner too.
    #[inline]
    pub(crate) fn set_pose(&mut self, id: EntityId, pose: &Pose) -> Result<()> {
        let index = self.find(id)?;
        let entity = self.at(index);
        let pose = self.quantiser(entity.kind).quantise(pose)?;
        self.check_bounds((entity.map, entity.parent), entity.kind, &pose)?;
        // An owner may have moved on from the pose that the server has, so it is told even when that is unchanged.
        if entity.owner.is_some() && self.definition(index).kind.is_moved_by_owner() {
            self.impose(index, pose);
        } else if pose != entity.state.pose {
            self.change(index, pose);
        }
        Ok(())
    }

    /// Starts a new epoch of an entity at `pose`.
    pub(crate) fn impose(&mut self, index: u32, pose: Quantised) {
        self.details[index as usize].epoch = self.touch(index);
        self.change(index, pose);
    }

    /// Whether an owner may put its entity at `pose`.
    pub(crate) fn allows(&self, index: u32, pose: &Quantised) -> bool {
        let entity = self.at(index);
        self.quantiser(entity.kind).allows(pose)
            && self.check_bounds((entity.map, entity.parent), entity.kind, pose).is_ok()
    }

    /// The move of an entity by its owner, perhaps from a numbered packet. It says whether the pose is new.
    pub(crate) fn accept_move(&mut self, index: u32, pose: Quantised, packet: Option<u64>) -> bool {
        if let Some(packet) = packet {
            self.details[index as usize].moved_end = packet + 1;
        }
        let moved = pose != self.at(index).state.pose;
        if moved {
            self.change(index, pose);
        }
        moved
    }

    #[inline]
    pub(super) fn check_bounds(&self, (map, parent): (u32, Option<u32>), kind: KindId, pose: &Quantised) -> Result<()> {
        let Some(bounds) = &self.maps[map as usize].config.bounds else { return Ok(()) };
        let quantiser = self.quantiser(kind);
        let position = match parent {
            Some(parent) => quantiser.restore(pose).within(&self.map_pose(parent)).position,
            None => quantiser.position(pose),
        };
        quantiser.check_bounds(position, bounds).then_some(()).ok_or(Error::InvalidPose(super::OUT_OF_BOUNDS))
    }

    #[inline]
    fn change(&mut self, index: u32, pose: Quantised) {
        let Entity { state, tuner, shelf, place, kind, .. } = &mut self.entities[index as usize];
        let span = state.span_to(self.tick);
        if tuner.wants(span, self.tick.0 + u64::from(index)) {
            state.shape = tuner.observe(state.shape, &state.residuals(&pose, span), span);
        }
        (state.pose, state.taken) = (pose, self.tick);
        self.changed.insert(index);
        if *shelf != NO_SHELF {
            self.shelves[*shelf as usize].spatial.relocate(place, self.quantisers[kind.index()].position(&pose));
        }
    }
}
