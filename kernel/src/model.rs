//! A state machine over integers.
//!
//! A run begins between steps, in a start. It takes a rule by choosing any values for the variables that its
//! location does not hold, such that the rule's clauses and refusals are true, and then making all the rule's
//! changes at once. Between steps it holds the state variables, and in a loop also that loop's frame.

use std::collections::{BTreeMap, BTreeSet};

use crate::clause::{Clause, Inequality};
use crate::polynomial::{Int, Monomial, Polynomial, Var};

#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The first value of each state variable: `Var(i)` is one if `i` is a position here.
    pub start: Vec<Int>,
    /// Further starts, by how they differ: one for each id that an opening lists, with it as the fixed id.
    pub other_starts: Vec<BTreeMap<Var, Int>>,
    /// Clauses over the state that hold by construction: ranges, and the definitions of derived terms.
    pub givens: Vec<Clause>,
    /// The state variables that hold the first day of a month, each with that month.
    pub months: BTreeMap<Var, Polynomial>,
    /// The state variables whose value depends on which id is the fixed one.
    pub entries: BTreeMap<Var, Entry>,
    pub loops: Vec<Loop>,
    pub rules: Vec<Rule>,
    pub targets: Vec<Target>,
}

/// The model follows one arbitrary, fixed id of each kind, and stands for every choice of it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: usize,
    pub total: Option<Total>,
}

/// `variable` holds the sum, over all ids, of the entry less its `first` value.
#[derive(Clone, Debug)]
pub struct Total {
    pub variable: Var,
    pub first: Int,
}

/// The head of a loop over a list, in the middle of a step.
#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// What a run holds here beside the state.
    pub frame: Vec<Var>,
    /// The variables of the frame whose value depends on which id is the fixed one.
    pub entries: BTreeMap<Var, Entry>,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// A loop, or `None` for the place between steps.
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub clauses: Vec<Clause>,
    /// Clauses that hold only because the run time refuses the step otherwise, each with its promise's number.
    pub refusals: Vec<(usize, Clause)>,
    pub received_ids: Vec<ReceivedId>,
    /// As [`Model::months`], for the rule's own variables.
    pub months: BTreeMap<Var, Polynomial>,
    pub lists: Vec<List>,
    /// What is added to each variable that the rule writes.
    pub changes: BTreeMap<Var, Polynomial>,
}

/// An id that a rule receives. It may be the fixed id, or the same as another that it receives.
#[derive(Clone, Debug)]
pub struct ReceivedId {
    /// What each entry of the fixed id would be for this id, where the rule starts.
    pub entries: BTreeMap<Var, Polynomial>,
    /// True if this id is the fixed one.
    pub is_fixed: Inequality,
    /// For earlier received ids of its kind: true if this id is that one.
    pub is_same: BTreeMap<usize, Inequality>,
}

/// A list of any length, by one sample element and sums. Whichever element the sample is, the rule's clauses up to
/// any hit are true, with the same values for all the variables outside the sample.
#[derive(Clone, Debug)]
pub struct List {
    /// The variables whose value differs from element to element.
    pub sample: BTreeSet<Var>,
    pub parts: Vec<ListPart>,
}

/// Some of a list's elements, such as all of them or those that a loop has yet to visit.
#[derive(Clone, Debug)]
pub struct ListPart {
    pub count: Polynomial,
    /// For monomials of the sample's variables, their sum over these elements.
    pub sums: BTreeMap<Monomial, Polynomial>,
}

/// Something that no run should do, in any of these ways.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub hits: Vec<Hit>,
}

/// A run gets to where `rule` starts, and there can make both `condition` and the rule's first clauses true.
#[derive(Clone, Debug)]
pub struct Hit {
    pub rule: usize,
    /// How many of the rule's clauses come before the hit. `None` is all of them, and the refusals too.
    pub prefix: Option<usize>,
    pub condition: Vec<Clause>,
}

impl Rule {
    /// How much the rule adds to `term`.
    pub fn change_in(&self, term: &Polynomial) -> Polynomial {
        if self.writes_a_factor_of(term) {
            let value = |read: Var| Some((read, self.changes.get(&read)? + &read.into()));
            let after: BTreeMap<Var, Polynomial> = term.variables().filter_map(value).collect();
            return &term.substitute(|read| after.get(&read)) - term;
        }
        Polynomial::weighted_sum(self.written_terms(term))
    }

    /// For each variable that stands alone in `term` and is written: its coefficient, and its change.
    pub(crate) fn written_terms<'a>(&'a self, term: &'a Polynomial) -> Vec<(&'a Int, &'a Polynomial)> {
        // Walking the shorter side keeps a check linear in the model's size.
        if self.changes.len() < term.terms().len() {
            self.changes
                .iter()
                .filter_map(|(variable, by)| Some((term.coefficient(*variable)?, by)))
                .collect()
        } else {
            let terms = term.terms().iter();
            terms.filter_map(|(variable, weight)| Some((weight, self.changes.get(variable)?))).collect()
        }
    }

    fn writes_a_factor_of(&self, term: &Polynomial) -> bool {
        term.factors().any(|factor| self.changes.contains_key(&factor))
    }

    /// What must hold before the rule for `inequality` to hold after it.
    pub fn after(&self, inequality: &Inequality) -> Inequality {
        Inequality::non_negative(inequality.term() + &self.change_in(inequality.term()))
    }

    /// Whether the rule leaves the clause's products alone, and adds to each term a constant that is zero or more.
    pub fn cannot_falsify(&self, clause: &Clause) -> bool {
        clause.iter().map(Inequality::term).all(|term| {
            !self.writes_a_factor_of(term)
                && self.change_in(term).as_number().is_some_and(|by| *by >= Int::ZERO)
        })
    }
}

impl Model {
    pub fn is_state(&self, variable: Var) -> bool {
        variable.0 < self.start.len()
    }

    /// `Some` if, at this location, the variable's value depends on which id is the fixed one.
    pub fn entry(&self, location: Option<usize>, variable: Var) -> Option<&Entry> {
        self.entries.get(&variable).or_else(|| self.loops.get(location?)?.entries.get(&variable))
    }

    /// Whether a clause over the state holds in every start.
    pub fn starts_with(&self, clause: &Clause) -> bool {
        let unchanged = BTreeMap::new();
        self.other_starts.iter().chain([&unchanged]).all(|changed| {
            let value = |variable: Var| changed.get(&variable).unwrap_or(&self.start[variable.0]);
            clause.iter().any(|literal| literal.holds(value))
        })
    }
}
