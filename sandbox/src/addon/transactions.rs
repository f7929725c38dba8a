//! The methods that the RPC server uses.

use super::{NativeSandbox, decode, reason};
use crate::binding::{Buffer, Result, napi};
use crate::transaction::preflight::{Preflight, preflight};
use crate::transaction::{apply::apply, resource_fee};
use soroban_env_host::e2e_invoke::RecordingInvocationAuthMode;

#[napi(object)]
pub struct PreflightOptions {
    pub operation: Buffer,
    pub source: String,
    pub footprint: Buffer,
    pub auth_mode: String,
    pub address_v2: bool,
    pub instruction_leeway: u32,
    pub seed: Buffer,
}

#[napi]
impl NativeSandbox {
    #[napi]
    pub fn preflight(&self, options: PreflightOptions) -> Result<String> {
        let recording = RecordingInvocationAuthMode::recording(options.auth_mode == "record", options.address_v2);
        let request = Preflight {
            operation: decode(&options.operation)?,
            source: options.source.parse().map_err(reason)?,
            footprint: decode(&options.footprint)?,
            recording: (options.auth_mode != "enforce").then_some(recording),
            instruction_leeway: options.instruction_leeway,
            seed: options.seed[..].try_into().map_err(reason)?,
        };
        Ok(preflight(&self.sandbox.ledger, &self.sandbox.network, request).map_err(reason)?.to_string())
    }

    #[napi]
    pub fn apply(&mut self, operation: &[u8], source: String, data: &[u8], seed: &[u8]) -> Result<String> {
        let source = source.parse().map_err(reason)?;
        let applied = apply(&mut self.sandbox, &decode(operation)?, &source, &decode(data)?, seed).map_err(reason)?;
        serde_json::to_string(&applied).map_err(reason)
    }

    #[napi]
    pub fn resource_fee(&self, data: &[u8], bytes: u32, event_bytes: u32) -> Result<(i64, i64)> {
        Ok(resource_fee(&decode(data)?, bytes, event_bytes))
    }
}
