//! What a server tells the game.

use std::net::SocketAddr;

use crate::base::{Carries, Channel, EntityId, EventQueue, PeerId, Reason, ServerId};
use crate::world::Pose;

pub(crate) type ServerEvents = EventQueue<ServerId, ServerEvent<'static>>;

/// Something that happened on a server.
///
/// A poll reports many events at once, so a peer that an event names may have left by the time the event is read. Its
/// `Disconnected` event then follows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent<'a> {
    /// A client has become a peer.
    #[non_exhaustive]
    Connected {
        /// The new peer.
        peer: PeerId,
    },
    /// A newcomer has passed the other checks, and is held for the game to accept or refuse. Only with `approval` set.
    #[non_exhaustive]
    Requested {
        /// The id that it will have.
        peer: PeerId,
        /// What its config's `payload` holds.
        payload: &'a [u8],
    },
    /// A peer has been silent for the timeout. It keeps its id, its entities and its queues while it may resume.
    #[non_exhaustive]
    Suspended {
        /// The peer.
        peer: PeerId,
    },
    /// A suspended peer is back, and has lost no reliable message.
    #[non_exhaustive]
    Resumed {
        /// The peer.
        peer: PeerId,
    },
    /// A client did not get in: it was turned away, or gave up.
    #[non_exhaustive]
    Refused {
        /// Its id, if it was held for approval.
        peer: Option<PeerId>,
        /// Where it connected from.
        address: SocketAddr,
        /// Why.
        reason: Reason,
        /// More about why, or nothing. It can quote the client.
        text: &'a str,
    },
    /// A peer is gone, and its avatar with it. This is the last event for that peer.
    #[non_exhaustive]
    Disconnected {
        /// The peer.
        peer: PeerId,
        /// Why.
        reason: Reason,
        /// More about why, or nothing. It can come from the peer.
        text: &'a str,
    },
    /// A peer sent a message.
    #[non_exhaustive]
    Message {
        /// The sender.
        peer: PeerId,
        /// The channel that it came on.
        channel: Channel,
        /// The message.
        data: &'a [u8],
    },
    /// A peer moved an entity that it owns.
    #[non_exhaustive]
    Moved {
        /// The owner.
        peer: PeerId,
        /// The entity.
        entity: EntityId,
        /// Its new pose.
        pose: Pose,
    },
    /// A peer tried to move an entity that it does not own, or to move one out of bounds. Nobody else saw it.
    #[non_exhaustive]
    MoveRefused {
        /// The peer.
        peer: PeerId,
        /// The entity.
        entity: EntityId,
    },
}

impl Carries for ServerEvent<'static> {
    type Loaded<'a> = ServerEvent<'a>;

    #[inline]
    fn load(self, payload: &[u8]) -> ServerEvent<'_> {
        let mut event: ServerEvent = self;
        match &mut event {
            ServerEvent::Message { data, .. } | ServerEvent::Requested { payload: data, .. } => *data = payload,
            ServerEvent::Refused { text, .. } | ServerEvent::Disconnected { text, .. } => {
                *text = str::from_utf8(payload).unwrap_or_default();
            }
            _ => {}
        }
        event
    }
}
