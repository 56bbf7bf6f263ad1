//! The weighted sums that no rule changes, whatever its amounts are: the place invariants of the effect matrix, by
//! sparse elimination. A large contract has too many to learn them from the states of its runs.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::ops::Gcd;
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};
use proof_manifest_model::{Origin, StatePart, Translation};

/// A smaller state gets its equalities from runs.
const LEAST_VARIABLES: usize = 48;
/// Past so many steps for each entry of the matrix, the sums have grown too long to be of use.
const MOST_WORK_FOR_EACH_ENTRY: usize = 64;

/// Terms that are zero in every state.
pub fn unchanged_sums(translation: &Translation) -> Vec<Polynomial> {
    let model = &translation.model;
    let is_a_place = |variable: &Var| {
        let is_stored = matches!(
            translation.state.get(variable.0).map(|own| &own.origin),
            Some(Origin::Stored(StatePart::Cell(..) | StatePart::Total(..)))
        );
        is_stored && !model.entries.contains_key(variable)
    };
    if (0..model.start.len()).map(Var).filter(is_a_place).count() < LEAST_VARIABLES {
        return Vec::new();
    }
    let mut basis = Basis::default();
    for rule in &model.rules {
        // Each monomial of a rule's changes is an amount of its own.
        let mut flows = BTreeMap::<&[Var], Vec<(Var, &Int)>>::new();
        for (variable, change) in rule.changes.iter().filter(|(variable, _)| is_a_place(variable)) {
            basis.know(*variable);
            change
                .summands()
                .filter(|(_, weight)| !weight.is_zero())
                .for_each(|(monomial, weight)| flows.entry(monomial).or_default().push((*variable, weight)));
        }
        if !flows.values().all(|flow| basis.keep_those_unchanged_by(flow)) {
            return Vec::new();
        }
    }
    let sums = basis.sums.into_values().map(|sum| {
        let sum =
            Inequality::non_negative(Polynomial::new(sum.into_iter().collect(), Int::ZERO)).term().clone();
        let first = sum.evaluate(|variable| &model.start[variable.0]);
        sum.plus(-first)
    });
    sums.collect()
}

#[derive(Default)]
struct Basis {
    /// Each by the variable that it began as.
    sums: BTreeMap<Var, BTreeMap<Var, Int>>,
    /// By variable: the sums that weigh it.
    holders: BTreeMap<Var, BTreeSet<Var>>,
    work_left: usize,
}

impl Basis {
    fn know(&mut self, variable: Var) {
        self.holders.entry(variable).or_insert_with(|| {
            self.sums.insert(variable, [(variable, Int::ONE)].into());
            [variable].into()
        });
    }

    /// The shortest sum that the flow changes is given up, to cancel that change in the others. False once the work is used up.
    fn keep_those_unchanged_by(&mut self, flow: &[(Var, &Int)]) -> bool {
        let (mut gains, mut work) = (BTreeMap::<Var, Int>::new(), 0);
        for (variable, weight) in flow {
            work += self.holders[variable].len();
            self.holders[variable]
                .iter()
                .for_each(|sum| *gains.entry(*sum).or_default() += &self.sums[sum][variable] * *weight);
        }
        gains.retain(|_, gain| !gain.is_zero());
        let shortest = gains
            .iter()
            .min_by_key(|(sum, gain)| {
                (self.sums[sum].len(), dashu_int::ops::UnsignedAbs::unsigned_abs(*gain))
            })
            .map(|(sum, _)| *sum);
        if let Some((name, (pivot, by))) =
            shortest.and_then(|name| Some((name, self.sums.remove(&name).zip(gains.remove(&name))?)))
        {
            pivot.keys().for_each(|variable| _ = self.holders.entry(*variable).or_default().remove(&name));
            for (name, gain) in gains {
                let common = Int::from((&by).gcd(&gain)) * by.signum();
                let (sum, scale, share) = (self.sums.entry(name).or_default(), &by / &common, gain / common);
                if !scale.is_one() {
                    work += sum.len();
                    sum.values_mut().for_each(|weight| *weight *= &scale);
                }
                work += pivot.len();
                for (variable, weight) in &pivot {
                    let (own, holders) = (
                        sum.remove(variable).unwrap_or_default() - weight * &share,
                        self.holders.entry(*variable).or_default(),
                    );
                    if own.is_zero() {
                        holders.remove(&name);
                    } else {
                        holders.insert(name);
                        sum.insert(*variable, own);
                    }
                }
            }
        }
        self.work_left = (self.work_left + MOST_WORK_FOR_EACH_ENTRY * flow.len()).saturating_sub(work);
        self.work_left > 0
    }
}
