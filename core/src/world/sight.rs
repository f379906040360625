//! Who sees what: the rule itself, and two quick ways to those that it may hold for.

use super::shelves::Reach;
use super::viewer::Sight;
use super::{Entity, Seen, Viewer, World};
use crate::schema::Visibility;

impl World {
    /// Whether the peer with the index `viewer` may see an entity. One that `is_in_view` already gets the margin.
    pub(crate) fn is_visible(&self, viewer: usize, index: u32, is_in_view: &impl Fn(u32) -> bool) -> bool {
        let (Some(sight), entity) = (self.sights.get(viewer), self.at(index)) else { return false };
        let Some(settings) = self.viewers[viewer].as_ref().filter(|_| !entity.despawned && entity.map == sight.map)
        else {
            return false;
        };
        if let Some(parent) = entity.parent {
            return admits(settings, index, entity).unwrap_or(true) && self.is_visible(viewer, parent, is_in_view);
        }
        admits(settings, index, entity).unwrap_or_else(|| {
            let config = &self.maps[entity.map as usize].config;
            let radius = settings.kind_radii.get(&entity.kind).copied().or(self.schema[entity.kind].view_radius);
            let radius = radius.or(settings.radius).unwrap_or(config.view_radius);
            let squared = self.quantiser(entity.kind).position(&entity.state.pose).distance_squared(sight.centre);
            squared <= radius * radius
                || self.carrier(viewer) == Some(entity.id)
                || (squared <= (radius * (1.0 + config.view_margin)).powi(2) && is_in_view(index))
        })
    }

    /// Finds all that a peer sees without the margin and, where distance is all that decides, what lies in the margin.
    pub(crate) fn gather(&self, viewer: usize, seen: &mut Seen) {
        seen.clear(64 * self.changed.0.len());
        let Some(sight) = self.sights.get(viewer).filter(|sight| sight.map != Sight::BLIND) else { return };
        let (Some(settings), map) = (&self.viewers[viewer], &self.maps[sight.map as usize]) else { return };
        let is_plain = settings.kind_radii.is_empty() && settings.overrides.is_empty() && self.children == 0;
        let stretch = if is_plain { 1.0 + map.config.view_margin } else { 1.0 };
        for &group in [0].iter().chain(settings.groups.as_slice()) {
            let first = map.shelves.partition_point(|&((other, _), _)| other < group);
            for &((_, reach), shelf) in map.shelves[first..].iter().take_while(|&&((other, _), _)| other == group) {
                let spatial = &self.shelves[shelf as usize].spatial;
                let radius = match reach {
                    Reach::Usual => sight.widest,
                    Reach::Metres(bits) => settings.kind_radii.values().copied().fold(f32::from_bits(bits), f32::max),
                    Reach::Anywhere => {
                        spatial.entities().for_each(|entity| seen.add(entity));
                        continue;
                    }
                };
                spatial.query(sight.centre, [radius, radius * stretch], seen);
            }
        }
        let is_visible = |index| self.is_visible(viewer, index, &|_| false);
        if !settings.kind_radii.is_empty() {
            seen.retain(is_visible);
        } else if !settings.overrides.is_empty() {
            seen.retain(|index| settings.overrides.get(&index) != Some(&false));
        }
        let carrier = self.carrier(viewer).and_then(|carrier| self.find(carrier).ok());
        for &index in settings.owned.as_slice().iter().chain(settings.overrides.keys()).chain(&carrier) {
            if !seen.is_visible(index) && self.at(index).parent.is_none() && is_visible(index) {
                seen.add(index);
            }
        }
        self.gather_children(viewer, seen, 0);
    }

    /// Adds the descendants that the peer sees of those in the list from `next` on.
    pub(crate) fn gather_children(&self, viewer: usize, seen: &mut Seen, mut next: usize) {
        let Some(settings) = self.viewers[viewer].as_ref().filter(|_| self.children > 0) else { return };
        while let Some(&parent) = seen.list.get(next) {
            next += 1;
            if self.parents.contains(parent) {
                let children = self.details(parent).children.iter().copied();
                children
                    .filter(|&child| admits(settings, child, self.at(child)).unwrap_or(true))
                    .for_each(|it| seen.add(it));
            }
        }
    }

    /// How much an entity matters to a peer: its kind's priority, falling to a ninth of that with its root's distance.
    /// The peer's own carrier is at none.
    pub(crate) fn importance(&self, viewer: usize, index: u32) -> f32 {
        let (sight, root) = (&self.sights[viewer], self.at(self.lineage(index).last().unwrap_or(index)));
        let distance = self.quantiser(root.kind).position(&root.state.pose).distance(sight.centre);
        let distance = if self.carrier(viewer) == Some(root.id) { 0.0 } else { distance };
        self.schema[self.at(index).kind].priority / (1.0 + 8.0 * (distance / sight.widest).min(1.0))
    }

    /// Appends the indexes of the peers that may see an entity, and of some that do not.
    pub(crate) fn find_observers(&self, index: u32, found: &mut Vec<usize>) {
        let root = self.lineage(index).last().unwrap_or(index);
        let entity = self.at(root);
        let is_anywhere = entity.visibility == Visibility::Always || self.details(root).overrides > 0;
        let least = if is_anywhere { f32::INFINITY } else { self.schema[entity.kind].view_radius.unwrap_or(0.0) };
        let position = self.quantiser(entity.kind).position(&entity.state.pose);
        let margin = 1.001 + self.maps[entity.map as usize].config.view_margin;
        let owner = entity.owner.map(|owner| owner.index());
        found.extend(self.sights.iter().enumerate().filter_map(|(viewer, sight)| {
            let is_near = || sight.centre.distance_squared(position) <= (sight.widest.max(least) * margin).powi(2);
            let may_see = || is_near() || Some(viewer) == owner || self.carrier(viewer) == Some(entity.id);
            (sight.map == entity.map && may_see()).then_some(viewer)
        }));
    }

    /// Appends the indexes of all peers that are ready in an entity's map.
    pub(crate) fn find_neighbours(&self, index: u32, found: &mut Vec<usize>) {
        let map = self.at(index).map;
        found.extend((0..self.sights.len()).filter(|&viewer| self.sights[viewer].map == map));
    }
}

/// What all rules but distance and the parent say. `None` leaves it to those.
#[inline]
fn admits(viewer: &Viewer, index: u32, entity: &Entity) -> Option<bool> {
    viewer.overrides.get(&index).copied().or(match entity.visibility {
        _ if entity.owner == Some(viewer.peer) => Some(true),
        _ if entity.group != 0 && !viewer.groups.contains(entity.group) => Some(false),
        Visibility::Always => Some(true),
        Visibility::Owner => Some(false),
        Visibility::Distance => None,
    })
}
