//! Filling, sealing and sending packets.

use std::time::Duration;

use super::{BULK_PATIENCE, Connection, Side, StateSource};
use crate::base::Time;
use crate::link::channels::Class;
use crate::link::frame::{DOUBT, PING, STATE};
use crate::link::keys::TAG_BYTES;
use crate::link::packet::Header;
use crate::link::sent::SentPacket;
use crate::link::{Carrier, Farewell, MAX_PACKET_BYTES, Path};
use crate::wire::{Cursor, Put};

/// Less room than this holds no pose that is worth a frame's header.
const MIN_STATE_ROOM: usize = 24;
/// A packet that is this close to full is padded, since Linux sends a run of equal packets for the cost of about one.
const MAX_PADDING: usize = 32;
/// How soon a carrier that had no room is tried again, if no ack comes first.
const CARRIER_RETRY: Duration = Duration::from_millis(50);

/// What one packet is made of.
#[derive(Default)]
struct Recipe<'a, 'b> {
    ack: bool,
    classes: &'a [Class],
    state: Option<&'a mut (dyn StateSource + 'b)>,
    /// It is the last that this tick has room for.
    is_scarce: bool,
    /// Ask for an ack, even with nothing else to say.
    ping: bool,
    close: Option<&'a Farewell>,
    doubt: bool,
}

impl Connection {
    /// Sends all that may go now. With `ping` or `ack`, one packet goes even when no data does.
    pub(super) fn transmit(
        &mut self,
        now: Time,
        carrier: &mut dyn Carrier,
        state: Option<&mut dyn StateSource>,
        ping: bool,
        ack: bool,
    ) {
        self.check_liveness(now);
        if self.ending.is_some() {
            return;
        }
        self.channels.unreliable.drop_stale(now);
        self.cap.refill(now);
        let before = self.totals.packets_sent;
        if self.released {
            self.send_data(now, carrier, state, ping);
        }
        if self.totals.packets_sent == before && (ping || ack) {
            // A first probe takes data along in spite of the window, which saves a round trip when data was lost.
            // Later ones are bare, since large packets may be just what the path drops.
            let probing =
                ping && self.recovery.is_first_probe() && self.cap.room() > 0 && !carrier.is_backed_up(&self.path);
            let classes: &[Class] = if probing { &[Class::Prompt, Class::Bulk] } else { &[] };
            self.send_packet(now, carrier, Recipe { ack: true, classes, ping, ..Recipe::default() });
        }
        self.continue_closing(now, carrier);
    }

    fn send_data(&mut self, now: Time, carrier: &mut dyn Carrier, mut state: Option<&mut dyn StateSource>, ping: bool) {
        let mut first = true;
        loop {
            // Only a tick's first packet overdraws the cap for poses. More would make the ticks large and small in turn.
            let has_state = !self.channels.is_welcoming()
                && state.as_ref().is_some_and(|it| it.has_more() && (first || self.cap.room() >= it.least_room()));
            let (prompt, bulk) = (self.channels.has_backlog(Class::Prompt), self.channels.has_backlog(Class::Bulk));
            self.released = prompt || bulk;
            let room = if prompt || has_state { self.tick_room() } else { 0 };
            let (classes, state) = if room > 0 {
                (&[Class::Prompt], state.as_deref_mut().filter(|_| has_state))
            } else if bulk && self.bulk_time() <= now {
                (&[Class::Bulk], None)
            } else {
                return;
            };
            if carrier.is_backed_up(&self.path) {
                self.retry_at = now + CARRIER_RETRY;
                return;
            }
            let (before, is_scarce) = (self.totals.bytes_sent, (1..=MAX_PACKET_BYTES).contains(&room));
            // Only the first packet has the ack, which leaves every later one room for the largest frame.
            self.send_packet(
                now,
                carrier,
                Recipe { ack: first, classes, state, is_scarce, ping: ping && first, ..Recipe::default() },
            );
            first = false;
            self.bulk_waited = match classes {
                [Class::Prompt] if bulk => self.bulk_waited + (self.totals.bytes_sent - before) as usize,
                [Class::Prompt] => 0,
                [Class::Bulk] => self.bulk_waited.saturating_sub(BULK_PATIENCE),
            };
        }
    }

    pub(super) fn send_ack(&mut self, now: Time, carrier: &mut dyn Carrier) {
        self.send_packet(now, carrier, Recipe { ack: true, ..Recipe::default() });
    }

    pub(super) fn send_close(&mut self, now: Time, carrier: &mut dyn Carrier, farewell: &Farewell) {
        self.send_packet(now, carrier, Recipe { ack: true, close: Some(farewell), ..Recipe::default() });
    }

    pub(super) fn send_doubt(&mut self, now: Time, carrier: &mut dyn Carrier) {
        self.send_packet(now, carrier, Recipe { ack: true, doubt: true, ..Recipe::default() });
    }

    /// Starts the next packet, and returns its number.
    pub(super) fn write_header(&self, out: &mut Cursor) -> u64 {
        let number = self.recovery.sent.next_number();
        let id = match self.side {
            Side::Client(id) => Some(id),
            Side::Server => None,
        };
        Header::write(out, id, number, self.recovery.acknowledged_end);
        number
    }

    pub(super) fn seal_and_send(
        &mut self,
        number: u64,
        header_len: usize,
        packet: &mut [u8],
        path: &Path,
        carrier: &mut dyn Carrier,
    ) {
        self.keys.sealing.seal(number, header_len, packet);
        carrier.send(path, packet);
        self.totals.packets_sent += 1;
        self.totals.bytes_sent += packet.len() as u64;
    }

    fn send_packet(&mut self, now: Time, carrier: &mut dyn Carrier, recipe: Recipe) {
        let mut buffer = [0; MAX_PACKET_BYTES];
        let mut out = Cursor::new(&mut buffer[..MAX_PACKET_BYTES - TAG_BYTES]);
        let number = self.write_header(&mut out);
        let header_len = out.len();
        let ack_end = if recipe.ack { self.received.write_ack(now, &mut out) } else { 0 };

        let bare_len = out.len();
        if let Some(farewell) = recipe.close {
            farewell.write(&mut out);
        }
        if recipe.doubt {
            out.put_u8(DOUBT);
        }
        for &class in recipe.classes {
            self.channels.write(class, recipe.is_scarce, &mut out, &mut self.recovery.sent);
        }
        let state = recipe.state.filter(|_| !self.channels.holds_room(recipe.is_scarce));
        let budget = self.cap.room().saturating_sub(out.len() + TAG_BYTES);
        let has_state = state.is_some_and(|state| write_state(state, number, budget, &mut out));
        // What the cap cannot hold back does not count, or acks alone could use all of it up.
        if out.len() > bare_len {
            self.cap.spend(out.len() + TAG_BYTES);
        }
        if recipe.ping && out.len() == bare_len {
            out.put_u8(PING);
        }
        let wants_ack = out.len() > bare_len;

        let len = out.len() + TAG_BYTES;
        let packet = &mut buffer[..len];
        if wants_ack {
            self.liveness.on_asked(now);
            self.ask_now = false;
            if self.recovery.would_fill_window(len) {
                Header::mark_urgent(packet);
            }
        }
        let path = self.path;
        self.seal_and_send(number, header_len, packet, &path, carrier);

        let size = if wants_ack { len as u16 } else { 0 };
        self.recovery.on_sent(SentPacket { time: now, size, ack_end, has_state, has_close: recipe.close.is_some() });
    }
}

fn write_state(state: &mut dyn StateSource, number: u64, budget: usize, out: &mut Cursor) -> bool {
    if out.remaining() < MIN_STATE_ROOM {
        return false;
    }
    // Poses may overdraw the cap, by as much as lets one of them fit.
    let room = out.remaining().min(budget.max(state.least_room() + 1));
    let len = state.write(number, &mut out.room()[1..room]);
    if len > 0 {
        out.put_u8(STATE);
        out.advance(len);
        if state.has_more() && out.remaining() <= MAX_PADDING {
            out.room().fill(0);
            out.advance(out.remaining());
        }
    }
    len > 0
}
