//! What the translation keeps track of: the model so far, and the step that it is running on symbols.

mod cases;
mod cells;
mod deadlines;
mod expression;
mod implicit;
mod layout;
mod lists;
mod loops;
mod promises;
mod received;
mod state;
mod statement;
mod steps;
mod symbol;
mod time;

use proof_manifest_dsl::contract::{Contract, SiteId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_kernel::{Clause, Hit, Polynomial, Rule, Target, Var, denial};

use crate::formula::Formula;
use crate::terms::Terms;
use crate::translation::{Translation, Unsupported};
use crate::variable::Dependence;
use crate::work::{Work, bulk};
pub use state::Builder;
use state::{Clock, Layout, Promises, SymbolicStep, Values};

/// Calls and loops over enums are written out, which can multiply. This much work is allowed for any contract…
const MOST_WORK: usize = 2_000_000;
/// …and this much more for each byte of its source.
const MOST_WORK_PER_BYTE: usize = 20;

impl<'c> Builder<'c> {
    pub fn new(contract: &'c Contract, goals: &[Goal], followed_ids: usize) -> Self {
        let mut translation = Translation { goals: goals.to_vec(), ..Translation::default() };
        translation.model.targets = vec![Target::default(); goals.len()];
        let mut builder = Self {
            contract,
            followed_ids,
            targets: goals.iter().enumerate().map(|(position, goal)| (*goal, position)).collect(),
            translation,
            terms: Terms::new(Work::of(MOST_WORK + MOST_WORK_PER_BYTE * contract.source.len())),
            layout: Layout::default(),
            clock: Clock::default(),
            promises: Promises::default(),
            step: SymbolicStep::default(),
            at: contract.heading.name_span,
            unsupported: None,
        };
        // A goal that stood twice would have one target with no hits, which anything proves.
        if builder.targets.len() != goals.len() {
            builder.give_up("one goal was asked for twice, which is a fault in this tool".into());
        }
        builder
    }

    /// The first cause stands, and the model is thrown away.
    fn give_up(&mut self, cause: String) {
        self.unsupported.get_or_insert(Unsupported { span: self.at, cause });
    }

    fn ill_typed<T>(&mut self, placeholder: T) -> T {
        self.give_up(
            "a value has the wrong type, which is a fault in this tool and not in the contract".into(),
        );
        placeholder
    }

    /// Whether there is any point in going on.
    fn spend(&mut self, work: usize) -> bool {
        if !self.terms.work.spend(work) {
            self.give_up(
                "the model grows too large once calls, loops over enums and products are written out".into(),
            );
        }
        self.unsupported.is_none()
    }

    fn target(&self, goal: Goal) -> Option<usize> {
        self.targets.get(&goal).copied()
    }

    fn current(&self, variable: Var) -> Polynomial {
        let written = self.step.values.get(&variable).filter(|value| self.terms.work.handle([*value]));
        written.cloned().unwrap_or_else(|| variable.into())
    }

    fn add_to(&mut self, variable: Var, gain: &Polynomial) {
        let sum = &self.current(variable) + gain;
        self.spend(sum.terms().len());
        self.step.values.insert(variable, sum);
    }

    /// Runs `inside` where `condition` holds too.
    fn under<T>(&mut self, condition: Formula, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.step.path.push((condition, None));
        let result = inside(self);
        self.step.path.pop();
        result
    }

    /// The condition under which the code at hand runs: a constant, or one inequality.
    fn path(&mut self) -> Formula {
        let known = self.step.path.iter().rposition(|(_, whole)| whole.is_some());
        let mut whole = known.and_then(|known| self.step.path[known].1.clone()).unwrap_or(Formula::TRUE);
        for position in known.map_or(0, |known| known + 1)..self.step.path.len() {
            whole = self.terms.named(Formula::all([whole, self.step.path[position].0.clone()]));
            self.step.path[position].1 = Some(whole.clone());
        }
        whole
    }

    /// From here on, the step goes on only where this holds or the code at hand does not run.
    fn go_on_if(&mut self, condition: Formula) {
        if condition != Formula::TRUE {
            let gated = self.path().implies(condition);
            match &mut self.step.sound_if {
                Some(conditions) => conditions.push(gated),
                None => self.terms.assume(&gated),
            }
        }
    }

    /// The step faults at `site` unless `fine` holds.
    fn check(&mut self, site: SiteId, fine: Formula) {
        if fine == Formula::TRUE {
            return;
        }
        let sound = self.path().implies(fine);
        if let Some(conditions) = &mut self.step.sound_if {
            return conditions.push(sound);
        }
        let clauses = self.terms.clauses(&sound);
        let passed = self.step.passed_by_the_sample.iter().flatten().map(|literal| literal.term());
        let copied = bulk(passed).saturating_add(self.step.passed_by_the_sample.len());
        if let Some(target) = self.step.running.and_then(|step| self.target(Goal::NoFault(step, site)))
            && self.spend(copied.saturating_mul(clauses.len()))
        {
            let (prefix, passed) = (Some(self.terms.facts.len()), &self.step.passed_by_the_sample);
            let hits =
                clauses.iter().map(|clause| (target, prefix, [denial(clause), passed.clone()].concat()));
            self.step.hits.extend(hits);
        }
        self.step.passed_by_the_sample.extend(clauses);
        self.assume_what_all_have_passed();
        self.step.faults.push(sound.negated());
    }

    fn assume_what_all_have_passed(&mut self) {
        if self.step.within_aggregates == Dependence::NONE {
            self.terms.add_clauses(std::mem::take(&mut self.step.passed_by_the_sample), false);
        }
    }

    fn reach(&mut self, goal: Goal) {
        if let Some(target) = self.target(goal) {
            let path = self.path();
            self.step.reached.push((target, path));
        }
    }

    /// Makes hits on the rule in progress of what was reached, from this position on.
    fn settle_reached(&mut self, from: usize) {
        for (target, path) in self.step.reached.split_off(from) {
            if path != Formula::FALSE {
                let condition = self.terms.clauses(&path);
                self.step.hits.push((target, None, condition));
            }
        }
    }

    /// Ends the rule in progress: all that is known so far becomes its clauses.
    fn emit(&mut self, to: Option<usize>, values: &Values, refusals: Vec<(usize, Clause)>) {
        self.terms.work.handle_clauses(self.terms.facts.iter().map(|fact| &fact.clause));
        if !self.spend(self.terms.facts.len()) {
            return;
        }
        let changes =
            values.iter().map(|(variable, value)| (*variable, value - &Polynomial::from(*variable)));
        let rule = Rule {
            from: self.step.location,
            to,
            clauses: self.terms.facts.iter().map(|fact| fact.clause.clone()).collect(),
            refusals,
            months: self.terms.months(),
            lists: self.lists_for_the_kernel(),
            received_ids: self
                .step
                .received_ids
                .iter()
                .map(|received_id| received_id.for_kernel.clone())
                .collect(),
            changes: changes.filter(|(_, change)| *change != Polynomial::default()).collect(),
        };
        let model = &mut self.translation.model;
        for (target, prefix, condition) in self.step.hits.drain(..) {
            model.targets[target].hits.push(Hit { rule: model.rules.len(), prefix, condition });
        }
        model.rules.push(rule);
        self.translation.turn_of_rule.push(self.translation.turns.len());
    }
}
