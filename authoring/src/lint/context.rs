//! What a lint may look at.

use proof_manifest_dsl::contract::{Contract, Span};
use proof_manifest_dsl::{Analysis, Definition, Reference, Rejected};

use crate::trial::Subject;

pub struct Context<'s> {
    pub subject: Subject<'s>,
    pub contract: &'s Contract,
    pub usage: &'s Usage,
}

/// What the static checks saw of a source, and the contract does not keep.
#[derive(Debug)]
pub struct Usage {
    pub(super) definitions: Vec<Definition>,
    pub(super) references: Vec<Reference>,
    pub(super) rounded_percentages: Vec<Span>,
}

impl Usage {
    /// With the rest of the analysis.
    pub fn of(analysis: Analysis) -> (Self, Result<Contract, Rejected>) {
        let Analysis { contract, definitions, references, rounded_percentages } = analysis;
        (Self { definitions, references, rounded_percentages }, contract)
    }
}

impl Context<'_> {
    pub fn text(&self, span: Span) -> &str {
        &self.contract.source[span.start..span.end]
    }
}
