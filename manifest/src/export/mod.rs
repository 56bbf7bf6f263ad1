//! The model and its proofs, for other people's checkers and solvers.
//!
//! In SMT-LIB, variables and predicates are numbered. A contract's own words stand only in comments, each on one line.

mod horn;
mod steps;
mod terms;

pub use horn::horn_clauses;
pub use steps::proof_steps;

use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_kernel::{self as kernel, Certificate, Var};
use proof_manifest_model::{Lowered, TurnKind, lower};

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::evidence::Start;
use crate::limits::SMT_BYTES;
use crate::report::{Obligation, Report};
use crate::text::printable;

/// The model behind each of the report's certificates, in the very text that its `model-sha256` is the hash of.
pub fn models(report: &Report) -> Result<String> {
    Ok(Proof::all_of(report)?.iter().map(|proof| proof.named.lowered.model.to_string()).collect())
}

/// A certificate that the kernel has accepted.
struct Proof<'r> {
    from: Start,
    named: Named<'r>,
    certificate: Certificate,
    /// The one behind each of the model's targets.
    obligations: Vec<&'r Obligation>,
}

impl<'r> Proof<'r> {
    fn all_of(report: &'r Report) -> Result<Vec<Self>> {
        let contract = report.contract();
        let sealed = |from| Some((from, report.evidence.as_ref()?.certificate(from)?));
        let proofs = [Start::Opening, Start::First].into_iter().filter_map(sealed).map(|(from, text)| {
            let certificate = kernel::text::read(text).map_err(|error| ErrorKind::Internal.because(error))?;
            let judged = report.obligations.iter().filter_map(|each| Some((each, each.goal?)));
            let (obligations, goals): (Vec<_>, Vec<_>) =
                judged.filter(|(_, goal)| Start::of(contract, *goal) == from).unzip();
            Ok(Self { from, named: Named::lower(contract, from, &goals)?, certificate, obligations })
        });
        proofs.collect()
    }
}

/// A file of commands, which refuses to grow past its limit.
#[derive(Default)]
struct Script(String);

impl Script {
    fn line(&mut self, line: impl AsRef<str>) -> Result<()> {
        self.0.extend([line.as_ref(), "\n"]);
        if self.0.len() > SMT_BYTES { Err(too_long()) } else { Ok(()) }
    }

    fn comment(&mut self, text: impl AsRef<str>) -> Result<()> {
        self.line(format!("; {}", printable(text.as_ref())))
    }
}

fn too_long() -> crate::Error {
    ErrorKind::Limit.because(format!("in SMT-LIB it is past the limit of {} MiB", SMT_BYTES >> 20))
}

/// A model, and the words for its parts.
struct Named<'c> {
    contract: &'c Contract,
    lowered: Lowered,
}

impl<'c> Named<'c> {
    fn lower(contract: &'c Contract, from: Start, goals: &[Goal]) -> Result<Self> {
        let state = if from == Start::First { State::first(contract.checked()) } else { contract.start() };
        let lowered = lower(contract.checked(), &state, goals)
            .map_err(|why| ErrorKind::Limit.because(format!("it has no model: {}", why.cause)))?;
        Ok(Self { contract, lowered })
    }

    fn list_the_state(&self, script: &mut Script) -> Result<()> {
        script.comment("The state. An amount counts its unit's steps, and a truth is 0 or 1.")?;
        (0..self.lowered.state.len()).map(Var).try_for_each(|variable| {
            let name = self.lowered.name_in_the_state(self.contract.checked(), variable);
            script.comment(format!("  {}: {name}", terms::variable(variable)))
        })
    }

    fn rule(&self, number: usize) -> String {
        let checked = self.contract.checked();
        let turn = match &self.lowered.turns[self.lowered.turn_of_rule[number]].kind {
            TurnKind::Probe => "any state",
            TurnKind::Event(sending) => &checked[sending.event].heading.name,
            TurnKind::Timer(timer) => &checked[*timer].heading.name,
            TurnKind::Day => "a day passes",
        };
        format!("rule {number} ({turn})")
    }
}
