//! Tickwire, through its public API and with its default settings.

mod clients;
mod server;

pub use clients::Clients;
pub use server::Server;
