//! Parents and children.

use super::{Pose, World};
use crate::base::{Error, Result};

/// The most entities in a line from a root down to a descendant.
pub const MAX_DEPTH: usize = 8;

impl World {
    pub(crate) fn has_children(&self) -> bool {
        self.children > 0
    }

    /// The entity and all its descendants, children before their parents.
    pub(crate) fn family(&self, index: u32) -> Vec<u32> {
        let (mut family, mut next) = (vec![index], 0);
        while let Some(&member) = family.get(next) {
            family.extend(&self.details(member).children);
            next += 1;
        }
        family.reverse();
        family
    }

    /// The entity, its parent, and so on up to the root.
    pub(crate) fn lineage(&self, index: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(index), |&index| self.at(index).parent)
    }

    /// Attaches an entity to a parent, or to none, at a pose relative to that. With no pose it stays where it is.
    pub(crate) fn set_parent(&mut self, index: u32, parent: Option<u32>, pose: Option<&Pose>) -> Result<()> {
        let (map, kind) = (self.at(index).map, self.at(index).kind);
        if let Some(parent) = parent {
            if self.lineage(parent).any(|ancestor| ancestor == index) {
                return Err(Error::InvalidOperation(
                    "an entity cannot be attached to itself or to its descendant".into(),
                ));
            }
            self.check_parent(map, parent, MAX_DEPTH - self.height(index))?;
        }
        let quantiser = self.quantisers[kind.index()];
        let placed = pose.copied().unwrap_or_else(|| {
            parent.map_or(self.map_pose(index), |parent| self.map_pose(index).relative_to(&self.map_pose(parent)))
        });
        // Letting go where it is cannot fail.
        let (quantised, parts) = match (pose, parent) {
            (None, None) => (
                quantiser.quantise_nearest(&placed, self.maps[map as usize].config.bounds),
                quantiser.quantise_extras(&placed).ok(),
            ),
            _ => (quantiser.quantise(&placed)?, Some(quantiser.quantise_extras(&placed)?)),
        };
        if pose.is_some() {
            self.check_bounds((map, parent), kind, &quantised)?;
        }
        self.unshelve(index);
        self.attach(index, parent);
        let state = &mut self.entities[index as usize].state;
        state.marks = state.marks.with_frame(state.marks.frame() + 1);
        self.set_parts(index, parts.into_iter().flatten());
        self.impose(index, quantised);
        self.details[index as usize].attached = self.details(index).version;
        self.shelve(index);
        (0..self.viewers.len()).for_each(|viewer| self.refresh_carrier(viewer));
        Ok(())
    }

    /// Refuses a parent that is in another map, or that is deeper than `depth`.
    pub(super) fn check_parent(&self, map: u32, parent: u32, depth: usize) -> Result<()> {
        if self.at(parent).map != map {
            return Err(Error::InvalidOperation("the parent is in another map; move the entity there first".into()));
        }
        if self.lineage(parent).count() > depth {
            return Err(Error::LimitReached { what: "entities attached one below another", limit: MAX_DEPTH });
        }
        Ok(())
    }

    pub(super) fn attach(&mut self, index: u32, parent: Option<u32>) {
        if let Some(old) = std::mem::replace(&mut self.entities[index as usize].parent, parent) {
            let siblings = &mut self.details[old as usize].children;
            siblings.iter().rposition(|&child| child == index).map(|place| siblings.remove(place));
            if siblings.is_empty() {
                self.parents.remove(old);
            }
            self.children -= 1;
        }
        if let Some(new) = parent {
            self.details[new as usize].children.push(index);
            self.parents.insert(new);
            self.children += 1;
        }
    }

    fn height(&self, index: u32) -> usize {
        1 + self.details(index).children.iter().map(|&child| self.height(child)).max().unwrap_or(0)
    }
}
