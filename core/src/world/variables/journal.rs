//! The recent changes of a list, a dictionary or bytes. Each reader is sent those since the version that it has.

use super::{Change, Step};
use crate::schema::{Value, put_value, split_value};

/// A journal may always weigh this much, however small its value is.
const MIN_WEIGHT: usize = 256;

/// More changes than this go as a whole value, since each can take as long to apply as that.
pub(super) const MAX_CHANGES: usize = 1024;

#[derive(Clone, Copy)]
struct Mark {
    version: u64,
    change: Change,
    /// Where its key and value start in the journal's bytes.
    start: usize,
    /// About what it takes to send the changes before it, in the measure of a value's size in memory.
    weight_before: usize,
}

#[derive(Default)]
pub(super) struct Journal {
    /// It has every change after this version.
    since: u64,
    marks: Vec<Mark>,
    bytes: Vec<u8>,
    weight: usize,
}

impl Journal {
    pub(super) fn clear(&mut self) {
        self.marks.clear();
        self.bytes.clear();
        (self.since, self.weight) = (0, 0);
    }

    pub(super) fn add(&mut self, version: u64, step: &Step) {
        let start = self.bytes.len();
        self.marks.push(Mark { version, change: step.change, start, weight_before: self.weight });
        put_value(&mut self.bytes, step.key);
        // A small number as a key costs far less on the wire than here.
        let weighed = if step.key.whole_number().is_some() { self.bytes.len() } else { start };
        put_value(&mut self.bytes, step.new);
        self.weight += step.new.as_bytes().map_or(self.bytes.len() - weighed, <[u8]>::len) + 2;
    }

    /// Forgets the changes that would cost more to send than a whole value of `value_bytes`, now and then.
    pub(super) fn trim(&mut self, value_bytes: usize) {
        let limit = value_bytes.max(MIN_WEIGHT);
        if self.weight_from(0) <= 2 * limit {
            return;
        }
        let old = self.marks.partition_point(|mark| self.weight - mark.weight_before > limit);
        self.since = self.marks[old - 1].version;
        let start = self.marks.get(old).map_or(self.bytes.len(), |mark| mark.start);
        self.marks.drain(..old);
        self.bytes.drain(..start);
        self.marks.iter_mut().for_each(|mark| mark.start -= start);
        self.marks.shrink_to(limit);
        self.bytes.shrink_to(16 * limit);
    }

    /// The changes after a version, if it has them all and they cost less than a whole value of `value_bytes`.
    pub(super) fn after(
        &self,
        version: u64,
        value_bytes: usize,
    ) -> Option<impl Iterator<Item = (Change, Value<'_>, Value<'_>)>> {
        let first = self.marks.partition_point(|mark| mark.version <= version);
        let is_cheaper = self.weight_from(first) <= value_bytes && self.marks.len() - first <= MAX_CHANGES;
        (version >= self.since && is_cheaper).then(|| {
            self.marks[first..].iter().map(|mark| {
                let (key, rest) = split_value(&self.bytes[mark.start..]);
                (mark.change, key, split_value(rest).0)
            })
        })
    }

    fn weight_from(&self, first: usize) -> usize {
        self.marks.get(first).map_or(0, |mark| self.weight - mark.weight_before)
    }
}
