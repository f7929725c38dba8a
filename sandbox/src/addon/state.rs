//! The methods that put entries into the ledger and take them out, other than by a call.

use super::{NativeSandbox, decode, encode, reason};
use crate::binding::{BigInt, Buffer, Result, napi};
use crate::ledger::{Entry, Executable};
use crate::network::{ResourceLimits, TtlSettings};
use crate::{classic, config_entries, response, snapshot};
use soroban_env_host::xdr::{Hash, LedgerEntry, LedgerEntryData, LedgerKey};
use std::rc::Rc;

#[napi(object)]
pub struct StoredEntry {
    pub key: Buffer,
    pub entry: Option<Buffer>,
    pub live_until: Option<u32>,
}

impl StoredEntry {
    fn of(key: &LedgerKey, entry: Option<&Entry>) -> Result<Self> {
        let value = entry.map(|entry| encode(entry.value.as_ref())).transpose()?;
        Ok(Self { key: encode(key)?, entry: value, live_until: entry.and_then(|entry| entry.live_until) })
    }

    fn parse(self) -> Result<(Rc<LedgerKey>, Option<Entry>)> {
        let (key, value) = (decode(&self.key)?, self.entry.map(|xdr| decode::<LedgerEntry>(&xdr)).transpose()?);
        if value.as_ref().is_some_and(|value| value.to_key() != key) {
            return Err(reason("the entry is not the one that its key names"));
        }
        let has_ttl = value.is_some() && matches!(key, LedgerKey::ContractData(_) | LedgerKey::ContractCode(_));
        let live_until = match self.live_until {
            None if has_ttl => return Err(reason("a contract's entry has no TTL")),
            given => given.filter(|_| has_ttl),
        };
        Ok((Rc::new(key), value.map(|value| Entry { value: Rc::new(value), live_until })))
    }
}

#[napi]
pub fn check_entry(stored: StoredEntry) -> Result<()> {
    stored.parse().map(drop)
}

#[napi(object)]
pub struct SnapshotHead {
    pub protocol: u32,
    pub ledger: u32,
    pub timestamp: BigInt,
    pub network_id: Buffer,
    pub ttl: TtlSettings,
    pub entries: u32,
    pub unknown_ttls: u32,
}

#[napi(object)]
pub struct Settings {
    pub ttl: TtlSettings,
    pub limits: ResourceLimits,
}

#[napi]
pub struct NativeSnapshot(snapshot::Snapshot);

#[napi]
impl NativeSnapshot {
    #[napi(constructor)]
    pub fn new(json: &[u8]) -> Result<Self> {
        snapshot::read(json).map(Self).map_err(reason)
    }

    #[napi]
    pub fn head(&self) -> SnapshotHead {
        let snapshot::Snapshot { protocol, sequence, timestamp, entries, unknown_ttls, .. } = self.0;
        let [min_persistent, min_temporary, max] = self.0.ttl;
        let (network_id, ttl) =
            (self.0.network_id.0.to_vec().into(), TtlSettings { min_persistent, min_temporary, max });
        SnapshotHead { protocol, ledger: sequence, timestamp: timestamp.into(), network_id, ttl, entries, unknown_ttls }
    }
}

#[napi]
impl NativeSandbox {
    #[napi]
    pub fn load(&mut self, snapshot: &NativeSnapshot) {
        self.sandbox.ledger.load(&snapshot.0.base);
    }

    /// From now on an entry that has been neither written nor supplied is unknown, and not just absent.
    #[napi]
    pub fn make_partial(&mut self) {
        self.sandbox.ledger.is_partial = true;
    }

    /// Makes an unknown entry known, as present or absent.
    #[napi]
    pub fn supply(&mut self, stored: StoredEntry, is_listed: bool) -> Result<()> {
        let (key, entry) = stored.parse()?;
        self.sandbox.ledger.supply(key, entry, is_listed);
        Ok(())
    }

    /// Takes the settings that the ledger's entries hold, and gives them all.
    #[napi]
    pub fn adopt_settings(&mut self) -> Result<Settings> {
        self.sandbox.adopt_settings().map_err(reason)?;
        Ok(Settings { ttl: self.sandbox.network.ttl.clone(), limits: self.sandbox.network.limits.clone() })
    }

    /// Writes the settings as entries.
    #[napi]
    pub fn publish_settings(&mut self) -> Result<()> {
        for setting in config_entries::describe(&self.sandbox.network).map_err(reason)? {
            let value = Rc::new(LedgerEntry { data: LedgerEntryData::ConfigSetting(setting), ..Default::default() });
            self.sandbox.ledger.write(Rc::new(value.to_key()), Some(Entry { value, live_until: None }));
        }
        Ok(())
    }

    /// Null if it is unknown.
    #[napi]
    pub fn read(&self, key: &[u8]) -> Result<Option<StoredEntry>> {
        let key = decode(key)?;
        self.sandbox.ledger.lookup(&key).ok().map(|entry| StoredEntry::of(&key, entry)).transpose()
    }

    #[napi]
    pub fn write(&mut self, stored: StoredEntry) -> Result<()> {
        let (key, entry) = stored.parse()?;
        self.sandbox.ledger.write(key, entry);
        Ok(())
    }

    /// All but those that have lapsed.
    #[napi]
    pub fn entries(&self, with_loaded: bool) -> Result<Vec<StoredEntry>> {
        let ledger = &self.sandbox.ledger;
        let present = ledger.entries(with_loaded).filter(|(key, _)| ledger.get(key).is_some());
        present.map(|(key, entry)| StoredEntry::of(key, Some(entry))).collect()
    }

    #[napi]
    pub fn lifetimes(&self, owner: Option<&[u8]>, most_loaded: Option<u32>) -> Result<Buffer> {
        let (owner, most) = (owner.map(decode).transpose()?, most_loaded.unwrap_or(u32::MAX));
        Ok(response::lifetimes(&self.sandbox.ledger.list(owner.as_ref(), most as usize)).map_err(reason)?.into())
    }

    #[napi]
    pub fn create_account(&mut self, account: String, balance: BigInt, flags: u32) -> Result<()> {
        classic::create_account(&mut self.sandbox.ledger, account.parse().map_err(reason)?, balance.get_i64().0, flags);
        Ok(())
    }

    #[napi]
    pub fn open_trustline(&mut self, account: String, asset: &[u8], flags: u32) -> Result<()> {
        let account = account.parse().map_err(reason)?;
        classic::open_trustline(&mut self.sandbox.ledger, account, decode(asset)?, flags).map_err(reason)
    }

    #[napi]
    pub fn set_signers(&mut self, account: String, signers: Vec<(String, u32)>, threshold: u8) -> Result<()> {
        let parse = |(key, weight): (String, u32)| Ok((key.parse().map_err(reason)?, weight));
        let (account, signers) =
            (account.parse().map_err(reason)?, signers.into_iter().map(parse).collect::<Result<_>>()?);
        classic::set_signers(&mut self.sandbox.ledger, account, signers, threshold).map_err(reason)
    }

    /// Returns the entry's former last ledger, or null if it is not live.
    #[napi]
    pub fn extend_ttl(&mut self, key: &[u8], live_until: u32) -> Result<Option<u32>> {
        Ok(self.sandbox.ledger.extend_ttl(Rc::new(decode(key)?), live_until))
    }

    /// The hash of a contract's Wasm. It is empty for a Stellar Asset Contract, and null when there is no contract.
    #[napi]
    pub fn executable(&self, address: &[u8]) -> Result<Option<Buffer>> {
        Ok(self.sandbox.ledger.executable(&decode(address)?).map(|executable| match executable {
            Executable::StellarAsset => Vec::new().into(),
            Executable::Wasm(hash) => hash.0.to_vec().into(),
        }))
    }

    /// The first unknown key on the way from a contract's address to its code.
    #[napi]
    pub fn unknown_of_contract(&self, address: &[u8]) -> Result<Option<Buffer>> {
        self.sandbox.ledger.unknown_of_contract(&decode(address)?).as_ref().map(encode).transpose()
    }

    #[napi]
    pub fn set_executable(&mut self, address: &[u8], hash: &[u8]) -> Result<()> {
        self.sandbox.ledger.set_executable(&decode(address)?, decode(hash)?).ok_or_else(|| reason("no such contract"))
    }

    #[napi]
    pub fn code(&self, hash: &[u8]) -> Result<Option<Buffer>> {
        Ok(self.sandbox.ledger.code(&decode::<Hash>(hash)?).map(|entry| entry.code.to_vec().into()))
    }

    /// Starts the twin as a copy of the ledger.
    #[napi]
    pub fn split(&mut self) {
        self.sandbox.ledger.state.split();
    }

    /// Makes the twin the ledger, and the ledger the twin.
    #[napi]
    pub fn swap(&mut self) {
        self.sandbox.ledger.state.swap();
    }
}
