//! What the server sends each tick, and how the clients check it.
//!
//! In every workload each client also sends one message a tick. The harness sends and checks those.

pub mod crowd;
pub mod relay;

use anyhow::Result;
use tickwire::Tick;

use crate::link::Roster;

/// The server's half of a workload, on a link of type `L`.
pub trait ServerWork<L> {
    /// Sets up, once every client has connected.
    fn begin(&mut self, _link: &mut L) -> Result<Roster> {
        Ok(Roster::default())
    }
    /// The game's own part of a tick, which is not timed.
    fn simulate(&mut self) {}
    /// Hands the tick to the link, which is timed.
    fn send(&mut self, link: &mut L, tick: Tick) -> Result<()>;
}

/// The clients' half of a workload, on links of type `L`.
pub trait ClientWork<L> {
    /// Sets up, once the server has.
    fn begin(&mut self, _links: &mut L, _roster: &Roster) {}
    /// Reads and checks all that has arrived.
    fn receive(&mut self, links: &mut L) -> Result<()>;
    /// Checks that enough arrived, and counts the updates of the measured ticks.
    fn finish(&self) -> Result<u64>;
}
