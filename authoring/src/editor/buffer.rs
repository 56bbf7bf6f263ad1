//! One text that is being edited, and what its names mean.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::syntax::parse;
use proof_manifest_dsl::syntax::token::Kind as Token;
use proof_manifest_dsl::text::excerpt;
use proof_manifest_dsl::{
    Analysis, Definition, DefinitionKind as Kind, Diagnostic, analyse, normalise, tokens_of,
};
use proof_manifest_seal::hash::sha256;

/// A text, with all that the static checks learn of it even if it has errors. Offsets count its bytes.
pub struct Buffer {
    /// Without a BOM, and with LF line ends.
    pub source: String,
    list_cap: usize,
    pub(super) analysis: Analysis,
}

/// Why a name is not changed.
#[derive(Debug, thiserror::Error)]
pub enum NotRenamed {
    #[error("the contract declares no such name")]
    Undeclared,
    #[error("fix the errors first: a use of the name could be missed")]
    HasErrors,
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

impl Buffer {
    pub fn new(text: &str, list_cap: usize) -> Self {
        let source = normalise(text).into_owned();
        Self { analysis: analyse(&source, list_cap), source, list_cap }
    }

    pub fn text(&self, span: Span) -> &str {
        self.source.get(span.start..span.end).unwrap_or_default()
    }

    pub fn errors(&self) -> &[Diagnostic] {
        self.analysis.contract.as_ref().err().map_or(&[], Vec::as_slice)
    }

    /// A hash of all that verdicts depend on, which leaves out layout, comments and prose.
    pub fn meaning_sha256(&self) -> String {
        sha256(tokens_of(&self.source, Span { start: 0, end: self.source.len() }))
    }

    /// Each declaration, without its parts.
    pub fn outline(&self) -> impl Iterator<Item = &Definition> {
        self.analysis.definitions.iter().filter(|each| !is_member(each.kind))
    }

    /// The name under the cursor, and what it names.
    pub fn name_at(&self, offset: usize) -> Option<(Span, &Definition)> {
        let Analysis { definitions, references, .. } = &self.analysis;
        let declared = definitions.iter().map(|each| (each.name_span, each.name_span));
        let mut names = references.iter().map(|each| (each.span, each.target)).chain(declared);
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
        excerpt(&tokens_of(&self.source, declaration)).into()
    }

    pub fn prose(&self, definition: &Definition) -> Option<String> {
        let lexed = lex(&self.source);
        parse(&lexed).0.declarations.into_iter().find(|each| each.name.span == definition.name_span)?.prose
    }

    /// Where the name under the cursor is used, in source order.
    pub fn mentions(&self, offset: usize, with_declaration: bool) -> Option<Vec<Span>> {
        let target = self.name_at(offset)?.1.name_span;
        let uses = self.analysis.references.iter().filter(|each| each.target == target).map(|each| each.span);
        Some(Vec::from_iter(BTreeSet::from_iter(uses.chain(with_declaration.then_some(target)))))
    }

    /// Where to write the new name. Refuses one that would break the contract, or change what another name means.
    pub fn rename(&self, offset: usize, name: &str) -> Result<Vec<Span>, NotRenamed> {
        let spans = self.mentions(offset, true).ok_or(NotRenamed::Undeclared)?;
        if !self.errors().is_empty() {
            return Err(NotRenamed::HasErrors);
        }
        if !matches!(lex(name).tokens[..], [only, _] if only.kind == Token::Name && only.span.end - only.span.start == name.len())
        {
            return Err(NotRenamed::NoName(name.into()));
        }
        let mut source = self.source.clone();
        spans.iter().rev().for_each(|span| source.replace_range(span.start..span.end, name));
        let renamed = Self::new(&source, self.list_cap);
        match renamed.errors().first() {
            Some(error) => Err(NotRenamed::Breaks(error.clone().into())),
            None if renamed.analysis.references.len() != self.analysis.references.len() => {
                Err(NotRenamed::Taken(name.into()))
            }
            None => Ok(spans),
        }
    }
}
