#![cfg(test)]

use super::{Vesting, VestingClient, VestingError, DURATION};
use soroban_sdk::testutils::{Address as _, Ledger as _};
use soroban_sdk::token::StellarAssetClient;
use soroban_sdk::{Address, Env};

/// Locks 3000 units, and gives their beneficiary.
fn set_up(env: &Env) -> (VestingClient<'_>, Address) {
    env.mock_all_auths();
    let employer = Address::generate(env);
    let beneficiary = Address::generate(env);
    let token = env.register_stellar_asset_contract_v2(Address::generate(env)).address();
    StellarAssetClient::new(env, &token).mint(&employer, &10_000);
    let vesting = VestingClient::new(env, &env.register(Vesting, (&token,)));
    vesting.lock(&employer, &beneficiary, &3000);
    (vesting, beneficiary)
}

#[test]
fn a_grant_vests_evenly() {
    let env = Env::default();
    let (vesting, beneficiary) = set_up(&env);

    env.ledger().set_timestamp(DURATION / 3);

    assert_eq!(vesting.claim(&beneficiary), 1000);
    assert_eq!(vesting.try_claim(&beneficiary), Err(Ok(VestingError::NothingVested)));
}

#[test]
fn a_grant_ends_when_all_is_claimed() {
    let env = Env::default();
    let (vesting, beneficiary) = set_up(&env);

    env.ledger().set_timestamp(2 * DURATION);

    assert_eq!(vesting.claim(&beneficiary), 3000);
    assert!(vesting.grant_of(&beneficiary).is_none());
}
