//! What JavaScript calls, as engine/chains/soroban/sandbox/addon.ts declares it.

mod explanations;
mod mutants;
mod state;
mod transactions;

use crate::binding::{
    BigInt64Array, Buffer, Either, Error, Result, Uint8ArraySlice, Uint32Array, Uint32ArraySlice, napi,
};
use crate::coverage::constants::constants;
use crate::ledger::State;
use crate::metering::{Cost, meter};
use crate::network::{PROTOCOL, ResourceLimits, TtlSettings};
use crate::request::{Request, sort_maps};
use crate::sandbox::Sandbox;
use crate::{simulation, wasm};
use soroban_env_host::DEFAULT_XDR_RW_LIMITS;
use soroban_env_host::xdr::{Limits, ReadXdr, ScAddress, ScVal, SorobanAuthorizationEntry, WriteXdr};
use std::fmt::Display;

fn reason(error: impl Display) -> Error {
    Error::from_reason(error.to_string())
}

fn decode<T: ReadXdr>(xdr: &[u8]) -> Result<T> {
    T::from_xdr(xdr, DEFAULT_XDR_RW_LIMITS).map_err(reason)
}

fn encode(value: &impl WriteXdr) -> Result<Buffer> {
    Ok(value.to_xdr(Limits::none()).map_err(reason)?.into())
}

/// For the tests of faults, since no input is known to cause one.
#[napi]
pub fn panic_on_purpose() {
    panic!("on purpose");
}

#[napi]
pub fn protocol() -> u32 {
    PROTOCOL
}

#[napi]
pub fn inspect_wasm(code: &[u8]) -> Result<String> {
    wasm::inspect(code).map_err(reason)
}

#[napi]
pub fn wasm_constants(code: &[u8]) -> Result<String> {
    constants(code).map_err(reason)
}

#[napi]
pub fn address_to_strkey(xdr: &[u8]) -> Result<String> {
    Ok(decode::<ScAddress>(xdr)?.to_string())
}

#[napi]
pub fn strkey_to_address(strkey: String) -> Result<Option<Buffer>> {
    strkey.parse::<ScAddress>().ok().as_ref().map(encode).transpose()
}

/// The same value with its maps in the host's order.
#[napi]
pub fn canonical_value(xdr: &[u8]) -> Result<Buffer> {
    let mut value: ScVal = decode(xdr)?;
    sort_maps(&mut value);
    encode(&value)
}

/// Fails unless the bytes are exactly one SorobanAuthorizationEntry.
#[napi]
pub fn check_auth_entry(xdr: &[u8]) -> Result<()> {
    decode::<SorobanAuthorizationEntry>(xdr).map(drop)
}

#[napi(object)]
pub struct ReadCounts {
    pub hits: f64,
    pub misses: f64,
}

#[napi(object)]
pub struct RawTrace {
    pub blocks: Uint32Array,
    pub guards: Option<Uint32Array>,
    pub comparisons: Uint32Array,
    pub operands: BigInt64Array,
    pub objects: Vec<String>,
}

#[napi]
pub struct NativeSandbox {
    sandbox: Sandbox,
    checkpoints: Vec<State>,
}

#[napi]
impl NativeSandbox {
    #[napi(constructor)]
    pub fn new(shortcuts: bool) -> Result<Self> {
        Ok(Self { sandbox: Sandbox::new(shortcuts).map_err(reason)?, checkpoints: Vec::new() })
    }

    #[napi]
    pub fn configure(&mut self, network_id: &[u8], ttl: TtlSettings, limits: ResourceLimits) -> Result<()> {
        self.sandbox.network.id = network_id.try_into().map_err(reason)?;
        self.sandbox.network.ttl = ttl;
        self.sandbox.network.limits = limits;
        self.sandbox.code.reads.clear();
        Ok(())
    }

    #[napi]
    pub fn set_time(&mut self, sequence: u32, timestamp: f64) {
        self.sandbox.ledger.state.set_time(sequence, timestamp as u64);
    }

    /// Writes the response after the request and returns its length, as a new Buffer costs more than a cached read.
    /// A response that does not fit is returned itself.
    #[napi]
    pub fn invoke(&mut self, mut tape: Uint8ArraySlice, start: u32, end: u32) -> Result<Either<u32, Buffer>> {
        // SAFETY: JavaScript does not run until this returns, and nothing else here refers to the tape.
        let tape = unsafe { tape.as_mut() };
        let request = tape.get(start as usize..end as usize).ok_or_else(|| reason("the request is off the tape"))?;
        let response = self.sandbox.invoke(request).map_err(reason)?;
        let Some(room) = tape[end as usize..].get_mut(..response.len()) else {
            return Ok(Either::B(response.to_vec().into()));
        };
        room.copy_from_slice(&response);
        Ok(Either::A(response.len() as u32))
    }

    #[napi]
    pub fn simulate(&self, request: &[u8]) -> Result<String> {
        let request = Request::parse(request).map_err(reason)?;
        simulation::simulate(&self.sandbox.ledger, &self.sandbox.network, &request).map_err(reason)
    }

    /// What a committed call cost, or null if simulation does not take it.
    #[napi]
    pub fn meter(&self, request: &[u8], serial: f64) -> Result<Option<Cost>> {
        let mut ledger = self.sandbox.ledger.clone();
        ledger.state =
            self.sandbox.history.before(serial as u64).ok_or_else(|| reason("the call is of another case"))?;
        meter(&ledger, &self.sandbox.network, &Request::parse(request).map_err(reason)?).map_err(reason)
    }

    #[napi]
    pub fn forget_calls(&mut self) {
        self.sandbox.history.clear();
    }

    #[napi]
    pub fn open_journal(&mut self) {
        self.sandbox.journal.open();
    }

    #[napi]
    pub fn pause_journal(&mut self, is_paused: bool) {
        self.sandbox.journal.is_paused = is_paused;
    }

    /// Writes the summary and returns its length. One that does not fit is returned itself.
    #[napi]
    pub fn close_journal(&mut self, mut room: Uint32ArraySlice) -> Either<u32, Uint32Array> {
        // SAFETY: JavaScript does not run until this returns, and nothing else here refers to the array.
        let room = unsafe { room.as_mut() };
        let summary = self.sandbox.journal.close();
        let Some(room) = room.get_mut(..summary.len()) else { return Either::B(summary.into()) };
        room.copy_from_slice(&summary);
        Either::A(summary.len() as u32)
    }

    /// Runs a call of the journal again, with probes. It changes nothing.
    #[napi]
    pub fn trace(&mut self, call: u32) -> Result<RawTrace> {
        let Sandbox { journal, code, ledger, network, .. } = &mut self.sandbox;
        let call = journal.calls.get(call as usize).ok_or_else(|| reason("the journal has no such call"))?;
        let trace = code.tracer.trace(call, ledger, network).map_err(reason)?;
        Ok(RawTrace {
            blocks: trace.blocks.into(),
            // Most calls take none, and even an empty array costs an allocation.
            guards: (!trace.guards.is_empty()).then(|| trace.guards.into()),
            comparisons: trace.comparisons.into(),
            operands: trace.operands.into(),
            objects: trace.objects,
        })
    }

    /// What a call of the journal returns on the copy with probes, or null if it fails there.
    #[napi]
    pub fn traced_result(&mut self, call: u32) -> Result<Option<Buffer>> {
        let Sandbox { journal, code, ledger, network, .. } = &mut self.sandbox;
        let call = journal.calls.get(call as usize).ok_or_else(|| reason("the journal has no such call"))?;
        code.tracer.returned(call, ledger, network).map_err(reason)?.as_ref().map(encode).transpose()
    }

    #[napi]
    pub fn begin_watch(&mut self) {
        self.sandbox.journal.watches.push(None);
    }

    /// Runs the last call since `begin_watch` again, with probes, and gives its operands. It changes nothing.
    #[napi]
    pub fn end_watch(&mut self) -> Result<Buffer> {
        let Sandbox { journal, code, ledger, network, .. } = &mut self.sandbox;
        let operands = journal.end_watch().map(|call| code.tracer.operands(&call, ledger, network));
        Ok(operands.transpose().map_err(reason)?.unwrap_or_default().into())
    }

    #[napi]
    pub fn chart(&mut self, hash: &[u8]) -> Result<String> {
        self.sandbox.chart(&decode(hash)?).map_err(reason)
    }

    /// Checkpoints form a stack. Saving returns the new one's depth.
    #[napi]
    pub fn save(&mut self) -> u32 {
        self.checkpoints.push(self.sandbox.ledger.state.clone());
        self.checkpoints.len() as u32 - 1
    }

    #[napi]
    pub fn restore(&mut self, depth: u32) -> Result<()> {
        let state = self.checkpoints.get(depth as usize).ok_or_else(|| reason("that checkpoint was released"))?;
        self.sandbox.ledger.state = state.clone();
        Ok(())
    }

    /// Drops this checkpoint and all later ones.
    #[napi]
    pub fn release(&mut self, depth: u32) {
        self.checkpoints.truncate(depth as usize);
    }

    #[napi]
    pub fn read_counts(&self) -> ReadCounts {
        ReadCounts { hits: self.sandbox.code.reads.hits as f64, misses: self.sandbox.code.reads.misses as f64 }
    }
}
