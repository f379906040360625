//! The course of a turn: connect, run the ticks, settle, and collect.

use std::net::SocketAddrV4;
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};
use tickwire_cli::crowd::TICK_RATE;

use super::machine::Machine;
use super::orders::{ClientsOrder, Job, ServerOrder, ServerRecord};
use super::pace::{Brake, Metronome};
use super::process::Worker;
use crate::plan::Plan;

/// Half a minute. Connecting takes a few round trips of a tick each.
pub const MOST_CONNECTING_TICKS: u32 = 30 * TICK_RATE;
/// Time for the last tick's data to arrive, and to be sent again if it was lost.
const SETTLING_TICKS: u32 = 8;

/// A turn in which everything arrived as the workload says.
pub struct Turn {
    /// What the server measured.
    pub server: ServerRecord,
    /// The messages or poses of the measured ticks that the clients received and checked.
    pub updates: u64,
    /// The ticks a second that the two sides kept up.
    pub tick_rate: f64,
}

/// Runs a job once.
pub fn take_turn(job: &Job, machine: Machine) -> Result<Turn> {
    let mut server = Worker::start("server", job, machine.server)?;
    let mut clients = Worker::start("clients", job, machine.clients)?;
    clients.tell(&server.hear::<SocketAddrV4>()?)?;
    let mut sides = Sides { server, clients, metronome: Metronome::new() };

    sides.connect(job.plan)?;
    let roster = sides.server.ask(&ServerOrder::Begin)?;
    sides.clients.ask::<()>(&ClientsOrder::Begin(roster))?;
    let tick_rate = sides.run_ticks(job.plan)?;
    for _ in 0..SETTLING_TICKS {
        sides.idle()?;
    }
    let server = sides.server.ask(&ServerOrder::Finish)?;
    let updates = sides.clients.ask(&ClientsOrder::Finish)?;
    Ok(Turn { server, updates, tick_rate })
}

struct Sides {
    server: Worker,
    clients: Worker,
    metronome: Metronome,
}

impl Sides {
    fn connect(&mut self, plan: Plan) -> Result<()> {
        let mut ticks = 0;
        loop {
            let connected = self.idle()?;
            if connected == plan.clients {
                return Ok(());
            }
            ticks += 1;
            ensure!(ticks < MOST_CONNECTING_TICKS, "only {connected} of {} clients connected", plan.clients);
        }
    }

    /// Runs a tick with no workload, and says how many connections both sides have.
    fn idle(&mut self) -> Result<u32> {
        self.metronome.wait();
        let at_server: u32 = self.server.ask(&ServerOrder::Idle)?;
        Ok(at_server.min(self.clients.ask(&ClientsOrder::Idle)?))
    }

    /// Runs the workload, and says at what rate.
    ///
    /// The two sides never work at once. The cores share a cache, so the clients' checks would otherwise show in the
    /// server's time. A slow machine slows the turn down, and overflows no buffer.
    fn run_ticks(&mut self, plan: Plan) -> Result<f64> {
        self.metronome.wait();
        let (start, mut brake) = (Instant::now(), Brake::default());
        for _ in plan.ticks() {
            let began = Instant::now();
            self.server.ask::<()>(&ServerOrder::Tick)?;
            let served = Instant::now();
            self.clients.ask::<()>(&ClientsOrder::Tick)?;
            thread::sleep(brake.delay(served - began, served.elapsed()));
            self.metronome.wait();
        }
        Ok(plan.last_tick().0 as f64 / start.elapsed().as_secs_f64())
    }
}
