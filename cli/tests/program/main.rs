//! Runs the real `tickwire` binary over loopback. The tests use signals and `sh`, so they need a Unix.
#![cfg(unix)]

mod bots;
mod command_line;
mod demo;
mod harness;
mod relay;
mod serve;
