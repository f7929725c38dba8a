// Helpers that judge how a call ended.

export const OUTCOME_HELPERS: Readonly<Record<string, string>> = {
  Shown: `/// \`Ok\` while all goes as it did with the bug. \`Err\` says what has gone otherwise.
type Shown<T = ()> = Result<T, std::string::String>;`,
  assert_gone: `#[track_caller]
fn assert_gone(shown: Shown, bug: &str) {
    match shown {
        Ok(()) => panic!("{}", bug),
        Err(difference) => std::println!("The bug does not show: {difference}"),
    }
}`,
  shows: `fn shows(is_so: bool, claim: &str) -> Shown {
    if is_so { Ok(()) } else { Err(std::format!("it is not so that {claim}")) }
}`,
  accepted: `#[track_caller]
fn accepted<T, C, E>(env: &Env, what: &str, result: Result<Result<T, C>, E>) -> Shown<T> {
    match result {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(_)) => panic!("The test is out of date: {what} returns another type."),
        Err(_) => Err(std::format!("{what} is refused: {}", last_error(env, what))),
    }
}`,
  required: `/// For a call that only leads up to the bug. To refuse it is no fix.
#[track_caller]
fn required<T, C, E>(env: &Env, what: &str, result: Result<Result<T, C>, E>) {
    if let Err(refusal) = accepted(env, what, result) {
        panic!("The test no longer gets as far as the bug, which may still be there. Edit it, since {refusal}");
    }
}`,
  refused: `/// Gives the error.
#[track_caller]
fn refused<T, E>(env: &Env, what: &str, result: Result<T, E>) -> Shown<std::string::String> {
    if result.is_ok() { Err(std::format!("{what} works")) } else { Ok(last_error(env, what)) }
}`,
  traps: `#[track_caller]
fn traps<T, E>(env: &Env, what: &str, result: Result<T, E>) -> Shown {
    let error = refused(env, what, result)?;
    shows(!error.contains("[error, Error(Contract,") && !error.contains("[error, Error(Auth,"), &std::format!("{what} traps"))
}`,
  refused_with: `#[track_caller]
fn refused_with<T, E>(env: &Env, what: &str, code: u32, result: Result<T, E>) -> Shown {
    let is_same = refused(env, what, result)?.contains(&std::format!("[error, Error(Contract, #{code})"));
    shows(is_same, &std::format!("{what} is refused with error {code}"))
}`,
  last_error: `/// Why the last call failed. One that no longer fits its contract must not pass for one that the fix refuses.
#[track_caller]
fn last_error(env: &Env, what: &str) -> std::string::String {
    const MISFITS: [&str; 6] = [
        "unknown contract function",
        "non-existent contract function",
        "invalid number of input arguments",
        "MismatchingParameterLen",
        "non-existing value for contract instance",
        "Wasm does not exist",
    ];
    let events = env.host().get_diagnostic_events().unwrap().0;
    let texts = events.iter().map(|event| std::format!("{event}"));
    let errors: std::vec::Vec<_> = texts.filter(|text| text.contains("topics:[error,")).collect();
    // Those before a contract's own \`try_call\` were caught there.
    let mut uncaught = errors.iter().rev().skip(1).take_while(|error| !error.contains("try_call failed"));
    if let Some(misfit) = uncaught.find(|error| MISFITS.iter().any(|words| error.contains(words))) {
        panic!("The test is out of date, since {what} no longer fits the contracts: {misfit}");
    }
    errors.last().cloned().unwrap_or_default()
}`,
  signed_by_only: `/// Every signature is mocked. So a call that the fix refuses for want of one goes through, and is told by who signed.
fn signed_by_only(env: &Env, what: &str, allowed: &[&Address]) -> Shown {
    match env.auths().iter().find(|(signer, _)| !allowed.contains(&signer)) {
        Some((signer, _)) => Err(std::format!("{what} needs the signature of {signer:?}")),
        None => Ok(()),
    }
}`,
  not_signed_for: `/// Holds while the signer authorises only calls that the contract makes, and not the contract's own.
fn not_signed_for(env: &Env, what: &str, signer: &Address, contract: &Address) -> Shown {
    use soroban_sdk::testutils::AuthorizedFunction::Contract;
    let auths = env.auths();
    let mut roots = auths.iter().filter(|(address, _)| address == signer);
    if roots.any(|(_, root)| matches!(&root.function, Contract((called, ..)) if called == contract)) {
        return Err(std::format!("{what} is itself signed for by {signer:?}"));
    }
    Ok(())
}`,
  has_signed: `/// Whether the last call needed this signature.
fn has_signed(env: &Env, signer: &Address) -> bool {
    env.auths().iter().any(|(address, _)| address == signer)
}`,
  number: `/// A token may refuse, or give nothing, for an address that has never held any.
#[track_caller]
fn number<T: IntoVal<Env, Val>, C, E>(env: &Env, result: Result<Result<T, C>, E>) -> i128 {
    accepted(env, "a read", result).map_or(0, |value| integer(&as_xdr(env, value)))
}`,
  integer: `/// Its lowest 128 bits, or 0 for a value that is no integer.
fn integer(value: &xdr::ScVal) -> i128 {
    let joined = |high: u64, low: u64| (i128::from(high) << 64) | i128::from(low);
    match value {
        xdr::ScVal::U32(number) => (*number).into(),
        xdr::ScVal::I32(number) => (*number).into(),
        xdr::ScVal::U64(number) => (*number).into(),
        xdr::ScVal::I64(number) => (*number).into(),
        xdr::ScVal::U128(parts) => joined(parts.hi, parts.lo),
        xdr::ScVal::I128(parts) => joined(parts.hi as u64, parts.lo),
        xdr::ScVal::U256(parts) => joined(parts.lo_hi, parts.lo_lo),
        xdr::ScVal::I256(parts) => joined(parts.lo_hi, parts.lo_lo),
        _ => 0,
    }
}`,
  net: `fn net(added: &[i128], subtracted: &[i128]) -> i128 {
    let total = |numbers: &[i128]| numbers.iter().copied().fold(0, i128::wrapping_add);
    total(added).wrapping_sub(total(subtracted))
}`,
  assert_signers: `/// Who had to sign the last call.
#[track_caller]
fn assert_signers(env: &Env, expected: &[&Address]) {
    let signers: std::collections::BTreeSet<_> = env.auths().into_iter().map(|(signer, _)| signer).collect();
    assert_eq!(signers, expected.iter().copied().cloned().collect());
}`,
  refusal: `/// The contract's error code, or None for an error of the host's: a trap, or a refusal to authorise.
#[track_caller]
fn refusal<T, E: Into<Error>>(result: Result<T, Result<E, InvokeError>>) -> Option<u32> {
    match result.err().expect("the call should have failed").map(Into::<Error>::into) {
        Ok(error) => error.is_type(xdr::ScErrorType::Contract).then(|| error.get_code()),
        Err(InvokeError::Contract(code)) => Some(code),
        Err(InvokeError::Abort) => None,
    }
}`,
  goes_over_a_limit: `/// The test host panics on a call that goes over a limit of the network's.
fn goes_over_a_limit<T>(call: impl FnOnce() -> T) -> bool {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)).is_err()
}`,
};
