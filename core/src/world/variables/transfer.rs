//! A variable on the wire: its whole value, or its changes since a version.

use super::cell::item_types;
use super::journal::MAX_CHANGES;
use super::{Cell, Change, Workspace, Writing};
use crate::base::{EntityId, Error, Result};
use crate::schema::{ById, Naming, Resolving, Type, Value, put_value};
use crate::wire::{BitBuffer, BitReader, Malformed};

/// By their codes. The first ends a list of changes.
const CHANGES: [Change; 4] = [Change::Set, Change::Inserted, Change::Replaced, Change::Removed];

fn has_pieces(of: &Type) -> bool {
    matches!(of, Type::List(..) | Type::Dictionary(..) | Type::Bytes(_))
}

fn write_stored(of: &Type, value: Value, naming: &impl Naming, out: &mut BitBuffer) {
    of.write(value, naming, out).expect("a stored value has been through the codec");
}

impl Cell {
    /// Whether it names an entity that `is_meant` picks.
    pub(crate) fn names(&self, is_meant: &dyn Fn(EntityId) -> bool) -> bool {
        names(self.value(), is_meant)
    }

    pub(crate) fn write_whole(&self, of: &Type, naming: &impl Naming, out: &mut BitBuffer) {
        if has_pieces(of) {
            out.flag(false);
        }
        write_stored(of, self.value(), naming, out);
    }

    /// Writes what a reader that has `version` lacks. It also writes again the items that name a `stale` entity, which
    /// is one that has entered or left the reader's view.
    pub(crate) fn write_since(
        &self,
        of: &Type,
        (version, stale): (u64, Option<&dyn Fn(EntityId) -> bool>),
        naming: &impl Naming,
        out: &mut BitBuffer,
    ) {
        let Some(changes) = self.pieces.as_ref().and_then(|pieces| pieces.journal.after(version, self.len())) else {
            return self.write_whole(of, naming, out);
        };
        let items = (0..if stale.is_some() { self.count() } else { 0 }).map(|place| self.entry(of, place));
        let refreshed = items.filter(|&(_, value)| stale.is_some_and(|stale| names(value, stale)));
        out.flag(true);
        for (change, key, value) in changes.chain(refreshed.map(|(key, value)| (Change::Replaced, key, value))) {
            out.write(change as u64, 2);
            match of {
                Type::Dictionary(key_type, ..) => write_stored(key_type, key, naming, out),
                _ => out.number(key.as_int().unwrap_or(0) as u64),
            }
            if change != Change::Removed {
                write_stored(item_types(of).1, value, naming, out);
            }
        }
        out.write(0, 2);
    }

    /// Reads what either of the two wrote, and says whether anything changed. After an error, some changes of a
    /// collection may have been made.
    pub(crate) fn read(
        &mut self,
        of: &Type,
        (bits, resolving): (&mut BitReader, &impl Resolving),
        scratch: &mut Vec<u8>,
        writing: &mut Writing,
    ) -> Result<bool> {
        scratch.clear();
        if !has_pieces(of) || !bits.flag()? {
            of.read(bits, resolving, scratch)?;
            return self.assign(of, scratch, writing);
        }
        if let (Type::Bytes(max), Value::Bytes(old)) = (of, self.value()) {
            read_runs(old, *max as usize, bits, scratch)?;
            return self.assign(of, scratch, writing);
        }
        self.read_changes(of, (bits, resolving), (scratch, usize::MAX), writing)
    }

    /// Tries what a client wrote on a copy, so that a list of changes is taken whole or not at all.
    pub(crate) fn check(&self, of: &Type, bits: &BitReader, room: usize, workspace: &mut Workspace) -> Result<()> {
        let bits = &mut bits.clone();
        if !matches!(of, Type::List(..) | Type::Dictionary(..)) || !bits.flag()? {
            return Ok(());
        }
        let copy = workspace.trial.get_or_insert_with(|| Self::new(of, &mut workspace.flat));
        let writing = &mut Writing { version: 0, room, tell: &mut |_| {} };
        copy.copy_from(self);
        copy.read_changes(of, (bits, &ById), (&mut workspace.flat, MAX_CHANGES), writing).map(drop)
    }

    fn read_changes(
        &mut self,
        of: &Type,
        (bits, resolving): (&mut BitReader, &impl Resolving),
        (scratch, limit): (&mut Vec<u8>, usize),
        writing: &mut Writing,
    ) -> Result<bool> {
        let mut changed = false;
        for _ in 0..=limit {
            let change = CHANGES[bits.read(2)? as usize];
            scratch.clear();
            match (change, of) {
                (Change::Set, _) => return Ok(changed),
                (_, Type::Dictionary(key_type, ..)) => key_type.read(bits, resolving, scratch)?,
                _ => put_value(scratch, Value::Int(bits.narrow()?)),
            }
            if change != Change::Removed {
                item_types(of).1.read(bits, resolving, scratch)?;
            }
            changed |= self.splice(of, change, scratch, writing)?;
        }
        Err(Error::Malformed)
    }

    /// Passes over a whole value.
    pub(crate) fn skip_whole(
        of: &Type,
        (bits, resolving): (&mut BitReader, &impl Resolving),
        scratch: &mut Vec<u8>,
    ) -> Result<(), Malformed> {
        scratch.clear();
        if has_pieces(of) && bits.flag()? { Err(Malformed) } else { of.read(bits, resolving, scratch) }
    }
}

/// Leaves in `out` the flat form of `old` with the runs applied.
fn read_runs(old: &[u8], max: usize, bits: &mut BitReader, out: &mut Vec<u8>) -> Result<()> {
    // The bytes are patched at the front of the buffer, and each run passes through its end.
    out.extend_from_slice(old);
    loop {
        let (change, len) = (CHANGES[bits.read(2)? as usize], out.len());
        match change {
            Change::Set => break,
            Change::Inserted => return Err(Error::Malformed),
            Change::Removed => out.truncate(bits.at_most(len)?),
            Change::Replaced => {
                let at = bits.at_most(len)?;
                bits.run(max - at, out)?;
                let end = at + out.len() - len;
                out.copy_within(len.., at);
                out.truncate(end.max(len));
            }
        }
    }
    let len = out.len();
    put_value(out, Value::Bytes(&[]));
    let header = out.len() - len;
    out.rotate_right(header);
    out[header - 4..header].copy_from_slice(&(len as u32).to_le_bytes());
    Ok(())
}

fn names(value: Value, is_meant: &dyn Fn(EntityId) -> bool) -> bool {
    let mut found = false;
    value.for_entities(&mut |entity| found |= is_meant(entity));
    found
}
