//! Proves a large contract in parts, so that the work grows only in proportion to its size.
//!
//! Each cone becomes a small contract of its own. What is found there is only a suggestion for the whole: a lemma
//! is proven again in the whole model, and a run is replayed on the whole contract.

mod cones;
mod excerpt;
mod references;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;
use proof_manifest_dsl::contract::{
    Contract, EventId, JoinId, KindId, Measure, Owner, PlaceId, RegisterId, TimedWork, TimerId, Type,
};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::trace::Trace;
use proof_manifest_kernel::{Inequality, Lemma, Polynomial, Var};
use proof_manifest_model::{
    Column, Definition, Formula, Key, Origin, StatePart, Translation, TurnKind, translate,
};
use rayon::prelude::*;

use crate::problem::{Hint, Onlooker, Problem};
use crate::prover::{Discoveries, Prover};
use cones::{Cone, cones};
use excerpt::Excerpt;
use references::Table;

#[derive(Default)]
pub struct Suggestions {
    pub lemmas: Vec<Hint>,
    /// The goals that the lemmas are likely to prove.
    pub proven: Vec<Goal>,
    pub runs: Vec<(Goal, Trace)>,
}

/// What the parts suggest for the goals of the whole's translation. Each part gets so much `work`.
pub fn suggestions(
    contract: &Contract,
    start: &Moment,
    translation: &Translation,
    work: u64,
    stop: &Arc<AtomicBool>,
) -> Suggestions {
    let (cones, mut all) = (cones(contract, &translation.goals), Suggestions::default());
    if cones.is_empty() {
        return all;
    }
    let whole = Whole::new(contract, start, translation);
    for part in cones.par_iter().filter_map(|cone| whole.prove_part(cone, work, stop)).collect::<Vec<_>>() {
        all.lemmas.extend(part.lemmas);
        all.proven.extend(part.proven);
        all.runs.extend(part.runs);
    }
    all
}

/// The whole contract, by what a part shares with it.
struct Whole<'c> {
    contract: &'c Contract,
    start: &'c Moment,
    translation: &'c Translation,
    refills: BTreeMap<usize, usize>,
    targets: HashMap<Goal, usize>,
    stored: HashMap<StatePart, Var>,
    defined: HashMap<&'c Definition, Var>,
    loops: HashMap<(Option<Step>, usize), usize>,
    writers: Vec<usize>,
}

impl<'c> Whole<'c> {
    fn new(contract: &'c Contract, start: &'c Moment, translation: &'c Translation) -> Self {
        let (mut stored, mut defined) = (HashMap::default(), HashMap::default());
        for (variable, own) in (0..).map(Var).zip(&translation.state) {
            match &own.origin {
                Origin::Stored(part) => stored.insert(*part, variable),
                Origin::Defined(definition) => defined.insert(definition, variable),
                _ => None,
            };
        }
        let refills = contract.timers.iter().enumerate().filter_map(|(timer, each)| match each.work {
            TimedWork::Refill(bucket) | TimedWork::Restore { bucket, .. } => Some((bucket.0, timer)),
            TimedWork::Schedule(_) => None,
        });
        Self {
            contract,
            start,
            translation,
            refills: refills.collect(),
            targets: translation.goals.iter().copied().zip(0..).collect(),
            stored,
            defined,
            loops: loops_of(translation, |_, position| position).into_iter().zip(0..).collect(),
            writers: writers_of_places(translation),
        }
    }

    fn prove_part(&self, cone: &Cone, work: u64, stop: &Arc<AtomicBool>) -> Option<Suggestions> {
        if stop.load(Ordering::Relaxed) {
            return None;
        }
        let subjects = cone.goals.iter().filter_map(|goal| match *goal {
            Goal::Holds(promise) | Goal::Possible(promise) => Some(Owner::Promise(promise)),
            _ => None,
        });
        let owners = cone.steps.iter().map(|step| step.owner()).chain(subjects);
        let excerpt = Excerpt::of(self.contract, &self.refills, owners);
        let (contract, start) = (&excerpt.contract, excerpt.start(self.start));

        let mut wanted =
            Vec::from_iter(cone.goals.iter().filter_map(|goal| Some((excerpt.goal(*goal)?, *goal))));
        wanted.sort_by_key(|(_, goal)| self.targets[goal]);
        // A part's own total is a lemma that most of its proofs want.
        let goals = Vec::from_iter(totals_of(contract).into_iter().chain(wanted.iter().map(|(own, _)| *own)));
        let in_the_whole = HashMap::from_iter(wanted);
        let translation = translate(contract, &start, &goals).ok()?;
        let problem = Problem::new(contract, &start, &translation)
            .before(Onlooker { stop: stop.clone(), listener: None });
        let mut prover = Prover::new(&problem, work);
        prover.work_until(work);
        let Discoveries { certificate, traces, .. } = prover.finish();

        let loops = loops_of(&translation, |table, position| excerpt.origin(table, position));
        let variables = self.counterparts(&excerpt, &translation);
        let lemmas =
            certificate.lemmas.iter().filter_map(|lemma| self.hint(&translation, &variables, &loops, lemma));
        let proven = certificate.targets.keys().filter_map(|target| in_the_whole.get(&goals[*target]));
        let run = |(goal, mut trace): (Goal, Trace)| {
            for call in trace.iter_mut().flat_map(|line| &mut line.call) {
                call.event = EventId(excerpt.origin(Table::Events, call.event.0));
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
    fn counterparts(&self, excerpt: &Excerpt, part: &Translation) -> Vec<Option<Var>> {
        let mut same = Vec::<Option<Var>>::new();
        for variable in &part.state {
            let found = match &variable.origin {
                Origin::Stored(own) => {
                    stored_in_the_whole(*own, excerpt, &same).and_then(|it| self.stored.get(&it))
                }
                Origin::Defined(own) => {
                    redefined(own, &|read| same[read.0]).and_then(|it| self.defined.get(&it))
                }
                _ => None,
            };
            same.push(found.copied());
        }
        let each = same.into_iter().zip(writers_of_places(part));
        each.map(|(same, writers)| same.filter(|same| self.writers[same.0] <= writers)).collect()
    }

    /// A part's lemma, said of the whole model's variables.
    fn hint(
        &self,
        part: &Translation,
        variables: &[Option<Var>],
        loops: &[(Option<Step>, usize)],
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
            let position = part.model.loops[lemma.within?].frame.iter().position(|each| *each == own)?;
            self.translation.model.loops[within?].frame.get(position).copied()
        };
        let clause =
            lemma.clause.iter().map(|own| renamed(own.term(), &variable).map(Inequality::non_negative));
        Some(Hint { within, clause: clause.collect::<Option<_>>()? })
    }
}

fn totals_of(contract: &Contract) -> BTreeSet<Goal> {
    let each =
        contract.places.iter().filter(|place| place.holds_value()).filter_map(|place| match &place.ty {
            Type::Number(numeric) if let Measure::Unit(unit) = numeric.measure => {
                Some(Goal::Conservation(unit))
            }
            _ => None,
        });
    each.collect()
}

fn stored_in_the_whole(own: StatePart, excerpt: &Excerpt, earlier: &[Option<Var>]) -> Option<StatePart> {
    let place = |own: PlaceId| PlaceId(excerpt.origin(Table::Places, own.0));
    let kind = |own: KindId| KindId(excerpt.origin(Table::IdKinds, own.0));
    Some(match own {
        StatePart::Cell(column, key) => StatePart::Cell(
            match column {
                Column::Value(own) => Column::Value(place(own)),
                Column::Inflow(own) => Column::Inflow(place(own)),
                Column::Outflow(own) => Column::Outflow(place(own)),
                Column::Waiting(own) => Column::Waiting(TimerId(excerpt.origin(Table::Timers, own.0))),
                Column::Member(own) => Column::Member(RegisterId(excerpt.origin(Table::Registers, own.0))),
            },
            if let Key::Id(own, id) = key { Key::Id(kind(own), id) } else { key },
        ),
        StatePart::Total(of, own) => StatePart::Total(earlier[of.0]?, kind(own)),
        StatePart::Remembers(own, at) => {
            StatePart::Remembers(JoinId(excerpt.origin(Table::Joins, own.0)), at)
        }
        StatePart::Turns(own) => StatePart::Turns(TimerId(excerpt.origin(Table::Timers, own.0))),
        StatePart::Now | StatePart::TurnsToday => own,
    })
}

fn renamed(term: &Polynomial, other: &impl Fn(Var) -> Option<Var>) -> Option<Polynomial> {
    let summands = term.summands().map(|(factors, weight)| {
        Some((factors.iter().copied().map(other).collect::<Option<_>>()?, weight.clone()))
    });
    Some(Polynomial::of_monomials(summands.collect::<Option<Vec<_>>>()?))
}

fn redefined(definition: &Definition, other: &impl Fn(Var) -> Option<Var>) -> Option<Definition> {
    definition.variables().try_for_each(|read| other(read).map(drop))?;
    let term = |own: &Polynomial| renamed(own, other).unwrap_or_default();
    let atom = |own: &Inequality| Inequality::non_negative(term(own.term()));
    Some(match definition {
        Definition::Indicator(formula) => {
            Definition::Indicator(formula.map_atoms(&|own| Formula::Atom(atom(own))))
        }
        Definition::Choice { condition, then, otherwise } => {
            Definition::Choice { condition: atom(condition), then: term(then), otherwise: term(otherwise) }
        }
        Definition::Max(a, b) => Definition::Max(term(a), term(b)),
        Definition::Min(a, b) => Definition::Min(term(a), term(b)),
        Definition::Round { mode, numerator, denominator } => {
            Definition::Round { mode: *mode, numerator: term(numerator), denominator: term(denominator) }
        }
        Definition::Named(only) => Definition::Named(term(only)),
        Definition::FirstDay(month) => Definition::FirstDay(term(month)),
        Definition::MonthOf(day) => Definition::MonthOf(term(day)),
    })
}

/// For each state variable that stands for a place, how many rules write it.
fn writers_of_places(translation: &Translation) -> Vec<usize> {
    let mut writers = vec![0; translation.state.len()];
    for written in translation.model.rules.iter().flat_map(|rule| rule.changes.keys()) {
        if let Some(Origin::Stored(StatePart::Cell(..))) =
            translation.state.get(written.0).map(|each| &each.origin)
        {
            writers[written.0] += 1;
        }
    }
    writers
}

/// Each loop, by its step in the whole and its position among that step's loops.
fn loops_of(translation: &Translation, origin: impl Fn(Table, usize) -> usize) -> Vec<(Option<Step>, usize)> {
    let of_each_turn = translation.loops.chunk_by(|one, next| one.turn == next.turn).flat_map(|heads| {
        let step = match translation.turns[heads[0].turn].kind {
            TurnKind::Event { event, .. } => Some(Step::Event(EventId(origin(Table::Events, event.0)))),
            TurnKind::Timer(timer) => Some(Step::Schedule(TimerId(origin(Table::Timers, timer.0)))),
            TurnKind::Probe | TurnKind::Day => None,
        };
        (0..heads.len()).map(move |position| (step, position))
    });
    of_each_turn.collect()
}
