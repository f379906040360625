//! The game of a schema file, in which clients spawn and own all the entities.

use tickwire::{
    Channel, Delivery, EntityId, KindId, MAX_USER_BYTES, MapConfig, MapId, OnLeave, PeerId, Result, Schema, Server,
    ServerEvent,
};

use super::game::{Outcome, Rules};
use crate::args::ServeArgs;
use crate::error::Error;

const OPEN_GROUPS: u32 = 255;
/// The longest view radius that the library takes, in metres.
const WHOLE_MAP: f32 = 1e12;
/// A user takes two bytes for each of the payload.
const MAX_NAMING_BYTES: usize = MAX_USER_BYTES / 2;

/// `fixed`, and then as many more as the RPCs and the flags need.
pub(super) fn channels(
    schema: &Schema,
    fixed: &[Delivery],
    chosen: &[(Channel, Delivery)],
) -> Result<Vec<Delivery>, Error> {
    let rpcs = schema.kinds().flat_map(|kind| schema.rpcs(kind).into_iter().flatten());
    let needed = rpcs.map(|rpc| schema[rpc].channel).chain(chosen.iter().map(|&(channel, _)| channel));
    let mut channels = fixed.to_vec();
    let count = needed.map(|channel| usize::from(channel.0) + 1).fold(fixed.len(), usize::max);
    channels.resize(count, Delivery::ReliableOrdered);
    for (place, &(channel, delivery)) in chosen.iter().enumerate() {
        if chosen[..place].iter().any(|&(earlier, _)| earlier == channel) {
            return Err(Error::Usage(format!("--channel names channel {channel} twice; give it one promise")));
        }
        channels[usize::from(channel.0)] = delivery;
    }
    Ok(channels)
}

pub(super) struct SchemaRules {
    map: MapId,
    /// The kinds with a view radius of their own, which a peer's general one does not override.
    ranged_kinds: Vec<KindId>,
    has_waiting_kinds: bool,
}

impl SchemaRules {
    pub fn new(server: &mut Server, args: &ServeArgs) -> Result<Self> {
        let mut config = MapConfig::default();
        config.view_radius = args.world.view_radius;
        config.open_groups = OPEN_GROUPS;
        let (map, schema) = (server.create_map(config)?, server.schema());
        let ranged_kinds = schema.kinds().filter(|&kind| schema[kind].view_radius.is_some()).collect();
        let has_waiting_kinds = schema.kinds().any(|kind| matches!(schema[kind].on_leave, OnLeave::Wait(_)));
        Ok(Self { map, ranged_kinds, has_waiting_kinds })
    }

    /// For a peer with no ticket, the payload is all that tells a returning user from a stranger.
    fn identify(&self, server: &mut Server, peer: PeerId) -> Result<Outcome> {
        let payload = server.peer_payload(peer)?;
        let names_user = self.has_waiting_kinds && server.user(peer)?.is_none();
        if names_user && payload.len() > MAX_NAMING_BYTES {
            let text = format!("your payload names your user; keep it within {MAX_NAMING_BYTES} bytes");
            return Ok(Outcome::Kick(peer, text));
        }
        if names_user && !payload.is_empty() {
            let user = user_of(payload);
            server.set_user(peer, &user)?;
        }
        self.fit_view(server, peer)
    }

    /// A peer sees around its player, or the whole map while it has none.
    fn fit_view(&self, server: &mut Server, peer: PeerId) -> Result<Outcome> {
        let radius = server.peer_info(peer)?.player.is_none().then_some(WHOLE_MAP);
        for kind in self.ranged_kinds.iter().copied().map(Some).chain([None]) {
            server.set_view_radius(peer, kind, radius)?;
        }
        Ok(Outcome::Done)
    }
}

/// Spells a payload in control characters, one for four bits, so that no payload can name a ticket's user.
fn user_of(payload: &[u8]) -> String {
    payload.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|bits| char::from(0x10 + bits)).collect()
}

/// An entity that is locked and has no owner is waiting for its user.
fn answer(server: &mut Server, peer: PeerId, entity: EntityId) -> Result<Outcome> {
    let is_free = server.entity_info(entity).is_ok_and(|info| info.owner.is_none() && !info.is_locked);
    let is_granted = server.answer_request(peer, entity, is_free)?;
    Ok(if is_granted { Outcome::Done } else { Outcome::Declined(peer, entity) })
}

impl Rules for SchemaRules {
    fn map(&self) -> MapId {
        self.map
    }

    fn payload_is_name(&self) -> bool {
        false
    }

    fn handle(&mut self, server: &mut Server, event: ServerEvent<'_>) -> Outcome {
        let outcome = match event {
            ServerEvent::Connected { peer, .. } => self.identify(server, peer),
            ServerEvent::OwnershipRequested { peer, entity, .. } => answer(server, peer, entity),
            ServerEvent::Spawned { peer, .. } | ServerEvent::Despawned { peer: Some(peer), .. } => {
                self.fit_view(server, peer)
            }
            ServerEvent::OwnerChanged { owner, previous_owner, .. } => {
                [owner, previous_owner].into_iter().flatten().for_each(|peer| _ = self.fit_view(server, peer));
                Ok(Outcome::Done)
            }
            _ => Ok(Outcome::Done),
        };
        // These calls fail only for a peer that left in the same poll that brought its event.
        outcome.unwrap_or(Outcome::Done)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn payloads_name_different_users_and_none_that_a_backend_would() {
        let users: BTreeSet<_> = (0..=u8::MAX).map(|byte| user_of(&[byte; MAX_NAMING_BYTES])).collect();
        assert_eq!(users.len(), 256);
        assert!(users.iter().all(|user| user.len() == MAX_USER_BYTES && user.chars().all(char::is_control)));
    }
}
