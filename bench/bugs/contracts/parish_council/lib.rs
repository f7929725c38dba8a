//! Councillors table motions, each a call of another contract. Two ayes and a day's notice carry one.
#![no_std]

use soroban_sdk::{Address, Env, Symbol, Val, Vec, contract, contractimpl, contracttype};

const NOTICE: u64 = 86_400;
const AYES_NEEDED: u32 = 2;

#[contracttype]
enum Key {
    Councillors,
    Tabled,
    Motion(u32),
}

#[contracttype]
pub struct Action {
    pub target: Address,
    pub method: Symbol,
    pub arguments: Vec<Val>,
}

#[contracttype]
struct Motion {
    action: Action,
    ayes: Vec<Address>,
    due: u64,
}

#[contract]
pub struct ParishCouncil;

#[contractimpl]
impl ParishCouncil {
    pub fn __constructor(env: Env, councillors: Vec<Address>) {
        assert!(councillors.len() >= AYES_NEEDED, "no motion could be carried");
        env.storage().instance().set(&Key::Councillors, &councillors);
    }

    pub fn table(env: Env, councillor: Address, action: Action) -> u32 {
        require_councillor(&env, &councillor);
        let id: u32 = env.storage().instance().get(&Key::Tabled).unwrap_or(0);
        env.storage().instance().set(&Key::Tabled, &(id + 1));
        let motion = Motion { action, ayes: Vec::new(&env), due: env.ledger().timestamp() + NOTICE };
        env.storage().persistent().set(&Key::Motion(id), &motion);
        id
    }

    pub fn endorse(env: Env, councillor: Address, id: u32) {
        require_councillor(&env, &councillor);
        let mut motion: Motion = env.storage().persistent().get(&Key::Motion(id)).unwrap();
        assert!(!motion.ayes.contains(&councillor), "the councillor has spoken");
        motion.ayes.push_back(councillor);
        env.storage().persistent().set(&Key::Motion(id), &motion);
    }

    pub fn enact(env: Env, id: u32) {
        let Motion { action, ayes, due } = env.storage().persistent().get(&Key::Motion(id)).unwrap();
        assert!(ayes.len() >= AYES_NEEDED && env.ledger().timestamp() >= due, "the motion is not carried");
        // The bug: the motion stays, and can be enacted again.
        if cfg!(feature = "fixed") {
            env.storage().persistent().remove(&Key::Motion(id));
        }
        env.invoke_contract::<Val>(&action.target, &action.method, action.arguments);
    }
}

fn require_councillor(env: &Env, councillor: &Address) {
    councillor.require_auth();
    let councillors: Vec<Address> = env.storage().instance().get(&Key::Councillors).unwrap();
    assert!(councillors.contains(councillor), "not a councillor");
}
