//! One client, as the server holds it.

use crate::base::{EntityId, PeerId, Time};
use crate::link::{Connection, ConnectionId, Nonce};
use crate::replicate::View;

pub(super) enum Stage {
    /// The key exchange is answered. The answer is kept in case it was lost.
    Keyed {
        response: Vec<u8>,
        expires: Time,
    },
    /// The client has the keys, and has yet to ask to join.
    Joining {
        expires: Time,
    },
    Admitted,
    /// Out of the game, and saying goodbye.
    Parting,
}

pub(super) struct Peer {
    pub(super) id: PeerId,
    pub(super) connection_id: ConnectionId,
    pub(super) nonce: Nonce,
    pub(super) stage: Stage,
    pub(super) avatar: Option<EntityId>,
    pub(super) view: View,
    pub(super) connection: Connection,
}

impl Peer {
    pub(super) fn is_admitted(&self) -> bool {
        matches!(self.stage, Stage::Admitted)
    }

    pub(super) fn is_parting(&self) -> bool {
        matches!(self.stage, Stage::Parting)
    }

    /// Whether a sealed packet has come. Before that, this may be a replay or a race's loser, and is worth no event.
    pub(super) fn has_spoken(&self) -> bool {
        !matches!(self.stage, Stage::Keyed { .. })
    }

    pub(super) fn deadline(&self) -> Time {
        match self.stage {
            Stage::Keyed { expires, .. } => expires,
            Stage::Joining { expires } => expires.min(self.connection.deadline()),
            Stage::Admitted | Stage::Parting => self.connection.deadline(),
        }
    }
}
