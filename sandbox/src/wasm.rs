//! Reads what a Wasm file says about itself, with the host's own XDR.

use crate::Result;
use crate::call_graph::reach_of_exports;
use crate::network::PROTOCOL;
use serde_json::{Map, json};
use soroban_env_host::DEFAULT_XDR_RW_LIMITS;
use soroban_env_host::xdr::{Limited, ReadXdr, ScEnvMetaEntry, ScSpecEntry};
use wasmparser::{Parser, Payload};

fn custom_section<T: ReadXdr>(wasm: &[u8], name: &str) -> Result<Vec<T>> {
    let mut entries = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload.map_err(|error| format!("is damaged Wasm: {error}"))? {
            Payload::CustomSection(section) if section.name() == name => {
                for entry in T::read_xdr_iter(&mut Limited::new(section.data(), DEFAULT_XDR_RW_LIMITS)) {
                    entries.push(entry.map_err(|error| format!("has a damaged {name} section: {error}"))?);
                }
            }
            _ => {}
        }
    }
    Ok(entries)
}

/// The spec and what each export can do, as JSON. An error completes a sentence that starts with the file's name.
pub fn inspect(wasm: &[u8]) -> Result<String> {
    if !wasm.starts_with(b"\0asm") {
        return Err("is not a Wasm file".into());
    }
    let meta = custom_section(wasm, "contractenvmetav0")?;
    let Some(ScEnvMetaEntry::ScEnvMetaKindInterfaceVersion(version)) = meta.first() else {
        return Err("is Wasm but not a Soroban contract: it has no contractenvmetav0 section".into());
    };
    let protocol = version.protocol;
    if protocol > PROTOCOL {
        return Err(format!("is built for protocol {protocol}, and this Squall runs up to protocol {PROTOCOL}").into());
    }
    let spec: Vec<ScSpecEntry> = custom_section(wasm, "contractspecv0")?;
    let exports: Map<_, _> = reach_of_exports(wasm)
        .map_err(|error| format!("is damaged Wasm: {error}"))?
        .into_iter()
        .map(|(name, it)| {
            let pays = it.calls && it.names_payment;
            let reach = json!({
                "calls": it.calls,
                "writes": it.writes,
                "requiresAuth": it.requires_auth,
                "pays": pays,
                "creates": it.creates,
                "verifies": it.verifies,
            });
            (name, reach)
        })
        .collect();
    Ok(json!({ "spec": spec, "exports": exports }).to_string())
}
