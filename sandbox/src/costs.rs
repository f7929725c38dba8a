//! What the network charges: in instructions and memory for each of the host's operations, and in stroops.

use crate::Result;
use soroban_env_host::budget::Budget;
use soroban_env_host::fees::{FeeConfiguration, RentFeeConfiguration};
use soroban_env_host::xdr::{ContractCostParamEntry, ContractCostParams, ContractCostType, ExtensionPoint};

/// Mainnet's rates of July 2026, as soroban-sdk 28 gives them.
pub const FEES: FeeConfiguration = FeeConfiguration {
    fee_per_instruction_increment: 7,
    fee_per_disk_read_entry: 1563,
    fee_per_write_entry: 2500,
    fee_per_disk_read_1kb: 447,
    fee_per_write_1kb: 875,
    fee_per_historical_1kb: 4059,
    fee_per_contract_event_1kb: 5000,
    fee_per_transaction_size_1kb: 406,
};
pub const RENT: RentFeeConfiguration = RentFeeConfiguration {
    fee_per_write_1kb: FEES.fee_per_write_1kb,
    fee_per_rent_1kb: 12_000,
    fee_per_write_entry: FEES.fee_per_write_entry,
    persistent_rent_rate_denominator: 1215,
    temporary_rent_rate_denominator: 2430,
};

/// A linear term is stored times this.
const LINEAR_SCALE: u64 = 128;

#[derive(Clone)]
pub struct CostParams {
    pub instructions: ContractCostParams,
    pub memory: ContractCostParams,
}

impl CostParams {
    /// The host keeps its own private, so they are found by charging for each operation.
    pub fn of_host() -> Result<Self> {
        let budget = Budget::default();
        let (mut instructions, mut memory) = (Vec::new(), Vec::new());
        for cost in ContractCostType::VARIANTS {
            let is_linear = budget.get_tracker(cost)?.inputs.is_some();
            let charge = |input: u64| -> Result<[i64; 2]> {
                budget.reset_unlimited()?;
                budget.charge(cost, is_linear.then_some(input))?;
                Ok([budget.get_cpu_insns_consumed()? as i64, budget.get_mem_bytes_consumed()? as i64])
            };
            let (least, more) = (charge(0)?, charge(LINEAR_SCALE)?);
            for (params, at) in [(&mut instructions, 0), (&mut memory, 1)] {
                let (const_term, linear_term) = (least[at], more[at] - least[at]);
                params.push(ContractCostParamEntry { ext: ExtensionPoint::V0, const_term, linear_term });
            }
        }
        let [instructions, memory] = [instructions, memory].map(ContractCostParams::try_from);
        Ok(Self { instructions: instructions?, memory: memory? })
    }

    pub fn budget(&self) -> Result<Budget> {
        Ok(Budget::try_from_configs(u64::MAX, u64::MAX, self.instructions.clone(), self.memory.clone())?)
    }
}

/// A network of another protocol has more or fewer kinds of operation. Those that it lacks keep their cost.
pub fn overlay(params: &mut ContractCostParams, given: &ContractCostParams) {
    params.0.iter_mut().zip(given.iter()).for_each(|(param, given)| *param = given.clone());
}
