//! A fix is tried on the checked contract, and offered as text. The two must be one change.

use proof_manifest::authoring::{Advice, advise};
use proof_manifest::{Contract, Options, Report, Verdict, prove};
use proof_manifest_dsl::contract::Span;
use proof_manifest_testkit::{Forms, random_source, seeds};

fn proven(source: &str, options: &Options) -> Report {
    prove(&Contract::parse(source, options).unwrap_or_else(|error| panic!("{source}\n{error}")), options)
        .unwrap()
}

fn statements_of(report: &Report) -> Vec<Span> {
    let (contract, mut spans) = (report.contract().checked(), Vec::new());
    contract.owners().for_each(|owner| contract.visit_statements(owner, &mut |each| spans.push(each.span)));
    spans
}

#[test]
fn the_text_of_a_fix_compiles_and_ends_the_violation() {
    let (mut options, mut fixes) = (Options::default(), 0);
    options.budget = 1_000_000;
    for source in seeds(12).map(|seed| random_source(seed, Forms::All)) {
        let report = proven(&source, &options);
        for broken in report.obligations().iter().filter(|each| each.verdict == Verdict::Violated).take(2) {
            let mut offered = statements_of(&report).into_iter().filter_map(|at| {
                if let Advice::Fix(fix) = advise(&report, broken, at)? { Some(fix) } else { None }
            });
            let Some(fix) = offered.next() else { continue };
            let mut fixed = report.contract().source().to_owned();
            fixed.replace_range(fix.span.start..fix.span.end, &fix.text);
            let after = proven(&fixed, &options);
            let same = after.obligations().iter().find(|each| each.id == broken.id);
            assert!(same.is_none_or(|each| each.verdict != Verdict::Violated), "{}\n{fixed}", broken.id);
            fixes += 1;
        }
    }
    assert!(fixes >= 3, "only {fixes} fixes were offered");
}
