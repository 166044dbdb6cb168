//! The generator and the hash behind seeds and identities. Both are fixed for good: stages depend on them.

/// SplitMix64 (Steele, Lea and Flood, 2014).
#[derive(Clone, Debug)]
pub(crate) struct SplitMix64(u64);

impl SplitMix64 {
    /// The stream that `step` of the builder draws from, so that steps do not disturb each other.
    pub(crate) fn new(seed: u64, step: &str) -> Self {
        let mut hash = Hash::default();
        hash.add(seed);
        hash.add_bytes(step.as_bytes());
        Self(hash.finish())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// Uniform in `0.0..1.0`.
    pub(crate) fn unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.next() % (last as u64 + 1)) as usize);
        }
    }
}

fn mix(mut z: u64) -> u64 {
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A 64-bit hash that is the same on every platform. It tells things apart; it is not cryptographic.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hash(u64);

impl Hash {
    pub(crate) fn add(&mut self, word: u64) {
        self.0 = mix(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word);
    }

    pub(crate) fn add_bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks::<8>();
        self.add(bytes.len() as u64);
        for &word in words.iter() {
            self.add(u64::from_le_bytes(word));
        }
        for &byte in rest.iter() {
            self.add(byte.into());
        }
    }

    pub(crate) fn finish(&self) -> u64 {
        self.0
    }
}
