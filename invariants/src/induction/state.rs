//! What the induction knows so far. Each other file here adds the methods for one kind of work.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::Contract;
use proof_manifest_kernel::{Inequality, Polynomial, Writers};
use proof_manifest_model::Translation;

use super::lemmas::{Argument, Lemmas};
use super::questions::Questions;
use crate::background::Background;
use crate::guess::Experience;
use crate::guess::weights::Effect;
use crate::point::Point;

pub struct Induction<'m> {
    pub(super) contract: &'m Contract,
    pub(super) translation: &'m Translation,
    pub(super) background: &'m Background<'m>,
    pub(super) writers: Writers,
    pub(super) lemmas: Lemmas<'m>,
    pub(super) questions: Questions<'m>,
    pub(super) experience: Experience<'m>,
    /// The columns of the effect matrix that have been seen.
    pub(super) effects: Vec<Effect>,
    /// How many of the last of them come from points that may not be reachable.
    pub(super) doubtful_effects: usize,
    /// What is left for finding weights. It is a part of each proof's work, since they may not exist.
    pub(super) weighing_work: u64,
    /// The harms for which this level has found no weights.
    pub(super) unweighable: Vec<Vec<Inequality>>,
    /// The terms for which this level has tried a ladder.
    pub(super) unclimbable: Vec<Polynomial>,
    /// The states at which this level's wanted lemmas turned out false.
    pub(super) consequences: Vec<Point>,
    /// How far back from a claim this proof may go.
    pub(super) most_depth: usize,
    /// By target and hit.
    pub(super) hits: BTreeMap<(usize, usize), Argument>,
    pub(super) proven: BTreeSet<usize>,
    /// Targets that are numbered on from the model's.
    pub(super) further: Vec<proof_manifest_kernel::Hit>,
}
