//! An exact, incremental simplex over bounds, after Dutertre and de Moura, "A Fast Linear-Arithmetic Solver for
//! DPLL(T)" (2006).
//!
//! Each linear form is a column with a lower and an upper bound. Bounds come and go without any pivoting, so
//! the basis that answered one question is the start for the next. A form gets a row only while it has a bound.

use super::rational::Rational;
use crate::budget::{Budget, Budgeted};

/// After this many pivots in one check, Bland's rule takes over, since it cannot cycle.
const FREE_PIVOTS: usize = 200;

/// Pivots would bring the columns of a longer row to their bounds one at a time, so its reach is worked out first.
const LONG_ROW: usize = 24;

pub type Terms = Vec<(usize, Rational)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Lower = 0,
    Upper = 1,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// Whether `value` is on the wrong side of this bound.
    #[inline]
    pub fn excludes(self, bound: &Rational, value: &Rational) -> bool {
        if self == Self::Lower { value < bound } else { value > bound }
    }
}

pub struct Column {
    /// Over variables. `None` for a variable itself.
    pub form: Option<Terms>,
    pub bounds: [Option<Rational>; 2],
    /// Out of date while the column is not in use.
    value: Rational,
    in_use: bool,
    /// If the column is basic: its value in terms of those that are not, ascending.
    pub row: Option<Terms>,
    /// The basic columns whose rows hold this one.
    pub rows: Vec<usize>,
    is_suspect: bool,
}

/// Bounds that cannot all hold, each with its positive multiplier.
pub type Farkas = Vec<(usize, Side, Rational)>;

#[derive(Default)]
pub struct Simplex {
    pub columns: Vec<Column>,
    /// The columns that may be out of bounds.
    suspects: Vec<usize>,
}

impl Simplex {
    pub fn add_variable(&mut self, value: Rational) -> usize {
        self.add_column(None, value)
    }

    pub fn add_form(&mut self, form: Terms) -> usize {
        self.add_column(Some(form), Rational::ZERO)
    }

    fn add_column(&mut self, form: Option<Terms>, value: Rational) -> usize {
        let in_use = form.is_none();
        self.columns.push(Column {
            form,
            bounds: [None, None],
            value,
            in_use,
            row: None,
            rows: Vec::new(),
            is_suspect: false,
        });
        self.columns.len() - 1
    }

    pub fn value(&self, column: usize) -> Rational {
        match &self.columns[column] {
            Column { form: Some(form), in_use: false, .. } => {
                form.iter().fold(Rational::ZERO, |sum, (variable, weight)| {
                    &sum + &(weight * &self.columns[*variable].value)
                })
            }
            Column { value, .. } => value.clone(),
        }
    }

    pub fn set_bound(&mut self, column: usize, side: Side, bound: Option<Rational>) {
        self.columns[column].bounds[side as usize] = bound;
        self.suspect(column);
    }

    fn suspect(&mut self, column: usize) {
        if !std::mem::replace(&mut self.columns[column].is_suspect, true) {
            self.suspects.push(column);
        }
    }

    /// The bound that this value of the column would break.
    pub fn broken_by(&self, column: usize, value: &Rational) -> Option<(Side, &Rational)> {
        let [low, high] = &self.columns[column].bounds;
        let low = low.as_ref().filter(|low| value < *low).map(|low| (Side::Lower, low));
        low.or_else(|| high.as_ref().filter(|high| value > *high).map(|high| (Side::Upper, high)))
    }

    /// Takes out the rows of forms that have no bound, so that pivots need not keep them up.
    pub fn drop_idle_rows(&mut self) {
        for basic in 0..self.columns.len() {
            let column = &mut self.columns[basic];
            if column.form.is_some()
                && column.bounds == [None, None]
                && let Some(row) = column.row.take()
            {
                column.in_use = false;
                row.iter().for_each(|(other, _)| self.unlink(*other, basic));
            }
        }
    }

    fn unlink(&mut self, column: usize, basic: usize) {
        let rows = &mut self.columns[column].rows;
        if let Some(position) = rows.iter().position(|row| *row == basic) {
            rows.swap_remove(position);
        }
    }

    fn put_in_use(&mut self, basic: usize, budget: &Budget) {
        self.columns[basic].value = self.value(basic);
        let mut terms = Terms::new();
        for (variable, weight) in self.columns[basic].form.iter().flatten() {
            match &self.columns[*variable].row {
                Some(row) => terms.extend(row.iter().map(|(column, factor)| (*column, weight * factor))),
                None => terms.push((*variable, weight.clone())),
            }
        }
        budget.tick(20 + 6 * terms.len());
        let row = merged(terms);
        row.iter().for_each(|(column, _)| self.columns[*column].rows.push(basic));
        (self.columns[basic].row, self.columns[basic].in_use) = (Some(row), true);
    }

    /// The weight of a column in the row of a basic one.
    pub fn weight(&self, basic: usize, column: usize) -> &Rational {
        let row = self.columns[basic].row.as_deref().unwrap_or_default();
        row.binary_search_by_key(&column, |(known, _)| *known)
            .map_or(&Rational::ZERO, |position| &row[position].1)
    }

    /// Moves a column that is not basic, and with it those that are.
    pub fn shift(&mut self, column: usize, by: &Rational, budget: &Budget) {
        self.columns[column].value = &self.columns[column].value + by;
        for position in 0..self.columns[column].rows.len() {
            let basic = self.columns[column].rows[position];
            self.columns[basic].value = &self.columns[basic].value + &(self.weight(basic, column) * by);
            budget.tick(2 + 2 * self.columns[basic].value.cost());
            self.suspect(basic);
        }
    }

    /// Finds values within all bounds, or shows that there are none.
    pub fn check(&mut self, budget: &Budget) -> Budgeted<Result<(), Farkas>> {
        let mut pivots = 0;
        while let Some((basic, side, bound)) = self.first_offender(budget) {
            budget.check()?;
            let row = self.columns[basic].row.as_deref().unwrap_or_default();
            // The bound of a column in the row that stops it from helping.
            let blocking = |weight: &Rational| if weight.is_positive() { side.other() } else { side };
            let can_help = |(column, weight): &&(usize, Rational)| {
                let column = &self.columns[*column];
                column.bounds[blocking(weight) as usize].as_ref() != Some(&column.value)
            };
            // A whole step keeps values whole, and a column in few rows keeps the tableau sparse.
            let cost = |(column, weight): &&(usize, Rational)| {
                let column = &self.columns[*column];
                let may_run_out = row.len() > LONG_ROW && column.bounds[blocking(weight) as usize].is_some();
                (may_run_out, weight.abs() != Rational::ONE, column.rows.len())
            };
            let is_beyond_reach = row.len() > LONG_ROW && {
                let end = |(column, weight): &(usize, Rational)| {
                    Some(weight * self.columns[*column].bounds[blocking(weight) as usize].as_ref()?)
                };
                let reach = row.iter().try_fold(Rational::ZERO, |sum, term| Some(&sum + &end(term)?));
                reach.is_some_and(|reach| side.excludes(&bound, &reach))
            };
            let mut helpers = row.iter().filter(|_| !is_beyond_reach).filter(can_help);
            budget.tick(3 * row.len());
            let Some((entering, weight)) =
                (if pivots < FREE_PIVOTS { helpers.min_by_key(cost) } else { helpers.next() })
            else {
                let blocked = row.iter().map(|(column, weight)| (*column, blocking(weight), weight.abs()));
                return Ok(Err(blocked.chain([(basic, side, Rational::ONE)]).collect()));
            };
            let (entering, by) = (*entering, &(&bound - &self.columns[basic].value) / weight);
            self.shift(entering, &by, budget);
            self.pivot(basic, entering, budget);
            self.suspect(entering);
            pivots += 1;
        }
        Ok(Ok(()))
    }

    /// From values within all bounds, moves the column as far toward that side as they allow. Says whether they stop it.
    pub fn push(&mut self, goal: usize, toward: Side, budget: &Budget) -> Budgeted<bool> {
        if !self.columns[goal].in_use {
            self.put_in_use(goal, budget);
        }
        loop {
            budget.check()?;
            let way = |side: Side, weight: &Rational| if weight.is_positive() { side } else { side.other() };
            let room = |column: usize, side: Side| {
                Some(self.columns[column].bounds[side as usize].as_ref()? - &self.columns[column].value)
            };
            let alone = [(goal, Rational::ONE)];
            let mut row = self.columns[goal]
                .row
                .as_deref()
                .unwrap_or(&alone)
                .iter()
                .map(|(column, weight)| (*column, way(toward, weight)));
            let Some((entering, side)) =
                row.find(|(column, side)| room(*column, *side).is_none_or(|room| !room.is_zero()))
            else {
                return Ok(true);
            };
            let stops = self.columns[entering].rows.iter().filter_map(|basic| {
                let weight = self.weight(*basic, entering);
                Some((&room(*basic, way(side, weight))? / weight, *basic))
            });
            budget.tick(40 + 20 * self.columns[entering].rows.len());
            let own = room(entering, side).map(|room| (room, entering));
            let Some((by, stopped)) = stops.chain(own).min_by_key(|(by, column)| (by.abs(), *column)) else {
                return Ok(false);
            };
            self.shift(entering, &by, budget);
            if stopped != entering {
                self.pivot(stopped, entering, budget);
            }
        }
    }

    /// Brings the columns that are not basic within bounds, and gives the first basic one that is not.
    fn first_offender(&mut self, budget: &Budget) -> Option<(usize, Side, Rational)> {
        let mut offenders = Vec::new();
        while let Some(suspect) = self.suspects.pop() {
            budget.tick(3);
            self.columns[suspect].is_suspect = false;
            if !self.columns[suspect].in_use {
                if self.columns[suspect].bounds == [None, None] {
                    continue;
                }
                self.put_in_use(suspect, budget);
            }
            let column = &self.columns[suspect];
            match self.broken_by(suspect, &column.value) {
                Some(_) if column.row.is_some() => offenders.push(suspect),
                Some((_, bound)) => self.shift(suspect, &(bound - &column.value), budget),
                None => {}
            }
        }
        offenders.retain(|basic| self.broken_by(*basic, &self.columns[*basic].value).is_some());
        offenders.iter().for_each(|basic| self.suspect(*basic));
        let first = offenders.into_iter().min()?;
        self.broken_by(first, &self.columns[first].value).map(|(side, bound)| (first, side, bound.clone()))
    }

    fn pivot(&mut self, leaving: usize, entering: usize, budget: &Budget) {
        let inverse = &Rational::ONE / self.weight(leaving, entering);
        let (mut solved, scale) = (self.columns[leaving].row.take().unwrap_or_default(), -&inverse);
        solved.iter().for_each(|(column, _)| self.unlink(*column, leaving));
        solved.retain(|(column, _)| *column != entering);
        solved.iter_mut().for_each(|(_, weight)| *weight = &*weight * &scale);
        solved.insert(solved.partition_point(|(column, _)| *column < leaving), (leaving, inverse));

        let (mut ticks, mut spare) = (20, Terms::new());
        for basic in std::mem::take(&mut self.columns[entering].rows) {
            let factor = self.weight(basic, entering).clone();
            let mut new = std::mem::replace(&mut spare, self.columns[basic].row.take().unwrap_or_default());
            new.reserve(spare.len() + solved.len());
            let mut old = spare.drain(..).filter(|(column, _)| *column != entering).peekable();
            for (column, weight) in &solved {
                new.extend(std::iter::from_fn(|| old.next_if(|(own, _)| own < column)));
                let gain = &factor * weight;
                ticks += 2 * gain.cost();
                match old.next_if(|(own, _)| own == column).map(|(_, own)| &own + &gain) {
                    Some(sum) if sum.is_zero() => self.unlink(*column, basic),
                    Some(sum) => new.push((*column, sum)),
                    None => {
                        self.columns[*column].rows.push(basic);
                        new.push((*column, gain));
                    }
                }
            }
            new.extend(old);
            ticks += 10 + new.len();
            self.columns[basic].row = Some(new);
        }
        budget.tick(ticks);
        solved.iter().for_each(|(column, _)| self.columns[*column].rows.push(entering));
        self.columns[entering].row = Some(solved);
    }
}

/// Ascending, with each column once and no weight zero.
pub fn merged(mut terms: Terms) -> Terms {
    terms.sort_by_key(|(column, _)| *column);
    terms.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        if same {
            earlier.1 = &earlier.1 + &later.1;
        }
        same
    });
    terms.retain(|(_, weight)| !weight.is_zero());
    terms
}
