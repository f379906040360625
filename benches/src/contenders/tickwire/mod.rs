//! Tickwire, through its public API and with its default settings.

mod clients;
mod server;
mod watcher;

use std::time::Duration;

pub use clients::Clients;
pub use server::Server;

/// In place of 3 s. One side waits while the other works, and a first tick that touches half a gigabyte of fresh memory
/// can take that long in a virtual machine. Keep-alives go as often as by default.
const TIMEOUT: Option<Duration> = Some(Duration::from_secs(30));

/// How far beyond the view radius an entity stays in a view, as a share of the radius.
pub fn view_margin() -> f32 {
    tickwire::MapConfig::default().view_margin
}
