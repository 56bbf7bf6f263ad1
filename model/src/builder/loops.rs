//! A `for` over a list: a rule into the loop's head, one around it, and the rest of the step from there.
//!
//! The state keeps the values with which the step began until its last rule, so that promises and their lemmas
//! hold in a loop too. What the body writes is *carried* in variables of the loop's own. All that the step knew
//! before the loop is about variables that never change again, so it stays known.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Domain, Span, Statement, StatementKind};
use proof_manifest_kernel::{Entry, Int, ListPart, Loop, Polynomial, Total, Var};

use super::state::{Builder, Round, Values};
use super::symbol::Symbol;
use crate::formula::Formula;
use crate::terms::Fraction;
use crate::translation::LoopHead;
use crate::variable::{Column, Dependence, Origin, StatePart, Variable};

/// For each variable that a loop changes, the one that holds its value at the head.
type Carriers = BTreeMap<Var, Var>;

impl<'c> Builder<'c> {
    pub(super) fn loop_over(&mut self, position: usize, round: Round<'c>, span: Span) {
        let path = self.path();
        let mut list = self.step.lists[position].clone();
        self.name_sums(&mut list);
        self.step.lists[position] = list.clone();

        // A local that is carried passes through a variable that stands for nothing else.
        let stores =
            Vec::from_iter(round.carried.iter().map(|(_, step)| self.any_number("share".into(), step)));
        self.store_locals(round, &stores);
        let written = self.written_by(round.body).into_iter().chain(stores.iter().copied()).collect();
        let written = self.carriers(written);
        // The length and the sums are carried as what is left of them.
        let unvisited = self.carriers(list.sample.sums.values().copied().chain([list.length]).collect());
        let before: Values =
            written.iter().chain(&unvisited).map(|(of, carrier)| (*carrier, self.current(*of))).collect();
        let head = self.enter(&written, &before, &path, span);

        self.step.values.extend(written.iter().map(|(of, carrier)| (*of, Polynomial::from(*carrier))));
        self.tell_received_ids(0, &written);
        let left = Polynomial::from(unvisited[&list.length]);
        let part = |value: &dyn Fn(Var) -> Polynomial| ListPart {
            count: value(list.length),
            sums: list.sample.sums.iter().map(|(of, sum)| (of.clone(), value(*sum))).collect(),
        };
        self.add_part(position, part(&|whole| unvisited[&whole].into()));
        self.add_part(position, part(&|whole| &Polynomial::from(whole) - &unvisited[&whole].into()));

        let at_head = (
            self.terms.mark(),
            self.step.values.clone(),
            self.step.received_ids.clone(),
            self.step.lists.clone(),
        );
        let outer_path = std::mem::take(&mut self.step.path);
        self.terms.assume(&path);
        self.go_round(head, position, round, &stores, &written, &unvisited);
        self.terms.unwind(at_head.0);
        (self.step.values, self.step.received_ids, self.step.lists) = (at_head.1, at_head.2, at_head.3);
        (self.step.path, self.step.location) = (outer_path, Some(head));

        self.go_on_if(self.terms.is_set(&left).negated());
        for (of, carrier) in &written {
            let after = self.terms.choice(&path, &(*carrier).into(), &before[carrier]);
            self.step.values.insert(*of, after);
        }
    }

    fn store_locals(&mut self, round: Round, stores: &[Var]) {
        for ((local, step), store) in round.carried.iter().zip(stores) {
            let value = self.number_in(self.step.locals[local.0].clone());
            self.step.values.insert(*store, self.terms.steps(&value, step));
        }
    }

    fn carriers(&mut self, variables: BTreeSet<Var>) -> Carriers {
        let each = variables.into_iter().map(|of| {
            let like = self.terms.variables[of.0].clone();
            let origin = match like.origin {
                Origin::ListSum { of, list, .. } => Origin::ListSum { of, list, unvisited: true },
                _ => Origin::Carried(of),
            };
            (of, self.terms.push(Variable { origin, ..like }))
        });
        each.collect()
    }

    /// Ends the rule in progress at a new loop's head.
    fn enter(&mut self, written: &Carriers, before: &Values, path: &Formula, span: Span) -> usize {
        let head = self.translation.model.loops.len();
        self.emit(Some(head), before, Vec::new());
        self.step.location = Some(head);
        before.keys().for_each(|carrier| self.terms.state_range(*carrier));

        let frame: Vec<Var> = self.terms.live.clone();
        let follows_fixed =
            |variable: &&Var| self.terms.variables[variable.0].depends.touches(Dependence::FIXED_ID);
        let mut entries: BTreeMap<Var, Entry> = frame
            .iter()
            .filter(follows_fixed)
            .map(|variable| (*variable, Entry { kind: 0, total: None }))
            .collect();
        for (of, carrier) in written {
            if let Some(entry) = self.translation.model.entries.get(of) {
                let total = entry.total.as_ref().and_then(|total| {
                    Some(Total { variable: *written.get(&total.variable)?, first: total.first.clone() })
                });
                entries.insert(*carrier, Entry { kind: entry.kind, total });
            }
        }
        self.translation.model.loops.push(Loop { frame, entries });
        let path = (*path != Formula::TRUE).then(|| self.terms.literal(path));
        let carried = before.iter().map(|(carrier, value)| (*carrier, value.clone())).collect();
        self.translation.loops.push(LoopHead { turn: self.translation.turns.len(), span, path, carried });
        head
    }

    /// Tells the kernel what the fixed id's carried entries are for the received ids, from this one on.
    fn tell_received_ids(&mut self, first: usize, written: &Carriers) {
        for received_id in first..self.step.received_ids.len() {
            let own = self.step.received_ids[received_id].own.iter();
            let at_head: Vec<_> =
                own.filter_map(|(fixed, own)| Some((*written.get(fixed)?, self.current(*own)))).collect();
            self.step.received_ids[received_id].for_kernel.entries.extend(at_head);
        }
    }

    fn go_round(
        &mut self,
        head: usize,
        position: usize,
        round: Round<'c>,
        stores: &[Var],
        written: &Carriers,
        unvisited: &Carriers,
    ) {
        let (at_head, list) = (self.step.values.clone(), self.step.lists[position].clone());
        let (first_own, received_ids, reached) =
            (Var(self.terms.variables.len()), self.step.received_ids.len(), self.step.reached.len());
        let fields = &self.contract[list.record].fields;
        let inputs = self.field_inputs(&list.name, fields, Dependence::NONE);
        let element = self.say_of_another(&list.sample, &inputs);
        self.step.locals[round.binder.0] = self.record_of_inputs(&inputs, fields, false);
        self.tell_received_ids(received_ids, written);

        let left = Polynomial::from(unvisited[&list.length]).plus(-1);
        let rests = list.sample.sums.iter().map(|(of, sum)| {
            let own = self
                .terms
                .replaced(&Polynomial::of_monomials([(of.clone(), Int::ONE)]), &|read| element.get(&read));
            (of.clone(), &Polynomial::from(unvisited[sum]) - &own)
        });
        let rests: BTreeMap<_, _> = rests.collect();
        self.add_part(position, ListPart { count: left.clone(), sums: rests.clone() });
        for ((local, step), store) in round.carried.iter().zip(stores) {
            self.step.locals[local.0] = Symbol::Number(Fraction::of_steps(&self.current(*store), step));
        }
        self.statements(round.body);
        self.store_locals(round, stores);

        let is_lost = |(variable, value): (&Var, &Polynomial)| {
            *variable < first_own && !written.contains_key(variable) && at_head.get(variable) != Some(value)
        };
        if self.step.values.iter().any(is_lost) {
            self.give_up("the loop writes what it does not carry, which is a fault in this tool".into());
        }
        let mut next: Values = written.iter().map(|(of, carrier)| (*carrier, self.current(*of))).collect();
        next.extend(rests.into_iter().map(|(of, rest)| (unvisited[&list.sample.sums[&of]], rest)));
        next.insert(unvisited[&list.length], left);
        self.settle_reached(reached);
        self.emit(Some(head), &next, Vec::new());
    }

    /// Every variable that the statements may write, also through actions.
    fn written_by(&mut self, body: &'c [Statement]) -> BTreeSet<Var> {
        let (mut columns, mut actions, mut blocks) = (BTreeSet::new(), BTreeSet::new(), vec![body]);
        while let Some(block) = blocks.pop() {
            for statement in block {
                statement.visit(&mut |statement| {
                    let places = statement.written().map(|entry| entry.place);
                    columns.extend(places.flat_map(|place| {
                        [Column::Value(place), Column::Inflow(place), Column::Outflow(place)]
                    }));
                    match statement.kind {
                        StatementKind::Append { register, .. } => columns.extend([Column::Member(register)]),
                        StatementKind::Clear(_) => self.give_up(
                            "a loop over a list that changes the id in a variable has no model".into(),
                        ),
                        StatementKind::Do { action, .. } if actions.insert(action) => {
                            blocks.push(&self.contract[action].body.statements)
                        }
                        _ => {}
                    }
                });
            }
        }
        let mut variables = BTreeSet::new();
        for column in columns {
            let domain = self.domain_of(column);
            let cells: Vec<Var> = self
                .keys_of(domain)
                .into_iter()
                .filter_map(|key| self.layout.find(StatePart::Cell(column, key)))
                .collect();
            if let (Some(Domain::Id(kind)), Some(fixed)) = (domain, cells.first()) {
                let summed = self.layout.kinds[kind.0].summed.iter().chain([fixed]);
                variables.extend(summed.filter_map(|entry| self.layout.find(StatePart::Total(*entry, kind))));
                variables.extend(
                    self.holders(kind).into_iter().filter_map(|holder| self.entry_of(holder, column, kind)),
                );
            }
            variables.extend(cells);
        }
        variables
    }
}
