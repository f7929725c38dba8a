//! One call, as engine/chains/soroban/sandbox/request.ts writes it.

use crate::Result;
use crate::mock_answers::MockAnswer;
use soroban_env_host::DEFAULT_XDR_RW_LIMITS;
use soroban_env_host::xdr::{
    AccountId, HostFunction, LedgerKey, Limited, ReadXdr, ScAddress, ScVal, SorobanAuthorizationEntry, VecM,
};
use std::rc::Rc;

pub enum Auth {
    /// Signers pass with no signature.
    Recorded,
    /// As `Recorded`, but a call that asks a signer for anything is not kept. The response says what to sign.
    Draft,
    /// Only these entries authorise.
    Enforced {
        entries: Vec<SorobanAuthorizationEntry>,
        /// Whether a call that asks a signer for more is dropped, so that it can be sent again with more entries.
        provisional: bool,
    },
}

pub struct Request {
    /// Whether a successful call changes the ledger. One that does not is a read.
    pub commit: bool,
    /// Whether the response carries the call tree.
    pub trace: bool,
    /// The transaction's source account, which signs by submitting it.
    pub source: AccountId,
    /// Who else signs. `None` is everyone.
    pub signers: Option<Vec<ScAddress>>,
    pub auth: Auth,
    pub function: HostFunction,
    /// They fill the rest of the request.
    pub answers: Vec<Rc<MockAnswer>>,
}

impl Request {
    pub fn is_enforced(&self) -> bool {
        matches!(self.auth, Auth::Enforced { .. })
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let input = &mut Limited::new(bytes, DEFAULT_XDR_RW_LIMITS);
        let mut request = Request {
            commit: bool::read_xdr(input)?,
            trace: bool::read_xdr(input)?,
            source: match ScAddress::read_xdr(input)? {
                ScAddress::Account(account) => account,
                other => return Err(format!("{other} is no account, so it cannot submit a transaction").into()),
            },
            signers: Option::<VecM<ScAddress>>::read_xdr(input)?.map(Vec::from),
            auth: match u32::read_xdr(input)? {
                0 => Auth::Recorded,
                1 => Auth::Draft,
                kind => Auth::Enforced { entries: <VecM<_>>::read_xdr(input)?.into(), provisional: kind == 2 },
            },
            function: HostFunction::read_xdr(input)?,
            answers: Vec::new(),
        };
        while !input.inner.is_empty() {
            let question = LedgerKey::read_xdr(input)?;
            let mut actions = ScVal::read_xdr(input)?;
            sort_maps(&mut actions);
            request.answers.push(Rc::new(MockAnswer { question, actions }));
        }
        match &mut request.function {
            HostFunction::InvokeContract(call) => call.args.iter_mut().for_each(sort_maps),
            HostFunction::CreateContractV2(creation) => creation.constructor_args.iter_mut().for_each(sort_maps),
            _ => {}
        }
        Ok(request)
    }
}

/// The host takes only maps in its own key order, which is best not written a second time in TypeScript.
pub fn sort_maps(value: &mut ScVal) {
    match value {
        ScVal::Vec(Some(items)) => items.0.iter_mut().for_each(sort_maps),
        ScVal::Map(Some(map)) => {
            for entry in map.0.iter_mut() {
                sort_maps(&mut entry.key);
                sort_maps(&mut entry.val);
            }
            map.0.iter_mut().into_slice().sort_by(|left, right| left.key.cmp(&right.key));
        }
        _ => {}
    }
}
