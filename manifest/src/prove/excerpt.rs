//! A few of a contract's declarations, with all that they name, as a contract of their own.

use std::collections::BTreeSet;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{Contract, Heading, Span};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::syntax::lex::lex;

use crate::opening::{Entry, Opening, SealedOpening};

pub struct Excerpts<'c> {
    whole: &'c Contract,
    list_cap: usize,
    /// The declarations that a name could refer to.
    named: HashMap<&'c str, Vec<Span>>,
    opening: Option<&'c SealedOpening>,
    entries: HashMap<&'c str, Vec<&'c Entry>>,
}

impl<'c> Excerpts<'c> {
    pub fn of(whole: &'c Contract, list_cap: usize, opening: Option<&'c SealedOpening>) -> Self {
        let mut headings: Vec<&Heading> = whole.id_kinds.iter().collect();
        headings.extend(whole.units.iter().map(|each| &each.heading));
        headings.extend(whole.records.iter().map(|each| &each.heading));
        headings.extend(whole.aliases.iter().map(|each| &each.heading));
        headings.extend(whole.constants.iter().map(|each| &each.heading));
        headings.extend(whole.places.iter().map(|each| &each.heading));
        headings.extend(whole.registers.iter().map(|each| &each.heading));
        headings.extend(whole.functions.iter().map(|each| &each.heading));
        headings.extend(whole.actions.iter().map(|each| &each.heading));
        let enums = whole.enums.iter().skip(1).flat_map(|each| {
            each.variants.iter().chain([&each.heading.name]).map(|name| (name, each.heading.span))
        });
        let (mut named, mut entries) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        for (name, span) in headings.into_iter().map(|heading| (&heading.name, heading.span)).chain(enums) {
            named.entry(name.as_str()).or_default().push(span);
        }
        for entry in opening.iter().flat_map(|opening| &opening.entries) {
            entries.entry(entry.name.as_str()).or_default().push(entry);
        }
        Self { whole, list_cap, named, opening, entries }
    }

    /// The contract of the declarations in these spans, and its start. Parties and variants keep their positions.
    pub fn with(&self, mut waiting: Vec<Span>) -> Option<(Contract, State)> {
        let text = |span: &Span| &self.whole.source[span.start..span.end];
        let parties = self.whole.parties.iter().map(|party| party.heading.span);
        let mut spans: BTreeSet<Span> = parties.chain(self.whole.term.map(|term| term.span)).collect();
        while let Some(span) = waiting.pop() {
            if spans.insert(span) {
                let own = text(&span);
                let words = lex(own).tokens.into_iter().map(|token| &own[token.span.start..token.span.end]);
                let names = words.flat_map(|word| word.split(['.', '/']).chain([word]));
                waiting.extend(names.filter_map(|name| self.named.get(name)).flatten());
            }
        }
        let lines: Vec<&str> = ["contract excerpt"].into_iter().chain(spans.iter().map(text)).collect();
        let contract = proof_manifest_dsl::compile(&lines.join("\n"), self.list_cap).ok()?;
        let start = self.start_of(&contract)?;
        Some((contract, start))
    }

    fn start_of(&self, excerpt: &Contract) -> Option<State> {
        let Some(opening) = self.opening else { return Some(State::first(excerpt)) };
        let entries = excerpt.places.iter().filter_map(|place| self.entries.get(&*place.heading.name));
        let registers = opening
            .registers
            .iter()
            .filter(|set| excerpt.registers.iter().any(|own| own.heading.name == set.name));
        let joins =
            opening.joins.iter().filter(|set| excerpt.joins.iter().any(|own| own.heading.name == set.name));
        let own = SealedOpening {
            date: opening.date.clone(),
            log_sha256: String::new(),
            entries: entries.flatten().copied().cloned().collect(),
            registers: registers.cloned().collect(),
            joins: joins.cloned().collect(),
        };
        Some(Opening::read(excerpt, &own).ok()?.state)
    }
}
