//! Which kinds of host function each export of a contract can reach. It may overstate, and never understates.

use crate::Result;
use soroban_env_host::SymbolSmall;
use std::collections::BTreeSet;
use wasmparser::{ElementItems, ExternalKind, Operator, Parser, Payload, TypeRef};

#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// Its result can depend on more than its arguments and the entries that it reads.
    pub volatile: bool,
    pub calls: bool,
    /// It writes storage, emits an event or changes code. Extending a TTL does not count.
    pub writes: bool,
    pub requires_auth: bool,
    /// It names a token's function that moves value. Unlike the rest, this may understate.
    pub names_payment: bool,
    /// These two are known only of the imports that are listed: it deploys a contract, or checks a signature itself.
    pub creates: bool,
    pub verifies: bool,
}

/// Each is short enough to be a constant in the code that calls it.
const PAYMENTS: [&str; 6] = ["transfer", "mint", "burn", "burn_from", "approve", "clawback"];

fn is_payment(constant: i64) -> bool {
    let is_it = |name| SymbolSmall::try_from_str(name).is_ok_and(|it| it.to_val().get_payload() == constant as u64);
    PAYMENTS.into_iter().any(is_it)
}

impl Reach {
    pub const ANYTHING: Reach = Reach {
        volatile: true,
        calls: true,
        writes: true,
        requires_auth: true,
        names_payment: true,
        creates: false,
        verifies: false,
    };

    fn union(self, other: Reach) -> Reach {
        Reach {
            volatile: self.volatile || other.volatile,
            calls: self.calls || other.calls,
            writes: self.writes || other.writes,
            requires_auth: self.requires_auth || other.requires_auth,
            names_payment: self.names_payment || other.names_payment,
            creates: self.creates || other.creates,
            verifies: self.verifies || other.verifies,
        }
    }

    /// Imports go by their short names in soroban-env-common's env.json. Only those listed count as harmless.
    fn of_import(module: &str, name: &str) -> Reach {
        let nothing = Reach::default();
        match (module, name) {
            ("c", "0" | "2" | "3") => Reach { verifies: true, ..nothing },
            // Integers, maps, vectors, buffers and cryptography.
            ("i" | "m" | "v" | "b" | "c", _) => nothing,
            // Logging, comparing, failing, the protocol, the network's id and the contract's own address.
            ("x", "_" | "0" | "2" | "5" | "6" | "7") => nothing,
            // Reading storage, deriving contract ids and extending TTLs, which a contract cannot read back.
            ("l", "0" | "1" | "7" | "8" | "9" | "a" | "b" | "c" | "d" | "f" | "g") => nothing,
            // Converting addresses, and reading the executable of one.
            ("a", "1" | "2" | "4" | "5" | "6" | "7" | "8") => nothing,
            ("a", "_" | "0" | "3") => Reach { requires_auth: true, ..nothing },
            ("l", "_" | "2") | ("x", "1") => Reach { writes: true, ..nothing },
            ("d", _) => Reach { calls: true, ..nothing },
            // The clock and the PRNG.
            ("x", "3" | "4" | "8") | ("p", _) => Reach { volatile: true, ..nothing },
            ("l", "3" | "4" | "e") => Reach { creates: true, ..Reach::ANYTHING },
            _ => Reach::ANYTHING,
        }
    }

    pub fn of_stellar_asset(function: &[u8]) -> Reach {
        match function {
            b"balance" | b"authorized" | b"admin" | b"decimals" | b"name" | b"symbol" => Reach::default(),
            _ => Reach { calls: false, ..Reach::ANYTHING },
        }
    }
}

#[derive(Default)]
struct Function {
    reach: Reach,
    callees: Vec<u32>,
    calls_through_table: bool,
}

pub struct CallGraph {
    /// The imported ones come first.
    functions: Vec<Function>,
    table: Vec<u32>,
    pub exports: Vec<(String, u32)>,
}

impl CallGraph {
    pub fn of(wasm: &[u8]) -> Result<Self> {
        let (mut functions, mut table, mut exports) = (Vec::new(), Vec::new(), Vec::new());
        let mut table_is_known = true;
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let import = import?;
                        if matches!(import.ty, TypeRef::Func(_)) {
                            let reach = Reach::of_import(import.module, import.name);
                            functions.push(Function { reach, ..Default::default() });
                        }
                    }
                }
                Payload::ExportSection(section) => {
                    for export in section {
                        let export = export?;
                        if export.kind == ExternalKind::Func {
                            exports.push((export.name.to_owned(), export.index));
                        }
                    }
                }
                Payload::ElementSection(elements) => {
                    for element in elements {
                        match element?.items {
                            ElementItems::Functions(indexes) => {
                                table.extend(indexes.into_iter().collect::<Result<Vec<_>, _>>()?);
                            }
                            ElementItems::Expressions(..) => table_is_known = false,
                        }
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    let mut function = Function::default();
                    for operator in body.get_operators_reader()? {
                        match operator? {
                            Operator::Call { function_index } | Operator::ReturnCall { function_index } => {
                                function.callees.push(function_index);
                            }
                            Operator::CallIndirect { .. } | Operator::ReturnCallIndirect { .. } => {
                                function.calls_through_table = true;
                            }
                            Operator::I64Const { value } if is_payment(value) => function.reach.names_payment = true,
                            _ => {}
                        }
                    }
                    functions.push(function);
                }
                _ => {}
            }
        }
        if !table_is_known {
            table = (0..functions.len() as u32).collect();
        }
        Ok(Self { functions, table, exports })
    }

    pub fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// It gives nothing if a call leads to a function that is not there.
    pub fn reachable_from(&self, start: u32) -> Option<BTreeSet<u32>> {
        let (mut visited, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(index) = pending.pop() {
            let function = self.functions.get(index as usize)?;
            if visited.insert(index) {
                pending.extend(&function.callees);
                if function.calls_through_table {
                    pending.extend(&self.table);
                }
            }
        }
        Some(visited)
    }

    fn reach_from(&self, start: u32) -> Reach {
        let Some(reachable) = self.reachable_from(start) else { return Reach::ANYTHING };
        reachable.into_iter().map(|index| self.functions[index as usize].reach).fold(Reach::default(), Reach::union)
    }
}

pub fn reach_of_exports(wasm: &[u8]) -> Result<Vec<(String, Reach)>> {
    let graph = CallGraph::of(wasm)?;
    Ok(graph.exports.iter().map(|(name, index)| (name.clone(), graph.reach_from(*index))).collect())
}
