//! How a reply is laid out. engine/chains/evm/sandbox/reply-reader.ts reads it.

use revm::primitives::{Address, U256};

/// Counts and lengths are four bytes, least significant first. Words are as the EVM has them.
#[derive(Default)]
pub struct Reply(Vec<u8>);

impl Reply {
    pub fn begin(&mut self) {
        self.0.clear();
        self.u32(0);
    }

    /// Fills in the length of what follows it.
    pub fn finish(&mut self) -> *const u8 {
        let length = self.0.len() as u32 - 4;
        self.0[..4].copy_from_slice(&length.to_le_bytes());
        self.0.as_ptr()
    }

    pub fn u8(&mut self, value: u8) {
        self.0.push(value);
    }

    pub fn u32(&mut self, value: u32) {
        self.0.extend_from_slice(&value.to_le_bytes());
    }

    pub fn count(&mut self, count: usize) {
        self.u32(count as u32);
    }

    /// Zero stands for none, and the rest are one more than they are.
    pub fn index(&mut self, index: Option<usize>) {
        self.count(index.map_or(0, |index| index + 1));
    }

    pub fn word(&mut self, word: U256) {
        self.0.extend_from_slice(&word.to_be_bytes::<32>());
    }

    pub fn address(&mut self, address: Address) {
        self.0.extend_from_slice(address.as_slice());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend_from_slice(bytes);
    }
}
