//! A bad network on demand, between a loop and its sockets.

use std::collections::BTreeMap;

use super::conditions::Shaper;
use super::{Conditions, Owner};
use crate::base::{Seeded, Time};
use crate::link::{Path, SocketId, Transport};

/// The most packets that are held back in each direction. Further ones are dropped.
const MAX_HELD: usize = 65_536;

pub(super) enum Held {
    Packet(Vec<u8>),
    /// The closing of a socket, which must not overtake its packets.
    Closed,
}

/// One direction.
#[derive(Default)]
pub(super) struct DelayLine {
    shaper: Shaper,
    held: BTreeMap<(Time, u64), (Owner, Path, Held)>,
    serial: u64,
    /// For each socket that has something held, when the last of it is due.
    last_due: BTreeMap<SocketId, Time>,
}

impl DelayLine {
    pub(super) fn next_time(&self) -> Time {
        self.held.first_key_value().map_or(Time::NEVER, |(&(time, _), _)| time)
    }

    pub(super) fn take(&mut self, now: Time) -> Option<(Owner, Path, Held)> {
        let ((time, _), item) = self.held.first_entry().filter(|first| first.key().0 <= now)?.remove_entry();
        if self.last_due.get(&item.1.socket) == Some(&time) {
            self.last_due.remove(&item.1.socket);
        }
        Some(item)
    }

    pub(super) fn take_all_of(&mut self, owner: Owner) -> Vec<(Path, Held)> {
        let all = std::mem::take(&mut self.held).into_iter();
        let (taken, kept): (BTreeMap<_, _>, _) = all.partition(|(_, (held_for, ..))| *held_for == owner);
        self.held = kept;
        self.last_due.retain(|socket, _| self.held.values().any(|(_, path, _)| path.socket == *socket));
        taken.into_values().map(|(_, path, held)| (path, held)).collect()
    }

    fn hold(&mut self, time: Time, owner: Owner, path: &Path, item: Held) {
        let last = self.last_due.entry(path.socket).or_default();
        *last = time.max(*last);
        let in_order = path.transport == Transport::Tcp || matches!(item, Held::Closed);
        self.serial += 1;
        self.held.insert((if in_order { *last } else { time }, self.serial), (owner, *path, item));
    }
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    In,
    Out,
}

pub(super) struct Conditioner {
    pub(super) conditions: Conditions,
    random: Seeded,
    pub(super) incoming: DelayLine,
    pub(super) outgoing: DelayLine,
}

impl Conditioner {
    pub(super) fn new(seed: u64) -> Self {
        let (conditions, incoming, outgoing) = Default::default();
        Self { conditions, random: Seeded::new(seed), incoming, outgoing }
    }

    /// Whether it has been switched off, and holds nothing any more.
    pub(super) fn is_finished(&self) -> bool {
        self.conditions == Conditions::default() && self.incoming.held.is_empty() && self.outgoing.held.is_empty()
    }

    /// Holds a packet back, or with `None` the closing of its socket.
    pub(super) fn hold(
        &mut self,
        now: Time,
        direction: Direction,
        (owner, path): (Owner, &Path),
        packet: Option<&[u8]>,
    ) {
        let line = match direction {
            Direction::In => &mut self.incoming,
            Direction::Out => &mut self.outgoing,
        };
        let Some(packet) = packet else { return line.hold(now, owner, path, Held::Closed) };
        for time in line.shaper.arrivals(now, path.transport, packet.len(), &self.conditions, &mut self.random) {
            if line.held.len() < MAX_HELD {
                line.hold(time, owner, path, Held::Packet(packet.to_vec()));
            }
        }
    }
}
