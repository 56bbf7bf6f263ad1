//! The state of the static checks. Each other file here adds the methods for one kind of construct.

use foldhash::HashMap;

use super::analysis::{Definition, Reference};
use super::scope::{Callee, CheckedTable, Effects, Frame};
use super::symbols::Names;
use super::ty::Ty;
use crate::contract::{Aggregate, Contract, Owner, Span};
use crate::diagnostic::Diagnostic;
use crate::interpret::closed::Evaluator;
use crate::syntax::tree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Waiting,
    Checked,
    Failed,
}

pub(super) struct Checker<'a> {
    pub(super) source: &'a str,
    pub(super) file: &'a tree::File<'a>,
    pub(super) list_cap: usize,
    /// Holds a placeholder for each declaration that is not checked yet.
    pub(super) contract: Contract,
    pub(super) names: Names<'a>,
    /// For each declaration.
    pub(super) progress: Vec<Progress>,
    pub(super) constant_types: HashMap<usize, Ty>,
    /// The functions and actions, by their position among the declarations.
    pub(super) callees: HashMap<usize, Callee>,
    pub(super) tables: HashMap<usize, std::rc::Rc<CheckedTable>>,
    /// Of the events, joins and promises, which a way out runs.
    pub(super) effects_of: HashMap<Owner, Effects>,
    /// Whether a chain of `else if` is written out flat, as it is if the contract is too deep otherwise.
    pub(super) flattens: bool,
    pub(super) is_too_deep: bool,
    pub(super) frame: Frame<'a>,
    pub(super) evaluator: Evaluator,
    /// Each with the locals that it needs. They are judged once every first value is known.
    pub(super) sums_over_ids: Vec<(Aggregate, usize, Span)>,
    /// What counts towards [`EXPANSION`](crate::source_limits::EXPANSION).
    pub(super) expansion: usize,
    pub(super) keyed_entries: usize,
    pub(super) errors: Vec<Diagnostic>,
    /// A limit on the whole contract is passed, or there are errors enough.
    pub(super) has_given_up: bool,
    pub(super) definitions: Vec<Definition>,
    pub(super) references: Vec<Reference>,
    pub(super) rounded_percentages: Vec<Span>,
}

/// Checks every item, also after one has failed, so that each reports its own errors.
pub(super) fn each<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut checked = Vec::with_capacity(items.size_hint().0);
    let mut is_whole = true;
    for item in items {
        is_whole &= item.is_some();
        checked.extend(item);
    }
    is_whole.then_some(checked)
}
