//! The ledger: what calls have written, laid over a base whose entries are present, absent or unknown.

use crate::base::{Base, is_listable, owner};
use rpds::RedBlackTreeMap;
use soroban_env_host::xdr::{
    ContractCodeEntry, ContractDataDurability, ContractExecutable, Hash, LedgerEntry, LedgerEntryData, LedgerKey,
    LedgerKeyContractCode, LedgerKeyContractData, ScAddress, ScVal,
};
use std::rc::Rc;

/// What stellar-cli writes for a TTL that it does not know.
pub const UNKNOWN_TTL: u32 = u32::MAX;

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
    /// A second history beside this one, with its own place in the present ledger.
    twin: Option<(Layer, u32)>,
}

impl State {
    pub fn set_time(&mut self, sequence: u32, timestamp: u64) {
        if sequence != self.clock.sequence {
            self.clock.position = 0;
            self.twin.iter_mut().for_each(|(_, position)| *position = 0);
        }
        (self.clock.sequence, self.clock.timestamp) = (sequence, timestamp);
    }

    pub fn split(&mut self) {
        self.twin = Some((self.written.clone(), self.clock.position));
    }

    pub fn swap(&mut self) {
        if let Some((written, position)) = &mut self.twin {
            std::mem::swap(written, &mut self.written);
            std::mem::swap(position, &mut self.clock.position);
        }
    }
}

#[derive(Clone, Default)]
pub struct Ledger {
    pub state: State,
    /// Outlives checkpoints: what has been fetched once stays fetched.
    base: Rc<Base>,
    /// Whether an entry in neither layer is unknown, and not just absent.
    pub is_partial: bool,
}

pub struct Unknown;

impl Ledger {
    pub fn lookup(&self, key: &LedgerKey) -> Result<Option<&Entry>, Unknown> {
        match self.state.written.get(key).or_else(|| self.base.get(key)) {
            // A temporary entry is gone for good once it expires.
            Some(known) => Ok(known.as_ref().filter(|entry| entry.is_live(self.state.clock) || !entry.is_temporary())),
            None if self.is_partial => Err(Unknown),
            None => Ok(None),
        }
    }

    pub fn get(&self, key: &LedgerKey) -> Option<&Entry> {
        self.lookup(key).unwrap_or(None)
    }

    pub fn write(&mut self, key: Rc<LedgerKey>, entry: Option<Entry>) {
        self.state.written.insert_mut(key, entry);
    }

    pub fn supply(&mut self, key: Rc<LedgerKey>, entry: Option<Entry>, is_listed: bool) {
        Rc::make_mut(&mut self.base).insert(key, entry, is_listed);
    }

    /// Of two entries with one key, the one that is loaded later counts.
    pub fn load(&mut self, loaded: &Rc<Base>) {
        if self.base.is_empty() {
            self.base = loaded.clone();
            return;
        }
        for key in loaded.keys() {
            self.supply(key.clone(), loaded.get(key).cloned().flatten(), true);
        }
    }

    pub fn has_base(&self) -> bool {
        !self.base.is_empty()
    }

    /// Live, archived and lapsed entries.
    pub fn entries(&self, with_base: bool) -> impl Iterator<Item = (&LedgerKey, &Entry)> {
        self.over(self.base.keys().take(if with_base { usize::MAX } else { 0 }))
    }

    /// The entries of contracts and code, with no more than `most` of each contract's from the base.
    pub fn list(&self, contract: Option<&ScAddress>, most: usize) -> Vec<(&LedgerKey, &Entry)> {
        let is_wanted = |key: &LedgerKey| is_listable(key) && (contract.is_none() || owner(key) == contract);
        self.over(self.base.sample(contract, most).into_iter()).filter(|(key, _)| is_wanted(key)).collect()
    }

    /// What has been written, laid over these entries of the base.
    fn over<'a>(
        &'a self,
        keys: impl Iterator<Item = &'a Rc<LedgerKey>>,
    ) -> impl Iterator<Item = (&'a LedgerKey, &'a Entry)> {
        let written = &self.state.written;
        let unchanged =
            keys.filter(|key| !written.contains_key(*key)).filter_map(|key| Some((key, self.base.get(key)?)));
        unchanged.chain(written).filter_map(|(key, entry)| Some((key.as_ref(), entry.as_ref()?)))
    }

    /// The network's operation that anyone may send. It passes over an entry that is not live, and shortens no life.
    pub fn extend_ttl(&mut self, key: Rc<LedgerKey>, live_until: u32) -> Option<u32> {
        let entry = self.get(&key).filter(|entry| entry.is_live(self.state.clock))?.clone();
        let before = entry.live_until?;
        self.write(key, Some(Entry { live_until: Some(before.max(live_until)), ..entry }));
        Some(before)
    }

    pub fn executable(&self, contract: &ScAddress) -> Option<Executable> {
        match self.declared_executable(contract)? {
            ContractExecutable::Wasm(hash) => Some(Executable::Wasm(hash.clone())),
            ContractExecutable::StellarAsset => Some(Executable::StellarAsset),
            ContractExecutable::ExternalRef(_) => match self.value(&self.reference_key(contract)?)? {
                ScVal::Bytes(hash) => Some(Executable::Wasm(Hash(hash.as_slice().try_into().ok()?))),
                _ => None,
            },
        }
    }

    /// The first unknown key on the way from a contract's address to its code.
    pub fn unknown_of_contract(&self, contract: &ScAddress) -> Option<LedgerKey> {
        let code = match self.executable(contract) {
            Some(Executable::Wasm(hash)) => Some(LedgerKey::ContractCode(LedgerKeyContractCode { hash })),
            _ => None,
        };
        let mut keys = [Some(instance_key(contract)), self.reference_key(contract), code].into_iter().flatten();
        keys.find(|key| self.lookup(key).is_err())
    }

    pub fn set_executable(&mut self, contract: &ScAddress, hash: Hash) -> Option<()> {
        let key = instance_key(contract);
        let mut entry = self.get(&key)?.clone();
        let LedgerEntryData::ContractData(data) = &mut Rc::make_mut(&mut entry.value).data else { return None };
        let ScVal::ContractInstance(instance) = &mut data.val else { return None };
        instance.executable = ContractExecutable::Wasm(hash);
        self.write(Rc::new(key), Some(entry));
        Some(())
    }

    /// A contract that was compiled into a test has an entry with no code in it.
    pub fn code(&self, hash: &Hash) -> Option<&ContractCodeEntry> {
        match &self.get(&LedgerKey::ContractCode(LedgerKeyContractCode { hash: hash.clone() }))?.value.data {
            LedgerEntryData::ContractCode(entry) if !entry.code.is_empty() => Some(entry),
            _ => None,
        }
    }

    fn declared_executable(&self, contract: &ScAddress) -> Option<&ContractExecutable> {
        match self.value(&instance_key(contract))? {
            ScVal::ContractInstance(instance) => Some(&instance.executable),
            _ => None,
        }
    }

    /// Where another contract holds the hash of this one's code.
    fn reference_key(&self, contract: &ScAddress) -> Option<LedgerKey> {
        let ContractExecutable::ExternalRef(reference) = self.declared_executable(contract)? else { return None };
        Some(persistent_key(&reference.executable_owner, ScVal::ExecutableTag(reference.tag.clone())))
    }

    fn value(&self, key: &LedgerKey) -> Option<&ScVal> {
        match &self.get(key)?.value.data {
            LedgerEntryData::ContractData(data) => Some(&data.val),
            _ => None,
        }
    }
}

fn persistent_key(contract: &ScAddress, key: ScVal) -> LedgerKey {
    let durability = ContractDataDurability::Persistent;
    LedgerKey::ContractData(LedgerKeyContractData { contract: contract.clone(), key, durability })
}

fn instance_key(contract: &ScAddress) -> LedgerKey {
    persistent_key(contract, ScVal::LedgerKeyContractInstance)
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
