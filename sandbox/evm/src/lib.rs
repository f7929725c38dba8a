//! revm, and the state that it runs on, as a Wasm module. One instance is one world.
//!
//! engine/chains/evm/sandbox is the other end. It writes a request at the address that `reserve` gives, and calls an
//! export. An export that replies gives the address of the reply, which begins with its length.

mod dependencies;
mod frames;
mod instructions;
mod known_code;
mod machine;
mod preimages;
mod remote;
mod reply;
mod state;
mod tracing;

use std::cell::RefCell;

use revm::bytecode::Bytecode;
use revm::primitives::{Address, Bytes, U256};

use dependencies::StateRead;
use machine::{Block, Machine, Mode, Transaction};
use reply::Reply;
use state::Stored;

#[derive(Default)]
struct Instance {
    machine: Machine,
    request: Vec<u8>,
    reply: Reply,
}

thread_local! {
    static INSTANCE: RefCell<Instance> = RefCell::default();
}

fn with_machine<T>(work: impl FnOnce(&mut Machine) -> T) -> T {
    INSTANCE.with_borrow_mut(|instance| work(&mut instance.machine))
}

fn answer(work: impl FnOnce(&mut Machine, &[u8], &mut Reply)) -> *const u8 {
    INSTANCE.with_borrow_mut(|Instance { machine, request, reply }| {
        reply.begin();
        work(machine, request, reply);
        reply.finish()
    })
}

fn split_address(bytes: &[u8]) -> (Address, &[u8]) {
    (Address::from_slice(&bytes[..20]), &bytes[20..])
}

fn split_word(bytes: &[u8]) -> (U256, &[u8]) {
    (U256::from_be_slice(&bytes[..32]), &bytes[32..])
}

fn read_transaction(request: &[u8], mode: u32, nonce: f64) -> Transaction {
    let (from, rest) = split_address(request);
    let (to, rest) = split_address(rest);
    let (value, data) = split_word(rest);
    let mode = match mode {
        0 => Mode::Invoke,
        1 => Mode::Send,
        _ => Mode::Deploy { nonce: nonce as u64 },
    };
    Transaction { mode, from, to, value, data: Bytes::copy_from_slice(data) }
}

/// Makes room for a request of this length.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    INSTANCE.with_borrow_mut(|instance| {
        instance.request.resize(length, 0);
        instance.request.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn set_limits(gas: u32, code_bytes: usize) {
    with_machine(|machine| machine.set_limits(gas.into(), code_bytes));
}

/// Chooses the chain and the block of the calls that follow. The floats are whole numbers below 2^53.
#[unsafe(no_mangle)]
pub extern "C" fn enter_block(chain: u32, chain_id: f64, number: f64, timestamp: f64) {
    let block = Block { chain, chain_id: chain_id as u64, number: number as u64, timestamp: timestamp as u64 };
    with_machine(|machine| machine.enter_block(block));
}

/// The request is the sender, the receiver, the value and the data. Only a deployment uses `nonce`.
/// A read with a number other than zero can be asked about in `is_read_current`.
#[unsafe(no_mangle)]
pub extern "C" fn transact(mode: u32, commit: bool, nonce: f64, read_number: usize) -> *const u8 {
    answer(|machine, request, reply| {
        machine.transact(&read_transaction(request, mode, nonce), commit, reply);
        if read_number > 0 {
            machine.remember_read(read_number);
        }
    })
}

/// Whether the read that last had this number would give the same result now.
#[unsafe(no_mangle)]
pub extern "C" fn is_read_current(number: usize) -> bool {
    with_machine(|machine| machine.is_read_current(number))
}

/// Keeps the present state under this number, and drops those with greater ones.
#[unsafe(no_mangle)]
pub extern "C" fn pin_state(number: usize) {
    with_machine(|machine| {
        machine.pinned.truncate(number);
        machine.pinned.push(machine.state().clone());
    });
}

/// The request is as for `transact`.
#[unsafe(no_mangle)]
pub extern "C" fn trace(mode: u32, pinned: usize, nonce: f64) -> *const u8 {
    answer(|machine, request, reply| {
        machine.trace(&read_transaction(request, mode, nonce), machine.pinned[pinned].clone(), false, reply);
    })
}

/// As `trace`, on a checkpoint's state. It keeps far more comparisons.
#[unsafe(no_mangle)]
pub extern "C" fn trace_thoroughly(mode: u32, checkpoint: usize, nonce: f64) -> *const u8 {
    answer(|machine, request, reply| {
        machine.trace(&read_transaction(request, mode, nonce), machine.checkpoints[checkpoint].clone(), true, reply);
    })
}

/// Takes back the transaction that has just been committed.
#[unsafe(no_mangle)]
pub extern "C" fn undo() {
    with_machine(Machine::undo);
}

#[unsafe(no_mangle)]
pub extern "C" fn save() -> usize {
    with_machine(Machine::save)
}

#[unsafe(no_mangle)]
pub extern "C" fn restore(checkpoint: usize) {
    with_machine(|machine| machine.restore(checkpoint));
}

#[unsafe(no_mangle)]
pub extern "C" fn release(checkpoint: usize) {
    with_machine(|machine| machine.release(checkpoint));
}

/// The request is a contract's deployed code, as its compiler gave it. Replies name it by the order of these calls.
#[unsafe(no_mangle)]
pub extern "C" fn add_known_code() -> *const u8 {
    answer(|machine, request, _| machine.known_code.add(request))
}

/// The request is an address and its new balance.
#[unsafe(no_mangle)]
pub extern "C" fn set_balance(chain: u32) -> *const u8 {
    answer(|machine, request, _| {
        let (address, rest) = split_address(request);
        machine.state_mut().edit(chain, address, |account| account.info.balance = split_word(rest).0);
    })
}

/// The request is an address and its new code.
#[unsafe(no_mangle)]
pub extern "C" fn set_code(chain: u32) -> *const u8 {
    answer(|machine, request, _| {
        let (address, code) = split_address(request);
        let code = Bytecode::new_legacy(Bytes::copy_from_slice(code));
        machine.state_mut().edit(chain, address, |account| {
            account.info.set_code(code);
        });
    })
}

/// The request is an address, a slot and its new value.
#[unsafe(no_mangle)]
pub extern "C" fn set_storage(chain: u32) -> *const u8 {
    answer(|machine, request, _| {
        let (address, rest) = split_address(request);
        let (slot, rest) = split_word(rest);
        let stored = Stored { value: split_word(rest).0, path: slot.to_be_bytes::<32>().into() };
        machine.state_mut().edit(chain, address, |account| account.store(slot, stored));
    })
}

/// From now on, the first chain has a forked network's accounts beneath its own.
#[unsafe(no_mangle)]
pub extern "C" fn fork() {
    with_machine(|machine| machine.state_mut().is_fork = true);
}

/// The reply lists the address and the number of each slot that the last transaction read.
#[unsafe(no_mangle)]
pub extern "C" fn slots_read() -> *const u8 {
    answer(|machine, _, reply| {
        let slots = machine.last_reads().iter().filter_map(|read| match read {
            StateRead::Slot(address, slot, _) => Some((*address, *slot)),
            StateRead::Account(..) => None,
        });
        reply.count(slots.clone().count());
        for (address, slot) in slots {
            reply.address(address);
            reply.word(slot);
        }
    })
}

/// The request is an address. The reply is its balance, which known code it has, and the length of its code.
#[unsafe(no_mangle)]
pub extern "C" fn account(chain: u32) -> *const u8 {
    answer(|machine, request, reply| {
        let account = machine.state().account_or_empty(chain, split_address(request).0);
        reply.word(account.info.balance);
        reply.index(machine.known_code.identify(account.info.code_hash, account.code()));
        reply.count(account.code().len());
    })
}

/// The request is an address.
#[unsafe(no_mangle)]
pub extern "C" fn code(chain: u32) -> *const u8 {
    answer(|machine, request, reply| {
        reply.bytes(machine.state().account_or_empty(chain, split_address(request).0).code());
    })
}

/// The request is an address and a slot.
#[unsafe(no_mangle)]
pub extern "C" fn storage_at(chain: u32) -> *const u8 {
    answer(|machine, request, reply| {
        let (address, rest) = split_address(request);
        reply.word(machine.state().stored(chain, address, split_word(rest).0));
    })
}

/// The request is an address and a nonce in a word. The reply is the address of what it would create.
#[unsafe(no_mangle)]
pub extern "C" fn created_address() -> *const u8 {
    answer(|_, request, reply| {
        let (creator, rest) = split_address(request);
        reply.address(creator.create(split_word(rest).0.saturating_to()));
    })
}

/// The request is an address. The reply is that account, with its slots.
#[unsafe(no_mangle)]
pub extern "C" fn account_state(chain: u32) -> *const u8 {
    answer(|machine, request, reply| write_account(machine, chain, split_address(request).0, reply))
}

/// Every account of every chain, in order, with its slots.
#[unsafe(no_mangle)]
pub extern "C" fn accounts() -> *const u8 {
    answer(|machine, _, reply| {
        let accounts = machine.state().accounts.clone();
        reply.count(accounts.size());
        for &(chain, address) in accounts.keys() {
            write_account(machine, chain, address, reply);
        }
    })
}

fn write_account(machine: &mut Machine, chain: u32, address: Address, reply: &mut Reply) {
    let account = machine.state().account_or_empty(chain, address);
    reply.u32(chain);
    reply.address(address);
    reply.word(account.info.balance);
    reply.word(U256::from(account.info.nonce));
    reply.word(account.info.code_hash.into());
    reply.index(machine.known_code.identify(account.info.code_hash, account.code()));
    reply.count(account.storage.size());
    for (slot, stored) in &account.storage {
        reply.word(*slot);
        reply.word(stored.value);
        reply.bytes(&stored.path);
    }
}
