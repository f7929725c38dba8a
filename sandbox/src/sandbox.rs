//! One ledger and the calls made on it.

use crate::Result;
use crate::call_graph::Reach;
use crate::call_tree::{CallTree, Frame};
use crate::config_entries;
use crate::coverage::fingerprint;
use crate::coverage::journal::{Journal, Noted};
use crate::effects::Effects;
use crate::execution::{Environment, Execution, Needs, execute};
use crate::failure::{Failure, needs_diagnostics};
use crate::ledger::{Entry, Executable, Ledger, nonce_owner};
use crate::metering::History;
use crate::network::Network;
use crate::parsed_code::ParsedCode;
use crate::read_cache::Reply;
use crate::request::{Auth, Request};
use crate::response::{respond, to_sign, unknown_entries, unmet_auth};
use soroban_env_host::budget::Budget;
use soroban_env_host::xdr::{
    ContractCodeEntry, Hash, HostFunction, LedgerEntryData, LedgerKey, LedgerKeyContractCode, ScAddress, ScError,
    ScSymbol,
};
use std::collections::BTreeMap;
use std::rc::Rc;

const NO_SUBSTITUTES: &str = "no set of substitutes was begun";

pub struct Sandbox {
    pub ledger: Ledger,
    pub network: Network,
    pub history: History,
    pub journal: Journal,
    /// What calls run on: the originals, or those with substitutes among them. The other set waits in `idle`.
    pub code: ParsedCode,
    idle: Option<ParsedCode>,
    uses_substitutes: bool,
    /// Every code that either set has parsed.
    admitted: BTreeMap<Hash, ContractCodeEntry>,
    pub budget: Budget,
    /// Off, every read runs and every call has diagnostics and a PRNG. The answers are the same.
    shortcuts: bool,
}

impl Sandbox {
    pub fn new(shortcuts: bool) -> Result<Self> {
        let (ledger, network) = (Ledger::default(), Network::default());
        let (history, journal, budget) = (History::default(), Journal::default(), Budget::default());
        let (code, idle, admitted) = (ParsedCode::new()?, None, BTreeMap::new());
        Ok(Self { ledger, network, history, journal, code, idle, uses_substitutes: false, admitted, budget, shortcuts })
    }

    /// Goes back to the originals, and begins a new set of substitutes.
    pub fn clear_substitutes(&mut self) -> Result<()> {
        self.use_substitutes(false)?;
        self.idle = Some(ParsedCode::new()?);
        Ok(())
    }

    /// It comes between `clear_substitutes` and their first use. The ledger keeps the original.
    pub fn add_substitute(&mut self, hash: Hash, wasm: &[u8]) -> Result<()> {
        self.idle.as_mut().ok_or(NO_SUBSTITUTES)?.substitutes.insert(hash, wasm.to_vec());
        Ok(())
    }

    pub fn use_substitutes(&mut self, are_used: bool) -> Result<()> {
        if are_used == self.uses_substitutes {
            return Ok(());
        }
        let other = self.idle.as_mut().ok_or(NO_SUBSTITUTES)?;
        other.tracer.budget = self.code.tracer.budget.clone();
        std::mem::swap(&mut self.code, other);
        self.uses_substitutes = are_used;
        for entry in self.admitted.values() {
            if !self.code.modules.has_seen(&entry.hash) {
                self.code.admit(entry)?;
            }
        }
        Ok(())
    }

    pub fn invoke(&mut self, bytes: &[u8]) -> Result<Rc<[u8]>> {
        if let Some(Reply { response, path }) = self.code.reads.get(bytes, &self.ledger) {
            self.note(bytes, path, false, || None);
            return Ok(response);
        }
        let request = Request::parse(bytes)?;
        let reach = match &request.function {
            HostFunction::InvokeContract(call) => self.reach(&call.contract_address, &call.function_name),
            _ => Reach::ANYTHING,
        };
        // Most drafts are thrown away.
        let involves_others = reach.calls && !matches!(request.auth, Auth::Draft);
        let diagnostics = request.trace || involves_others || request.is_enforced() || !self.shortcuts;
        let prng = diagnostics || reach.calls || reach.volatile || reach.requires_auth;
        let mut execution = self.execute(&request, Needs { diagnostics, prng })?;
        if !execution.footprint.unknown.is_empty() {
            return Ok(unknown_entries(&execution.footprint.unknown)?.into());
        }
        // Loaded code is parsed when it is first run, and that is not the call's cost.
        let mut entries_read = execution.footprint.reads.iter().filter_map(|(_, entry)| entry.as_ref());
        if self.ledger.has_base() && entries_read.any(|entry| self.admit(entry)) {
            return self.invoke(bytes);
        }
        if let Some(response) = self.ask_for_signatures(&request, &execution)? {
            return Ok(response.into());
        }
        if needs_diagnostics(&execution, &request) {
            execution = self.execute(&request, Needs { diagnostics: true, prng: true })?;
        }
        let failure = Failure::of(&execution, &request, &self.network.limits);
        let path = fingerprint::path(&request, &execution);
        let exhausted = matches!(execution.result, Err(ScError::Budget(_)));
        self.note(bytes, path, exhausted, || {
            let kept = execution.effects.as_ref().filter(|_| failure.is_none());
            let shapes = |effects: &Effects| fingerprint::shapes(&request, &execution.footprint, &effects.changes);
            request.commit.then(|| kept.map_or(Vec::new(), shapes))
        });
        let serial = self.history.next_serial();
        if let (Some(effects), None) = (&execution.effects, &failure) {
            self.history.push(self.ledger.state.clone());
            for (key, nonce) in &effects.nonces {
                self.ledger.write(key.clone(), nonce.clone());
            }
            for change in &effects.changes {
                if let Some(entry) = &change.after {
                    self.admit(entry);
                }
                self.ledger.write(change.key.clone(), change.after.clone());
            }
            self.ledger.state.clock.position += 1;
        }
        let response: Rc<[u8]> = respond(&request, &execution, failure.as_ref(), &self.ledger, serial)?.into();
        if !request.commit {
            self.code.reads.misses += 1;
            if self.shortcuts && self.is_well_within_budget(&execution) {
                let volatile = self.is_volatile(reach, &execution);
                let reply = Reply { response: response.clone(), path };
                self.code.reads.put(bytes, reply, execution.footprint, self.ledger.state.clock, volatile);
            }
        }
        Ok(response)
    }

    /// Parses the code in an entry, and says whether it was new. The host reports on code that it cannot parse.
    pub fn admit(&mut self, entry: &Entry) -> bool {
        let LedgerEntryData::ContractCode(code) = &entry.value.data else { return false };
        let is_new = !self.code.modules.has_seen(&code.hash);
        if is_new && self.code.admit(code).is_ok() {
            self.admitted.insert(code.hash.clone(), code.clone());
        }
        is_new
    }

    pub fn chart(&mut self, hash: &Hash) -> Result<String> {
        let key = LedgerKey::ContractCode(LedgerKeyContractCode { hash: hash.clone() });
        if let Some(entry) = self.ledger.get(&key).cloned() {
            self.admit(&entry);
        }
        self.code.tracer.chart(hash)
    }

    pub fn adopt_settings(&mut self) -> Result<()> {
        config_entries::adopt(&mut self.network, &self.ledger)?;
        (self.budget, self.code.tracer.budget) = (self.network.budget()?, self.network.budget()?);
        self.code.reads.clear();
        Ok(())
    }

    /// It must come before the call's changes do.
    fn note(&mut self, request: &[u8], path: u32, exhausted: bool, shapes: impl FnOnce() -> Option<Vec<u32>>) {
        let noted =
            |shapes| Noted { request: request.to_vec(), state: self.ledger.state.clone(), path, exhausted, shapes };
        if let Some(last) = self.journal.watches.last_mut() {
            *last = Some(noted(None));
        }
        if self.journal.has_room() {
            self.journal.calls.push(noted(shapes()));
        }
    }

    fn ask_for_signatures(&self, request: &Request, execution: &Execution) -> Result<Option<Vec<u8>>> {
        match &request.auth {
            Auth::Draft => {
                let asked = execution.footprint.reads.iter().any(|(key, _)| nonce_owner(key).is_some())
                    || execution.effects.as_ref().is_some_and(|effects| !effects.auth.is_empty());
                asked.then(|| to_sign(request, execution, &self.ledger)).transpose()
            }
            Auth::Enforced { provisional: true, .. } => {
                let signers = request.signers.as_deref().unwrap_or_default();
                let root = execution.call_tree.as_ref().and_then(|tree| tree.roots.last());
                root.and_then(|root| root.path_to_unmet(signers)).map(|path| unmet_auth(&path)).transpose()
            }
            _ => Ok(None),
        }
    }

    fn execute(&mut self, request: &Request, needs: Needs) -> Result<Execution> {
        let Self { ledger, network, code, budget, .. } = self;
        execute(Environment { ledger, network, modules: &mut code.modules, budget }, request, needs)
    }

    fn reach(&self, contract: &ScAddress, function: &ScSymbol) -> Reach {
        match self.ledger.executable(contract) {
            Some(Executable::Wasm(hash)) => self.code.modules.reach(&hash, function).unwrap_or(Reach::ANYTHING),
            Some(Executable::StellarAsset) => Reach::of_stellar_asset(function),
            None => Reach::ANYTHING,
        }
    }

    fn is_volatile(&self, reach: Reach, execution: &Execution) -> bool {
        let is_steady = |frame: &Frame| !self.reach(&frame.contract, &frame.function).volatile;
        let is_steady_throughout =
            |tree: &CallTree| tree.is_whole && tree.roots.iter().all(|root| root.all(&is_steady));
        reach.volatile || (reach.calls && !execution.call_tree.as_ref().is_some_and(is_steady_throughout))
    }

    /// A read costs a little more when a TTL is due for extending, which could tip one that is near a limit.
    fn is_well_within_budget(&self, execution: &Execution) -> bool {
        let limits = &self.network.limits;
        execution.instructions < limits.instructions as u64 / 2
            && execution.memory_bytes < limits.memory_bytes as u64 / 2
    }
}
