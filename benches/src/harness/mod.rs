//! Runs one turn: one contender on one workload, with a fresh process for the server and another for the clients.

mod machine;
mod orders;
mod pace;
mod process;
mod turn;
mod worker;

pub use machine::{
    Machine, cpu_time_of, describe_machine, peak_resident_kib, peak_resident_kib_of, shared_time, thread_cpu_time,
};
pub use orders::{Job, ServerRecord};
pub use pace::Metronome;
pub use process::Worker;
pub use turn::{MOST_CONNECTING_TICKS, Turn, take_turn};
pub use worker::{accept_address, accept_job, answer, next_order, run_clients, run_server};
