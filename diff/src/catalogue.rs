//! Each declaration of one version, by name, with what it means and how it is written.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proof_manifest_dsl::contract::{
    Body, ByKey, Calendar, Contract, Due, Field, Heading, Measure, Owner, Ownership, PlaceKind, PromiseKind,
    SiteId, Span, StatementKind, TimedWork, Type,
};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::walk::Stored;
use proof_manifest_dsl::{show, tokens_of};
use proof_manifest_seal::hash::sha256;

use crate::form::{Form, Forms};
use crate::ids::{name_in, owner_id, stored_id};
use crate::influence::is_step;
use crate::lateness::lateness;
use crate::lines;
use crate::meaning::Normaliser;
use crate::payments::{Payments, without_claims};
use crate::routes::{Route, Routes};
use proof_manifest_ledger::handover::shape;

#[derive(Default)]
pub struct Catalogue {
    /// By `KIND/NAME`.
    pub declarations: BTreeMap<String, Declaration>,
    /// By the id of their obligation.
    pub promises: BTreeMap<String, Promise>,
    /// Both, by the offset at which each ends in the source.
    pub written: BTreeMap<usize, Written>,
}

pub struct Written {
    pub id: String,
    pub title: String,
    pub start: usize,
}

pub struct Declaration {
    /// `the event invoice`.
    pub title: String,
    pub meaning: Form,
    pub legal_name: Option<String>,
    pub text: String,
    /// The lines of a body, its head first, or else all of it.
    pub parts: Vec<String>,
    pub conduct: Option<Conduct>,
}

/// What a reader asks first about a body.
pub struct Conduct {
    pub senders: BTreeSet<String>,
    /// An event's parameters, with their ranges.
    pub inputs: String,
    pub guard: Form,
    /// Those of a step, with the actions that it runs.
    pub routes: Rc<BTreeSet<Route>>,
    /// Likewise the ids of the variables, buckets and registers that it writes.
    pub writes: BTreeSet<String>,
    /// The part that decides payments, with what sets it off.
    pub payments: Option<Form>,
    /// Its meaning as long as its claims hold.
    pub behaviour: Form,
    /// The same, apart from its head and its outermost guards.
    pub effect: Form,
    pub claims: Vec<(SiteId, Form)>,
    /// The actions and functions with claims that it calls, by id, each with where a `do` stands.
    pub delegated: BTreeSet<(String, Option<Form>)>,
    /// Its own, or those of what it calls.
    pub has_claims: bool,
}

pub struct Promise {
    pub title: String,
    pub condition: Form,
    /// A `possible` claim is no version of an invariant.
    pub is_possible: bool,
    pub is_enforced: bool,
    /// With `old`, it is judged only after a step.
    pub reads_old: bool,
    /// The id of the bucket, if it is one's allowance.
    pub bucket: Option<String>,
    pub text: String,
}

pub fn catalogue(contract: &Contract, forms: &mut Forms) -> Catalogue {
    let (reaches, routes, payments) = (Reaches::new(contract), Routes::new(contract), Payments::of(contract));
    let mut writer = Writer { contract, forms, reaches, routes, payments, catalogue: Catalogue::default() };
    writer.add_vocabulary();
    writer.add_state();
    contract.owners().for_each(|owner| writer.add_owner(owner));
    writer.catalogue
}

struct Writer<'a> {
    contract: &'a Contract,
    forms: &'a mut Forms,
    reaches: Reaches<'a>,
    routes: Routes<'a>,
    payments: Payments<'a>,
    catalogue: Catalogue,
}

impl Writer<'_> {
    fn tokens(&self, span: Span) -> String {
        tokens_of(&self.contract.source, span)
    }

    fn add(&mut self, kind: &str, heading: &Heading, facts: String, body: Option<Form>) -> &mut Declaration {
        let (id, title) = (format!("{kind}/{}", heading.name), format!("the {kind} {}", heading.name));
        self.note_where(&id, &title, heading);
        let text = self.tokens(heading.span);
        let declaration = Declaration {
            title,
            meaning: self.forms.other(facts, Vec::from_iter(body)),
            legal_name: None,
            parts: vec![text.clone()],
            text,
            conduct: None,
        };
        self.catalogue.declarations.entry(id).insert_entry(declaration).into_mut()
    }

    /// What a declaration brings with it does not take its place.
    fn note_where(&mut self, id: &str, title: &str, heading: &Heading) {
        let span = heading.span;
        if self.catalogue.written.contains_key(&span.end) && self.tokens(heading.name_span) != heading.name {
            return;
        }
        self.catalogue
            .written
            .insert(span.end, Written { id: id.into(), title: title.into(), start: span.start });
    }

    fn add_promise(
        &mut self,
        id: String,
        title: String,
        heading: &Heading,
        condition: Form,
        is_enforced: bool,
    ) -> &mut Promise {
        let text = self.tokens(heading.span);
        let promise = Promise {
            title,
            condition,
            is_possible: false,
            is_enforced,
            reads_old: false,
            bucket: None,
            text,
        };
        self.catalogue.promises.entry(id).insert_entry(promise).into_mut()
    }

    fn type_facts(&self, ty: &Type) -> String {
        let name = show::type_name(self.contract, ty);
        match ty {
            Type::Number(numeric) => {
                format!(
                    "{name} {:?} {:?} {}{}",
                    numeric.low,
                    numeric.high,
                    numeric.exact,
                    show::rounding_step(self.contract, numeric)
                )
            }
            Type::List { max, .. } => format!("{name} {max}"),
            Type::Id(_) => format!("id {name}"),
            Type::Enum(_) => format!("enum {name}"),
            Type::Record(_) => format!("record {name}"),
            Type::Bool => name,
        }
    }

    /// A log gives fields by name, so their order means nothing.
    fn field_facts(&self, fields: &[Field]) -> String {
        let facts: BTreeSet<String> =
            fields.iter().map(|field| format!("{}: {}", field.name, self.type_facts(&field.ty))).collect();
        format!("{facts:?}")
    }

    fn add_vocabulary(&mut self) {
        let contract = self.contract;
        let name = Heading { name: "name".into(), ..contract.heading.clone() };
        self.add("contract", &name, contract.heading.name.clone(), None);
        if let Some(term) = contract.term {
            let heading = Heading { name: "term".into(), span: term.span, ..Heading::default() };
            self.add("contract", &heading, format!("{} {:?}", term.first, term.last), None);
        }
        for party in &contract.parties {
            let legal_name = format!("{:?}", party.legal_name);
            self.add("party", &party.heading, legal_name.clone(), None).legal_name = Some(legal_name.clone());
        }
        for unit in &contract.units {
            self.add("unit", &unit.heading, unit.decimals.to_string(), None);
        }
        for kind in contract.id_kinds.iter().filter(|kind| !kind.is_of_days()) {
            self.add(
                "id",
                &kind.heading,
                format!("{:?}", kind.pattern.as_ref().map(|pattern| &pattern.text)),
                None,
            );
        }
        for table in &contract.tables {
            self.add("const", &table.heading, table.text.clone(), None).parts =
                vec![format!("{}{}", table.heading.name, table.text)];
        }
        for Calendar { heading, is_weekend, holidays, first, last } in &contract.calendars {
            self.add("calendar", heading, format!("{is_weekend:?} {holidays:?} {first:?} {last:?}"), None);
        }
        // A side's manifest stands for all that it holds.
        let hashes = BTreeMap::from_iter(
            contract.origins.embedded.iter().map(|file| (&file.name, sha256(&file.text))),
        );
        for brought in contract.origins.uses.chunk_by(|one, other| one.home == other.home) {
            let heading =
                Heading { name: brought[0].name.clone(), span: brought[0].home, ..Heading::default() };
            let files = BTreeSet::from_iter(brought.iter().filter_map(|usage| usage.file));
            let files =
                files.into_iter().filter_map(|file| hashes.get_key_value(&contract.origins.files[file].name));
            let files =
                BTreeSet::from_iter(files.map(|(name, hash)| format!("{name} has the SHA-256 {hash}")));
            let parts = Vec::from_iter([self.tokens(heading.span)].into_iter().chain(files));
            self.add("use", &heading, parts.join("\n"), None).parts = parts.clone();
        }
        for clause in &contract.origins.clauses {
            self.add("clause", clause, self.tokens(clause.span), None);
        }
        for example in &contract.examples {
            self.add("example", &example.heading, self.tokens(example.heading.span), None);
        }
        for each in contract.enums.iter().skip(1) {
            self.add("enum", &each.heading, format!("{:?}", BTreeSet::from_iter(&each.variants)), None);
        }
        for record in &contract.records {
            self.add("record", &record.heading, self.field_facts(&record.fields), None);
        }
        for alias in &contract.aliases {
            self.add("type", &alias.heading, self.type_facts(&alias.ty), None);
        }
        for constant in &contract.constants {
            let value = show::value(contract, &constant.value, constant.ty.as_ref().unwrap_or(&Type::Bool));
            let facts = match &constant.ty {
                Some(Type::Number(numeric)) if numeric.measure != Measure::Percent => {
                    format!("{:?} {}", constant.value, show::measure(contract, numeric.measure))
                }
                ty => format!("{value} {:?}", ty.as_ref().map(|ty| self.type_facts(ty))),
            };
            self.add("const", &constant.heading, facts, None).parts =
                vec![format!("{} = {value}", constant.heading.name)];
        }
    }

    fn add_state(&mut self) {
        let contract = self.contract;
        let refills = contract.timers.iter().filter_map(|timer| match (&timer.work, &timer.due) {
            (TimedWork::Refill(place), Due::Every { period, .. }) => Some((place.0, period)),
            _ => None,
        });
        let refills: BTreeMap<usize, _> = refills.collect();
        for (position, place) in contract.places.iter().enumerate() {
            let (heading, name, shape) = (&place.heading, &place.heading.name, shape(contract, place));
            let key_of =
                |variant| place.key.map(|key| show::value(contract, &Value::Variant(variant), &key.ty()));
            let mut at_most = |what: &str, limits: &ByKey<Number>| {
                let each = limits.all().iter().enumerate().map(|(variant, limit)| {
                    let key = key_of(variant).filter(|_| matches!(limits, ByKey::Each(_)));
                    let (level, limit) = (
                        self.forms.other(format!("{what} of {shape} {key:?}"), []),
                        self.forms.number(limit.clone()),
                    );
                    self.forms.at_most(level, limit, false)
                });
                let each = each.collect();
                self.forms.and(each)
            };
            let first = place.first.map(|first| match first {
                Value::Number(number) => number.to_string(),
                other => show::logged_value(contract, other, &place.ty),
            });
            let mut first = show::by_key(contract, place, &first);
            let kind = match &place.kind {
                PlaceKind::Account => "account",
                PlaceKind::Variable => "var",
                PlaceKind::Pool { capacity, enforced } => {
                    let (floor, capacity) = (
                        at_most("debt", &ByKey::Same(Number::ZERO)),
                        capacity.as_ref().map(|limit| at_most("level", limit)),
                    );
                    self.add_promise(
                        format!("pool-safety/{name}/floor"),
                        format!("the floor of the pool {name}"),
                        heading,
                        floor,
                        *enforced,
                    );
                    if let Some(capacity) = capacity {
                        let (id, title) = (
                            format!("pool-safety/{name}/capacity"),
                            format!("the capacity of the pool {name}"),
                        );
                        self.add_promise(id, title, heading, capacity, *enforced);
                    }
                    "pool"
                }
                // A bucket's floor promises less the more it holds and the more it is given.
                PlaceKind::Bucket { capacity, refill, enforced, .. } => {
                    let limits = vec![
                        at_most("level", capacity),
                        at_most(&format!("refill {:?}", refills.get(&position)), refill),
                    ];
                    let limits = self.forms.and(limits);
                    self.add_promise(
                        format!("ceiling-safety/{name}"),
                        format!("the allowance {name}"),
                        heading,
                        limits,
                        *enforced,
                    )
                    .bucket = Some(format!("bucket/{name}"));
                    first.clear();
                    "bucket"
                }
            };
            let key = place.key.map(|domain| self.type_facts(&domain.ty()));
            let owner = place.owner.map(|owner| match owner {
                Ownership::Party(party) => &*contract.parties[party].heading.name,
                Ownership::Key => "its key",
            });
            let facts = format!("{shape} {key:?} {} {first} {owner:?}", self.type_facts(&place.ty));
            self.add(kind, heading, facts, None);
        }
        for register in &contract.registers {
            let (heading, name) = (&register.heading, &register.heading.name);
            self.add(
                if register.holds_one { "var" } else { "register" },
                heading,
                self.type_facts(&register.members.ty()),
                None,
            );
            if let Some(capacity) = &register.capacity {
                let (count, capacity) =
                    (self.forms.other("members", []), self.forms.number(capacity.clone().into()));
                let limit = self.forms.at_most(count, capacity, false);
                self.add_promise(
                    format!("pool-safety/{name}"),
                    format!("the capacity of the register {name}"),
                    heading,
                    limit,
                    false,
                );
            }
        }
    }

    fn lateness(&mut self, lateness: Option<&usize>, path: impl Into<Vec<Form>>) -> Form {
        self.forms.other(format!("before {} writes", lateness.unwrap_or(&0)), path)
    }

    fn add_owner(&mut self, owner: Owner) {
        let (contract, mut senders) = (self.contract, BTreeSet::new());
        let heading = contract.heading_of(owner);
        let positional = |fields: &[Field]| -> Vec<String> {
            (0..fields.len()).map(|position| position.to_string()).collect()
        };
        let types = |fields: &[Field]| {
            format!("{:?}", fields.iter().map(|field| self.type_facts(&field.ty)).collect::<Vec<_>>())
        };
        let (kind, facts, parameters) = match owner {
            Owner::Promise(id) => {
                let promise = &contract[id];
                let condition = Normaliser::new(contract, self.forms, &promise.locals, Vec::new())
                    .expression(&promise.condition);
                let kind = match promise.kind {
                    _ if contract.way_out_of(id).is_some() => "way out",
                    PromiseKind::Ceiling => "ceiling",
                    PromiseKind::Invariant => "invariant",
                    PromiseKind::Possible => "possible claim",
                };
                let (id, title) = (owner_id(contract, owner), format!("the {kind} {}", heading.name));
                self.note_where(&id, &title, heading);
                let added = self.add_promise(id, title, heading, condition, promise.enforced);
                added.is_possible = promise.kind == PromiseKind::Possible;
                added.reads_old = promise.reads_old;
                return;
            }
            Owner::Event(id) => {
                let event = &contract[id];
                senders.extend(
                    event.senders.iter().map(|sender| contract.parties[*sender].heading.name.clone()),
                );
                let names = event.parameters.iter().map(|field| field.name.clone());
                ("event", format!("{} {senders:?}", self.field_facts(&event.parameters)), names.collect())
            }
            Owner::Join(id) => {
                let events: BTreeSet<_> =
                    contract[id].events.iter().map(|event| &contract[*event].heading.name).collect();
                ("join", format!("{} {events:?}", contract[id].needed), Vec::new())
            }
            Owner::Schedule(id) => {
                let due = &contract[id].due;
                let facts = due.variable().map_or_else(
                    || format!("{due:?}"),
                    |variable| stored_id(contract, Stored::Place(variable)),
                );
                match contract.duty_of(id) {
                    Some(duty) => (
                        "duty",
                        self.tokens(Span { start: heading.name_span.end, end: duty.deadline.end }),
                        Vec::new(),
                    ),
                    None => ("schedule", facts, Vec::new()),
                }
            }
            Owner::Action(_) if contract.is_opening_step(owner) => {
                ("opening", self.tokens(heading.span), Vec::new())
            }
            Owner::Action(id) => {
                ("action", types(&contract[id].parameters), positional(&contract[id].parameters))
            }
            Owner::Function(id) => {
                let function = &contract[id];
                (
                    "fn",
                    types(&function.parameters) + &self.type_facts(&function.result_type),
                    positional(&function.parameters),
                )
            }
        };
        let Some(body) = contract.body_of(owner) else { return };
        let parameters: Vec<Form> =
            parameters.iter().map(|name| self.forms.other(format!("parameter {name}"), [])).collect();
        let mut reader = Normaliser::new(contract, self.forms, &body.locals, parameters.clone());
        let (meaning, mut claims) = match owner {
            Owner::Function(id) => reader.call(id, parameters.clone()),
            _ => (reader.body(body), reader.claims),
        };
        let (guards, actions, lateness) = (reader.guards, reader.actions, lateness(&mut self.reaches, body));
        for (site, claim) in &mut claims {
            let lateness = self.lateness(lateness.of_claims.get(site), []);
            *claim = self.forms.implies(lateness, *claim);
        }
        let mut calls: Vec<(Owner, Option<Form>)> =
            contract.called_by(owner).into_iter().map(|callee| (callee, None)).collect();
        for (action, span, path) in actions {
            calls.push((Owner::Action(action), Some(self.lateness(lateness.of_actions.get(&span), [path]))));
        }
        calls.retain(|(callee, _)| self.reaches.of(*callee).has_claims);
        let named = |(callee, lateness)| (owner_id(contract, callee), lateness);
        let paying = self.payments.part_of(owner);
        // An event's senders and the ranges of its arguments are compared apart.
        let occasion = if matches!(owner, Owner::Join(_) | Owner::Schedule(_)) { &*facts } else { "" };
        let mut meaning_of = |facts: &str, part: &Body| {
            let meaning = Normaliser::new(contract, self.forms, &body.locals, parameters.clone()).body(part);
            self.forms.other(facts, [meaning])
        };
        let payments = (!paying.statements.is_empty()).then(|| meaning_of(occasion, &paying));
        let mut unclaimed = without_claims(body);
        let behaviour = meaning_of(&facts, &unclaimed);
        unclaimed.statements.retain(|statement| !matches!(statement.kind, StatementKind::Require { .. }));
        let effect = meaning_of("", &unclaimed);
        let (mut routes, mut writes) = Default::default();
        if is_step(&owner) {
            let is_money =
                |stored: &Stored| matches!(stored, Stored::Place(id) if contract[*id].holds_value());
            let reach = self.reaches.of(owner);
            writes = reach
                .writes
                .iter()
                .filter(|each| !is_money(each))
                .map(|each| stored_id(contract, *each))
                .collect();
            routes = self.routes.of(owner);
        }
        let conduct = Conduct {
            senders,
            inputs: if let Owner::Event(id) = owner {
                self.field_facts(&contract[id].parameters)
            } else {
                String::new()
            },
            guard: self.forms.and(guards),
            routes,
            writes,
            payments,
            behaviour,
            effect,
            claims,
            delegated: calls.into_iter().map(named).collect(),
            has_claims: self.reaches.of(owner).has_claims,
        };

        let parts = lines::of(contract, owner, heading.span);
        let heading = Heading { name: name_in(&owner_id(contract, owner)).into(), ..heading.clone() };
        let added = self.add(kind, &heading, facts, Some(meaning));
        (added.parts, added.conduct) = (parts, Some(conduct));
    }
}
