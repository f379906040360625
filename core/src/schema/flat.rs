//! Values in memory: a tag and a payload each, one after another, so that any value is one run of bytes.
//!
//! Only this module writes the form, so reading it checks nothing. It never goes on the wire.

use std::fmt;

use byteorder::{ByteOrder, LittleEndian};
use glam::{Quat, Vec2, Vec3, Vec4};

use super::{Value, Values};
use crate::base::{EntityId, PeerId};
use crate::wire::Put;

/// A list, a dictionary or a struct starts with its tag, the bytes of its items and their number.
pub(crate) const HEADER_BYTES: usize = 9;

pub(crate) fn put_value(out: &mut Vec<u8>, value: Value) {
    let mut floats = |tag, parts: &[f32]| {
        out.put_u8(tag);
        parts.iter().for_each(|&part| out.put_f32(part));
    };
    let (tag, word) = match value {
        Value::None => return out.put_u8(0),
        Value::Bool(value) => return out.put(&[1, value.into()]),
        Value::Int(value) => (2, value as u64),
        Value::U64(value) => (3, value),
        Value::Double(value) => (4, value.to_bits()),
        Value::Peer(peer) => (5, peer.map_or(0, PeerId::to_bits)),
        Value::Entity(entity) => (6, entity.map_or(0, EntityId::to_bits)),
        Value::Float(value) => return floats(7, &[value]),
        Value::Vec2(value) => return floats(8, &value.to_array()),
        Value::Vec3(value) => return floats(9, &value.to_array()),
        Value::Vec4(value) => return floats(10, &value.to_array()),
        Value::Quat(value) => return floats(11, &value.to_array()),
        Value::String(text) => return put_run(out, 12, text.as_bytes()),
        Value::Bytes(bytes) => return put_run(out, 13, bytes),
        Value::List(items) => return put_items(out, 14, items),
        Value::Dictionary(items) => return put_items(out, 15, items),
        Value::Struct(items) => return put_items(out, 16, items),
    };
    out.put_u8(tag);
    out.put_u64(word);
}

fn put_run(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    out.put_u8(tag);
    out.put_u32(bytes.len() as u32);
    out.put(bytes);
}

fn put_items(out: &mut Vec<u8>, tag: u8, items: Values) {
    let start = out.len();
    out.put_u8(tag);
    out.put_u64(0);
    items.iter().for_each(|item| put_value(out, item));
    patch_header(&mut out[start..], items.len());
}

/// Makes the header at the start of `bytes` say that all the rest is its `count` items.
pub(crate) fn patch_header(bytes: &mut [u8], count: usize) {
    let len = bytes.len() - HEADER_BYTES;
    LittleEndian::write_u32(&mut bytes[1..], len as u32);
    LittleEndian::write_u32(&mut bytes[5..], count as u32);
}

/// The first value of `bytes`, and what follows it. With no bytes it is [`Value::None`].
pub(crate) fn split_value(bytes: &[u8]) -> (Value<'_>, &[u8]) {
    let Some((&tag, rest)) = bytes.split_first() else { return (Value::None, bytes) };
    let word = || LittleEndian::read_u64(rest);
    let float = |index: usize| LittleEndian::read_f32(&rest[4 * index..]);
    let len = || LittleEndian::read_u32(rest) as usize;
    let items = || Values::flat(&rest[8..8 + len()], LittleEndian::read_u32(&rest[4..]));
    let (value, size) = match tag {
        1 => (Value::Bool(rest[0] == 1), 1),
        2 => (Value::Int(word() as i64), 8),
        3 => (Value::U64(word()), 8),
        4 => (Value::Double(f64::from_bits(word())), 8),
        5 => (Value::Peer((word() != 0).then(|| PeerId::from_bits(word()))), 8),
        6 => (Value::Entity((word() != 0).then(|| EntityId::from_bits(word()))), 8),
        7 => (Value::Float(float(0)), 4),
        8 => (Value::Vec2(Vec2::from_array([0, 1].map(float))), 8),
        9 => (Value::Vec3(Vec3::from_array([0, 1, 2].map(float))), 12),
        10 => (Value::Vec4(Vec4::from_array([0, 1, 2, 3].map(float))), 16),
        11 => (Value::Quat(Quat::from_array([0, 1, 2, 3].map(float))), 16),
        12 => (Value::String(str::from_utf8(&rest[4..4 + len()]).unwrap_or_default()), 4 + len()),
        13 => (Value::Bytes(&rest[4..4 + len()]), 4 + len()),
        14 => (Value::List(items()), 8 + len()),
        15 => (Value::Dictionary(items()), 8 + len()),
        16 => (Value::Struct(items()), 8 + len()),
        _ => (Value::None, 0),
    };
    (value, &rest[size..])
}

/// Values that own their contents: to keep past a poll, or to build up piece by piece. Cleared and used again, it stops
/// allocating.
#[derive(Clone, Default)]
pub struct ValueBuf {
    bytes: Vec<u8>,
    count: u32,
    /// The values that are begun and not ended: where each starts, and how many items it has so far.
    open: Vec<(usize, usize)>,
}

impl ValueBuf {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets all values.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.open.clear();
        self.count = 0;
    }

    /// Appends a copy of a value.
    pub fn push<'a>(&mut self, value: impl Into<Value<'a>>) {
        put_value(&mut self.bytes, value.into());
        self.count_one();
    }

    /// Starts a list, whose items are what is appended until [`end`](Self::end).
    pub fn begin_list(&mut self) {
        self.begin(Value::List(Values::EMPTY));
    }

    /// Starts a dictionary, whose keys and values are what is appended until [`end`](Self::end).
    pub fn begin_dictionary(&mut self) {
        self.begin(Value::Dictionary(Values::EMPTY));
    }

    /// Starts a struct, whose fields are what is appended until [`end`](Self::end).
    pub fn begin_struct(&mut self) {
        self.begin(Value::Struct(Values::EMPTY));
    }

    /// Ends what was begun last, if anything is open. Until then that is not among the [`values`](Self::values).
    pub fn end(&mut self) {
        if let Some((start, count)) = self.open.pop() {
            patch_header(&mut self.bytes[start..], count);
            self.count_one();
        }
    }

    /// All the values.
    pub fn values(&self) -> Values<'_> {
        Values::flat(&self.bytes, self.count)
    }

    /// The first value, or [`Value::None`].
    pub fn value(&self) -> Value<'_> {
        self.values().get(0)
    }

    fn begin(&mut self, empty: Value) {
        self.open.push((self.bytes.len(), 0));
        put_value(&mut self.bytes, empty);
    }

    fn count_one(&mut self) {
        match self.open.last_mut() {
            Some((_, count)) => *count += 1,
            None => self.count += 1,
        }
    }
}

impl<'a> FromIterator<Value<'a>> for ValueBuf {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(values: I) -> Self {
        let mut buffer = Self::new();
        values.into_iter().for_each(|value| buffer.push(value));
        buffer
    }
}

impl From<Value<'_>> for ValueBuf {
    fn from(value: Value) -> Self {
        Self::from_iter([value])
    }
}

impl<'a> From<&'a ValueBuf> for Values<'a> {
    fn from(buffer: &'a ValueBuf) -> Self {
        buffer.values()
    }
}

impl PartialEq for ValueBuf {
    fn eq(&self, other: &Self) -> bool {
        self.values() == other.values()
    }
}

impl fmt::Debug for ValueBuf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values().fmt(f)
    }
}
