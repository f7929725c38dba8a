//! A network's settings as the ledger entries that hold them, in both directions.

use crate::Result;
use crate::costs::{CostParams, FEES, RENT, overlay};
use crate::ledger::Ledger;
use crate::network::Network;
use soroban_env_host::xdr::{
    ConfigSettingContractBandwidthV0, ConfigSettingContractComputeV0, ConfigSettingContractEventsV0,
    ConfigSettingContractHistoricalDataV0, ConfigSettingContractLedgerCostExtV0, ConfigSettingContractLedgerCostV0,
    ConfigSettingEntry as Setting, ConfigSettingId, LedgerEntryData, LedgerKey, LedgerKeyConfigSetting,
    StateArchivalSettings,
};

/// Mainnet's.
pub const TRANSACTION_BYTES: u32 = 132_096;

/// Takes whichever settings the ledger holds.
pub fn adopt(network: &mut Network, ledger: &Ledger) -> Result<()> {
    let Network { ttl, limits, costs, .. } = network;
    for config_setting_id in ConfigSettingId::VARIANTS {
        let entry = ledger.get(&LedgerKey::ConfigSetting(LedgerKeyConfigSetting { config_setting_id }));
        let Some(LedgerEntryData::ConfigSetting(setting)) = entry.map(|entry| &entry.value.data) else { continue };
        match setting {
            Setting::ContractMaxSizeBytes(bytes) => limits.code_bytes = (*bytes).into(),
            Setting::ContractDataKeySizeBytes(bytes) => limits.key_bytes = (*bytes).into(),
            Setting::ContractDataEntrySizeBytes(bytes) => limits.entry_bytes = (*bytes).into(),
            Setting::ContractComputeV0(it) => {
                (limits.instructions, limits.memory_bytes) = (it.tx_max_instructions, it.tx_memory_limit.into());
            }
            Setting::ContractLedgerCostV0(it) => {
                limits.disk_read_entries = it.tx_max_disk_read_entries.into();
                limits.disk_read_bytes = it.tx_max_disk_read_bytes.into();
                limits.write_entries = it.tx_max_write_ledger_entries.into();
                limits.write_bytes = it.tx_max_write_bytes.into();
            }
            Setting::ContractLedgerCostExtV0(it) => limits.footprint_entries = it.tx_max_footprint_entries.into(),
            Setting::ContractEventsV0(it) => limits.event_bytes = it.tx_max_contract_events_size_bytes.into(),
            Setting::StateArchival(it) => {
                (ttl.min_persistent, ttl.min_temporary) = (it.min_persistent_ttl, it.min_temporary_ttl);
                ttl.max = it.max_entry_ttl;
            }
            Setting::ContractCostParamsCpuInstructions(given) => {
                overlay(&mut costs.get_or_insert(CostParams::of_host()?).instructions, given);
            }
            Setting::ContractCostParamsMemoryBytes(given) => {
                overlay(&mut costs.get_or_insert(CostParams::of_host()?).memory, given);
            }
            _ => {}
        }
    }
    Ok(())
}

/// A ledger holds one transaction, so its limits are that transaction's.
pub fn describe(network: &Network) -> Result<Vec<Setting>> {
    let (Network { ttl, limits, .. }, costs) = (network, network.cost_params()?);
    let narrow = |limit: i64| u32::try_from(limit).unwrap_or(u32::MAX);
    let [read_entries, read_bytes, write_entries, write_bytes] =
        [limits.disk_read_entries, limits.disk_read_bytes, limits.write_entries, limits.write_bytes].map(narrow);
    Ok(vec![
        Setting::ContractMaxSizeBytes(narrow(limits.code_bytes)),
        Setting::ContractComputeV0(ConfigSettingContractComputeV0 {
            ledger_max_instructions: limits.instructions,
            tx_max_instructions: limits.instructions,
            fee_rate_per_instructions_increment: FEES.fee_per_instruction_increment,
            tx_memory_limit: narrow(limits.memory_bytes),
        }),
        Setting::ContractLedgerCostV0(ConfigSettingContractLedgerCostV0 {
            ledger_max_disk_read_entries: read_entries,
            ledger_max_disk_read_bytes: read_bytes,
            ledger_max_write_ledger_entries: write_entries,
            ledger_max_write_bytes: write_bytes,
            tx_max_disk_read_entries: read_entries,
            tx_max_disk_read_bytes: read_bytes,
            tx_max_write_ledger_entries: write_entries,
            tx_max_write_bytes: write_bytes,
            fee_disk_read_ledger_entry: FEES.fee_per_disk_read_entry,
            fee_write_ledger_entry: FEES.fee_per_write_entry,
            fee_disk_read1_kb: FEES.fee_per_disk_read_1kb,
            soroban_state_target_size_bytes: 1,
            rent_fee1_kb_soroban_state_size_low: RENT.fee_per_rent_1kb,
            rent_fee1_kb_soroban_state_size_high: RENT.fee_per_rent_1kb,
            soroban_state_rent_fee_growth_factor: 0,
        }),
        Setting::ContractHistoricalDataV0(ConfigSettingContractHistoricalDataV0 {
            fee_historical1_kb: FEES.fee_per_historical_1kb,
        }),
        Setting::ContractEventsV0(ConfigSettingContractEventsV0 {
            tx_max_contract_events_size_bytes: narrow(limits.event_bytes),
            fee_contract_events1_kb: FEES.fee_per_contract_event_1kb,
        }),
        Setting::ContractBandwidthV0(ConfigSettingContractBandwidthV0 {
            ledger_max_txs_size_bytes: TRANSACTION_BYTES,
            tx_max_size_bytes: TRANSACTION_BYTES,
            fee_tx_size1_kb: FEES.fee_per_transaction_size_1kb,
        }),
        Setting::ContractCostParamsCpuInstructions(costs.instructions),
        Setting::ContractCostParamsMemoryBytes(costs.memory),
        Setting::ContractDataKeySizeBytes(narrow(limits.key_bytes)),
        Setting::ContractDataEntrySizeBytes(narrow(limits.entry_bytes)),
        Setting::StateArchival(StateArchivalSettings {
            max_entry_ttl: ttl.max,
            min_temporary_ttl: ttl.min_temporary,
            min_persistent_ttl: ttl.min_persistent,
            persistent_rent_rate_denominator: RENT.persistent_rent_rate_denominator,
            temp_rent_rate_denominator: RENT.temporary_rent_rate_denominator,
            ..Default::default()
        }),
        Setting::ContractLedgerCostExtV0(ConfigSettingContractLedgerCostExtV0 {
            tx_max_footprint_entries: narrow(limits.footprint_entries),
            fee_write1_kb: FEES.fee_per_write_1kb,
        }),
    ])
}
