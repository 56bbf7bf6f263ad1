//! The variables and clauses of the rule that is being built, and conditions over them.
//!
//! The same operation on the same terms always gives the same variable. The state's own variables come
//! first and stay; the others are forgotten when a step's rules are done.

use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var};
use rustc_hash::FxHashMap;

use crate::model::definition::Definition;
use crate::model::formula::Formula;
use crate::model::interval::Interval;
use crate::model::variable::{Dependence, Origin, Variable};

/// Past this many clauses, a disjunction names its parts in place of being multiplied out.
const MOST_DISTRIBUTED_CLAUSES: usize = 16;
/// Past this many inequalities, a condition that may be used again gets a name.
const MOST_COPIED_ATOMS: usize = 12;

#[derive(Clone, Debug)]
pub struct Fact {
    pub clause: Clause,
    /// A definition only says what a new variable means, so it rules out no run.
    pub is_definition: bool,
}

#[derive(Default)]
pub struct Terms {
    pub variables: Vec<Variable>,
    /// In the order in which the step learns them.
    pub facts: Vec<Fact>,
    /// The step's own variables that the facts may speak of.
    pub live: Vec<Var>,
    defined: FxHashMap<Definition, Var>,
    work: usize,
}

/// How many facts and live variables there were.
#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

impl Terms {
    /// A new variable, which can be anything within `bounds`.
    pub fn choose(&mut self, origin: Origin, bounds: Interval, depends: Dependence) -> Var {
        let variable = self.push(Variable { origin, usual: bounds.clone(), bounds, depends });
        self.state_bounds(variable);
        variable
    }

    /// A new variable with the range of another.
    pub fn choose_like(&mut self, origin: Origin, like: Var, depends: Dependence) -> Var {
        let variable = self.choose(origin, self.variables[like.0].bounds.clone(), depends);
        self.variables[variable.0].usual = self.variables[like.0].usual.clone();
        variable
    }

    pub fn push(&mut self, variable: Variable) -> Var {
        let number = Var(self.variables.len());
        self.variables.push(variable);
        self.live.push(number);
        self.work += 1;
        number
    }

    pub fn state_bounds(&mut self, variable: Var) {
        let (term, Interval { low, high }) =
            (Polynomial::from(variable), self.variables[variable.0].bounds.clone());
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
        if let Some(known) = self.defined.get(&definition) {
            return (*known).into();
        }
        let bounds = definition.interval(|term| self.bounds(term));
        let usual = definition.interval(|term| self.usual(term));
        let depends =
            definition.operands().iter().fold(Dependence::NONE, |all, term| all.with(self.depends(term)));
        let variable =
            self.push(Variable { origin: Origin::Defined(definition.clone()), bounds, usual, depends });
        self.defined.insert(definition, variable);
        // The meaning is simplified by these bounds, so they have to be stated too.
        self.state_bounds(variable);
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

    /// How much has been built since the last call.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    pub fn bounds(&self, term: &Polynomial) -> Interval {
        Interval::of(term, |variable| &self.variables[variable.0].bounds)
    }

    pub fn usual(&self, term: &Polynomial) -> Interval {
        Interval::of(term, |variable| &self.variables[variable.0].usual)
    }

    pub fn depends(&self, term: &Polynomial) -> Dependence {
        term.variables().fold(Dependence::NONE, |all, variable| all.with(self.variables[variable.0].depends))
    }

    pub fn non_negative(&self, term: Polynomial) -> Formula {
        match self.bounds(&term) {
            bounds if bounds.is_non_negative() => Formula::TRUE,
            bounds if bounds.is_negative() => Formula::FALSE,
            _ => Formula::Atom(Inequality::non_negative(term)),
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

    /// Whether `position` is one of these, which may come in any order.
    pub fn is_among(&self, position: &Polynomial, positions: &[usize]) -> Formula {
        let mut sorted = positions.to_vec();
        sorted.sort_unstable();
        Formula::any(sorted.chunk_by(|a, b| a + 1 == *b).map(|run| {
            let (first, last) = (Polynomial::number(run[0]), Polynomial::number(run[run.len() - 1]));
            Formula::all([self.at_most(&first, position), self.at_most(position, &last)])
        }))
    }

    /// 1 where the formula holds, and otherwise 0.
    pub fn indicator(&mut self, formula: &Formula) -> Polynomial {
        let is_opposite = match formula {
            _ if formula.as_constant().is_some() => {
                return Polynomial::number(formula.as_constant() == Some(true));
            }
            Formula::Atom(atom) => atom.term().terms().first().is_some_and(|(_, weight)| *weight < Int::ZERO),
            Formula::All(_) => false,
            Formula::Any(_) => true,
        };
        // A formula and its negation share one variable.
        if is_opposite {
            return (-&self.indicator(&formula.negated())).plus(1);
        }
        if let Formula::Atom(atom) = formula
            && self.bounds(atom.term()) == Interval::between(-1, 0)
        {
            return atom.term().clone().plus(1);
        }
        self.define(Definition::Indicator(formula.clone()), |terms, flag| {
            let is_set = terms.is_set(flag);
            Formula::all([is_set.implies(formula.clone()), formula.implies(is_set)])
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

    /// The same condition, small enough to be copied.
    pub fn shareable(&mut self, formula: Formula) -> Formula {
        if formula.atoms().len() > MOST_COPIED_ATOMS { self.named(formula) } else { formula }
    }

    pub fn clauses(&mut self, formula: &Formula) -> Vec<Clause> {
        let parts = match formula {
            Formula::Atom(inequality) => return vec![vec![inequality.clone()]],
            Formula::All(parts) => return parts.iter().flat_map(|part| self.clauses(part)).collect(),
            Formula::Any(parts) => parts,
        };
        let mut clauses = vec![Clause::new()];
        for part in parts {
            let room = MOST_DISTRIBUTED_CLAUSES / clauses.len().max(1);
            // With one conjunction among plain inequalities, multiplying out adds nothing that grows.
            let is_alone = || parts.iter().filter(|part| !matches!(part, Formula::Atom(_))).count() == 1;
            let factors = if part.most_clauses() <= room.max(1) || (parts.len() == 2 && is_alone()) {
                self.clauses(part)
            } else {
                vec![vec![self.literal(part)]]
            };
            if let [only] = factors.as_slice() {
                clauses.iter_mut().for_each(|clause| clause.extend(only.iter().cloned()));
            } else {
                let joined =
                    |clause: &Clause| factors.iter().map(|more| [clause.as_slice(), more].concat()).collect();
                clauses = clauses.iter().flat_map::<Vec<Clause>, _>(joined).collect();
            }
        }
        for clause in &mut clauses {
            clause.sort();
            clause.dedup();
        }
        clauses
    }

    pub fn add(&mut self, formula: &Formula, is_definition: bool) {
        let clauses = self.clauses(formula);
        self.work += clauses.iter().map(Vec::len).sum::<usize>();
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
