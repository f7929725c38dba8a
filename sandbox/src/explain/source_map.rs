//! The lines of source behind a Wasm's instructions, by its DWARF.

use crate::Result;
use crate::coverage::source_lines::dwarf_of;
use addr2line::Context;
use std::collections::HashMap;
use std::rc::Rc;
use wasmparser::{Parser, Payload};

#[derive(Clone)]
pub struct SourceFrame {
    pub file: String,
    /// Zero where the compiler made one instruction of several lines.
    pub line: u32,
    /// As the linker knows it.
    pub function: String,
}

pub struct SourceMap {
    pub wasm: Rc<[u8]>,
    /// Reading DWARF takes far longer than a call does.
    known: HashMap<u32, Vec<SourceFrame>>,
}

impl SourceMap {
    pub fn new(wasm: Rc<[u8]>) -> Self {
        Self { wasm, known: HashMap::new() }
    }

    /// For each offset, its function and then those that it was inlined into. Damaged DWARF gives none.
    pub fn frames_at(&mut self, offsets: &[u32]) -> Vec<Vec<SourceFrame>> {
        if offsets.iter().any(|offset| !self.known.contains_key(offset)) {
            let found = look_up(&self.wasm, offsets).unwrap_or_else(|_| vec![Vec::new(); offsets.len()]);
            self.known.extend(offsets.iter().copied().zip(found));
        }
        offsets.iter().map(|offset| self.known[offset].clone()).collect()
    }
}

fn look_up(wasm: &[u8], offsets: &[u32]) -> Result<Vec<Vec<SourceFrame>>> {
    let code_start = Parser::new(0).parse_all(wasm).find_map(|payload| match payload {
        Ok(Payload::CodeSectionStart { unchecked_range, .. }) => Some(unchecked_range.start),
        _ => None,
    });
    let code_start = code_start.ok_or("no code")?;
    let context = Context::from_dwarf(dwarf_of(wasm)?)?;
    let at = |offset: &u32| {
        let mut frames = context.find_frames(u64::from(*offset).saturating_sub(code_start)).skip_all_loads()?;
        let mut found = Vec::new();
        while let Some(frame) = frames.next()? {
            let location = frame.location.as_ref();
            found.push(SourceFrame {
                file: location.and_then(|it| it.file).unwrap_or_default().to_owned(),
                line: location.and_then(|it| it.line).unwrap_or_default(),
                function: frame.function.map(|it| it.name.to_string_lossy().into_owned()).unwrap_or_default(),
            });
        }
        Ok(found)
    };
    offsets.iter().map(at).collect()
}
