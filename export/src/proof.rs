//! A checked proof, with the contract's words for its parts.

use proof_manifest_dsl::contract::Contract;
use proof_manifest_kernel::{Certificate, Model, Var};
use proof_manifest_model::{Translation, TurnKind};
use proof_manifest_seal::describe;
use proof_manifest_seal::exposure::Exposed;
use proof_manifest_seal::finding::Start;
use proof_manifest_seal::judged::Judged;

use crate::error::Result;
use crate::script::Script;
use crate::terms;

/// A certificate that the kernel has accepted.
pub struct Proof<'r> {
    pub from: Start,
    pub named: Named,
    pub certificate: &'r Certificate,
    /// Each lemma in the contract's own words.
    pub lemmas: Vec<String>,
    /// What each of the model's targets stands for.
    pub targets: Vec<String>,
}

impl<'r> Proof<'r> {
    pub fn of_promises(contract: &Contract, from: Start, judged: &'r Judged) -> Option<Self> {
        let owed = judged.findings().each.iter().map(|each| &each.owed);
        let targets = owed.filter(|each| each.goal.is_some()).map(|each| each.id.clone());
        Some(Self::of(contract, from, judged.rulings().certified()?, targets.collect()))
    }

    pub fn of_bounds(contract: &Contract, from: Start, exposed: &'r Exposed) -> Option<Self> {
        let targets = exposed.extents.iter().map(|each| format!("the bound on {}", each.end.name(contract)));
        Some(Self::of(contract, from, exposed.certified.as_ref()?, targets.collect()))
    }

    fn of(
        contract: &Contract,
        from: Start,
        (translation, certificate): &'r (Translation, Certificate),
        targets: Vec<String>,
    ) -> Self {
        let lemmas = certificate.lemmas.iter().map(|lemma| describe::lemma(contract, translation, lemma));
        Self { from, named: Named::of(contract, translation), certificate, lemmas: lemmas.collect(), targets }
    }
}

/// A model, and the words for its parts.
pub struct Named {
    pub model: Model,
    pub state: Vec<String>,
    pub rules: Vec<String>,
}

impl Named {
    pub(crate) fn of(contract: &Contract, translation: &Translation) -> Self {
        let state =
            (0..translation.state.len()).map(|each| describe::variable(contract, translation, Var(each)));
        let rules = translation.turn_of_rule.iter().map(|turn| match &translation.turns[*turn].kind {
            TurnKind::Probe => "any state".into(),
            TurnKind::Event { event, .. } => contract[*event].heading.name.clone(),
            TurnKind::Timer(timer) => contract[*timer].heading.name.clone(),
            TurnKind::Day => "a day passes".into(),
        });
        Self { model: translation.model.clone(), state: state.collect(), rules: rules.collect() }
    }

    pub(crate) fn list_the_state(&self, script: &mut Script) -> Result<()> {
        script.comment("The state. An amount counts its unit's steps, and a truth is 0 or 1.")?;
        let mut state = self.state.iter().enumerate();
        state.try_for_each(|(number, name)| {
            script.comment(format!("  {}: {name}", terms::variable(Var(number))))
        })
    }

    pub(crate) fn rule(&self, number: usize) -> String {
        format!("rule {number} ({})", self.rules[number])
    }
}
