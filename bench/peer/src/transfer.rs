//! bench/transfer.squall.ts, written for soroban-breakwater.

#[path = "../../contracts/minimal-token/lib.rs"]
mod minimal_token;

use breakwater::proptest::prelude::*;
use breakwater::{Actor, CallContext, CallOutcome, Handler, HandlerError, Invariant, Suite, TxLog, Violation};
use minimal_token::{MinimalToken, MinimalTokenClient};
use soroban_sdk::testutils::EnvTestConfig;
use soroban_sdk::{Address, Env};
use std::cell::RefCell;

const OPENING_BALANCE: i128 = 1_000_000_000;
const LARGEST_TRANSFER: i64 = 1_000_000;

/// Parsed once a case, so that the peer is not timed on decoding strkeys.
struct Case {
    token: MinimalTokenClient<'static>,
    holders: Vec<Address>,
}

thread_local!(static CASE: RefCell<Option<Case>> = const { RefCell::new(None) });

fn with_case<T>(read: impl FnOnce(&Case) -> T) -> T {
    CASE.with_borrow(|case| read(case.as_ref().expect("the restore hook runs before each case")))
}

struct Transfer(Vec<Actor>);

impl Handler for Transfer {
    type Args = (usize, i64);

    fn name(&self) -> &'static str {
        "transfer"
    }

    fn actors(&self) -> &[Actor] {
        &self.0
    }

    fn strategy(&self) -> BoxedStrategy<Self::Args> {
        (0..self.0.len(), 1..=LARGEST_TRANSFER).boxed()
    }

    fn call(&self, _: &Env, _: &CallContext, actor: &Actor, args: &Self::Args) -> Result<CallOutcome, HandlerError> {
        let from = self.0.iter().position(|known| known == actor).expect("one of this handler's actors");
        with_case(|case| case.token.transfer(&case.holders[from], &case.holders[args.0], &args.1.into()));
        Ok(CallOutcome::Success)
    }
}

/// The peer insists on an invariant, so the run without one has this one read nothing.
struct Conserved {
    enabled: bool,
}

impl Invariant for Conserved {
    fn name(&self) -> &'static str {
        "conserved"
    }

    fn check(&self, _: &Env, _: &TxLog) -> Result<(), Violation> {
        let conserved = |case: &Case| {
            case.holders.iter().map(|holder| case.token.balance(holder)).sum::<i128>() == case.token.total_supply()
        };
        if !self.enabled || with_case(conserved) { Ok(()) } else { Err(Violation::new("balances differ from supply")) }
    }
}

pub fn suite(contract: &str, check: &str) -> crate::Result<Suite> {
    let compiled_in = contract == "compiled-in";

    let env = Env::new_with_config(EnvTestConfig { capture_snapshot_at_drop: false });
    let token = if compiled_in {
        env.register(MinimalToken, ())
    } else {
        env.register(std::fs::read(contract)?.as_slice(), ())
    };
    let actors: Vec<_> = ["alice", "bob", "carol", "dave"].map(|name| Actor::generate(&env, name)).into();
    for actor in &actors {
        MinimalTokenClient::new(&env, &token).mint(&actor.address(&env), &OPENING_BALANCE);
    }

    let (strkey, holders) = (token.to_string().to_string(), actors.clone());
    Ok(Suite::new("transfer", env)
        .handler(Transfer(actors))
        .invariant(Conserved { enabled: check == "invariant" })
        .on_restore(move |env| {
            let token = Address::from_str(env, &strkey);
            if compiled_in {
                env.register_at(&token, MinimalToken, ());
            }
            let holders = holders.iter().map(|holder| holder.address(env)).collect();
            CASE.set(Some(Case { token: MinimalTokenClient::new(env, &token), holders }));
        }))
}

/// An `Env` cannot be dropped while its thread is ending.
pub fn end_case() {
    CASE.take();
}
