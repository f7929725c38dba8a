//! A kiosk that is sound but for the one flaw that its constructor names. Its arguments lie in structs and lists.
#![no_std]

use soroban_sdk::{
    Address, BytesN, ContractExecutable, Env, IntoVal, Symbol, Val, Vec, contract, contractimpl, contracttype,
    token::TokenClient, vec,
};

const WHOLE: i128 = 10_000;
/// The price of one of `subscribe`'s shares.
const SHARE: i128 = 1_000_000_000;

#[contracttype]
enum Key {
    Flaw,
    Token,
    Coin,
    Index,
    Credit(Address),
    Seen(Address),
    Stake(Address),
    Ticket(u32),
    Request(u32),
}

#[contracttype]
pub struct Agent {
    pub address: Address,
    pub cut_bps: i64,
}

#[contracttype]
pub struct Line {
    pub to: Address,
    pub amount: i128,
}

#[contracttype]
pub struct Order {
    pub max_paid: i128,
    pub min_paid: i128,
    pub min_shares: i128,
}

#[contract]
pub struct Kiosk;

#[contractimpl]
impl Kiosk {
    pub fn __constructor(env: Env, token: Address, flaw: Symbol) {
        env.storage().instance().set(&Key::Token, &token);
        env.storage().instance().set(&Key::Flaw, &flaw);
    }

    pub fn deposit(env: Env, from: Address, amount: i128) {
        take(&env, &from, amount);
        add(&env, Key::Credit(from), amount);
    }

    pub fn withdraw(env: Env, from: Address, amount: i128, agent: Agent) {
        from.require_auth();
        assert!(amount > 0 && (agent.cut_bps >= 0 || has_flaw(&env, "fee")));
        add(&env, Key::Credit(from.clone()), -amount);
        let cut = amount * i128::from(agent.cut_bps) / WHOLE;
        pay(&env, &from, amount - cut);
        pay(&env, &agent.address, cut.max(0));
    }

    /// Keeps one unit of each line as its fee.
    pub fn send_all(env: Env, from: Address, lines: Vec<Line>) {
        from.require_auth();
        for Line { to, amount } in lines {
            assert!(amount > 0);
            let earlier = number(&env, &Key::Credit(to.clone()));
            add(&env, Key::Credit(from.clone()), -amount);
            let held = if has_flaw(&env, "oneself") { earlier } else { number(&env, &Key::Credit(to.clone())) };
            env.storage().instance().set(&Key::Credit(to), &(held + amount - 1));
        }
    }

    pub fn buy_ticket(env: Env, from: Address, id: u32, amount: i128) {
        assert!(!env.storage().instance().has(&Key::Ticket(id)));
        take(&env, &from, amount);
        env.storage().instance().set(&Key::Ticket(id), &Line { to: from, amount });
    }

    pub fn refund(env: Env, from: Address, ids: Vec<u32>) {
        from.require_auth();
        for id in ids.iter() {
            let ticket: Line = env.storage().instance().get(&Key::Ticket(id)).unwrap();
            assert!(ticket.to == from);
            pay(&env, &from, ticket.amount);
            if !has_flaw(&env, "twice") {
                env.storage().instance().remove(&Key::Ticket(id));
            }
        }
        for id in ids {
            env.storage().instance().remove(&Key::Ticket(id));
        }
    }

    /// Only notes what is asked for.
    pub fn request(env: Env, from: Address, to: Address, id: u32, amount: i128) {
        from.require_auth();
        env.storage().instance().set(&Key::Request(id), &Line { to, amount });
    }

    pub fn subscribe(env: Env, from: Address, order: Order) {
        assert!(order.max_paid >= order.min_paid);
        let shares = order.max_paid / SHARE;
        assert!(shares >= order.min_shares || has_flaw(&env, "limit"));
        take(&env, &from, order.max_paid);
        add(&env, Key::Credit(from), shares * SHARE);
    }

    pub fn stake(env: Env, from: Address, amount: i128) {
        take(&env, &from, amount);
        if !has_flaw(&env, "past") {
            Self::claim_rewards(env.clone(), from.clone());
        }
        add(&env, Key::Stake(from), amount);
    }

    /// Each stake earns this part of itself, in ten-thousandths.
    pub fn declare(env: Env, from: Address, amount: i128) {
        take(&env, &from, amount);
        add(&env, Key::Index, 100);
    }

    pub fn claim_rewards(env: Env, from: Address) {
        let unseen = number(&env, &Key::Index) - number(&env, &Key::Seen(from.clone()));
        add(&env, Key::Seen(from.clone()), unseen);
        pay(&env, &from, number(&env, &Key::Stake(from.clone())) * unseen / WHOLE);
    }

    /// Deploys the token of its vouchers, with itself as the admin.
    pub fn open_vouchers(env: Env, wasm_hash: BytesN<32>) {
        let arguments = (env.current_contract_address(), Symbol::new(&env, "none"));
        let salt = BytesN::from_array(&env, &[0; 32]);
        let coin =
            env.deployer().with_current_contract(salt).deploy_contract(ContractExecutable::Wasm(wasm_hash), arguments);
        env.storage().instance().set(&Key::Coin, &coin);
    }

    pub fn buy_vouchers(env: Env, from: Address, amount: i128) {
        take(&env, &from, amount);
        call_coin(&env, "mint", &from, amount);
    }

    pub fn redeem(env: Env, from: Address, amount: i128) {
        from.require_auth();
        if !has_flaw(&env, "unburnt") {
            call_coin(&env, "burn", &from, amount);
        }
        pay(&env, &from, amount);
    }
}

fn has_flaw(env: &Env, name: &str) -> bool {
    env.storage().instance().get(&Key::Flaw) == Some(Symbol::new(env, name))
}

fn number(env: &Env, key: &Key) -> i128 {
    env.storage().instance().get(key).unwrap_or(0)
}

fn add(env: &Env, key: Key, change: i128) {
    let sum = number(env, &key) + change;
    assert!(sum >= 0);
    env.storage().instance().set(&key, &sum);
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &env.storage().instance().get(&Key::Token).unwrap())
}

fn take(env: &Env, from: &Address, amount: i128) {
    from.require_auth();
    token(env).transfer(from, env.current_contract_address(), &amount);
}

fn pay(env: &Env, to: &Address, amount: i128) {
    token(env).transfer(&env.current_contract_address(), to, &amount);
}

fn call_coin(env: &Env, function: &str, holder: &Address, amount: i128) {
    let coin: Address = env.storage().instance().get(&Key::Coin).unwrap();
    let arguments: Vec<Val> = vec![env, holder.into_val(env), amount.into_val(env)];
    env.invoke_contract::<()>(&coin, &Symbol::new(env, function), arguments);
}
