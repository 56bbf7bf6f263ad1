//! The state equation: the fewest firings, in fractions and in any order, that take one marking above another.
//!
//! It is asked many thousands of times with only the markings changed, so this is a dual simplex that keeps its
//! basis. It works in floating point, and only ever proposes: a distance orders a search, and weights count once
//! they have been checked in whole numbers.

use crate::budget::{Budget, Budgeted};
use crate::net::{Marking, Net, Place};

const NEGLIGIBLE: f64 = 1e-7;
/// Rounding errors add up, so the basis is given up after this many pivots.
const PIVOTS_FOR_EACH_BASIS: usize = 50_000;
/// The inverse of the basis holds at most this many numbers.
const MOST_NUMBERS: usize = 1 << 25;
const LARGEST_DENOMINATOR: i64 = 100_000;

pub enum Estimate {
    /// How many firings in all, and the transitions that fire.
    Firings(f64, Vec<(usize, f64)>),
    /// No transition raises the sum with these weights, and it is too low.
    Never(Vec<(Place, i64)>),
    Unknown,
}

/// For each row `i`: `slack[i] - Σ effect[i][t]·firings[t] = surplus[i]`. Slacks are numbered before transitions.
pub struct Equation<'n> {
    net: &'n Net,
    /// The rows after those of the places: what each transition adds to some sum.
    sums: Vec<Vec<(usize, f64)>>,
    /// By transition: the rows that it changes.
    columns: Vec<Vec<(usize, f64)>>,
    basic: Vec<usize>,
    is_basic: Vec<bool>,
    /// By column. One that is empty is still that of the identity.
    inverse: Vec<Vec<f64>>,
    filled: Vec<usize>,
    reduced_costs: Vec<f64>,
    pivots: usize,
    row_weights: Vec<f64>,
}

impl<'n> Equation<'n> {
    pub fn new(net: &'n Net) -> Self {
        let column =
            |adds: &Marking| adds.iter().map(|(place, by)| (*place as usize, f64::from(*by))).collect();
        let columns = net.transitions.iter().map(|transition| column(&transition.adds)).collect();
        let (sums, basic, is_basic, inverse, filled, reduced_costs, row_weights) = Default::default();
        let mut equation = Self {
            net,
            sums,
            columns,
            basic,
            is_basic,
            inverse,
            filled,
            reduced_costs,
            pivots: 0,
            row_weights,
        };
        equation.reset();
        equation
    }

    /// With a row for each weighted sum, which is numbered like one more place.
    pub fn with_sums<'s>(
        net: &'n Net,
        sums: impl IntoIterator<Item = &'s [(Place, i64)]>,
        budget: &Budget,
    ) -> Self {
        let mut equation = Self::new(net);
        sums.into_iter().for_each(|weights| equation.add_row(net.gains(weights)));
        budget.tick(
            100 + 10 * net.transitions.len()
                + 2 * net.variables.len()
                + 10 * equation.sums.iter().map(Vec::len).sum::<usize>(),
        );
        equation.reset();
        equation
    }

    pub fn add_sum(&mut self, places: &[Place]) {
        self.add_row(self.net.gains(&Vec::from_iter(places.iter().map(|place| (*place, 1)))));
        self.reset();
    }

    /// Adds a last row, by which none of these fires.
    pub fn forbid(&mut self, transitions: impl Iterator<Item = usize>) {
        self.add_row(transitions.map(|transition| (transition, -1)).collect());
        self.reset();
    }

    fn add_row(&mut self, gains: Vec<(usize, i64)>) {
        let row = self.net.variables.len() + self.sums.len();
        gains.iter().for_each(|(transition, gain)| self.columns[*transition].push((row, *gain as f64)));
        self.sums.push(gains.into_iter().map(|(transition, gain)| (transition, gain as f64)).collect());
    }

    fn reset(&mut self) {
        let (rows, transitions) = (self.net.variables.len() + self.sums.len(), self.columns.len());
        (self.basic, self.inverse, self.filled, self.pivots) =
            ((0..rows).collect(), vec![Vec::new(); rows], Vec::new(), 0);
        self.is_basic = (0..rows + transitions).map(|column| column < rows).collect();
        // Costs that differ a little break ties, on which the simplex could go round in circles.
        let cost = |transition: usize| 1.0 + (transition * 7_919 % 1_009) as f64 * 1e-6;
        self.reduced_costs = vec![0.0; rows].into_iter().chain((0..transitions).map(cost)).collect();
        self.row_weights = vec![0.0; rows + transitions];
    }

    /// The inverse of the basis, times a column.
    fn solved(&self, column: impl Iterator<Item = (usize, f64)>, budget: &Budget) -> Vec<f64> {
        let mut result = vec![0.0; self.basic.len()];
        for (row, factor) in column {
            match self.inverse[row].as_slice() {
                [] => result[row] += factor,
                filled => result.iter_mut().zip(filled).for_each(|(sum, each)| *sum += factor * each),
            }
            budget.tick(2 + self.inverse[row].len() / 16);
        }
        result
    }

    /// `surplus` is what each row has beyond what is wanted, before anything fires.
    pub fn estimate(&mut self, surplus: &[(Place, i64)], budget: &Budget) -> Budgeted<Estimate> {
        if self.pivots > PIVOTS_FOR_EACH_BASIS || self.filled.len() * self.basic.len() > MOST_NUMBERS {
            self.reset();
        }
        let rows = self.basic.len();
        let mut values =
            self.solved(surplus.iter().map(|(row, amount)| (*row as usize, *amount as f64)), budget);
        for _ in 0..1_000 + 10 * rows {
            budget.tick(20 + rows / 2);
            budget.check()?;
            let lowest = |best: (usize, f64), (row, value): (usize, &f64)| {
                if *value < best.1 { (row, *value) } else { best }
            };
            let (leaving, shortfall) = values.iter().enumerate().fold((0, 0.0), lowest);
            if shortfall > -10.0 * NEGLIGIBLE {
                let firing = |(column, value): (&usize, &f64)| Some((column.checked_sub(rows)?, *value));
                let fired = self.basic.iter().zip(&values).filter(|(_, value)| **value > NEGLIGIBLE);
                let firings: Vec<(usize, f64)> = fired.filter_map(firing).collect();
                return Ok(Estimate::Firings(firings.iter().map(|(_, times)| times).sum(), firings));
            }
            let own = self.inverse[leaving].is_empty().then_some((leaving, 1.0));
            let row = self.filled.iter().map(|column| (*column, self.inverse[*column][leaving]));
            let row: Vec<(usize, f64)> =
                row.filter(|(_, weight)| weight.abs() > NEGLIGIBLE).chain(own).collect();
            budget.tick(self.filled.len());
            match self.entering(&row, budget) {
                Some(entering) if self.filled.len() * rows <= MOST_NUMBERS => {
                    self.pivot(leaving, entering, &row, &mut values, budget)
                }
                Some(_) => break,
                None => match self.in_whole_numbers(&row, surplus, budget) {
                    Some(weights) => return Ok(Estimate::Never(weights)),
                    None => break,
                },
            }
        }
        self.reset();
        Ok(Estimate::Unknown)
    }

    /// The ratio test, which also brings the reduced costs up to date.
    fn entering(&mut self, row: &[(usize, f64)], budget: &Budget) -> Option<usize> {
        let (rows, places, mut touched) = (self.basic.len(), self.net.variables.len(), Vec::new());
        let mut add = |column: usize, weight: f64| {
            touched.extend((self.row_weights[column] == 0.0).then_some(column));
            self.row_weights[column] += weight;
        };
        for (own, weight) in row {
            add(*own, *weight);
            match self.net.changers.get(*own) {
                Some(changers) => changers
                    .iter()
                    .for_each(|(transition, by)| add(rows + transition, -weight * f64::from(*by))),
                None => self.sums[own - places]
                    .iter()
                    .for_each(|(transition, by)| add(rows + transition, -weight * by)),
            }
        }
        budget.tick(3 * touched.len());
        let helpers = touched
            .iter()
            .copied()
            .filter(|column| self.row_weights[*column] < -NEGLIGIBLE && !self.is_basic[*column]);
        let ratio = |column: usize| self.reduced_costs[column].max(0.0) / -self.row_weights[column];
        let entering = helpers.map(|column| (ratio(column), column)).min_by(|a, b| a.0.total_cmp(&b.0));
        for column in touched {
            self.reduced_costs[column] +=
                entering.map_or(0.0, |(ratio, _)| ratio) * std::mem::take(&mut self.row_weights[column]);
        }
        entering.map(|(_, column)| column)
    }

    fn pivot(
        &mut self,
        leaving: usize,
        entering: usize,
        row: &[(usize, f64)],
        values: &mut [f64],
        budget: &Budget,
    ) {
        let rows = self.basic.len();
        let column = match entering.checked_sub(rows) {
            Some(transition) => {
                self.solved(self.columns[transition].iter().map(|(row, by)| (*row, -by)), budget)
            }
            None => self.solved([(entering, 1.0)].into_iter(), budget),
        };
        let pivot = column[leaving];
        let others = column
            .into_iter()
            .enumerate()
            .filter(|(other, weight)| *other != leaving && weight.abs() > NEGLIGIBLE);
        let others: Vec<(usize, f64)> = others.collect();
        let update = |vector: &mut [f64]| {
            let scaled = vector[leaving] / pivot;
            vector[leaving] = scaled;
            others.iter().for_each(|(other, weight)| vector[*other] -= weight * scaled);
        };
        update(values);
        for (own, _) in row {
            if self.inverse[*own].is_empty() {
                self.inverse[*own] = (0..rows).map(|each| f64::from(u8::from(each == *own))).collect();
                self.filled.push(*own);
            }
            update(&mut self.inverse[*own]);
        }
        budget.tick(row.len() * (2 + others.len() / 4));
        (self.is_basic[self.basic[leaving]], self.is_basic[entering]) = (false, true);
        (self.basic[leaving], self.pivots) = (entering, self.pivots + 1);
    }

    /// The row's weights as the fractions that they stand for, scaled to whole numbers and checked.
    fn in_whole_numbers(
        &self,
        row: &[(usize, f64)],
        surplus: &[(Place, i64)],
        budget: &Budget,
    ) -> Option<Vec<(Place, i64)>> {
        let least = row.iter().map(|(_, weight)| *weight).fold(f64::INFINITY, f64::min);
        let is_whole = |number: f64| (number - number.round()).abs() < 1e-4;
        let mut scale = 1;
        for (_, weight) in row {
            scale *= (1..=LARGEST_DENOMINATOR / scale)
                .find(|factor| is_whole(weight / least * (scale * factor) as f64))?;
        }
        let whole =
            |(own, weight): &(usize, f64)| (*own as Place, (weight / least * scale as f64).round() as i64);
        let mut weights: Vec<(Place, i64)> = row.iter().map(whole).collect();
        weights.sort_unstable();
        let weight = |row: usize| {
            weights
                .binary_search_by_key(&(row as Place), |(own, _)| *own)
                .map_or(0, |at| i128::from(weights[at].1))
        };
        let raises = |transition: usize| {
            budget.tick(4 * self.columns[transition].len());
            self.columns[transition].iter().map(|(row, by)| weight(*row) * *by as i128).sum::<i128>() > 0
        };
        let places = self.net.variables.len();
        let is_raised = weights.iter().any(|(own, _)| match (*own as usize).checked_sub(places) {
            None => self.net.producers(*own).any(raises),
            Some(sum) => self.sums[sum].iter().any(|(transition, _)| raises(*transition)),
        });
        let is_short =
            surplus.iter().map(|(own, amount)| weight(*own as usize) * i128::from(*amount)).sum::<i128>() < 0;
        let fits = weights.iter().all(|(_, weight)| (1..=i64::from(i32::MAX)).contains(weight));
        (least > 0.0 && fits && is_short && !is_raised).then_some(weights)
    }
}

/// What `held` has beyond `wanted`, place by place.
pub fn surplus(held: &[(Place, i32)], wanted: &[(Place, i32)]) -> Vec<(Place, i64)> {
    let wanted = wanted.iter().map(|(place, amount)| (*place, -i64::from(*amount)));
    held.iter().map(|(place, amount)| (*place, i64::from(*amount))).chain(wanted).collect()
}
