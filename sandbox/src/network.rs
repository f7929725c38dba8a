//! The settings of the network that calls run under.

use crate::Result;
use crate::binding::napi;
use crate::costs::CostParams;
use crate::ledger::Clock;
use soroban_env_host::budget::Budget;
use soroban_env_host::{LedgerInfo, meta};

pub const PROTOCOL: u32 = meta::INTERFACE_VERSION.protocol;
const BASE_RESERVE: u32 = 5_000_000;

/// In ledgers.
#[napi(object)]
#[derive(Clone, Default)]
pub struct TtlSettings {
    pub min_persistent: u32,
    pub min_temporary: u32,
    pub max: u32,
}

/// What one transaction may use.
#[napi(object)]
#[derive(Clone, Default)]
pub struct ResourceLimits {
    pub instructions: i64,
    pub memory_bytes: i64,
    pub disk_read_entries: i64,
    pub disk_read_bytes: i64,
    pub write_entries: i64,
    pub write_bytes: i64,
    pub footprint_entries: i64,
    pub event_bytes: i64,
    pub key_bytes: i64,
    pub entry_bytes: i64,
    pub code_bytes: i64,
}

#[derive(Default)]
pub struct Network {
    pub id: [u8; 32],
    pub ttl: TtlSettings,
    pub limits: ResourceLimits,
    /// Without any, the host's own apply.
    pub costs: Option<CostParams>,
}

impl Network {
    pub fn cost_params(&self) -> Result<CostParams> {
        self.costs.clone().map_or_else(CostParams::of_host, Ok)
    }

    pub fn budget(&self) -> Result<Budget> {
        self.costs.as_ref().map_or_else(|| Ok(Budget::default()), CostParams::budget)
    }

    pub fn ledger_info(&self, clock: Clock) -> LedgerInfo {
        LedgerInfo {
            protocol_version: PROTOCOL,
            sequence_number: clock.sequence,
            timestamp: clock.timestamp,
            network_id: self.id,
            base_reserve: BASE_RESERVE,
            min_temp_entry_ttl: self.ttl.min_temporary,
            min_persistent_entry_ttl: self.ttl.min_persistent,
            max_entry_ttl: self.ttl.max,
        }
    }

    pub fn restored_live_until(&self, clock: Clock) -> u32 {
        clock.sequence + self.ttl.min_persistent - 1
    }
}
