//! Writes and calls.

use tickwire::*;

use crate::calls::{Call, any_target};
use crate::game::Game;
use crate::model::State;
use crate::rules::{RPCS, VARIABLES};
use crate::tally::{count, trace, variant};

impl Game {
    pub(super) fn write(&mut self) -> Option<()> {
        let id = self.some_entity()?;
        let State { kind, ref values, .. } = *self.model.state(id);
        let index = self.dice.favour(&mut self.last_variable, (0..values.len()).collect())?;
        // A burst outruns the journal of a collection.
        for _ in 0..[1, 1, 1, 1, 2, 3, 3, 40][self.dice.below(8)] {
            let now = self.model.state(id).values[index].clone();
            let write = self.author().write(&VARIABLES[index].value_type, &now);
            write.as_edit(|edit| server!(self.edit_variable(id, VariableId::new(kind, index as u16), edit)));
            self.model.entity(id).state.values[index].write(&write);
            self.model.observe_only(&[id]);
            count(format!("server wrote {}", variant(&write)));
        }
        Some(())
    }

    pub(super) fn call(&mut self) -> Option<()> {
        let (entity, peer) = (self.some_entity()?, self.some_peer()?);
        let State { kind, owner, .. } = *self.model.state(entity);
        let (rpc, named) =
            (RpcId::new(kind, self.dice.below(RPCS.len()) as u16), self.dice.pick(self.model.find(|_| true)));
        let call = Call { serial: self.dice.serial(), entity, rpc, sender: None, named };
        let target = Some(any_target(&mut self.dice, peer)).filter(|&it| it != Target::Owner || owner.is_some())?;
        trace(format_args!("server.call({call:?}, {target:?})"));
        match self.net[self.server].call(entity, rpc, target, &call.arguments()) {
            Ok(()) => self.model.call(call, target, &[]),
            Err(Error::NotSeen { peer, .. }) if !self.model.must_see(peer, entity) => count("not seen"),
            Err(error) => panic!("{call:?} failed: {error}"),
        }
        Some(())
    }

    pub(super) fn remove_buffered(&mut self) -> Option<()> {
        let buffering = self.model.entities.values().flat_map(|it| &it.buffered);
        let Call { entity, rpc, .. } = *self.dice.pick(buffering)?;
        let rpc = self.dice.one_in(2).then_some(rpc);
        let removed = server!(self.remove_buffered(entity, rpc));
        self.unbuffer(removed, |call| call.entity == entity && rpc.is_none_or(|rpc| rpc == call.rpc))
    }

    pub(super) fn remove_buffered_from(&mut self) -> Option<()> {
        let sender = self.dice.pick(self.model.entities.values().flat_map(|it| &it.buffered))?.sender;
        let removed = self.net[self.server].remove_buffered_from(sender);
        self.unbuffer(removed, |call| call.sender == sender)
    }

    fn unbuffer(&mut self, removed: usize, is_meant: impl Fn(&Call) -> bool) -> Option<()> {
        let all = self.model.find(|_| true).into_iter();
        assert_eq!(
            removed,
            all.map(|id| self.model.entity(id).buffered.extract_if(.., |it| is_meant(it)).count()).sum::<usize>()
        );
        Some(())
    }
}
