//! Judging what a member sends.

use super::members::Stage;
use super::{News, Outside, Table};
use crate::base::{Denial, PeerAction, PeerId, Turn};
use crate::lockstep::feed::Piece;
use crate::lockstep::messages::{ToClient, ToServer};
use crate::lockstep::record::{MAX_SUBMISSION_BYTES, Submission};
use crate::wire::Malformed;
use crate::world::{LateInput, Policy};

impl Table {
    /// Acts on a message from the peer's present visit, and returns how many records it brought.
    pub(crate) fn on_message(
        &mut self,
        (now, peer): (f64, PeerId),
        message: ToServer,
        outside: &mut impl Outside,
    ) -> Result<usize, Malformed> {
        let member = self.members.get_mut(&peer).ok_or(Malformed)?;
        match message {
            ToServer::Submissions(piece) => return self.on_piece((now, peer), &piece, outside),
            ToServer::Snapshot(turn, state) => {
                if let Err(denial) = self.on_snapshot((now, peer), turn, state) {
                    outside.deny(peer, PeerAction::Snapshot, denial);
                }
            }
            ToServer::Spectate(is_on) => {
                member.wants_seat = !is_on;
                if matches!(member.stage, Stage::Stranded) {
                    member.stage = Stage::Waiting;
                }
                self.reconsider(peer, outside);
            }
            ToServer::Pause(is_paused) if !self.may_set_paused(peer, is_paused, outside) => {
                outside.deny(peer, PeerAction::Pause, Denial::NotAllowed);
            }
            ToServer::Pause(is_paused) => {
                if std::mem::replace(&mut self.status.is_paused, is_paused) != is_paused {
                    self.is_paused_by_player = is_paused;
                    outside.raise(News::Paused { peer, is_paused });
                }
            }
        }
        Ok(0)
    }

    /// No turn is sealed in a pause, so a player who comes back during one has no seat until it has ended that.
    fn may_set_paused(&self, peer: PeerId, is_paused: bool, outside: &impl Outside) -> bool {
        let is_coming_back = || !is_paused && self.seat_kept_for(peer, outside).is_some();
        self.config.players_may_pause && (self.seat(peer).is_some() || is_coming_back())
    }

    fn on_piece(
        &mut self,
        (now, peer): (f64, PeerId),
        piece: &Piece,
        outside: &mut impl Outside,
    ) -> Result<usize, Malformed> {
        let member = self.members.get_mut(&peer).ok_or(Malformed)?;
        if let Stage::Following(feed) = &mut member.stage {
            // Until the client has its new start, what it acknowledges is from before that.
            let has_begun = outside.link(peer).is_some_and(|link| link.control_delivered() >= member.begun_at);
            feed.on_piece(&Piece { ack: if has_begun { piece.ack } else { 0 }, ..*piece }, &self.log.tape)?;
        }
        member.intake.add(piece);
        let (newest, mut count) = (self.log.newest(), 0);
        while let Some(record) = member.intake.next(MAX_SUBMISSION_BYTES)? {
            count += 1;
            let denial = match (Submission::read(record)?, member.seat) {
                (Submission::Checksum(turn, checksum), seat) => {
                    seat.into_iter().for_each(|seat| self.checks.report(now, (seat, turn), checksum));
                    continue;
                }
                (Submission::Input(..), None) => Denial::NotAllowed,
                (Submission::Input(_, data), _) if data.len() > self.config.max_input_bytes => Denial::TooLarge,
                (Submission::Input(turn, _), _) if turn <= member.last_input => Denial::Duplicate,
                (Submission::Input(turn, _), _) if turn > newest.plus(self.config.max_ahead()) => Denial::TooEarly,
                (Submission::Input(turn, data), Some(seat)) => {
                    member.last_input = turn;
                    if turn > newest {
                        self.seating.add(seat, turn, data);
                    } else {
                        // Under the strict policy, only a newcomer's first inputs can be late. It stays out while it is
                        // over a second behind, since all would have to wait for it.
                        let is_strict = self.config.policy == Policy::Strict;
                        let is_behind = is_strict && turn.plus(self.config.turn_rate.into()) < newest;
                        let moves = is_strict || self.config.late_input == LateInput::Move;
                        let is_moved = !is_behind && self.seating.add_late((seat, turn), data, moves);
                        let moved_to = is_moved.then_some(Turn(newest.0 + 1));
                        self.late_inputs += 1;
                        outside.tell(peer, &ToClient::Late { turn, moved_to });
                    }
                    continue;
                }
            };
            outside.deny(peer, PeerAction::TurnInput, denial);
        }
        Ok(count)
    }
}
