//! The control messages with which a client gets in, after the key exchange.

use std::ops::RangeInclusive;

use super::{Connection, Delivery, LinkConfig, MAX_CHANNELS, MAX_GAME_BYTES};
use crate::base::PeerId;
use crate::trust::{MAX_TICKET_BYTES, Proof};
use crate::wire::{Malformed, Put, Reader};

/// The size of the largest payload that a client can show when it asks to join.
pub const MAX_PAYLOAD_BYTES: usize = 4096;

const JOIN: u8 = 1;
const WELCOME: u8 = 2;
const PROOF: u8 = 3;
const HELD: u8 = 4;

const QUEUE_BYTES: RangeInclusive<usize> = LinkConfig::MIN_QUEUE_BYTES..=LinkConfig::MAX_QUEUE_BYTES;

pub(crate) struct Join {
    pub(crate) game: String,
    pub(crate) queue_bytes: usize,
    /// Empty for none.
    pub(crate) ticket: Vec<u8>,
    pub(crate) payload: Vec<u8>,
}

/// What both sides have agreed on once the client is admitted.
#[derive(Clone)]
pub(crate) struct Terms {
    pub(crate) peer: PeerId,
    pub(crate) tick_rate: u32,
    pub(crate) queue_bytes: usize,
    pub(crate) channels: Vec<Delivery>,
}

pub(crate) enum Entry {
    /// The sender knows the password. The client's comes first, so the server sees every guess.
    Proof(Proof),
    Join(Join),
    /// The game is deciding, and the client should wait.
    Held,
    Welcome(Terms),
}

impl Entry {
    /// Queues the message, which goes without waiting for a flush.
    pub(crate) fn send(&self, connection: &mut Connection) {
        let mut out = Vec::new();
        match self {
            Self::Proof(proof) => out = [&[PROOF][..], &proof.0].concat(),
            Self::Join(Join { game, queue_bytes, ticket, payload }) => {
                out.put_u8(JOIN);
                out.put_varint(*queue_bytes as u64);
                [game.as_bytes(), ticket, payload].into_iter().for_each(|bytes| out.put_prefixed(bytes));
            }
            Self::Held => out.put_u8(HELD),
            Self::Welcome(Terms { peer, tick_rate, queue_bytes, channels }) => {
                out.put_u8(WELCOME);
                for value in [peer.to_bits(), (*tick_rate).into(), *queue_bytes as u64, channels.len() as u64] {
                    out.put_varint(value);
                }
                out.extend(channels.iter().map(|&delivery| delivery as u8));
            }
        }
        connection.send_control(&out);
        connection.release();
    }

    pub(crate) fn read(message: &[u8]) -> Result<Self, Malformed> {
        let mut reader = Reader::new(message);
        Ok(match reader.u8()? {
            PROOF => Self::Proof(Proof(reader.array()?)),
            JOIN => Self::Join(Join {
                queue_bytes: reader.within(QUEUE_BYTES)?,
                game: String::from_utf8(reader.at_most(MAX_GAME_BYTES)?.to_vec()).map_err(|_| Malformed)?,
                ticket: reader.at_most(MAX_TICKET_BYTES)?.to_vec(),
                payload: reader.at_most(MAX_PAYLOAD_BYTES)?.to_vec(),
            }),
            HELD => Self::Held,
            WELCOME => Self::Welcome(Terms {
                peer: PeerId::from_bits(reader.varint()?),
                tick_rate: reader.within(1..=1000)?,
                queue_bytes: reader.within(QUEUE_BYTES)?,
                channels: read_channels(reader.at_most(MAX_CHANNELS)?).ok_or(Malformed)?,
            }),
            _ => return Err(Malformed),
        })
    }
}

fn read_channels(codes: &[u8]) -> Option<Vec<Delivery>> {
    let channels: Option<Vec<_>> = codes.iter().map(|&code| Delivery::ALL.get(usize::from(code)).copied()).collect();
    channels.filter(|channels| channels.starts_with(&Delivery::FIXED))
}
