//! Which slots each unacknowledged packet brought up to date.

use std::collections::VecDeque;
use std::ops::Range;

use crate::base::Tick;

/// Neighbouring slots in one packet. A packet of a hundred poses is usually a handful of these.
struct Run {
    packet: u64,
    tick: Tick,
    slots: Range<u32>,
}

#[derive(Default)]
pub(super) struct Ledger(VecDeque<Run>);

impl Ledger {
    #[inline]
    pub(super) fn record(&mut self, packet: u64, tick: Tick, slots: Range<u32>) {
        if !slots.is_empty() {
            self.0.push_back(Run { packet, tick, slots });
        }
    }

    /// The slots of one packet, with the tick that it held.
    pub(super) fn runs(&self, packet: u64) -> impl Iterator<Item = (Range<usize>, Tick)> {
        let runs = self.0.range(self.0.partition_point(|run| run.packet < packet)..);
        runs.take_while(move |run| run.packet == packet)
            .map(|run| (run.slots.start as usize..run.slots.end as usize, run.tick))
    }

    pub(super) fn forget_before(&mut self, packet: u64) {
        while self.0.front().is_some_and(|run| run.packet < packet) {
            self.0.pop_front();
        }
    }
}
