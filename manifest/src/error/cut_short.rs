//! The signs that a manifest is refused because its end is lost.

use std::fmt::Display;

use proof_manifest_seal::format::FIRST_LINE;

/// The last section of every format.
const EVIDENCE: &str = "\n  evidence:";

/// How a manifest ends too early, or may do so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum CutShort {
    Empty,
    BeforeEvidence {
        line: usize,
    },
    AtAHeading {
        line: usize,
    },
    InALine {
        line: usize,
    },
    WithoutLineEnd,
    /// Evidence that ends early looks like evidence that was never there.
    OrEdited,
}

/// What the cause of a refusal has in common with a lost end.
#[derive(PartialEq)]
pub(super) enum Suspicion {
    None,
    WhiteSpace,
    Evidence,
}

impl CutShort {
    pub(super) fn of(text: &str, suspicion: Suspicion) -> Option<Self> {
        let (line, is_ended) = (text.lines().count(), text.ends_with('\n'));
        Some(match text {
            _ if !text.starts_with(FIRST_LINE) && !FIRST_LINE.starts_with(text) => return None,
            "" => Self::Empty,
            _ if !text.contains(EVIDENCE) => Self::BeforeEvidence { line },
            _ if text.ends_with(":\n") => Self::AtAHeading { line },
            _ if !is_ended && suspicion == Suspicion::WhiteSpace => Self::WithoutLineEnd,
            _ if !is_ended => Self::InALine { line },
            _ if suspicion == Suspicion::Evidence => Self::OrEdited,
            _ => return None,
        })
    }

    pub(super) fn with(self, cause: impl Display) -> String {
        let place = match self {
            Self::Empty => "it is empty".to_owned(),
            Self::BeforeEvidence { line } => format!("it ends at line {line}, before its evidence"),
            Self::AtAHeading { line } => format!("it ends at line {line}, which begins a part"),
            Self::InALine { line } => format!("it ends in the middle of line {line}"),
            Self::WithoutLineEnd => {
                return format!("it lacks its last line end, so it is cut short, or else {cause}");
            }
            Self::OrEdited => return format!("{cause}; it was edited, or it is cut short"),
        };
        format!("it is cut short: {place}; get the whole file as it was sealed")
    }
}
