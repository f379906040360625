//! Finding a way to the server: a race of handshakes over its addresses and the transports.

use std::net::SocketAddr;
use std::time::Duration;

use super::TransportChoice;
use crate::base::{Random, Time};
use crate::link::{
    Carrier, ConnectionId, Cookie, Farewell, Greeting, Initiator, Keys, Nonce, PROTOCOL, Path, Transport,
};
use crate::wire::{Malformed, Reader};

const MAX_ADDRESSES: usize = 8;
/// The head start of each address over the next.
const ADDRESS_STAGGER: Duration = Duration::from_millis(100);
/// The head start of UDP over TCP: enough for a distant server and a lost packet or two.
const TRANSPORT_STAGGER: Duration = Duration::from_millis(1000);
const RESEND: Duration = Duration::from_millis(200);
/// How soon a socket that failed is tried again.
const REOPEN: Duration = Duration::from_millis(500);

struct Handshake {
    cookie: Cookie,
    initiator: Initiator,
    message: Vec<u8>,
}

/// One way to the server. Each has a handshake of its own, and those that lose expire on the server.
struct Attempt {
    transport: Transport,
    address: SocketAddr,
    due: Time,
    open: Option<(Path, Nonce)>,
    handshake: Option<Handshake>,
}

pub(super) enum Outcome {
    Pending,
    Keyed { path: Path, id: ConnectionId, keys: Box<Keys> },
    Refused(Farewell),
}

#[derive(Default)]
pub(super) struct Dialler(Vec<Attempt>);

impl Dialler {
    pub(super) fn start(&mut self, now: Time, addresses: &[SocketAddr], choice: TransportChoice) {
        // The families take turns, so that a host with broken IPv6 loses one stagger and not one for each address.
        let (mut first, mut second): (Vec<_>, Vec<_>) =
            addresses.iter().rev().partition(|address| address.is_ipv6() == addresses[0].is_ipv6());
        for place in 0..MAX_ADDRESSES as u32 {
            let Some(address) = first.pop().or_else(|| second.pop()) else { break };
            std::mem::swap(&mut first, &mut second);
            for (rank, &transport) in (0..).zip(choice.transports()) {
                let due = now + ADDRESS_STAGGER * place + TRANSPORT_STAGGER * rank;
                self.0.push(Attempt { transport, address, due, open: None, handshake: None });
            }
        }
    }

    pub(super) fn has_addresses(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn deadline(&self) -> Time {
        self.0.iter().map(|attempt| attempt.due).min().unwrap_or(Time::NEVER)
    }

    pub(super) fn on_timer(&mut self, now: Time, random: &mut dyn Random, carrier: &mut dyn Carrier) {
        for attempt in self.0.iter_mut().filter(|attempt| attempt.due <= now) {
            if attempt.open.is_none() {
                let path = carrier.open(attempt.transport, attempt.address);
                attempt.open = path.map(|path| (path, Nonce(random.number())));
            }
            attempt.send(now, carrier);
        }
    }

    pub(super) fn on_packet(
        &mut self,
        now: Time,
        path: &Path,
        packet: &[u8],
        random: &mut dyn Random,
        carrier: &mut dyn Carrier,
    ) -> Result<Outcome, Malformed> {
        let (nonce, greeting) = Greeting::read(packet)?;
        let attempt = self.0.iter_mut().find(|attempt| attempt.open == Some((*path, nonce))).ok_or(Malformed)?;
        match (greeting, &mut attempt.handshake) {
            // The next resend takes the new cookie along. Answering at once could start an endless exchange.
            (Greeting::Cookie(cookie), Some(handshake)) => handshake.cookie = cookie,
            (Greeting::Cookie(cookie), None) => {
                let (initiator, message) = Initiator::start(random, &[]);
                attempt.handshake = Some(Handshake { cookie, initiator, message });
                attempt.send(now, carrier);
            }
            (Greeting::Response { noise }, Some(handshake)) => {
                let (keys, payload) = handshake.initiator.finish(noise).ok_or(Malformed)?;
                let id = ConnectionId(Reader::new(&payload).u32()?);
                attempt.open = None;
                return Ok(Outcome::Keyed { path: *path, id, keys: Box::new(keys) });
            }
            (Greeting::Refusal { reason, text }, Some(_)) => return Ok(Outcome::Refused(Farewell::new(reason, text))),
            _ => return Err(Malformed),
        }
        Ok(Outcome::Pending)
    }

    pub(super) fn on_path_closed(&mut self, now: Time, path: &Path) {
        for attempt in self.0.iter_mut().filter(|attempt| attempt.open.is_some_and(|(open, _)| open == *path)) {
            (attempt.open, attempt.handshake, attempt.due) = (None, None, now + REOPEN);
        }
    }

    /// Closes the sockets of the attempts that have not won.
    pub(super) fn stop(&mut self, carrier: &mut dyn Carrier) {
        self.0.drain(..).filter_map(|attempt| attempt.open).for_each(|(path, _)| carrier.close(&path));
    }
}

impl Attempt {
    fn send(&mut self, now: Time, carrier: &mut dyn Carrier) {
        let Some((path, nonce)) = &self.open else {
            self.due = now + REOPEN;
            return;
        };
        // TCP does its own resending. A rare repeat only renews a cookie that expired on the way.
        self.due = now + if self.transport == Transport::Udp { RESEND } else { RESEND * 10 };
        let greeting = match &self.handshake {
            Some(Handshake { cookie, message, .. }) => {
                Greeting::Init { cookie: *cookie, protocol: PROTOCOL, noise: message }
            }
            None => Greeting::Hello,
        };
        greeting.send(*nonce, path, carrier);
    }
}
