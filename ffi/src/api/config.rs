//! The settings of loops, servers, clients and maps. The defaults are the core's own.

use std::ffi::c_char;
use std::ptr;
use std::time::Duration;

use tickwire::{Bounds, ClientConfig, LinkConfig, LoopConfig, MapConfig, ServerConfig};

use super::enums::{TwGridPlane, TwStatus, TwTransport};
use super::pose::TwVec3;
use super::types::{flag, micros};
use crate::runtime::error::Result;
use crate::runtime::guard::guard;
use crate::runtime::pointer::{self, Config, Growable, optional_text, write_default};

/// The settings of a loop.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwLoopConfig {
    /// The size of this struct.
    pub size: u32,
    /// A flag: whether to batch socket calls where the system can. 0 takes the portable path.
    pub batching: u32,
}

// SAFETY: it is `repr(C)` and starts with its size.
unsafe impl Growable for TwLoopConfig {}
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwLoopConfig {}

impl Default for TwLoopConfig {
    fn default() -> Self {
        Self { size: Self::SIZE, batching: LoopConfig::default().batching.into() }
    }
}

impl TwLoopConfig {
    /// Requires the pointer rules.
    pub(crate) unsafe fn read(config: *const Self) -> Result<LoopConfig> {
        // SAFETY: the contract is the same.
        let given = unsafe { pointer::config(config, "config") }?;
        let mut config = LoopConfig::default();
        config.batching = flag(given.batching, "batching")?;
        Ok(config)
    }
}

/// Fills in the default settings. `size` is `sizeof(TwLoopConfig)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_loop_config_default(config: *mut TwLoopConfig, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(config, size, "config") })
}

/// The settings of a server.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwServerConfig {
    /// The size of this struct.
    pub size: u32,
    /// The most peers at one time, from 1 to 60,000.
    pub max_peers: u32,
    /// The game's name and version, in at most 64 bytes. A client with another is refused. Null is the empty name.
    pub game: *const c_char,
    /// How long the other side may be silent before the connection ends, or 0 for no limit.
    pub timeout_us: u64,
    /// The most bytes that may wait to be sent on one connection.
    pub queue_bytes: u64,
    /// How many times a second the caller will flush, from 1 to 1,000.
    pub tick_rate: u32,
    /// Fills what would be padding. Leave it 0.
    pub reserved: u32,
}

// SAFETY: it is `repr(C)` and starts with its size.
unsafe impl Growable for TwServerConfig {}
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwServerConfig {}

impl Default for TwServerConfig {
    fn default() -> Self {
        Self::new(&ServerConfig::default(), ptr::null())
    }
}

impl TwServerConfig {
    pub(crate) fn new(config: &ServerConfig, game: *const c_char) -> Self {
        Self {
            size: Self::SIZE,
            max_peers: config.max_peers,
            game,
            timeout_us: config.link.timeout.map_or(0, micros),
            queue_bytes: config.link.queue_bytes as u64,
            tick_rate: config.tick_rate,
            reserved: 0,
        }
    }

    /// Requires the pointer rules.
    pub(crate) unsafe fn read(config: *const Self) -> Result<ServerConfig> {
        // SAFETY: the contract is the same.
        let given = unsafe { pointer::config(config, "config") }?;
        let mut config = ServerConfig::default();
        config.max_peers = given.max_peers;
        // SAFETY: the pointer rules cover the pointers in a struct too.
        config.game = unsafe { optional_text(given.game, "game") }?.to_owned();
        config.link = link_config(given.timeout_us, given.queue_bytes);
        config.tick_rate = given.tick_rate;
        Ok(config)
    }
}

/// Fills in the default settings. `size` is `sizeof(TwServerConfig)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_config_default(config: *mut TwServerConfig, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(config, size, "config") })
}

/// The settings of a client.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwClientConfig {
    /// The size of this struct.
    pub size: u32,
    /// A value of `TwTransport`.
    pub transport: u32,
    /// The game's name and version, which must be the server's. Null is the empty name.
    pub game: *const c_char,
    /// How long the other side may be silent before the connection ends, or 0 for no limit.
    pub timeout_us: u64,
    /// The most bytes that may wait to be sent on one connection.
    pub queue_bytes: u64,
    /// How long to try to join.
    pub connect_timeout_us: u64,
}

// SAFETY: it is `repr(C)` and starts with its size.
unsafe impl Growable for TwClientConfig {}
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwClientConfig {}

impl Default for TwClientConfig {
    fn default() -> Self {
        let config = ClientConfig::default();
        Self {
            size: Self::SIZE,
            transport: TwTransport::Auto as u32,
            game: ptr::null(),
            timeout_us: config.link.timeout.map_or(0, micros),
            queue_bytes: config.link.queue_bytes as u64,
            connect_timeout_us: micros(config.connect_timeout),
        }
    }
}

impl TwClientConfig {
    /// Requires the pointer rules.
    pub(crate) unsafe fn read(config: *const Self) -> Result<ClientConfig> {
        // SAFETY: the contract is the same.
        let given = unsafe { pointer::config(config, "config") }?;
        let mut config = ClientConfig::default();
        config.transport = TwTransport::parse(given.transport)?;
        // SAFETY: the pointer rules cover the pointers in a struct too.
        config.game = unsafe { optional_text(given.game, "game") }?.to_owned();
        config.link = link_config(given.timeout_us, given.queue_bytes);
        config.connect_timeout = Duration::from_micros(given.connect_timeout_us);
        Ok(config)
    }
}

/// Fills in the default settings. `size` is `sizeof(TwClientConfig)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_config_default(config: *mut TwClientConfig, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(config, size, "config") })
}

/// A link's settings are fields of the structs above, because a struct that may grow cannot lie inside another.
fn link_config(timeout_us: u64, queue_bytes: u64) -> LinkConfig {
    let mut link = LinkConfig::default();
    link.timeout = (timeout_us != 0).then(|| Duration::from_micros(timeout_us));
    link.queue_bytes = queue_bytes.try_into().unwrap_or(usize::MAX);
    link
}

/// The settings of a map.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwMapConfig {
    /// The size of this struct.
    pub size: u32,
    /// How far a peer sees from its avatar.
    pub view_radius: f32,
    /// The step to which positions are kept, in metres.
    pub position_precision: f32,
    /// The step to which rotations are kept, in degrees.
    pub rotation_precision: f32,
    /// A value of `TwGridPlane`.
    pub plane: u32,
    /// A flag: whether a pose outside the bounds is refused.
    pub has_bounds: u32,
    /// The lowest corner of the bounds.
    pub bounds_min: TwVec3,
    /// The highest corner of the bounds.
    pub bounds_max: TwVec3,
}

// SAFETY: it is `repr(C)` and starts with its size.
unsafe impl Growable for TwMapConfig {}
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwMapConfig {}

impl Default for TwMapConfig {
    fn default() -> Self {
        MapConfig::default().into()
    }
}

impl From<MapConfig> for TwMapConfig {
    fn from(config: MapConfig) -> Self {
        Self {
            size: Self::SIZE,
            view_radius: config.view_radius,
            position_precision: config.position_precision,
            rotation_precision: config.rotation_precision,
            plane: TwGridPlane::from(config.plane) as u32,
            has_bounds: config.bounds.is_some().into(),
            bounds_min: config.bounds.map(|bounds| bounds.min.into()).unwrap_or_default(),
            bounds_max: config.bounds.map(|bounds| bounds.max.into()).unwrap_or_default(),
        }
    }
}

impl TwMapConfig {
    /// Requires the pointer rules.
    pub(crate) unsafe fn read(config: *const Self) -> Result<MapConfig> {
        // SAFETY: the contract is the same.
        let given = unsafe { pointer::config(config, "config") }?;
        let bounds = Bounds { min: given.bounds_min.into(), max: given.bounds_max.into() };
        let mut config = MapConfig::default();
        config.view_radius = given.view_radius;
        config.position_precision = given.position_precision;
        config.rotation_precision = given.rotation_precision;
        config.plane = TwGridPlane::parse(given.plane)?;
        config.bounds = flag(given.has_bounds, "has_bounds")?.then_some(bounds);
        Ok(config)
    }
}

/// Fills in the default settings. `size` is `sizeof(TwMapConfig)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_map_config_default(config: *mut TwMapConfig, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(config, size, "config") })
}
