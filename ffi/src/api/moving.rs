//! Teleports, child poses, dated poses, and the limits on an owner's moves.

use tickwire::{Bounds, EntityId, Limits, Time};

use super::pose::{TwChildPose, TwPose, TwVec3, set_each};
use super::types::{TwClient, TwEntityId, TwServer};
use crate::runtime::growth::{Config, Growable, growable};
use crate::runtime::guard::guard;
use crate::runtime::loops::{with_client, with_server};
use crate::runtime::number::flag;
use crate::runtime::pointer::{self, Out, read, write_default};
use crate::runtime::status::TwStatus;

/// Moves an entity, so that nobody sees it on the way there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_teleport(server: TwServer, entity: TwEntityId, pose: *const TwPose) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let pose = unsafe { read(pose, "pose") }?.into();
        Ok(server.teleport(EntityId::from_bits(entity), pose)?)
    })
}

/// Gives the latest of one of an entity's child poses, by its index in the kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_child_pose(
    server: TwServer,
    entity: TwEntityId,
    child: u32,
    pose: *mut TwChildPose,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let pose = unsafe { Out::new(pose, "pose") }?;
        pose.set(server.child_pose(EntityId::from_bits(entity), child as usize)?.into())
    })
}

/// Sets a child pose of an entity. It is a part of the entity's pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_set_child_pose(
    server: TwServer,
    entity: TwEntityId,
    child: u32,
    pose: *const TwChildPose,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let pose = unsafe { read(pose, "pose") }?.into();
        Ok(server.set_child_pose(EntityId::from_bits(entity), child as usize, pose)?)
    })
}

/// Moves an entity that the client moves or predicts, so that nobody sees it on the way there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_teleport(client: TwClient, entity: TwEntityId, pose: *const TwPose) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let pose = unsafe { read(pose, "pose") }?.into();
        Ok(client.teleport(EntityId::from_bits(entity), pose)?)
    })
}

/// Gives the latest of one of an entity's child poses, by its index in the kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_get_child_pose(
    client: TwClient,
    entity: TwEntityId,
    child: u32,
    pose: *mut TwChildPose,
) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let pose = unsafe { Out::new(pose, "pose") }?;
        pose.set(client.child_pose(EntityId::from_bits(entity), child as usize)?.into())
    })
}

/// Sets a child pose of an entity that the client moves or predicts. It is a part of the entity's pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_set_child_pose(
    client: TwClient,
    entity: TwEntityId,
    child: u32,
    pose: *const TwChildPose,
) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        let pose = unsafe { read(pose, "pose") }?.into();
        Ok(client.set_child_pose(EntityId::from_bits(entity), child as usize, pose)?)
    })
}

/// Like `tw_client_set_poses`, for poses that are from another time than the last poll's, such as a physics step's.
/// `time_us` is on the clock of `tw_loop_now`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_client_set_poses_at(
    client: TwClient,
    entities: *const TwEntityId,
    poses: *const TwPose,
    count: u32,
    time_us: u64,
) -> TwStatus {
    with_client(client, |client| {
        // SAFETY: the caller keeps the pointer rules.
        unsafe {
            set_each(entities, poses, count, |entity, pose| {
                client.set_pose_at(entity, pose, Time::from_micros(time_us))
            })
        }
    })
}

/// What the server lets one entity's owner do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwLimits {
    /// The size of this struct.
    pub size: u32,
    /// A flag: whether `max_speed` counts, in place of the kind's.
    pub has_max_speed: u32,
    /// The most metres a second.
    pub max_speed: f32,
    /// A flag: whether it has to stay within the bounds, as well as within its map's.
    pub has_bounds: u32,
    /// The lowest corner of the bounds.
    pub bounds_min: TwVec3,
    /// The highest corner of the bounds.
    pub bounds_max: TwVec3,
}

growable!(TwLimits: bounds_max);
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwLimits {}

/// Fills in the defaults. `size` is `sizeof(TwLimits)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_limits_default(limits: *mut TwLimits, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(limits, size, "limits") })
}

impl Default for TwLimits {
    fn default() -> Self {
        let (bounds_min, bounds_max) = Default::default();
        Self { size: Self::SIZE, has_max_speed: 0, max_speed: 0.0, has_bounds: 0, bounds_min, bounds_max }
    }
}

/// Sets how fast and where an entity's owner may move it, or with null goes back to its kind's limit. A move beyond
/// that raises a denial on the server, and the owner is put back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_set_limits(
    server: TwServer,
    entity: TwEntityId,
    limits: *const TwLimits,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let given = unsafe { pointer::config(limits, "limits") }?;
        let bounds = Bounds { min: given.bounds_min.into(), max: given.bounds_max.into() };
        let mut limits = Limits::default();
        limits.max_speed = flag(given.has_max_speed, "has_max_speed")?.then_some(given.max_speed);
        limits.bounds = flag(given.has_bounds, "has_bounds")?.then_some(bounds);
        Ok(server.set_limits(EntityId::from_bits(entity), limits)?)
    })
}
