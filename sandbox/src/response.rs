//! The answer to a call, as engine/chains/soroban/sandbox/response.ts reads it. Every part is XDR.

use crate::Result;
use crate::call_tree::Frame;
use crate::effects::{Change, Effects};
use crate::execution::Execution;
use crate::failure::Failure;
use crate::ledger::{Entry, Executable, Ledger, instance_owner};
use crate::request::Request;
use soroban_env_host::xdr::{
    BytesM, ContractEventBody, LedgerEntryData, LedgerKey, Limited, Limits, ScAddress, ScVal,
    SorobanAuthorizedFunction, SorobanAuthorizedInvocation, WriteXdr,
};
use std::rc::Rc;

const SUCCESS: u32 = 0;
const UNKNOWN_ENTRIES: u32 = 5;
const TO_SIGN: u32 = 6;
const UNMET_AUTH: u32 = 7;

pub struct Writer(pub Limited<Vec<u8>>);

impl Writer {
    pub fn new() -> Self {
        Self(Limited::new(Vec::with_capacity(2048), Limits::none()))
    }

    pub fn put(&mut self, value: &impl WriteXdr) -> Result<()> {
        Ok(value.write_xdr(&mut self.0)?)
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.put(&<BytesM>::try_from(bytes.as_ref())?)
    }

    pub fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T) -> Result<()>) -> Result<()> {
        self.put(&(items.len() as u32))?;
        items.iter().try_for_each(|item| write(self, item))
    }

    pub fn optional<T>(&mut self, item: Option<T>, write: impl FnOnce(&mut Self, T) -> Result<()>) -> Result<()> {
        self.put(&item.is_some())?;
        item.map_or(Ok(()), |item| write(self, item))
    }
}

pub fn unknown_entries(keys: &[Rc<LedgerKey>]) -> Result<Vec<u8>> {
    let mut out = Writer::new();
    out.put(&UNKNOWN_ENTRIES)?;
    out.list(keys, |out, key| out.bytes(key.to_xdr(Limits::none())?))?;
    Ok(out.0.inner)
}

/// What a draft asks its signers for. One that failed has forgotten.
pub fn to_sign(request: &Request, execution: &Execution, ledger: &Ledger) -> Result<Vec<u8>> {
    let mut out = Writer::new();
    out.put(&TO_SIGN)?;
    out.put(&ledger.state.clock.position)?;
    out.optional(execution.effects.as_ref(), |out, effects| {
        let is_signer = |address| request.signers.as_ref().is_none_or(|signers| signers.contains(address));
        let asked: Vec<_> = effects.auth.iter().filter(|(address, _)| is_signer(address)).collect();
        out.list(&asked, |out, (address, invocation)| {
            out.put(address)?;
            out.bytes(invocation.to_xdr(Limits::none())?)?;
            write_authorized(out, invocation)
        })
    })?;
    Ok(out.0.inner)
}

/// The calls that led to a frame which lacked an entry.
pub fn unmet_auth(path: &[&Frame]) -> Result<Vec<u8>> {
    let mut out = Writer::new();
    out.put(&UNMET_AUTH)?;
    out.put(&path.last().and_then(|frame| frame.unmet.clone()).ok_or("no auth was unmet")?)?;
    out.list(path, |out, frame| write_frame_head(out, frame))?;
    Ok(out.0.inner)
}

/// As engine/chains/soroban/ledger-entries.ts reads them.
pub fn lifetimes(entries: &[(&LedgerKey, &Entry)]) -> Result<Vec<u8>> {
    let mut out = Writer::new();
    out.list(entries, |out, (key, entry)| {
        let mut content = Writer::new();
        write_content(&mut content, entry)?;
        out.bytes(key.to_xdr(Limits::none())?)?;
        out.put(&entry.live_until.unwrap_or_default())?;
        out.bytes(content.0.inner)
    })?;
    Ok(out.0.inner)
}

/// `ledger` already holds the call's changes, so that a contract that the call created has an executable.
pub fn respond(
    request: &Request,
    execution: &Execution,
    failure: Option<&Failure>,
    ledger: &Ledger,
    serial: u64,
) -> Result<Vec<u8>> {
    let mut out = Writer::new();
    let effects = execution.effects.as_ref().filter(|_| failure.is_none());
    match (failure, &execution.result) {
        (Some(failure), _) => write_failure(&mut out, failure)?,
        (None, Ok(value)) => {
            out.put(&SUCCESS)?;
            let wrote = |it: &Effects| !it.events.is_empty() || it.changes.iter().any(|change| change.value_changed);
            out.put(&effects.is_some_and(wrote))?;
            out.put(value)?;
            if !request.commit {
                return Ok(out.0.inner);
            }
        }
        (None, Err(error)) => return Err(format!("unexplained failure {error:?}").into()),
    }

    let contracts: Vec<_> = execution.footprint.reads.iter().filter_map(|(key, _)| instance_owner(key)).collect();
    out.list(&contracts, |out, contract| {
        out.put(*contract)?;
        write_executable(out, ledger.executable(contract))
    })?;
    if request.commit {
        out.put(&serial)?;
        write_resources(&mut out, execution)?;
        out.optional(effects, write_effects)?;
        let tree = execution.call_tree.as_ref().filter(|_| request.trace);
        out.list(tree.map_or(&[], |tree| &tree.roots), write_frame)?;
    }
    Ok(out.0.inner)
}

fn write_failure(out: &mut Writer, failure: &Failure) -> Result<()> {
    out.put(&(failure.kind as u32))?;
    out.put(&failure.error)?;
    out.optional(failure.origin.as_ref(), |out, (contract, function)| {
        out.put(contract)?;
        out.put(function)
    })?;
    out.bytes(&failure.message)?;
    out.put(&failure.missing_signer)
}

/// Empty for a Stellar Asset Contract.
fn write_executable(out: &mut Writer, executable: Option<Executable>) -> Result<()> {
    out.optional(executable, |out, executable| match executable {
        Executable::StellarAsset => out.bytes([]),
        Executable::Wasm(hash) => out.bytes(hash.0),
    })
}

fn write_resources(out: &mut Writer, execution: &Execution) -> Result<()> {
    out.put(&execution.instructions)?;
    out.put(&execution.memory_bytes)?;
    let nothing = Default::default();
    let used = execution.effects.as_ref().map_or(&nothing, |effects| &effects.ledger_use);
    let counts = [
        used.disk_read_entries,
        used.disk_read_bytes,
        used.write_entries,
        used.write_bytes,
        used.footprint_entries,
        used.event_bytes,
    ];
    counts.iter().try_for_each(|count| out.put(count))
}

fn write_effects(out: &mut Writer, effects: &Effects) -> Result<()> {
    out.list(&effects.events, |out, event| {
        let ContractEventBody::V0(body) = &event.body;
        out.put(&event.contract_id.clone().map(ScAddress::Contract))?;
        out.put(&body.topics)?;
        out.put(&body.data)
    })?;
    out.list(&effects.auth, |out, (address, invocation)| {
        out.put(address)?;
        write_authorized(out, invocation)
    })?;
    out.list(&effects.changes, write_change)
}

fn write_authorized(out: &mut Writer, invocation: &SorobanAuthorizedInvocation) -> Result<()> {
    match &invocation.function {
        SorobanAuthorizedFunction::ContractFn(call) => out.optional(Some(call), Writer::put)?,
        _ => out.put(&false)?,
    }
    out.list(&invocation.sub_invocations, write_authorized)
}

fn write_change(out: &mut Writer, change: &Change) -> Result<()> {
    out.put(change.key.as_ref())?;
    out.put(&change.value_changed)?;
    out.put(&change.restored)?;
    for side in [&change.before, &change.after] {
        out.optional(side.as_ref(), |out, entry| {
            out.put(&entry.live_until)?;
            if change.value_changed { write_content(out, entry) } else { out.put(&ScVal::Void) }
        })?;
    }
    Ok(())
}

/// A contract's value, an account's or trustline's balance, or the size of code.
fn write_content(out: &mut Writer, entry: &Entry) -> Result<()> {
    match &entry.value.data {
        LedgerEntryData::ContractData(data) => out.put(&data.val),
        LedgerEntryData::ContractCode(code) => out.put(&ScVal::U32(code.code.len() as u32)),
        LedgerEntryData::Account(account) => out.put(&ScVal::I64(account.balance)),
        LedgerEntryData::Trustline(line) => out.put(&ScVal::I64(line.balance)),
        _ => out.put(&ScVal::Void),
    }
}

fn write_frame_head(out: &mut Writer, frame: &Frame) -> Result<()> {
    out.put(&frame.contract)?;
    out.put(&frame.function)?;
    out.bytes(frame.args.to_xdr(Limits::none())?)
}

fn write_frame(out: &mut Writer, frame: &Frame) -> Result<()> {
    write_frame_head(out, frame)?;
    out.put(&frame.returned)?;
    out.optional(frame.error.as_ref().filter(|_| frame.returned.is_none()), |out, (error, message)| {
        out.put(error)?;
        out.bytes(message)
    })?;
    out.list(&frame.logs, Writer::put)?;
    out.put(&frame.logs_before)?;
    out.list(&frame.children, write_frame)
}
