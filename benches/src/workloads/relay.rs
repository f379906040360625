//! relay: every tick, each client gets 20 unreliable messages and one reliable one, each by a call of its own.

use anyhow::{Result, ensure};
use tickwire::Tick;

use super::{ClientWork, ServerWork};
use crate::link::{ClientLinks, Delivery, Seat, ServerLink};
use crate::message::{Ledger, Message};
use crate::plan::Plan;

/// The slots before this one are unreliable, and there is none after it.
const RELIABLE_SLOT: u32 = 20;

/// Sends the messages.
pub struct Sender {
    plan: Plan,
}

impl Sender {
    /// A sender to all of the plan's clients.
    pub fn new(plan: Plan) -> Self {
        Self { plan }
    }
}

impl<L: ServerLink> ServerWork<L> for Sender {
    fn send(&mut self, link: &mut L, tick: Tick) -> Result<()> {
        for seat in self.plan.seats() {
            for slot in 0..RELIABLE_SLOT {
                link.send(seat, Delivery::Unreliable, &Message { seat, tick, slot }.encode())?;
            }
            link.send(seat, Delivery::Reliable, &Message { seat, tick, slot: RELIABLE_SLOT }.encode())?;
        }
        Ok(())
    }
}

/// Checks that each client gets its own messages, whole and once, and the reliable ones all and in order.
pub struct Checker {
    plan: Plan,
    ledger: Ledger,
    inboxes: Vec<Inbox>,
}

#[derive(Clone, Default)]
struct Inbox {
    /// The server's number for this client, as its first message gave it.
    addressee: Option<Seat>,
    reliable: u64,
}

impl Checker {
    /// A checker that has seen nothing yet.
    pub fn new(plan: Plan) -> Self {
        let inboxes = vec![Inbox::default(); plan.clients as usize];
        Self { plan, ledger: Ledger::new(plan, RELIABLE_SLOT + 1), inboxes }
    }

    fn check(&mut self, client: Seat, data: &[u8]) -> Result<()> {
        let message = Message::decode(data)?;
        let inbox = &mut self.inboxes[client.index()];
        ensure!(
            *inbox.addressee.get_or_insert(message.seat) == message.seat,
            "client {client} got another's {message:?}"
        );
        if message.slot == RELIABLE_SLOT {
            inbox.reliable += 1;
            ensure!(message.tick.0 == inbox.reliable, "client {client} got the reliable {message:?} out of order");
        }
        self.ledger.record(message)
    }

    fn total(&self) -> Result<u64> {
        let due = self.plan.last_tick().0;
        for (client, Inbox { reliable, .. }) in self.inboxes.iter().enumerate() {
            ensure!(*reliable == due, "client {client} got {reliable} of {due} reliable messages");
        }
        self.ledger.total()
    }
}

impl<L: ClientLinks> ClientWork<L> for Checker {
    fn receive(&mut self, links: &mut L) -> Result<()> {
        links.receive(|client, data| self.check(client, data))
    }

    fn finish(&self) -> Result<u64> {
        self.total()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: Plan = Plan { clients: 1, warm_up: 0, measured: 10 };

    fn deliver_all_but(lost: impl Fn(Message) -> bool) -> Result<u64> {
        let mut checker = Checker::new(PLAN);
        let sent =
            PLAN.ticks().flat_map(|tick| (0..=RELIABLE_SLOT).map(move |slot| Message { seat: Seat(0), tick, slot }));
        for message in sent.filter(|&message| !lost(message)) {
            checker.check(Seat(0), &message.encode())?;
        }
        checker.total()
    }

    #[test]
    fn one_lost_message_spoils_a_turn_only_if_it_is_reliable() {
        assert_eq!(deliver_all_but(|message| message.tick == Tick(4) && message.slot == 0).unwrap(), 209);
        for tick in [Tick(4), PLAN.last_tick()] {
            assert!(deliver_all_but(|message| message.tick == tick && message.slot == RELIABLE_SLOT).is_err());
        }
    }

    #[test]
    fn steady_unreliable_loss_spoils_a_turn() {
        assert!(deliver_all_but(|message| message.slot == 0).is_err());
    }

    #[test]
    fn a_message_for_another_client_spoils_a_turn() {
        let mut checker = Checker::new(Plan { clients: 2, ..PLAN });
        let message = |seat| Message { seat: Seat(seat), tick: Tick(1), slot: 0 }.encode();
        checker.check(Seat(0), &message(1)).unwrap();
        assert!(checker.check(Seat(0), &message(0)).is_err());
    }
}
