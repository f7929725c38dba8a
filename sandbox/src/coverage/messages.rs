//! Reads the probes' records back out of the host's diagnostic events.

use super::probes::{MARK, RECORD_BITS, Record, WORD_BYTES, read_word};
use soroban_env_host::events::Events;
use soroban_env_host::xdr::{ContractEventBody, ContractId, ScVal};

pub enum Sighting<'a> {
    Block(u32),
    Guard(u32),
    Words {
        probe: u32,
        record: Record,
        operands: [i64; 2],
    },
    /// What the host was asked to compare.
    Objects(&'a [ScVal; 2]),
    /// What a contract asked of the host. Its number is that of a `Question`.
    Question {
        number: u32,
        contract: Option<&'a ContractId>,
        values: &'a [ScVal; 2],
    },
}

/// Gives each in order, with the id of the export that it was seen under.
pub fn sightings<'a>(diagnostics: &'a Events, mut see: impl FnMut(u32, Sighting<'a>)) {
    for logged in &diagnostics.0 {
        let ContractEventBody::V0(body) = &logged.event.body;
        let items = match &body.data {
            ScVal::Vec(Some(items)) => items.as_slice(),
            alone => std::slice::from_ref(alone),
        };
        let [ScVal::String(message), objects @ ..] = items else { continue };
        let mut words = message.as_slice().as_chunks::<WORD_BYTES>().0.iter().map(read_word);
        let Some(head) = words.next().filter(|head| head >> 32 == u64::from(MARK)) else { continue };
        let (entry, mut question) = (head as u32, None);
        while let Some(head) = words.next() {
            let probe = (head >> RECORD_BITS) as u32;
            match Record::ALL[head as usize % Record::ALL.len()] {
                Record::Block => see(entry, Sighting::Block(probe)),
                Record::Guard => see(entry, Sighting::Guard(probe)),
                Record::Question => question = Some(probe),
                record => {
                    let Some((left, right)) = words.next().zip(words.next()) else { break };
                    see(entry, Sighting::Words { probe, record, operands: [left as i64, right as i64] });
                }
            }
        }
        if let Ok(values) = objects.try_into() {
            let contract = logged.event.contract_id.as_ref();
            see(
                entry,
                question.map_or(Sighting::Objects(values), |number| Sighting::Question { number, contract, values }),
            );
        }
    }
}
