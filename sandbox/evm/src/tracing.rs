//! The blocks that a transaction reaches, the branches that it takes, and the numbers that it compares.

use std::collections::{BTreeMap, BTreeSet};

use revm::Inspector;
use revm::bytecode::{Bytecode, opcode};
use revm::interpreter::interpreter_types::{Jumps, LegacyBytecode};
use revm::interpreter::{CallInputs, CallOutcome, CreateInputs, CreateOutcome, Interpreter};
use revm::primitives::{B256, U256};

use crate::instructions::Host;
use crate::known_code::KnownCode;
use crate::reply::Reply;

const MOST_COMPARISONS: usize = 256;
/// A loop's test must not crowd out the others.
const MOST_AT_ONE_PLACE: u8 = 2;
/// How many times more of both a thorough trace keeps.
const THOROUGH_FACTOR: u8 = 16;

/// One function of one code, however often it is called.
struct Entry {
    code_hash: B256,
    code: Bytecode,
    selector: u32,
    /// Where each block begins.
    blocks: BTreeSet<usize>,
    /// Twice the place of each JUMPI, and one more where it jumped.
    branches: BTreeSet<usize>,
    times_compared: BTreeMap<usize, u8>,
}

#[derive(Clone, Copy)]
enum Test {
    Equality,
    Order,
    SignedOrder,
}

struct Comparison {
    entry: usize,
    place: usize,
    test: Test,
    left: U256,
    right: U256,
}

#[derive(Default)]
pub struct Tracing {
    entries: Vec<Entry>,
    /// The entry of each frame that is running. A constructor has none.
    running: Vec<Option<usize>>,
    comparisons: Vec<Comparison>,
    /// The place of the last instruction, if that was a JUMPI.
    last_branch: Option<usize>,
    pub is_thorough: bool,
}

/// Solidity tests for a difference by subtracting, and then jumping on the result.
fn is_branched_on(following: &[u8]) -> bool {
    match following {
        [opcode::PUSH1, _, next, ..] | [opcode::PUSH2, _, _, next, ..] | [opcode::PUSH3, _, _, _, next, ..] => {
            *next == opcode::JUMPI
        }
        _ => false,
    }
}

impl Tracing {
    pub fn write(&self, known_code: &mut KnownCode, reply: &mut Reply) {
        reply.count(self.entries.len());
        for entry in &self.entries {
            reply.index(known_code.identify(entry.code_hash, entry.code.original_byte_slice()));
            reply.bytes(&entry.selector.to_be_bytes());
            for places in [&entry.blocks, &entry.branches] {
                reply.count(places.len());
                for &place in places {
                    reply.count(place);
                }
            }
        }
        reply.count(self.comparisons.len());
        for comparison in &self.comparisons {
            reply.count(comparison.entry);
            reply.count(comparison.place);
            reply.u8(comparison.test as u8);
            reply.word(comparison.left);
            reply.word(comparison.right);
        }
    }

    fn note_comparison(&mut self, entry: usize, test: Test, interpreter: &Interpreter) {
        let (Ok(left), Ok(right)) = (interpreter.stack.peek(0), interpreter.stack.peek(1)) else { return };
        let place = interpreter.bytecode.pc();
        let Entry { selector, times_compared, .. } = &mut self.entries[entry];
        // The search for the function compares its selector with the others.
        let is_dispatch = *selector != 0 && [left, right].contains(&U256::from(*selector));
        let times = times_compared.entry(place).or_default();
        let factor = if self.is_thorough { THOROUGH_FACTOR } else { 1 };
        let has_room = self.comparisons.len() < MOST_COMPARISONS * usize::from(factor);
        if !is_dispatch && *times < MOST_AT_ONE_PLACE * factor && has_room {
            *times += 1;
            self.comparisons.push(Comparison { entry, place, test, left, right });
        }
    }
}

impl Inspector<Host> for Tracing {
    fn step(&mut self, interpreter: &mut Interpreter, _: &mut Host) {
        let Some(&Some(entry)) = self.running.last() else { return };
        let place = interpreter.bytecode.pc();
        let instruction = interpreter.bytecode.opcode();
        if self.last_branch.is_some() || instruction == opcode::JUMPDEST {
            self.entries[entry].blocks.insert(place);
        }
        if let Some(branch) = self.last_branch {
            self.entries[entry].branches.insert(2 * branch + usize::from(place != branch + 1));
        }
        self.last_branch = (instruction == opcode::JUMPI).then_some(place);
        let test = match instruction {
            opcode::EQ => Test::Equality,
            opcode::LT | opcode::GT => Test::Order,
            opcode::SLT | opcode::SGT => Test::SignedOrder,
            opcode::SUB | opcode::XOR if is_branched_on(&interpreter.bytecode.bytecode_slice()[place + 1..]) => {
                Test::Equality
            }
            _ => return,
        };
        self.note_comparison(entry, test, interpreter);
    }

    fn call(&mut self, host: &mut Host, inputs: &mut CallInputs) -> Option<CallOutcome> {
        let selector = inputs.input.as_bytes(host).first_chunk().map_or(0, |bytes| u32::from_be_bytes(*bytes));
        let (code_hash, code) = inputs.known_bytecode.clone();
        let known = self.entries.iter().position(|entry| (entry.selector, entry.code_hash) == (selector, code_hash));
        self.running.push(Some(known.unwrap_or(self.entries.len())));
        if known.is_none() {
            let (blocks, branches, times_compared) = Default::default();
            self.entries.push(Entry { code_hash, code, selector, blocks, branches, times_compared });
        }
        None
    }

    fn call_end(&mut self, _: &mut Host, _: &CallInputs, _: &mut CallOutcome) {
        self.running.pop();
        self.last_branch = None;
    }

    fn create(&mut self, _: &mut Host, _: &mut CreateInputs) -> Option<CreateOutcome> {
        self.running.push(None);
        None
    }

    fn create_end(&mut self, _: &mut Host, _: &CreateInputs, _: &mut CreateOutcome) {
        self.running.pop();
    }
}
