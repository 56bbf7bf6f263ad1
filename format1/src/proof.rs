//! A certificate that passed, with its model, for whoever wants a second opinion.

use proof_manifest_dsl::contract::Contract;
use proof_manifest_kernel::{Certificate, Model, Var};
use proof_manifest_seal::finding::Start;

use crate::model::{Lowered, TurnKind};

#[derive(Debug)]
pub struct Proof {
    pub from: Start,
    pub certificate: Certificate,
    /// The obligation behind each of the model's targets.
    pub ids: Vec<String>,
    pub(crate) lowered: Lowered,
}

/// The parts of a proof in the contract's own words, by position.
pub struct Names {
    pub state: Vec<String>,
    pub rules: Vec<String>,
    pub lemmas: Vec<String>,
}

impl Proof {
    pub fn model(&self) -> &Model {
        &self.lowered.model
    }

    pub fn names(&self, contract: &Contract) -> Names {
        let lowered = &self.lowered;
        let rules = lowered.turn_of_rule.iter().map(|turn| match lowered.turns[*turn].kind {
            TurnKind::Probe => "any state".into(),
            TurnKind::Event(event) => contract[event].heading.name.clone(),
            TurnKind::Timer(timer) => contract[timer].heading.name.clone(),
            TurnKind::Day => "a day passes".into(),
        });
        Names {
            state: (0..lowered.state.len())
                .map(|each| lowered.name_in_the_state(contract, Var(each)))
                .collect(),
            rules: rules.collect(),
            lemmas: self.certificate.lemmas.iter().map(|lemma| lowered.describe(contract, lemma)).collect(),
        }
    }
}
