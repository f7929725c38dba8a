//! Makes the copy of a Wasm that keeps its stack of calls in a page of its own, and logs it wherever it may stop.

use super::messages::{HOST_CALL, TRAP, code_id, offset_word};
use crate::Result;
use crate::coverage::original::Original;
use crate::coverage::probes::{PAGE, U32_TAG};
use soroban_env_host::xdr::Hash;
use wasm_encoder::reencode::Reencode;
use wasm_encoder::{
    CodeSection, ExportSection, Function, FunctionSection, InstructionSink, MemArg, MemArgTarget, ValType,
};
use wasmparser::{ExternalKind, FunctionBody, KnownCustom, Name, Operator, Parser, Payload};

/// What a second build exports to log a panic, as engine/chains/soroban/explain/panic-hook.ts has it.
const PANIC_HOOK: &str = "squall_log_panic";
/// The symbol of Rust's `#[panic_handler]`, which newer compilers put in a path.
const PANIC_HANDLER: &str = "rust_begin_unwind";

// Offsets in the probes' page. The interpreter allows 1,024 nested calls, so the stack fits.
const STACK_BYTES: u64 = 0;
const MESSAGE: u64 = 4;
const CODE: u64 = 8;
const BRANCH: u64 = 12;
const STACK: u64 = 16;

/// Where a copy logs its stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Stops {
    Traps,
    /// Any call of the host may fail too. Logging before each is slow.
    TrapsAndHostCalls,
}

fn panic_handler(wasm: &[u8]) -> Option<u32> {
    let names = Parser::new(0).parse_all(wasm).map_while(Result::ok).find_map(|payload| match payload {
        Payload::CustomSection(section) => match section.as_known() {
            KnownCustom::Name(names) => Some(names),
            _ => None,
        },
        _ => None,
    })?;
    let functions = names.into_iter().map_while(Result::ok).find_map(|name| match name {
        Name::Function(functions) => Some(functions),
        _ => None,
    })?;
    functions.into_iter().map_while(Result::ok).find(|it| it.name.ends_with(PANIC_HANDLER)).map(|it| it.index)
}

struct StackRewriter<'a> {
    original: Original<'a>,
    stops: Stops,
    /// The size of the contract's own memory.
    pages: u64,
    /// The index of the added function that logs the stack.
    report: u32,
    /// The original's indices of its panic handler and of the hook that the handler is to call.
    hooked: Option<(u32, u32)>,
}

impl StackRewriter<'_> {
    fn at(&self, offset: u64) -> MemArg {
        MemArg { offset: self.pages * PAGE + offset, align: 0, target: MemArgTarget::Memory(0), ordering: None }
    }

    /// A function writes at the depth at which it was entered, so nothing need be popped when a call returns.
    fn push(&self, code: &mut InstructionSink, depth: u32, offset: u64) {
        code.local_get(depth).i32_const(offset_word(offset)).i32_store(self.at(STACK));
        code.i32_const(0).local_get(depth).i32_const(4).i32_add().i32_store(self.at(STACK_BYTES));
    }

    fn rewrite(&mut self, position: usize, body: &FunctionBody) -> Result<Function> {
        let (mut locals, depth) = self.original.locals_of(position, body)?;
        locals.push((1, ValType::I32));
        let mut function = Function::new(locals);
        function.instructions().i32_const(0).i32_load(self.at(STACK_BYTES)).local_set(depth);
        let imported = self.original.imported_functions;
        if let Some((_, hook)) = self.hooked.filter(|(handler, _)| *handler == imported + position as u32) {
            function.instructions().local_get(0).call(self.original.function_index(hook)?);
        }
        for item in body.get_operators_reader()?.into_iter_with_offsets() {
            let (operator, offset) = item?;
            let code = &mut function.instructions();
            match operator {
                Operator::Unreachable => {
                    self.push(code, depth, offset);
                    code.i32_const(i32::from_le_bytes(TRAP)).call(self.report);
                }
                Operator::Call { function_index } if function_index >= imported => self.push(code, depth, offset),
                Operator::Call { .. } if self.stops == Stops::TrapsAndHostCalls => {
                    self.push(code, depth, offset);
                    code.i32_const(i32::from_le_bytes(HOST_CALL)).call(self.report);
                }
                Operator::CallIndirect { .. } => self.push(code, depth, offset),
                Operator::BrIf { .. } | Operator::BrTable { .. } | Operator::If { .. } => {
                    code.i32_const(0).i32_const(offset_word(offset)).i32_store(self.at(BRANCH));
                }
                _ => {}
            }
            function.instruction(&self.original.instruction(operator)?);
        }
        Ok(function)
    }

    /// It takes the message's kind. Each argument of the host's log is a `U32Val`.
    fn reporter(&self, hash: &Hash) -> Function {
        let tagged = |number: u64| (number << 32) as i64 | U32_TAG;
        let mut function = Function::new([]);
        let code = &mut function.instructions();
        code.i32_const(0).local_get(0).i32_store(self.at(MESSAGE));
        code.i32_const(0).i32_const(offset_word(code_id(hash).into())).i32_store(self.at(CODE));
        code.i64_const(tagged(self.at(MESSAGE).offset));
        code.i32_const(0).i32_load(self.at(STACK_BYTES)).i64_extend_i32_u().i64_const(32).i64_shl();
        code.i64_const(tagged(STACK - MESSAGE)).i64_add();
        code.i64_const(tagged(0)).i64_const(tagged(0)).call(self.original.imported_functions).drop().end();
        function
    }
}

pub fn with_stack_probes(wasm: &[u8], hash: &Hash, stops: Stops) -> Result<Vec<u8>> {
    let mut original = Original::parse(wasm)?;
    let pages = original.add_log()?;
    let hook = original.exports.iter().find(|it| it.kind == ExternalKind::Func && it.name == PANIC_HOOK);
    let hooked = hook.and_then(|hook| Some((panic_handler(wasm)?, hook.index)));
    let report = original.function_types.len() as u32 + 1;
    let bodies = std::mem::take(&mut original.bodies);
    let mut rewriter = StackRewriter { original, stops, pages, report, hooked };

    let mut code = CodeSection::new();
    for (position, body) in bodies.iter().enumerate() {
        code.function(&rewriter.rewrite(position, body)?);
    }
    code.function(&rewriter.reporter(hash));
    let mut original = rewriter.original;
    let mut functions = FunctionSection::new();
    for ty in &original.function_types[original.imported_functions as usize..] {
        functions.function(*ty);
    }
    functions.function(original.add_type((&[ValType::I32], &[])));
    let mut exports = ExportSection::new();
    for export in std::mem::take(&mut original.exports) {
        original.parse_export(&mut exports, export)?;
    }
    original.finish(&functions, 1, &exports, &code)
}
