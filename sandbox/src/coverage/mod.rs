//! What a call did inside its Wasm, learned by running it again on a copy with probes. The copy decides nothing.

pub mod blocks;
mod chart;
pub mod constants;
pub mod digest;
pub mod fingerprint;
pub mod guards;
pub mod instrument;
pub mod journal;
mod messages;
mod operands;
pub mod original;
pub mod probes;
mod questions;
pub mod source_lines;
mod symbols;
pub mod trace;
pub mod tracer;

/// Stands for one export of one Wasm. A block counts apart under each export that reaches it.
fn entry_id(code: &soroban_env_host::xdr::Hash, export: &str) -> u32 {
    digest::digest((code, export))
}
