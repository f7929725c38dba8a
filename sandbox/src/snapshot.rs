//! Reads the ledger snapshots that stellar-cli and soroban-sdk write.

use crate::Result;
use crate::base::Base;
use crate::ledger::{Entry, UNKNOWN_TTL};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use soroban_env_host::xdr::{Hash, LedgerEntry, LedgerEntryData};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The kinds of entry that a contract can read. The others may be in a shape of an older protocol.
const USED: [&str; 4] = ["account", "trustline", "contract_data", "contract_code"];

#[derive(Deserialize)]
#[serde(expecting = "a snapshot")]
struct File<'a> {
    /// soroban-sdk's tests put everything here.
    #[serde(borrow)]
    ledger: Option<Box<File<'a>>>,
    protocol_version: Option<u32>,
    sequence_number: Option<u32>,
    timestamp: Option<u64>,
    network_id: Option<Hash>,
    min_persistent_entry_ttl: Option<u32>,
    min_temp_entry_ttl: Option<u32>,
    max_entry_ttl: Option<u32>,
    #[serde(borrow)]
    ledger_entries: Option<Vec<&'a RawValue>>,
}

/// It also reads from a list of the two.
#[derive(Deserialize)]
#[serde(expecting = "an entry and its live_until")]
struct Item<T> {
    entry: T,
    live_until: Option<u32>,
}

#[derive(Deserialize)]
struct AnyEntry {
    data: BTreeMap<String, IgnoredAny>,
}

pub struct Snapshot {
    pub protocol: u32,
    pub sequence: u32,
    pub timestamp: u64,
    pub network_id: Hash,
    /// The least for persistent and temporary entries, and the most. stellar-cli may write zeros.
    pub ttl: [u32; 3],
    pub entries: u32,
    pub unknown_ttls: u32,
    pub base: Rc<Base>,
}

fn read_item<'a, T: Deserialize<'a>>(json: &'a str) -> serde_json::Result<Item<T>> {
    if json.starts_with('[') {
        serde_json::from_str::<(IgnoredAny, Item<T>)>(json).map(|(_, item)| item)
    } else {
        serde_json::from_str(json)
    }
}

/// Nothing for an entry that cannot be read and that no contract could read either.
fn read_entry(json: &str) -> Result<Option<Entry>> {
    let Item::<LedgerEntry> { entry, live_until } = match read_item(json) {
        Ok(item) => item,
        Err(error) => {
            let is_unused = |kind: &String| !USED.contains(&kind.as_str()) && is_entry_kind(kind);
            if read_item::<AnyEntry>(json).is_ok_and(|item| item.entry.data.keys().any(is_unused)) {
                return Ok(None);
            }
            // Its own line and column count from the start of the entry, and it may list a hundred variants.
            let cause = error.to_string();
            return Err(cause
                .split(" at line ")
                .next()
                .and_then(|it| it.split(", expected one of").next())
                .unwrap_or("")
                .into());
        }
    };
    let live_until = match &entry.data {
        LedgerEntryData::ContractCode(code)
            if !code.code.is_empty() && Sha256::digest(&code.code)[..] != code.hash.0 =>
        {
            return Err(format!("its code does not have the hash {}", code.hash).into());
        }
        LedgerEntryData::ContractCode(_) | LedgerEntryData::ContractData(_) => live_until.or(Some(UNKNOWN_TTL)),
        _ => None,
    };
    Ok(Some(Entry { value: Rc::new(entry), live_until }))
}

fn is_entry_kind(kind: &str) -> bool {
    serde_json::from_value::<soroban_env_host::xdr::LedgerEntryType>(kind.into()).is_ok()
}

pub fn read(bytes: &[u8]) -> Result<Snapshot> {
    let text = str::from_utf8(bytes).map_err(|_| "is not UTF-8. Save it as that.")?.trim_start_matches('\u{feff}');
    let mut file: File = serde_json::from_str(text).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => format!("is cut short: {error}"),
        serde_json::error::Category::Data => format!("is not a ledger snapshot: {error}"),
        _ => format!("is not valid JSON: {error}"),
    })?;
    if let Some(inner) = file.ledger.take() {
        file = *inner;
    }
    let lacks = |field: &str| format!("is not a ledger snapshot: it has no {field}, at the top or under \"ledger\"");
    let items = file.ledger_entries.ok_or_else(|| lacks("ledger_entries"))?;
    let (mut base, mut entries, mut unknown_ttls) = (Base::default(), 0, 0);
    for (index, item) in items.iter().enumerate() {
        let fault = |cause: &dyn std::fmt::Display| {
            let before = &text[..item.get().as_ptr() as usize - text.as_ptr() as usize];
            format!("has a fault in ledger_entries[{index}], on line {}: {cause}", before.matches('\n').count() + 1)
        };
        let Some(entry) = read_entry(item.get()).map_err(|cause| fault(&cause))? else { continue };
        let key = entry.value.to_key();
        match base.get(&key) {
            Some(Some(twin)) if twin.value == entry.value && twin.live_until == entry.live_until => continue,
            Some(_) => return Err(fault(&"an earlier entry has the same key and other contents").into()),
            None => {}
        }
        entries += 1;
        unknown_ttls += u32::from(entry.live_until == Some(UNKNOWN_TTL));
        base.insert(Rc::new(key), Some(entry), true);
    }
    Ok(Snapshot {
        protocol: file.protocol_version.unwrap_or(0),
        sequence: file.sequence_number.ok_or_else(|| lacks("sequence_number"))?,
        timestamp: file.timestamp.ok_or_else(|| lacks("timestamp"))?,
        network_id: file.network_id.ok_or_else(|| lacks("network_id"))?,
        ttl: [file.min_persistent_entry_ttl, file.min_temp_entry_ttl, file.max_entry_ttl]
            .map(Option::unwrap_or_default),
        entries,
        unknown_ttls,
        base: Rc::new(base),
    })
}
