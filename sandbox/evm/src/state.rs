//! The accounts of every chain in a world. The maps are persistent, so a checkpoint is a copy in constant time.

use std::borrow::Cow;
use std::convert::Infallible;
use std::rc::Rc;

use revm::Database;
use revm::bytecode::Bytecode;
use revm::primitives::{Address, B256, U256, keccak256};
use revm::state::AccountInfo;
use rpds::RedBlackTreeMap;

use crate::dependencies::StateRead;
use crate::remote;

/// A slot that is not zero, or that hides a forked network's.
#[derive(Clone)]
pub struct Stored {
    pub value: U256,
    /// How the contract worked out the slot's number. See `Preimages::path_to`.
    pub path: Rc<[u8]>,
}

#[derive(Clone, Default)]
pub struct Account {
    pub info: AccountInfo,
    pub storage: RedBlackTreeMap<U256, Stored>,
    /// Whether the slots that `storage` lacks are a forked network's.
    pub is_remote: bool,
}

impl Account {
    pub fn code(&self) -> &[u8] {
        self.info.code.as_ref().map_or(&[], Bytecode::original_byte_slice)
    }

    pub fn store(&mut self, slot: U256, stored: Stored) {
        if stored.value.is_zero() && !self.is_remote {
            self.storage.remove_mut(&slot);
        } else {
            self.storage.insert_mut(slot, stored);
        }
    }
}

#[derive(Clone, Default)]
pub struct State {
    /// By the chain's place in the world, and the address.
    pub accounts: RedBlackTreeMap<(u32, Address), Account>,
    /// Whether the accounts that the first chain lacks are a forked network's.
    pub is_fork: bool,
}

impl State {
    fn is_forked(&self, chain: u32) -> bool {
        self.is_fork && chain == 0
    }

    pub fn account(&self, chain: u32, address: Address) -> Option<Cow<'_, Account>> {
        if let Some(own) = self.accounts.get(&(chain, address)) {
            return Some(Cow::Borrowed(own));
        }
        let info = self.is_forked(chain).then(|| remote::account(address)).filter(|info| !info.is_empty())?;
        // Only a contract has storage.
        Some(Cow::Owned(Account { is_remote: !info.is_empty_code_hash(), info, storage: RedBlackTreeMap::new() }))
    }

    pub fn account_or_empty(&self, chain: u32, address: Address) -> Account {
        self.account(chain, address).map(Cow::into_owned).unwrap_or_default()
    }

    pub fn stored(&self, chain: u32, address: Address, slot: U256) -> U256 {
        let Some(account) = self.account(chain, address) else { return U256::ZERO };
        match account.storage.get(&slot) {
            Some(stored) => stored.value,
            None if account.is_remote => remote::slot(address, slot),
            None => U256::ZERO,
        }
    }

    /// An empty account is removed, as EIP-161 has it, unless the network's would then show again.
    pub fn put(&mut self, chain: u32, address: Address, account: Account) {
        if account.info.is_empty() && !self.is_forked(chain) {
            self.accounts.remove_mut(&(chain, address));
        } else {
            self.accounts.insert_mut((chain, address), account);
        }
    }

    pub fn edit(&mut self, chain: u32, address: Address, change: impl FnOnce(&mut Account)) {
        let mut account = self.account_or_empty(chain, address);
        change(&mut account);
        self.put(chain, address, account);
    }
}

/// One chain of the state, as revm reads it.
#[derive(Default)]
pub struct ChainView {
    pub state: State,
    pub chain: u32,
    /// The sender of a deployment, and the nonce that it is to have for it.
    pub deployer: Option<(Address, u64)>,
    /// What the present transaction has been told.
    pub reads: Vec<StateRead>,
}

/// Stands in for what a real block would have at random. It is the same in every run.
pub fn block_digest(purpose: &str, chain: u32, number: u64) -> B256 {
    keccak256([purpose.as_bytes(), &chain.to_be_bytes(), &number.to_be_bytes()].concat())
}

impl Database for ChainView {
    type Error = Infallible;

    fn basic(&mut self, address: Address) -> Result<Option<AccountInfo>, Infallible> {
        let info = self.state.account(self.chain, address).map(|account| account.info.clone());
        self.reads.push(StateRead::Account(address, info.as_ref().map(Into::into)));
        Ok(match self.deployer {
            Some((deployer, nonce)) if deployer == address => Some(info.unwrap_or_default().with_nonce(nonce)),
            _ => info,
        })
    }

    fn code_by_hash(&mut self, _: B256) -> Result<Bytecode, Infallible> {
        unreachable!("every account carries its code")
    }

    fn storage(&mut self, address: Address, slot: U256) -> Result<U256, Infallible> {
        let value = self.state.stored(self.chain, address, slot);
        self.reads.push(StateRead::Slot(address, slot, value));
        Ok(value)
    }

    fn block_hash(&mut self, number: u64) -> Result<B256, Infallible> {
        Ok(block_digest("hash", self.chain, number))
    }
}
