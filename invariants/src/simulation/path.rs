//! Some rules taken one after another. What the run shows is filled in, and the solver finds the rest.

use std::collections::BTreeMap;

use proof_manifest_dsl::calendar::add_months;
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var};
use proof_manifest_model::{Origin, Translation};

use crate::budget::Budget;
use crate::solver::{Answer, Solver};

const MOST_CALENDAR_CORRECTIONS: usize = 100;

/// By the interpreter's calendar, which shares nothing with the kernel's.
pub fn first_day(month: &Int) -> Int {
    add_months(&Int::ZERO, month)
}

pub fn differ(a: &Polynomial, b: &Polynomial) -> [Inequality; 2] {
    [Inequality::at_most(a, b).negated(), Inequality::at_most(b, a).negated()]
}

#[derive(Clone)]
pub struct Path<'l> {
    translation: &'l Translation,
    turn: usize,
    /// The value of each variable that the run holds or the last rule chose.
    pub values: BTreeMap<Var, Polynomial>,
    clauses: Vec<Clause>,
    /// Each first day of a month, and that month.
    months: Vec<(Polynomial, Polynomial)>,
    unknowns: usize,
}

impl<'l> Path<'l> {
    pub fn new(translation: &'l Translation, turn: usize, state: &[Int]) -> Self {
        let values = (0..).map(Var).zip(state.iter().cloned().map(Polynomial::number)).collect();
        Self { translation, turn, values, clauses: Vec::new(), months: Vec::new(), unknowns: 0 }
    }

    pub fn origin(&self, variable: Var) -> &'l Origin {
        &self.translation.variable(self.turn, variable).origin
    }

    fn unknown(&mut self) -> Polynomial {
        self.unknowns += 1;
        Var(self.unknowns).into()
    }

    /// A number from 0 to `most`, for the solver to choose.
    pub fn choice(&mut self, most: usize) -> Polynomial {
        let choice = self.unknown();
        for end in [choice.clone(), (-&choice).plus(most)] {
            self.require(vec![Inequality::non_negative(end)]);
        }
        choice
    }

    pub fn value(&mut self, term: &Polynomial) -> Polynomial {
        for variable in term.variables() {
            if !self.values.contains_key(&variable) {
                let value = self.worked_out(variable).unwrap_or_else(|| self.unknown());
                self.values.insert(variable, value);
            }
        }
        term.substitute(|variable| self.values.get(&variable))
    }

    /// A defined variable whose operands are known. Its clauses still have to agree.
    fn worked_out(&mut self, variable: Var) -> Option<Polynomial> {
        let Origin::Defined(definition) = self.origin(variable) else { return None };
        let known = definition.variables().map(|read| Some((read, self.number(read)?)));
        let known: BTreeMap<Var, Int> = known.collect::<Option<_>>()?;
        Some(Polynomial::number(definition.evaluate(&|read| &known[&read])))
    }

    pub fn number(&mut self, variable: Var) -> Option<Int> {
        self.value(&variable.into()).as_number().cloned()
    }

    pub fn literal(&mut self, inequality: &Inequality) -> Inequality {
        Inequality::non_negative(self.value(inequality.term()))
    }

    /// The clause is over unknowns.
    pub fn require(&mut self, mut clause: Clause) {
        if !clause.iter().any(|literal| literal.term().as_number().is_some_and(|number| *number >= Int::ZERO))
        {
            clause.retain(|literal| literal.term().as_number().is_none());
            self.clauses.push(clause);
        }
    }

    /// The clauses are over the model's variables.
    pub fn assume<'a>(&mut self, clauses: impl IntoIterator<Item = &'a Clause>) {
        for clause in clauses {
            let clause = clause.iter().map(|literal| self.literal(literal)).collect();
            self.require(clause);
        }
    }

    /// Gives a term over the model's variables a value over unknowns.
    pub fn equate(&mut self, term: &Polynomial, value: &Polynomial, unless: &[Inequality]) {
        let gap = &self.value(term) - value;
        for side in [-&gap, gap] {
            self.require([unless, &[Inequality::non_negative(side)]].concat());
        }
    }

    pub fn keep_to_the_calendar(&mut self, months: &BTreeMap<Var, Polynomial>) {
        for (day, month) in months {
            let (day, month) = (self.value(&(*day).into()), self.value(month));
            // No month begins a week away from where the mean length puts it, so few corrections are needed.
            let drift = &day.times(&4_800.into()) - &month.times(&146_097.into());
            for side in [-&drift, drift] {
                self.require(vec![Inequality::non_negative(side.plus(7 * 4_800))]);
            }
            self.months.push((day, month));
        }
    }

    /// `None` if the solver cannot tell. A yes is checked by evaluating the clauses.
    pub fn has_solution(mut self) -> Option<bool> {
        for _ in 0..MOST_CALENDAR_CORRECTIONS {
            if self.clauses.iter().any(Clause::is_empty) {
                return Some(false);
            }
            let mut solver = Solver::default();
            match solver.solve(&self.clauses, &Budget::of(100_000_000)).ok()? {
                Answer::Refuted(_) => return Some(false),
                Answer::Unsure => return None,
                Answer::Solved => {}
            }
            let values =
                Vec::from_iter((0..=self.unknowns).map(|each| solver.value(Var(each)).unwrap_or_default()));
            let value = |term: &Polynomial| term.evaluate(|of| &values[of.0]);
            assert!(
                self.clauses.iter().all(|clause| clause.iter().any(|each| value(each.term()) >= Int::ZERO))
            );

            let mut wrong = self.months.clone();
            wrong.retain(|(day, month)| value(day) != first_day(&value(month)));
            if wrong.is_empty() {
                return Some(true);
            }
            for (day, month) in wrong {
                let gap = day.plus(-first_day(&value(&month)));
                for side in [-&gap, gap] {
                    let is_another = differ(&month, &Polynomial::number(value(&month)));
                    self.require(is_another.into_iter().chain([Inequality::non_negative(side)]).collect());
                }
            }
        }
        None
    }
}

/// The model's state, for each choice of the fixed id. The last of those ids is never touched.
pub(super) type Views = Vec<Vec<Int>>;
