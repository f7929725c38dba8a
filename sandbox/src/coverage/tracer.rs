//! Holds the copies with probes, apart from the modules that real calls use, and runs calls on them.

use super::chart::chart;
use super::guards::Guards;
use super::instrument::Aim;
use super::journal::Noted;
use super::operands::operands;
use super::trace::Trace;
use crate::Result;
use crate::execution::{Environment, trace};
use crate::ledger::Ledger;
use crate::modules::Modules;
use crate::network::Network;
use crate::request::Request;
use soroban_env_host::budget::Budget;
use soroban_env_host::events::Events;
use soroban_env_host::xdr::{ContractCodeEntry, ContractEventBody, Hash, ScVal};
use std::collections::BTreeMap;

/// Probes are metered as the contract's own instructions, so the copy needs more than the network allows.
const HEADROOM: u64 = 8;
/// A call that ran out of budget is followed only this far: the rest of an endless loop shows nothing new.
const GLIMPSE_INSTRUCTIONS: u64 = 20_000_000;

struct Code {
    wasm: Vec<u8>,
    /// Not made until a call is traced, so that an unguided run pays nothing.
    for_guidance: Option<Probed>,
    has_copy_for_operands: bool,
}

struct Probed {
    guards: Guards,
    /// Why there is no copy.
    obstacle: Option<String>,
}

pub struct Tracer {
    code: BTreeMap<Hash, Code>,
    for_guidance: Modules,
    for_operands: Option<Modules>,
    pub budget: Budget,
}

impl Tracer {
    pub fn new() -> Result<Self> {
        Ok(Self { code: BTreeMap::new(), for_guidance: Modules::new()?, for_operands: None, budget: Budget::default() })
    }

    pub fn admit(&mut self, entry: &ContractCodeEntry) {
        let code = || Code { wasm: entry.code.to_vec(), for_guidance: None, has_copy_for_operands: false };
        self.code.entry(entry.hash.clone()).or_insert_with(code);
    }

    pub fn trace(&mut self, call: &Noted, ledger: &Ledger, network: &Network) -> Result<Trace> {
        self.make_copies()?;
        Ok(Trace::read(&run_again(call, ledger, network, &mut self.for_guidance, &self.budget)?))
    }

    /// What the copy returned, if it did. It is for holding the copy against the original.
    pub fn returned(&mut self, call: &Noted, ledger: &Ledger, network: &Network) -> Result<Option<ScVal>> {
        self.make_copies()?;
        let Events(mut events) = run_again(call, ledger, network, &mut self.for_guidance, &self.budget)?;
        Ok(events.pop().filter(|last| !last.failed_call).and_then(|last| {
            let ContractEventBody::V0(body) = last.event.body;
            let is_return = matches!(body.topics.first(), Some(ScVal::Symbol(it)) if it.as_slice() == b"fn_return");
            is_return.then_some(body.data)
        }))
    }

    pub fn operands(&mut self, call: &Noted, ledger: &Ledger, network: &Network) -> Result<Vec<u8>> {
        let modules = match &mut self.for_operands {
            Some(modules) => modules,
            none => none.insert(Modules::new()?),
        };
        for (hash, code) in self.code.iter_mut().filter(|(_, code)| !code.has_copy_for_operands) {
            modules.add_with_probes(hash, &code.wasm, Aim::Operands)?;
            code.has_copy_for_operands = true;
        }
        operands(&run_again(call, ledger, network, modules, &self.budget)?)
    }

    /// As JSON, with the reason if the Wasm has no copy.
    pub fn chart(&mut self, hash: &Hash) -> Result<String> {
        self.make_copies()?;
        let Some(Code { wasm, for_guidance: Some(probed), .. }) = self.code.get(hash) else {
            return Err("no such Wasm was uploaded".into());
        };
        let mut chart = chart(wasm, hash, &probed.guards)?;
        if let Some(reason) = &probed.obstacle {
            chart["untraceable"] = reason.as_str().into();
        }
        Ok(chart.to_string())
    }

    fn make_copies(&mut self) -> Result<()> {
        for (hash, code) in self.code.iter_mut().filter(|(_, code)| code.for_guidance.is_none()) {
            // Code that the analysis cannot read still has blocks.
            let guards = Guards::of(&code.wasm).unwrap_or_default();
            let obstacle = self.for_guidance.add_with_probes(hash, &code.wasm, Aim::Guidance(&guards.all))?;
            code.for_guidance = Some(Probed { guards, obstacle });
        }
        Ok(())
    }
}

fn run_again(
    call: &Noted,
    ledger: &Ledger,
    network: &Network,
    modules: &mut Modules,
    budget: &Budget,
) -> Result<Events> {
    let mut ledger = ledger.clone();
    ledger.state = call.state.clone();
    let lifted = |limit: i64| (limit as u64).saturating_mul(HEADROOM);
    let instructions = if call.exhausted { GLIMPSE_INSTRUCTIONS } else { lifted(network.limits.instructions) };
    let environment = Environment { ledger: &ledger, network, modules, budget };
    trace(environment, &Request::parse(&call.request)?, (instructions, lifted(network.limits.memory_bytes)))
}
