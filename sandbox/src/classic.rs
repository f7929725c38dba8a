//! Accounts and trustlines, which the network's classic operations would make.

use crate::Result;
use crate::ledger::{Entry, Ledger};
use soroban_env_host::xdr::{
    AccountEntry, AccountId, Asset, LedgerEntry, LedgerEntryData, LedgerKey, LedgerKeyAccount, LedgerKeyTrustLine,
    Thresholds, TrustLineAsset, TrustLineEntry,
};
use std::rc::Rc;

fn write(ledger: &mut Ledger, key: LedgerKey, data: LedgerEntryData) {
    let value = Rc::new(LedgerEntry { data, ..Default::default() });
    ledger.write(Rc::new(key), Some(Entry { value, live_until: None }));
}

/// Makes an account that its own key controls.
pub fn create_account(ledger: &mut Ledger, account_id: AccountId, balance: i64, flags: u32) {
    let key = LedgerKey::Account(LedgerKeyAccount { account_id: account_id.clone() });
    let thresholds = Thresholds([1, 0, 0, 0]);
    let account = AccountEntry { account_id, balance, flags, thresholds, ..Default::default() };
    write(ledger, key, LedgerEntryData::Account(account));
}

/// Opens an empty trustline with no limit, unless the account has one.
pub fn open_trustline(ledger: &mut Ledger, account_id: AccountId, asset: Asset, flags: u32) -> Result<()> {
    let asset = match asset {
        Asset::Native => return Ok(()),
        Asset::CreditAlphanum4(asset) => TrustLineAsset::CreditAlphanum4(asset),
        Asset::CreditAlphanum12(asset) => TrustLineAsset::CreditAlphanum12(asset),
    };
    let key = LedgerKey::Trustline(LedgerKeyTrustLine { account_id: account_id.clone(), asset: asset.clone() });
    if ledger.get(&key).is_some() {
        return Ok(());
    }
    let account_key = LedgerKey::Account(LedgerKeyAccount { account_id: account_id.clone() });
    let Some(LedgerEntryData::Account(account)) = ledger.get(&account_key).map(|entry| &entry.value.data) else {
        return Err(format!("there is no account {account_id}").into());
    };
    let account = AccountEntry { num_sub_entries: account.num_sub_entries + 1, ..account.clone() };
    write(ledger, account_key, LedgerEntryData::Account(account));
    let line = TrustLineEntry { account_id, asset, limit: i64::MAX, flags, ..Default::default() };
    write(ledger, key, LedgerEntryData::Trustline(line));
    Ok(())
}
