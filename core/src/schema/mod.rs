//! What both sides agree on: kinds, their variables and RPCs, and the values that those carry.

mod codec;
mod difference;
mod fields;
mod file;
mod flat;
mod ids;
mod kind;
mod members;
mod motion;
mod type_text;
mod types;
mod value;

use std::ops::Index;
use std::sync::Arc;

pub(crate) use codec::{ById, Conformer, Naming, Resolving, read_entity_id, write_entity_id};
pub(crate) use difference::{Print, describe_difference};
pub use flat::ValueBuf;
pub(crate) use flat::{HEADER_BYTES, patch_header, put_value, split_value};
pub use ids::{KindId, RpcId, VariableId};
pub(crate) use kind::check_view_radius;
pub use kind::{Kind, OnLeave, Requests, SyncMode, Visibility};
pub use members::{Buffering, Caller, Readers, Rpc, Target, Variable, Writer};
pub(crate) use motion::check_speed;
pub use motion::{Authority, Axes, MAX_CHILD_POSES, PoseSettings, Smoothing, SmoothingMode};
pub use types::Type;
pub use value::{Value, Values};

use crate::base::{Error, Result, truncate};

/// The most kinds in a schema.
pub const MAX_KINDS: usize = 2048;
/// The most variables of one kind, and the most RPCs.
pub const MAX_MEMBERS: usize = 256;
/// The most bytes that the variables of one entity take together, and the arguments of one call.
pub const MAX_VALUE_BYTES: usize = 256 << 10;
const MAX_NAME_BYTES: usize = 128;

/// A kind with its members.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    pub(crate) kind: Kind,
    pub(crate) variables: Vec<Variable>,
    pub(crate) rpcs: Vec<Rpc>,
}

/// All the kinds of a game. A server and its clients have the same one. It is cheap to clone.
///
/// Index it with an id to reach a [`Kind`], a [`Variable`] or an [`Rpc`]. That panics on an id from another schema.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema(Arc<Vec<Definition>>);

impl Schema {
    /// A schema with no kinds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kind. Kinds are numbered in the order in which they are added, and so are a kind's members.
    pub fn add_kind(&mut self, kind: Kind) -> Result<KindId> {
        check_new("kind", &kind.name, self.0.iter().map(|it| &it.kind.name), MAX_KINDS)?;
        kind.validate().map_err(|cause| invalid("kind", &kind.name, &cause))?;
        Arc::make_mut(&mut self.0).push(Definition { kind, variables: Vec::new(), rpcs: Vec::new() });
        Ok(KindId(self.0.len() as u16 - 1))
    }

    /// Adds a variable to a kind.
    pub fn add_variable(&mut self, kind: KindId, variable: Variable) -> Result<VariableId> {
        let others = &self.definition(kind)?.variables;
        check_new("variable", &variable.name, others.iter().map(|it| &it.name), MAX_MEMBERS)?;
        variable.validate(&self[kind], others).map_err(|cause| invalid("variable", &variable.name, &cause))?;
        let id = VariableId::new(kind, others.len() as u16);
        Arc::make_mut(&mut self.0)[kind.index()].variables.push(variable);
        Ok(id)
    }

    /// Adds an RPC to a kind.
    pub fn add_rpc(&mut self, kind: KindId, rpc: Rpc) -> Result<RpcId> {
        let others = &self.definition(kind)?.rpcs;
        check_new("RPC", &rpc.name, others.iter().map(|it| &it.name), MAX_MEMBERS)?;
        rpc.validate().map_err(|cause| invalid("RPC", &rpc.name, &cause))?;
        let id = RpcId::new(kind, others.len() as u16);
        Arc::make_mut(&mut self.0)[kind.index()].rpcs.push(rpc);
        Ok(id)
    }

    /// The kinds, in order.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = KindId> + use<> {
        (0..self.0.len() as u16).map(KindId)
    }

    /// A kind's variables, in order.
    pub fn variables(&self, kind: KindId) -> Result<impl ExactSizeIterator<Item = VariableId> + use<>> {
        Ok((0..self.definition(kind)?.variables.len() as u16).map(move |index| VariableId::new(kind, index)))
    }

    /// A kind's RPCs, in order.
    pub fn rpcs(&self, kind: KindId) -> Result<impl ExactSizeIterator<Item = RpcId> + use<>> {
        Ok((0..self.definition(kind)?.rpcs.len() as u16).map(move |index| RpcId::new(kind, index)))
    }

    /// The kind with this name.
    pub fn kind_id(&self, name: &str) -> Result<KindId> {
        self.kinds().find(|&id| self[id].name == name).ok_or_else(|| missing("the schema", "kind", name))
    }

    /// A kind's variable with this name.
    pub fn variable_id(&self, kind: KindId, name: &str) -> Result<VariableId> {
        let found = self.variables(kind)?.find(|&id| self[id].name == name);
        found.ok_or_else(|| missing(&format!("kind {:?}", self[kind].name), "variable", name))
    }

    /// A kind's RPC with this name.
    pub fn rpc_id(&self, kind: KindId, name: &str) -> Result<RpcId> {
        let found = self.rpcs(kind)?.find(|&id| self[id].name == name);
        found.ok_or_else(|| missing(&format!("kind {:?}", self[kind].name), "RPC", name))
    }

    /// The index of a kind's child pose with this name.
    pub fn child_index(&self, kind: KindId, name: &str) -> Result<usize> {
        let found = self.kind(kind)?.pose.children.iter().position(|child| child == name);
        found.ok_or_else(|| missing(&format!("kind {:?}", self[kind].name), "child pose", name))
    }

    /// A kind's settings.
    pub fn kind(&self, id: KindId) -> Result<&Kind> {
        Ok(&self.definition(id)?.kind)
    }

    /// A variable's settings.
    pub fn variable(&self, id: VariableId) -> Result<&Variable> {
        self.definition(id.kind())?.variables.get(id.index()).ok_or_else(|| unknown("variable", id.to_bits()))
    }

    /// An RPC's settings.
    pub fn rpc(&self, id: RpcId) -> Result<&Rpc> {
        self.definition(id.kind())?.rpcs.get(id.index()).ok_or_else(|| unknown("RPC", id.to_bits()))
    }

    pub(crate) fn definitions(&self) -> &[Definition] {
        &self.0
    }

    /// A variable that an entity of `kind` has.
    pub(crate) fn variable_of(&self, kind: KindId, id: VariableId) -> Result<&Variable> {
        let variable = self.variable(id)?;
        self.check_member(kind, id.kind(), &variable.name).map(|()| variable)
    }

    /// An RPC that an entity of `kind` has.
    pub(crate) fn rpc_of(&self, kind: KindId, id: RpcId) -> Result<&Rpc> {
        let rpc = self.rpc(id)?;
        self.check_member(kind, id.kind(), &rpc.name).map(|()| rpc)
    }

    fn check_member(&self, kind: KindId, home: KindId, name: &str) -> Result<()> {
        if kind == home {
            return Ok(());
        }
        let (kind, home) = (&self[kind].name, &self[home].name);
        Err(Error::InvalidSchema(format!("{name:?} belongs to kind {home:?}, and the entity is of kind {kind:?}")))
    }

    fn definition(&self, kind: KindId) -> Result<&Definition> {
        self.0.get(kind.index()).ok_or_else(|| unknown("kind", kind.0.into()))
    }
}

fn check_new<'a>(
    what: &str,
    name: &str,
    others: impl ExactSizeIterator<Item = &'a String>,
    limit: usize,
) -> Result<()> {
    let mut others = others;
    let fault = if others.len() == limit {
        format!("there can be only {limit} of these; merge some")
    } else if name.is_empty() || name.len() > MAX_NAME_BYTES || name.chars().any(char::is_control) {
        format!("a name needs 1 to {MAX_NAME_BYTES} bytes, and no control characters")
    } else if others.any(|other| other == name) {
        "the name is taken; give each its own".into()
    } else {
        return Ok(());
    };
    Err(invalid(what, truncate(name, MAX_NAME_BYTES), &fault))
}

fn invalid(what: &str, name: &str, cause: &dyn std::fmt::Display) -> Error {
    Error::InvalidSchema(format!("{what} {name:?}: {cause}"))
}

fn missing(place: &str, what: &str, name: &str) -> Error {
    Error::InvalidSchema(format!("{place} has no {what} called {:?}", truncate(name, MAX_NAME_BYTES)))
}

fn unknown(what: &str, number: u32) -> Error {
    Error::InvalidSchema(format!("the schema has no {what} with the id {number}; take ids from the schema in use"))
}

macro_rules! index {
    ($($id:ty => $output:ty, $get:ident;)*) => {$(
        impl Index<$id> for Schema {
            type Output = $output;

            fn index(&self, id: $id) -> &$output {
                self.$get(id).unwrap_or_else(|error| panic!("{error}"))
            }
        }
    )*};
}

index! {
    KindId => Kind, kind;
    VariableId => Variable, variable;
    RpcId => Rpc, rpc;
}
