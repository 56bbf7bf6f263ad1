//! How much someone demands of verdicts.

use std::collections::{BTreeMap, BTreeSet};

use crate::finding::Finding;
use crate::verdict::Verdict;

#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Whether BOUNDED and ENFORCED block too.
    pub strict: bool,
    /// The least verdict that a property needs, by the property's name. It only ever tightens.
    pub least: BTreeMap<String, Verdict>,
    /// The ids of the obligations that may pass with a verdict that would block.
    pub allow: BTreeSet<String>,
}

impl Policy {
    /// Whether it passes only by an allowance, if at all.
    pub fn is_too_weak(&self, finding: &Finding) -> bool {
        let general = if self.strict { Verdict::Declared } else { Verdict::Bounded };
        let own = self.least.get(finding.owed.property.name());
        finding.verdict > own.map_or(general, |own| general.min(*own))
    }

    pub fn blocks(&self, finding: &Finding) -> bool {
        finding.has_counterexample() || (self.is_too_weak(finding) && !self.allow.contains(&finding.owed.id))
    }
}
