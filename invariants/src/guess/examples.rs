//! Points that every lemma of a location has to allow, and the search for a short clause that allows them all
//! but rules out one more.
//!
//! A clause is sought as its negation: a few conditions that hold at the unwanted point, and together at no
//! example. Each condition says on which side of a *cut* a term lies.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proof_manifest_kernel::{Clause, Inequality, Int, Monomial, Polynomial, Var, variables_of};
use rustc_hash::FxHashMap;

use super::hull::Hull;
use crate::bits::Bits;
use crate::budget::Budget;
use crate::point::Point;

/// A longer clause is sought from only so many first conditions.
const MOST_FIRST_CONDITIONS: usize = 24;

/// How readily a term is used. Earlier ones are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A variable with few values, such as a stage or a flag.
    Stage,
    /// The contract speaks of it.
    Stated,
    Speculative,
}

#[derive(Clone)]
struct Gauge {
    /// Without a constant, and with a positive first weight.
    term: Rc<Polynomial>,
    rank: Rank,
    /// Ascending, each with the examples at which the term is at least that.
    cuts: Vec<(Int, Bits)>,
    /// How many examples the cuts have sorted.
    seen: usize,
}

/// The term of a gauge is at least its cut `from`, and below its cut `to`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Condition {
    gauge: usize,
    from: Option<usize>,
    to: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Examples {
    points: Vec<Rc<Point>>,
    gauges: Vec<Gauge>,
    positions: FxHashMap<Rc<Polynomial>, usize>,
    /// Whole clauses that are tried first, each with how many examples it is known to allow.
    seeds: Vec<(Rc<Clause>, usize)>,
    /// The same, for those that no promise asks for.
    hunches: Vec<(Rc<Clause>, usize)>,
    /// The monomials among which equalities are sought.
    pub order: Vec<Monomial>,
    /// The variables that hold a variant or a truth, each with those that it has a bearing on.
    pub stages: Vec<(Var, BTreeSet<Var>)>,
    /// The terms that are zero for as long as some variable is untouched or empty, or two are level.
    pub at_rest: Vec<Polynomial>,
    /// For each conjunction: the hull of the examples that meet it, and how many have been looked at.
    hulls: BTreeMap<Vec<Inequality>, (Hull, usize)>,
}

impl Examples {
    pub fn add(&mut self, point: Rc<Point>) {
        self.points.push(point);
    }

    pub fn points(&self) -> &[Rc<Point>] {
        &self.points
    }

    pub fn add_seed(&mut self, clause: Clause) {
        self.seeds.push((Rc::new(clause), 0));
    }

    pub fn add_hunch(&mut self, inequality: Inequality) {
        self.hunches.push((Rc::new(vec![inequality]), 0));
    }

    pub fn seeds(&self) -> impl Iterator<Item = &Clause> {
        self.seeds.iter().map(|(clause, _)| &**clause)
    }

    /// Lets the inequality and its negation be conditions.
    pub fn add_cut(&mut self, inequality: &Inequality, rank: Rank) {
        let Some((_, first)) = inequality.term().monomials().next() else { return };
        let upward =
            if *first > Int::ZERO { inequality.term().clone() } else { inequality.negated().term().clone() };
        let cut = -upward.constant();
        let term = Rc::new(upward.plus(cut.clone()));
        let position = *self.positions.entry(term.clone()).or_insert(self.gauges.len());
        if position == self.gauges.len() {
            self.gauges.push(Gauge { term, rank, cuts: Vec::new(), seen: 0 });
        }
        let gauge = &mut self.gauges[position];
        gauge.rank = gauge.rank.min(rank);
        if let Err(at) = gauge.cuts.binary_search_by(|(known, _)| known.cmp(&cut)) {
            gauge.cuts.insert(at, (cut, Bits::default()));
            gauge.seen = 0;
        }
    }

    /// Lets "the term is zero" be told from both its neighbours.
    pub fn add_level(&mut self, term: &Polynomial, rank: Rank) {
        self.add_cut(&Inequality::non_negative(term.clone()), rank);
        self.add_cut(&Inequality::non_negative(-term), rank);
    }

    /// Each term, with its rank and its cuts.
    pub fn gauges(&self) -> impl Iterator<Item = (&Polynomial, Rank, impl Iterator<Item = &Int>)> {
        self.gauges.iter().map(|gauge| (&*gauge.term, gauge.rank, gauge.cuts.iter().map(|(cut, _)| cut)))
    }

    /// Whether some example other than the first only just keeps the inequality.
    pub fn touch(&self, inequality: &Inequality) -> bool {
        let first = self.points.first();
        let has_moved = |point: &Point| {
            inequality
                .term()
                .variables()
                .any(|read| first.is_none_or(|first| first.0[read.0] != point.0[read.0]))
        };
        self.points.iter().any(|point| point.value(inequality.term()).is_zero() && has_moved(point))
    }

    pub fn allow(&self, clause: &Clause) -> bool {
        self.points.iter().all(|point| point.satisfies(clause))
    }

    /// Does now the work that every copy would otherwise do.
    pub fn catch_up(&mut self, rank: Rank, budget: &Budget) {
        budget.tick(self.gauges.len());
        for gauge in self.gauges.iter_mut().filter(|gauge| gauge.rank <= rank) {
            budget.tick(
                (self.points.len() - gauge.seen) * (4 * gauge.term.terms().len() + 2 * gauge.cuts.len()),
            );
            for (number, point) in self.points.iter().enumerate().skip(gauge.seen) {
                let value = point.value(&gauge.term);
                let passed = gauge.cuts.iter_mut().take_while(|(cut, _)| *cut <= value);
                passed.for_each(|(_, examples)| examples.insert(number));
            }
            gauge.seen = self.points.len();
        }
        self.hull_where(Vec::new(), &Bits::below(self.points.len()), budget);
    }

    fn hull_where(&mut self, conditions: Vec<Inequality>, among: &Bits, budget: &Budget) -> &Hull {
        let (hull, seen) = self.hulls.entry(conditions).or_default();
        for (_, point) in
            self.points.iter().enumerate().skip(*seen).filter(|(number, _)| among.contains(*number))
        {
            hull.add(point, &self.order, budget);
        }
        *seen = self.points.len();
        hull
    }

    /// The tightest cuts of single variables that have every example on one side.
    pub fn bounds(&self) -> Vec<Inequality> {
        let (mut outside, all) = (Vec::new(), Bits::below(self.points.len()));
        for (gauge, own) in
            self.gauges.iter().enumerate().filter(|(_, own)| own.term.variables().count() == 1)
        {
            let to = own.cuts.iter().rposition(|(_, above)| above.covers(&all));
            let from = own.cuts.iter().position(|(_, above)| above.is_empty());
            outside.extend([Condition { gauge, from: None, to }, Condition { gauge, from, to: None }]);
        }
        self.negation(&outside)
    }

    /// Where it `is_thorough`, they include the equalities within each stage.
    ///
    /// Seeds, bounds, equalities, and that in some stage a term is at rest, as far as the examples bear them out.
    pub fn plain_facts(&mut self, is_thorough: bool, budget: &Budget) -> Vec<Clause> {
        let hull = self.hulls.get(&Vec::new()).into_iter().flat_map(|(hull, _)| hull.halves());
        let mut facts: Vec<Clause> = self.bounds().into_iter().chain(hull).map(|each| vec![each]).collect();
        facts.extend(
            self.seeds()
                .chain(self.hunches.iter().map(|(hunch, _)| &**hunch))
                .filter(|seed| self.allow(seed))
                .cloned(),
        );
        budget.tick(200 * facts.len() + 6 * self.seeds.len() * self.points.len());
        let all = Bits::below(self.points.len());
        // For each term: the examples at which it is below zero, and those at which it is above.
        let sides = self.at_rest.iter().filter_map(|term| {
            let gauge = &self.gauges[*self.positions.get(&term.clone().plus(-term.constant()))?];
            let from =
                |cut: Int| gauge.cuts.iter().find(|(own, _)| *own == cut).map(|(_, examples)| examples);
            Some((term, all.without(from(-term.constant())?), from(1 - term.constant())?))
        });
        let (sides, mut in_stages): (Vec<(&Polynomial, Bits, &Bits)>, _) = (sides.collect(), Vec::new());
        for (stage, related) in &self.stages {
            let Some(&gauge) = self.positions.get(&Polynomial::from(*stage)) else { continue };
            for from in 0..self.gauges[gauge].cuts.len() - 1 {
                budget.tick(sides.len() * (12 + self.points.len() / 32));
                let last = self.gauges[gauge].cuts.len() - 2;
                let among = self.meeting(Condition { gauge, from: Some(from), to: Some(from + 1) }, &all);
                let escapes = self.negation(&[Condition {
                    gauge,
                    from: (from > 0).then_some(from),
                    to: (from < last).then_some(from + 1),
                }]);
                if among.is_empty() {
                    continue;
                }
                in_stages.push((escapes.clone(), among.clone(), related.clone()));
                let mut resting = BTreeSet::from_iter(self.gauges[gauge].term.variables());
                for (term, below, above) in &sides {
                    if term.variables().all(|read| related.contains(&read))
                        && !below.meets(&among)
                        && !above.meets(&among)
                        && !term.variables().any(|read| resting.contains(&read))
                    {
                        resting.extend(term.variables().last());
                        let halves = [
                            (!below.is_empty()).then(|| (*term).clone()),
                            (!above.is_empty()).then(|| -*term),
                        ];
                        facts.extend(
                            halves
                                .into_iter()
                                .flatten()
                                .map(|half| [&escapes[..], &[Inequality::non_negative(half)]].concat()),
                        );
                    }
                }
            }
        }
        let wider = self.hulls.get(&Vec::new()).map(|(hull, _)| hull.clone()).unwrap_or_default();
        for (escapes, among, related) in in_stages.into_iter().filter(|_| is_thorough) {
            let halves = self.hull_where(escapes.clone(), &among, budget).halves_beyond(&wider).into_iter();
            let is_worth_it = |half: &Inequality| {
                half.term().variables().any(|read| related.contains(&read))
                    && !self.at_rest.iter().any(|term| term == half.term() || -term == *half.term())
            };
            facts.extend(halves.filter(is_worth_it).map(|half| [&escapes[..], &[half]].concat()));
        }
        facts
    }

    pub fn seeds_against(&mut self, point: &Point, budget: &Budget) -> Vec<Clause> {
        standing_against(&mut self.seeds, &self.points, point, budget)
    }

    pub fn hunches_against(&mut self, point: &Point, budget: &Budget) -> Vec<Clause> {
        standing_against(&mut self.hunches, &self.points, point, budget)
    }

    /// The seeds that bound one of these variables, and allow every example.
    pub fn seeded_bounds(&self, variables: &BTreeSet<Var>, budget: &Budget) -> Vec<Clause> {
        budget.tick(self.seeds.len() * (8 + self.points.len()));
        let is_bound = |seed: &&Clause| {
            let mut read = variables_of(seed);
            read.next().is_some_and(|only| variables.contains(&only)) && read.next().is_none()
        };
        self.seeds().filter(is_bound).filter(|seed| self.allow(seed)).cloned().collect()
    }

    /// The halves of equalities that the point breaks, each with the variable that it gives.
    pub fn equalities_against(&self, point: &Point) -> Vec<(Monomial, Inequality)> {
        self.hulls.get(&Vec::new()).into_iter().flat_map(|(hull, _)| hull.broken_at(point)).collect()
    }

    /// As [`Self::equalities_against`], where each equality holds only under one condition.
    pub fn conditional_equalities_against(
        &mut self,
        point: &Point,
        rank: Rank,
        budget: &Budget,
    ) -> Vec<(Monomial, Clause)> {
        let mut found = Vec::new();
        for (condition, among) in self.conditions_at(point, rank, budget) {
            let escapes = self.negation(&[condition]);
            let hull = self.hull_where(escapes.clone(), &among, budget);
            let each =
                hull.broken_at(point).map(|(variable, half)| (variable, [&escapes[..], &[half]].concat()));
            found.extend(each);
        }
        budget.tick(100 * found.len());
        found
    }

    /// Clauses that deny exactly `size` conditions, and rule out the point.
    pub fn clauses_against(&self, point: &Point, size: usize, rank: Rank, budget: &Budget) -> Vec<Clause> {
        let conditions = self.conditions_at(point, rank, budget);
        let words = 1 + self.points.len() / 64;
        let mut found: Vec<Vec<Condition>> = Vec::new();
        if size == 1 {
            found
                .extend(conditions.iter().filter(|(_, among)| among.is_empty()).map(|(each, _)| vec![*each]));
        } else if size == 2 {
            for (position, (second, among)) in conditions.iter().enumerate() {
                budget.tick(position * (1 + words / 4));
                let apart = conditions[..position].iter().find(|(_, other)| !other.meets(among));
                found.extend(apart.map(|(first, _)| vec![*first, *second]));
                if found.len() >= MOST_FIRST_CONDITIONS {
                    break;
                }
            }
        } else {
            for (first, among) in conditions.iter().take(MOST_FIRST_CONDITIONS) {
                budget.tick(size * conditions.len() * words);
                let (mut chosen, mut among) = (vec![*first], among.clone());
                while chosen.len() < size
                    && !among.is_empty()
                    && let Some((next, others)) =
                        conditions.iter().min_by_key(|(_, each)| each.count_shared(&among))
                {
                    chosen.push(*next);
                    among = among.and(others);
                }
                found.extend(among.is_empty().then_some(chosen));
            }
        }
        budget.tick(300 * found.len());
        found.into_iter().map(|conditions| self.negation(&self.loosened(conditions))).collect()
    }

    /// The tightest conditions that hold at the point, the preferred first, each with the examples that meet it.
    fn conditions_at(&self, point: &Point, rank: Rank, budget: &Budget) -> Vec<(Condition, Bits)> {
        let (mut conditions, all) = (Vec::new(), Bits::below(self.points.len()));
        for (number, gauge) in self.gauges.iter().enumerate().filter(|(_, gauge)| gauge.rank <= rank) {
            let value = point.value(&gauge.term);
            let passed = gauge.cuts.partition_point(|(cut, _)| *cut <= value);
            let (from, to) = (passed.checked_sub(1), (passed < gauge.cuts.len()).then_some(passed));
            let band = (gauge.rank == Rank::Stage && from.and(to).is_some()).then_some((from, to));
            let sides = [from.map(|_| (from, None)), to.map(|_| (None, to)), band];
            conditions.extend(sides.into_iter().flatten().map(|(from, to)| Condition {
                gauge: number,
                from,
                to,
            }));
        }
        budget.tick(40 * conditions.len());
        conditions.sort_by_cached_key(|condition| {
            let gauge = &self.gauges[condition.gauge];
            (gauge.rank, gauge.term.variables().count())
        });
        let each = conditions.into_iter().map(|condition| (condition, self.meeting(condition, &all)));
        each.filter(|(_, among)| self.points.is_empty() || !among.covers(&all)).collect()
    }

    fn meeting(&self, Condition { gauge, from, to }: Condition, among: &Bits) -> Bits {
        let cuts = &self.gauges[gauge].cuts;
        let above = from.map_or_else(|| among.clone(), |from| among.and(&cuts[from].1));
        to.map(|to| above.without(&cuts[to].1)).unwrap_or(above)
    }

    /// Widens each condition for as long as no example meets them all.
    fn loosened(&self, mut conditions: Vec<Condition>) -> Vec<Condition> {
        for position in 0..conditions.len() {
            let others = conditions.iter().enumerate().filter(|(other, _)| *other != position);
            let among =
                others.fold(Bits::below(self.points.len()), |among, (_, each)| self.meeting(*each, &among));
            let cuts = self.gauges[conditions[position].gauge].cuts.len();
            loop {
                let own = conditions[position];
                let lower = own.from.map(|from| Condition { from: from.checked_sub(1), ..own });
                let higher = own.to.map(|to| Condition { to: (to + 1 < cuts).then_some(to + 1), ..own });
                let mut wider = lower.into_iter().chain(higher);
                let Some(wider) = wider.find(|wider| self.meeting(*wider, &among).is_empty()) else { break };
                conditions[position] = wider;
            }
        }
        conditions
    }

    fn negation(&self, conditions: &[Condition]) -> Clause {
        let each = conditions.iter().flat_map(|Condition { gauge, from, to }| {
            let gauge = &self.gauges[*gauge];
            let at_least =
                |cut: usize| Inequality::non_negative((*gauge.term).clone().plus(-&gauge.cuts[cut].0));
            from.map(|from| at_least(from).negated()).into_iter().chain(to.map(at_least))
        });
        each.collect()
    }
}

/// The clauses that rule out the point and allow every example. Those that an example breaks are dropped.
fn standing_against(
    clauses: &mut Vec<(Rc<Clause>, usize)>,
    examples: &[Rc<Point>],
    point: &Point,
    budget: &Budget,
) -> Vec<Clause> {
    let mut found = Vec::new();
    budget.tick(8 * clauses.len());
    clauses.retain_mut(|(clause, allowed)| {
        if point.satisfies(clause) {
            return true;
        }
        budget.tick(8 * (examples.len() - *allowed));
        let stands = examples[*allowed..].iter().all(|example| example.satisfies(clause));
        *allowed = examples.len();
        found.extend(stands.then(|| (**clause).clone()));
        stands
    });
    found
}
