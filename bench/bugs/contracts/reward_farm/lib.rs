//! Shares out each reward among those who are staked when it arrives.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractimpl, contracttype, token::TokenClient};

const PRECISION: i128 = 1_000_000_000_000;
/// Bounds the stake, and all rewards ever, so that the index and its products fit an `i128`.
const LIMIT: i128 = 1_000_000_000_000_000_000;

#[contracttype]
enum DataKey {
    Admin,
    Token,
    TotalStaked,
    TotalRewards,
    RewardIndex,
    User(Address),
}

#[contracttype]
#[derive(Default)]
pub struct UserInfo {
    pub staked: i128,
    pub index: i128,
    pub accrued: i128,
}

#[contract]
pub struct RewardFarm;

#[contractimpl]
impl RewardFarm {
    pub fn initialize(e: Env, admin: Address, token: Address) {
        if e.storage().instance().has(&DataKey::Admin) {
            panic!("already initialized");
        }
        admin.require_auth();
        e.storage().instance().set(&DataKey::Admin, &admin);
        e.storage().instance().set(&DataKey::Token, &token);
    }

    pub fn stake(e: Env, user: Address, amount: i128) {
        user.require_auth();
        assert!(amount > 0 && amount <= LIMIT - get(&e, DataKey::TotalStaked), "invalid amount");
        let mut info = Self::user_info(e.clone(), user.clone());
        info.staked += amount;
        add(&e, DataKey::TotalStaked, amount);
        token(&e).transfer(&user, e.current_contract_address(), &amount);
        e.storage().persistent().set(&DataKey::User(user), &info);
    }

    pub fn unstake(e: Env, user: Address, amount: i128) {
        user.require_auth();
        let mut info = Self::user_info(e.clone(), user.clone());
        assert!(amount > 0 && amount <= info.staked, "invalid amount");
        info.staked -= amount;
        add(&e, DataKey::TotalStaked, -amount);
        token(&e).transfer(&e.current_contract_address(), &user, &amount);
        e.storage().persistent().set(&DataKey::User(user), &info);
    }

    pub fn claim(e: Env, user: Address) -> i128 {
        user.require_auth();
        let mut info = Self::user_info(e.clone(), user.clone());
        let reward = core::mem::take(&mut info.accrued);
        token(&e).transfer(&e.current_contract_address(), &user, &reward);
        e.storage().persistent().set(&DataKey::User(user), &info);
        reward
    }

    pub fn notify_reward(e: Env, amount: i128) {
        let admin: Address = e.storage().instance().get(&DataKey::Admin).expect("not initialized");
        admin.require_auth();
        let staked = get(&e, DataKey::TotalStaked);
        assert!(staked > 0, "nobody to reward");
        assert!(amount > 0 && amount <= LIMIT - get(&e, DataKey::TotalRewards), "invalid amount");
        token(&e).transfer(&admin, e.current_contract_address(), &amount);
        add(&e, DataKey::TotalRewards, amount);
        add(&e, DataKey::RewardIndex, amount * PRECISION / staked);
    }

    /// The user's record, brought up to date.
    pub fn user_info(e: Env, user: Address) -> UserInfo {
        let mut info: UserInfo = e.storage().persistent().get(&DataKey::User(user)).unwrap_or_default();
        // The bug: an empty stake keeps its old index, so a newcomer earns the rewards of the past.
        if cfg!(feature = "fixed") || info.staked > 0 {
            let index = get(&e, DataKey::RewardIndex);
            info.accrued += info.staked * (index - info.index) / PRECISION;
            info.index = index;
        }
        info
    }

    pub fn total_staked(e: Env) -> i128 {
        get(&e, DataKey::TotalStaked)
    }
}

fn get(e: &Env, key: DataKey) -> i128 {
    e.storage().instance().get(&key).unwrap_or(0)
}

fn add(e: &Env, key: DataKey, change: i128) {
    e.storage().instance().set(&key, &(e.storage().instance().get(&key).unwrap_or(0i128) + change));
}

fn token(e: &Env) -> TokenClient<'_> {
    TokenClient::new(e, &e.storage().instance().get(&DataKey::Token).expect("not initialized"))
}
