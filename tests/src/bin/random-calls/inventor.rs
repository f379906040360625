//! Makes up a call's arguments from their types and names.
//!
//! It keeps the one rule that no library can check: a pointer that is not null leads to as much as its count says.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::header::{Export, Header, Member, Name, Record, Type};
use crate::item::{Item, number};
use crate::pools::Pools;
use crate::stock::{self, one_of};

/// What a parameter or a field of some name is to be.
#[derive(Clone, Copy)]
pub enum Pin<'a> {
    Number(u64),
    Text(&'a [u8]),
    /// A pointer to something valid, or an array of so many.
    Some(usize),
}

/// How far arguments stray from what works.
#[derive(Clone, Copy)]
pub struct Temper {
    /// The chance that a value is one that should be refused, or is at an edge.
    pub odd: f32,
    /// The chance that a field leaves its default.
    pub varied: f32,
}

impl Temper {
    pub const PLAIN: Self = Self { odd: 0.0, varied: 0.0 };
}

/// The longest poll. It may rightly take as long as it is told to.
const LONGEST_POLL_US: u64 = 5_000_000;
/// Fields with no default that works.
const REQUIRED: [&str; 8] = ["name", "kind", "value_type", "address", "user", "direction", "server", "radius"];

pub struct Inventor<'a> {
    pub header: &'static Header,
    pub defaults: &'a BTreeMap<Name, Vec<u8>>,
    pub pools: &'a Pools,
    pub random: &'a mut Rng,
    pub pins: &'a [(&'a str, Pin<'a>)],
    pub temper: Temper,
    /// The call's first handle, whose ids are preferred.
    pub through: u64,
}

impl<'a> Inventor<'a> {
    pub fn arguments(&mut self, export: &Export) -> Vec<Item> {
        if let [Member { kind: Type::Pointer { to, .. }, count: Some(1), .. }, _] = &export.parameters[..]
            && let Some(record) = self.header.sized(to)
        {
            // The count of a `_default` call is in bytes.
            let size = self.size_field(record);
            let room = Item::of(vec![0; if size < 4096 { size as usize } else { record.size }]);
            return vec![if self.is_odd() { Item::null() } else { Item::pointer(room, false) }, Item::number(size, 4)];
        }
        let mut arguments: Vec<_> = self.members(&export.parameters, false).into_iter().flatten().collect();
        if export.name == "tw_loop_poll" {
            arguments[1] = Item::number(number(&arguments[1].bytes).min(LONGEST_POLL_US), 8);
        }
        arguments
    }

    pub fn is_odd(&mut self) -> bool {
        self.random.f32() < self.temper.odd
    }

    fn pin(&self, name: &str) -> Option<Pin<'a>> {
        self.pins.iter().find(|pin| pin.0 == name).map(|pin| pin.1)
    }

    /// `None` for those that keep their defaults. Arrays and their counts change together.
    fn members(&mut self, members: &[Member], has_defaults: bool) -> Vec<Option<Item>> {
        let (mut items, mut counts) = (vec![None; members.len()], BTreeMap::new());
        for (index, member) in members.iter().enumerate() {
            if members.iter().any(|it| it.count == Some(index)) {
                continue;
            }
            let is_required = REQUIRED.contains(&member.name) && !self.is_odd();
            let is_varied = self.pin(member.name).is_some() || self.random.f32() < self.temper.varied;
            let changes = !has_defaults || is_required || is_varied;
            items[index] = match (member.count, &member.kind) {
                (Some(at), Type::Pointer { to, is_const }) => {
                    let length = *counts.entry(at).or_insert_with(|| changes.then(|| self.length(to, member.name)));
                    items[at] = length.map(|length| Item::number(length as u64, 4));
                    length.map(|length| self.pointer(to, *is_const, member.name, Some(length)))
                }
                _ => changes.then(|| self.value(&member.kind, member.name)),
            };
        }
        items
    }

    fn length(&mut self, of: &Type, name: &str) -> usize {
        let is_odd = self.is_odd();
        match (self.pin(name), self.header.size_of(of)) {
            (Some(Pin::Some(length)), _) => length,
            (Some(Pin::Text(text)), _) => text.len(),
            (_, 1) => stock::byte_count(self.random, is_odd),
            _ if is_odd => one_of(self.random, &[0, 9, 17, 65, 300]),
            _ => one_of(self.random, &[0, 1, 1, 1, 2, 3]),
        }
    }

    pub fn value(&mut self, kind: &Type, name: Name) -> Item {
        match (kind, self.pin(name)) {
            (Type::Integer(size) | Type::Id(_, size), Some(Pin::Number(value))) => Item::number(value, *size),
            (&Type::Integer(size), _) => Item::number(self.integer(name, size), size),
            (&Type::Id(id, size), _) => Item::number(self.id(id, name, size), size),
            (&Type::Float(size), _) => {
                let is_odd = self.is_odd();
                let value = if is_odd { stock::odd_float(self.random) } else { stock::likely_float(self.random, name) };
                if size == 4 { Item::of((value as f32).to_le_bytes()) } else { Item::of(value.to_le_bytes()) }
            }
            (Type::Char, _) => Item::of([self.random.alphabetic() as u8]),
            (Type::Array(of, length), _) => (0..*length).map(|_| self.value(of, name)).collect(),
            (Type::Record(record), _) => self.record(record),
            (Type::Pointer { to, is_const }, _) => self.pointer(to, *is_const, name, None),
        }
    }

    fn integer(&mut self, name: Name, size: usize) -> u64 {
        if self.is_odd() {
            return stock::odd_number(self.random, size);
        }
        let seen =
            self.pools.number(name, self.through, self.random).filter(|_| name == "now_us" || self.random.bool());
        seen.unwrap_or_else(|| stock::likely_number(self.random, name))
    }

    fn id(&mut self, kind: Name, name: Name, size: usize) -> u64 {
        let live = self.pools.live(kind);
        let is_handle = self.pools.handles.iter().any(|it| it.kind == kind);
        let seen = if is_handle {
            self.random.choice(live).unwrap_or(0)
        } else {
            // Where an id is optional, none is the common choice.
            let is_none = ["parent", "owner", "skip", "view"].contains(&name) && self.random.bool();
            let seen = self.pools.number(kind, self.through, self.random).filter(|_| !is_none);
            seen.unwrap_or_else(|| if is_none { 0 } else { self.random.u64(..3) })
        };
        let id = match (self.is_odd(), self.random.u8(..5)) {
            (false, _) => seen,
            (true, 0) => stock::odd_number(self.random, size),
            (true, 1) => 0,
            (true, 2) if !is_handle => seen.wrapping_add_signed(self.random.i64(-2..=2)),
            (true, 2) => seen ^ 1 << self.random.u32(40..64),
            (true, 3) if !is_handle => self.pools.number(kind, 0, self.random).unwrap_or(0),
            // A handle's bits depend on earlier seeds, so as a small id it would not repeat.
            (true, _) if size < 8 => stock::odd_number(self.random, size),
            // A stale handle, or one of another type.
            (true, _) => {
                let (is_stale, all) = (self.random.bool(), self.pools.handles.iter());
                let all: Vec<_> =
                    all.filter(|it| if is_stale { !it.is_live && it.kind == kind } else { true }).collect();
                self.random.choice(all).map_or(0, |it| it.bits)
            }
        };
        if is_handle && self.through == 0 {
            self.through = id;
        }
        id
    }

    pub fn pointer(&mut self, to: &Type, is_const: bool, name: Name, length: Option<usize>) -> Item {
        if self.is_odd() && self.random.bool() {
            return Item::null();
        }
        let target = match (to, length) {
            (Type::Char, None) => self.text(name),
            // An item for each of 16 million letters would take long enough to pass for a hang.
            (Type::Char, Some(length)) => Item::of(Vec::from_iter((0..length).map(|_| self.random.alphabetic() as u8))),
            (Type::Integer(1), Some(length)) => self.buffer(name, length),
            (_, Some(length)) if !is_const => (0..length).map(|_| self.output(to, name)).collect(),
            (_, Some(length)) => (0..length).map(|_| self.value(to, name)).collect(),
            (_, None) => {
                let mut item = if is_const { self.value(to, name) } else { self.output(to, name) };
                // A struct that says that it is smaller, or a little larger, is so.
                if let Some(size @ 4..4096) = self.header.sized(to).map(|_| number(&item.bytes[..4])) {
                    item.resize(size as usize);
                }
                item
            }
        };
        let mut pointer = Item::pointer(target, is_const);
        pointer.links[0].is_misaligned = self.header.align_of(to) > 1 && self.is_odd() && self.random.u8(..4) == 0;
        pointer
    }

    fn text(&mut self, name: Name) -> Item {
        let seen = self.pools.bytes(name, self.random).filter(|_| self.random.u8(..4) > 0);
        let mut text = match self.pin(name) {
            Some(Pin::Text(text)) => text.to_vec(),
            _ if self.is_odd() => stock::odd_text(self.random, name),
            _ => seen.unwrap_or_else(|| stock::likely_text(self.random, name)),
        };
        text.push(0);
        Item::of(text)
    }

    fn buffer(&mut self, name: Name, length: usize) -> Item {
        if let Some(Pin::Text(bytes)) = self.pin(name) {
            return Item::of(bytes);
        }
        let mut bytes = vec![0; length];
        self.random.fill(&mut bytes[..length.min(4096)]);
        if self.random.bool() {
            bytes.iter_mut().take(4096).for_each(|byte| *byte &= 3);
        }
        Item::of(bytes)
    }

    /// What a call finds where it is to write. Some calls read it first.
    fn output(&mut self, kind: &Type, name: Name) -> Item {
        let blank = Item::of(vec![0; self.header.size_of(kind)]);
        match kind {
            Type::Id(_, size) => Item::number(u64::MAX, *size),
            Type::Pointer { .. } => blank,
            Type::Record(record) => {
                let record = &self.header.records[record];
                let lends = |it: &Member| matches!(it.kind, Type::Pointer { is_const: true, .. } | Type::Id(..));
                if record.is_sized() {
                    let mut item = blank;
                    item.put(0, Item::number(self.size_field(record), 4));
                    item
                } else if record.fields.iter().any(|it| lends(it) || it.name == "tag" || it.name == "text") {
                    blank
                } else {
                    self.value(kind, name)
                }
            }
            _ => self.value(kind, name),
        }
    }

    fn record(&mut self, name: Name) -> Item {
        if name == "TwValue" {
            return self.tagged_value();
        }
        if name == "TwQuat" && !self.is_odd() {
            let (sin, cos) = (self.random.f32() * 3.0).sin_cos();
            return [0.0, sin, 0.0, cos].into_iter().map(|part| Item::of(part.to_le_bytes())).collect();
        }
        if let Some(seen) = self.pools.bytes(name, self.random).filter(|_| !self.is_odd()) {
            return Item::of(seen);
        }
        let (record, default) = (&self.header.records[name], self.defaults.get(name));
        let mut item = Item::of(default.cloned().unwrap_or_else(|| vec![0; record.size]));
        for (field, part) in record.fields.iter().zip(self.members(&record.fields, default.is_some())) {
            part.into_iter().for_each(|part| item.put(field.offset, part));
        }
        if record.is_sized() {
            item.put(0, Item::number(self.size_field(record), 4));
        }
        item
    }

    fn size_field(&mut self, record: &Record) -> u64 {
        let size = record.size as u64;
        let wrong = [0, 3, 4, size - 8.min(size), size - 4, size - 1, size + 1, size + 8, 1 << 31, u32::MAX.into()];
        if self.is_odd() { one_of(self.random, &wrong) } else { size }
    }
}
