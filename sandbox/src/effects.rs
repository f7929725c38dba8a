//! What a successful call did: its changes, events, authorisations and use of the ledger.

use crate::Result;
use crate::footprint::Footprint;
use crate::ledger::{Entry, Ledger, nonce_owner};
use crate::mock_answers::is_question;
use crate::network::{Network, ResourceLimits};
use crate::request::Request;
use soroban_env_host::Host;
use soroban_env_host::xdr::{
    ContractEvent, LedgerEntryData, LedgerKey, Limited, Limits, ScAddress, ScVal, SorobanAuthorizedInvocation, WriteXdr,
};
use std::rc::Rc;

pub struct Change {
    pub key: Rc<LedgerKey>,
    pub before: Option<Entry>,
    pub after: Option<Entry>,
    /// False when only the TTL changed.
    pub value_changed: bool,
    pub restored: bool,
}

#[derive(Default)]
pub struct LedgerUse {
    pub disk_read_entries: u32,
    pub disk_read_bytes: u32,
    pub write_entries: u32,
    pub write_bytes: u32,
    pub footprint_entries: u32,
    pub event_bytes: u32,
    largest_key: u32,
    largest_entry: u32,
    largest_code: u32,
}

impl LedgerUse {
    /// The host's own check of these limits panics.
    pub fn first_excess(&self, limits: &ResourceLimits) -> Option<String> {
        let measures = [
            ("entries read from disk", self.disk_read_entries, limits.disk_read_entries),
            ("bytes read from disk", self.disk_read_bytes, limits.disk_read_bytes),
            ("entries written", self.write_entries, limits.write_entries),
            ("bytes in one storage key", self.largest_key, limits.key_bytes),
            ("bytes in one storage entry", self.largest_entry, limits.entry_bytes),
            ("bytes of code", self.largest_code, limits.code_bytes),
            ("bytes written", self.write_bytes, limits.write_bytes),
            ("entries in the footprint", self.footprint_entries, limits.footprint_entries),
            ("bytes of events and return value", self.event_bytes, limits.event_bytes),
        ];
        let (what, used, limit) = measures.into_iter().find(|(_, used, limit)| i64::from(*used) > *limit)?;
        Some(format!("{used} {what}, where the limit is {limit}"))
    }

    fn count_read(&mut self, key: &LedgerKey, before: Option<&Entry>, restored: bool) -> Result<()> {
        self.footprint_entries += 1;
        if matches!(key, LedgerKey::ContractData(_)) {
            self.largest_key = self.largest_key.max(xdr_size(key)?);
        }
        // Live contract entries are held in memory.
        if restored || matches!(key, LedgerKey::Account(_) | LedgerKey::Trustline(_)) {
            self.disk_read_entries += 1;
            self.disk_read_bytes += before.map_or(Ok(0), |entry| xdr_size(entry.value.as_ref()))?;
        }
        Ok(())
    }

    fn count_write(&mut self, after: Option<&Entry>) -> Result<()> {
        self.write_entries += 1;
        let Some(entry) = after else { return Ok(()) };
        let size = xdr_size(entry.value.as_ref())?;
        self.write_bytes += size;
        match &entry.value.data {
            LedgerEntryData::ContractCode(code) => self.largest_code = self.largest_code.max(code.code.len() as u32),
            _ => self.largest_entry = self.largest_entry.max(size),
        }
        Ok(())
    }
}

pub struct Effects {
    pub changes: Vec<Change>,
    pub events: Vec<ContractEvent>,
    pub auth: Vec<(ScAddress, SorobanAuthorizedInvocation)>,
    /// Those that real signatures used up. The ledger keeps them, but they are no contract's writes.
    pub nonces: Vec<(Rc<LedgerKey>, Option<Entry>)>,
    pub ledger_use: LedgerUse,
}

impl Effects {
    pub fn collect(
        host: &Host,
        ledger: &Ledger,
        network: &Network,
        request: &Request,
        read: &Footprint,
        value: &ScVal,
    ) -> Result<Self> {
        let clock = ledger.state.clock;
        let events: Vec<_> =
            host.get_contract_events()?.0.into_iter().filter(|event| !event.failed_call).map(|it| it.event).collect();
        let mut ledger_use = LedgerUse { event_bytes: xdr_size(value)?, ..Default::default() };
        for event in &events {
            ledger_use.event_bytes += xdr_size(event)?;
        }
        let auth = if request.is_enforced() {
            host.get_authenticated_authorizations()?
        } else {
            let source = || ScAddress::Account(request.source.clone());
            let recorded = host.get_recorded_auth_payloads()?.into_iter();
            recorded.map(|payload| (payload.address.unwrap_or_else(source), payload.invocation)).collect()
        };

        let mut touched: Vec<_> = host
            .get_stored_entries()?
            .into_iter()
            .filter(|(key, _)| !is_question(key))
            .map(|(key, stored)| (key, stored.map(|(value, live_until)| Entry { value, live_until })))
            .collect();
        // What only a failed frame read has left the host's map, but the transaction still had to list it.
        for (key, entry) in &read.reads {
            if !touched.iter().any(|(stored, _)| stored == key) {
                touched.push((key.clone(), entry.clone()));
            }
        }

        host.switch_to_enforcing_storage()?;
        let (mut changes, mut nonces) = (Vec::new(), Vec::new());
        for (key, mut after) in touched {
            let before = ledger.get(&key).cloned();
            let restored = before.as_ref().is_some_and(|entry| entry.is_archived(clock));
            let value_changed = before.as_ref().map(|entry| &entry.value) != after.as_ref().map(|entry| &entry.value);
            if let (Some(before), Some(after)) = (&before, &mut after) {
                // Removing and rewriting an entry in one transaction never shortens its life.
                let least = if restored { Some(network.restored_live_until(clock)) } else { before.live_until };
                after.live_until = after.live_until.max(least);
                if !value_changed {
                    after.value = before.value.clone();
                }
            }
            ledger_use.count_read(&key, before.as_ref(), restored)?;
            if value_changed || restored || was_rewritten(host, &key, after.as_ref()) {
                ledger_use.count_write(after.as_ref())?;
            }
            let ttl_changed = before.as_ref().map(|it| it.live_until) != after.as_ref().map(|it| it.live_until);
            if nonce_owner(&key).is_some() {
                // Recorded nonces cost what real ones do, but stand for no signature, so they are not kept.
                if request.is_enforced() {
                    nonces.push((key, after));
                }
            } else if value_changed || ttl_changed {
                changes.push(Change { key, before, after, value_changed, restored });
            }
        }
        Ok(Effects { changes, events, auth, nonces, ledger_use })
    }
}

/// Writing an entry's own value back still counts as a write. The host keeps its footprint private, but under
/// enforcing storage it accepts a write to exactly the keys that the call wrote.
fn was_rewritten(host: &Host, key: &Rc<LedgerKey>, unchanged: Option<&Entry>) -> bool {
    match unchanged {
        Some(entry) => host.add_ledger_entry(key, &entry.value, entry.live_until).is_ok(),
        None => host.add_ledger_entry(key, &Rc::default(), None).is_ok(),
    }
}

pub fn xdr_size(value: &impl WriteXdr) -> Result<u32> {
    let mut buffer = Limited::new(Vec::with_capacity(512), Limits::none());
    value.write_xdr(&mut buffer)?;
    Ok(buffer.inner.len() as u32)
}
