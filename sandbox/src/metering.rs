//! What a call would cost on the network. The fast path leaves out the decoding of a transaction and its entries, and
//! the parsing of restored code, so a call whose cost is asked for runs again through the host's own simulation.

use crate::Result;
use crate::binding::napi;
use crate::costs::{FEES, RENT};
use crate::effects::xdr_size;
use crate::footprint::FootprintRecorder;
use crate::ledger::{Ledger, State};
use crate::network::Network;
use crate::request::Request;
use crate::simulation::{auth_mode, run};
use soroban_env_host::HostError;
use soroban_env_host::e2e_invoke::extract_rent_changes;
use soroban_env_host::fees::{TransactionResources, compute_rent_fee, compute_transaction_resource_fee};
use soroban_env_host::storage::{EntryWithLiveUntil, SnapshotSource};
use soroban_env_host::xdr::LedgerKey;
use std::collections::HashMap;
use std::rc::Rc;

/// An envelope with time bounds and one signature, around its operation and resources.
const ENVELOPE_BYTES: u32 = 200;

/// The state before each call that has been committed in this case, and before each failure that may need explaining.
#[derive(Default)]
pub struct History {
    states: Vec<State>,
    first_serial: u64,
    /// Those that outlive their case.
    kept: HashMap<u64, State>,
    /// Those of the steps that later cases begin with. They are dropped together.
    pub held: HashMap<u64, State>,
}

impl History {
    pub fn next_serial(&self) -> u64 {
        self.first_serial + self.states.len() as u64
    }

    pub fn push(&mut self, state: State) {
        self.states.push(state);
    }

    pub fn before(&self, serial: u64) -> Option<State> {
        let of_this_case = serial.checked_sub(self.first_serial).and_then(|at| self.states.get(at as usize));
        of_this_case.or_else(|| self.kept.get(&serial)).or_else(|| self.held.get(&serial)).cloned()
    }

    pub fn keep(&mut self, serial: u64) {
        self.kept.extend(self.before(serial).map(|state| (serial, state)));
    }

    pub fn hold(&mut self, serial: u64) {
        self.held.extend(self.before(serial).map(|state| (serial, state)));
    }

    pub fn clear(&mut self) {
        self.first_serial = self.next_serial();
        self.states.clear();
    }
}

#[napi(object)]
pub struct Cost {
    pub instructions: f64,
    pub memory_bytes: f64,
    /// In stroops, with the rent.
    pub fee: f64,
    pub rent_fee: f64,
}

/// Rent up to an unknown TTL would be for centuries, so such an entry is taken to have the longest.
struct Bounded(FootprintRecorder, u32);

impl SnapshotSource for Bounded {
    fn get(&self, key: &Rc<LedgerKey>) -> Result<Option<EntryWithLiveUntil>, HostError> {
        Ok(self.0.get(key)?.map(|(entry, live_until)| (entry, live_until.map(|last| last.min(self.1)))))
    }
}

pub fn meter(ledger: &Ledger, network: &Network, request: &Request) -> Result<Option<Cost>> {
    let latest = ledger.state.clock.sequence + network.ttl.max - 1;
    let (budget, snapshot) = (network.budget()?, Rc::new(Bounded(FootprintRecorder::new(ledger, request), latest)));
    let outcome = run(&budget, ledger, network, request, auth_mode(request), snapshot);
    let Some(outcome) = outcome.ok().filter(|it| it.invoke_result.is_ok()) else { return Ok(None) };
    let (resources, footprint) = (&outcome.resources, &outcome.resources.footprint);
    let is_classic = |key: &&LedgerKey| matches!(key, LedgerKey::Account(_) | LedgerKey::Trustline(_));
    let classic = footprint.read_only.iter().chain(&footprint.read_write).filter(is_classic).count();
    let auth_bytes = outcome.auth.iter().map(xdr_size).sum::<Result<u32>>()?;
    let used = TransactionResources {
        instructions: resources.instructions,
        disk_read_entries: (classic + outcome.restored_rw_entry_indices.len()) as u32,
        write_entries: footprint.read_write.len() as u32,
        disk_read_bytes: resources.disk_read_bytes,
        write_bytes: resources.write_bytes,
        contract_events_size_bytes: outcome.contract_events_and_return_value_size,
        transaction_size_bytes: ENVELOPE_BYTES + xdr_size(&request.function)? + xdr_size(resources)? + auth_bytes,
    };
    let (fixed, refundable) = compute_transaction_resource_fee(&used, &FEES);
    let rent = compute_rent_fee(&extract_rent_changes(&outcome.ledger_changes), &RENT, ledger.state.clock.sequence);
    Ok(Some(Cost {
        instructions: resources.instructions.into(),
        memory_bytes: budget.get_mem_bytes_consumed()? as f64,
        fee: (fixed + refundable + rent) as f64,
        rent_fee: rent as f64,
    }))
}
