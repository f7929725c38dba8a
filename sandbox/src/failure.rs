//! Says what kind of failure a call ended in, and where it began.

use crate::call_tree::Frame;
use crate::execution::Execution;
use crate::ledger::instance_owner;
use crate::network::ResourceLimits;
use crate::request::Request;
use soroban_env_host::xdr::{HostFunction, ScAddress, ScError, ScErrorCode, ScSymbol};

#[derive(Clone, Copy, PartialEq)]
pub enum FailureKind {
    ContractError = 1,
    Unauthorized = 2,
    Panic = 3,
    OverLimit = 4,
}

pub struct Failure {
    pub kind: FailureKind,
    pub error: ScError,
    pub origin: Option<(ScAddress, ScSymbol)>,
    pub message: String,
    pub missing_signer: Option<ScAddress>,
}

fn kind_of(error: &ScError, request: &Request) -> FailureKind {
    match error {
        ScError::Contract(_) => FailureKind::ContractError,
        // The other auth errors are the contract's own doing, such as asking for one signature twice in a frame.
        ScError::Auth(ScErrorCode::InvalidAction) => FailureKind::Unauthorized,
        // A used nonce, or an expiry that is past or too far off.
        ScError::Auth(ScErrorCode::ExistingValue | ScErrorCode::InvalidInput) if request.is_enforced() => {
            FailureKind::Unauthorized
        }
        ScError::Budget(ScErrorCode::ExceededLimit) => FailureKind::OverLimit,
        _ => FailureKind::Panic,
    }
}

/// Whether the call must run again with diagnostics before its failure can be explained. A refusal by the only
/// contract involved explains itself.
pub fn needs_diagnostics(execution: &Execution, request: &Request) -> bool {
    let Err(error) = &execution.result else { return false };
    let contracts = execution.footprint.reads.iter().filter_map(|(key, _)| instance_owner(key)).count();
    let alone = contracts == 1 && matches!(request.function, HostFunction::InvokeContract(_));
    execution.call_tree.is_none() && (!alone || kind_of(error, request) == FailureKind::Panic)
}

impl Failure {
    pub fn of(execution: &Execution, request: &Request, limits: &ResourceLimits) -> Option<Failure> {
        let called = match &request.function {
            HostFunction::InvokeContract(call) => Some((call.contract_address.clone(), call.function_name.clone())),
            _ => None,
        };
        let Err(error) = &execution.result else {
            let message = execution.effects.as_ref()?.ledger_use.first_excess(limits)?;
            let error = ScError::Budget(ScErrorCode::ExceededLimit);
            return Some(Failure {
                kind: FailureKind::OverLimit,
                error,
                origin: called,
                message,
                missing_signer: None,
            });
        };
        let root =
            execution.call_tree.as_ref().and_then(|tree| tree.roots.last()).filter(|root| root.returned.is_none());
        let frame = root.and_then(|root| root.failing_path().last());
        let first_error = frame.and_then(|frame| frame.error.as_ref());
        // The host turns a constructor's failure into an error of its own, which would make every refusal a trap.
        let error = match (error, first_error) {
            (ScError::Context(ScErrorCode::InvalidAction), Some((cause, _))) => cause,
            _ => error,
        };
        // The caller of an account sees one error, whatever the account or its policy said.
        let in_auth_check = root.is_some_and(|root| root.failing_path().any(Frame::is_auth_check));
        let kind = match kind_of(error, request) {
            FailureKind::OverLimit => FailureKind::OverLimit,
            _ if in_auth_check => FailureKind::Unauthorized,
            kind => kind,
        };
        let error = first_error.filter(|_| in_auth_check && kind != FailureKind::OverLimit).map_or(error, |it| &it.0);
        let message = match kind {
            FailureKind::Unauthorized if request.is_enforced() => {
                first_error.map(|it| it.1.clone()).unwrap_or_default()
            }
            FailureKind::ContractError | FailureKind::Unauthorized => String::new(),
            FailureKind::OverLimit if execution.memory_bytes > limits.memory_bytes as u64 => {
                format!("more than {} bytes of memory", limits.memory_bytes)
            }
            // The interpreter stops when the next block's fuel is lacking, which is just short of the limit.
            FailureKind::OverLimit if execution.instructions > limits.instructions as u64 / 100 * 99 => {
                format!("more than {} instructions", limits.instructions)
            }
            FailureKind::OverLimit => "more memory or stack than the host allows".to_owned(),
            FailureKind::Panic => match first_error {
                Some((_, message)) => message.clone(),
                None => execution.call_tree.as_ref().and_then(|tree| tree.host_error.clone()).unwrap_or_default(),
            },
        };
        // A budget is spent by the whole call, so the frame in which it happened to run out is not to blame.
        let blamed = frame.filter(|_| kind != FailureKind::OverLimit);
        let missing_signer = execution.footprint.missing_signer.as_ref().or(frame.and_then(|it| it.unmet.as_ref()));
        Some(Failure {
            kind,
            error: error.clone(),
            origin: blamed.map(|frame| (frame.contract.clone(), frame.function.clone())).or(called),
            message,
            missing_signer: missing_signer.cloned().filter(|_| kind == FailureKind::Unauthorized),
        })
    }
}
