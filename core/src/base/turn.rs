//! The numbers of lockstep: turns, and the seats that players take.

use std::fmt;

/// The most players of one lockstep map. No release changes it.
pub const MAX_SEATS: usize = 64;

/// The number of a turn. The first is 1, so a game that has run turn 0 is in its first state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn(pub u64);

impl Turn {
    pub(crate) const fn plus(self, turns: u64) -> Self {
        Self(self.0.saturating_add(turns))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A player's place in a lockstep map, counted from 0. The server gives it out, and marks each input with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(pub u8);

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of seats. Seat `n` is bit `n`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Seats(pub u64);

impl Seats {
    /// Whether a seat is in the set.
    pub fn contains(self, seat: Seat) -> bool {
        self.0 & Self::bit(seat) != 0
    }

    /// Whether there is none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many there are.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The seats, from the lowest.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        (0..u64::BITS - self.0.leading_zeros()).map(|seat| Seat(seat as u8)).filter(move |&seat| self.contains(seat))
    }

    pub(crate) fn insert(&mut self, seat: Seat) {
        self.0 |= Self::bit(seat);
    }

    pub(crate) fn remove(&mut self, seat: Seat) {
        self.0 &= !Self::bit(seat);
    }

    pub(crate) fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    fn bit(seat: Seat) -> u64 {
        1_u64.checked_shl(seat.0.into()).unwrap_or(0)
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<T: IntoIterator<Item = Seat>>(seats: T) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | Self::bit(seat)))
    }
}

impl fmt::Debug for Seats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|seat| seat.0)).finish()
    }
}
