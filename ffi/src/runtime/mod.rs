//! What every export shares: handles, pointer checks, errors and the panic guard.

pub(crate) mod arena;
pub(crate) mod error;
pub(crate) mod guard;
pub(crate) mod handle;
pub(crate) mod log_queue;
pub(crate) mod loops;
pub(crate) mod pointer;
pub(crate) mod table;
pub(crate) mod text;
