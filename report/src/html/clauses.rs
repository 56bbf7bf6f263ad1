//! Clause by clause: the drafter's prose, beside a reading of the code.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use proof_manifest::{Obligation, Report, Span};
use proof_manifest_dsl::contract::{Contract, ExampleStep, Owner, PromiseKind};
use proof_manifest_dsl::examples::{self, Seen};
use proof_manifest_dsl::obligation::owners_reached;
use proof_manifest_dsl::text::printable;
use proof_manifest_dsl::walk::Stored;

use super::glance::quoted;
use super::words::{anchor, falls_short, is_guaranteed, link, reading, standing, term};
use super::{Tone, figures};
use crate::wording::{Clause, ClauseKind, clause_at};

/// The promises and findings that are named with one step.
const MOST_NAMED: usize = 8;

/// What stands with each clause, by its span.
struct Company<'r> {
    clauses: &'r [Clause],
    obligations: BTreeMap<Span, Vec<&'r Obligation>>,
    /// For a step, the promises that read what it writes.
    promises: BTreeMap<Span, BTreeSet<Span>>,
    /// For an event, the examples that end with it.
    examples: BTreeMap<Span, Vec<Span>>,
    placed: BTreeSet<Span>,
    seen: BTreeMap<Span, Vec<Seen>>,
}

impl<'r> Company<'r> {
    fn of(report: &'r Report, clauses: &'r [Clause]) -> Self {
        let (contract, home) =
            (report.contract().checked(), |span| clause_at(clauses, span).map(|clause| clause.span));
        let (obligations, examples, placed, seen) = Default::default();
        let mut company = Self {
            clauses,
            obligations,
            promises: promises_of_steps(contract, clauses),
            examples,
            placed,
            seen,
        };
        for each in report.obligations().iter().filter(|each| each.goal.is_some()) {
            home(each.span)
                .into_iter()
                .for_each(|span| company.obligations.entry(span).or_default().push(each));
        }
        for (example, seen) in contract.examples.iter().zip(examples::run(contract, &contract.examples)) {
            let Some(span) = home(example.heading.span) else { continue };
            company.seen.insert(span, seen);
            let last = example.steps.iter().rev().find_map(|(step, _)| {
                if let ExampleStep::Line { line, .. } = step { line.call.as_ref() } else { None }
            });
            if let Some(event) = last.and_then(|call| home(contract[call.event].heading.span)) {
                company.examples.entry(event).or_default().push(span);
                company.placed.insert(span);
            }
        }
        company
    }

    fn worst(&self, span: Span) -> Option<&Obligation> {
        self.obligations.get(&span)?.iter().copied().max_by_key(|each| (each.verdict, !is_guaranteed(each)))
    }

    fn article(&self, clause: &Clause) -> Markup {
        let findings = self
            .obligations
            .get(&clause.span)
            .into_iter()
            .flatten()
            .filter(|each| falls_short(each))
            .filter(|_| clause.kind != ClauseKind::Promise);
        let promises = Vec::from_iter(
            self.promises
                .get(&clause.span)
                .into_iter()
                .flatten()
                .filter_map(|span| clause_at(self.clauses, *span).zip(self.worst(*span))),
        );
        html! {
            article.clause id=(anchor(clause)) {
                h3 {
                    (term(&clause.name))
                    @if let Some(worst) = self.worst(clause.span).filter(|_| clause.kind == ClauseKind::Promise) { " " a href={ "#" (worst.id) } { (standing(worst)) } }
                    @for each in findings.take(MOST_NAMED) { " " a href={ "#" (each.id) } { (standing(each)) } }
                }
                div.beside { (prose(clause)) div.reading { (self.code(clause)) } }
                @if !promises.is_empty() {
                    p.small.quiet.with {
                        "Promises that it bears on: "
                        @for (promise, worst) in promises.iter().take(MOST_NAMED) { span.pair { (link(promise)) " " (standing(worst)) } " " }
                        @if promises.len() > MOST_NAMED { "and more" }
                    }
                }
                @for example in self.examples.get(&clause.span).into_iter().flatten().filter_map(|span| clause_at(self.clauses, *span)) {
                    div.beside.with id=(anchor(example)) { div { p.small { "Worked example: " (term(&example.name)) } (prose(example)) } div.reading { (self.code(example)) } }
                }
            }
        }
    }

    fn code(&self, clause: &Clause) -> Markup {
        let Some(seen) = self.seen.get(&clause.span) else { return reading(&clause.reading) };
        html! {
            (reading(&clause.reading))
            @if let Some(failure) = seen.iter().find(|step| !step.is_as_expected) {
                p { (Tone::Bad.badge("fails")) " Expected " (figures(&printable(&failure.expected))) ". Got: " (figures(&printable(&failure.got))) "." }
            } @else {
                p { (Tone::Good.badge("as expected")) " " span.quiet.small { "It was run from the contract’s start, and shows this one case." } }
            }
        }
    }
}

pub fn prose(clause: &Clause) -> Markup {
    html! {
        div.prose {
            @if let Some(prose) = &clause.prose { blockquote dir="auto" { (prose) } }
            @if clause.lacks_prose() { p { (Tone::Doubtful.badge("no prose")) " " span.quiet.small { "It applies all the same." } } }
            @if !clause.strays.is_empty() { p { (Tone::Bad.badge("prose differs")) " The code has no " (quoted(&clause.strays)) "." } }
        }
    }
}

fn promises_of_steps(contract: &Contract, clauses: &[Clause]) -> BTreeMap<Span, BTreeSet<Span>> {
    let (mut readers, home) =
        (BTreeMap::<Stored, Vec<Span>>::new(), |span| clause_at(clauses, span).map(|clause| clause.span));
    for promise in contract.promises.iter().filter(|promise| promise.kind != PromiseKind::Possible) {
        for stored in contract.reads_of(&promise.condition) {
            readers.entry(stored).or_default().extend(home(promise.heading.span));
        }
    }
    let steps = contract
        .owners()
        .filter(|step| matches!(step, Owner::Event(_) | Owner::Join(_) | Owner::Schedule(_)))
        .filter_map(|step| {
            let mut written = BTreeSet::new();
            for owner in owners_reached(contract, step) {
                contract
                    .visit_statements(owner, &mut |statement| written.extend(Stored::written_by(statement)));
            }
            let promises = written
                .iter()
                .filter_map(|stored| readers.get(stored))
                .flat_map(|spans| spans.iter().take(MOST_NAMED + 1));
            Some((home(contract.heading_of(step).span)?, promises.copied().collect()))
        });
    steps.collect()
}

pub fn sections(report: &Report, clauses: &[Clause]) -> Markup {
    let company = Company::of(report, clauses);
    let shown = clauses.iter().skip(1).filter(|clause| !company.placed.contains(&clause.span));
    let (terms, others): (Vec<_>, Vec<_>) =
        shown.partition(|clause| clause.kind == ClauseKind::Definition && clause.prose.is_none());
    let (brought_in, own): (Vec<_>, Vec<_>) = others.into_iter().partition(|clause| clause.is_brought_in);
    html! {
        section #clauses {
            h2 { "Clause by clause" }
            p.quiet.small {
                "On the left is the drafter’s prose. On the right is what the code does, put into words by fixed rules, and “guaranteed” is said of that side alone. "
                "Words in " (term("italics")) " are the drafter’s names, which mean only what the code makes them mean, and a fixed value follows its name in [brackets]. "
                "An event may be sent on any day of the term and any number of times, unless a condition prevents it, and its steps run in order. "
                "Rounding is to the smallest step of the unit, and “down” is toward zero."
            }
            @for clause in own { (company.article(clause)) }
        }
        @if !brought_in.is_empty() { section #brought-in { h2 { "The clauses that it brings in" } @for clause in brought_in { (company.article(clause)) } } }
        section #terms {
            h2 { "Defined terms" }
            p.quiet.small { "These have no prose." }
            div.reading { @for clause in terms { div id=(anchor(clause)) { (reading(&clause.reading)) } } }
        }
    }
}
