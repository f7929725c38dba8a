//! A Wasm taken apart, so that a copy can be made whose probes write to the host's log.

use super::questions::Asking;
use crate::Result;
use std::collections::HashMap;
use std::convert::Infallible;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{
    CodeSection, ElementSection, EntityType, ExportSection, FunctionSection, ImportSection, MemorySection, MemoryType,
    Module, RawSection, SectionId, StartSection, TypeSection, ValType,
};
use wasmparser::{Export, ExternalKind, FunctionBody, Parser, Payload, TypeRef};

/// By their short names in soroban-env-common's env.json.
const LOG: (&str, &str) = ("x", "_");
const OBJ_CMP: (&str, &str) = ("x", "0");
const NO_MEMORY: &str = "exports no memory for probes to log from";

/// The parts of the original that change, and the rest as it is.
#[derive(Default)]
pub struct Original<'a> {
    types: TypeSection,
    /// How many parameters each type has.
    pub arities: Vec<u32>,
    imports: ImportSection,
    pub imported_functions: u32,
    pub obj_cmp: Vec<u32>,
    pub askings: HashMap<u32, Asking>,
    /// The type of each function, the imported ones first.
    pub function_types: Vec<u32>,
    memory: Option<MemoryType>,
    pub exports: Vec<Export<'a>>,
    start: Option<u32>,
    elements: ElementSection,
    pub bodies: Vec<FunctionBody<'a>>,
    unchanged: Vec<RawSection<'a>>,
}

impl Reencode for Original<'_> {
    type Error = Infallible;

    /// The import of the log comes after the others, and moves each function that has a body up by one.
    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        Ok(index + u32::from(index >= self.imported_functions))
    }
}

impl<'a> Original<'a> {
    pub fn parse(wasm: &'a [u8]) -> Result<Self> {
        let mut it = Original::default();
        let (mut types, mut imports, mut elements) = Default::default();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(section) => {
                    it.parse_type_section(&mut types, section.clone())?;
                    for function in section.into_iter_err_on_gc_types() {
                        it.arities.push(function?.params().len() as u32);
                    }
                }
                Payload::ImportSection(section) => {
                    it.parse_import_section(&mut imports, section.clone())?;
                    for import in section.into_imports() {
                        let import = import?;
                        let TypeRef::Func(ty) = import.ty else { continue };
                        if (import.module, import.name) == OBJ_CMP {
                            it.obj_cmp.push(it.imported_functions);
                        }
                        let asking = Asking::of_import(import.module, import.name);
                        it.askings.extend(asking.map(|asking| (it.imported_functions, asking)));
                        it.function_types.push(ty);
                        it.imported_functions += 1;
                    }
                }
                Payload::FunctionSection(section) => {
                    it.function_types.extend(section.into_iter().collect::<Result<Vec<_>, _>>()?);
                }
                Payload::MemorySection(section) => {
                    it.memory = section.into_iter().next().transpose()?.map(MemoryType::from);
                }
                Payload::ExportSection(section) => it.exports = section.into_iter().collect::<Result<_, _>>()?,
                Payload::StartSection { func, .. } => it.start = Some(func),
                Payload::ElementSection(section) => it.parse_element_section(&mut elements, section)?,
                Payload::CodeSectionStart { .. } => {}
                Payload::CodeSectionEntry(body) => it.bodies.push(body),
                Payload::CustomSection(section) if section.name() != "contractenvmetav0" => {}
                other => it.unchanged.extend(
                    other
                        .as_section()
                        .map(|(id, range)| RawSection { id, data: &wasm[range.start as usize..range.end as usize] }),
                ),
            }
        }
        Ok(Original { types, imports, elements, ..it })
    }

    pub fn add_type(&mut self, (parameters, results): (&[ValType], &[ValType])) -> u32 {
        self.types.ty().function(parameters.iter().copied(), results.iter().copied());
        self.arities.push(parameters.len() as u32);
        self.arities.len() as u32 - 1
    }

    /// Imports the host's log, and gives the size in pages of the contract's own memory.
    pub fn add_log(&mut self) -> Result<u64> {
        let is_exported = self.exports.iter().any(|it| it.kind == ExternalKind::Memory && it.name == "memory");
        let memory = self.memory.filter(|_| is_exported).ok_or(NO_MEMORY)?;
        let log_type = self.add_type((&[ValType::I64; 4], &[ValType::I64]));
        self.imports.import(LOG.0, LOG.1, EntityType::Function(log_type));
        Ok(memory.minimum)
    }

    /// The locals that a body declares, and the index of the first that it does not.
    pub fn locals_of(&mut self, position: usize, body: &FunctionBody) -> Result<(Vec<(u32, ValType)>, u32)> {
        let mut locals = Vec::new();
        for group in body.get_locals_reader()? {
            let (count, ty) = group?;
            locals.push((count, self.val_type(ty)?));
        }
        let ty = self.function_types[self.imported_functions as usize + position];
        let next = self.arities[ty as usize] + locals.iter().map(|(count, _)| count).sum::<u32>();
        Ok((locals, next))
    }

    /// Puts the copy together, with `pages` more of memory.
    pub fn finish(
        mut self,
        functions: &FunctionSection,
        pages: u64,
        exports: &ExportSection,
        code: &CodeSection,
    ) -> Result<Vec<u8>> {
        let mut memory = self.memory.ok_or(NO_MEMORY)?;
        memory.minimum += pages;
        memory.maximum = memory.maximum.map(|most| (most + pages).min(1 << 16));

        let mut module = Module::new();
        module.section(&self.types).section(&self.imports).section(functions);
        self.keep(&mut module, SectionId::Table);
        module.section(MemorySection::new().memory(memory));
        self.keep(&mut module, SectionId::Global);
        module.section(exports);
        if let Some(start) = self.start {
            module.section(&StartSection { function_index: self.function_index(start)? });
        }
        module.section(&self.elements);
        self.keep(&mut module, SectionId::DataCount);
        module.section(code);
        self.keep(&mut module, SectionId::Data);
        self.keep(&mut module, SectionId::Custom);
        Ok(module.finish())
    }

    fn keep(&self, module: &mut Module, id: SectionId) {
        for section in self.unchanged.iter().filter(|section| section.id == id as u8) {
            module.section(section);
        }
    }
}
