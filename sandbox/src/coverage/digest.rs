//! Hashes that are the same in every process, and in the portable build, whose lengths have 32 bits.

use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Default)]
pub struct Digest(DefaultHasher);

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        self.0.finish()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_isize(&mut self, number: isize) {
        self.write_i64(number as i64);
    }
}

pub fn digest(value: impl Hash) -> u32 {
    let mut hasher = Digest::default();
    value.hash(&mut hasher);
    hasher.finish() as u32
}
