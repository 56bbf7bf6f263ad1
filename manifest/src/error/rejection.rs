//! Why a source is no contract.

use std::fmt;

use proof_manifest_dsl::contract::origin::Origins;
use proof_manifest_dsl::diagnostic::Diagnostic;
use proof_manifest_dsl::text::Positions;

/// The static errors of a source. It displays as the first of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rejection {
    /// The text that the spans are in. It is empty if the bytes are no text.
    pub source: String,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Where each part of the text comes from, if the source uses clauses or sides.
    pub origins: Box<Origins>,
}

impl Rejection {
    pub(crate) fn of(source: String, diagnostics: Vec<Diagnostic>) -> Self {
        Self { source, diagnostics, origins: Box::default() }
    }

    /// Each error as `LINE:COLUMN: CODE: MESSAGE`.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        let positions = Positions::new(&self.source);
        self.diagnostics.iter().map(move |diagnostic| {
            let (line, column) = positions.of(self.origins.home(&self.source, diagnostic.span).start);
            format!("{line}:{column}: {}: {}", diagnostic.code, diagnostic.message)
        })
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.messages().next().unwrap_or_default())
    }
}
