//! Taking what one peer's packet holds.

use super::peer::Stage;
use super::{ServerEvent, ServerEvents};
use crate::base::{PeerId, ServerId};
use crate::link::{Entry, Incoming, Listener, Terms};
use crate::replicate::{Encoder, Outcome, View, apply_moves};
use crate::wire::Malformed;
use crate::world::World;

pub(super) struct PeerListener<'a> {
    pub(super) server: ServerId,
    pub(super) peer: PeerId,
    pub(super) stage: &'a Stage,
    pub(super) view: &'a mut View,
    pub(super) world: &'a mut World,
    pub(super) encoder: &'a mut Encoder,
    pub(super) events: &'a mut ServerEvents,
    /// A client that is getting in sends one of these, and waits for the answer.
    pub(super) entry: Option<Entry>,
    /// What the peer may still send. At zero, the rest is dropped and so is the peer.
    pub(super) allowance: usize,
}

impl PeerListener<'_> {
    #[inline]
    fn allow(&mut self) -> bool {
        self.allowance = self.allowance.saturating_sub(1);
        self.allowance > 0
    }
}

impl Listener for PeerListener<'_> {
    #[inline]
    fn take(&mut self, incoming: Incoming) -> Result<(), Malformed> {
        match (self.stage, incoming) {
            (Stage::Admitted, Incoming::Message(channel, data)) => {
                if self.allow() {
                    self.events.push_with(
                        self.server,
                        ServerEvent::Message { peer: self.peer, channel, data: &[] },
                        data,
                    );
                }
            }
            (Stage::Admitted, Incoming::StateAcknowledged(packet)) => self.view.on_acknowledged(packet, self.encoder),
            (Stage::Entering(_), Incoming::Control(message)) if self.entry.is_none() => {
                self.entry = Some(Entry::read(message)?);
            }
            (Stage::Parting, _) => {}
            _ => return Err(Malformed),
        }
        Ok(())
    }

    fn take_state(&mut self, number: u64, state: &[u8]) -> Result<bool, Malformed> {
        if matches!(self.stage, Stage::Admitted) {
            let peer = self.peer;
            apply_moves(self.world, peer, number, state, |outcome| {
                let event = match outcome {
                    Outcome::Moved(entity, pose) => ServerEvent::Moved { peer, entity, pose },
                    Outcome::Refused(entity) => ServerEvent::MoveRefused { peer, entity },
                };
                self.allowance = self.allowance.saturating_sub(1);
                self.events.push(self.server, event);
            })?;
        }
        Ok(true)
    }

    fn terms(&self) -> Option<&Terms> {
        None
    }
}
