//! A bank that is sound but for the one flaw that its constructor names. Each flaw is for one rule of the checks.
#![no_std]

use soroban_sdk::{
    Address, BytesN, Env, IntoVal, Symbol, TryFromVal, Val, Vec, contract, contracterror, contractimpl, contracttype,
    panic_with_error, token::TokenClient,
};

const MOST_MEMBERS: u32 = 20;
const MOST_DEPOSITED: i128 = 1 << 60;
const PRIZE: i128 = 5_000;

#[contracttype]
enum Key {
    Admin,
    Token,
    Flaw,
    Fee,
    Paused,
    Rate,
    Note,
    Total,
    Bet,
    Members,
    Posts,
    Post(u32),
    Credit(Address),
    Winner(Address),
    Claimed(Address),
    Owner(u32),
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Error {
    Refused = 1,
}

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: Key) -> Option<T> {
    env.storage().instance().get(&key)
}

fn set(env: &Env, key: Key, value: impl IntoVal<Env, Val>) {
    env.storage().instance().set(&key, &value);
}

fn has_flaw(env: &Env, name: &str) -> bool {
    get(env, Key::Flaw) == Some(Symbol::new(env, name))
}

fn ensure(env: &Env, holds: bool) {
    if !holds {
        panic_with_error!(env, Error::Refused);
    }
}

fn ask(env: &Env, signer: &Address, unless: &str) {
    if !has_flaw(env, unless) {
        signer.require_auth();
    }
}

fn ask_admin(env: &Env, unless: &str) {
    ask(env, &get(env, Key::Admin).unwrap(), unless);
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &get(env, Key::Token).unwrap())
}

fn pay(env: &Env, to: &Address, amount: i128) {
    token(env).transfer(&env.current_contract_address(), to, &amount);
}

fn set_credit(env: &Env, holder: &Address, credit: i128) {
    ensure(env, credit >= 0);
    let key = Key::Credit(holder.clone());
    if has_flaw(env, "temporary") || has_flaw(env, "lot") {
        env.storage().temporary().set(&key, &credit);
    } else {
        env.storage().persistent().set(&key, &credit);
    }
}

fn add_credit(env: &Env, holder: &Address, amount: i128) {
    set_credit(env, holder, Bank::credit(env.clone(), holder.clone()) + amount);
    set(env, Key::Total, get(env, Key::Total).unwrap_or(0_i128) + amount);
}

#[contract]
pub struct Bank;

#[contractimpl]
impl Bank {
    pub fn __constructor(env: Env, admin: Address, token: Address, flaw: Symbol) {
        set(&env, Key::Admin, admin);
        set(&env, Key::Token, token);
        set(&env, Key::Flaw, flaw);
        set(&env, Key::Fee, 30_u32);
    }

    pub fn initialize(env: Env, rate: u32) {
        ensure(&env, get::<u32>(&env, Key::Rate).is_none() || has_flaw(&env, "initialize"));
        set(&env, Key::Rate, rate);
    }

    pub fn set_admin(env: Env, new_admin: Address) {
        ask_admin(&env, "set_admin");
        set(&env, Key::Admin, new_admin);
    }

    pub fn set_fee(env: Env, fee: u32) {
        ask_admin(&env, "set_fee");
        set(&env, Key::Fee, fee);
    }

    pub fn pause(env: Env) {
        ask_admin(&env, "pause");
        set(&env, Key::Paused, true);
    }

    pub fn upgrade(env: Env, wasm_hash: BytesN<32>) {
        ask_admin(&env, "upgrade");
        env.deployer().update_current_contract(soroban_sdk::ContractExecutable::Wasm(wasm_hash));
    }

    pub fn scribble(env: Env, note: u32) {
        ask_admin(&env, "scribble");
        set(&env, Key::Note, note);
    }

    pub fn deposit(env: Env, from: Address, amount: i128) {
        from.require_auth();
        ensure(&env, amount > 0 && amount < MOST_DEPOSITED);
        token(&env).transfer(&from, env.current_contract_address(), &amount);
        if has_flaw(&env, "lot") && Self::credit(env.clone(), from.clone()) > 0 {
            return add_credit(&env, &from, -1);
        }
        let lost = if has_flaw(&env, "dust") { amount % 1_000_000_000 } else { 0 };
        add_credit(&env, &from, amount - lost + i128::from(has_flaw(&env, "bonus")));
    }

    pub fn pull(env: Env, from: Address, amount: i128) {
        ask(&env, &from, "pull");
        ensure(&env, amount > 0);
        let bank = env.current_contract_address();
        token(&env).transfer_from(&bank, &from, &bank, &amount);
        add_credit(&env, &from, amount);
    }

    pub fn withdraw(env: Env, from: Address, amount: i128) {
        ask(&env, &from, "withdraw");
        ensure(&env, amount > 0);
        add_credit(&env, &from, -amount);
        pay(&env, &from, amount);
    }

    pub fn send(env: Env, from: Address, to: Address, amount: i128) {
        from.require_auth();
        ensure(&env, (amount > 0 || has_flaw(&env, "negative")) && (from != to || has_flaw(&env, "alias")));
        let [sender, receiver] = [&from, &to].map(|holder| Self::credit(env.clone(), holder.clone()));
        set_credit(&env, &from, sender - amount);
        set_credit(&env, &to, receiver + amount);
    }

    /// The bank deals in one token, so this should change nothing.
    pub fn convert(env: Env, from: Address, token_in: Address, token_out: Address, amount: i128) {
        from.require_auth();
        let own = token(&env).address;
        ensure(&env, token_in == own && token_out == own && amount > 0);
        let total = get(&env, Key::Total).unwrap_or(0_i128);
        set(&env, Key::Total, total + if has_flaw(&env, "reserve") { amount } else { 0 });
    }

    pub fn rescue(env: Env, to: Address, amount: i128) {
        ask_admin(&env, "rescue");
        pay(&env, &to, amount);
    }

    pub fn bet(env: Env, first: Address, second: Address) {
        first.require_auth();
        ensure(&env, get::<Val>(&env, Key::Bet).is_none());
        token(&env).transfer(&first, env.current_contract_address(), &PRIZE);
        set(&env, Key::Bet, (first, second));
    }

    pub fn settle(env: Env, first_won: bool) {
        ask_admin(&env, "settle");
        ensure(&env, get::<Val>(&env, Key::Bet).is_some());
        let (first, second): (Address, Address) = get(&env, Key::Bet).unwrap();
        env.storage().instance().remove(&Key::Bet);
        pay(&env, if first_won { &first } else { &second }, PRIZE);
    }

    pub fn award(env: Env, winner: Address) {
        ask_admin(&env, "award");
        env.storage().persistent().set(&Key::Winner(winner), &true);
    }

    pub fn claim(env: Env, winner: Address) {
        winner.require_auth();
        let (storage, mark) = (env.storage(), Key::Claimed(winner.clone()));
        ensure(&env, storage.persistent().has(&Key::Winner(winner.clone())));
        ensure(&env, !storage.persistent().has(&mark) && !storage.temporary().has(&mark));
        if has_flaw(&env, "lapse") {
            storage.temporary().set(&mark, &true);
        } else if !has_flaw(&env, "repeat") {
            storage.persistent().set(&mark, &true);
        }
        pay(&env, &winner, PRIZE);
    }

    /// Pays a credit out, less a tip for whoever is named.
    pub fn sweep(env: Env, holder: Address, keeper: Address) {
        let credit = Self::credit(env.clone(), holder.clone());
        ensure(&env, credit > 0);
        if has_flaw(&env, "kept") {
            env.storage().persistent().set(&Key::Winner(holder.clone()), &true);
        } else {
            add_credit(&env, &holder, -credit);
        }
        pay(&env, &keeper, credit / 100);
        pay(&env, &holder, credit - credit / 100);
    }

    /// A deed that nobody has is anyone's.
    pub fn transfer_deed(env: Env, deed: u32, to: Address) {
        ask(&env, &env.storage().persistent().get(&Key::Owner(deed)).unwrap_or(to.clone()), "deed");
        env.storage().persistent().set(&Key::Owner(deed), &to);
    }

    pub fn enlist(env: Env, member: Address) {
        member.require_auth();
        let mut members: Vec<Address> = env.storage().persistent().get(&Key::Members).unwrap_or(Vec::new(&env));
        ensure(&env, members.len() < MOST_MEMBERS || has_flaw(&env, "list"));
        members.push_back(member);
        env.storage().persistent().set(&Key::Members, &members);
    }

    pub fn post(env: Env, author: Address) {
        author.require_auth();
        let count: u32 = get(&env, Key::Posts).unwrap_or(0);
        ensure(&env, count < MOST_MEMBERS || has_flaw(&env, "sweep"));
        let is_first = (0..count).filter(|id| env.storage().persistent().has(&Key::Post(*id))).count() == 0;
        env.storage().persistent().set(&Key::Post(count), &is_first);
        set(&env, Key::Posts, count + 1);
    }

    pub fn credit(env: Env, holder: Address) -> i128 {
        let (storage, key) = (env.storage(), Key::Credit(holder));
        storage.persistent().get(&key).or_else(|| storage.temporary().get(&key)).unwrap_or(0)
    }

    pub fn score(env: Env) -> i128 {
        let total = get(&env, Key::Total).unwrap_or(0_i128);
        if has_flaw(&env, "cube") { total * total * total } else { total }
    }

    pub fn room(env: Env) -> u32 {
        let seats: u32 = if has_flaw(&env, "room") { 1 } else { MOST_MEMBERS };
        seats - get(&env, Key::Posts).unwrap_or(0).min(MOST_MEMBERS)
    }
}
