//! Runs a Soroban operation as a validator does: on the entries and resources that it declared. It writes nothing.

use super::{is_classic, restored_indices};
use crate::Result;
use crate::costs::RENT;
use crate::effects::xdr_size;
use crate::ledger::{Clock, Entry};
use crate::sandbox::Sandbox;
use crate::simulation::base64;
use serde::Serialize;
use soroban_env_host::budget::Budget;
use soroban_env_host::e2e_invoke::{
    TtlLedgerEntryMeta, entry_size_for_rent, extract_rent_changes, invoke_host_function,
};
use soroban_env_host::fees::{LedgerEntryRentChange, compute_rent_fee};
use soroban_env_host::xdr::{
    AccountId, ContractEvent, InvokeHostFunctionOp, LedgerEntry, LedgerEntryData, LedgerKey, Limits, OperationBody,
    ReadXdr, ScErrorType, ScVal, SorobanTransactionData, WriteXdr,
};

#[derive(Serialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct Applied {
    failure: Option<Failure>,
    return_value: Option<String>,
    events: Vec<String>,
    diagnostics: Vec<String>,
    writes: Vec<Write>,
    event_bytes: u32,
    rent_fee: i64,
}

#[derive(Serialize)]
struct Failure {
    code: &'static str,
    reason: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Write {
    key: String,
    /// Absent when the entry is deleted, or when `ttl_only`.
    entry: Option<String>,
    live_until: Option<u32>,
    ttl_only: bool,
}

const OVER_LIMIT: &str = "ResourceLimitExceeded";

fn bytes(value: &impl WriteXdr) -> Result<Vec<u8>> {
    Ok(value.to_xdr(Limits::none())?)
}

impl Applied {
    fn failed(self, code: &'static str, reason: String) -> Self {
        Self { failure: Some(Failure { code, reason }), diagnostics: self.diagnostics, ..Default::default() }
    }

    /// Each measure is a name, what was used and what is allowed.
    fn within(self, measures: &[(&str, u32, i64)]) -> Self {
        match measures.iter().find(|(_, used, most)| i64::from(*used) > *most) {
            Some((what, used, most)) => self.failed(OVER_LIMIT, format!("{used} {what}, where {most} are allowed")),
            None => self,
        }
    }
}

fn rent_size(budget: &Budget, entry: &Entry) -> Result<u32> {
    Ok(entry_size_for_rent(budget, &entry.value, xdr_size(entry.value.as_ref())?)?)
}

pub fn apply(
    sandbox: &mut Sandbox,
    operation: &OperationBody,
    source: &AccountId,
    data: &SorobanTransactionData,
    seed: &[u8],
) -> Result<Applied> {
    let (clock, footprint) = (sandbox.ledger.state.clock, &data.resources.footprint);
    match operation {
        OperationBody::InvokeHostFunction(invocation) => invoke(sandbox, invocation, source, data, seed),
        OperationBody::ExtendFootprintTtl(extension) => {
            let until = clock.sequence + extension.extend_to;
            let is_due = |entry: &Entry| entry.is_live(clock) && entry.live_until < Some(until);
            Ok(prolong(sandbox, &footprint.read_only, until, is_due)?.0)
        }
        _ => {
            let until = sandbox.network.restored_live_until(clock);
            let (applied, size) = prolong(sandbox, &footprint.read_write, until, |entry| entry.is_archived(clock))?;
            let declared = &data.resources;
            Ok(applied.within(&[
                ("bytes read from disk", size, declared.disk_read_bytes.into()),
                ("bytes written", size, declared.write_bytes.into()),
            ]))
        }
    }
}

/// Gives the entries that are due a new last ledger, and counts their bytes.
fn prolong(
    sandbox: &Sandbox,
    keys: &[LedgerKey],
    until: u32,
    is_due: impl Fn(&Entry) -> bool,
) -> Result<(Applied, u32)> {
    let (clock, budget) = (sandbox.ledger.state.clock, sandbox.network.budget()?);
    let (mut applied, mut rents, mut size) = (Applied::default(), Vec::new(), 0);
    for key in keys {
        let Some(entry) = sandbox.ledger.get(key).filter(|entry| is_due(entry)) else { continue };
        let (new_size_bytes, is_live) = (rent_size(&budget, entry)?, entry.is_live(clock));
        rents.push(LedgerEntryRentChange {
            is_persistent: !entry.is_temporary(),
            is_code_entry: matches!(key, LedgerKey::ContractCode(_)),
            old_size_bytes: if is_live { new_size_bytes } else { 0 },
            new_size_bytes,
            old_live_until_ledger: entry.live_until.filter(|_| is_live).unwrap_or(0),
            new_live_until_ledger: until,
        });
        size += xdr_size(entry.value.as_ref())?;
        applied.writes.push(Write { key: base64(key)?, entry: None, live_until: Some(until), ttl_only: true });
    }
    applied.rent_fee = compute_rent_fee(&rents, &RENT, clock.sequence);
    Ok((applied, size))
}

fn invoke(
    sandbox: &mut Sandbox,
    invocation: &InvokeHostFunctionOp,
    source: &AccountId,
    data: &SorobanTransactionData,
    seed: &[u8],
) -> Result<Applied> {
    let (clock, declared, mut applied) = (sandbox.ledger.state.clock, &data.resources, Applied::default());
    let (budget, footprint) = (sandbox.network.budget()?, &declared.footprint);
    let (mut entries, mut restored, mut read_bytes) = (Vec::new(), Vec::new(), 0);
    for (at, key) in footprint.read_only.iter().chain(&footprint.read_write).enumerate() {
        let Some(mut entry) = sandbox.ledger.get(key).cloned() else {
            entries.push((None, None));
            continue;
        };
        let is_archived = entry.is_archived(clock);
        if is_archived {
            let index = at.checked_sub(footprint.read_only.len()).map(|index| index as u32);
            let Some(index) = index.filter(|index| restored_indices(data).contains(index)) else {
                return Ok(applied.failed("EntryArchived", format!("the entry {} is archived", base64(key)?)));
            };
            restored.push(index);
            entry.live_until = Some(sandbox.network.restored_live_until(clock));
        }
        if is_archived || is_classic(key) {
            read_bytes += xdr_size(entry.value.as_ref())?;
        }
        sandbox.admit(&entry);
        let entry_size_for_rent = rent_size(&budget, &entry)?;
        let ttl =
            entry.live_until.map(|live_until_ledger| TtlLedgerEntryMeta { live_until_ledger, entry_size_for_rent });
        entries.push((Some(bytes(entry.value.as_ref())?), ttl));
    }

    let (network, mut diagnostics) = (&sandbox.network, Vec::new());
    budget.reset_limits(declared.instructions.into(), network.limits.memory_bytes as u64)?;
    let auth = invocation.auth.iter().map(bytes).collect::<Result<Vec<_>>>()?;
    let outcome = invoke_host_function(
        &budget,
        true,
        bytes(&invocation.host_function)?,
        bytes(declared)?,
        &restored,
        bytes(source)?,
        auth.into_iter(),
        network.ledger_info(clock),
        entries.into_iter(),
        seed.to_vec(),
        &mut diagnostics,
        None,
        Some(sandbox.code.modules.shared()?),
    );
    applied.diagnostics = diagnostics.iter().map(base64).collect::<Result<_>>()?;
    let outcome = outcome.and_then(|it| Ok((it.encoded_invoke_result?, it.ledger_changes, it.encoded_contract_events)));
    let (value, changes, events) = match outcome {
        Ok(parts) => parts,
        Err(failure) => {
            let code = if failure.error.is_type(ScErrorType::Budget) { OVER_LIMIT } else { "Trapped" };
            return Ok(applied.failed(code, format!("{:?}", failure.error)));
        }
    };

    applied.rent_fee = compute_rent_fee(&extract_rent_changes(&changes), &RENT, clock.sequence);
    applied.event_bytes = (value.len() + events.iter().map(Vec::len).sum::<usize>()) as u32;
    applied.return_value = Some(base64(&ScVal::from_xdr(value, Limits::none())?)?);
    for event in events {
        applied.events.push(base64(&ContractEvent::from_xdr(event, Limits::none())?)?);
    }
    let (mut write_bytes, mut largest_entry, mut largest_code) = (0, 0, 0);
    for change in changes {
        let ttl = change.ttl_change.as_ref();
        if change.read_only && ttl.is_none_or(|ttl| ttl.new_live_until_ledger <= ttl.old_live_until_ledger) {
            continue;
        }
        let entry = change.encoded_new_value.map(|xdr| stamped(&xdr, clock)).transpose()?;
        let size = entry.as_ref().map_or(Ok(0), xdr_size)?;
        write_bytes += size;
        match entry.as_ref().map(|entry| &entry.data) {
            Some(LedgerEntryData::ContractCode(code)) => largest_code = largest_code.max(code.code.len() as u32),
            _ => largest_entry = largest_entry.max(size),
        }
        applied.writes.push(Write {
            key: base64(&LedgerKey::from_xdr(&change.encoded_key, Limits::none())?)?,
            entry: entry.as_ref().map(base64).transpose()?,
            live_until: ttl.map(|ttl| ttl.new_live_until_ledger),
            ttl_only: change.read_only,
        });
    }
    let (limits, event_bytes) = (&network.limits, applied.event_bytes);
    Ok(applied.within(&[
        ("bytes read from disk", read_bytes, declared.disk_read_bytes.into()),
        ("bytes written", write_bytes, declared.write_bytes.into()),
        ("bytes in one storage entry", largest_entry, limits.entry_bytes),
        ("bytes of code", largest_code, limits.code_bytes),
        ("bytes of events and return value", event_bytes, limits.event_bytes),
    ]))
}

fn stamped(xdr: &[u8], clock: Clock) -> Result<LedgerEntry> {
    Ok(LedgerEntry { last_modified_ledger_seq: clock.sequence, ..LedgerEntry::from_xdr(xdr, Limits::none())? })
}
