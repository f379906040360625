//! Randomness as an argument, so that a simulation replays from its seed.

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A source of random bytes that is fit for keys.
pub(crate) trait Random: Send + Sync {
    fn fill(&mut self, bytes: &mut [u8]);

    /// An independent source of the same kind.
    fn fork(&mut self) -> Box<dyn Random>;
}

impl dyn Random + '_ {
    pub(crate) fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.fill(&mut bytes);
        bytes
    }

    pub(crate) fn number(&mut self) -> u64 {
        u64::from_le_bytes(self.bytes())
    }
}

/// The generator behind simulated networks. Real sockets never take their keys from it.
pub(crate) struct Seeded(ChaCha12Rng);

impl Seeded {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha12Rng::seed_from_u64(seed))
    }

    /// Uniform in `0.0..1.0`.
    pub(crate) fn share(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }
}

impl Random for Seeded {
    fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    fn fork(&mut self) -> Box<dyn Random> {
        Box::new(Self(ChaCha12Rng::from_rng(&mut self.0)))
    }
}
