//! Runs a call again on copies, and tells what they showed if they ended as the original did.

use super::copies::{CodeByHash, Copies};
use super::messages::code_id;
use super::source_map::SourceFrame;
use super::stack_probes::Stops;
use crate::Result;
use crate::call_tree::Frame;
use crate::coverage::digest::digest;
use crate::execution::{Ending, Environment, rerun};
use crate::request::Request;
use crate::response::Writer;
use soroban_env_host::xdr::{ContractCodeEntry, Hash};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

/// Probes are metered as the contract's own instructions.
const PROBE_HEADROOM: u64 = 8;
/// Code that is not optimised takes this many times the instructions, at the most.
const UNOPTIMISED_HEADROOM: u64 = 64;

/// What a set of copies is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    TrapSites,
    HostCallSites,
    Lines,
    /// Builds for this have debug assertions, which may fail first, so no line is taken from them.
    Logs,
}

#[derive(Default)]
pub struct Explainer {
    originals: CodeByHash,
    second_builds: BTreeMap<Purpose, CodeByHash>,
    /// None is made until it is needed.
    copies: BTreeMap<Purpose, Copies>,
}

impl Explainer {
    pub fn admit(&mut self, entry: &ContractCodeEntry) {
        self.originals.entry(entry.hash.clone()).or_insert_with(|| entry.code.as_slice().into());
    }

    /// An empty `wasm` takes the second build away.
    pub fn set_second_build(&mut self, purpose: Purpose, hash: Hash, wasm: &[u8]) {
        let builds = self.second_builds.entry(purpose).or_default();
        if wasm.is_empty() {
            builds.remove(&hash);
        } else {
            builds.insert(hash, wasm.into());
        }
    }

    /// A number for the place at which a call traps, which is the same wherever the same code runs.
    pub fn trap_site(&mut self, purpose: Purpose, environment: Environment, request: &Request) -> Result<Option<u32>> {
        let limits = &environment.network.limits;
        let lifted = |limit: i64| (limit as u64).saturating_mul(PROBE_HEADROOM);
        let limits = (lifted(limits.instructions), lifted(limits.memory_bytes));
        let modules = &mut self.copies_for(purpose)?.modules;
        let tree = rerun(Environment { modules, ..environment }, request, limits)?.call_tree;
        let root = tree.roots.last().filter(|root| tree.is_whole && root.returned.is_none());
        let stop = root.and_then(|root| root.failing_path().filter_map(|frame| frame.stop.as_ref()).last());
        // As a set, or each depth of a recursion would be another place.
        Ok(stop.map(|stop| digest((Vec::from_iter(BTreeSet::from_iter(&stop.stack)), stop.branch))))
    }

    /// As engine/chains/soroban/explain/explanation.ts reads it. `environment` has the original modules.
    pub fn explain(
        &mut self,
        purpose: Purpose,
        environment: Environment,
        request: &Request,
    ) -> Result<Option<Vec<u8>>> {
        let Environment { ledger, network, budget, .. } = environment;
        let memory = network.limits.memory_bytes as u64;
        let original = rerun(environment, request, (network.limits.instructions as u64, memory))?;
        let instructions = original.instructions.saturating_mul(UNOPTIMISED_HEADROOM);
        let limits = (instructions.max(network.limits.instructions as u64), memory.saturating_mul(PROBE_HEADROOM));
        let copies = self.copies_for(purpose)?;
        let copy = rerun(Environment { ledger, network, budget, modules: &mut copies.modules }, request, limits)?;
        if !ends_alike(&original, &copy) {
            return Ok(None);
        }
        let mut out = Writer::new();
        out.list(&copy.call_tree.roots, |out, root| write_frame(out, root, copies))?;
        Ok(Some(out.0.inner))
    }

    fn copies_for(&mut self, purpose: Purpose) -> Result<&mut Copies> {
        let logs_host_calls = matches!(purpose, Purpose::HostCallSites | Purpose::Lines);
        let stops = if logs_host_calls { Stops::TrapsAndHostCalls } else { Stops::Traps };
        let copies = match self.copies.entry(purpose) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Copies::new(stops)?),
        };
        copies.update(&self.originals, self.second_builds.entry(purpose).or_default())?;
        Ok(copies)
    }
}

/// Whether both made the same calls with the same results, and read the same entries.
fn ends_alike(original: &Ending, copy: &Ending) -> bool {
    let keys = |ending: &Ending| BTreeSet::from_iter(ending.footprint.reads.iter().map(|(key, _)| key.clone()));
    original.result == copy.result
        && original.call_tree.is_whole
        && copy.call_tree.is_whole
        && frames_agree(&original.call_tree.roots, &copy.call_tree.roots)
        && keys(original) == keys(copy)
}

fn frames_agree(left: &[Frame], right: &[Frame]) -> bool {
    let error = |frame: &Frame| frame.error.as_ref().map(|(error, _)| error.clone());
    let agree = |(left, right): (&Frame, &Frame)| {
        (&left.contract, &left.function, &left.args) == (&right.contract, &right.function, &right.args)
            && (&left.returned, error(left)) == (&right.returned, error(right))
            && frames_agree(&left.children, &right.children)
    };
    left.len() == right.len() && left.iter().zip(right).all(agree)
}

fn write_frame(out: &mut Writer, frame: &Frame, copies: &mut Copies) -> Result<()> {
    out.list(&frame.logs, Writer::put)?;
    out.put(&frame.logs_before)?;
    out.put(&(frame.returned.is_none() && !frame.caught))?;
    out.optional(frame.stop.as_ref(), |out, stop| {
        let mut map = copies.source_maps.iter_mut().find(|(hash, _)| code_id(hash) == stop.code).map(|(_, map)| map);
        out.optional(frame.panic.as_ref(), Writer::bytes)?;
        for offsets in [stop.stack.as_slice(), stop.branch.as_slice()] {
            let frames = map.as_mut().map(|map| map.frames_at(offsets).concat()).unwrap_or_default();
            out.list(&frames, write_source_frame)?;
        }
        Ok(())
    })?;
    out.list(&frame.children, |out, child| write_frame(out, child, copies))
}

fn write_source_frame(out: &mut Writer, frame: &SourceFrame) -> Result<()> {
    out.bytes(&frame.file)?;
    out.put(&frame.line)?;
    out.bytes(&frame.function)
}
