//! Runs a load workload for Tickwire and its contenders. See `docs/performance.md`.

use std::process::ExitCode;

#[cfg(target_os = "linux")]
fn main() -> ExitCode {
    match tickwire_benches::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn main() -> ExitCode {
    eprintln!("error: the load workloads run only on Linux; `cargo bench -p tickwire-benches` runs the rest");
    ExitCode::FAILURE
}
