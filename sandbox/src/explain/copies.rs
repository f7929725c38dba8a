//! Copies with stack probes, each of which runs in place of a contract's code.

use super::source_map::SourceMap;
use super::stack_probes::{Stops, with_stack_probes};
use crate::Result;
use crate::modules::Modules;
use soroban_env_host::xdr::Hash;
use std::collections::BTreeMap;
use std::rc::Rc;

pub type CodeByHash = BTreeMap<Hash, Rc<[u8]>>;

pub struct Copies {
    pub modules: Modules,
    /// Of the Wasm that each copy was made from.
    pub source_maps: BTreeMap<Hash, SourceMap>,
    stops: Stops,
}

impl Copies {
    pub fn new(stops: Stops) -> Result<Self> {
        Ok(Self { modules: Modules::new()?, source_maps: BTreeMap::new(), stops })
    }

    /// Sees that each code has a copy, of its second build if it has one. Where the host takes no copy, the code runs.
    pub fn update(&mut self, originals: &CodeByHash, second_builds: &CodeByHash) -> Result<()> {
        for (hash, original) in originals {
            let wasm = second_builds.get(hash).unwrap_or(original);
            if self.source_maps.get(hash).is_some_and(|map| Rc::ptr_eq(&map.wasm, wasm)) {
                continue;
            }
            if self.hold(hash, original, wasm).is_err() {
                self.modules.hold_as(hash, original, original)?;
            }
            self.source_maps.insert(hash.clone(), SourceMap::new(wasm.clone()));
        }
        Ok(())
    }

    fn hold(&self, hash: &Hash, original: &[u8], wasm: &[u8]) -> Result<()> {
        self.modules.hold_as(hash, original, &with_stack_probes(wasm, hash, self.stops)?)
    }
}
