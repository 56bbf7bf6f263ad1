//! Polynomials with products, whose units multiply: `committed + price * delivered <= price * ordered`.

use std::collections::BTreeMap;

use dashu_int::ops::Abs;
use proof_manifest_dsl::contract::Measure;
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::Number;
use proof_manifest_kernel::{Int, Polynomial, Var, expansion};

use super::dimension::Dimension;
use super::speaker::Speaker;

impl Speaker<'_> {
    /// That the term is zero or more, in the units of its first product.
    pub(super) fn with_products(&self, term: &Polynomial) -> String {
        let term = self.counted_from_the_first_day(term);
        let first = term.products().iter().take(1).flat_map(|(factors, _)| factors);
        let dimension = Dimension::of_product(first.map(|factor| self.scale(*factor)));
        let [small, large] = [Int::NEG_ONE, Int::ONE].map(|sign| {
            let own = term.summands().filter(|(_, weight)| weight.signum() == sign);
            self.summands(own.map(|(factors, weight)| (factors, weight.abs())), &dimension)
        });
        format!("{small} <= {large}")
    }

    pub(super) fn polynomial(&self, term: &Polynomial, dimension: &Dimension) -> String {
        let term = self.counted_from_the_first_day(term);
        self.summands(term.summands().map(|(factors, weight)| (factors, weight.clone())), dimension)
    }

    fn first_day(&self) -> Option<i64> {
        self.contract.term.map(|term| term.first)
    }

    /// The same term, where each date stands for the days since the term began.
    fn counted_from_the_first_day(&self, term: &Polynomial) -> Polynomial {
        let dates = term.variables().filter(|variable| self.scale(*variable).0 == Measure::Date);
        let shifted = |date: Var| (date, Polynomial::from(date).plus(self.first_day().unwrap_or(0)));
        let shifted: BTreeMap<Var, Polynomial> = dates.map(shifted).collect();
        let terms = expansion([term], |variable| shifted.get(&variable));
        if !shifted.is_empty() && !self.work.spend(terms.try_into().unwrap_or(usize::MAX)) {
            return Polynomial::default();
        }
        term.substitute(|variable| shifted.get(&variable))
    }

    fn summands<'a>(
        &self,
        summands: impl Iterator<Item = (&'a [Var], Int)>,
        dimension: &Dimension,
    ) -> String {
        let each = summands.filter(|(_, weight)| !weight.is_zero());
        let each: Vec<String> =
            each.map(|(factors, weight)| self.monomial(factors, weight, dimension)).collect();
        if each.is_empty() { "0".into() } else { each.join(" + ").replace(" + -", " - ") }
    }

    /// So many steps of the product, each counted as one step of `wanted`.
    pub(super) fn monomial(&self, factors: &[Var], weight: Int, wanted: &Dimension) -> String {
        let own = Dimension::of_product(factors.iter().map(|factor| self.scale(*factor)));
        let mut missing = wanted.powers.clone();
        own.powers.iter().for_each(|(unit, power)| *missing.entry(*unit).or_default() -= power);
        let units = |sign: i32| {
            let each = missing.iter().flat_map(move |(unit, power)| (0..sign * power).map(move |_| *unit));
            each.map(|unit| show::measure(self.contract, unit.map_or(Measure::Days, Measure::Unit)))
        };
        let (number, mut above) = (Number::from(weight) * &wanted.step / own.step, units(1));
        let figure = match above.next() {
            Some(unit) => Some(format!("{} {unit}", show::grouped(&number, 0))),
            None => (factors.is_empty() || !number.is_one()).then(|| show::grouped(&number, 0)),
        };
        let names = factors.iter().map(|factor| self.as_a_number(*factor, self.first_day()));
        let parts: Vec<String> =
            figure.into_iter().chain(above.map(|unit| format!("1 {unit}"))).chain(names).collect();
        units(-1).fold(parts.join(" * "), |text, unit| format!("{text} / 1 {unit}"))
    }
}
