//! A sheet through a mapping: each row is skipped, or is an event or a part of one.

use std::collections::VecDeque;

use foldhash::HashMap;
use proof_manifest_dsl::contract::Contract;

use super::apply::{Mapper, Record};
use super::file::{Mapping, Rule};
use crate::dates::DayAndTime;
use crate::error::{LogFault, Unreadable};
use crate::header::{Header, Rows};
use crate::names::folded;
use crate::row::{Kind, Row};
use crate::values::{Values, sound};
use crate::written::WrittenLine;

impl Mapping {
    fn rules_for_sheets(&self) -> impl Iterator<Item = &Rule> {
        self.events.iter().filter(|rule| !rule.is_for_invoices())
    }

    fn date_of<'m>(&'m self, rule: &'m Rule) -> Option<&'m str> {
        rule.date.as_deref().or(self.date.as_deref())
    }

    /// For each rule, all the columns that it needs.
    fn needs(&self) -> impl Iterator<Item = Vec<&str>> {
        self.rules_for_sheets().map(|rule| {
            rule.columns()
                .into_iter()
                .chain(rule.when.keys().map(String::as_str))
                .chain(self.date_of(rule))
                .collect()
        })
    }

    pub(crate) fn is_header(&self, row: &Row) -> bool {
        let columns = Columns::of(row);
        self.needs().any(|needed| !needed.is_empty() && needed.iter().all(|name| columns.has(name)))
    }

    /// The columns that the likeliest header lacks, for the rule that it comes closest to. `None` without such rules.
    pub(crate) fn lacking(&self, rows: &[Row]) -> Option<Vec<String>> {
        let tops = Vec::from_iter(rows.iter().map(Columns::of));
        let each = self.needs().flat_map(|needed| {
            tops.iter().map(move |columns| needed.iter().partition::<Vec<&str>, _>(|name| columns.has(name)))
        });
        let (_, lacking) =
            each.min_by_key(|(found, lacking)| (std::cmp::Reverse(found.len()), lacking.len()))?;
        Some(lacking.into_iter().map(String::from).collect())
    }
}

/// The positions of each folded header.
struct Columns(HashMap<String, Vec<usize>>);

impl Columns {
    fn of(header: &Row) -> Self {
        let mut columns = HashMap::<String, Vec<usize>>::default();
        header
            .texts()
            .enumerate()
            .for_each(|(position, name)| columns.entry(folded(name)).or_default().push(position));
        Self(columns)
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(&folded(name))
    }

    fn position(&self, name: &str) -> Result<usize, Unreadable> {
        match self.0.get(&folded(name)).map(Vec::as_slice) {
            Some([position]) => Ok(*position),
            Some(_) => Err(Unreadable::RepeatedColumn(name.into())),
            None => Err(Unreadable::NoColumn(vec![name.into()])),
        }
    }
}

/// The rows of one event.
struct Group<'r> {
    columns: &'r Columns,
    rows: &'r [Row],
}

impl Record for Group<'_> {
    fn line(&self) -> u64 {
        self.rows.first().map_or(0, |row| row.number)
    }

    fn cell(&self, column: &str) -> Result<(String, Kind), Unreadable> {
        let position = self.columns.position(column)?;
        let mut cells = self.rows.iter().map(|row| row.cell(position)).filter(|cell| !cell.is_empty());
        let Some(first) = cells.next() else { return Ok((String::new(), Kind::Typed)) };
        match cells.find(|other| other.text != first.text) {
            Some(other) => Err(Unreadable::TwoValues {
                name: column.into(),
                texts: [first.text.into(), other.text.into()],
            }),
            None => Ok((first.text.into(), first.kind.clone())),
        }
    }

    fn items(&self, _: Option<&str>) -> Result<Vec<Self>, Unreadable> {
        Ok(self.rows.chunks(1).map(|rows| Self { rows, ..*self }).collect())
    }
}

struct Pending<'c> {
    rule: &'c Rule,
    moment: Option<DayAndTime>,
    rows: Vec<Row>,
}

pub struct MappedSheet<'c, 'r> {
    mapping: &'c Mapping,
    values: Values<'c>,
    rows: Rows<'r>,
    header: Header,
    columns: Columns,
    /// In the order of the mapping, without those that are for another file.
    rules: Vec<&'c Rule>,
    ready: VecDeque<Pending<'c>>,
    /// The first row of the next day.
    ahead: Option<Pending<'c>>,
}

impl<'c, 'r> MappedSheet<'c, 'r> {
    pub fn new(
        titles: &[(u64, String)],
        header: Header,
        rows: Rows<'r>,
        values: Values<'c>,
        mapping: &'c Mapping,
    ) -> Result<Self, LogFault> {
        let columns = Columns::of(&header.row);
        // A rule with only some of its columns is kept, so that a slip in a name is an error and no row falls to a later rule.
        let rules = mapping.rules_for_sheets().filter(|rule| {
            (!rule.when.is_empty() && rule.when.keys().all(|name| columns.has(name)))
                || rule.columns().iter().all(|name| columns.has(name))
        });
        let mut sheet = Self {
            mapping,
            values,
            rows,
            header,
            rules: rules.collect(),
            columns,
            ready: VecDeque::new(),
            ahead: None,
        };
        for (number, text) in titles {
            let title = sheet.matched(Row::of_line(*number, text, sheet.header.delimiter.unwrap_or('\t')));
            if title.ok().flatten().is_some_and(|title| {
                title.moment.is_some() || sheet.line(&title).is_ok_and(|_| !title.rule.args.is_empty())
            }) {
                return Err(LogFault::at(
                    *number,
                    Unreadable::AboveHeader { header: sheet.header.row.number },
                ));
            }
        }
        Ok(sheet)
    }

    pub fn turn_to(&mut self, contract: &'c Contract) {
        self.values.turn_to(contract);
    }

    /// Reads up to the next event, or where rows are grouped, to the end of its day. Says whether there is one.
    pub fn fill(&mut self) -> Result<bool, LogFault> {
        if !self.ready.is_empty() {
            return Ok(true);
        }
        let (is_grouped, mut groups) =
            (self.rules.iter().any(|rule| rule.group.is_some()), HashMap::default());
        let day = |pending: &Pending| pending.moment.map(|moment| moment.day);
        while let Some(mut next) = self.next_match()? {
            if self.ready.front().is_some_and(|first| day(first) != day(&next)) {
                self.ahead = Some(next);
                break;
            }
            let name = next.rule.group.as_ref().map(|column| {
                let (cell, at) = (
                    self.columns.position(column).map(|position| next.rows[0].cell(position)),
                    next.rows[0].number,
                );
                let name = cell.and_then(sound).and_then(|name| {
                    Some(name).filter(|name| !name.is_empty()).ok_or(Unreadable::EmptyCell(column.clone()))
                });
                name.map(|name| (std::ptr::from_ref(next.rule), name.to_owned()))
                    .map_err(|cause| LogFault::at(at, cause))
            });
            let position = name.transpose()?.map(|name| *groups.entry(name).or_insert(self.ready.len()));
            match position.and_then(|position| self.ready.get_mut(position)) {
                Some(earlier) => earlier.rows.append(&mut next.rows),
                None => self.ready.push_back(next),
            }
            if !is_grouped {
                break;
            }
        }
        Ok(!self.ready.is_empty())
    }

    pub fn next_moment(&self) -> Option<DayAndTime> {
        self.ready.front()?.moment
    }

    pub fn take(&mut self) -> Result<Option<WrittenLine>, LogFault> {
        self.fill()?;
        self.ready.pop_front().map(|pending| self.line(&pending)).transpose()
    }

    fn line(&mut self, pending: &Pending) -> Result<WrittenLine, LogFault> {
        let mut mapper = Mapper { mapping: self.mapping, values: &mut self.values };
        mapper.line(
            pending.rule,
            self.mapping.date_of(pending.rule),
            &Group { columns: &self.columns, rows: &pending.rows },
        )
    }

    fn next_match(&mut self) -> Result<Option<Pending<'c>>, LogFault> {
        while self.ahead.is_none() {
            let Some(row) = self.rows.next()? else { break };
            let number = row.number;
            self.ahead = self
                .refuse_damage(&row)
                .and_then(|()| self.matched(row))
                .map_err(|cause| LogFault::at(number, cause))?;
        }
        Ok(self.ahead.take())
    }

    /// No column that the mapping ignores may hide a part of a number, or a row.
    fn refuse_damage(&self, row: &Row) -> Result<(), Unreadable> {
        let (width, Some(delimiter)) = (self.header.row.len(), self.header.delimiter) else { return Ok(()) };
        if row.further_lines().any(|line| width > 2 && line.matches(delimiter).count() + 1 >= width) {
            return Err(Unreadable::RowsInACell);
        }
        let texts = Vec::from_iter(row.texts());
        let is_cut = |pair: &&[&str]| {
            pair[0].ends_with(|last: char| last.is_ascii_digit())
                && pair[1].starts_with(|first: char| first.is_ascii_digit())
        };
        match (texts.iter().skip(width).find(|text| !text.is_empty()), texts.windows(2).rfind(is_cut)) {
            (Some(text), _) => Err(Unreadable::WithoutHeader((*text).into())),
            (_, Some(pair)) if delimiter == ',' && row.len() > width => {
                Err(Unreadable::CutNumber(pair.join(",")))
            }
            _ => Ok(()),
        }
    }

    /// `None` if the row is blank or skipped.
    fn matched(&mut self, row: Row) -> Result<Option<Pending<'c>>, Unreadable> {
        let rows = vec![row];
        let record = Group { columns: &self.columns, rows: &rows };
        let skips = self
            .mapping
            .skip
            .iter()
            .filter(|conditions| conditions.keys().all(|name| self.columns.has(name)));
        if rows[0].is_blank()
            || first_that_holds(skips, |conditions| self.mapping.holds(conditions, &record))?.is_some()
        {
            return Ok(None);
        }
        let Some(rule) =
            first_that_holds(self.rules.iter().copied(), |rule| self.mapping.holds(&rule.when, &record))?
        else {
            let tested =
                std::collections::BTreeSet::from_iter(self.rules.iter().flat_map(|rule| rule.when.keys()));
            let cells = tested.into_iter().map(|column| {
                format!("`{}` in `{column}`", record.cell(column).map(|(text, _)| text).unwrap_or_default())
            });
            return Err(Unreadable::NoRule(format!(
                "a row with {}",
                proof_manifest_dsl::text::listed(cells)
            )));
        };
        let date = self.mapping.date_of(rule).and_then(|column| self.columns.position(column).ok());
        Ok(Some(Pending {
            rule,
            moment: date.and_then(|column| self.values.moment(rows[0].cell(column)).ok()),
            rows,
        }))
    }
}

fn first_that_holds<T: Copy>(
    all: impl Iterator<Item = T>,
    holds: impl Fn(T) -> Result<bool, Unreadable>,
) -> Result<Option<T>, Unreadable> {
    all.map(|each| Ok(holds(each)?.then_some(each))).find_map(Result::transpose).transpose()
}
