//! Which calls each peer has to get, which it may, and in what order.

use std::collections::{BTreeMap, BTreeSet};

use tickwire::*;

use crate::dice::Dice;
use crate::game::Game;
use crate::model::Model;
use crate::rules::{ORDERED, RPCS};
use crate::tally::{count, count_if, variant};

/// With more than this waiting for a peer, neither a client's call nor a change of parent takes a spawn along to it.
const CONGESTED_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub serial: u32,
    pub entity: EntityId,
    pub rpc: RpcId,
    pub sender: Option<PeerId>,
    pub named: Option<EntityId>,
}

impl Call {
    pub fn read(entity: EntityId, rpc: RpcId, sender: Option<PeerId>, arguments: Values) -> Self {
        Self {
            serial: arguments.get(0).as_int().unwrap() as u32,
            entity,
            rpc,
            sender,
            named: arguments.get(1).as_entity(),
        }
    }

    pub fn arguments(&self) -> [Value<'static>; 2] {
        [self.serial.into(), self.named.into()]
    }

    pub fn declared(&self) -> &'static Rpc {
        &RPCS[self.rpc.index()]
    }

    /// Whether it is `truth`, perhaps with its entity argument hidden.
    pub fn is_copy_of(&self, truth: &Self) -> bool {
        *self == *truth || *self == Self { named: None, ..*truth }
    }

    fn is_ordered(&self) -> bool {
        [Channel::RELIABLE, ORDERED].contains(&self.declared().channel)
    }

    fn is_reliable(&self) -> bool {
        self.declared().channel != Channel::UNRELIABLE
    }
}

pub fn any_target(dice: &mut Dice, peer: PeerId) -> Target {
    [Target::All, Target::All, Target::Others, Target::AllBut(peer), Target::Owner, Target::Peer(peer)][dice.below(6)]
}

#[derive(Debug)]
struct Due {
    call: Call,
    /// Whether the peer has to have seen the entity, and whether it may and has to have seen the argument.
    is_sure: bool,
    may_name: bool,
    must_name: bool,
}

/// The calls on their way to a peer.
#[derive(Default)]
pub struct Inbox {
    due: Vec<Due>,
    /// Those that a later one on their ordered channel has shown to be lost.
    passed: Vec<Due>,
    /// Buffered calls that were not for the peer when they were made, or that the model cannot tell were.
    pub excused: BTreeSet<u32>,
    pub doubtful: BTreeSet<u32>,
}

impl Inbox {
    /// Ticks off a call that has come, and says whether it was on its way. If not, it can only be a replay.
    pub fn take(&mut self, call: &Call) -> bool {
        let Some(place) = self.due.iter().position(|due| due.call.serial == call.serial) else { return false };
        let (due, channel) = (self.due.remove(place), call.declared().channel);
        assert!(call.is_copy_of(&due.call), "{call:?} came for {due:?}");
        assert!(call.named.is_none() || due.may_name, "secrecy: {call:?} names a hidden entity");
        assert!(call.named.is_some() || !due.must_name || channel != Channel::RELIABLE, "{due:?} lost its argument");
        count_if(call.named != due.call.named, "hidden argument");
        for earlier in self.due.extract_if(..place, |it| call.is_ordered() && it.call.declared().channel == channel) {
            assert!(!earlier.is_sure || channel != Channel::RELIABLE, "{call:?} has overtaken {earlier:?}");
            self.passed.push(earlier);
        }
        true
    }

    /// All that was sure to come has, but for calls off channel 0 that the client counts as `dropped`.
    pub fn check_drained(&self, dropped: u64) -> Result<(), String> {
        let missing = self.due.iter().chain(&self.passed);
        let (main, side): (Vec<_>, Vec<_>) = missing.partition(|due| due.call.declared().channel == Channel::RELIABLE);
        if let Some(due) = main.iter().find(|due| due.is_sure) {
            return Err(format!("{due:?} never came"));
        }
        let lost = side.iter().filter(|due| due.is_sure && due.call.is_reliable()).count();
        count_if(dropped > 0, "dropped call");
        let is_counted = (lost..=side.len()).contains(&(dropped as usize));
        is_counted.then_some(()).ok_or_else(|| format!("it counts {dropped} dropped calls, and lacks {side:?}"))
    }
}

/// The calls on their way from a peer.
#[derive(Default)]
pub struct Outbox {
    pub sent: BTreeMap<u32, (Call, Target)>,
    pub denied: usize,
    newest: BTreeMap<Channel, u32>,
}

impl Outbox {
    pub fn take(&mut self, call: Call, target: Target) {
        assert_eq!(
            self.sent.remove(&call.serial),
            Some((call, target)),
            "the server got a call that was not on its way"
        );
        let before = self.newest.insert(call.declared().channel, call.serial);
        assert!(!call.is_ordered() || before < Some(call.serial), "the server got {call:?} after {before:?}");
    }

    pub fn check_drained(&self) -> Result<(), String> {
        let lost = self.sent.values().filter(|(call, _)| call.is_reliable()).count();
        let is_counted = (lost..=self.sent.len()).contains(&self.denied);
        is_counted
            .then_some(())
            .ok_or_else(|| format!("{} calls were denied, and {:?} never ran", self.denied, self.sent))
    }
}

impl Game {
    pub fn congested(&self) -> Vec<PeerId> {
        let server = &self.net[self.server];
        server.peers().filter(|&peer| server.peer_stats(peer).unwrap().queued_bytes > CONGESTED_BYTES).collect()
    }
}

impl Model {
    /// A call that the server has made or taken. It takes no spawn along to the `congested` peers.
    pub fn call(&mut self, call: Call, target: Target, congested: &[PeerId]) {
        count(format!("{} called {}", if call.sender.is_some() { "client" } else { "server" }, variant(&target)));
        let is_for_many = matches!(target, Target::All | Target::Others | Target::AllBut(_));
        let buffering = if is_for_many { call.declared().buffer } else { Buffering::Off };
        for id in self.present() {
            if !self.may_see(id, call.entity) {
                continue;
            }
            let is_for_peer = match target {
                Target::All => true,
                Target::Others => call.sender != Some(id),
                Target::AllBut(other) => other != id,
                Target::Owner => self.state(call.entity).owner == Some(id),
                other => other == Target::Peer(id),
            };
            let must_have = |entity| {
                self.must_see(id, entity)
                    && (!congested.contains(&id) || self.peers[&id].surely_in_view.contains(&entity))
            };
            let is_sure = must_have(call.entity);
            let may_name = call.named.is_some_and(|named| self.may_see(id, named));
            let must_name = call.named.is_some_and(must_have);
            let bound: Vec<_> = self.lineage(call.entity).filter(|_| is_for_peer && is_sure).collect();
            let peer = self.peer(id);
            peer.surely_in_view.extend(bound);
            match (is_for_peer, buffering != Buffering::Off) {
                (false, false) => {}
                (false, true) => _ = peer.inbox.excused.insert(call.serial),
                (true, true) if !is_sure => _ = peer.inbox.doubtful.insert(call.serial),
                (true, _) => peer.inbox.due.push(Due { call, is_sure, may_name, must_name }),
            }
        }
        if buffering != Buffering::Off {
            let buffered = &mut self.entity(call.entity).buffered;
            buffered.push(call);
            let same: Vec<_> = (0..buffered.len()).filter(|&place| buffered[place].rpc == call.rpc).collect();
            if matches!(buffering, Buffering::Last(most) if same.len() > most as usize) {
                buffered.remove(same[0]);
            }
            self.observe_only(&[call.entity]);
        }
    }
}
