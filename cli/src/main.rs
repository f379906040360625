//! The entry point of the `tickwire` program.

fn main() -> std::process::ExitCode {
    tickwire_cli::run(std::env::args_os())
}
