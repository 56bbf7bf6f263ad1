//! Each end is found by asking the prover about one more invariant, `place <= B`, again and again: a certificate
//! makes `B` a bound, and a counterexample is a run that gets past it. The contract's own figures are tried first,
//! and then what is left is halved.

use std::collections::BTreeSet;

use dashu_int::IBig;
use dashu_int::ops::{Abs, SquareRoot, UnsignedAbs};
use proof_manifest_dsl::contract::{
    Contract as Checked, Domain, ExprKind, Numeric, PlaceId, PlaceKind, Type,
};
use proof_manifest_dsl::interpret::Machine;
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::Trace;
use proof_manifest_dsl::value::{Number, Value};
use rayon::prelude::*;

use super::{End, Exposure};
use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::log::write_line;
use crate::options::{Engine, Options};
use crate::prove::prove;
use crate::verdict::Verdict;

/// No bound is looked for beyond this power of ten, in steps.
const FARTHEST_DIGITS: usize = 30;
const MOST_PROBES: usize = 120;
const MOST_UNDECIDED: usize = 10;
/// One probe may cost this part of the budget.
const BUDGET_SHARE: u64 = 50;

/// The exposure of every account and pool, from the contract's opening if it has one.
pub fn exposure(contract: &Contract, options: &Options) -> Result<Vec<Exposure>> {
    let (checked, start) = (contract.checked(), contract.start());
    let mut entries = Vec::new();
    for (id, place) in (0..).map(PlaceId).zip(&checked.places).filter(|(_, place)| place.holds_value()) {
        let Type::Number(numeric) = &place.ty else { continue };
        let keys = if matches!(place.key, Some(Domain::Id(_))) { vec![None] } else { start.keys(id) };
        entries.extend(keys.into_iter().map(|key| Entry { contract, place: id, key, numeric }));
    }
    let figures = figures(checked);
    let each = entries.par_iter().with_max_len(1).map(|entry| {
        let end = |sign| Probe { entry, sign: IBig::from(sign), options }.end(&figures);
        let (least, most) = rayon::join(|| end(-1), || end(1));
        Ok(Exposure {
            place: entry.name(),
            unit: show::measure(checked, entry.numeric.measure),
            least: least?,
            most: most?,
        })
    });
    each.collect::<Vec<_>>().into_iter().collect()
}

/// The size of every number that the contract names.
fn figures(contract: &Checked) -> BTreeSet<Number> {
    let mut values: Vec<Value> = contract.constants.iter().map(|constant| constant.value.clone()).collect();
    for place in &contract.places {
        values.push(place.first.clone());
        if let PlaceKind::Pool { capacity: Some(capacity), .. } = &place.kind {
            values.push(Value::Number(capacity.clone()));
        }
    }
    for owner in contract.owners() {
        contract.visit_expressions(owner, &mut |each| {
            if let ExprKind::Literal(value) = &each.kind {
                values.push(value.clone());
            }
        });
    }
    values
        .into_iter()
        .filter_map(|value| if let Value::Number(number) = value { Some(number.abs()) } else { None })
        .collect()
}

struct Entry<'a> {
    contract: &'a Contract,
    place: PlaceId,
    /// `None` for a place without a key, and for one keyed by id.
    key: Option<Value>,
    numeric: &'a Numeric,
}

impl Entry<'_> {
    fn kind_of_id(&self) -> Option<&str> {
        let contract = self.contract.checked();
        if let Some(Domain::Id(kind)) = contract[self.place].key { Some(&contract[kind].name) } else { None }
    }

    fn name(&self) -> String {
        let kind = self.kind_of_id().map(|kind| format!("[{kind}]"));
        show::entry(self.contract.checked(), self.place, self.key.as_ref()) + &kind.unwrap_or_default()
    }

    /// That the entry always stands in this relation to a figure, as a contract says it.
    fn claim(&self, relation: &str, figure: &Number, binder: &str) -> String {
        let (contract, place) = (self.contract.checked(), &self.contract.checked()[self.place]);
        let (name, figure) = (&place.heading.name, show::quantity(contract, figure, self.numeric.measure));
        match (place.key.map(Domain::ty), &self.key) {
            (Some(ty), Some(key)) => format!(
                "{name}[{}.{}] {relation} {figure}",
                show::type_name(contract, &ty),
                show::value(contract, key, &ty)
            ),
            (Some(ty), None) => format!(
                "all({name}[{binder}] {relation} {figure} for {binder} in {})",
                show::type_name(contract, &ty)
            ),
            (None, _) => format!("{name} {relation} {figure}"),
        }
    }
}

/// Looks for one end. Amounts are in steps and times `sign`, so that farther is always greater.
struct Probe<'a> {
    entry: &'a Entry<'a>,
    sign: IBig,
    options: &'a Options,
}

enum Answer {
    Bound { assumptions: Vec<String> },
    Passed(Trace),
    Undecided,
}

/// What the answers so far have shown.
struct Gap {
    /// Some run gets this far.
    passed: IBig,
    bound: Option<IBig>,
    undecided: BTreeSet<IBig>,
}

impl Probe<'_> {
    fn amount(&self, steps: &IBig) -> Number {
        Number::from(steps * &self.sign) * &self.entry.numeric.step
    }

    fn ask(&self, steps: &IBig) -> Result<Answer> {
        let (contract, name) = (self.entry.contract, self.entry.contract.fresh_name());
        let claim =
            self.entry.claim(if self.sign.is_one() { "<=" } else { ">=" }, &self.amount(steps), &name);
        let probed = contract.edited(&format!("{}\ninvariant {name}: {claim}\n", contract.source()));
        let probed = probed.map_err(|error| {
            ErrorKind::Limit.because(format!("it has no room for one more invariant: {error}"))
        })?;
        let (only, budget) = (Some(format!("claims/{name}")), self.options.budget / BUDGET_SHARE);
        let report = prove(
            &probed,
            &Options { only, engine: Some(Engine::Invariants), budget, ..Options::default() },
        )?;
        Ok(match report.obligations.into_iter().next() {
            Some(probe) if probe.verdict == Verdict::Proven => {
                Answer::Bound { assumptions: probe.assumptions }
            }
            probe => probe.and_then(|probe| probe.trace).map_or(Answer::Undecided, Answer::Passed),
        })
    }

    fn where_it_ends(&self, trace: &Trace) -> IBig {
        let Entry { contract, place, key, numeric } = self.entry;
        let mut machine = Machine::new(contract.checked(), contract.start());
        trace.iter().for_each(|line| drop(machine.run(line, &mut ())));
        let written =
            if self.entry.kind_of_id().is_some() { machine.state().keys(*place) } else { Vec::new() };
        let steps =
            written.iter().chain([key]).filter_map(|key| match machine.state().get(*place, key.as_ref()) {
                Value::Number(amount) => Some((amount / &numeric.step).floor() * &self.sign),
                _ => None,
            });
        steps.max().unwrap_or_default()
    }

    fn end(&self, figures: &BTreeSet<Number>) -> Result<End> {
        let landmarks = figures.iter().map(|figure| (figure / &self.entry.numeric.step).floor());
        let landmarks: BTreeSet<IBig> = landmarks.flat_map(|steps| [-&steps, steps]).collect();
        let (mut run, mut reached, mut assumptions) =
            (Trace::new(), self.where_it_ends(&Trace::new()), Vec::new());
        let mut gap = Gap { passed: reached.clone(), bound: None, undecided: BTreeSet::new() };
        let mut asked = BTreeSet::new();
        while asked.len() < MOST_PROBES
            && let Some(steps) = gap.next(&landmarks, &asked)
        {
            match self.ask(&steps)? {
                Answer::Bound { assumptions: own } => (gap.bound, assumptions) = (Some(steps.clone()), own),
                Answer::Undecided => drop(gap.undecided.insert(steps.clone())),
                Answer::Passed(trace) => {
                    let end = self.where_it_ends(&trace);
                    gap.passed = (&steps + 1u8).max(end.clone());
                    if end > reached {
                        (run, reached) = (trace, end);
                    }
                }
            }
            asked.insert(steps);
        }
        if gap.bound.as_ref().is_some_and(|bound| *bound < gap.passed) {
            return Err(
                ErrorKind::Internal.because(format!("a run gets past a bound of {}", self.entry.name()))
            );
        }
        let contract = self.entry.contract.checked();
        let shown =
            |steps: &IBig| show::logged_number(contract, &self.amount(steps), self.entry.numeric.measure);
        let log = run.iter().map(|line| write_line(contract, line) + "\n").collect();
        Ok(End { bound: gap.bound.as_ref().map(shown), reached: shown(&reached), log, assumptions })
    }
}

impl Gap {
    /// The next figure to ask about, if one is worth the work.
    fn next(&self, landmarks: &BTreeSet<IBig>, asked: &BTreeSet<IBig>) -> Option<IBig> {
        let is_new = |steps: &IBig| *steps >= self.passed && !asked.contains(steps);
        let Some(bound) = &self.bound else {
            let largest = landmarks.last().cloned().unwrap_or_default();
            return [self.passed.clone()]
                .into_iter()
                .filter(|_| asked.is_empty())
                .chain([largest, IBig::from(10).pow(FARTHEST_DIGITS)])
                .find(is_new);
        };
        if *bound <= self.passed || self.undecided.len() >= MOST_UNDECIDED {
            return None;
        }
        let mut undecided = self.undecided.range(&self.passed..bound);
        let Some(lowest) = undecided.next() else {
            let inside: Vec<&IBig> = landmarks.range(&self.passed..bound).collect();
            let just_under = landmarks.contains(bound).then(|| bound - 1u8);
            let landmark = inside.get(inside.len() / 2).copied().cloned();
            return landmark.or(just_under).filter(is_new).or_else(|| Some(middle(&self.passed, bound)));
        };
        // The prover cannot settle all that lies between, so each side moves in only while that is worth much.
        let sides = [(&self.passed, lowest), (undecided.next_back().unwrap_or(lowest), bound)];
        let is_wide =
            |(low, high): &(&IBig, &IBig)| (*high - *low) * 500u16 > bound.abs().max(IBig::from(500));
        let (low, high) = sides.into_iter().filter(is_wide).max_by_key(|(low, high)| *high - *low)?;
        Some(middle(low, high)).filter(is_new)
    }
}

/// At least `low` and under `high`. Between figures of very different sizes, it halves the number of digits.
fn middle(low: &IBig, high: &IBig) -> IBig {
    let size = low.clone().abs().max(IBig::ONE);
    if *high > &size * 16u8 { (size * high).unsigned_abs().sqrt().into() } else { low + (high - low) / 2u8 }
}
