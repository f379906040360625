//! From keys to a peer: the password, the ticket and the game's approval.

use std::time::Duration;

use super::peer::{EntryStep, Papers, Peer};
use super::{Server, ServerEvent};
use crate::base::{Error, IdRange, PeerId, Reason, Result, Time, truncate};
use crate::link::{Entry, Farewell, Join, MAX_GAME_BYTES, Terms, Transport};
use crate::schema::{Definition, Print};
use crate::trust::{Proof, PublicKey, Signed, Ticket, TicketId, TicketKey};

/// How long a proof waits for its turn, and how often the waiting ones are looked at.
const THROTTLE_TIME: Duration = Duration::from_secs(8);
const REVIEW_EVERY: Duration = Duration::from_millis(50);
/// The most TOML that a client with no schema is sent, and that one with another schema is.
const MAX_SCHEMA_BYTES: usize = 384 << 10;
const MAX_KIND_BYTES: usize = 32 << 10;

impl Server {
    /// Lets in a newcomer that is held for approval. The next poll has its `Connected` event.
    ///
    /// # Errors
    /// [`Error::LimitReached`] when the server has filled up meanwhile. The newcomer is then still held.
    pub fn accept(&mut self, peer: PeerId) -> Result<()> {
        if !self.has_room_for(self.peers.held(peer)?.papers.user()) {
            return Err(Error::LimitReached { what: "peers", limit: self.config.max_peers as usize });
        }
        self.admit(peer.index());
        Ok(())
    }

    /// Turns away a newcomer that is held for approval, with [`Reason::Refused`]. It is told `text`, cut to 512 bytes.
    pub fn refuse(&mut self, peer: PeerId, text: &str) -> Result<()> {
        self.peers.held(peer)?;
        self.part(peer.index(), Farewell::new(Reason::Refused, text));
        Ok(())
    }

    /// The ticket that a peer, or a newcomer that is held, got in with. It can be read until the poll after the
    /// peer's `Disconnected` event, so no data is lost with a peer that leaves at once.
    pub fn peer_ticket(&self, peer: PeerId) -> Result<Option<&Ticket>> {
        Ok(self.peers.papers(peer)?.ticket.as_ref())
    }

    /// The payload that a peer, or a newcomer that is held, showed when it asked to join. It lasts as the ticket does.
    pub fn peer_payload(&self, peer: PeerId) -> Result<&[u8]> {
        Ok(&self.peers.papers(peer)?.payload)
    }

    pub(super) fn on_entry(&mut self, now: Time, index: usize, entry: Entry) {
        let needs_password = !self.config.password.is_empty();
        let Some(peer) = self.peers.at_mut(index) else { return };
        let id = peer.id;
        let Some(applicant) = peer.applicant() else { return };
        let outcome = match (entry, &applicant.step) {
            (Entry::Proof(proof), EntryStep::Speaking) => {
                (applicant.step, applicant.expires) = (EntryStep::Throttled(proof), now + THROTTLE_TIME);
                if !self.judge(now, id) {
                    self.door.throttled.push(id);
                    self.door.review_at = self.door.review_at.min(now + REVIEW_EVERY);
                }
                Ok(())
            }
            (Entry::Join(_), EntryStep::Speaking) if needs_password => {
                Err(Farewell::new(Reason::WrongPassword, "the server needs a password"))
            }
            (Entry::Join(join), EntryStep::Speaking | EntryStep::Proven) => self.on_join(now, index, join),
            _ => Err(Reason::ProtocolError.into()),
        };
        if let Err(farewell) = outcome {
            self.part(index, farewell);
        }
    }

    /// Gives the waiting proofs their turns. The newest goes first, so that an honest player who shares an address
    /// with a guesser does not stand behind all of that guesser's attempts.
    pub(super) fn review_throttled(&mut self, now: Time) {
        let mut waiting = std::mem::take(&mut self.door.throttled);
        waiting.reverse();
        waiting.retain(|&peer| !self.judge(now, peer));
        waiting.reverse();
        self.door.review_at = if waiting.is_empty() { Time::NEVER } else { now + REVIEW_EVERY };
        self.door.throttled = waiting;
    }

    /// Checks a client's proof if its address may guess now, and says whether the client has stopped waiting.
    fn judge(&mut self, now: Time, id: PeerId) -> bool {
        let Some(peer) = self.peers.at_mut(id.index()).filter(|peer| peer.id == id) else { return true };
        let origin = peer.origin;
        let Some(applicant) = peer.applicant() else { return true };
        let EntryStep::Throttled(shown) = applicant.step else { return true };
        if !self.door.may_guess(now, origin) {
            return false;
        }
        match applicant.proofs.filter(|proofs| Proof::matches(&proofs.client, &shown)) {
            Some(proofs) => {
                (applicant.step, applicant.expires) = (EntryStep::Proven, now + THROTTLE_TIME);
                Entry::Proof(proofs.server).send(&mut peer.connection);
                self.peers.schedule(id.index());
            }
            None => {
                self.door.count_wrong_guess(now, origin);
                self.part(id.index(), Reason::WrongPassword.into());
            }
        }
        true
    }

    fn on_join(&mut self, now: Time, index: usize, join: Join) -> Result<(), Farewell> {
        let arrival = self.check_arrival(index, &join.ticket)?;
        if join.game != self.config.game {
            let (ours, theirs) = (&self.config.game, truncate(&join.game, MAX_GAME_BYTES));
            let text = format!("the server runs {ours:?} and the client {theirs:?}");
            return Err(Farewell::new(Reason::VersionMismatch, &text));
        }
        if !self.is_accepting() {
            return Err(Reason::NotAccepting.into());
        }
        let is_local =
            self.peers.at_mut(index).is_some_and(|peer| peer.connection.path().transport == Transport::Local);
        let needs_none = arrival.is_some() || (is_local && join.ticket.is_empty());
        let signed = if needs_none { None } else { self.check_ticket(&join.ticket)? };
        let mut tickets = arrival.iter().chain(signed.iter().map(|(_, ticket)| ticket));
        if tickets.any(|ticket| self.door.banned_users.contains(&ticket.user)) {
            return Err(Reason::Banned.into());
        }
        // This comes before the ticket is spent, so that its holder can try again.
        let ticket = signed.as_ref().map(|(_, ticket)| ticket).or(arrival.as_ref());
        if !self.has_room_for(ticket.map(|ticket| ticket.user.as_str())) {
            return Err(Reason::ServerFull.into());
        }
        if !self.check_schema(now, index, join.schema.as_deref())? {
            return Ok(());
        }
        if let Some((id, ticket)) = &signed {
            self.door.spent.spend(*id, ticket.expires, self.door.date).map_err(bad_ticket)?;
        }
        let Some(peer) = self.peers.at_mut(index) else { return Ok(()) };
        let (ticket, has_schema) = (signed.map(|(_, ticket)| ticket).or(arrival), join.schema.is_some());
        *peer.papers = Papers { queue_bytes: join.queue_bytes, ticket, payload: join.payload, has_schema, user: None };
        match (self.config.approval, peer.applicant()) {
            (Some(time), Some(applicant)) => {
                (applicant.step, applicant.expires) = (EntryStep::Held, now + time);
                Entry::Held.send(&mut peer.connection);
                let event = ServerEvent::Requested { peer: peer.id, payload: &[] };
                self.deferred.push_with(self.id, event, &peer.papers.payload);
            }
            _ => self.admit(index),
        }
        Ok(())
    }

    /// Says whether a client can play with the schema that these are the prints of. One that cannot is shown the first
    /// kind that differs, since naming the difference takes both sides' kinds, and a stranger gets no room to send any.
    fn check_schema(&mut self, now: Time, index: usize, prints: Option<&[Print]>) -> Result<bool, Farewell> {
        let Some(prints) = prints else {
            let too_large =
                || Farewell::new(Reason::SchemaMismatch, "the schema is too large to hand out; give it to the client");
            return if self.schema_text.len() <= MAX_SCHEMA_BYTES { Ok(true) } else { Err(too_large()) };
        };
        let kinds = self.prints.len();
        let Some(place) = (0..kinds.max(prints.len())).find(|&place| self.prints.get(place) != prints.get(place))
        else {
            return Ok(true);
        };
        let text = self.config.schema.definitions().get(place).map(Definition::to_toml);
        let text = text.filter(|text| text.len() <= MAX_KIND_BYTES).unwrap_or_default();
        self.refuse_arrival(index, &Reason::SchemaMismatch.into());
        if let Some(peer) = self.peers.at_mut(index) {
            Entry::Difference { place, kinds, text }.send(&mut peer.connection);
            peer.applicant()
                .into_iter()
                .for_each(|it| (it.step, it.expires) = (EntryStep::Differing, now + THROTTLE_TIME));
        }
        Ok(false)
    }

    /// The ticket and its id, if the server asks for one.
    fn check_ticket(&self, bytes: &[u8]) -> Result<Option<(TicketId, Ticket)>, Farewell> {
        let Some(issuer) = self.config.ticket_issuer else { return Ok(None) };
        if bytes.is_empty() {
            return Err(bad_ticket("the server needs a ticket"));
        }
        let signed = Signed::read(bytes).map_err(|_| bad_ticket(Signed::fault(bytes)))?;
        self.check_signed(signed, Some(issuer), "the ticket is not signed by this server's backend").map(Some)
    }

    /// The ticket, if it is a hand-off's. It is spent before anything else is checked, so that every refusal from here
    /// on can be signed. One that is used or has expired gets none, since its holder may have been let in before.
    fn check_arrival(&mut self, index: usize, bytes: &[u8]) -> Result<Option<Ticket>, Farewell> {
        let Some(signed) = Signed::read(bytes).ok().filter(|signed| signed.ticket.is_handoff) else { return Ok(None) };
        let signer = self.config.handoff_key.as_ref().map(TicketKey::public);
        let (id, ticket) = self.check_signed(signed, signer, "the two servers do not share a handoff_key")?;
        self.door.spent.spend(id, ticket.expires, self.door.date).map_err(bad_ticket)?;
        self.peers.at_mut(index).and_then(Peer::applicant).into_iter().for_each(|it| it.arrival = Some(id));
        Ok(Some(ticket))
    }

    fn check_signed(
        &self,
        signed: Signed,
        signer: Option<PublicKey>,
        fault: &str,
    ) -> Result<(TicketId, Ticket), Farewell> {
        if !signer.is_some_and(|signer| signed.is_from(signer)) {
            return Err(bad_ticket(fault));
        }
        if signed.ticket.server != self.door.public_key {
            return Err(bad_ticket("the ticket is for another server"));
        }
        Ok((signed.id, signed.ticket))
    }

    /// Gives a newcomer that was handed here, and will not be let in, the proof that takes it back.
    pub(super) fn refuse_arrival(&mut self, index: usize, Farewell { reason, text }: &Farewell) {
        let Some((peer, key)) = self.peers.at_mut(index).zip(self.config.handoff_key.as_ref()) else { return };
        if let Some(ticket) = peer.applicant().and_then(|applicant| applicant.arrival.take()) {
            Entry::Refusal(key.sign_refusal(ticket, *reason, text)).send(&mut peer.connection);
        }
    }

    /// A user who is here already takes its own place.
    fn has_room_for(&self, user: Option<&str>) -> bool {
        self.peers.admitted() < self.config.max_peers as usize || user.is_some_and(|user| self.users.has(user))
    }

    fn admit(&mut self, index: usize) {
        self.claim_user(index);
        let peer = self.peers.admit(index);
        let terms = Terms {
            peer: peer.id,
            tick_rate: self.config.tick_rate,
            queue_bytes: peer.papers.queue_bytes.min(self.config.link.queue_bytes),
            channels: self.config.channels.clone(),
            id_range: self.admissions,
            schema: String::new(),
        };
        peer.role.ids = IdRange::new(self.admissions);
        self.admissions += 2;
        let schema = if peer.papers.has_schema { String::new() } else { self.schema_text.clone() };
        Entry::Welcome(Terms { schema, ..terms.clone() }).send(&mut peer.connection);
        peer.connection.admit(&terms);
        tracing::debug!(peer = %peer.id, address = %peer.connection.path().remote, "peer connected");
        let peer = peer.id;
        self.deferred.push(self.id, ServerEvent::Connected { peer });
        self.peers.schedule(index);
        self.world.add_viewer(peer);
        self.introduce(peer);
        self.welcome_back(peer);
    }
}

fn bad_ticket(text: &str) -> Farewell {
    Farewell::new(Reason::BadTicket, text)
}
