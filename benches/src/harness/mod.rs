//! Runs one turn: one contender on one workload, with a fresh process for the server and another for the clients.

mod machine;
mod orders;
mod process;
mod turn;
mod worker;

pub use machine::Machine;
pub use orders::Job;
#[cfg(test)]
pub use orders::ServerRecord;
pub use turn::{Turn, take_turn};
pub use worker::{accept_address, accept_job, run_clients, run_server};
