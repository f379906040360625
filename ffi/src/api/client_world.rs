//! What a client sees of its map.

use tickwire::{EntityId, MapId, PeerId};

use super::config::TwMapConfig;
use super::enums::TwStatus;
use super::pose::{TwPose, get_each, set_each};
use super::types::{TwClient, TwEntityId, TwMapId, TwPeerId};
use crate::runtime::loops::with_client;
use crate::runtime::pointer::{Out, array, out_array, write, write_list};

/// Gives the map that the client is in, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_get_map(client: TwClient, map: *mut TwMapId) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_client(client, |client| unsafe { write(map, "map", client.map().map_or(0, MapId::to_bits)) })
}

/// Gives the settings of the client's map. In none, it fails with `TW_STATUS_INVALID_OPERATION`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_get_map_config(client: TwClient, config: *mut TwMapConfig) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let config = unsafe { Out::growable(config, "config") }?;
        let outside = tickwire::Error::InvalidOperation("the client is in no map; wait until it has entered one");
        config.set(client.map_config().ok_or(outside)?.into())
    })
}

/// Gives the client's avatar, or 0 if it is in no map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_get_avatar(client: TwClient, avatar: *mut TwEntityId) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    with_client(client, |client| unsafe { write(avatar, "avatar", client.avatar().map_or(0, EntityId::to_bits)) })
}

/// Lists the entities in view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_list_entities(
    client: TwClient,
    entities: *mut TwEntityId,
    capacity: u32,
    count: *mut u32,
) -> TwStatus {
    with_client(client, |client| {
        let ids = client.entities().map(EntityId::to_bits);
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write_list(entities, capacity, count, "entities", ids) }
    })
}

/// Sets the poses of `count` entities that the client owns. If some are refused, the rest are still set and the first
/// failure is reported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_set_poses(
    client: TwClient,
    entities: *const TwEntityId,
    poses: *const TwPose,
    count: u32,
) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let (entities, poses) = unsafe { (array(entities, count, "entities")?, array(poses, count, "poses")?) };
        set_each(entities, poses, |entity, pose| client.set_pose(entity, pose))
    })
}

/// Gives the newest poses of `count` entities. An unknown one gets a pose at the origin, the rest are still read, and
/// the first failure is reported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_get_poses(
    client: TwClient,
    entities: *const TwEntityId,
    poses: *mut TwPose,
    count: u32,
) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let (entities, poses) = unsafe { (array(entities, count, "entities")?, out_array(poses, count, "poses")?) };
        get_each(entities, poses, |entity| client.pose(entity))
    })
}

/// Gives the peer that owns an entity in view, or 0 if the server does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_get_owner(client: TwClient, entity: TwEntityId, owner: *mut TwPeerId) -> TwStatus {
    with_client(client, |client| {
        let peer = client.owner(EntityId::from_bits(entity))?;
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write(owner, "owner", peer.map_or(0, PeerId::to_bits)) }
    })
}
