//! The options that several commands share.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use clap::{Args, ValueEnum};
use proof_manifest::limits::SMALL_FILE_BYTES;
use proof_manifest::text::nfc;
use proof_manifest::{
    Cause, CheckedOpening, DateOrder, Day, DecimalMark, Error, LogFormat, Mapping, Options, Progress, Watch,
};

use crate::desk::desk;
use crate::failure::{About, Done};
use crate::{files, terminal};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// How hard to work.
#[derive(Args)]
pub struct Effort {
    /// The most events in a run that the bounded search looks at [default: 10000]
    #[arg(long, value_name = "N", value_parser = whole)]
    depth: Option<u64>,
    /// The work that each engine may do, or `unlimited` [default: 50000000]
    #[arg(long, value_name = "N", value_parser = budget)]
    budget: Option<u64>,
    /// A YAML file of options, least verdicts and lint levels
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
}

impl Effort {
    pub fn options(&self) -> Done<Options> {
        let mut options = match &self.profile {
            Some(path) => Options::from_profile(files::read(path, SMALL_FILE_BYTES)?).about(path)?,
            None => Options::default(),
        };
        options.depth = self.depth.unwrap_or(options.depth);
        options.budget = self.budget.unwrap_or(options.budget);
        options.watch = Watch::default().heard_by(show_progress);
        Ok(options)
    }
}

pub fn show_progress(Progress { all, open, broken, .. }: &Progress) {
    let broken = broken.first().map(|id| format!("; a run breaks {id}")).unwrap_or_default();
    let next = open.first().map_or("checking the evidence".into(), |id| format!("working on {id}"));
    terminal::progress(format_args!("{} of {all} obligations settled{broken}; {next}", all - open.len()));
}

/// How long to work.
#[derive(Args)]
pub struct Patience {
    /// Stop after so long, as Ctrl-C does: the rest is UNKNOWN, and nothing is sealed
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

impl Patience {
    pub fn applied_to(&self, mut options: Options) -> Options {
        options.watch = options.watch.stopped_by(desk().stop_flag(self.timeout));
        options
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("it needs a number of seconds above 0")
}

/// How hard to work, and how much to demand.
#[derive(Args)]
pub struct Rigour {
    #[command(flatten)]
    effort: Effort,
    /// Refuse BOUNDED and ENFORCED too
    #[arg(long)]
    strict: bool,
    /// Let this obligation through, unless a run breaks it
    #[arg(long, value_name = "ID")]
    allow: Vec<String>,
}

impl Rigour {
    pub fn options(&self) -> Done<Options> {
        let mut options = self.effort.options()?;
        options.strict |= self.strict;
        options.allow.extend(self.allow.iter().map(|id| nfc(id).into_owned()));
        Ok(options)
    }
}

/// What settles a log that could be read in two ways.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading a log")]
pub struct LogSpelling {
    /// A YAML file that says how a sheet in other columns, or an e-invoice, gives events
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// The sheet of a workbook that has several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The log's encoding, such as windows-1252 [default: UTF-8, or what its BOM says]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// The decimal mark in CSV, which settles 1,234
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,
    /// The order of a date's parts in CSV, which settles 03/04/2027
    #[arg(long, value_name = "ORDER")]
    dates: Option<Order>,
    /// A CSV column that is no part of the log, such as remarks
    #[arg(long, value_name = "HEADER")]
    ignore_column: Vec<String>,
    /// Where a day begins, for times in CSV that state a zone: UTC, +01:00, Europe/Paris or as-written
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
    /// A line of the log that the contract is expected to refuse
    #[arg(long, value_name = "LINE", value_parser = whole, value_delimiter = ',')]
    refused: Vec<u64>,
    /// Under an amendment: the log repeats no event from before it, whatever its first lines and its keys
    #[arg(long)]
    from_opening: bool,
    /// The mapping is read once, since it may be a pipe.
    #[arg(skip)]
    mapping: OnceLock<Mapping>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    Point,
    Comma,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Dmy,
    Mdy,
    Ymd,
}

impl LogSpelling {
    /// For a file that someone else keeps.
    pub fn of_mapping(map: PathBuf) -> Self {
        Self { map: Some(map), ..Self::default() }
    }

    /// Like `about`, for an error that may be in the mapping or in any of these logs.
    pub fn about<T>(&self, result: proof_manifest::Result<T>, logs: &[impl AsRef<Path>]) -> Done<T> {
        let path = result.as_ref().err().and_then(|error| match error.cause() {
            Cause::Mapping(_) => self.map.as_deref(),
            _ => logs.get(error.log()).map(AsRef::as_ref),
        });
        result.about(path.unwrap_or(Path::new("the log")))
    }

    pub fn format(&self) -> Done<LogFormat> {
        let mut format = LogFormat::default();
        if let Some(path) = self.map.as_ref().filter(|_| self.mapping.get().is_none()) {
            let mapping =
                Mapping::parse(files::read(path, SMALL_FILE_BYTES)?).map_err(Error::from).about(path)?;
            self.mapping.get_or_init(|| mapping);
        }
        format.mapping = self.mapping.get().cloned();
        format.sheet.clone_from(&self.sheet);
        format.encoding.clone_from(&self.encoding);
        format.time_zone.clone_from(&self.time_zone);
        format.ignored_columns.clone_from(&self.ignore_column);
        format.refused_lines.extend(&self.refused);
        format.from_opening = self.from_opening;
        format.decimal = self.decimal.map(|mark| match mark {
            Mark::Point => DecimalMark::Point,
            Mark::Comma => DecimalMark::Comma,
        });
        format.dates = self.dates.map(|order| match order {
            Order::Dmy => DateOrder::DayMonthYear,
            Order::Mdy => DateOrder::MonthDayYear,
            Order::Ymd => DateOrder::YearMonthDay,
        });
        Ok(format)
    }
}

/// How a reader checks an amendment's opening against a log.
#[derive(Args)]
pub struct OpeningCheck {
    /// Accept a log that gives the same opening, but is not the very file that the drafter used
    #[arg(long, requires = "log")]
    pub balances_only: bool,
    #[command(flatten)]
    pub spelling: LogSpelling,
}

impl OpeningCheck {
    pub fn accept(&self, checked: CheckedOpening) -> proof_manifest::Result<CheckedOpening> {
        if self.balances_only { Ok(checked) } else { checked.of_same_log() }
    }
}

fn whole(text: &str) -> Result<u64, &'static str> {
    text.replace('_', "")
        .parse()
        .ok()
        .filter(|number| *number > 0)
        .ok_or("it needs a whole number of at least 1")
}

fn budget(text: &str) -> Result<u64, &'static str> {
    if text == "unlimited" { Ok(Options::UNLIMITED) } else { whole(text) }
}

/// A name or id as the contract holds it.
pub fn name(text: &str) -> Result<String, &'static str> {
    if text.is_empty() { Err("it is empty") } else { Ok(nfc(text).into()) }
}

pub fn day(text: &str) -> Result<Day, String> {
    proof_manifest::day(text).map_err(|error| error.to_string())
}
