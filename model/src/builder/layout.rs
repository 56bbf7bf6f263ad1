//! The variables of the state: first what the contract stores, then the terms that are derived from it.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{
    Aggregate, Collection, Domain, Expr, ExprKind, Fold, JoinId, KindId, PlaceId, RegisterId,
};
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Int, Polynomial, Var};
use rustc_hash::FxHashSet;

use super::state::{Builder, Kind, Layout, Values};
use super::symbol::{Holder, Symbol, range_of};
use crate::formula::Formula;
use crate::interval::Interval;
use crate::terms::Fraction;
use crate::variable::{Column, Dependence, Key, Origin, StatePart, in_steps, kinds_of_entries};

impl Layout {
    /// `None` for what nothing reads.
    pub fn find(&self, stored: StatePart) -> Option<Var> {
        self.index.get(&stored).copied()
    }
}

impl<'c> Builder<'c> {
    pub(super) fn store(&mut self, stored: StatePart, bounds: Interval) -> Var {
        let is_fixed = matches!(stored, StatePart::Cell(_, Key::Id(_, 0)));
        let depends = if is_fixed { Dependence::FIXED_ID } else { Dependence::NONE };
        let variable = self.terms.choose(Origin::Stored(stored), bounds, depends);
        self.layout.index.insert(stored, variable);
        variable
    }

    pub(super) fn keys_of(&self, domain: Option<Domain>) -> Vec<Key> {
        match domain {
            None => vec![Key::None],
            Some(Domain::Enum(id)) => (0..self.contract[id].variants.len()).map(Key::Variant).collect(),
            Some(Domain::Id(kind)) => (0..self.followed_ids).map(|id| Key::Id(kind, id)).collect(),
        }
    }

    pub(super) fn lay_out_stored(&mut self) {
        let contract = self.contract;
        self.layout.kinds.resize_with(contract.id_kinds.len(), Kind::default);
        self.layout.has_holders = contract.registers.iter().any(|register| register.holds_one);
        let (mut read_registers, mut sums) = (FxHashSet::default(), Vec::new());
        for owner in contract.owners() {
            contract.visit_expressions(owner, &mut |expression| match &expression.kind {
                ExprKind::Now => self.layout.reads_now = true,
                ExprKind::Sender => self.layout.reads_sender = true,
                ExprKind::Member { register, .. }
                | ExprKind::CountRegister(register)
                | ExprKind::Held { register, .. } => {
                    read_registers.insert(*register);
                }
                ExprKind::Aggregate(aggregate) => {
                    if let (Fold::Sum, Collection::Ids(kind)) = (aggregate.fold, aggregate.over) {
                        sums.push((expression, &**aggregate, kind));
                    }
                }
                _ => {}
            });
        }
        (0..contract.places.len()).for_each(|place| self.lay_out_place(PlaceId(place)));
        for (id, register) in contract.registers.iter().enumerate().map(|(id, each)| (RegisterId(id), each)) {
            if register.capacity.is_some() || read_registers.contains(&id) {
                self.lay_out_column(
                    Column::Member(id),
                    Some(register.members),
                    Interval::between(0, 1),
                    Int::ZERO,
                );
            }
        }
        for (join, declared) in contract.joins.iter().enumerate() {
            for position in 0..declared.events.len() {
                self.store(StatePart::Remembers(JoinId(join), position), Interval::between(0, 1));
            }
        }
        sums.into_iter()
            .for_each(|(expression, aggregate, kind)| self.lay_out_sum(expression, aggregate, kind));
    }

    fn lay_out_place(&mut self, id: PlaceId) {
        let place = &self.contract[id];
        self.at = place.heading.name_span;
        let first = self.constant_in_steps(place.first.at(None), id);
        self.lay_out_column(Column::Value(id), place.key, range_of(self.contract, &place.ty), first);
        for (column, is_read) in
            [(Column::Inflow(id), place.inflow_is_read), (Column::Outflow(id), place.outflow_is_read)]
        {
            if is_read {
                self.lay_out_column(column, place.key, Interval::at_least(0), Int::ZERO);
            }
        }
    }

    pub(super) fn constant_in_steps(&mut self, value: &Value, place: PlaceId) -> Int {
        in_steps(value, &self.contract[place].ty).unwrap_or_else(|| self.ill_typed(Int::ZERO))
    }

    fn lay_out_column(&mut self, column: Column, domain: Option<Domain>, bounds: Interval, first: Int) {
        let keys = self.keys_of(domain).into_iter();
        let variables: Vec<Var> =
            keys.map(|key| self.store(StatePart::Cell(column, key), bounds.clone())).collect();
        self.spend(variables.len());
        if let Some(Domain::Id(kind)) = domain {
            let never_below = bounds.low.as_ref() == Some(&first);
            let total = match column {
                Column::Member(register) if self.contract[register].holds_one => bounds,
                _ if never_below => Interval::at_least(0),
                _ => Interval::default(),
            };
            self.store(StatePart::Total(variables[0], kind), total);
            self.layout.kinds[kind.0].stored.push((variables[0], column));
        }
    }

    /// The term adds nothing for an untouched id, so its sum is the same combination of its variables' totals.
    fn lay_out_sum(&mut self, expression: &'c Expr, aggregate: &'c Aggregate, kind: KindId) {
        let before = self.terms.variables.len();
        self.step.locals.clear();
        self.bind(aggregate.binder, Symbol::Id(vec![(Formula::TRUE, Holder::Followed(0))]));
        let (term, _) = self.apart_from_faults(|builder| builder.summand(aggregate));
        let mut entries = term.numerator.terms().to_vec();
        for (factors, weight) in term.numerator.products() {
            let name = self.terms.name(Polynomial::of_monomials([(factors.clone(), Int::ONE)]));
            entries.extend(name.variables().map(|name| (name, weight.clone())));
        }
        for derived in (before..self.terms.variables.len()).map(Var) {
            self.store(StatePart::Total(derived, kind), Interval::default());
            self.layout.kinds[kind.0].summed.push(derived);
        }
        let total = |(entry, weight): &(Var, Int)| {
            Some((self.layout.find(StatePart::Total(*entry, kind))?, weight.clone()))
        };
        let totals: Option<Vec<_>> = entries.iter().map(total).collect();
        let Some(totals) = totals.filter(|_| term.denominator.as_number().is_some()) else {
            return self.give_up("the term of this sum divides by a value that is not constant".into());
        };
        let sum = Fraction { numerator: Polynomial::new(totals, Int::ZERO), denominator: term.denominator };
        self.layout.sums.insert(expression.span, sum);
    }

    /// Every variable so far becomes a part of the state, and every fact a given.
    pub(super) fn close_state(&mut self) {
        self.layout.size = self.terms.variables.len();
        self.translation.model.months = self.terms.months();
        self.terms.live.clear();
        self.translation.state = self.terms.variables.clone();
        self.translation.model.givens = self.terms.facts.drain(..).map(|fact| fact.clause).collect();
        for (derived, variable) in self.terms.variables.iter().enumerate() {
            if let Origin::Defined(definition) = &variable.origin {
                definition
                    .variables()
                    .for_each(|read| self.layout.readers.entry(read).or_default().push(Var(derived)));
            }
        }
        for (variable, kind) in kinds_of_entries(&self.translation.state) {
            if matches!(self.translation.state[variable.0].origin, Origin::Defined(_)) {
                self.layout.kinds[kind.0].derived.push(variable);
            }
        }
    }

    /// Brings the state's derived terms up to date with `values`.
    pub(super) fn derive(&mut self, values: &mut Values) {
        let readers =
            |layout: &Layout, variable: &Var| layout.readers.get(variable).cloned().unwrap_or_default();
        let mut stale: BTreeSet<Var> =
            values.keys().flat_map(|written| readers(&self.layout, written)).collect();
        while let Some(derived) = stale.pop_first() {
            self.rederive(&[derived], values);
            stale.extend(readers(&self.layout, &derived));
        }
    }

    /// Works out each of the derived terms again, in order, from `values`.
    pub(super) fn rederive(&mut self, derived: &[Var], values: &mut Values) {
        for variable in derived {
            if let Origin::Defined(definition) = self.terms.variables[variable.0].origin.clone() {
                let value = self.terms.redefine(&definition, &|read| values.get(&read));
                values.insert(*variable, value);
            }
        }
    }
}
