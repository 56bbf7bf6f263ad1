//! What the static checks and lints say about a source.

use crate::contract::Span;
use crate::contract::origin::Origins;

/// The pairs of letters that one suggestion may compare: enough for thousands of names.
const SUGGESTION_WORK: usize = 1_000_000;

/// Its spans are offsets into the source after [`normalise`](crate::normalise).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// One of [`codes`].
    pub code: &'static str,
    pub class: Class,
    pub severity: Severity,
    pub message: String,
    /// What is to blame.
    pub span: Span,
    /// Other places that explain it.
    pub labels: Vec<Label>,
    pub help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    Syntax,
    Names,
    Determinism,
    Totality,
    Exhaustiveness,
    TypePhysics,
    Linearity,
    Example,
    Lint,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Names => "names",
            Self::Determinism => "determinism",
            Self::Totality => "totality",
            Self::Exhaustiveness => "exhaustiveness",
            Self::TypePhysics => "type-physics",
            Self::Linearity => "linearity",
            Self::Example => "example",
            Self::Lint => "lint",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// A kind of diagnostic. Its text never changes its meaning, and is never used again for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    pub text: &'static str,
    pub class: Class,
}

impl Code {
    pub fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code: self.text,
            class: self.class,
            severity: if self.class == Class::Lint { Severity::Warning } else { Severity::Error },
            message: message.into(),
            span,
            labels: Vec::new(),
            help: None,
        }
    }
}

impl Diagnostic {
    #[must_use]
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// With its spans in the own source of `text`, and a message that says where else the cause stands.
    #[must_use]
    pub fn at_home(mut self, text: &str, origins: &Origins) -> Self {
        self.message.extend(origins.place_elsewhere(self.span).map(|place| format!(" (at {place})")));
        self.span = origins.home(text, self.span);
        self.labels.iter_mut().for_each(|label| label.span = origins.home(text, label.span));
        self
    }

    /// Suggests the candidate that is nearest to `written`, if one is near enough to be a slip.
    pub(crate) fn did_you_mean<'a>(self, written: &str, candidates: impl Iterator<Item = &'a str>) -> Self {
        let written = written.to_lowercase();
        let tolerance = (written.chars().count() / 3).clamp(1, 4);
        let (mut nearest, mut work) = (None, 0);
        for candidate in candidates {
            let is_near = candidate.len().abs_diff(written.len()) <= 2 * tolerance;
            work += if is_near { 16 + candidate.len() * written.len() } else { 1 };
            if work > SUGGESTION_WORK {
                return self;
            }
            let distance =
                is_near.then(|| (strsim::osa_distance(&written, &candidate.to_lowercase()), candidate));
            nearest = nearest.into_iter().chain(distance).min();
        }
        match nearest {
            Some((distance, name)) if distance <= tolerance => self.help(format!("did you mean `{name}`?")),
            _ => self,
        }
    }
}

/// Every code.
pub mod codes {
    use super::{Class, Code};

    macro_rules! codes {
        ($($class:ident { $($name:ident = $text:literal,)* })*) => {
            $($(pub const $name: Code = Code { text: $text, class: Class::$class };)*)*
            pub const ALL: &[Code] = &[$($($name,)*)*];
        };
    }

    codes! {
        Syntax {
            UNEXPECTED = "E0101",
            BAD_CHARACTER = "E0102",
            BAD_LITERAL = "E0103",
            RESERVED_WORD = "E0104",
            MISPLACED_STATEMENT = "E0105",
            LANGUAGE_VERSION = "E0106",
            NO_PARTY = "E0107",
        }
        Names {
            UNKNOWN_NAME = "E0201",
            REPEATED_NAME = "E0202",
            SHADOWING = "E0203",
            AMBIGUOUS_NAME = "E0204",
            NEEDS_TERM = "E0205",
            NOT_AVAILABLE = "E0206",
            NO_SOURCE = "E0207",
            BAD_USE = "E0208",
            BAD_LINK = "E0209",
            NOT_ALONE = "E0210",
        }
        TypePhysics {
            TYPE_MISMATCH = "E0301",
            NEEDS_ROUNDING = "E0302",
            WRONG_KIND = "E0303",
            CEILING_FORM = "E0304",
            OUT_OF_RANGE = "E0305",
            DIVISION_BY_ZERO = "E0306",
            NOT_CONSTANT = "E0307",
            MISPLACED_TYPE = "E0308",
            ARGUMENT_COUNT = "E0309",
            NO_CLAIM = "E0310",
        }
        Linearity {
            DROPPED = "E0401",
            USED_TWICE = "E0402",
            OWNERSHIP = "E0403",
        }
        Totality {
            RECURSION = "E0501",
            INPUT_WITHOUT_RANGE = "E0502",
            MISPLACED_REQUIRE = "E0503",
            EVERY_ID = "E0504",
            SUM_OVER_IDS = "E0505",
            LIMIT = "E0506",
        }
        Exhaustiveness {
            MISSING_ARM = "E0601",
        }
        Determinism {
            UNKNOWN_CALL = "E0701",
        }
        Example {
            FAILED_EXAMPLE = "E0801",
        }
    }
}
