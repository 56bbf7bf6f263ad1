//! The values that each variable takes if the contract keeps its promises. They only ever guide a search.

use dashu_int::ops::BitTest;
use proof_manifest_dsl::contract::{Contract, PlaceKind, Type};
use proof_manifest_kernel::calendar::first_day;
use proof_manifest_kernel::{Int, Polynomial, Var};
use proof_manifest_model::{
    Column, Definition, Interval, Key, Origin, StatePart, Translation, Variable, month_of, rounded,
};

/// Of the end of a product's range.
const MOST_BITS: usize = 4_096;

/// For the state's variables, and then for those of one turn.
#[derive(Clone, Default)]
pub struct Ranges(pub Vec<Interval>);

impl Ranges {
    pub fn of_the_state(contract: &Contract, translation: &Translation) -> Self {
        Self::default().extended(&translation.state, |variable| usual(contract, variable))
    }

    /// Only what the types declare, which holds whatever the contract does.
    pub fn declared(translation: &Translation) -> Self {
        Self::default().extended(&translation.state, |variable| variable.range.clone())
    }

    pub fn in_turn(&self, translation: &Translation, turn: usize) -> Self {
        self.clone().extended(&translation.turns[turn].variables, |variable| variable.range.clone())
    }

    fn extended(mut self, variables: &[Variable], own: impl Fn(&Variable) -> Interval) -> Self {
        for variable in variables {
            let range = match &variable.origin {
                Origin::Defined(definition) => self.of_definition(definition),
                Origin::ReceivedEntry { like, .. } | Origin::Carried(like) => self.0[like.0].clone(),
                Origin::ListSum { of, .. } if is_non_negative(&self.of_monomial(of)) => Interval::at_least(0),
                _ => own(variable),
            };
            self.0.push(range);
        }
        self
    }

    pub fn of_monomial(&self, monomial: &[Var]) -> Interval {
        monomial
            .iter()
            .map(|factor| self.0[factor.0].clone())
            .reduce(|a, b| product(&a, &b))
            .unwrap_or_default()
    }

    pub fn of(&self, term: &Polynomial) -> Interval {
        let mut sum = Interval::between(term.constant().clone(), term.constant().clone());
        for (monomial, weight) in term.monomials() {
            let Interval { low, high } = self.of_monomial(monomial);
            let (least, most) = if *weight > Int::ZERO { (low, high) } else { (high, low) };
            sum.low = sum.low.zip(least).map(|(sum, end)| sum + end * weight);
            sum.high = sum.high.zip(most).map(|(sum, end)| sum + end * weight);
        }
        sum
    }

    fn of_definition(&self, definition: &Definition) -> Interval {
        let through = |term, rising: &dyn Fn(&Int) -> Int| {
            let Interval { low, high } = self.of(term);
            Interval { low: low.as_ref().map(rising), high: high.as_ref().map(rising) }
        };
        match definition {
            Definition::Indicator(_) => Interval::between(0, 1),
            Definition::Choice { then, otherwise, .. } => either(self.of(then), self.of(otherwise)),
            Definition::Max(a, b) => larger(self.of(a), self.of(b)),
            Definition::Min(a, b) => negated(larger(self.of(&-a), self.of(&-b))),
            Definition::Round { mode, numerator, denominator } => match denominator.as_number() {
                Some(by) => through(numerator, &|end| rounded(*mode, end, by)),
                None => either(self.of(numerator), Interval::between(0, 0)),
            },
            Definition::Named(term) => self.of(term),
            Definition::FirstDay(month) => through(month, &first_day),
            Definition::MonthOf(day) => through(day, &month_of),
        }
    }
}

/// A pool or a bucket usually stays between zero and its capacity.
pub fn usual(contract: &Contract, variable: &Variable) -> Interval {
    let Origin::Stored(StatePart::Cell(Column::Value(place), key)) = variable.origin else {
        return variable.range.clone();
    };
    match (&contract[place].kind, &contract[place].ty) {
        (PlaceKind::Pool { capacity: None, .. }, _) => Interval::at_least(0),
        (
            PlaceKind::Pool { capacity: Some(capacity), .. } | PlaceKind::Bucket { capacity, .. },
            Type::Number(numeric),
        ) => Interval::between(
            0,
            (capacity.of_variant(if let Key::Variant(key) = key { key } else { 0 }) / &numeric.step).floor(),
        ),
        _ => variable.range.clone(),
    }
}

pub fn is_non_negative(range: &Interval) -> bool {
    range.low.as_ref().is_some_and(|low| *low >= Int::ZERO)
}

/// How far apart the ends are, if that is small.
pub fn width(range: &Interval) -> Option<usize> {
    u32::try_from(range.high.as_ref()? - range.low.as_ref()?).ok().map(|width| width as usize)
}

/// The terms that are zero or more exactly where `term` is within the range.
pub fn ends(
    term: &Polynomial,
    Interval { low, high }: &Interval,
) -> impl Iterator<Item = Polynomial> + use<> {
    let low = low.as_ref().map(|low| term.clone().plus(-low));
    low.into_iter().chain(high.as_ref().map(|high| (-term).plus(high.clone())))
}

fn negated(Interval { low, high }: Interval) -> Interval {
    Interval { low: high.map(|end| -end), high: low.map(|end| -end) }
}

fn either(a: Interval, b: Interval) -> Interval {
    Interval { low: a.low.zip(b.low).map(|(a, b)| a.min(b)), high: a.high.zip(b.high).map(|(a, b)| a.max(b)) }
}

fn larger(a: Interval, b: Interval) -> Interval {
    Interval { low: a.low.max(b.low), high: a.high.zip(b.high).map(|(a, b)| a.max(b)) }
}

pub fn product(first: &Interval, second: &Interval) -> Interval {
    // In a long chain of products the ends grow without limit, and such ends are of no use.
    let bits = |interval: &Interval| {
        interval.low.iter().chain(&interval.high).map(BitTest::bit_len).max().unwrap_or(0)
    };
    if bits(first) + bits(second) > MOST_BITS {
        return if is_non_negative(first) && is_non_negative(second) {
            Interval::at_least(0)
        } else {
            Interval::default()
        };
    }
    match (&first.low, &first.high, &second.low, &second.high) {
        (Some(a), Some(b), Some(c), Some(d)) => {
            let corners = [a * c, a * d, b * c, b * d];
            Interval { low: corners.iter().min().cloned(), high: corners.iter().max().cloned() }
        }
        (Some(a), _, Some(c), _) if is_non_negative(first) && is_non_negative(second) => {
            Interval::at_least(a * c)
        }
        _ => Interval::default(),
    }
}
