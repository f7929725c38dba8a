//! Runs one call on a fresh host. It changes nothing: the sandbox decides what to keep.

use crate::Result;
use crate::call_tree::CallTree;
use crate::effects::Effects;
use crate::footprint::{Footprint, FootprintRecorder};
use crate::ledger::Ledger;
use crate::modules::Modules;
use crate::network::Network;
use crate::request::{Auth, Request};
use soroban_env_host::budget::Budget;
use soroban_env_host::events::Events;
use soroban_env_host::storage::Storage;
use soroban_env_host::xdr::{ContractCostType, ScError, ScVal};
use soroban_env_host::{Host, HostError};
use std::rc::Rc;

/// Diagnostics are metered apart from the call. This is far past what a call within the limits can log.
const DIAGNOSTICS_BUDGET: (u64, u64) = (4_000_000_000, 160 << 20);

pub struct Execution {
    pub result: Result<ScVal, ScError>,
    pub footprint: Footprint,
    pub instructions: u64,
    pub memory_bytes: u64,
    /// The counts of Wasm instructions and of calls of the host.
    pub work: [u64; 2],
    /// Only for a successful call that is to be committed.
    pub effects: Option<Effects>,
    /// Only with diagnostics, and for a committed call only if it failed or is traced.
    pub call_tree: Option<CallTree>,
}

pub struct Environment<'a> {
    pub ledger: &'a Ledger,
    pub network: &'a Network,
    pub modules: &'a mut Modules,
    pub budget: &'a Budget,
}

/// What a call needs beyond the least.
#[derive(Clone, Copy)]
pub struct Needs {
    pub diagnostics: bool,
    /// Seeding takes a twentieth of a small read. A call that then asks for the PRNG, or for a nonce, fails loudly.
    pub prng: bool,
}

struct Ran {
    host: Host,
    recorder: Rc<FootprintRecorder>,
    result: Result<ScVal, HostError>,
}

/// `limits` are those of instructions and of memory.
fn run(environment: Environment, request: &Request, needs: Needs, limits: (u64, u64)) -> Result<Ran> {
    let Environment { ledger, network, modules, budget } = environment;
    let Needs { diagnostics, prng } = needs;
    let clock = ledger.state.clock;
    let recorder = Rc::new(FootprintRecorder::new(ledger, request));
    let host = Host::with_storage_and_budget(Storage::with_recording_footprint(recorder.clone()), budget.clone());
    budget.reset_limits(u64::MAX, u64::MAX)?;
    host.set_source_account(request.source.clone())?;
    host.set_ledger_info(network.ledger_info(clock))?;
    if prng {
        host.set_base_prng_seed(clock.prng_seed())?;
    }
    // An entry that the host cannot take in fails the call, as it fails a transaction.
    let admitted = match &request.auth {
        Auth::Enforced { entries, .. } => host.set_authorization_entries(entries.clone()),
        _ => Ok(host.switch_to_recording_auth(false)?),
    };
    if diagnostics {
        host.enable_debug()?;
    }
    budget.reset_limits(limits.0, limits.1)?;
    host.set_shadow_budget_limits(DIAGNOSTICS_BUDGET.0, DIAGNOSTICS_BUDGET.1)?;

    let result = modules.lend_to(&host, || admitted.and_then(|()| host.invoke_function(request.function.clone())))?;
    Ok(Ran { host, recorder, result })
}

/// How a call ended, apart from what it cost and stored.
pub struct Ending {
    pub result: Result<ScVal, ScError>,
    pub footprint: Footprint,
    pub call_tree: CallTree,
    pub instructions: u64,
}

/// Runs a call for its ending alone, on the original modules or on copies.
pub fn rerun(environment: Environment, request: &Request, limits: (u64, u64)) -> Result<Ending> {
    let budget = environment.budget;
    let Ran { host, recorder, result } = run(environment, request, Needs { diagnostics: true, prng: true }, limits)?;
    let instructions = budget.get_cpu_insns_consumed()?;
    let is_whole = !budget.shadow_cpu_limit_exceeded()? && !budget.shadow_mem_limit_exceeded()?;
    budget.reset_limits(u64::MAX, u64::MAX)?;
    host.set_shadow_budget_limits(u64::MAX, u64::MAX)?;
    let call_tree = CallTree::build(host.get_diagnostic_events().unwrap_or_default(), is_whole);
    let result = match result {
        Ok(value) => Ok(value),
        Err(HostError { error, .. }) => Err(ScError::try_from(error)?),
    };
    Ok(Ending { result, footprint: recorder.footprint.take(), call_tree, instructions })
}

/// For modules with probes. Nothing but the probes' records comes of it.
pub fn trace(environment: Environment, request: &Request, limits: (u64, u64)) -> Result<Events> {
    let Ran { host, .. } = run(environment, request, Needs { diagnostics: true, prng: true }, limits)?;
    host.budget_cloned().reset_limits(u64::MAX, u64::MAX)?;
    host.set_shadow_budget_limits(u64::MAX, u64::MAX)?;
    // A contract can log a value that cannot be read out, which must not end a run that would otherwise go on.
    Ok(host.get_diagnostic_events().unwrap_or_default())
}

pub fn execute(environment: Environment, request: &Request, needs: Needs) -> Result<Execution> {
    let Environment { ledger, network, budget, .. } = environment;
    let limits = (network.limits.instructions as u64, network.limits.memory_bytes as u64);
    let Ran { host, recorder, result } = run(environment, request, needs, limits)?;
    let diagnostics = needs.diagnostics;

    let count = |cost| budget.get_tracker(cost).map(|tracker| tracker.iterations);
    let work = [count(ContractCostType::WasmInsnExec)?, count(ContractCostType::DispatchHostFunction)?];
    let instructions = budget.get_cpu_insns_consumed()?;
    let memory_bytes = budget.get_mem_bytes_consumed()?;
    let tree_is_whole = !budget.shadow_cpu_limit_exceeded()? && !budget.shadow_mem_limit_exceeded()?;
    if request.commit || diagnostics {
        // Reading the results out is not the contract's cost.
        budget.reset_limits(u64::MAX, u64::MAX)?;
        host.set_shadow_budget_limits(u64::MAX, u64::MAX)?;
    }
    let footprint = recorder.footprint.take();
    let effects = match &result {
        Ok(value) if request.commit => Some(Effects::collect(&host, ledger, network, request, &footprint, value)?),
        _ => None,
    };
    // Reading diagnostics out costs more than logging them, and a plain success needs no explaining.
    let is_plain =
        effects.is_some() && !request.trace && !matches!(request.auth, Auth::Enforced { provisional: true, .. });
    let call_tree = if diagnostics && !is_plain {
        Some(CallTree::build(host.get_diagnostic_events()?, tree_is_whole))
    } else {
        None
    };
    let result = match result {
        Ok(value) => Ok(value),
        Err(HostError { error, .. }) => Err(ScError::try_from(error)?),
    };
    Ok(Execution { result, footprint, instructions, memory_bytes, work, effects, call_tree })
}
