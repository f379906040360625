//! What can go wrong at the start.

use std::io;

/// Why [`Ops`](crate::Ops) did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is wrong.
    #[error("{0}")]
    InvalidConfig(String),
    /// The inspector's address is none, or cannot be had.
    #[error("the inspector cannot listen on {address:?}: {source}; give a free IP:PORT, such as 127.0.0.1:8080")]
    #[non_exhaustive]
    Listen {
        /// The address, as it was given.
        address: String,
        /// What the system said.
        source: io::Error,
    },
    /// The system refused a thread or the like.
    #[error("cannot {action}: {source}")]
    #[non_exhaustive]
    System {
        /// What was tried.
        action: &'static str,
        /// What the system said.
        source: io::Error,
    },
}
