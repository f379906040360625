//! The control messages that change a view. They share channel 0, and its order, with the game's messages.

use super::MAX_VIEW;
use super::pose_codec::{read_whole, write_whole};
use crate::base::{EntityId, MapId, PeerId, Tick};
use crate::link::Connection;
use crate::wire::{BitReader, BitWriter, Cursor, Malformed, Put, Reader};
use crate::world::{MapConfig, State};

const ENTER_MAP: u8 = 16;
const LEAVE_MAP: u8 = 17;
const SPAWN: u8 = 18;
const DESPAWN: u8 = 19;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Control {
    EnterMap { map: MapId, avatar: EntityId, config: MapConfig },
    LeaveMap,
    Spawn { slot: u32, entity: EntityId, owner: Option<PeerId>, tick: Tick, state: State },
    Despawn { slot: u32 },
}

impl Control {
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

    pub(crate) fn read(message: &[u8]) -> Result<Self, Malformed> {
        let reader = &mut Reader::new(message);
        let slot = |reader: &mut Reader| reader.within(0..=MAX_VIEW as u32 - 1);
        Ok(match reader.u8()? {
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
