//! Warnings about what is legal, and probably not what the author meant. None changes a verdict.

mod codes;
mod context;
mod guards;
mod lookalike;
mod preamble;
mod promises;
mod prose;
mod twins;
mod unused;
mod value;

use std::collections::BTreeMap;

use proof_manifest_dsl::analyse_again;
use proof_manifest_dsl::diagnostic::{Code, Diagnostic, Severity};
use proof_manifest_dsl::source_limits::ERRORS;
use serde::Deserialize;

use crate::trial::Subject;
use context::Context;
pub use context::Usage;
pub use prose::{StrayFigure, stray_figures};

/// What a profile makes of a lint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LintLevel {
    /// Say nothing.
    Allow,
    /// Warn.
    Warn,
    /// Treat it as an error.
    Deny,
}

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
pub const LINTS: [Lint; 12] = [
    on(codes::UNUSED, "unused", unused::declarations),
    on(codes::NEVER_READ, "never-read", unused::state),
    on(codes::TWIN_EVENTS, "twin-events", twins::events),
    on(codes::TRIVIAL_PROMISE, "trivial-promise", promises::trivial),
    on(codes::MISSING_ENSURES, "missing-ensures", promises::missing_ensures),
    on(codes::IDLE_GUARD, "idle-guard", guards::always_true),
    on(codes::ROUNDED_PERCENT, "rounded-percent", value::rounded_percentages),
    on(codes::LOOKALIKE_NAME, "lookalike-name", lookalike::names),
    on(codes::IDLE_CLAUSE, "idle-clause", unused::clauses),
    on(codes::PROSE_FIGURE, "prose-figure", prose::strays),
    off(codes::OPEN_EVENT, "open-event", value::open_events),
    off(codes::UNBOUNDED_ACCOUNT, "unbounded-account", value::unbounded_accounts),
];

/// What to make of each lint, by its code, where that is not its default.
#[derive(Clone, Debug, Default)]
pub struct LintLevels(BTreeMap<&'static str, LintLevel>);

/// A misspelt lint would silently deny nothing.
#[derive(Debug, thiserror::Error)]
#[error("`lints` names `{0}`, which is none of {known}", known = LINTS.map(|lint| lint.name).join(", "))]
pub struct UnknownLint(pub String);

impl LintLevels {
    /// Each lint goes by its name or its code.
    pub fn of(levels: BTreeMap<String, LintLevel>) -> Result<Self, UnknownLint> {
        let each = levels.into_iter().rev().map(|(key, level)| {
            let lint =
                LINTS.iter().find(|lint| lint.name == key || lint.code.text.eq_ignore_ascii_case(&key));
            Ok((lint.ok_or(UnknownLint(key))?.code.text, level))
        });
        each.collect::<Result<_, _>>().map(Self)
    }
}

/// In source order. One that is denied is an error.
pub fn lints(subject: Subject, usage: Option<&Usage>, levels: &LintLevels) -> Vec<Diagnostic> {
    let contract = subject.contract;
    let afresh;
    let usage = match usage {
        Some(usage) => usage,
        None => {
            afresh = Usage::of(analyse_again(&contract.source, contract.origins.clone(), subject.list_cap)).0;
            &afresh
        }
    };
    let context = Context { subject, contract, usage };
    let mut found = Vec::new();
    for lint in &LINTS {
        let severity = match levels.0.get(lint.code.text).unwrap_or(&lint.level) {
            LintLevel::Allow => continue,
            LintLevel::Warn => Severity::Warning,
            LintLevel::Deny => Severity::Error,
        };
        let mut own = (lint.find)(&context);
        // What is odd in one use of a clause may be needed in another.
        own.retain(|each| contract.origins.is_own(each.span) && !contract.origins.is_clause_alone);
        own.iter_mut().for_each(|each| each.severity = severity);
        found.append(&mut own);
    }
    found.sort_by_key(|each| (each.severity != Severity::Error, each.span));
    found.truncate(ERRORS);
    found.sort_by_key(|each| each.span);
    found
}
