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
mod sides;
mod statement;
mod symbols;
mod table;
mod term;
mod two_keys;
mod ty;
mod way_out;
mod window;

use foldhash::HashMap;

use crate::contract::origin::Origins;
use crate::contract::{Contract, Example, Span, Type};
use crate::diagnostic::{Diagnostic, codes};
use crate::interpret::closed::Evaluator;
use crate::link::{self, Shelf};
use crate::source_limits::{DECLARATIONS, ERRORS};
use crate::syntax::lex::{Lexed, lex, lex_from};
use crate::syntax::{normalise, oversized, parse, parse_declaration, tree};
pub use analysis::{Analysis, Definition, DefinitionKind, Reference, Rejected};
pub use builtin::BUILT_IN_FUNCTIONS;
use checker::{Checker, Progress};
pub use names::BUILT_IN_TYPES;
use scope::Frame;
use symbols::Names;

/// The length of a list without `max`, unless a profile says otherwise.
pub const DEFAULT_LIST_CAP: usize = 5_000;

/// The checked contract, or its errors in source order. Spans are offsets into [`normalise`]`(source)`.
pub fn compile(source: &str, list_cap: usize) -> Result<Contract, Vec<Diagnostic>> {
    analyse(source, list_cap, &mut |wanted| Err(format!("`{}` cannot be read here", wanted.name)))
        .contract
        .map_err(|rejected| rejected.errors)
}

/// The other sources that it names come from `shelf`.
pub fn analyse(source: &str, list_cap: usize, shelf: Shelf) -> Analysis {
    if let Some(error) = oversized(source) {
        return Analysis::of_errors(String::new(), Origins::default(), vec![error]);
    }
    let source = normalise(source);
    let lexed = lex(&source);
    let (file, syntax_errors) = parse(&lexed);
    if syntax_errors.is_empty() && link::is_needed(&file) {
        return analyse_drafts(&source, link::uses_of(&source, &file, shelf), true, list_cap);
    }
    analyse_tree(&source, Origins::default(), &file, syntax_errors, list_cap)
}

/// The drafts, with the source's own declarations or without.
pub fn analyse_drafts(source: &str, drafts: link::Drafts, with_own: bool, list_cap: usize) -> Analysis {
    match drafts.after(source) {
        (text, origins, Some(error)) => Analysis::of_errors(text, origins, vec![error]),
        (text, origins, None) => {
            analyse_again(&text, Origins { is_clause_alone: !with_own, ..origins }, list_cap)
        }
    }
}

/// A text in which the uses are written out already.
pub fn analyse_again(text: &str, origins: Origins, list_cap: usize) -> Analysis {
    let parts = lex_parts(text, &origins, 0);
    let (file, syntax_errors) = tree_of(&parts, &origins);
    analyse_tree(text, origins, &file, syntax_errors, list_cap)
}

/// The own source and each piece apart, so that none can run on into the next. All lie `offset` bytes into `text`.
fn lex_parts<'a>(text: &'a str, origins: &Origins, offset: usize) -> Vec<Lexed<'a>> {
    let own = Span { start: 0, end: origins.own(&text[offset..]).len() };
    let parts = [own].into_iter().chain(origins.pieces.iter().map(|piece| piece.span));
    parts.map(|part| lex_from(&text[..offset + part.end], offset + part.start)).collect()
}

/// Each piece stands where the `use` that brings it in does.
fn tree_of<'a>(parts: &'a [Lexed<'a>], origins: &Origins) -> (tree::File<'a>, Vec<Diagnostic>) {
    let (mut file, mut errors) = parse(&parts[0]);
    let offset = parts[0].source.len() - origins.own_length.unwrap_or(parts[0].source.len());
    let own = file.declarations.drain(..).filter(|each| each.linking().is_none() && !origins.is_clause_alone);
    let mut placed = Vec::from_iter(own.map(|each| (each.span.start - offset, each)));
    for (lexed, piece) in parts[1..].iter().zip(&origins.pieces) {
        let home = piece
            .brought_by
            .filter(|_| !origins.is_clause_alone)
            .map_or(0, |usage| origins.uses[usage].home.start);
        match parse_declaration(lexed) {
            Ok(each) => placed.push((home, tree::Declaration { traits: Some(piece.traits.into()), ..each })),
            Err(more) => errors.extend(more),
        }
    }
    placed.sort_by_key(|(home, _)| *home);
    file.declarations.extend(placed.into_iter().map(|(_, each)| each));
    (file, errors)
}

fn analyse_tree(
    text: &str,
    origins: Origins,
    file: &tree::File,
    syntax_errors: Vec<Diagnostic>,
    list_cap: usize,
) -> Analysis {
    let (mut checker, origins) =
        (Checker::of(text, file, list_cap), Origins { is_library: file.is_library, ..origins });
    if origins.own_length.is_some() || file.is_library {
        checker.is_later(file.span);
    }
    // What a broken statement or declaration would have declared is missing, so other errors would mislead.
    let mut errors = if syntax_errors.is_empty() { checker.errors } else { syntax_errors };
    errors.sort_by_key(|error| error.span.start);
    errors.dedup_by(|later, earlier| (later.code, later.span) == (earlier.code, earlier.span));
    errors.truncate(ERRORS);
    let (definitions, references, rounded_percentages) =
        (checker.definitions, checker.references, checker.rounded_percentages);
    let contract = if errors.is_empty() {
        Ok(Contract { origins, ..checker.contract })
    } else {
        Err(Rejected { text: text.into(), origins, errors })
    };
    Analysis { contract, definitions, references, rounded_percentages }
}

/// The examples of another version, as this contract reads them. Their spans are still offsets into that version.
pub fn examples_of_another(contract: &Contract, another: &Contract) -> Vec<Result<Example, Diagnostic>> {
    if another.examples.is_empty() {
        return Vec::new();
    }
    // Both texts get offsets of their own in one source.
    let source = another.source.clone() + &contract.source;
    let (own, other) =
        (lex_parts(&source, &contract.origins, another.source.len()), lex(another.own_source()));
    let ((file, _), (other, _)) = (tree_of(&own, &contract.origins), parse(&other));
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
        if let Some(one_more) = self.file.declarations.get(DECLARATIONS) {
            let most = crate::show::count(DECLARATIONS);
            let message = format!("the contract has more than the limit of {most} declarations");
            return self.report(codes::LIMIT.at(one_more.name.span, message));
        }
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
            self.confine_timers();
            self.refuse_enforced_links();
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
