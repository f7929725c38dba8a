//! Reads the probes' records back out of the host's diagnostic events.

use super::digest;
use super::probes::{MARK, RECORD_BITS, Record, WORD_BYTES, read_word};
use soroban_env_host::events::Events;
use soroban_env_host::num::{i256_from_pieces, u256_from_pieces};
use soroban_env_host::xdr::{ContractEventBody, ScVal};
use std::collections::HashMap;

/// As engine/soroban/sandbox/addon.ts describes it.
#[derive(Default)]
pub struct Trace {
    pub blocks: Vec<u32>,
    pub comparisons: Vec<u32>,
    pub operands: Vec<i64>,
    pub objects: Vec<String>,
}

impl Trace {
    pub fn read(diagnostics: Events) -> Self {
        let (mut trace, mut repeats) = (Trace::default(), HashMap::new());
        for logged in diagnostics.0 {
            let ContractEventBody::V0(body) = logged.event.body;
            let items = match &body.data {
                ScVal::Vec(Some(items)) => items.as_slice(),
                alone => std::slice::from_ref(alone),
            };
            let [ScVal::String(message), objects @ ..] = items else { continue };
            let mut words = message.as_slice().as_chunks::<WORD_BYTES>().0.iter().map(read_word);
            let Some(head) = words.next().filter(|head| head >> 32 == u64::from(MARK)) else { continue };
            trace.read_records(head as u32, words, &mut repeats);
            if let [left, right] = objects {
                trace.objects.extend(number(left).zip(number(right)).into_iter().flat_map(<[_; 2]>::from));
            }
        }
        trace
    }

    fn read_records(&mut self, entry: u32, mut words: impl Iterator<Item = u64>, repeats: &mut HashMap<u64, u32>) {
        while let Some(head) = words.next() {
            let probe = (head >> RECORD_BITS) as u32;
            match Record::ALL.get(head as usize % (1 << RECORD_BITS)) {
                Some(Record::Block) => self.blocks.extend([entry, probe]),
                Some(record) => {
                    let Some((left, right)) = words.next().zip(words.next()) else { return };
                    // A function that compares may be shared, and each use of it is then another comparison.
                    let repeat = repeats.entry(u64::from(entry) << 32 | u64::from(probe)).or_default();
                    *repeat += 1;
                    self.comparisons.extend([digest((entry, probe, *repeat)), *record as u32]);
                    self.operands.extend([left as i64, right as i64]);
                }
                // The contract has written over the probes' memory.
                None => return,
            }
        }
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
