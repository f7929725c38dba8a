//! A guild that asks for every signature it should, but for the one that its constructor names. It has no admin.
//! The functions that take no flaw are meant to be open to all.
#![no_std]

use soroban_sdk::{
    Address, Env, IntoVal, Symbol, TryFromVal, Val, contract, contractimpl, contracttype, token::TokenClient,
};

const BONUS: i128 = 5_000;
const OFFER_LEDGERS: u32 = 2;

#[contracttype]
enum Key {
    Token,
    Flaw,
    Ticks,
    Approvals,
    Deal,
    Steward,
    Notice,
    Tally(bool),
    Credit(Address),
    Debt(Address),
    Wallet(Address),
    Frozen(Address),
    Voted(Address),
    Approved(Address),
    Rewarded(Address),
    Seen(Address),
    Offer(u32),
}

#[contracttype]
pub struct Offer {
    pub maker: Address,
    pub referee: Address,
    pub label: u32,
    pub ends: u32,
}

#[contracttype]
pub struct Deal {
    pub payer: Address,
    pub payee: Address,
    pub due: i128,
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

fn ask(env: &Env, signer: &Address, unless: &str) {
    if !has_flaw(env, unless) {
        signer.require_auth();
    }
}

fn token(env: &Env) -> TokenClient<'_> {
    TokenClient::new(env, &get(env, Key::Token).unwrap())
}

fn pay(env: &Env, to: &Address, amount: i128) {
    token(env).transfer(&env.current_contract_address(), to, &amount);
}

fn credit(env: &Env, holder: &Address) -> i128 {
    get(env, Key::Credit(holder.clone())).unwrap_or(0)
}

fn spend(env: &Env, holder: &Address, amount: i128) {
    assert!(amount > 0 && amount <= credit(env, holder) && get(env, Key::Frozen(holder.clone())) != Some(true));
    set(env, Key::Credit(holder.clone()), credit(env, holder) - amount);
}

fn count(env: &Env, key: impl Fn() -> Key) {
    set(env, key(), get(env, key()).unwrap_or(0_u32) + 1);
}

fn mark(env: &Env, key: Key) {
    assert!(!env.storage().instance().has(&key));
    set(env, key, true);
}

fn take_offer(env: &Env, id: u32) -> Offer {
    let offer = get(env, Key::Offer(id)).unwrap();
    env.storage().instance().remove(&Key::Offer(id));
    offer
}

#[contract]
pub struct Guild;

#[contractimpl]
impl Guild {
    pub fn __constructor(env: Env, token: Address, flaw: Symbol) {
        set(&env, Key::Token, token);
        set(&env, Key::Flaw, flaw);
    }

    pub fn initialize(env: Env, holder: Address, amount: i128) {
        assert!(credit(&env, &holder) == 0 || has_flaw(&env, "initialize"));
        set(&env, Key::Credit(holder), amount);
    }

    pub fn deposit(env: Env, from: Address, holder: Address, amount: i128) {
        from.require_auth();
        token(&env).transfer(&from, env.current_contract_address(), &amount);
        set(&env, Key::Credit(holder.clone()), credit(&env, &holder) + amount);
    }

    pub fn withdraw(env: Env, holder: Address) {
        holder.require_auth();
        let amount = credit(&env, &holder);
        spend(&env, &holder, amount);
        let debt = get(&env, Key::Debt(holder.clone())).unwrap_or(0_i128);
        pay(&env, &get(&env, Key::Wallet(holder.clone())).unwrap_or(holder), amount - debt);
    }

    pub fn withdraw_to(env: Env, holder: Address, to: Address) {
        ask(&env, &holder, "withdraw_to");
        let amount = credit(&env, &holder);
        spend(&env, &holder, amount);
        pay(&env, &to, amount);
    }

    pub fn name_wallet(env: Env, holder: Address, wallet: Address) {
        ask(&env, &holder, "name_wallet");
        set(&env, Key::Wallet(holder), wallet);
    }

    pub fn pledge(env: Env, holder: Address, amount: i128) {
        ask(&env, &holder, "pledge");
        set(&env, Key::Debt(holder.clone()), get(&env, Key::Debt(holder)).unwrap_or(0_i128) + amount);
    }

    pub fn freeze(env: Env, holder: Address) {
        ask(&env, &holder, "freeze");
        set(&env, Key::Frozen(holder), true);
    }

    pub fn hold(env: Env, holder: Address) {
        ask(&env, &holder, "hold");
        set(&env, Key::Frozen(holder), true);
    }

    pub fn pick(env: Env, member: Address, side: bool) {
        ask(&env, &member, "pick");
        mark(&env, Key::Voted(member));
        count(&env, || Key::Tally(side));
    }

    pub fn endorse(env: Env, member: Address) {
        ask(&env, &member, "endorse");
        mark(&env, Key::Approved(member));
        count(&env, || Key::Approvals);
    }

    pub fn offer(env: Env, maker: Address, referee: Address, id: u32, label: u32) {
        maker.require_auth();
        assert!(!env.storage().instance().has(&Key::Offer(id)));
        token(&env).transfer(&maker, env.current_contract_address(), &BONUS);
        set(&env, Key::Offer(id), Offer { maker, referee, label, ends: env.ledger().sequence() + OFFER_LEDGERS });
    }

    pub fn relabel(env: Env, id: u32, label: u32) {
        let offer: Offer = get(&env, Key::Offer(id)).unwrap();
        ask(&env, &offer.maker, "relabel");
        set(&env, Key::Offer(id), Offer { label, ..offer });
    }

    pub fn annotate(env: Env, editor: Address, id: u32, label: u32) {
        let offer: Offer = get(&env, Key::Offer(id)).unwrap();
        if has_flaw(&env, "annotate") { editor } else { offer.maker.clone() }.require_auth();
        set(&env, Key::Offer(id), Offer { label, ..offer });
    }

    pub fn cancel(env: Env, id: u32) {
        let offer = take_offer(&env, id);
        ask(&env, &offer.maker, "cancel");
        pay(&env, &offer.maker, BONUS);
    }

    pub fn rule(env: Env, referee: Address, id: u32) {
        let offer = take_offer(&env, id);
        assert!(referee == offer.referee);
        ask(&env, &referee, "rule");
        pay(&env, &offer.maker, BONUS);
    }

    pub fn take_office(env: Env, steward: Address, notice: u32) {
        steward.require_auth();
        assert!(!env.storage().instance().has(&Key::Steward));
        set(&env, Key::Steward, steward);
        set(&env, Key::Notice, notice);
    }

    pub fn announce(env: Env, notice: u32) {
        ask(&env, &get(&env, Key::Steward).unwrap(), "announce");
        set(&env, Key::Notice, notice);
    }

    pub fn promise(env: Env, payer: Address, payee: Address, amount: i128) {
        payer.require_auth();
        let earlier = get::<Deal>(&env, Key::Deal).map_or(0, |deal| deal.due);
        if earlier == 0 || !has_flaw(&env, "promise") {
            token(&env).transfer(&payer, env.current_contract_address(), &amount);
        }
        set(&env, Key::Deal, Deal { payer, payee, due: earlier + amount });
    }

    pub fn collect(env: Env) {
        let deal: Deal = get(&env, Key::Deal).unwrap();
        env.storage().instance().remove(&Key::Deal);
        pay(&env, &deal.payee, deal.due);
    }

    pub fn claim(env: Env, holder: Address, amount: i128) {
        spend(&env, &holder, amount);
        pay(&env, &holder, amount);
    }

    /// Each holder has one bonus, for as long as the guild can pay it.
    pub fn claim_bonus(env: Env, holder: Address) {
        assert!(credit(&env, &holder) > 0 && token(&env).balance(&env.current_contract_address()) >= BONUS);
        mark(&env, Key::Rewarded(holder.clone()));
        pay(&env, &holder, BONUS);
    }

    pub fn claim_back(env: Env, maker: Address, id: u32) {
        assert!(maker == take_offer(&env, id).maker);
        pay(&env, &maker, BONUS);
    }

    pub fn cancel_stale(env: Env, id: u32) {
        let offer = take_offer(&env, id);
        assert!(env.ledger().sequence() >= offer.ends - 1);
        pay(&env, &offer.maker, BONUS);
    }

    pub fn poke(env: Env, holder: Address) {
        assert!(credit(&env, &holder) > 0);
        set(&env, Key::Seen(holder), env.ledger().timestamp());
        count(&env, || Key::Ticks);
    }

    pub fn tick(env: Env, hint: u32) -> u32 {
        count(&env, || Key::Ticks);
        hint
    }
}
