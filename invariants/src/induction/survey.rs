//! Proves, once and for all goals, the plain facts that most proofs of a large contract lean on: its equalities,
//! the ends of its variables, and what is still untouched in each stage.
//!
//! Without them, each goal would guess them anew, one failed question at a time.

use std::collections::BTreeSet;

use proof_manifest_kernel::{Inequality, Polynomial};

use super::Duty;
use super::lemmas::Status;
use super::state::Induction;
use crate::budget::{Budget, Budgeted};
use crate::guess::Guesser;

impl Induction<'_> {
    /// Whatever is proven when the budget runs out stays so.
    pub fn survey(&mut self, is_thorough: bool, guesser: &mut Guesser, budget: &Budget) -> Budgeted<()> {
        let outcome = self.sweep_until_settled(is_thorough, guesser, budget);
        self.keep_what_is_closed(budget);
        outcome
    }

    fn sweep_until_settled(
        &mut self,
        is_thorough: bool,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<()> {
        loop {
            for clause in guesser.plain_facts(is_thorough, budget) {
                budget.spend(10)?;
                self.lemmas.propose(None, clause, None);
            }
            let mut duties = self.open_duties(budget);
            log::trace!("{} spent, the survey has {} duties", budget.spent(), duties.len());
            if duties.is_empty() {
                return Ok(());
            }
            // One rule's solver then answers many questions in a row.
            duties.sort_by_key(|(lemma, rule)| (*rule, *lemma));
            for (lemma, rule) in duties {
                budget.spend(1)?;
                if self.lemmas.all[lemma].status == Status::Candidate
                    && !self.discharge(Duty::Kept { lemma, rule }, guesser, budget)?
                {
                    self.retire_the_other_half(lemma);
                }
            }
        }
    }

    /// What is left of a false equality is seldom of use, and with products it is dear to prove.
    fn retire_the_other_half(&mut self, lemma: usize) {
        let broken = self.lemmas.all[lemma]
            .clause
            .iter()
            .map(Inequality::term)
            .filter(|term| !term.products().is_empty());
        let others: Vec<Polynomial> = broken.map(|term| -term).collect();
        self.lemmas
            .retire(|_, proposal| proposal.clause.iter().any(|literal| others.contains(literal.term())));
    }

    /// Each candidate, with each rule that has yet to be shown to keep it.
    fn open_duties(&self, budget: &Budget) -> Vec<(usize, usize)> {
        let mut duties = Vec::new();
        for lemma in self.lemmas.candidates() {
            let proposal = &self.lemmas.all[lemma];
            let owing =
                self.writers.could_falsify(&self.translation.model, proposal.within, &proposal.clause);
            budget.tick(100 + 60 * owing.len());
            let is_open = |rule: &usize| {
                !proposal.kept.get(rule).is_some_and(|argument| self.lemmas.supports(argument))
            };
            duties.extend(owing.into_iter().filter(is_open).map(|rule| (lemma, rule)));
        }
        duties
    }

    /// The candidates that have no open duty, and lean on none that has, are proven.
    fn keep_what_is_closed(&mut self, budget: &Budget) {
        let mut open: BTreeSet<usize> =
            self.open_duties(budget).into_iter().map(|(lemma, _)| lemma).collect();
        loop {
            let leans = |lemma: &usize| {
                self.lemmas.all[*lemma].kept.values().any(|argument| !argument.lemmas.is_disjoint(&open))
            };
            let leaning: Vec<usize> =
                self.lemmas.candidates().filter(|lemma| !open.contains(lemma)).filter(leans).collect();
            if leaning.is_empty() {
                break;
            }
            open.extend(leaning);
        }
        for lemma in Vec::from_iter(self.lemmas.candidates().filter(|lemma| !open.contains(lemma))) {
            log::trace!("the survey proves {}", self.shown(lemma));
            self.lemmas.all[lemma].status = Status::Proven;
        }
    }
}
