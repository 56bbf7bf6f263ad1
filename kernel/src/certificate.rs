//! The shape of a proof: an inductive invariant, and the refutations that it owes.

use std::collections::BTreeMap;

use crate::polynomial::{Clause, Int};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate {
    /// Together they are the invariant. Each may lean on all of them, as they held before the rule.
    pub lemmas: Vec<Lemma>,
    /// For each target that is claimed, and each of its hits by position: the invariant rules it out.
    pub targets: BTreeMap<usize, BTreeMap<usize, Refutation>>,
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
    /// The truth, said of an id in hand.
    ForHand(Truth, usize),
    /// The truth, summed over all ids but the fixed one and those in these hands, which ascend.
    ForTheRest(Truth, Vec<usize>),
}

/// A clause that holds where the rule starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Truth {
    Given(usize),
    Lemma(usize),
}
