//! What the kernel's rules say about a model, beyond its own clauses: congruences, the calendar, sums over lists
//! and the rows of tables.

pub mod calendar;
pub mod congruences;
mod fact;
mod products;
mod sums;
mod tables;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use proof_manifest_dsl::contract::{Contract, Measure, Type};
use proof_manifest_kernel::congruence::{Moduli, congruent};
use proof_manifest_kernel::{Clause, Each, Inequality, Model, Monomial, Premise, Var, variables_of};
use proof_manifest_model::{Column, Origin, StatePart, Translation};

use crate::point::Point;
use crate::ranges::{Ranges, is_non_negative};
pub use fact::Fact;
use fact::fact;
use products::notable_products;
use sums::Sums;

pub struct Background<'m> {
    translation: &'m Translation,
    pub usual: Ranges,
    pub declared: Ranges,
    pub moduli: Moduli,
    idle_totals: BTreeSet<Var>,
    pub order_of_timers: Vec<Clause>,
    pub has_products: bool,
    pub notable_products: Vec<Monomial>,
    /// By rule, made when first asked for.
    of_rules: Vec<OnceLock<(Vec<Fact>, Sums)>>,
}

impl<'m> Background<'m> {
    pub fn of(contract: &Contract, translation: &'m Translation) -> Self {
        let has_products = has_products(&translation.model);
        Self {
            translation,
            usual: Ranges::of_the_state(contract, translation),
            has_products,
            notable_products: if has_products { notable_products(translation) } else { Vec::new() },
            declared: Ranges::declared(translation),
            order_of_timers: calendar::order_of_timers(&translation.model),
            idle_totals: idle_totals(contract, translation),
            moduli: congruences::moduli(&translation.model),
            of_rules: translation.model.rules.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    fn model(&self) -> &'m Model {
        &self.translation.model
    }

    fn of_rule(&self, number: usize) -> &(Vec<Fact>, Sums) {
        self.of_rules[number].get_or_init(|| {
            let rule = &self.model().rules[number];
            let mut facts = calendar::fixed_distances(self.model(), rule);
            let said = |axiom| fact(self.model(), rule, axiom);
            facts.extend(tables::rows(self.translation, number).into_iter().filter_map(said));
            facts.extend(rule.clauses.iter().flatten().filter_map(|literal| self.tightened(literal)));
            (facts, Sums::of(self.translation, number, &self.usual))
        })
    }

    /// Whether the variable is a total that means nothing and that nothing reads, such as one of dates.
    pub fn is_idle(&self, variable: Var) -> bool {
        self.idle_totals.contains(&variable)
    }

    /// Whether the types alone make the clause true.
    pub fn is_declared(&self, clause: &Clause) -> bool {
        let is_stored = |read: Var| matches!(self.translation.state[read.0].origin, Origin::Stored(_));
        clause
            .iter()
            .map(Inequality::term)
            .any(|term| term.variables().all(is_stored) && is_non_negative(&self.declared.of(term)))
    }

    /// What every question about the rule starts with.
    pub fn facts(&self, rule: usize) -> &[Fact] {
        &self.of_rule(rule).0
    }

    /// What may be true where the rule is taken, for guessing from.
    pub fn likely_clauses(&self, rule: usize) -> impl Iterator<Item = &Clause> {
        let (facts, sums) = self.of_rule(rule);
        facts.iter().map(|(_, clause)| clause).chain(sums.likely_clauses()).chain(&self.order_of_timers)
    }

    /// That the inequality is false or a stronger one holds, if congruences give one.
    pub fn tightened(&self, literal: &Inequality) -> Option<Fact> {
        literal.term().variables().find(|read| self.moduli.contains_key(read))?;
        let clause = congruent(self.model(), &self.moduli, literal.term());
        (clause[1] != *literal).then(|| (Premise::Congruent(Box::new(literal.term().clone())), clause))
    }

    /// The sums that the point gets wrong.
    pub fn broken_sums(&self, rule: usize, prefix: Option<usize>, point: &Point) -> Vec<Fact> {
        self.of_rule(rule).1.broken(self.translation, rule, prefix, point, &self.usual)
    }

    /// What a [`Premise::Sum`] in this rule names.
    pub fn each(&self, rule: usize, number: usize) -> Option<&Each> {
        self.of_rule(rule).1.proven(number)
    }
}

fn conditions(model: &Model) -> impl Iterator<Item = &Clause> {
    let of_hits = model.targets.iter().flat_map(|target| &target.hits).flat_map(|hit| &hit.condition);
    model.rules.iter().flat_map(|rule| &rule.clauses).chain(of_hits)
}

fn idle_totals(contract: &Contract, translation: &Translation) -> BTreeSet<Var> {
    let means_nothing = |total: &Var| {
        let Origin::Stored(StatePart::Total(entry, _)) = translation.state[total.0].origin else {
            return false;
        };
        let Origin::Stored(StatePart::Cell(Column::Value(place), _)) = translation.state[entry.0].origin
        else {
            return false;
        };
        match &contract[place].ty {
            Type::Number(numeric) => {
                !matches!(numeric.measure, Measure::Unit(_) | Measure::Int | Measure::Days)
            }
            Type::Enum(id) => contract[*id].variants.len() > 2,
            _ => false,
        }
    };
    let mut idle: BTreeSet<Var> = (0..translation.state.len()).map(Var).filter(means_nothing).collect();
    if !idle.is_empty() {
        conditions(&translation.model).flat_map(variables_of).for_each(|read| _ = idle.remove(&read));
    }
    idle
}

fn has_products(model: &Model) -> bool {
    let clauses = conditions(model).chain(&model.givens);
    let changes = model.rules.iter().flat_map(|rule| rule.changes.values());
    clauses.flatten().map(Inequality::term).chain(changes).any(|term| !term.products().is_empty())
}
