//! Writes the search's reasoning as a refutation for the kernel, with only what the last conflict needs.
//!
//! A learned clause becomes a `Split`, whose first branch is its own proof. A literal that follows from a clause
//! becomes `Cases`, in which every other branch closes at once.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Int, Node, Premise, Refutation};

use super::rational::Rational;
use super::state::{Addition, Conflict, Lesson, Literal, Reason, Solver};

pub struct Proof<'a> {
    solver: &'a Solver,
    /// How many clauses were added or assumed. Learned ones are numbered on from here.
    inputs: usize,
    last: Conflict,
}

/// What the last conflict needs.
#[derive(Default)]
struct Needs {
    /// Facts that hold without any decision.
    settled: BTreeSet<usize>,
    /// The clauses that were added or assumed.
    inputs: BTreeSet<usize>,
    /// Learned clauses, each with the facts that its own proof derives.
    lessons: BTreeMap<usize, BTreeSet<usize>>,
}

impl<'a> Proof<'a> {
    pub(super) fn new(solver: &'a Solver, inputs: usize, last: Conflict) -> Self {
        Self { solver, inputs, last }
    }

    fn literals(&self, clause: usize) -> &'a [Literal] {
        let solver = self.solver;
        solver
            .clauses
            .get(clause)
            .unwrap_or_else(|| &solver.search.own_clauses[clause - solver.clauses.len()])
    }

    fn addition(&self, clause: usize) -> Option<&'a Addition> {
        self.solver.search.additions.get(clause.checked_sub(self.inputs)?)
    }

    fn lesson(&self, clause: usize) -> Option<&'a Lesson> {
        if let Addition::Learned(lesson) = self.addition(clause)? { Some(lesson) } else { None }
    }

    /// The positions of the assumed clauses that it needs.
    pub fn assumptions_used(&self) -> BTreeSet<usize> {
        let added = self.solver.clauses.len();
        self.needs().inputs.range(added..self.inputs).map(|clause| clause - added).collect()
    }

    /// The numbers of the added clauses that it needs.
    pub fn added_used(&self) -> impl Iterator<Item = usize> {
        self.needs().inputs.into_iter().filter(|clause| *clause < self.solver.clauses.len())
    }

    fn needs(&self) -> Needs {
        let search = &self.solver.search;
        let (mut needs, mut open) = (Needs::default(), vec![(None, &self.last)]);
        while let Some((lesson, conflict)) = open.pop() {
            let assumed =
                lesson.and_then(|clause| self.lesson(clause)).map_or(&[][..], |lesson| &lesson.assumed);
            let (mut derived, mut facts) = (BTreeSet::new(), conflict.facts());
            let mut clauses =
                if let Conflict::Clause(clause, _) = conflict { vec![*clause] } else { Vec::new() };
            while let Some(fact) = facts.pop() {
                let set = if search.facts[fact].level == 0 { &mut needs.settled } else { &mut derived };
                if let Reason::Clause(clause, causes) = &search.facts[fact].reason
                    && !assumed.contains(&fact)
                    && set.insert(fact)
                {
                    clauses.push(*clause);
                    facts.extend(causes.iter().flatten());
                }
            }
            for clause in clauses {
                match self.lesson(clause) {
                    None => _ = needs.inputs.insert(clause),
                    Some(lesson) if !needs.lessons.contains_key(&clause) => {
                        needs.lessons.insert(clause, BTreeSet::new());
                        open.push((Some(clause), &lesson.conflict));
                    }
                    Some(_) => {}
                }
            }
            needs.lessons.extend(lesson.map(|clause| (clause, derived)));
        }
        needs
    }

    /// The kernel starts with the assumed clauses as known, and `premise` names the added ones.
    pub fn refutation(&self, premise: &dyn Fn(usize) -> Premise) -> Refutation {
        let needs = self.needs();
        let added = self.solver.clauses.len();
        let mut writer = Writer {
            proof: self,
            premise,
            nodes: Vec::new(),
            closings: Vec::new(),
            depth: self.inputs - added,
            facts: BTreeMap::new(),
            clauses: (added..self.inputs).zip(0..).collect(),
        };
        let mut settled = needs.settled.iter().peekable();
        for (clause, derived) in &needs.lessons {
            let Some(lesson) = self.lesson(*clause) else { continue };
            while let Some(fact) = settled.next_if(|fact| **fact < lesson.time) {
                writer.derive(*fact);
            }
            writer.nodes.push(Node::Split(
                self.literals(*clause).iter().map(|literal| self.solver.inequality(literal)).collect(),
            ));
            let (depth, closings) = (writer.depth, writer.closings.len());
            writer.facts.extend(lesson.assumed.iter().copied().zip(depth..));
            writer.depth += lesson.assumed.len();
            derived.iter().for_each(|fact| writer.derive(*fact));
            writer.finish(&lesson.conflict, closings);
            lesson.assumed.iter().chain(derived).for_each(|fact| _ = writer.facts.remove(fact));
            writer.clauses.insert(*clause, depth);
            writer.depth = depth + 1;
        }
        settled.for_each(|fact| writer.derive(*fact));
        writer.finish(&self.last, 0);
        writer.nodes
    }
}

struct Writer<'a> {
    proof: &'a Proof<'a>,
    premise: &'a dyn Fn(usize) -> Premise,
    nodes: Refutation,
    /// For each open `Cases`, the leaves of the branches that come after the one in progress.
    closings: Vec<Refutation>,
    /// How many clauses the kernel knows here, and where among them each fact and clause stands.
    depth: usize,
    facts: BTreeMap<usize, usize>,
    clauses: BTreeMap<usize, usize>,
}

impl Writer<'_> {
    fn clause(&self, clause: usize, depth: usize) -> Premise {
        if let Some(Addition::Axiom(axiom)) = self.proof.addition(clause) {
            return Premise::Axiom(Box::new(axiom.clone()));
        }
        self.clauses
            .get(&clause)
            .map_or_else(|| (self.premise)(clause), |position| Premise::Known(depth - 1 - position))
    }

    /// `None` for the axioms, which add nothing to a sum.
    fn fact(&self, fact: usize, depth: usize) -> Option<Premise> {
        match (self.facts.get(&fact), &self.proof.solver.search.facts[fact].reason) {
            (Some(position), _) => Some(Premise::Known(depth - 1 - position)),
            (None, Reason::Clause(clause, _)) => Some(self.clause(*clause, depth)),
            _ => None,
        }
    }

    /// Closes the branch of a `Cases` whose literal the fact makes false.
    fn closing(&self, fact: usize) -> Node {
        let premises = [Premise::Known(0)].into_iter().chain(self.fact(fact, self.depth + 1));
        Node::Farkas(premises.map(|premise| (premise, Int::ONE)).collect())
    }

    fn derive(&mut self, fact: usize) {
        // A clause of one inequality can stand in a sum as it is.
        if let Reason::Clause(clause, causes) = &self.proof.solver.search.facts[fact].reason
            && causes.len() > 1
        {
            let own = causes.iter().position(Option::is_none).unwrap_or(0);
            let close = |causes: &[Option<usize>]| {
                causes.iter().flatten().map(|cause| self.closing(*cause)).collect::<Vec<_>>()
            };
            let (before, after) = (close(&causes[..own]), close(&causes[own..]));
            self.nodes.push(Node::Cases(self.clause(*clause, self.depth)));
            self.nodes.extend(before);
            self.closings.push(after);
            self.facts.insert(fact, self.depth);
            self.depth += 1;
        }
    }

    /// Closes the branch in progress, and then the `Cases` that were opened since there were so many.
    fn finish(&mut self, conflict: &Conflict, closings: usize) {
        match conflict {
            Conflict::Clause(clause, causes) if causes.len() == 1 => {
                let premises = [self.clause(*clause, self.depth)]
                    .into_iter()
                    .chain(causes[0].and_then(|fact| self.fact(fact, self.depth)));
                self.nodes.push(Node::Farkas(premises.map(|premise| (premise, Int::ONE)).collect()));
            }
            Conflict::Clause(clause, causes) => {
                self.nodes.push(Node::Cases(self.clause(*clause, self.depth)));
                let leaves: Vec<Node> = causes.iter().flatten().map(|fact| self.closing(*fact)).collect();
                self.nodes.extend(leaves);
            }
            Conflict::Farkas(weighted) => {
                let scale = Rational::common_denominator(weighted.iter().map(|(_, weight)| weight));
                let each = weighted.iter().filter_map(|(fact, weight)| {
                    Some((self.fact(*fact, self.depth)?, (weight * &scale).to_int()))
                });
                self.nodes.push(Node::Farkas(each.collect()));
            }
        }
        let later = self.closings.split_off(closings);
        self.nodes.extend(later.into_iter().rev().flatten());
    }
}

pub enum Answer<'a> {
    Solved,
    Refuted(Proof<'a>),
    /// The values are a solution only if some products are taken for what they are not.
    Unsure,
}
