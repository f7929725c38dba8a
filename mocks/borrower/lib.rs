//! The receiver of a flash loan. Anyone may choose whether it repays.
#![no_std]

mod loan;

use loan::Mentions;
use soroban_sdk::token::TokenClient;
use soroban_sdk::xdr::ToXdr;
use soroban_sdk::{Address, Env, Map, Symbol, Val, Vec, contract, contractimpl, contracttype, symbol_short};

const LENDER: Symbol = symbol_short!("lender");
const ANSWER: Symbol = symbol_short!("answer");
const MODE: Symbol = symbol_short!("mode");
const LOANS: Symbol = symbol_short!("loans");
/// Its balance of each token when it last looked.
const HELD: Symbol = symbol_short!("held");
/// The call to make during the next loan.
const ERRAND: Symbol = symbol_short!("errand");

#[contracttype]
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Both of the next two, which satisfies a lender of either kind.
    Repay = 0,
    Transfer = 1,
    Approve = 2,
    /// Sends back the loan without its fee.
    SkipFee = 3,
    /// Sends back half of the loan.
    Short = 4,
    Keep = 5,
}

fn balance_of(env: &Env, token: &Address) -> Option<i128> {
    TokenClient::new(env, token).try_balance(&env.current_contract_address()).ok()?.ok()
}

fn held(env: &Env) -> Map<Address, i128> {
    env.storage().instance().get(&HELD).unwrap_or_else(|| Map::new(env))
}

fn balances_of(env: &Env, tokens: impl Iterator<Item = Address>) -> Map<Address, i128> {
    let mut balances = Map::new(env);
    for token in tokens {
        if let Some(balance) = balance_of(env, &token) {
            balances.set(token, balance);
        }
    }
    balances
}

/// By its XDR, whose second word is its kind. An exported test may run on a host too old to be asked.
fn is_contract(env: &Env, address: &Address) -> bool {
    address.clone().to_xdr(env).get(7) == Some(1)
}

/// The balances of the tokens that the arguments name, or else of all that it tracks.
fn candidate_balances(env: &Env, mentions: &Mentions) -> Map<Address, i128> {
    let tracked = held(env).keys();
    let named = balances_of(env, mentions.addresses.iter().filter(|it| tracked.contains(it)));
    if !named.is_empty() {
        return named;
    }
    // Even a `try_call` of an account traps.
    let untracked = balances_of(env, mentions.addresses.iter().filter(|it| is_contract(env, it)));
    if untracked.values().iter().any(|balance| balance > 0) { untracked } else { balances_of(env, tracked.iter()) }
}

fn repayment(mode: Mode, principal: i128, mentions: &Mentions) -> i128 {
    match mode {
        Mode::Repay | Mode::Transfer if principal > 0 => principal.saturating_add(mentions.fee_on(principal)),
        Mode::SkipFee => principal,
        Mode::Short => principal / 2,
        _ => 0,
    }
}

fn run_errand(env: &Env) {
    let storage = env.storage().instance();
    let Some((contract, function, args)) = storage.get::<_, (Address, Symbol, Vec<Val>)>(&ERRAND) else { return };
    storage.remove(&ERRAND);
    env.invoke_contract::<Val>(&contract, &function, args);
}

fn on_loan(args: &[Val]) -> Val {
    let env = &Env::default();
    let storage = env.storage().instance();
    let itself = env.current_contract_address();
    let lender: Address = storage.get(&LENDER).unwrap();
    let mode = Borrower::mode(env.clone());
    let mentions = Mentions::of(env, args);
    let balances = candidate_balances(env, &mentions);
    run_errand(env);
    let mut held = held(env);
    for (token, balance) in balances.iter() {
        let client = TokenClient::new(env, &token);
        let gain = balance - held.get(token.clone()).unwrap_or(0);
        let principal = if gain > 0 || balances.len() == 1 { mentions.principal(gain) } else { 0 };
        let payment = repayment(mode, principal, &mentions).min(balance);
        if payment > 0 {
            client.transfer(&itself, &lender, &payment);
        }
        let allowance = if matches!(mode, Mode::Repay | Mode::Approve) { balance } else { 0 };
        // A token may have no allowances, and its lender no need of one.
        let _ = client.try_approve(&itself, &lender, &allowance, &env.ledger().sequence());
        held.set(token, balance - payment);
    }
    storage.set(&HELD, &held);
    storage.set(&LOANS, &(Borrower::loans(env.clone()) + 1));
    storage.get(&ANSWER).unwrap()
}

/// Exports the callback once for each arity. Squall renames the one that the lender calls.
macro_rules! callbacks {
    ($($name:ident($($arg:ident)*))*) => {$(
        #[unsafe(no_mangle)]
        #[allow(clippy::too_many_arguments)]
        extern "C" fn $name($($arg: Val),*) -> Val {
            on_loan(&[$($arg),*])
        }
    )*};
}

callbacks! {
    __callback_0()
    __callback_1(a)
    __callback_2(a b)
    __callback_3(a b c)
    __callback_4(a b c d)
    __callback_5(a b c d e)
    __callback_6(a b c d e f)
    __callback_7(a b c d e f g)
    __callback_8(a b c d e f g h)
    __callback_9(a b c d e f g h i)
    __callback_10(a b c d e f g h i j)
}

#[contract]
pub struct Borrower;

#[contractimpl]
impl Borrower {
    pub fn __constructor(env: Env, lender: Address, answer: Val) {
        env.storage().instance().set(&ANSWER, &answer);
        Self::set_lender(env, lender);
    }

    /// Some lenders take their money back with a plain `transfer`, which needs the borrower's consent.
    pub fn __check_auth(_payload: Val, _signature: Val, _contexts: Vec<Val>) {}

    pub fn set_lender(env: Env, lender: Address) {
        env.storage().instance().set(&LENDER, &lender);
    }

    pub fn track(env: Env, token: Address) {
        let balance = TokenClient::new(&env, &token).balance(&env.current_contract_address());
        let mut held = held(&env);
        held.set(token, balance);
        env.storage().instance().set(&HELD, &held);
    }

    pub fn set_mode(env: Env, mode: Mode) {
        env.storage().instance().set(&MODE, &mode);
    }

    pub fn call_during_loan(env: Env, contract: Address, function: Symbol, args: Vec<Val>) {
        env.storage().instance().set(&ERRAND, &(contract, function, args));
    }

    pub fn mode(env: Env) -> Mode {
        env.storage().instance().get(&MODE).unwrap_or(Mode::Repay)
    }

    pub fn loans(env: Env) -> u32 {
        env.storage().instance().get(&LOANS).unwrap_or(0)
    }
}
