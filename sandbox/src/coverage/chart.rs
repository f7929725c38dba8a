//! All that there is to cover in a Wasm, as engine/chains/soroban/tracer.ts reads it.

use super::blocks::Blocks;
use super::entry_id;
use super::guards::Guards;
use super::source_lines::source_lines;
use crate::Result;
use crate::call_graph::CallGraph;
use serde_json::{Value, json};
use soroban_env_host::xdr::Hash;

pub fn chart(wasm: &[u8], hash: &Hash, guards: &Guards) -> Result<Value> {
    let (graph, blocks) = (CallGraph::of(wasm)?, Blocks::of(wasm)?);
    let imported = graph.function_count() - blocks.of_function.len();
    let entry = |(name, index): &(String, u32)| {
        let reachable = graph.reachable_from(*index).unwrap_or_default();
        let bodies = reachable.into_iter().filter_map(|function| (function as usize).checked_sub(imported));
        let ids: Vec<_> = bodies.flat_map(|body| blocks.of_function[body].clone()).collect();
        json!({ "name": name, "id": entry_id(hash, name), "blocks": ids, "guards": guards.of_export.get(name) })
    };
    // The host does not read debug information, so damage there must not stop a run.
    let (sources, damage) = match source_lines(wasm, &blocks) {
        Ok(sources) => (sources, None),
        Err(error) => (Default::default(), Some(error.to_string())),
    };
    let sources = sources.into_iter().map(|(file, lines)| json!({ "file": file, "lines": Vec::from_iter(lines) }));
    Ok(json!({
        "entries": Vec::from_iter(graph.exports.iter().map(entry)),
        "guards": guards.described(),
        "sources": Vec::from_iter(sources),
        "damage": damage,
    }))
}
