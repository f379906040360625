//! Writes to variables and buffered calls, and who names whom.

use std::collections::BTreeMap;

use super::{Call, Cell, Edit, Step, World, Writing};
use crate::base::{EntityId, Result};
use crate::schema::{Buffering, ById, Type, Value, VariableId, Writer};
use crate::wire::BitReader;

type References = BTreeMap<(EntityId, u32), u32>;

fn count(references: &mut References, holder: u32, value: Value, is_added: bool) {
    value.for_entities(&mut |named| {
        let times = references.entry((named, holder)).or_default();
        *times = if is_added { *times + 1 } else { *times - 1 };
        if *times == 0 {
            references.remove(&(named, holder));
        }
    });
}

fn follow(references: &mut References, holder: u32, of: &Type, step: &Step) {
    if of.has_entities() {
        count(references, holder, step.old, false);
        count(references, holder, step.new, true);
    }
}

impl World {
    pub(crate) fn cell(&self, entity: EntityId, id: VariableId) -> Result<(&Cell, &Type)> {
        let index = self.find(entity)?;
        let variable = self.schema.variable_of(self.at(index).kind, id)?;
        Ok((&self.details(index).variables.0[id.index()], &variable.value_type))
    }

    /// The server's own write, which binds the entity's owner too.
    pub(crate) fn edit(&mut self, entity: EntityId, id: VariableId, edit: Edit) -> Result<()> {
        let index = self.find(entity)?;
        let entity = &self.entities[index as usize];
        let variable = self.schema.variable_of(entity.kind, id)?;
        let details = &mut self.details[index as usize];
        let tell = &mut |step: Step| follow(&mut self.references, index, &variable.value_type, &step);
        let changed =
            details.variables.edit((id.index(), variable), edit, (details.version + 1, &mut self.workspace), tell)?;
        if variable.writer == Writer::Owner && entity.owner.is_some() {
            self.overrule(index, id);
        } else if changed {
            self.touch(index);
        }
        Ok(())
    }

    /// Makes an owner's write, as it comes in `bits`.
    pub(crate) fn accept_write(
        &mut self,
        (index, id): (u32, VariableId),
        bits: &mut BitReader,
        tell: &mut dyn FnMut(Step),
    ) -> Result<()> {
        let of = &self.schema[id].value_type;
        let details = &mut self.details[index as usize];
        let tell = &mut |step: Step| {
            follow(&mut self.references, index, of, &step);
            tell(step);
        };
        let mut writing = Writing { version: details.version + 1, room: details.variables.room(id.index()), tell };
        details.variables.0[id.index()].check(of, bits, writing.room, &mut self.workspace)?;
        let outcome = details.variables.0[id.index()].read(of, (bits, &ById), &mut self.workspace.flat, &mut writing);
        if outcome? {
            self.touch(index);
        }
        Ok(())
    }

    /// Has the owner sent the server's value of a variable, and drops its writes from before.
    pub(crate) fn overrule(&mut self, index: u32, id: VariableId) {
        self.details[index as usize].variables.0[id.index()].epoch = self.touch(index);
    }

    pub(crate) fn has_references(&self) -> bool {
        !self.references.is_empty()
    }

    /// The entities whose variables name this one.
    pub(crate) fn referrers(&self, named: EntityId) -> impl Iterator<Item = u32> {
        self.references.range((named, 0)..=(named, u32::MAX)).map(|(&(_, holder), _)| holder)
    }

    pub(super) fn count_references(&mut self, index: u32, is_added: bool) {
        let declared = &self.schema.definitions()[self.entities[index as usize].kind.index()].variables;
        for (cell, variable) in self.details[index as usize].variables.0.iter().zip(declared) {
            if variable.value_type.has_entities() {
                count(&mut self.references, index, cell.value(), is_added);
            }
        }
    }

    /// The calls that an entity keeps, oldest first.
    pub(crate) fn calls(&self, index: u32) -> impl Iterator<Item = Call<'_>> {
        self.details(index).calls.iter().flat_map(|calls| calls.iter())
    }

    pub(crate) fn check_buffer(&mut self, index: u32, call: &Call, buffering: Buffering) -> Result<()> {
        self.details[index as usize].calls.get_or_insert_default().check_room(call, buffering)
    }

    pub(crate) fn buffer(&mut self, index: u32, call: &Call, buffering: Buffering) {
        self.details[index as usize].calls.get_or_insert_default().push(call, buffering);
        self.buffering.insert(index);
    }

    /// Forgets kept calls, of one entity or of all, and returns how many.
    pub(crate) fn unbuffer(&mut self, index: Option<u32>, is_meant: impl Fn(&Call) -> bool) -> usize {
        let entities = self.buffering.range(index.unwrap_or(0)..=index.unwrap_or(u32::MAX));
        entities
            .map(|&index| self.details[index as usize].calls.as_mut().map_or(0, |calls| calls.remove(&is_meant)))
            .sum()
    }
}
