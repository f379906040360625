//! Acting on what a lockstep map sends.

use super::{LocalWorld, Sink};
use crate::base::Channel;
use crate::client::ClientEvent;
use crate::link::Connection;
use crate::lockstep::{Desync, Follower, ToClient, Uplink};
use crate::wire::Malformed;

/// A client's part in a lockstep map.
pub(in crate::client) struct Turns {
    pub(in crate::client) follower: Follower,
    pub(in crate::client) uplink: Uplink,
    /// The client is still in that map.
    pub(in crate::client) is_present: bool,
}

pub(in crate::client) fn raise_desyncs(follower: &mut Follower, sink: &mut Sink) {
    while let Some(Desync { turn, seats, is_own }) = follower.next_desync() {
        sink.push(ClientEvent::Desync { turn, seats, is_own });
    }
}

impl LocalWorld {
    pub(in crate::client) fn queue_submissions(&mut self, now: f64, link: &mut Connection) {
        self.present_turns().into_iter().for_each(|turns| turns.uplink.flush(now, &turns.follower, link));
    }

    /// Those of the map that the client is in, and not of one that it has left.
    pub(in crate::client) fn present_turns(&mut self) -> Option<&mut Turns> {
        self.turns.as_deref_mut().filter(|turns| turns.is_present)
    }

    pub(in crate::client) fn on_lockstep(
        &mut self,
        channel: Channel,
        bytes: &[u8],
        sink: &mut Sink,
    ) -> Result<(), Malformed> {
        let (now, message, turns) = (self.now, ToClient::read(bytes)?, self.present_turns());
        let Turns { follower, uplink, .. } = match (&message, turns) {
            (ToClient::Turns(_), Some(turns)) => turns,
            (ToClient::Turns(_), None) => return Ok(()),
            (_, turns) => turns.filter(|_| channel == Channel::RELIABLE).ok_or(Malformed)?,
        };
        match message {
            ToClient::Turns(piece) => {
                uplink.on_piece(now, &piece, follower)?;
                raise_desyncs(follower, sink);
            }
            ToClient::Begin { turn, position, newest, snapshot } => {
                follower.begin((turn, position), newest);
                sink.1.push_with(sink.0, ClientEvent::TurnsFollow { turn, snapshot: &[] }, snapshot);
            }
            ToClient::Seat(seat) => {
                uplink.set_seat(seat);
                sink.push(ClientEvent::SeatChanged { seat });
            }
            ToClient::Status(status) => {
                let before = std::mem::replace(&mut follower.status, status);
                if status.waiting != before.waiting {
                    sink.push(ClientEvent::Waiting { seats: status.waiting });
                }
                if status.is_paused != before.is_paused {
                    sink.push(ClientEvent::PauseChanged { is_paused: status.is_paused });
                }
            }
            ToClient::Late { turn, moved_to } => sink.push(ClientEvent::InputLate { turn, moved_to }),
            ToClient::SnapshotWanted => {
                uplink.is_snapshot_wanted = true;
                sink.push(ClientEvent::SnapshotWanted {});
            }
        }
        Ok(())
    }
}
