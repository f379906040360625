//! Saying no: to the game, to the log and to the peer that asked.

use super::{Server, ServerEvent};
use crate::base::{Bucket, Denial, EntityId, Error, PeerAction, PeerId, Rate};
use crate::replicate::Notice;
use crate::wire::Malformed;

/// One peer can cause thousands of denials a second, and must not be able to fill a disk with them.
const LOG_LINES: Rate = Rate { per_second: 10.0, burst: 10.0 };

#[derive(Default)]
pub(super) struct DenialLog {
    lines: Bucket,
    /// Denials that were left out since the last line.
    unlogged: u64,
}

impl Server {
    /// Tells the game. The peer hears of it only by an [`answer`](Self::answer).
    pub(super) fn note_denial(&mut self, peer: PeerId, entity: Option<EntityId>, action: PeerAction, denial: Denial) {
        if self.denial_log.lines.take(self.now, LOG_LINES, 1.0) {
            let unlogged = std::mem::take(&mut self.denial_log.unlogged);
            tracing::debug!(%peer, action = action.name(), denial = denial.name(), unlogged, "request denied");
        } else {
            self.denial_log.unlogged += 1;
        }
        self.deferred.push(self.id, ServerEvent::Denied { peer, entity, action, denial });
    }

    /// Tells a peer what became of a request. With no denial, it was granted.
    pub(super) fn answer(
        &mut self,
        peer: PeerId,
        entity: Option<EntityId>,
        action: PeerAction,
        denial: Option<Denial>,
    ) {
        self.notify(peer, &Notice::Answer { entity, action, denial });
    }
}

impl From<Malformed> for Denial {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}

#[doc(hidden)]
impl From<Error> for Denial {
    fn from(error: Error) -> Self {
        match error {
            Error::UnknownEntity(_) => Self::UnknownEntity,
            Error::UnknownPeer(_) | Error::NotSeen { .. } => Self::UnknownPeer,
            Error::InvalidPose(_) => Self::OutOfRange,
            Error::LimitReached { .. } | Error::QueueFull | Error::MessageTooLarge { .. } => Self::LimitReached,
            Error::InvalidOperation(_) => Self::NotAllowed,
            _ => Self::Malformed,
        }
    }
}
