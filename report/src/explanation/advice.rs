//! Advice on a violation, in words.

use proof_manifest::Obligation;
use proof_manifest::authoring::{Advice, Conflict, Deadness, Obstacle};
use proof_manifest_dsl::text::{counted, listed};

use super::parts::Explanation;
use crate::controls::Controls;

const INVARIANTS_NAMED: usize = 6;

pub fn add(advice: Advice, violated: &Obligation, controls: &Controls, explanation: &mut Explanation) {
    let Explanation { labels, notes, help, .. } = explanation;
    match advice {
        Advice::Fix(fix) => {
            *help = Some(format!("{}; the prover has confirmed that this fixes it", fix.title));
            explanation.fix = Some(fix);
        }
        Advice::Conflict(Conflict::WithItself) => {
            notes.push("this promise contradicts itself: no state at all can keep it".into())
        }
        Advice::Conflict(Conflict::With(others)) => {
            let ids = listed(others.iter().map(|each| &each.id));
            notes
                .push(format!("this promise and {ids} contradict each other: no state at all can keep both"));
            labels.extend(others.iter().map(|each| (each.span, "this contradicts it".into())));
        }
        Advice::Dead(Deadness { guards, obstacle }) => {
            labels.extend(guards.iter().map(|guard| (*guard, "this guard stands in the way".into())));
            notes.extend(why_dead(obstacle, violated));
            *help = Some(format!(
                "correct it or remove it; to seal it as dead, pass {} {}",
                controls.allow, violated.id
            ));
        }
    }
}

fn why_dead(obstacle: Obstacle, dead: &Obligation) -> Option<String> {
    let none = "no reachable state lets it through";
    Some(match obstacle {
        Obstacle::EveryState => {
            format!(
                "the contract can be in {} in all, and none lets it through",
                counted(dead.states?, "state")
            )
        }
        Obstacle::Fault(id) => format!("a step that faults does not count, and this one can: see {id}"),
        Obstacle::NeverRun => {
            "no event, join or schedule runs this action, and an `opening` does not count".into()
        }
        Obstacle::JoinedEvents => "the events that it waits for can never all be accepted".into(),
        Obstacle::Contradiction => {
            "its conditions contradict each other or the declared ranges, whatever the state".into()
        }
        Obstacle::Congruence => {
            format!(
                "{none}: what it reads changes only by fixed amounts, which step over the values that it needs"
            )
        }
        Obstacle::Invariants(invariants) if invariants.is_empty() => none.into(),
        Obstacle::Invariants(invariants) => {
            let named = invariants.iter().take(INVARIANTS_NAMED).map(|each| format!("`{each}`"));
            format!("{none}, since every state has {}", listed(named))
        }
    })
}
