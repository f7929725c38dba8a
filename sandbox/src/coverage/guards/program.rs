//! A Wasm that the host has validated, in the form in which it is searched for guards.

use super::flatten::{Arity, Body, Step, flatten};
use super::value::Value;
use crate::Result;
use wasmparser::{ConstExpr, DataKind, ExternalKind, Operator, Parser, Payload, TypeRef};

/// By its short name in soroban-env-common's env.json.
const FAIL_WITH_ERROR: (&str, &str) = ("x", "5");

pub enum Function {
    Fail,
    Host { writes_memory: bool },
    Own { body: Body, can_return: bool },
}

#[derive(Default)]
pub struct Program<'a> {
    /// The imported ones come first.
    pub functions: Vec<Function>,
    pub arities: Vec<Arity>,
    pub exports: Vec<(&'a str, usize)>,
    /// The first global, where compilers keep it.
    pub stack_pointer: Option<u64>,
    segments: Vec<(u64, &'a [u8])>,
}

fn address(expression: &ConstExpr) -> Option<u64> {
    match expression.get_operators_reader().read() {
        Ok(Operator::I32Const { value }) => Some((value as u32).into()),
        _ => None,
    }
}

impl<'a> Program<'a> {
    pub fn parse(wasm: &'a [u8]) -> Result<Self> {
        let (mut it, mut types) = (Program::default(), Vec::new());
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(section) => {
                    for ty in section.into_iter_err_on_gc_types() {
                        types.push(ty.map(|ty| Arity { parameters: ty.params().len(), results: ty.results().len() })?);
                    }
                }
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        let import = import?;
                        let TypeRef::Func(ty) = import.ty else { continue };
                        let arity = types[ty as usize];
                        // To unpack a map, a vector or a buffer takes the object, an address and a length.
                        let writes_memory = matches!(import.module, "m" | "v" | "b") && arity.parameters >= 3;
                        let fails = (import.module, import.name) == FAIL_WITH_ERROR;
                        it.functions.push(if fails { Function::Fail } else { Function::Host { writes_memory } });
                        it.arities.push(arity);
                    }
                }
                Payload::FunctionSection(section) => {
                    for ty in section {
                        it.arities.push(types[ty? as usize]);
                    }
                }
                Payload::GlobalSection(section) => {
                    it.stack_pointer = section.into_iter().next().transpose()?.and_then(|it| address(&it.init_expr));
                }
                Payload::ExportSection(section) => {
                    for export in section {
                        let export = export?;
                        it.exports.extend(
                            (export.kind == ExternalKind::Func).then_some((export.name, export.index as usize)),
                        );
                    }
                }
                Payload::CodeSectionEntry(code) => {
                    let body = flatten(&code, it.arities[it.functions.len()].results, &types, &it.arities)?;
                    it.functions.push(Function::Own { body, can_return: false });
                }
                Payload::DataSection(section) => {
                    for segment in section {
                        let segment = segment?;
                        let DataKind::Active { offset_expr, .. } = segment.kind else { continue };
                        it.segments.extend(address(&offset_expr).map(|start| (start, segment.data)));
                    }
                }
                _ => {}
            }
        }
        it.find_returns();
        Ok(it)
    }

    /// What memory holds at the start. Contracts seldom write there.
    pub fn data(&self, address: u64, bytes: u64) -> Value {
        let read =
            |(start, data): &(u64, &'a [u8])| data.get(address.checked_sub(*start)? as usize..)?.get(..bytes as usize);
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte));
        self.segments.iter().find_map(read).map_or(Value::Unknown, |bytes| Value::Exact(word(bytes)))
    }

    fn find_returns(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for index in 0..self.functions.len() {
                if matches!(&self.functions[index], Function::Own { body, can_return: false } if self.reaches_return(body))
                    && let Function::Own { can_return, .. } = &mut self.functions[index]
                {
                    (*can_return, has_changed) = (true, true);
                }
            }
        }
    }

    /// One pass is enough, since a jump backwards lands where a path has already been. `Fail` counts as returning,
    /// so that a function that wraps it is followed, and is not taken for a panic.
    fn reaches_return(&self, body: &Body) -> bool {
        let mut is_live = vec![false; body.steps.len() + 1];
        is_live[0] = true;
        for (at, step) in body.steps.iter().enumerate() {
            match step {
                _ if !is_live[at] => {}
                Step::Return => return true,
                Step::Trap => {}
                Step::Call(callee) => match self.functions[*callee] {
                    Function::Fail => return true,
                    Function::Own { can_return: false, .. } => {}
                    _ => is_live[at + 1] = true,
                },
                Step::Jump(label) => is_live[body.labels[*label].step as usize] = true,
                Step::Branch { arms, .. } => {
                    arms.iter().for_each(|arm| is_live[body.labels[*arm].step as usize] = true)
                }
                _ => is_live[at + 1] = true,
            }
        }
        false
    }
}
