//! Lag compensation: the world as a peer saw it when it acted.

use std::ffi::c_char;

use tickwire::{EntityId, Hit, Hitbox, HitboxShape, MapId, PeerId, Ray, Viewpoint};

use super::clock::TwViewpoint;
use super::enums::TwStatus;
use super::motion_enums::TwHitboxShape;
use super::pose::{TwPose, TwQuat, TwVec3};
use super::types::{TwEntityId, TwMapId, TwPeerId, TwServer, flag, optional_entity};
use super::value::Lender;
use crate::runtime::error::{Error, Result};
use crate::runtime::loops::{exchange_with_server, with_server};
use crate::runtime::pointer::{Out, array, optional, optional_text, read, write_list};

/// A part of an entity that can be hit. It grows with the entity's scale. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwHitbox {
    /// What the game calls it. Null is the empty name.
    pub name: *const c_char,
    /// A value of `TwHitboxShape`.
    pub shape: u32,
    /// Of a sphere or a capsule.
    pub radius: f32,
    /// A capsule's whole length, ends included.
    pub height: f32,
    /// A box's whole size along each axis.
    pub box_size: TwVec3,
    /// Where its centre is on the entity, or on the child pose that it follows.
    pub position: TwVec3,
    /// How it is turned there.
    pub rotation: TwQuat,
    /// A flag: whether it follows a child pose.
    pub has_child: u32,
    /// The index of that child pose.
    pub child: u32,
    /// Fills what would be padding. Leave it 0.
    pub reserved: u32,
}

impl TwHitbox {
    /// Requires the pointer rules.
    unsafe fn parse(&self) -> Result<Hitbox> {
        use TwHitboxShape::*;
        let unknown = Error::OutOfRange { name: "shape", value: self.shape, allowed: "a value of TwHitboxShape" };
        let shape = match [Sphere, Capsule, Box].get(self.shape as usize).ok_or(unknown)? {
            Sphere => HitboxShape::Sphere { radius: self.radius },
            Capsule => HitboxShape::Capsule { radius: self.radius, height: self.height },
            Box => HitboxShape::Box { size: self.box_size.into() },
        };
        // SAFETY: the pointer rules cover the pointers in a struct too.
        let mut hitbox = Hitbox::new(unsafe { optional_text(self.name, "name") }?, shape);
        hitbox.position = self.position.into();
        hitbox.rotation = self.rotation.into();
        hitbox.child = flag(self.has_child, "has_child")?.then_some(self.child as usize);
        Ok(hitbox)
    }
}

/// A line to cast. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwRay {
    /// An entity that it passes through, with all that is attached to it, or 0.
    pub skip: TwEntityId,
    /// Where it starts.
    pub origin: TwVec3,
    /// Which way it goes. It need not be normalised.
    pub direction: TwVec3,
    /// How many metres it reaches. Cut it short at the nearest wall.
    pub distance: f32,
    /// Fills what would be padding. Leave it 0.
    pub reserved: u32,
}

/// A ball to test for overlaps. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwSphere {
    /// An entity that it ignores, with all that is attached to that, or 0.
    pub skip: TwEntityId,
    /// Where it is.
    pub centre: TwVec3,
    /// In metres.
    pub radius: f32,
}

/// A hitbox that a ray or a sphere has met. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwHit {
    /// The entity, or 0 for a ray that has met nothing.
    pub entity: TwEntityId,
    /// The hitbox's name, which is lent until the next call on this loop that lends. Never null.
    pub name: *const c_char,
    /// The hitbox's place among the entity's.
    pub index: u32,
    /// Where the ray enters it, or its point nearest to the sphere's centre.
    pub point: TwVec3,
    /// The metres from the ray's origin, or from that centre, to there.
    pub distance: f32,
    /// Fills what would be padding.
    pub reserved: u32,
}

impl TwHit {
    const NONE: Self = Self {
        entity: 0,
        name: c"".as_ptr(),
        index: 0,
        point: TwVec3 { x: 0.0, y: 0.0, z: 0.0 },
        distance: 0.0,
        reserved: 0,
    };

    fn new(hit: Hit, lender: &mut Lender) -> Self {
        Self {
            entity: hit.entity.to_bits(),
            name: lender.text(&hit.hitbox.name),
            index: hit.index as u32,
            point: hit.point.into(),
            distance: hit.distance,
            reserved: 0,
        }
    }
}

/// Gives an entity its hitboxes, and keeps its past from now on. With none, only the past is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_set_hitboxes(
    server: TwServer,
    entity: TwEntityId,
    hitboxes: *const TwHitbox,
    count: u32,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let hitboxes: Result<Vec<_>> =
            unsafe { array(hitboxes, count, "hitboxes")?.iter().map(|hitbox| hitbox.parse()).collect() };
        Ok(server.set_hitboxes(EntityId::from_bits(entity), &hitboxes?)?)
    })
}

/// Gives what a peer is likely to have seen when it sent what has just arrived. A call or an input carries an exact
/// one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_viewpoint(
    server: TwServer,
    peer: TwPeerId,
    viewpoint: *mut TwViewpoint,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let viewpoint = unsafe { Out::new(viewpoint, "viewpoint") }?;
        viewpoint.set(server.viewpoint(PeerId::from_bits(peer))?.into())
    })
}

/// Gives where in its map an entity was on the screen of a viewpoint, at most `max_rewind_us` ago. Its hitboxes have to
/// be set first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_get_pose_as_seen(
    server: TwServer,
    entity: TwEntityId,
    viewpoint: *const TwViewpoint,
    pose: *mut TwPose,
) -> TwStatus {
    with_server(server, |server| {
        // SAFETY: the caller keeps the pointer rules.
        let (viewpoint, pose) = unsafe { (read(viewpoint, "viewpoint")?, Out::new(pose, "pose")?) };
        pose.set(server.pose_as_seen(EntityId::from_bits(entity), viewpoint.into())?.into())
    })
}

/// Gives the first hitbox in a map that a ray meets, as they were at a viewpoint or, with null, as they are now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_cast_ray(
    server: TwServer,
    map: TwMapId,
    viewpoint: *const TwViewpoint,
    ray: *const TwRay,
    hit: *mut TwHit,
) -> TwStatus {
    exchange_with_server(server, |server, exchange| {
        // SAFETY: the caller keeps the pointer rules.
        let (viewpoint, given, hit) =
            unsafe { (optional(viewpoint, "viewpoint")?, read(ray, "ray")?, Out::new(hit, "hit")?) };
        let mut ray = Ray::new(given.origin.into(), given.direction.into(), given.distance);
        ray.skip = optional_entity(given.skip);
        let found = server.cast_ray(MapId::from_bits(map), viewpoint.map(Viewpoint::from), ray)?;
        hit.set(found.map_or(TwHit::NONE, |found| TwHit::new(found, exchange.lend())))
    })
}

/// Lists the hitboxes in a map that a sphere touches, as they were at a viewpoint or, with null, as they are now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_overlap_sphere(
    server: TwServer,
    map: TwMapId,
    viewpoint: *const TwViewpoint,
    sphere: *const TwSphere,
    hits: *mut TwHit,
    capacity: u32,
    count: *mut u32,
) -> TwStatus {
    exchange_with_server(server, |server, exchange| {
        // SAFETY: the caller keeps the pointer rules.
        let (viewpoint, sphere) = unsafe { (optional(viewpoint, "viewpoint")?, read(sphere, "sphere")?) };
        let (ball, skip) = ((sphere.centre.into(), sphere.radius), optional_entity(sphere.skip));
        let found = server.overlap_sphere(MapId::from_bits(map), viewpoint.map(Viewpoint::from), ball, skip)?;
        let lender = exchange.lend();
        // SAFETY: the caller keeps the pointer rules.
        unsafe { write_list(hits, capacity, count, "hits", found.map(|hit| TwHit::new(hit, lender))) }
    })
}
