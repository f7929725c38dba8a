//! Tells which compiled contract some running code is.

use std::collections::BTreeMap;

use revm::primitives::B256;

/// A factory whose contracts differ in their immutables makes new code without end.
const MOST_REMEMBERED: usize = 4096;

#[derive(Default)]
pub struct KnownCode {
    compiled: Vec<Vec<u8>>,
    by_hash: BTreeMap<B256, Option<usize>>,
}

/// A compiler leaves zeros where a deployment puts immutables and the addresses of libraries.
fn is_deployment_of(code: &[u8], compiled: &[u8]) -> bool {
    code.len() == compiled.len() && code.iter().zip(compiled).all(|(byte, wanted)| *wanted == 0 || byte == wanted)
}

impl KnownCode {
    pub fn add(&mut self, compiled: &[u8]) {
        self.compiled.push(compiled.to_vec());
        self.by_hash.clear();
    }

    pub fn identify(&mut self, hash: B256, code: &[u8]) -> Option<usize> {
        if code.is_empty() {
            return None;
        }
        if self.by_hash.len() > MOST_REMEMBERED {
            self.by_hash.clear();
        }
        *self.by_hash.entry(hash).or_insert_with(|| {
            let exact = self.compiled.iter().position(|compiled| code == compiled);
            exact.or_else(|| self.compiled.iter().position(|compiled| is_deployment_of(code, compiled)))
        })
    }
}
