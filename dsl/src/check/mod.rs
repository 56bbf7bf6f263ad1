//! The static checks: from a syntax tree to a [`Contract`].
//!
//! `names` declares everything first, `order` puts each declaration after those that it uses, and then each is
//! checked once. A check that returns `None` has reported why, or depends on something that has: one mistake
//! gives one error.

mod aggregate;
mod analysis;
mod annotation;
mod arithmetic;
mod builtin;
mod business_days;
mod call;
mod chain;
mod checker;
mod dates;
mod declaration;
mod duty;
mod example;
mod expression;
mod frame;
mod holder;
mod library;
mod names;
mod opening;
mod order;
mod ownership;
mod pattern;
mod place;
mod power;
mod reading;
mod schedule;
mod scope;
mod share;
mod statement;
mod symbols;
mod table;
mod term;
mod two_keys;
mod ty;
mod way_out;
mod window;

use foldhash::HashMap;

use crate::contract::{Contract, Example, Span, Type};
use crate::diagnostic::{Diagnostic, codes};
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
    let checker = Checker::of(&source, &file, list_cap);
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

/// The examples of another version, as this contract reads them. Their spans are still offsets into that version.
pub fn examples_of_another(contract: &Contract, another: &Contract) -> Vec<Result<Example, Diagnostic>> {
    if another.examples.is_empty() {
        return Vec::new();
    }
    // Both texts get offsets of their own in one source.
    let own_text = " ".repeat(another.source.len()) + &contract.source;
    let source = another.source.clone() + &contract.source;
    let (own, other) = (lex(&own_text), lex(&another.source));
    let ((file, _), (other, _)) = (parse(&own), parse(&other));
    let lists = contract.events.iter().flat_map(|event| &event.parameters);
    let list_cap = lists.filter_map(|field| {
        if let Type::List { max, has_max: false, .. } = field.ty { Some(max) } else { None }
    });
    let mut checker = Checker::of(&source, &file, list_cap.max().unwrap_or(DEFAULT_LIST_CAP));
    let scripts = other.declarations.iter().filter_map(|declaration| match &declaration.kind {
        tree::DeclarationKind::Example(steps) => Some(steps),
        _ => None,
    });
    let each = scripts.zip(&another.examples).map(|(steps, example)| {
        let checked = checker.example(example.heading.clone(), steps);
        let error = checker.errors.drain(..).next();
        checked.ok_or_else(|| {
            error.unwrap_or_else(|| codes::LIMIT.at(example.heading.span, "this contract is too large"))
        })
    });
    each.collect()
}

impl<'a> Checker<'a> {
    fn of(source: &'a str, file: &'a tree::File<'a>, list_cap: usize) -> Self {
        let mut checker = Self::new(source, file, list_cap);
        checker.check_file();
        if checker.is_too_deep {
            checker = Self { flattens: true, ..Self::new(source, file, list_cap) };
            checker.check_file();
        }
        checker
    }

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
            tables: HashMap::default(),
            effects_of: HashMap::default(),
            flattens: false,
            is_too_deep: false,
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
        (0..self.file.declarations.len()).for_each(|position| _ = self.consequence(position));
        if self.errors.is_empty() {
            (0..self.file.declarations.len()).for_each(|position| _ = self.script(position));
        }
        if self.errors.is_empty() {
            self.finish();
        }
    }

    /// Notes a construct that the release of format 1 did not know.
    fn is_later(&mut self, span: Span) {
        self.contract.later_construct.get_or_insert(span);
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
