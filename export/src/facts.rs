//! A contract as a graph for other tools: what is declared, what is owed, what is known, and what each rests on.

use proof_manifest_dsl::contract::{
    Contract, ExprKind, Heading, Owner, PlaceKind, PromiseKind, Span, StatementKind,
};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::is_enforced;
use proof_manifest_dsl::obligation::fingerprint;
use proof_manifest_dsl::tokens_of;
use proof_manifest_dsl::walk::Stored;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::flows::effect_matrix;
use proof_manifest_dsl::text::Positions;
use proof_manifest_kernel::Certificate;
use proof_manifest_seal::finding::{Finding, Findings, Start};
use proof_manifest_seal::hash::sha256;
use proof_manifest_seal::line::write_log;
use proof_manifest_seal::opening::Opening;
use proof_manifest_seal::verdict::Method;

/// All that is known of a contract.
pub struct Knowledge<'k> {
    pub contract: &'k Contract,
    pub opening: Option<&'k Opening>,
    pub findings: &'k Findings,
    /// From the opening, and from the first state.
    pub certificates: [Option<&'k Certificate>; 2],
    pub model_version: u32,
}

/// The effect matrix. `schemas/matrix.schema.json` defines it.
pub fn matrix(contract: &Contract) -> Value {
    let matrix = effect_matrix(contract);
    let columns = matrix.columns.iter().map(|flow| {
        let effects: Value = flow.effects.iter().map(|(row, by)| (matrix.rows[*row].clone(), *by)).collect();
        json!({"flow": flow.name, "effects": effects})
    });
    json!({"format": 1, "contract": contract.heading.name, "rows": matrix.rows, "columns": columns.collect::<Value>()})
}

/// `schemas/facts.schema.json` defines it.
pub fn facts(known: &Knowledge) -> Value {
    let contract = known.contract;
    let mut graph = Graph {
        contract,
        positions: Positions::new(&contract.source),
        nodes: Vec::new(),
        edges: BTreeSet::new(),
    };
    graph.add_declarations();
    contract.owners().for_each(|owner| graph.add_uses(owner));
    let source_sha256 = sha256(contract.own_source());
    let certificates = known.certificates.map(|certificate| {
        let steps = certificate.map(proof_manifest_kernel::text::write);
        sha256(steps.unwrap_or_default().join("\n"))
    });
    known
        .findings
        .each
        .iter()
        .for_each(|each| graph.add_obligation(known, each, &source_sha256, &certificates));
    let edges: Value =
        graph.edges.iter().map(|(from, kind, to)| json!({"from": from, "kind": kind, "to": to})).collect();
    json!({"format": 1, "contract": contract.heading.name, "source_sha256": source_sha256, "nodes": graph.nodes, "edges": edges})
}

struct Graph<'c> {
    contract: &'c Contract,
    positions: Positions,
    nodes: Vec<Value>,
    edges: BTreeSet<(String, &'static str, String)>,
}

/// The word that declares something, and its heading.
type Declared<'c> = (&'static str, &'c Heading);

fn id_of((word, heading): Declared) -> String {
    format!("declaration:{word}/{}", heading.name)
}

impl<'c> Graph<'c> {
    fn add(&mut self, id: &str, span: Span, facts: Value) {
        let span = self.contract.origins.home(&self.contract.source, span);
        let ((line, column), (end_line, end_column)) =
            (self.positions.of(span.start), self.positions.of(span.end));
        let span = json!({"line": line, "column": column, "end_line": end_line, "end_column": end_column});
        let mut node = json!({"id": id, "kind": id.split(':').next(), "span": span});
        facts.as_object().into_iter().flatten().for_each(|(name, value)| node[name] = value.clone());
        self.nodes.push(node);
    }

    fn link(&mut self, from: &str, kind: &'static str, to: String) {
        self.edges.insert((from.into(), kind, to));
    }

    fn stored(&self, stored: Stored) -> Declared<'c> {
        match stored {
            Stored::Register(register) => ("register", &self.contract[register].heading),
            Stored::Place(place) => {
                let word = match self.contract[place].kind {
                    PlaceKind::Account => "account",
                    PlaceKind::Pool { .. } => "pool",
                    PlaceKind::Bucket { .. } => "bucket",
                    PlaceKind::Variable => "var",
                };
                (word, &self.contract[place].heading)
            }
        }
    }

    fn owner(&self, owner: Owner) -> Declared<'c> {
        let word = match owner {
            Owner::Event(_) => "event",
            Owner::Join(_) => "join",
            Owner::Schedule(_) => "schedule",
            Owner::Action(_) => "action",
            Owner::Function(_) => "fn",
            Owner::Promise(id) => match self.contract[id].kind {
                PromiseKind::Ceiling => "ceiling",
                PromiseKind::Invariant => "invariant",
                PromiseKind::Possible => "possible",
            },
        };
        (word, self.contract.heading_of(owner))
    }

    fn add_declarations(&mut self) {
        use proof_manifest_dsl::contract::{PlaceId, RegisterId};
        let contract = self.contract;
        let mut all: Vec<Declared> = contract.owners().map(|owner| self.owner(owner)).collect();
        all.extend(contract.parties.iter().map(|each| ("party", &each.heading)));
        all.extend(contract.units.iter().map(|each| ("unit", &each.heading)));
        all.extend(contract.id_kinds.iter().map(|each| ("id", &each.heading)));
        all.extend(contract.tables.iter().map(|each| ("const", &each.heading)));
        all.extend(contract.calendars.iter().map(|each| ("calendar", &each.heading)));
        all.extend(contract.examples.iter().map(|each| ("example", &each.heading)));
        all.extend(contract.enums.iter().skip(1).map(|each| ("enum", &each.heading)));
        all.extend(contract.records.iter().map(|each| ("record", &each.heading)));
        all.extend(contract.aliases.iter().map(|each| ("type", &each.heading)));
        all.extend(contract.constants.iter().map(|each| ("const", &each.heading)));
        all.extend((0..contract.places.len()).map(|place| self.stored(Stored::Place(PlaceId(place)))));
        all.extend(
            (0..contract.registers.len()).map(|register| self.stored(Stored::Register(RegisterId(register)))),
        );
        all.sort_by_key(|(_, heading)| heading.span);
        for (word, heading) in all {
            self.add(
                &id_of((word, heading)),
                heading.span,
                json!({"declares": word, "name": heading.name, "prose": heading.prose}),
            );
        }
    }

    fn add_uses(&mut self, owner: Owner) {
        let (contract, own) = (self.contract, id_of(self.owner(owner)));
        contract.visit_expressions(owner, &mut |each| match (Stored::read_by(each), &each.kind) {
            (Some(stored), _) => self.link(&own, "reads", id_of(self.stored(stored))),
            (None, ExprKind::Call { function, .. }) => {
                self.link(&own, "calls", id_of(self.owner(Owner::Function(*function))))
            }
            _ => {}
        });
        let mut twins = BTreeMap::<String, usize>::new();
        contract.visit_statements(owner, &mut |each| {
            each.written()
                .for_each(|entry| self.link(&own, "writes", id_of(self.stored(Stored::Place(entry.place)))));
            match &each.kind {
                StatementKind::Append { register, .. } => {
                    self.link(&own, "writes", id_of(self.stored(Stored::Register(*register))))
                }
                StatementKind::Do { action, .. } => {
                    self.link(&own, "calls", id_of(self.owner(Owner::Action(*action))))
                }
                StatementKind::Require { condition, .. } => {
                    let statement = tokens_of(&contract.source, condition.span);
                    let id = format!(
                        "runtime-check:{}/require-{}",
                        contract.heading_of(owner).name,
                        fingerprint(&statement)
                    );
                    let number = *twins.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
                    let id = if number == 1 { id } else { format!("{id}-{number}") };
                    self.add(&id, each.span, json!({"statement": statement}));
                    self.link(&id, "guards", own.clone());
                }
                _ => {}
            }
        });
        match owner {
            Owner::Join(id) => contract[id]
                .events
                .iter()
                .for_each(|event| self.link(&own, "waits-for", id_of(self.owner(Owner::Event(*event))))),
            Owner::Event(id) => {
                contract[id].senders.iter().for_each(|sender| {
                    self.link(&own, "sent-by", id_of(("party", &contract.parties[*sender].heading)))
                });
            }
            _ => {}
        }
    }

    fn subject(&self, goal: Goal) -> Declared<'c> {
        match goal {
            Goal::Conservation(unit) => ("unit", &self.contract[unit].heading),
            Goal::Floor(place) | Goal::Capacity(place) => self.stored(Stored::Place(place)),
            Goal::RegisterCapacity(register) => self.stored(Stored::Register(register)),
            Goal::Holds(promise) | Goal::Possible(promise) => self.owner(Owner::Promise(promise)),
            Goal::NoFault(step, _) | Goal::Taken(step) => self.owner(step.owner()),
            Goal::ActionTaken(action) => self.owner(Owner::Action(action)),
            Goal::BranchTaken(branch) => self.owner(self.contract[branch].owner),
        }
    }

    fn add_obligation(
        &mut self,
        known: &Knowledge,
        each: &Finding,
        source_sha256: &str,
        certificates: &[String; 2],
    ) {
        let [obligation, result, receipt] =
            ["obligation", "result", "receipt"].map(|kind| format!("{kind}:{}", each.owed.id));
        self.add(
            &obligation,
            each.owed.span,
            json!({"property": each.owed.property.name(), "subject": each.owed.subject, "statement": each.owed.in_words()}),
        );
        self.add(
            &result,
            each.owed.span,
            json!({"verdict": each.verdict, "method": each.method, "depth": each.depth}),
        );
        self.link(&result, "decides", obligation.clone());
        each.assumptions.iter().for_each(|id| self.link(&result, "assumes", format!("assumption:{id}")));
        let Some(goal) = each.owed.goal else { return };
        self.link(&obligation, "concerns", id_of(self.subject(goal)));
        if is_enforced(self.contract, goal) {
            let [check, assumption] =
                ["runtime-check", "assumption"].map(|kind| format!("{kind}:{}", each.owed.id));
            self.add(&check, each.owed.span, json!({"statement": each.owed.in_words()}));
            self.add(
                &assumption,
                each.owed.span,
                json!({"statement": format!("the run time refuses any event that would break {}", each.owed.id)}),
            );
            self.link(&check, "enforces", obligation.clone());
            self.link(&assumption, "relies-on", check);
        }
        let log = each.run.as_ref().map(|run| write_log(self.contract, known.opening, run));
        if let Some(log) = &log {
            let id = format!(
                "{}:{}",
                if each.is_reachability() { "witness" } else { "counterexample" },
                each.owed.id
            );
            self.add(
                &id,
                each.owed.span,
                json!({"trace": log.lines().flat_map(serde_json::from_str::<Value>).collect::<Value>()}),
            );
            self.link(&id, "shows", result.clone());
        }
        let start = known.findings.start_of(each, known.opening.is_some());
        let evidence_sha256 = match (each.method, log) {
            (Method::None, _) => return,
            (Method::Invariant, _) => certificates[usize::from(start == Start::First)].clone(),
            (_, Some(log)) => sha256(log),
            // A search is its own evidence, and is named by how far it went.
            (method, None) => sha256(format!("{method} {}", each.depth.unwrap_or(0))),
        };
        let invariants: Vec<&String> =
            each.invariants.iter().map(|position| &known.findings.invariants[*position]).collect();
        let depends_on = json!({"source_sha256": source_sha256, "model_version": known.model_version, "start": start, "invariants": invariants});
        self.add(
            &receipt,
            each.owed.span,
            json!({"evidence_sha256": evidence_sha256, "depends_on": depends_on}),
        );
        self.link(&receipt, "supports", result);
    }
}
