//! Finds each export's guards: the arms of branches after which a call can only be refused. docs/reference/runs.md has the
//! method and its limits.

mod ahead;
mod effort;
mod flatten;
mod machine;
mod memory;
mod program;
mod relays;
mod search;
mod value;

use crate::Result;
use ahead::Arm;
use effort::Effort;
use machine::Machine;
use program::Program;
use relays::Found;
use search::guards_from;
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

const MOST_STEPS_OF_AN_EXPORT: u64 = 2_000_000;
const MOST_STEPS: u64 = 10_000_000;

pub struct Guard {
    /// The offset in the file of its `br_if`, `if` or `br_table`.
    pub site: u64,
    /// Those that choose it.
    pub operands: Vec<RangeInclusive<u32>>,
    /// The code of the contract's error, if it always refuses with the same one.
    error: Option<u32>,
}

#[derive(Default)]
pub struct Guards {
    /// In the order of their sites. A guard's id is its place here.
    pub all: Vec<Guard>,
    /// An export with too many paths to walk is left out.
    pub of_export: HashMap<String, Vec<usize>>,
}

impl Guards {
    pub fn of(wasm: &[u8]) -> Result<Self> {
        let program = Program::parse(wasm)?;
        let (mut found, mut spare) = (Vec::new(), MOST_STEPS);
        for (name, function) in &program.exports {
            let mut effort = Effort::new(spare.min(MOST_STEPS_OF_AN_EXPORT));
            let arms = Machine::enter(&program, *function).and_then(|start| guards_from(&start, &mut effort));
            found.extend(arms.map(|arms| (*name, arms)));
            spare = spare.saturating_sub(effort.steps);
        }
        let mut all = Found::new();
        for (arm, errors) in found.iter().flat_map(|(_, arms)| arms) {
            all.entry(*arm).or_default().extend(errors);
        }
        let order = Vec::from_iter(all.keys());
        let ids_of = |arms: &Found| arms.keys().filter_map(|arm| order.binary_search(&arm).ok()).collect();
        let of_export = found.iter().map(|(name, arms)| (name.to_string(), ids_of(arms))).collect();
        Ok(Self { all: all.iter().map(guard).collect(), of_export })
    }

    /// As engine/chains/soroban/mutants/listing.ts reads them.
    pub fn described(&self) -> Value {
        let describe = |Guard { site, operands, error }: &Guard| json!({ "site": site, "refusesAtZero": operands.iter().any(|it| it.contains(&0)), "error": error });
        self.all.iter().map(describe).collect()
    }
}

fn guard((&Arm { site, label, labels }, errors): (&Arm, &BTreeSet<Option<u32>>)) -> Guard {
    let last = labels.len() as u32 - 1;
    let chosen = (0..=last).filter(|operand| labels[*operand as usize] == label);
    let operands = chosen.map(|operand| operand..=if operand == last { u32::MAX } else { operand }).collect();
    Guard { site, operands, error: errors.first().copied().flatten().filter(|_| errors.len() == 1) }
}
