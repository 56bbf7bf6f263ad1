//! Steps that can be repeated with one constant effect, so that `k` of them are a single linear move.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::Type;
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var};
use proof_manifest_model::{Origin, PROBE, Translation, TurnKind};

use super::instance::{Fresh, Instance, equal, value_in};
use crate::budget::{Budget, Budgeted};
use crate::ranges::Ranges;
use crate::solver::{Answer, Solver};

const MOST_FOR_EACH_RULE: usize = 4;
/// The largest effect is sought among those that can be repeated this often.
const FEW_TIMES: u32 = 8;
/// A lasting effect is sought among those that can be repeated this often, or failing that the next.
const MANY_TIMES: [u32; 3] = [1_000_000, 10_000, 100];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stride {
    pub rule: usize,
    /// What each repetition adds to each stored variable that the rule writes.
    pub effect: BTreeMap<Var, Int>,
}

/// For each rule: its largest and its most lasting effect, by its arguments and towards each of the `aims`.
pub fn strides(
    translation: &Translation,
    usual: &Ranges,
    aims: &[Polynomial],
    budget: &Budget,
) -> Vec<Stride> {
    let rules = &translation.model.rules;
    let mut strides = Vec::new();
    for (number, rule) in rules.iter().enumerate().filter(|(number, _)| *number != PROBE) {
        let turn = &translation.turns[translation.turn_of_rule[number]];
        let own = (translation.state.len()..).map(Var).zip(&turn.variables);
        let amounts = own.filter(|(variable, each)| {
            matches!(each.origin, Origin::Input { ty: Type::Number(_), .. })
                && turn.date != Some((*variable).into())
        });
        let size = Polynomial::new(amounts.map(|(variable, _)| (variable, Int::ONE)).collect(), Int::ZERO);
        let gains = aims.iter().map(|aim| rule.change_in(aim)).filter(|gain| gain.as_number().is_none());
        let mut directions: Vec<Polynomial> = gains.collect();
        directions.push(if size.as_number().is_some() { Polynomial::number(1) } else { size });
        directions.dedup();

        let first = strides.len();
        for direction in directions.iter().filter(|_| !matches!(turn.kind, TurnKind::Day)) {
            let found = budget.at_most(budget.left() / (rules.len() - number) as u64, || {
                towards(translation, usual, number, direction, budget)
            });
            for effect in found.unwrap_or_default() {
                let stride = Stride { rule: number, effect };
                let is_idle = stride.effect.values().all(Int::is_zero);
                if !is_idle
                    && !strides[first..].contains(&stride)
                    && strides.len() - first < MOST_FOR_EACH_RULE
                {
                    strides.push(stride);
                }
            }
        }
    }
    strides
}

fn towards(
    translation: &Translation,
    usual: &Ranges,
    rule: usize,
    direction: &Polynomial,
    budget: &Budget,
) -> Budgeted<Vec<BTreeMap<Var, Int>>> {
    let mut effects = Vec::new();
    budget.spend((translation.state.len() + translation.model.givens.len()) as u64 / 8)?;
    let (mut solver, first) = repeated(translation, usual, rule, FEW_TIMES, budget);
    let gain = first.term(direction);
    let at_least = |least: &Int| [vec![Inequality::non_negative(gain.clone().plus(-least))]];
    let effect = |first: &Instance, solver: &Solver| {
        stored(translation, rule)
            .map(|variable| (variable, value_in(solver, &first.change(variable))))
            .collect()
    };
    let (mut reached, mut beyond, mut largest) = (Int::ZERO, None::<Int>, None);
    while beyond.as_ref().is_none_or(|beyond| beyond - &reached > Int::ONE) && reached < Int::from(u64::MAX) {
        let wanted = match &beyond {
            // Most often the solver has gone to the very end at once.
            Some(beyond) if *beyond > &reached * 2 => &reached + 1,
            Some(beyond) => (beyond + &reached) / 2,
            None => &reached * 2 + 1,
        };
        if matches!(solver.solve(&at_least(&wanted), budget)?, Answer::Solved) {
            reached = value_in(&solver, &gain);
            largest = Some(effect(&first, &solver));
        } else {
            beyond = Some(wanted);
        }
    }
    effects.extend(largest);
    for times in MANY_TIMES.into_iter().filter(|_| reached > Int::ZERO && direction.as_number().is_none()) {
        let (mut solver, first) = repeated(translation, usual, rule, times, budget);
        let gains = [vec![Inequality::non_negative(first.term(direction).plus(-1))]];
        if matches!(solver.solve(&gains, budget)?, Answer::Solved) {
            effects.push(effect(&first, &solver));
            break;
        }
    }
    Ok(effects)
}

fn stored(translation: &Translation, rule: usize) -> impl Iterator<Item = Var> {
    let written = translation.model.rules[rule].changes.keys().copied();
    written.filter(|variable| matches!(translation.state[variable.0].origin, Origin::Stored(_)))
}

/// The first and the last of so many repetitions with one effect, from any state that is within its usual range.
fn repeated<'m>(
    translation: &'m Translation,
    usual: &Ranges,
    rule: usize,
    times: u32,
    budget: &Budget,
) -> (Solver, Instance<'m>) {
    let mut fresh = Fresh::default();
    let state: Vec<Polynomial> = translation.state.iter().map(|_| fresh.variable()).collect();
    let first = Instance::new(translation, rule, &state, &mut fresh);
    let (last, mut clauses) =
        first.again(|variable| first.change(variable).times(&(times - 1).into()), &mut fresh, budget);
    clauses.extend(first.said(&translation.model.givens, budget));
    clauses.extend([&first, &last].into_iter().flat_map(|each| each.clauses(None, true, budget)));
    for variable in stored(translation, rule) {
        clauses.extend(equal(&first.change(variable), &last.change(variable)));
        let usual = &usual.0[variable.0];
        // A pool gets no fuller than it starts, as a rule, so this keeps to effects that it can pay for.
        let high = usual.high.clone().or_else(|| {
            let start = &translation.model.start[variable.0];
            (usual.low.is_some() && *start > Int::ZERO).then(|| start.clone())
        });
        let ends = usual
            .low
            .iter()
            .map(|low| Inequality::at_most(&Polynomial::number(low.clone()), &last.term(&variable.into())));
        let ends =
            ends.chain(high.map(|high| Inequality::at_most(&state[variable.0], &Polynomial::number(high))));
        clauses.extend(ends.map(|end| -> Clause { vec![end] }));
    }
    let mut solver = Solver::default();
    clauses.iter().for_each(|clause| _ = solver.add(clause));
    (solver, first)
}
