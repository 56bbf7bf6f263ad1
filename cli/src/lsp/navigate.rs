//! Questions about names: what one is, where it is declared and used, and how to change it.

use std::collections::BTreeSet;

use lsp_types::{
    DocumentSymbol, Hover, HoverContents, Location, MarkupContent, MarkupKind, Position, SymbolKind,
    WorkspaceEdit,
};
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::syntax::token::Kind as Token;
use proof_manifest_dsl::syntax::{lex::lex, parse};
use proof_manifest_dsl::{Definition, DefinitionKind as Kind, analyse, tokens_of};

use super::document::Document;

/// A hover lists no more verdicts, and no more invariants, than this.
const MOST_LISTED: usize = 8;

/// Whether it is only a part of its declaration.
fn is_member(kind: Kind) -> bool {
    matches!(kind, Kind::Variant | Kind::Field | Kind::Parameter | Kind::Local)
}

/// Its declaration, without a body.
pub fn signature(document: &Document, definition: &Definition) -> String {
    let (name, mut declaration) = (document.text(definition.name_span), definition.declaration);
    if let Some(type_name) = definition.type_name.as_ref().filter(|_| is_member(definition.kind)) {
        return format!("{name}: {type_name}");
    }
    if !matches!(
        definition.kind,
        Kind::Enum | Kind::Variant | Kind::Record | Kind::Field | Kind::Constant | Kind::Promise
    ) {
        let brace =
            lex(document.text(declaration)).tokens.into_iter().find(|token| token.kind == Token::OpenBrace);
        declaration.end = brace.map_or(declaration.end, |brace| declaration.start + brace.span.start);
    }
    proof_manifest::text::excerpt(&tokens_of(&document.source, declaration)).into()
}

fn prose(document: &Document, definition: &Definition) -> Option<String> {
    let lexed = lex(&document.source);
    parse(&lexed).0.declarations.into_iter().find(|each| each.name.span == definition.name_span)?.prose
}

/// Plain text, since prose that was read as Markdown could show something other than what is sealed.
pub fn hover(document: &Document, position: Position) -> Option<Hover> {
    let (span, definition) = document.name_at(position)?;
    let mut paragraphs = vec![signature(document, definition)];
    paragraphs.extend(
        definition
            .type_name
            .iter()
            .filter(|_| !is_member(definition.kind))
            .map(|name| format!("type: {name}")),
    );
    paragraphs.extend(prose(document, definition));
    let inside = definition.declaration.start..definition.declaration.end;
    let rulings = document.findings.rulings.iter().filter(|_| !is_member(definition.kind));
    let mut rulings: Vec<_> = rulings.filter(|each| inside.contains(&each.claim.span.start)).collect();
    rulings.sort_by_key(|each| std::cmp::Reverse(each.verdict));
    let verdicts = rulings.iter().map(|each| format!("{}: {}", each.reads, each.claim.text));
    paragraphs.push(verdicts.take(MOST_LISTED).collect::<Vec<_>>().join("\n"));
    let invariants: BTreeSet<&String> = rulings.iter().flat_map(|each| &each.invariants).collect();
    let invariants = invariants.into_iter().map(|each| format!("invariant: {each}"));
    paragraphs.push(invariants.take(MOST_LISTED).collect::<Vec<_>>().join("\n"));
    paragraphs.retain(|each| !each.is_empty());
    let contents = MarkupContent { kind: MarkupKind::PlainText, value: paragraphs.join("\n\n") };
    Some(Hover { contents: HoverContents::Markup(contents), range: Some(document.range(span)) })
}

pub fn definition(document: &Document, position: Position) -> Option<Location> {
    document.name_at(position).map(|(_, definition)| document.location(definition.name_span))
}

/// In source order.
fn mentions(document: &Document, position: Position, with_declaration: bool) -> Option<Vec<Span>> {
    let target = document.name_at(position)?.1.name_span;
    let uses = document.analysis.references.iter().filter(|each| each.target == target).map(|each| each.span);
    Some(Vec::from_iter(BTreeSet::from_iter(uses.chain(with_declaration.then_some(target)))))
}

pub fn references(document: &Document, position: Position, with_declaration: bool) -> Option<Vec<Location>> {
    Some(
        mentions(document, position, with_declaration)?
            .into_iter()
            .map(|span| document.location(span))
            .collect(),
    )
}

/// Refuses a name that would break the contract, or change what another name means.
pub fn rename(document: &Document, position: Position, name: &str) -> Result<WorkspaceEdit, String> {
    let spans = mentions(document, position, true).ok_or("the contract declares no such name")?;
    if document.analysis.contract.is_err() {
        return Err("fix the errors first: a use of the name could be missed".into());
    }
    if !matches!(lex(name).tokens[..], [only, _] if only.kind == Token::Name && only.span.end - only.span.start == name.len())
    {
        return Err(format!("`{name}` is no name, or is reserved"));
    }
    let mut source = document.source.clone();
    spans.iter().rev().for_each(|span| source.replace_range(span.start..span.end, name));
    let renamed = analyse(&source, document.list_cap);
    match renamed.contract.err().and_then(|errors| errors.into_iter().next()) {
        Some(error) => Err(error.message),
        None if renamed.references.len() != document.analysis.references.len() => {
            Err(format!("`{name}` already means something else here"))
        }
        None => Ok(document.edit(&spans, name)),
    }
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Party => SymbolKind::OBJECT,
        Kind::Unit | Kind::Id | Kind::Alias => SymbolKind::CLASS,
        Kind::Enum => SymbolKind::ENUM,
        Kind::Variant => SymbolKind::ENUM_MEMBER,
        Kind::Record => SymbolKind::STRUCT,
        Kind::Field => SymbolKind::FIELD,
        Kind::Constant => SymbolKind::CONSTANT,
        Kind::Promise => SymbolKind::PROPERTY,
        Kind::Function | Kind::Action => SymbolKind::FUNCTION,
        Kind::Event | Kind::Join | Kind::Schedule => SymbolKind::EVENT,
        _ => SymbolKind::VARIABLE,
    }
}

pub fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    #[expect(deprecated, reason = "the field has to be given")]
    let symbol = |each: &Definition| DocumentSymbol {
        name: document.text(each.name_span).into(),
        detail: Some(each.kind.description().into()),
        kind: symbol_kind(each.kind),
        range: document.range(each.declaration),
        selection_range: document.range(each.name_span),
        children: None,
        tags: None,
        deprecated: None,
    };
    document.analysis.definitions.iter().filter(|each| !is_member(each.kind)).map(symbol).collect()
}
