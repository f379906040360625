//! A kind's own settings.

use std::time::Duration;

use super::{Authority, PoseSettings};
use crate::base::{Result, check_range};

/// How a pose or a variable is kept in step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyncMode {
    /// It is sent once, with the spawn. Later changes stay on the side that makes them.
    Off,
    /// Only changes are sent, and the last is sure to arrive.
    #[default]
    ReliableDelta,
    /// All of it goes with each send, changed or not, and nothing is repeated.
    Unreliable,
}

/// What becomes of a client's request to own an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Requests {
    /// It is refused. Only the server changes the owner.
    #[default]
    Refuse,
    /// It is granted, unless the entity is locked or someone else was first.
    Grant,
    /// The game on the server decides.
    Ask,
}

/// What becomes of an entity when its owner leaves the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnLeave {
    /// It is despawned.
    #[default]
    Despawn,
    /// It passes to the server.
    Keep,
    /// It stays, with no owner, for this long. Then it is despawned, unless the same user has come back for it.
    Wait(Duration),
}

/// Which of the peers in its map see an entity. Its owner does too, unless an override or a hidden parent hides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visibility {
    /// Those whose view is centred near it.
    #[default]
    Distance,
    /// All.
    Always,
    /// No other.
    Owner,
}

/// What all entities of one sort have in common: in Unity's terms, a prefab.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kind {
    /// Its name, which no other kind has.
    pub name: String,
    /// Whether a client may spawn it, and despawn one that it owns.
    pub client_spawn: bool,
    /// What becomes of a request to own one. Unless that is refused, an owner can also lock and release it.
    pub requests: Requests,
    /// What becomes of one when its owner leaves.
    pub on_leave: OnLeave,
    /// Who sees one, until the server sets otherwise for that entity.
    pub visibility: Visibility,
    /// From how many metres it is seen, in place of the peer's or the map's view radius.
    pub view_radius: Option<f32>,
    /// How many times a second its pose and variables are sent, at most. Without one, it is every tick.
    pub send_rate: Option<u32>,
    /// Its share of a link that cannot carry everything, beside other kinds'. The default is 1.
    pub priority: f32,
    /// How its poses are sent and shown.
    pub pose: PoseSettings,
}

impl Kind {
    /// A kind with the default settings.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            client_spawn: false,
            requests: Requests::default(),
            on_leave: OnLeave::default(),
            visibility: Visibility::default(),
            view_radius: None,
            send_rate: None,
            priority: 1.0,
            pose: PoseSettings::default(),
        }
    }

    /// Whether an owner's moves go to the server.
    #[inline]
    pub(crate) fn is_moved_by_owner(&self) -> bool {
        self.pose.authority == Authority::Owner && self.pose.sync != SyncMode::Off
    }

    /// Whether an owner has a pose of its own, and so is sent none of the usual updates.
    pub(crate) fn is_steered_by_owner(&self) -> bool {
        self.is_moved_by_owner() || self.pose.authority == Authority::Predicted
    }

    /// The ticks from one of its sends to the next.
    pub(crate) fn send_interval(&self, tick_rate: u32) -> f64 {
        self.send_rate.map_or(1.0, |rate| (f64::from(tick_rate) / f64::from(rate)).max(1.0))
    }

    /// Whether the kind is sent in the `tick`th of `tick_rate` ticks a second.
    pub(crate) fn is_due(&self, tick: u64, tick_rate: u32) -> bool {
        self.send_rate.is_none_or(|rate| (tick * u64::from(rate)) % u64::from(tick_rate) < u64::from(rate))
    }

    pub(super) fn validate(&self) -> Result<()> {
        if let OnLeave::Wait(time) = self.on_leave {
            check_range("the wait of on_leave", time, Duration::from_millis(1)..=Duration::from_secs(86_400))?;
            check_range("the wait's part below a millisecond", time.subsec_nanos() % 1_000_000, 0..=0)?;
        }
        self.view_radius.map_or(Ok(()), check_view_radius)?;
        self.send_rate.map_or(Ok(()), |rate| check_range("send_rate", rate, 1..=1000))?;
        check_range("priority", self.priority, 0.001..=1000.0)?;
        self.pose.validate()
    }
}

pub(crate) fn check_view_radius(metres: f32) -> Result<()> {
    check_range("view_radius", metres, 0.001..=1e12)
}
