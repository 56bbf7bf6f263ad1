//! Every clause that was ever proposed, with the refutations found for it so far.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Clause, Inequality, Model, Node, Premise, Refutation, Truth, Var, variables_of};
use rustc_hash::FxHashMap;

use crate::point::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// May be assumed while it is being checked.
    Candidate,
    Retired,
    Proven,
}

/// A refutation, and the lemmas that it leans on.
#[derive(Clone, Debug)]
pub struct Argument {
    pub refutation: Refutation,
    pub lemmas: BTreeSet<usize>,
    pub uses_a_refusal: bool,
}

impl Argument {
    pub fn new(mut refutation: Refutation) -> Self {
        let (mut lemmas, mut uses_a_refusal) = (BTreeSet::new(), false);
        for premise in premises_of(&mut refutation) {
            uses_a_refusal |= matches!(premise, Premise::Refusal(_));
            lemmas.extend(lemma_of(premise).copied());
        }
        Self { refutation, lemmas, uses_a_refusal }
    }
}

pub fn renumbered(mut refutation: Refutation, number: &impl Fn(usize) -> usize) -> Refutation {
    premises_of(&mut refutation).filter_map(lemma_of).for_each(|lemma| *lemma = number(*lemma));
    refutation
}

pub fn premises_of(refutation: &mut Refutation) -> impl Iterator<Item = &mut Premise> {
    refutation.iter_mut().flat_map(|node| {
        let (one, many) = match node {
            Node::Cases(premise) => (Some(premise), &mut [][..]),
            Node::Farkas(weighted) => (None, &mut weighted[..]),
            Node::Split(_) => (None, &mut [][..]),
        };
        one.into_iter().chain(many.iter_mut().map(|(premise, _)| premise))
    })
}

fn lemma_of(premise: &mut Premise) -> Option<&mut usize> {
    match premise {
        Premise::Truth(Truth::Lemma(lemma))
        | Premise::ForReceivedId(Truth::Lemma(lemma), _)
        | Premise::ForTheRest(Truth::Lemma(lemma), _) => Some(lemma),
        _ => None,
    }
}

pub struct Proposal {
    pub within: Location,
    pub clause: Clause,
    pub status: Status,
    /// Present if it is worth an expensive search for what would support it: how many steps back from a claim
    /// it stands.
    pub depth: Option<usize>,
    /// By rule.
    pub kept: BTreeMap<usize, Argument>,
}

pub struct Lemmas<'m> {
    model: &'m Model,
    pub all: Vec<Proposal>,
    numbers: FxHashMap<(Location, Clause), usize>,
    candidates: Vec<usize>,
    /// For each state variable, the givens and the lemmas outside loops that read it and are not retired.
    readers: Vec<Vec<Truth>>,
    in_loop: Vec<Vec<Truth>>,
}

impl<'m> Lemmas<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut readers = vec![Vec::new(); model.start.len()];
        for (position, given) in model.givens.iter().enumerate() {
            variables_of(given).for_each(|variable| readers[variable.0].push(Truth::Given(position)));
        }
        let in_loop = vec![Vec::new(); model.loops.len()];
        Self {
            model,
            all: Vec::new(),
            numbers: FxHashMap::default(),
            candidates: Vec::new(),
            readers,
            in_loop,
        }
    }

    pub fn clause(&self, truth: Truth) -> &Clause {
        match truth {
            Truth::Given(position) => &self.model.givens[position],
            Truth::Lemma(number) => &self.all[number].clause,
        }
    }

    pub fn status(&self, truth: Truth) -> Status {
        match truth {
            Truth::Given(_) => Status::Proven,
            Truth::Lemma(number) => self.all[number].status,
        }
    }

    /// Of a sorted clause, outside loops.
    pub fn is_proven(&self, clause: &Clause) -> bool {
        self.numbers
            .get(&(None, clause.clone()))
            .is_some_and(|number| self.all[*number].status == Status::Proven)
    }

    pub fn candidates(&self) -> impl Iterator<Item = usize> {
        self.candidates.iter().copied().filter(|number| self.all[*number].status == Status::Candidate)
    }

    /// The single inequalities that are proven of every state.
    pub fn proven_inequalities(&self) -> impl Iterator<Item = &Inequality> {
        let proven = self
            .all
            .iter()
            .filter(|each| each.status == Status::Proven && each.within.is_none() && each.clause.len() == 1);
        proven.map(|each| &each.clause[0])
    }

    pub fn reading(&self, variable: Var) -> &[Truth] {
        self.readers.get(variable.0).map_or(&[], Vec::as_slice)
    }

    pub fn in_loop(&self, location: Location) -> &[Truth] {
        location.map_or(&[], |head| &self.in_loop[head])
    }

    /// Whether all that the argument leans on may still be assumed.
    pub fn supports(&self, argument: &Argument) -> bool {
        argument.lemmas.iter().all(|lemma| self.all[*lemma].status != Status::Retired)
    }

    /// Makes the clause a candidate. `None` if it may be assumed already.
    pub fn propose(&mut self, within: Location, clause: Clause, depth: Option<usize>) -> Option<usize> {
        let (number, is_new) = self.revive(within, clause);
        if is_new {
            self.all[number].depth = depth;
        }
        is_new.then_some(number)
    }

    /// Lets the clause be assumed, and gives its number and whether that is new.
    pub fn revive(&mut self, within: Location, mut clause: Clause) -> (usize, bool) {
        clause.sort();
        clause.dedup();
        let number = *self.numbers.entry((within, clause.clone())).or_insert(self.all.len());
        if number == self.all.len() {
            self.all.push(Proposal {
                within,
                clause,
                status: Status::Retired,
                depth: None,
                kept: BTreeMap::new(),
            });
        }
        let is_new = self.all[number].status == Status::Retired;
        if is_new {
            self.all[number].status = Status::Candidate;
            self.candidates.push(number);
            self.edit_lists(number, |list| list.push(Truth::Lemma(number)));
        }
        (number, is_new)
    }

    /// Retires each candidate for which `is_refuted` holds.
    pub fn retire(&mut self, is_refuted: impl Fn(usize, &Proposal) -> bool) {
        for number in std::mem::take(&mut self.candidates) {
            match &self.all[number] {
                proposal if proposal.status != Status::Candidate => {}
                proposal if is_refuted(number, proposal) => {
                    self.all[number].status = Status::Retired;
                    self.edit_lists(number, |list| list.retain(|truth| *truth != Truth::Lemma(number)));
                }
                _ => self.candidates.push(number),
            }
        }
    }

    fn edit_lists(&mut self, number: usize, edit: impl Fn(&mut Vec<Truth>)) {
        match &self.all[number] {
            Proposal { within: Some(head), .. } => edit(&mut self.in_loop[*head]),
            Proposal { clause, .. } => variables_of(clause).for_each(|read| edit(&mut self.readers[read.0])),
        }
    }
}
