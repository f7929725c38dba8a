//! Which blocks each line of source went into, by a Wasm's DWARF.

use super::blocks::Blocks;
use crate::Result;
use addr2line::Context;
use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use wasmparser::{Parser, Payload};

pub type SourceLines = BTreeMap<String, BTreeMap<u32, BTreeSet<usize>>>;

pub fn dwarf_of(wasm: &[u8]) -> Result<Dwarf<EndianSlice<'_, LittleEndian>>> {
    let mut sections = HashMap::new();
    for payload in Parser::new(0).parse_all(wasm) {
        if let Payload::CustomSection(section) = payload? {
            sections.insert(section.name(), section.data());
        }
    }
    let section = |id: gimli::SectionId| sections.get(id.name()).copied().unwrap_or_default();
    Ok(Dwarf::load(|id| Ok::<_, gimli::Error>(EndianSlice::new(section(id), LittleEndian)))?)
}

/// It is empty for a Wasm that has no debug information.
pub fn source_lines(wasm: &[u8], blocks: &Blocks) -> Result<SourceLines> {
    let dwarf = dwarf_of(wasm)?;
    // `Context` passes over a unit that it cannot read, which would leave no word of why lines are missing.
    let mut units = dwarf.units();
    while let Some(header) = units.next()? {
        dwarf.unit(header)?;
    }
    let context = Context::from_dwarf(dwarf)?;
    let mut lines = SourceLines::new();
    for (block, span) in blocks.spans.iter().enumerate() {
        let (start, end) = (span.start - blocks.code_start, span.end - blocks.code_start);
        // A row that began in the block before says nothing of this one.
        for (address, _, _) in context.find_location_range(start, end)?.filter(|(address, ..)| *address >= start) {
            // Most of a contract's lines are calls that were inlined, and so appear only as the outer frames.
            let mut frames = context.find_frames(address).skip_all_loads()?;
            while let Some(frame) = frames.next()? {
                let place = frame.location.and_then(|it| it.file.zip(it.line));
                let Some((file, line)) = place.filter(|(_, line)| *line > 0) else { continue };
                lines.entry(file.to_owned()).or_default().entry(line).or_default().insert(block);
            }
        }
    }
    Ok(lines)
}
