//! Fits an event's arguments to its guards, by working out its rule on numbers.
//!
//! Where a clause is false, one argument is moved until it just holds. So asking for the most gives the most that
//! is accepted, an amount that must equal a balance comes out equal, and a wait ends on the first day that will do.

use dashu_int::ops::BitTest;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, Type};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::trace::Call;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Clause, Hit, Inequality, Int, Var, variables_of};
use proof_manifest_model::{Case, Origin, StatePart, Translation, TurnKind, Variable, cell, in_steps};

use crate::budget::Budget;
use crate::calls::variant_in;
use crate::point::{Point, value_of};
use crate::random::Rng;

/// What a value changes with: a bit for each of the first parameters, and these two.
type Reads = u32;
const DATE: Reads = 1 << 30;
const UNKNOWN: Reads = 1 << 31;

const MOST_REPAIRS: usize = 5;
const MOST_SECANTS: usize = 5;
/// Under a term with no end, a wait is sought among so many days.
const LONGEST_WAIT: i64 = 4_000;

/// What became of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// It is likely to be accepted, or to fault.
    Ready,
    NotBefore(Day),
    NeedsOtherArguments,
    /// No arguments would do in this state.
    Hopeless,
}

/// Those of one event: of its one turn, or of each of its cases in their order.
pub struct Guards<'m>(Vec<(Option<Case>, TurnGuards<'m>)>);

pub struct TurnGuards<'m> {
    state_size: usize,
    variables: &'m [Variable],
    /// For each of the turn's variables.
    reads: Vec<Reads>,
    /// The variable and the bit of the date, and of each argument that is a number.
    dials: Vec<(Var, Reads)>,
    /// In order. Those that say only whose turn it is are left out.
    clauses: Vec<(&'m Clause, Reads, usize)>,
    hits: Vec<&'m Hit>,
    /// The inequalities that an argument or the date can turn.
    turnable: Vec<(&'m Inequality, Reads)>,
}

/// The values of a turn's variables for one call.
struct Trial<'a> {
    guards: &'a TurnGuards<'a>,
    state: &'a Point,
    own: Vec<Int>,
    budget: &'a Budget,
}

impl<'m> Guards<'m> {
    /// For each event.
    pub fn of_events(contract: &Contract, translation: &'m Translation) -> Vec<Self> {
        let mut hits = vec![Vec::new(); translation.model.rules.len()];
        translation
            .model
            .targets
            .iter()
            .flat_map(|target| &target.hits)
            .for_each(|hit| hits[hit.rule].push(hit));
        let mut all = Vec::from_iter(contract.events.iter().map(|_| Self(Vec::new())));
        for (turn, own) in translation.turns.iter().enumerate() {
            let TurnKind::Event { event, case, .. } = &own.kind else { continue };
            let rule = translation.turn_of_rule.partition_point(|earlier| *earlier < turn);
            let names = contract[*event].parameters.iter().take(30).map(|parameter| &*parameter.name);
            all[event.0].0.push((
                *case,
                TurnGuards::new(translation, rule, &Vec::from_iter(names), std::mem::take(&mut hits[rule])),
            ));
        }
        all
    }

    /// Whether the event works anything out from the date.
    pub fn turns_on_the_date(&self) -> bool {
        self.0[0].1.reads.iter().filter(|reads| **reads & DATE != 0).count() > 1
    }

    pub fn is_hopeless(&self, state: &Point, budget: &Budget) -> bool {
        self.0.iter().all(|(_, own)| own.is_hopeless(state, budget))
    }

    pub fn for_call(&self, call: &Call) -> &TurnGuards<'m> {
        let before = self
            .0
            .partition_point(|(case, _)| case.is_some_and(|case| case.variant < variant_in(case, call)));
        &self.0[before.min(self.0.len() - 1)].1
    }
}

impl<'m> TurnGuards<'m> {
    fn new(translation: &'m Translation, number: usize, parameters: &[&str], hits: Vec<&'m Hit>) -> Self {
        let (rule, turn) =
            (&translation.model.rules[number], &translation.turns[translation.turn_of_rule[number]]);
        let (reads, dials, clauses, turnable) = Default::default();
        let mut guards = Self {
            state_size: translation.state.len(),
            variables: &turn.variables,
            reads,
            dials,
            clauses,
            hits,
            turnable,
        };
        for (variable, own) in (translation.state.len()..).map(Var).zip(&turn.variables) {
            let bit_of =
                |name: &str| parameters.iter().position(|own| *own == name).map_or(UNKNOWN, |at| 1 << at);
            let reads = match &own.origin {
                _ if turn.date == Some(variable.into()) => DATE,
                Origin::Input { name, .. } | Origin::Identity { name } => bit_of(name),
                Origin::ReceivedEntry { identity, .. } => guards.reads_of([*identity]),
                Origin::Defined(definition) => guards.reads_of(definition.variables()),
                _ => UNKNOWN,
            };
            let is_a_number = matches!(own.origin, Origin::Input { ty: Type::Number(_), .. });
            guards.dials.extend((is_a_number && reads != UNKNOWN).then_some((variable, reads)));
            guards.reads.push(reads);
        }
        let clauses = rule
            .clauses
            .iter()
            .chain(rule.refusals.iter().map(|(_, clause)| clause))
            .zip(0..)
            .skip(turn.timing);
        let known =
            clauses.map(|(clause, position)| (clause, guards.reads_of(variables_of(clause)), position));
        guards.clauses = known.filter(|(_, reads, _)| reads & UNKNOWN == 0).collect();
        let dialled = guards.dials.iter().fold(0, |all, (_, bit)| all | bit);
        let choices = guards.clauses.iter().map(|(clause, ..)| *clause).filter(|clause| clause.len() > 1);
        let literals = choices.chain(guards.hits.iter().flat_map(|hit| &hit.condition)).flatten();
        let literals = literals.map(|literal| (literal, guards.reads_of(literal.term().variables())));
        guards.turnable =
            literals.filter(|(_, reads)| reads & dialled != 0 && reads & UNKNOWN == 0).collect();
        guards
    }

    fn reads_of(&self, variables: impl IntoIterator<Item = Var>) -> Reads {
        let own = variables.into_iter().filter_map(|variable| variable.0.checked_sub(self.state_size));
        own.fold(0, |all, position| all | self.reads[position])
    }

    fn is_hopeless(&self, state: &Point, budget: &Budget) -> bool {
        budget.tick(10 + self.clauses.len());
        let of_the_state = self.clauses.iter().take_while(|(clause, _, position)| {
            clause.len() < 8 && self.hits.iter().all(|hit| hit.prefix.is_none_or(|prefix| prefix > *position))
        });
        let mut of_the_state =
            of_the_state.filter(|(clause, ..)| variables_of(clause).all(|read| read.0 < self.state_size));
        of_the_state.any(|(clause, ..)| !state.satisfies(clause))
    }

    /// `point` is the `state` in the model's terms. Where it `explores`, it first turns one inequality at random.
    pub fn fit(
        &self,
        (contract, translation): (&Contract, &Translation),
        (state, point): (&State, &Point),
        call: &mut Call,
        explores: bool,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Fit {
        let mut trial =
            Trial { guards: self, state: point, own: Vec::with_capacity(self.reads.len()), budget };
        let (parameters, today) = (&contract[call.event].parameters, state.now().unwrap_or_default());
        for (variable, reads) in self.variables.iter().zip(&self.reads) {
            let argument = call.arguments.get(reads.trailing_zeros() as usize);
            let value = match &variable.origin {
                _ if reads & UNKNOWN != 0 => None,
                Origin::Input { .. } if *reads == DATE => Some(today.into()),
                Origin::Input { ty, .. } => argument.and_then(|value| in_steps(value, ty)),
                Origin::Identity { .. } => {
                    call.arguments.iter().position(|own| Some(own) == argument).map(|at| Int::from(at + 1))
                }
                Origin::ReceivedEntry { like, .. } => match translation.state[like.0].origin {
                    Origin::Stored(StatePart::Cell(column, _)) => cell(contract, state, column, argument),
                    _ => None,
                },
                Origin::Defined(definition) => Some(definition.evaluate(&|read| trial.value(read))),
                _ => None,
            };
            trial.own.push(value.unwrap_or_default());
        }
        // A product of long numbers costs about the square of their words.
        let long_numbers = trial.own.iter().map(|value| (value.bit_len() / 256).pow(2)).sum::<usize>();
        budget.tick(60 + 40 * trial.own.len() + 16 * long_numbers);
        if let Some((literal, reads)) = rng.choice(&self.turnable).filter(|_| explores) {
            let wanted = if trial.holds(literal) { &literal.negated() } else { *literal };
            trial.turn(wanted, *reads, today, rng);
        }
        let fit = trial.repair(today, rng);
        for (dial, bit) in &self.dials {
            let (position, steps) = (bit.trailing_zeros() as usize, trial.value(*dial));
            match parameters.get(position).map(|parameter| &parameter.ty) {
                _ if *bit == DATE && fit == Fit::Ready && *steps > today.into() => {
                    return steps.try_into().map_or(Fit::Hopeless, Fit::NotBefore);
                }
                Some(Type::Number(numeric)) if *bit != DATE => {
                    call.arguments[position] = Value::Number(steps.clone() * &numeric.step)
                }
                _ => {}
            }
        }
        fit
    }
}

impl Trial<'_> {
    fn value(&self, variable: Var) -> &Int {
        self.state.0.get(variable.0).unwrap_or_else(|| &self.own[variable.0 - self.guards.state_size])
    }

    fn slack(&self, literal: &Inequality) -> Int {
        self.budget.tick(4 + 3 * literal.term().terms().len());
        value_of(literal.term(), |read| self.value(read))
    }

    fn holds(&self, literal: &Inequality) -> bool {
        self.slack(literal) >= Int::ZERO
    }

    fn satisfies(&self, clause: &Clause) -> bool {
        clause.iter().any(|literal| self.holds(literal))
    }

    fn set(&mut self, (dial, bit): (Var, Reads), value: Int) {
        let first = dial.0 - self.guards.state_size;
        self.own[first] = value;
        for (position, variable) in self.guards.variables.iter().enumerate().skip(first + 1) {
            if let Origin::Defined(definition) = &variable.origin
                && self.guards.reads[position] & (bit | UNKNOWN) == bit
            {
                self.budget.tick(30);
                self.own[position] = definition.evaluate(&|read| self.value(read));
            }
        }
    }

    fn repair(&mut self, today: Day, rng: &mut Rng) -> Fit {
        for _ in 0..MOST_REPAIRS {
            let Some((clause, reads, position)) =
                self.guards.clauses.iter().find(|(clause, ..)| !self.satisfies(clause))
            else {
                return Fit::Ready;
            };
            let is_hit = |hit: &&Hit| {
                hit.prefix.is_some_and(|prefix| prefix <= *position)
                    && hit.condition.iter().all(|clause| self.satisfies(clause))
            };
            if self.guards.hits.iter().any(is_hit) {
                return Fit::Ready;
            }
            let first = rng.usize(..clause.len().max(1));
            let mut literals = clause[first..].iter().chain(&clause[..first]);
            if !literals.any(|literal| {
                self.turn(literal, self.guards.reads_of(literal.term().variables()), today, rng)
            }) {
                return if reads & !DATE == 0 { Fit::Hopeless } else { Fit::NeedsOtherArguments };
            }
        }
        Fit::NeedsOtherArguments
    }

    /// Makes a false inequality just true by moving one number, if it can.
    fn turn(&mut self, literal: &Inequality, reads: Reads, today: Day, rng: &mut Rng) -> bool {
        let mut dials: Vec<(Var, Reads)> =
            self.guards.dials.iter().copied().filter(|(_, bit)| reads & bit != 0).collect();
        rng.shuffle(&mut dials);
        dials.into_iter().any(|dial| {
            let (range, before) =
                (&self.guards.variables[dial.0.0 - self.guards.state_size].range, self.value(dial.0).clone());
            let low = if dial.1 == DATE { Some(today.into()) } else { range.low.clone() };
            let ends = low.into_iter().chain([range.high.clone().unwrap_or(&before + LONGEST_WAIT)]);
            let bad = (before.clone(), self.slack(literal));
            for end in ends.filter(|end| *end != before) {
                self.set(dial, end.clone());
                let good = (end, self.slack(literal));
                if good.1 >= Int::ZERO {
                    self.close_in(literal, dial, bad, good);
                    return true;
                }
            }
            self.set(dial, before);
            false
        })
    }

    /// Each end is a value of the dial, and the inequality's slack there.
    fn close_in(
        &mut self,
        literal: &Inequality,
        dial: (Var, Reads),
        mut bad: (Int, Int),
        mut good: (Int, Int),
    ) {
        for _ in 0..MOST_SECANTS {
            let steps = (&bad.0 - &good.0) * &good.1 / (&good.1 - &bad.1);
            if steps.is_zero() {
                break;
            }
            let next = &good.0 + steps;
            self.set(dial, next.clone());
            let slack = self.slack(literal);
            *if slack >= Int::ZERO { &mut good } else { &mut bad } = (next, slack.clone());
        }
        self.set(dial, good.0);
    }
}
