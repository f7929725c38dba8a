//! The part of a Soroban transaction that needs the host. engine/services/rpc has the rest.

pub mod apply;
pub mod preflight;

use crate::costs::FEES;
use soroban_env_host::fees::{TransactionResources, compute_transaction_resource_fee};
use soroban_env_host::xdr::{LedgerKey, SorobanTransactionData, SorobanTransactionDataExt};

/// The places, among the keys to be written, of those to restore first.
fn restored_indices(data: &SorobanTransactionData) -> &[u32] {
    match &data.ext {
        SorobanTransactionDataExt::V0 => &[],
        SorobanTransactionDataExt::V1(ext) => &ext.archived_soroban_entries,
    }
}

fn is_classic(key: &LedgerKey) -> bool {
    !matches!(key, LedgerKey::ContractData(_) | LedgerKey::ContractCode(_))
}

/// The fee for what a transaction declares, and the refundable fee for its events.
pub fn resource_fee(data: &SorobanTransactionData, bytes: u32, event_bytes: u32) -> (i64, i64) {
    let (declared, footprint) = (&data.resources, &data.resources.footprint);
    let classic = footprint.read_only.iter().chain(&footprint.read_write).filter(|key| is_classic(key)).count();
    let resources = TransactionResources {
        instructions: declared.instructions,
        disk_read_entries: (classic + restored_indices(data).len()) as u32,
        write_entries: footprint.read_write.len() as u32,
        disk_read_bytes: declared.disk_read_bytes,
        write_bytes: declared.write_bytes,
        contract_events_size_bytes: event_bytes,
        transaction_size_bytes: bytes,
    };
    compute_transaction_resource_fee(&resources, &FEES)
}
