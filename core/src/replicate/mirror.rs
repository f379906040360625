//! A client's copy of its view.

use std::collections::BTreeMap;

use super::history::History;
use super::ledger::{Ledger, Run};
use super::moves::{MAX_MOVE_BITS, write_move};
use super::pose_codec::{read_difference, read_whole};
use super::updates::UpdateReader;
use super::{Control, MAX_VIEW};
use crate::base::{EntityId, Error, MapId, PeerId, Result, Tick};
use crate::link::StateSource;
use crate::wire::{BitWriter, Malformed, prefetch};
use crate::world::{MapConfig, Pose, Quantised, Quantiser, State};

/// What the game is told.
pub(crate) enum Change {
    MapEntered { map: MapId, avatar: EntityId },
    MapLeft { map: MapId },
    Entered { entity: EntityId, owner: Option<PeerId>, pose: Pose, tick: Tick },
    Moved { entity: EntityId, pose: Pose, tick: Tick },
    Left { entity: EntityId },
}

/// A slot takes updates whether or not an entity is bound to it, since an update can overtake its spawn.
#[derive(Clone, Copy)]
struct Slot {
    entity: Option<EntityId>,
    owner: Option<PeerId>,
    /// The newest tick that has been heard for this slot, and when the entity took the pose that it had then.
    tick: Tick,
    taken: Tick,
    pose: Quantised,
}

/// An entity that this client moves. Its clock is the count of the client's flushes.
struct Owned {
    slot: u32,
    /// The `taken` of the last pose that the server imposed.
    epoch: Tick,
    changed: Tick,
    acknowledged: Tick,
}

struct Place {
    map: MapId,
    avatar: EntityId,
    config: MapConfig,
    quantiser: Quantiser,
}

pub(crate) struct Mirror {
    peer: PeerId,
    tick_rate: u32,
    place: Option<Place>,
    slots: Vec<Slot>,
    moved: Vec<u32>,
    index: BTreeMap<EntityId, u32>,
    /// Sorted by slot.
    owned: Vec<Owned>,
    flushes: Tick,
    /// The places in `owned` that this flush has yet to write.
    unwritten: std::ops::Range<usize>,
    ledger: Ledger,
    newest: Tick,
    pub(crate) pose_updates: u64,
    history: History,
}

impl Mirror {
    pub(crate) fn new(peer: PeerId, tick_rate: u32) -> Self {
        Self {
            peer,
            tick_rate,
            place: None,
            slots: Vec::new(),
            moved: Vec::new(),
            index: BTreeMap::new(),
            owned: Vec::new(),
            flushes: Tick(0),
            unwritten: 0..0,
            ledger: Ledger::default(),
            newest: Tick(0),
            pose_updates: 0,
            history: History::default(),
        }
    }

    pub(crate) fn peer(&self) -> PeerId {
        self.peer
    }

    pub(crate) fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    pub(crate) fn tick(&self) -> Tick {
        self.newest
    }

    pub(crate) fn place(&self) -> Option<(MapId, EntityId, MapConfig)> {
        self.place.as_ref().map(|place| (place.map, place.avatar, place.config))
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = EntityId> {
        self.index.keys().copied()
    }

    pub(crate) fn owner(&self, entity: EntityId) -> Result<Option<PeerId>> {
        Ok(self.slots[self.find(entity)?.0 as usize].owner)
    }

    pub(crate) fn pose(&self, entity: EntityId) -> Result<Pose> {
        let (slot, quantiser) = self.find(entity)?;
        Ok(quantiser.restore(&self.slots[slot as usize].pose))
    }

    pub(crate) fn set_pose(&mut self, entity: EntityId, pose: &Pose) -> Result<()> {
        let (slot, quantiser) = self.find(entity)?;
        let owned = self.find_owned(slot).map_err(|_| Error::NotOwner(entity))?;
        let pose = quantiser.quantise(pose)?;
        if std::mem::replace(&mut self.slots[slot as usize].pose, pose) != pose {
            self.owned[owned].changed = self.flushes.next();
        }
        Ok(())
    }

    pub(crate) fn on_control(&mut self, control: Control, tell: &mut impl FnMut(Change)) -> Result<(), Malformed> {
        match control {
            Control::EnterMap { map, avatar, config } => {
                self.leave_map(tell);
                self.place = Some(Place { map, avatar, config, quantiser: Quantiser::new(&config, self.tick_rate) });
                tell(Change::MapEntered { map, avatar });
            }
            Control::LeaveMap => self.leave_map(tell),
            Control::Spawn { slot, entity, owner, tick, state } => tell(self.bind(slot, entity, owner, tick, &state)?),
            Control::Despawn { slot } => {
                let entity = self.slots.get_mut(slot as usize).and_then(|slot| slot.entity.take()).ok_or(Malformed)?;
                self.index.remove(&entity);
                self.owned.retain(|owned| owned.slot != slot);
                tell(Change::Left { entity });
            }
        }
        Ok(())
    }

    /// Applies a state frame, and says whether all of it was kept. One that is very late has lost its baselines.
    pub(crate) fn on_state(&mut self, frame: &[u8], tell: &mut impl FnMut(Change)) -> Result<bool, Malformed> {
        let reader = UpdateReader::new(frame)?;
        let tick = reader.tick;
        if !self.history.open(tick) {
            return Ok(false);
        }
        if self.history.count(tick) > MAX_VIEW {
            return Err(Malformed);
        }
        self.newest = self.newest.max(tick);
        self.moved.clear();
        prefetch(&self.slots[..]);
        let kept = self.decode(reader)?;

        // Apart from the decoding, so that the square roots and divisions of many poses overlap.
        let Some(Place { quantiser, .. }) = self.place else { return Ok(kept) };
        for &index in &self.moved {
            let slot = &self.slots[index as usize];
            let Some(entity) = slot.entity else { continue };
            if slot.owner == Some(self.peer)
                && let Ok(owned) = self.find_owned(index)
            {
                self.owned[owned] = Owned::new(index, slot.taken, self.flushes);
            }
            tell(Change::Moved { entity, pose: quantiser.restore(&slot.pose), tick });
        }
        Ok(kept)
    }

    /// Brings the slots up to date, and lists those that have a new pose in `moved`.
    #[inline(never)]
    fn decode(&mut self, mut reader: UpdateReader) -> Result<bool, Malformed> {
        let tick = reader.tick;
        while let Some((index, baseline)) = reader.next_record()? {
            let state = match baseline.map(|baseline| self.history.get(baseline, index)) {
                Some(Some(baseline)) => read_difference(&mut reader.bits, baseline, tick)?,
                Some(None) => return Ok(false),
                None => {
                    let mut rest = reader.bits.clone();
                    let state = read_whole(&mut rest, tick)?;
                    reader.bits = rest;
                    state
                }
            };
            if reader.is_kept() {
                self.history.add(tick, index, &state);
            }
            self.pose_updates += 1;

            let slot = self.slot(index);
            if tick > slot.tick {
                slot.tick = tick;
                // An update is repeated until its ack arrives, and the game hears of it once.
                if std::mem::replace(&mut slot.taken, state.taken) != state.taken || slot.entity.is_none() {
                    slot.pose = state.pose;
                    self.moved.push(index);
                }
            }
        }
        Ok(true)
    }

    pub(crate) fn on_acknowledged(&mut self, packet: u64) {
        self.ledger.acknowledge(packet);
    }

    /// Comes before the connection's flush takes this as its source of state.
    pub(crate) fn begin_flush(&mut self, first_unresolved: u64) {
        self.ledger.settle(first_unresolved, |run| {
            if let Ok(place) = self.owned.binary_search_by_key(&run.slots.start, |owned| owned.slot) {
                self.owned[place].acknowledged = self.owned[place].acknowledged.max(run.tick);
            }
        });
        self.flushes = self.flushes.next();
        self.unwritten = 0..self.owned.len();
    }

    fn bind(
        &mut self,
        index: u32,
        entity: EntityId,
        owner: Option<PeerId>,
        tick: Tick,
        state: &State,
    ) -> Result<Change, Malformed> {
        let quantiser = self.place.as_ref().ok_or(Malformed)?.quantiser;
        if self.slot(index).entity.is_some() || self.index.insert(entity, index).is_some() {
            return Err(Malformed);
        }
        let slot = self.slot(index);
        (slot.entity, slot.owner) = (Some(entity), owner);
        if tick >= slot.tick {
            (slot.tick, slot.taken, slot.pose) = (tick, state.taken, state.pose);
        }
        let Slot { tick, taken, pose, .. } = *slot;
        if let (true, Err(place)) = (owner == Some(self.peer), self.find_owned(index)) {
            self.owned.insert(place, Owned::new(index, taken, self.flushes));
        }
        self.newest = self.newest.max(tick);
        Ok(Change::Entered { entity, owner, pose: quantiser.restore(&pose), tick })
    }

    fn leave_map(&mut self, tell: &mut impl FnMut(Change)) {
        for (entity, slot) in std::mem::take(&mut self.index) {
            self.slots[slot as usize].entity = None;
            tell(Change::Left { entity });
        }
        self.owned.clear();
        if let Some(Place { map, .. }) = self.place.take() {
            tell(Change::MapLeft { map });
        }
    }

    #[inline]
    fn slot(&mut self, index: u32) -> &mut Slot {
        if self.slots.len() <= index as usize {
            let empty = Slot { entity: None, owner: None, tick: Tick(0), taken: Tick(0), pose: Quantised::ZERO };
            self.slots.resize(index as usize + 1, empty);
        }
        &mut self.slots[index as usize]
    }

    fn find(&self, entity: EntityId) -> Result<(u32, Quantiser)> {
        // The avatar is asked for every tick, and is usually the first that the client owns.
        let own = self
            .owned
            .first()
            .map(|owned| &owned.slot)
            .filter(|&&slot| self.slots[slot as usize].entity == Some(entity));
        let found = own.or_else(|| self.index.get(&entity)).zip(self.place.as_ref());
        found.map(|(&slot, place)| (slot, place.quantiser)).ok_or(Error::UnknownEntity(entity))
    }

    fn find_owned(&self, slot: u32) -> Result<usize, usize> {
        self.owned.binary_search_by_key(&slot, |owned| owned.slot)
    }
}

impl Owned {
    fn new(slot: u32, epoch: Tick, flushes: Tick) -> Self {
        Self { slot, epoch, changed: flushes, acknowledged: flushes }
    }

    fn is_owed(&self) -> bool {
        self.changed > self.acknowledged
    }
}

impl StateSource for Mirror {
    fn has_more(&self) -> bool {
        self.owned[self.unwritten.clone()].iter().any(Owned::is_owed)
    }

    fn write(&mut self, number: u64, room: &mut [u8]) -> usize {
        let mut out = BitWriter::new(room);
        while out.remaining() >= MAX_MOVE_BITS
            && let Some(place) = self.unwritten.next()
        {
            let owned = &self.owned[place];
            if let (true, Slot { entity: Some(entity), pose, .. }) = (owned.is_owed(), &self.slots[owned.slot as usize])
            {
                write_move(&mut out, *entity, owned.epoch, pose);
                let slots = owned.slot..owned.slot + 1;
                self.ledger.record(&Run { packet: number, tick: self.flushes, slots, is_kept: false, is_key: false });
            }
        }
        out.position().div_ceil(8)
    }
}
