//! A few of a contract's declarations, with all that they name, as a contract of their own.

use std::collections::BTreeSet;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{Contract, Heading, JoinId, PlaceId, RegisterId, Span};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::syntax::lex::lex;

use crate::opening::Opening;

pub struct Excerpts<'c> {
    whole: &'c Contract,
    list_cap: usize,
    /// The declarations that a name could refer to.
    named: HashMap<&'c str, Vec<Span>>,
    opening: Option<&'c Opening>,
    places: HashMap<&'c str, PlaceId>,
}

impl<'c> Excerpts<'c> {
    pub fn of(whole: &'c Contract, list_cap: usize, opening: Option<&'c Opening>) -> Self {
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
        let mut named = HashMap::<_, Vec<_>>::default();
        for (name, span) in headings.into_iter().map(|heading| (&heading.name, heading.span)).chain(enums) {
            named.entry(name.as_str()).or_default().push(span);
        }
        let places = whole.places.iter().map(|place| &*place.heading.name).zip((0..).map(PlaceId)).collect();
        Self { whole, list_cap, named, opening, places }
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
        let (whole, mut state) = (&opening.state, State::first(excerpt));
        opening.carried.date().into_iter().for_each(|day| state.open_on(excerpt, day));
        for (own, place) in (0..).map(PlaceId).zip(&excerpt.places) {
            let id = *self.places.get(&*place.heading.name)?;
            whole
                .keys(id)
                .iter()
                .for_each(|key| state.put(own, key.as_ref(), whole.cell(id, key.as_ref()).clone()));
        }
        for (own, register) in (0..).map(RegisterId).zip(&excerpt.registers) {
            let id =
                self.whole.registers.iter().position(|each| each.heading.name == register.heading.name)?;
            whole.members(RegisterId(id)).into_iter().for_each(|member| state.append(own, member));
        }
        for (own, join) in (0..).map(JoinId).zip(&excerpt.joins) {
            let id = JoinId(self.whole.joins.iter().position(|each| each.heading.name == join.heading.name)?);
            (0..join.events.len())
                .filter(|at| whole.remembers(id, *at))
                .for_each(|at| state.remember(own, at));
        }
        Some(state)
    }
}
