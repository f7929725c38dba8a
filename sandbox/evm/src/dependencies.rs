//! All that a read depended on. While none of it has changed, the same read gives the same result.

use revm::primitives::{Address, B256, U256};
use revm::state::AccountInfo;

use crate::machine::Block;
use crate::state::State;

/// Checking more than this would keep too much memory for what it saves.
const MOST_READS: usize = 128;

#[derive(Clone, PartialEq)]
pub struct AccountSummary {
    balance: U256,
    nonce: u64,
    code_hash: B256,
}

impl From<&AccountInfo> for AccountSummary {
    fn from(info: &AccountInfo) -> Self {
        Self { balance: info.balance, nonce: info.nonce, code_hash: info.code_hash }
    }
}

/// One answer that the state gave revm. revm has no other way to the state.
#[derive(Clone)]
pub enum StateRead {
    Account(Address, Option<AccountSummary>),
    Slot(Address, U256, U256),
}

pub struct Dependencies {
    reads: Vec<StateRead>,
    block: Block,
    has_read_clock: bool,
}

impl Dependencies {
    pub fn new(reads: &[StateRead], block: Block, has_read_clock: bool) -> Option<Self> {
        (reads.len() <= MOST_READS).then(|| Self { reads: reads.to_vec(), block, has_read_clock })
    }

    pub fn are_unchanged(&self, state: &State, block: Block) -> bool {
        let Block { chain, chain_id, .. } = block;
        let is_same_chain = (self.block.chain, self.block.chain_id) == (chain, chain_id);
        let is_same_block = if self.has_read_clock { self.block == block } else { is_same_chain };
        is_same_block
            && self.reads.iter().rev().all(|read| match read {
                StateRead::Account(address, summary) => {
                    *summary == state.account(chain, *address).map(|account| (&account.info).into())
                }
                StateRead::Slot(address, slot, value) => state.stored(chain, *address, *slot) == *value,
            })
    }
}
