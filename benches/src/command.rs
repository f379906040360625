//! The command line, and the rounds that it asks for.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand, value_parser};

use crate::contenders::enet;
use crate::harness::{self, Job, Machine};
use crate::lineup::{self, Contender, Workload};
use crate::plan::Plan;
use crate::report::Report;

/// Measures the CPU time that a server spends on a tick, for Tickwire and its contenders in turns.
#[derive(Parser)]
enum Command {
    /// Every client gets 20 unreliable messages and one reliable message a tick
    Relay(Options),
    /// Every client sees about 95 of the moving entities, of which there are ten for each client
    Crowd(Options),
    /// One side of a turn; takes its orders on standard input
    #[command(hide = true, subcommand)]
    Worker(Side),
}

#[derive(Subcommand)]
enum Side {
    Server,
    Clients,
}

#[derive(Args)]
struct Options {
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    /// How many clients connect (ENet holds at most 4,095)
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=4095))]
    clients: u32,
    /// How many turns each contender takes
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u32).range(1..=100))]
    rounds: u32,
    /// Ticks at the start of each turn that are not measured
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u64).range(0..=300))]
    warm_up: u64,
    /// Ticks measured in each turn
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u64).range(1..=600))]
    ticks: u64,
    /// The name or path of ENet's shared library
    #[arg(long, default_value = enet::LIBRARY)]
    enet_library: PathBuf,
}

/// Does what the command line asks.
///
/// # Errors
///
/// When the machine cannot hold the workload, or a contender does not deliver it.
pub fn run() -> Result<()> {
    match Command::parse() {
        Command::Relay(options) => compare(Workload::Relay, &options),
        Command::Crowd(options) => compare(Workload::Crowd, &options),
        Command::Worker(Side::Server) => lineup::run_server(&harness::accept_job()?),
        Command::Worker(Side::Clients) => lineup::run_clients(&harness::accept_job()?),
    }
}

fn compare(workload: Workload, options: &Options) -> Result<()> {
    let plan = Plan { clients: options.clients, warm_up: options.warm_up, measured: options.ticks };
    let machine = Machine::prepare(plan)?;
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; pass --release to cargo for figures worth comparing");
    }
    let mut contenders = workload.contenders().to_vec();
    if let Err(error) = enet::Api::load(&options.enet_library) {
        eprintln!("warning: ENet is left out: {error:#}");
        contenders.retain(|&contender| contender != Contender::Enet);
    }

    let mut report = Report::new(workload.contenders());
    for round in 1..=options.rounds {
        for &contender in &contenders {
            let job = Job { workload, contender, plan, enet_library: options.enet_library.clone() };
            let turn = harness::take_turn(&job, machine)
                .with_context(|| format!("round {round} of {} does not count", contender.name()))?;
            eprintln!("round {round} of {}: {:<8} {turn}", options.rounds, contender.name());
            report.add(contender, turn);
        }
        // Nobody always goes first, or always meets the same moment of a periodic disturbance.
        contenders.rotate_left(1);
    }
    let text = if options.json { report.to_json().to_string() } else { report.to_table() };
    writeln!(io::stdout(), "{text}").context("cannot print the figures")
}
