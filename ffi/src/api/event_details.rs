//! The rarer fields of an event. They are kept apart, since a poll copies a `TwEvent` for every move.

use std::ffi::c_char;
use std::ptr;

use tickwire::{Change, EntityId, KindId, PeerId, RpcId, Turn, Value, Values, VariableId};

use super::clock::TwViewpoint;
use super::lender::Lender;
use super::object_enums::{TwChange, TwDenial, TwPeerAction, TwTarget};
use super::types::{
    TW_NO_ID, TwEntityId, TwKindId, TwPeerId, TwRpcId, TwSeat, TwSeats, TwTurn, TwVariableId, entity_bits, peer_bits,
};
use super::value::TwValue;

/// The rest of an event. This struct may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwEventDetails {
    /// An entity's variables, a call's arguments, or a change's key, old value and new value, of which any can be none.
    pub values: *const TwValue,
    /// Where a refused newcomer came from. Never null.
    pub address: *const c_char,
    /// The entity's parent, or 0.
    pub parent: TwEntityId,
    /// For an entity that is in the level already, the key to find it by. Otherwise 0, and the game creates it.
    pub scene_key: u64,
    /// The entity's owner before, or 0 for the server.
    pub previous_owner: TwPeerId,
    /// The peer that `target` names, or 0.
    pub target_peer: TwPeerId,
    /// When the caller made its call, and what it saw then.
    pub viewpoint: TwViewpoint,
    /// The turn concerned.
    pub turn: TwTurn,
    /// The turn that a late input is in, or 0 if it was dropped.
    pub moved_to: TwTurn,
    /// The players concerned.
    pub seats: TwSeats,
    /// How many `values` there are.
    pub value_count: u32,
    /// The entity's kind, or `TW_NO_ID`.
    pub kind: TwKindId,
    /// The variable that has changed, or `TW_NO_ID`.
    pub variable: TwVariableId,
    /// The RPC that was called, or `TW_NO_ID`.
    pub rpc: TwRpcId,
    /// What has happened to the variable.
    pub change: TwChange,
    /// Where the caller wants its call to run. One for other clients has been passed on.
    pub target: TwTarget,
    /// What the client asked for.
    pub action: TwPeerAction,
    /// Why that was not done.
    pub denial: TwDenial,
    /// A flag: whether the entity is its owner's player.
    pub is_player: u32,
    /// A flag: whether requests to own the entity are denied.
    pub is_locked: u32,
    /// A flag: whether the peer has loaded its map.
    pub is_ready: u32,
    /// The seat concerned, or `TW_NO_ID`.
    pub seat: TwSeat,
    /// A flag: whether the map is paused now.
    pub is_paused: u32,
    /// A flag: whether this client's own checksum differs.
    pub is_own: u32,
    /// A flag: whether the replay's file ends in good order. If not, it was cut short after this turn.
    pub is_whole: u32,
    /// A flag: whether the server has a player for this client already, which should then not spawn its own.
    pub has_player: u32,
    /// How long a server that drains stays, at most.
    pub time_left_us: u64,
    /// The user that a peer which has gone was, or empty. Never null.
    pub user: *const c_char,
}

impl TwEventDetails {
    pub(crate) const NONE: Self = Self {
        values: ptr::null(),
        address: c"".as_ptr(),
        parent: 0,
        scene_key: 0,
        previous_owner: 0,
        target_peer: 0,
        viewpoint: TwViewpoint { time: 0, arrival: 0, render: 0 },
        turn: 0,
        moved_to: 0,
        seats: 0,
        value_count: 0,
        kind: TW_NO_ID,
        variable: TW_NO_ID,
        rpc: TW_NO_ID,
        change: TwChange::None,
        target: TwTarget::Server,
        action: TwPeerAction::None,
        denial: TwDenial::None,
        is_player: 0,
        is_locked: 0,
        is_ready: 0,
        seat: TW_NO_ID,
        is_paused: 0,
        is_own: 0,
        is_whole: 0,
        has_player: 0,
        time_left_us: 0,
        user: c"".as_ptr(),
    };

    pub(crate) fn of(kind: KindId) -> Self {
        Self { kind: kind.0.into(), ..Self::NONE }
    }

    pub(crate) fn at(turn: Turn) -> Self {
        Self { turn: turn.0, ..Self::NONE }
    }

    pub(crate) fn paused(is_paused: bool) -> Self {
        Self { is_paused: is_paused.into(), ..Self::NONE }
    }

    pub(crate) fn taken_from(previous_owner: Option<PeerId>) -> Self {
        Self { previous_owner: peer_bits(previous_owner), ..Self::NONE }
    }

    pub(crate) fn child_of(parent: Option<EntityId>) -> Self {
        Self { parent: entity_bits(parent), ..Self::NONE }
    }

    pub(crate) fn with_values(kind: KindId, values: Values, lender: &mut Lender) -> Self {
        Self { values: lender.values(values), value_count: values.len() as u32, ..Self::of(kind) }
    }

    pub(crate) fn change(variable: VariableId, change: Change, values: [Value; 3], lender: &mut Lender) -> Self {
        let details = Self::with_values(variable.kind(), (&values).into(), lender);
        Self { variable: variable.to_bits(), change: change.into(), ..details }
    }

    pub(crate) fn call(rpc: RpcId, arguments: Values, lender: &mut Lender) -> Self {
        Self { rpc: rpc.to_bits(), ..Self::with_values(rpc.kind(), arguments, lender) }
    }
}
