//! An entity on the server, in two parts: what every tick reads, and the rest.

use super::limits::Pace;
use super::moving::Trimmings;
use super::spatial::Place;
use super::tuner::Tuner;
use super::{Buffered, State, Variables};
use crate::base::{EntityId, MapId, PeerId};
use crate::schema::{KindId, Visibility};

/// What an entity is, and where it belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntityInfo {
    /// Its kind.
    pub kind: KindId,
    /// Its map.
    pub map: MapId,
    /// The peer that owns it, or `None` for the server.
    pub owner: Option<PeerId>,
    /// Whether it is its owner's player.
    pub is_player: bool,
    /// Whether requests to own it are denied.
    pub is_locked: bool,
    /// The entity that it is attached to.
    pub parent: Option<EntityId>,
    /// The key that names it in the level, or 0.
    pub scene_key: u64,
}

/// What moving an entity and finding who sees it need.
pub(crate) struct Entity {
    pub(crate) id: EntityId,
    pub(crate) state: State,
    pub(crate) kind: KindId,
    pub(crate) owner: Option<PeerId>,
    pub(crate) parent: Option<u32>,
    pub(crate) visibility: Visibility,
    pub(crate) group: u32,
    pub(super) map: u32,
    /// It is gone, and keeps its index until every view has let go of it.
    pub(super) despawned: bool,
    /// Its shelf, or [`NO_SHELF`], and its place there.
    pub(super) shelf: u32,
    pub(super) place: Place,
    pub(super) tuner: Tuner,
}

pub(super) const NO_SHELF: u32 = u32::MAX;

/// The version that an entity starts at. A client that spawns one can therefore name its epochs unasked.
pub(crate) const FIRST_VERSION: u64 = 1;

/// What changes rarely, and travels reliably. A view holds the version that its peer has been sent, and each part here
/// the version at which it last changed. So what a peer lacks is found by comparing, and nothing is queued for it.
#[derive(Default)]
pub(crate) struct Details {
    pub(crate) version: u64,
    /// When the owner last changed.
    pub(crate) tenure: u64,
    /// When the owner, the lock or being a player last changed.
    pub(crate) standing: u64,
    /// When the parent last changed.
    pub(crate) attached: u64,
    /// When the server last overruled the owner's pose. A move counts only if it names this, so that those that were on
    /// their way cannot undo what the server did.
    pub(crate) epoch: u64,
    /// One more than the newest packet that the owner moved it with.
    pub(crate) moved_end: u64,
    /// The last two, whose moves may still be on their way.
    pub(crate) former_owners: [Option<PeerId>; 2],
    /// The client that spawned it.
    pub(crate) spawner: Option<PeerId>,
    pub(crate) is_locked: bool,
    pub(crate) is_player: bool,
    pub(crate) scene_key: u64,
    pub(crate) children: Vec<u32>,
    pub(crate) variables: Variables,
    pub(super) trimmings: Option<Box<Trimmings>>,
    pub(super) pace: Option<Box<Pace>>,
    pub(crate) calls: Option<Box<Buffered>>,
    /// How many peers have an override for it.
    pub(super) overrides: u32,
}
