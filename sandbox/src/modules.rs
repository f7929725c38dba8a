//! Parsed Wasm, kept across calls as a validator keeps it.

use crate::Result;
use crate::call_graph::{Reach, reach_of_exports};
use crate::coverage::instrument::{Aim, instrument};
use crate::network::PROTOCOL;
use soroban_env_host::budget::Budget;
use soroban_env_host::vm::VersionedContractCodeCostInputs;
use soroban_env_host::xdr::{ContractCodeEntry, Hash};
use soroban_env_host::{Host, ModuleCache};
use std::collections::{BTreeMap, HashMap};

pub struct Modules {
    /// Moved in and out of each host, because a clone copies the whole linker.
    cache: Option<ModuleCache>,
    reach: BTreeMap<Hash, HashMap<Vec<u8>, Reach>>,
}

fn unmetered_host() -> Result<Host> {
    let budget = Budget::default();
    budget.reset_unlimited()?;
    Ok(Host::with_storage_and_budget(Default::default(), budget))
}

impl Modules {
    pub fn new() -> Result<Self> {
        Ok(Self { cache: Some(ModuleCache::new(&unmetered_host()?)?), reach: BTreeMap::new() })
    }

    pub fn has_seen(&self, hash: &Hash) -> bool {
        self.reach.contains_key(hash)
    }

    pub fn add(&mut self, entry: &ContractCodeEntry) -> Result<()> {
        let reach = self.reach.entry(entry.hash.clone()).or_default();
        let cache = self.cache.as_ref().ok_or(LOST)?;
        cache.parse_and_cache_module_simple(&unmetered_host()?, PROTOCOL, &entry.code)?;
        reach.extend(reach_of_exports(&entry.code)?.into_iter().map(|(name, reach)| (name.into_bytes(), reach)));
        Ok(())
    }

    pub fn shared(&self) -> Result<ModuleCache> {
        Ok(self.cache.clone().ok_or(LOST)?)
    }

    /// Holds a copy with probes under the original's hash, or else the original, and then gives the reason.
    pub fn add_with_probes(&mut self, hash: &Hash, code: &[u8], aim: Aim) -> Result<Option<String>> {
        let hold = |wasm: &[u8]| self.hold_as(hash, code, wasm);
        let refused = |_| "is not taken by the host once it has probes".into();
        match instrument(code, hash, aim).and_then(|copy| hold(&copy).map_err(refused)) {
            Ok(()) => Ok(None),
            Err(reason) => hold(code).map(|()| Some(reason.to_string())),
        }
    }

    /// Has `copy` run in place of the code with this hash, and of any earlier copy.
    pub fn hold_as(&self, hash: &Hash, code: &[u8], copy: &[u8]) -> Result<()> {
        let cache = self.cache.as_ref().ok_or(LOST)?;
        let costs = VersionedContractCodeCostInputs::V0 { wasm_bytes: code.len() };
        cache.remove_module(hash)?;
        Ok(cache.parse_and_cache_module(&unmetered_host()?, PROTOCOL, hash, copy, costs)?)
    }

    pub fn lend_to<T>(&mut self, host: &Host, run: impl FnOnce() -> T) -> Result<T> {
        host.set_module_cache(self.cache.take().ok_or(LOST)?)?;
        let result = run();
        self.cache = Some(host.take_module_cache()?);
        Ok(result)
    }

    pub fn reach(&self, hash: &Hash, function: &[u8]) -> Option<Reach> {
        self.reach.get(hash)?.get(function).copied()
    }
}

const LOST: &str = "a host did not give the module cache back";
