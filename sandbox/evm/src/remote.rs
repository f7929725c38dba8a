//! The state of a forked network. The engine is asked for each part once, when it is first read.

use std::cell::RefCell;
use std::collections::BTreeMap;

use revm::bytecode::Bytecode;
use revm::primitives::{Address, U256};
use revm::state::AccountInfo;

#[link(wasm_import_module = "fork")]
unsafe extern "C" {
    /// Writes the balance and the nonce as two words, and gives the length of the code.
    fn fetch_account(address: *const u8, words: *mut u8) -> usize;
    /// Writes the code of the account that was last fetched.
    fn copy_code(code: *mut u8);
    fn fetch_slot(address: *const u8, slot: *const u8, value: *mut u8);
}

thread_local! {
    static ACCOUNTS: RefCell<BTreeMap<Address, AccountInfo>> = RefCell::default();
    static SLOTS: RefCell<BTreeMap<(Address, U256), U256>> = RefCell::default();
}

fn fetched_account(address: Address) -> AccountInfo {
    let mut words = [0u8; 64];
    // SAFETY: the engine reads 20 bytes and writes 64, and then as many as it said that the code has.
    let code = unsafe {
        let mut code = vec![0u8; fetch_account(address.as_ptr(), words.as_mut_ptr())];
        copy_code(code.as_mut_ptr());
        code
    };
    let code = Bytecode::new_raw_checked(code.clone().into()).unwrap_or_else(|_| Bytecode::new_legacy(code.into()));
    let (balance, nonce) = (U256::from_be_slice(&words[..32]), U256::from_be_slice(&words[32..]));
    AccountInfo::new(balance, nonce.saturating_to(), code.hash_slow(), code)
}

fn fetched_slot(address: Address, slot: U256) -> U256 {
    let mut value = [0u8; 32];
    // SAFETY: the engine reads 20 bytes and 32, and writes 32.
    unsafe { fetch_slot(address.as_ptr(), slot.to_be_bytes::<32>().as_ptr(), value.as_mut_ptr()) };
    U256::from_be_bytes(value)
}

pub fn account(address: Address) -> AccountInfo {
    ACCOUNTS.with_borrow_mut(|known| known.entry(address).or_insert_with(|| fetched_account(address)).clone())
}

pub fn slot(address: Address, slot: U256) -> U256 {
    SLOTS.with_borrow_mut(|known| *known.entry((address, slot)).or_insert_with(|| fetched_slot(address, slot)))
}
