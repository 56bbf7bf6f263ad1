//! Conflict-driven search over bounds.
//!
//! Every bound that was ever set is kept as a *fact* with its reason, so a proof can be written afterwards.

use std::collections::BTreeSet;

use proof_manifest_kernel::{Axiom, Model, Rule};

use super::rational::Rational;
use super::simplex::Side;
use super::state::{Addition, Conflict, Fact, Falsifiers, Lesson, Literal, NOTHING, Reason, Solver};
use crate::budget::{Budget, Budgeted};

const CONFLICTS_BEFORE_A_RESTART: usize = 64;

impl Solver {
    /// `None` if there is a solution, and otherwise the conflict that needs no decision.
    pub(super) fn run(&mut self, with_axioms: bool, budget: &Budget) -> Budgeted<Option<Conflict>> {
        let inputs = self.clauses.len();
        if let Some(conflict) = self.begin(budget) {
            return Ok(Some(conflict));
        }
        if with_axioms && let Some(conflict) = self.add_axioms(self.products.axioms.clone(), budget) {
            return Ok(Some(conflict));
        }
        let mut until_restart = CONFLICTS_BEFORE_A_RESTART;
        loop {
            budget.check()?;
            let Some(conflict) = self.settle(budget)? else {
                let mut decision = self.repair(inputs, budget);
                let is_due = decision.is_none() && (self.search.splits == 0 || self.is_whole());
                let mut cuts = is_due.then(|| self.new_cuts(inputs, budget)).flatten();
                if decision.is_none() && cuts.is_none() && !(with_axioms && self.has_split_enough(budget)) {
                    let had_fractions = !self.is_whole();
                    decision = self.make_whole(inputs, budget);
                    cuts = (decision.is_none() && had_fractions)
                        .then(|| self.new_cuts(inputs, budget))
                        .flatten();
                }
                if let Some(cuts) = cuts {
                    match self.add_axioms(cuts, budget) {
                        Some(conflict) => return Ok(Some(conflict)),
                        None => continue,
                    }
                }
                let Some(decision) = decision else {
                    return Ok(None);
                };
                self.search.level += 1;
                self.assert(decision, Reason::Decision);
                continue;
            };
            if let Some(last) = self.learn(conflict, budget) {
                return Ok(Some(last));
            }
            until_restart -= 1;
            if until_restart == 0 {
                until_restart = CONFLICTS_BEFORE_A_RESTART + self.search.additions.len() / 2;
                self.backtrack(0);
            }
        }
    }

    fn new_cuts(&mut self, inputs: usize, budget: &Budget) -> Option<Vec<Axiom>> {
        let rounds_left = self.products.rounds_left.checked_sub(1)?;
        // Once the budget is spent, the search stops at its next look.
        let mut cuts = self.cuts(inputs, self.products.depth, budget).ok()?;
        cuts.retain(|cut| self.products.known.insert(cut.clone()));
        if cuts.is_empty() {
            return None;
        }
        log::trace!(
            "{} spent, cuts {}",
            budget.spent(),
            cuts.iter().map(|cut| cut.to_string()).collect::<Vec<_>>().join(" ")
        );
        self.products.rounds_left = rounds_left;
        self.products.axioms.extend(cuts.iter().cloned());
        Some(cuts)
    }

    /// Takes back every decision, so a conflict here is the last.
    fn add_axioms(&mut self, axioms: Vec<Axiom>, budget: &Budget) -> Option<Conflict> {
        for axiom in axioms {
            self.backtrack(0);
            self.search.splits = 0;
            let Ok(clause) = axiom.clause(&Model::default(), &Rule::default()) else { continue };
            budget.tick(clause.iter().map(|literal| 80 * literal.term().summands().count()).sum());
            let literals: Vec<Literal> = clause.iter().map(|inequality| self.literal(inequality)).collect();
            self.make_room();
            let open: Vec<usize> =
                (0..literals.len()).filter(|position| !self.is_false(&literals[*position])).collect();
            let number = self.clauses.len();
            self.clauses.push(literals);
            self.search.additions.push(Addition::Axiom(axiom));
            self.search.axioms.push(number);
            self.search.watched.push([0, 1].map(|which| open.get(which).copied().unwrap_or(0)));
            if open.len() > 1 {
                self.watch(number);
            } else if let Some(conflict) = self.follow(number, self.search.watched[number][0]) {
                return Some(conflict);
            }
        }
        None
    }

    pub(super) fn is_in_force(&self, clause: usize) -> bool {
        self.is_active.get(clause).copied().unwrap_or(true)
    }

    fn begin(&mut self, budget: &Budget) -> Option<Conflict> {
        while !self.search.trail.is_empty() {
            self.retract();
        }
        let search = &mut self.search;
        search.facts.clear();
        search.additions.clear();
        search.axioms.clear();
        search.watched.clear();
        search.watchers.iter_mut().flatten().for_each(Vec::clear);
        search.last_blamed.fill(0);
        (search.propagated, search.level, search.cursor, search.splits) = (0, 0, 0, 0);
        budget.tick(50 + 10 * self.clauses.len() + 2 * self.simplex.columns.len());
        for side in [Side::Lower, Side::Upper] {
            self.assert(Literal { column: NOTHING, side, bound: Rational::ZERO }, Reason::Axiom);
        }
        for clause in 0..self.clauses.len() {
            self.search.watched.push([0, 1]);
            if self.is_in_force(clause) {
                if self.clauses[clause].len() > 1 {
                    self.watch(clause);
                } else if let Some(conflict) = self.follow(clause, 0) {
                    return Some(conflict);
                }
            }
        }
        self.simplex.drop_idle_rows();
        None
    }

    fn make_room(&mut self) {
        let (search, columns) = (&mut self.search, self.simplex.columns.len());
        search.tightest.resize(columns, [None; 2]);
        search.watchers.resize_with(columns, Default::default);
        search.last_blamed.resize(columns, 0);
    }

    fn watch(&mut self, clause: usize) {
        for (which, position) in self.search.watched[clause].into_iter().enumerate() {
            let Literal { column, side, .. } = self.clauses[clause][position];
            self.search.watchers[column][side.other() as usize].push((clause, which));
        }
    }

    fn bound(&self, column: usize, side: Side) -> Option<&Rational> {
        self.simplex.columns[column].bounds[side as usize].as_ref()
    }

    pub(super) fn is_true(&self, literal: &Literal) -> bool {
        self.bound(literal.column, literal.side)
            .is_some_and(|bound| !literal.side.excludes(&literal.bound, bound))
    }

    fn is_false(&self, literal: &Literal) -> bool {
        self.bound(literal.column, literal.side.other())
            .is_some_and(|bound| literal.side.excludes(&literal.bound, bound))
    }

    /// The earliest fact that makes the literal false.
    fn falsifier(&self, literal: &Literal) -> Option<usize> {
        let facts = &self.search.facts;
        let latest = self.search.tightest[literal.column][literal.side.other() as usize];
        let chain = std::iter::successors(latest, |fact| facts[*fact].previous);
        chain.take_while(|fact| literal.side.excludes(&literal.bound, &facts[*fact].literal.bound)).last()
    }

    pub(super) fn assert(&mut self, literal: Literal, reason: Reason) {
        self.make_room();
        let search = &mut self.search;
        let previous = search.tightest[literal.column][literal.side as usize].replace(search.facts.len());
        self.simplex.set_bound(literal.column, literal.side, Some(literal.bound.clone()));
        search.trail.push(search.facts.len());
        search.facts.push(Fact { literal, level: search.level, reason, previous });
    }

    fn retract(&mut self) {
        let search = &mut self.search;
        let Some(Fact { literal, previous, .. }) = search.trail.pop().map(|fact| &search.facts[fact]) else {
            return;
        };
        search.tightest[literal.column][literal.side as usize] = *previous;
        self.simplex.set_bound(
            literal.column,
            literal.side,
            previous.map(|fact| search.facts[fact].literal.bound.clone()),
        );
    }

    fn backtrack(&mut self, level: usize) {
        while self.search.trail.last().is_some_and(|fact| self.search.facts[*fact].level > level) {
            self.retract();
        }
        let search = &mut self.search;
        (search.level, search.propagated, search.cursor) =
            (level, search.propagated.min(search.trail.len()), 0);
    }

    /// All of the clause's literals but this one are false, so this one holds, or there is a conflict.
    fn follow(&mut self, clause: usize, position: usize) -> Option<Conflict> {
        let literals = &self.clauses[clause];
        if literals.get(position).is_some_and(|literal| self.is_true(literal)) {
            return None;
        }
        let falsifiers: Falsifiers = literals.iter().map(|literal| self.falsifier(literal)).collect();
        if falsifiers.iter().all(Option::is_some) {
            return Some(Conflict::Clause(clause, falsifiers));
        }
        self.assert(literals[position].clone(), Reason::Clause(clause, falsifiers));
        None
    }

    /// Draws every consequence of the bounds: first from the clauses, then from the simplex.
    fn settle(&mut self, budget: &Budget) -> Budgeted<Option<Conflict>> {
        while let Some(&fact) = self.search.trail.get(self.search.propagated) {
            self.search.propagated += 1;
            let Literal { column, side, .. } = self.search.facts[fact].literal;
            let mut watchers = std::mem::take(&mut self.search.watchers[column][side as usize]);
            budget.tick(12 + 6 * watchers.len());
            let mut conflict = None;
            watchers.retain(|(clause, which)| {
                conflict.is_some() || self.keeps_watching(*clause, *which, &mut conflict)
            });
            self.search.watchers[column][side as usize].append(&mut watchers);
            if conflict.is_some() {
                return Ok(conflict);
            }
        }
        Ok(self.simplex.check(budget)?.err().map(|bounds| {
            let fact = |(column, side, weight): (usize, Side, _)| {
                Some((self.search.tightest[column][side as usize]?, weight))
            };
            Conflict::Farkas(bounds.into_iter().filter_map(fact).collect())
        }))
    }

    fn keeps_watching(&mut self, clause: usize, which: usize, conflict: &mut Option<Conflict>) -> bool {
        let (literals, watched) = (&self.clauses[clause], self.search.watched[clause]);
        if !self.is_false(&literals[watched[which]]) || self.is_true(&literals[watched[1 - which]]) {
            return true;
        }
        let Some(other) =
            (0..literals.len()).find(|other| !watched.contains(other) && !self.is_false(&literals[*other]))
        else {
            *conflict = self.follow(clause, watched[1 - which]);
            return true;
        };
        self.search.watched[clause][which] = other;
        self.search.watchers[literals[other].column][literals[other].side.other() as usize]
            .push((clause, which));
        false
    }

    /// A literal to assume from a clause that the present values break. The question's own clauses come first.
    pub(super) fn repair(&mut self, inputs: usize, budget: &Budget) -> Option<Literal> {
        let kept = self.is_active.len();
        for offset in 0..inputs + self.search.axioms.len() {
            let clause = match offset.checked_sub(inputs) {
                None => (kept + self.search.cursor + offset) % inputs,
                Some(axiom) => self.search.axioms[axiom],
            };
            let literals = &self.clauses[clause];
            budget.tick(1 + 2 * literals.len());
            if literals.len() > 1
                && self.is_in_force(clause)
                && !literals.iter().any(|literal| self.is_true(literal))
                && !literals.iter().any(|literal| self.holds(literal))
            {
                let open = literals.iter().rev().filter(|literal| !self.is_false(literal));
                if offset >= inputs {
                    // The conclusion is what the axiom was added for.
                    return open.into_iter().next().cloned();
                }
                let choice = open.max_by_key(|literal| self.search.last_blamed[literal.column]).cloned();
                self.search.cursor += offset;
                return choice;
            }
        }
        None
    }

    /// Learns the clause at the first unique implication point, unless the conflict needs no decision.
    fn learn(&mut self, conflict: Conflict, budget: &Budget) -> Option<Conflict> {
        let search = &mut self.search;
        let facts = &search.facts;
        let mut blamed: BTreeSet<usize> =
            conflict.facts().into_iter().filter(|fact| facts[*fact].level > 0).collect();
        let Some(level) = blamed.last().map(|fact| facts[*fact].level) else { return Some(conflict) };
        while blamed.iter().nth_back(1).is_some_and(|fact| facts[*fact].level == level) {
            if let Some(Fact { reason: Reason::Clause(_, causes), .. }) =
                blamed.pop_last().map(|fact| &facts[fact])
            {
                budget.tick(10 * causes.len());
                blamed.extend(causes.iter().flatten().filter(|fact| facts[**fact].level > 0));
            }
        }
        // A fact that follows from the others adds nothing.
        let follows = |fact: &usize| match &facts[*fact].reason {
            Reason::Clause(_, causes) => {
                causes.iter().flatten().all(|cause| facts[*cause].level == 0 || blamed.contains(cause))
            }
            _ => false,
        };
        let assumed: Vec<usize> = blamed
            .iter()
            .rev()
            .enumerate()
            .filter(|(at, fact)| *at == 0 || !follows(fact))
            .map(|(_, fact)| *fact)
            .collect();
        budget.tick(100 + 30 * blamed.len());
        assumed.iter().for_each(|fact| search.last_blamed[facts[*fact].literal.column] = facts.len());
        let back_to = assumed.get(1).map_or(0, |fact| facts[*fact].level);

        let clause = self.clauses.len();
        self.clauses.push(assumed.iter().map(|fact| facts[*fact].literal.negated()).collect());
        search.watched.push([0, 1]);
        search.additions.push(Addition::Learned(Lesson { assumed, conflict, time: facts.len() }));
        self.backtrack(back_to);
        if self.clauses[clause].len() > 1 {
            self.watch(clause);
        }
        self.follow(clause, 0)
    }
}
