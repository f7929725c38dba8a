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
};
