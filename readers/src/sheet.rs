//! A sheet in the log's own columns: `date`, `event`, `by`, `repeat` and `refused`, and one for each parameter.

use proof_manifest_dsl::contract::{Contract, EventId, Field, Type};
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_seal::error::Misread;
use proof_manifest_seal::line as json;

use crate::dates::DayAndTime;
use crate::error::{LogFault, Unreadable};
use crate::header::{Header, Rows};
use crate::names::{folded, meant, truth};
use crate::row::{Cell, Row};
use crate::strays::DataRows;
use crate::values::Values;
use crate::written::WrittenLine;

const OWN_COLUMNS: [&str; 5] = ["date", "event", "by", "repeat", "refused"];

#[derive(PartialEq)]
enum Column {
    Own(&'static str),
    Parameter(String),
    Ignored,
    WithoutHeader,
}

pub struct Sheet<'c, 'r> {
    rows: Rows<'r>,
    header: Header,
    ignored: Vec<String>,
    columns: Vec<Column>,
    data_rows: DataRows,
    values: Values<'c>,
    /// The row that is next, if it has been read.
    head: Option<Row>,
}

/// A row's cells. Each is emptied as it is used.
struct Cells<'r>(Vec<Cell<'r>>);

impl<'r> Cells<'r> {
    fn take(&mut self, columns: &[Column], is_wanted: impl Fn(&Column) -> bool) -> Option<Cell<'r>> {
        let cell = self.0.get_mut(columns.iter().position(is_wanted)?)?;
        Some(std::mem::replace(cell, Cell::EMPTY)).filter(|cell| !cell.is_empty())
    }

    fn take_own(&mut self, columns: &[Column], name: &'static str) -> Option<Cell<'r>> {
        self.take(columns, |column| *column == Column::Own(name))
    }
}

pub fn is_header(row: &Row) -> bool {
    ["event", "by"].iter().all(|wanted| row.texts().any(|cell| folded(cell) == *wanted))
}

impl<'c, 'r> Sheet<'c, 'r> {
    pub fn new(
        titles: &[(u64, String)],
        header: Header,
        rows: Rows<'r>,
        values: Values<'c>,
        ignored: &[String],
    ) -> Result<Self, LogFault> {
        let data_rows = DataRows::new(values.contract, &header);
        data_rows.refuse_above(titles, &header.row)?;
        let columns = columns(values.contract, &header.row, ignored)?;
        Ok(Self { rows, header, ignored: ignored.into(), columns, data_rows, values, head: None })
    }

    pub fn turn_to(&mut self, contract: &'c Contract) -> Result<(), LogFault> {
        self.values.turn_to(contract);
        self.data_rows = DataRows::new(contract, &self.header);
        self.columns = columns(contract, &self.header.row, &self.ignored)?;
        Ok(())
    }

    /// Reads up to the next row that says something, and says whether there is one.
    pub fn fill(&mut self) -> Result<bool, LogFault> {
        while self.head.is_none() {
            let Some(row) = self.rows.next()? else { return Ok(false) };
            let is_sound = self.data_rows.refuse_inside(&row).and_then(|()| self.refuse_a_cut_number(&row));
            is_sound.map_err(|cause| LogFault::at(row.number, cause))?;
            let says_something = self.cells_of(&row).any(|cell| !cell.is_empty());
            self.head = says_something.then_some(row);
        }
        Ok(true)
    }

    pub fn next_moment(&mut self) -> Option<DayAndTime> {
        let column = self.columns.iter().position(|column| *column == Column::Own("date"))?;
        self.values.moment(self.head.as_ref()?.cell(column)).ok()
    }

    pub fn take(&mut self) -> Result<Option<WrittenLine>, LogFault> {
        self.fill()?;
        self.head
            .take()
            .map(|row| self.line(&row).map_err(|cause| LogFault::at(row.number, cause)))
            .transpose()
    }

    fn cells_of<'t>(&self, row: &'t Row) -> impl Iterator<Item = Cell<'t>> {
        let is_ignored = |position| self.columns.get(position) == Some(&Column::Ignored);
        row.cells()
            .enumerate()
            .map(move |(position, cell)| if is_ignored(position) { Cell::EMPTY } else { cell })
    }

    fn line(&mut self, row: &Row) -> Result<WrittenLine, Unreadable> {
        let mut cells = Cells(self.cells_of(row).collect());
        let moment =
            self.values.moment_of_line(cells.take_own(&self.columns, "date").unwrap_or(Cell::EMPTY))?;
        let expects_refusal = cells.take_own(&self.columns, "refused").map_or(Ok(false), |cell| {
            truth(cell.text)
                .ok_or_else(|| Unreadable::from(Misread::NoTruth(cell.text.into())).in_field("refused"))
        })?;
        let call = match cells.take_own(&self.columns, "event") {
            Some(event) => Some(self.call(event, cells)?),
            None if self.first_unused(&cells).is_some() => {
                return Err(Misread::Missing("event".into()).into());
            }
            None => None,
        };
        let line = Line { date: self.values.contract.term.and(moment).map(|moment| moment.day), call };
        Ok(WrittenLine { expects_refusal, ..WrittenLine::new(row.number, line, moment) })
    }

    /// `1,250.00` without quotes is two cells, and the second may fall into a column that nothing reads.
    fn refuse_a_cut_number(&self, row: &Row) -> Result<(), Unreadable> {
        if self.header.delimiter != Some(',') || row.len() <= self.columns.len() {
            return Ok(());
        }
        let cells = Vec::from_iter(row.texts());
        let is_digit = |each: char| each.is_ascii_digit();
        let cut = self.columns.windows(2).zip(cells.windows(2)).find(|(columns, cells)| {
            matches!(columns, [Column::Parameter(_), Column::Ignored])
                && cells[0].ends_with(is_digit)
                && cells[1].starts_with(is_digit)
        });
        cut.map_or(Ok(()), |(_, cells)| Err(Unreadable::CutNumber(cells.join(","))))
    }

    fn call(&mut self, event: Cell, mut cells: Cells) -> Result<Call, Unreadable> {
        let (contract, event) = (self.values.contract, self.values.event(event)?);
        let sender = cells.take_own(&self.columns, "by").ok_or_else(|| Misread::Missing("by".into()))?;
        let sender = self.values.party(sender)?;
        let repeat = cells.take_own(&self.columns, "repeat").map_or(Ok(1), |count| {
            json::repetitions(&self.values.plain_number(count, None)?).map_err(Unreadable::from)
        })?;
        let given: Vec<(&Field, Option<Cell>)> = (contract[event].parameters.iter())
            .map(|field| {
                let is_own =
                    |column: &Column| matches!(column, Column::Parameter(name) if *name == field.name);
                (field, cells.take(&self.columns, is_own))
            })
            .collect();
        self.refuse_unused(&cells, event)?;
        let arguments = given.into_iter().map(|(field, cell)| {
            let (front, name) = (if OWN_COLUMNS.contains(&&*field.name) { "args." } else { "" }, &field.name);
            let cell = cell.ok_or_else(|| Misread::Missing(format!("{front}{name}")))?;
            self.values.value(cell, &field.ty).map_err(|cause| cause.in_field(format!("{front}{name}")))
        });
        Ok(Call { event, sender, arguments: arguments.collect::<Result<_, _>>()?, repeat })
    }

    fn refuse_unused(&mut self, cells: &Cells, event: EventId) -> Result<(), Unreadable> {
        let Some(position) = self.first_unused(cells) else { return Ok(()) };
        let (cell, event) = (cells.0[position].text.into(), self.values.contract[event].heading.name.clone());
        Err(match self.columns.get(position) {
            Some(Column::Parameter(name)) => Unreadable::UnusedColumn { event, column: name.clone(), cell },
            _ => Unreadable::WithoutHeader(cell),
        })
    }

    /// The first cell that is left and says something. A zero or an unticked box of another event does not.
    fn first_unused(&mut self, cells: &Cells) -> Option<usize> {
        (0..cells.0.len()).filter(|position| !cells.0[*position].is_empty()).find(|position| {
            let (cell, Some(Column::Parameter(name))) =
                (cells.0[*position].text, self.columns.get(*position))
            else {
                return true;
            };
            let says_nothing = self.values.numbers.is_zero(cell, None)
                || parameters(self.values.contract).filter(|field| field.name == *name).any(|field| {
                    match &field.ty {
                        Type::Number(numeric) => self.values.numbers.is_zero(cell, Some(numeric)),
                        Type::Bool => truth(cell) == Some(false),
                        _ => false,
                    }
                });
            !says_nothing
        })
    }
}

fn parameters(contract: &Contract) -> impl Iterator<Item = &Field> + Clone {
    contract.events.iter().flat_map(|event| &event.parameters)
}

fn columns(contract: &Contract, header: &Row, ignored: &[String]) -> Result<Vec<Column>, LogFault> {
    let names = parameters(contract).map(|parameter| parameter.name.as_str());
    // Logs gave such a parameter this column before they could expect a refusal.
    let refused_is_a_parameter = names.clone().any(|name| folded(name) == "refused")
        && !header.texts().any(|cell| folded(cell) == "args.refused");
    let mut columns = Vec::new();
    for cell in header.texts() {
        let simple = folded(cell);
        let own = OWN_COLUMNS
            .into_iter()
            .find(|own| *own == simple && !(*own == "refused" && refused_is_a_parameter));
        let name =
            cell.split_once('.').filter(|(front, _)| folded(front) == "args").map_or(cell, |(_, name)| name);
        let column = match own {
            _ if ignored.iter().any(|ignored| folded(ignored) == simple) => Column::Ignored,
            _ if simple.is_empty() => Column::WithoutHeader,
            Some(own) => Column::Own(own),
            None => Column::Parameter(meant(name, names.clone()).into()),
        };
        if matches!(column, Column::Own(_) | Column::Parameter(_)) && columns.contains(&column) {
            return Err(LogFault::at(header.number, Unreadable::RepeatedColumn(cell.into())));
        }
        columns.push(column);
    }
    Ok(columns)
}
