//! The ids that a step works with though nobody sent them: the one in a variable, and that of a rolling bucket's day.
//! It receives each as it begins, like a parameter.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{
    Domain, ExprKind, KindId, Owner, RegisterId, SiteId, StatementKind, Type,
};
use proof_manifest_dsl::obligation::owners_reached;
use proof_manifest_kernel::Polynomial;

use super::cells::Cell;
use super::state::Builder;
use super::symbol::{Holder, Symbol};
use crate::formula::Formula;
use crate::variable::{Column, Dependence};

impl Builder<'_> {
    pub(super) fn receive_implicit_ids(&mut self, step: impl Iterator<Item = Owner>) {
        let contract = self.contract;
        if self.clock.for_each_id.is_empty() && !self.layout.has_holders {
            return;
        }
        let (mut registers, mut days) = (BTreeSet::new(), None);
        for owner in step.flat_map(|owner| owners_reached(contract, owner)) {
            contract.visit_statements(owner, &mut |statement| {
                if let StatementKind::Clear(register) = statement.kind {
                    registers.insert(register);
                }
            });
            contract.visit_expressions(owner, &mut |expression| match expression.kind {
                ExprKind::Held { register, .. } => _ = registers.insert(register),
                ExprKind::Today(kind) => days = Some(kind),
                _ => _ = self.terms.work.spend(1),
            });
        }
        self.step.today = days.map(|kind| self.receive_any("day".into(), kind));
        registers.into_iter().for_each(|register| _ = self.receive_held(register));
    }

    fn receive_any(&mut self, name: String, kind: KindId) -> usize {
        let identity = self.input(name, &Type::Id(kind), Dependence::NONE);
        self.receive(kind, identity)
    }

    /// It is a member if there is one, and no other id is.
    fn receive_held(&mut self, register: RegisterId) -> Option<()> {
        let (Domain::Id(kind), column) = (self.contract[register].members, Column::Member(register)) else {
            return None;
        };
        self.entry_of(Holder::Followed(0), column, kind)?;
        let others = self.holders(kind);
        let held = Holder::Received(self.receive_any(self.contract[register].heading.name.clone(), kind));
        let count = self.column_total(column);
        self.terms.assume(&self.terms.equal(&self.entry_of(held, column, kind)?.into(), &count));
        for other in others {
            let is_held = self.is_same(&self.identity(held), other);
            self.terms
                .assume(&self.terms.is_set(&self.entry_of(other, column, kind)?.into()).implies(is_held));
        }
        Some(())
    }

    /// Whatever id a variable holds during a step is one of these.
    fn candidates(&self, register: RegisterId) -> Vec<Holder> {
        let Domain::Id(kind) = self.contract[register].members else { return Vec::new() };
        self.holders(kind).split_off(self.followed_ids)
    }

    /// The first candidate that is a member, or else the last.
    pub(super) fn held(&mut self, register: RegisterId, site: SiteId) -> Symbol {
        let count = self.column_total(Column::Member(register));
        self.check(site, self.terms.is_set(&count));
        let each =
            self.candidates(register).into_iter().rev().map(|id| (id, Symbol::Id(vec![(Formula::TRUE, id)])));
        let chosen = each.reduce(|(_, otherwise), (id, then)| {
            let flag = self.read(Column::Member(register), &vec![(Formula::TRUE, Cell::OfId(id))]);
            (id, self.either(&self.terms.is_set(&flag), then, otherwise))
        });
        chosen.map_or_else(|| self.ill_typed(Symbol::UNBOUND), |(_, id)| id)
    }

    pub(super) fn clear(&mut self, register: RegisterId) {
        for id in self.candidates(register) {
            self.set(
                Column::Member(register),
                &vec![(Formula::TRUE, Cell::OfId(id))],
                &Polynomial::default(),
            );
        }
    }
}
