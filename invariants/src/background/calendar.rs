//! Chooses among the kernel's rules about months: the most general one that a solution breaks.

use proof_manifest_kernel::calendar::first_day;
use proof_manifest_kernel::{Axiom, Clause, Int, Model, Rule, Var};

use super::fact::{Fact, fact};
use crate::point::Point;

/// Each month is related to this many of those before it.
const MOST_NEIGHBOURS: usize = 12;

/// Between each of the rule's own months and those that are always the same number of months from it.
pub fn fixed_distances(model: &Model, rule: &Rule) -> Vec<Fact> {
    let mut axioms = Vec::new();
    for (day, month) in &rule.months {
        let earlier = model.months.iter().chain(rule.months.range(..day)).rev();
        let apart = earlier.filter_map(|(other, its)| Some((*other, (month - its).as_number()?.clone())));
        for (other, months) in apart.take(MOST_NEIGHBOURS) {
            axioms
                .extend([Axiom::MonthsApart(other, *day, -&months), Axiom::MonthsApart(*day, other, months)]);
        }
    }
    axioms.into_iter().filter_map(|axiom| fact(model, rule, axiom)).collect()
}

/// For the timers: a later month begins on a later day. It ties their counts to each other.
pub fn order_of_timers(model: &Model) -> Vec<Clause> {
    let months: Vec<_> = model.months.iter().collect();
    let mut axioms = Vec::new();
    for (position, (day, month)) in months.iter().enumerate() {
        for (other, _) in months[..position]
            .iter()
            .rev()
            .take(MOST_NEIGHBOURS)
            .filter(|(_, its)| (*month - its).as_number().is_none())
        {
            axioms.extend([0, 1].into_iter().flat_map(|least| {
                [
                    Axiom::MonthsApart(**day, **other, least.into()),
                    Axiom::MonthsApart(**other, **day, least.into()),
                ]
            }));
        }
    }
    axioms.iter().filter_map(|axiom| axiom.clause(model, &Rule::default()).ok()).collect()
}

/// Facts that the point breaks, if it has some month begin on the wrong day. Where the model has no need for
/// `exact` days, they say only how months are ordered and how long they are.
pub fn corrections(model: &Model, rule: &Rule, point: &Point, exact: bool) -> Vec<Fact> {
    let months = model.months.iter().chain(&rule.months);
    let months: Vec<(Var, Int)> = months.map(|(day, month)| (*day, point.value(month))).collect();
    let (mut general, mut particular) = (Vec::new(), Vec::new());
    for (position, (day, month)) in months.iter().enumerate() {
        if point.0[day.0] == first_day(month) {
            continue;
        }
        general.extend([Axiom::MonthNotEarly(*day), Axiom::MonthNotLate(*day)]);
        particular.extend([Axiom::MonthFrom(*day, month.clone()), Axiom::MonthUntil(*day, month.clone())]);
        let near = months.iter().skip(position.saturating_sub(MOST_NEIGHBOURS)).take(2 * MOST_NEIGHBOURS);
        for (other, its) in near.filter(|(other, _)| other != day) {
            let apart = month - its;
            if (Int::from(-12)..=Int::from(12)).contains(&apart) {
                general.extend([
                    Axiom::MonthsApart(*other, *day, -&apart),
                    Axiom::MonthsApart(*day, *other, apart),
                ]);
            }
        }
    }
    let broken = |axioms: Vec<Axiom>| -> Vec<Fact> {
        axioms
            .into_iter()
            .filter_map(|axiom| fact(model, rule, axiom))
            .filter(|(_, clause)| !point.satisfies(clause))
            .collect()
    };
    let general = broken(general);
    if general.is_empty() && exact {
        particular.into_iter().filter_map(|axiom| fact(model, rule, axiom)).collect()
    } else {
        general
    }
}
