//! Why a value, a line of a log, an opening or the file of its ids is not read.

use proof_manifest_dsl::interpret::Halt;
use proof_manifest_dsl::text::{Undecodable, counted, excerpt};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misread {
    #[error("`{name}`: {cause}")]
    InField { name: String, cause: Box<Misread> },
    #[error("`{}` is neither true nor false", excerpt(.0))]
    NoTruth(String),
    #[error("`{}` is none of {}", excerpt(.text), excerpt(&.variants.join(", ")))]
    NoVariant { text: String, variants: Vec<String> },
    #[error("an id cannot start with U+0000")]
    NoId,
    #[error("it needs an object")]
    NoRecord,
    #[error("it needs an array of objects")]
    NoList,
    #[error("`{}` is no date of the form 2027-01-31", excerpt(.0))]
    NoDate(String),
    #[error("`{}` is no decimal number, such as 1200.50", excerpt(.0))]
    NoNumber(String),
    #[error("`{}` is past the limit of {limit} digits", excerpt(.text))]
    TooManyDigits { text: String, limit: usize },
    #[error("`{}` is no single value", excerpt(.0))]
    NoScalar(String),
    #[error("`repeat` is `{}`, and must be a whole number of at least 1", excerpt(.0))]
    NoCount(String),
    #[error("a log has one JSON object on each line, with no array around them")]
    NoObject,
    #[error("it is not JSON at column {column}: {}", excerpt(.cause))]
    NoJson { column: usize, cause: String },
    /// It is JSON, of another shape.
    #[error("{}", excerpt(.0))]
    Shape(String),
    #[error("`date` is missing, and the contract has a term")]
    MissingDate,
    #[error("`{0}` is missing")]
    Missing(String),
    #[error("`{0}` is given twice")]
    Repeated(String),
    #[error("the contract has no event `{}`", excerpt(.0))]
    UnknownEvent(String),
    #[error("the contract has no party `{}`", excerpt(.0))]
    UnknownParty(String),
    #[error("there is no field `{}`", excerpt(.0))]
    UnknownField(String),
}

#[derive(Debug, thiserror::Error)]
pub enum BadOpening {
    #[error("`{name}`: {cause}")]
    In { name: String, cause: Box<BadOpening> },
    #[error(transparent)]
    Value(#[from] Misread),
    #[error("its date, {0}, lies outside the term")]
    OutsideTerm(String),
    #[error("`{0}` is not declared")]
    Undeclared(String),
    #[error("it has an id where a row belongs")]
    IdForRow,
    #[error("it would hold two ids")]
    TwoIds,
    #[error("its key does not fit its declaration")]
    Key,
    #[error("a gross total cannot be negative")]
    NegativeTotal,
    #[error("{amount} is finer than its unit's step")]
    FinerThanStep { amount: String },
    #[error("it holds {amount}, which is outside what it is declared to hold")]
    OutOfRange { amount: String },
    #[error("the join `{join}` would start with all the events that it needs")]
    FullJoin { join: String },
    #[error("the opening step fails at `{}`", excerpt(.statement))]
    StepFaults { statement: String },
    #[error("the opening step breaks the promise `{promise}`")]
    StepBreaks { promise: String },
    #[error("the opening step makes or loses money")]
    StepUnbalanced,
    #[error("the opening step stops, as {0}")]
    StepHalts(Halt),
}

impl BadOpening {
    pub(crate) fn of(self, name: &str) -> Self {
        Self::In { name: name.into(), cause: Box::new(self) }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadPrivateIds {
    #[error(transparent)]
    Text(#[from] Undecodable),
    #[error("it is no private file of ids: {}", excerpt(&.0.to_string()))]
    Unparsable(#[from] serde_json::Error),
    #[error("it has format {0}, which this release does not know")]
    UnknownFormat(u32),
    #[error("it holds the ids of another manifest")]
    OtherManifest,
    #[error("it does not have one id for each of the {} of `{kind}`", counted(*.rows, "row"))]
    Rows { kind: String, rows: usize },
}
