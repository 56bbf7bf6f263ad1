//! The names and words that could stand at the cursor. The editor narrows them to what has been typed.

use gen_lsp_types::{CompletionItem, CompletionItemKind as Item, Position};
use proof_manifest::authoring::{Completion, DefinitionKind as Kind, Offered};

use super::document::Document;

fn item(Completion { label, kind, detail }: Completion) -> CompletionItem {
    let kind = match kind {
        Offered::Keyword => Item::Keyword,
        Offered::BuiltInFunction | Offered::Declared(Kind::Function | Kind::Action) => Item::Function,
        Offered::BuiltInType | Offered::Declared(Kind::Id | Kind::Alias | Kind::Record) => Item::Struct,
        Offered::Declared(Kind::Unit) => Item::Unit,
        Offered::Declared(Kind::Enum) => Item::Enum,
        Offered::Declared(Kind::Party | Kind::Variant) => Item::EnumMember,
        Offered::Declared(Kind::Field) => Item::Field,
        Offered::Declared(Kind::Constant) => Item::Constant,
        Offered::Declared(Kind::Event) => Item::Event,
        Offered::Declared(_) => Item::Variable,
    };
    CompletionItem { label, kind: Some(kind), detail, ..CompletionItem::default() }
}

pub fn names(document: &Document, position: Position) -> Vec<CompletionItem> {
    document.buffer.completions(document.offset(position)).into_iter().map(item).collect()
}
