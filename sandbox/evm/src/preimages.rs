//! What a transaction hashed. A mapping's slot is a hash, so only this tells which key it is for.

use std::ops::Range;

use revm::primitives::U256;

const WORD: usize = 32;
/// The longest key that is kept, and the slot of its mapping.
const LONGEST: usize = 1024 + WORD;
const MOST: usize = 1 << 14;
/// How far past a hash an array's or a struct's slot may lie.
const FURTHEST: u64 = u32::MAX as u64;

#[derive(Default)]
pub struct Preimages {
    hashes: Vec<(U256, Range<usize>)>,
    bytes: Vec<u8>,
    is_sorted: bool,
}

impl Preimages {
    pub fn clear(&mut self) {
        self.hashes.clear();
        self.bytes.clear();
    }

    pub fn wants(&self, length: usize) -> bool {
        (WORD..=LONGEST).contains(&length) && self.hashes.len() < MOST
    }

    pub fn add(&mut self, hash: U256, preimage: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(preimage);
        self.hashes.push((hash, start..self.bytes.len()));
        self.is_sorted = false;
    }

    /// The slot that the contract began from, and then each hash on the way to this one: the key, with its length
    /// before it, and how far past the hash the next slot lies. An array's key is empty.
    pub fn path_to(&mut self, slot: U256) -> Vec<u8> {
        if !self.is_sorted {
            self.hashes.sort_unstable_by_key(|(hash, _)| *hash);
            self.is_sorted = true;
        }
        let mut steps = Vec::new();
        let mut root = slot;
        while let Some((preimage, distance)) = self.nearest_below(root) {
            let (key, parent) = preimage.split_at(preimage.len() - WORD);
            steps.push((key, distance));
            root = U256::from_be_slice(parent);
        }
        let mut path = root.to_be_bytes::<WORD>().to_vec();
        for (key, distance) in steps.into_iter().rev() {
            path.extend_from_slice(&(key.len() as u32).to_le_bytes());
            path.extend_from_slice(key);
            path.extend_from_slice(&distance.to_le_bytes());
        }
        path
    }

    fn nearest_below(&self, slot: U256) -> Option<(&[u8], u32)> {
        let (hash, range) = self.hashes[..self.hashes.partition_point(|(hash, _)| *hash <= slot)].last()?;
        let distance = slot - hash;
        (distance <= U256::from(FURTHEST)).then(|| (&self.bytes[range.clone()], distance.to()))
    }
}
