//! Reading and writing variables.

use super::Server;
use crate::base::{EntityId, Result};
use crate::schema::{Value, VariableId};
use crate::world::Edit;

impl Server {
    /// A variable's value, rounded as its type says: exactly what the clients get.
    pub fn variable(&self, entity: EntityId, variable: VariableId) -> Result<Value<'_>> {
        Ok(self.world.cell(entity, variable)?.0.value())
    }

    /// A list's item at an index, or a dictionary's at a key, if there is one.
    pub fn item<'a>(
        &self,
        entity: EntityId,
        variable: VariableId,
        key: impl Into<Value<'a>>,
    ) -> Result<Option<Value<'_>>> {
        let (cell, of) = self.world.cell(entity, variable)?;
        cell.item(of, key.into())
    }

    /// Gives a variable a value. If it is one that the entity's owner writes, that peer's writes on their way are dropped.
    pub fn set_variable<'a>(
        &mut self,
        entity: EntityId,
        variable: VariableId,
        value: impl Into<Value<'a>>,
    ) -> Result<()> {
        self.edit_variable(entity, variable, Edit::Set(value.into()))
    }

    /// Changes a part of a list or a dictionary, or any variable as a whole.
    pub fn edit_variable(&mut self, entity: EntityId, variable: VariableId, edit: Edit) -> Result<()> {
        self.world.edit(entity, variable, edit)
    }
}
