//! What the loop calls: packets in, timers, and the tick out.

use super::listener::PeerListener;
use super::meter::Meter;
use super::peer::{EntryStep, Peer};
use super::{Server, ServerEvent, ServerEvents};
use crate::base::{Reason, Time};
use crate::link::{Carrier, ConnectionId, Farewell, Path, is_sealed};
use crate::replicate::Tally;

/// Peers move slowly beside the size of a view, and each new order shifts when in the tick a peer is served.
const SORT_EVERY_TICKS: u64 = 32;

impl Server {
    pub(crate) fn begin_poll(&mut self) {
        self.peers.age_departed();
    }

    /// Takes the seconds since 1970, which tickets expire by.
    pub(crate) fn handle_date(&mut self, date: u64) {
        self.door.date = date;
    }

    pub(crate) fn handle_packet(
        &mut self,
        now: Time,
        path: &Path,
        packet: &mut [u8],
        carrier: &mut dyn Carrier,
        events: &mut ServerEvents,
    ) {
        self.now = now;
        self.collect(events);
        self.stats.packets_received += 1;
        self.stats.bytes_received += packet.len() as u64;
        let mut meter = Meter::new(carrier);
        let understood = if is_sealed(packet) {
            self.on_sealed(now, path, packet, &mut meter, events).is_some()
        } else {
            self.on_greeting(now, path, packet, &mut meter).is_ok()
        };
        self.stats.packets_dropped += u64::from(!understood);
        meter.add_to(&mut self.stats);
        self.collect(events);
    }

    /// Takes a look at the two packets after the one that is about to be handled.
    #[inline]
    pub(crate) fn expect_packets(&self, [next, after_next]: [Option<&[u8]>; 2]) {
        let index = |packet: Option<&[u8]>| ConnectionId::of(packet?).map(ConnectionId::index);
        self.peers.prefetch_parts(index(next), None);
        self.peers.prefetch(index(after_next));
    }

    /// Input that was not even a packet.
    pub(crate) fn handle_garbage(&mut self) {
        self.stats.packets_received += 1;
        self.stats.packets_dropped += 1;
    }

    pub(crate) fn handle_stream_opened(&mut self, now: Time, path: Path, carrier: &mut dyn Carrier) {
        self.streams.on_opened(now, path, carrier);
    }

    /// The process has no descriptor left to accept a stream with.
    pub(crate) fn handle_exhaustion(&mut self, carrier: &mut dyn Carrier) {
        self.streams.halve(carrier);
    }

    pub(crate) fn handle_path_closed(&mut self, now: Time, path: &Path, carrier: &mut dyn Carrier) {
        // A peer may come back on another path. Someone who is not in the game has nothing to come back to.
        let Some(index) = self.streams.forget(path) else { return };
        if let Some(peer) =
            self.peers.at_mut(index).filter(|peer| !peer.is_admitted() && !peer.is_held() && !peer.is_parting())
        {
            peer.connection.quit(now, Farewell::new(Reason::Left, "the TCP connection was closed"), carrier);
            self.settle(index, carrier);
        }
    }

    pub(crate) fn deadline(&self) -> Time {
        let timers = self.peers.earliest().min(self.streams.deadline()).min(self.door.review_at);
        let waits = self.asks.due.min(self.users.due).min(self.departures.due);
        if self.has_events() { Time::ZERO } else { timers.min(waits).min(self.drain_deadline()) }
    }

    pub(crate) fn handle_timers(&mut self, now: Time, carrier: &mut dyn Carrier, events: &mut ServerEvents) {
        let mut meter = Meter::new(carrier);
        self.now = now;
        self.streams.on_timer(now, &mut meter);
        if self.asks.due <= now {
            self.expire_requests(now);
        }
        if self.users.due <= now {
            self.expire_waits(now);
        }
        if self.departures.due <= now {
            self.review_departures(now);
        }
        self.continue_draining(now);
        self.drop_slow();
        if self.door.review_at <= now {
            self.review_throttled(now);
        }
        let mut from = 0;
        while let Some(index) = self.peers.next_due(from, now) {
            self.on_peer_timer(now, index, &mut meter);
            from = index + 1;
        }
        self.peers.recount();
        meter.add_to(&mut self.stats);
        self.collect(events);
    }

    /// Sends the tick.
    pub(crate) fn flush(&mut self, now: Time, carrier: &mut dyn Carrier) {
        let mut meter = Meter::new(carrier);
        self.now = now;
        self.flush_tables();
        self.drop_slow();
        self.world.begin_flush();
        self.history.record(&self.world, self.config.max_rewind.as_secs_f64());
        if self.predicts {
            self.send_corrections();
        }
        let admitted = self.peers.admitted();
        self.encoder.begin(&self.world, admitted);
        if self.world.tick().0.is_multiple_of(SORT_EVERY_TICKS) {
            self.peers.sort_by_place(&self.world);
        }
        for place in 0..self.peers.capacity() {
            let Some(index) = self.peers.in_order(place) else { break };
            // The processor waits for only so many lines at once, so the two fetches have work between them.
            self.peers.prefetch_parts(self.peers.in_order(place + 1), Some(&self.world));
            if let Some(peer) = self.peers.at_mut(index).filter(|peer| peer.is_admitted()) {
                peer.view.update(peer.id, &self.world, &mut peer.connection, (&self.encoder, &mut self.scratch));
            }
            self.peers.prefetch(self.peers.in_order(place + 3));
            let Some(peer) = self.peers.at_mut(index).filter(|peer| peer.is_admitted()) else { continue };
            let Peer { view, connection, .. } = peer;
            let mut owed = view.owed(&self.world, &mut self.encoder, &mut self.scratch);
            connection.flush(now, &mut meter, Some(&mut owed));
            self.stats.pose_updates += owed.finish(Tally::is_sampled(place, admitted, self.world.tick().0)) as u64;
            self.too_slow.extend(peer.is_overfull().then_some(peer.id));
            self.peers.schedule(index);
        }
        self.scratch.tally.share_out();
        self.world.end_flush();
        self.peers.recount();
        meter.add_to(&mut self.stats);
    }

    /// Says goodbye to everyone, without waiting to be heard.
    pub(crate) fn quit(&mut self, now: Time, carrier: &mut dyn Carrier) {
        for index in 0..self.peers.capacity() {
            if let Some(peer) = self.peers.at_mut(index).filter(|peer| peer.has_spoken()) {
                peer.connection.flush(now, carrier, None);
                peer.connection.quit(now, Reason::ServerClosed.into(), carrier);
            }
        }
    }

    #[cfg(feature = "internals")]
    pub(crate) fn send_anything(&mut self, peer: crate::base::PeerId, channel: crate::base::Channel, message: &[u8]) {
        _ = self.peers.get_mut(peer).map(|peer| peer.connection.send_library(channel, message));
    }

    /// For the first connection in the table.
    #[cfg(feature = "internals")]
    pub(crate) fn seal_anything(&mut self, frames: &[u8]) -> Option<Vec<u8>> {
        Some(self.peers.at_mut(0)?.connection.seal_anything(frames))
    }

    #[inline]
    fn collect(&mut self, events: &mut ServerEvents) {
        if self.deferred.len() > 0 {
            events.append(&mut self.deferred);
        }
    }

    fn on_sealed(
        &mut self,
        now: Time,
        path: &Path,
        packet: &mut [u8],
        carrier: &mut dyn Carrier,
        events: &mut ServerEvents,
    ) -> Option<()> {
        let id = ConnectionId::of(packet)?;
        let index = id.index();
        let peer = self.peers.at_mut(index).filter(|peer| peer.connection_id == id)?;
        let opened = peer.connection.open(packet)?;
        if let Some(applicant) = peer.applicant().filter(|applicant| matches!(applicant.step, EntryStep::Keyed { .. }))
        {
            applicant.step = EntryStep::Speaking;
        }

        let before = peer.messages.refill(now, self.config.message_rate()) as usize;
        let Peer { id, stage, view, gate, connection, is_frozen, .. } = peer;
        let (id, encoder, mail, allowance) = (*id, &mut self.encoder, &mut self.mail, before.saturating_sub(1));
        let mut listener = PeerListener {
            server: self.id,
            peer: id,
            stage,
            is_frozen: *is_frozen,
            view,
            gate,
            encoder,
            mail,
            events,
            entry: None,
            allowance,
        };
        let signals = connection.receive(now, &opened, packet, &mut listener, carrier);
        let PeerListener { entry, mut allowance, .. } = listener;
        view.is_sending |= self.mail.is_about_world();
        if !self.mail.is_empty() {
            allowance = self.read_mail(id, allowance);
        }
        let Peer { connection, messages, .. } = self.peers.at_mut(index)?;
        messages.spend((before - allowance) as f64);

        if connection.ending().is_none() {
            let is_routine = signals.challenge.is_none() && path == connection.path();
            if allowance == 0 {
                connection.abort(Reason::TooFast.into());
                self.part(index, Reason::TooFast.into());
            } else if let Some(entry) = entry {
                self.on_entry(now, index, entry);
            }
            if !is_routine {
                self.on_signals(now, index, (path, packet.len()), signals, carrier);
            }
        }
        self.settle(index, carrier);
        Some(())
    }

    fn on_peer_timer(&mut self, now: Time, index: usize, carrier: &mut dyn Carrier) {
        let Some(peer) = self.peers.at_mut(index) else { return };
        let expired = peer.applicant().filter(|applicant| applicant.expires <= now).map(|applicant| &applicant.step);
        match expired {
            None => peer.connection.on_timer(now, carrier),
            Some(EntryStep::Throttled(_)) => {
                self.part(index, Farewell::new(Reason::Busy, "too many wrong passwords came from this address"));
            }
            Some(EntryStep::Differing) => self.part(index, Reason::SchemaMismatch.into()),
            Some(EntryStep::Held) => {
                self.part(index, Farewell::new(Reason::TimedOut, "the game did not decide in time"))
            }
            Some(_) => peer.connection.quit(now, Reason::TimedOut.into(), carrier),
        }
        self.settle(index, carrier);
    }

    /// Tells the game what has become of a peer's connection, and frees the peer or takes up its new deadline.
    fn settle(&mut self, index: usize, carrier: &mut dyn Carrier) {
        let Some(peer) = self.peers.at_mut(index) else { return };
        if let Some(farewell) = peer.connection.ending().cloned() {
            self.part(index, farewell);
            return self.streams.close(self.peers.remove(index).connection.path(), carrier);
        }
        if peer.is_admitted() && peer.suspended != peer.connection.is_suspended() {
            peer.suspended = !peer.suspended;
            let (suspended, peer) = (peer.suspended, peer.id);
            self.deferred
                .push(self.id, if suspended { ServerEvent::Suspended { peer } } else { ServerEvent::Resumed { peer } });
        }
        self.peers.schedule(index);
    }
}
