//! One end of one entry, found by asking the prover about one more invariant, `place <= B`, again and again.
//!
//! A certificate makes `B` a bound, and a counterexample is a run that gets past it. The farthest run and the
//! contract's own figures are tried first, and then what is left is halved.

use std::collections::BTreeSet;

use dashu_int::IBig;
use dashu_int::ops::{Abs, SquareRoot, UnsignedAbs};
use proof_manifest_dsl::contract::{Domain, Numeric};
use proof_manifest_dsl::interpret::{Machine, Outcome};
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::{Line, Trace, append};
use proof_manifest_dsl::value::{Number, Value};

use super::End;
use super::climb::Aim;
use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::log::write_line;
use crate::options::{Engine, Options};
use crate::prove::prove;
use crate::report::Obligation;
use crate::verdict::Verdict;

const MOST_QUESTIONS: usize = 80;
const MOST_UNDECIDED: usize = 4;
/// A run that comes within this part of its bound leaves nothing worth harder work.
const NEAR: u16 = 500;
/// Where nothing smaller is a bound, the last figure to try is this many times the largest in sight.
const FARTHEST: u32 = 100_000;

/// Its heights are in steps, and signed so that farther is always greater.
pub struct Probe<'c> {
    contract: &'c Contract,
    aim: Aim,
    numeric: &'c Numeric,
    landmarks: BTreeSet<IBig>,
    run: Trace,
    /// Where `run` ends.
    reached: IBig,
    /// Some run gets this far, if only in the middle of a line.
    passed: IBig,
    bound: Option<IBig>,
    assumptions: Vec<String>,
}

impl<'c> Probe<'c> {
    pub fn new(contract: &'c Contract, aim: Aim, numeric: &'c Numeric, figures: &BTreeSet<Number>) -> Self {
        let sizes = figures.iter().map(|figure| (figure / &numeric.step).floor());
        let landmarks = sizes.flat_map(|steps| [-&steps, steps]).collect();
        let (run, reached, passed, bound, assumptions) = Default::default();
        let mut probe = Self { contract, aim, numeric, landmarks, run, reached, passed, bound, assumptions };
        probe.reached = probe.where_it_ends(&[]).unwrap_or_default();
        probe.passed = probe.reached.clone();
        probe
    }

    pub fn aim(&self) -> &Aim {
        &self.aim
    }

    pub fn has_bound(&self) -> bool {
        self.bound.is_some()
    }

    pub fn is_settled(&self) -> bool {
        self.bound.as_ref().is_some_and(|bound| is_near(&self.reached, bound))
    }

    /// Replays a run, and keeps it if it ends farther than any before.
    pub fn offer(&mut self, run: &Trace) {
        let (lines, mut run) = (run, Trace::new());
        lines.iter().for_each(|line| append(&mut run, line.clone()));
        if let Some(end) = self.where_it_ends(&run).filter(|end| *end > self.reached) {
            self.passed = end.clone().max(self.passed.clone());
            (self.run, self.reached) = (run, end);
        }
    }

    /// `lemmas` are conditions for the prover to try beside each question. They count only once it has proven them.
    pub fn close_in(&mut self, lemmas: &[String], budget: u64) -> Result<()> {
        let (mut undecided, is_worth_it) = (BTreeSet::new(), lemmas.is_empty() || !self.is_settled());
        for asked in (0..MOST_QUESTIONS).filter(|_| is_worth_it) {
            let Some(height) = self.next_question(asked, &undecided) else { break };
            if !self.ask(&height, lemmas, budget)? {
                undecided.insert(height);
            }
        }
        if self.bound.as_ref().is_some_and(|bound| *bound < self.passed) {
            return Err(ErrorKind::Internal.because(format!("a run gets past a bound of {}", self.name())));
        }
        Ok(())
    }

    fn next_question(&self, asked: usize, undecided: &BTreeSet<IBig>) -> Option<IBig> {
        let passed = &self.passed;
        let is_open = |height: &IBig| {
            height >= passed
                && self.bound.as_ref().is_none_or(|bound| height < bound)
                && !undecided.contains(height)
        };
        let Some(bound) = &self.bound else {
            let largest = self.landmarks.last().cloned().unwrap_or_default().max(passed.abs());
            let guesses = [Some(passed.clone()), self.landmarks.range(passed..).next().cloned()];
            let guesses = guesses.into_iter().flatten().chain([(largest + 1u8) * FARTHEST]);
            return guesses.skip(asked).find(is_open);
        };
        if bound <= passed || undecided.len() >= MOST_UNDECIDED {
            return None;
        }
        // What could not be decided is at least hard, so the search stays above it.
        let low = undecided.range(passed..bound).next_back().map_or(passed.clone(), |hard| hard + 1u8);
        if low >= *bound || (low > *passed && is_near(&low, bound)) {
            return None;
        }
        let inside: Vec<&IBig> = self.landmarks.range(&low..bound).collect();
        let just_under = self.landmarks.contains(bound).then(|| bound - 1u8);
        inside
            .get(inside.len() / 2)
            .copied()
            .cloned()
            .or(just_under)
            .or_else(|| Some(middle(&low, bound)))
            .filter(is_open)
    }

    /// Returns whether the prover decided it.
    fn ask(&mut self, height: &IBig, lemmas: &[String], budget: u64) -> Result<bool> {
        let (name, claims) = (self.contract.fresh_name(), [self.claim(height)]);
        let added = claims.iter().chain(lemmas).enumerate();
        let added: String =
            added.map(|(number, claim)| format!("\ninvariant {name}.n{number}: {claim}")).collect();
        let probed = self.contract.edited(&(self.contract.source().to_owned() + &added));
        let probed = probed.map_err(|error| {
            ErrorKind::Limit.because(format!("it has no room for one more invariant: {error}"))
        })?;
        let options = Options {
            only: Some(format!("claims/{name}")),
            engine: Some(Engine::Invariants),
            budget,
            ..Options::default()
        };
        match prove(&probed, &options)?.obligations.into_iter().next() {
            Some(answer) if answer.verdict == Verdict::Proven => {
                (self.bound, self.assumptions) = (Some(height.clone()), answer.assumptions)
            }
            Some(Obligation { trace: Some(run), .. }) => {
                self.passed = height + 1u8;
                self.offer(&run.to_vec());
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `None` if the contract does not accept every line.
    fn where_it_ends(&self, run: &[Line]) -> Option<IBig> {
        let (Aim { place, key, .. }, contract) = (&self.aim, self.contract);
        let mut machine = Machine::new(contract.checked(), contract.start());
        if !run.iter().all(|line| matches!(machine.run(line, &mut ()), Outcome::Accepted | Outcome::Faulted))
        {
            return None;
        }
        let ids = if self.kind_of_id().is_some() { machine.state().keys(*place) } else { Vec::new() };
        let heights =
            ids.iter().chain([key]).filter_map(|key| match machine.state().get(*place, key.as_ref()) {
                Value::Number(balance) => Some((self.aim.height(balance) / &self.numeric.step).floor()),
                _ => None,
            });
        heights.max()
    }

    fn kind_of_id(&self) -> Option<&str> {
        let contract = self.contract.checked();
        if let Some(Domain::Id(kind)) = contract[self.aim.place].key {
            Some(&contract[kind].name)
        } else {
            None
        }
    }

    fn balance(&self, height: &IBig) -> Number {
        self.aim.height(&(Number::from(height.clone()) * &self.numeric.step))
    }

    /// That the entry never gets past a height, as a contract says it.
    fn claim(&self, height: &IBig) -> String {
        let (contract, id) = (self.contract.checked(), self.contract.fresh_name());
        let (place, figure) = (
            &contract[self.aim.place],
            show::quantity(contract, &self.balance(height), self.numeric.measure),
        );
        let (name, rest) =
            (&place.heading.name, format!("{} {figure}", if self.aim.is_most { "<=" } else { ">=" }));
        match (place.key.map(Domain::ty), &self.aim.key) {
            (Some(ty), Some(key)) => format!(
                "{name}[{}.{}] {rest}",
                show::type_name(contract, &ty),
                show::value(contract, key, &ty)
            ),
            (Some(ty), None) => {
                format!("all({name}[{id}] {rest} for {id} in {})", show::type_name(contract, &ty))
            }
            (None, _) => format!("{name} {rest}"),
        }
    }

    /// Its bound as a condition, which may help prove others.
    pub fn lemma(&self) -> Option<String> {
        self.bound.as_ref().map(|bound| self.claim(bound))
    }

    pub fn name(&self) -> String {
        let kind = self.kind_of_id().map(|kind| format!("[{kind}]"));
        show::entry(self.contract.checked(), self.aim.place, self.aim.key.as_ref())
            + &kind.unwrap_or_default()
    }

    pub fn unit(&self) -> String {
        show::measure(self.contract.checked(), self.numeric.measure)
    }

    pub fn end(&self) -> End {
        let contract = self.contract.checked();
        let shown =
            |height: &IBig| show::logged_number(contract, &self.balance(height), self.numeric.measure);
        End {
            bound: self.bound.as_ref().map(shown),
            reached: shown(&self.reached),
            log: self.run.iter().map(|line| write_line(contract, line) + "\n").collect(),
            assumptions: self.assumptions.clone(),
        }
    }
}

fn is_near(low: &IBig, high: &IBig) -> bool {
    (high - low) * NEAR <= high.abs()
}

/// At least `low` and under `high`. Between figures of very different sizes, it halves the number of digits.
fn middle(low: &IBig, high: &IBig) -> IBig {
    let size = low.clone().abs().max(IBig::ONE);
    if *high > &size * 16u8 { (size * high).unsigned_abs().sqrt().into() } else { low + (high - low) / 2u8 }
}
