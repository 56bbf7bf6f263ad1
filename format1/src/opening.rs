//! The state that an amendment takes over in mid-life.
//!
//! State goes from one version to the next by name, through the very form that is sealed.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Contract, JoinId, Place, PlaceId, PlaceKind, RegisterId, Type};
use proof_manifest_dsl::interpret::{Cell, Machine, Outcome, State};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind};
use crate::log::{self, LogFormat, spelling};
use crate::text::sha256;
use proof_manifest_dsl::trace::Line;
use proof_manifest_seal::limits::OPENING_DIGITS;

#[derive(Debug)]
pub struct Opening {
    pub state: State,
    pub log_sha256: String,
    /// Whether the steps due up to the state's date have run. They have not if the new term starts later.
    pub is_dated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SealedOpening {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    pub log_sha256: String,
    pub entries: Vec<Entry>,
    pub registers: Vec<Set>,
    pub joins: Vec<Set>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub value: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inflow: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outflow: Option<String>,
}

/// A register's members, or the events that a join remembers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub name: String,
    pub members: Vec<String>,
}

/// The SHA-256 that an opening records of its log. A BOM and CRLF line ends do not change it.
fn log_sha256(log: &[u8]) -> String {
    let log = log.strip_prefix("\u{feff}".as_bytes()).unwrap_or(log);
    let kept = (0..log.len()).filter(|position| !log[*position..].starts_with(b"\r\n"));
    sha256(kept.map(|position| log[position]).collect::<Vec<u8>>())
}

impl Opening {
    /// Where `log` leaves the contract `old`, which runs from `start`, as `new` takes that over.
    pub fn after(
        old: &Contract,
        start: State,
        new: &Contract,
        log: &[u8],
        format: &LogFormat,
    ) -> Result<Self, Error> {
        let mut machine = Machine::new(old, start);
        let stop_if_halted = |line: u64, outcome: Outcome| match outcome {
            Outcome::Halted(halt) => Err(ErrorKind::Limit.because(format!("line {line}: {halt}"))),
            _ => Ok(()),
        };
        log::read(old, log, format, |number, line| stop_if_halted(number, machine.run(&line, &mut ())))?;
        stop_if_halted(0, machine.run(&Line { date: machine.state().now(), call: None }, &mut ()))?;
        let state = SealedOpening::of(old, machine.state(), log_sha256(log));
        let opening = state.carried_over(old, new).and_then(|sealed| Self::read(new, &sealed));
        opening.map_err(|cause| ErrorKind::Amendment.because(format!("the state cannot carry over: {cause}")))
    }

    pub(crate) fn sealed(&self, contract: &Contract) -> SealedOpening {
        let sealed = SealedOpening::of(contract, &self.state, self.log_sha256.clone());
        SealedOpening { date: sealed.date.filter(|_| self.is_dated), ..sealed }
    }

    /// What `sealed` leaves out starts as declared. Each value must be one that its place can hold.
    pub(crate) fn read(contract: &Contract, sealed: &SealedOpening) -> Result<Self, String> {
        let mut state = State::first(contract);
        if let Some(date) = &sealed.date {
            let day = spelling::iso_date(date)?;
            match contract.term {
                Some(term) if term.first <= day && term.last.is_none_or(|last| day <= last) => {
                    state.open_on(contract, day)
                }
                _ => return Err(format!("its date, {date}, lies outside the term")),
            }
        }
        let places = positions(contract.places.iter().map(|place| &place.heading.name));
        for entry in &sealed.entries {
            let id = PlaceId(position(&places, &entry.name)?);
            let (key, cell) = read_entry(contract, &contract[id], entry)
                .map_err(|cause| format!("`{}`: {cause}", entry.name))?;
            state.put(id, key.as_ref(), cell);
        }
        let registers = positions(contract.registers.iter().map(|register| &register.heading.name));
        for Set { name, members } in &sealed.registers {
            let id = RegisterId(position(&registers, name)?);
            for member in members {
                let value = spelling::value(contract, member, &contract[id].members.ty(), 0);
                state.append(id, value.map_err(|cause| format!("`{name}`: {cause}"))?);
            }
        }
        let joins = positions(contract.joins.iter().map(|join| &join.heading.name));
        for Set { name, members } in &sealed.joins {
            let id = JoinId(position(&joins, name)?);
            let events = positions(contract[id].events.iter().map(|event| &contract[*event].heading.name));
            for member in members {
                state.remember(id, position(&events, member)?);
            }
            if (0..events.len()).filter(|each| state.remembers(id, *each)).count() >= contract[id].needed {
                return Err(format!("the join `{name}` would start with all the events that it needs"));
            }
        }
        Ok(Self { state, log_sha256: sealed.log_sha256.clone(), is_dated: sealed.date.is_some() })
    }
}

impl SealedOpening {
    pub fn of(contract: &Contract, state: &State, log_sha256: String) -> Self {
        let entries = (0..).map(PlaceId).zip(&contract.places).flat_map(|(id, place)| {
            state.keys(id).into_iter().map(move |key| {
                let cell = state.cell(id, key.as_ref());
                let total = |total: &Number| {
                    place
                        .holds_value()
                        .then(|| show::logged_value(contract, &Value::Number(total.clone()), &place.ty))
                };
                Entry {
                    name: place.heading.name.clone(),
                    key: key
                        .as_ref()
                        .zip(place.key)
                        .map(|(key, domain)| show::logged_value(contract, key, &domain.ty())),
                    value: show::logged_value(contract, &cell.value, &place.ty),
                    inflow: total(&cell.inflow),
                    outflow: total(&cell.outflow),
                }
            })
        });
        let registers = (0..).map(RegisterId).zip(&contract.registers).map(|(id, register)| {
            let members = state.members(id).into_iter();
            let members = members.map(|member| show::logged_value(contract, &member, &register.members.ty()));
            Set { name: register.heading.name.clone(), members: members.collect() }
        });
        let joins = (0..).map(JoinId).zip(&contract.joins).map(|(id, join)| {
            let remembered =
                join.events.iter().enumerate().filter(|(position, _)| state.remembers(id, *position));
            let members = remembered.map(|(_, event)| contract[*event].heading.name.clone());
            Set { name: join.heading.name.clone(), members: members.collect() }
        });
        let date = state.now().map(show::date);
        Self {
            date,
            log_sha256,
            entries: entries.collect(),
            registers: registers.collect(),
            joins: joins.collect(),
        }
    }

    /// The part of a state of `old` that `new` has names for.
    pub fn carried_over(mut self, old: &Contract, new: &Contract) -> Result<Self, String> {
        let day = self.date.as_deref().map(spelling::iso_date).transpose()?;
        self.date = self.date.filter(|_| new.term.zip(day).is_some_and(|(term, day)| term.first <= day));

        let (old_places, new_places) = (places_by_name(old), places_by_name(new));
        for (name, before) in &old_places {
            if let Some((was, is)) = new_places
                .get(name)
                .map(|after| (shape(old, before), shape(new, after)))
                .filter(|(was, is)| was != is)
            {
                return Err(format!(
                    "`{name}` was {was} and is now {is}; a balance cannot change its kind or unit"
                ));
            }
        }
        let mut kept = Vec::new();
        for entry in self.entries {
            let has_key = |place: &Place| match place.key.zip(entry.key.as_ref()) {
                Some((domain, key)) => spelling::value(new, key, &domain.ty(), 0).is_ok(),
                None => true,
            };
            if new_places.get(&*entry.name).is_some_and(|place| has_key(place)) {
                kept.push(entry);
            } else if old_places
                .get(&*entry.name)
                .is_some_and(|place| matches!(place.kind, PlaceKind::Pool { .. }))
                && entry.value.contains(|digit| ('1'..='9').contains(&digit))
            {
                let key = entry.key.map(|key| format!("[{key}]")).unwrap_or_default();
                return Err(format!(
                    "the pool `{}{key}` is dropped, but it holds {}",
                    entry.name, entry.value
                ));
            }
        }
        self.entries = kept;

        let members_of = |contract: &Contract, name: &str| {
            let register = contract.registers.iter().find(|register| register.heading.name == name)?;
            Some(show::type_name(contract, &register.members.ty()))
        };
        self.registers.retain(|set| members_of(new, &set.name).is_some());
        if let Some(set) =
            self.registers.iter().find(|set| members_of(old, &set.name) != members_of(new, &set.name))
        {
            return Err(format!("the register `{}` now holds another kind of member", set.name));
        }
        self.joins.retain_mut(|set| {
            let Some(join) = new.joins.iter().find(|join| join.heading.name == set.name) else {
                return false;
            };
            set.members.retain(|member| join.events.iter().any(|event| new[*event].heading.name == *member));
            true
        });
        Ok(self)
    }
}

fn places_by_name(contract: &Contract) -> BTreeMap<&str, &Place> {
    contract.places.iter().map(|place| (place.heading.name.as_str(), place)).collect()
}

/// `a pool of SEK for each Lot`.
pub fn shape(contract: &Contract, place: &Place) -> String {
    let kind = match place.kind {
        PlaceKind::Account => "an account",
        PlaceKind::Pool { .. } => "a pool",
        PlaceKind::Bucket { .. } => "a bucket",
        PlaceKind::Variable => "a variable",
    };
    let key = place.key.map(|domain| format!(" for each {}", show::type_name(contract, &domain.ty())));
    format!("{kind} of {}{}", show::type_name(contract, &place.ty), key.unwrap_or_default())
}

fn positions<'c>(names: impl Iterator<Item = &'c String>) -> BTreeMap<&'c str, usize> {
    names.map(String::as_str).zip(0..).collect()
}

fn position(positions: &BTreeMap<&str, usize>, name: &str) -> Result<usize, String> {
    positions.get(name).copied().ok_or_else(|| format!("`{name}` is not declared"))
}

fn read_entry(contract: &Contract, place: &Place, entry: &Entry) -> Result<(Option<Value>, Cell), String> {
    let key = match (place.key, &entry.key) {
        (Some(domain), Some(key)) => Some(spelling::value(contract, key, &domain.ty(), 0)?),
        (None, None) => None,
        _ => return Err("its key does not fit its declaration".into()),
    };
    let read = |text: &str| match (spelling::value(contract, text, &place.ty, OPENING_DIGITS)?, &place.ty) {
        (Value::Number(number), Type::Number(numeric)) if !(&number / &numeric.step).is_int() => {
            Err(format!("{text} is finer than its unit's step"))
        }
        (value, _) => Ok(value),
    };
    let total = |text: &Option<String>| match text
        .as_deref()
        .filter(|_| place.holds_value())
        .map(read)
        .transpose()?
    {
        Some(Value::Number(total)) if total >= Number::ZERO => Ok(total),
        Some(_) => Err("a gross total cannot be negative".to_owned()),
        None => Ok(Number::ZERO),
    };
    let cell =
        Cell { value: read(&entry.value)?, inflow: total(&entry.inflow)?, outflow: total(&entry.outflow)? };
    if let (Value::Number(number), Type::Number(numeric)) = (&cell.value, &place.ty) {
        let high = if let PlaceKind::Bucket { capacity, .. } = &place.kind {
            Some(capacity.at(None))
        } else {
            numeric.high.as_ref()
        };
        if numeric.low.as_ref().is_some_and(|low| number < low) || high.is_some_and(|high| number > high) {
            return Err(format!("it holds {}, which is outside what it is declared to hold", entry.value));
        }
    }
    Ok((key, cell))
}
