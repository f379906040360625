//! Proving a password with SPAKE2. A recorded exchange gives no way to test a guess, and a live one tests only one.

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use rand_core_06::{CryptoRng, RngCore, impls};
use sha2::Sha256;
use spake2::{Ed25519Group, Identity, Spake2};
use zeroize::Zeroizing;

use crate::base::Random;

const CLIENT: &[u8] = b"tickwire client";
const SERVER: &[u8] = b"tickwire server";

/// A password, which `Debug` does not show. The empty one, which is the default, means no password.
///
/// Passwords are compared as UTF-8 bytes.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Password(Zeroizing<String>);

impl Password {
    /// Whether this is no password.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<String> for Password {
    fn from(text: String) -> Self {
        Self(Zeroizing::new(text))
    }
}

impl From<&str> for Password {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_empty() { "Password(none)" } else { "Password(hidden)" })
    }
}

/// One side's part of the exchange, until the other side's message comes.
pub(crate) struct Exchange(Spake2<Ed25519Group>);

impl Exchange {
    /// Returns the message for the other side too.
    pub(crate) fn start(password: &Password, is_client: bool, random: &mut dyn Random) -> (Self, Vec<u8>) {
        let start = if is_client { Spake2::start_a_with_rng } else { Spake2::start_b_with_rng };
        let (password, client, server) =
            (spake2::Password::new(&*password.0), Identity::new(CLIENT), Identity::new(SERVER));
        let (state, message) = start(&password, &client, &server, Generator(random));
        (Self(state), message)
    }

    /// The proofs are bound to `handshake`, so someone in the middle cannot pass them on to another connection.
    pub(crate) fn finish(self, message: &[u8], handshake: &[u8; 32]) -> Option<Proofs> {
        let key = Zeroizing::new(self.0.finish(message).ok()?);
        let mac = Hmac::<Sha256>::new_from_slice(&key).ok()?;
        let proof = |side| Proof(mac.clone().chain_update(side).chain_update(handshake).finalize().into_bytes().into());
        Some(Proofs { client: proof(CLIENT), server: proof(SERVER) })
    }
}

/// What each side sends if it has the same password as this one.
#[derive(Clone, Copy)]
pub(crate) struct Proofs {
    pub(crate) client: Proof,
    pub(crate) server: Proof,
}

#[derive(Clone, Copy)]
pub(crate) struct Proof(pub(crate) [u8; 32]);

impl Proof {
    /// In constant time.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        subtle::ConstantTimeEq::ct_eq(&self.0[..], &other.0[..]).into()
    }
}

/// Our generator, under the version of the trait that `spake2` asks for.
struct Generator<'a>(&'a mut dyn Random);

impl CryptoRng for Generator<'_> {}

impl RngCore for Generator<'_> {
    fn next_u32(&mut self) -> u32 {
        impls::next_u32_via_fill(self)
    }

    fn next_u64(&mut self) -> u64 {
        impls::next_u64_via_fill(self)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill(bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand_core_06::Error> {
        self.0.fill(bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Seeded;

    fn agree(passwords: [&str; 2], handshakes: [u8; 2]) -> bool {
        let mut random = Seeded::new(1);
        let (client, to_server) = Exchange::start(&passwords[0].into(), true, &mut random);
        let (server, to_client) = Exchange::start(&passwords[1].into(), false, &mut random);
        let client = client.finish(&to_client, &[handshakes[0]; 32]).unwrap();
        let server = server.finish(&to_server, &[handshakes[1]; 32]).unwrap();
        assert!(!client.client.matches(&client.server), "a proof could be reflected");
        client.client.matches(&server.client) && client.server.matches(&server.server)
    }

    #[test]
    fn proofs_match_only_for_one_password_on_one_connection() {
        assert!(agree(["open", "open"], [1, 1]));
        assert!(!agree(["open", "Open"], [1, 1]));
        assert!(!agree(["open", "open"], [1, 2]));
    }
}
