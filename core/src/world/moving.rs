//! Reading poses, and the server's own moves.

use super::entity::NO_SHELF;
use super::extras::SPIN;
use super::{ChildPose, Entity, Extras, Part, Pose, Quantised, Quantiser, World};
use crate::base::{EntityId, Error, Result, Tick};
use crate::schema::KindId;

/// An entity's extras, and the tick at which each part last changed.
#[derive(Default)]
pub(crate) struct Trimmings {
    extras: Extras,
    changed: Vec<Tick>,
}

impl World {
    pub(crate) fn quantiser(&self, kind: KindId) -> &Quantiser {
        &self.quantisers[kind.index()]
    }

    /// The most parts of extras that any kind has.
    pub(crate) fn most_parts(&self) -> usize {
        self.quantisers.iter().map(Quantiser::parts).max().unwrap_or(0)
    }

    pub(crate) fn extras(&self, index: u32) -> &Extras {
        let trimmings =
            self.quantiser(self.at(index).kind).has_extras().then(|| self.details(index).trimmings.as_ref());
        trimmings.flatten().map_or(Extras::NONE, |trimmings| &trimmings.extras)
    }

    /// The parts that have changed after a tick.
    pub(crate) fn parts_since(&self, index: u32, tick: Tick) -> impl Iterator<Item = (usize, Part)> {
        self.details(index).trimmings.as_deref().into_iter().flat_map(move |Trimmings { extras, changed }| {
            (0..changed.len()).filter(move |&part| changed[part] > tick).map(|part| (part, extras.get(part)))
        })
    }

    /// Relative to its parent, if it has one.
    pub(crate) fn pose(&self, index: u32) -> Pose {
        let entity = self.at(index);
        self.quantiser(entity.kind).restore_all(&entity.state.pose, self.extras(index))
    }

    /// Relative to its map.
    pub(crate) fn map_pose(&self, index: u32) -> Pose {
        self.lineage(index).skip(1).fold(self.pose(index), |pose, ancestor| pose.within(&self.pose(ancestor)))
    }

    pub(crate) fn child_pose(&self, index: u32, child: usize) -> Result<ChildPose> {
        let quantiser = self.quantiser(self.at(index).kind);
        quantiser.check_child(child).map(|()| quantiser.restore_child(self.extras(index), child))
    }

    /// The server's own move, which binds the entity's owner too.
    #[inline]
    pub(crate) fn set_pose(&mut self, id: EntityId, pose: &Pose, is_teleport: bool) -> Result<()> {
        let index = self.find(id)?;
        let (entity, mut is_new) = (self.at(index), is_teleport);
        let quantiser = self.quantiser(entity.kind);
        let steps = quantiser.quantise(pose)?;
        self.check_bounds((entity.map, entity.parent), entity.kind, &steps)?;
        if !quantiser.is_plain() {
            let parts = quantiser.quantise_extras(pose)?;
            let last = (&entity.state.pose, self.extras(index));
            if !is_teleport && !self.is_steered(index) && quantiser.is_negligible(last, &steps, &parts) {
                return Ok(());
            }
            is_new |= self.set_parts(index, parts);
        }
        if is_teleport {
            let marks = &mut self.entities[index as usize].state.marks;
            *marks = marks.with_jumps(marks.jumps() + 1);
        }
        self.settle(index, steps, is_new);
        Ok(())
    }

    pub(crate) fn set_child_pose(&mut self, index: u32, child: usize, pose: &ChildPose) -> Result<()> {
        let is_new = self.set_parts(index, self.quantiser(self.at(index).kind).quantise_child(child, pose)?);
        self.settle(index, self.at(index).state.pose, is_new);
        Ok(())
    }

    /// Takes both velocities from an entity that nothing moves any more.
    pub(crate) fn halt(&mut self, index: u32) {
        let is_new = self.set_parts(index, [(SPIN, Part::default())]);
        self.settle(index, Quantised { velocity: Default::default(), ..self.at(index).state.pose }, is_new);
    }

    /// Starts a new epoch of an entity at `pose`.
    pub(crate) fn impose(&mut self, index: u32, pose: Quantised) {
        self.details[index as usize].epoch = self.touch(index);
        self.change(index, pose, 0);
    }

    #[inline]
    pub(super) fn check_bounds(&self, (map, parent): (u32, Option<u32>), kind: KindId, pose: &Quantised) -> Result<()> {
        let Some(bounds) = &self.maps[map as usize].config.bounds else { return Ok(()) };
        let quantiser = self.quantiser(kind);
        let position = match parent {
            Some(parent) => quantiser.restore(pose).within(&self.map_pose(parent)).position,
            None => quantiser.position(pose),
        };
        quantiser.check_bounds(position, bounds).then_some(()).ok_or(Error::InvalidPose(super::OUT_OF_BOUNDS.into()))
    }

    /// Says whether any is new. The caller then has to change the pose too, which is what makes it owed.
    pub(super) fn set_parts(&mut self, index: u32, parts: impl IntoIterator<Item = (usize, Part)>) -> bool {
        let mut is_new = false;
        for (place, part) in parts {
            if self.extras(index).get(place) != part {
                let Trimmings { extras, changed } =
                    &mut **self.details[index as usize].trimmings.get_or_insert_default();
                changed.resize(changed.len().max(place + 1), Tick(0));
                changed[place] = self.tick;
                is_new |= extras.set(place, part);
            }
        }
        is_new
    }

    /// The pose was taken so many stamps `early`, before this tick.
    #[inline]
    pub(super) fn change(&mut self, index: u32, pose: Quantised, early: u16) {
        let Entity { state, tuner, shelf, place, kind, .. } = &mut self.entities[index as usize];
        let span = state.span_to(self.tick, early);
        if tuner.wants(span, self.tick.0 + u64::from(index)) {
            state.shape = tuner.observe(state.shape, &state.residuals(&pose, state.shape, span), span);
        }
        (state.pose, state.taken, state.early) = (pose, self.tick, early);
        self.changed.insert(index);
        if *shelf != NO_SHELF {
            self.shelves[*shelf as usize].spatial.relocate(place, self.quantisers[kind.index()].position(&pose));
        }
    }

    #[inline]
    fn settle(&mut self, index: u32, pose: Quantised, is_new: bool) {
        // An owner may have moved on from the pose that the server has, so it is told even when that is unchanged.
        if self.is_steered(index) {
            self.impose(index, pose);
        } else if is_new || pose != self.at(index).state.pose {
            self.change(index, pose, 0);
            let marks = &mut self.entities[index as usize].state.marks;
            *marks = marks.with_lag(0);
        }
    }

    #[inline]
    fn is_steered(&self, index: u32) -> bool {
        self.at(index).owner.is_some() && self.definition(index).kind.is_moved_by_owner()
    }
}
