//! Shows the prover at work, for whoever tunes it:
//! `RUST_LOG=proof_manifest=debug cargo run --release -p proof-manifest-invariants --example watch -- WORK PREFIX FILE…`

use std::collections::BTreeSet;
use std::error::Error;
use std::time::Instant;

use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::obligation::obligations;
use proof_manifest_dsl::{DEFAULT_LIST_CAP, compile};
use proof_manifest_invariants::{Problem, Prover};
use proof_manifest_model::translate;

fn main() -> Result<(), Box<dyn Error>> {
    env_logger::builder().format_timestamp_millis().format_target(false).init();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [work, prefix, files @ ..] = arguments.as_slice() else {
        return Err("give WORK PREFIX FILE…".into());
    };
    for file in files {
        let Ok(contract) = compile(&std::fs::read_to_string(file)?, DEFAULT_LIST_CAP) else { continue };
        let (began, start) = (Instant::now(), State::first(&contract));
        let owed = obligations(&contract);
        let goals: Vec<_> = owed.iter().filter_map(|each| each.goal).collect();
        let translation = translate(&contract, &start, &goals).map_err(|unsupported| unsupported.cause)?;
        let problem = Problem::new(&contract, &start, &translation);
        let mut prover = Prover::new(&problem, work.parse()?);
        let others = owed.iter().filter(|each| !prefix.split(',').any(|prefix| each.id.starts_with(prefix)));
        let others: BTreeSet<Goal> = others.filter_map(|each| each.goal).collect();
        prover.leave(&others);
        prover.work_until(u64::MAX);
        let (spent, searched) = (prover.spent(), began.elapsed());
        let findings = prover.finish();
        for lemma in &findings.certificate.lemmas {
            log::info!("{}", proof_manifest_seal::describe::lemma(&contract, &translation, lemma));
        }
        let checking = Instant::now();
        proof_manifest_kernel::check(&translation.model, &findings.certificate)?;
        let bytes: usize =
            proof_manifest_kernel::text::write(&findings.certificate).iter().map(String::len).sum();
        log::info!("{bytes} bytes of certificate, checked in {:?}", checking.elapsed());
        let ids = |is_wanted: &dyn Fn(Goal) -> bool| {
            Vec::from_iter(owed.iter().filter(|each| each.goal.is_some_and(is_wanted)).map(|each| &each.id))
        };
        let open = ids(&|goal| findings.open.iter().any(|(own, _)| *own == goal));
        let broken = ids(&|goal| {
            let is_hit = findings.traces.iter().any(|(own, _)| *own == goal);
            is_hit != goal.is_reachability()
                && !others.contains(&goal)
                && findings.open.iter().all(|(own, _)| *own != goal)
        });
        let (lemmas, name) = (findings.certificate.lemmas.len(), file.rsplit('/').next().unwrap_or(file));
        println!(
            "{name:44} {spent:9} units {searched:8.1?} {:8.1?} in all {lemmas:4} lemmas, open {open:?}, broken {broken:?}",
            began.elapsed()
        );
    }
    Ok(())
}
