//! The names of flags, in what the library and the report suggest.

use proof_manifest::{Error, Remedy};
use proof_manifest_report::Controls;

pub const FLAGS: Controls = Controls {
    allow: "--allow",
    budget: "--budget",
    depth: "--depth",
    log: "--log",
    signers: "--signers",
    verify_time: "--verify-time",
};

/// An error's cause, and what to do about it.
pub fn in_words(error: &Error) -> String {
    let advice = match error.remedy() {
        Some(Remedy::Budget) => "raise --budget".into(),
        Some(Remedy::Allow(id)) => format!("to accept that, pass --allow {id}"),
        Some(Remedy::AllowEach) => "to accept that, pass --allow with each id".into(),
        Some(Remedy::Accept(ids)) => format!("if the parties mean them, pass {}", accepting(&ids)),
        Some(Remedy::Prover) => "install one with the default features".into(),
        Some(Remedy::BalancesOnly) => "if it is your own copy, pass --balances-only".into(),
        Some(Remedy::PrivateIds) => {
            "`amend` and `sign --log` write it beside the manifest, as MANIFEST.ids".into()
        }
        Some(Remedy::NewPrivateIds) => "`sign --log` writes it again".into(),
        Some(Remedy::RefusedLine(line)) => {
            format!(
                "`manifest replay` says why. Mend the log, or name each such line, as in --refused {line}"
            )
        }
        Some(Remedy::Encoding) => {
            "name its encoding, as in --encoding windows-1252 or --encoding utf-16le".into()
        }
        Some(Remedy::DecimalMark) => {
            "pass --decimal point or --decimal comma to name the decimal mark".into()
        }
        Some(Remedy::DateOrder) => "pass --dates dmy, mdy or ymd to name the order".into(),
        Some(Remedy::TimeZone) => "pass --time-zone with UTC, +01:00, Europe/Paris or as-written".into(),
        Some(Remedy::DaysAsWritten) => "pass --time-zone as-written to take its day as it stands".into(),
        Some(Remedy::IgnoredColumn) => "for a column of remarks, pass --ignore-column".into(),
        Some(Remedy::Sheet) => "pass --sheet with the one that holds the log".into(),
        Some(Remedy::Mapping(_)) => {
            "save what follows, check each guess, fill in each ???, and pass it with --map".into()
        }
        Some(Remedy::WholeChain) => "name the earlier manifests too, with one log for them all; \
            or, if it repeats no event of theirs, pass --from-opening"
            .into(),
        Some(Remedy::Unsigned(party)) => format!("if that party signs no lines, pass --unsigned {party}"),
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}

pub fn accepting(ids: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    Vec::from_iter(ids.into_iter().map(|id| format!("--accept {id}"))).join(" ")
}
