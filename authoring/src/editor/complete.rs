//! The names and words that could stand at the cursor. The editor narrows them to what has been typed.

use proof_manifest_dsl::syntax::token::RESERVED_WORDS;
use proof_manifest_dsl::{BUILT_IN_FUNCTIONS, BUILT_IN_TYPES, Definition, DefinitionKind as Kind};

use super::buffer::Buffer;

const OTHER_WORDS: [&str; 46] = [
    "after", "as", "assume", "below", "brings", "by", "calendar", "carry", "clause", "library", "link",
    "only", "same", "sealed", "use", "decimals", "drop", "duty", "example", "expect", "holidays", "keep",
    "language", "list", "matching", "must", "none", "now", "on", "opening", "over", "quarter", "refused",
    "result", "sender", "sends", "share", "shifted", "times", "until", "wait", "way_out", "week", "weekend",
    "when", "while",
];

pub struct Completion {
    pub label: String,
    pub kind: Offered,
    pub detail: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Offered {
    Declared(Kind),
    Keyword,
    BuiltInFunction,
    BuiltInType,
}

fn item(label: &str, kind: Offered, detail: Option<String>) -> Completion {
    Completion { label: label.into(), kind, detail }
}

impl Buffer {
    fn declared(&self, label: &str, definition: &Definition) -> Completion {
        let is_one_of_many = matches!(definition.kind, Kind::Variant | Kind::Field);
        let detail =
            if is_one_of_many { definition.kind.description().into() } else { self.signature(definition) };
        item(label, Offered::Declared(definition.kind), Some(detail))
    }

    pub fn completions(&self, offset: usize) -> Vec<Completion> {
        let definitions = &self.analysis.definitions;
        let name_of = |each: &Definition| self.text(each.name_span);
        let is_visible = |each: &&Definition| match each.kind {
            Kind::Parameter | Kind::Local => (each.name_span.end..each.declaration.end).contains(&offset),
            Kind::Field | Kind::Promise | Kind::Join | Kind::Schedule | Kind::Example => false,
            _ => true,
        };
        let visible = || definitions.iter().filter(is_visible);
        let typed =
            self.source[..offset].rsplit(|each: char| !each.is_alphanumeric() && !"_.".contains(each)).next();
        let Some((qualifier, _)) = typed.and_then(|typed| typed.rsplit_once('.')) else {
            let words =
                RESERVED_WORDS.iter().chain(&OTHER_WORDS).map(|word| item(word, Offered::Keyword, None));
            let functions = BUILT_IN_FUNCTIONS
                .map(|(name, usage)| item(name, Offered::BuiltInFunction, Some(usage.into())));
            let own = visible().map(|each| self.declared(name_of(each), each));
            return own
                .chain(functions)
                .chain(BUILT_IN_TYPES.map(|name| item(name, Offered::BuiltInType, None)))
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
        let dotted = visible()
            .filter_map(|each| Some((name_of(each).strip_prefix(qualifier)?.strip_prefix('.')?, each)));
        members
            .map(|each| (name_of(each), each))
            .chain(dotted)
            .map(|(label, each)| self.declared(label, each))
            .collect()
    }
}
