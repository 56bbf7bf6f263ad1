//! What lowering keeps track of: the model so far, and the step that it is running on symbols.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Contract, KindId, PromiseId, RecordId, SiteId, Span};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_kernel::{
    Clause, Hit, Inequality, Int, Polynomial, ReceivedId, Rule, Target, Var, denial,
};
use rustc_hash::FxHashMap;

use crate::model::formula::Formula;
use crate::model::fraction::Fraction;
use crate::model::lowered::{Lowered, Unsupported};
use crate::model::symbol::Symbol;
use crate::model::terms::Terms;
use crate::model::variable::{Column, Dependence, Stored};

/// Calls and loops over enums are written out, which can multiply. This much work is allowed for any contract…
const MOST_WORK: usize = 2_000_000;
/// …and this much more for each byte of its source.
const MOST_WORK_PER_BYTE: usize = 20;

/// The value of each variable that the step has written so far.
pub(crate) type Values = BTreeMap<Var, Polynomial>;

pub(crate) struct Builder<'c> {
    pub contract: &'c Contract,
    targets: FxHashMap<Goal, usize>,
    pub lowered: Lowered,
    pub terms: Terms,
    pub layout: Layout,
    pub clock: Clock,
    pub promises: Promises,
    pub run: Run,
    /// What is being lowered, to blame if it cannot be.
    pub at: Span,
    work_left: usize,
    pub unsupported: Option<Unsupported>,
}

/// One step in progress.
#[derive(Default)]
pub(crate) struct Run {
    pub step: Option<Step>,
    pub sender: Polynomial,
    pub values: Values,
    /// The values when the innermost body with an `ensures` began.
    pub old: Values,
    pub locals: Vec<Symbol>,
    /// The conditions under which the code at hand runs, each with all of them up to it once that is needed.
    pub path: Vec<(Formula, Option<Formula>)>,
    pub hands: Vec<InHand>,
    pub lists: Vec<List>,
    /// The elements that enclosing aggregates look at.
    pub within_aggregates: Dependence,
    pub latest_dependence: Option<Dependence>,
    /// The loop at whose head the rule in progress starts.
    pub location: Option<usize>,
    /// Present in a promise, where a fault stops nothing: what has to hold for there to be none.
    pub sound_if: Option<Vec<Formula>>,
    /// Each way in which the step can fault.
    pub faults: Vec<Formula>,
    /// Hits on the rule in progress: the target, the prefix and the condition.
    pub hits: Vec<(usize, Option<usize>, Vec<Clause>)>,
    /// Reachability targets met so far, each with its path. They count only if the step takes effect.
    pub reached: Vec<(usize, Formula)>,
}

impl<'c> Builder<'c> {
    pub fn new(contract: &'c Contract, goals: &[Goal]) -> Self {
        let mut lowered = Lowered { goals: goals.to_vec(), ..Lowered::default() };
        lowered.model.targets = vec![Target::default(); goals.len()];
        let mut builder = Self {
            contract,
            targets: goals.iter().enumerate().map(|(position, goal)| (*goal, position)).collect(),
            lowered,
            terms: Terms::default(),
            layout: Layout::default(),
            clock: Clock::default(),
            promises: Promises::default(),
            run: Run::default(),
            at: contract.heading.name_span,
            work_left: MOST_WORK + MOST_WORK_PER_BYTE * contract.source.len(),
            unsupported: None,
        };
        // A goal that stood twice would have one target with no hits, which anything proves.
        if builder.targets.len() != goals.len() {
            builder.give_up("one goal was asked for twice, which is a fault in this tool".into());
        }
        builder
    }

    /// The first cause stands, and the model is thrown away.
    pub fn give_up(&mut self, cause: String) {
        self.unsupported.get_or_insert(Unsupported { span: self.at, cause });
    }

    pub fn ill_typed<T>(&mut self, placeholder: T) -> T {
        self.give_up(
            "a value has the wrong type, which is a fault in this tool and not in the contract".into(),
        );
        placeholder
    }

    /// Whether there is any point in going on.
    pub fn spend(&mut self, work: usize) -> bool {
        match self.work_left.checked_sub(work + self.terms.take_work()) {
            Some(left) => self.work_left = left,
            None => self
                .give_up("the model grows too large once calls and loops over enums are written out".into()),
        }
        self.unsupported.is_none()
    }

    pub fn target(&self, goal: Goal) -> Option<usize> {
        self.targets.get(&goal).copied()
    }

    pub fn current(&self, variable: Var) -> Polynomial {
        self.run.values.get(&variable).cloned().unwrap_or_else(|| variable.into())
    }

    pub fn add_to(&mut self, variable: Var, gain: &Polynomial) {
        let sum = &self.current(variable) + gain;
        self.spend(sum.terms().len());
        self.run.values.insert(variable, sum);
    }

    /// Runs `inside` where `condition` holds too.
    pub fn under<T>(&mut self, condition: Formula, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.run.path.push((condition, None));
        let result = inside(self);
        self.run.path.pop();
        result
    }

    /// The condition under which the code at hand runs: a constant, or one inequality.
    pub fn path(&mut self) -> Formula {
        let known = self.run.path.iter().rposition(|(_, whole)| whole.is_some());
        let mut whole = known.and_then(|known| self.run.path[known].1.clone()).unwrap_or(Formula::TRUE);
        for position in known.map_or(0, |known| known + 1)..self.run.path.len() {
            whole = self.terms.named(Formula::all([whole, self.run.path[position].0.clone()]));
            self.run.path[position].1 = Some(whole.clone());
        }
        whole
    }

    /// From here on, the step goes on only where this holds or the code at hand does not run.
    pub fn go_on_if(&mut self, condition: Formula) {
        if condition != Formula::TRUE {
            let gated = self.path().implies(condition);
            self.terms.assume(&gated);
        }
    }

    /// The step faults at `site` unless `fine` holds.
    pub fn check(&mut self, site: SiteId, fine: Formula) {
        if fine == Formula::TRUE {
            return;
        }
        let sound = self.path().implies(fine);
        if let Some(conditions) = &mut self.run.sound_if {
            return conditions.push(sound);
        }
        if let Some(target) = self.run.step.and_then(|step| self.target(Goal::NoFault(step, site))) {
            let clauses = self.terms.clauses(&sound);
            let prefix = Some(self.terms.facts.len());
            self.run.hits.extend(clauses.iter().map(|clause| (target, prefix, denial(clause))));
        }
        self.terms.assume(&sound);
        self.run.faults.push(sound.negated());
    }

    pub fn reach(&mut self, goal: Goal) {
        if let Some(target) = self.target(goal) {
            let path = self.path();
            self.run.reached.push((target, path));
        }
    }

    /// Makes hits on the rule in progress of what was reached, from this position on.
    pub fn settle_reached(&mut self, from: usize) {
        for (target, path) in self.run.reached.split_off(from) {
            if path != Formula::FALSE {
                let condition = self.terms.clauses(&path);
                self.run.hits.push((target, None, condition));
            }
        }
    }

    /// Ends the rule in progress: all that is known so far becomes its clauses.
    pub fn emit(&mut self, to: Option<usize>, values: &Values, refusals: Vec<(usize, Clause)>) {
        self.spend(self.terms.facts.len());
        let changes =
            values.iter().map(|(variable, value)| (*variable, value - &Polynomial::from(*variable)));
        #[allow(clippy::needless_update, reason = "the kernel may gain fields, and this code may not change")]
        let rule = Rule {
            from: self.run.location,
            to,
            clauses: self.terms.facts.iter().map(|fact| fact.clause.clone()).collect(),
            refusals,
            received_ids: self.run.hands.iter().map(|hand| hand.for_kernel.clone()).collect(),
            changes: changes.filter(|(_, change)| *change != Polynomial::default()).collect(),
            ..Rule::default()
        };
        let model = &mut self.lowered.model;
        for (target, prefix, condition) in self.run.hits.drain(..) {
            model.targets[target].hits.push(Hit { rule: model.rules.len(), prefix, condition });
        }
        model.rules.push(rule);
        self.lowered.turn_of_rule.push(self.lowered.turns.len());
    }
}

#[derive(Default)]
pub(crate) struct Layout {
    pub(super) index: FxHashMap<Stored, Var>,
    /// How many variables the state has.
    pub size: usize,
    pub kinds: Vec<Kind>,
    /// The value of each `sum` over a kind of id, by where it stands.
    pub sums: FxHashMap<Span, Fraction>,
    /// For each variable, the derived terms that read it.
    pub(super) readers: FxHashMap<Var, Vec<Var>>,
    pub reads_now: bool,
    pub reads_sender: bool,
}

/// The entries of a kind's fixed id. Each list ascends.
#[derive(Default)]
pub(crate) struct Kind {
    /// Each with its column and its first value.
    pub stored: Vec<(Var, Column, Int)>,
    /// The terms of sums, which read only the id's own entries.
    pub summed: Vec<Var>,
    /// All derived terms, those of sums too.
    pub derived: Vec<Var>,
}

#[derive(Default)]
pub(crate) struct Promises {
    /// The clauses of the enforced promises about states, each with its promise's number.
    pub(super) enforced: Vec<(usize, Clause)>,
    /// For each variable, the positions of those that read it.
    pub(super) readers: FxHashMap<Var, Vec<usize>>,
    /// The promises with `old` that are asked for or enforced; the latter with their number.
    pub(super) about_steps: Vec<(PromiseId, Option<usize>)>,
    pub is_judged_daily: bool,
}

#[derive(Default)]
pub(crate) struct Clock {
    pub timers: Vec<NextTurn>,
    /// What the calendar says of the days on which monthly timers are due. It holds in every state.
    pub calendar: Vec<Formula>,
    /// Otherwise nothing can tell on which day between two timed steps an event came.
    pub(super) dates_matter: bool,
}

#[derive(Clone)]
pub(crate) struct NextTurn {
    /// Whether a turn is still to come, as things stand.
    pub is_pending: Formula,
    pub due: Polynomial,
}

#[derive(Clone)]
pub(crate) struct List {
    pub name: String,
    pub record: RecordId,
    pub length: Var,
    pub sample: Sample,
}

#[derive(Clone, Default)]
pub(crate) struct Sample {
    /// Marks each variable whose value differs from element to element.
    pub(super) mark: Dependence,
    pub(super) fields: Vec<Var>,
    /// For such variables, their sum over the list.
    pub sums: BTreeMap<Var, Var>,
    /// Each says: one of the clause's inequalities holds, or this one does of every element.
    pub(super) summable: Vec<(Clause, Inequality)>,
}

#[derive(Clone)]
pub(crate) struct InHand {
    pub kind: KindId,
    pub identity: Var,
    /// For each stored entry of the fixed id, the variable that holds this id's as the step begins.
    pub own: BTreeMap<Var, Var>,
    pub for_kernel: ReceivedId,
}
