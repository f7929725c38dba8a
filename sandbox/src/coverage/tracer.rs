//! Holds the copies with probes, apart from the modules that real calls use, and runs calls on them.

use super::chart::chart;
use super::journal::Noted;
use super::trace::Trace;
use crate::Result;
use crate::execution::{Environment, trace};
use crate::ledger::Ledger;
use crate::modules::Modules;
use crate::network::Network;
use crate::request::Request;
use soroban_env_host::budget::Budget;
use soroban_env_host::xdr::{ContractCodeEntry, Hash};
use std::collections::BTreeMap;

/// Probes are metered as the contract's own instructions, so the copy needs more than the network allows.
const HEADROOM: u64 = 8;
/// A call that ran out of budget is followed only this far: the rest of an endless loop shows nothing new.
const GLIMPSE_INSTRUCTIONS: u64 = 20_000_000;

enum Probed {
    /// Not made until a call is traced, so that an unguided run pays nothing.
    Unmade,
    Made,
    Impossible(String),
}

pub struct Tracer {
    code: BTreeMap<Hash, (Vec<u8>, Probed)>,
    modules: Modules,
    pub budget: Budget,
}

impl Tracer {
    pub fn new() -> Result<Self> {
        Ok(Self { code: BTreeMap::new(), modules: Modules::new()?, budget: Budget::default() })
    }

    pub fn admit(&mut self, entry: &ContractCodeEntry) {
        self.code.entry(entry.hash.clone()).or_insert_with(|| (entry.code.to_vec(), Probed::Unmade));
    }

    pub fn trace(&mut self, call: &Noted, ledger: &Ledger, network: &Network) -> Result<Trace> {
        self.make_copies()?;
        let mut ledger = ledger.clone();
        ledger.state = call.state.clone();
        let lifted = |limit: i64| (limit as u64).saturating_mul(HEADROOM);
        let instructions = if call.exhausted { GLIMPSE_INSTRUCTIONS } else { lifted(network.limits.instructions) };
        let environment = Environment { ledger: &ledger, network, modules: &mut self.modules, budget: &self.budget };
        trace(environment, &Request::parse(&call.request)?, (instructions, lifted(network.limits.memory_bytes)))
    }

    /// As JSON, with the reason if the Wasm has no copy.
    pub fn chart(&mut self, hash: &Hash) -> Result<String> {
        self.make_copies()?;
        let (code, copy) = self.code.get(hash).ok_or("no such Wasm was uploaded")?;
        let mut chart = chart(code, hash)?;
        if let Probed::Impossible(reason) = copy {
            chart["untraceable"] = reason.as_str().into();
        }
        Ok(chart.to_string())
    }

    fn make_copies(&mut self) -> Result<()> {
        for (hash, (code, copy)) in self.code.iter_mut().filter(|(_, (_, copy))| matches!(copy, Probed::Unmade)) {
            *copy = self.modules.add_with_probes(hash, code)?.map_or(Probed::Made, Probed::Impossible);
        }
        Ok(())
    }
}
