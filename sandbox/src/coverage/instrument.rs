//! Makes the copy of a Wasm that tells which blocks it entered and which values it compared.

use super::blocks::Blocks;
use super::entry_id;
use super::guards::Guard;
use super::probes::{Helper, Probes, Record};
use super::questions::Asking;
use super::symbols::symbol_stores;
use crate::Result;
use soroban_env_host::xdr::Hash;
use std::collections::HashMap;
use std::convert::Infallible;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{
    BlockType, CodeSection, ElementSection, EntityType, ExportKind, ExportSection, Function, FunctionSection,
    ImportSection, InstructionSink, MemorySection, MemoryType, Module, RawSection, SectionId, StartSection,
    TypeSection, ValType,
};
use wasmparser::{Export, ExternalKind, FunctionBody, Operator, Parser, Payload, TypeRef};

/// By their short names in soroban-env-common's env.json.
const LOG: (&str, &str) = ("x", "_");
const OBJ_CMP: (&str, &str) = ("x", "0");

/// What a copy is for.
#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// Blocks, these guards, and the first few runs of each comparison.
    Guidance(&'a [Guard]),
    /// Comparisons at length, and what the host was asked.
    Operands,
}

/// The parts of the original that change, and the rest as it is.
#[derive(Default)]
struct Original<'a> {
    types: TypeSection,
    /// How many parameters each type has.
    arities: Vec<u32>,
    imports: ImportSection,
    imported_functions: u32,
    obj_cmp: Vec<u32>,
    askings: HashMap<u32, Asking>,
    /// The type of each function, the imported ones first.
    function_types: Vec<u32>,
    memory: Option<MemoryType>,
    exports: Vec<Export<'a>>,
    start: Option<u32>,
    elements: ElementSection,
    bodies: Vec<FunctionBody<'a>>,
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
    fn parse(wasm: &'a [u8]) -> Result<Self> {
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

    fn add_type(&mut self, (parameters, results): (&[ValType], &[ValType])) -> u32 {
        self.types.ty().function(parameters.iter().copied(), results.iter().copied());
        self.arities.push(parameters.len() as u32);
        self.arities.len() as u32 - 1
    }

    fn keep(&self, module: &mut Module, id: SectionId) {
        for section in self.unchanged.iter().filter(|section| section.id == id as u8) {
            module.section(section);
        }
    }
}

fn comparison(operator: &Operator) -> Option<Record> {
    use Operator::*;
    match operator {
        I32LtS | I32LtU | I32GtS | I32GtU | I32LeS | I32LeU | I32GeS | I32GeU => Some(Record::Order32),
        I64LtS | I64LtU | I64GtS | I64GtU | I64LeS | I64LeU | I64GeS | I64GeU => Some(Record::Order64),
        I32Eq | I32Ne => Some(Record::Equality32),
        // Two 128-bit numbers are equal when the exclusive ors of their halves are both zero.
        I64Eq | I64Ne | I64Xor => Some(Record::Equality64),
        _ => None,
    }
}

/// Records each guard of the branch at `site` that the operand on the stack is about to choose.
fn probe_guards(code: &mut InstructionSink, guards: &[Guard], site: u64, local: u32, probes: &Probes) {
    let first = guards.partition_point(|guard| guard.site < site);
    for (id, guard) in guards.iter().enumerate().skip(first).take_while(|(_, guard)| guard.site == site) {
        for operands in &guard.operands {
            code.local_tee(local).local_get(local).i32_const(*operands.start() as i32).i32_sub();
            code.i32_const((operands.end() - operands.start()) as i32).i32_le_u().if_(BlockType::Empty);
            code.i32_const(Record::Guard.head(id as u32)).call(probes.index(Helper::Note)).end();
        }
    }
}

struct Rewriter<'a> {
    aim: Aim<'a>,
    original: Original<'a>,
    probes: Probes,
    blocks: Blocks,
    /// Comparisons are numbered after the blocks.
    next_probe: u32,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, position: usize, body: &FunctionBody) -> Result<Function> {
        let Self { aim, original, probes, blocks, next_probe } = self;
        let mut locals = Vec::new();
        for group in body.get_locals_reader()? {
            let (count, ty) = group?;
            locals.push((count, original.val_type(ty)?));
        }
        let ty = original.function_types[original.imported_functions as usize + position];
        let narrow = original.arities[ty as usize] + locals.iter().map(|(count, _)| count).sum::<u32>();
        let wide = narrow + 2;
        locals.extend([(2, ValType::I32), (3, ValType::I64)]);
        let mut function = Function::new(locals);
        let mut ahead = blocks.of_function[position].clone().peekable();
        let (operators, offsets): (Vec<_>, Vec<_>) =
            body.get_operators_reader()?.into_iter_with_offsets().collect::<Result<_, _>>()?;
        let symbols = if matches!(aim, Aim::Operands) { symbol_stores(&operators) } else { Vec::new() };
        for (at, (operator, offset)) in operators.into_iter().zip(offsets).enumerate() {
            let code = &mut function.instructions();
            if let Aim::Guidance(guards) = aim {
                if let Some(block) = ahead.next_if(|block| blocks.spans[*block].start == offset) {
                    code.i32_const(Record::Block.head(block as u32)).call(probes.index(Helper::Block));
                }
                probe_guards(code, guards, offset, narrow, probes);
            }
            if let Some(record) = comparison(&operator) {
                let left = if record.is_wide() { wide } else { narrow };
                code.local_set(left + 1).local_tee(left).local_get(left + 1).i32_const(record.head(*next_probe));
                for operand in [left, left + 1] {
                    code.local_get(operand);
                    if !record.is_wide() {
                        code.i64_extend_i32_s();
                    }
                }
                code.call(probes.index(Helper::Compare));
                *next_probe += 1;
            }
            match operator {
                _ if symbols.iter().any(|[first, _]| *first == at) => _ = code.local_tee(wide + 2),
                _ if symbols.iter().any(|[_, second]| *second == at) => {
                    code.local_tee(wide).i32_const(Record::Symbols.head(*next_probe));
                    code.local_get(wide).local_get(wide + 2).call(probes.index(Helper::Compare));
                    *next_probe += 1;
                }
                Operator::Call { function_index } if original.obj_cmp.contains(&function_index) => {
                    code.local_set(wide + 1).local_tee(wide).local_get(wide + 1);
                    code.local_get(wide).local_get(wide + 1).call(probes.index(Helper::Objects));
                }
                Operator::Call { function_index }
                    if matches!(aim, Aim::Operands) && original.askings.contains_key(&function_index) =>
                {
                    original.askings[&function_index].write(code, function_index, wide, probes);
                    continue;
                }
                // Any call of the host may fail, and what has not been logged by then is lost.
                Operator::Call { function_index } if function_index < original.imported_functions => {
                    code.call(probes.index(Helper::Flush));
                }
                Operator::Unreachable => _ = code.call(probes.index(Helper::Flush)),
                _ => {}
            }
            function.instruction(&original.instruction(operator)?);
        }
        Ok(function)
    }
}

/// An error completes a sentence that starts with the file's name.
pub fn instrument(wasm: &[u8], hash: &Hash, aim: Aim) -> Result<Vec<u8>> {
    let (mut original, blocks) = (Original::parse(wasm)?, Blocks::of(wasm)?);
    let is_exported = original.exports.iter().any(|it| it.kind == ExternalKind::Memory && it.name == "memory");
    let mut memory = original.memory.filter(|_| is_exported).ok_or("exports no memory for probes to log from")?;
    let log_type = original.add_type((&[ValType::I64; 4], &[ValType::I64]));
    original.imports.import(LOG.0, LOG.1, EntityType::Function(log_type));
    let first_helper = original.function_types.len() as u32 + 1;
    let repeats = if matches!(aim, Aim::Operands) { 64 } else { 4 };
    let probes = Probes { log: original.imported_functions, first_helper, pages: memory.minimum, repeats };

    let (mut functions, mut code, mut exports) = (FunctionSection::new(), CodeSection::new(), ExportSection::new());
    let bodies = std::mem::take(&mut original.bodies);
    let mut rewriter = Rewriter { aim, original, probes, next_probe: blocks.spans.len() as u32, blocks };
    for (position, body) in bodies.iter().enumerate() {
        code.function(&rewriter.rewrite(position, body)?);
    }
    let Rewriter { mut original, probes, next_probe, .. } = rewriter;
    for ty in &original.function_types[original.imported_functions as usize..] {
        functions.function(*ty);
    }
    for helper in Helper::ALL {
        functions.function(original.add_type(helper.signature()));
        code.function(&probes.helper(helper));
    }
    for export in std::mem::take(&mut original.exports) {
        if export.kind != ExternalKind::Func {
            original.parse_export(&mut exports, export)?;
            continue;
        }
        let ty = original.function_types[export.index as usize];
        exports.export(export.name, ExportKind::Func, probes.log + 1 + functions.len());
        functions.function(ty);
        let target = original.function_index(export.index)?;
        code.function(&probes.entry(entry_id(hash, export.name), target, original.arities[ty as usize]));
    }
    let pages = Probes::pages_needed(next_probe);
    (memory.minimum, memory.maximum) = (memory.minimum + pages, memory.maximum.map(|most| (most + pages).min(1 << 16)));

    let mut module = Module::new();
    module.section(&original.types).section(&original.imports).section(&functions);
    original.keep(&mut module, SectionId::Table);
    module.section(MemorySection::new().memory(memory));
    original.keep(&mut module, SectionId::Global);
    module.section(&exports);
    if let Some(start) = original.start {
        module.section(&StartSection { function_index: original.function_index(start)? });
    }
    module.section(&original.elements);
    original.keep(&mut module, SectionId::DataCount);
    module.section(&code);
    original.keep(&mut module, SectionId::Data);
    original.keep(&mut module, SectionId::Custom);
    Ok(module.finish())
}
