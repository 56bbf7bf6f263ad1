//! Checks that some clauses have no integer solution.
//!
//! To refute `x >= 1` beside the premise `x <= 0 or y <= -1` and the premise `y >= 0`:
//!
//! ```text
//! cases on `x <= 0 or y <= -1`
//!   x <= 0:   1·(-x >= 0)     + 1·(x - 1 >= 0)   is  -1 >= 0
//!   y <= -1:  1·(-y - 1 >= 0) + 1·(y >= 0)       is  -1 >= 0
//! ```
//!
//! A leaf only adds, so to it each product is one more variable. What is true of products comes in as premises.

use std::borrow::Cow;

use crate::certificate::{Node, Premise, Refutation};
use crate::clause::{Clause, denial};
use crate::meter::{MOST_HELD_TERMS, Meter, length, size};
use crate::polynomial::{Int, Polynomial};
use crate::premise::Premises;
use crate::rejection::Flaw;

/// A branch that has yet to be refuted: it knows the first `depth` clauses of the stack, and `adds`.
struct Branch {
    depth: usize,
    adds: Vec<Clause>,
}

/// Passes only if `assumed` and the premises cannot all be true.
pub(crate) fn refute(
    refutation: &Refutation,
    assumed: Vec<Clause>,
    mut premises: Premises,
) -> Result<(), Flaw> {
    premises.work.spend(assumed.iter().map(size).sum(), Flaw::OutOfWork)?;
    let (mut known, mut room) = (Vec::new(), Meter(MOST_HELD_TERMS));
    let mut open = vec![Branch { depth: 0, adds: assumed }];
    for node in refutation {
        let branch = open.pop().ok_or(Flaw::ExtraBranch)?;
        known.truncate(branch.depth);
        known.extend(branch.adds);
        let branches = match node {
            Node::Cases(premise) => {
                let clause = premises.clause(premise, &known)?;
                premises.afford(size(&clause), &mut room)?;
                cases(&clause)
            }
            Node::Split(clause) => split(clause),
            Node::Farkas(multipliers) => {
                farkas(multipliers, &known, &mut premises)?;
                Vec::new()
            }
        };
        open.extend(branches.into_iter().rev().map(|adds| Branch { depth: known.len(), adds }));
    }
    if open.is_empty() { Ok(()) } else { Err(Flaw::MissingBranch) }
}

/// A true clause has a true inequality.
fn cases(clause: &Clause) -> Vec<Vec<Clause>> {
    clause.iter().map(|literal| vec![vec![literal.clone()]]).collect()
}

/// Any clause is false or true.
fn split(clause: &Clause) -> Vec<Vec<Clause>> {
    vec![denial(clause), vec![clause.clone()]]
}

/// Terms that are zero or more, times positive numbers, cannot add up to a negative number.
fn farkas(multipliers: &[(Premise, Int)], known: &[Clause], premises: &mut Premises) -> Result<(), Flaw> {
    let mut clauses: Vec<(&Int, Cow<Clause>)> = Vec::new();
    let mut room = Meter(MOST_HELD_TERMS);
    for (premise, multiplier) in multipliers {
        let clause = premises.clause(premise, known)?;
        if clause.len() != 1 {
            return Err(Flaw::NotOneInequality);
        }
        if *multiplier <= Int::ZERO {
            return Err(Flaw::MultiplierNotPositive);
        }
        premises.afford(size(&clause) * length(multiplier), &mut room)?;
        clauses.push((multiplier, clause));
    }
    let sum =
        Polynomial::weighted_sum(clauses.iter().map(|(multiplier, clause)| (*multiplier, clause[0].term())));
    match sum.as_number() {
        None => Err(Flaw::VariablesDoNotCancel),
        Some(constant) if *constant >= Int::ZERO => Err(Flaw::SumIsNotNegative),
        Some(_) => Ok(()),
    }
}
