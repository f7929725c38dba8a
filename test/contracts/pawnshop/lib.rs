//! A lending market that is useless until two assets have been queued, waited for and listed, and it has been opened.
#![no_std]
use soroban_sdk::{
    Address, Env, IntoVal, Map, Symbol, TryFromVal, Val, Vec, contract, contracterror, contractimpl, contracttype,
    symbol_short, token::TokenClient, vec,
};

const DELAY: u64 = 3 * 86_400;

#[contracterror]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    BadTerms = 1,
    NotQueued = 2,
    TooSoon = 3,
    TooFewAssets = 4,
    Closed = 5,
    NotListed = 6,
    BadRequest = 7,
    Unhealthy = 8,
    Healthy = 9,
    Unknown = 10,
}

#[contracttype]
#[derive(Clone)]
pub struct Terms {
    pub ltv: u32,
    pub weight: u32,
    pub slope_one: u32,
    pub slope_two: u32,
    pub kink: u32,
}

#[contracttype]
pub struct Request {
    pub kind: u32,
    pub asset: Address,
    pub amount: i128,
}

#[contracttype]
#[derive(Clone)]
pub struct Position {
    pub pledged: Map<Address, i128>,
    pub owed: Map<Address, i128>,
}

#[contracttype]
pub enum Asset {
    Stellar(Address),
}

#[contracttype]
pub struct PriceData {
    pub price: i128,
    pub timestamp: u64,
}

#[contracttype]
enum Key {
    Admin,
    Feed,
    Registry,
    IsOpen,
    Count,
    Queued(Address),
    Terms(Address),
    Position(Address),
}

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: Key) -> Option<T> {
    env.storage().persistent().get(&key)
}

fn set(env: &Env, key: Key, value: impl IntoVal<Env, Val>) {
    env.storage().persistent().set(&key, &value);
}

fn require(condition: bool, error: Error) -> Result<(), Error> {
    condition.then_some(()).ok_or(error)
}

fn position(env: &Env, user: &Address) -> Position {
    get(env, Key::Position(user.clone())).unwrap_or(Position { pledged: Map::new(env), owed: Map::new(env) })
}

fn worth(env: &Env, asset: &Address, amount: i128) -> i128 {
    let args = vec![env, Asset::Stellar(asset.clone()).into_val(env)];
    let data: Option<PriceData> = env.invoke_contract(&get(env, Key::Feed).unwrap(), &symbol_short!("lastprice"), args);
    amount * data.unwrap().price
}

fn is_healthy(env: &Env, position: &Position) -> bool {
    let ltv = |asset| i128::from(get::<Terms>(env, Key::Terms(asset)).unwrap().ltv);
    let limit: i128 = position.pledged.iter().map(|(asset, it)| worth(env, &asset, it) / 10_000 * ltv(asset)).sum();
    position.owed.iter().map(|(asset, it)| worth(env, &asset, it)).sum::<i128>() <= limit
}

fn add(amounts: &mut Map<Address, i128>, asset: &Address, change: i128) -> Result<(), Error> {
    let total = amounts.get(asset.clone()).unwrap_or(0) + change;
    amounts.set(asset.clone(), total);
    require(total >= 0, Error::BadRequest)
}

#[contract]
pub struct Pawnshop;

#[contractimpl]
impl Pawnshop {
    pub fn __constructor(env: Env, admin: Address, feed: Address, registry: Address) {
        set(&env, Key::Admin, admin);
        set(&env, Key::Feed, feed);
        set(&env, Key::Registry, registry);
    }

    /// The checks are joined with no branch between them, as a compiler may join any.
    pub fn queue_asset(env: Env, asset: Address, terms: Terms) -> Result<(), Error> {
        get::<Address>(&env, Key::Admin).unwrap().require_auth();
        let Terms { ltv, weight, slope_one, slope_two, kink } = terms;
        let are_sound = (ltv <= 9_000) & (4_100..4_200).contains(&weight) & (slope_one < slope_two) & (kink <= 10_000);
        require(are_sound, Error::BadTerms)?;
        set(&env, Key::Queued(asset), (terms, env.ledger().timestamp() + DELAY));
        Ok(())
    }

    pub fn list_asset(env: Env, asset: Address) -> Result<(), Error> {
        let (terms, due): (Terms, u64) = get(&env, Key::Queued(asset.clone())).ok_or(Error::NotQueued)?;
        require(env.ledger().timestamp() >= due, Error::TooSoon)?;
        env.storage().persistent().remove(&Key::Queued(asset.clone()));
        if get::<Terms>(&env, Key::Terms(asset.clone())).is_none() {
            set(&env, Key::Count, get(&env, Key::Count).unwrap_or(0_u32) + 1);
        }
        set(&env, Key::Terms(asset), terms);
        Ok(())
    }

    /// Only a market that its registry made can open.
    pub fn open(env: Env) -> Result<(), Error> {
        get::<Address>(&env, Key::Admin).unwrap().require_auth();
        let args = vec![&env, env.current_contract_address().into_val(&env)];
        require(
            env.invoke_contract(&get(&env, Key::Registry).unwrap(), &Symbol::new(&env, "made"), args),
            Error::Unknown,
        )?;
        require(get(&env, Key::Count).unwrap_or(0_u32) >= 2, Error::TooFewAssets)?;
        set(&env, Key::IsOpen, true);
        Ok(())
    }

    /// The kinds are to pledge, to take back, to borrow and to repay.
    pub fn act(env: Env, user: Address, requests: Vec<Request>) -> Result<(), Error> {
        user.require_auth();
        require(get(&env, Key::IsOpen).unwrap_or(false), Error::Closed)?;
        let (mut position, own) = (position(&env, &user), env.current_contract_address());
        for Request { kind, asset, amount } in requests {
            get::<Terms>(&env, Key::Terms(asset.clone())).ok_or(Error::NotListed)?;
            require(amount > 0 && kind < 4, Error::BadRequest)?;
            let amounts = if kind < 2 { &mut position.pledged } else { &mut position.owed };
            add(amounts, &asset, if kind % 2 == 0 { amount } else { -amount })?;
            let (from, to) = if kind == 0 || kind == 3 { (&user, &own) } else { (&own, &user) };
            TokenClient::new(&env, &asset).transfer(from, to, &amount);
        }
        require(is_healthy(&env, &position), Error::Unhealthy)?;
        set(&env, Key::Position(user), position);
        Ok(())
    }

    /// Pays all of a user's debt, for all that they pledged.
    pub fn seize(env: Env, buyer: Address, user: Address) -> Result<(), Error> {
        buyer.require_auth();
        let (position, own) = (position(&env, &user), env.current_contract_address());
        require(!is_healthy(&env, &position), Error::Healthy)?;
        for (asset, amount) in position.owed {
            TokenClient::new(&env, &asset).transfer(&buyer, &own, &amount);
        }
        for (asset, amount) in position.pledged {
            TokenClient::new(&env, &asset).transfer(&own, &buyer, &amount);
        }
        env.storage().persistent().remove(&Key::Position(user));
        Ok(())
    }
}
