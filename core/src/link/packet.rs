//! The header of a sealed packet.

use crate::wire::{Cursor, Malformed, Put, Reader};

/// The size of the largest packet. It fits IPv6's smallest link, 1,280 bytes, with the IP and UDP headers.
/// No release changes it.
pub const MAX_PACKET_BYTES: usize = 1200;

const SEALED: u8 = 0x80;
const LONG_NUMBER: u8 = 0x01;
const URGENT: u8 = 0x02;

pub(crate) fn is_sealed(packet: &[u8]) -> bool {
    packet.first().is_some_and(|first| first & !(LONG_NUMBER | URGENT) == SEALED)
}

/// What a server knows a connection by: its place in the peer table, under random bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConnectionId(pub(crate) u32);

impl ConnectionId {
    pub(crate) fn new(index: u16, salt: u16) -> Self {
        Self(u32::from(salt) << 16 | u32::from(index))
    }

    pub(crate) fn index(self) -> usize {
        (self.0 & 0xffff) as usize
    }

    /// The id in a client's sealed packet.
    pub(crate) fn of(packet: &[u8]) -> Option<Self> {
        Reader::new(packet.get(1..)?).u32().ok().map(Self)
    }
}

pub(super) struct Header {
    pub(super) number: u64,
    /// The sender's window is full, so it wants an acknowledgement at once.
    pub(super) urgent: bool,
    pub(super) len: usize,
}

impl Header {
    /// Writes the low bits of `number`: enough for a receiver that has seen no more than `acknowledged` to restore it.
    pub(super) fn write(out: &mut Cursor, id: Option<ConnectionId>, number: u64, acknowledged: u64) {
        let long = number - acknowledged >= 1 << 14;
        out.put_u8(SEALED | if long { LONG_NUMBER } else { 0 });
        if let Some(id) = id {
            out.put_u32(id.0);
        }
        if long { out.put_u32(number as u32) } else { out.put_u16(number as u16) }
    }

    pub(super) fn mark_urgent(packet: &mut [u8]) {
        packet[0] |= URGENT;
    }

    pub(super) fn read(packet: &[u8], has_id: bool, expected: u64) -> Result<Self, Malformed> {
        let mut reader = Reader::new(packet);
        let flags = reader.u8()?;
        reader.take(if has_id { 4 } else { 0 })?;
        let number = if flags & LONG_NUMBER == 0 {
            widen(reader.u16()?.into(), 16, expected)
        } else {
            widen(reader.u32()?.into(), 32, expected)
        };
        Ok(Self { number, urgent: flags & URGENT != 0, len: packet.len() - reader.len() })
    }
}

/// The number nearest to `expected` that ends in the `bits` bits of `low`.
pub(super) fn widen(low: u64, bits: u32, expected: u64) -> u64 {
    let span = 1 << bits;
    let ahead = low.wrapping_sub(expected) & (span - 1);
    let forward = expected + ahead;
    if ahead < span / 2 { forward } else { forward.checked_sub(span).unwrap_or(forward) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_restored_across_every_boundary() {
        for expected in [0u64, 5, 65_535, 65_536, 3 << 16, (1 << 32) - 1, 1 << 40] {
            for number in expected.saturating_sub(30_000)..expected + 30_000 {
                assert_eq!(widen(number & 0xffff, 16, expected), number);
                assert_eq!(widen(number & 0xffff_ffff, 32, expected), number);
            }
        }
    }
}
