//! Values, as a game gives and gets them.

use std::cmp::Ordering;
use std::fmt;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::split_value;
use crate::base::{EntityId, PeerId};

/// The value of a variable or an argument. It borrows its text and items; a [`ValueBuf`](crate::ValueBuf) keeps one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// No value, such as the old one of an item that has just been inserted.
    #[default]
    None,
    /// A `bool`.
    Bool(bool),
    /// A whole number of any type but `u64`.
    Int(i64),
    /// A `u64`. Either sort of whole number can be written to either type.
    U64(u64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// A `vec2`.
    Vec2(Vec2),
    /// A `vec3`.
    Vec3(Vec3),
    /// A `vec4`.
    Vec4(Vec4),
    /// A `quat`.
    Quat(Quat),
    /// A `string`.
    String(&'a str),
    /// `bytes`.
    Bytes(&'a [u8]),
    /// A `peer`.
    Peer(Option<PeerId>),
    /// An `entity`.
    Entity(Option<EntityId>),
    /// The items of a `list`.
    List(Values<'a>),
    /// The keys and values of a `dictionary`, in turns. They can be given in any order, and come in that of the keys.
    Dictionary(Values<'a>),
    /// The fields of a `struct`.
    Struct(Values<'a>),
}

macro_rules! accessors {
    ($($name:ident, $variant:ident, $type:ty;)*) => {$(
        #[doc = concat!("What a [`", stringify!($variant), "`](Self::", stringify!($variant), ") holds.")]
        pub fn $name(self) -> Option<$type> {
            if let Self::$variant(value) = self { value.into() } else { None }
        }
    )*};
}

impl<'a> Value<'a> {
    accessors! {
        as_bool, Bool, bool;
        as_int, Int, i64;
        as_u64, U64, u64;
        as_float, Float, f32;
        as_double, Double, f64;
        as_vec2, Vec2, Vec2;
        as_vec3, Vec3, Vec3;
        as_vec4, Vec4, Vec4;
        as_quat, Quat, Quat;
        as_str, String, &'a str;
        as_bytes, Bytes, &'a [u8];
        as_peer, Peer, PeerId;
        as_entity, Entity, EntityId;
    }

    /// What a list, a dictionary or a struct holds. Any other value has nothing.
    pub fn items(self) -> Values<'a> {
        match self {
            Self::List(items) | Self::Dictionary(items) | Self::Struct(items) => items,
            _ => Values::default(),
        }
    }

    /// Shows `each` the entities that the value names.
    pub(crate) fn for_entities(self, each: &mut impl FnMut(EntityId)) {
        match self {
            Self::Entity(Some(entity)) => each(entity),
            _ => self.items().iter().for_each(|item| item.for_entities(each)),
        }
    }

    pub(crate) fn whole_number(self) -> Option<i128> {
        self.as_int().map(i128::from).or(self.as_u64().map(i128::from))
    }

    /// The order of two keys of one dictionary.
    pub(crate) fn order(self, other: Value) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Value::Bool(b)) => a.cmp(&b),
            (Self::String(a), Value::String(b)) => a.cmp(b),
            (Self::Bytes(a), Value::Bytes(b)) => a.cmp(b),
            (Self::Peer(a), Value::Peer(b)) => a.cmp(&b),
            _ => self.whole_number().cmp(&other.whole_number()),
        }
    }
}

macro_rules! conversions {
    ($($variant:ident: $($type:ty),*;)*) => {$($(
        impl<'a> From<$type> for Value<'a> {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

conversions! {
    Bool: bool;
    Int: i8, i16, i32, i64, u8, u16, u32;
    U64: u64;
    Float: f32;
    Double: f64;
    Vec2: Vec2;
    Vec3: Vec3;
    Vec4: Vec4;
    Quat: Quat;
    String: &'a str;
    Bytes: &'a [u8];
    Peer: PeerId, Option<PeerId>;
    Entity: EntityId, Option<EntityId>;
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Slice(&'a [Value<'a>]),
    Flat(&'a [u8], u32),
}

/// Values in a row: the arguments of a call, or what a list, a dictionary or a struct holds. Make one from a slice.
#[derive(Clone, Copy)]
pub struct Values<'a>(Source<'a>);

impl<'a> Values<'a> {
    /// No values.
    pub const EMPTY: Self = Self(Source::Slice(&[]));

    pub(crate) fn flat(bytes: &'a [u8], count: u32) -> Self {
        Self(Source::Flat(bytes, count))
    }

    /// How many there are.
    pub fn len(self) -> usize {
        match self.0 {
            Source::Slice(values) => values.len(),
            Source::Flat(_, count) => count as usize,
        }
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The `index`th, or [`Value::None`] past the end. It walks past those before, so go through many with `iter`.
    pub fn get(self, index: usize) -> Value<'a> {
        self.iter().nth(index).unwrap_or_default()
    }

    /// Each in turn.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        let mut source = self.0;
        (0..self.len()).map(move |index| match &mut source {
            Source::Slice(values) => values[index],
            Source::Flat(bytes, _) => {
                let (value, rest) = split_value(bytes);
                *bytes = rest;
                value
            }
        })
    }

    /// A dictionary's keys, each with its value.
    pub fn pairs(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + Clone {
        let mut values = self.iter();
        std::iter::from_fn(move || values.next().zip(values.next()))
    }
}

impl Default for Values<'_> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<'a> From<&'a [Value<'a>]> for Values<'a> {
    fn from(values: &'a [Value<'a>]) -> Self {
        Self(Source::Slice(values))
    }
}

impl<'a, const N: usize> From<&'a [Value<'a>; N]> for Values<'a> {
    fn from(values: &'a [Value<'a>; N]) -> Self {
        Self(Source::Slice(values))
    }
}

impl<'a> From<&'a Vec<Value<'a>>> for Values<'a> {
    fn from(values: &'a Vec<Value<'a>>) -> Self {
        Self(Source::Slice(values))
    }
}

impl PartialEq for Values<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Values<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
