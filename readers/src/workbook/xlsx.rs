//! An Excel workbook.

use std::io::Cursor;

use calamine::{DataRef, NumberFormat, Reader, SheetType, Xlsx};
use foldhash::HashSet;
use proof_manifest_seal::limits::CELLS;
use quick_xml::events::Event;

use super::archive::Archive;
use super::grid::{Grid, Shown, chosen};
use crate::error::{Excess, Unreadable};
use crate::row::Row;

/// Excel's own limit is half of it.
const MOST_STYLES: usize = 130_000;
const MOST_STYLE_BYTES: usize = 2_048;
const MOST_SHEETS: usize = 1_000;
/// The formats below it follow the locale of whoever opens the file.
const FIRST_OWN_FORMAT: u32 = 164;

type Book<'b> = Xlsx<Cursor<&'b [u8]>>;

pub fn rows(bytes: &[u8], archive: &mut Archive, sheet: Option<&str>) -> Result<Vec<Row>, Unreadable> {
    archive.parts_ending("styles.xml")?.iter().try_for_each(|styles| limit_styles(styles))?;
    // A library that cannot work formulas out saves 0 for each, and asks for that to be done on opening.
    let asks = |part: &Vec<u8>| memchr::memmem::find(part, br#"fullCalcOnLoad="1""#).is_some();
    let zero_is_no_value = archive.parts_ending("workbook.xml")?.iter().any(asks);
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(Unreadable::no_workbook)?;
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names = Vec::from_iter(sheets.map(|sheet| sheet.name.clone()));
    if names.len() > MOST_SHEETS {
        return Err(Excess::Parts(MOST_SHEETS).into());
    }
    let mut visited = Visited(0);
    let name =
        &names[chosen(&names, sheet, |position| is_filled(&mut book, &names[position], &mut visited))?];
    let uncomputed = uncomputed(&mut book, name, zero_is_no_value)?;
    let mut cells = book.worksheet_cells_reader(name).map_err(Unreadable::no_workbook)?;
    let formats =
        cells.styles().iter().map(|style| style.number_format.as_ref().map(shown).unwrap_or_default());
    let (formats, mut grid) = (Vec::from_iter(formats), Grid::default());
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(Unreadable::no_workbook)? {
        if uncomputed.contains(&cell.get_position()) {
            grid.add_uncomputed(cell.get_position())?;
        } else {
            grid.add(
                cell.get_position(),
                &cell.get_value().clone().into(),
                formats.get(style).unwrap_or(&Shown::Plain),
            )?;
        }
    }
    Ok(grid.rows)
}

/// Counts the empty cells too.
struct Visited(usize);

impl Visited {
    fn one_more(&mut self) -> Result<(), Excess> {
        self.0 += 1;
        if self.0 > CELLS { Err(Excess::Cells) } else { Ok(()) }
    }
}

fn is_filled(book: &mut Book, name: &str, visited: &mut Visited) -> Result<bool, Unreadable> {
    let mut cells = book.worksheet_cells_reader(name).map_err(Unreadable::no_workbook)?;
    while let Some(cell) = cells.next_cell().map_err(Unreadable::no_workbook)? {
        if *cell.get_value() != DataRef::Empty {
            return Ok(true);
        }
        visited.one_more()?;
    }
    Ok(false)
}

fn uncomputed(
    book: &mut Book,
    name: &str,
    zero_is_no_value: bool,
) -> Result<HashSet<(u32, u32)>, Unreadable> {
    let mut cells = book.worksheet_cells_reader(name).map_err(Unreadable::no_workbook)?;
    let (mut found, mut visited) = (HashSet::default(), Visited(0));
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(Unreadable::no_workbook)? {
        visited.one_more()?;
        let has_no_value =
            cell.value == DataRef::Empty || (zero_is_no_value && cell.value == DataRef::Float(0.0));
        found.extend((has_no_value && cell.formula.is_some()).then_some(cell.pos));
    }
    Ok(found)
}

/// Each style gets a copy of its font and its format, so a small file could fill the memory.
fn limit_styles(styles: &[u8]) -> Result<(), Unreadable> {
    let (mut xml, mut tags, mut count) = (quick_xml::Reader::from_reader(styles), 0, 0);
    loop {
        match xml.read_event().map_err(Unreadable::no_workbook)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => {
                (tags, count) = (tags + 1, count + usize::from(tag.local_name().as_ref() == "xf"));
                if count > MOST_STYLES || tags > 8 * MOST_STYLES || (tags > 1 && tag.len() > MOST_STYLE_BYTES)
                {
                    return Err(Excess::Styles(MOST_STYLES).into());
                }
            }
            _ => {}
        }
    }
}

fn shown(format: &NumberFormat) -> Shown {
    let code = format.format_code.split(';').next().unwrap_or_default();
    // Quotes hold text that is only shown, and so does a backslash.
    let unquoted: String = code.split('"').step_by(2).collect();
    let named = code
        .split("[$")
        .skip(1)
        .filter_map(|rest| rest.split([']', '-']).next())
        .find(|mark| !mark.is_empty());
    let signed = || code.replace("[$", "").chars().find(|each| "$€£¥₹".contains(*each)).map(String::from);
    let is_own = format.format_id.is_none_or(|id| id >= FIRST_OWN_FORMAT);
    match named.map(String::from).or_else(signed).filter(|_| is_own) {
        _ if unquoted.replace("\\%", "").replace("_%", "").contains('%') => Shown::Percentage,
        Some(mark) => Shown::Currency(mark.into()),
        None if code.len() > 1 && code.bytes().all(|byte| byte == b'0') => Shown::Padded(code.len()),
        None => Shown::Plain,
    }
}
