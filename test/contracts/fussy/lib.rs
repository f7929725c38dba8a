//! A vault whose set-up only its code can tell: a map that must have certain keys, initialisers that must come in one
//! order, a reporter that is named like a contract, and a share token that it must be able to mint.
#![no_std]
use soroban_sdk::{Address, Env, IntoVal, Map, Symbol, contract, contractimpl, symbol_short, token::TokenClient, vec};

const SHARE: Symbol = symbol_short!("share");
const ASSET: Symbol = symbol_short!("asset");
const NAME: Symbol = symbol_short!("name");
const REPORTER: Symbol = symbol_short!("reporter");

#[contract]
pub struct Fussy;

#[contractimpl]
impl Fussy {
    pub fn __constructor(env: Env, roles: Map<u32, Address>, limits: Map<Symbol, u32>, price_contract: Address) {
        assert!((0..4).all(|role| roles.contains_key(role)));
        assert!(limits.contains_key(symbol_short!("daily")) && limits.contains_key(Symbol::new(&env, "per_request")));
        env.storage().instance().set(&REPORTER, &price_contract);
    }

    pub fn init_name(env: Env, name: Symbol) {
        assert!(!env.storage().instance().has(&NAME));
        env.storage().instance().set(&NAME, &name);
    }

    pub fn init_vault(env: Env, share_token: Address, asset: Address) {
        assert!(!env.storage().instance().has(&NAME) && !env.storage().instance().has(&SHARE));
        env.storage().instance().set(&SHARE, &share_token);
        env.storage().instance().set(&ASSET, &asset);
    }

    pub fn deposit(env: Env, from: Address, amount: i128) {
        from.require_auth();
        assert!(amount > 0 && env.storage().instance().has(&NAME));
        let [share, asset] = [SHARE, ASSET].map(|key| env.storage().instance().get::<_, Address>(&key).unwrap());
        TokenClient::new(&env, &asset).transfer(&from, env.current_contract_address(), &amount);
        env.invoke_contract::<()>(
            &share,
            &symbol_short!("mint"),
            vec![&env, from.into_val(&env), amount.into_val(&env)],
        );
    }

    pub fn report(env: Env, caller: Address, price: u32) {
        assert!(Some(&caller) == env.storage().instance().get(&REPORTER).as_ref());
        caller.require_auth();
        env.storage().instance().set(&symbol_short!("price"), &price);
    }
}
