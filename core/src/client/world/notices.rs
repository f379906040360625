//! Acting on what the server sends.

use super::batches::BySlot;
use super::{LocalWorld, Place, Sink, Turns};
use crate::base::{Channel, Denial, EntityId, PeerAction, PeerId, Tick};
use crate::client::ClientEvent;
use crate::lockstep::{Follower, Uplink};
use crate::replicate::{CLAIM_EPOCH, CallHeader, Letter, Move, Notice, RosterLine, Update, next_variable, read_slot};
use crate::schema::{ById, Readers, RpcId, SyncMode, Type, VariableId, Writer};
use crate::wire::{BitReader, Malformed};
use crate::world::{Cell, MAX_DEPTH, Step, Writing};

/// More than a server has.
const MAX_ROSTER: usize = 1 << 16;

pub(super) fn raise_changed(entity: EntityId, variable: VariableId, tick: Tick, step: Step, sink: &mut Sink) {
    let (key, old, new) = Default::default();
    let event = ClientEvent::Changed { entity, variable, change: step.change, key, old, new, tick };
    sink.push_built(event, |payload| step.store(payload));
}

impl LocalWorld {
    /// Raises one of the game's messages, or holds it behind a call that waits. The limit is that of a reliable channel.
    #[inline]
    pub(in crate::client) fn on_message(
        &mut self,
        (channel, limit): (Channel, Option<usize>),
        bytes: &[u8],
        sink: &mut Sink,
    ) -> Result<(), Malformed> {
        if self.gate.blocks(channel) {
            return self.gate.hold(Letter { channel, is_control: false, bytes }, 0, limit);
        }
        sink.1.push_with(sink.0, ClientEvent::Message { channel, data: &[] }, bytes);
        Ok(())
    }

    /// Acts on a notice, or holds it until the batch that it has overtaken has come.
    pub(in crate::client) fn on_notice(
        &mut self,
        (channel, limit): (Channel, Option<usize>),
        bytes: &[u8],
        sink: &mut Sink,
    ) -> Result<(), Malformed> {
        let rest = &mut BitReader::new(bytes);
        let notice = Notice::read(rest)?;
        match &notice {
            _ if channel == Channel::RELIABLE => {}
            Notice::Call(header) if header.after > self.batches || self.gate.blocks(channel) => {
                return self.gate.hold(Letter { channel, is_control: true, bytes }, header.after, limit);
            }
            Notice::Call(_) | Notice::Stream(_) | Notice::Truth { .. } => {}
            _ => return Err(Malformed),
        }
        self.apply(notice, rest, sink)?;
        while let Some(held) = self.gate.release(self.batches) {
            let Letter { channel, is_control, bytes } = held.letter();
            if is_control {
                let rest = &mut BitReader::new(bytes);
                self.apply(Notice::read(rest)?, rest, sink)?;
            } else {
                sink.1.push_with(sink.0, ClientEvent::Message { channel, data: &[] }, bytes);
            }
        }
        Ok(())
    }

    pub(in crate::client) fn on_state(&mut self, frame: &[u8], sink: &mut Sink) -> Result<bool, Malformed> {
        let kept = self.mirror.on_state(frame, &self.quantisers, |Update { slot, pose, is_teleport }| {
            sink.push(ClientEvent::Moved {
                entity: slot.entity,
                pose,
                tick: slot.tick,
                time: slot.state.time(),
                is_teleport,
            });
        })?;
        self.heard = kept;
        Ok(kept.is_some())
    }

    /// `bits` is what follows the notice in its message.
    fn apply(&mut self, notice: Notice, bits: &mut BitReader, sink: &mut Sink) -> Result<(), Malformed> {
        match notice {
            Notice::EnterMap(map, has_player, config) => {
                self.leave_map(sink);
                sink.1.push_with(sink.0, ClientEvent::MapEntered { map, name: "", has_player }, config.name.as_bytes());
                if let Some(config) = config.lockstep {
                    let (follower, uplink) =
                        (Follower::new(config, self.tick_rate), Uplink::new(self.now, self.visits, self.tick_rate));
                    self.turns = Some(Box::new(Turns { follower, uplink, is_present: true }));
                }
                self.place = Some(Place { map, config, is_ready: false });
            }
            Notice::LeaveMap => self.leave_map(sink),
            Notice::Batch(tick) => self.on_batch(tick, bits, sink)?,
            Notice::Answer { entity, action, denial } => self.on_answer(entity, action, denial, sink),
            Notice::Roster(peer, line) => self.on_roster(peer, line, sink)?,
            Notice::Call(header) => self.on_call(header, bits, sink)?,
            Notice::Stream(tick) => self.on_stream(tick, bits, sink)?,
            Notice::Truth { entity, tick, received, state } => {
                self.on_truth((entity, tick, received), &state, bits, sink)?
            }
        }
        Ok(())
    }

    fn leave_map(&mut self, sink: &mut Sink) {
        self.visits += 1;
        self.turns.iter_mut().for_each(|turns| turns.is_present = false);
        let depth =
            |entity| std::iter::successors(Some(entity), |&it| self.get(it).ok()?.parent).take(MAX_DEPTH).count();
        let mut leaving: Vec<_> =
            self.entities.ids().map(|entity| (std::cmp::Reverse(depth(entity)), entity)).collect();
        leaving.sort_unstable();
        leaving.into_iter().for_each(|(_, entity)| self.remove(entity, sink));
        if let Some(Place { map, .. }) = self.place.take() {
            sink.push(ClientEvent::MapLeft { map });
        }
    }

    fn on_answer(&mut self, entity: Option<EntityId>, action: PeerAction, denial: Option<Denial>, sink: &mut Sink) {
        if let Some(denial) = denial {
            sink.push(ClientEvent::Denied { entity, action, denial });
        }
        let Some((entity, replica)) = entity.and_then(|entity| Some((entity, self.entities.get_mut(entity)?))) else {
            return;
        };
        match action {
            PeerAction::Spawn if replica.slot.is_none() => return self.remove(entity, sink),
            PeerAction::Request => replica.is_claiming = false,
            PeerAction::Give => replica.is_giving = false,
            PeerAction::Parent => {}
            _ => return,
        }
        let (kind, is_steered) = (replica.kind, replica.epoch != 0);
        let epoch = if replica.is_giving { CLAIM_EPOCH } else { replica.epoch };
        match self.steering.remove(entity) {
            // The last pose that went with the request may have arrived after later ones.
            Some(own) if is_steered => self.steering.set(Move { epoch, ..own }, kind),
            Some(_) => self.stop_steering(entity, sink),
            None => {}
        }
    }

    fn on_roster(&mut self, peer: PeerId, line: Option<RosterLine>, sink: &mut Sink) -> Result<(), Malformed> {
        let Some(line) = line else {
            return self.roster.remove(&peer).map(|_| sink.push(ClientEvent::RosterLeft { peer })).ok_or(Malformed);
        };
        let RosterLine { map, is_ready, .. } = line;
        let event = match self.roster.contains_key(&peer) {
            true => ClientEvent::RosterChanged { peer, map, is_ready, data: &[] },
            false => ClientEvent::RosterJoined { peer, map, is_ready, data: &[] },
        };
        sink.1.push_with(sink.0, event, &line.data);
        self.roster.insert(peer, line);
        if self.roster.len() > MAX_ROSTER { Err(Malformed) } else { Ok(()) }
    }

    fn on_call(&mut self, header: CallHeader, bits: &mut BitReader, sink: &mut Sink) -> Result<(), Malformed> {
        let CallHeader { after, slot, rpc, sender, tick } = header;
        // Off channel 0 a call can come after its entity has left, and after another has taken the slot.
        let slots = BySlot { mirror: &self.mirror, newest: (after > 0).then_some((after, &self.entities)) };
        let Some((entity, replica)) = slots.entity(slot).and_then(|entity| Some((entity, self.entities.get(entity)?)))
        else {
            self.calls_dropped += 1;
            return Ok(());
        };
        let (rpc, flat) = (RpcId::new(replica.kind, rpc), &mut self.workspace.flat);
        flat.clear();
        Type::read_each(&self.schema.rpc(rpc).map_err(|_| Malformed)?.parameters, bits, &slots, flat)?;
        let event = ClientEvent::Called { entity, rpc, sender, tick, arguments: Default::default() };
        sink.1.push_with(sink.0, event, flat);
        Ok(())
    }

    fn on_stream(&mut self, tick: Tick, bits: &mut BitReader, sink: &mut Sink) -> Result<(), Malformed> {
        while !bits.is_at_padding() && bits.flag()? {
            let (slot, len) = (read_slot(bits)?, bits.narrow()?);
            let record = &mut bits.clone();
            bits.skip(len)?;
            let Some(entity) = self.mirror.slot(slot).map(|slot| slot.entity) else { continue };
            let Some(replica) = self.entities.get_mut(entity).filter(|replica| tick >= replica.stream_tick) else {
                continue;
            };
            replica.stream_tick = Tick(tick.0.saturating_add(1));
            let (declared, mut next) = (&self.schema.definitions()[replica.kind.index()].variables, 0);
            let is_owner = replica.standing.owner == Some(self.peer);
            while let Some(index) = next_variable(record, &mut next, declared.len())? {
                let (variable, flat) = (&declared[index], &mut self.workspace.flat);
                // It may have been sent before the entity changed owners.
                let is_for_us =
                    if is_owner { variable.writer == Writer::Server } else { variable.readers == Readers::All };
                if variable.sync != SyncMode::Unreliable || !is_for_us {
                    Cell::skip_whole(&variable.value_type, (record, &ById), flat)?;
                    continue;
                }
                let id = VariableId::new(replica.kind, index as u16);
                let tell = &mut |step: Step| raise_changed(entity, id, tick, step, sink);
                let writing = &mut Writing::received(tell);
                replica.variables.0[index]
                    .read(&variable.value_type, (record, &ById), flat, writing)
                    .map_err(|_| Malformed)?;
            }
        }
        Ok(())
    }
}
