// The functions that a generated test may use. Only those that it does are written into it.
import { NETWORK_PASSPHRASE } from "../network.js";

const HELPERS: Readonly<Record<string, string>> = {
  new_env: `/// An empty ledger. Its passphrase is part of every contract's address and of every signature.
fn new_env(sequence: u32, timestamp: u64, [min_persistent, min_temporary, max]: [u32; 3]) -> Env {
    let env = Env::new_with_config(EnvTestConfig { capture_snapshot_at_drop: false });
    let network_id = sha256(&env, "${NETWORK_PASSPHRASE}");
    env.ledger().with_mut(|ledger| {
        (ledger.sequence_number, ledger.timestamp, ledger.network_id) = (sequence, timestamp, network_id);
        (ledger.min_persistent_entry_ttl, ledger.min_temp_entry_ttl) = (min_persistent, min_temporary);
        ledger.max_entry_ttl = max;
    });
    env
}`,
  wait: `fn wait(env: &Env, ledgers: u32, seconds: u64) {
    env.ledger().with_mut(|ledger| {
        ledger.sequence_number += ledgers;
        ledger.timestamp += seconds;
    });
}`,
  account: `fn account(env: &Env, strkey: &str, balance: i64, flags: u32) -> Address {
    let address = Address::from_str(env, strkey);
    let thresholds = xdr::Thresholds([1, 0, 0, 0]);
    let entry = xdr::AccountEntry { account_id: account_id(&address), balance, flags, thresholds, ..Default::default() };
    put(env, xdr::LedgerEntryData::Account(entry));
    address
}`,
  set_signers: `fn set_signers(env: &Env, account: &Address, signers: &[(&Address, u32)], threshold: u8) {
    let key = xdr::LedgerKey::Account(xdr::LedgerKeyAccount { account_id: account_id(account) });
    let (stored, _) = env.host().get_ledger_entry(&key.into()).unwrap().unwrap();
    let xdr::LedgerEntryData::Account(mut entry) = stored.data.clone() else { unreachable!() };
    let signer = |&(address, weight): &(&Address, u32)| {
        let xdr::AccountId(xdr::PublicKey::PublicKeyTypeEd25519(key)) = account_id(address);
        xdr::Signer { key: xdr::SignerKey::Ed25519(key), weight }
    };
    entry.signers = signers.iter().map(signer).collect::<std::vec::Vec<_>>().try_into().unwrap();
    entry.thresholds = xdr::Thresholds([0, threshold, threshold, threshold]);
    put(env, xdr::LedgerEntryData::Account(entry));
}`,
  trustline: `fn trustline(env: &Env, holder: &Address, code: &str, issuer: &Address, flags: u32) {
    let asset = match issued(code, issuer) {
        xdr::Asset::CreditAlphanum4(asset) => xdr::TrustLineAsset::CreditAlphanum4(asset),
        xdr::Asset::CreditAlphanum12(asset) => xdr::TrustLineAsset::CreditAlphanum12(asset),
        xdr::Asset::Native => return,
    };
    let line = xdr::TrustLineEntry { account_id: account_id(holder), asset, limit: i64::MAX, flags, ..Default::default() };
    put(env, xdr::LedgerEntryData::Trustline(line));
}`,
  issued: `fn issued(code: &str, issuer: &Address) -> xdr::Asset {
    let issuer = account_id(issuer);
    match code.parse().unwrap() {
        xdr::AssetCode::CreditAlphanum4(asset_code) => xdr::Asset::CreditAlphanum4(xdr::AlphaNum4 { asset_code, issuer }),
        xdr::AssetCode::CreditAlphanum12(asset_code) => xdr::Asset::CreditAlphanum12(xdr::AlphaNum12 { asset_code, issuer }),
    }
}`,
  deploy_asset: `fn deploy_asset(env: &Env, asset: xdr::Asset) -> Address {
    create(env, xdr::ContractIdPreimage::Asset(asset), xdr::ContractExecutable::StellarAsset, Vec::new(env))
}`,
  deploy: `/// The address comes from the deployer and the name, so it is the one that the contract had when this was found.
fn deploy(env: &Env, deployer: &Address, name: &str, wasm: &[u8], args: impl IntoVal<Env, Vec<Val>>) -> Address {
    let from = xdr::ContractIdPreimageFromAddress { address: deployer.into(), salt: sha256(env, name).into() };
    let executable = xdr::ContractExecutable::Wasm(upload(env, wasm).to_array().into());
    create(env, xdr::ContractIdPreimage::Address(from), executable, args.into_val(env))
}`,
  create: `fn create(env: &Env, contract_id_preimage: xdr::ContractIdPreimage, executable: xdr::ContractExecutable, args: Vec<Val>) -> Address {
    let args: std::vec::Vec<_> = args.iter().map(|arg| xdr::ScVal::try_from_val(env, &arg).unwrap()).collect();
    let creation = xdr::CreateContractArgsV2 { contract_id_preimage, executable, constructor_args: args.try_into().unwrap() };
    Address::try_from_val(env, &env.host().invoke_function(xdr::HostFunction::CreateContractV2(creation)).unwrap()).unwrap()
}`,
  upload: `fn upload(env: &Env, wasm: &[u8]) -> BytesN<32> {
    env.deployer().upload_contract_wasm(wasm)
}`,
  signed: `/// Authorisation entries as XDR. They cover these very arguments, so an edited call needs new ones.
fn signed(env: &Env, entries: &[&str]) {
    let parse = |entry: &&str| xdr::ReadXdr::from_xdr(hex(entry), xdr::Limits::none()).unwrap();
    env.set_auths(&entries.iter().map(parse).collect::<std::vec::Vec<_>>());
}`,
  assert_signers: `/// Who had to sign the last call.
#[track_caller]
fn assert_signers(env: &Env, expected: &[&Address]) {
    let signers: std::collections::BTreeSet<_> = env.auths().into_iter().map(|(signer, _)| signer).collect();
    assert_eq!(signers, expected.iter().copied().cloned().collect());
}`,
  refusal: `/// The contract's error code, or None for an error of the host's: a trap, or a refusal to authorise.
#[track_caller]
fn refusal<T, E: Into<Error>>(result: Result<T, Result<E, InvokeError>>) -> Option<u32> {
    match result.err().expect("the call should have failed").map(Into::<Error>::into) {
        Ok(error) => error.is_type(xdr::ScErrorType::Contract).then(|| error.get_code()),
        Err(InvokeError::Contract(code)) => Some(code),
        Err(InvokeError::Abort) => None,
    }
}`,
  goes_over_a_limit: `/// The test host panics on a call that goes over a limit of the network's.
fn goes_over_a_limit<T>(call: impl FnOnce() -> T) -> bool {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).is_err()
}`,
  invoke: `/// For a contract whose spec gives no typed client.
fn invoke(env: &Env, contract: &Address, function: &str, args: &[Val]) -> Result<Val, Result<Error, InvokeError>> {
    env.try_invoke_contract::<Val, Error>(contract, &Symbol::new(env, function), Vec::from_slice(env, args)).map(Result::unwrap)
}`,
  assert_same: `#[track_caller]
fn assert_same(env: &Env, actual: impl IntoVal<Env, Val>, expected: Val) {
    let as_xdr = |value: Val| xdr::ScVal::try_from_val(env, &value).unwrap();
    assert_eq!(as_xdr(actual.into_val(env)), as_xdr(expected));
}`,
  last_ledger: `/// Read from a snapshot, since asking the host would restore an archived entry.
fn last_ledger(env: &Env, key: xdr::LedgerKey) -> Option<u32> {
    let entries = env.to_ledger_snapshot().ledger_entries;
    entries.into_iter().find(|(stored, _)| **stored == key).and_then(|(_, (_, live_until))| live_until)
}`,
  extend_ttl: `/// The network's operation, which anyone may send.
fn extend_ttl(env: &Env, key: xdr::LedgerKey, ledgers: u32) {
    let key = key.into();
    let (entry, live_until) = env.host().get_ledger_entry(&key).unwrap().unwrap();
    env.host().add_ledger_entry(&key, &entry, live_until.max(Some(env.ledger().sequence() + ledgers))).unwrap();
}`,
  data_key: `fn data_key(contract: &Address, durability: xdr::ContractDataDurability, key: Val) -> xdr::LedgerKey {
    let key = xdr::ScVal::try_from_val(contract.env(), &key).unwrap();
    xdr::LedgerKey::ContractData(xdr::LedgerKeyContractData { contract: contract.into(), key, durability })
}`,
  instance_key: `fn instance_key(contract: &Address) -> xdr::LedgerKey {
    let (key, durability) = (xdr::ScVal::LedgerKeyContractInstance, xdr::ContractDataDurability::Persistent);
    xdr::LedgerKey::ContractData(xdr::LedgerKeyContractData { contract: contract.into(), key, durability })
}`,
  code_key: `fn code_key(hash: [u8; 32]) -> xdr::LedgerKey {
    xdr::LedgerKey::ContractCode(xdr::LedgerKeyContractCode { hash: hash.into() })
}`,
  val: `fn val(env: &Env, value: impl IntoVal<Env, Val>) -> Val {
    value.into_val(env)
}`,
  from_xdr: `fn from_xdr(env: &Env, digits: &str) -> Val {
    let value: xdr::ScVal = xdr::ReadXdr::from_xdr(hex(digits), xdr::Limits::none()).unwrap();
    Val::try_from_val(env, &value).unwrap()
}`,
  bytes_n: `fn bytes_n<const N: usize>(env: &Env, digits: &str) -> BytesN<N> {
    BytesN::from_array(env, &hex(digits).try_into().unwrap())
}`,
  hex: `fn hex(digits: &str) -> std::vec::Vec<u8> {
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
}`,
  sha256: `fn sha256(env: &Env, data: impl AsRef<[u8]>) -> [u8; 32] {
    env.crypto().sha256(&Bytes::from_slice(env, data.as_ref())).to_array()
}`,
  account_id: `fn account_id(address: &Address) -> xdr::AccountId {
    let xdr::ScAddress::Account(id) = address.into() else { panic!("not an account") };
    id
}`,
  put: `fn put(env: &Env, data: xdr::LedgerEntryData) {
    let entry = xdr::LedgerEntry { data, ..Default::default() };
    env.host().add_ledger_entry(&entry.to_key().into(), &entry.into(), None).unwrap();
}`,
};

const IMPORTS =
  "Address Bytes BytesN Duration Env Error I256 IntoVal InvokeError Map MuxedAddress String Symbol Timepoint TryFromVal U256 Val Vec map vec xdr".split(
    " ",
  );

export const HELPER_NAMES = Object.keys(HELPERS).join(" ");

/** Code without its comments and strings, which hold other people's words. */
const bare = (source: string): string => source.replace(/"(?:[^"\\]|\\[^])*"|\/\/.*/g, "");

export function helpersFor(body: string): string[] {
  const used = new Set<string>();
  const visit = (source: string): void => {
    for (const [, name = ""] of bare(source).matchAll(/(?<![\w.:])(\w+)(?:::<\d+>)?\(/g)) {
      if (!Object.hasOwn(HELPERS, name) || used.has(name)) continue;
      used.add(name);
      visit(HELPERS[name] ?? "");
    }
  };
  visit(body);
  return Object.entries(HELPERS).flatMap(([name, source]) => (used.has(name) ? source : []));
}

export function importsFor(source: string): string[] {
  const code = bare(source);
  const patterns: Readonly<Record<string, string>> = { TryFromVal: "try_from_val", map: "map!", vec: "vec!" };
  return IMPORTS.filter((name) =>
    new RegExp(name in patterns ? `\\b${patterns[name] ?? ""}` : `(?<![\\w:])${name}\\b`).test(code),
  );
}
