//! All that the sandbox keeps of the code on its ledger. A second set lets mutants run in place of some of it.

use crate::Result;
use crate::coverage::tracer::Tracer;
use crate::explain::explainer::Explainer;
use crate::modules::Modules;
use crate::read_cache::ReadCache;
use soroban_env_host::xdr::{ContractCodeEntry, Hash};
use std::collections::BTreeMap;

pub struct ParsedCode {
    pub modules: Modules,
    pub tracer: Tracer,
    pub explainer: Explainer,
    pub reads: ReadCache,
    /// The Wasm that runs in place of the code with each hash. It must be here before that code is admitted.
    pub substitutes: BTreeMap<Hash, Vec<u8>>,
}

impl ParsedCode {
    pub fn new() -> Result<Self> {
        let (modules, tracer) = (Modules::new()?, Tracer::new()?);
        Ok(Self {
            modules,
            tracer,
            explainer: Explainer::default(),
            reads: ReadCache::default(),
            substitutes: BTreeMap::new(),
        })
    }

    /// A substitute keeps the original's reach, so it must do nothing that the original cannot.
    pub fn admit(&mut self, entry: &ContractCodeEntry) -> Result<()> {
        self.modules.add(entry)?;
        let mut running = entry.clone();
        if let Some(wasm) = self.substitutes.get(&entry.hash) {
            self.modules.hold_as(&entry.hash, &entry.code, wasm)?;
            running.code = wasm.try_into()?;
        }
        self.tracer.admit(&running);
        self.explainer.admit(&running);
        Ok(())
    }
}
