// Helpers for a finding that a suite's own condition decided.

export const CONDITION_HELPERS: Readonly<Record<string, string>> = {
  undecided: `/// A wrong fix changes values too, so a change alone must not pass.
#[track_caller]
fn undecided(change: &str) -> ! {
    panic!(
        "Undecided: {change}.\\n\\
        This test cannot tell whether the suite's condition holds now. \\
        Run \`squall export REPRO.squall --out {}\` on the finding's repro. That runs the condition itself, \\
        and replaces this test with one that passes if the bug is fixed. Or write the condition in here.",
        file!()
    )
}`,
  same_value: `#[track_caller]
fn same_value<T: PartialEq + core::fmt::Debug>(now: T, with_the_bug: T, claim: &str) {
    if now != with_the_bug {
        undecided(&std::format!("with the bug {claim}, and now that is {now:?}"));
    }
}`,
  or_undecided: `#[track_caller]
fn or_undecided<T>(shown: Shown<T>) -> T {
    match shown {
        Ok(value) => value,
        Err(change) => undecided(&change),
    }
}`,
  covered: `/// The condition was translated only for the values that make this true.
#[track_caller]
fn covered(is_covered: bool) {
    if !is_covered {
        undecided("a value has changed in a way that the test's copy of the condition does not cover");
    }
}`,
  reading: `#[track_caller]
fn reading<T: IntoVal<Env, Val>, C, E>(env: &Env, what: &str, result: Result<Result<T, C>, E>) -> Reading {
    Reading(as_xdr(env, or_undecided(accepted(env, what, result))))
}`,
  strkey: `fn strkey(env: &Env, address: &Address) -> std::string::String {
    Reading(as_xdr(env, address.clone())).text()
}`,
  Reading: `/// What a call returned, or a part of that.
struct Reading(xdr::ScVal);

#[allow(dead_code)]
impl Reading {
    fn is_not(&self, what: &str) -> ! {
        undecided(&std::format!("{:?} is not {what}", self.0))
    }
    fn is(&self, env: &Env, value: impl IntoVal<Env, Val>) -> bool {
        self.0 == as_xdr(env, value)
    }
    fn is_some(&self) -> bool {
        self.0 != xdr::ScVal::Void
    }
    fn is_true(&self) -> bool {
        let xdr::ScVal::Bool(value) = self.0 else { self.is_not("a boolean") };
        value
    }
    fn int(&self) -> Int {
        let low = integer(&self.0);
        let sign = (low >> 127) as u64;
        let fits = match &self.0 {
            xdr::ScVal::U32(_) | xdr::ScVal::I32(_) | xdr::ScVal::U64(_) | xdr::ScVal::I64(_) | xdr::ScVal::I128(_) => true,
            xdr::ScVal::U128(_) => low >= 0,
            xdr::ScVal::U256(parts) => low >= 0 && parts.hi_hi == 0 && parts.hi_lo == 0,
            xdr::ScVal::I256(parts) => parts.hi_hi as u64 == sign && parts.hi_lo == sign,
            xdr::ScVal::Timepoint(time) => return Int(time.0.into()),
            xdr::ScVal::Duration(time) => return Int(time.0.into()),
            _ => false,
        };
        if fits { Int(low) } else { self.is_not("an integer that fits an i128") }
    }
    fn text(&self) -> std::string::String {
        let bytes = match &self.0 {
            xdr::ScVal::Address(address) => return std::format!("{address}"),
            xdr::ScVal::String(text) => text.0.to_vec(),
            xdr::ScVal::Symbol(text) => text.0.to_vec(),
            _ => self.is_not("a text"),
        };
        std::string::String::from_utf8(bytes).unwrap_or_else(|_| self.is_not("a text"))
    }
    fn items(&self) -> &[xdr::ScVal] {
        let xdr::ScVal::Vec(Some(items)) = &self.0 else { self.is_not("a list") };
        items.0.as_slice()
    }
    fn len(&self) -> Int {
        Int(self.items().len() as i128)
    }
    fn item(&self, index: usize) -> Reading {
        Reading(self.items().get(index).cloned().unwrap_or(xdr::ScVal::Void))
    }
    fn field(&self, name: &str) -> Reading {
        let xdr::ScVal::Map(Some(fields)) = &self.0 else { self.is_not("a struct") };
        let found = fields.0.iter().find(|field| Reading(field.key.clone()).text() == name);
        Reading(found.map_or(xdr::ScVal::Void, |field| field.val.clone()))
    }
}`,
  Int: `/// An integer that never wraps, whatever the profile says of overflow checks.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Int(i128);

macro_rules! checked {
    ($($operator:ident $method:ident $checked:ident),*) => {$(
        impl core::ops::$operator for Int {
            type Output = Int;
            fn $method(self, other: Int) -> Int {
                Int(self.0.$checked(other.0).unwrap_or_else(|| undecided("the condition overflows an i128, or divides by 0")))
            }
        }
    )*};
}
checked!(Add add checked_add, Sub sub checked_sub, Mul mul checked_mul, Div div checked_div, Rem rem checked_rem);`,
};
