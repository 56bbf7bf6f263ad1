//! Shows the prover at work, for whoever tunes it:
//! `RUST_LOG=proof_manifest=debug cargo run --release -p proof-manifest-invariants --example watch -- WORK PREFIX FILE…`

use std::error::Error;
use std::time::Instant;

use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::obligation::obligations_under;
use proof_manifest_dsl::{DEFAULT_LIST_CAP, compile};
use proof_manifest_invariants::{Problem, Prover};
use proof_manifest_model::lower;

fn main() -> Result<(), Box<dyn Error>> {
    env_logger::builder().format_timestamp_millis().format_target(false).init();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [work, prefix, files @ ..] = arguments.as_slice() else {
        return Err("give WORK PREFIX FILE…".into());
    };
    for file in files {
        let Ok(contract) = compile(&std::fs::read_to_string(file)?, DEFAULT_LIST_CAP) else { continue };
        let (began, start) = (Instant::now(), State::first(&contract));
        let goals: Vec<_> =
            obligations_under(&contract, prefix).iter().filter_map(|each| each.goal).collect();
        let lowered = lower(&contract, &start, &goals).map_err(|unsupported| unsupported.cause)?;
        let problem = Problem::new(&contract, &start, &lowered);
        let mut prover = Prover::new(&problem, work.parse()?);
        prover.work_until(u64::MAX);
        let (spent, searched) = (prover.spent(), began.elapsed());
        let findings = prover.finish();
        for lemma in &findings.certificate.lemmas {
            log::info!("{}", lowered.describe(&contract, lemma));
        }
        proof_manifest_kernel::check(&lowered.model, &findings.certificate)?;
        let open: Vec<_> = findings.open.iter().map(|(goal, _)| goal).collect();
        let (lemmas, name) = (findings.certificate.lemmas.len(), file.rsplit('/').next().unwrap_or(file));
        println!(
            "{name:44} {spent:9} units {searched:8.1?} {:8.1?} in all {lemmas:4} lemmas {open:?}",
            began.elapsed()
        );
    }
    Ok(())
}
