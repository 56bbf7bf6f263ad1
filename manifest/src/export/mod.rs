//! The model and its proofs, for other people's checkers and solvers.
//!
//! In SMT-LIB, variables and predicates are numbered. A contract's own words stand only in comments, each on one line.

mod axioms;
mod horn;
mod moduli;
mod steps;
mod terms;

pub use horn::horn_clauses;
pub use steps::proof_steps;

use std::collections::BTreeSet;

use proof_manifest_dsl::goal::Goal;
use proof_manifest_kernel::{Certificate, Model, Var};
use proof_manifest_model::{Translation, TurnKind, translate};
use proof_manifest_seal::exposure::Extent;
use proof_manifest_seal::finding::Start;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::limits::SMT_BYTES;
use crate::report::{Grounds, Report};
use crate::text::printable;

/// The model behind each of the report's certificates, in the very text that its `model-sha256` is the hash of.
pub fn models(report: &Report) -> Result<String> {
    Ok(Proof::all_of(report).iter().map(|proof| proof.named.model.to_string()).collect())
}

/// The same for the certificate of its exposure, if it has one.
pub fn exposure_model(report: &Report) -> String {
    Proof::of_bounds(report).map(|proof| proof.named.model.to_string()).unwrap_or_default()
}

/// A certificate that the kernel has accepted.
pub(crate) struct Proof<'r> {
    pub from: Start,
    pub named: Named,
    pub certificate: &'r Certificate,
    /// Each lemma in the contract's own words.
    pub lemmas: Vec<String>,
    /// What each of the model's targets stands for.
    pub targets: Vec<String>,
}

impl<'r> Proof<'r> {
    fn all_of(report: &'r Report) -> Vec<Self> {
        let contract = report.contract();
        let judged = match &report.grounds {
            Grounds::None => return Vec::new(),
            Grounds::Format1(proofs) => return proofs.for_export(contract),
            Grounds::Judged(judged) => judged,
        };
        let proof = judged.rulings().certified().map(|(translation, certificate)| {
            let targets =
                report.obligations.iter().filter(|each| each.goal.is_some()).map(|each| each.id.clone());
            let lemmas = certificate
                .lemmas
                .iter()
                .map(|lemma| proof_manifest_seal::describe::lemma(contract.checked(), translation, lemma));
            let (from, named) = (Start::of(contract.has_opening()), Named::of(contract, translation));
            Self { from, named, certificate, lemmas: lemmas.collect(), targets: targets.collect() }
        });
        proof.into_iter().collect()
    }

    fn of_bounds(report: &'r Report) -> Option<Self> {
        let (contract, exposed) = (report.contract(), report.exposed.as_ref()?);
        let (translation, certificate) = exposed.certified.as_ref()?;
        let lemmas = certificate
            .lemmas
            .iter()
            .map(|lemma| proof_manifest_seal::describe::lemma(contract.checked(), translation, lemma));
        let targets = exposed.extents.iter().map(|Extent { end, .. }| {
            format!(
                "the bound on the {} of {}",
                if end.is_most { "most" } else { "least" },
                end.entry(contract.checked())
            )
        });
        Some(Self {
            from: Start::of(contract.has_opening()),
            named: Named::of(contract, translation),
            certificate,
            lemmas: lemmas.collect(),
            targets: targets.collect(),
        })
    }
}

/// A file of commands, which refuses to grow past its limit.
#[derive(Default)]
struct Script {
    text: String,
    /// The constants in scope.
    declared: BTreeSet<String>,
}

impl Script {
    fn line(&mut self, line: impl AsRef<str>) -> Result<()> {
        self.text.extend([line.as_ref(), "\n"]);
        if self.text.len() > SMT_BYTES { Err(too_long()) } else { Ok(()) }
    }

    fn comment(&mut self, text: impl AsRef<str>) -> Result<()> {
        self.line(format!("; {}", printable(text.as_ref())))
    }

    fn declare(&mut self, variables: impl Iterator<Item = Var>) -> Result<()> {
        variables.map(terms::variable).try_for_each(|name| self.declare_constant(name))
    }

    fn declare_constant(&mut self, name: String) -> Result<()> {
        if self.declared.insert(name.clone()) {
            self.line(format!("(declare-const {name} Int)"))
        } else {
            Ok(())
        }
    }

    /// Asks whether both can be true.
    fn query(&mut self, claim: impl AsRef<str>, premises: &str, denial: &str) -> Result<()> {
        self.comment(claim)?;
        self.line(format!("(push 1)\n(assert {premises})\n(assert {denial})\n(check-sat)\n(pop 1)"))
    }

    fn implication(&mut self, claim: impl AsRef<str>, premises: &str, conclusion: &str) -> Result<()> {
        self.query(claim, premises, &format!("(not {conclusion})"))
    }
}

fn too_long() -> crate::Error {
    ErrorKind::Limit.because(format!("in SMT-LIB it is past the limit of {} MiB", SMT_BYTES >> 20))
}

/// A model, and the words for its parts.
pub(crate) struct Named {
    pub model: Model,
    pub state: Vec<String>,
    pub rules: Vec<String>,
}

impl Named {
    fn translate(contract: &Contract, goals: &[Goal]) -> Result<Self> {
        let translation = translate(contract.checked(), &contract.start(), goals)
            .map_err(|why| ErrorKind::Limit.because(format!("it has no model: {}", why.cause)))?;
        Ok(Self::of(contract, &translation))
    }

    fn of(contract: &Contract, translation: &Translation) -> Self {
        let checked = contract.checked();
        let state = (0..translation.state.len())
            .map(|each| proof_manifest_seal::describe::variable(checked, translation, Var(each)));
        let rules = translation.turn_of_rule.iter().map(|turn| match &translation.turns[*turn].kind {
            TurnKind::Probe => "any state".into(),
            TurnKind::Event { event, .. } => checked[*event].heading.name.clone(),
            TurnKind::Timer(timer) => checked[*timer].heading.name.clone(),
            TurnKind::Day => "a day passes".into(),
        });
        Self { model: translation.model.clone(), state: state.collect(), rules: rules.collect() }
    }

    fn list_the_state(&self, script: &mut Script) -> Result<()> {
        script.comment("The state. An amount counts its unit's steps, and a truth is 0 or 1.")?;
        let mut state = self.state.iter().enumerate();
        state.try_for_each(|(number, name)| {
            script.comment(format!("  {}: {name}", terms::variable(Var(number))))
        })
    }

    fn rule(&self, number: usize) -> String {
        format!("rule {number} ({})", self.rules[number])
    }
}
