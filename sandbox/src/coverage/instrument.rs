//! Makes the copy of a Wasm that tells which blocks it entered and which values it compared.

use super::blocks::Blocks;
use super::entry_id;
use super::guards::Guard;
use super::original::Original;
use super::probes::{Helper, Probes, Record};
use super::symbols::symbol_stores;
use crate::Result;
use soroban_env_host::xdr::Hash;
use wasm_encoder::reencode::Reencode;
use wasm_encoder::{
    BlockType, CodeSection, ExportKind, ExportSection, Function, FunctionSection, InstructionSink, ValType,
};
use wasmparser::{ExternalKind, FunctionBody, Operator};

/// What a copy is for.
#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// Blocks, these guards, and the first few runs of each comparison.
    Guidance(&'a [Guard]),
    /// Comparisons at length, and what the host was asked.
    Operands,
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
        let (mut locals, narrow) = original.locals_of(position, body)?;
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
    let pages = original.add_log()?;
    let first_helper = original.function_types.len() as u32 + 1;
    let repeats = if matches!(aim, Aim::Operands) { 64 } else { 4 };
    let probes = Probes { log: original.imported_functions, first_helper, pages, repeats };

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
    original.finish(&functions, Probes::pages_needed(next_probe), &exports, &code)
}
