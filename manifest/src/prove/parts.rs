//! Proves a large contract in parts, so that the work grows only in proportion to its size.
//!
//! Each cone becomes a small contract of its own. What is found there is only a suggestion for the whole: a lemma
//! is proven again in the whole model, and a run is replayed on the whole contract.

use foldhash::HashMap;
use proof_manifest_dsl::contract::{Contract, EventId, Owner};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::{Obligation, obligations};
use proof_manifest_dsl::trace::Trace;
use proof_manifest_invariants::{Findings, Hint, Problem, Prover};
use proof_manifest_kernel::{Inequality, Lemma, Polynomial, Var};
use proof_manifest_model::{Lowered, Origin, Stored, TurnKind, lower};
use rayon::prelude::*;

use super::cones::Cone;
use super::excerpt::Excerpts;

#[derive(Default)]
pub struct Suggestions {
    pub lemmas: Vec<Hint>,
    /// The goals that the lemmas are likely to prove.
    pub proven: Vec<Goal>,
    pub runs: Vec<(Goal, Trace)>,
}

/// The whole contract, by the names that a part shares with it.
pub struct Whole<'c> {
    contract: &'c Contract,
    lowered: &'c Lowered,
    ids: HashMap<Goal, &'c str>,
    events: HashMap<&'c str, EventId>,
    variables: HashMap<String, Var>,
    loops: HashMap<(&'c str, usize), usize>,
    writers: Vec<usize>,
}

impl<'c> Whole<'c> {
    pub fn new(contract: &'c Contract, lowered: &'c Lowered, owed: &'c [Obligation]) -> Self {
        let variables = (0..lowered.state.len()).map(Var);
        Self {
            contract,
            lowered,
            ids: owed.iter().filter_map(|each| Some((each.goal?, &*each.id))).collect(),
            events: contract
                .events
                .iter()
                .map(|event| &*event.heading.name)
                .zip((0..).map(EventId))
                .collect(),
            variables: variables.map(|each| (lowered.name_in_the_state(contract, each), each)).collect(),
            loops: loop_names(contract, lowered).into_iter().zip(0..).collect(),
            writers: writers_of_places(lowered),
        }
    }

    /// Each part gets so much `work`.
    pub fn suggestions(&self, cones: &[Cone], excerpts: &Excerpts, work: u64) -> Suggestions {
        let parts: Vec<_> =
            cones.par_iter().filter_map(|cone| self.prove_part(cone, excerpts, work)).collect();
        let mut all = Suggestions::default();
        for part in parts {
            all.lemmas.extend(part.lemmas);
            all.proven.extend(part.proven);
            all.runs.extend(part.runs);
        }
        all
    }

    fn prove_part(&self, cone: &Cone, excerpts: &Excerpts, work: u64) -> Option<Suggestions> {
        let whole = self.contract;
        let subjects = cone.goals.iter().filter_map(|goal| match *goal {
            Goal::Holds(promise) | Goal::Possible(promise) => Some(Owner::Promise(promise)),
            _ => None,
        });
        let owners = cone.steps.iter().map(|step| step.owner()).chain(subjects);
        let (contract, start) = excerpts.with(owners.map(|owner| whole.heading_of(owner).span).collect())?;

        let wanted: HashMap<&str, Goal> =
            cone.goals.iter().filter_map(|goal| Some((*self.ids.get(goal)?, *goal))).collect();
        let (mut goals, mut in_the_whole) = (Vec::new(), HashMap::default());
        for (id, goal) in obligations(&contract).into_iter().filter_map(|each| Some((each.id, each.goal?))) {
            in_the_whole.extend(wanted.get(&*id).map(|same| (goal, *same)));
            // A part's own total is a lemma that most of its proofs want.
            goals
                .extend((wanted.contains_key(&*id) || matches!(goal, Goal::Conservation(_))).then_some(goal));
        }
        let lowered = lower(&contract, &start, &goals).ok()?;
        let problem = Problem::new(&contract, &start, &lowered);
        let mut prover = Prover::new(&problem, work);
        prover.work_until(work);
        let Findings { certificate, traces, .. } = prover.finish();

        let (loops, variables) = (loop_names(&contract, &lowered), self.counterparts(&contract, &lowered));
        let lemmas =
            certificate.lemmas.iter().filter_map(|lemma| self.hint(&lowered, &variables, &loops, lemma));
        let proven = certificate.targets.keys().filter_map(|target| in_the_whole.get(&goals[*target]));
        let run = |(goal, mut trace): (Goal, Trace)| {
            for call in trace.iter_mut().flat_map(|line| &mut line.call) {
                call.event = *self.events.get(&*contract[call.event].heading.name)?;
            }
            Some((*in_the_whole.get(&goal)?, trace))
        };
        Some(Suggestions {
            lemmas: lemmas.collect(),
            proven: proven.copied().collect(),
            runs: traces.into_iter().filter_map(run).collect(),
        })
    }

    /// For each of a part's state variables, the whole's. What the part says of a place that other steps write too
    /// is seldom true, so such a place has none.
    fn counterparts(&self, part: &Contract, lowered: &Lowered) -> Vec<Option<Var>> {
        let each = writers_of_places(lowered).into_iter().enumerate().map(|(own, writers)| {
            let same = *self.variables.get(&lowered.name_in_the_state(part, Var(own)))?;
            (self.writers[same.0] <= writers).then_some(same)
        });
        each.collect()
    }

    /// A part's lemma, said of the whole model's variables.
    fn hint(
        &self,
        lowered: &Lowered,
        variables: &[Option<Var>],
        loops: &[(&str, usize)],
        lemma: &Lemma,
    ) -> Option<Hint> {
        let within = match lemma.within {
            Some(head) => Some(*self.loops.get(&loops[head])?),
            None => None,
        };
        let variable = |own: Var| {
            if let Some(same) = variables.get(own.0) {
                return *same;
            }
            let position = lowered.model.loops[lemma.within?].frame.iter().position(|each| *each == own)?;
            self.lowered.model.loops[within?].frame.get(position).copied()
        };
        let literal = |own: &Inequality| {
            let summands = own.term().summands().map(|(factors, weight)| {
                Some((factors.iter().copied().map(variable).collect::<Option<_>>()?, weight.clone()))
            });
            Some(Inequality::non_negative(Polynomial::of_monomials(summands.collect::<Option<Vec<_>>>()?)))
        };
        Some(Hint { within, clause: lemma.clause.iter().map(literal).collect::<Option<_>>()? })
    }
}

/// For each state variable that stands for a place, how many rules write it.
fn writers_of_places(lowered: &Lowered) -> Vec<usize> {
    let mut writers = vec![0; lowered.state.len()];
    for written in lowered.model.rules.iter().flat_map(|rule| rule.changes.keys()) {
        if let Some(Origin::Stored(Stored::Cell(..))) = lowered.state.get(written.0).map(|each| &each.origin)
        {
            writers[written.0] += 1;
        }
    }
    writers
}

/// Each loop, by its step and its position among that step's loops.
fn loop_names<'c>(contract: &'c Contract, lowered: &Lowered) -> Vec<(&'c str, usize)> {
    let of_each_turn = lowered.loops.chunk_by(|one, next| one.turn == next.turn).flat_map(|heads| {
        let step = match &lowered.turns[heads[0].turn].kind {
            TurnKind::Event(sending) => &*contract[sending.event].heading.name,
            TurnKind::Timer(timer) => &*contract[*timer].heading.name,
            TurnKind::Probe | TurnKind::Day => "",
        };
        (0..heads.len()).map(move |position| (step, position))
    });
    of_each_turn.collect()
}
