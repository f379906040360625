//! Random values and writes.

use tickwire::*;

use crate::data::{Data, Write};
use crate::dice::Dice;

/// Makes up values, each unlike any before it where its type has room for that.
pub struct Author<'a> {
    pub dice: &'a mut Dice,
    pub entities: Vec<EntityId>,
    pub peers: Vec<PeerId>,
}

impl Author<'_> {
    pub fn value(&mut self, of: &Type) -> Data {
        let serial = self.dice.serial();
        match of {
            Type::Bool => Data::Bool(self.dice.one_in(2)),
            Type::Int { .. } => Data::Int(serial.into()),
            Type::U64 => Data::U64(u64::MAX - u64::from(serial)),
            Type::Float(_) => Data::Float(serial as f32 / 4.0),
            Type::Double => Data::Double(f64::from(serial) / 3.0),
            Type::Vec3(_) => Data::Vec3([serial as f32 / 4.0, 1.0, 2.5]),
            Type::String(_) => Data::String(format!("é{serial}")),
            Type::Bytes(_) => {
                // Mostly the same as any other, so that only runs of it are sent.
                let mut bytes: Vec<u8> = (0..4 + self.dice.below(60) as u8).collect();
                let at = self.dice.below(bytes.len() - 3);
                bytes[at..at + 4].copy_from_slice(&serial.to_le_bytes());
                Data::Bytes(bytes)
            }
            Type::Peer => Data::Peer(self.dice.pick(self.peers.iter().copied())),
            Type::Entity => {
                Data::Entity(self.dice.pick(self.entities.iter().copied()).filter(|_| !self.dice.one_in(6)))
            }
            Type::Struct(fields) => Data::Struct(fields.iter().map(|field| self.value(field)).collect()),
            _ => self.rewritten(of, Data::default_of(of)),
        }
    }

    /// A write that is valid for a variable that holds `now`.
    pub fn write(&mut self, of: &Type, now: &Data) -> Write {
        match (of, self.dice.below(12)) {
            (Type::List(..) | Type::Dictionary(..), 0) => Write::Clear,
            (Type::List(..) | Type::Dictionary(..), 1 | 2) => Write::Set(self.rewritten(of, now.clone())),
            (Type::List(..) | Type::Dictionary(..), _) => self.item_write(of, now.parts().len()),
            _ => Write::Set(self.value(of)),
        }
    }

    fn rewritten(&mut self, of: &Type, mut value: Data) -> Data {
        for _ in 0..=self.dice.below(6) {
            value.write(&self.item_write(of, value.parts().len()));
        }
        value
    }

    fn item_write(&mut self, of: &Type, len: usize) -> Write {
        let at = self.dice.below(len.max(1));
        match (of, self.dice.below(6)) {
            (Type::Dictionary(key, value, max), choice) => {
                let number = self.dice.below(*max as usize) as i64;
                let key = if **key == Type::U8 { Data::Int(number) } else { Data::String(format!("k{number}")) };
                if choice < 2 { Write::Remove(key) } else { Write::Put(key, self.value(value)) }
            }
            (Type::List(_, max), choice) if len == *max as usize || (choice == 0 && len > 0) => {
                Write::Remove(Data::Int(at as i64))
            }
            (Type::List(item, _), 1) if len > 0 => Write::Put(Data::Int(at as i64), self.value(item)),
            (Type::List(item, _), 2 | 3) => Write::Insert(at, self.value(item)),
            (Type::List(item, _), _) => Write::Push(self.value(item)),
            _ => panic!("{of} has no items"),
        }
    }
}
