//! A contract's code in plain sentences, by fixed rules. No word of its prose has a part in them.

mod declarations;
pub mod payments;
mod phrase;
mod sentence;
mod statements;

use std::collections::BTreeMap;

use phrase::Speaker;
pub use phrase::long_date;
use proof_manifest::{Contract, Span, authoring};
use proof_manifest_dsl::syntax::tree::DeclarationKind;
use proof_manifest_dsl::syntax::{lex::lex, parse};
pub use sentence::Sentence;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClauseKind {
    /// It says what a word means, or what is kept.
    Definition,
    /// An event, a join, a schedule, a duty, an action or an opening.
    Step,
    Promise,
    Example,
}

/// One declaration.
#[derive(Clone, Debug)]
pub struct Clause {
    pub kind: ClauseKind,
    pub name: String,
    pub span: Span,
    pub prose: Option<String>,
    pub reading: Vec<Sentence>,
    /// Each figure, date or percentage of the prose that the code does not have.
    pub strays: Vec<String>,
    /// Whether a `use` brings it in.
    pub is_brought_in: bool,
}

impl Clause {
    /// Whether it does or promises something of which no prose tells.
    pub fn lacks_prose(&self) -> bool {
        self.prose.is_none() && matches!(self.kind, ClauseKind::Step | ClauseKind::Promise)
    }
}

/// In source order. The first is the contract's own heading, which has no reading.
pub fn clauses(contract: &Contract) -> Vec<Clause> {
    let (checked, mut strays) = (contract.checked(), BTreeMap::<Span, Vec<String>>::new());
    for stray in authoring::stray_figures(contract) {
        strays.entry(stray.declaration).or_default().push(stray.text);
    }
    let (lexed, speaker) = (lex(&checked.source), Speaker::new(checked));
    let (file, mut strays_of) = (parse(&lexed).0, |span| strays.remove(&span).unwrap_or_default());
    let heading = Clause {
        kind: ClauseKind::Definition,
        name: file.name.text.into(),
        span: file.span,
        prose: file.prose,
        reading: Vec::new(),
        strays: strays_of(file.span),
        is_brought_in: false,
    };
    let each = file.declarations.iter().map(|declaration| Clause {
        kind: match declaration.kind {
            DeclarationKind::Promise { .. } | DeclarationKind::WayOut(_) => ClauseKind::Promise,
            DeclarationKind::Example(_) => ClauseKind::Example,
            DeclarationKind::Function { .. } => ClauseKind::Definition,
            _ if declaration.body().is_some() => ClauseKind::Step,
            _ => ClauseKind::Definition,
        },
        name: declaration.name.text.to_string(),
        span: declaration.span,
        prose: declaration.prose.clone().filter(|prose| prose.contains(char::is_alphanumeric)),
        reading: speaker.declaration(declaration),
        strays: strays_of(declaration.span),
        is_brought_in: !checked.origins.is_own(declaration.span),
    });
    [heading].into_iter().chain(each).collect()
}

/// The one in which this span lies.
pub fn clause_at(clauses: &[Clause], span: Span) -> Option<&Clause> {
    clauses[..clauses.partition_point(|clause| clause.span.start <= span.start)]
        .last()
        .filter(|clause| span.start <= clause.span.end)
}
