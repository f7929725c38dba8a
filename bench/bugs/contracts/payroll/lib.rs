//! An employer funds a batch of wages with one transfer, and each employee draws theirs.
#![no_std]

use soroban_sdk::{Address, Env, Vec, contract, contracterror, contractimpl, contracttype, token::TokenClient};

const MAX_BATCH: u32 = 20;

#[contracttype]
enum StorageKey {
    Currency,
    Owed(Address),
}

#[contracttype]
pub struct Wage {
    pub employee: Address,
    pub amount: i128,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum PayrollError {
    BatchSize = 1,
    NotPositive = 2,
    Overflow = 3,
    NothingOwed = 4,
}

#[contract]
pub struct Payroll;

#[contractimpl]
impl Payroll {
    pub fn __constructor(env: Env, currency: Address) {
        env.storage().instance().set(&StorageKey::Currency, &currency);
    }

    pub fn run_batch(env: Env, employer: Address, wages: Vec<Wage>) -> Result<i128, PayrollError> {
        employer.require_auth();
        if wages.is_empty() || wages.len() > MAX_BATCH {
            return Err(PayrollError::BatchSize);
        }
        let mut total: i128 = 0;
        for Wage { employee, amount } in wages {
            // The bug: only the total's sign is checked, so a negative line pays for another.
            if cfg!(feature = "fixed") && amount <= 0 {
                return Err(PayrollError::NotPositive);
            }
            total = total.checked_add(amount).ok_or(PayrollError::Overflow)?;
            let owed = Self::owed(env.clone(), employee.clone()).checked_add(amount).ok_or(PayrollError::Overflow)?;
            env.storage().persistent().set(&StorageKey::Owed(employee), &owed);
        }
        if total <= 0 {
            return Err(PayrollError::NotPositive);
        }
        TokenClient::new(&env, &Self::currency(env.clone())).transfer(
            &employer,
            env.current_contract_address(),
            &total,
        );
        Ok(total)
    }

    pub fn draw(env: Env, employee: Address) -> Result<i128, PayrollError> {
        employee.require_auth();
        let owed = Self::owed(env.clone(), employee.clone());
        if owed <= 0 {
            return Err(PayrollError::NothingOwed);
        }
        env.storage().persistent().remove(&StorageKey::Owed(employee.clone()));
        TokenClient::new(&env, &Self::currency(env.clone())).transfer(
            &env.current_contract_address(),
            &employee,
            &owed,
        );
        Ok(owed)
    }

    pub fn owed(env: Env, employee: Address) -> i128 {
        env.storage().persistent().get(&StorageKey::Owed(employee)).unwrap_or(0)
    }

    pub fn currency(env: Env) -> Address {
        env.storage().instance().get(&StorageKey::Currency).unwrap()
    }
}
