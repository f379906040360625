//! A reliable channel: a stream of length-prefixed messages, cut into numbered segments when first sent.
//!
//! A segment holds either whole messages or a part of one large message, and is resent exactly as it was cut. Whole
//! messages can therefore be delivered straight from the packet, and out of order where the channel allows it.

mod receiver;
mod sender;

pub(super) use receiver::Receiver;
pub(super) use sender::Sender;

use crate::wire::{Malformed, Reader};

/// The most segments between the oldest unacknowledged one and the newest.
const WINDOW: usize = 1024;
/// A buffer that a transfer has grown is cut back to this when it empties.
const IDLE_CAPACITY: usize = 64 << 10;

/// Whose message it is. The library's own share the channels with the game's, which gives them one order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Author {
    Game,
    Library,
}

fn prefix(author: Author, len: usize) -> u64 {
    (len as u64) << 1 | u64::from(author == Author::Library)
}

fn read_prefix(reader: &mut Reader) -> Result<(Author, usize), Malformed> {
    let prefix: usize = reader.narrow()?;
    Ok((if prefix & 1 == 1 { Author::Library } else { Author::Game }, prefix >> 1))
}
