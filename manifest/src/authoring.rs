//! What helps a drafter: the formatter, lints, advice on a violation, and what an editor asks. None of it changes a
//! verdict.

pub use proof_manifest_authoring::advice::{Advice, Conflict, Deadness, Fix, Obstacle};
pub use proof_manifest_authoring::alone::Contents;
pub use proof_manifest_authoring::editor::{
    Buffer, Completion, Definition, DefinitionKind, NotRenamed, Offered, is_member, word_classes,
};
use proof_manifest_authoring::lint;
pub use proof_manifest_authoring::lint::{LINTS, Lint, StrayFigure};
use proof_manifest_authoring::trial::{Oracle, Subject};
use proof_manifest_authoring::{advice, alone};
use proof_manifest_dsl as dsl;
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::diagnostic::Diagnostic;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::ObligationSpec;
use proof_manifest_readers::LogFormat;
use proof_manifest_seal::evidence::Evidence;
use proof_manifest_seal::exposure::Exposure;
use proof_manifest_seal::finding::{Findings, Start};

use crate::contract::{Contract, decode};
use crate::error::{Cause, Rejection, Result};
use crate::finders::{self, Case};
use crate::history;
use crate::options::{Effort, Engine, Options, Scope, Terms};
use crate::prove::{HAS_PROVER, find_exposure, prove};
use crate::report::{Obligation, Report};
use crate::sources::{Files, analysed};

/// One question of advice may cost this part of the budget.
const BUDGET_SHARE: u64 = 25;

/// The source in the standard layout, unless it has a syntax error.
pub fn format(source: impl AsRef<[u8]>) -> Result<String> {
    let source = decode(source.as_ref())?;
    proof_manifest_authoring::format(&source)
        .map_err(|diagnostics| Cause::Rejected(Rejection::of(source, diagnostics)).into())
}

/// A text as an editor holds it, which need not be a contract yet.
pub fn buffer(text: &str, options: &Options, files: impl Files + Clone + 'static) -> Buffer {
    let list_cap = options.list_cap();
    let analyse = move |source: &str, clause: Option<&str>| {
        analysed(&mut files.clone(), list_cap, |shelf| match clause {
            Some(name) => alone::analyse_clause(source, name, list_cap, shelf),
            None => dsl::analyse(source, list_cap, shelf),
        })
    };
    Buffer::new(text, std::rc::Rc::new(analyse))
}

/// Which clauses a source declares, and whether it is a library.
pub fn contents(source: impl AsRef<[u8]>) -> Result<Contents> {
    Ok(alone::contents(&decode(source.as_ref())?))
}

/// Verdicts for every use of one clause of the source that keeps its assumptions. The report cannot be sealed.
pub fn prove_clause(
    source: impl AsRef<[u8]>,
    name: &str,
    options: &Options,
    files: &mut dyn Files,
) -> Result<Report> {
    let (source, list_cap) = (decode(source.as_ref())?, options.list_cap());
    let analysis = analysed(files, list_cap, |shelf| alone::analyse_clause(&source, name, list_cap, shelf));
    // The search of states needs an end to each argument.
    prove(
        &Contract::of_analysis(analysis, list_cap)?,
        &Options { engine: Some(Engine::Invariants), ..options.clone() },
    )
}

/// In source order. One that the options deny is an error. An unchecked report gets no lint that needs the prover,
/// and one of only some obligations gets none at all.
pub fn lints(report: &Report, options: &Options) -> Vec<Diagnostic> {
    if report.is_checked() && !report.is_whole() {
        return Vec::new();
    }
    let finders = Finders(report);
    let find = || lint::lints(finders.subject(), report.contract.usage.as_deref(), &options.lints);
    let found = find();
    // A prover that was stopped on the way has found too little to go by.
    if report.terms.watch.is_stopped() { find() } else { found }
}

/// Each figure, date or percentage in the prose that the code beside it does not have.
pub fn stray_figures(contract: &Contract) -> Vec<StrayFigure> {
    lint::stray_figures(contract.checked())
}

/// A log as a worked example, which expects the refusals and the balances that it gives from the declared first state.
pub fn example_of_log(contract: &Contract, log: &[u8], name: &str) -> Result<String> {
    let mut lines = Vec::new();
    history::run(&contract.unopened(), log.into(), &LogFormat::default(), None, |_, read| {
        lines = read.map(|read| Ok(read?.entry.line)).collect::<Result<_>>()?;
        Ok(())
    })?;
    Ok(proof_manifest_authoring::example::of_trial(contract.checked(), name, &lines))
}

/// What would help with an obligation that is VIOLATED, whose counterexample goes wrong at `blamed`.
///
/// It costs further runs of the prover, which has confirmed all that it says.
pub fn advise(report: &Report, obligation: &Obligation, blamed: Span) -> Option<Advice> {
    advice::advise(Finders(report).subject(), &obligation.finding, blamed)
}

/// An obligation's counterexample as a worked example, which fails until the contract is mended. `None` if it has
/// none, or runs from an opening.
pub fn example_of(report: &Report, obligation: &Obligation, name: &str) -> Option<String> {
    let run = obligation
        .finding
        .run
        .as_ref()
        .filter(|_| obligation.has_counterexample() && !report.contract().has_opening())?;
    Some(proof_manifest_authoring::example::of_run(report.contract().checked(), name, &obligation.id, run))
}

/// A report's evidence, to keep between edits that change no token. `None` if it is about only some obligations.
pub fn evidence_of(report: &Report) -> Option<String> {
    let contract = report.contract();
    let evidence = Evidence::of(contract.checked(), contract.opening(), report.sealable().ok()?, |_| true);
    serde_json::to_string(&evidence.ok()?).ok()
}

/// The verdicts that kept evidence earns for this contract. It is trusted no more than a stranger's.
pub fn judge_again(contract: &Contract, options: &Options, evidence: &str) -> Result<Report> {
    let evidence: Evidence = serde_json::from_str(evidence).map_err(Cause::KeptEvidence)?;
    let judged = evidence.judge(contract.checked(), contract.opening(), options.depth, options.budget)?;
    Ok(Report::of_judged(contract, options.terms(), Scope::default(), judged))
}

/// Answers questions about copies of a report's contract, with that report's effort.
struct Finders<'r>(&'r Report);

impl Finders<'_> {
    fn subject(&self) -> Subject<'_> {
        let Report { contract, findings, .. } = self.0;
        Subject {
            contract: contract.checked(),
            list_cap: contract.list_cap,
            start: Start::of(contract.has_opening()),
            findings,
            oracle: (HAS_PROVER && self.0.is_checked() && !self.0.terms.watch.is_stopped()).then_some(self),
        }
    }
}

impl Oracle for Finders<'_> {
    fn briefly(
        &self,
        copy: &dsl::contract::Contract,
        from: Start,
        owed: Vec<ObligationSpec>,
    ) -> Option<Findings> {
        let budget = self.0.terms.effort.budget.min(Effort::DEFAULT.budget) / BUDGET_SHARE;
        let opening = self.0.contract.opening().filter(|_| from == Start::Opening);
        let case = Case {
            contract: copy,
            opening,
            owed,
            effort: Effort { budget, ..Effort::DEFAULT },
            watch: self.0.terms.watch.unheard(),
        };
        let (judged, _) = finders::verdicts(case, Some(Engine::Invariants)).ok()?;
        Some(Findings::clone(judged.findings()))
    }

    fn plainly(
        &self,
        copy: &dsl::contract::Contract,
        owed: Vec<ObligationSpec>,
        wanted: &dyn Fn(Goal) -> bool,
    ) -> Option<Findings> {
        let case = Case {
            contract: copy,
            opening: self.0.contract.opening(),
            owed,
            effort: self.0.terms.effort,
            watch: self.0.terms.watch.unheard(),
        };
        Some(Findings::clone(finders::plainly(case, wanted).ok()?.findings()))
    }

    fn exposure(&self) -> Vec<Exposure> {
        let Report { contract, grounds, terms, .. } = self.0;
        // A search that fails has found no bound either.
        self.0
            .exposure()
            .or_else(|| {
                find_exposure(contract, grounds, Terms { watch: terms.watch.unheard(), ..terms.clone() }).ok()
            })
            .unwrap_or_default()
    }
}
