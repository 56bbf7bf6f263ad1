//! The kernel's terms and clauses as SMT-LIB spells them.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var};

pub fn variable(variable: Var) -> String {
    format!("x{}", variable.0)
}

pub fn number(number: &Int) -> String {
    if *number < Int::ZERO { format!("(- {})", -number) } else { number.to_string() }
}

/// SMT-LIB's `+`, `and` and `or` take at least two operands.
fn joined(operator: &str, neutral: &str, operands: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(operands)[..] {
        [] => neutral.into(),
        [only] => only.clone(),
        several => format!("({operator} {})", several.join(" ")),
    }
}

pub fn all(conditions: impl IntoIterator<Item = String>) -> String {
    joined("and", "true", conditions)
}

pub fn applied(predicate: &str, arguments: impl IntoIterator<Item = String>) -> String {
    let arguments: String = arguments.into_iter().map(|argument| format!(" {argument}")).collect();
    if arguments.is_empty() { predicate.into() } else { format!("({predicate}{arguments})") }
}

/// The claim, with all these variables replaced at once.
pub fn replacing(values: &BTreeMap<Var, Polynomial>, claim: String) -> String {
    let each = values
        .iter()
        .map(|(name, value)| format!("({} {})", variable(*name), Products::Multiplied.term(value)));
    if values.is_empty() { claim } else { format!("(let ({}) {claim})", Vec::from_iter(each).join(" ")) }
}

/// The name of the variable that stands for a monomial, such as `x0x3`.
pub fn monomial(factors: &[Var]) -> String {
    factors.iter().copied().map(variable).collect()
}

/// How to write a product of variables.
#[derive(Clone, Copy)]
pub enum Products {
    Multiplied,
    /// Each is a variable of its own, as it is to a refutation.
    Opaque,
}

impl Products {
    pub fn term(self, term: &Polynomial) -> String {
        let products = term.monomials().map(|(factors, weight)| {
            let factors = match self {
                Self::Multiplied => factors.iter().copied().map(variable).collect(),
                Self::Opaque => vec![monomial(factors)],
            };
            joined("*", "1", (!weight.is_one()).then(|| number(weight)).into_iter().chain(factors))
        });
        joined("+", "0", products.chain((!term.constant().is_zero()).then(|| number(term.constant()))))
    }

    pub fn clause(self, clause: &Clause) -> String {
        joined("or", "false", clause.iter().map(|literal| format!("(>= {} 0)", self.term(literal.term()))))
    }

    /// Each clause once. Two that make an equation are written as one, so that a solver can substitute it.
    pub fn clauses(self, clauses: &[Clause]) -> impl Iterator<Item = String> {
        let (present, mut written): (BTreeSet<&Clause>, _) = (clauses.iter().collect(), BTreeSet::new());
        clauses.iter().filter_map(move |each| {
            if !written.insert(each) {
                return None;
            }
            if let [only] = &each[..]
                && let Some(converse) = present.get(&vec![Inequality::non_negative(-only.term())])
            {
                written.insert(converse);
                return Some(format!("(= {} 0)", self.term(only.term())));
            }
            Some(self.clause(each))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_least_zero(x0: i32, x1: i32, constant: i32) -> Inequality {
        Inequality::non_negative(Polynomial::new(
            vec![(Var(0), x0.into()), (Var(1), x1.into())],
            constant.into(),
        ))
    }

    #[test]
    fn negative_numbers_equations_and_short_lists_are_standard() {
        let written = [
            vec![at_least_zero(1, -2, -3)],
            vec![at_least_zero(1, 0, 0), at_least_zero(0, 0, 0)],
            vec![at_least_zero(-1, 2, 3)],
            vec![at_least_zero(0, 1, 0)],
            vec![at_least_zero(0, 1, 0)],
            vec![],
        ];
        assert_eq!(
            Vec::from_iter(Products::Opaque.clauses(&written)),
            ["(= (+ x0 (* (- 2) x1) (- 3)) 0)", "(or (>= x0 0) (>= 0 0))", "(>= x1 0)", "false"]
        );
        assert_eq!([all([]), applied("between", [])], ["true", "between"]);
    }
}
