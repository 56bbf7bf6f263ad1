//! The variables and clauses of the rule that is being built, and conditions over them.
//!
//! The same operation on the same terms always gives the same variable. The state's own variables come
//! first and stay; the others are forgotten when a step's rules are done.

mod fraction;
mod operations;
mod store;

use std::collections::BTreeMap;

use proof_manifest_kernel::text::MAX_DEGREE;
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var, expansion, size_of};

use crate::definition::Definition;
use crate::formula::Formula;
use crate::interval::Interval;
use crate::variable::{Dependence, Origin, Variable};
use crate::work::{Work, bulk};
pub use fraction::Fraction;
pub use store::{Fact, Terms, placeholder, starts_negative};

/// The most terms that one product may come to when it is multiplied out.
const MOST_PRODUCT_TERMS: u64 = 100_000;

/// How many facts and live variables there were.
#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

impl Terms {
    pub fn new(work: Work) -> Self {
        Self { work, ..Self::default() }
    }

    /// A new variable, which can be anything within `range`.
    pub fn choose(&mut self, origin: Origin, range: Interval, depends: Dependence) -> Var {
        let variable = self.push(Variable { origin, range, depends });
        self.state_range(variable);
        variable
    }

    /// A new variable with the range of another.
    pub fn choose_like(&mut self, origin: Origin, like: Var, depends: Dependence) -> Var {
        self.choose(origin, self.variables[like.0].range.clone(), depends)
    }

    pub fn push(&mut self, variable: Variable) -> Var {
        let number = Var(self.variables.len());
        self.variables.push(variable);
        self.live.push(number);
        self.work.spend(1);
        number
    }

    pub fn state_range(&mut self, variable: Var) {
        let (term, Interval { low, high }) =
            (Polynomial::from(variable), self.variables[variable.0].range.clone());
        let ends =
            low.map(|low| term.clone().plus(-low)).into_iter().chain(high.map(|high| (-&term).plus(high)));
        self.facts.extend(
            ends.map(|end| Fact { clause: vec![Inequality::non_negative(end)], is_definition: true }),
        );
    }

    /// The variable for `definition`. If it is new, `meaning` gives the conditions that tie it down.
    pub fn define(
        &mut self,
        definition: Definition,
        meaning: impl FnOnce(&mut Self, &Polynomial) -> Formula,
    ) -> Polynomial {
        if !self.work.handle(definition.operands()) {
            return placeholder();
        }
        if let Some(known) = self.defined.get(&definition) {
            return (*known).into();
        }
        let depends =
            definition.operands().iter().fold(Dependence::NONE, |all, term| all.with(self.depends(term)));
        let variable = self.push(Variable {
            origin: Origin::Defined(definition.clone()),
            range: Interval::default(),
            depends,
        });
        self.defined.insert(definition, variable);
        let meaning = meaning(self, &variable.into());
        self.add(&meaning, true);
        variable.into()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.facts.len(), self.live.len())
    }

    /// Forgets all that came after the mark. Its variables keep their numbers, and are never used again.
    pub fn unwind(&mut self, Mark(facts, live): Mark) {
        self.facts.truncate(facts);
        for variable in self.live.drain(live..) {
            if let Origin::Defined(definition) = &self.variables[variable.0].origin {
                self.defined.remove(definition);
            }
        }
    }

    /// Ends a step, and gives its variables. Those of the state are the first `kept`.
    pub fn forget_from(&mut self, kept: usize) -> Vec<Variable> {
        self.unwind(Mark(0, 0));
        self.variables.split_off(kept)
    }

    /// Multiplies out, unless that is past a limit. Then all the work is used up, so the model is thrown away.
    fn within_limits(&self, terms: u64, multiply_out: impl FnOnce() -> Polynomial) -> Polynomial {
        let is_spellable =
            |term: &Polynomial| term.products().iter().all(|(factors, _)| factors.len() <= MAX_DEGREE);
        let is_affordable = terms <= MOST_PRODUCT_TERMS && self.work.spend(terms as usize);
        let result =
            is_affordable.then(multiply_out).filter(|term| is_spellable(term) && self.work.handle([term]));
        result.unwrap_or_else(|| {
            self.work.spend(usize::MAX);
            placeholder()
        })
    }

    pub fn product(&self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        match (a.as_number(), b.as_number()) {
            (Some(number), _) => self.within_limits(0, || b.times(number)),
            (_, Some(number)) => self.within_limits(0, || a.times(number)),
            _ => self.within_limits(size_of(a).saturating_mul(size_of(b)), || a * b),
        }
    }

    pub fn replaced<'a>(
        &self,
        term: &Polynomial,
        replacement: &impl Fn(Var) -> Option<&'a Polynomial>,
    ) -> Polynomial {
        self.within_limits(expansion([term], replacement), || term.substitute(replacement))
    }

    /// The live variables that hold the first day of a month, each with that month.
    pub fn months(&self) -> BTreeMap<Var, Polynomial> {
        let month = |day: &Var| match &self.variables[day.0].origin {
            Origin::Defined(Definition::FirstDay(month)) => Some((*day, month.clone())),
            _ => None,
        };
        self.live.iter().filter_map(month).collect()
    }

    pub fn depends(&self, term: &Polynomial) -> Dependence {
        term.variables().fold(Dependence::NONE, |all, variable| all.with(self.variables[variable.0].depends))
    }

    pub fn non_negative(&self, term: Polynomial) -> Formula {
        match term.as_number() {
            Some(number) => Formula::constant(*number >= Int::ZERO),
            None => Formula::Atom(Inequality::non_negative(term)),
        }
    }

    pub fn at_most(&self, left: &Polynomial, right: &Polynomial) -> Formula {
        self.non_negative(right - left)
    }

    pub fn less(&self, left: &Polynomial, right: &Polynomial) -> Formula {
        self.non_negative((right - left).plus(-1))
    }

    pub fn equal(&self, left: &Polynomial, right: &Polynomial) -> Formula {
        Formula::all([self.at_most(left, right), self.at_most(right, left)])
    }

    pub fn is_set(&self, flag: &Polynomial) -> Formula {
        self.non_negative(flag.clone().plus(-1))
    }

    /// Whether `position`, among so many `variants`, is one of these. They may come in any order.
    pub fn is_among(&self, position: &Polynomial, positions: &[usize], variants: usize) -> Formula {
        let mut sorted = positions.to_vec();
        sorted.sort_unstable();
        Formula::any(sorted.chunk_by(|a, b| a + 1 == *b).map(|run| {
            let (first, last) = (run[0], run[run.len() - 1]);
            let from = (first > 0).then(|| self.at_most(&Polynomial::number(first), position));
            let to = (last + 1 < variants).then(|| self.at_most(position, &Polynomial::number(last)));
            Formula::all(from.into_iter().chain(to))
        }))
    }

    /// 1 where the formula holds, and otherwise 0.
    pub fn indicator(&mut self, formula: &Formula) -> Polynomial {
        let is_opposite = match formula {
            _ if formula.as_constant().is_some() => {
                return Polynomial::number(formula.as_constant() == Some(true));
            }
            Formula::Atom(atom) => starts_negative(atom.term()),
            Formula::All(_) => false,
            Formula::Any(_) => true,
        };
        // A formula and its negation share one variable.
        if is_opposite {
            return (-&self.indicator(&formula.negated())).plus(1);
        }
        self.define(Definition::Indicator(formula.clone()), |terms, flag| {
            let (is_set, ends) =
                (terms.is_set(flag), [flag.clone(), (-flag).plus(1)].map(|end| terms.non_negative(end)));
            Formula::all(ends.into_iter().chain([is_set.implies(formula.clone()), formula.implies(is_set)]))
        })
    }

    /// One inequality that means the same as the formula.
    pub fn literal(&mut self, formula: &Formula) -> Inequality {
        match formula {
            Formula::Atom(inequality) => inequality.clone(),
            _ => Inequality::non_negative(self.indicator(formula).plus(-1)),
        }
    }

    /// The same condition, as a constant or one inequality.
    pub fn named(&mut self, formula: Formula) -> Formula {
        if formula.as_constant().is_some() { formula } else { Formula::Atom(self.literal(&formula)) }
    }

    /// A disjunction is multiplied out over its last conjunction, and any other gets a name.
    pub fn clauses(&mut self, formula: &Formula) -> Vec<Clause> {
        let parts = match formula {
            Formula::Atom(inequality) => return vec![vec![inequality.clone()]],
            Formula::All(parts) => return parts.iter().flat_map(|part| self.clauses(part)).collect(),
            Formula::Any(parts) => parts,
        };
        let last = parts.iter().rposition(|part| !matches!(part, Formula::Atom(_)));
        let others = parts.iter().enumerate().filter(|(position, _)| Some(*position) != last);
        let others: Clause = others.map(|(_, part)| self.literal(part)).collect();
        let mut clauses = last.map_or(vec![Clause::new()], |last| self.clauses(&parts[last]));
        let copied = bulk(others.iter().map(Inequality::term)).saturating_add(others.len() / 4);
        if !self.work.spend(copied.saturating_mul(clauses.len())) {
            return Vec::new();
        }
        for clause in &mut clauses {
            clause.extend(others.iter().cloned());
            clause.sort();
            clause.dedup();
        }
        clauses
    }

    pub fn add(&mut self, formula: &Formula, is_definition: bool) {
        let clauses = self.clauses(formula);
        self.add_clauses(clauses, is_definition);
    }

    pub fn add_clauses(&mut self, clauses: Vec<Clause>, is_definition: bool) {
        self.work.spend(clauses.iter().map(Clause::len).sum());
        self.work.handle_clauses(&clauses);
        self.facts.extend(clauses.into_iter().map(|clause| Fact { clause, is_definition }));
    }

    /// From here on, the rule allows only runs in which the formula holds.
    pub fn assume(&mut self, formula: &Formula) {
        self.add(formula, false);
    }

    /// Forgets what was assumed since there were `count` facts. Definitions stay, since their variables do.
    pub fn retract_from(&mut self, count: usize) {
        let later = self.facts.split_off(count);
        self.facts.extend(later.into_iter().filter(|fact| fact.is_definition));
    }
}
