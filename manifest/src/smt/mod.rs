//! The model and its proofs in SMT-LIB 2.6, for other people's solvers.
//!
//! Variables and predicates are numbered. A contract's own words stand only in comments, each on one line.

mod horn;
mod steps;
mod terms;

pub use horn::horn_clauses;
pub use steps::proof_steps;

use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::lower::{Lowered, TurnKind, lower};
use proof_manifest_kernel::Var;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::evidence::Start;
use crate::limits::SMT_BYTES;
use crate::text::printable;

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
