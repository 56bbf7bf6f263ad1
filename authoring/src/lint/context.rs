//! What a lint may look at.

use proof_manifest_dsl::Analysis;
use proof_manifest_dsl::contract::{Contract, Span};

use crate::trial::Subject;

pub struct Context<'s> {
    pub subject: Subject<'s>,
    pub contract: &'s Contract,
    pub analysis: &'s Analysis,
}

impl Context<'_> {
    pub fn text(&self, span: Span) -> &str {
        &self.contract.source[span.start..span.end]
    }
}
