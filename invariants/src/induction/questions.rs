//! Asks whether a rule can be taken under some conditions, from where all that is assumed holds.
//!
//! Each rule keeps a solver. A given or a lemma enters it only once a solution breaks it, so a question costs
//! what it needs and not what is known.

use proof_manifest_kernel::{Clause, Int, Premise, Rule, Truth, Var, for_hand, for_the_rest, variables_of};
use proof_manifest_model::Lowered;
use rustc_hash::FxHashSet;

use super::lemmas::{Argument, Lemmas, Status};
use crate::budget::{Budget, Budgeted};
use crate::point::{Point, is_wide};
use crate::solver::{Answer, Solver};

/// A solver is built afresh after this many questions, since what earlier ones left in it slows it down.
const QUESTIONS_FOR_EACH_SOLVER: usize = 48;

pub enum Reply {
    Never(Argument),
    At(Point),
}

pub struct Questions<'m> {
    lowered: &'m Lowered,
    pub enforcement: bool,
    solvers: Vec<Option<RuleSolver>>,
    /// The start, but for the variables that the last solution moved.
    point: Point,
    moved: Vec<Var>,
}

struct RuleSolver {
    solver: Solver,
    /// What each of the solver's clauses is. The rule's own come first.
    premises: Vec<Premise>,
    truths: FxHashSet<Truth>,
    asked: usize,
}

impl<'m> Questions<'m> {
    pub fn new(lowered: &'m Lowered, enforcement: bool) -> Self {
        let solvers = lowered.model.rules.iter().map(|_| None).collect();
        Self { lowered, enforcement, solvers, point: Point(lowered.model.start.clone()), moved: Vec::new() }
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
        let (lowered, model) = (self.lowered, &self.lowered.model);
        let rule = &model.rules[number];
        let size = model.start.len() + lowered.turns[lowered.turn_of_rule[number]].variables.len();
        self.solvers[number].take_if(|own| own.asked >= QUESTIONS_FOR_EACH_SOLVER);
        let own = self.solvers[number].get_or_insert_with(|| RuleSolver::new(rule, &model.start, budget));
        own.asked += 1;
        let refuses = self.enforcement && prefix.is_none();
        for (position, premise) in own.premises.iter().enumerate() {
            let is_active = match premise {
                Premise::Rule(position) => prefix.is_none_or(|prefix| *position < prefix),
                Premise::Refusal(_) => refuses,
                Premise::Truth(truth) | Premise::ForHand(truth, _) | Premise::ForTheRest(truth, _) => {
                    lemmas.status(*truth) != Status::Retired
                }
                Premise::Known(_) => false,
            };
            own.solver.set_active(position, is_active);
        }
        for clause in assumed {
            own.name_variables(clause, &model.start);
            own.add_bounds_if_wide(clause, lemmas, &model.start, budget);
        }
        loop {
            if let Answer::Refuted(proof) = own.solver.solve(assumed, budget)? {
                let refutation = proof.refutation(&|added| own.premises[added].clone());
                budget.tick(100 + 80 * refutation.len());
                return Ok(Reply::Never(Argument::new(refutation)));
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
            let mut broken = Truths { lowered, lemmas, rule, point }.broken(moved, budget);
            if broken.is_empty() && refuses {
                let refusals = rule.refusals.iter().enumerate();
                let unmet = refusals.filter(|(_, (_, clause))| !point.satisfies(clause));
                broken.extend(
                    unmet.map(|(position, (_, clause))| (Premise::Refusal(position), clause.clone())),
                );
            }
            if broken.is_empty() {
                budget.tick(size);
                return Ok(Reply::At(point.clone()));
            }
            for (premise, clause) in broken {
                own.add(premise, &clause, &model.start, budget);
                own.add_bounds_if_wide(&clause, lemmas, &model.start, budget);
            }
        }
    }
}

impl RuleSolver {
    fn new(rule: &Rule, start: &[Int], budget: &Budget) -> Self {
        let mut own =
            Self { solver: Solver::default(), premises: Vec::new(), truths: FxHashSet::default(), asked: 0 };
        for (position, clause) in rule.clauses.iter().enumerate() {
            own.add(Premise::Rule(position), clause, start, budget);
        }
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
        if let Premise::Truth(truth) = premise
            && !self.truths.insert(truth)
        {
            return;
        }
        budget.tick(20 + 25 * variables_of(clause).count());
        self.name_variables(clause, start);
        self.solver.add(clause);
        self.premises.push(premise);
    }
}

/// What may be assumed where a rule starts, held against one point.
struct Truths<'a> {
    lowered: &'a Lowered,
    lemmas: &'a Lemmas<'a>,
    rule: &'a Rule,
    point: &'a Point,
}

impl Truths<'_> {
    /// The first kind of truths that the point breaks: narrow before wide, and then proven before candidate. A truth
    /// holds at the start, so only one that reads a `moved` variable or an id's entry can be broken.
    fn broken(&self, moved: &[Var], budget: &Budget) -> Vec<(Premise, Clause)> {
        let (model, lemmas, rule) = (&self.lowered.model, self.lemmas, self.rule);
        let reading = moved.iter().chain(model.entries.keys()).flat_map(|variable| lemmas.reading(*variable));
        let mut truths: Vec<Truth> = reading.chain(lemmas.in_loop(rule.from)).copied().collect();
        truths.sort_unstable();
        truths.dedup();
        budget.tick(20 * truths.len() * (1 + rule.hands.len()));

        let views: Vec<Point> = (0..rule.hands.len()).map(|hand| self.point.for_hand(rule, hand)).collect();
        let rest = (!model.entries.is_empty()).then(|| self.point.for_the_rest(model, rule));
        let kinds = [false, true].map(|is_wide| [(is_wide, Status::Proven), (is_wide, Status::Candidate)]);
        for kind in kinds.into_iter().flatten() {
            let mut broken = Vec::new();
            let is_of_kind = |truth: &Truth| (is_wide(lemmas.clause(*truth)), lemmas.status(*truth)) == kind;
            for truth in truths.iter().copied().filter(is_of_kind) {
                let clause = lemmas.clause(truth);
                if !self.point.satisfies(clause) {
                    broken.push((Premise::Truth(truth), clause.clone()));
                    continue;
                }
                for (hand, _) in views.iter().enumerate().filter(|(_, view)| !view.satisfies(clause)) {
                    let instance = for_hand(model, rule, clause, hand);
                    broken.extend(instance.map(|instance| (Premise::ForHand(truth, hand), instance)));
                }
                if rest.as_ref().is_some_and(|rest| !rest.satisfies(clause)) {
                    let mut hands = self.point.distinct_hands(rule);
                    hands.retain(|hand| {
                        variables_of(clause).any(|read| rule.hands[*hand].entries.contains_key(&read))
                    });
                    let instance = for_the_rest(model, rule, clause, &hands).ok();
                    let unmet = instance.filter(|instance| !self.point.satisfies(instance));
                    broken.extend(unmet.map(|instance| (Premise::ForTheRest(truth, hands), instance)));
                }
            }
            if !broken.is_empty() {
                return broken;
            }
        }
        Vec::new()
    }
}
