//! The table of declared names.

use foldhash::{HashMap, HashSet};

use super::analysis::DefinitionKind as Kind;
use crate::contract::{EnumId, PlaceId, RecordId, Span, TimerId};

#[derive(Clone, Copy)]
pub struct Symbol {
    pub kind: Kind,
    /// Its position in the contract's table for that kind.
    pub index: usize,
    /// Its position among the declarations.
    pub declaration: usize,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Variant {
    pub of: EnumId,
    pub position: usize,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Types,
    Clauses,
    Values,
    Examples,
}

/// A place with two keys is one place for each variant of a key that is an enum.
#[derive(Clone)]
pub struct Family {
    /// Whether that key is the first or the second.
    pub position: usize,
    pub of: EnumId,
    pub parts: std::rc::Rc<[PlaceId]>,
}

#[derive(Default)]
pub struct Names<'a> {
    pub(super) spaces: [HashMap<&'a str, Symbol>; 4],
    /// Every variant of each bare name, parties apart.
    pub variants: HashMap<&'a str, Vec<Variant>>,
    pub variant_in: HashMap<(EnumId, &'a str), Variant>,
    pub field_in: HashMap<(RecordId, &'a str), (usize, Span)>,
    /// For each declaration, its position in its table.
    pub indices: Vec<usize>,
    /// For a declaration's position, that of its own definition.
    pub definition_of: HashMap<usize, usize>,
    /// For each bucket's place, the timer that refills it.
    pub refills: HashMap<PlaceId, TimerId>,
    /// The names of the kinds of id, which are needed before they are declared.
    pub id_kinds: HashSet<&'a str>,
    /// The places with two keys, by the first of their parts.
    pub families: HashMap<PlaceId, Family>,
    /// The names of the places that declarations bring with them.
    pub parts: HashMap<String, Span>,
    /// For each duty, the variable that says whether it is open. That of its day comes next.
    pub duty_states: Vec<PlaceId>,
    /// For each event's name, the duties that it opens or ends, by their position among the declarations.
    pub duties_of: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    pub fn get(&self, space: Space, name: &str) -> Option<Symbol> {
        self.spaces[space as usize].get(name).copied()
    }

    pub fn all(&self, space: Space) -> impl Iterator<Item = (&'a str, Kind)> {
        self.spaces[space as usize].iter().map(|(name, symbol)| (*name, symbol.kind))
    }
}
