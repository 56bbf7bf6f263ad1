//! The static checks: from a syntax tree to a [`Contract`].
//!
//! `names` declares everything first, `order` puts each declaration after those that it uses, and then each is
//! checked once. A check that returns `None` has reported why, or depends on something that has: one mistake
//! gives one error.

mod analysis;
mod annotation;
mod arithmetic;
mod builtin;
mod call;
mod checker;
mod declaration;
mod expression;
mod frame;
mod names;
mod opening;
mod order;
mod ownership;
mod pattern;
mod place;
mod reading;
mod scope;
mod statement;
mod symbols;
mod ty;

use foldhash::HashMap;

use crate::contract::{Contract, Span};
use crate::diagnostic::Diagnostic;
use crate::interpret::closed::Evaluator;
use crate::source_limits::ERRORS;
use crate::syntax::lex::lex;
use crate::syntax::{normalise, oversized, parse, tree};
pub use analysis::{Analysis, Definition, DefinitionKind, Reference};
pub use builtin::BUILT_IN_FUNCTIONS;
use checker::{Checker, Progress};
pub use names::BUILT_IN_TYPES;
use scope::Frame;
use symbols::Names;

/// The length of a list without `max`, unless a profile says otherwise.
pub const DEFAULT_LIST_CAP: usize = 5_000;

/// The checked contract, or its errors in source order. Spans are offsets into [`normalise`]`(source)`.
pub fn compile(source: &str, list_cap: usize) -> Result<Contract, Vec<Diagnostic>> {
    analyse(source, list_cap).contract
}

pub fn analyse(source: &str, list_cap: usize) -> Analysis {
    if let Some(error) = oversized(source) {
        return Analysis {
            contract: Err(vec![error]),
            definitions: Vec::new(),
            references: Vec::new(),
            rounded_percentages: Vec::new(),
        };
    }
    let source = normalise(source);
    let lexed = lex(&source);
    let (file, syntax_errors) = parse(&lexed);
    let mut checker = Checker::new(&source, &file, list_cap);
    checker.check_file();
    // What a broken statement or declaration would have declared is missing, so other errors would mislead.
    let mut errors = if syntax_errors.is_empty() { checker.errors } else { syntax_errors };
    errors.sort_by_key(|error| error.span.start);
    errors.dedup_by(|later, earlier| (later.code, later.span) == (earlier.code, earlier.span));
    errors.truncate(ERRORS);
    Analysis {
        contract: if errors.is_empty() { Ok(checker.contract) } else { Err(errors) },
        definitions: checker.definitions,
        references: checker.references,
        rounded_percentages: checker.rounded_percentages,
    }
}

impl<'a> Checker<'a> {
    fn new(source: &'a str, file: &'a tree::File<'a>, list_cap: usize) -> Self {
        Self {
            source,
            file,
            list_cap,
            contract: Contract::default(),
            names: Names::default(),
            progress: vec![Progress::Waiting; file.declarations.len()],
            constant_types: HashMap::default(),
            callees: HashMap::default(),
            frame: Frame::default(),
            evaluator: Evaluator::stateless(),
            sums_over_ids: Vec::new(),
            expansion: 0,
            keyed_entries: 0,
            errors: Vec::new(),
            has_given_up: false,
            definitions: Vec::new(),
            references: Vec::new(),
            rounded_percentages: Vec::new(),
        }
    }

    fn check_file(&mut self) {
        self.declare_all();
        for position in self.checking_order() {
            if self.has_given_up {
                return;
            }
            let errors = self.errors.len();
            let is_sound = self.declaration(position).is_some() && self.errors.len() == errors;
            self.progress[position] = if is_sound { Progress::Checked } else { Progress::Failed };
        }
        if self.errors.is_empty() {
            self.finish();
        }
    }

    fn report(&mut self, error: Diagnostic) {
        self.errors.push(error);
        self.has_given_up |= self.errors.len() >= ERRORS;
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    /// The source's text for a message, in backticks, or "this" where it would be too long to help.
    fn quote(&self, span: Span) -> String {
        let text = &self.source[span.start..span.end];
        if text.len() <= 40 && !text.contains('\n') { format!("`{text}`") } else { "this".into() }
    }
}
