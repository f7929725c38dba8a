//! The ledger: what calls have written, laid over a base whose entries are present, absent or unknown.

use rpds::RedBlackTreeMap;
use soroban_env_host::xdr::{
    ContractDataDurability, ContractExecutable, Hash, LedgerEntry, LedgerEntryData, LedgerKey, LedgerKeyContractCode,
    LedgerKeyContractData, ScAddress, ScVal,
};
use std::rc::Rc;

#[derive(Clone)]
pub struct Entry {
    pub value: Rc<LedgerEntry>,
    /// The last ledger in which it is live. Accounts and trustlines have none.
    pub live_until: Option<u32>,
}

impl Entry {
    pub fn is_live(&self, clock: Clock) -> bool {
        self.live_until.is_none_or(|last| last >= clock.sequence)
    }

    pub fn is_temporary(&self) -> bool {
        matches!(&self.value.data, LedgerEntryData::ContractData(data)
            if data.durability == ContractDataDurability::Temporary)
    }

    pub fn is_archived(&self, clock: Clock) -> bool {
        !self.is_live(clock) && !self.is_temporary()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Clock {
    pub sequence: u32,
    pub timestamp: u64,
    /// How many calls this ledger has committed.
    pub position: u32,
}

impl Clock {
    /// Leaves out the run's seed, so that a sequence of calls replays without one.
    pub fn prng_seed(self) -> [u8; 32] {
        let mut seed = [0; 32];
        seed[..4].copy_from_slice(&self.sequence.to_be_bytes());
        seed[4..8].copy_from_slice(&self.position.to_be_bytes());
        seed
    }
}

/// `None` records that an entry is absent.
type Layer = RedBlackTreeMap<Rc<LedgerKey>, Option<Entry>>;

/// All that a checkpoint holds. Cloning it takes constant time.
#[derive(Clone, Default)]
pub struct State {
    written: Layer,
    pub clock: Clock,
}

#[derive(Clone, Default)]
pub struct Ledger {
    pub state: State,
    /// Outlives checkpoints: what has been fetched once stays fetched.
    base: Layer,
    /// Whether an entry in neither layer is unknown, and not just absent.
    partial: bool,
}

pub struct Unknown;

impl Ledger {
    pub fn new(partial: bool) -> Self {
        Self { partial, ..Default::default() }
    }

    pub fn lookup(&self, key: &LedgerKey) -> Result<Option<&Entry>, Unknown> {
        match self.state.written.get(key).or_else(|| self.base.get(key)) {
            // A temporary entry is gone for good once it expires.
            Some(known) => Ok(known.as_ref().filter(|entry| entry.is_live(self.state.clock) || !entry.is_temporary())),
            None if self.partial => Err(Unknown),
            None => Ok(None),
        }
    }

    pub fn get(&self, key: &LedgerKey) -> Option<&Entry> {
        self.lookup(key).unwrap_or(None)
    }

    pub fn write(&mut self, key: Rc<LedgerKey>, entry: Option<Entry>) {
        self.state.written.insert_mut(key, entry);
    }

    pub fn supply(&mut self, key: Rc<LedgerKey>, entry: Option<Entry>) {
        self.base.insert_mut(key, entry);
    }

    /// Live, archived and lapsed entries.
    pub fn entries(&self) -> impl Iterator<Item = (&LedgerKey, &Entry)> {
        let fetched = self.base.iter().filter(|(key, _)| !self.state.written.contains_key(*key));
        fetched.chain(&self.state.written).filter_map(|(key, entry)| Some((key.as_ref(), entry.as_ref()?)))
    }

    /// The network's operation that anyone may send. It passes over an entry that is not live, and shortens no life.
    pub fn extend_ttl(&mut self, key: Rc<LedgerKey>, live_until: u32) -> Option<u32> {
        let entry = self.get(&key).filter(|entry| entry.is_live(self.state.clock))?.clone();
        let before = entry.live_until?;
        self.write(key, Some(Entry { live_until: Some(before.max(live_until)), ..entry }));
        Some(before)
    }

    pub fn executable(&self, contract: &ScAddress) -> Option<Executable> {
        let ScVal::ContractInstance(instance) = self.persistent(contract, ScVal::LedgerKeyContractInstance)? else {
            return None;
        };
        match &instance.executable {
            ContractExecutable::Wasm(hash) => Some(Executable::Wasm(hash.clone())),
            ContractExecutable::StellarAsset => Some(Executable::StellarAsset),
            ContractExecutable::ExternalRef(reference) => {
                match self.persistent(&reference.executable_owner, ScVal::ExecutableTag(reference.tag.clone()))? {
                    ScVal::Bytes(hash) => Some(Executable::Wasm(Hash(hash.as_slice().try_into().ok()?))),
                    _ => None,
                }
            }
        }
    }

    pub fn code(&self, hash: &Hash) -> Option<&[u8]> {
        match &self.get(&LedgerKey::ContractCode(LedgerKeyContractCode { hash: hash.clone() }))?.value.data {
            LedgerEntryData::ContractCode(entry) => Some(&entry.code),
            _ => None,
        }
    }

    fn persistent(&self, contract: &ScAddress, key: ScVal) -> Option<&ScVal> {
        let durability = ContractDataDurability::Persistent;
        let key = LedgerKey::ContractData(LedgerKeyContractData { contract: contract.clone(), key, durability });
        match &self.get(&key)?.value.data {
            LedgerEntryData::ContractData(data) => Some(&data.val),
            _ => None,
        }
    }
}

/// The code behind a contract, with any reference to another contract's code resolved.
pub enum Executable {
    StellarAsset,
    Wasm(Hash),
}

/// The address whose nonce this key holds.
pub fn nonce_owner(key: &LedgerKey) -> Option<&ScAddress> {
    match key {
        LedgerKey::ContractData(LedgerKeyContractData { contract, key: ScVal::LedgerKeyNonce(_), .. }) => {
            Some(contract)
        }
        _ => None,
    }
}

/// The contract whose instance this key holds.
pub fn instance_owner(key: &LedgerKey) -> Option<&ScAddress> {
    match key {
        LedgerKey::ContractData(data) if data.key == ScVal::LedgerKeyContractInstance => Some(&data.contract),
        _ => None,
    }
}
