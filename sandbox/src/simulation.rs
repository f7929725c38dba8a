//! A call through the host's own `e2e_invoke`, as RPC simulation makes it. It is far too slow for search, and shares no
//! code with the fast path, which makes it the reference for that.

use crate::Result;
use crate::ledger::Ledger;
use crate::network::Network;
use crate::request::{Auth, Request};
use serde_json::{Value, json};
use soroban_env_host::HostError;
use soroban_env_host::budget::Budget;
use soroban_env_host::e2e_invoke::{
    InvokeHostFunctionRecordingModeResult, RecordingInvocationAuthMode, invoke_host_function_in_recording_mode,
};
use soroban_env_host::storage::{EntryWithLiveUntil, SnapshotSource};
use soroban_env_host::xdr::{
    LedgerEntry, LedgerKey, Limits, ReadXdr, ScError, SorobanAuthorizationEntry, SorobanCredentials, WriteXdr,
};
use std::rc::Rc;

pub struct WholeLedger(pub Ledger);

impl SnapshotSource for WholeLedger {
    fn get(&self, key: &Rc<LedgerKey>) -> Result<Option<EntryWithLiveUntil>, HostError> {
        Ok(self.0.get(key).map(|entry| (entry.value.clone(), entry.live_until)))
    }
}

pub fn base64(value: &impl WriteXdr) -> Result<String> {
    Ok(value.to_xdr_base64(Limits::none())?)
}

pub fn auth_mode(request: &Request) -> RecordingInvocationAuthMode {
    match &request.auth {
        Auth::Enforced { entries, .. } => RecordingInvocationAuthMode::Enforcing(entries.clone()),
        _ => RecordingInvocationAuthMode::recording(false, true),
    }
}

pub fn run(
    budget: &Budget,
    ledger: &Ledger,
    network: &Network,
    request: &Request,
    auth: RecordingInvocationAuthMode,
    snapshot: Rc<dyn SnapshotSource>,
) -> Result<InvokeHostFunctionRecordingModeResult, HostError> {
    // What surrounds a call that only just fits is part of its cost too.
    budget.reset_limits(network.limits.instructions as u64 * 2, network.limits.memory_bytes as u64 * 2)?;
    let clock = ledger.state.clock;
    let (function, source, info) = (&request.function, &request.source, network.ledger_info(clock));
    invoke_host_function_in_recording_mode(
        budget,
        false,
        function,
        source,
        auth,
        info,
        snapshot,
        clock.prng_seed(),
        &mut vec![],
    )
}

/// With signers and no entries, auth is enforced and only the source account signs: the others would need real signatures.
pub fn simulate(ledger: &Ledger, network: &Network, request: &Request) -> Result<String> {
    let budget = network.budget()?;
    let run = |auth| run(&budget, ledger, network, request, auth, Rc::new(WholeLedger(ledger.clone())));
    let mut outcome = run(auth_mode(request))?;
    if request.signers.is_some() && !request.is_enforced() {
        let by_source = |entry: &SorobanAuthorizationEntry| entry.credentials == SorobanCredentials::SourceAccount;
        outcome = run(RecordingInvocationAuthMode::Enforcing(outcome.auth.into_iter().filter(by_source).collect()))?;
    }

    let mut changes = Vec::new();
    for change in &outcome.ledger_changes {
        let entry = change.encoded_new_value.as_ref().map(|xdr| LedgerEntry::from_xdr(xdr, Limits::none()));
        changes.push(json!({
            "key": base64(&LedgerKey::from_xdr(&change.encoded_key, Limits::none())?)?,
            "readOnly": change.read_only,
            "entry": entry.transpose()?.as_ref().map(base64).transpose()?,
            "liveUntil": change.ttl_change.as_ref().map(|ttl| ttl.new_live_until_ledger),
        }));
    }
    let result: Value = match &outcome.invoke_result {
        Ok(value) => json!({ "value": base64(value)? }),
        Err(failure) => json!({ "error": base64(&ScError::try_from(failure.error)?)? }),
    };
    let resources = &outcome.resources;
    let simulation = json!({
        "result": result,
        "events": outcome.contract_events.iter().map(base64).collect::<Result<Vec<_>>>()?,
        "changes": changes,
        "resources": {
            "instructions": resources.instructions,
            "diskReadBytes": resources.disk_read_bytes,
            "writeEntries": resources.footprint.read_write.len(),
            "writeBytes": resources.write_bytes,
            "footprintEntries": resources.footprint.read_only.len() + resources.footprint.read_write.len(),
            "eventBytes": outcome.contract_events_and_return_value_size,
        },
    });
    Ok(simulation.to_string())
}
