//! A client that has a replay file in place of a server.

use super::world::{Place, Sink, raise_desyncs};
use super::{Client, ClientEvent, Phase};
use crate::base::{Error, MapId, Result, Time, Turn, check_range};
use crate::lockstep::{Follower, Recording};
use crate::motion::seconds;
use crate::world::MapConfig;

pub(super) struct Replay {
    pub(super) place: Place,
    pub(super) follower: Follower,
    /// How far into the game it is, in seconds, and when that was on the loop's clock.
    pub(super) position: f64,
    moved_at: f64,
    speed: f64,
    is_whole: bool,
    has_ended: bool,
}

impl Replay {
    pub(super) fn advance(&mut self, now: Time) {
        let now = seconds(now).max(self.moved_at);
        // It waits while the game loads the map.
        self.position += if self.place.is_ready { (now - self.moved_at) * self.speed } else { 0.0 };
        self.moved_at = now;
    }

    pub(super) fn is_at_end(&self) -> bool {
        !self.has_ended && self.follower.is_drained()
    }

    /// Comes at a poll, so after the game has had time to report the last turn's checksum.
    pub(super) fn end(&mut self, sink: &mut Sink) {
        self.has_ended = true;
        self.follower.pass_over_checksum();
        raise_desyncs(&mut self.follower, sink);
        sink.push(ClientEvent::ReplayEnded { turn: self.follower.newest(), is_whole: self.is_whole });
    }
}

impl Client {
    /// Makes a replay's turns fall due this many times as fast, from 0 to 1,000. With 0 it is paused.
    pub fn set_replay_speed(&mut self, speed: f32) -> Result<()> {
        check_range("speed", speed, 0.0..=1000.0)?;
        let Phase::Replaying(replay) = &mut self.phase else {
            return Err(Error::InvalidOperation("the client plays no replay; start one with play_replay".into()));
        };
        replay.speed = speed.into();
        Ok(())
    }

    pub(crate) fn play(&mut self, now: Time, Recording { info, config, follower }: Recording) {
        let (map, is_whole) = (MapId::from_bits(1), info.is_whole);
        self.deferred.push_with(
            self.id,
            ClientEvent::MapEntered { map, name: "", has_player: false },
            info.map.as_bytes(),
        );
        self.deferred.push(self.id, ClientEvent::TurnsFollow { turn: Turn(0), snapshot: &[] });
        let config = MapConfig { name: info.map, lockstep: Some(config), ..MapConfig::default() };
        self.phase = Phase::Replaying(Box::new(Replay {
            place: Place { map, config, is_ready: false },
            follower,
            position: 0.0,
            moved_at: seconds(now),
            speed: 1.0,
            is_whole,
            has_ended: false,
        }));
    }
}
