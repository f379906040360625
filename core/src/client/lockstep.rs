//! The client's calls for a map that runs in lockstep.
//!
//! A frame handles the poll's events, runs as many turns as are due, and then sends the inputs that are due. Turns that
//! have come can still be taken after the client has left the map or the server, until it enters another
//! lockstep map.

use std::borrow::Cow;

use super::session::Session;
use super::world::{Sink, Turns, raise_desyncs};
use super::{Client, Phase};
use crate::base::{Error, Result, Turn};
use crate::link::Connection;
use crate::lockstep::{Follower, SealedTurn, ToServer, TurnInfo};

const ELSEWHERE: Error =
    Error::InvalidOperation(Cow::Borrowed("the client is in no lockstep map; wait until it enters one"));

impl Client {
    /// How the client's lockstep map is doing, or the last one that it was in.
    pub fn turn_info(&self) -> Option<TurnInfo> {
        match &self.phase {
            Phase::Replaying(replay) => Some(replay.follower.info(replay.position)),
            Phase::Ended(turns) => turns.as_ref().map(|turns| turns.follower.info(f64::INFINITY)),
            _ => self.turns().map(|(now, turns)| turns.uplink.info(now, &turns.follower)),
        }
    }

    /// How many turns to run in this frame, and at most `limit`. It spaces them evenly whatever the jitter, and gives
    /// more while the game is behind. Choose a `limit` that the game can simulate in one frame.
    pub fn turns_due(&mut self, limit: usize) -> usize {
        self.phase.follower().map_or(0, |(now, follower)| follower.turns_due(now).min(limit))
    }

    /// Takes the next turn, due or not, and says whether there was one.
    pub fn next_turn(&mut self, turn: &mut SealedTurn) -> bool {
        let is_taken = self.phase.follower().is_some_and(|(_, follower)| follower.next_turn(turn));
        self.review_checksums();
        is_taken
    }

    /// The turn that the client owes an input for now. Send one, if only an empty one, until this gives `None`.
    pub fn input_due(&self) -> Option<Turn> {
        let (now, turns) = self.turns().filter(|(_, turns)| turns.is_present && !self.leaving)?;
        turns.uplink.input_due(now, &turns.follower)
    }

    /// Sends the player's input for a turn, which has to be later than that of its last input.
    pub fn submit_input(&mut self, turn: Turn, input: &[u8]) -> Result<()> {
        let (turns, _) = self.at_table()?;
        turns.uplink.submit(turn, input, &turns.follower)
    }

    /// Reports a checksum of the game's state after the turn that it took last. One that the turn did not want is
    /// ignored. A spectator's and a replay's are compared with what the players agreed on.
    pub fn report_checksum(&mut self, checksum: u64) -> Result<()> {
        match self.at_table() {
            Ok((turns, _)) => turns.uplink.report(&mut turns.follower, checksum)?,
            Err(error) => _ = self.phase.follower().ok_or(error)?.1.note_checksum(checksum)?,
        }
        self.review_checksums();
        Ok(())
    }

    /// Answers `SnapshotWanted` with the game's whole state after the turn that it took last. No bytes decline.
    pub fn supply_snapshot(&mut self, state: &[u8]) -> Result<()> {
        let (turns, link) = self.at_table()?;
        turns.uplink.supply(state, &turns.follower, link)
    }

    /// Gives up the client's seat, or asks for one. Call it before `ready` to only watch, and with `false` to come back
    /// after being dropped. It holds until the client changes maps.
    pub fn set_spectating(&mut self, is_spectating: bool) -> Result<()> {
        if is_spectating && matches!(self.phase, Phase::Replaying(_)) {
            return Ok(());
        }
        let (turns, link) = self.at_table()?;
        turns.uplink.request(&ToServer::Spectate(is_spectating), link)
    }

    /// Asks the server to pause the map, or to resume it. Only a player may, and only if the map says so. One that
    /// is on its way back to its seat may resume it.
    pub fn set_paused(&mut self, is_paused: bool) -> Result<()> {
        let (turns, link) = self.at_table()?;
        turns.uplink.request(&ToServer::Pause(is_paused), link)
    }

    fn turns(&self) -> Option<(f64, &Turns)> {
        let world = self.world().ok()?;
        Some((world.now, world.turns.as_deref()?))
    }

    /// The part that needs a server at the other end.
    fn at_table(&mut self) -> Result<(&mut Turns, &mut Connection)> {
        let Session { world, connection, .. } = self.playing()?;
        Ok((world.as_mut().and_then(|world| world.present_turns()).ok_or(ELSEWHERE)?, connection))
    }

    fn review_checksums(&mut self) {
        // Nothing follows a client's last event.
        if !matches!(self.phase, Phase::Ended(_))
            && let Some((_, follower)) = self.phase.follower()
        {
            raise_desyncs(follower, &mut Sink(self.id, &mut self.deferred));
        }
    }
}

impl Phase {
    /// With the time to pace it by. Once no more turns can come, those that are left are all due.
    fn follower(&mut self) -> Option<(f64, &mut Follower)> {
        match self {
            Self::Replaying(replay) => Some((replay.position, &mut replay.follower)),
            Self::Ended(turns) => Some((f64::INFINITY, &mut turns.as_mut()?.follower)),
            Self::Linked(session) => {
                let world = session.world.as_mut()?;
                let turns = world.turns.as_mut()?;
                Some((if turns.is_present { world.now } else { f64::INFINITY }, &mut turns.follower))
            }
            Self::Dialling(_) | Self::Failed(_) => None,
        }
    }
}
