//! How the standard types go into a bit stream.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use glam::{Quat, Vec2, Vec3, Vec4};

use super::{BitStream, Serialize};
use crate::base::{EntityId, Error, PeerId, Result};

/// Types that are a fixed number of bits: how each becomes them, and what comes back.
macro_rules! as_bits {
    ($($type:ty, $bits:literal, $to:expr, $from:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
                let (to, from): (fn(Self) -> u64, fn(u64) -> Option<Self>) = ($to, $from);
                let mut bits = to(*self);
                stream.serialize_bits(&mut bits, $bits)?;
                *self = from(bits).ok_or(Error::Malformed)?;
                Ok(())
            }
        }
    )*};
}

as_bits! {
    bool, 1, u64::from, |bits| Some(bits == 1);
    u8, 8, u64::from, |bits| Some(bits as u8);
    u16, 16, u64::from, |bits| Some(bits as u16);
    u32, 32, u64::from, |bits| Some(bits as u32);
    u64, 64, u64::from, Some;
    i8, 8, |value| value.cast_unsigned().into(), |bits| Some(bits as i8);
    i16, 16, |value| value.cast_unsigned().into(), |bits| Some(bits as i16);
    i32, 32, |value| value.cast_unsigned().into(), |bits| Some(bits as i32);
    i64, 64, i64::cast_unsigned, |bits| Some(bits as i64);
    f32, 32, |value| value.to_bits().into(), |bits| Some(f32::from_bits(bits as u32));
    f64, 64, f64::to_bits, |bits| Some(f64::from_bits(bits));
    char, 21, u64::from, |bits| char::from_u32(bits as u32);
}

macro_rules! as_floats {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
                let mut parts = self.to_array();
                stream.serialize(&mut parts)?;
                *self = Self::from_array(parts);
                Ok(())
            }
        }
    )*};
}

as_floats!(Vec2, Vec3, Vec4, Quat);

macro_rules! as_reference {
    ($($id:ty),*) => {$(
        impl Serialize for Option<$id> {
            fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
                let mut bits = self.map_or(0, <$id>::to_bits);
                stream.serialize_count(&mut bits)?;
                *self = (bits != 0).then_some(<$id>::from_bits(bits));
                Ok(())
            }
        }
    )*};
}

as_reference!(PeerId, EntityId);

impl Serialize for String {
    fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
        let mut bytes = std::mem::take(self).into_bytes();
        stream.serialize_bytes(&mut bytes)?;
        *self = Self::from_utf8(bytes).map_err(|_| Error::Malformed)?;
        Ok(())
    }
}

impl<T: Serialize, const N: usize> Serialize for [T; N] {
    fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
        self.iter_mut().try_for_each(|item| item.serialize(stream))
    }
}

impl<T: Serialize + Default> Serialize for Vec<T> {
    fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
        let mut len = self.len();
        stream.serialize_len(&mut len)?;
        self.resize_with(len, T::default);
        self.iter_mut().try_for_each(|item| item.serialize(stream))
    }
}

macro_rules! as_pairs {
    ($([$($bounds:tt)*] $map:ty;)*) => {$(
        impl<$($bounds)*> Serialize for $map
        where
            K: Serialize + Default + Clone,
            V: Serialize + Default,
        {
            fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
                let mut len = self.len();
                stream.serialize_len(&mut len)?;
                let is_reading = stream.is_reading();
                let mut pair = |key: &mut K, value: &mut V| key.serialize(stream).and_then(|()| value.serialize(stream));
                if !is_reading {
                    return self.iter_mut().try_for_each(|(key, value)| pair(&mut key.clone(), value));
                }
                self.clear();
                for _ in 0..len {
                    let (mut key, mut value) = Default::default();
                    pair(&mut key, &mut value)?;
                    self.insert(key, value);
                }
                Ok(())
            }
        }
    )*};
}

as_pairs! {
    [K: Ord, V] BTreeMap<K, V>;
    [K: Eq + Hash, V, S: BuildHasher] HashMap<K, V, S>;
}
