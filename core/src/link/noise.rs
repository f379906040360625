//! The key exchange: Noise NX, with the caller's source of randomness.

use std::cell::Cell;

use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::{Builder, HandshakeState, types};

use super::keys::{Keys, PacketKey};
use super::{MAX_PACKET, PROTOCOL};
use crate::base::Random;

const PATTERN: &str = "Noise_NX_25519_AESGCM_SHA256";

/// A server's long-term X25519 secret.
pub(crate) struct StaticKey(pub(crate) [u8; 32]);

/// The client's side, between its message and the server's.
pub(crate) struct Initiator(Box<HandshakeState>);

impl Initiator {
    /// Starts a handshake, and returns the first message.
    pub(crate) fn start(random: &mut dyn Random, payload: &[u8]) -> (Self, Vec<u8>) {
        let mut state = builder(random).build_initiator().expect("the pattern needs no key on the client");
        let message = write(&mut state, payload).expect("the first message fits a packet");
        (Self(Box::new(state)), message)
    }

    /// Reads the server's message, and returns the keys and its payload. A forged one leaves the state as it was.
    pub(crate) fn finish(&mut self, message: &[u8]) -> Option<(Keys, Vec<u8>)> {
        let payload = read(&mut self.0, message)?;
        let (to_server, to_client) = self.0.dangerously_get_raw_split();
        Some((Keys { sealing: PacketKey::new(&to_server), opening: PacketKey::new(&to_client) }, payload))
    }
}

/// The server's side: reads the client's message, and returns the keys and the answer.
pub(crate) fn respond(
    random: &mut dyn Random,
    key: &StaticKey,
    message: &[u8],
    payload: &[u8],
) -> Option<(Keys, Vec<u8>)> {
    let mut state = builder(random).local_private_key(&key.0).ok()?.build_responder().ok()?;
    read(&mut state, message)?;
    let answer = write(&mut state, payload)?;
    let (to_server, to_client) = state.dangerously_get_raw_split();
    Some((Keys { sealing: PacketKey::new(&to_client), opening: PacketKey::new(&to_server) }, answer))
}

fn builder<'a>(random: &mut dyn Random) -> Builder<'a> {
    let resolver = Box::new(Resolver(Cell::new(Some(random.fork()))));
    Builder::with_resolver(PATTERN.parse().expect("the pattern is valid"), resolver)
        .prologue(PROTOCOL.as_bytes())
        .expect("the prologue is set once")
}

fn write(state: &mut HandshakeState, payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; MAX_PACKET];
    let len = state.write_message(payload, &mut message).ok()?;
    Some(message[..len].to_vec())
}

fn read(state: &mut HandshakeState, message: &[u8]) -> Option<Vec<u8>> {
    let mut payload = [0; MAX_PACKET];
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

    #[test]
    fn a_forged_answer_does_not_spoil_the_real_one() {
        let mut random = Seeded::new(1);
        let (mut client, first) = Initiator::start(&mut random, b"");
        let (server_keys, answer) = respond(&mut random, &StaticKey([9; 32]), &first, b"welcome").unwrap();
        for byte in [0, 40, answer.len() - 1] {
            let mut forged = answer.clone();
            forged[byte] ^= 1;
            assert!(client.finish(&forged).is_none());
        }
        let (client_keys, payload) = client.finish(&answer).unwrap();
        assert_eq!(payload, b"welcome");

        let mut packet = [1; 30];
        client_keys.sealing.seal(0, 4, &mut packet);
        assert!(!client_keys.opening.open(0, 4, &mut packet.clone()));
        assert!(server_keys.opening.open(0, 4, &mut packet));
    }
}
