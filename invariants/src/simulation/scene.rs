//! One turn of the interpreter as the model must see it: the real arguments, ids and elements of lists.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Contract, Field, Type};
use proof_manifest_dsl::trace::Call;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Clause, Int, List, Polynomial, Rule, Var};
use proof_manifest_model::{Origin, Translation, in_steps};
use proof_manifest_testkit::wander::{IDS, id};

use super::path::{Path, Views, differ};

/// Values by the names that the model gives its inputs.
type Inputs = BTreeMap<String, Int>;

pub struct Scene<'a> {
    translation: &'a Translation,
    turn: usize,
    views: &'a Views,
    fixed: usize,
    arguments: Inputs,
    /// The elements of each list, by the name of its length.
    lists: BTreeMap<String, Vec<Inputs>>,
}

fn name_of(origin: &Origin) -> Option<&String> {
    if let Origin::Input { name, .. } | Origin::Identity { name } = origin { Some(name) } else { None }
}

impl<'a> Scene<'a> {
    pub fn new(translation: &'a Translation, turn: usize, views: &'a Views, fixed: usize) -> Self {
        Self { translation, turn, views, fixed, arguments: Inputs::new(), lists: BTreeMap::new() }
    }

    pub fn add_call(&mut self, contract: &Contract, call: &Call) {
        self.arguments.insert("sender".into(), call.sender.into());
        for (Field { name, ty, .. }, value) in contract[call.event].parameters.iter().zip(&call.arguments) {
            if let (Type::List { record, .. }, Value::List(elements)) = (ty, value) {
                let each =
                    elements.iter().map(|each| self.inputs(contract, name, &Type::Record(*record), each));
                self.lists.insert(format!("count({name})"), each.collect());
                self.arguments.insert(format!("count({name})"), elements.len().into());
            } else {
                self.arguments.extend(self.inputs(contract, name, ty, value));
            }
        }
    }

    /// The fixed id has the identity 0, and each other its number and 1.
    fn inputs(&self, contract: &Contract, name: &str, ty: &Type, value: &Value) -> Inputs {
        if let (Type::Record(record), Value::Record(values)) = (ty, value) {
            let fields = contract[*record].fields.iter().zip(values.iter());
            let each = |(field, value): (&Field, _)| {
                self.inputs(contract, &format!("{name}.{}", field.name), &field.ty, value)
            };
            return fields.flat_map(each).collect();
        }
        let number = (0..IDS).find(|number| id(*number) == *value);
        let identity = number.map(|number| Int::from(if number == self.fixed { 0 } else { number + 1 }));
        [(name.into(), identity.or_else(|| in_steps(value, ty)).unwrap())].into()
    }

    /// Gives each of the inputs to the first variable from `first` on that has its name.
    fn fill(&self, path: &mut Path, first: usize, inputs: &Inputs) {
        let (turn, mut inputs) = (&self.translation.turns[self.turn], inputs.clone());
        let is_the_date = |variable: &Var| turn.date == Some((*variable).into());
        for variable in (first..self.translation.state.len() + turn.variables.len()).map(Var) {
            let name = name_of(path.origin(variable)).filter(|_| !is_the_date(&variable));
            let value = name.and_then(|name| inputs.remove(name));
            path.values.extend(value.map(|value| (variable, Polynomial::number(value))));
        }
    }

    pub fn first_path(&self) -> Path<'a> {
        let mut path = Path::new(self.translation, self.turn, &self.views[self.fixed]);
        self.fill(&mut path, self.translation.state.len(), &self.arguments);
        path
    }

    /// At a loop's head, the run holds its frame, and the next element is the list's own.
    pub fn arrive(&self, path: &mut Path, head: usize) {
        let (model, frame) = (&self.translation.model, &self.translation.model.loops[head].frame);
        path.values.retain(|held, _| model.is_state(*held) || frame.contains(held));
        for (carrier, _) in &self.translation.loops[head].carried {
            if let Origin::Carried(of) = path.origin(*carrier)
                && let Some(elements) = name_of(path.origin(*of)).and_then(|name| self.lists.get(name))
                && let Some(left) = path.number(*carrier).and_then(|left| usize::try_from(left).ok())
                && let Some(next) = elements.get(elements.len().wrapping_sub(left))
            {
                self.fill(path, frame.last().unwrap().0 + 1, next);
            }
        }
    }

    /// What the kernel takes for granted of received ids: each is a real id, and the rule knows which ids are one.
    pub fn fill_received_ids(&self, path: &mut Path, rule: &Rule) {
        let mut ids = Vec::<Polynomial>::new();
        for received_id in &rule.received_ids {
            let stored = received_id.entries.range(..Var(self.translation.state.len()));
            let mut number = None;
            for (entry, own) in
                stored.clone().filter_map(|(entry, own)| Some((entry, own.variables().next()?)))
            {
                if let Origin::ReceivedEntry { like, identity } = path.origin(own)
                    && like == entry
                    && let Some(identity) = path.number(*identity).and_then(|own| usize::try_from(own).ok())
                {
                    let view = &self.views[*number.insert(identity.checked_sub(1).unwrap_or(self.fixed))];
                    path.values.entry(own).or_insert(Polynomial::number(view[entry.0].clone()));
                }
            }
            let which = number.map_or_else(|| path.choice(IDS), Polynomial::number);
            for (choice, view) in self.views.iter().enumerate() {
                for (entry, own) in stored.clone() {
                    let is_another = differ(&which, &Polynomial::number(choice));
                    path.equate(own, &Polynomial::number(view[entry.0].clone()), &is_another);
                }
            }
            let others =
                received_id.is_same.iter().map(|(earlier, is_same)| (ids[*earlier].clone(), is_same));
            for (other, is_same) in others.chain([(Polynomial::number(self.fixed), &received_id.is_fixed)]) {
                let clause = differ(&which, &other).into_iter().chain([path.literal(is_same)]).collect();
                path.require(clause);
            }
            ids.push(which);
        }
    }

    /// Assumes some of the rule's clauses, with what the kernel takes for granted of its months and lists.
    pub fn assume(&self, path: &mut Path, rule: &Rule, clauses: &[Clause]) {
        self.assume_with_lists(path, rule, clauses, &Vec::from_iter(&rule.lists));
    }

    fn assume_with_lists(&self, path: &mut Path, rule: &Rule, clauses: &[Clause], lists: &[&List]) {
        lists.iter().for_each(|list| self.sum_up(path, rule, clauses, list));
        path.assume(clauses);
        path.keep_to_the_calendar(&rule.months);
    }

    /// The clauses hold with each real element as the sample, and each part has the count and sums of some of them.
    fn sum_up(&self, path: &mut Path, rule: &Rule, clauses: &[Clause], list: &List) {
        let length = list.parts[0].count.variables().next().unwrap();
        let elements = &self.lists[name_of(path.origin(length)).unwrap()];
        let first = *list.sample.first().unwrap();
        let is_inside = |other: &&List| {
            other.sample.first().is_some_and(|own| *own != first && list.sample.contains(own))
        };
        let inner = Vec::from_iter(rule.lists.iter().filter(is_inside));
        let mut summands = Vec::new();
        for element in elements {
            let own =
                path.values.extract_if(.., |variable, _| list.sample.contains(variable)).collect::<Vec<_>>();
            self.fill(path, first.0, element);
            self.assume_with_lists(path, rule, clauses, &inner);
            let monomials = list.parts.iter().flat_map(|part| part.sums.keys());
            let values =
                monomials.map(|of| (of, path.value(&Polynomial::of_monomials([(of.clone(), Int::ONE)]))));
            summands.push(BTreeMap::from_iter(values));
            path.values.retain(|variable, _| !list.sample.contains(variable));
            path.values.extend(own);
        }
        let all = (1 << elements.len()) - 1;
        for (position, part) in list.parts.iter().enumerate() {
            let chosen = if position == 0 { Polynomial::number(all) } else { path.choice(all) };
            for subset in 0..=all {
                let within = Vec::from_iter((0..elements.len()).filter(|element| subset >> element & 1 == 1));
                let is_another = differ(&chosen, &Polynomial::number(subset));
                path.equate(&part.count, &Polynomial::number(within.len()), &is_another);
                for (of, sum) in &part.sums {
                    let real =
                        within.iter().fold(Polynomial::default(), |real, each| &real + &summands[*each][of]);
                    path.equate(sum, &real, &is_another);
                }
            }
        }
    }
}
