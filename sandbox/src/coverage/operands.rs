//! All that a call compared and asked of the host, as engine/chains/soroban/operands.ts reads it.

use super::messages::{Sighting, sightings};
use crate::Result;
use soroban_env_host::events::Events;
use soroban_env_host::xdr::{Limited, Limits, ScAddress, ScVal, WriteXdr};

/// These follow the numbers of `Record`.
const OBJECTS: u32 = 8;
const FIRST_QUESTION: u32 = 9;

/// XDR: for each in order, its kind and then two words or two values. A question ends with the contract that asked it.
pub fn operands(diagnostics: &Events) -> Result<Vec<u8>> {
    let mut seen = Vec::new();
    sightings(diagnostics, |_, sighting| seen.push(sighting));
    let mut out = Limited::new(Vec::new(), Limits::none());
    let write_pair = |kind: u32, pair: &[ScVal; 2], out: &mut Limited<Vec<u8>>| {
        kind.write_xdr(out).and_then(|()| pair.iter().try_for_each(|value| value.write_xdr(out)))
    };
    for sighting in seen {
        match sighting {
            Sighting::Words { record, operands, .. } => {
                (record as u32).write_xdr(&mut out)?;
                operands.iter().try_for_each(|word| word.write_xdr(&mut out))?;
            }
            Sighting::Objects(pair) => write_pair(OBJECTS, pair, &mut out)?,
            Sighting::Question { number, contract, values } => {
                write_pair(FIRST_QUESTION + number, values, &mut out)?;
                contract.cloned().map(ScAddress::Contract).write_xdr(&mut out)?;
            }
            Sighting::Block(_) | Sighting::Guard(_) => {}
        }
    }
    Ok(out.inner)
}
