//! The state that an amendment starts from, and how a manifest states it.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, Domain, JoinId, Place, PlaceId, PlaceKind, RegisterId, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Cell, Machine, Misstep, State};
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::{show, tokens_of};
use serde::{Deserialize, Serialize};

use crate::error::BadOpening;
use crate::limits::OPENING_DIGITS;
use crate::spelling;

#[derive(Clone, Debug)]
pub struct Opening {
    /// What the version before handed over.
    pub carried: Moment,
    /// What the opening step leaves. Everything is proven from here.
    pub state: State,
    /// How many rows it has of each kind of id.
    pub rows: Vec<usize>,
    pub log: LogRecord,
    /// The obligations to reach something that the version before had too. They need not hold any longer.
    pub may_lapse: BTreeSet<String>,
}

/// What an opening says of the log that it was computed from.
#[derive(Clone, Debug, Default)]
pub struct LogRecord {
    pub sha256: String,
    pub refused_lines: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SealedOpening {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    pub log_sha256: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused_lines: Option<usize>,
    pub entries: Vec<SealedEntry>,
    pub registers: Vec<SealedSet>,
    pub joins: Vec<SealedSet>,
    /// The entries and registers that the opening step changes, as it leaves them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entries_after_step: Vec<SealedEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub registers_after_step: Vec<SealedSet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SealedEntry {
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
pub struct SealedSet {
    pub name: String,
    pub members: Vec<String>,
}

impl Opening {
    /// Takes the opening step. Each value that it leaves must be one that its place can hold.
    pub fn new(contract: &Contract, carried: Moment, log: LogRecord) -> Result<Self, BadOpening> {
        let state = match contract.opening_step {
            Some(_) => Machine::new(contract, carried.state.clone())
                .opened()
                .map_err(|why| misstep(contract, why))?,
            None => carried.state.clone(),
        };
        for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
            for key in state.keys(id) {
                check_cell(contract, place, key.as_ref(), state.cell(id, key.as_ref()))
                    .map_err(|cause| cause.of(&place.heading.name))?;
            }
        }
        for (id, register) in (0..).map(RegisterId).zip(&contract.registers) {
            if register.holds_one && state.count(id) > 1 {
                return Err(BadOpening::TwoIds.of(&register.heading.name));
            }
        }
        for (id, join) in (0..).map(JoinId).zip(&contract.joins) {
            if (0..join.events.len()).filter(|each| state.remembers(id, *each)).count() >= join.needed {
                return Err(BadOpening::FullJoin { join: join.heading.name.clone() });
            }
        }
        Ok(Self { state, log, ..Self::at(contract, carried) })
    }

    /// A moment in the life of a contract that has taken its opening step already.
    pub fn at(contract: &Contract, moment: Moment) -> Self {
        let (log, may_lapse) = Default::default();
        Self {
            rows: moment.state.rows(contract),
            state: moment.state.clone(),
            carried: moment,
            log,
            may_lapse,
        }
    }

    pub fn sealed(&self, contract: &Contract) -> SealedOpening {
        fn changed<T: PartialEq>(after: Vec<T>, before: &[T]) -> Vec<T> {
            after
                .into_iter()
                .zip(before)
                .filter(|(after, before)| after != *before)
                .map(|(after, _)| after)
                .collect()
        }
        let state = &self.carried.state;
        let joins = (0..).map(JoinId).zip(&contract.joins).map(|(id, join)| {
            let remembered =
                join.events.iter().enumerate().filter(|(position, _)| state.remembers(id, *position));
            let members = remembered.map(|(_, event)| contract[*event].heading.name.clone());
            SealedSet { name: join.heading.name.clone(), members: members.collect() }
        });
        let (entries, registers) = (entries_of(contract, state), registers_of(contract, state));
        // The step can name no id, so both states have the same keys.
        let after = contract.opening_step.as_ref().map(|_| &self.state);
        SealedOpening {
            date: self.carried.date().map(show::date),
            log_sha256: self.log.sha256.clone(),
            refused_lines: Some(self.log.refused_lines).filter(|lines| *lines > 0),
            entries_after_step: after
                .map_or_else(Vec::new, |after| changed(entries_of(contract, after), &entries)),
            registers_after_step: after
                .map_or_else(Vec::new, |after| changed(registers_of(contract, after), &registers)),
            entries,
            registers,
            joins: joins.collect(),
        }
    }

    /// What `sealed` leaves out starts as declared. Its rows are numbered afresh.
    pub fn read(contract: &Contract, sealed: &SealedOpening) -> Result<Self, BadOpening> {
        let mut state = State::first(contract);
        if let Some(date) = &sealed.date {
            let day = spelling::iso_date(date)?;
            match contract.term {
                Some(term) if term.first <= day && term.last.is_none_or(|last| day <= last) => {
                    state.open_on(contract, day)
                }
                _ => return Err(BadOpening::OutsideTerm(date.clone())),
            }
        }
        let places = positions(contract.places.iter().map(|place| &place.heading.name));
        for entry in &sealed.entries {
            let id = PlaceId(position(&places, &entry.name)?);
            let (key, cell) =
                read_entry(contract, &contract[id], entry).map_err(|cause| cause.of(&entry.name))?;
            state.put(id, key.as_ref(), cell);
        }
        let registers = positions(contract.registers.iter().map(|register| &register.heading.name));
        for SealedSet { name, members } in &sealed.registers {
            let id = RegisterId(position(&registers, name)?);
            for member in members {
                state.append(
                    id,
                    read_key(contract, member, contract[id].members).map_err(|cause| cause.of(name))?,
                );
            }
        }
        let joins = positions(contract.joins.iter().map(|join| &join.heading.name));
        for SealedSet { name, members } in &sealed.joins {
            let id = JoinId(position(&joins, name)?);
            let events = positions(contract[id].events.iter().map(|event| &contract[*event].heading.name));
            for member in members {
                state.remember(id, position(&events, member)?);
            }
        }
        let carried = Moment { state: rows::anonymise(contract, &state).0, is_dated: sealed.date.is_some() };
        let refused_lines = sealed.refused_lines.unwrap_or(0);
        Self::new(contract, carried, LogRecord { sha256: sealed.log_sha256.clone(), refused_lines })
    }
}

fn misstep(contract: &Contract, misstep: Misstep) -> BadOpening {
    match misstep {
        Misstep::Fault(site) => {
            BadOpening::StepFaults { statement: tokens_of(&contract.source, contract[site].span) }
        }
        Misstep::Breaks(Goal::Holds(promise)) => {
            BadOpening::StepBreaks { promise: contract[promise].heading.name.clone() }
        }
        Misstep::Breaks(_) => BadOpening::StepUnbalanced,
        Misstep::Halted(halt) => BadOpening::StepHalts(halt),
    }
}

fn entries_of(contract: &Contract, state: &State) -> Vec<SealedEntry> {
    let entries = (0..).map(PlaceId).zip(&contract.places).flat_map(|(id, place)| {
        state.keys(id).into_iter().map(move |key| {
            let (cell, text) = (state.cell(id, key.as_ref()), |value: &Value| {
                show::logged_value(contract, value, &place.ty)
            });
            let total = |total: &Number| place.holds_value().then(|| text(&Value::Number(total.clone())));
            SealedEntry {
                name: place.heading.name.clone(),
                key: key
                    .as_ref()
                    .zip(place.key)
                    .map(|(key, domain)| show::logged_value(contract, key, &domain.ty())),
                value: text(&cell.value),
                inflow: total(&cell.inflow),
                outflow: total(&cell.outflow),
            }
        })
    });
    entries.collect()
}

fn registers_of(contract: &Contract, state: &State) -> Vec<SealedSet> {
    let registers = (0..).map(RegisterId).zip(&contract.registers).map(|(id, register)| {
        let members = state.members(id).into_iter();
        let members = members.map(|member| show::logged_value(contract, &member, &register.members.ty()));
        SealedSet { name: register.heading.name.clone(), members: members.collect() }
    });
    registers.collect()
}

fn positions<'c>(names: impl Iterator<Item = &'c String>) -> BTreeMap<&'c str, usize> {
    names.map(String::as_str).zip(0..).collect()
}

fn position(positions: &BTreeMap<&str, usize>, name: &str) -> Result<usize, BadOpening> {
    positions.get(name).copied().ok_or_else(|| BadOpening::Undeclared(name.into()))
}

fn read_key(contract: &Contract, text: &str, domain: Domain) -> Result<Value, BadOpening> {
    let row = || text.strip_prefix("row ")?.parse().ok().map(Value::row);
    match domain {
        Domain::Id(_) => row().ok_or(BadOpening::IdForRow),
        Domain::Enum(_) => Ok(spelling::value(contract, text, &domain.ty(), 0)?),
    }
}

fn read_entry(
    contract: &Contract,
    place: &Place,
    entry: &SealedEntry,
) -> Result<(Option<Value>, Cell), BadOpening> {
    let key = match (place.key, &entry.key) {
        (Some(domain), Some(key)) => Some(read_key(contract, key, domain)?),
        (None, None) => None,
        _ => return Err(BadOpening::Key),
    };
    let read = |text: &str| spelling::stored(contract, text, &place.ty, OPENING_DIGITS);
    let total = |text: &Option<String>| match text
        .as_deref()
        .filter(|_| place.holds_value())
        .map(read)
        .transpose()?
    {
        Some(Value::Number(total)) if total >= Number::ZERO => Ok(total),
        Some(_) => Err(BadOpening::NegativeTotal),
        None => Ok(Number::ZERO),
    };
    Ok((
        key,
        Cell { value: read(&entry.value)?, inflow: total(&entry.inflow)?, outflow: total(&entry.outflow)? },
    ))
}

fn check_cell(
    contract: &Contract,
    place: &Place,
    key: Option<&Value>,
    cell: &Cell,
) -> Result<(), BadOpening> {
    let (Value::Number(number), Type::Number(numeric)) = (&cell.value, &place.ty) else { return Ok(()) };
    let text = |number| show::logged_number(contract, number, numeric.measure);
    if let Some(fine) =
        [number, &cell.inflow, &cell.outflow].into_iter().find(|each| !(*each / &numeric.step).is_int())
    {
        return Err(BadOpening::FinerThanStep { amount: text(fine) });
    }
    let high = match &place.kind {
        PlaceKind::Bucket { capacity, .. } => Some(capacity.at(key)),
        _ => numeric.high.as_ref(),
    };
    if numeric.low.as_ref().is_some_and(|low| number < low) || high.is_some_and(|high| number > high) {
        return Err(BadOpening::OutOfRange { amount: text(number) });
    }
    Ok(())
}
