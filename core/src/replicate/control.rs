//! The library's own messages on channel 0.

use super::MAX_VIEW;
use super::pose_codec::{read_whole, write_whole};
use crate::base::{EntityId, MapId, PeerId, Tick};
use crate::link::{Connection, Delivery, LinkConfig, MAX_CHANNELS};
use crate::wire::{BitReader, BitWriter, Cursor, Malformed, Put, Reader};
use crate::world::{MapConfig, State};

const JOIN: u8 = 1;
const WELCOME: u8 = 2;
const ENTER_MAP: u8 = 3;
const LEAVE_MAP: u8 = 4;
const SPAWN: u8 = 5;
const DESPAWN: u8 = 6;

/// The list of a server's channels, small enough to pass by value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ChannelList {
    len: usize,
    deliveries: [Delivery; MAX_CHANNELS],
}

impl ChannelList {
    pub(crate) fn new(list: &[Delivery]) -> Self {
        let mut deliveries = [Delivery::Unreliable; MAX_CHANNELS];
        deliveries[..list.len()].copy_from_slice(list);
        Self { len: list.len(), deliveries }
    }

    pub(crate) fn as_slice(&self) -> &[Delivery] {
        &self.deliveries[..self.len]
    }

    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let codes = reader.prefixed()?;
        if codes.len() > MAX_CHANNELS || !codes.starts_with(&[0, 2]) {
            return Err(Malformed);
        }
        let mut list = Self { len: codes.len(), ..Self::new(&[]) };
        for (delivery, &code) in list.deliveries.iter_mut().zip(codes) {
            *delivery = *Delivery::ALL.get(usize::from(code)).ok_or(Malformed)?;
        }
        Ok(list)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Control<'a> {
    Join { game: &'a str, queue_bytes: usize },
    Welcome { peer: PeerId, tick_rate: u32, queue_bytes: usize, channels: ChannelList },
    EnterMap { map: MapId, avatar: EntityId, config: MapConfig },
    LeaveMap,
    Spawn { slot: u32, entity: EntityId, owner: Option<PeerId>, tick: Tick, state: State },
    Despawn { slot: u32 },
}

impl<'a> Control<'a> {
    pub(crate) const MAX_BYTES: usize = 192;

    /// Queues the message, and returns the position in channel 0's stream at which it ends.
    pub(crate) fn send(&self, connection: &mut Connection) -> u64 {
        let mut buffer = [0; Self::MAX_BYTES];
        let mut out = Cursor::new(&mut buffer);
        self.write(&mut out);
        connection.send_control(out.written())
    }

    fn write(&self, out: &mut Cursor) {
        match *self {
            Self::Join { game, queue_bytes } => {
                out.put_u8(JOIN);
                out.put_prefixed(game.as_bytes());
                out.put_varint(queue_bytes as u64);
            }
            Self::Welcome { peer, tick_rate, queue_bytes, channels } => {
                out.put_u8(WELCOME);
                for value in [peer.to_bits(), tick_rate.into(), queue_bytes as u64, channels.len as u64] {
                    out.put_varint(value);
                }
                channels.as_slice().iter().for_each(|&delivery| out.put_u8(delivery as u8));
            }
            Self::EnterMap { map, avatar, config } => {
                out.put_u8(ENTER_MAP);
                out.put_varint(map.to_bits());
                out.put_varint(avatar.to_bits());
                config.write(out);
            }
            Self::LeaveMap => out.put_u8(LEAVE_MAP),
            Self::Spawn { slot, entity, owner, tick, state } => {
                out.put_u8(SPAWN);
                for value in [slot.into(), entity.to_bits(), owner.map_or(0, PeerId::to_bits), tick.0] {
                    out.put_varint(value);
                }
                let mut bits = BitWriter::new(out.room());
                write_whole(&mut bits, &state, tick);
                let len = bits.finish().expect("a spawn fits a control message");
                out.advance(len);
            }
            Self::Despawn { slot } => {
                out.put_u8(DESPAWN);
                out.put_varint(slot.into());
            }
        }
    }

    pub(crate) fn read(message: &'a [u8]) -> Result<Self, Malformed> {
        let reader = &mut Reader::new(message);
        let slot = |reader: &mut Reader| within(reader, 0..=MAX_VIEW - 1).map(|slot| slot as u32);
        let queue_bytes = |reader: &mut Reader| within(reader, LinkConfig::MIN_QUEUE_BYTES..=1 << 30);
        Ok(match reader.u8()? {
            JOIN => Self::Join { game: reader.text()?, queue_bytes: queue_bytes(reader)? },
            WELCOME => Self::Welcome {
                peer: PeerId::from_bits(reader.varint()?),
                tick_rate: within(reader, 1..=1000)? as u32,
                queue_bytes: queue_bytes(reader)?,
                channels: ChannelList::read(reader)?,
            },
            ENTER_MAP => Self::EnterMap {
                map: MapId::from_bits(reader.varint()?),
                avatar: EntityId::from_bits(reader.varint()?),
                config: MapConfig::read(reader)?,
            },
            LEAVE_MAP => Self::LeaveMap,
            SPAWN => {
                let (slot, entity) = (slot(reader)?, EntityId::from_bits(reader.varint()?));
                let owner = Some(reader.varint()?).filter(|&bits| bits != 0).map(PeerId::from_bits);
                let tick = Tick(reader.varint()?);
                Self::Spawn { slot, entity, owner, tick, state: read_whole(&mut BitReader::new(reader.rest()), tick)? }
            }
            DESPAWN => Self::Despawn { slot: slot(reader)? },
            _ => return Err(Malformed),
        })
    }
}

fn within(reader: &mut Reader, range: std::ops::RangeInclusive<usize>) -> Result<usize, Malformed> {
    Some(reader.narrow()?).filter(|value| range.contains(value)).ok_or(Malformed)
}
