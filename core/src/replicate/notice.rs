//! The library's messages from a server to a client, after it is admitted.

use super::pose_codec::{MAX_STATE_BYTES, read_whole, write_whole};
use super::records::{read_peer, read_slot, write_peer, write_slot};
use crate::base::{Denial, EntityId, MapId, PeerAction, PeerId, Tick};
use crate::schema::{ById, Naming, Resolving, read_entity_id, write_entity_id};
use crate::wire::{BitBuffer, BitReader, Malformed};
use crate::world::{MapConfig, State};

/// The most bytes that the roster shows beside one peer.
pub const MAX_ROSTER_BYTES: usize = 256;

const ENTER_MAP: u64 = 16;
const LEAVE_MAP: u64 = 17;
const BATCH: u64 = 18;
const ANSWER: u64 = 19;
const ROSTER: u64 = 20;
const CALL: u64 = 21;
const STREAM: u64 = 22;
const TRUTH: u64 = 23;

#[derive(Clone, Copy)]
pub(crate) struct CallHeader {
    /// Off channel 0, the number of the batch that has to come first. On it, 0.
    pub(crate) after: u64,
    pub(crate) slot: u32,
    /// Its place among the kind's RPCs.
    pub(crate) rpc: u16,
    pub(crate) sender: Option<PeerId>,
    pub(crate) tick: Tick,
}

#[derive(Clone, PartialEq)]
pub(crate) struct RosterLine {
    pub(crate) map: Option<MapId>,
    pub(crate) is_ready: bool,
    pub(crate) data: Vec<u8>,
}

pub(crate) enum Notice {
    /// With whether the peer has a player already.
    EnterMap(MapId, bool, MapConfig),
    LeaveMap,
    /// Records follow.
    Batch(Tick),
    /// What became of a request. Only that for ownership is answered when it succeeds.
    Answer {
        entity: Option<EntityId>,
        action: PeerAction,
        denial: Option<Denial>,
    },
    /// With no line, the peer has left.
    Roster(PeerId, Option<RosterLine>),
    /// The arguments follow.
    Call(CallHeader),
    /// Unreliable variables follow.
    Stream(Tick),
    /// A predicted entity's state at a tick, when its inputs up to `received` had come. Its extras and its predicted
    /// variables follow.
    Truth {
        entity: EntityId,
        tick: Tick,
        received: Tick,
        state: State,
    },
}

impl Notice {
    /// Starts a message in `out`.
    pub(crate) fn write(&self, out: &mut BitBuffer) {
        out.clear();
        match self {
            Self::EnterMap(map, has_player, config) => {
                out.write(ENTER_MAP, 8);
                out.number(map.to_bits());
                out.flag(*has_player);
                config.write(out);
            }
            Self::LeaveMap => out.write(LEAVE_MAP, 8),
            Self::Truth { entity, tick, received, state } => {
                out.write(TRUTH, 8);
                write_entity_id(*entity, out);
                out.number(tick.0);
                out.flag(received >= tick);
                out.number(received.0.abs_diff(tick.0));
                out.with(MAX_STATE_BYTES, |out| write_whole(out, state, *tick));
            }
            Self::Batch(tick) | Self::Stream(tick) => {
                out.write(if let Self::Batch(_) = self { BATCH } else { STREAM }, 8);
                out.number(tick.0);
            }
            Self::Answer { entity, action, denial } => {
                for byte in [ANSWER, action.code().into(), denial.map_or(0, Denial::code).into()] {
                    out.write(byte, 8);
                }
                ById.write(*entity, out);
            }
            Self::Roster(peer, line) => {
                out.write(ROSTER, 8);
                out.number(peer.to_bits());
                out.flag(line.is_some());
                if let Some(RosterLine { map, is_ready, data }) = line {
                    out.number(map.map_or(0, MapId::to_bits));
                    out.flag(*is_ready);
                    out.run(data);
                }
            }
            &Self::Call(CallHeader { after, slot, rpc, sender, tick }) => {
                out.write(CALL, 8);
                out.number(after);
                write_slot(slot, out);
                out.number(rpc.into());
                write_peer(sender, out);
                out.number(tick.0);
            }
        }
    }

    pub(crate) fn read(bits: &mut BitReader) -> Result<Self, Malformed> {
        Ok(match bits.read(8)? {
            ENTER_MAP => Self::EnterMap(MapId::from_bits(bits.number()?), bits.flag()?, MapConfig::read(bits)?),
            LEAVE_MAP => Self::LeaveMap,
            TRUTH => {
                let (entity, tick, is_ahead, gap) =
                    (read_entity_id(bits)?, bits.number()?, bits.flag()?, bits.number()?);
                let received = Tick(if is_ahead { tick.saturating_add(gap) } else { tick.saturating_sub(gap) });
                Self::Truth { entity, tick: Tick(tick), received, state: read_whole(bits, Tick(tick))? }
            }
            BATCH => Self::Batch(Tick(bits.number()?)),
            STREAM => Self::Stream(Tick(bits.number()?)),
            ANSWER => Self::Answer {
                action: PeerAction::from_code(bits.read(8)? as u8),
                denial: match bits.read(8)? {
                    0 => None,
                    code => Some(Denial::from_code(code as u8)),
                },
                entity: ById.read(bits)?,
            },
            ROSTER => {
                Self::Roster(PeerId::from_bits(bits.number()?), bits.flag()?.then(|| read_line(bits)).transpose()?)
            }
            CALL => Self::Call(CallHeader {
                after: bits.number()?,
                slot: read_slot(bits)?,
                rpc: bits.narrow()?,
                sender: read_peer(bits)?,
                tick: Tick(bits.number()?),
            }),
            _ => return Err(Malformed),
        })
    }
}

fn read_line(bits: &mut BitReader) -> Result<RosterLine, Malformed> {
    let map = Some(bits.number()?).filter(|&bits| bits != 0).map(MapId::from_bits);
    let mut line = RosterLine { map, is_ready: bits.flag()?, data: Vec::new() };
    bits.run(MAX_ROSTER_BYTES, &mut line.data).map(|()| line)
}
