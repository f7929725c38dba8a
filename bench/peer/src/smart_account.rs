//! bench/smart-account.squall.ts, written for soroban-breakwater, which leaves signing to the handler.

use breakwater::auth::{address_entry, contract_fn, signature_payload, to_scval};
use breakwater::proptest::prelude::*;
use breakwater::{
    Actor, AuthMode, CallContext, CallOutcome, Handler, HandlerError, Invariant, LedgerAdvance, StepOutcome, Suite,
    SuiteConfig, TxLog, Violation,
};
use ed25519_dalek::{Signer as _, SigningKey};
use soroban_sdk::testutils::{Address as _, EnvTestConfig, Ledger as _};
use soroban_sdk::token::{StellarAssetClient, TokenClient};
use soroban_sdk::xdr::ToXdr;
use soroban_sdk::{Address, Bytes, BytesN, Env, IntoVal, Map, String, Symbol, Val, Vec, contracttype, map, vec};

const USDC: i128 = 10_000_000;
const DAY: u32 = 17_280;
const SESSION_RULE: u32 = 1;

#[contracttype]
#[derive(Clone)]
enum Signer {
    Delegated(Address),
    External(Address, Bytes),
}

#[contracttype]
enum RuleType {
    CallContract(Address),
}

#[contracttype]
struct Limit {
    spending_limit: i128,
    period_ledgers: u32,
}

#[contracttype]
struct Preimage {
    account: Address,
    signature_payload: BytesN<32>,
    context_rule_ids: Vec<u32>,
}

#[contracttype]
struct Signature {
    signers: Map<Signer, Bytes>,
    context_rule_ids: Vec<u32>,
}

struct Spend {
    wallet: [Actor; 1],
    token: Actor,
    verifier: Actor,
    shop: Actor,
    key: SigningKey,
}

fn external(env: &Env, verifier: Address, key: &SigningKey) -> Signer {
    Signer::External(verifier, Bytes::from_array(env, key.verifying_key().as_bytes()))
}

impl Spend {
    fn spend(&self, env: &Env, context: &CallContext, amount: i128) -> crate::Result<bool> {
        let [wallet, token, shop] = [&self.wallet[0], &self.token, &self.shop].map(|it| it.address(env));
        let args = [to_scval(env, wallet.clone())?, to_scval(env, shop.clone())?, to_scval(env, amount)?];
        let invocation = contract_fn(&token, "transfer", args.into())?;
        let (nonce, expiration) = (context.nonce(), context.signature_expiration_ledger(env));
        let signature_payload = signature_payload(env, nonce, expiration, &invocation)?;
        let context_rule_ids = vec![env, SESSION_RULE];
        let preimage =
            Preimage { account: wallet.clone(), signature_payload, context_rule_ids: context_rule_ids.clone() };
        let signed = self.key.sign(&env.crypto().sha256(&preimage.to_xdr(env)).to_array()).to_bytes();
        let signers =
            map![env, (external(env, self.verifier.address(env), &self.key), Bytes::from_array(env, &signed))];
        let signature = to_scval(env, Signature { signers, context_rule_ids })?;
        env.set_auths(&[address_entry(&wallet, nonce, expiration, signature, invocation)]);
        Ok(TokenClient::new(env, &token).try_transfer(&wallet, &shop, &amount).is_ok())
    }
}

impl Handler for Spend {
    type Args = i64;

    fn name(&self) -> &'static str {
        "spend"
    }

    fn actors(&self) -> &[Actor] {
        &self.wallet
    }

    fn strategy(&self) -> BoxedStrategy<i64> {
        (1..=60 * USDC as i64).boxed()
    }

    fn call(&self, env: &Env, context: &CallContext, _: &Actor, amount: &i64) -> Result<CallOutcome, HandlerError> {
        match self.spend(env, context, (*amount).into()).map_err(|error| HandlerError::Other(error.to_string()))? {
            true => Ok(CallOutcome::Success),
            // A signature that was never right would make a fast and empty run.
            false if context.step == 0 && i128::from(*amount) <= 50 * USDC => {
                Err(HandlerError::Other("refused".into()))
            }
            false => Ok(CallOutcome::Unauthorized),
        }
    }
}

struct RollingCap;

impl Invariant for RollingCap {
    fn name(&self) -> &'static str {
        "rolling cap"
    }

    fn check(&self, env: &Env, log: &TxLog) -> Result<(), Violation> {
        let now = env.ledger().sequence();
        let recent =
            log.steps().iter().filter(|step| step.outcome == StepOutcome::Success && step.ledger_sequence + DAY > now);
        let spent: i64 = recent.filter_map(|step| step.args.as_i64()).sum();
        if i128::from(spent) <= 100 * USDC { Ok(()) } else { Err(Violation::new("spent more than the cap")) }
    }
}

pub fn suite(folder: &str) -> crate::Result<Suite> {
    let env = Env::new_with_config(EnvTestConfig { capture_snapshot_at_drop: false });
    env.mock_all_auths();
    env.ledger().with_mut(|ledger| (ledger.sequence_number, ledger.min_persistent_entry_ttl) = (1000, 2_073_600));
    let wasm = |name: &str| std::fs::read(format!("{folder}/{name}.wasm"));
    let wallet = env.register(wasm("account")?.as_slice(), (Signer::Delegated(Address::generate(&env)),));
    let verifier = env.register(wasm("ed25519_verifier")?.as_slice(), ());
    let token = env.register_stellar_asset_contract_v2(Address::generate(&env)).address();
    StellarAssetClient::new(&env, &token).mint(&wallet, &(100_000 * USDC));

    let mut policies = Map::new(&env);
    for (spending_limit, period_ledgers) in [(50 * USDC, 1), (100 * USDC, DAY)] {
        policies.set(env.register(wasm("spending_limit")?.as_slice(), ()), Limit { spending_limit, period_ledgers });
    }
    let key = SigningKey::from_bytes(&[7; 32]);
    let signers = vec![&env, external(&env, verifier.clone(), &key)];
    let rule =
        (RuleType::CallContract(token.clone()), String::from_str(&env, "session"), None::<u32>, signers, policies);
    env.invoke_contract::<Val>(&wallet, &Symbol::new(&env, "add_context_rule"), rule.into_val(&env));

    let spend = Spend {
        wallet: [Actor::from_address("wallet", &wallet)],
        token: Actor::from_address("token", &token),
        verifier: Actor::from_address("verifier", &verifier),
        shop: Actor::generate(&env, "shop"),
        key,
    };
    Ok(Suite::new("smart account", env)
        .config(SuiteConfig { auth: AuthMode::Real, ..Default::default() })
        .ledger_advance(LedgerAdvance::Fixed { ledgers: DAY / 4, seconds: 6 * 3600 })
        .handler(spend)
        .invariant(RollingCap))
}
