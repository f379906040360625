//! The steps that turn one value into another.

use std::cmp::Ordering;

use super::{Change, Step};
use crate::schema::{Value, Values};

/// Equal bytes between two changes are sent along, up to this many, since a new run's header costs as much.
const MAX_GAP: usize = 2;

/// Gives `each` the steps, each with whether the game is told of it and whether the journal keeps it. Those differ for
/// bytes, which the game sees change as a whole, and which travel as runs.
pub(super) fn steps(old: Value, new: Value, each: &mut dyn FnMut(Step, bool, bool)) {
    let mut item = |change, key: Value, old: Value, new: Value| each(Step { change, key, old, new }, true, true);
    match (old, new) {
        (Value::List(old), Value::List(new)) => return lists(old, new, &mut item),
        (Value::Dictionary(old), Value::Dictionary(new)) => return dictionaries(old, new, &mut item),
        (Value::Bytes(old), Value::Bytes(new)) => runs(old, new, &mut |change, at, new| {
            each(Step { change, key: Value::Int(at as i64), old: Value::None, new }, false, true);
        }),
        _ => {}
    }
    each(Step { change: Change::Set, key: Value::None, old, new }, true, false);
}

type Item<'a> = &'a mut dyn FnMut(Change, Value, Value, Value);

/// The ends that the two have in common are kept, so one insertion or removal anywhere is found as just that.
fn lists(old: Values, new: Values, each: Item) {
    let shared = old.len().min(new.len());
    let start = old.iter().zip(new.iter()).take_while(|(a, b)| is_same(*a, *b)).count();
    let tails = old.iter().skip(start + old.len() - shared).zip(new.iter().skip(start + new.len() - shared));
    let end = tails.fold(0, |same, (a, b)| if is_same(a, b) { same + 1 } else { 0 });

    let mut old = old.iter().take(old.len() - end).skip(start);
    let mut new = new.iter().take(new.len() - end).skip(start);
    let mut index = start as i64;
    loop {
        match (old.next(), new.next()) {
            (Some(old), Some(new)) if is_same(old, new) => {}
            (Some(old), Some(new)) => each(Change::Replaced, Value::Int(index), old, new),
            (None, Some(new)) => each(Change::Inserted, Value::Int(index), Value::None, new),
            (Some(old), None) => {
                each(Change::Removed, Value::Int(index), old, Value::None);
                continue;
            }
            (None, None) => return,
        }
        index += 1;
    }
}

/// Removals come first, so that no step takes a dictionary past its limit.
fn dictionaries(old: Values, new: Values, each: Item) {
    for is_removing in [true, false] {
        let (mut old, mut new) = (old.pairs().peekable(), new.pairs().peekable());
        while old.peek().is_some() || new.peek().is_some() {
            let order = match (old.peek(), new.peek()) {
                (Some(a), Some(b)) => a.0.order(b.0),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            match (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()), is_removing) {
                (Some((key, old)), None, true) => each(Change::Removed, key, old, Value::None),
                (None, Some((key, new)), false) => each(Change::Inserted, key, Value::None, new),
                (Some((key, old)), Some((_, new)), false) if !is_same(old, new) => {
                    each(Change::Replaced, key, old, new)
                }
                _ => {}
            }
        }
    }
}

/// `Replaced` writes a run at an offset, and may go past the end. `Removed` cuts off all from an offset on.
fn runs(old: &[u8], new: &[u8], each: &mut dyn FnMut(Change, usize, Value)) {
    let mut changed = (0..new.len()).filter(|&at| old.get(at) != Some(&new[at])).peekable();
    while let Some(start) = changed.next() {
        let mut end = start + 1;
        while let Some(at) = changed.next_if(|&at| at <= end + MAX_GAP) {
            end = at + 1;
        }
        each(Change::Replaced, start, Value::Bytes(&new[start..end]));
    }
    if new.len() < old.len() {
        each(Change::Removed, new.len(), Value::None);
    }
}

/// Equal, and with zeros of the same sign, so that both sides end with the same bits.
fn is_same(a: Value, b: Value) -> bool {
    let same_bits = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits());
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => same_bits(&[a], &[b]),
        (Value::Double(a), Value::Double(b)) => a.to_bits() == b.to_bits(),
        (Value::Vec2(a), Value::Vec2(b)) => same_bits(a.as_ref(), b.as_ref()),
        (Value::Vec3(a), Value::Vec3(b)) => same_bits(a.as_ref(), b.as_ref()),
        (Value::Vec4(a), Value::Vec4(b)) => same_bits(a.as_ref(), b.as_ref()),
        (Value::Quat(a), Value::Quat(b)) => same_bits(a.as_ref(), b.as_ref()),
        (Value::List(a), Value::List(b))
        | (Value::Dictionary(a), Value::Dictionary(b))
        | (Value::Struct(a), Value::Struct(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}
