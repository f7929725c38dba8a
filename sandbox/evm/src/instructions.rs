//! revm's own instructions, wrapped so that they leave a note.

use revm::bytecode::opcode;
use revm::context::{BlockEnv, CfgEnv, TxEnv};
use revm::interpreter::instructions::{InstructionTable, block_info, host, system};
use revm::interpreter::interpreter::EthInterpreter;
use revm::interpreter::{Instruction, InstructionContext, InstructionExecResult};
use revm::{Context, Journal};

use crate::preimages::Preimages;
use crate::state::ChainView;

/// What one transaction's instructions did.
#[derive(Default)]
pub struct Notes {
    pub preimages: Preimages,
    pub has_stored: bool,
    /// Whether it read anything that differs from one block to the next.
    pub has_read_clock: bool,
}

impl Notes {
    pub fn clear(&mut self) {
        self.preimages.clear();
        self.has_stored = false;
        self.has_read_clock = false;
    }
}

pub type Host = Context<BlockEnv, TxEnv, CfgEnv, ChainView, Journal<ChainView>, Notes>;
type Step<'a> = InstructionContext<'a, Host, EthInterpreter>;

fn keccak(Step { interpreter, host }: Step) -> InstructionExecResult {
    let offset = interpreter.stack.peek(0)?;
    let length = interpreter.stack.peek(1)?.saturating_to();
    system::keccak256(Step { interpreter, host })?;
    if host.chain.preimages.wants(length) {
        host.chain.preimages.add(interpreter.stack.peek(0)?, &interpreter.memory.slice_len(offset.to(), length));
    }
    Ok(())
}

fn store(step: Step) -> InstructionExecResult {
    step.host.chain.has_stored = true;
    host::sstore(step)
}

fn reading_clock(step: Step) -> Step {
    step.host.chain.has_read_clock = true;
    step
}

pub fn add_notes(table: &mut InstructionTable<EthInterpreter, Host>) {
    let mut wrap = |opcode: u8, wrapper| table[usize::from(opcode)] = Instruction::new(wrapper);
    wrap(opcode::KECCAK256, keccak);
    wrap(opcode::SSTORE, store);
    // These must cover all that `Machine::enter_block` sets, but for the chain.
    wrap(opcode::NUMBER, |step| block_info::block_number(reading_clock(step)));
    wrap(opcode::TIMESTAMP, |step| block_info::timestamp(reading_clock(step)));
    wrap(opcode::DIFFICULTY, |step| block_info::difficulty(reading_clock(step)));
    wrap(opcode::BLOCKHASH, |step| host::blockhash(reading_clock(step)));
}
