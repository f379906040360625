//! A peer as the world knows it: where it is, what it owns, and the settings of its view.

use std::collections::BTreeMap;

use glam::Vec3;
use smallvec::SmallVec;

use super::{GridPlane, World};
use crate::base::{EntityId, Error, MapId, PeerId, Result};
use crate::schema::KindId;
use crate::wire::prefetch;

/// The most groups that one peer can have switched on.
pub const MAX_GROUPS: usize = 1024;

/// Where a peer's view is centred. It starts at the map's origin, and stays where it last was while the entity that it
/// follows is gone or in another map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Centre {
    /// On the peer's player.
    #[default]
    Player,
    /// On any entity.
    Entity(EntityId),
    /// On a point.
    Point(Vec3),
}

/// A sorted set that keeps a few numbers in place.
#[derive(Default)]
pub(crate) struct SmallSet(SmallVec<[u32; 4]>);

impl SmallSet {
    pub(crate) fn contains(&self, value: u32) -> bool {
        self.0.binary_search(&value).is_ok()
    }

    pub(super) fn insert(&mut self, value: u32) {
        if let Err(place) = self.0.binary_search(&value) {
            self.0.insert(place, value);
        }
    }

    pub(super) fn remove(&mut self, value: u32) {
        if let Ok(place) = self.0.binary_search(&value) {
            self.0.remove(place);
        }
    }

    pub(crate) fn as_slice(&self) -> &[u32] {
        &self.0
    }
}

pub(crate) struct Viewer {
    pub(crate) peer: PeerId,
    pub(crate) map: Option<MapId>,
    pub(crate) is_ready: bool,
    pub(crate) player: Option<u32>,
    pub(crate) owned: SmallSet,
    pub(crate) groups: SmallSet,
    pub(crate) centre: Centre,
    /// It counts only while the peer's [`Sight`] says that there is one.
    carrier: Option<EntityId>,
    pub(super) radius: Option<f32>,
    pub(super) kind_radii: BTreeMap<KindId, f32>,
    /// By entity: whether it is shown or hidden, whatever the rules say.
    pub(super) overrides: BTreeMap<u32, bool>,
}

/// What a search for an entity's observers reads of every peer, kept small and dense.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// [`Sight::BLIND`] until the peer is ready.
    pub(super) map: u32,
    pub(super) centre: Vec3,
    /// The largest radius that is set for the peer, or its map's.
    pub(super) widest: f32,
    pub(super) has_carrier: bool,
}

impl Sight {
    pub(super) const BLIND: u32 = u32::MAX;
    const NONE: Self = Self { map: Self::BLIND, centre: Vec3::ZERO, widest: 0.0, has_carrier: false };
}

impl World {
    pub(crate) fn add_viewer(&mut self, peer: PeerId) {
        let len = self.viewers.len().max(peer.index() + 1);
        self.viewers.resize_with(len, || None);
        self.sights.resize(len, Sight::NONE);
        let (map, is_ready, player, owned, groups, centre, carrier, radius, kind_radii, overrides) = Default::default();
        self.viewers[peer.index()] =
            Some(Viewer { peer, map, is_ready, player, owned, groups, centre, carrier, radius, kind_radii, overrides });
    }

    /// Forgets a peer that owns nothing any more.
    pub(crate) fn remove_viewer(&mut self, peer: PeerId) {
        self.sights[peer.index()] = Sight::NONE;
        for index in self.viewers[peer.index()].take().into_iter().flat_map(|viewer| viewer.overrides.into_keys()) {
            self.details[index as usize].overrides -= 1;
        }
    }

    pub(crate) fn viewer(&self, peer: PeerId) -> Result<&Viewer> {
        let viewer = self.viewers.get(peer.index()).and_then(Option::as_ref);
        viewer.filter(|viewer| viewer.peer == peer).ok_or(Error::UnknownPeer(peer))
    }

    pub(crate) fn viewers(&self) -> impl Iterator<Item = &Viewer> {
        self.viewers.iter().flatten()
    }

    /// Puts a peer that is there into a map, or into none.
    pub(crate) fn place_viewer(&mut self, peer: PeerId, map: Option<MapId>, is_ready: bool) {
        let viewer = self.viewer_at(peer.index());
        (viewer.map, viewer.is_ready) = (map, is_ready);
        self.sights[peer.index()] = Sight::NONE;
        self.refresh_sight(peer.index());
    }

    pub(crate) fn set_centre(&mut self, peer: PeerId, centre: Centre) -> Result<()> {
        match centre {
            Centre::Entity(entity) => drop(self.find(entity)?),
            Centre::Point(point) if !point.is_finite() => {
                return Err(Error::InvalidPose("its position is not finite".into()));
            }
            _ => {}
        }
        self.adjust(peer, |viewer| viewer.centre = centre)
    }

    /// Sets how far a peer sees one kind or, with none, those that have no radius of their own.
    pub(crate) fn set_radius(&mut self, peer: PeerId, kind: Option<KindId>, metres: Option<f32>) -> Result<()> {
        self.adjust(peer, |viewer| match (kind, metres) {
            (None, _) => viewer.radius = metres,
            (Some(kind), Some(metres)) => _ = viewer.kind_radii.insert(kind, metres),
            (Some(kind), None) => _ = viewer.kind_radii.remove(&kind),
        })
    }

    pub(crate) fn switch_group(&mut self, peer: PeerId, group: u32, is_on: bool) -> Result<()> {
        let groups = &self.viewer(peer)?.groups;
        if group == 0 {
            return Err(Error::InvalidOperation("group 0 stands for no group, and is always on; count from 1".into()));
        }
        if is_on && groups.0.len() == MAX_GROUPS && !groups.contains(group) {
            return Err(Error::LimitReached { what: "groups switched on for one peer", limit: MAX_GROUPS });
        }
        self.adjust(peer, |viewer| if is_on { viewer.groups.insert(group) } else { viewer.groups.remove(group) })
    }

    pub(crate) fn set_override(&mut self, peer: PeerId, index: u32, is_shown: Option<bool>) -> Result<()> {
        self.viewer(peer)?;
        let overrides = &mut self.viewer_at(peer.index()).overrides;
        let before = match is_shown {
            Some(is_shown) => overrides.insert(index, is_shown),
            None => overrides.remove(&index),
        };
        let count = &mut self.details[index as usize].overrides;
        *count = *count + u32::from(is_shown.is_some()) - u32::from(before.is_some());
        Ok(())
    }

    pub(crate) fn prefetch_viewer(&self, viewer: usize) {
        self.viewers.get(viewer).into_iter().for_each(prefetch);
    }

    /// A key that sorts peers by map, and then in strips across it, so that those with similar views are adjacent.
    pub(crate) fn locality(&self, viewer: usize) -> (u32, i32, i32) {
        let Some(&Sight { map, centre, .. }) = self.sights.get(viewer) else { return (Sight::BLIND, 0, 0) };
        let Some(config) = self.maps.get(map as usize).map(|map| &map.config) else { return (Sight::BLIND, 0, 0) };
        let across = if config.plane == GridPlane::Xy { centre.y } else { centre.z };
        (map, (across / (2.0 * config.view_radius)) as i32, (centre.x * 64.0 / config.view_radius) as i32)
    }

    pub(super) fn forget_overrides(&mut self, index: u32) {
        if self.details(index).overrides > 0 {
            self.viewers.iter_mut().flatten().for_each(|viewer| _ = viewer.overrides.remove(&index));
        }
    }

    /// Moves a peer's view to where its centre is now.
    pub(super) fn refresh_sight(&mut self, index: usize) {
        let Some(viewer) = &self.viewers[index] else { return };
        let Some(map) = viewer.map.filter(|_| viewer.is_ready).map(MapId::index) else { return };
        let centre = match (viewer.centre, self.followed(viewer, map as u32).map(|index| (index, self.at(index)))) {
            (Centre::Point(point), _) => point,
            (_, None) => self.sights[index].centre,
            (_, Some((index, entity))) if entity.parent.is_some() => self.map_pose(index).position,
            (_, Some((_, entity))) => self.quantiser(entity.kind).position(&entity.state.pose),
        };
        let usual = viewer.radius.unwrap_or(self.maps[map].config.view_radius);
        let widest = viewer.kind_radii.values().copied().fold(usual, f32::max);
        self.sights[index] = Sight { map: map as u32, centre, widest, has_carrier: false };
        if self.children > 0 {
            self.refresh_carrier(index);
        }
    }

    /// Notes what the entity that a peer's view follows is attached to now.
    pub(super) fn refresh_carrier(&mut self, index: usize) {
        let Some(viewer) = &self.viewers[index] else { return };
        let root = self.followed(viewer, self.sights[index].map).and_then(|entity| self.lineage(entity).skip(1).last());
        self.viewer_at(index).carrier = root.map(|root| self.at(root).id);
        self.sights[index].has_carrier = root.is_some();
    }

    /// The root above the entity that a peer's view follows. It is in range even where its origin is not.
    #[inline]
    pub(super) fn carrier(&self, viewer: usize) -> Option<EntityId> {
        self.sights[viewer].has_carrier.then(|| self.viewers[viewer].as_ref()?.carrier).flatten()
    }

    fn followed(&self, viewer: &Viewer, map: u32) -> Option<u32> {
        let followed = match viewer.centre {
            Centre::Player => viewer.player,
            Centre::Entity(entity) => self.find(entity).ok(),
            Centre::Point(_) => None,
        };
        followed.filter(|&index| self.at(index).map == map)
    }

    pub(super) fn viewer_at(&mut self, index: usize) -> &mut Viewer {
        self.viewers[index].as_mut().expect("the peer was looked up")
    }

    fn adjust(&mut self, peer: PeerId, change: impl FnOnce(&mut Viewer)) -> Result<()> {
        self.viewer(peer)?;
        change(self.viewer_at(peer.index()));
        self.refresh_sight(peer.index());
        Ok(())
    }
}
