//! What a call did inside its Wasm, learned by running it again on a copy with probes. The copy decides nothing.

mod blocks;
mod chart;
pub mod constants;
pub mod fingerprint;
mod guards;
pub mod instrument;
pub mod journal;
mod messages;
mod operands;
mod probes;
mod source_lines;
mod symbols;
pub mod trace;
pub mod tracer;

use std::hash::{DefaultHasher, Hash, Hasher};

/// The same in every process.
fn digest(value: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}

/// Stands for one export of one Wasm. A block counts apart under each export that reaches it.
fn entry_id(code: &soroban_env_host::xdr::Hash, export: &str) -> u32 {
    digest((code, export))
}
