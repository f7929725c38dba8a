// Helpers that build the ledger. They keep to what every soroban-sdk from 22 on has.
import { NETWORK_PASSPHRASE } from "../../../network.js";

export const LEDGER_HELPERS: Readonly<Record<string, string>> = {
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
    let account_id = account_id(&address);
    let entry = xdr::AccountEntry {
        account_id: account_id.clone(),
        balance,
        seq_num: xdr::SequenceNumber(0),
        num_sub_entries: 0,
        inflation_dest: None,
        flags,
        home_domain: Default::default(),
        thresholds: xdr::Thresholds([1, 0, 0, 0]),
        signers: Default::default(),
        ext: xdr::AccountEntryExt::V0,
    };
    put(env, xdr::LedgerKey::Account(xdr::LedgerKeyAccount { account_id }), xdr::LedgerEntryData::Account(entry), None);
    address
}`,
  set_signers: `fn set_signers(env: &Env, account: &Address, signers: &[(&Address, u32)], threshold: u8) {
    let key = xdr::LedgerKey::Account(xdr::LedgerKeyAccount { account_id: account_id(account) });
    let Some((xdr::LedgerEntryData::Account(mut entry), _)) = entry_at(env, &key) else { unreachable!() };
    let signer = |&(address, weight): &(&Address, u32)| {
        let xdr::AccountId(xdr::PublicKey::PublicKeyTypeEd25519(key)) = account_id(address);
        xdr::Signer { key: xdr::SignerKey::Ed25519(key), weight }
    };
    entry.signers = signers.iter().map(signer).collect::<std::vec::Vec<_>>().try_into().unwrap();
    entry.thresholds = xdr::Thresholds([0, threshold, threshold, threshold]);
    put(env, key, xdr::LedgerEntryData::Account(entry), None);
}`,
  trustline: `fn trustline(env: &Env, holder: &Address, code: &str, issuer: &Address, flags: u32) {
    let asset = match issued(code, issuer) {
        xdr::Asset::CreditAlphanum4(asset) => xdr::TrustLineAsset::CreditAlphanum4(asset),
        xdr::Asset::CreditAlphanum12(asset) => xdr::TrustLineAsset::CreditAlphanum12(asset),
        xdr::Asset::Native => return,
    };
    let account_id = account_id(holder);
    let key = xdr::LedgerKeyTrustLine { account_id: account_id.clone(), asset: asset.clone() };
    let line = xdr::TrustLineEntry { account_id, asset, balance: 0, limit: i64::MAX, flags, ext: xdr::TrustLineEntryExt::V0 };
    put(env, xdr::LedgerKey::Trustline(key), xdr::LedgerEntryData::Trustline(line), None);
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
  last_ledger: `fn last_ledger(env: &Env, key: xdr::LedgerKey) -> Option<u32> {
    entry_at(env, &key)?.1
}`,
  extend_ttl: `/// The network's operation, which anyone may send.
fn extend_ttl(env: &Env, key: xdr::LedgerKey, ledgers: u32) {
    let (data, live_until) = entry_at(env, &key).unwrap();
    put(env, key, data, live_until.max(Some(env.ledger().sequence() + ledgers)));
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
  account_id: `fn account_id(address: &Address) -> xdr::AccountId {
    let xdr::ScAddress::Account(id) = address.into() else { panic!("not an account") };
    id
}`,
  put: `fn put(env: &Env, key: xdr::LedgerKey, data: xdr::LedgerEntryData, live_until: Option<u32>) {
    let entry = xdr::LedgerEntry { last_modified_ledger_seq: 0, data, ext: xdr::LedgerEntryExt::V0 };
    env.host().add_ledger_entry(&key.into(), &entry.into(), live_until).unwrap();
}`,
  entry_at: `/// With its last ledger. It is read from a snapshot, since asking the host would restore an archived entry.
fn entry_at(env: &Env, key: &xdr::LedgerKey) -> Option<(xdr::LedgerEntryData, Option<u32>)> {
    let entries = env.to_ledger_snapshot().ledger_entries;
    entries.into_iter().find(|(stored, _)| **stored == *key).map(|(_, (entry, live_until))| (entry.data, live_until))
}`,
  load: `/// Begins from the state that a test left.
fn load(env: &Env, json: &str) {
    let ledger = soroban_sdk::testutils::Snapshot::read(json.as_bytes()).unwrap().ledger;
    env.ledger().set_network_id(ledger.network_id);
    for (key, (entry, live_until)) in ledger.ledger_entries {
        put(env, *key, entry.data, live_until);
    }
}`,
  set_code: `/// Gives a contract other code, and leaves its storage.
fn set_code(env: &Env, contract: &Address, wasm: &[u8]) {
    let executable = xdr::ContractExecutable::Wasm(upload(env, wasm).to_array().into());
    let key = instance_key(contract);
    let Some((xdr::LedgerEntryData::ContractData(mut entry), live_until)) = entry_at(env, &key) else { unreachable!() };
    let xdr::ScVal::ContractInstance(instance) = &mut entry.val else { unreachable!() };
    instance.executable = executable;
    put(env, key, xdr::LedgerEntryData::ContractData(entry), live_until);
}`,
  compile_in: `/// Has a contract that already exists run this crate's code, without its constructor.
fn compile_in(env: &Env, contract: &Address, code: impl soroban_sdk::testutils::ContractFunctionSet + 'static) {
    struct Constructed<C>(C);
    impl<C: soroban_sdk::testutils::ContractFunctionSet> soroban_sdk::testutils::ContractFunctionSet for Constructed<C> {
        fn call(&self, function: &str, env: Env, args: &[Val]) -> Option<Val> {
            if function == "__constructor" { Some(Val::VOID.into()) } else { self.0.call(function, env, args) }
        }
    }
    env.register_at(contract, Constructed(code), ());
}`,
  running: `/// The contracts whose code has this hash.
fn running(env: &Env, hash: &str) -> std::vec::Vec<Address> {
    let code = xdr::ContractExecutable::Wasm(xdr::Hash(hex(hash).try_into().unwrap()));
    let address_of = |data| match data {
        xdr::LedgerEntryData::ContractData(xdr::ContractDataEntry { contract, val: xdr::ScVal::ContractInstance(instance), .. })
            if instance.executable == code => Address::try_from_val(env, &contract).ok(),
        _ => None,
    };
    env.to_ledger_snapshot().ledger_entries.into_iter().filter_map(|(_, (entry, _))| address_of(entry.data)).collect()
}`,
  built: `/// It is read as the test runs, so that the crate's other tests need no build of it.
fn built(path: &str) -> std::vec::Vec<u8> {
    let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    std::fs::read(file).unwrap_or_else(|error| panic!("This test needs {path}. Build it first. ({error})"))
}`,
};
