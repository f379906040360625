//! A map's entities, sorted by the rule that they are seen by. A peer searches only the shelves that apply to it, so
//! what a group or an owner hides costs it nothing, and a kind that is seen from afar widens no other's search.

use super::World;
use super::entity::NO_SHELF;
use super::spatial::Spatial;
use crate::schema::Visibility;

/// Empty shelves are thrown out this often, in ticks.
const SWEEP_EVERY: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// The peer's view radius, or the map's.
    Usual,
    /// The kind's own, as the bits of an `f32`.
    Metres(u32),
    Anywhere,
}

/// A group, and a reach.
pub(super) type ShelfKey = (u32, Reach);

pub(super) struct Shelf {
    pub(super) spatial: Spatial,
    map: u32,
    len: usize,
}

impl World {
    pub(crate) fn set_visibility(&mut self, index: u32, visibility: Visibility, group: u32) {
        self.unshelve(index);
        let entity = &mut self.entities[index as usize];
        (entity.visibility, entity.group) = (visibility, group);
        self.shelve(index);
    }

    /// A child is found through its parent, and what only its owner sees through that owner. Neither is on a shelf.
    pub(super) fn shelve(&mut self, index: u32) {
        let entity = &mut self.entities[index as usize];
        let radius = self.schema[entity.kind].view_radius;
        let reach = match (entity.parent, entity.visibility) {
            (Some(_), _) | (_, Visibility::Owner) => return,
            (None, Visibility::Always) => Reach::Anywhere,
            (None, Visibility::Distance) => radius.map_or(Reach::Usual, |metres| Reach::Metres(metres.to_bits())),
        };
        let (map, key) = (&mut self.maps[entity.map as usize], (entity.group, reach));
        let place = map.shelves.binary_search_by_key(&key, |&(key, _)| key).unwrap_or_else(|place| {
            let spatial = Spatial::new(radius.unwrap_or(map.config.view_radius), map.config.plane);
            map.shelves.insert(place, (key, self.shelves.insert(Shelf { spatial, map: entity.map, len: 0 }) as u32));
            place
        });
        entity.shelf = map.shelves[place].1;
        let shelf = &mut self.shelves[entity.shelf as usize];
        entity.place = shelf.spatial.insert(index, self.quantisers[entity.kind.index()].position(&entity.state.pose));
        shelf.len += 1;
    }

    pub(super) fn unshelve(&mut self, index: u32) {
        let entity = &mut self.entities[index as usize];
        if let Some(shelf) = self.shelves.get_mut(std::mem::replace(&mut entity.shelf, NO_SHELF) as usize) {
            shelf.spatial.remove(entity.place, &mut self.entities);
            shelf.len -= 1;
        }
    }

    pub(super) fn refresh_shelves(&mut self) {
        if self.tick.0.is_multiple_of(SWEEP_EVERY) {
            self.shelves.retain(|index, shelf| {
                if shelf.len == 0 {
                    self.maps[shelf.map as usize].shelves.retain(|&(_, other)| other as usize != index);
                }
                shelf.len > 0
            });
        }
        for (_, shelf) in &mut self.shelves {
            shelf.spatial.refresh(self.tick, &mut self.entities);
        }
    }
}
