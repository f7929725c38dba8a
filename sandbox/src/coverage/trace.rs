//! What guidance learns from a call on a copy with probes.

use super::digest::digest;
use super::messages::{Sighting, sightings};
use soroban_env_host::events::Events;
use soroban_env_host::num::{i256_from_pieces, u256_from_pieces};
use soroban_env_host::xdr::ScVal;
use std::collections::HashMap;

/// As engine/chains/soroban/sandbox/addon.ts describes it.
#[derive(Default)]
pub struct Trace {
    pub blocks: Vec<u32>,
    pub guards: Vec<u32>,
    pub comparisons: Vec<u32>,
    pub operands: Vec<i64>,
    pub objects: Vec<String>,
}

impl Trace {
    pub fn read(diagnostics: &Events) -> Self {
        let (mut trace, mut repeats) = (Trace::default(), HashMap::<u64, u32>::new());
        sightings(diagnostics, |entry, sighting| match sighting {
            Sighting::Block(block) => trace.blocks.extend([entry, block]),
            Sighting::Guard(guard) => trace.guards.extend([entry, guard]),
            Sighting::Words { probe, record, operands } => {
                // A function that compares may be shared, and each use of it is then another comparison.
                let repeat = repeats.entry(u64::from(entry) << 32 | u64::from(probe)).or_default();
                *repeat += 1;
                trace.comparisons.extend([digest((entry, probe, *repeat)), record as u32]);
                trace.operands.extend(operands);
            }
            Sighting::Objects([left, right]) => {
                trace.objects.extend(number(left).zip(number(right)).into_iter().flat_map(<[_; 2]>::from));
            }
            Sighting::Question { .. } => {}
        });
        trace
    }
}

fn number(value: &ScVal) -> Option<String> {
    Some(match value {
        ScVal::U64(number) => number.to_string(),
        ScVal::I64(number) => number.to_string(),
        ScVal::Timepoint(time) => time.0.to_string(),
        ScVal::Duration(time) => time.0.to_string(),
        ScVal::U128(parts) => u128::from(parts).to_string(),
        ScVal::I128(parts) => i128::from(parts).to_string(),
        ScVal::U256(it) => u256_from_pieces(it.hi_hi, it.hi_lo, it.lo_hi, it.lo_lo).to_string(),
        ScVal::I256(it) => i256_from_pieces(it.hi_hi, it.hi_lo, it.lo_hi, it.lo_lo).to_string(),
        _ => return None,
    })
}
