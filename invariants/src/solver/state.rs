//! What the solver holds. Each other file here adds the methods for one kind of reasoning.

use std::collections::BTreeSet;

use proof_manifest_kernel::{Axiom, Monomial, Var};
use proof_manifest_model::Interval;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::rational::Rational;
use super::simplex::{Side, Simplex, Terms};

/// The column whose form is empty. It stands in inequalities that have no variables.
pub(super) const NOTHING: usize = 0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Literal {
    pub(super) column: usize,
    pub(super) side: Side,
    pub(super) bound: Rational,
}

impl Literal {
    pub(super) fn negated(&self) -> Self {
        let past = Rational::from(if self.side == Side::Lower { -1 } else { 1 });
        Self { column: self.column, side: self.side.other(), bound: &self.bound + &past }
    }
}

pub struct Solver {
    pub(super) simplex: Simplex,
    /// Each variable that a clause has named, with its column.
    pub(super) variables: Vec<(Var, usize)>,
    pub(super) column_of: FxHashMap<Var, usize>,
    /// By column: the variable or product that it is, unless it is a form.
    pub(super) monomials: Vec<Monomial>,
    /// By column: whether it is a product, or a form with one.
    pub(super) has_product: Vec<bool>,
    pub(super) products: Products,
    pub(super) forms: FxHashMap<Terms, usize>,
    pub(super) clauses: Vec<Vec<Literal>>,
    pub(super) is_active: Vec<bool>,
    /// Whether fractions count as solutions.
    pub(super) is_relaxed: bool,
    pub(super) search: Assignment,
}

/// How hard to try to get products right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    /// It may give up on whole values too.
    None,
    /// Enough for most questions that have a solution.
    Pins,
    Full,
}

#[derive(Default)]
pub struct Products {
    pub column_of: FxHashMap<Monomial, usize>,
    /// By variable, where it is known.
    pub usual: Vec<Interval>,
    /// Those that this question has been seen to turn on, and those that its cuts brought in.
    pub focus: BTreeSet<Monomial>,
    pub axioms: Vec<Axiom>,
    pub known: FxHashSet<Axiom>,
    pub rounds_left: usize,
    pub depth: usize,
    /// How many attempts at this question have failed.
    pub(super) attempts: usize,
    pub(super) is_hasty: bool,
}

pub struct Fact {
    pub literal: Literal,
    pub level: usize,
    pub reason: Reason,
    /// The bound on the same side of the column that this one replaced.
    pub(super) previous: Option<usize>,
}

/// Most clauses are short.
pub type Falsifiers = SmallVec<[Option<usize>; 2]>;

pub enum Reason {
    /// The empty form is zero.
    Axiom,
    Decision,
    /// For each of the clause's literals, the fact that makes it false; `None` for the one that follows.
    Clause(usize, Falsifiers),
}

pub enum Conflict {
    /// As in [`Reason::Clause`], with no literal left.
    Clause(usize, Falsifiers),
    Farkas(Vec<(usize, Rational)>),
}

impl Conflict {
    pub fn facts(&self) -> Vec<usize> {
        match self {
            Self::Clause(_, facts) => facts.iter().flatten().copied().collect(),
            Self::Farkas(weighted) => weighted.iter().map(|(fact, _)| *fact).collect(),
        }
    }
}

/// A clause that the search has added.
pub enum Addition {
    Learned(Lesson),
    Axiom(Axiom),
}

/// Why a learned clause holds: the facts that its literals negate lead to the conflict.
pub struct Lesson {
    pub assumed: Vec<usize>,
    pub conflict: Conflict,
    /// How many facts there were when it was learned.
    pub time: usize,
}

#[derive(Default)]
pub struct Assignment {
    pub facts: Vec<Fact>,
    pub additions: Vec<Addition>,
    /// The numbers of the clauses that are axioms.
    pub(super) axioms: Vec<usize>,
    /// How many clauses the last question assumed.
    pub assumed: usize,
    /// The last question's assumed clauses, and then its learned ones.
    pub own_clauses: Vec<Vec<Literal>>,
    /// The facts that hold now, in order.
    pub(super) trail: Vec<usize>,
    pub(super) propagated: usize,
    pub(super) level: usize,
    /// By column and side.
    pub(super) tightest: Vec<[Option<usize>; 2]>,
    /// By column and side: the clauses to look at when that bound tightens, each with which of its two watches.
    pub(super) watchers: Vec<[Vec<(usize, usize)>; 2]>,
    pub(super) watched: Vec<[usize; 2]>,
    /// By column: when it last took part in a conflict.
    pub(super) last_blamed: Vec<usize>,
    pub(super) cursor: usize,
    pub splits: usize,
}
