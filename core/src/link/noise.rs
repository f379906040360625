//! The key exchange: Noise NX, with the caller's source of randomness and the password's exchange in its payloads.

use std::cell::Cell;

use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::{Builder, HandshakeState, types};

use super::keys::{Keys, PacketKey};
use super::{MAX_PACKET_BYTES, PROTOCOL, Receipt};
use crate::base::Random;
use crate::trust::{Exchange, Password, Proofs, PublicKey, ServerKey};
use crate::wire::{Put, Reader};

const PATTERN: &str = "Noise_NX_25519_AESGCM_SHA256";

/// What the key exchange leaves a client with.
pub(crate) struct Agreed {
    pub(crate) keys: Keys,
    pub(crate) server_key: PublicKey,
    pub(crate) receipt: Receipt,
    /// `None` unless both sides have a password.
    pub(crate) proofs: Option<Proofs>,
}

/// The client's side, between its message and the server's.
pub(crate) struct Initiator {
    state: Box<HandshakeState>,
    exchange: Option<Exchange>,
    pub(crate) message: Vec<u8>,
}

impl Initiator {
    pub(crate) fn start(random: &mut dyn Random, password: &Password) -> Self {
        let (exchange, payload) = (!password.is_empty()).then(|| Exchange::start(password, true, random)).unzip();
        let mut state = builder(random).build_initiator().expect("the pattern needs no key on the client");
        let message = write(&mut state, &payload.unwrap_or_default()).expect("the first message fits a packet");
        Self { state: Box::new(state), exchange, message }
    }

    /// Reads the server's message. A forged one leaves the state as it was.
    pub(crate) fn finish(&mut self, message: &[u8]) -> Option<Agreed> {
        let payload = read(&mut self.state, message)?;
        let mut reader = Reader::new(&payload);
        let receipt = Receipt::read(&mut reader).ok()?;
        let proofs = self.exchange.take().and_then(|exchange| exchange.finish(reader.rest(), &hash(&self.state)));
        let server_key = PublicKey::from_bytes(self.state.get_remote_static()?.try_into().ok()?);
        let (to_server, to_client) = self.state.dangerously_get_raw_split();
        let keys = Keys { sealing: PacketKey::new(&to_server), opening: PacketKey::new(&to_client) };
        Some(Agreed { keys, server_key, receipt, proofs })
    }
}

/// What the key exchange leaves a server with.
pub(crate) struct Responded {
    pub(crate) keys: Keys,
    pub(crate) answer: Vec<u8>,
    /// `None` unless both sides have a password.
    pub(crate) proofs: Option<Proofs>,
}

/// The server's side: reads the client's message and answers it.
pub(crate) fn respond(
    random: &mut dyn Random,
    (key, password): (&ServerKey, &Password),
    message: &[u8],
    receipt: &Receipt,
) -> Option<Responded> {
    let mut state = builder(random).local_private_key(&*key.0).ok()?.build_responder().ok()?;
    let offer = read(&mut state, message)?;
    let mut payload = Vec::new();
    receipt.write(&mut payload);
    let exchange = (!password.is_empty() && !offer.is_empty()).then(|| {
        let (exchange, message) = Exchange::start(password, false, random);
        payload.put(&message);
        exchange
    });
    let answer = write(&mut state, &payload)?;
    let proofs = exchange.and_then(|exchange| exchange.finish(&offer, &hash(&state)));
    let (to_server, to_client) = state.dangerously_get_raw_split();
    let keys = Keys { sealing: PacketKey::new(&to_client), opening: PacketKey::new(&to_server) };
    Some(Responded { keys, answer, proofs })
}

fn hash(state: &HandshakeState) -> [u8; 32] {
    std::array::from_fn(|byte| state.get_handshake_hash()[byte])
}

fn builder<'a>(random: &mut dyn Random) -> Builder<'a> {
    let resolver = Box::new(Resolver(Cell::new(Some(random.fork()))));
    Builder::with_resolver(PATTERN.parse().expect("the pattern is valid"), resolver)
        .prologue(PROTOCOL.as_bytes())
        .expect("the prologue is set once")
}

fn write(state: &mut HandshakeState, payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; MAX_PACKET_BYTES];
    let len = state.write_message(payload, &mut message).ok()?;
    Some(message[..len].to_vec())
}

fn read(state: &mut HandshakeState, message: &[u8]) -> Option<Vec<u8>> {
    let mut payload = [0; MAX_PACKET_BYTES];
    let len = state.read_message(message, &mut payload).ok()?;
    Some(payload[..len].to_vec())
}

/// snow's own primitives, with our generator.
struct Resolver(Cell<Option<Box<dyn Random>>>);

struct Generator(Box<dyn Random>);

impl types::Random for Generator {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), snow::Error> {
        self.0.fill(bytes);
        Ok(())
    }
}

impl CryptoResolver for Resolver {
    fn resolve_rng(&self) -> Option<Box<dyn types::Random>> {
        Some(Box::new(Generator(self.0.take()?)))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn types::Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn types::Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn types::Cipher>> {
        DefaultResolver.resolve_cipher(choice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Seeded;
    use crate::link::{ConnectionId, Cookies};

    #[test]
    fn a_forged_answer_does_not_spoil_the_real_one() {
        let (mut random, key, password) = (Seeded::new(1), ServerKey::from_bytes([9; 32]), "open".into());
        let receipt = Cookies::new(&mut random).receipt(ConnectionId(7), &mut random);
        let mut client = Initiator::start(&mut random, &password);
        let server = respond(&mut random, (&key, &password), &client.message, &receipt).unwrap();
        for byte in [0, 40, server.answer.len() - 1] {
            let mut forged = server.answer.clone();
            forged[byte] ^= 1;
            assert!(client.finish(&forged).is_none());
        }
        let agreed = client.finish(&server.answer).unwrap();
        assert_eq!((agreed.receipt.id, agreed.server_key), (ConnectionId(7), key.public()));
        assert!(agreed.proofs.unwrap().server.matches(&server.proofs.unwrap().server));

        let mut packet = [1; 30];
        agreed.keys.sealing.seal(0, 4, &mut packet);
        assert!(!agreed.keys.opening.open(0, 4, &mut packet.clone()));
        assert!(server.keys.opening.open(0, 4, &mut packet));
    }
}
