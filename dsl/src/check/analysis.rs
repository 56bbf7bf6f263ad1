//! What the static checks learn of a source, for an editor too.

use crate::contract::origin::Origins;
use crate::contract::{Contract, Span};
use crate::diagnostic::Diagnostic;

/// What the static checks learn about a source, even one with errors.
#[derive(Debug)]
pub struct Analysis {
    pub contract: Result<Contract, Rejected>,
    pub definitions: Vec<Definition>,
    pub references: Vec<Reference>,
    /// Calls that round a percentage to a whole number.
    pub rounded_percentages: Vec<Span>,
}

/// The errors of a source, in source order.
#[derive(Clone, Debug)]
pub struct Rejected {
    /// What their spans count in: the source, and what its uses bring in.
    pub text: String,
    pub origins: Origins,
    pub errors: Vec<Diagnostic>,
}

impl Analysis {
    pub fn of_errors(text: String, origins: Origins, errors: Vec<Diagnostic>) -> Self {
        let (definitions, references, rounded_percentages) = Default::default();
        Self {
            contract: Err(Rejected { text, origins, errors }),
            definitions,
            references,
            rounded_percentages,
        }
    }

    /// The text that its spans count in, and where that comes from.
    pub fn text(&self) -> (&str, &Origins) {
        match &self.contract {
            Ok(contract) => (&contract.source, &contract.origins),
            Err(rejected) => (&rejected.text, &rejected.origins),
        }
    }
}

/// A name that the source declares.
#[derive(Clone, Debug)]
pub struct Definition {
    pub kind: DefinitionKind,
    pub name_span: Span,
    /// The declaration that it is, or stands in.
    pub declaration: Span,
    /// The type of a constant or local, which the source may not spell out.
    pub type_name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Party,
    Unit,
    Id,
    Enum,
    Variant,
    Record,
    Field,
    Alias,
    Constant,
    Account,
    Pool,
    Bucket,
    Variable,
    Register,
    Promise,
    Function,
    Action,
    Event,
    Join,
    Schedule,
    Parameter,
    Local,
    /// A variable that holds an id.
    Holder,
    Table,
    Calendar,
    Duty,
    Example,
}

/// A use of a name.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub span: Span,
    /// The [`Definition::name_span`] of what it names.
    pub target: Span,
}
