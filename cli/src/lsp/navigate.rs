//! Questions about names: what one is, where it is declared and used, and how to change it.

use std::collections::BTreeSet;

use gen_lsp_types::{
    DocumentSymbol, Hover, Location, MarkupContent, MarkupKind, Position, SymbolKind, WorkspaceEdit,
};
use proof_manifest::authoring::{Definition, DefinitionKind as Kind, is_member};

use super::document::Document;

/// A hover lists no more verdicts, and no more invariants, than this.
const MOST_LISTED: usize = 8;

/// Plain text, since prose that was read as Markdown could show something other than what is sealed.
pub fn hover(document: &Document, position: Position) -> Option<Hover> {
    let (span, definition) = document.buffer.name_at(document.offset(position))?;
    let mut paragraphs = vec![document.buffer.signature(definition)];
    paragraphs.extend(
        definition
            .type_name
            .iter()
            .filter(|_| !is_member(definition.kind))
            .map(|name| format!("type: {name}")),
    );
    paragraphs.extend(document.buffer.prose(definition));
    let declaration = document.buffer.home(definition.declaration);
    let inside = declaration.start..declaration.end;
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
    Some(Hover { contents: contents.into(), range: Some(document.range(span)) })
}

pub fn definition(document: &Document, position: Position) -> Option<Location> {
    document
        .buffer
        .name_at(document.offset(position))
        .map(|(_, definition)| document.origin(definition.name_span))
}

pub fn references(document: &Document, position: Position, with_declaration: bool) -> Option<Vec<Location>> {
    let mentions = document.buffer.mentions(document.offset(position), with_declaration)?;
    Some(mentions.into_iter().map(|span| document.location(span)).collect())
}

pub fn rename(document: &Document, position: Position, name: &str) -> Result<WorkspaceEdit, String> {
    let spans = document.buffer.rename(document.offset(position), name).map_err(|why| why.to_string())?;
    Ok(document.edit(&spans, name))
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Party => SymbolKind::Object,
        Kind::Unit | Kind::Id | Kind::Alias => SymbolKind::Class,
        Kind::Enum => SymbolKind::Enum,
        Kind::Variant => SymbolKind::EnumMember,
        Kind::Record => SymbolKind::Struct,
        Kind::Field => SymbolKind::Field,
        Kind::Constant => SymbolKind::Constant,
        Kind::Promise => SymbolKind::Property,
        Kind::Function | Kind::Action => SymbolKind::Function,
        Kind::Event | Kind::Join | Kind::Schedule => SymbolKind::Event,
        _ => SymbolKind::Variable,
    }
}

pub fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    #[expect(deprecated, reason = "the field has to be given")]
    let symbol = |each: &Definition| DocumentSymbol {
        name: document.buffer.text(each.name_span).into(),
        detail: Some(each.kind.description().into()),
        kind: symbol_kind(each.kind),
        range: document.range(each.declaration),
        selection_range: document.range(each.name_span),
        children: None,
        tags: None,
        deprecated: None,
    };
    document.buffer.outline().map(symbol).collect()
}
