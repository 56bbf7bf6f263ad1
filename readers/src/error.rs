//! Why a log, or one of its lines, is not read.

use std::fmt::{self, Write};

use jiff::civil::Date;
use proof_manifest_dsl::show::count;
use proof_manifest_dsl::text::{excerpt, listed};
use proof_manifest_seal::error::Misread;
use proof_manifest_seal::limits::{
    CELLS, DOCUMENT_BYTES, LOG_LINE_BYTES, TITLE_LINES, UNPACKED_BYTES, XML_DEPTH, XML_ELEMENTS,
};

/// What is wrong with a log, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogFault {
    /// The line's number as an editor shows it, or 0 if the fault is in the file as a whole, or in how it was to be read.
    pub line: u64,
    /// What is wrong.
    pub cause: Unreadable,
}

/// What keeps a line from being read. Each `String` is the log's own text, or a name of the contract's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    #[error("`{name}`: {cause}")]
    InField { name: String, cause: Box<Unreadable> },
    #[error(transparent)]
    Value(#[from] Misread),
    #[error("{0}")]
    Input(String),

    #[error("`{0}` is no encoding; try windows-1252 or utf-16le")]
    UnknownEncoding(String),
    #[error("it is not {0} text")]
    NotIn(&'static str),
    #[error("is past the limit of {} bytes", count(LOG_LINE_BYTES))]
    LongLine,
    #[error("starts a row that is past the limit; is a quote left open?")]
    LongRow,

    #[error("it is not JSON, where a name stands in straight double quotes")]
    AlmostJson,
    #[error(
        "a log is JSON Lines, or a sheet with the columns `event` and `by` in a header below at most {TITLE_LINES} other lines"
    )]
    NoHeader { proposal: Option<String> },
    #[error(
        "it is a row of the log, but stands above the header on line {header}; move the header to the top"
    )]
    AboveHeader { header: u64 },
    #[error("two columns are called `{}`", excerpt(.0))]
    RepeatedColumn(String),
    #[error("a quote is left open, so that the rows after it are a part of one cell")]
    RowsInACell,
    #[error("a quote is never closed")]
    OpenQuote,
    #[error("a quote is left open up to line {last}, where {cause}")]
    OpenQuoteUpTo { last: u64, cause: Box<Unreadable> },
    #[error("`{}` stands after a closing quote; a quote inside a cell is written twice", excerpt(.0))]
    AfterQuote(String),
    #[error("it has more cells than the header; if `{}` is one number, a cell that holds the delimiter needs quotes", excerpt(.0))]
    CutNumber(String),
    #[error("`{event}` has no field `{}`, but that column holds `{}`", excerpt(.column), excerpt(.cell))]
    UnusedColumn { event: String, column: String, cell: String },
    #[error("`{}` stands in a column without a header; a cell that holds the delimiter needs quotes", excerpt(.0))]
    WithoutHeader(String),
    #[error(
        "it is older than the line before it, and no date rises, so the log has its newest line first; \
         sort it with the oldest first"
    )]
    NewestFirst,

    #[error(transparent)]
    Excess(#[from] Excess),
    #[error("it is no .xlsx or .ods workbook, or it is damaged: {}", excerpt(.0))]
    NoWorkbook(String),
    #[error("it is an .xls workbook, or has a password; save it as .xlsx without one")]
    OldOrLockedWorkbook,
    #[error("it is a PDF; if it holds an e-invoice, save the XML that is attached to it")]
    Pdf,
    #[error("it has the sheets {}, and more than one holds something", names(.0))]
    SeveralSheets(Vec<String>),
    #[error("it has no sheet `{}`, but {}", excerpt(.wanted), names(.sheets))]
    UnknownSheet { wanted: String, sheets: Vec<String> },
    #[error("the cell {0} has a formula with no value; open the file in a spreadsheet, and save it again")]
    Uncomputed(String),
    #[error("the cell holds `{}` in place of a value", excerpt(.0))]
    ErrorInCell(String),

    #[error("it is not XML: {}", excerpt(.0))]
    NoXml(String),
    #[error("it declares a document type, which no e-invoice has, and whose entities are never expanded")]
    DocumentType,
    #[error("it is XML, but no invoice or credit note in UBL or CII")]
    NoInvoice,
    #[error("it is an e-invoice, which is read through a mapping with a rule for it")]
    UnmappedInvoice { proposal: String },
    #[error("`{}` is no business term that is read", excerpt(.0))]
    UnknownTerm(String),
    #[error("{term} stands only in a list with `each: {group}`")]
    OutsideGroup { term: &'static str, group: &'static str },
    #[error("{0} is a group, and stands only after `each`")]
    GroupAsValue(&'static str),
    #[error("{0} is no group")]
    ValueAsGroup(&'static str),
    #[error("the allowance or charge on line {line} does not say which it is")]
    NoIndicator { line: u64 },

    #[error("no header has the mapping's {} {}", if .0.len() == 1 { "column" } else { "columns" }, names(.0))]
    NoColumn(Vec<String>),
    #[error("no rule of the mapping takes {}; add one under `events`, or under `skip`", excerpt(.0))]
    NoRule(String),
    #[error("`{}` is empty, and the mapping gives it no `default`", excerpt(.0))]
    EmptyCell(String),
    #[error("`{}` has both `{}` and `{}` for one event", excerpt(.name), excerpt(&.texts[0]), excerpt(&.texts[1]))]
    TwoValues { name: String, texts: [String; 2] },
    #[error("`{}` in `{}` is not among the mapping's `values`", excerpt(.text), excerpt(.column))]
    UnmappedValue { column: String, text: String },
    #[error("`{}` is not among the mapping's `signs`", excerpt(.0))]
    UnknownSign(String),
    #[error("the amount is in `{}`, and the contract has {unit}; convert it", excerpt(.mark))]
    OtherCurrency { mark: String, unit: String },

    #[error("it has no date that can be read, so it cannot be merged with files that have dates")]
    NoDateToMerge,
    #[error("a line's number does not say which of several files it is in; mark it `refused` in its file")]
    LinesOfSeveralFiles,
    #[error(
        "it has a key, and a log that begins at an opening cannot show whether an event before that had the same"
    )]
    KeyAfterAnOpening,
    #[error("the key is empty")]
    EmptyKey,
    #[error("an earlier line has the key `{}` too, with other content", excerpt(.0))]
    OtherContent(String),
    #[error(
        "it does not have the hash that is due: it has been changed, or a line before it has been dropped, added or moved"
    )]
    BrokenChain,
    #[error("it follows recorded lines, but does not end in a hash as they do")]
    NoHash,
    #[error("it is a recorded line, but the line that names its manifest is gone, or has been reformatted")]
    NoStart,
    #[error("no line has the hash that you hold, so lines have been changed or dropped")]
    NoSuchHash,

    #[error("`{0}` is no time zone; try UTC, +01:00, Europe/Paris or as-written")]
    UnknownZone(String),
    #[error("the zone of `{0}` is no offset such as +01:00")]
    NoOffset(String),
    #[error("`{0}` has a time zone, and its day depends on where a day begins")]
    HasZone(String),
    #[error("`{0}` is no date; write it as 2027-01-31")]
    NoDate(String),
    #[error("`{0}` looks like a spreadsheet's day number; format the column as dates and save it again")]
    DayNumber(String),
    #[error("`{text}` names another weekday than that of {date}")]
    OtherWeekday { text: String, date: Date },
    #[error("`{0}` is not in the order that was named")]
    NotInNamedOrder(String),
    #[error(
        "`{text}` has day and month in another order than the earlier `{earlier}`; write all dates in one order"
    )]
    TwoOrders { text: String, earlier: String },
    #[error("`{text}` can be read as more than one date, {} or {}; write the year in full", .dates[0], .dates[1])]
    TwoCenturies { text: String, dates: [Date; 2] },
    #[error("`{text}` can be read as more than one date, {} or {}", .dates[0], .dates[1])]
    TwoDates { text: String, dates: [Date; 2] },

    #[error("`{}` is no number", excerpt(.0))]
    NoNumber(String),
    #[error("`{}` has an exponent, so a spreadsheet may have dropped digits; write it out", excerpt(.0))]
    Exponent(String),
    #[error("`{}` does not have the decimal mark that was named", excerpt(.0))]
    OtherMark(String),
    #[error("`{}` has either decimals or thousands", excerpt(.0))]
    TwoNumbers(String),
    #[error("`{}` may count points, or be a fraction of the whole; give its column `percent: points` or `percent: fraction` in the mapping", excerpt(.0))]
    TwoPercentages(String),
    #[error("`{}` has a decimal comma, so the earlier `{}` has either decimals or thousands", excerpt(.text), excerpt(.earlier))]
    LaterComma { text: String, earlier: String },

    #[error("the id is empty")]
    EmptyId,
    #[error("the id `{}` is a number that a spreadsheet has rounded; export it again with that column as text", excerpt(.0))]
    RoundedId(String),
    #[error("a spreadsheet has made the date or percentage `{}` of an id; format that column as text, and type it again", excerpt(.0))]
    ConvertedId(String),
    #[error("the id `{}` is what a spreadsheet shows in place of a value", excerpt(.0))]
    ErrorForId(String),
    #[error("the id `{}` has lost a character to a wrong encoding; export it again", excerpt(.0))]
    GarbledId(String),
    #[error("the id `{}` looks like the earlier `{}`, but has other characters; spell one id in one way", spelt_out(.id), spelt_out(.earlier))]
    LookalikeId { id: String, earlier: String },
}

/// A stated limit that a workbook or an e-invoice is past.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Excess {
    #[error("it is past the limit of {} bytes", count(DOCUMENT_BYTES))]
    Document,
    #[error("unpacked, it is past the limit of {} bytes", count(UNPACKED_BYTES))]
    Unpacked,
    #[error("it is past the limit of {} cells", count(CELLS))]
    Cells,
    #[error("its parts or sheets are past the limit of {}", count(*.0))]
    Parts(usize),
    #[error("its styles are past the limit of {}, or one of them is too long", count(*.0))]
    Styles(usize),
    #[error("it is past the limit of {} elements, {XML_DEPTH} levels or {} bytes in a tag", count(XML_ELEMENTS), count(*.0))]
    Xml(usize),
}

fn names(names: &[String]) -> String {
    excerpt(&listed(names.iter().map(|name| format!("`{name}`")))).into()
}

impl Unreadable {
    pub(crate) fn no_workbook(cause: impl ToString) -> Self {
        Self::NoWorkbook(cause.to_string())
    }

    /// Whether it shows that a recorded log has been tampered with.
    pub fn is_tampering(&self) -> bool {
        matches!(self, Self::BrokenChain | Self::NoHash | Self::NoStart | Self::NoSuchHash)
    }

    pub(crate) fn in_field(self, name: impl Into<String>) -> Self {
        Self::InField { name: name.into(), cause: Box::new(self) }
    }

    /// The cause itself, without the fields that it lies in.
    pub fn innermost(&self) -> &Self {
        if let Self::InField { cause, .. } = self { cause.innermost() } else { self }
    }
}

impl LogFault {
    pub fn at(line: u64, cause: impl Into<Unreadable>) -> Self {
        Self { line, cause: cause.into() }
    }

    /// Whether it is only past a stated limit.
    pub fn is_limit(&self) -> bool {
        matches!(self.cause, Unreadable::LongLine | Unreadable::LongRow | Unreadable::Excess(_))
    }
}

impl fmt::Display for LogFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            0 => self.cause.fmt(out),
            line if matches!(self.cause, Unreadable::LongLine | Unreadable::LongRow) => {
                write!(out, "line {line} {}", self.cause)
            }
            line => write!(out, "line {line}: {}", self.cause),
        }
    }
}

impl std::error::Error for LogFault {}

/// With the code of each character outside ASCII, since the eye cannot tell them apart.
fn spelt_out(id: &str) -> String {
    excerpt(id).chars().fold(String::new(), |mut text, each| {
        let is_clear = each == ' ' || each.is_ascii_graphic();
        let _ = if is_clear { write!(text, "{each}") } else { write!(text, "{}", each.escape_unicode()) };
        text
    })
}
