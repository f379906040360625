//! A server's maps and entities.

use tickwire::{EntityId, MapId, PeerId};

use super::config::TwMapConfig;
use super::enums::TwStatus;
use super::pose::{TwPose, get_each, set_each};
use super::types::{TwEntityId, TwMapId, TwPeerId, TwServer};
use crate::runtime::loops::with_server;
use crate::runtime::pointer::{Out, array, out_array, read, write, write_list};

/// Creates a map. A null `config` gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_create_map(
    server: TwServer,
    config: *const TwMapConfig,
    map: *mut TwMapId,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (config, map) = unsafe { (TwMapConfig::read(config)?, Out::new(map, "map")?) };
        map.set(server.create_map(config)?.to_bits())
    })
}

/// Gives a map's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_map_config(
    server: TwServer,
    map: TwMapId,
    config: *mut TwMapConfig,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        unsafe { Out::growable(config, "config") }?.set(server.map_config(MapId::from_bits(map))?.into())
    })
}

/// Creates an entity that the server owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_spawn(
    server: TwServer,
    map: TwMapId,
    pose: *const TwPose,
    entity: *mut TwEntityId,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (pose, entity) = unsafe { (read(pose, "pose")?, Out::new(entity, "entity")?) };
        entity.set(server.spawn(MapId::from_bits(map), pose.into())?.to_bits())
    })
}

/// Removes an entity.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_despawn(server: TwServer, entity: TwEntityId) -> TwStatus {
    with_server(server, |server| Ok(server.despawn(EntityId::from_bits(entity))?))
}

/// Sets the poses of `count` entities. If some are refused, the rest are still set and the first failure is reported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_set_poses(
    server: TwServer,
    entities: *const TwEntityId,
    poses: *const TwPose,
    count: u32,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (entities, poses) = unsafe { (array(entities, count, "entities")?, array(poses, count, "poses")?) };
        set_each(entities, poses, |entity, pose| server.set_pose(entity, pose))
    })
}

/// Gives the quantised poses of `count` entities. An unknown one gets a pose at the origin, the rest are still read,
/// and the first failure is reported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_poses(
    server: TwServer,
    entities: *const TwEntityId,
    poses: *mut TwPose,
    count: u32,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (entities, poses) = unsafe { (array(entities, count, "entities")?, out_array(poses, count, "poses")?) };
        get_each(entities, poses, |entity| server.pose(entity))
    })
}

/// Gives the peer that owns an entity, or 0 if the server does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_owner(server: TwServer, entity: TwEntityId, owner: *mut TwPeerId) -> TwStatus {
    with_server(server, |server| {
        let peer = server.owner(EntityId::from_bits(entity))?;
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write(owner, "owner", peer.map_or(0, PeerId::to_bits)) }
    })
}

/// Lists the entities of a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_list_entities(
    server: TwServer,
    map: TwMapId,
    entities: *mut TwEntityId,
    capacity: u32,
    count: *mut u32,
) -> TwStatus {
    with_server(server, |server| {
        let ids = server.entities(MapId::from_bits(map))?.map(EntityId::to_bits);
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write_list(entities, capacity, count, "entities", ids) }
    })
}

/// Puts a peer in a map, out of any earlier one, and gives its new avatar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_enter_map(
    server: TwServer,
    peer: TwPeerId,
    map: TwMapId,
    pose: *const TwPose,
    avatar: *mut TwEntityId,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (pose, avatar) = unsafe { (read(pose, "pose")?, Out::new(avatar, "avatar")?) };
        avatar.set(server.enter_map(PeerId::from_bits(peer), MapId::from_bits(map), pose.into())?.to_bits())
    })
}

/// Takes a peer out of its map, and removes its avatar.
#[unsafe(no_mangle)]
pub extern "C" fn tw_server_leave_map(server: TwServer, peer: TwPeerId) -> TwStatus {
    with_server(server, |server| Ok(server.leave_map(PeerId::from_bits(peer))?))
}

/// Gives a peer's avatar, or 0 if it is in no map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_avatar(server: TwServer, peer: TwPeerId, avatar: *mut TwEntityId) -> TwStatus {
    with_server(server, |server| {
        let entity = server.avatar(PeerId::from_bits(peer))?;
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write(avatar, "avatar", entity.map_or(0, EntityId::to_bits)) }
    })
}

/// Lists the entities in a peer's view, as of the last flush.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_list_view(
    server: TwServer,
    peer: TwPeerId,
    entities: *mut TwEntityId,
    capacity: u32,
    count: *mut u32,
) -> TwStatus {
    with_server(server, |server| {
        let ids = server.view(PeerId::from_bits(peer))?.map(EntityId::to_bits);
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write_list(entities, capacity, count, "entities", ids) }
    })
}
