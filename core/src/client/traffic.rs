//! What the loop calls: addresses and packets in, timers, and the flush out.

use std::net::SocketAddr;

use super::dialler::Outcome;
use super::session::Session;
use super::{Client, ClientEvent, ClientEvents, Phase};
use crate::base::{Reason, Time};
use crate::link::{Carrier, Connection, Farewell, Path, Side, is_sealed};
use crate::replicate::Control;

impl Client {
    /// Takes the server's addresses. With none, the name was not found.
    pub(crate) fn handle_addresses(&mut self, now: Time, addresses: &[SocketAddr]) {
        if let Phase::Dialling(dialler) = &mut self.phase {
            dialler.start(now, addresses, self.config.transport);
            if addresses.is_empty() {
                self.give_up = now;
            }
        }
    }

    pub(crate) fn handle_packet(
        &mut self,
        now: Time,
        path: &Path,
        packet: &mut [u8],
        carrier: &mut dyn Carrier,
        events: &mut ClientEvents,
    ) {
        let understood = match &mut self.phase {
            Phase::Linked(session) => is_sealed(packet) && session.on_packet(now, packet, carrier, (self.id, events)),
            Phase::Dialling(dialler) => match dialler.on_packet(now, path, packet, &mut *self.random, carrier) {
                Ok(Outcome::Keyed { path, id, keys }) => {
                    dialler.stop(carrier);
                    self.join(Connection::new(now, Side::Client(id), *keys, path, &self.config.link));
                    true
                }
                Ok(Outcome::Refused(farewell)) => {
                    self.end(&farewell, carrier, events);
                    true
                }
                outcome => outcome.is_ok(),
            },
            Phase::Ended => false,
        };
        self.stats.packets_dropped += u64::from(!understood);
        self.settle(carrier, events);
    }

    /// Input that was not even a packet.
    pub(crate) fn handle_garbage(&mut self) {
        self.stats.packets_dropped += 1;
    }

    pub(crate) fn handle_path_closed(&mut self, now: Time, path: &Path, carrier: &mut dyn Carrier) {
        match &mut self.phase {
            Phase::Dialling(dialler) => dialler.on_path_closed(now, path),
            Phase::Linked(session) if session.connection.path() == path => {
                session.connection.quit(now, Farewell::new(Reason::TimedOut, "the socket was closed"), carrier);
            }
            _ => {}
        }
    }

    pub(crate) fn deadline(&self) -> Time {
        match &self.phase {
            Phase::Dialling(_) if self.leaving => Time::ZERO,
            Phase::Dialling(dialler) => dialler.deadline().min(self.give_up),
            Phase::Linked(session) if session.mirror.is_none() => session.connection.deadline().min(self.give_up),
            Phase::Linked(session) => session.connection.deadline(),
            Phase::Ended => Time::NEVER,
        }
    }

    pub(crate) fn handle_timers(&mut self, now: Time, carrier: &mut dyn Carrier, events: &mut ClientEvents) {
        match &mut self.phase {
            Phase::Dialling(_) if self.leaving => self.end(&Reason::Left.into(), carrier, events),
            Phase::Dialling(dialler) if now >= self.give_up => {
                let reason = if dialler.has_addresses() { Reason::Unreachable } else { Reason::NameNotFound };
                self.end(&reason.into(), carrier, events);
            }
            Phase::Dialling(dialler) => dialler.on_timer(now, &mut *self.random, carrier),
            Phase::Linked(session) if session.mirror.is_none() && now >= self.give_up => {
                session.connection.quit(now, Reason::TimedOut.into(), carrier);
            }
            Phase::Linked(session) => session.connection.on_timer(now, carrier),
            Phase::Ended => {}
        }
        self.settle(carrier, events);
    }

    pub(crate) fn flush(&mut self, now: Time, carrier: &mut dyn Carrier) {
        if let Phase::Linked(session) = &mut self.phase {
            session.flush(now, carrier);
        }
    }

    /// Says goodbye, without waiting to be heard.
    pub(crate) fn quit(&mut self, now: Time, carrier: &mut dyn Carrier) {
        if let Phase::Linked(session) = &mut self.phase {
            session.flush(now, carrier);
            session.connection.quit(now, Reason::Left.into(), carrier);
        }
    }

    fn join(&mut self, mut connection: Connection) {
        Control::Join { game: &self.config.game, queue_bytes: self.config.link.queue_bytes }.send(&mut connection);
        connection.release();
        if self.leaving {
            connection.abort(Reason::Left.into());
        }
        self.phase = Phase::Linked(Box::new(Session { connection, mirror: None }));
    }

    fn settle(&mut self, carrier: &mut dyn Carrier, events: &mut ClientEvents) {
        if let Some(farewell) = self.session().and_then(|session| session.connection.ending()).cloned() {
            self.end(&farewell, carrier, events);
        }
    }

    fn end(&mut self, farewell: &Farewell, carrier: &mut dyn Carrier, events: &mut ClientEvents) {
        let (reason, text) = (farewell.reason, "");
        let event = if self.mirror().is_some() || self.leaving {
            ClientEvent::Disconnected { reason, text }
        } else {
            ClientEvent::Refused { reason, text }
        };
        tracing::debug!(client = %self.id, reason = reason.name(), "client ended");
        events.push_with(self.id, event, farewell.text.as_bytes());
        self.stats = self.stats();
        match std::mem::replace(&mut self.phase, Phase::Ended) {
            Phase::Dialling(mut dialler) => dialler.stop(carrier),
            Phase::Linked(session) => carrier.close(session.connection.path()),
            Phase::Ended => {}
        }
    }
}
