#![cfg(test)]

use super::{Loyalty, LoyaltyClient, WEEK};
use soroban_sdk::testutils::{Address as _, Ledger as _};
use soroban_sdk::{Address, Env};

#[test]
fn a_missed_week_ends_a_streak() {
    let env = Env::default();
    env.mock_all_auths();
    let loyalty = LoyaltyClient::new(&env, &env.register(Loyalty, (Address::generate(&env),)));
    let saver = Address::generate(&env);

    for week in [1, 2, 2, 3, 5, 6] {
        env.ledger().set_timestamp(week * WEEK);
        loyalty.record(&saver);
    }

    assert_eq!(loyalty.longest_streak(&saver), 3);
}
