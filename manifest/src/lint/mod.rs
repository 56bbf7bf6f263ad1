//! Warnings about what is legal, and probably not what the author meant. None changes a verdict.

#[cfg(feature = "prove")]
mod guards;
mod lookalike;
mod promises;
mod twins;
mod unused;
mod value;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::diagnostic::{Code, Diagnostic, Severity, codes};
use proof_manifest_dsl::source_limits::ERRORS;
use proof_manifest_dsl::{Analysis, analyse};

use crate::error::{ErrorKind, Result};
use crate::options::{LintLevel, Options};
use crate::report::Report;

/// A kind of warning.
pub struct Lint {
    /// What its diagnostics carry.
    pub code: Code,
    /// What a profile may call it, apart from its code.
    pub name: &'static str,
    /// Unless a profile says otherwise.
    level: LintLevel,
    find: fn(&Context) -> Vec<Diagnostic>,
}

const fn on(code: Code, name: &'static str, find: fn(&Context) -> Vec<Diagnostic>) -> Lint {
    Lint { code, name, level: LintLevel::Warn, find }
}

const fn off(code: Code, name: &'static str, find: fn(&Context) -> Vec<Diagnostic>) -> Lint {
    Lint { level: LintLevel::Allow, ..on(code, name, find) }
}

/// Every lint.
pub const LINTS: [Lint; 10] = [
    on(codes::UNUSED, "unused", unused::declarations),
    on(codes::NEVER_READ, "never-read", unused::state),
    on(codes::TWIN_EVENTS, "twin-events", twins::events),
    on(codes::TRIVIAL_PROMISE, "trivial-promise", promises::trivial),
    on(codes::MISSING_ENSURES, "missing-ensures", promises::missing_ensures),
    on(codes::IDLE_GUARD, "idle-guard", guards::always_true),
    on(codes::ROUNDED_PERCENT, "rounded-percent", value::rounded_percentages),
    on(codes::LOOKALIKE_NAME, "lookalike-name", lookalike::names),
    off(codes::OPEN_EVENT, "open-event", value::open_events),
    off(codes::UNBOUNDED_ACCOUNT, "unbounded-account", value::unbounded_accounts),
];

impl Lint {
    fn is_called(&self, key: &str) -> bool {
        self.name == key || self.code.text.eq_ignore_ascii_case(key)
    }

    fn level_under(&self, options: &Options) -> LintLevel {
        options.lints.iter().find(|(key, _)| self.is_called(key)).map_or(self.level, |(_, level)| *level)
    }
}

/// A misspelt lint would silently deny nothing.
pub(crate) fn refuse_unknown<'k>(mut keys: impl Iterator<Item = &'k String>) -> Result<()> {
    let Some(key) = keys.find(|key| !LINTS.iter().any(|lint| lint.is_called(key))) else { return Ok(()) };
    let known = LINTS.map(|lint| lint.name).join(", ");
    Err(ErrorKind::Malformed.because(format!("`lints` names `{key}`, which is none of {known}")))
}

struct Context<'r> {
    report: &'r Report,
    contract: &'r Contract,
    analysis: &'r Analysis,
}

impl Context<'_> {
    fn text(&self, span: proof_manifest_dsl::contract::Span) -> &str {
        &self.contract.source[span.start..span.end]
    }
}

/// In source order. One that the options deny is an error. A report without verdicts gets no lint that needs the
/// prover, and one of only some obligations gets none at all.
pub fn lints(report: &Report, options: &Options) -> Vec<Diagnostic> {
    if options.only.is_some() {
        return Vec::new();
    }
    let contract = report.contract().checked();
    let context =
        Context { report, contract, analysis: &analyse(&contract.source, report.contract().list_cap) };
    let mut found = Vec::new();
    for lint in &LINTS {
        let severity = match lint.level_under(options) {
            LintLevel::Allow => continue,
            LintLevel::Warn => Severity::Warning,
            LintLevel::Deny => Severity::Error,
        };
        let mut own = (lint.find)(&context);
        own.iter_mut().for_each(|each| each.severity = severity);
        found.append(&mut own);
    }
    found.sort_by_key(|each| (each.severity != Severity::Error, each.span));
    found.truncate(ERRORS);
    found.sort_by_key(|each| each.span);
    found
}

#[cfg(not(feature = "prove"))]
mod guards {
    use super::{Context, Diagnostic, twins::Pair};

    pub fn always_true(_: &Context) -> Vec<Diagnostic> {
        Vec::new()
    }

    pub fn equivalent<'c>(_: &Context, _: Vec<Pair<'c>>) -> Vec<Pair<'c>> {
        Vec::new()
    }
}
