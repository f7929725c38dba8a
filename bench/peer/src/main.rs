//! The benchmark's workloads, written for soroban-breakwater.
//! Usage: peer <cases> <seed> transfer <file.wasm | compiled-in> <invariant | none>
//!        peer <cases> <seed> smart-account <folder of the Wasm files>

mod smart_account;
mod transfer;

use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (cases, seed, suite) = match arguments[..] {
        [cases, seed, "transfer", contract, check] => (cases, seed, transfer::suite(contract, check)?),
        [cases, seed, "smart-account", folder] => (cases, seed, smart_account::suite(folder)?),
        _ => return Err("expected the cases, a seed, a workload and its arguments".into()),
    };
    let suite = suite.seed(seed.parse()?).steps(1..=20).cases(cases.parse()?);

    let started = Instant::now();
    let report = suite.run()?;
    let seconds = started.elapsed().as_secs_f64();
    transfer::end_case();
    if let Some(failure) = report.failure() {
        return Err(failure.violation.message.clone().into());
    }
    println!(r#"{{"steps":{},"seconds":{seconds}}}"#, report.steps_run);
    Ok(())
}
