//! Runs transactions on revm, commits what they change, and keeps checkpoints.

use std::rc::Rc;

use revm::context::result::{EVMError, ExecutionResult, InvalidTransaction, ResultGas};
use revm::context::{CfgEnv, TxEnv};
use revm::primitives::hardfork::SpecId;
use revm::primitives::{Address, Bytes, KECCAK_EMPTY, Log, TxKind, U256};
use revm::state::EvmState;
use revm::{Context, ExecuteEvm, InspectEvm, MainBuilder, MainContext, MainnetEvm};

use crate::dependencies::{Dependencies, StateRead};
use crate::frames::Frames;
use crate::instructions::{Host, Notes, add_notes};
use crate::known_code::KnownCode;
use crate::reply::Reply;
use crate::state::{Account, ChainView, State, Stored, block_digest};
use crate::tracing::Tracing;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Block {
    pub chain: u32,
    pub chain_id: u64,
    pub number: u64,
    pub timestamp: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// A call of a function, which an address with no code must not seem to answer.
    Invoke,
    Send,
    /// The nonce decides the new contract's address.
    Deploy {
        nonce: u64,
    },
}

pub struct Transaction {
    pub mode: Mode,
    pub from: Address,
    pub to: Address,
    pub value: U256,
    pub data: Bytes,
}

enum Status {
    Success,
    /// The frames say how.
    Failure,
    /// No block would include it. The output is the name of the reason.
    Rejected,
}

/// The start of every reply to a transaction.
struct Summary<'a> {
    status: Status,
    changed_state: bool,
    did_work: bool,
    gas: u64,
    /// Without what the data costs and what is refunded, so that it depends only on the path that was taken.
    execution_gas: u64,
    output: &'a [u8],
}

impl Summary<'_> {
    fn rejected(reason: &str) -> Summary<'_> {
        Summary {
            status: Status::Rejected,
            changed_state: false,
            did_work: false,
            gas: 0,
            execution_gas: 0,
            output: reason.as_bytes(),
        }
    }

    fn write(self, reply: &mut Reply) {
        reply.u8(self.status as u8);
        reply.u8(self.changed_state.into());
        reply.u8(self.did_work.into());
        reply.u32(self.gas as u32);
        reply.u32(self.execution_gas as u32);
        reply.bytes(self.output);
    }
}

struct SlotChange {
    slot: U256,
    before: U256,
    after: Stored,
}

struct AccountChange {
    address: Address,
    before: Account,
    after: Account,
    slots: Vec<SlotChange>,
}

pub struct Machine {
    evm: MainnetEvm<Host, Frames>,
    /// A second revm, so that only the calls that are traced pay for a look at each instruction.
    tracer: MainnetEvm<Host, Tracing>,
    block: Block,
    pub known_code: KnownCode,
    pub checkpoints: Vec<State>,
    before_last_commit: State,
    /// The states that calls met, for tracing them later.
    pub pinned: Vec<State>,
    /// By the number that the caller gave each read.
    reads: Vec<Option<Dependencies>>,
}

impl Default for Machine {
    fn default() -> Self {
        let mut settings = CfgEnv::new_with_spec(SpecId::OSAKA);
        // A suite may send as any address, a contract's too, and nobody pays for gas.
        settings.disable_nonce_check = true;
        settings.disable_eip3607 = true;
        settings.disable_fee_charge = true;
        let host =
            || Context::mainnet().with_cfg(settings.clone()).with_db(ChainView::default()).with_chain(Notes::default());
        let mut evm = host().build_mainnet_with_inspector(Frames::default());
        add_notes(evm.instruction.instruction_table_mut());
        Self {
            evm,
            tracer: host().build_mainnet_with_inspector(Tracing::default()),
            block: Block::default(),
            known_code: KnownCode::default(),
            checkpoints: Vec::new(),
            before_last_commit: State::default(),
            pinned: Vec::new(),
            reads: Vec::new(),
        }
    }
}

fn reason_of<DatabaseError>(error: &EVMError<DatabaseError>) -> &'static str {
    use InvalidTransaction::*;
    match error {
        EVMError::Transaction(CallGasCostMoreThanGasLimit { .. } | GasFloorMoreThanGasLimit { .. }) => "OutOfGas",
        EVMError::Transaction(CreateInitCodeSizeLimit) => "CreateInitCodeSizeLimit",
        _ => "InvalidTransaction",
    }
}

fn execution_gas(gas: &ResultGas, Transaction { data, .. }: &Transaction) -> u64 {
    let data_gas = data.iter().map(|&byte| if byte == 0 { 4 } else { 16 }).sum();
    gas.total_gas_spent().saturating_sub(data_gas)
}

/// Clears what the last transaction left, and gives the next one as revm takes it.
fn prepare(host: &mut Host, transaction: &Transaction) -> TxEnv {
    let &Transaction { mode, from, to, value, ref data } = transaction;
    let (kind, nonce) = match mode {
        Mode::Deploy { nonce } => (TxKind::Create, Some(nonce)),
        Mode::Invoke | Mode::Send => (TxKind::Call(to), None),
    };
    host.chain.clear();
    let view = &mut host.journaled_state.database;
    view.deployer = nonce.map(|nonce| (from, nonce));
    view.reads.clear();
    TxEnv {
        caller: from,
        gas_limit: host.block.gas_limit,
        kind,
        value,
        data: data.clone(),
        nonce: nonce.unwrap_or_default(),
        chain_id: Some(host.cfg.chain_id),
        ..TxEnv::default()
    }
}

impl Machine {
    fn view(&mut self) -> &mut ChainView {
        &mut self.evm.ctx.journaled_state.database
    }

    pub fn state(&self) -> &State {
        &self.evm.ctx.journaled_state.database.state
    }

    pub fn state_mut(&mut self) -> &mut State {
        &mut self.view().state
    }

    pub fn set_limits(&mut self, gas: u64, code_bytes: usize) {
        let host = &mut self.evm.ctx;
        host.block.gas_limit = gas;
        host.cfg.tx_gas_limit_cap = Some(gas);
        host.cfg.limit_contract_code_size = Some(code_bytes);
    }

    pub fn enter_block(&mut self, block: Block) {
        self.block = block;
        self.view().chain = block.chain;
        let host = &mut self.evm.ctx;
        host.cfg.chain_id = block.chain_id;
        host.block.number = U256::from(block.number);
        host.block.timestamp = U256::from(block.timestamp);
        host.block.prevrandao = Some(block_digest("randomness", block.chain, block.number));
    }

    pub fn save(&mut self) -> usize {
        self.checkpoints.push(self.state().clone());
        self.checkpoints.len() - 1
    }

    pub fn restore(&mut self, checkpoint: usize) {
        *self.state_mut() = self.checkpoints[checkpoint].clone();
    }

    pub fn release(&mut self, checkpoint: usize) {
        self.checkpoints.truncate(checkpoint);
    }

    pub fn undo(&mut self) {
        *self.state_mut() = self.before_last_commit.clone();
    }

    /// The reply is a summary, and then the details. A read that succeeds has only a summary.
    pub fn transact(&mut self, transaction: &Transaction, commit: bool, reply: &mut Reply) {
        if transaction.mode == Mode::Invoke && !self.has_code(transaction.to) {
            return Summary::rejected("NoCode").write(reply);
        }
        // Most calls are reads that succeed, and they are faster with no inspector.
        if !commit && let (Ok(ExecutionResult::Success { output, gas, .. }), _) = self.run(transaction, false) {
            let output = output.data();
            let execution_gas = execution_gas(&gas, transaction);
            return Summary {
                status: Status::Success,
                changed_state: false,
                did_work: false,
                gas: 0,
                execution_gas,
                output,
            }
            .write(reply);
        }
        let (result, touched) = match self.run(transaction, true) {
            (Ok(result), touched) => (result, touched),
            (Err(reason), _) => return Summary::rejected(reason).write(reply),
        };
        let slots_used = touched.values().map(|account| account.storage.len()).sum();
        let succeeded = result.is_success();
        let changes = if succeeded { self.commit(transaction, touched) } else { Vec::new() };
        let logs = if succeeded { result.logs() } else { &[] };
        let changed_state = !changes.is_empty() || !logs.is_empty();
        let is_deployment = matches!(transaction.mode, Mode::Deploy { .. });
        Summary {
            status: if succeeded { Status::Success } else { Status::Failure },
            changed_state,
            did_work: changed_state || (succeeded && (self.evm.ctx.chain.has_stored || !transaction.value.is_zero())),
            gas: result.tx_gas_used(),
            execution_gas: execution_gas(result.gas(), transaction),
            output: result.output().filter(|_| succeeded && !is_deployment).map_or(&[], |output| output),
        }
        .write(reply);
        reply.count(slots_used);
        self.evm.inspector.write(&mut self.known_code, reply);
        write_logs(logs, reply);
        write_changes(&changes, reply);
    }

    /// Runs a transaction on another state, in the present block, and changes nothing.
    pub fn trace(&mut self, transaction: &Transaction, state: State, is_thorough: bool, reply: &mut Reply) {
        self.tracer.inspector.is_thorough = is_thorough;
        let host = &mut self.tracer.ctx;
        host.cfg.clone_from(&self.evm.ctx.cfg);
        host.block.clone_from(&self.evm.ctx.block);
        host.journaled_state.database.chain = self.block.chain;
        host.journaled_state.database.state = state;
        let request = prepare(host, transaction);
        // How it ended is already known.
        let _ = self.tracer.inspect_one_tx(request);
        self.tracer.finalize();
        std::mem::take(&mut self.tracer.inspector).write(&mut self.known_code, reply);
    }

    /// Keeps what the read that has just run depended on.
    pub fn remember_read(&mut self, number: usize) {
        if self.reads.len() <= number {
            self.reads.resize_with(number + 1, || None);
        }
        let host = &self.evm.ctx;
        self.reads[number] =
            Dependencies::new(&host.journaled_state.database.reads, self.block, host.chain.has_read_clock);
    }

    /// What the state told the transaction that has just run.
    pub fn last_reads(&self) -> &[StateRead] {
        &self.evm.ctx.journaled_state.database.reads
    }

    pub fn is_read_current(&self, number: usize) -> bool {
        self.reads[number].as_ref().is_some_and(|dependencies| dependencies.are_unchanged(self.state(), self.block))
    }

    fn has_code(&mut self, address: Address) -> bool {
        let view = self.view();
        view.state.account(view.chain, address).is_some_and(|account| account.info.code_hash != KECCAK_EMPTY)
    }

    fn run(&mut self, transaction: &Transaction, inspect: bool) -> (Result<ExecutionResult, &'static str>, EvmState) {
        self.evm.inspector.clear();
        let request = prepare(&mut self.evm.ctx, transaction);
        let result = if inspect { self.evm.inspect_one_tx(request) } else { self.evm.transact_one(request) };
        (result.map_err(|error| reason_of(&error)), self.evm.finalize())
    }

    /// Gives what changed, in order of address and slot. The sender's nonce is not counted as a change.
    fn commit(&mut self, transaction: &Transaction, touched: EvmState) -> Vec<AccountChange> {
        self.before_last_commit = self.state().clone();
        let host = &mut self.evm.ctx;
        let ChainView { state, chain, .. } = &mut host.journaled_state.database;
        let mut changes = Vec::new();
        for (address, outcome) in touched.into_iter().filter(|(_, outcome)| outcome.is_touched()) {
            let before = state.account_or_empty(*chain, address);
            let mut after = Account::default();
            let mut slots = Vec::new();
            if !outcome.is_selfdestructed() {
                after = Account { info: outcome.info.clone(), ..before.clone() };
                for (&slot, value) in outcome.changed_storage_slots() {
                    let path = Rc::from(host.chain.preimages.path_to(slot));
                    let stored = Stored { value: value.present_value, path };
                    after.store(slot, stored.clone());
                    slots.push(SlotChange { slot, before: value.original_value, after: stored });
                }
            }
            if address == transaction.from && matches!(transaction.mode, Mode::Deploy { .. }) {
                after.info.nonce = before.info.nonce + 1;
            }
            state.put(*chain, address, after.clone());
            let is_same = before.info.balance == after.info.balance && before.info.code_hash == after.info.code_hash;
            if !is_same || !slots.is_empty() {
                slots.sort_unstable_by_key(|change| change.slot);
                changes.push(AccountChange { address, before, after, slots });
            }
        }
        changes.sort_unstable_by_key(|change| change.address);
        changes
    }
}

fn write_logs(logs: &[Log], reply: &mut Reply) {
    reply.count(logs.len());
    for log in logs {
        reply.address(log.address);
        reply.count(log.topics().len());
        for topic in log.topics() {
            reply.word((*topic).into());
        }
        reply.bytes(&log.data.data);
    }
}

fn write_changes(changes: &[AccountChange], reply: &mut Reply) {
    reply.count(changes.len());
    for AccountChange { address, before, after, slots } in changes {
        reply.address(*address);
        for side in [before, after] {
            reply.word(side.info.balance);
            reply.word(side.info.code_hash.into());
        }
        reply.count(slots.len());
        for change in slots {
            reply.word(change.slot);
            reply.word(change.before);
            reply.word(change.after.value);
            reply.bytes(&change.after.path);
        }
    }
}
