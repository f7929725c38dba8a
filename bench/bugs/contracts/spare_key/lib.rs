//! Lets a tenant lend a key to a guest until some time. A time of zero takes it back.
#![no_std]

use soroban_sdk::{Address, Env, contract, contracterror, contractimpl, contracttype};

#[contracttype]
enum Slot {
    Key(Address, Address),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum KeyError {
    InThePast = 1,
}

#[contract]
pub struct SpareKey;

#[contractimpl]
impl SpareKey {
    /// Gives the seconds by which this cuts the guest's stay short.
    pub fn lend(env: Env, tenant: Address, guest: Address, until: u64) -> Result<u64, KeyError> {
        tenant.require_auth();
        let now = env.ledger().timestamp();
        if until != 0 && until < now {
            return Err(KeyError::InThePast);
        }
        let slot = Slot::Key(tenant, guest);
        let earlier: Option<u64> = env.storage().persistent().get(&slot);
        env.storage().persistent().set(&slot, &until);
        // The bug: zero lies before now, so taking a key back underflows.
        let left = || if cfg!(feature = "fixed") { until.saturating_sub(now) } else { until - now };
        Ok(earlier.map_or(0, |end| end.saturating_sub(now).saturating_sub(left())))
    }

    pub fn may_enter(env: Env, tenant: Address, guest: Address) -> bool {
        env.storage().persistent().get(&Slot::Key(tenant, guest)).is_some_and(|end: u64| env.ledger().timestamp() < end)
    }
}
