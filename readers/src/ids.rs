//! Keeps ids that look the same from counting as two, and ids that differ from becoming one.
//!
//! Two spellings are one id if they differ only in what never has a meaning: the Unicode form, spaces at the ends, and
//! marks of layout. Where they merely look alike, nobody can tell whether they are one, and that is an error.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use icu_properties::CodePointSetData;
use icu_properties::props::{BidiControl, DefaultIgnorableCodePoint};
use proof_manifest_dsl::contract::{Contract, Domain, Field, KindId, PlaceId, Type};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::text::nfc;
use proof_manifest_dsl::trace::Call;
use proof_manifest_dsl::value::Value;
use unicode_normalization::UnicodeNormalization;

use crate::error::Unreadable;

/// What a spreadsheet saves in place of a value.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!", "#NULL!", "#SPILL!"];

pub struct IdSpellings<'c> {
    contract: &'c Contract,
    kinds: Vec<Known>,
    refuses_second_spellings: bool,
}

/// The ids of one kind so far.
#[derive(Default)]
struct Known {
    /// Whether the state can hold one. If not, ids meet only within a line, and a long log needs no memory for them.
    is_stored: bool,
    /// As the state has them.
    ids: HashSet<Arc<str>>,
    /// The id with each look, unless it is its own look.
    by_look: HashMap<Box<str>, Arc<str>>,
}

impl<'c> IdSpellings<'c> {
    pub fn new(contract: &'c Contract, start: &State) -> Self {
        let kinds = (0..contract.id_kinds.len()).map(KindId).map(|kind| {
            let holders =
                (0..).map(PlaceId).zip(&contract.places).filter(|(_, place)| place.ty == Type::Id(kind));
            let is_stored = holders.clone().next().is_some()
                || contract.places.iter().any(|place| place.key == Some(Domain::Id(kind)))
                || contract.registers.iter().any(|register| register.members == Domain::Id(kind));
            let held = holders.flat_map(|(id, _)| {
                start.keys(id).into_iter().map(move |key| start.get(id, key.as_ref()).clone())
            });
            let mut known = Known { is_stored, ..Known::default() };
            for value in start.touched_ids(kind).into_iter().chain(held) {
                if let Value::Id(id) = value
                    && refuse_damaged(&tidied(&id)).is_ok()
                {
                    known.add(&id, &look(&id));
                }
            }
            known
        });
        Self { contract, kinds: kinds.collect(), refuses_second_spellings: false }
    }

    /// Whether an id of this kind is held against those of earlier lines.
    pub fn remembers(&self, kind: KindId) -> bool {
        self.kinds[kind.0].is_stored
    }

    /// Adds an id that an earlier line has named.
    pub fn know(&mut self, kind: KindId, id: &Arc<str>) {
        self.kinds[kind.0].add(id, &look(id));
    }

    /// From now on each id keeps the spelling that it first has, and any other is an error.
    pub fn refuse_second_spellings(&mut self) {
        self.refuses_second_spellings = true;
    }

    /// Gives each id among the arguments the one spelling that the state knows it by.
    pub fn settle(&mut self, call: &mut Call) -> Result<(), Unreadable> {
        for known in self.kinds.iter_mut().filter(|known| !known.is_stored) {
            known.ids.clear();
            known.by_look.clear();
        }
        self.settle_fields(&self.contract[call.event].parameters, &mut call.arguments)
    }

    fn settle_fields(&mut self, fields: &[Field], values: &mut [Value]) -> Result<(), Unreadable> {
        fields.iter().zip(values).try_for_each(|(field, value)| {
            self.settle_value(&field.ty, value).map_err(|cause| cause.in_field(&field.name))
        })
    }

    fn settle_value(&mut self, ty: &Type, value: &mut Value) -> Result<(), Unreadable> {
        match (ty, value) {
            (_, row) if row.as_row().is_some() => Ok(()),
            (Type::Id(kind), Value::Id(id)) => self.kinds[kind.0].settle(id, self.refuses_second_spellings),
            (Type::Record(record), Value::Record(values)) => {
                self.settle_fields(&self.contract[*record].fields, Arc::make_mut(values))
            }
            (Type::List { record, .. }, Value::List(items)) => Arc::make_mut(items)
                .iter_mut()
                .try_for_each(|item| self.settle_value(&Type::Record(*record), item)),
            _ => Ok(()),
        }
    }
}

impl Known {
    fn add(&mut self, id: &Arc<str>, look: &str) {
        self.ids.insert(id.clone());
        if look != &**id {
            self.by_look.insert(look.into(), id.clone());
        }
    }

    fn settle(&mut self, id: &mut Arc<str>, refuses_second_spellings: bool) -> Result<(), Unreadable> {
        if self.ids.contains(id) {
            return Ok(());
        }
        let written = id.clone();
        let tidy = tidied(&written);
        refuse_damaged(&tidy)?;
        let look = look(&tidy);
        match self.ids.get(&*tidy).or_else(|| self.by_look.get(&*look)).or_else(|| self.ids.get(&*look)) {
            Some(earlier) if tidied(earlier) == tidy && !refuses_second_spellings => *id = earlier.clone(),
            Some(earlier) => {
                return Err(Unreadable::LookalikeId {
                    id: written.to_string(),
                    earlier: earlier.to_string(),
                });
            }
            None => {
                if *tidy != *written && !refuses_second_spellings {
                    *id = (*tidy).into();
                }
                self.add(id, &look);
            }
        }
        Ok(())
    }
}

fn is_plain(id: &str) -> bool {
    id.split(' ').all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic()))
}

/// Without what pasting adds. Joiners and variation selectors stay, since some scripts spell words with them.
pub(crate) fn tidied(id: &str) -> Cow<'_, str> {
    if is_plain(id) {
        return id.into();
    }
    let is_layout = |each: char| {
        matches!(each, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
            || (CodePointSetData::new::<BidiControl>().contains(each) && each != '\u{202e}')
    };
    let kept: String = id.chars().filter(|each| !is_layout(*each)).collect();
    nfc(&kept.trim().replace(['\u{a0}', '\u{202f}'], " ")).into_owned().into()
}

/// The same for all ids that are one id, or that may not stand in one log.
pub fn likeness(id: &str) -> String {
    look(&tidied(id)).into()
}

/// The same for ids that a reader cannot tell apart, after UTS 39. Letters of ASCII stay, so `I1` is not `ll`.
fn look(id: &str) -> Cow<'_, str> {
    if is_plain(id) {
        return id.into();
    }
    let is_unseen = |each: char| {
        CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(each)
            || (each.is_control() && !each.is_whitespace())
    };
    let mut look = String::new();
    for each in id.chars().filter(|each| !is_unseen(*each)).nfd() {
        let is_wide_or_narrow = ('\u{ff00}'..='\u{ffef}').contains(&each);
        let usual = if is_wide_or_narrow { each.nfkd().next().unwrap_or(each) } else { each };
        if usual.is_ascii() {
            look.push(usual);
            continue;
        }
        // The standard takes `I` and `l` for one letter.
        let as_cased = |like| if like == 'l' && usual.is_uppercase() { 'I' } else { like };
        look.extend(unicode_security::skeleton(usual.encode_utf8(&mut [0; 4])).map(as_cased));
    }
    look.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// Each of these may stand for many different ids.
fn refuse_damaged(id: &str) -> Result<(), Unreadable> {
    if id.is_empty() {
        Err(Unreadable::EmptyId)
    } else if is_rounded_number(id) {
        Err(Unreadable::RoundedId(id.into()))
    } else if id.starts_with('#') && (SPREADSHEET_ERRORS.contains(&id) || id.trim_matches('#').is_empty()) {
        Err(Unreadable::ErrorForId(id.into()))
    } else if id.contains(char::REPLACEMENT_CHARACTER) {
        Err(Unreadable::GarbledId(id.into()))
    } else {
        Ok(())
    }
}

/// `2.7441E+19` or `3E+15`, but not `3E15`, which may be hexadecimal.
fn is_rounded_number(id: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let Some((mantissa, exponent)) = id.split_once(['e', 'E']) else { return false };
    match mantissa.split_once(['.', ',']) {
        Some((whole, fraction)) => {
            is_digits(whole) && is_digits(fraction) && is_digits(exponent.trim_start_matches(['+', '-']))
        }
        None => is_digits(mantissa) && exponent.strip_prefix('+').is_some_and(is_digits),
    }
}

#[cfg(test)]
mod tests {
    use proof_manifest_dsl::contract::{EventId, RegisterId};

    use super::*;

    #[test]
    fn an_id_that_an_old_opening_holds_keeps_its_spelling() {
        let source = "contract a party p id Ref register seen: Ref event e(ref: Ref) { append ref to seen }";
        let contract = proof_manifest_dsl::compile(source, 1).unwrap();
        let (mut start, held) = (State::first(&contract), "A\u{30a}-1 ");
        for id in [held, "2.7441E+19"] {
            start.append(RegisterId(0), Value::Id(id.into()));
        }
        let settled = |id: &str| {
            let mut call =
                Call { event: EventId(0), sender: 0, arguments: vec![Value::Id(id.into())], repeat: 1 };
            IdSpellings::new(&contract, &start).settle(&mut call).map(|()| call.arguments)
        };
        assert_eq!(settled("Å-1"), Ok(vec![Value::Id(held.into())]));
        assert!(settled("Å\u{2011}1").unwrap_err().to_string().contains("looks like the earlier"));
        assert!(settled("2.7441E+19").unwrap_err().to_string().contains("rounded"));
    }
}
