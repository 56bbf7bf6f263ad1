//! The closed vocabulary of verdicts, and of the methods behind them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What is known of an obligation. They are ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// It holds on every run, of any length, with any arguments.
    #[serde(alias = "proven")]
    Proven,
    /// The contract leaves the bounded linear fragment here.
    #[serde(alias = "declared")]
    Declared,
    /// It holds because the run time refuses any event that would break it.
    #[serde(alias = "enforced")]
    Enforced,
    /// It holds on every run up to a depth, with all arguments.
    #[serde(alias = "bounded")]
    Bounded,
    /// The budget ran out.
    #[serde(alias = "unknown")]
    Unknown,
    /// No method applies.
    #[serde(alias = "unsupported")]
    Unsupported,
    /// It is false.
    #[serde(alias = "violated")]
    Violated,
}

impl Verdict {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Proven => "PROVEN",
            Self::Declared => "DECLARED",
            Self::Enforced => "ENFORCED",
            Self::Bounded => "BOUNDED",
            Self::Unknown => "UNKNOWN",
            Self::Unsupported => "UNSUPPORTED",
            Self::Violated => "VIOLATED",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.word())
    }
}

/// The evidence that a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The static checks.
    Static,
    /// A certificate that passed the kernel.
    Invariant,
    /// A search of every reachable state.
    Exhaustion,
    /// A search of every run of at most `depth` events.
    BoundedEvents,
    /// A search of every run of at most `depth` steps, timed ones included, as the term has no end.
    BoundedSteps,
    /// A run that the interpreter replayed.
    Replay,
    /// No evidence.
    None,
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}
