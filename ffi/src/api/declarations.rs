//! The settings of kinds, variables and RPCs. The defaults are the core's own.

use std::ffi::c_char;
use std::ptr;
use std::time::Duration;

use tickwire::{Buffering, Channel, Kind, OnLeave, Rpc, Type, Variable};

use super::pose_settings::TwPoseSettings;
use super::schema_enums::{
    TwBuffering, TwCaller, TwOnLeave, TwReaders, TwRequests, TwSyncMode, TwVisibility, TwWriter,
};
use crate::runtime::error::{Error, Result};
use crate::runtime::growth::{Config, Growable, growable};
use crate::runtime::guard::guard;
use crate::runtime::number::{flag, micros, nonzero};
use crate::runtime::pointer::{self, array, text, write_default};
use crate::runtime::status::TwStatus;

/// What all entities of one sort have in common: in Unity's terms, a prefab.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwKind {
    /// The size of this struct.
    pub size: u32,
    /// A flag: whether a client may spawn it, and despawn one that it owns.
    pub client_spawn: u32,
    /// Its name, which no other kind has.
    pub name: *const c_char,
    /// With `TW_ON_LEAVE_WAIT`, how long one waits for its user. The default is 30 s.
    pub wait_us: u64,
    /// A value of `TwOnLeave`.
    pub on_leave: u32,
    /// A value of `TwRequests`. Unless they are refused, an owner can also lock and release one.
    pub requests: u32,
    /// A value of `TwVisibility`.
    pub visibility: u32,
    /// From how far it is seen, or 0 for the peer's or the map's view radius.
    pub view_radius: f32,
    /// How many times a second its pose and variables are sent, at most, or 0 for every tick.
    pub send_rate: u32,
    /// Its share of a link that cannot carry everything, beside other kinds'.
    pub priority: f32,
}

growable!(TwKind: priority);
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwKind {}

/// Fills in the defaults. `size` is `sizeof(TwKind)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_kind_default(kind: *mut TwKind, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(kind, size, "kind") })
}

impl Default for TwKind {
    fn default() -> Self {
        Self::new(&Kind::new(""), ptr::null())
    }
}

/// In Rust the time is part of `OnLeave::Wait`. Here it is a field of its own, which a caller may well leave alone.
const DEFAULT_WAIT_US: u64 = 30_000_000;

impl TwKind {
    pub(crate) fn new(kind: &Kind, name: *const c_char) -> Self {
        let (on_leave, wait_us) = match kind.on_leave {
            OnLeave::Despawn => (TwOnLeave::Despawn, DEFAULT_WAIT_US),
            OnLeave::Keep => (TwOnLeave::Keep, DEFAULT_WAIT_US),
            OnLeave::Wait(time) => (TwOnLeave::Wait, micros(time)),
            _ => (TwOnLeave::Despawn, DEFAULT_WAIT_US),
        };
        Self {
            size: Self::SIZE,
            client_spawn: kind.client_spawn.into(),
            name,
            wait_us,
            on_leave: on_leave as u32,
            requests: TwRequests::from(kind.requests) as u32,
            visibility: TwVisibility::from(kind.visibility) as u32,
            view_radius: kind.view_radius.unwrap_or(0.0),
            send_rate: kind.send_rate.unwrap_or(0),
            priority: kind.priority,
        }
    }

    /// Requires the pointer rules.
    pub(crate) unsafe fn read(kind: *const Self, pose: *const TwPoseSettings) -> Result<Kind> {
        // SAFETY: the contract is the same.
        let (given, pose) = unsafe { (pointer::config(kind, "kind")?, TwPoseSettings::read(pose)?) };
        // SAFETY: the pointer rules cover the pointers in a struct too.
        let mut kind = Kind::new(unsafe { text(given.name, "name") }?);
        kind.client_spawn = flag(given.client_spawn, "client_spawn")?;
        kind.on_leave = match given.on_leave {
            0 => OnLeave::Despawn,
            1 => OnLeave::Keep,
            2 => OnLeave::Wait(Duration::from_micros(given.wait_us)),
            value => return Err(Error::OutOfRange { name: "on_leave", value, allowed: "a value of TwOnLeave" }),
        };
        kind.requests = TwRequests::parse(given.requests)?;
        kind.visibility = TwVisibility::parse(given.visibility)?;
        kind.view_radius = nonzero(given.view_radius);
        kind.send_rate = nonzero(given.send_rate);
        kind.priority = given.priority;
        kind.pose = pose;
        Ok(kind)
    }
}

/// A value that each entity of a kind has, and that is kept in step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwVariable {
    /// The size of this struct.
    pub size: u32,
    /// A value of `TwWriter`.
    pub writer: u32,
    /// Its name, which no other variable of the kind has.
    pub name: *const c_char,
    /// What it holds, as a schema file has it, such as `u8` or `string(32)`.
    pub value_type: *const c_char,
    /// A value of `TwReaders`.
    pub readers: u32,
    /// A value of `TwSyncMode`.
    pub sync: u32,
    /// A flag: whether the owner of a predicted entity predicts it too, and is corrected along with the pose.
    pub predicted: u32,
    /// A flag: whether clients can sample it at the moment that its entity is shown at. It has to be numeric.
    pub interpolate: u32,
}

growable!(TwVariable: interpolate);
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwVariable {}

/// Fills in the defaults. `size` is `sizeof(TwVariable)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_variable_default(variable: *mut TwVariable, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(variable, size, "variable") })
}

impl Default for TwVariable {
    fn default() -> Self {
        Self::new(&Variable::new("", Type::Bool), ptr::null(), ptr::null())
    }
}

impl TwVariable {
    pub(crate) fn new(variable: &Variable, name: *const c_char, value_type: *const c_char) -> Self {
        Self {
            size: Self::SIZE,
            writer: TwWriter::from(variable.writer) as u32,
            name,
            value_type,
            readers: TwReaders::from(variable.readers) as u32,
            sync: TwSyncMode::from(variable.sync) as u32,
            predicted: variable.predicted.into(),
            interpolate: variable.interpolate.into(),
        }
    }

    /// Requires the pointer rules.
    pub(crate) unsafe fn read(variable: *const Self) -> Result<Variable> {
        // SAFETY: the contract is the same.
        let given = unsafe { pointer::config(variable, "variable") }?;
        // SAFETY: the pointer rules cover the pointers in a struct too.
        let (name, value_type) = unsafe { (text(given.name, "name")?, text(given.value_type, "value_type")?) };
        let mut variable = Variable::new(name, value_type.parse()?);
        variable.writer = TwWriter::parse(given.writer)?;
        variable.readers = TwReaders::parse(given.readers)?;
        variable.sync = TwSyncMode::parse(given.sync)?;
        variable.predicted = flag(given.predicted, "predicted")?;
        variable.interpolate = flag(given.interpolate, "interpolate")?;
        Ok(variable)
    }
}

/// A call on an entity, from one side to another.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TwRpc {
    /// The size of this struct.
    pub size: u32,
    /// How many `parameters` there are.
    pub parameter_count: u32,
    /// Its name, which no other RPC of the kind has.
    pub name: *const c_char,
    /// The type of each argument, as a schema file has it.
    pub parameters: *const *const c_char,
    /// The channel that it travels on.
    pub channel: u32,
    /// A value of `TwCaller`.
    pub caller: u32,
    /// A flag: whether a client may call it on other clients, by way of the server.
    pub relay: u32,
    /// A value of `TwBuffering`.
    pub buffer: u32,
    /// With `TW_BUFFERING_LAST`, how many calls are kept, from 1 to 1,024.
    pub buffer_count: u32,
    /// Fills what would be padding. Leave it 0.
    pub reserved: u32,
}

growable!(TwRpc: reserved);
// SAFETY: it holds no enum or reference.
unsafe impl Config for TwRpc {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Fills in the defaults. `size` is `sizeof(TwRpc)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_rpc_default(rpc: *mut TwRpc, size: u32) -> TwStatus {
    // SAFETY: the caller keeps the pointer rules.
    guard(|| unsafe { write_default(rpc, size, "rpc") })
}

impl Default for TwRpc {
    fn default() -> Self {
        Self::new(&Rpc::new("", []), ptr::null(), ptr::null())
    }
}

impl TwRpc {
    pub(crate) fn new(rpc: &Rpc, name: *const c_char, parameters: *const *const c_char) -> Self {
        let (buffer, buffer_count) = match rpc.buffer {
            Buffering::Off => (TwBuffering::Off, 0),
            Buffering::Last(count) => (TwBuffering::Last, count),
            Buffering::All => (TwBuffering::All, 0),
            _ => (TwBuffering::Off, 0),
        };
        Self {
            size: Self::SIZE,
            parameter_count: rpc.parameters.len() as u32,
            name,
            parameters,
            channel: rpc.channel.0.into(),
            caller: TwCaller::from(rpc.caller) as u32,
            relay: rpc.relay.into(),
            buffer: buffer as u32,
            buffer_count,
            reserved: 0,
        }
    }

    /// Requires the pointer rules.
    pub(crate) unsafe fn read(rpc: *const Self) -> Result<Rpc> {
        // SAFETY: the contract is the same.
        let given = unsafe { pointer::config(rpc, "rpc") }?;
        // SAFETY: the pointer rules cover the pointers in a struct too.
        let mut rpc = unsafe {
            let parameters = array(given.parameters, given.parameter_count, "parameters")?.iter();
            let types = parameters.map(|&parameter| Ok(text(parameter, "parameters")?.parse()?));
            Rpc::new(text(given.name, "name")?, types.collect::<Result<Vec<_>>>()?)
        };
        let no_channel = |_| Error::OutOfRange { name: "channel", value: given.channel, allowed: "0 to 15" };
        rpc.channel = Channel(given.channel.try_into().map_err(no_channel)?);
        rpc.caller = TwCaller::parse(given.caller)?;
        rpc.relay = flag(given.relay, "relay")?;
        rpc.buffer = match given.buffer {
            0 => Buffering::Off,
            1 => Buffering::Last(given.buffer_count),
            2 => Buffering::All,
            value => return Err(Error::OutOfRange { name: "buffer", value, allowed: "a value of TwBuffering" }),
        };
        Ok(rpc)
    }
}
