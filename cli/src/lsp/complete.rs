//! The names and words that could stand at the cursor. The editor narrows them to what has been typed.

use lsp_types::{CompletionItem, CompletionItemKind as Item, Position};
use proof_manifest_dsl::syntax::token::RESERVED_WORDS;
use proof_manifest_dsl::{BUILT_IN_FUNCTIONS, BUILT_IN_TYPES, Definition, DefinitionKind as Kind};

use super::document::Document;
use super::navigate::signature;

const OTHER_WORDS: [&str; 18] = [
    "by", "carry", "day", "decimals", "drop", "keep", "language", "list", "month", "now", "on", "opening",
    "quarter", "result", "sender", "week", "when", "year",
];

fn item(label: &str, kind: Item, detail: Option<String>) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), detail, ..CompletionItem::default() }
}

fn declared(document: &Document, label: &str, definition: &Definition) -> CompletionItem {
    let kind = match definition.kind {
        Kind::Unit => Item::UNIT,
        Kind::Id | Kind::Alias | Kind::Record => Item::STRUCT,
        Kind::Enum => Item::ENUM,
        Kind::Party | Kind::Variant => Item::ENUM_MEMBER,
        Kind::Field => Item::FIELD,
        Kind::Constant => Item::CONSTANT,
        Kind::Function | Kind::Action => Item::FUNCTION,
        Kind::Event => Item::EVENT,
        _ => Item::VARIABLE,
    };
    let is_one_of_many = matches!(definition.kind, Kind::Variant | Kind::Field);
    item(
        label,
        kind,
        Some(if is_one_of_many {
            definition.kind.description().into()
        } else {
            signature(document, definition)
        }),
    )
}

pub fn names(document: &Document, position: Position) -> Vec<CompletionItem> {
    let (offset, definitions) = (document.offset(position), &document.analysis.definitions);
    let name_of = |each: &Definition| document.text(each.name_span);
    let is_visible = |each: &&Definition| match each.kind {
        Kind::Parameter | Kind::Local => (each.name_span.end..each.declaration.end).contains(&offset),
        Kind::Field | Kind::Promise | Kind::Join | Kind::Schedule => false,
        _ => true,
    };
    let visible = || definitions.iter().filter(is_visible);
    let typed =
        document.source[..offset].rsplit(|each: char| !each.is_alphanumeric() && !"_.".contains(each)).next();
    let Some((qualifier, _)) = typed.and_then(|typed| typed.rsplit_once('.')) else {
        let words = RESERVED_WORDS.iter().chain(&OTHER_WORDS).map(|word| item(word, Item::KEYWORD, None));
        let functions =
            BUILT_IN_FUNCTIONS.map(|(name, usage)| item(name, Item::FUNCTION, Some(usage.into())));
        let own = visible().map(|each| declared(document, name_of(each), each));
        return own
            .chain(functions)
            .chain(BUILT_IN_TYPES.map(|name| item(name, Item::STRUCT, None)))
            .chain(words)
            .collect();
    };
    // After a dot come an enum's variants, a record's fields, or the rest of a dotted name.
    let owner = visible().rfind(|each| name_of(each) == qualifier);
    let type_name = owner.and_then(|owner| owner.type_name.as_deref()).unwrap_or(qualifier);
    let owner = definitions
        .iter()
        .find(|each| matches!(each.kind, Kind::Enum | Kind::Record) && name_of(each) == type_name);
    let members = definitions.iter().filter(|each| match each.kind {
        Kind::Variant | Kind::Field => owner.is_some_and(|owner| owner.declaration == each.declaration),
        kind => kind == Kind::Party && qualifier == "Party",
    });
    let dotted =
        visible().filter_map(|each| Some((name_of(each).strip_prefix(qualifier)?.strip_prefix('.')?, each)));
    members
        .map(|each| (name_of(each), each))
        .chain(dotted)
        .map(|(label, each)| declared(document, label, each))
        .collect()
}
