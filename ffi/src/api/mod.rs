//! Everything that C sees.

pub(crate) mod admission;
pub(crate) mod client;
pub(crate) mod client_world;
pub(crate) mod config;
pub(crate) mod custom;
pub(crate) mod enums;
pub(crate) mod event;
pub(crate) mod keys;
pub(crate) mod library;
pub(crate) mod log;
pub(crate) mod net;
pub(crate) mod pose;
pub(crate) mod progress;
pub(crate) mod server;
pub(crate) mod server_world;
pub(crate) mod sim;
pub(crate) mod stats;
pub(crate) mod ticker;
pub(crate) mod ticket;
pub(crate) mod types;
