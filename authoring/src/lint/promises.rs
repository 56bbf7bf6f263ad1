//! Promises that say nothing, and functions that promise too little.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, FunctionId, Owner, StatementKind};
use proof_manifest_dsl::diagnostic::Diagnostic;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation;
use proof_manifest_dsl::walk::Stored;

use super::codes;
use super::context::Context;
use proof_manifest_seal::verdict::Verdict;

pub fn trivial(context: &Context) -> Vec<Diagnostic> {
    let promises = obligation::promises(context.contract).into_iter().filter(|each| each.trivial);
    let warnings = promises.filter_map(|each| {
        let (Goal::Holds(promise) | Goal::Possible(promise)) = each.goal? else { return None };
        let message =
            format!("`{}` reads nothing that any step changes, so it says nothing about runs", each.subject);
        let warning = codes::TRIVIAL_PROMISE.at(context.contract[promise].heading.name_span, message);
        Some(warning.help("check that it names the account or pool that the clause is about"))
    });
    warnings.collect()
}

/// Where the result of a function can flow: the declarations that use it, and the state that they write.
#[derive(Default)]
struct Dependents {
    owners: Vec<Owner>,
    written: BTreeSet<Stored>,
}

impl Dependents {
    fn of(contract: &Contract, function: FunctionId, calls: &[(Owner, Owner)]) -> Self {
        let mut dependents = Self { owners: vec![Owner::Function(function)], ..Self::default() };
        let mut next = 0;
        while let Some(&owner) = dependents.owners.get(next) {
            next += 1;
            for (caller, _) in calls.iter().filter(|(_, callee)| *callee == owner) {
                if !dependents.owners.contains(caller) {
                    dependents.owners.push(*caller);
                }
            }
            contract.visit_statements(owner, &mut |statement| {
                dependents.written.extend(statement.written().map(|entry| Stored::Place(entry.place)));
            });
        }
        dependents
    }

    fn feeds(&self, contract: &Contract, goal: Goal) -> bool {
        match goal {
            Goal::Floor(place) | Goal::Capacity(place) => self.written.contains(&Stored::Place(place)),
            Goal::Holds(promise) => {
                self.owners.contains(&Owner::Promise(promise))
                    || !contract.reads_of(&contract[promise].condition).is_disjoint(&self.written)
            }
            Goal::NoFault(step, site) => {
                self.owners.contains(&step.owner()) && contract[site].owner != self.owners[0]
            }
            _ => false,
        }
    }
}

/// Each caller, with a function or action that it names.
fn calls(contract: &Contract) -> Vec<(Owner, Owner)> {
    let own = |owner: Owner| contract.called_by(owner).into_iter().map(move |callee| (owner, callee));
    contract.owners().flat_map(own).collect()
}

pub fn missing_ensures(context: &Context) -> Vec<Diagnostic> {
    /// So many functions and open obligations are looked at.
    const MOST: usize = 50;
    let contract = context.contract;
    let open = context.subject.findings.each.iter();
    let open: Vec<_> =
        open.filter(|each| matches!(each.verdict, Verdict::Bounded | Verdict::Unknown)).take(MOST).collect();
    if open.is_empty() {
        return Vec::new();
    }
    let calls = calls(contract);
    let silent = contract.functions.iter().enumerate().filter(|(_, function)| {
        let mut statements = function.body.statements.iter();
        function.body.ensures.is_empty()
            && statements.any(|each| matches!(each.kind, StatementKind::Assert(_)))
    });
    let warnings = silent.take(MOST).filter_map(|(index, function)| {
        let (dependents, heading) = (Dependents::of(contract, FunctionId(index), &calls), &function.heading);
        let fed =
            open.iter().find(|each| each.owed.goal.is_some_and(|goal| dependents.feeds(contract, goal)))?;
        let message = format!("`{}` asserts what it needs, but says nothing of its result", heading.name);
        let warning = codes::MISSING_ENSURES.at(heading.name_span, message);
        let warning =
            warning.label(fed.owed.span, format!("{} depends on it, and is {}", fed.owed.id, fed.verdict));
        Some(warning.help("state a bound on `result` in an `ensures`, which its callers can then rely on"))
    });
    warnings.collect()
}
