//! Verifying is sealing again: the source and the evidence go before the judge, the whole document is written
//! anew from the rulings, and a single byte of difference refuses it.

use std::collections::BTreeSet;

use crate::error::{Error, ErrorKind, Result};
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::obligation::obligations;
use proof_manifest_seal::finding::{Finding, Findings, Start};
use proof_manifest_seal::source::compile;

use crate::document::{File, SealedOptions};
use crate::evidence::Evidence;
use crate::findings::read_off;
use crate::judge::Judge;
use crate::opening::Opening;
use crate::proof::Proof;
use crate::text::excerpt;
use crate::yaml;

/// All that a manifest says, once it has been checked.
#[non_exhaustive]
pub struct Verified {
    pub contract: Contract,
    pub opening: Option<Opening>,
    pub options: SealedOptions,
    pub allowed: BTreeSet<String>,
    pub sequence: u64,
    pub previous: Option<String>,
    pub accepted: BTreeSet<String>,
    pub findings: Findings,
    pub proofs: Vec<Proof>,
}

/// `text` has LF line ends and no BOM.
pub fn verify(text: &str, budget: u64) -> Result<Verified> {
    let File { document } = yaml::read(text)?;
    let unverified = |cause: &str| Err(ErrorKind::Unverified.because(cause));
    if !document.has_its_source() {
        return unverified("its source does not have the SHA-256 that it states");
    }
    let is_genesis = document.sequence == 0;
    if is_genesis == document.previous.is_some() {
        return unverified("it must name a previous manifest exactly when its sequence is above 0");
    }
    if is_genesis && (document.opening.is_some() || !document.accepted.is_empty()) {
        return unverified("only an amendment has an opening or accepted regressions");
    }

    let contract = compile(&document.source, document.options.list_cap)
        .map_err(|cause| ErrorKind::Unverified.because(cause))?;
    // Nothing in this crate gives a meaning to what came later.
    if contract.later_construct.is_some() || contract.opening_step.is_some() {
        return Err(ErrorKind::Unverified.because("its source has a construct that format 1 does not know"));
    }
    let opening = document.opening.as_ref().map(|opening| Opening::read(&contract, opening)).transpose();
    let opening = opening.map_err(|cause| ErrorKind::Unverified.because(format!("its opening: {cause}")))?;

    let each = obligations(&contract).into_iter().map(Finding::unjudged).collect();
    let mut findings = Findings { each, invariants: Vec::new(), reaches_from_first_state: opening.is_some() };
    let (mut evidence, mut proofs) = (Evidence::default(), Vec::new());
    let opened = opening.iter().map(|opening| (Start::Opening, opening.state.clone()));
    for (start, state) in opened.chain([(Start::First, State::first(&contract))]) {
        let is_own = |goal: Goal| (opening.is_some() && !goal.is_reachability()) == (start == Start::Opening);
        let own = findings.each.iter().filter_map(|each| Some((each.owed.id.clone(), each.owed.goal?)));
        let (ids, goals) = own.filter(|(_, goal)| is_own(*goal)).unzip();
        let mut judge = Judge::new(&contract, state, goals, budget);
        document.evidence.offer(start, &mut judge, &findings.each, document.options.depth, budget)?;
        let rulings = judge.finish();
        read_off(&mut findings, &contract, is_own, &rulings);
        evidence.record(&contract, start, &rulings, &findings.each);
        proofs.extend(rulings.into_certified().map(|(lowered, certificate)| Proof {
            from: start,
            certificate,
            ids,
            lowered,
        }));
    }
    let is_let_through =
        |each: &Finding| !each.has_counterexample() && document.allowed.contains(&each.owed.id);
    if let Some(each) =
        findings.each.iter().find(|each| document.options.is_too_weak(each) && !is_let_through(each))
    {
        return unverified(&format!("by its own evidence, {} is {}", each.owed.id, each.verdict));
    }
    let rebuilt = yaml::write(&document.rebuilt(&contract, opening.as_ref(), &findings, evidence))?;
    if rebuilt != text {
        return Err(first_difference(text, &rebuilt));
    }
    Ok(Verified {
        contract,
        opening,
        options: document.options,
        allowed: document.allowed,
        sequence: document.sequence,
        previous: document.previous,
        accepted: document.accepted,
        findings,
        proofs,
    })
}

fn first_difference(found: &str, rebuilt: &str) -> Error {
    if found.trim_end().lines().map(str::trim_end).eq(rebuilt.trim_end().lines().map(str::trim_end)) {
        return ErrorKind::Unverified.because(
            "white space was added or lost at the end of a line or of the file, as when an editor saves it; \
             get the file as it was sealed",
        );
    }
    let (found, rebuilt): (Vec<&str>, Vec<&str>) =
        (found.split('\n').collect(), rebuilt.split('\n').collect());
    let position = found.iter().zip(&rebuilt).take_while(|(found, rebuilt)| found == rebuilt).count();
    let mut above = found[..found.len().min(position + 1)].iter().rev();
    let is_section =
        |line: &&&str| line.strip_prefix("  ").is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let entry = above
        .clone()
        .take_while(|line| !is_section(line))
        .find_map(|line| line.strip_prefix("    - id: ").or_else(|| line.strip_prefix("    - property: ")));
    let section =
        above.find(is_section).and_then(|line| line.trim().split(':').next()).unwrap_or("its heading");
    let place = entry.map_or_else(|| section.to_owned(), |entry| format!("{section}, at {}", excerpt(entry)));
    let quoted = |lines: &[&str]| match lines.get(position).map(|line| line.trim_start()) {
        None => "no more lines".to_owned(),
        Some("") => "an empty line".to_owned(),
        Some(line) => format!("`{}`", excerpt(line)),
    };
    let (says, gives) = (quoted(&found), quoted(&rebuilt));
    ErrorKind::Unverified.because(format!(
        "line {}, in {place}, has {says}, but its source and evidence give {gives}",
        position + 1
    ))
}
