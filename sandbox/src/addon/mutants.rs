//! The methods with which mutants are made and run.

use super::{NativeSandbox, decode, reason};
use crate::binding::{Result, napi};
use crate::explain::source_map::SourceMap;
use crate::listing::listing;
use serde_json::json;

#[napi]
pub fn wasm_listing(code: &[u8], finds_guards: bool) -> Result<String> {
    listing(code, finds_guards).map_err(reason)
}

/// For each offset in the file: its function, and then those that it was inlined into.
#[napi]
pub fn wasm_frames(code: &[u8], offsets: Vec<u32>) -> String {
    let stacks = SourceMap::new(code.into()).frames_at(&offsets).into_iter().map(|frames| {
        Vec::from_iter(frames.iter().map(|it| json!({ "file": it.file, "line": it.line, "function": it.function })))
    });
    json!(Vec::from_iter(stacks)).to_string()
}

#[napi]
impl NativeSandbox {
    #[napi]
    pub fn clear_substitutes(&mut self) -> Result<()> {
        self.sandbox.clear_substitutes().map_err(reason)
    }

    #[napi]
    pub fn add_substitute(&mut self, hash: &[u8], wasm: &[u8]) -> Result<()> {
        self.sandbox.add_substitute(decode(hash)?, wasm).map_err(reason)
    }

    #[napi]
    pub fn use_substitutes(&mut self, are_used: bool) -> Result<()> {
        self.sandbox.use_substitutes(are_used).map_err(reason)
    }
}
