//! Asks whether a rule can be taken under some conditions, from where all that is assumed holds.
//!
//! Each rule keeps a solver. A given or a lemma enters it only once a solution breaks it, so a question costs
//! what it needs and not what is known.

use std::collections::BTreeSet;

use proof_manifest_kernel::calendar::first_day;
use proof_manifest_kernel::{
    Clause, Int, Polynomial, Premise, Rule, Truth, Var, for_received_id, for_the_rest, variables_of,
};
use proof_manifest_model::{PROBE, Translation};
use rustc_hash::FxHashSet;

use super::lemmas::{Argument, Lemmas, Status};
use super::shortcut::by_a_sum_and_bounds;
use super::slice::Slice;
use crate::background::{Background, Fact, calendar};
use crate::budget::{Budget, Budgeted};
use crate::point::{Point, is_wide};
use crate::solver::{Answer, Care, Solver};

/// A solver is built afresh after this many questions, since what earlier ones left in it slows it down.
const QUESTIONS_FOR_EACH_SOLVER: usize = 48;

/// Where each of many rules has met a long sum, their solvers would fill the memory.
const MOST_STORED: usize = 100_000;

/// One question has the days of months put right at most this many times.
const MOST_CALENDAR_CORRECTIONS: usize = 40;

pub const LEAST_PATIENCE: u64 = 60_000;

pub enum Reply {
    Never(Argument),
    /// Where the solver was unsure of products, the point may be no real answer.
    At(Point),
}

pub struct Questions<'m> {
    translation: &'m Translation,
    background: &'m Background<'m>,
    pub enforcement: bool,
    /// Whether each month has to begin on its very day, which is slower.
    pub wants_exact_days: bool,
    /// What one question may spend on getting products right.
    pub patience: u64,
    solvers: Vec<Option<RuleSolver<'m>>>,
    /// The size that the solvers have come to since they were last dropped.
    stored: usize,
    /// The rule of the last question.
    latest: usize,
    /// The start, but for the variables that the last solution moved.
    point: Point,
    moved: Vec<Var>,
}

struct RuleSolver<'m> {
    slice: Slice<'m>,
    solver: Solver,
    /// What each of the solver's clauses is. The rule's own come first.
    premises: Vec<Premise>,
    loaded: FxHashSet<Premise>,
    asked: usize,
    /// How many of the premises count as stored.
    counted: usize,
}

impl<'m> Questions<'m> {
    pub fn new(translation: &'m Translation, background: &'m Background<'m>, enforcement: bool) -> Self {
        let solvers = translation.model.rules.iter().map(|_| None).collect();
        Self {
            translation,
            background,
            enforcement,
            wants_exact_days: false,
            patience: LEAST_PATIENCE,
            solvers,
            stored: 0,
            latest: 0,
            point: Point(translation.model.start.clone()),
            moved: Vec::new(),
        }
    }

    /// Just after an answer [`Reply::At`] for the rule: about the most that the term can be near that point.
    pub fn climb(&mut self, number: usize, term: &Polynomial, budget: &Budget) -> Budgeted<Option<Int>> {
        let Some(own) = &mut self.solvers[number] else { return Ok(None) };
        Ok(own.solver.climb(term, budget)?.map(|summit| summit.to_int()))
    }

    /// `prefix` is as in a [`proof_manifest_kernel::Hit`].
    pub fn ask(
        &mut self,
        lemmas: &Lemmas,
        number: usize,
        prefix: Option<usize>,
        assumed: &[Clause],
        budget: &Budget,
    ) -> Budgeted<Reply> {
        let (translation, model, background) = (self.translation, &self.translation.model, self.background);
        let rule = &model.rules[number];
        if number == PROBE
            && let Some(argument) = by_a_sum_and_bounds(lemmas, assumed, budget)
        {
            return Ok(Reply::Never(argument));
        }
        let size = model.start.len() + translation.turns[translation.turn_of_rule[number]].variables.len();
        self.stored += self.solvers[self.latest]
            .as_mut()
            .map_or(0, |own| own.premises.len() - std::mem::replace(&mut own.counted, own.premises.len()));
        self.latest = number;
        if self.stored > MOST_STORED {
            self.stored = 0;
            self.solvers.fill_with(|| None);
        }
        self.solvers[number].take_if(|own| own.asked >= QUESTIONS_FOR_EACH_SOLVER);
        let own = self.solvers[number]
            .get_or_insert_with(|| RuleSolver::new(translation, background, number, budget));
        own.asked += 1;
        let (mut care, mut corrections, mut patience) = (Care::None, 0, self.patience);
        let refuses = self.enforcement && prefix.is_none();
        for (position, premise) in own.premises.iter().enumerate() {
            let is_active = match premise {
                Premise::Rule(_) => continue,
                Premise::Refusal(_) => refuses,
                Premise::Truth(truth) | Premise::ForReceivedId(truth, _) | Premise::ForTheRest(truth, _) => {
                    lemmas.status(*truth) != Status::Retired
                }
                Premise::Sum { each, .. } => background
                    .each(number, *each)
                    .is_some_and(|each| prefix.is_none_or(|prefix| each.prefix <= prefix)),
                Premise::Congruent(_) | Premise::Axiom(_) => true,
                Premise::Known(_) => false,
            };
            own.solver.set_active(position, is_active);
        }
        own.slice.begin_a_question();
        own.solver.begin_a_question();
        for clause in assumed {
            own.slice.take_in(clause);
            own.name_variables(clause, &model.start);
            for (premise, clause) in clause.iter().filter_map(|literal| background.tightened(literal)) {
                own.add(premise, &clause, &model.start, budget);
            }
            own.add_bounds_if_wide(clause, lemmas, &model.start, budget);
        }
        loop {
            for position in 0..rule.clauses.len() {
                own.solver.set_active(
                    position,
                    own.slice.has(position) && prefix.is_none_or(|prefix| position < prefix),
                );
            }
            let (before, allowed) = (
                budget.spent(),
                if care == Care::None || !own.solver.has_products() { u64::MAX } else { patience },
            );
            let answer = budget.at_most(allowed, || own.solver.solve_with(assumed, care, budget));
            patience = patience.saturating_sub(if care == Care::None { 0 } else { budget.spent() - before });
            let mut is_sure = match answer {
                Err(_) => return budget.check().map(|()| Reply::At(self.point.clone())),
                Ok(Answer::Refuted(proof)) => {
                    let refutation = proof.refutation(&|added| own.premises[added].clone());
                    budget.tick(100 + 80 * refutation.len());
                    return Ok(Reply::Never(Argument::new(refutation)));
                }
                Ok(answer) => matches!(answer, Answer::Solved),
            };
            own.asked += if care == Care::Full { QUESTIONS_FOR_EACH_SOLVER / 4 } else { 0 };
            if !is_sure && care == Care::Pins {
                // A truth can be a factor of a cut that is needed, though no solution so far has broken it.
                let (truths, factors) =
                    (Truths { translation, lemmas, rule, point: &self.point }, own.solver.factors_in_focus());
                truths
                    .reading(&factors)
                    .for_each(|(premise, clause)| own.add(premise, &clause, &model.start, budget));
                care = Care::Full;
                continue;
            }
            let (point, moved) = (&mut self.point, &mut self.moved);
            moved.drain(..).for_each(|variable| point.0[variable.0] = model.start[variable.0].clone());
            point.0.truncate(model.start.len());
            point.0.resize(size, Int::ZERO);
            budget.tick(50);
            for (variable, value) in own.solver.solution() {
                budget.tick(2);
                if model.start.get(variable.0).is_some_and(|first| *first != value) {
                    moved.push(variable);
                }
                point.0[variable.0] = value;
            }
            for (day, month) in model.months.iter().filter(|(day, _)| own.solver.value(**day).is_none()) {
                point.0[day.0] = first_day(&point.value(month));
                moved.push(*day);
            }
            own.slice.complete(point, false, budget);
            if !is_sure {
                // Often nothing turns on the products that are wrong.
                let mut exact = point.clone();
                own.slice.complete(&mut exact, true, budget);
                is_sure = own.solver.is_satisfied_by(&|variable| &exact.0[variable.0], budget);
                if is_sure {
                    *point = exact;
                }
            }
            let is_new = |(premise, _): &Fact| !own.loaded.contains(premise);
            let truths = Truths { translation, lemmas, rule, point };
            let mut broken = truths.broken(moved, &is_new, budget);
            if broken.is_empty() && own.slice.take_in_what_is_broken(point, prefix, budget) {
                care = Care::None;
                continue;
            }
            if broken.is_empty() && refuses {
                let refusals = rule.refusals.iter().enumerate();
                let unmet = refusals.filter(|(_, (_, clause))| !point.satisfies(clause));
                broken.extend(
                    unmet
                        .map(|(position, (_, clause))| (Premise::Refusal(position), clause.clone()))
                        .filter(is_new),
                );
            }
            if broken.is_empty() && !rule.lists.is_empty() {
                budget.tick(40 * rule.clauses.len());
                broken.extend(background.broken_sums(number, prefix, point).into_iter().filter(is_new));
            }
            if broken.is_empty() && corrections < MOST_CALENDAR_CORRECTIONS {
                broken.extend(
                    calendar::corrections(model, rule, point, self.wants_exact_days)
                        .into_iter()
                        .filter(is_new),
                );
                corrections += usize::from(!broken.is_empty());
                budget.tick(60 * (model.months.len() + rule.months.len()) + 400 * broken.len());
            }
            if broken.is_empty() && (is_sure || care == Care::Full) {
                budget.tick(size);
                return Ok(Reply::At(point.clone()));
            }
            care = if broken.is_empty() { Care::Pins } else { Care::None };
            for (premise, clause) in broken {
                own.add(premise, &clause, &model.start, budget);
                own.add_bounds_if_wide(&clause, lemmas, &model.start, budget);
            }
        }
    }
}

impl<'m> RuleSolver<'m> {
    fn new(translation: &'m Translation, background: &Background, number: usize, budget: &Budget) -> Self {
        let (rule, start) = (&translation.model.rules[number], &translation.model.start);
        let mut own = Self {
            slice: Slice::of(translation, number),
            solver: Solver::default(),
            premises: Vec::new(),
            loaded: FxHashSet::default(),
            asked: 0,
            counted: 0,
        };
        if background.has_products {
            own.solver
                .expect_within(background.usual.in_turn(translation, translation.turn_of_rule[number]).0);
        }
        for (position, clause) in rule.clauses.iter().enumerate() {
            own.add(Premise::Rule(position), clause, start, budget);
        }
        background
            .facts(number)
            .iter()
            .for_each(|(premise, clause)| own.add(premise.clone(), clause, start, budget));
        own
    }

    fn name_variables(&mut self, clause: &Clause, start: &[Int]) {
        for variable in variables_of(clause) {
            self.solver.prefer(variable, start.get(variable.0).unwrap_or(&Int::ZERO));
        }
    }

    fn add_bounds_if_wide(&mut self, clause: &Clause, lemmas: &Lemmas, start: &[Int], budget: &Budget) {
        if is_wide(clause) {
            for truth in variables_of(clause).flat_map(|variable| lemmas.reading(variable)) {
                let bound = lemmas.clause(*truth);
                budget.tick(4);
                if variables_of(bound).nth(1).is_none() {
                    self.add(Premise::Truth(*truth), bound, start, budget);
                }
            }
        }
    }

    fn add(&mut self, premise: Premise, clause: &Clause, start: &[Int], budget: &Budget) {
        if !matches!(premise, Premise::Rule(_)) && !self.loaded.insert(premise.clone()) {
            return;
        }
        budget.tick(20 + 25 * variables_of(clause).count());
        if !matches!(premise, Premise::Rule(_)) {
            self.slice.take_in_for_good(clause);
        }
        self.name_variables(clause, start);
        self.solver.add(clause);
        self.premises.push(premise);
    }
}

/// What may be assumed where a rule starts, held against one point.
struct Truths<'a> {
    translation: &'a Translation,
    lemmas: &'a Lemmas<'a>,
    rule: &'a Rule,
    point: &'a Point,
}

impl Truths<'_> {
    /// The narrow ones that read these variables, as they stand or when said of a received id.
    fn reading(&self, variables: &BTreeSet<Var>) -> impl Iterator<Item = Fact> {
        let (model, lemmas, rule) = (&self.translation.model, self.lemmas, self.rule);
        let readers =
            variables.iter().chain(model.entries.keys()).flat_map(|variable| lemmas.reading(*variable));
        let truths: BTreeSet<Truth> = readers.chain(lemmas.in_loop(rule.from)).copied().collect();
        let instances = truths.into_iter().flat_map(move |truth| {
            let clause = lemmas.clause(truth);
            let received_ids = (0..rule.received_ids.len())
                .filter(|_| variables_of(clause).any(|read| model.entry(rule.from, read).is_some()));
            let of_received_ids = received_ids.filter_map(move |received_id| {
                Some((
                    Premise::ForReceivedId(truth, received_id),
                    for_received_id(model, rule, clause, received_id).ok()?,
                ))
            });
            of_received_ids.chain([(Premise::Truth(truth), clause.clone())])
        });
        instances.filter(|(_, clause)| {
            !is_wide(clause) && variables_of(clause).any(|read| variables.contains(&read))
        })
    }

    /// The first kind of truths that the point breaks: narrow before wide, and then proven before candidate. A truth
    /// holds at the start, so only one that reads a `moved` variable or an id's entry can be broken.
    fn broken(&self, moved: &[Var], is_new: &dyn Fn(&Fact) -> bool, budget: &Budget) -> Vec<Fact> {
        let (model, lemmas, rule) = (&self.translation.model, self.lemmas, self.rule);
        let reading = moved.iter().chain(model.entries.keys()).flat_map(|variable| lemmas.reading(*variable));
        let mut truths: Vec<Truth> = reading.chain(lemmas.in_loop(rule.from)).copied().collect();
        truths.sort_unstable();
        truths.dedup();
        budget.tick(20 * truths.len() * (1 + rule.received_ids.len()));

        let views: Vec<Point> = (0..rule.received_ids.len())
            .map(|received_id| self.point.for_received_id(rule, received_id))
            .collect();
        let rest = (!model.entries.is_empty()).then(|| self.point.for_the_rest(model, rule));
        let kinds = [false, true].map(|is_wide| [(is_wide, Status::Proven), (is_wide, Status::Candidate)]);
        for kind in kinds.into_iter().flatten() {
            let mut broken = Vec::new();
            let is_of_kind = |truth: &Truth| (is_wide(lemmas.clause(*truth)), lemmas.status(*truth)) == kind;
            for truth in truths.iter().copied().filter(is_of_kind) {
                let clause = lemmas.clause(truth);
                if !self.point.satisfies(clause) {
                    broken.push((Premise::Truth(truth), clause.clone()));
                    if broken.last().is_some_and(is_new) {
                        continue;
                    }
                }
                for (received_id, _) in views.iter().enumerate().filter(|(_, view)| !view.satisfies(clause)) {
                    let instance = for_received_id(model, rule, clause, received_id);
                    broken.extend(
                        instance.map(|instance| (Premise::ForReceivedId(truth, received_id), instance)),
                    );
                }
                if rest.as_ref().is_some_and(|rest| !rest.satisfies(clause)) {
                    let mut received_ids = self.point.distinct_received_ids(rule);
                    received_ids.retain(|received_id| {
                        variables_of(clause)
                            .any(|read| rule.received_ids[*received_id].entries.contains_key(&read))
                    });
                    let instance = for_the_rest(model, rule, clause, &received_ids).ok();
                    let unmet = instance.filter(|instance| !self.point.satisfies(instance));
                    broken.extend(unmet.map(|instance| (Premise::ForTheRest(truth, received_ids), instance)));
                }
            }
            broken.retain(is_new);
            if !broken.is_empty() {
                return broken;
            }
        }
        Vec::new()
    }
}
