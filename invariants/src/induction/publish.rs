//! Writes what was proven as a certificate, with only the lemmas that its targets lean on.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Certificate, Lemma, Premise};

use super::lemmas::{Argument, Status, premises_of, renumbered};
use super::state::Induction;
use crate::background::congruences::needed_for;

impl Induction<'_> {
    fn arguments_for(&self, target: usize) -> impl Iterator<Item = (usize, &Argument)> {
        self.hits.range((target, 0)..(target + 1, 0)).map(|((_, hit), argument)| (*hit, argument))
    }

    /// The lemmas that these proven targets lean on, directly or not.
    fn support(&self, targets: impl Iterator<Item = usize>) -> BTreeSet<usize> {
        let mut unvisited: Vec<&Argument> =
            targets.flat_map(|target| self.arguments_for(target)).map(|(_, argument)| argument).collect();
        let mut support = BTreeSet::new();
        while let Some(argument) = unvisited.pop() {
            let new = argument.lemmas.iter().filter(|lemma| support.insert(**lemma));
            unvisited.extend(new.flat_map(|lemma| self.lemmas.all[*lemma].kept.values()));
        }
        support
    }

    /// Whether the target's proof needs the run time to refuse some event.
    pub fn leans_on_a_refusal(&self, target: usize) -> bool {
        let kept = self
            .support([target].into_iter())
            .into_iter()
            .flat_map(|lemma| self.lemmas.all[lemma].kept.values());
        self.arguments_for(target).map(|(_, argument)| argument).chain(kept).any(|each| each.uses_a_refusal)
    }
}

/// Where both searches prove a target or a lemma, the proof without enforcement is the one that is published.
pub fn certificate(enforced: &Induction, unenforced: Option<&Induction>) -> Certificate {
    let mut certificate = Certificate::default();
    let mut numbers: BTreeMap<_, usize> = BTreeMap::new();
    for induction in unenforced.into_iter().chain([enforced]) {
        let targets: Vec<usize> = induction
            .proven
            .iter()
            .copied()
            .filter(|target| !certificate.targets.contains_key(target))
            .collect();
        let key = |lemma: usize| (induction.lemmas.all[lemma].within, &induction.lemmas.all[lemma].clause);
        let mut own = induction.support(targets.iter().copied());
        own.retain(|lemma| {
            induction.lemmas.all[*lemma].status == Status::Proven && !numbers.contains_key(&key(*lemma))
        });
        numbers.extend(own.iter().map(|lemma| key(*lemma)).zip(certificate.lemmas.len()..));

        // A lemma without a number is a fault here, and one that the kernel will refuse.
        let number = |lemma: usize| numbers.get(&key(lemma)).copied().unwrap_or(usize::MAX);
        certificate.lemmas.extend(own.into_iter().map(|lemma| {
            let proposal = &induction.lemmas.all[lemma];
            let kept = proposal
                .kept
                .iter()
                .map(|(rule, argument)| (*rule, renumbered(argument.refutation.clone(), &number)));
            Lemma { within: proposal.within, clause: proposal.clause.clone(), kept: kept.collect() }
        }));
        for target in targets {
            let hits = induction
                .arguments_for(target)
                .map(|(hit, argument)| (hit, renumbered(argument.refutation.clone(), &number)));
            certificate.targets.insert(target, hits.collect());
        }
    }
    add_background(&mut certificate, enforced);
    certificate
}

/// Adds the moduli, and what holds of each element of a list, where a refutation leans on them.
fn add_background(certificate: &mut Certificate, induction: &Induction) {
    let Induction { translation, background, .. } = induction;
    let Certificate { lemmas, targets, each: all, .. } = certificate;
    let kept =
        lemmas.iter_mut().flat_map(|lemma| &mut lemma.kept).map(|(rule, refutation)| (*rule, refutation));
    let hits = targets.iter_mut().flat_map(|(target, hits)| {
        hits.iter_mut().map(|(hit, refutation)| (induction.hits_of(*target)[*hit].rule, refutation))
    });
    let (mut congruent, mut positions) = (Vec::new(), BTreeMap::new());
    for (rule, refutation) in kept.chain(hits) {
        for premise in premises_of(refutation) {
            match premise {
                Premise::Congruent(term) => congruent.extend(term.variables()),
                Premise::Sum { each, .. } => {
                    *each = *positions.entry((rule, *each)).or_insert_with(|| {
                        let position = all.len();
                        all.extend(background.each(rule, *each).cloned());
                        position
                    })
                }
                _ => {}
            }
        }
    }
    certificate.moduli = needed_for(&translation.model, &background.moduli, congruent);
}
