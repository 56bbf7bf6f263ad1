//! The shape of a proof: an inductive invariant, and the refutations that it owes.

use std::collections::BTreeMap;

use crate::clause::Clause;
use crate::congruence::Moduli;
use crate::polynomial::{Int, Polynomial, Var};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate {
    pub moduli: Moduli,
    /// Each may lean on those before it, and on no lemma.
    pub each: Vec<Each>,
    /// Together they are the invariant. Each may lean on all of them, as they held before the rule.
    pub lemmas: Vec<Lemma>,
    /// For each target that is claimed, and each of its hits by position: the invariant rules it out.
    pub targets: BTreeMap<usize, BTreeMap<usize, Refutation>>,
}

/// A clause that holds of each element of one of a rule's lists, wherever the rule's first clauses hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Each {
    pub rule: usize,
    pub prefix: usize,
    pub list: usize,
    pub clause: Clause,
    pub refutation: Refutation,
}

/// One clause of the invariant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lemma {
    /// The one loop at whose head the clause holds, or `None` if it holds everywhere.
    pub within: Option<usize>,
    pub clause: Clause,
    /// For each rule that could make the clause false: it does not.
    pub kept: BTreeMap<usize, Refutation>,
}

/// A tree, written root first and then branch by branch. Each branch adds to a stack of known clauses.
pub type Refutation = Vec<Node>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// One branch for each inequality of the premise, in which that inequality is known.
    Cases(Premise),
    /// Two branches: in the first each of these inequalities is known to be false, and in the second their
    /// clause is known. With one inequality this is `t <= k or t >= k + 1`; with more, it names a clause once
    /// so that the second branch can use it again and again.
    Split(Clause),
    /// A leaf. Each premise is one inequality, and their sum, with these positive multipliers, is false.
    Farkas(Vec<(Premise, Int)>),
}

/// A clause that a refutation may use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Premise {
    /// From the stack, where 0 is the latest.
    Known(usize),
    Rule(usize),
    Refusal(usize),
    Truth(Truth),
    /// The truth, said of a received id.
    ForReceivedId(Truth, usize),
    /// The truth, summed over all ids but the fixed one and these received ids, which ascend.
    ForTheRest(Truth, Vec<usize>),
    /// What holds of each element, summed over a part of its list.
    Sum {
        each: usize,
        part: usize,
    },
    /// The term is negative, or at least what the certificate's moduli let it be.
    Congruent(Box<Polynomial>),
    Axiom(Box<Axiom>),
}

/// A clause that needs no proof. A variable here holds the first day of a month.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Axiom {
    Multiply(Vec<Polynomial>),
    Vanish(Polynomial, Polynomial),
    Square(Polynomial),
    MonthFrom(Var, Int),
    MonthUntil(Var, Int),
    MonthsApart(Var, Var, Int),
    MonthNotEarly(Var),
    MonthNotLate(Var),
}

/// A clause that holds where the rule starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Truth {
    Given(usize),
    Lemma(usize),
}
