//! A few of a contract's declarations, with all that they refer to, as a contract of their own.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Contract, ExprKind, JoinId, Owner, PlaceId, RegisterId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::moment::Moment;

use super::references::{References, Table};

pub struct Excerpt {
    /// It has no source, and its spans are the whole's.
    pub contract: Contract,
    /// For each item of each table, its position in the whole. They ascend.
    origins: BTreeMap<Table, Vec<usize>>,
}

impl Excerpt {
    /// `refills` has the timer of each bucket. Parties and variants keep their positions.
    pub fn of(
        whole: &Contract,
        refills: &BTreeMap<usize, usize>,
        owners: impl Iterator<Item = Owner>,
    ) -> Self {
        let (mut origins, mut waiting) = (BTreeMap::<Table, Vec<usize>>::new(), vec![(Table::Enums, 0)]);
        owners
            .for_each(|mut owner| References(&mut |table, at| waiting.push((table, *at))).owner(&mut owner));
        let mut scratch = Contract::default();
        while let Some((table, at)) = waiting.pop() {
            let known = origins.entry(table).or_default();
            let Err(position) = known.binary_search(&at) else { continue };
            known.insert(position, at);
            waiting.extend(
                refills.get(&at).filter(|_| table == Table::Places).map(|timer| (Table::Timers, *timer)),
            );
            References(&mut |table, at| waiting.push((table, *at))).copy(whole, table, at, &mut scratch);
        }
        let mut contract =
            Contract { term: whole.term, parties: whole.parties.clone(), ..Contract::default() };
        let mut renumber = |table, at: &mut usize| *at = origins[&table].partition_point(|own| own < at);
        for (table, positions) in &origins {
            positions.iter().for_each(|at| References(&mut renumber).copy(whole, *table, *at, &mut contract));
        }
        forget_unread_totals(&mut contract);
        Self { contract, origins }
    }

    /// Where an item of the excerpt stands in the whole.
    pub fn origin(&self, table: Table, at: usize) -> usize {
        self.origins[&table][at]
    }

    /// A goal of the whole, if all that it is about stands in the excerpt.
    pub fn goal(&self, mut goal: Goal) -> Option<Goal> {
        let mut has_all = true;
        let mut renumber = |table, at: &mut usize| {
            let found = self.origins.get(&table).and_then(|own| own.binary_search(at).ok());
            (has_all, *at) = (has_all && found.is_some(), found.unwrap_or(0));
        };
        References(&mut renumber).goal(&mut goal);
        has_all.then_some(goal)
    }

    /// Its share of a moment of the whole.
    pub fn start(&self, whole: &Moment) -> State {
        let (contract, mut state) = (&self.contract, State::first(&self.contract));
        whole.date().into_iter().for_each(|day| state.open_on(contract, day));
        for own in 0..contract.places.len() {
            let place = PlaceId(self.origin(Table::Places, own));
            for key in whole.state.keys(place) {
                state.put(PlaceId(own), key.as_ref(), whole.state.cell(place, key.as_ref()).clone());
            }
        }
        for own in 0..contract.registers.len() {
            let members = whole.state.members(RegisterId(self.origin(Table::Registers, own)));
            members.into_iter().for_each(|member| state.append(RegisterId(own), member));
        }
        for (own, join) in contract.joins.iter().enumerate() {
            let is_remembered =
                |at: &usize| whole.state.remembers(JoinId(self.origin(Table::Joins, own)), *at);
            (0..join.events.len()).filter(is_remembered).for_each(|at| state.remember(JoinId(own), at));
        }
        state
    }
}

fn forget_unread_totals(contract: &mut Contract) {
    let mut is_read = vec![(false, false); contract.places.len()];
    for owner in contract.owners() {
        contract.visit_expressions(owner, &mut |expression| match &expression.kind {
            ExprKind::Inflow(entry) => is_read[entry.place.0].0 = true,
            ExprKind::Outflow(entry) => is_read[entry.place.0].1 = true,
            _ => {}
        });
    }
    for (place, is_read) in contract.places.iter_mut().zip(is_read) {
        (place.inflow_is_read, place.outflow_is_read) = is_read;
    }
}
