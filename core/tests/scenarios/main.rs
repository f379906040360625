//! The library through its public API: in `sim`, and over real loopback sockets.

mod connecting;
mod game;
mod messages;
mod sockets;
mod views;
