//! Counts verdicts, so that a prover which decides nothing cannot pass.

use std::collections::BTreeMap;
use std::fmt;

use proof_manifest::{Report, Verdict};

#[derive(Default)]
pub struct Tally {
    contracts: usize,
    /// Fragment exits need no proof, and are left out.
    verdicts: BTreeMap<Verdict, usize>,
}

impl Tally {
    pub fn add(&mut self, report: &Report) {
        self.contracts += 1;
        for obligation in report.obligations().iter().filter(|each| each.goal.is_some()) {
            *self.verdicts.entry(obligation.verdict).or_default() += 1;
        }
    }

    fn obligations(&self) -> usize {
        self.verdicts.values().sum()
    }

    pub fn percent(&self, verdict: Verdict) -> f64 {
        100.0 * self.verdicts.get(&verdict).copied().unwrap_or(0) as f64 / self.obligations() as f64
    }

    pub fn percent_decided(&self) -> f64 {
        [Verdict::Proven, Verdict::Enforced, Verdict::Violated].map(|each| self.percent(each)).iter().sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (contracts, obligations, decided) = (self.contracts, self.obligations(), self.percent_decided());
        write!(out, "{contracts} contracts, {obligations} obligations, {decided:.2}% decided")?;
        self.verdicts.keys().try_for_each(|verdict| write!(out, ", {:.2}% {verdict}", self.percent(*verdict)))
    }
}
