//! The model as constrained Horn clauses, with no part of any proof in them.
//!
//! Each location has a predicate: `between` for the place between steps, and `loop0`, `loop1`, … for the loops.
//! Each start is a fact, each rule an implication, and each way to hit a goal implies `false`. So `sat` says that
//! no run of the model hits any of the goals.
//!
//! Products are exact. Of months and of sums over lists, the clauses say only what some of the kernel's rules give.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, Domain};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::obligation::obligations_under;
use proof_manifest_kernel::{
    Axiom, Clause, Int, Model, Polynomial, Rule, Var, for_received_id, for_the_rest, summed, variables_of,
};
use proof_manifest_model::translate;

use crate::error::{ExportError, Result, SMT_BYTES};
use crate::proof::Named;
use crate::script::Script;
use crate::terms;
use crate::terms::Products::Multiplied;

/// Each month is related to so many of those before it, which keeps the clauses linear in the model.
const NEIGHBOURS: usize = 12;

/// Asks about the obligations whose ids start with `only`. Without it, about all that say that nothing goes wrong.
pub fn horn_clauses(contract: &Contract, start: &State, only: Option<&str>) -> Result<String> {
    let owed = obligations_under(contract, only.unwrap_or_default()).into_iter();
    let (ids, goals): (Vec<_>, Vec<_>) = owed
        .filter_map(|each| Some((each.id, each.goal?)))
        .filter(|(_, goal)| only.is_some() || !goal.is_reachability())
        .unzip();
    if let (Some(prefix), []) = (only, &goals[..]) {
        return Err(ExportError::NoObligation { prefix: prefix.into() });
    }
    let translation =
        translate(contract, start, &goals).map_err(|why| ExportError::NoModel { cause: why.cause })?;
    let named = Named::of(contract, &translation);
    let model = &named.model;
    // Every implication spells the whole state, so a wide model can be refused before it is written.
    let hits: usize = model.targets.iter().map(|target| target.hits.len()).sum();
    if (model.rules.len() + hits).saturating_mul(model.start.len()) > SMT_BYTES / "(x0 Int) x0 ".len() {
        return Err(ExportError::TooLong);
    }
    let is_keyed_by_id = |place: &_| matches!(place, Some(Domain::Id(_)));
    let follows_received_ids = contract.places.iter().any(|place| is_keyed_by_id(&place.key));
    let encoder = Encoder { model, follows_received_ids };

    let mut script = Script::default();
    script.comment(format!(
        "{}: `sat` means that no run of its model hits any goal below.",
        contract.heading.name
    ))?;
    if !model.months.is_empty() || model.rules.iter().any(|rule| !rule.months.is_empty()) {
        script
            .comment("Left out: the very day on which a month begins. Its order and length are bounded.")?;
    }
    if model.rules.iter().any(|rule| !rule.lists.is_empty()) {
        script.comment("Left out: any fact about a sum over a list that no one clause gives.")?;
    }
    script.line("(set-logic HORN)")?;
    named.list_the_state(&mut script)?;
    for location in [None].into_iter().chain((0..model.loops.len()).map(Some)) {
        let sorts: Vec<&str> = encoder.held_at(location).map(|_| "Int").collect();
        script.line(format!("(declare-fun {} ({}) Bool)", predicate(location), sorts.join(" ")))?;
    }
    script.comment("the start")?;
    for changed in [&BTreeMap::new()].into_iter().chain(&model.other_starts) {
        let first = |variable: Var| changed.get(&variable).unwrap_or(&model.start[variable.0]).clone();
        let mut fact = Implication::default();
        let head =
            fact.holds(None, encoder.held_at(None).map(|variable| Polynomial::number(first(variable))));
        script.line(fact.implying(&head))?;
    }
    for (number, rule) in model.rules.iter().enumerate() {
        if rule.from != rule.to || !rule.changes.is_empty() {
            script.comment(named.rule(number))?;
            script.line(encoder.step(rule))?;
        }
    }
    for (id, target) in ids.iter().zip(&model.targets) {
        script.comment(id)?;
        for hit in &target.hits {
            script
                .line(encoder.taking(&model.rules[hit.rule], hit.prefix, &hit.condition).implying("false"))?;
        }
    }
    script.line("(check-sat)")?;
    Ok(script.text)
}

fn predicate(location: Option<usize>) -> String {
    location.map_or("between".into(), |number| format!("loop{number}"))
}

struct Encoder<'m> {
    model: &'m Model,
    /// Whether what holds of the fixed id is also said of each received id. That makes implications non-linear,
    /// which solvers find harder, so it is left out where an id has nothing but its place in a register.
    follows_received_ids: bool,
}

impl Encoder<'_> {
    fn held_at(&self, location: Option<usize>) -> impl Iterator<Item = Var> {
        let frame = location.into_iter().flat_map(|number| &self.model.loops[number].frame);
        (0..self.model.start.len()).map(Var).chain(frame.copied())
    }

    fn step(&self, rule: &Rule) -> String {
        let mut implication = self.taking(rule, None, &[]);
        let unchanged = Polynomial::default();
        let after =
            |variable: Var| &Polynomial::from(variable) + rule.changes.get(&variable).unwrap_or(&unchanged);
        let head = implication.holds(rule.to, self.held_at(rule.to).map(after));
        implication.implying(&head)
    }

    /// A run is where the rule starts, and its clauses hold, as far as `prefix` says, and `condition` too.
    fn taking(&self, rule: &Rule, prefix: Option<usize>, condition: &[Clause]) -> Implication {
        let mut implication = Implication::default();
        let reached = implication.holds(rule.from, self.held_at(rule.from).map(Polynomial::from));
        implication.body.push(reached);
        for received_id in rule.received_ids.iter().filter(|_| self.follows_received_ids) {
            let own = self.held_at(rule.from).map(|variable| match self.model.entry(rule.from, variable) {
                Some(_) => received_id.entries.get(&variable).cloned(),
                None => Some(variable.into()),
            });
            let reached = implication.holds(rule.from, own);
            implication.body.push(reached);
        }

        let mut clauses = self.givens(rule);
        let own = &rule.clauses[..prefix.unwrap_or(rule.clauses.len())];
        clauses.extend([own.to_vec(), sums(rule, own), self.calendar(rule)].concat());
        clauses.extend(rule.refusals.iter().filter(|_| prefix.is_none()).map(|(_, clause)| clause.clone()));
        clauses.extend_from_slice(condition);
        implication.bind(clauses.iter().flat_map(variables_of));
        implication.body.extend(Multiplied.clauses(&clauses));
        implication
    }

    /// About where each month begins, in which order they come, and how far apart those at a fixed distance are.
    fn calendar(&self, rule: &Rule) -> Vec<Clause> {
        let (months, mut axioms) = (Vec::from_iter(self.model.months.iter().chain(&rule.months)), Vec::new());
        for (position, &(&day, month)) in months.iter().enumerate() {
            axioms.extend([Axiom::MonthNotEarly(day), Axiom::MonthNotLate(day)]);
            for &(&other, its) in &months[position.saturating_sub(NEIGHBOURS)..position] {
                let distances = (month - its)
                    .as_number()
                    .map_or(vec![Int::NEG_ONE, Int::ZERO, Int::ONE], |apart| vec![apart.clone()]);
                for apart in distances {
                    axioms.extend([
                        Axiom::MonthsApart(other, day, -&apart),
                        Axiom::MonthsApart(day, other, apart),
                    ]);
                }
            }
        }
        axioms.iter().filter_map(|axiom| axiom.clause(self.model, rule).ok()).collect()
    }

    /// The givens, with what the kernel's two rules about ids make of them.
    fn givens(&self, rule: &Rule) -> Vec<Clause> {
        let mut clauses = self.model.givens.clone();
        for given in &self.model.givens {
            let received_ids = 0..rule.received_ids.len();
            clauses.extend(
                received_ids
                    .clone()
                    .filter_map(|received_id| for_received_id(self.model, rule, given, received_id).ok()),
            );
            let apart = received_ids.map(|received_id| vec![received_id]).chain([Vec::new()]);
            clauses.extend(
                apart.filter_map(|received_ids| for_the_rest(self.model, rule, given, &received_ids).ok()),
            );
        }
        clauses
    }
}

/// Each of these clauses holds of every element, so those that can be summed hold of each part of a list.
fn sums(rule: &Rule, clauses: &[Clause]) -> Vec<Clause> {
    let parts = rule.lists.iter().flat_map(|list| (0..list.parts.len()).map(move |part| (list, part)));
    parts
        .flat_map(|(list, part)| clauses.iter().filter_map(move |each| summed(list, part, each).ok()))
        .collect()
}

#[derive(Default)]
struct Implication {
    variables: BTreeSet<Var>,
    /// How many variables `y0`, `y1`, … it has of its own.
    own: usize,
    body: Vec<String>,
    equations: Vec<String>,
}

impl Implication {
    fn bind(&mut self, variables: impl Iterator<Item = Var>) {
        self.variables.extend(variables);
    }

    /// A location's predicate on these values, where `None` is any value. Solvers want distinct variables as its
    /// arguments, so any other term gets a name.
    fn holds(
        &mut self,
        location: Option<usize>,
        values: impl Iterator<Item = impl Into<Option<Polynomial>>>,
    ) -> String {
        let mut used = BTreeSet::new();
        let arguments = values.map(Into::into).map(|value| {
            self.bind(value.iter().flat_map(Polynomial::variables));
            if let Some(term) = &value
                && let Some(first) = term.variables().next()
                && *term == first.into()
                && used.insert(first)
            {
                return terms::variable(first);
            }
            let name = format!("y{}", self.own);
            self.own += 1;
            self.equations.extend(value.map(|term| format!("(= {name} {})", Multiplied.term(&term))));
            name
        });
        terms::applied(&predicate(location), arguments)
    }

    fn implying(self, head: &str) -> String {
        let own = (0..self.own).map(|number| format!("y{number}"));
        let names = self.variables.into_iter().map(terms::variable).chain(own);
        let bound: Vec<String> = names.map(|name| format!("({name} Int)")).collect();
        let implication = format!("(=> {} {head})", terms::all(self.body.into_iter().chain(self.equations)));
        if bound.is_empty() {
            format!("(assert {implication})")
        } else {
            format!("(assert (forall ({}) {implication}))", bound.join(" "))
        }
    }
}
