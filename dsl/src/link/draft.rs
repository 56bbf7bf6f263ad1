//! A declaration that is being written out, and why one cannot be.

use super::passage::Passage;
use crate::contract::Span;
use crate::contract::origin::{Origin, Traits};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::lex::lex;
use crate::syntax::parse_declaration;
use crate::syntax::tree::Declaration;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// As the whole contract calls it.
    pub name: String,
    pub passage: Passage,
    pub prose: Option<String>,
    pub brought_by: Option<usize>,
    pub traits: Traits,
    pub(super) is_of_a_side: bool,
    /// Why it cannot stay: it needs a parameter that its `use` leaves out.
    pub(super) lack: Option<Flaw>,
}

impl Draft {
    pub fn new(name: impl Into<String>, passage: Passage, traits: Traits) -> Self {
        Self { name: name.into(), passage, traits, ..Self::default() }
    }

    /// Looks at its tree, whose spans count in its passage.
    pub fn read<T>(&self, reader: impl FnOnce(&Declaration) -> Linked<T>) -> Linked<T> {
        let lexed = lex(&self.passage.text);
        let declaration = parse_declaration(&lexed).map_err(|mut errors| {
            let error = errors.swap_remove(0);
            Flaw { origin: self.passage.origin(error.span), brought_by: self.brought_by, error: error.into() }
        })?;
        reader(&declaration)
    }

    pub fn flaw(&self, code: Code, span: Span, message: impl Into<String>) -> Flaw {
        Flaw { brought_by: self.brought_by, ..Flaw::at(code, self.passage.origin(span), message) }
    }
}

pub type Linked<T> = Result<T, Flaw>;

/// An error in any of the sources.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub(super) error: Box<Diagnostic>,
    pub(super) origin: Origin,
    pub(super) brought_by: Option<usize>,
}

impl Flaw {
    pub fn at(code: Code, origin: Origin, message: impl Into<String>) -> Self {
        Self { error: code.at(origin.span, message).into(), origin, brought_by: None }
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { error: self.error.help(help).into(), ..self }
    }
}
