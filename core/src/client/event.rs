//! What a client tells the game.

use crate::base::{Carries, Channel, ClientId, EntityId, EventQueue, MapId, PeerId, Reason, Tick};
use crate::replicate::Change;
use crate::world::Pose;

pub(crate) type ClientEvents = EventQueue<ClientId, ClientEvent<'static>>;

/// Something that happened on a client.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent<'a> {
    /// The server has let the client in. This is its first event.
    #[non_exhaustive]
    Connected {
        /// The id that the server knows it by.
        peer: PeerId,
    },
    /// The client could not connect. This is its last event.
    #[non_exhaustive]
    Refused {
        /// Why.
        reason: Reason,
        /// More about why, or nothing. It can come from the server.
        text: &'a str,
    },
    /// The connection is over, and the view has gone with it. This is the client's last event.
    #[non_exhaustive]
    Disconnected {
        /// Why.
        reason: Reason,
        /// More about why, or nothing. It can come from the server.
        text: &'a str,
    },
    /// The server has been silent for the timeout. The client keeps its view and its queues, and tries to resume.
    #[non_exhaustive]
    Suspended {},
    /// The connection is back, and has lost no reliable message.
    #[non_exhaustive]
    Resumed {},
    /// The server sent a message.
    #[non_exhaustive]
    Message {
        /// The channel that it came on.
        channel: Channel,
        /// The message.
        data: &'a [u8],
    },
    /// The client is in a map. `Entered` events follow, for the avatar first.
    #[non_exhaustive]
    MapEntered {
        /// The map.
        map: MapId,
        /// The client's own entity.
        avatar: EntityId,
    },
    /// The client has left a map, after a `Left` event for everything that it saw there.
    #[non_exhaustive]
    MapLeft {
        /// The map.
        map: MapId,
    },
    /// An entity has come into view.
    #[non_exhaustive]
    Entered {
        /// The entity.
        entity: EntityId,
        /// The peer that owns it, or `None` for the server.
        owner: Option<PeerId>,
        /// Its pose.
        pose: Pose,
        /// A server tick at which it had that pose.
        tick: Tick,
    },
    /// An entity in view has a new pose. For the client's own entity, this means that the server has moved it.
    #[non_exhaustive]
    Moved {
        /// The entity.
        entity: EntityId,
        /// Its pose.
        pose: Pose,
        /// A server tick at which it had that pose. For one entity these only rise.
        tick: Tick,
    },
    /// An entity has gone out of view, or was despawned.
    #[non_exhaustive]
    Left {
        /// The entity.
        entity: EntityId,
    },
}

impl Carries for ClientEvent<'static> {
    type Loaded<'a> = ClientEvent<'a>;

    #[inline]
    fn load(self, payload: &[u8]) -> ClientEvent<'_> {
        let mut event: ClientEvent = self;
        match &mut event {
            ClientEvent::Message { data, .. } => *data = payload,
            ClientEvent::Refused { text, .. } | ClientEvent::Disconnected { text, .. } => {
                *text = str::from_utf8(payload).unwrap_or_default();
            }
            _ => {}
        }
        event
    }
}

#[inline]
pub(super) fn event_for(change: Change) -> ClientEvent<'static> {
    match change {
        Change::MapEntered { map, avatar } => ClientEvent::MapEntered { map, avatar },
        Change::MapLeft { map } => ClientEvent::MapLeft { map },
        Change::Entered { entity, owner, pose, tick } => ClientEvent::Entered { entity, owner, pose, tick },
        Change::Moved { entity, pose, tick } => ClientEvent::Moved { entity, pose, tick },
        Change::Left { entity } => ClientEvent::Left { entity },
    }
}
