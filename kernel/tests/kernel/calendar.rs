//! The calendar and its axioms, against `jiff`. `x0` and `x1` are the first days of the months `x2` and `x3`.

use jiff::civil::date;
use proof_manifest_kernel::Flaw::*;
use proof_manifest_kernel::calendar::first_day;
use proof_manifest_kernel::{Axiom, Clause, Int, Model, Rule, Var};

use crate::{HIT, assert_near_misses, rule, target, terms};

/// More than a whole cycle on each side of 1970.
const MONTHS: std::ops::Range<i32> = -5_000..5_000;

fn by_jiff(month: i32) -> i64 {
    let first = date((1970 + month.div_euclid(12)) as i16, 1 + month.rem_euclid(12) as i8, 1);
    first.duration_since(date(1970, 1, 1)).as_hours() / 24
}

fn said_by(axiom: &Axiom) -> Clause {
    let rule = Rule { months: terms(&[(0, "0+1x2"), (1, "0+1x3")]), ..Rule::default() };
    axiom.clause(&Model::default(), &rule).unwrap()
}

/// By how much the clause's last inequality holds, where the others are false.
fn slack(clause: &Clause, one: i32, other: i32) -> Option<Int> {
    let point = [by_jiff(one), by_jiff(other), one.into(), other.into()].map(Int::from);
    let (last, others) = clause.split_last()?;
    let applies = !others.iter().any(|literal| literal.holds(|of| &point[of.0]));
    applies.then(|| last.term().evaluate(|of| &point[of.0]))
}

/// The axiom holds of these pairs of months, and would not if it claimed any more.
fn assert_exact(axiom: Axiom, pairs: impl Iterator<Item = (i32, i32)>) {
    let clause = said_by(&axiom);
    assert_eq!(pairs.filter_map(|(one, other)| slack(&clause, one, other)).min(), Some(Int::ZERO), "{axiom}");
}

#[test]
fn each_month_begins_on_its_day() {
    MONTHS.for_each(|month| assert_eq!(first_day(&month.into()), by_jiff(month).into(), "{month}"));
    for cycles in [Int::from(10).pow(40), -Int::from(10).pow(40)] {
        assert_eq!(first_day(&(&cycles * 4_800 + 14)), cycles * by_jiff(4_800) + by_jiff(14));
    }
}

#[test]
fn a_month_is_held_against_a_known_one() {
    for known in [-4_801, -1, 0, 1, 2, 362, 1_562, 4_799, 4_800] {
        let near = || (known - 30..known + 30).map(|month| (month, 0));
        assert_exact(Axiom::MonthFrom(Var(0), known.into()), near());
        assert_exact(Axiom::MonthUntil(Var(0), known.into()), near());
    }
}

#[test]
fn months_that_are_apart_begin_apart() {
    for least in (-14..=14).chain([48, 96, 1_200, 4_799, 4_800, 4_801, -4_801]) {
        let pairs = (0..4_800).flat_map(|month| [-1, 0, 1].map(|more| (month + least + more, month)));
        assert_exact(Axiom::MonthsApart(Var(0), Var(1), least.into()), pairs);
    }
}

#[test]
fn a_month_begins_near_where_the_mean_length_puts_it() {
    for axiom in [Axiom::MonthNotEarly(Var(0)), Axiom::MonthNotLate(Var(0))] {
        assert_exact(axiom, MONTHS.map(|month| (month, 0)));
    }
}

#[test]
fn only_the_first_day_of_a_month_is_taken_for_one() {
    // `x0` is a state variable. The next month begins on `x1`, but only in rule 0.
    let next = Rule { months: terms(&[(1, "1+1x2")]), ..rule(&[], &[]) };
    let mut model = Model {
        start: vec![Int::ZERO],
        months: terms(&[(0, "0+1x2")]),
        rules: vec![next, rule(&[], &[])],
        targets: vec![target(0, None, "27+1x0-1x1"), target(1, None, "27+1x0-1x1")],
        ..Model::default()
    };
    let proof = "target 0\nhit 0 ?months-apart[x1,x0,1] 0 0+1";
    let in_rule_1 = proof_manifest_kernel::Part::Hit { target: 1, hit: 0 };
    let edits = [
        ("x1,x0,1", "x1,x2,1", HIT, NoFirstOfAMonth),
        ("x1,x0,1", "x9,x0,1", HIT, NoFirstOfAMonth),
        ("months-apart[x1,x0,1]", "month-not-late[x2]", HIT, NoFirstOfAMonth),
        ("months-apart[x1,x0,1]", "month-from[x2,0]", HIT, NoFirstOfAMonth),
        ("target 0", "target 1", in_rule_1, NoFirstOfAMonth),
        // They are not two months apart, and no months apart is no days.
        ("x1,x0,1", "x1,x0,2", HIT, SumIsNotNegative),
        ("x1,x0,1", "x1,x0,0", HIT, SumIsNotNegative),
    ];
    assert_near_misses(&model, proof, &edits);
    // February can have 28 days.
    model.targets[0] = target(0, None, "28+1x0-1x1");
    assert_eq!(crate::rejection(&model, proof), (HIT, SumIsNotNegative));
}
