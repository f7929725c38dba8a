//! One function for each thing that a contract can do to a sandbox.
#![no_std]

use soroban_sdk::{
    Address, Bytes, BytesN, ContractExecutable, Env, contract, contracterror, contractevent, contractimpl,
    contracttype, token,
};

#[contracttype]
enum Key {
    Admin,
    Total,
    Kept(u32),
    Lent(u32),
    Named(Bytes),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum LabError {
    Refused = 1,
    OverCap = 2,
}

#[contractevent]
pub struct Noted {
    pub note: Bytes,
}

#[contract]
pub struct Lab;

fn require_admin(env: &Env) {
    env.storage().instance().get::<_, Address>(&Key::Admin).unwrap().require_auth();
}

fn zeroes(env: &Env, length: u32) -> Bytes {
    let mut bytes = Bytes::new(env);
    while bytes.len() < length {
        bytes.extend_from_slice(&[0; 1000][..(length - bytes.len()).min(1000) as usize]);
    }
    bytes
}

#[contractimpl]
impl Lab {
    pub fn __constructor(env: Env, admin: Address) -> Result<(), LabError> {
        env.storage().instance().set(&Key::Admin, &admin);
        if admin == env.current_contract_address() { Err(LabError::Refused) } else { Ok(()) }
    }

    pub fn add(env: Env, amount: i128) -> i128 {
        let total = Self::total(env.clone()) + amount;
        env.storage().instance().set(&Key::Total, &total);
        total
    }

    pub fn add_capped(env: Env, amount: i128, cap: i128) -> Result<i128, LabError> {
        if amount > cap { Err(LabError::OverCap) } else { Ok(Self::add(env, amount)) }
    }

    pub fn total(env: Env) -> i128 {
        env.storage().instance().get(&Key::Total).unwrap_or(0)
    }

    pub fn admin_add(env: Env, amount: i128) -> i128 {
        require_admin(&env);
        Self::add(env, amount)
    }

    pub fn admin_trap(env: Env) {
        require_admin(&env);
        panic!()
    }

    pub fn add_together(env: Env, first: Address, second: Address) -> i128 {
        first.require_auth();
        second.require_auth();
        Self::add(env, 1)
    }

    pub fn refuse() -> Result<(), LabError> {
        Err(LabError::Refused)
    }

    pub fn divide(dividend: u32, divisor: u32) -> u32 {
        dividend / divisor
    }

    pub fn spin(env: Env) {
        let mut turns = env.ledger().sequence();
        loop {
            turns = core::hint::black_box(turns.wrapping_add(1));
        }
    }

    pub fn keep(env: Env, slot: u32, value: u32) {
        env.storage().persistent().set(&Key::Kept(slot), &value);
    }

    pub fn kept(env: Env, slot: u32) -> Option<u32> {
        env.storage().persistent().get(&Key::Kept(slot))
    }

    pub fn forget(env: Env, slot: u32) {
        env.storage().persistent().remove(&Key::Kept(slot));
    }

    pub fn rewrite(env: Env, slot: u32, value: u32) {
        Self::forget(env.clone(), slot);
        Self::keep(env, slot, value);
    }

    pub fn extend(env: Env, slot: u32, ledgers: u32) {
        if env.storage().persistent().has(&Key::Kept(slot)) {
            env.storage().persistent().extend_ttl(&Key::Kept(slot), ledgers, ledgers);
        }
        env.storage().instance().extend_ttl(ledgers, ledgers);
    }

    pub fn lend(env: Env, slot: u32, value: u32) {
        env.storage().temporary().set(&Key::Lent(slot), &value);
    }

    pub fn lent(env: Env, slot: u32) -> Option<u32> {
        env.storage().temporary().get(&Key::Lent(slot))
    }

    pub fn keep_many(env: Env, count: u32) {
        (0..count).for_each(|slot| Self::keep(env.clone(), slot, 0));
    }

    pub fn keep_sized(env: Env, key_bytes: u32, value_bytes: u32) {
        env.storage().persistent().set(&Key::Named(zeroes(&env, key_bytes)), &zeroes(&env, value_bytes));
    }

    pub fn note(env: Env, bytes: u32) {
        Noted { note: zeroes(&env, bytes) }.publish(&env);
    }

    pub fn now(env: Env) -> u64 {
        env.ledger().timestamp()
    }

    /// Reads the clock only on some paths, and only through a function pointer.
    pub fn age(env: Env, slot: u32) -> u32 {
        let clocks: [fn(&Env) -> u32; 2] = [|_| 0, |env| env.ledger().sequence()];
        let since = Self::kept(env.clone(), slot).unwrap_or(0);
        core::hint::black_box(clocks)[since as usize % 2](&env).saturating_sub(since)
    }

    pub fn roll(env: Env) -> u64 {
        env.prng().r#gen()
    }

    pub fn pay(env: Env, asset: Address, from: Address, amount: i128) {
        from.require_auth();
        token::Client::new(&env, &asset).transfer(&from, env.current_contract_address(), &amount);
    }

    pub fn spawn(env: Env, code: BytesN<32>, salt: BytesN<32>) -> Address {
        env.deployer()
            .with_current_contract(salt)
            .deploy_contract(ContractExecutable::Wasm(code), (env.current_contract_address(),))
    }

    pub fn upgrade(env: Env, code: BytesN<32>) {
        require_admin(&env);
        env.deployer().update_current_contract(ContractExecutable::Wasm(code));
    }

    /// Counts the non-zero words in the memory that the contract does not use, then soils them all.
    pub fn soil_memory(extra_pages: u32) -> u32 {
        let end = (core::arch::wasm32::memory_grow::<0>(extra_pages as usize) + extra_pages as usize) << 16;
        let unused = (8..(1 << 20) - 4096).step_by(512).chain(((1 << 20) + 8192..end).step_by(512));
        let soil = |address| {
            let word = address as *mut u32;
            // SAFETY: these addresses lie below the stack and above the data.
            unsafe {
                let found = word.read_volatile();
                word.write_volatile(1);
                found
            }
        };
        unused.map(soil).sum()
    }
}
