//! The state of a translation in progress. Each other file here adds the methods for one kind of construct.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{
    Contract, JoinId, KindId, LocalId, PlaceId, PromiseId, RecordId, Span, Statement, TimerId,
};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::value::Number;
use proof_manifest_kernel::{Clause, ListPart, Monomial, Polynomial, ReceivedId, Var};
use rustc_hash::FxHashMap;

use super::symbol::Symbol;
use crate::formula::Formula;
use crate::terms::{Fraction, Terms};
use crate::translation::{Translation, Unsupported};
use crate::variable::{Column, Dependence, StatePart};

/// The value of each variable that the step has written so far.
pub(super) type Values = BTreeMap<Var, Polynomial>;

pub struct Builder<'c> {
    pub(super) contract: &'c Contract,
    /// Of each kind.
    pub(super) followed_ids: usize,
    pub(super) targets: FxHashMap<Goal, usize>,
    pub(super) translation: Translation,
    pub(super) terms: Terms,
    pub(super) layout: Layout,
    pub(super) clock: Clock,
    pub(super) promises: Promises,
    pub(super) step: SymbolicStep,
    /// What is being translated, to blame if it cannot be.
    pub(super) at: Span,
    pub(super) unsupported: Option<Unsupported>,
}

/// One step in progress.
#[derive(Default)]
pub(super) struct SymbolicStep {
    pub(super) running: Option<Step>,
    /// As [`crate::TranslatedTurn::timing`].
    pub(super) timing: usize,
    pub(super) sender: Polynomial,
    /// Its day, and how many timers have had all their turns of that day before it.
    pub(super) arrival: Option<(Polynomial, usize)>,
    pub(super) is_timed: bool,
    /// The received id that stands for today.
    pub(super) today: Option<usize>,
    pub(super) values: Values,
    /// The values when the innermost body with an `ensures` began.
    pub(super) old: Values,
    pub(super) locals: Vec<Symbol>,
    /// The conditions under which the code at hand runs, each with all of them up to it once that is needed.
    pub(super) path: Vec<(Formula, Option<Formula>)>,
    pub(super) received_ids: Vec<Receipt>,
    pub(super) lists: Vec<List>,
    /// The elements that enclosing aggregates look at.
    pub(super) within_aggregates: Dependence,
    pub(super) latest_dependence: Option<Dependence>,
    /// The loop at whose head the rule in progress starts.
    pub(super) location: Option<usize>,
    /// Present in a promise, where a fault or refusal stops nothing: what has to hold for there to be none.
    pub(super) sound_if: Option<Vec<Formula>>,
    /// What the checks inside the aggregate in progress have passed. Until its end, that holds only of the sample.
    pub(super) passed_by_the_sample: Vec<Clause>,
    /// Each way in which the step can fault.
    pub(super) faults: Vec<Formula>,
    /// Hits on the rule in progress: the target, the prefix and the condition.
    pub(super) hits: Vec<(usize, Option<usize>, Vec<Clause>)>,
    /// Reachability targets met so far, each with its path. They count only if the step takes effect.
    pub(super) reached: Vec<(usize, Formula)>,
}

#[derive(Default)]
pub(super) struct Layout {
    pub(super) index: FxHashMap<StatePart, Var>,
    /// How many variables the state has.
    pub size: usize,
    pub kinds: Vec<Kind>,
    /// For each event, the joins that wait for it, with its position in each.
    pub joins_of: Vec<Vec<(JoinId, usize)>>,
    /// The value of each `sum` over a kind of id, by where it stands.
    pub sums: FxHashMap<Span, Fraction>,
    /// For each variable, the derived terms that read it.
    pub(super) readers: FxHashMap<Var, Vec<Var>>,
    pub reads_now: bool,
    pub reads_sender: bool,
    /// Whether some variable holds an id.
    pub has_holders: bool,
}

/// The entries of a kind's fixed id. Each list ascends.
#[derive(Default)]
pub(super) struct Kind {
    /// Each with its column.
    pub stored: Vec<(Var, Column)>,
    /// The terms of sums, which read only the id's own entries.
    pub summed: Vec<Var>,
    /// All derived terms, those of sums too.
    pub derived: Vec<Var>,
}

#[derive(Default)]
pub(super) struct Promises {
    /// The clauses of the enforced promises about states, each with its promise's number.
    pub(super) enforced: Vec<(usize, Clause)>,
    /// For each variable, the positions of those that read it.
    pub(super) readers: FxHashMap<Var, Vec<usize>>,
    /// The positions of those that may be false before an event.
    pub(super) may_stand_broken: Vec<usize>,
    /// The promises with `old` that are asked for or enforced; the latter with their number.
    pub(super) about_steps: Vec<(PromiseId, Option<usize>)>,
    pub is_judged_daily: bool,
}

#[derive(Default)]
pub(super) struct Clock {
    /// One that is due for each id is never pending here: `deadlines` has it.
    pub timers: Vec<NextTurn>,
    /// Those, each with its dates.
    pub for_each_id: Vec<(TimerId, PlaceId, KindId)>,
    /// Otherwise nothing can tell on which day between two timed steps an event came.
    pub(super) dates_matter: bool,
}

#[derive(Clone)]
pub(super) struct NextTurn {
    /// Whether a turn is still to come, as things stand.
    pub is_pending: Formula,
    pub due: Polynomial,
}

#[derive(Clone)]
pub(super) struct List {
    pub name: String,
    pub record: RecordId,
    pub length: Var,
    pub sample: Sample,
}

#[derive(Clone, Default)]
pub(super) struct Sample {
    /// Marks each variable whose value differs from element to element.
    pub(super) mark: Dependence,
    pub(super) fields: Vec<Var>,
    /// For monomials of such variables, their sum over the list.
    pub sums: BTreeMap<Monomial, Var>,
    /// What loops have visited of the list, and what they have not.
    pub(super) parts: Vec<ListPart>,
    /// The fields of each element that has stood as a witness.
    pub(super) witnesses: Vec<Vec<Var>>,
}

#[derive(Clone)]
pub(super) struct Receipt {
    pub kind: KindId,
    pub identity: Var,
    /// For each stored entry of the fixed id, the variable that holds this id's as the step begins.
    pub own: BTreeMap<Var, Var>,
    pub for_kernel: ReceivedId,
}

/// What a loop does for each element.
#[derive(Clone, Copy)]
pub(super) struct Round<'c> {
    pub binder: LocalId,
    pub body: &'c [Statement],
    /// As in the statement.
    pub carried: &'c [(LocalId, Number)],
}
