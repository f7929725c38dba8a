// Helpers that make calls and their values.

export const VALUE_HELPERS: Readonly<Record<string, string>> = {
  invoke: `/// For a function that has no typed client.
fn invoke(env: &Env, contract: &Address, function: &str, args: &[Val]) -> Val {
    env.invoke_contract(contract, &Symbol::new(env, function), Vec::from_slice(env, args))
}`,
  try_invoke: `fn try_invoke(env: &Env, contract: &Address, function: &str, args: &[Val]) -> Result<Result<Val, ()>, Result<Error, InvokeError>> {
    let result = env.try_invoke_contract::<Val, Error>(contract, &Symbol::new(env, function), Vec::from_slice(env, args));
    result.map(|value| value.map_err(|_| ()))
}`,
  signed: `/// Authorisation entries as XDR. They cover these very arguments, so an edited call needs new ones.
fn signed(env: &Env, entries: &[&str]) {
    let parse = |entry: &&str| xdr::ReadXdr::from_xdr(hex(entry), xdr::Limits::none()).unwrap();
    env.set_auths(&entries.iter().map(parse).collect::<std::vec::Vec<_>>());
}`,
  arg: `/// As whichever type the function takes, which may be private to the contract's module.
#[track_caller]
fn arg<T: TryFromVal<Env, Val>>(env: &Env, value: impl IntoVal<Env, Val>) -> T {
    T::try_from_val(env, &value.into_val(env)).ok().expect("this argument no longer fits the function")
}`,
  record: `fn record(env: &Env, fields: &[(&str, Val)]) -> Map<Symbol, Val> {
    let mut record = Map::new(env);
    for (name, value) in fields {
        record.set(Symbol::new(env, name), *value);
    }
    record
}`,
  val: `fn val(env: &Env, value: impl IntoVal<Env, Val>) -> Val {
    value.into_val(env)
}`,
  as_xdr: `fn as_xdr(env: &Env, value: impl IntoVal<Env, Val>) -> xdr::ScVal {
    xdr::ScVal::try_from_val(env, &val(env, value)).unwrap()
}`,
  from_xdr: `fn from_xdr(env: &Env, digits: &str) -> Val {
    let value: xdr::ScVal = xdr::ReadXdr::from_xdr(hex(digits), xdr::Limits::none()).unwrap();
    Val::try_from_val(env, &value).unwrap()
}`,
  bytes_n: `fn bytes_n<const N: usize>(env: &Env, digits: &str) -> BytesN<N> {
    BytesN::from_array(env, &hex(digits).try_into().unwrap())
}`,
  hex: `fn hex(digits: &str) -> std::vec::Vec<u8> {
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
}`,
  hash_of: `fn hash_of(env: &Env, wasm: &[u8]) -> std::string::String {
    sha256(env, wasm).iter().map(|byte| std::format!("{byte:02x}")).collect()
}`,
  sha256: `fn sha256(env: &Env, data: impl AsRef<[u8]>) -> [u8; 32] {
    env.crypto().sha256(&Bytes::from_slice(env, data.as_ref())).to_array()
}`,
};
