//! The entries that came from a snapshot or a fork. No call changes them.

use crate::ledger::{Entry, nonce_owner};
use soroban_env_host::xdr::{LedgerKey, ScAddress, ScVal};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// Hashed, so that a read costs the same however many entries there are.
#[derive(Clone, Default)]
pub struct Base {
    /// `None` records that an entry is absent.
    known: HashMap<Rc<LedgerKey>, Option<Entry>>,
    /// Each contract's settings and then its records, in the order of arrival. Code has no owner.
    listed: BTreeMap<Option<ScAddress>, [Vec<Rc<LedgerKey>>; 2]>,
    /// Accounts, trustlines, nonces and settings.
    others: Vec<Rc<LedgerKey>>,
}

pub fn owner(key: &LedgerKey) -> Option<&ScAddress> {
    match key {
        LedgerKey::ContractData(data) => Some(&data.contract),
        _ => None,
    }
}

/// Whether it is a contract's entry or code.
pub fn is_listable(key: &LedgerKey) -> bool {
    matches!(key, LedgerKey::ContractData(_) | LedgerKey::ContractCode(_)) && nonce_owner(key).is_none()
}

fn is_only_a_name(key: &ScVal) -> bool {
    match key {
        ScVal::Vec(Some(parts)) => parts.iter().all(is_only_a_name),
        _ => matches!(key, ScVal::Symbol(_) | ScVal::String(_) | ScVal::LedgerKeyContractInstance),
    }
}

impl Base {
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub fn get(&self, key: &LedgerKey) -> Option<&Option<Entry>> {
        self.known.get(key)
    }

    pub fn insert(&mut self, key: Rc<LedgerKey>, entry: Option<Entry>, is_listed: bool) {
        if self.known.insert(key.clone(), entry).is_some() || !is_listed {
            return;
        }
        if !is_listable(&key) {
            return self.others.push(key);
        }
        let is_record = matches!(key.as_ref(), LedgerKey::ContractData(data) if !is_only_a_name(&data.key));
        self.listed.entry(owner(&key).cloned()).or_default()[usize::from(is_record)].push(key);
    }

    pub fn keys(&self) -> impl Iterator<Item = &Rc<LedgerKey>> {
        self.listed.values().flatten().flatten().chain(&self.others)
    }

    /// Up to `most` settings and `most` records of each contract, or of one, evenly spread.
    pub fn sample(&self, owner: Option<&ScAddress>, most: usize) -> Vec<&Rc<LedgerKey>> {
        let lists: Vec<_> = match owner {
            _ if most == 0 => Vec::new(),
            Some(_) => self.listed.get(&owner.cloned()).into_iter().collect(),
            None => self.listed.values().collect(),
        };
        lists.into_iter().flatten().flat_map(|keys| keys.iter().step_by(keys.len().div_ceil(most).max(1))).collect()
    }
}
