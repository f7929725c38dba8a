//! The Node addon, as engine/soroban/sandbox/addon.ts declares it.

use crate::ledger::{Entry, Executable, Ledger, State};
use crate::metering::{Cost, meter};
use crate::network::{Network, PROTOCOL, ResourceLimits, TtlSettings};
use crate::request::{Request, sort_maps};
use crate::sandbox::Sandbox;
use crate::{classic, response, simulation, wasm};
use napi::bindgen_prelude::{BigInt, Buffer, Either, Uint8ArraySlice};
use napi::{Error, Result};
use napi_derive::napi;
use soroban_env_host::DEFAULT_XDR_RW_LIMITS;
use soroban_env_host::xdr::{
    Hash, LedgerEntry, Limits, ReadXdr, ScAddress, ScVal, SorobanAuthorizationEntry, WriteXdr,
};
use std::fmt::Display;
use std::rc::Rc;

fn reason(error: impl Display) -> Error {
    Error::from_reason(error.to_string())
}

fn decode<T: ReadXdr>(xdr: &[u8]) -> Result<T> {
    T::from_xdr(xdr, DEFAULT_XDR_RW_LIMITS).map_err(reason)
}

fn encode(value: &impl WriteXdr) -> Result<Buffer> {
    Ok(value.to_xdr(Limits::none()).map_err(reason)?.into())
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
pub struct SandboxOptions {
    pub network_id: Buffer,
    pub partial: bool,
    pub shortcuts: bool,
}

#[napi(object)]
pub struct StoredEntry {
    pub key: Buffer,
    pub entry: Option<Buffer>,
    pub live_until: Option<u32>,
}

#[napi(object)]
pub struct ReadCounts {
    pub hits: f64,
    pub misses: f64,
}

#[napi]
pub struct NativeSandbox {
    sandbox: Sandbox,
    checkpoints: Vec<State>,
}

#[napi]
impl NativeSandbox {
    #[napi(constructor)]
    pub fn new(options: SandboxOptions) -> Result<Self> {
        let network = Network { id: options.network_id.as_ref().try_into().map_err(reason)?, ..Default::default() };
        let sandbox = Sandbox::new(Ledger::new(options.partial), network, options.shortcuts).map_err(reason)?;
        Ok(Self { sandbox, checkpoints: Vec::new() })
    }

    #[napi]
    pub fn configure(&mut self, ttl: TtlSettings, limits: ResourceLimits) {
        self.sandbox.network.ttl = ttl;
        self.sandbox.network.limits = limits;
        self.sandbox.reads.clear();
    }

    #[napi]
    pub fn set_time(&mut self, sequence: u32, timestamp: f64) {
        let clock = &mut self.sandbox.ledger.state.clock;
        if sequence != clock.sequence {
            clock.position = 0;
        }
        (clock.sequence, clock.timestamp) = (sequence, timestamp as u64);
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
    pub fn create_account(&mut self, account: String, balance: BigInt, flags: u32) -> Result<()> {
        classic::create_account(&mut self.sandbox.ledger, account.parse().map_err(reason)?, balance.get_i64().0, flags);
        Ok(())
    }

    #[napi]
    pub fn open_trustline(&mut self, account: String, asset: &[u8], flags: u32) -> Result<()> {
        let account = account.parse().map_err(reason)?;
        classic::open_trustline(&mut self.sandbox.ledger, account, decode(asset)?, flags).map_err(reason)
    }

    #[napi]
    pub fn set_signers(&mut self, account: String, signers: Vec<(String, u32)>, threshold: u8) -> Result<()> {
        let parse = |(key, weight): (String, u32)| Ok((key.parse().map_err(reason)?, weight));
        let (account, signers) =
            (account.parse().map_err(reason)?, signers.into_iter().map(parse).collect::<Result<_>>()?);
        classic::set_signers(&mut self.sandbox.ledger, account, signers, threshold).map_err(reason)
    }

    /// Returns the entry's former last ledger, or null if it is not live.
    #[napi]
    pub fn extend_ttl(&mut self, key: &[u8], live_until: u32) -> Result<Option<u32>> {
        Ok(self.sandbox.ledger.extend_ttl(Rc::new(decode(key)?), live_until))
    }

    #[napi]
    pub fn lifetimes(&self) -> Result<Buffer> {
        Ok(response::lifetimes(&self.sandbox.ledger).map_err(reason)?.into())
    }

    /// Makes an unknown entry known, as present or absent.
    #[napi]
    pub fn supply(&mut self, stored: StoredEntry) -> Result<()> {
        let value = stored.entry.map(|xdr| decode::<LedgerEntry>(&xdr)).transpose()?;
        let entry = value.map(|value| Entry { value: Rc::new(value), live_until: stored.live_until });
        self.sandbox.admit(entry.as_ref()).map_err(reason)?;
        self.sandbox.ledger.supply(Rc::new(decode(&stored.key)?), entry);
        Ok(())
    }

    #[napi]
    pub fn entries(&self) -> Result<Vec<StoredEntry>> {
        let stored = |(key, entry): (_, &Entry)| {
            Ok(StoredEntry {
                key: encode(key)?,
                entry: Some(encode(entry.value.as_ref())?),
                live_until: entry.live_until,
            })
        };
        let ledger = &self.sandbox.ledger;
        ledger.entries().filter(|(key, _)| ledger.get(key).is_some()).map(stored).collect()
    }

    /// The hash of a contract's Wasm. It is empty for a Stellar Asset Contract, and null when there is no contract.
    #[napi]
    pub fn executable(&self, address: &[u8]) -> Result<Option<Buffer>> {
        Ok(self.sandbox.ledger.executable(&decode(address)?).map(|executable| match executable {
            Executable::StellarAsset => Vec::new().into(),
            Executable::Wasm(hash) => hash.0.to_vec().into(),
        }))
    }

    #[napi]
    pub fn code(&self, hash: &[u8]) -> Result<Option<Buffer>> {
        Ok(self.sandbox.ledger.code(&decode::<Hash>(hash)?).map(|code| code.to_vec().into()))
    }

    #[napi]
    pub fn read_counts(&self) -> ReadCounts {
        ReadCounts { hits: self.sandbox.reads.hits as f64, misses: self.sandbox.reads.misses as f64 }
    }
}
