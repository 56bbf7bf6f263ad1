//! An OpenDocument spreadsheet.

use std::io::Cursor;

use calamine::{Data, Ods, Reader};
use foldhash::HashMap;
use proof_manifest_seal::limits::{CELLS, UNPACKED_BYTES};
use quick_xml::events::{BytesStart, Event};

use super::grid::{Grid, Shown, chosen};
use crate::error::{Excess, Unreadable};
use crate::row::Row;

/// What `calamine` does not tell of a sheet.
#[derive(Default)]
struct Survey {
    /// The height and width, up to the last cell that holds anything.
    size: (usize, usize),
    shown: HashMap<(u32, u32), Shown>,
}

pub fn rows(bytes: &[u8], content: Vec<u8>, sheet: Option<&str>) -> Result<Vec<Row>, Unreadable> {
    let surveys = Surveyor::default().survey(&content)?;
    drop(content);
    let mut book = Ods::new(Cursor::new(bytes)).map_err(Unreadable::no_workbook)?;
    let names = book.sheet_names();
    if names.len() != surveys.len() || (1..names.len()).any(|later| names[..later].contains(&names[later])) {
        return Err(Unreadable::no_workbook("its sheets cannot be told apart"));
    }
    let position = chosen(&names, sheet, |position| Ok(surveys[position].size.0 > 0))?;
    let cells = book.worksheet_range(&names[position]).map_err(Unreadable::no_workbook)?;
    let formulas = book.worksheet_formula(&names[position]).map_err(Unreadable::no_workbook)?;
    let (Survey { size: (height, width), shown }, mut grid) = (&surveys[position], Grid::default());
    for at in (0..*height as u32).flat_map(|row| (0..*width as u32).map(move |column| (row, column))) {
        match cells.get_value(at).unwrap_or(&Data::Empty) {
            Data::Empty
                if formulas.get_value(at).is_some_and(|formula| !formula.is_empty())
                    && !shown.contains_key(&at) =>
            {
                grid.add_uncomputed(at)?
            }
            data => grid.add(at, data, shown.get(&at).unwrap_or(&Shown::Plain))?,
        }
    }
    Ok(grid.rows)
}

/// One attribute can repeat a cell a million times, so the sheets are measured before they are loaded.
#[derive(Default)]
struct Surveyor {
    sheets: Vec<Survey>,
    /// Of the sheets before the last.
    cells: usize,
    bytes: usize,
    row: usize,
    row_repeats: usize,
    column: usize,
}

/// What stands between a cell's tags.
#[derive(Default)]
struct Inside {
    bytes: usize,
    paragraphs: usize,
    has_text: bool,
}

const MOST_SHEETS: usize = 1_000;

impl Surveyor {
    fn survey(mut self, content: &[u8]) -> Result<Vec<Survey>, Unreadable> {
        let (mut xml, mut tags) = (quick_xml::Reader::from_reader(content), 0);
        xml.config_mut().expand_empty_elements = true;
        loop {
            let tag = match xml.read_event().map_err(Unreadable::no_workbook)? {
                Event::Eof => return Ok(self.sheets),
                Event::Start(tag) => tag,
                _ => continue,
            };
            tags += 1;
            match tag.name().as_ref() {
                _ if tags > CELLS => return Err(Excess::Cells.into()),
                "table:table" if self.sheets.len() == MOST_SHEETS => {
                    return Err(Excess::Parts(MOST_SHEETS).into());
                }
                "table:table" => {
                    self.cells += self.sheets.last().map_or(0, |sheet| sheet.size.0 * sheet.size.1);
                    (self.row, self.row_repeats) = (0, 0);
                    self.sheets.push(Survey::default());
                }
                "table:table-row" => {
                    self.row = self.row.saturating_add(self.row_repeats);
                    (self.row_repeats, self.column) = (count(&tag, "table:number-rows-repeated")?, 0);
                }
                "table:table-cell" | "table:covered-table-cell" => self.cell(&tag, &inside(&mut xml)?)?,
                _ => {}
            }
        }
    }

    fn cell(&mut self, tag: &BytesStart, inside: &Inside) -> Result<(), Unreadable> {
        let (first, repeats) = (self.column, count(tag, "table:number-columns-repeated")?);
        self.column = first.saturating_add(repeats);
        let has_content = tag.contains("value") || tag.contains("formula");
        let Some(sheet) = self.sheets.last_mut().filter(|_| has_content) else { return Ok(()) };
        sheet.size = (self.row.saturating_add(self.row_repeats), sheet.size.1.max(self.column));
        let copies = repeats.saturating_mul(self.row_repeats);
        self.bytes = self.bytes.saturating_add(copies.saturating_mul(tag.len() + inside.bytes));
        if sheet.size.0.saturating_mul(sheet.size.1).saturating_add(self.cells) > CELLS {
            return Err(Excess::Cells.into());
        }
        if self.bytes > UNPACKED_BYTES {
            return Err(Excess::Unpacked.into());
        }
        let shown = match attribute(tag, "office:value-type").as_deref() {
            Some("percentage") => Shown::Percentage,
            Some("currency") => {
                attribute(tag, "office:currency").map_or(Shown::Plain, |code| Shown::Currency(code.into()))
            }
            // A formula that gives an empty text has no type, and an empty paragraph.
            None if inside.paragraphs > 0 && !inside.has_text => Shown::Plain,
            _ => return Ok(()),
        };
        for row in self.row..sheet.size.0 {
            sheet
                .shown
                .extend((first..self.column).map(|column| ((row as u32, column as u32), shown.clone())));
        }
        Ok(())
    }
}

fn inside(xml: &mut quick_xml::Reader<&[u8]>) -> Result<Inside, Unreadable> {
    let (mut inside, mut depth) = (Inside::default(), 1);
    while depth > 0 {
        let bytes = match xml.read_event().map_err(Unreadable::no_workbook)? {
            Event::Start(tag) => {
                depth += 1;
                inside.paragraphs += usize::from(tag.name().as_ref() == "text:p");
                if tag.name().as_ref().ends_with("table-cell") {
                    return Err(Unreadable::no_workbook("a cell holds a table"));
                }
                count(&tag, "text:c")?
            }
            Event::End(_) => {
                depth -= 1;
                0
            }
            Event::Eof => return Err(Unreadable::no_workbook("it is cut short")),
            Event::Text(text) => {
                inside.has_text |= !text.trim().is_empty();
                text.len()
            }
            _ => 4,
        };
        inside.bytes = inside.bytes.saturating_add(bytes).min(UNPACKED_BYTES + 1);
    }
    Ok(inside)
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.contains(name).then(|| tag.try_get_attribute(name).ok())???.value.into())
}

fn count(tag: &BytesStart, name: &str) -> Result<usize, Unreadable> {
    if !tag.contains(name) {
        return Ok(1);
    }
    let count = attribute(tag, name).and_then(|text| text.parse().ok()).filter(|count| *count > 0);
    count.ok_or_else(|| Unreadable::no_workbook(format!("`{name}` is no count")))
}
