//! The types of variables and arguments.

use super::HEADER_BYTES;
use crate::base::{Error, Result, check_range};
use crate::wire::{Steps, check_degrees};

/// How deep types can be nested, and how many one can be made of.
pub(super) const MAX_DEPTH: usize = 8;
const MAX_PARTS: usize = 256;

/// What a variable or an argument holds. It can be parsed from text, and shown as text: `"list<u8>(32)"`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Type {
    /// True or false.
    Bool,
    /// A whole number, in as few bits as its range needs.
    Int {
        /// The lowest value.
        min: i64,
        /// The highest value.
        max: i64,
    },
    /// A whole number from 0 to 2⁶⁴ − 1.
    U64,
    /// A 32-bit float that is not NaN: as it is, or rounded to steps.
    Float(Option<Steps>),
    /// A 64-bit float that is not NaN.
    Double,
    /// Two finite floats.
    Vec2(Option<Steps>),
    /// Three finite floats.
    Vec3(Option<Steps>),
    /// Four finite floats.
    Vec4(Option<Steps>),
    /// A rotation: as it is, or kept to within so many degrees.
    Quat(Option<f32>),
    /// UTF-8 text of at most so many bytes.
    String(u32),
    /// At most so many bytes. Only those that change are sent.
    Bytes(u32),
    /// A peer, or none.
    Peer,
    /// An entity, or none. To a client that does not see the entity it reads as none.
    Entity,
    /// At most so many items.
    List(Box<Type>, u32),
    /// At most so many keys, each with a value. A key is a bool, a whole number, a string, bytes or a peer.
    Dictionary(Box<Type>, Box<Type>, u32),
    /// One value of each of these types.
    Struct(Vec<Type>),
}

impl Type {
    /// 0 to 255.
    pub const U8: Self = Self::unsigned(8);
    /// 0 to 65,535.
    pub const U16: Self = Self::unsigned(16);
    /// 0 to 2³² − 1.
    pub const U32: Self = Self::unsigned(32);
    /// −128 to 127.
    pub const I8: Self = Self::signed(8);
    /// −32,768 to 32,767.
    pub const I16: Self = Self::signed(16);
    /// −2³¹ to 2³¹ − 1.
    pub const I32: Self = Self::signed(32);
    /// −2⁶³ to 2⁶³ − 1.
    pub const I64: Self = Self::signed(64);

    /// A list of at most `max_len` items.
    pub fn list(item: Self, max_len: u32) -> Self {
        Self::List(Box::new(item), max_len)
    }

    /// A dictionary of at most `max_len` keys.
    pub fn dictionary(key: Self, value: Self, max_len: u32) -> Self {
        Self::Dictionary(Box::new(key), Box::new(value), max_len)
    }

    pub(super) const fn unsigned(bits: u32) -> Self {
        Self::Int { min: 0, max: i64::MAX >> (63 - bits) }
    }

    pub(super) const fn signed(bits: u32) -> Self {
        Self::Int { min: i64::MIN >> (64 - bits), max: i64::MAX >> (64 - bits) }
    }

    /// Whether a value of it can name an entity.
    pub(crate) fn has_entities(&self) -> bool {
        matches!(self, Self::Entity) || self.parts().any(Self::has_entities)
    }

    pub(super) fn is_numeric(&self) -> bool {
        use Type::*;
        matches!(self, Int { .. } | Float(_) | Double | Vec2(_) | Vec3(_) | Vec4(_) | Quat(_))
    }

    /// At least what its default takes in memory.
    pub(super) fn empty_bytes(&self) -> usize {
        match self {
            Self::Struct(fields) => HEADER_BYTES + fields.iter().map(Self::empty_bytes).sum::<usize>(),
            _ => 17,
        }
    }

    /// At least what any value of it takes on the wire.
    pub(super) fn most_bytes(&self) -> usize {
        let parts = self.parts().map(Self::most_bytes).fold(0, usize::saturating_add);
        match self {
            Self::String(len) | Self::Bytes(len) => *len as usize + 4,
            Self::List(_, len) | Self::Dictionary(.., len) => parts.saturating_mul(*len as usize).saturating_add(4),
            Self::Struct(_) => parts,
            Self::Bool => 1,
            Self::Int { min, max } => (max.abs_diff(*min) | 1).ilog2() as usize / 8 + 1,
            Self::Float(_) => 5,
            Self::U64 | Self::Double | Self::Peer | Self::Entity | Self::Vec2(_) => 10,
            Self::Vec3(_) | Self::Vec4(_) | Self::Quat(_) => 17,
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.check(1, &mut 0)
    }

    fn check(&self, depth: usize, parts: &mut usize) -> Result<()> {
        *parts += 1;
        check_range("the depth of a type", depth, 1..=MAX_DEPTH)?;
        check_range("the number of parts of a type", *parts, 1..=MAX_PARTS)?;
        match self {
            Self::Int { min, max } if min >= max => {
                return Err(Error::InvalidConfig(format!("{min}..{max} is no range; put a lower number first")));
            }
            Self::Float(Some(steps)) | Self::Vec2(Some(steps)) | Self::Vec3(Some(steps)) | Self::Vec4(Some(steps)) => {
                steps.validate()?;
            }
            Self::Quat(Some(degrees)) => check_degrees("a quat's precision", *degrees)?,
            Self::String(len) | Self::Bytes(len) => check_range("the most bytes", *len, 1..=128 << 10)?,
            Self::Dictionary(key, ..) if !key.can_be_key() => {
                let advice = "use a bool, a whole number, a string, bytes or a peer";
                return Err(Error::InvalidConfig(format!("{key} cannot be a dictionary's key; {advice}")));
            }
            Self::List(_, len) | Self::Dictionary(.., len) => check_range("the most items", *len, 1..=65_536)?,
            Self::Struct(fields) => check_range("the number of a struct's fields", fields.len(), 1..=MAX_PARTS)?,
            _ => {}
        }
        self.parts().try_for_each(|part| part.check(depth + 1, parts))
    }

    fn can_be_key(&self) -> bool {
        matches!(self, Self::Bool | Self::Int { .. } | Self::U64 | Self::String(_) | Self::Bytes(_) | Self::Peer)
    }

    /// The types that it is made of.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> + Clone {
        let (first, rest): (Option<&Self>, &[Self]) = match self {
            Self::List(item, _) => (Some(item), &[]),
            Self::Dictionary(key, value, _) => (Some(key), std::slice::from_ref(value)),
            Self::Struct(fields) => (None, fields),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }
}
