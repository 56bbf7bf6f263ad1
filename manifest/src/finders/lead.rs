//! Tells the reader where the prover got stuck.

use proof_manifest_dsl::contract::{Contract, IdKind};
use proof_manifest_invariants::Doubt;
use proof_manifest_kernel::{Int, Var};
use proof_manifest_model::{Translation, TurnKind};
use proof_manifest_seal::describe;

use crate::report::{Lead, StuckStep};

/// More would not be read.
const MOST_VALUES: usize = 10;

pub fn from_doubt(contract: &Contract, translation: &Translation, doubt: &Doubt) -> Lead {
    let shown = |values: &[(Var, Int)]| {
        let mut shown = Vec::new();
        for text in values
            .iter()
            .filter_map(|(each, value)| describe::value(contract, translation, doubt.turn, *each, value))
        {
            shown.extend((!shown.contains(&text) && shown.len() < MOST_VALUES).then_some(text));
        }
        shown
    };
    let step = match translation.turns[doubt.turn].kind {
        TurnKind::Event { event, .. } => Some(contract[event].heading.name.clone()),
        TurnKind::Timer(timer) => Some(contract[timer].heading.name.clone()),
        TurnKind::Probe | TurnKind::Day => None,
    };
    let step = StuckStep { name: step, arguments: shown(&doubt.arguments), state: shown(&doubt.state) };
    let name = (1..).map(|number| format!("lemma_{number}")).find(|name| !contract.source.contains(name));
    // No source can name the days of a rolling bucket.
    let condition =
        describe::condition(contract, translation, &doubt.likely).filter(|text| !text.contains(IdKind::DAYS));
    let invariant = name.zip(condition);
    Lead {
        step: Some(step),
        invariant: invariant.map(|(name, condition)| format!("invariant {name}: {condition}")),
        ..Lead::default()
    }
}
