//! The enums of a schema's settings. The rules of `enums.rs` hold here too.

use tickwire::{Authority, Caller, Readers, Requests, SyncMode, Visibility, Writer};

use crate::runtime::error::{Error, Result};

/// How a pose or a variable is kept in step.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwSyncMode {
    /// It is sent once, with the spawn. Later changes stay on the side that makes them.
    Off = 0,
    /// Only changes are sent, and the last is sure to arrive.
    ReliableDelta = 1,
    /// All of it goes with each send, changed or not, and nothing is repeated.
    Unreliable = 2,
}

impl TwSyncMode {
    pub(crate) fn parse(value: u32) -> Result<SyncMode> {
        match value {
            0 => Ok(SyncMode::Off),
            1 => Ok(SyncMode::ReliableDelta),
            2 => Ok(SyncMode::Unreliable),
            _ => Err(Error::OutOfRange { name: "sync", value, allowed: "a value of TwSyncMode" }),
        }
    }
}

impl From<SyncMode> for TwSyncMode {
    fn from(value: SyncMode) -> Self {
        match value {
            SyncMode::Off => Self::Off,
            SyncMode::ReliableDelta => Self::ReliableDelta,
            SyncMode::Unreliable => Self::Unreliable,
            _ => Self::Off,
        }
    }
}

/// Who moves an entity.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwAuthority {
    /// Only the server.
    Server = 0,
    /// Its owner, if it has one. The server can step in.
    Owner = 1,
    /// The server, by its owner's inputs. The owner applies those at once too, and is corrected where it was wrong.
    Predicted = 2,
}

impl TwAuthority {
    pub(crate) fn parse(value: u32) -> Result<Authority> {
        match value {
            0 => Ok(Authority::Server),
            1 => Ok(Authority::Owner),
            2 => Ok(Authority::Predicted),
            _ => Err(Error::OutOfRange { name: "authority", value, allowed: "a value of TwAuthority" }),
        }
    }
}

impl From<Authority> for TwAuthority {
    fn from(value: Authority) -> Self {
        match value {
            Authority::Server => Self::Server,
            Authority::Owner => Self::Owner,
            Authority::Predicted => Self::Predicted,
            _ => Self::Server,
        }
    }
}

/// What becomes of a client's request to own an entity.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwRequests {
    /// It is refused. Only the server changes the owner.
    Refuse = 0,
    /// It is granted, unless the entity is locked or someone else was first.
    Grant = 1,
    /// The game on the server decides.
    Ask = 2,
}

impl TwRequests {
    pub(crate) fn parse(value: u32) -> Result<Requests> {
        match value {
            0 => Ok(Requests::Refuse),
            1 => Ok(Requests::Grant),
            2 => Ok(Requests::Ask),
            _ => Err(Error::OutOfRange { name: "requests", value, allowed: "a value of TwRequests" }),
        }
    }
}

impl From<Requests> for TwRequests {
    fn from(value: Requests) -> Self {
        match value {
            Requests::Refuse => Self::Refuse,
            Requests::Grant => Self::Grant,
            Requests::Ask => Self::Ask,
            _ => Self::Refuse,
        }
    }
}

/// What becomes of an entity when its owner leaves the server.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwOnLeave {
    /// It is despawned.
    Despawn = 0,
    /// It passes to the server.
    Keep = 1,
    /// It stays, with no owner, for a set time. Then it is despawned, unless the same user has come back for it.
    Wait = 2,
}

/// Which of the peers in its map see an entity. Its owner does too, unless an override or a hidden parent hides it.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwVisibility {
    /// Those whose view is centred near it.
    Distance = 0,
    /// All.
    Always = 1,
    /// No other.
    Owner = 2,
}

impl TwVisibility {
    pub(crate) fn parse(value: u32) -> Result<Visibility> {
        match value {
            0 => Ok(Visibility::Distance),
            1 => Ok(Visibility::Always),
            2 => Ok(Visibility::Owner),
            _ => Err(Error::OutOfRange { name: "visibility", value, allowed: "a value of TwVisibility" }),
        }
    }
}

impl From<Visibility> for TwVisibility {
    fn from(value: Visibility) -> Self {
        match value {
            Visibility::Distance => Self::Distance,
            Visibility::Always => Self::Always,
            Visibility::Owner => Self::Owner,
            _ => Self::Distance,
        }
    }
}

/// Who writes a variable.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwWriter {
    /// Only the server.
    Server = 0,
    /// The entity's owner. The server can step in.
    Owner = 1,
}

impl TwWriter {
    pub(crate) fn parse(value: u32) -> Result<Writer> {
        match value {
            0 => Ok(Writer::Server),
            1 => Ok(Writer::Owner),
            _ => Err(Error::OutOfRange { name: "writer", value, allowed: "a value of TwWriter" }),
        }
    }
}

impl From<Writer> for TwWriter {
    fn from(value: Writer) -> Self {
        match value {
            Writer::Server => Self::Server,
            Writer::Owner => Self::Owner,
            _ => Self::Server,
        }
    }
}

/// Who reads a variable.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwReaders {
    /// Everyone who sees the entity.
    All = 0,
    /// Only its owner. For others it keeps its type's default.
    Owner = 1,
}

impl TwReaders {
    pub(crate) fn parse(value: u32) -> Result<Readers> {
        match value {
            0 => Ok(Readers::All),
            1 => Ok(Readers::Owner),
            _ => Err(Error::OutOfRange { name: "readers", value, allowed: "a value of TwReaders" }),
        }
    }
}

impl From<Readers> for TwReaders {
    fn from(value: Readers) -> Self {
        match value {
            Readers::All => Self::All,
            Readers::Owner => Self::Owner,
            _ => Self::All,
        }
    }
}

/// Who may call an RPC. The server always may.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwCaller {
    /// No client.
    Server = 0,
    /// The entity's owner.
    Owner = 1,
    /// Any client that sees the entity.
    Anyone = 2,
}

impl TwCaller {
    pub(crate) fn parse(value: u32) -> Result<Caller> {
        match value {
            0 => Ok(Caller::Server),
            1 => Ok(Caller::Owner),
            2 => Ok(Caller::Anyone),
            _ => Err(Error::OutOfRange { name: "caller", value, allowed: "a value of TwCaller" }),
        }
    }
}

impl From<Caller> for TwCaller {
    fn from(value: Caller) -> Self {
        match value {
            Caller::Server => Self::Server,
            Caller::Owner => Self::Owner,
            Caller::Anyone => Self::Anyone,
            _ => Self::Server,
        }
    }
}

/// Which calls of an RPC an entity keeps, to send again to those who come to see it later.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwBuffering {
    /// None.
    Off = 0,
    /// The last so many.
    Last = 1,
    /// All. A call that the buffer has no room for is refused.
    All = 2,
}
