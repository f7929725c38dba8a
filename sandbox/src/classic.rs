//! Accounts and trustlines, which the network's classic operations would make.

use crate::Result;
use crate::ledger::{Entry, Ledger};
use soroban_env_host::xdr::{
    AccountEntry, AccountId, Asset, LedgerEntry, LedgerEntryData, LedgerKey, LedgerKeyAccount, LedgerKeyTrustLine,
    PublicKey, Signer, SignerKey, Thresholds, TrustLineAsset, TrustLineEntry,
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

fn amend(ledger: &mut Ledger, account_id: &AccountId, change: impl FnOnce(&mut AccountEntry)) -> Result<()> {
    let key = LedgerKey::Account(LedgerKeyAccount { account_id: account_id.clone() });
    let Some(LedgerEntryData::Account(mut account)) = ledger.get(&key).map(|entry| entry.value.data.clone()) else {
        return Err(format!("there is no account {account_id}").into());
    };
    change(&mut account);
    write(ledger, key, LedgerEntryData::Account(account));
    Ok(())
}

/// Hands an account to other keys. Its own then has no weight.
pub fn set_signers(
    ledger: &mut Ledger,
    account_id: AccountId,
    keys: Vec<(AccountId, u32)>,
    threshold: u8,
) -> Result<()> {
    let signer =
        |(AccountId(PublicKey::PublicKeyTypeEd25519(key)), weight)| Signer { key: SignerKey::Ed25519(key), weight };
    let mut signers: Vec<_> = keys.into_iter().map(signer).collect();
    signers.sort();
    let (count, signers) = (signers.len() as u32, signers.try_into()?);
    amend(ledger, &account_id, |account| {
        account.num_sub_entries += count;
        account.signers = signers;
        account.thresholds = Thresholds([0, threshold, threshold, threshold]);
    })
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
    amend(ledger, &account_id, |account| account.num_sub_entries += 1)?;
    let line = TrustLineEntry { account_id, asset, limit: i64::MAX, flags, ..Default::default() };
    write(ledger, key, LedgerEntryData::Trustline(line));
    Ok(())
}
