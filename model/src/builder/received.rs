//! The ids that a step receives. Any of them may be the fixed id, or the same as another.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::KindId;
use proof_manifest_kernel::{Polynomial, ReceivedId, Var};

use super::state::{Builder, Receipt, Values};
use super::symbol::Holder;
use crate::formula::Formula;
use crate::variable::{Column, Dependence, Key, Origin, StatePart};

impl Builder<'_> {
    pub(super) fn identity(&self, holder: Holder) -> Polynomial {
        match holder {
            Holder::Followed(id) => Polynomial::number(id),
            Holder::Received(received_id) => self.step.received_ids[received_id].identity.into(),
            Holder::Loose(identity) => identity.into(),
        }
    }

    /// The variable for an id's entry, unless the id is loose or nothing reads the column.
    pub(super) fn entry_of(&self, holder: Holder, column: Column, kind: KindId) -> Option<Var> {
        let followed = |id| self.layout.find(StatePart::Cell(column, Key::Id(kind, id)));
        match holder {
            Holder::Followed(id) => followed(id),
            Holder::Received(received_id) => {
                self.step.received_ids[received_id].own.get(&followed(0)?).copied()
            }
            Holder::Loose(_) => None,
        }
    }

    /// All ids of the kind whose entries the step keeps.
    pub(super) fn holders(&self, kind: KindId) -> Vec<Holder> {
        let received_ids =
            self.step.received_ids.iter().enumerate().filter(|(_, received_id)| received_id.kind == kind);
        (0..self.followed_ids)
            .map(Holder::Followed)
            .chain(received_ids.map(|(received_id, _)| Holder::Received(received_id)))
            .collect()
    }

    pub(super) fn is_same(&mut self, identity: &Polynomial, other: Holder) -> Formula {
        // Always the later id first, so that each pair has one name.
        let other = self.identity(other);
        let same = self.terms.equal(identity.max(&other), identity.min(&other));
        self.terms.named(same)
    }

    /// Gives an id entries of its own, which agree with those of any id that it turns out to be.
    pub(super) fn receive(&mut self, kind: KindId, identity: Var) -> usize {
        let others: Vec<_> = self
            .holders(kind)
            .into_iter()
            .map(|other| (other, self.is_same(&identity.into(), other)))
            .collect();
        let (mut own, mut entries) = (BTreeMap::new(), Values::new());
        for (like, column) in self.layout.kinds[kind.0].stored.clone() {
            let origin = Origin::ReceivedEntry { like, identity };
            let at_start = self.terms.choose_like(origin.clone(), like, Dependence::NONE);
            let is_written = self.step.values.contains_key(&like);
            let now =
                if is_written { self.terms.choose_like(origin, like, Dependence::NONE) } else { at_start };
            for (other, same) in &others {
                let Some(theirs) = self.entry_of(*other, column, kind) else { continue };
                let mut agree = self.terms.equal(&at_start.into(), &theirs.into());
                if is_written {
                    agree = Formula::all([agree, self.terms.equal(&now.into(), &self.current(theirs))]);
                }
                self.terms.assume(&same.implies(agree));
            }
            if is_written {
                self.step.values.insert(at_start, now.into());
            }
            own.insert(like, at_start);
            entries.insert(like, at_start.into());
        }
        self.rederive(&self.layout.kinds[kind.0].derived.clone(), &mut entries);

        let is_fixed = self.terms.literal(&others[0].1);
        let mut is_same = BTreeMap::new();
        for (other, same) in &others {
            if let Holder::Received(earlier) = other {
                is_same.insert(*earlier, self.terms.literal(same));
            }
        }
        self.step.received_ids.push(Receipt {
            kind,
            identity,
            own,
            for_kernel: ReceivedId { entries, is_fixed, is_same },
        });
        let received_id = self.step.received_ids.len() - 1;
        self.wait_for(Holder::Received(received_id), kind);
        received_id
    }

    /// Adds to an entry of an id, and so to every id that is the same, and to the totals.
    pub(super) fn add_to_id(&mut self, id: Holder, kind: KindId, column: Column, gain: &Polynomial) {
        let Some(fixed) = self.entry_of(Holder::Followed(0), column, kind) else { return };
        let before = self.summands(id, kind);
        for other in self.holders(kind) {
            let same = if other == id { Formula::TRUE } else { self.is_same(&self.identity(id), other) };
            let share = self.terms.only_if(&same, gain);
            if let Some(entry) = self.entry_of(other, column, kind) {
                self.add_to(entry, &share);
            }
        }
        let after = self.summands(id, kind);
        for entry in [fixed].into_iter().chain(self.layout.kinds[kind.0].summed.clone()) {
            if let Some(total) = self.layout.find(StatePart::Total(entry, kind)) {
                self.add_to(total, &(&after[&entry] - &before[&entry]));
            }
        }
    }

    /// What the id adds to each total, as things stand.
    fn summands(&mut self, id: Holder, kind: KindId) -> Values {
        let stored = self.layout.kinds[kind.0].stored.iter();
        let mut entries = stored
            .filter_map(|(fixed, column)| Some((*fixed, self.current(self.entry_of(id, *column, kind)?))))
            .collect();
        self.rederive(&self.layout.kinds[kind.0].summed.clone(), &mut entries);
        entries
    }
}
