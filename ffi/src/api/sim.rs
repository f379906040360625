//! The virtual network, on which a game's tests run without sockets or waiting.

use std::time::Duration;

use tickwire::Conditions;
use tickwire::sim::Sim;

use super::enums::TwStatus;
use super::types::{TwLoop, TwSim, micros};
use crate::runtime::guard::guard;
use crate::runtime::handle::Tag;
use crate::runtime::log_queue;
use crate::runtime::loops::{Clock, LOOPS, LoopState};
use crate::runtime::pointer::{self, Config, Growable, Out, write, write_default};
use crate::runtime::table::Table;

pub(crate) static SIMS: Table<Sim> = Table::new(Tag::Sim);

/// How a network treats packets, each way.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwConditions {
    /// The size of this struct.
    pub size: u32,
    /// The share that is lost, from 0 to 1.
    pub loss: f32,
    /// The share that arrives twice, from 0 to 1.
    pub duplicates: f32,
    /// The share that is held back behind later packets, from 0 to 1.
    pub reordering: f32,
    /// How long a packet takes.
    pub delay_us: u64,
    /// How much the delay varies, to either side.
    pub jitter_us: u64,
}

// SAFETY: it is `repr(C)` and starts with its size.
unsafe impl Growable for TwConditions {}
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwConditions {}

impl Default for TwConditions {
    fn default() -> Self {
        let Conditions { loss, duplicates, reordering, delay, jitter, .. } = Conditions::default();
        Self { size: Self::SIZE, loss, duplicates, reordering, delay_us: micros(delay), jitter_us: micros(jitter) }
    }
}

impl From<TwConditions> for Conditions {
    fn from(given: TwConditions) -> Self {
        let mut conditions = Self::default();
        conditions.loss = given.loss;
        conditions.duplicates = given.duplicates;
        conditions.reordering = given.reordering;
        conditions.delay = Duration::from_micros(given.delay_us);
        conditions.jitter = Duration::from_micros(given.jitter_us);
        conditions
    }
}

/// Fills in a perfect network. `size` is `sizeof(TwConditions)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_conditions_default(conditions: *mut TwConditions, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(conditions, size, "conditions") })
}

/// Creates a virtual network and clock. The same seed and the same calls give the same run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sim_create(seed: u64, sim: *mut TwSim) -> TwStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer rules.
        let sim = unsafe { Out::new(sim, "sim") }?;
        log_queue::install();
        sim.set(SIMS.insert(Sim::new(seed))?)
    })
}

/// Destroys the handle. The loops that were made from it keep their network.
#[unsafe(no_mangle)]
pub extern "C" fn tw_sim_destroy(sim: TwSim) -> TwStatus {
    guard(|| SIMS.remove(sim))
}

/// Creates a loop on a virtual host of its own. Its poll moves the shared clock on instead of waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sim_create_loop(sim: TwSim, net: *mut TwLoop) -> TwStatus {
    SIMS.with(sim, |sim| {
        // SAFETY: the caller keeps the pointer rules.
        let net = unsafe { Out::new(net, "net") }?;
        net.set(LOOPS.insert(LoopState::new(sim.new_loop(), Clock::Virtual))?)
    })
}

/// Sets how the network treats packets from now on. Null gives a perfect one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sim_set_conditions(sim: TwSim, conditions: *const TwConditions) -> TwStatus {
    SIMS.with(sim, |sim| {
        // SAFETY: the caller keeps the pointer rules.
        let conditions = unsafe { pointer::config(conditions, "conditions") }?;
        Ok(sim.set_conditions(conditions.into())?)
    })
}

/// Moves the clock on.
#[unsafe(no_mangle)]
pub extern "C" fn tw_sim_advance(sim: TwSim, duration_us: u64) -> TwStatus {
    SIMS.with(sim, |sim| {
        sim.advance(Duration::from_micros(duration_us));
        Ok(())
    })
}

/// Gives the time on the clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_sim_get_time(sim: TwSim, now_us: *mut u64) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    SIMS.with(sim, |sim| unsafe { write(now_us, "now_us", sim.now().as_micros()) })
}
