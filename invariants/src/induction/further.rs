//! Targets that the model does not have: that no state between steps satisfies an inequality.

use proof_manifest_kernel::{Certificate, Hit, Inequality};
use proof_manifest_model::PROBE;

use super::publish::certificate;
use super::questions::Reply;
use super::state::Induction;
use crate::budget::{Budget, Budgeted};
use crate::point::Point;

impl Induction<'_> {
    pub(super) fn hits_of(&self, target: usize) -> &[Hit] {
        let targets = &self.translation.model.targets;
        targets
            .get(target)
            .map_or_else(|| std::slice::from_ref(&self.further[target - targets.len()]), |own| &own.hits)
    }

    pub fn add_target(&mut self, harm: Inequality) -> usize {
        self.further.push(Hit { rule: PROBE, prefix: Some(0), condition: vec![vec![harm]] });
        self.translation.model.targets.len() + self.further.len() - 1
    }

    /// A proven target if the proven lemmas rule out the harm, and else a point at which they allow it.
    pub fn rule_out(&mut self, harm: Inequality, budget: &Budget) -> Budgeted<Result<usize, Point>> {
        self.lemmas.retire(|_, _| true);
        Ok(match self.questions.ask(&self.lemmas, PROBE, Some(0), &[vec![harm.clone()]], budget)? {
            Reply::At(point) => Err(point),
            Reply::Never(argument) => {
                let target = self.add_target(harm);
                self.hits.insert((target, 0), argument);
                self.proven.insert(target);
                Ok(target)
            }
        })
    }

    /// The certificate of these proven targets alone, each numbered by its position.
    pub fn certificate_of(&mut self, targets: &[Option<usize>]) -> Certificate {
        self.proven = targets.iter().flatten().copied().collect();
        let mut certificate = certificate(self, None);
        let own = targets
            .iter()
            .enumerate()
            .filter_map(|(at, target)| Some((at, certificate.targets.remove(target.as_ref()?)?)));
        certificate.targets = own.collect();
        certificate
    }
}
