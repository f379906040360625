//! A map's seats: who has which, and the inputs that wait for their turns.

use std::collections::VecDeque;

use super::record::{INPUT_HEADER_BYTES, MAX_LATE_BYTES, write_change, write_input};
use super::turn::{InputSource, TurnChange, TurnInput};
use crate::base::{PeerId, Seat, Seats, Turn};
use crate::world::MissingInput;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Free,
    /// Its peer joins the game at the first turn that it has an input for, so nobody waits while it catches up.
    Offered,
    /// Its peer joins at the next turn, with or without an input.
    Joining,
    Playing,
    /// The inputs that had come are used first.
    Leaving,
    Dropped,
}

#[derive(Default)]
struct Chair {
    state: State,
    /// Who has it, or had it last.
    peer: Option<PeerId>,
    user: Option<String>,
    is_return: bool,
    /// Each input's own turn and its length, in rising order, and their bytes.
    queue: VecDeque<(Turn, usize)>,
    bytes: VecDeque<u8>,
    late_bytes: usize,
    last: Vec<u8>,
}

impl Chair {
    fn is_held(&self) -> bool {
        matches!(self.state, State::Offered | State::Joining | State::Playing)
    }

    fn is_of(&self, (peer, user): (PeerId, Option<&str>)) -> bool {
        self.peer == Some(peer) || (user.is_some() && self.user.as_deref() == user)
    }

    fn has_input_for(&self, turn: Turn) -> bool {
        self.queue.front().is_some_and(|&(own, _)| own <= turn)
    }

    fn clear(&mut self, state: State) {
        (self.state, self.late_bytes) = (state, 0);
        self.queue.clear();
        self.bytes.clear();
        self.last.clear();
    }

    fn write_inputs(&mut self, (seat, turn): (Seat, Turn), missing: MissingInput, out: &mut Vec<u8>) {
        if !self.has_input_for(turn) {
            let (source, data) = match missing {
                MissingInput::Empty => (InputSource::Missing, &[][..]),
                MissingInput::Repeat => (InputSource::Repeated, &self.last[..]),
            };
            write_input(TurnInput { seat, source, data }, out);
        }
        while self.has_input_for(turn)
            && let Some((own, len)) = self.queue.pop_front()
        {
            self.last.clear();
            self.last.extend(self.bytes.drain(..len));
            let source = if own == turn { InputSource::OnTime } else { InputSource::Late };
            write_input(TurnInput { seat, source, data: &self.last }, out);
        }
        self.late_bytes = 0;
    }
}

/// It holds only the seats that have been used.
#[derive(Default)]
pub(super) struct Seating(Vec<Chair>);

impl Seating {
    fn those(&self, is_meant: impl Fn(&Chair) -> bool) -> Seats {
        (0..).map(Seat).zip(&self.0).filter(|(_, chair)| is_meant(chair)).map(|(seat, _)| seat).collect()
    }

    fn chair(&mut self, seat: Seat) -> &mut Chair {
        &mut self.0[usize::from(seat.0)]
    }

    pub(super) fn peer(&self, seat: Seat) -> Option<PeerId> {
        self.0.get(usize::from(seat.0)).filter(|chair| chair.is_held())?.peer
    }

    pub(super) fn playing(&self) -> Seats {
        self.those(|chair| chair.state == State::Playing)
    }

    /// Whether a turn would say anything. A map that all its players have left stands still.
    pub(super) fn is_active(&self) -> bool {
        self.0.iter().any(|chair| !matches!(chair.state, State::Free | State::Offered) || !chair.queue.is_empty())
    }

    /// The players whose input for `turn` can still come. One that has sent a later input has passed this turn over.
    pub(super) fn awaited(&self, turn: Turn) -> Seats {
        let is_behind = |chair: &Chair| chair.queue.back().is_none_or(|&(own, _)| own < turn);
        self.those(|chair| matches!(chair.state, State::Joining | State::Playing) && is_behind(chair))
    }

    /// The seat that a peer or its user was the last to have.
    pub(super) fn own(&self, who: (PeerId, Option<&str>)) -> Option<Seat> {
        self.those(|chair| chair.is_of(who)).iter().next()
    }

    /// The same, unless that is held, which it is by a peer that has changed its user.
    pub(super) fn left_by(&self, who: (PeerId, Option<&str>)) -> Option<Seat> {
        self.own(who).filter(|&seat| self.peer(seat).is_none())
    }

    /// A peer gets the seat that it had before. A stranger gets one that nobody has had, while there are such, and
    /// never one that is `kept` for its last holder.
    pub(super) fn vacancy(&self, who: (PeerId, Option<&str>), max_players: u32, kept: Seats) -> Option<Seat> {
        let free = self.those(|chair| chair.state == State::Free);
        let unused = (self.0.len() < max_players as usize).then_some(Seat(self.0.len() as u8));
        // Its own is free once a turn has said that it was left.
        match self.left_by(who) {
            Some(seat) => free.contains(seat).then_some(seat),
            None => unused.or(free.without(kept).iter().next()),
        }
    }

    pub(super) fn take(&mut self, seat: Seat, (peer, user): (PeerId, Option<&str>), is_founder: bool) {
        if usize::from(seat.0) == self.0.len() {
            self.0.push(Chair::default());
        }
        let chair = self.chair(seat);
        // One that never got to play is a stranger to the game.
        chair.is_return &= chair.is_of((peer, user));
        (chair.peer, chair.user) = (Some(peer), user.map(str::to_owned));
        chair.state = if is_founder { State::Joining } else { State::Offered };
    }

    pub(super) fn set_user(&mut self, seat: Seat, user: &str) {
        self.chair(seat).user = Some(user.to_owned());
    }

    pub(super) fn vacate(&mut self, seat: Seat, is_dropped: bool) {
        let chair = self.chair(seat);
        match chair.state {
            State::Playing if is_dropped => chair.clear(State::Dropped),
            State::Playing => chair.state = State::Leaving,
            _ => chair.clear(State::Free),
        }
    }

    /// Takes an input, whose turn is after that of the last one.
    pub(super) fn add(&mut self, seat: Seat, turn: Turn, data: &[u8]) {
        let chair = self.chair(seat);
        chair.queue.push_back((turn, data.len()));
        chair.bytes.extend(data);
    }

    /// The same for a late input, if it `moves` and the next turn has room. Says whether it was taken.
    pub(super) fn add_late(&mut self, (seat, turn): (Seat, Turn), data: &[u8], moves: bool) -> bool {
        let chair = self.chair(seat);
        // A newcomer whose inputs are all late would otherwise never join.
        if chair.state == State::Offered {
            chair.state = State::Joining;
        }
        let late_bytes = chair.late_bytes + INPUT_HEADER_BYTES + data.len();
        let is_taken = moves && late_bytes <= MAX_LATE_BYTES;
        if is_taken {
            chair.late_bytes = late_bytes;
            self.add(seat, turn, data);
        }
        is_taken
    }

    /// Writes who comes and goes in a turn, and its inputs. Says whether a seat has become free.
    pub(super) fn seal(&mut self, turn: Turn, missing: MissingInput, [changes, inputs]: [&mut Vec<u8>; 2]) -> bool {
        let mut has_freed = false;
        for (seat, chair) in (0..).map(Seat).zip(&mut self.0) {
            let has_input = chair.has_input_for(turn);
            match (chair.state, chair.peer) {
                (State::Offered, _) if !has_input => continue,
                (State::Free, _) | (_, None) => continue,
                (State::Offered | State::Joining, Some(peer)) => {
                    let is_return = std::mem::replace(&mut chair.is_return, true);
                    write_change(TurnChange::Joined { seat, peer, is_return }, changes);
                    chair.state = State::Playing;
                }
                (State::Leaving | State::Dropped, _) if !has_input => {
                    write_change(TurnChange::Left { seat, is_dropped: chair.state == State::Dropped }, changes);
                    chair.clear(State::Free);
                    has_freed = true;
                    continue;
                }
                _ => {}
            }
            chair.write_inputs((seat, turn), missing, inputs);
        }
        has_freed
    }
}
