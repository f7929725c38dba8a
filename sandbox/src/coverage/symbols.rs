//! Finds where soroban-sdk compares two short symbols. It does so a letter at a time, so no instruction has both.

use wasmparser::Operator::{self, Block, I64Const, I64ShrU, I64Store, Loop};

/// How many instructions may lie between the two stores.
const GAP: usize = 4;

/// The letters of each go to memory just before the loop: a `Val` less its tag, or a constant. This gives the places
/// among the operators of each such pair of stores.
pub fn symbol_stores(operators: &[Operator]) -> Vec<[usize; 2]> {
    let strips_tag = |at: usize| matches!(operators[..=at], [.., I64Const { value: 8 }, I64ShrU, I64Store { .. }]);
    let stores_letters =
        |at: &usize| strips_tag(*at) || matches!(operators[..=*at], [.., I64Const { .. }, I64Store { .. }]);
    let pair_before = |start: usize| {
        let second = (0..start).rfind(|at| !matches!(operators[*at], Block { .. })).filter(stores_letters)?;
        let first = (second.saturating_sub(GAP + 1)..second).rfind(stores_letters)?;
        (strips_tag(first) || strips_tag(second)).then_some([first, second])
    };
    (0..operators.len()).filter(|at| matches!(operators[*at], Loop { .. })).filter_map(pair_before).collect()
}
