//! The promises and claims of one version, in normal form.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, Due, Owner, PlaceKind, PromiseKind, SiteId, TimedWork};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::value::Number;

use super::footing::lateness;
use super::meaning::Reader;
use super::term::{Term, Terms};
use crate::opening::shape;

#[derive(Default)]
pub struct Catalogue {
    /// By `KIND/NAME`.
    pub bodies: BTreeMap<String, Claims>,
    /// By the id of their obligation.
    pub promises: BTreeMap<String, Promise>,
}

pub struct Claims {
    pub own: Vec<(SiteId, Term)>,
    /// The actions and functions with claims that it calls, by name, each with where a `do` stands.
    pub delegated: BTreeSet<(String, Option<Term>)>,
    /// Its own, or those of what it calls.
    pub has_any: bool,
}

pub struct Promise {
    pub condition: Term,
    pub is_possible: bool,
    pub is_enforced: bool,
    pub reads_old: bool,
}

pub fn catalogue(contract: &Contract, terms: &mut Terms) -> Catalogue {
    let mut writer =
        Writer { contract, terms, reaches: Reaches::new(contract), catalogue: Catalogue::default() };
    writer.add_state();
    contract.owners().for_each(|owner| writer.add_owner(owner));
    writer.catalogue
}

struct Writer<'a> {
    contract: &'a Contract,
    terms: &'a mut Terms,
    reaches: Reaches<'a>,
    catalogue: Catalogue,
}

impl Writer<'_> {
    fn add_bound(&mut self, id: String, condition: Term, is_enforced: bool) {
        let promise = Promise { condition, is_possible: false, is_enforced, reads_old: false };
        self.catalogue.promises.insert(id, promise);
    }

    fn add_state(&mut self) {
        let contract = self.contract;
        let refills = contract.timers.iter().filter_map(|timer| match (&timer.work, &timer.due) {
            (TimedWork::Refill(place), Due::Every { period, .. }) => Some((place.0, period)),
            _ => None,
        });
        let refills: BTreeMap<usize, _> = refills.collect();
        for (position, place) in contract.places.iter().enumerate() {
            let (name, shape) = (&place.heading.name, shape(contract, place));
            let mut at_most = |what: &str, limit: &Number| {
                let (level, limit) =
                    (self.terms.other(format!("{what} of {shape}"), []), self.terms.number(limit.clone()));
                self.terms.at_most(level, limit, false)
            };
            match &place.kind {
                PlaceKind::Account | PlaceKind::Variable => {}
                PlaceKind::Pool { capacity, enforced } => {
                    let (floor, capacity) = (
                        at_most("debt", &Number::ZERO),
                        capacity.as_ref().map(|limit| at_most("level", limit.at(None))),
                    );
                    self.add_bound(format!("pool-safety/{name}/floor"), floor, *enforced);
                    if let Some(capacity) = capacity {
                        self.add_bound(format!("pool-safety/{name}/capacity"), capacity, *enforced);
                    }
                }
                PlaceKind::Bucket { capacity, refill, enforced, .. } => {
                    let limits = vec![
                        at_most("level", capacity.at(None)),
                        at_most(&format!("refill {:?}", refills.get(&position)), refill.at(None)),
                    ];
                    let limits = self.terms.and(limits);
                    self.add_bound(format!("ceiling-safety/{name}"), limits, *enforced);
                }
            }
        }
        for register in &contract.registers {
            if let Some(capacity) = &register.capacity {
                let (count, capacity) =
                    (self.terms.other("members", []), self.terms.number(capacity.clone().into()));
                let limit = self.terms.at_most(count, capacity, false);
                self.add_bound(format!("pool-safety/{}", register.heading.name), limit, false);
            }
        }
    }

    fn footing(&mut self, lateness: Option<&usize>, path: impl Into<Vec<Term>>) -> Term {
        self.terms.other(format!("before {} writes", lateness.unwrap_or(&0)), path)
    }

    fn add_owner(&mut self, owner: Owner) {
        let (contract, name) = (self.contract, &self.contract.heading_of(owner).name);
        let positional = |count: usize| Vec::from_iter((0..count).map(|position| position.to_string()));
        let (kind, parameters) = match owner {
            Owner::Promise(id) => {
                let promise = &contract[id];
                let condition = Reader::new(contract, self.terms, &promise.locals, Vec::new())
                    .expression(&promise.condition);
                let property = if promise.kind == PromiseKind::Ceiling { "ceiling-safety" } else { "claims" };
                let (is_possible, is_enforced) = (promise.kind == PromiseKind::Possible, promise.enforced);
                let promise = Promise { condition, is_possible, is_enforced, reads_old: promise.reads_old };
                self.catalogue.promises.insert(format!("{property}/{name}"), promise);
                return;
            }
            Owner::Event(id) => {
                ("event", contract[id].parameters.iter().map(|field| field.name.clone()).collect())
            }
            Owner::Join(_) => ("join", Vec::new()),
            Owner::Schedule(_) => ("schedule", Vec::new()),
            Owner::Action(id) => ("action", positional(contract[id].parameters.len())),
            Owner::Function(id) => ("fn", positional(contract[id].parameters.len())),
        };
        let Some(body) = contract.body_of(owner) else { return };
        let parameters: Vec<Term> =
            parameters.iter().map(|name| self.terms.other(format!("parameter {name}"), [])).collect();
        let mut reader = Reader::new(contract, self.terms, &body.locals, parameters.clone());
        let (_, mut own) = match owner {
            Owner::Function(id) => reader.call(id, parameters),
            _ => (reader.body(body), reader.claims),
        };
        let (actions, lateness) = (reader.actions, lateness(&mut self.reaches, body));
        for (site, claim) in &mut own {
            let footing = self.footing(lateness.of_claims.get(site), []);
            *claim = self.terms.implies(footing, *claim);
        }
        let mut calls: Vec<(Owner, Option<Term>)> =
            contract.called_by(owner).into_iter().map(|callee| (callee, None)).collect();
        for (action, span, path) in actions {
            calls.push((Owner::Action(action), Some(self.footing(lateness.of_actions.get(&span), [path]))));
        }
        calls.retain(|(callee, _)| self.reaches.of(*callee).has_claims);
        let named = |(callee, footing)| (contract.heading_of(callee).name.clone(), footing);
        let (delegated, has_any) =
            (calls.into_iter().map(named).collect(), self.reaches.of(owner).has_claims);
        self.catalogue.bodies.insert(format!("{kind}/{name}"), Claims { own, delegated, has_any });
    }
}
