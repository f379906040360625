//! Filling, sealing and sending packets.

use std::time::Duration;

use super::{Connection, Side, StateSource};
use crate::base::Time;
use crate::link::channels::Class;
use crate::link::frame::{PING, STATE};
use crate::link::keys::TAG_BYTES;
use crate::link::packet::Header;
use crate::link::sent::SentPacket;
use crate::link::{Carrier, Farewell, MAX_PACKET};
use crate::wire::{Cursor, Put};

/// Less room than this holds no pose that is worth a frame's header.
const MIN_STATE_ROOM: usize = 24;
/// A packet that is this close to full is padded, since Linux sends a run of equal packets for the cost of about one.
const MAX_PADDING: usize = 32;
/// How soon a carrier that had no room is tried again.
const CARRIER_RETRY: Duration = Duration::from_millis(5);

/// What one packet is made of.
#[derive(Default)]
struct Recipe<'a, 'b> {
    ack: bool,
    classes: &'a [Class],
    state: Option<&'a mut (dyn StateSource + 'b)>,
    /// Ask for an ack, even with nothing else to say.
    ping: bool,
    close: Option<&'a Farewell>,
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
        let before = self.totals.packets_sent;
        if self.released {
            self.send_data(now, carrier, state, ping);
        }
        if self.totals.packets_sent == before && (ping || ack) {
            // A probe takes data along in spite of the window, which saves a round trip when data was lost.
            let probing = ping && self.recovery.sent.in_flight() > 0 && !carrier.is_backed_up(&self.path);
            let classes: &[Class] = if probing { &[Class::Prompt, Class::Bulk] } else { &[] };
            self.send_packet(now, carrier, Recipe { ack: true, classes, ping, ..Recipe::default() });
        }
        self.continue_closing(now, carrier);
    }

    fn send_data(&mut self, now: Time, carrier: &mut dyn Carrier, mut state: Option<&mut dyn StateSource>, ping: bool) {
        let mut first = true;
        loop {
            let has_state = state.as_ref().is_some_and(|state| state.has_more());
            let (prompt, bulk) = (self.channels.has_backlog(Class::Prompt), self.channels.has_backlog(Class::Bulk));
            self.released = prompt || bulk;
            let (classes, state) = if (prompt || has_state) && self.tick_room() > 0 {
                (&[Class::Prompt], state.as_deref_mut().filter(|_| has_state))
            } else if bulk && self.recovery.bulk_time() <= now {
                (&[Class::Bulk], None)
            } else {
                return;
            };
            if carrier.is_backed_up(&self.path) {
                self.retry_at = now + CARRIER_RETRY;
                return;
            }
            // Only the first packet has the ack, which leaves every later one room for the largest frame.
            self.send_packet(now, carrier, Recipe { ack: first, classes, state, ping: ping && first, close: None });
            first = false;
        }
    }

    pub(super) fn send_ack(&mut self, now: Time, carrier: &mut dyn Carrier) {
        self.send_packet(now, carrier, Recipe { ack: true, ..Recipe::default() });
    }

    pub(super) fn send_close(&mut self, now: Time, carrier: &mut dyn Carrier, farewell: &Farewell) {
        self.send_packet(now, carrier, Recipe { ack: true, close: Some(farewell), ..Recipe::default() });
    }

    fn send_packet(&mut self, now: Time, carrier: &mut dyn Carrier, recipe: Recipe) {
        let number = self.recovery.sent.next_number();
        let mut buffer = [0; MAX_PACKET];
        let mut out = Cursor::new(&mut buffer[..MAX_PACKET - TAG_BYTES]);
        let id = match self.side {
            Side::Client(id) => Some(id),
            Side::Server => None,
        };
        Header::write(&mut out, id, number, self.recovery.acknowledged_end);
        let header_len = out.len();
        let ack_end = if recipe.ack { self.received.write_ack(now, &mut out) } else { 0 };

        let bare_len = out.len();
        if let Some(farewell) = recipe.close {
            farewell.write(&mut out);
        }
        for &class in recipe.classes {
            self.channels.write(class, &mut out, &mut self.recovery.sent);
        }
        let has_state = recipe.state.is_some_and(|state| write_state(state, number, &mut out));
        if recipe.ping && out.len() == bare_len {
            out.put_u8(PING);
        }
        let wants_ack = out.len() > bare_len;

        let len = out.len() + TAG_BYTES;
        let packet = &mut buffer[..len];
        if wants_ack {
            self.liveness.on_asked(now);
            if self.recovery.would_fill_window(len) {
                Header::mark_urgent(packet);
            }
        }
        self.keys.sealing.seal(number, header_len, packet);
        carrier.send(&self.path, packet);

        let size = if wants_ack { len as u16 } else { 0 };
        self.recovery.on_sent(SentPacket { time: now, size, ack_end, has_state, has_close: recipe.close.is_some() });
        self.totals.packets_sent += 1;
        self.totals.bytes_sent += len as u64;
    }
}

fn write_state(state: &mut dyn StateSource, number: u64, out: &mut Cursor) -> bool {
    if out.remaining() < MIN_STATE_ROOM {
        return false;
    }
    let len = state.write(number, &mut out.room()[1..]);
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
