//! One text that is being edited, and what its names mean.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::contract::origin::{File, Origin};
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::syntax::mentions::Mentions;
use proof_manifest_dsl::syntax::token::Kind as Token;
use proof_manifest_dsl::syntax::tree::Linking;
use proof_manifest_dsl::syntax::{parse, parse_declaration};
use proof_manifest_dsl::text::excerpt;
use proof_manifest_dsl::{Analysis, Definition, DefinitionKind as Kind, Diagnostic, normalise, tokens_of};
use proof_manifest_seal::hash::sha256;

use crate::alone::contents;

/// The static checks of a source, or of one of its clauses alone, with the other files that it names.
pub type Analyser = std::rc::Rc<dyn Fn(&str, Option<&str>) -> Analysis>;

/// A text, with all that the static checks learn of it even if it has errors. Offsets count its bytes.
pub struct Buffer {
    /// Without a BOM, and with LF line ends.
    pub source: String,
    analyse: Analyser,
    pub(super) analysis: Analysis,
    errors: Vec<Diagnostic>,
}

/// Why a name is not changed.
#[derive(Debug, thiserror::Error)]
pub enum NotRenamed {
    #[error("the contract declares no such name")]
    Undeclared,
    #[error("fix the errors first: a use of the name could be missed")]
    HasErrors,
    #[error("it belongs to a clause or a side, which other files may use too")]
    OfAClause,
    #[error("`{0}` is no name, or is reserved")]
    NoName(String),
    #[error("`{0}` already means something else here")]
    Taken(String),
    #[error("{}", .0.message)]
    Breaks(Box<Diagnostic>),
}

/// Whether it is only a part of its declaration.
pub fn is_member(kind: Kind) -> bool {
    matches!(kind, Kind::Variant | Kind::Field | Kind::Parameter | Kind::Local)
}

fn errors_at_home(analysis: &Analysis) -> Vec<Diagnostic> {
    let Err(rejected) = &analysis.contract else { return Vec::new() };
    rejected.errors.iter().map(|error| error.clone().at_home(&rejected.text, &rejected.origins)).collect()
}

impl Buffer {
    pub fn new(text: &str, analyse: Analyser) -> Self {
        let source = normalise(text).into_owned();
        let (analysis, contents) = (analyse(&source, None), contents(&source));
        let mut errors = errors_at_home(&analysis);
        for clause in contents.clauses.iter().filter(|_| contents.is_library) {
            if errors.is_empty() {
                errors = errors_at_home(&analyse(&source, Some(clause)));
            }
        }
        Self { analysis, source, analyse, errors }
    }

    /// Past the source's end stands what its uses bring in.
    pub(super) fn whole_text(&self) -> &str {
        self.analysis.text().0
    }

    pub fn text(&self, span: Span) -> &str {
        self.whole_text().get(span.start..span.end).unwrap_or_default()
    }

    /// Their spans are in the source.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// What stands for the span in the source.
    pub fn home(&self, span: Span) -> Span {
        self.analysis.text().1.home(self.whole_text(), span)
    }

    /// The other file that the span comes from, if it does, and its place there.
    pub fn elsewhere(&self, span: Span) -> Option<(&File, Span)> {
        let origins = self.analysis.text().1;
        let Origin { file, span } = origins.origin(span);
        Some((origins.files.get(file?)?, span))
    }

    /// Its place in the source, if that has the words which it comes from.
    fn written_at(&self, span: Span) -> Option<Span> {
        let Origin { file, span: place } = self.analysis.text().1.origin(span);
        Some(place).filter(|place| file.is_none() && self.text(span).ends_with(self.text(*place)))
    }

    /// A hash of all that verdicts depend on, which leaves out layout, comments and prose.
    pub fn meaning_sha256(&self) -> String {
        sha256(tokens_of(self.whole_text(), Span { start: 0, end: self.whole_text().len() }))
    }

    /// Each declaration, without its parts.
    pub fn outline(&self) -> impl Iterator<Item = &Definition> {
        self.analysis
            .definitions
            .iter()
            .filter(|each| !is_member(each.kind) && each.name_span.end <= self.source.len())
    }

    /// The name under the cursor, and what it names.
    pub fn name_at(&self, offset: usize) -> Option<(Span, &Definition)> {
        let Analysis { definitions, references, .. } = &self.analysis;
        let declared = definitions.iter().map(|each| (each.name_span, each.name_span));
        let names =
            references.iter().map(|each| (each.span, each.target)).chain(declared).chain(self.arguments());
        let mut names = names.filter_map(|(span, target)| Some((self.written_at(span)?, target)));
        let (span, target) = names.find(|(span, _)| (span.start..=span.end).contains(&offset))?;
        Some((span, definitions.iter().find(|each| each.name_span == target)?))
    }

    /// Its declaration, without a body.
    pub fn signature(&self, definition: &Definition) -> String {
        let (name, mut declaration) = (self.text(definition.name_span), definition.declaration);
        if let Some(type_name) = definition.type_name.as_ref().filter(|_| is_member(definition.kind)) {
            return format!("{name}: {type_name}");
        }
        if !matches!(
            definition.kind,
            Kind::Enum | Kind::Variant | Kind::Record | Kind::Field | Kind::Constant | Kind::Promise
        ) {
            let brace =
                lex(self.text(declaration)).tokens.into_iter().find(|token| token.kind == Token::OpenBrace);
            declaration.end = brace.map_or(declaration.end, |brace| declaration.start + brace.span.start);
        }
        excerpt(&tokens_of(self.whole_text(), declaration)).into()
    }

    pub fn prose(&self, definition: &Definition) -> Option<String> {
        if let Some(piece) = self.analysis.text().1.piece_at(definition.name_span) {
            return parse_declaration(&lex(self.text(piece.span)))
                .ok()?
                .prose
                .filter(|_| !is_member(definition.kind));
        }
        let lexed = lex(&self.source);
        parse(&lexed).0.declarations.into_iter().find(|each| each.name.span == definition.name_span)?.prose
    }

    /// The units, parties and places that a `use` is given, each with its declaration's name.
    fn arguments(&self) -> Vec<(Span, Span)> {
        if self.analysis.text().1.uses.is_empty() {
            return Vec::new();
        }
        let lexed = lex(&self.source);
        let (file, _) = parse(&lexed);
        let uses = file
            .declarations
            .iter()
            .filter_map(|each| if let Linking::Use(usage) = each.linking()? { Some(usage) } else { None });
        let given = uses
            .flat_map(|usage| &usage.arguments)
            .flat_map(|argument| Mentions::in_expression(&argument.value));
        let can_be_given = |each: &&Definition| {
            matches!(
                each.kind,
                Kind::Unit | Kind::Id | Kind::Party | Kind::Pool | Kind::Account | Kind::Variant
            )
        };
        let declared = |name: &str| {
            self.analysis
                .definitions
                .iter()
                .filter(can_be_given)
                .find(|each| self.text(each.name_span) == name)
        };
        given.filter_map(|each| Some((each.name.span, declared(&each.name.text)?.name_span))).collect()
    }

    /// Where the name under the cursor is used, in source order.
    pub fn mentions(&self, offset: usize, with_declaration: bool) -> Option<Vec<Span>> {
        let target = self.name_at(offset)?.1.name_span;
        let all =
            self.analysis.references.iter().map(|each| (each.span, each.target)).chain(self.arguments());
        let uses = all
            .filter(|(_, named)| *named == target)
            .map(|(span, _)| span)
            .chain(with_declaration.then_some(target));
        Some(Vec::from_iter(BTreeSet::from_iter(uses.filter_map(|span| self.written_at(span)))))
    }

    /// Where to write the new name. Refuses one that would break the contract, or change what another name means.
    pub fn rename(&self, offset: usize, name: &str) -> Result<Vec<Span>, NotRenamed> {
        let spans = self.mentions(offset, true).ok_or(NotRenamed::Undeclared)?;
        if !self.errors().is_empty() {
            return Err(NotRenamed::HasErrors);
        }
        if self.name_at(offset).is_some_and(|(_, definition)| definition.name_span.start > self.source.len())
        {
            return Err(NotRenamed::OfAClause);
        }
        if !matches!(lex(name).tokens[..], [only, _] if only.kind == Token::Name && only.span.end - only.span.start == name.len())
        {
            return Err(NotRenamed::NoName(name.into()));
        }
        let mut source = self.source.clone();
        spans.iter().rev().for_each(|span| source.replace_range(span.start..span.end, name));
        let renamed = Self::new(&source, self.analyse.clone());
        match renamed.errors().first() {
            Some(error) => Err(NotRenamed::Breaks(error.clone().into())),
            None if renamed.analysis.references.len() != self.analysis.references.len() => {
                Err(NotRenamed::Taken(name.into()))
            }
            None => Ok(spans),
        }
    }
}
