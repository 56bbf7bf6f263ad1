//! What an explanation is made of.

use proof_manifest::Span;
use proof_manifest::authoring::Fix;

use crate::story::Happening;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One sentence.
    pub message: String,
    /// Places in the source with what they show. The first is the one to blame.
    pub labels: Vec<(Span, String)>,
    /// The counterexample, up to the step that breaks the obligation.
    pub run: Vec<Happening>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// A change to the source after which the prover has proven the obligation.
    pub fix: Option<Fix>,
}
