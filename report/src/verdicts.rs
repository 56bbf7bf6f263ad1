//! The thirteen rows, and each obligation that is not PROVEN.

use std::collections::BTreeSet;

use crate::explanation::in_plain_words;
use anstyle::Style;
use proof_manifest::{Obligation, Options, Report, Verdict};
use proof_manifest_dsl::diagnostic::codes::FAILED_EXAMPLE;
use proof_manifest_dsl::text::{counted, listed};

use crate::checked::Checked;
use crate::sealed::Sealed;
use crate::style::{BAD, DOUBTFUL, GOOD, STRONG, styled};
use crate::{clauses, source, steps, story};
use proof_manifest_dsl::text::printable;

const MOST_VIOLATIONS: usize = 5;

fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Proven => GOOD,
        Verdict::Declared | Verdict::Enforced | Verdict::Bounded => DOUBTFUL,
        Verdict::Unknown | Verdict::Unsupported | Verdict::Violated => BAD,
    }
}

fn padded(verdict: Verdict) -> String {
    styled(style_of(verdict), format!("{verdict:<8}"))
}

fn rows(report: &Report) -> String {
    let rows = report.properties().iter();
    rows.map(|row| format!("{:<16} {}  {}\n", row.property, padded(row.verdict), printable(&row.summary)))
        .collect()
}

fn one_line(report: &Report, obligation: &Obligation) -> String {
    let words = in_plain_words(report, obligation);
    let assumed = Some(&obligation.assumptions)
        .filter(|all| !all.is_empty() && obligation.verdict != Verdict::Enforced);
    let assumed =
        assumed.map(|all| format!(", as long as the run time enforces {}", listed(all))).unwrap_or_default();
    let trivial = if obligation.trivial { ", but no step writes anything that it reads" } else { "" };
    let style = if obligation.is_possible() {
        style_of(obligation.verdict.max(Verdict::Declared))
    } else {
        style_of(obligation.verdict)
    };
    format!(
        "{}  {}\n",
        styled(style, format!("{:<8}", obligation.reads())),
        printable(&format!("{}: {words}{assumed}{trivial}", obligation.id))
    )
}

/// Diagnostics, then each finding at length.
fn findings(checked: &Checked, options: &Options) -> String {
    let listing = source::Listing::new(&checked.name, checked.whole(), checked.margin);
    let mut text = source::diagnostics(&listing, &checked.diagnostics);
    let Some(report) = &checked.report else { return text };
    let blockers: BTreeSet<&str> = report.blockers(options).map(|each| each.id.as_str()).collect();
    for obligation in report.obligations().iter().filter(|each| blockers.contains(&*each.id)) {
        if let Some(explanation) = checked.explanations.get(&obligation.id) {
            text += &source::explanation(&listing, obligation, explanation);
            text += &steps::run(report.contract().checked(), &explanation.run);
            text.push('\n');
        }
    }
    text
}

pub fn full(checked: &Checked, options: &Options) -> String {
    let heading = checked
        .clause
        .as_ref()
        .map(|name| format!("the clause `{name}`, for every use that keeps its assumptions"));
    let mut text = heading.map(|heading| styled(STRONG, printable(&heading)) + "\n\n").unwrap_or_default()
        + &findings(checked, options);
    let Some(report) = &checked.report else { return text };
    text += &rows(report);
    if checked.diagnostics.iter().all(|each| each.code != FAILED_EXAMPLE.text) {
        text.extend(
            clauses::examples_that_hold(report.contract().checked())
                .map(|sentence| format!("\n{sentence}\n")),
        );
    }
    let blockers: BTreeSet<&str> = report.blockers(options).map(|each| each.id.as_str()).collect();
    let is_explained =
        |each: &Obligation| blockers.contains(&*each.id) && checked.explanations.contains_key(&each.id);
    // A row has no room for ids, and without rows nothing else shows what was checked.
    let has_row = |each: &Obligation| report.properties().iter().any(|row| row.property == each.property);
    let others = report.obligations().iter().filter(|each| {
        !is_explained(each) && (each.verdict != Verdict::Proven || each.is_possible() || !has_row(each))
    });
    // The exits of a clause alone come from its parameters, which are constants in each use.
    let others = others.filter(|each| checked.clause.is_none() || each.verdict != Verdict::Declared);
    let others: String = others.map(|each| one_line(report, each)).collect();
    if !others.is_empty() {
        text += &format!("\n{others}");
    }
    text
}

/// What a signer's own search has shown to be false, each with its run.
pub fn violations(own: &Report, options: &Options) -> String {
    let found = own.blockers(options).filter(|each| each.verdict == Verdict::Violated).take(MOST_VIOLATIONS);
    found
        .map(|each| {
            one_line(own, each) + &steps::run(own.contract().checked(), &story::counterexample(own, each))
        })
        .collect()
}

/// For one listing among many.
pub fn brief(checked: &Checked, options: &Options) -> String {
    let name = &checked.full_name();
    let line = match &checked.report {
        None => format!("{}  {}", styled(BAD, "REJECTED"), printable(name)),
        Some(report) => {
            let worst = report.obligations().iter().map(|each| each.verdict).max().unwrap_or(Verdict::Proven);
            let unproven = report.properties().iter().filter(|row| row.verdict != Verdict::Proven);
            let unproven: String =
                unproven.map(|row| format!(", {} {}", row.property, row.verdict)).collect();
            let summary = format!("{name}: {}{unproven}", counted(report.obligations().len(), "obligation"));
            format!("{}  {}", padded(worst), printable(&summary))
        }
    };
    format!("{}{line}\n", findings(checked, options))
}

/// What a reader is asked to rely on.
pub fn sealed(Sealed { manifest, later }: &Sealed, name: &str) -> String {
    let (report, contract) = (manifest.report(), manifest.contract());
    let parties = contract.checked().parties.iter().map(|party| match &party.legal_name {
        Some(legal_name) => format!("{} ({legal_name})", party.heading.name),
        None => party.heading.name.clone(),
    });
    let facts = [
        format!("contract {}, between {}", contract.name(), listed(parties)),
        format!("sequence {}, proven from {}", manifest.sequence(), manifest.proven_from()),
        format!("SHA-256 {}", manifest.sha256()),
    ];
    let mut text = styled(STRONG, name) + "\n";
    let facts = [&facts[..], &clauses::uses(contract)].concat();
    text.extend(facts.iter().map(|fact| format!("  {}\n", printable(fact))));
    text += &format!("\n{}", rows(report));
    let is_qualified = |each: &&Obligation| {
        each.verdict != Verdict::Proven || each.is_possible() || each.trivial || !each.assumptions.is_empty()
    };
    let mut qualified: String =
        report.obligations().iter().filter(is_qualified).map(|each| one_line(report, each)).collect();
    qualified
        .extend(manifest.allowed().map(|id| format!("{}  {}\n", styled(BAD, "allowed "), printable(id))));
    qualified.extend(
        manifest
            .accepted()
            .map(|id| format!("{}  the regression {}\n", styled(BAD, "accepted"), printable(id))),
    );
    let additions = crate::later::sentences(later.as_ref()).into_iter();
    qualified
        .extend(additions.map(|each| format!("{}  {}\n", styled(DOUBTFUL, "later   "), printable(&each))));
    if !qualified.is_empty() {
        text += &format!("\n{qualified}");
    }
    let duties = contract
        .checked()
        .duties
        .iter()
        .map(|duty| format!("duty {}: {}", duty.heading.name, clauses::duty(contract.checked(), duty)));
    let listed: String = duties
        .chain(clauses::examples_that_hold(contract.checked()))
        .map(|line| printable(&line).into_owned() + "\n")
        .collect();
    if !listed.is_empty() {
        text += &format!("\n{listed}");
    }
    if let Some(places) = report.exposure().filter(|places| !places.is_empty()) {
        text += &format!("\n{}", crate::exposure::text(contract, &places));
    }
    text
}
