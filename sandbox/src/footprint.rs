//! The ledger as one call sees it: every read is noted, and only the call's signers can authorise.

use crate::ledger::{Entry, Ledger, Unknown, nonce_owner};
use crate::mock_answers::{MockAnswer, is_question};
use crate::request::Request;
use soroban_env_host::HostError;
use soroban_env_host::storage::{EntryWithLiveUntil, SnapshotSource};
use soroban_env_host::xdr::{LedgerKey, ScAddress, ScErrorCode, ScErrorType};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
pub struct Footprint {
    /// Each key once, with what it held. Reads by frames that failed are here too.
    pub reads: Vec<(Rc<LedgerKey>, Option<Entry>)>,
    /// The call did read the first of these. It went on as if that were absent, so the rest are only likely.
    pub unknown: Vec<Rc<LedgerKey>>,
    /// The last address that was asked to authorise and is no signer.
    pub missing_signer: Option<ScAddress>,
}

pub struct FootprintRecorder {
    ledger: Ledger,
    signers: Option<Vec<ScAddress>>,
    /// Whether nonces are real ones, which the ledger keeps.
    enforced: bool,
    answers: Vec<Rc<MockAnswer>>,
    pub footprint: RefCell<Footprint>,
}

impl FootprintRecorder {
    pub fn new(ledger: &Ledger, request: &Request) -> Self {
        let (signers, enforced) = (request.signers.clone(), request.is_enforced());
        Self {
            ledger: ledger.clone(),
            signers,
            enforced,
            answers: request.answers.clone(),
            footprint: RefCell::default(),
        }
    }

    /// An answer is no part of the ledger, so it is not among the reads. A question that has none is an unknown entry.
    fn answer_to(&self, question: &Rc<LedgerKey>) -> Option<EntryWithLiveUntil> {
        let answer = self.answers.iter().find(|answer| answer.question == **question);
        let unknown = &mut self.footprint.borrow_mut().unknown;
        // After an unknown entry it may be a question that the real call never asks.
        if answer.is_none() && unknown.is_empty() {
            unknown.push(question.clone());
        }
        Some((Rc::new(answer?.entry()?), Some(self.ledger.state.clock.sequence)))
    }
}

impl SnapshotSource for FootprintRecorder {
    fn get(&self, key: &Rc<LedgerKey>) -> Result<Option<EntryWithLiveUntil>, HostError> {
        if is_question(key) {
            return Ok(self.answer_to(key));
        }
        let mut footprint = self.footprint.borrow_mut();
        // Recording auth looks up a fresh nonce inside the very `require_auth` that would need a new signature.
        // Failing that lookup gives the network's error at the network's moment, and `try_call` can recover from it.
        if let Some(address) = nonce_owner(key).filter(|_| !self.enforced) {
            if self.signers.as_ref().is_none_or(|signers| signers.contains(address)) {
                footprint.reads.push((key.clone(), None));
                return Ok(None);
            }
            footprint.missing_signer = Some(address.clone());
            return Err((ScErrorType::Auth, ScErrorCode::InvalidAction).into());
        }
        match self.ledger.lookup(key) {
            Ok(entry) => {
                if !footprint.reads.iter().any(|(read, _)| read == key) {
                    footprint.reads.push((key.clone(), entry.cloned()));
                }
                Ok(entry.map(|entry| (entry.value.clone(), entry.live_until)))
            }
            Err(Unknown) => {
                if !footprint.unknown.contains(key) {
                    footprint.unknown.push(key.clone());
                }
                Ok(None)
            }
        }
    }
}
