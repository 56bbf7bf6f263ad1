//! What the static checks learn of a source, for an editor too.

use crate::contract::{Contract, Span};
use crate::diagnostic::Diagnostic;

/// What the static checks learn about a source, even one with errors.
#[derive(Debug)]
pub struct Analysis {
    pub contract: Result<Contract, Vec<Diagnostic>>,
    pub definitions: Vec<Definition>,
    pub references: Vec<Reference>,
    /// Calls that round a percentage to a whole number.
    pub rounded_percentages: Vec<Span>,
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
