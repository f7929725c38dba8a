//! A Wasm's functions, instruction by instruction, as engine/chains/soroban/mutants/listing.ts reads them.

use crate::Result;
use crate::coverage::blocks::Blocks;
use crate::coverage::guards::Guards;
use serde_json::{Value, json};
use wasmparser::{BlockType, DataKind, ExternalKind, FuncType, FunctionBody, Operator, Parser, Payload, TypeRef};

/// Its offset in the file, its name as wasmparser has it, and the immediates that bear on values and control.
fn instruction(operator: &Operator, offset: u64, types: &[FuncType]) -> Result<Value> {
    use Operator::*;
    let immediates = match operator {
        I32Const { value } => vec![value.to_string()],
        I64Const { value } => vec![value.to_string()],
        LocalGet { local_index } | LocalSet { local_index } | LocalTee { local_index } => vec![local_index.to_string()],
        Br { relative_depth } | BrIf { relative_depth } => vec![relative_depth.to_string()],
        BrTable { targets } => {
            let depths = targets.targets().chain([Ok(targets.default())]);
            depths.map(|depth| depth.map(|it| it.to_string())).collect::<Result<_, _>>()?
        }
        Block { blockty } | Loop { blockty } | If { blockty } => {
            vec![u8::from(*blockty != BlockType::Empty).to_string()]
        }
        Call { function_index } => vec![function_index.to_string()],
        CallIndirect { type_index, .. } => {
            let ty = types.get(*type_index as usize).ok_or("a call has no type")?;
            vec![ty.params().len().to_string(), ty.results().len().to_string()]
        }
        _ => Vec::new(),
    };
    let described = format!("{operator:?}");
    Ok(json!([offset, described.split(' ').next(), immediates]))
}

fn signature(ty: &FuncType) -> Value {
    let names = |types: &[wasmparser::ValType]| Vec::from_iter(types.iter().map(ToString::to_string));
    json!({ "parameters": names(ty.params()), "results": names(ty.results()) })
}

fn body_of(body: &FunctionBody, types: &[FuncType]) -> Result<Value> {
    let locals = body.get_locals_reader()?.into_iter().map(|group| group.map(|(count, _)| u64::from(count)));
    let code = body.get_operators_reader()?.into_iter_with_offsets().map(|next| {
        let (operator, offset) = next?;
        instruction(&operator, offset, types)
    });
    Ok(json!({
        "start": body.range().start,
        "end": body.range().end,
        "locals": locals.sum::<Result<u64, _>>()?,
        "code": code.collect::<Result<Vec<_>>>()?,
    }))
}

/// For code that the host has validated.
pub fn listing(wasm: &[u8], finds_guards: bool) -> Result<String> {
    let (mut types, mut signatures, mut imports, mut bodies) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut exports, mut data, mut globals) = (Vec::new(), Vec::new(), 0);
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::TypeSection(section) => types = section.into_iter_err_on_gc_types().collect::<Result<_, _>>()?,
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    let import = import?;
                    let TypeRef::Func(ty) = import.ty else { return Err("it imports more than functions".into()) };
                    imports.push(format!("{}.{}", import.module, import.name));
                    signatures.push(ty);
                }
            }
            Payload::FunctionSection(section) => signatures.extend(section.into_iter().collect::<Result<Vec<_>, _>>()?),
            Payload::GlobalSection(section) => globals = section.count(),
            Payload::ExportSection(section) => {
                for export in section {
                    let export = export?;
                    if export.kind == ExternalKind::Func {
                        exports.push(json!({ "name": export.name, "function": export.index }));
                    }
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body_of(&body, &types)?),
            Payload::DataSection(section) => {
                for segment in section {
                    let segment = segment?;
                    if let DataKind::Active { offset_expr, .. } = segment.kind
                        && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
                    {
                        let end = segment.range.end;
                        data.push(json!({ "address": value, "start": end - segment.data.len() as u64, "end": end }));
                    }
                }
            }
            _ => {}
        }
    }
    let signatures = signatures.iter().map(|ty| types.get(*ty as usize).map(signature).ok_or("a function has no type"));
    let guards = if finds_guards { Guards::of(wasm).unwrap_or_default() } else { Guards::default() };
    Ok(json!({
        "imports": imports,
        "signatures": signatures.collect::<Result<Vec<_>, _>>()?,
        "bodies": bodies,
        "exports": exports,
        "globals": globals,
        "data": data,
        "blocks": Vec::from_iter(Blocks::of(wasm)?.spans.iter().map(|span| span.start)),
        "guards": guards.described(),
    })
    .to_string())
}
