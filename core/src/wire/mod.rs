//! Bits, bytes and quantisation: how values look on the wire.

mod bits;
mod bytes;
mod codes;
mod prefetch;
mod quantise;

pub use bits::{BitReader, BitWriter};
pub(crate) use bytes::{Cursor, Put, Reader};
pub(crate) use codes::{pack_rices, unpack_rices, unzigzag, zigzag};
pub(crate) use prefetch::prefetch;
pub(crate) use quantise::{Orientation, to_steps};

/// Input that is cut short or does not follow its format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the data is cut short or does not follow its format")]
pub struct Malformed;
