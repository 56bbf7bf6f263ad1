//! A contract that has passed the static checks, or the reasons why it has not.

use std::fmt;
use std::sync::Arc;

use proof_manifest_dsl as dsl;
use proof_manifest_dsl::diagnostic::{Diagnostic, codes};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::rows::Ids;
use proof_manifest_seal::line::write_run;

use crate::error::{ErrorKind, Result};
use crate::opening::Opening;
use crate::openings::PreviousEnd;
use crate::options::Options;
use crate::text::{self, Positions};

/// A contract that has passed the static checks, with the state that it runs from. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Contract {
    pub(crate) checked: Arc<dsl::contract::Contract>,
    pub(crate) list_cap: usize,
    pub(crate) opening: Option<Arc<Opening>>,
    /// The ids behind the opening's rows, which only a party knows.
    pub(crate) ids: Option<Arc<Ids>>,
    /// Known once a log has given the opening.
    pub(crate) closing: Option<Arc<PreviousEnd>>,
}

impl Contract {
    pub(crate) fn new(checked: dsl::contract::Contract, list_cap: usize, opening: Option<Opening>) -> Self {
        Self {
            checked: Arc::new(checked),
            list_cap,
            opening: opening.map(Arc::new),
            ids: None,
            closing: None,
        }
    }

    /// Runs the static checks on a source in UTF-8. A BOM and CRLF line ends make no difference.
    pub fn parse(source: impl AsRef<[u8]>, options: &Options) -> Result<Self> {
        let source = decode(source.as_ref())?;
        match dsl::compile(&source, options.list_cap()) {
            Ok(checked) => Ok(Self::new(checked, options.list_cap(), None)),
            Err(diagnostics) => Err(Rejection { source, diagnostics }.into()),
        }
    }

    /// The name after the word `contract`.
    pub fn name(&self) -> &str {
        &self.checked.heading.name
    }

    /// The source, without a BOM and with LF line ends.
    pub fn source(&self) -> &str {
        &self.checked.source
    }

    /// The names of the parties, in source order.
    pub fn parties(&self) -> impl Iterator<Item = &str> {
        self.checked.parties.iter().map(|party| party.heading.name.as_str())
    }

    /// Whether it runs from the opening of an amendment, and not from its declared first state.
    pub fn has_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// A run from its start, in JSON Lines.
    pub(crate) fn log_of(&self, run: &[dsl::trace::Line]) -> String {
        write_run(self.checked(), self.opening.as_deref(), run).into_iter().map(|line| line + "\n").collect()
    }

    /// Another source from the same start. It must declare the same state, in the same order.
    #[cfg(feature = "prove")]
    pub(crate) fn edited(&self, source: &str) -> Result<Self> {
        let options = Options { list_cap: Some(self.list_cap), ..Options::default() };
        Ok(Self { opening: self.opening.clone(), ..Self::parse(source, &options)? })
    }

    /// A name that no name in the source starts with.
    #[cfg(feature = "prove")]
    pub(crate) fn fresh_name(&self) -> String {
        format!("probe_{}", &text::sha256(self.source())[..16])
    }

    /// The checked form, for the command line. No part of the stable interface.
    #[doc(hidden)]
    pub fn checked(&self) -> &dsl::contract::Contract {
        &self.checked
    }

    /// The state that promises are proven from. No part of the stable interface.
    #[doc(hidden)]
    pub fn start(&self) -> State {
        self.opening.as_ref().map_or_else(|| State::first(&self.checked), |opening| opening.state.clone())
    }
}

fn decode(source: &[u8]) -> Result<String, Rejection> {
    text::decode(source, dsl::source_limits::SOURCE_BYTES).map_err(|error| {
        let code = if error.kind() == ErrorKind::Limit { codes::LIMIT } else { codes::BAD_CHARACTER };
        Rejection { source: String::new(), diagnostics: vec![code.at(Default::default(), error.to_string())] }
    })
}

/// The source in the standard layout, unless it has a syntax error.
pub fn format(source: &[u8]) -> Result<String> {
    let source = decode(source)?;
    dsl::format(&source).map_err(|diagnostics| Rejection { source, diagnostics }.into())
}

/// The static errors of a source. It displays as the first of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rejection {
    #[doc(hidden)]
    pub source: String,
    #[doc(hidden)]
    pub diagnostics: Vec<Diagnostic>,
}

impl Rejection {
    /// Each error as `LINE:COLUMN: CODE: MESSAGE`.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        let positions = Positions::new(&self.source);
        self.diagnostics.iter().map(move |diagnostic| {
            let (line, column) = positions.of(diagnostic.span.start);
            format!("{line}:{column}: {}: {}", diagnostic.code, diagnostic.message)
        })
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.messages().next().unwrap_or_default())
    }
}
