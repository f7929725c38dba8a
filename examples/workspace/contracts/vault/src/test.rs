#![cfg(test)]

use super::feed::{Asset, PriceData};
use super::{Vault, VaultClient, VaultError};
use ::loyalty::Loyalty;
use soroban_sdk::testutils::{Address as _, Ledger as _};
use soroban_sdk::token::{StellarAssetClient, TokenClient};
use soroban_sdk::{contract, contractimpl, symbol_short, Address, Env};

const UNIT: i128 = 10_000_000;
const WEEK: u64 = 7 * 24 * 60 * 60;

#[contract]
struct MockFeed;

#[contractimpl]
impl MockFeed {
    pub fn set_price(env: Env, price: i128) {
        env.storage().instance().set(&symbol_short!("price"), &price);
    }

    pub fn decimals() -> u32 {
        7
    }

    pub fn lastprice(env: Env, _asset: Asset) -> Option<PriceData> {
        let price = env.storage().instance().get(&symbol_short!("price"))?;
        Some(PriceData { price, timestamp: env.ledger().timestamp() })
    }
}

struct Setup<'a> {
    vault: VaultClient<'a>,
    token: TokenClient<'a>,
    admin: Address,
    savers: [Address; 2],
}

fn set_up(env: &Env) -> Setup<'_> {
    env.mock_all_auths();
    let admin = Address::generate(env);
    let savers = [Address::generate(env), Address::generate(env)];
    let token = env.register_stellar_asset_contract_v2(admin.clone()).address();
    for saver in &savers {
        StellarAssetClient::new(env, &token).mint(saver, &(10_000 * UNIT));
    }
    let feed = env.register(MockFeed, ());
    MockFeedClient::new(env, &feed).set_price(&(2 * UNIT));
    let vault = Address::generate(env);
    let loyalty = env.register(Loyalty, (&vault,));
    env.register_at(&vault, Vault, (&admin, &token, &feed, &loyalty));
    Setup { vault: VaultClient::new(env, &vault), token: TokenClient::new(env, &token), admin, savers }
}

#[test]
fn a_withdrawal_costs_a_fee() {
    let env = Env::default();
    let Setup { vault, token, admin, savers: [saver, _] } = set_up(&env);

    vault.deposit(&saver, &(1000 * UNIT));
    vault.withdraw(&saver, &saver, &(200 * UNIT));

    assert_eq!(vault.savings(&saver), 799 * UNIT);
    assert_eq!(vault.collect_fees(&admin), UNIT);
    assert_eq!(token.balance(&admin), UNIT);
}

#[test]
fn the_fee_must_be_covered() {
    let env = Env::default();
    let Setup { vault, savers: [saver, _], .. } = set_up(&env);

    vault.deposit(&saver, &(200 * UNIT));

    assert_eq!(vault.try_withdraw(&saver, &saver, &(200 * UNIT)), Err(Ok(VaultError::NotEnoughSaved)));
}

#[test]
fn half_a_year_of_saving_waives_the_fee() {
    let env = Env::default();
    let Setup { vault, admin, savers: [steady, other], .. } = set_up(&env);

    vault.deposit(&other, &(500 * UNIT));
    for week in 1..=26 {
        env.ledger().set_timestamp(week * WEEK);
        vault.deposit(&steady, &(100 * UNIT));
    }
    vault.withdraw(&steady, &steady, &(200 * UNIT));

    assert_eq!(vault.try_collect_fees(&admin), Err(Ok(VaultError::NoFees)));
}
