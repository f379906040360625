//! A client's connection once it has keys, and the view that comes over it.

use super::event::event_for;
use super::roamer::Roamer;
use super::{ClientEvent, ClientEvents};
use crate::base::{ClientId, Reason, Time};
use crate::link::{
    Carrier, Connection, Entry, Farewell, Incoming, Join, Listener, Path, StateSource, Terms, is_sealed,
};
use crate::replicate::{Control, Mirror};
use crate::trust::{Proof, Proofs, PublicKey};
use crate::wire::Malformed;

/// What a client that is not yet admitted is waiting for.
enum Awaiting {
    /// The server's proof of the password. Until then the server is a stranger, and is shown nothing.
    Proof {
        expected: Proof,
        join: Join,
    },
    Welcome,
    /// The game on the server, which may take its time.
    Approval,
}

pub(super) struct Session {
    pub(super) connection: Connection,
    /// `None` until the server has let the client in.
    pub(super) mirror: Option<Mirror>,
    pub(super) roamer: Roamer,
    pub(super) server_key: PublicKey,
    /// What the game was last told.
    pub(super) suspended: bool,
    awaiting: Awaiting,
}

impl Session {
    pub(super) fn new(
        mut connection: Connection,
        roamer: Roamer,
        server_key: PublicKey,
        proofs: Option<Proofs>,
        join: Join,
    ) -> Self {
        let (first, awaiting) = match proofs {
            Some(proofs) => (Entry::Proof(proofs.client), Awaiting::Proof { expected: proofs.server, join }),
            None => (Entry::Join(join), Awaiting::Welcome),
        };
        first.send(&mut connection);
        Self { connection, mirror: None, roamer, server_key, suspended: false, awaiting }
    }

    /// Whether the time to connect still runs.
    pub(super) fn is_entering(&self) -> bool {
        self.mirror.is_none() && !matches!(self.awaiting, Awaiting::Approval)
    }

    /// Acts on a packet, and says whether it was authentic and new.
    pub(super) fn on_packet(
        &mut self,
        now: Time,
        (path, packet): (&Path, &mut [u8]),
        carrier: &mut dyn Carrier,
        (client, events): (ClientId, &mut ClientEvents),
    ) -> bool {
        if !is_sealed(packet) {
            let is_forgotten = self.roamer.is_epitaph(packet);
            if is_forgotten {
                let farewell = Farewell::new(Reason::TimedOut, "the server has given the connection up");
                self.connection.quit(now, farewell, carrier);
            }
            return is_forgotten;
        }
        let Some(opened) = self.connection.open(packet) else { return false };
        let Self { mirror, awaiting, .. } = self;
        let mut listener = ServerListener { client, events, mirror, awaiting, proof: None, terms: None };
        let signals = self.connection.receive(now, &opened, packet, &mut listener, carrier);
        if let Some(proof) = listener.proof {
            self.on_proof(now, &proof, carrier);
        }
        self.roamer.on_signals(now, path, signals, &mut self.connection, carrier);
        true
    }

    pub(super) fn flush(&mut self, now: Time, carrier: &mut dyn Carrier) {
        let moves = self.mirror.as_mut().map(|mirror| {
            mirror.begin_flush(self.connection.first_unresolved());
            mirror as &mut dyn StateSource
        });
        self.connection.flush(now, carrier, moves);
    }

    fn on_proof(&mut self, now: Time, proof: &Proof, carrier: &mut dyn Carrier) {
        match std::mem::replace(&mut self.awaiting, Awaiting::Welcome) {
            Awaiting::Proof { expected, join } if expected.matches(proof) => {
                Entry::Join(join).send(&mut self.connection)
            }
            _ => {
                self.connection.quit(now, Farewell::new(Reason::WrongPassword, "the server does not know it"), carrier)
            }
        }
    }
}

/// Takes what the server's packet holds.
struct ServerListener<'a> {
    client: ClientId,
    events: &'a mut ClientEvents,
    mirror: &'a mut Option<Mirror>,
    awaiting: &'a mut Awaiting,
    proof: Option<Proof>,
    terms: Option<Terms>,
}

impl ServerListener<'_> {
    fn take_entry(&mut self, entry: Entry) -> Result<(), Malformed> {
        match (entry, &*self.awaiting) {
            (Entry::Proof(proof), Awaiting::Proof { .. }) if self.proof.is_none() => self.proof = Some(proof),
            (Entry::Held, Awaiting::Welcome) => *self.awaiting = Awaiting::Approval,
            (Entry::Welcome(terms), Awaiting::Welcome | Awaiting::Approval) => {
                *self.mirror = Some(Mirror::new(terms.peer, terms.tick_rate));
                self.events.push(self.client, ClientEvent::Connected { peer: terms.peer });
                self.terms = Some(terms);
            }
            _ => return Err(Malformed),
        }
        Ok(())
    }
}

impl Listener for ServerListener<'_> {
    #[inline]
    fn take(&mut self, incoming: Incoming) -> Result<(), Malformed> {
        let (client, events) = (self.client, &mut *self.events);
        match (&mut *self.mirror, incoming) {
            (Some(_), Incoming::Message(channel, data)) => {
                events.push_with(client, ClientEvent::Message { channel, data: &[] }, data);
            }
            (Some(mirror), Incoming::Control(message)) => {
                mirror.on_control(Control::read(message)?, &mut |change| events.push(client, event_for(change)))?;
            }
            (Some(mirror), Incoming::StateAcknowledged(packet)) => mirror.on_acknowledged(packet),
            (None, Incoming::Control(message)) => self.take_entry(Entry::read(message)?)?,
            (None, _) => return Err(Malformed),
        }
        Ok(())
    }

    fn take_state(&mut self, _number: u64, state: &[u8]) -> Result<bool, Malformed> {
        let mirror = self.mirror.as_mut().ok_or(Malformed)?;
        mirror.on_state(state, &mut |change| self.events.push(self.client, event_for(change)))
    }

    fn terms(&self) -> Option<&Terms> {
        self.terms.as_ref()
    }
}
