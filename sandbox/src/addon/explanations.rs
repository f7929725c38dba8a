//! The methods that explain a call. Each runs it again in the state that it met, and changes nothing.

use super::{NativeSandbox, decode, reason};
use crate::binding::{Buffer, Result, napi};
use crate::execution::Environment;
use crate::explain::explainer::{Explainer, Purpose};
use crate::request::Request;
use crate::sandbox::Sandbox;

fn lines_or_logs(for_logs: bool) -> Purpose {
    if for_logs { Purpose::Logs } else { Purpose::Lines }
}

/// Gives nothing for a call whose state has been forgotten.
fn in_state_before<T>(
    sandbox: &mut Sandbox,
    request: &[u8],
    serial: f64,
    explain: impl FnOnce(&mut Explainer, Environment, &Request) -> crate::Result<Option<T>>,
) -> Result<Option<T>> {
    let Sandbox { ledger, history, code, network, budget, .. } = sandbox;
    let Some(state) = history.before(serial as u64) else { return Ok(None) };
    let mut ledger = ledger.clone();
    ledger.state = state;
    let request = Request::parse(request).map_err(reason)?;
    explain(&mut code.explainer, Environment { ledger: &ledger, network, modules: &mut code.modules, budget }, &request)
        .map_err(reason)
}

#[napi]
impl NativeSandbox {
    /// Gives a serial for the present state, as a call that is committed has for the state before it.
    #[napi]
    pub fn remember_state(&mut self) -> f64 {
        let serial = self.sandbox.history.next_serial();
        self.sandbox.history.push(self.sandbox.ledger.state.clone());
        serial as f64
    }

    #[napi]
    pub fn keep_state(&mut self, serial: f64) {
        self.sandbox.history.keep(serial as u64);
    }

    #[napi]
    pub fn hold_state(&mut self, serial: f64) {
        self.sandbox.history.hold(serial as u64);
    }

    #[napi]
    pub fn drop_held_states(&mut self) {
        self.sandbox.history.held.clear();
    }

    #[napi]
    pub fn set_second_build(&mut self, hash: &[u8], for_logs: bool, wasm: &[u8]) -> Result<()> {
        self.sandbox.code.explainer.set_second_build(lines_or_logs(for_logs), decode(hash)?, wasm);
        Ok(())
    }

    #[napi]
    pub fn trap_site(&mut self, request: &[u8], serial: f64, is_in_host: bool) -> Result<Option<u32>> {
        let purpose = if is_in_host { Purpose::HostCallSites } else { Purpose::TrapSites };
        in_state_before(&mut self.sandbox, request, serial, |explainer, environment, request| {
            explainer.trap_site(purpose, environment, request)
        })
    }

    #[napi]
    pub fn explain(&mut self, request: &[u8], serial: f64, for_logs: bool) -> Result<Option<Buffer>> {
        let explanation = in_state_before(&mut self.sandbox, request, serial, |explainer, environment, request| {
            explainer.explain(lines_or_logs(for_logs), environment, request)
        })?;
        Ok(explanation.map(Buffer::from))
    }
}
