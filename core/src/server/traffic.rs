//! What the loop calls: packets in, timers, and the tick out.

use super::admission::Join;
use super::meter::Meter;
use super::peer::{Peer, Stage};
use super::{Server, ServerEvent, ServerEvents};
use crate::base::{PeerId, Reason, ServerId, Time};
use crate::link::{Carrier, ConnectionId, Farewell, Incoming, Listener, Path, Terms, Transport, is_sealed};
use crate::replicate::{Control, Encoder, Outcome, View, apply_moves};
use crate::wire::Malformed;
use crate::world::World;

/// Peers move slowly beside the size of a view, and each new order shifts when in the tick a peer is served.
const SORT_EVERY_TICKS: u64 = 32;

impl Server {
    pub(crate) fn handle_packet(
        &mut self,
        now: Time,
        path: &Path,
        packet: &mut [u8],
        carrier: &mut dyn Carrier,
        events: &mut ServerEvents,
    ) {
        self.collect(events);
        self.stats.packets_received += 1;
        self.stats.bytes_received += packet.len() as u64;
        let mut meter = Meter::new(carrier);
        let understood = if is_sealed(packet) {
            self.on_sealed(now, packet, &mut meter, events).is_some()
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
        self.peers.prefetch(index(next), index(after_next), None);
    }

    /// Input that was not even a packet.
    pub(crate) fn handle_garbage(&mut self) {
        self.stats.packets_received += 1;
        self.stats.packets_dropped += 1;
    }

    pub(crate) fn handle_stream_opened(&mut self, now: Time, path: Path, carrier: &mut dyn Carrier) {
        self.streams.on_opened(now, path, carrier);
    }

    pub(crate) fn handle_path_closed(&mut self, now: Time, path: &Path, carrier: &mut dyn Carrier) {
        let Some(index) = self.streams.forget(path.socket) else { return };
        if let Some(peer) = self.peers.at_mut(index) {
            peer.connection.quit(now, Farewell::new(Reason::TimedOut, "the TCP connection was closed"), carrier);
            self.settle(index, carrier);
        }
    }

    pub(crate) fn deadline(&self) -> Time {
        if self.deferred.len() > 0 { Time::ZERO } else { self.peers.earliest().min(self.streams.deadline()) }
    }

    pub(crate) fn handle_timers(&mut self, now: Time, carrier: &mut dyn Carrier, events: &mut ServerEvents) {
        let mut meter = Meter::new(carrier);
        self.streams.on_timer(now, &mut meter);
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
        self.world.begin_flush();
        self.encoder.begin(&self.world, self.peers.admitted());
        if self.world.tick().0.is_multiple_of(SORT_EVERY_TICKS) {
            self.peers.sort_by_place(&self.world);
        }
        for place in 0..self.peers.capacity() {
            let Some(index) = self.peers.in_order(place) else { break };
            self.peers.prefetch(self.peers.in_order(place + 1), self.peers.in_order(place + 2), Some(&self.world));
            let Some(peer) = self.peers.at_mut(index).filter(|peer| peer.is_admitted()) else { continue };
            let Peer { id, avatar, view, connection, .. } = peer;
            view.update(*id, *avatar, &self.world, connection, (&self.encoder, &mut self.scratch));
            let mut owed = view.owed(&self.world, &mut self.encoder, &self.scratch);
            connection.flush(now, &mut meter, Some(&mut owed));
            self.stats.pose_updates += owed.finish() as u64;
            self.peers.schedule(index);
        }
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

    #[inline]
    fn collect(&mut self, events: &mut ServerEvents) {
        if self.deferred.len() > 0 {
            events.append(&mut self.deferred);
        }
    }

    fn on_sealed(
        &mut self,
        now: Time,
        packet: &mut [u8],
        carrier: &mut dyn Carrier,
        events: &mut ServerEvents,
    ) -> Option<()> {
        let id = ConnectionId::of(packet)?;
        let peer = self.peers.at_mut(id.index()).filter(|peer| peer.connection_id == id)?;
        let opened = peer.connection.open(packet)?;
        if let Stage::Keyed { expires, .. } = peer.stage {
            peer.stage = Stage::Joining { expires };
        }
        let Peer { id: peer, stage, view, connection, .. } = peer;
        let mut reader = PeerListener {
            server: self.id,
            peer: *peer,
            stage,
            view,
            world: &mut self.world,
            encoder: &mut self.encoder,
            events,
            join: None,
        };
        connection.receive(now, &opened, packet, &mut reader, carrier);
        if let Some(join) = reader.join.filter(|_| connection.ending().is_none()) {
            self.on_join(id.index(), &join);
        }
        self.settle(id.index(), carrier);
        Some(())
    }

    fn on_peer_timer(&mut self, now: Time, index: usize, carrier: &mut dyn Carrier) {
        let Some(peer) = self.peers.at_mut(index) else { return };
        match peer.stage {
            Stage::Keyed { expires, .. } | Stage::Joining { expires } if expires <= now => {
                peer.connection.quit(now, Reason::TimedOut.into(), carrier);
            }
            _ => peer.connection.on_timer(now, carrier),
        }
        self.settle(index, carrier);
    }

    /// Frees a peer whose connection has ended, or else takes up its new deadline.
    fn settle(&mut self, index: usize, carrier: &mut dyn Carrier) {
        let Some(farewell) = self.peers.at_mut(index).and_then(|peer| peer.connection.ending()).cloned() else {
            return self.peers.schedule(index);
        };
        self.part(index, farewell);
        let peer = self.peers.remove(index);
        let path = peer.connection.path();
        if path.transport == Transport::Tcp {
            self.streams.forget(path.socket);
            carrier.close(path);
        }
    }
}

/// Takes what one peer's packet holds.
struct PeerListener<'a> {
    server: ServerId,
    peer: PeerId,
    stage: &'a Stage,
    view: &'a mut View,
    world: &'a mut World,
    encoder: &'a mut Encoder,
    events: &'a mut ServerEvents,
    join: Option<Join>,
}

impl Listener for PeerListener<'_> {
    #[inline]
    fn take(&mut self, incoming: Incoming) -> Result<(), Malformed> {
        match (self.stage, incoming) {
            (Stage::Admitted, Incoming::Message(channel, data)) => {
                self.events.push_with(self.server, ServerEvent::Message { peer: self.peer, channel, data: &[] }, data);
            }
            (Stage::Admitted, Incoming::StateAcknowledged(packet)) => self.view.on_acknowledged(packet, self.encoder),
            (Stage::Joining { .. }, Incoming::Control(message)) if self.join.is_none() => {
                let Control::Join { game, queue_bytes } = Control::read(message)? else { return Err(Malformed) };
                self.join = Some(Join { game: game.to_owned(), queue_bytes });
            }
            (Stage::Parting, _) => {}
            _ => return Err(Malformed),
        }
        Ok(())
    }

    fn take_state(&mut self, number: u64, state: &[u8]) -> Result<bool, Malformed> {
        if matches!(self.stage, Stage::Admitted) {
            let peer = self.peer;
            apply_moves(self.world, peer, number, state, |outcome| {
                let event = match outcome {
                    Outcome::Moved(entity, pose) => ServerEvent::Moved { peer, entity, pose },
                    Outcome::Refused(entity) => ServerEvent::MoveRefused { peer, entity },
                };
                self.events.push(self.server, event);
            })?;
        }
        Ok(true)
    }

    fn terms(&self) -> Option<Terms<'_>> {
        None
    }
}
