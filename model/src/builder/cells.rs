//! Reading and writing an entry whose key may not be known until the step runs.

use proof_manifest_dsl::contract::{Domain, Entry, Field, Measure, Numeric, PlaceId, RegisterId, Type};
use proof_manifest_dsl::value::Number;
use proof_manifest_kernel::{Int, Polynomial, Var};

use super::state::Builder;
use super::symbol::{Holder, Symbol, range_of};
use crate::formula::Formula;
use crate::variable::{Column, Dependence, Key, Origin, StatePart};

/// An entry that a key may stand for.
#[derive(Clone, Copy)]
pub(super) enum Cell {
    Plain(Key),
    OfId(Holder),
}

/// The entries that a key may stand for, each with its condition. Exactly one holds, if the key is in range.
pub(super) type Cells = Vec<(Formula, Cell)>;

impl<'c> Builder<'c> {
    pub(super) fn domain_of(&self, column: Column) -> Option<Domain> {
        match column {
            Column::Value(place) | Column::Inflow(place) | Column::Outflow(place) => self.contract[place].key,
            Column::Member(register) => Some(self.contract[register].members),
            Column::Waiting(timer) => self.contract[self.contract[timer].due.variable()?].key,
        }
    }

    pub(super) fn cells_of(&mut self, entry: &'c Entry) -> Cells {
        let key = entry.key.as_deref().map(|key| self.evaluate(key));
        self.cells(self.contract[entry.place].key, key)
    }

    pub(super) fn cells(&mut self, domain: Option<Domain>, key: Option<Symbol>) -> Cells {
        match (domain, key) {
            (None, None) => vec![(Formula::TRUE, Cell::Plain(Key::None))],
            (Some(Domain::Id(_)), Some(Symbol::Id(holders))) => {
                holders.into_iter().map(|(when, holder)| (when, Cell::OfId(holder))).collect()
            }
            (Some(Domain::Enum(id)), Some(Symbol::Variant(position))) => {
                let count = self.contract[id].variants.len();
                let variants = match position.as_number().and_then(|known| usize::try_from(known).ok()) {
                    Some(known) => known..known + 1,
                    None => 0..count,
                };
                self.spend(variants.len());
                let each =
                    variants.map(|variant| (self.terms.is_among(&position, &[variant], count), variant));
                each.filter(|(when, _)| *when != Formula::FALSE)
                    .map(|(when, key)| (when, Cell::Plain(Key::Variant(key))))
                    .collect()
            }
            _ => self.ill_typed(Vec::new()),
        }
    }

    fn variable_of(&self, column: Column, cell: Cell) -> Option<Var> {
        match (cell, self.domain_of(column)) {
            (Cell::Plain(key), _) => self.layout.find(StatePart::Cell(column, key)),
            (Cell::OfId(holder), Some(Domain::Id(kind))) => self.entry_of(holder, column, kind),
            (Cell::OfId(_), _) => None,
        }
    }

    fn read_cell(&mut self, column: Column, cell: Cell) -> Polynomial {
        if let Some(variable) = self.variable_of(column, cell) {
            return self.current(variable);
        }
        match (cell, self.variable_of(column, Cell::OfId(Holder::Followed(0)))) {
            // The model knows no more of a loose id's entry than its range.
            (Cell::OfId(Holder::Loose(identity)), Some(like)) => {
                let depends = self.step.within_aggregates;
                self.terms.choose_like(Origin::ReceivedEntry { like, identity }, like, depends).into()
            }
            _ => self.ill_typed(Polynomial::default()),
        }
    }

    pub(super) fn read(&mut self, column: Column, cells: &Cells) -> Polynomial {
        let Some(((_, last), others)) = cells.split_last() else {
            return self.ill_typed(Polynomial::default());
        };
        let mut value = self.read_cell(column, *last);
        for (when, cell) in others.iter().rev() {
            let then = self.read_cell(column, *cell);
            value = self.terms.choice(when, &then, &value);
        }
        value
    }

    fn add_to_cell(&mut self, column: Column, cell: Cell, gain: &Polynomial) {
        match cell {
            Cell::OfId(holder) => match (holder, self.domain_of(column)) {
                (Holder::Followed(_) | Holder::Received(_), Some(Domain::Id(kind))) => {
                    self.add_to_id(holder, kind, column, gain)
                }
                _ => self.ill_typed(()),
            },
            Cell::Plain(_) => {
                self.variable_of(column, cell).into_iter().for_each(|variable| self.add_to(variable, gain))
            }
        }
    }

    /// Credits or debits an amount. The last entry gets what the others leave, so the shares add up by their form.
    pub(super) fn post(&mut self, place: PlaceId, cells: &Cells, amount: &Polynomial, is_credit: bool) {
        let path = self.path();
        let gated = self.terms.only_if(&path, amount);
        let mut shares = Vec::new();
        for (position, (when, cell)) in cells.iter().enumerate() {
            if !self.spend(0) {
                return;
            }
            let share = if position + 1 == cells.len() {
                &gated - &Polynomial::weighted_sum(std::iter::repeat(&Int::ONE).zip(&shares))
            } else {
                self.terms.only_if(when, &gated)
            };
            self.add_to_cell(Column::Value(place), *cell, &if is_credit { share.clone() } else { -&share });
            self.add_to_cell(
                if is_credit { Column::Inflow(place) } else { Column::Outflow(place) },
                *cell,
                &share,
            );
            shares.push(share);
        }
    }

    pub(super) fn set(&mut self, column: Column, cells: &Cells, value: &Polynomial) {
        let path = self.path();
        for (when, cell) in cells {
            if self.variable_of(column, *cell).is_some() {
                let before = self.read_cell(column, *cell);
                let after = self.terms.choice(&Formula::all([path.clone(), when.clone()]), value, &before);
                self.add_to_cell(column, *cell, &(&after - &before));
            }
        }
    }

    /// The sum of a column over all keys. For a kind of id, it is measured from the first values.
    pub(super) fn column_total(&mut self, column: Column) -> Polynomial {
        let domain = self.domain_of(column);
        let variables =
            self.keys_of(domain).into_iter().map(|key| self.layout.find(StatePart::Cell(column, key)));
        let variables: Option<Vec<Var>> = match (domain, variables.collect::<Option<Vec<_>>>()) {
            (Some(Domain::Id(kind)), Some(followed)) => {
                self.layout.find(StatePart::Total(followed[0], kind)).map(|total| vec![total])
            }
            (_, variables) => variables,
        };
        let Some(variables) = variables else { return self.ill_typed(Polynomial::default()) };
        let sum =
            Polynomial::new(variables.into_iter().map(|variable| (variable, 1.into())).collect(), 0.into());
        sum.substitute(|variable| self.step.values.get(&variable))
    }

    pub(super) fn member_cells(&mut self, register: RegisterId, value: Symbol) -> Cells {
        self.cells(Some(self.contract[register].members), Some(value))
    }
}

impl Builder<'_> {
    /// A new variable for a parameter or field that is no record.
    pub(super) fn input(&mut self, name: String, ty: &Type, depends: Dependence) -> Var {
        let bounds = range_of(self.contract, ty);
        if let (Some(low), Some(high)) = (&bounds.low, &bounds.high)
            && high < low
        {
            self.give_up(format!("no value lies in the range of `{name}`"));
        }
        match ty {
            Type::Id(_) => {
                self.terms.choose(Origin::Identity { name }, bounds, depends.with(Dependence::FIXED_ID))
            }
            _ => self.terms.choose(Origin::Input { name, ty: ty.clone() }, bounds, depends),
        }
    }

    /// A new variable that counts such steps.
    pub(super) fn any_number(&mut self, name: String, step: &Number) -> Var {
        let numeric =
            Numeric { measure: Measure::Int, step: step.clone(), low: None, high: None, exact: false };
        self.input(name, &Type::Number(numeric), self.step.within_aggregates)
    }

    /// The value of an input. An id gets entries of its own unless it is `loose`.
    pub(super) fn symbol_of_input(&mut self, input: Var, ty: &Type, loose: bool) -> Symbol {
        match ty {
            Type::Id(_) if loose || !self.spend(0) => Symbol::Id(vec![(Formula::TRUE, Holder::Loose(input))]),
            Type::Id(kind) => Symbol::Id(vec![(Formula::TRUE, Holder::Received(self.receive(*kind, input)))]),
            _ => Symbol::of(input.into(), ty, |flag| self.terms.is_set(flag)),
        }
    }

    pub(super) fn field_inputs(&mut self, name: &str, fields: &[Field], depends: Dependence) -> Vec<Var> {
        fields.iter().map(|field| self.input(format!("{name}.{}", field.name), &field.ty, depends)).collect()
    }

    pub(super) fn record_of_inputs(&mut self, inputs: &[Var], fields: &[Field], loose: bool) -> Symbol {
        let each =
            inputs.iter().zip(fields).map(|(input, field)| self.symbol_of_input(*input, &field.ty, loose));
        Symbol::Record(each.collect())
    }

    /// What a variable of this type holds for the value.
    pub(super) fn term_of(&mut self, value: &Symbol, ty: &Type) -> Polynomial {
        match (value, ty) {
            (Symbol::Number(number), Type::Number(numeric)) => self.terms.steps(number, &numeric.step),
            (Symbol::Bool(formula), _) => self.terms.indicator(formula),
            (Symbol::Variant(position), _) => position.clone(),
            _ => self.ill_typed(Polynomial::default()),
        }
    }

    pub(super) fn either(&mut self, condition: &Formula, then: Symbol, otherwise: Symbol) -> Symbol {
        let both = |a: &Formula, b: Formula| Formula::all([a.clone(), b]);
        match (then, otherwise) {
            (Symbol::Number(a), Symbol::Number(b)) => {
                Symbol::Number(self.terms.combine(&a, &b, |terms, a, b| terms.choice(condition, a, b)))
            }
            (Symbol::Variant(a), Symbol::Variant(b)) => Symbol::Variant(self.terms.choice(condition, &a, &b)),
            (Symbol::Bool(a), Symbol::Bool(b)) => {
                let condition = self.terms.named(condition.clone());
                Symbol::Bool(Formula::all([condition.implies(a), condition.negated().implies(b)]))
            }
            (Symbol::Id(a), Symbol::Id(b)) => {
                let condition = self.terms.named(condition.clone());
                let a = a.into_iter().map(|(when, holder)| (both(&condition, when), holder));
                let b = b.into_iter().map(|(when, holder)| (both(&condition.negated(), when), holder));
                let holders: Vec<_> = a.chain(b).collect();
                self.spend(holders.len());
                Symbol::Id(holders)
            }
            (Symbol::Record(a), Symbol::Record(b)) => Symbol::Record(
                a.iter().zip(&*b).map(|(a, b)| self.either(condition, a.clone(), b.clone())).collect(),
            ),
            _ => {
                self.give_up("a choice between two lists has no model".into());
                Symbol::UNBOUND
            }
        }
    }
}
