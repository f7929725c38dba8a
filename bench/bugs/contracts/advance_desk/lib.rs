//! Advances its operator's cash against pledged goods, up to half of what the corner market says that they are worth.
#![no_std]

use soroban_sdk::{Address, Env, contract, contractclient, contractimpl, contracttype, token::TokenClient};

/// Keeps the product of an amount and a reserve within an `i128`.
const MAX_AMOUNT: i128 = 100_000_000_000_000_000;

#[contractclient(name = "MarketClient")]
pub trait Market {
    fn reserve(token: Address) -> i128;
}

#[contracttype]
enum Key {
    Terms,
    Account(Address),
}

#[contracttype]
struct Terms {
    admin: Address,
    market: Address,
    goods: Address,
    cash: Address,
}

#[contracttype]
#[derive(Default)]
pub struct Account {
    pub pledged: i128,
    pub owed: i128,
}

#[contract]
pub struct AdvanceDesk;

#[contractimpl]
impl AdvanceDesk {
    pub fn __constructor(env: Env, admin: Address, corner_market: Address, token_a: Address, token_b: Address) {
        assert!(token_a != token_b, "the tokens must differ");
        let terms = Terms { admin, market: corner_market, goods: token_a, cash: token_b };
        env.storage().instance().set(&Key::Terms, &terms);
    }

    pub fn add_cash(env: Env, amount: i128) {
        let Terms { admin, cash, .. } = terms(&env);
        admin.require_auth();
        TokenClient::new(&env, &cash).transfer(&admin, env.current_contract_address(), &amount);
    }

    pub fn pledge(env: Env, client: Address, amount: i128) {
        let account = opened(&env, &client, amount);
        TokenClient::new(&env, &terms(&env).goods).transfer(&client, env.current_contract_address(), &amount);
        save(&env, client, Account { pledged: account.pledged + amount, ..account });
    }

    pub fn borrow(env: Env, client: Address, amount: i128) {
        let account = opened(&env, &client, amount);
        let owed = account.owed + amount;
        assert!(owed <= worth(&env, account.pledged) / 2, "the pledge is too small");
        TokenClient::new(&env, &terms(&env).cash).transfer(&env.current_contract_address(), &client, &amount);
        save(&env, client, Account { owed, ..account });
    }

    /// Repays all that is owed, and returns the pledge.
    pub fn close(env: Env, client: Address) {
        client.require_auth();
        let Account { pledged, owed } = Self::account(env.clone(), client.clone());
        let Terms { goods, cash, .. } = terms(&env);
        TokenClient::new(&env, &cash).transfer(&client, env.current_contract_address(), &owed);
        TokenClient::new(&env, &goods).transfer(&env.current_contract_address(), &client, &pledged);
        env.storage().persistent().remove(&Key::Account(client));
    }

    pub fn account(env: Env, client: Address) -> Account {
        env.storage().persistent().get(&Key::Account(client)).unwrap_or_default()
    }
}

fn terms(env: &Env) -> Terms {
    env.storage().instance().get(&Key::Terms).unwrap()
}

fn opened(env: &Env, client: &Address, amount: i128) -> Account {
    client.require_auth();
    assert!(amount > 0 && amount <= MAX_AMOUNT, "amount out of range");
    AdvanceDesk::account(env.clone(), client.clone())
}

fn save(env: &Env, client: Address, account: Account) {
    env.storage().persistent().set(&Key::Account(client), &account);
}

fn worth(env: &Env, amount: i128) -> i128 {
    let Terms { market, goods, cash, .. } = terms(env);
    let market = MarketClient::new(env, &market);
    let at_market = amount * market.reserve(&cash) / market.reserve(&goods);
    // The bug: the market's price counts however far a trade has pushed it above par.
    if cfg!(feature = "fixed") { at_market.min(amount) } else { at_market }
}
