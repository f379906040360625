//! The peers in a lockstep map, and which of them play.

use super::{News, Outside, Table};
use crate::base::{PeerId, Seat, Seats, Turn};
use crate::lockstep::feed::{Envelope, Feed, Intake};
use crate::lockstep::messages::{Status, TURNS, ToClient};

pub(super) enum Stage {
    Loading,
    /// It is ready, and needs a state to start from.
    Waiting,
    Following(Feed),
    /// There was no such state. Saying whether it spectates is another try.
    Stranded,
}

pub(super) struct Member {
    pub(super) visit: u64,
    /// Its place in the order of entering.
    entry: u64,
    pub(super) stage: Stage,
    /// Where in channel 0 it was last told its start.
    pub(super) begun_at: u64,
    /// What the peer itself wants, and what the game on the server allows.
    pub(super) wants_seat: bool,
    pub(super) may_play: bool,
    pub(super) seat: Option<Seat>,
    pub(super) intake: Intake,
    pub(super) last_input: Turn,
    /// The seconds that it has lately held the game up for.
    pub(super) held_up: f64,
    pub(super) told: Status,
}

impl Member {
    fn is_asking(&self) -> bool {
        self.seat.is_none() && self.wants_seat && self.may_play
    }

    fn is_candidate(&self) -> bool {
        self.is_asking() && matches!(self.stage, Stage::Following(_))
    }
}

impl Table {
    pub(crate) fn enter(&mut self, peer: PeerId, visit: u64) {
        self.entries += 1;
        let member = Member {
            visit,
            entry: self.entries,
            stage: Stage::Loading,
            begun_at: 0,
            wants_seat: true,
            may_play: true,
            seat: None,
            intake: Intake::default(),
            last_input: Turn(0),
            held_up: 0.0,
            told: Status::default(),
        };
        self.members.insert(peer, member);
    }

    pub(crate) fn on_ready(&mut self, peer: PeerId) {
        self.members.entry(peer).and_modify(|member| member.stage = Stage::Waiting);
        self.needs_review = true;
    }

    /// Comes before the peer is told that it leaves. It is sent the turns that it may lack, so that all who are taken
    /// out together have seen the same end.
    pub(crate) fn leave(&mut self, peer: PeerId, outside: &mut impl Outside) {
        let Some(mut member) = self.members.remove(&peer) else { return };
        if let (Stage::Following(feed), Some(link)) = (&mut member.stage, outside.link(peer)) {
            let envelope = Envelope { tag: TURNS, visit: member.visit, ack: member.intake.end };
            feed.entrust(envelope, (&self.log.tape, feed.reach(&self.log.tape)), link, &mut self.buffers[0]);
            outside.count(feed.queued);
        }
        if let Some(seat) = member.seat {
            outside.user(peer).into_iter().for_each(|user| self.seating.set_user(seat, user));
            self.vacate(seat, false);
        }
        self.needs_review = true;
    }

    pub(crate) fn seat(&self, peer: PeerId) -> Option<Seat> {
        self.members.get(&peer)?.seat
    }

    pub(crate) fn peer(&self, seat: Seat) -> Option<PeerId> {
        self.seating.peer(seat)
    }

    pub(crate) fn set_may_play(&mut self, peer: PeerId, may_play: bool, outside: &mut impl Outside) {
        self.members.entry(peer).and_modify(|member| member.may_play = may_play);
        self.reconsider(peer, outside);
    }

    /// Takes up a change in what a member wants or may do.
    pub(super) fn reconsider(&mut self, peer: PeerId, outside: &mut impl Outside) {
        if self.members.get(&peer).is_some_and(|member| !(member.wants_seat && member.may_play)) {
            self.unseat(peer, false, outside);
        }
        self.needs_review = true;
    }

    /// A peer that is dropped watches until it asks for a seat again.
    pub(super) fn unseat(&mut self, peer: PeerId, is_dropped: bool, outside: &mut impl Outside) {
        let Some(member) = self.members.get_mut(&peer) else { return };
        let Some(seat) = member.seat.take() else { return };
        member.wants_seat &= !is_dropped;
        self.vacate(seat, is_dropped);
        outside.tell(peer, &ToClient::Seat(None));
        if is_dropped {
            outside.raise(News::Dropped { peer, seat, turn: self.log.newest().plus(1) });
        }
    }

    pub(super) fn offer_seats(&mut self, outside: &mut impl Outside) {
        let candidates = self.candidates(outside);
        let is_start = !self.status.is_started;
        if is_start && candidates.len() < self.config.players_to_start as usize {
            self.status.ready = candidates.len() as u8;
            return;
        }
        let kept: Seats = self.members.keys().filter_map(|&peer| self.seat_kept_for(peer, outside)).collect();
        for (peer, user) in candidates {
            if let Some(seat) = self.seating.vacancy((peer, user.as_deref()), self.config.max_players, kept) {
                self.seating.take(seat, (peer, user.as_deref()), is_start);
                self.members.entry(peer).and_modify(|member| member.seat = Some(seat));
                outside.tell(peer, &ToClient::Seat(Some(seat)));
            }
        }
        if is_start {
            (self.status.is_started, self.status.ready) = (true, 0);
            outside.raise(News::Started);
        }
    }

    /// The seat that a member is on its way back to. It may be loading, or wait for a turn to say that it had left.
    pub(super) fn seat_kept_for(&self, peer: PeerId, outside: &impl Outside) -> Option<Seat> {
        let member = self.members.get(&peer)?;
        let is_coming = member.is_asking() && !matches!(member.stage, Stage::Stranded);
        is_coming.then(|| self.seating.left_by((peer, outside.user(peer)))).flatten()
    }

    /// Those who can sit down now, each with its user: first who has had a seat, and then in the order of entering.
    fn candidates(&mut self, outside: &mut impl Outside) -> Vec<(PeerId, Option<String>)> {
        let mut candidates = Vec::new();
        for (&peer, _) in self.members.iter().filter(|(_, member)| member.is_candidate()) {
            let is_away = outside.link(peer).is_none_or(|link| link.is_suspended());
            self.needs_review |= is_away;
            candidates.extend((!is_away).then(|| (peer, outside.user(peer).map(str::to_owned))));
        }
        let is_stranger = |peer, user: &Option<String>| self.seating.own((peer, user.as_deref())).is_none();
        candidates.sort_by_key(|(peer, user)| (is_stranger(*peer, user), self.members[peer].entry));
        candidates
    }

    fn vacate(&mut self, seat: Seat, is_dropped: bool) {
        self.seating.vacate(seat, is_dropped);
        self.checks.excuse(seat);
        if self.is_paused_by_player && self.seating.playing().is_empty() {
            self.set_paused(false);
        }
        self.needs_review = true;
    }
}
