//! simulateTransaction, through the library that Stellar RPC uses for it.

use crate::Result;
use crate::costs::{FEES, RENT};
use crate::ledger::Ledger;
use crate::network::Network;
use crate::simulation::{WholeLedger, base64};
use serde_json::{Value, json};
use soroban_env_host::e2e_invoke::RecordingInvocationAuthMode;
use soroban_env_host::xdr::{AccountId, LedgerFootprint, OperationBody};
use soroban_simulation::NetworkConfig;
use soroban_simulation::simulation::{
    SimulationAdjustmentConfig, simulate_extend_ttl_op, simulate_invoke_host_function_op, simulate_restore_op,
};
use std::rc::Rc;

pub struct Preflight {
    pub operation: OperationBody,
    pub source: AccountId,
    /// The keys to extend or restore.
    pub footprint: LedgerFootprint,
    /// Without it, the operation's own entries are enforced.
    pub recording: Option<RecordingInvocationAuthMode>,
    pub instruction_leeway: u32,
    pub seed: [u8; 32],
}

fn config_of(network: &Network) -> Result<NetworkConfig> {
    let costs = network.cost_params()?;
    Ok(NetworkConfig {
        fee_configuration: FEES,
        rent_fee_configuration: RENT,
        tx_max_instructions: network.limits.instructions,
        tx_memory_limit: network.limits.memory_bytes.try_into().unwrap_or(u32::MAX),
        cpu_cost_params: costs.instructions,
        memory_cost_params: costs.memory,
        min_temp_entry_ttl: network.ttl.min_temporary,
        min_persistent_entry_ttl: network.ttl.min_persistent,
        max_entry_ttl: network.ttl.max,
    })
}

pub fn preflight(ledger: &Ledger, network: &Network, request: Preflight) -> Result<Value> {
    let Preflight { operation, source, footprint, recording, instruction_leeway, seed } = request;
    let (state, config) = (WholeLedger(ledger.clone()), config_of(network)?);
    let (mut margins, info) =
        (SimulationAdjustmentConfig::default_adjustment(), network.ledger_info(ledger.state.clock));
    margins.instructions.additive_factor = margins.instructions.additive_factor.max(instruction_leeway);
    let invocation = match operation {
        OperationBody::InvokeHostFunction(invocation) => invocation,
        OperationBody::ExtendFootprintTtl(extension) => {
            if extension.extend_to >= network.ttl.max {
                return Err(format!("an entry can be extended by at most {} ledgers", network.ttl.max - 1).into());
            }
            let result =
                simulate_extend_ttl_op(&state, &config, &margins, &info, &footprint.read_only, extension.extend_to)?;
            return Ok(json!({ "transactionData": base64(&result.transaction_data)? }));
        }
        _ => {
            let result = simulate_restore_op(&state, &config, &margins, &info, &footprint.read_write)?;
            return Ok(json!({ "transactionData": base64(&result.transaction_data)? }));
        }
    };
    let auth = recording.unwrap_or_else(|| RecordingInvocationAuthMode::Enforcing(invocation.auth.to_vec()));
    let (state, function) = (Rc::new(state), invocation.host_function);
    let result =
        simulate_invoke_host_function_op(state, &config, &margins, &info, function, auth, &source, seed, true)?;
    let events = result.diagnostic_events.iter().map(base64).collect::<Result<Vec<_>>>()?;
    let value = match &result.invoke_result {
        Ok(value) => value,
        Err(error) => return Ok(json!({ "error": format!("{error:?}"), "events": events })),
    };
    let mut changes = Vec::new();
    for change in &result.modified_entries {
        let sides = [&change.state_before, &change.state_after];
        let key = sides.into_iter().flatten().next().map(|entry| base64(&entry.to_key())).transpose()?;
        let [before, after] = sides.map(|side| side.as_ref().map(base64).transpose());
        changes.extend(key.map(|key| Ok(json!({ "key": key, "before": before?, "after": after? }))));
    }
    Ok(json!({
        "transactionData": result.transaction_data.as_ref().map(base64).transpose()?,
        "events": events,
        "result": { "xdr": base64(value)?, "auth": result.auth.iter().map(base64).collect::<Result<Vec<_>>>()? },
        "changes": changes.into_iter().collect::<Result<Vec<Value>>>()?,
    }))
}
