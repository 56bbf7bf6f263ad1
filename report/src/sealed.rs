//! All that is known of one manifest.

use proof_manifest::{LaterEvidence, Manifest, Options, Report};

/// A manifest, and the later evidence about it.
pub struct Sealed {
    pub manifest: Manifest,
    pub later: Option<LaterEvidence>,
}

impl Sealed {
    /// Its verdicts, with what later evidence adds.
    pub fn report(&self) -> &Report {
        self.later.as_ref().map_or(self.manifest.report(), LaterEvidence::report)
    }

    pub fn meets(&self, options: &Options) -> proof_manifest::Result<()> {
        self.later.as_ref().map_or_else(|| self.manifest.meets(options), |later| later.meets(options))
    }
}
