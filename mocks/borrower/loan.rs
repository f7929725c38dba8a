//! Works out a loan from a callback's arguments, whose order and meaning every lender chooses for itself.

use soroban_sdk::{Address, Env, Map, TryFromVal, Val, Vec};

/// Where a lender names no fee, a tenth of the loan should cover it.
const GUESSED_FEE_DIVISOR: i128 = 10;

/// The addresses and amounts anywhere among the arguments.
pub struct Mentions {
    pub addresses: Vec<Address>,
    amounts: Vec<i128>,
}

impl Mentions {
    pub fn of(env: &Env, args: &[Val]) -> Self {
        let mut mentions = Mentions { addresses: Vec::new(env), amounts: Vec::new(env) };
        args.iter().for_each(|arg| mentions.add(env, arg));
        mentions
    }

    fn add(&mut self, env: &Env, value: &Val) {
        let amount = i128::try_from_val(env, value).ok();
        let amount = amount.or_else(|| u128::try_from_val(env, value).ok()?.try_into().ok());
        if let Some(amount) = amount.filter(|amount| *amount > 0) {
            self.amounts.push_back(amount);
        } else if let Ok(address) = Address::try_from_val(env, value) {
            if !self.addresses.contains(&address) {
                self.addresses.push_back(address);
            }
        } else if let Ok(items) = Vec::<Val>::try_from_val(env, value) {
            items.iter().for_each(|item| self.add(env, &item));
        } else if let Ok(fields) = Map::<Val, Val>::try_from_val(env, value) {
            fields.values().iter().for_each(|field| self.add(env, &field));
        }
    }

    /// A gain can also hold what was sent since the last loan, or lack what was pulled after it.
    pub fn principal(&self, gain: i128) -> i128 {
        if self.amounts.contains(gain) {
            return gain;
        }
        let Some(greatest) = self.amounts.iter().max() else { return gain.max(0) };
        // No fee is more than half of its loan, so two amounts that are close are the loan and the total.
        self.amounts.iter().filter(|amount| *amount > greatest / 2).min().unwrap_or(greatest)
    }

    /// A lender that checks for an exact sum has named its fee, or the total.
    pub fn fee_on(&self, principal: i128) -> i128 {
        let as_fee = |amount: i128| if amount > principal { amount - principal } else { amount };
        let named = self.amounts.iter().map(as_fee).filter(|fee| *fee < principal).max();
        named.unwrap_or(principal / GUESSED_FEE_DIVISOR + 1)
    }
}
