//! The 32-byte message of the workloads, and a ledger of which ones arrived.

use anyhow::{Context, Result, ensure};
use tickwire::Tick;

use crate::link::Seat;
use crate::plan::Plan;

/// The size of every message.
pub const MESSAGE_BYTES: usize = 32;

/// A message that says what it is, so that its receiver can check every byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    /// The connection, as the sender numbers it.
    pub seat: Seat,
    /// When it was sent.
    pub tick: Tick,
    /// Which of that tick's messages it is; below 32.
    pub slot: u32,
}

impl Message {
    /// The three fields, and then their complement.
    pub fn encode(self) -> [u8; MESSAGE_BYTES] {
        let fields = u128::from(self.tick.0) << 64 | u128::from(self.seat.0) << 32 | u128::from(self.slot);
        let mut bytes = [0; MESSAGE_BYTES];
        bytes[..16].copy_from_slice(&fields.to_le_bytes());
        bytes[16..].copy_from_slice(&(!fields).to_le_bytes());
        bytes
    }

    /// The message that these bytes encode, if they are exactly one.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let fields = u128::from_le_bytes(*bytes.first_chunk().context("a message arrived cut short")?);
        let message =
            Self { seat: Seat((fields >> 32) as u32), tick: Tick((fields >> 64) as u64), slot: fields as u32 };
        ensure!(bytes == message.encode(), "a message arrived damaged: {bytes:02x?}");
        Ok(message)
    }
}

/// Which messages have arrived, for each seat and tick.
pub struct Ledger {
    plan: Plan,
    slots: u32,
    /// A bit for each slot. A tick's seats lie together, which keeps the server's share of the work in cache.
    arrived: Vec<u32>,
}

impl Ledger {
    /// A ledger for `slots` messages a seat a tick.
    pub fn new(plan: Plan, slots: u32) -> Self {
        assert!(slots <= u32::BITS);
        Self { plan, slots, arrived: vec![0; plan.clients as usize * plan.last_tick().0 as usize] }
    }

    /// Notes a message. One that nobody sent, or that came before, is an error.
    pub fn record(&mut self, message: Message) -> Result<()> {
        let Message { seat, tick, slot } = message;
        ensure!(
            seat.0 < self.plan.clients && self.plan.includes(tick) && slot < self.slots,
            "{message:?} was never sent"
        );
        let place = self.place(seat, tick);
        ensure!(self.arrived[place] & 1 << slot == 0, "{message:?} arrived twice");
        self.arrived[place] |= 1 << slot;
        Ok(())
    }

    /// How many messages of the measured ticks arrived. Too few for any seat is an error.
    pub fn total(&self) -> Result<u64> {
        let due = self.plan.measured * u64::from(self.slots);
        let mut total = 0;
        for seat in self.plan.seats() {
            let measured = self.plan.ticks().filter(|&tick| self.plan.measures(tick));
            let arrived = measured.map(|tick| u64::from(self.arrived[self.place(seat, tick)].count_ones())).sum();
            ensure!(is_enough(arrived, due), "only {arrived} of {due} messages arrived on connection {seat}");
            total += arrived;
        }
        Ok(total)
    }

    fn place(&self, seat: Seat, tick: Tick) -> usize {
        (tick.0 - 1) as usize * self.plan.clients as usize + seat.index()
    }
}

/// Whether enough unreliable data arrived for a turn to count: 99%. Loopback loses none unless a buffer overflows.
pub fn is_enough(arrived: u64, due: u64) -> bool {
    arrived * 100 >= due * 99
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: Plan = Plan { clients: 2, warm_up: 1, measured: 2 };

    fn message(seat: u32, tick: u64, slot: u32) -> Message {
        Message { seat: Seat(seat), tick: Tick(tick), slot }
    }

    #[test]
    fn a_change_to_any_byte_or_to_the_length_is_noticed() {
        let bytes = message(7, 9, 3).encode();
        assert_eq!(Message::decode(&bytes).unwrap(), message(7, 9, 3));
        for place in 0..bytes.len() {
            let mut damaged = bytes;
            damaged[place] ^= 1;
            assert!(Message::decode(&damaged).is_err());
            assert!(Message::decode(&bytes[..place]).is_err());
        }
    }

    #[test]
    fn a_repeated_or_invented_message_is_refused() {
        let mut ledger = Ledger::new(PLAN, 1);
        ledger.record(message(1, 3, 0)).unwrap();
        for wrong in [message(1, 3, 0), message(2, 1, 0), message(0, 0, 0), message(0, 4, 0), message(0, 1, 1)] {
            assert!(ledger.record(wrong).is_err(), "{wrong:?}");
        }
    }

    #[test]
    fn the_warm_up_does_not_make_up_for_a_lost_message() {
        let mut ledger = Ledger::new(PLAN, 1);
        for (seat, tick) in [(0, 2), (0, 3), (1, 1), (1, 2)] {
            ledger.record(message(seat, tick, 0)).unwrap();
        }
        assert!(ledger.total().is_err());
        ledger.record(message(1, 3, 0)).unwrap();
        assert_eq!(ledger.total().unwrap(), 4);
    }
}
