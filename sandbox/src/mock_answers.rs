//! What a mock in TypeScript is to do. Its Wasm asks by reading an entry that no ledger has, whose key is the question.
//!
//! The answers travel in the request. So whatever remembers a request or runs it again, as the read cache, the tracer
//! and the meter do, has them too.

use soroban_env_host::xdr::{
    ContractDataEntry, ExtensionPoint, LedgerEntry, LedgerEntryData, LedgerKey, LedgerKeyContractData, ScVal,
};

/// As in engine/chains/soroban/mock/custom/question.ts.
const MARK: &[u8] = b"squall mock asks";

pub struct MockAnswer {
    pub question: LedgerKey,
    pub actions: ScVal,
}

pub fn is_question(key: &LedgerKey) -> bool {
    matches!(key, LedgerKey::ContractData(LedgerKeyContractData { key: ScVal::Bytes(bytes), .. })
        if bytes.starts_with(MARK))
}

impl MockAnswer {
    pub fn entry(&self) -> Option<LedgerEntry> {
        let LedgerKey::ContractData(LedgerKeyContractData { contract, key, durability }) = self.question.clone() else {
            return None;
        };
        let data = ContractDataEntry { ext: ExtensionPoint::V0, contract, key, durability, val: self.actions.clone() };
        Some(LedgerEntry { data: LedgerEntryData::ContractData(data), ..Default::default() })
    }
}
