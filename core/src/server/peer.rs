//! One client, as the server holds it.

use crate::base::{Bucket, EntityId, PeerId, Time};
use crate::link::{Connection, ConnectionId, Nonce, Origin, Path};
use crate::replicate::View;
use crate::trust::{Proof, Proofs, Ticket};

/// How far a client that is not yet admitted has come.
pub(super) enum Step {
    /// The key exchange is answered. The answer is kept in case it was lost.
    Keyed { response: Vec<u8> },
    /// The client has the keys.
    Speaking,
    /// Its address has guessed wrongly too often, so its proof has to wait for a turn.
    Throttled(Proof),
    /// It knows the password.
    Proven,
    /// The game is deciding.
    Held,
}

pub(super) struct Applicant {
    pub(super) step: Step,
    pub(super) expires: Time,
    /// `None` unless both sides have a password.
    pub(super) proofs: Option<Proofs>,
}

pub(super) enum Stage {
    Entering(Box<Applicant>),
    Admitted,
    /// Out of the game, and saying goodbye.
    Parting,
}

/// What a client showed when it asked to join.
#[derive(Default)]
pub(super) struct Papers {
    pub(super) queue_bytes: usize,
    pub(super) ticket: Option<Ticket>,
    pub(super) payload: Vec<u8>,
}

pub(super) struct Peer {
    pub(super) id: PeerId,
    pub(super) connection_id: ConnectionId,
    pub(super) stage: Stage,
    pub(super) avatar: Option<EntityId>,
    /// What the game was last told.
    pub(super) suspended: bool,
    pub(super) messages: Bucket,
    pub(super) view: View,
    pub(super) connection: Connection,
    /// The nonce and the address of its handshake, and the name in its receipt.
    pub(super) nonce: Nonce,
    pub(super) origin: Origin,
    pub(super) handle: Nonce,
    /// Other paths that it has been heard on, each with the challenge that was sent there.
    pub(super) challenges: Vec<(Path, u32)>,
    pub(super) papers: Box<Papers>,
}

impl Peer {
    pub(super) fn is_admitted(&self) -> bool {
        matches!(self.stage, Stage::Admitted)
    }

    pub(super) fn is_parting(&self) -> bool {
        matches!(self.stage, Stage::Parting)
    }

    pub(super) fn is_held(&self) -> bool {
        matches!(self.step(), Some(Step::Held))
    }

    /// Whether a sealed packet has come. Before that, this may be a replay or a race's loser, and is worth no event.
    pub(super) fn has_spoken(&self) -> bool {
        !matches!(self.step(), Some(Step::Keyed { .. }))
    }

    pub(super) fn step(&self) -> Option<&Step> {
        if let Stage::Entering(applicant) = &self.stage { Some(&applicant.step) } else { None }
    }

    pub(super) fn applicant(&mut self) -> Option<&mut Applicant> {
        if let Stage::Entering(applicant) = &mut self.stage { Some(applicant) } else { None }
    }

    pub(super) fn deadline(&self) -> Time {
        match &self.stage {
            Stage::Entering(applicant) if self.has_spoken() => applicant.expires.min(self.connection.deadline()),
            Stage::Entering(applicant) => applicant.expires,
            Stage::Admitted if self.suspended != self.connection.is_suspended() => Time::ZERO,
            Stage::Admitted | Stage::Parting => self.connection.deadline(),
        }
    }
}
