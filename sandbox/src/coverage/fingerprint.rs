//! What can be told of a call for next to nothing, from the run of the original bytes.

use super::digest::{Digest, digest};
use crate::effects::Change;
use crate::execution::Execution;
use crate::footprint::Footprint;
use crate::ledger::Entry;
use crate::request::Request;
use soroban_env_host::xdr::{HostFunction, LedgerEntryData, ScMap, ScSymbol, ScVal};
use std::hash::{Hash, Hasher};

/// Counts up to this are told apart. States and kinds are numbered from zero.
const SMALL: u64 = 8;

/// Calls that differ in this took different paths. The reverse is not so, as the host meters whole functions at once.
pub fn path(request: &Request, execution: &Execution) -> u32 {
    // Rounded, or the loops of a long division would make every call new.
    let [instructions, host_calls] = execution.work.map(|count| leading_bits(count, 6));
    digest((function_of(request), execution.result.as_ref().err(), instructions, host_calls))
}

/// A number for each value that a call stored, which leaves out whose it is and how large its amounts are, and one for
/// each that this function met. An instance is left out of those: it is read whole, whatever part is wanted.
pub fn shapes(request: &Request, footprint: &Footprint, changes: &[Change]) -> Vec<u32> {
    let met = footprint.reads.iter().filter_map(|(_, entry)| stored(entry.as_ref()));
    let mut shapes: Vec<_> = met
        .filter(|(_, value)| !matches!(value, ScVal::ContractInstance(_)))
        .map(|(key, value)| digest((function_of(request), shape_of(key, Some(value)))))
        .collect();
    for change in changes.iter().filter(|change| change.value_changed) {
        let (before, after) = (stored(change.before.as_ref()), stored(change.after.as_ref()));
        match after {
            Some((_, ScVal::ContractInstance(instance))) => {
                let old = match before {
                    Some((_, ScVal::ContractInstance(old))) => old.storage.as_ref(),
                    _ => None,
                };
                let is_new = |entry: &&_| old.is_none_or(|old| !old.contains(entry));
                let entries = instance.storage.iter().flat_map(|storage| storage.iter());
                shapes.extend(entries.filter(is_new).map(|entry| shape_of(&entry.key, Some(&entry.val))));
            }
            Some((key, value)) => shapes.push(shape_of(key, Some(value))),
            None => shapes.extend(before.map(|(key, _)| shape_of(key, None))),
        }
    }
    shapes
}

fn function_of(request: &Request) -> Option<&ScSymbol> {
    match &request.function {
        HostFunction::InvokeContract(call) => Some(&call.function_name),
        _ => None,
    }
}

fn stored(entry: Option<&Entry>) -> Option<(&ScVal, &ScVal)> {
    match &entry?.value.data {
        LedgerEntryData::ContractData(data) => Some((&data.key, &data.val)),
        _ => None,
    }
}

fn leading_bits(count: u64, bits: u32) -> u64 {
    let dropped = (u64::BITS - count.leading_zeros()).saturating_sub(bits);
    count >> dropped << dropped
}

fn shape_of(key: &ScVal, value: Option<&ScVal>) -> u32 {
    let mut hasher = Digest::default();
    // A key's variant says what is stored. The rest of it says for whom.
    match key {
        ScVal::Vec(Some(items)) => items.first().filter(|it| matches!(it, ScVal::Symbol(_))).hash(&mut hasher),
        ScVal::Symbol(_) => key.hash(&mut hasher),
        _ => key.discriminant().hash(&mut hasher),
    }
    if let Some(value) = value {
        outline(value, &mut hasher);
    }
    hasher.finish() as u32
}

fn outline(value: &ScVal, out: &mut Digest) {
    let length = |count: usize| leading_bits(count as u64, 3);
    value.discriminant().hash(out);
    match value {
        ScVal::Bool(flag) => flag.hash(out),
        ScVal::U32(number) => u64::from(*number).min(SMALL).hash(out),
        ScVal::U64(number) => (*number == 0).hash(out),
        ScVal::I32(number) => number.signum().hash(out),
        ScVal::I64(number) => number.signum().hash(out),
        ScVal::U128(parts) => (u128::from(parts) == 0).hash(out),
        ScVal::I128(parts) => i128::from(parts).signum().hash(out),
        ScVal::Vec(Some(items)) => {
            length(items.len()).hash(out);
            // An enum is its variant's name and then its values.
            if let Some(variant @ ScVal::Symbol(_)) = items.first() {
                variant.hash(out);
            }
        }
        ScVal::Map(Some(map)) if is_struct(map) => map.iter().for_each(|field| outline(&field.val, out)),
        ScVal::Map(Some(map)) => length(map.len()).hash(out),
        _ => {}
    }
}

fn is_struct(map: &ScMap) -> bool {
    map.iter().all(|entry| matches!(entry.key, ScVal::Symbol(_)))
}
