//! Proposes lemmas. A proposal allows every example and rules out a point that stands in the way of a proof.
//!
//! The candidates are never listed: there are millions of clauses of three conditions. The examples are states
//! of real runs, and the points at which earlier candidates turned out false.

mod balances;
mod examples;
mod flows;
mod hull;
mod lifting;
mod paces;
pub mod preimage;
mod reservoir;
mod vocabulary;
pub mod weights;

use std::collections::BTreeSet;
use std::rc::Rc;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_kernel::{Clause, Inequality, Int, Monomial, Rule, Var, variables_of};
use proof_manifest_model::Translation;

use rustc_hash::FxHashSet;

use crate::background::Background;
use crate::budget::Budget;
use crate::point::Location;
use crate::point::{Point, is_wide};
use crate::turn_view::state_changes;
use examples::{Examples, Rank};
use reservoir::Reservoir;
use vocabulary::Carriers;

/// So many proposals are made at once. More save questions, and fewer keep proofs plain.
const MOST_AT_ONCE: usize = 4;

/// Of each stretch of walking, so many states become examples at once.
const EXAMPLES_AT_ONCE: usize = 48;

/// What candidates may look like. The last level has all that the earlier ones have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The promises themselves, and the ends of pools.
    Claims,
    /// Single inequalities, and equalities.
    Bounds,
    /// The same, of any terms, and for all goals at once.
    Survey,
    /// Weights that a linear program finds.
    Weights,
    /// Whole regions that lead to harm.
    Causes,
    /// What holds under one condition.
    Pairs,
    /// Longer clauses, of conditions that lead to harm too.
    Preimages,
}

impl Level {
    pub const ALL: [Self; 6] =
        [Self::Claims, Self::Bounds, Self::Weights, Self::Causes, Self::Pairs, Self::Preimages];

    pub fn after(self, steps: usize) -> Self {
        Self::ALL.into_iter().filter(|level| *level >= self).take(1 + steps).last().unwrap_or(self)
    }

    fn rank(self) -> Rank {
        if self < Self::Survey { Rank::Stated } else { Rank::Speculative }
    }
}

pub struct Guess {
    pub within: Location,
    pub clause: Clause,
    /// The contract claims it, or a proof of what it claims is likely to need it.
    pub is_wanted: bool,
}

/// The states of real runs, and the vocabulary.
pub struct Experience<'m> {
    contract: &'m Contract,
    translation: &'m Translation,
    background: &'m Background<'m>,
    reservoir: Rc<Reservoir>,
    state: Examples,
    has_vocabulary: bool,
    /// Conditions that working back from harm has met. There are many, so only clauses are built from them.
    causes: BTreeSet<Inequality>,
}

impl<'m> Experience<'m> {
    pub fn new(contract: &'m Contract, translation: &'m Translation, background: &'m Background<'m>) -> Self {
        let mut state = Examples::default();
        vocabulary::seeds(contract, translation, background)
            .into_iter()
            .for_each(|seed| state.add_seed(seed));
        Self {
            contract,
            translation,
            background,
            reservoir: Rc::default(),
            state,
            has_vocabulary: false,
            causes: BTreeSet::new(),
        }
    }

    /// The first few become examples.
    pub fn add(&mut self, points: Vec<Point>) {
        let mut points = points.into_iter();
        points.by_ref().take(EXAMPLES_AT_ONCE).for_each(|point| self.state.add(Rc::new(point)));
        self.reservoir.add(points.rev());
    }

    /// Adds to the vocabulary.
    pub fn learn(&mut self, inequality: &Inequality) {
        self.state.add_cut(inequality, Rank::Speculative);
    }

    pub fn learn_cause(&mut self, inequality: &Inequality) {
        self.causes.insert(inequality.clone());
    }

    pub fn claimed_inequalities(&self) -> impl Iterator<Item = &Inequality> {
        self.state.seeds().filter(|seed| seed.len() == 1).flatten()
    }

    pub fn products(&self) -> &'m [Monomial] {
        &self.background.notable_products
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.state.points().iter().map(|point| &**point)
    }

    pub fn allows(&self, clause: &Clause, budget: &Budget) -> bool {
        self.state.allow(clause) && self.reservoir.against(clause, budget).is_none()
    }

    pub fn guesser(&mut self, level: Level, budget: &Budget) -> Guesser<'m> {
        self.reservoir.take_the_telling().into_iter().for_each(|point| self.state.add(point));
        if level > Level::Claims {
            // In a very large model it waits for a round that can pay for reading every rule.
            if !self.has_vocabulary && (self.translation.model.rules.len() as u64) < 100 + budget.left() / 20
            {
                self.has_vocabulary = true;
                vocabulary::of_the_state(self.contract, self.translation, self.background, &mut self.state);
                budget.tick(400 * self.state.gauges().count());
            }
            self.state.catch_up(level.rank(), budget);
        }
        budget.tick(60 * self.state.gauges().count());
        let loops = self.translation.loops.iter().map(|_| None).collect();
        let mut state = self.state.clone();
        if level > Level::Causes {
            self.causes.iter().for_each(|cause| state.add_cut(cause, Rank::Speculative));
        }
        Guesser {
            translation: self.translation,
            background: self.background,
            reservoir: self.reservoir.clone(),
            allowed: FxHashSet::default(),
            doubtful: BTreeSet::new(),
            level,
            state,
            loops,
        }
    }
}

/// The examples of one level. A point that no candidate of this level rules out is taken to be reachable.
pub struct Guesser<'m> {
    translation: &'m Translation,
    background: &'m Background<'m>,
    reservoir: Rc<Reservoir>,
    /// Clauses that hold all through the reservoir.
    allowed: FxHashSet<Clause>,
    /// Clauses that the solver could neither prove nor break.
    doubtful: BTreeSet<Clause>,
    pub level: Level,
    state: Examples,
    loops: Vec<Option<(Carriers, Examples)>>,
}

impl Guesser<'_> {
    pub fn add(&mut self, within: Location, point: Point, budget: &Budget) {
        self.examples(within, budget).add(Rc::new(point));
    }

    /// The seeds, bounds, equalities and facts about stages that no known state breaks.
    pub fn plain_facts(&mut self, is_thorough: bool, budget: &Budget) -> Vec<Clause> {
        loop {
            self.state.catch_up(self.level.rank(), budget);
            let mut facts = self.state.plain_facts(is_thorough, budget);
            facts.retain(|fact| self.can_be_a_lemma(None, fact) && !self.background.is_declared(fact));
            let known = facts.len();
            facts.retain(|fact| self.survives_real_runs(fact, budget));
            if facts.len() == known || budget.check().is_err() {
                return facts;
            }
        }
    }

    pub fn never_again(&mut self, clause: Clause) {
        self.doubtful.insert(clause);
    }

    /// The tightest bounds on single variables that every example keeps.
    pub fn bounds(&mut self, budget: &Budget) -> Vec<Inequality> {
        self.state.catch_up(self.level.rank(), budget);
        self.state.bounds()
    }

    /// Adds to the vocabulary of a location.
    pub fn learn(&mut self, within: Location, inequality: &Inequality, budget: &Budget) {
        self.examples(within, budget).add_cut(inequality, Rank::Speculative);
    }

    /// The examples in loops were found without the latest vocabulary, which might have ruled them out.
    pub fn forget_loops(&mut self) {
        self.loops.fill_with(|| None);
    }

    fn examples(&mut self, within: Location, budget: &Budget) -> &mut Examples {
        let Some(head) = within else { return &mut self.state };
        let (_, examples) = self.loops[head].get_or_insert_with(|| {
            let carriers = Carriers::of_loop(self.translation, head);
            let examples = carriers.vocabulary(self.translation, self.background, head, &self.state);
            budget.tick(600 * examples.gauges().count());
            (carriers, examples)
        });
        examples
    }

    /// The simplest candidates that rule out the point at which the rule starts. `is_near` says which variables
    /// the question was about.
    pub fn against(
        &mut self,
        rule: &Rule,
        point: &Point,
        is_near: &dyn Fn(Var) -> bool,
        budget: &Budget,
    ) -> Vec<Guess> {
        loop {
            let mut guesses = self.against_examples(rule, point, is_near, budget);
            let had_any = !guesses.is_empty();
            guesses.retain(|guess| guess.within.is_some() || self.survives_real_runs(&guess.clause, budget));
            if !had_any || !guesses.is_empty() || budget.check().is_err() {
                return guesses;
            }
        }
    }

    /// If it does not, a state that breaks it is an example from now on.
    pub fn survives_real_runs(&mut self, clause: &Clause, budget: &Budget) -> bool {
        if self.allowed.contains(clause) {
            return true;
        }
        match self.reservoir.against(clause, budget) {
            Some(point) => self.state.add(point),
            None => return self.allowed.insert(clause.clone()),
        }
        false
    }

    fn against_examples(
        &mut self,
        rule: &Rule,
        point: &Point,
        is_near: &dyn Fn(Var) -> bool,
        budget: &Budget,
    ) -> Vec<Guess> {
        let model = &self.translation.model;
        let mut views = vec![point.clone()];
        views.extend(
            point
                .distinct_received_ids(rule)
                .into_iter()
                .map(|received_id| point.for_received_id(rule, received_id)),
        );
        let rest = (!model.entries.is_empty()).then(|| point.for_the_rest(model, rule));
        let path = |head: &usize| self.translation.loops[*head].path.as_ref();
        let in_loop =
            rule.from.filter(|head| path(head).is_none_or(|path| point.value(path.term()) >= Int::ZERO));
        let locations: Vec<Location> = [None].into_iter().chain(in_loop.map(Some)).collect();

        let level = self.level;
        for shape in Shape::ALL.into_iter().filter(|shape| shape.level() <= level) {
            for within in &locations {
                let mut clauses: Vec<Clause> =
                    views.iter().flat_map(|view| self.shaped(*within, shape, view, budget)).collect();
                if let Some(rest) =
                    rest.as_ref().filter(|_| clauses.is_empty() && shape.level() <= Level::Survey)
                {
                    clauses = self.shaped(*within, shape, rest, budget);
                    clauses.retain(|clause| {
                        proof_manifest_kernel::for_the_rest(model, rule, clause, &[]).is_ok()
                    });
                }
                clauses.retain(|clause| self.can_be_a_lemma(*within, clause));
                clauses.sort_by_cached_key(|clause| {
                    let far = variables_of(clause).filter(|variable| !is_near(*variable)).count();
                    (!variables_of(clause).any(is_near), clause.len(), far + variables_of(clause).count())
                });
                clauses.truncate(if shape.level() <= Level::Survey { MOST_AT_ONCE } else { 1 });
                if let Some(wide) = clauses.iter().find(|clause| within.is_none() && is_wide(clause)) {
                    let bounds = self.state.seeded_bounds(&variables_of(wide).collect(), budget);
                    clauses.extend(bounds.into_iter().filter(|bound| self.can_be_a_lemma(None, bound)));
                }
                if !clauses.is_empty() {
                    let escape = within.as_ref().and_then(path).map(Inequality::negated);
                    let is_wanted = shape == Shape::Seed;
                    let guess = |clause: Clause| Guess {
                        within: *within,
                        clause: clause.into_iter().chain(escape.clone()).collect(),
                        is_wanted,
                    };
                    return clauses.into_iter().map(guess).collect();
                }
            }
        }
        Vec::new()
    }

    pub fn can_be_a_lemma(&self, within: Location, clause: &Clause) -> bool {
        let model = &self.translation.model;
        let mut kinds = variables_of(clause).filter_map(|variable| Some(model.entries.get(&variable)?.kind));
        let first = kinds.next();
        let is_doubtful =
            || self.doubtful.iter().any(|other| other.iter().all(|literal| clause.contains(literal)));
        !is_doubtful()
            && (within.is_some() || (kinds.all(|kind| Some(kind) == first) && model.starts_with(clause)))
    }

    fn shaped(&mut self, within: Location, shape: Shape, point: &Point, budget: &Budget) -> Vec<Clause> {
        let (rank, translation, is_choosy) = (
            self.level.rank(),
            self.translation,
            (Level::Survey..Level::Pairs).contains(&self.level) && within.is_none(),
        );
        let examples = self.examples(within, budget);
        if shape != Shape::Seed {
            examples.catch_up(rank, budget);
        }
        // The rules state again all that was known before the loop.
        let is_news = |variable: &Var| {
            within.is_none_or(|head| {
                translation.loops[head].carried.iter().any(|(carrier, _)| carrier == variable)
            })
        };
        let mut clauses = match shape {
            Shape::Seed => examples.seeds_against(point, budget),
            Shape::Hunch => examples.hunches_against(point, budget),
            Shape::Bound(_) | Shape::Conditions(_) if examples.points().is_empty() => {
                return vec![Clause::new()];
            }
            Shape::Bound(rank) => {
                let mut bounds = examples.clauses_against(point, 1, rank, budget);
                // One that no run comes near is mostly an accident.
                bounds.retain(|bound| {
                    !is_choosy
                        || variables_of(bound).count() == 1
                        || bound.iter().all(|each| examples.touch(each))
                });
                bounds
            }
            Shape::Conditions(size) => examples.clauses_against(point, size, rank, budget),
            Shape::Equality => {
                let halves = examples.equalities_against(point).into_iter();
                halves.filter(|(given, _)| given.iter().any(is_news)).map(|(_, half)| vec![half]).collect()
            }
            Shape::ConditionalEquality(rank) => {
                let clauses = examples.conditional_equalities_against(point, rank, budget).into_iter();
                clauses.filter(|(given, _)| given.iter().any(is_news)).map(|(_, clause)| clause).collect()
            }
        };
        clauses.retain(|clause| variables_of(clause).any(|variable| is_news(&variable)));
        clauses
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Seed,
    Hunch,
    Bound(Rank),
    Conditions(usize),
    Equality,
    ConditionalEquality(Rank),
}

impl Shape {
    const ALL: [Self; 9] = [
        Self::Seed,
        Self::Bound(Rank::Stated),
        Self::Equality,
        Self::Hunch,
        Self::Bound(Rank::Speculative),
        Self::Conditions(2),
        Self::ConditionalEquality(Rank::Stage),
        Self::Conditions(4),
        Self::ConditionalEquality(Rank::Stated),
    ];

    fn level(self) -> Level {
        match self {
            Self::Seed => Level::Claims,
            Self::Bound(Rank::Speculative) => Level::Survey,
            Self::Hunch | Self::Bound(_) | Self::Equality => Level::Bounds,
            Self::Conditions(2) | Self::ConditionalEquality(Rank::Stage) => Level::Pairs,
            Self::Conditions(_) | Self::ConditionalEquality(_) => Level::Preimages,
        }
    }
}

/// How the rule changes the state at this point; for a round of a loop, how it will.
pub fn effect_of(
    translation: &Translation,
    number: usize,
    point: &Point,
    products: &[Monomial],
) -> weights::Effect {
    let before = Point(point.0[..translation.state.len()].to_vec());
    let mut after = before.clone();
    state_changes(translation, number)
        .for_each(|(variable, change)| after.0[variable.0] += point.value(change));
    weights::effect_between(&before, &after, products)
}
