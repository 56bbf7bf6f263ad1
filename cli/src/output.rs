//! Where a result goes: to the terminal, or to a file whose ending may name its format.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use proof_manifest_report::table::{Field, Table};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use crate::failure::{Done, Failure};
use crate::{files, terminal};

/// A spreadsheet keeps no more digits of a number, so a longer one is saved as text.
const MOST_DIGITS: usize = 15;
/// The day numbers that a spreadsheet has for 1970-01-01, and for the dates that all of them read alike.
const DAY_OF_1970: i64 = 25_569;
const DAYS: std::ops::RangeInclusive<i64> = 61..=2_958_465;

pub struct Output<'a> {
    pub path: Option<&'a PathBuf>,
    pub inputs: Vec<&'a Path>,
}

impl Output<'_> {
    /// The one that was named, or that the file's ending names, or else the usual one.
    pub fn format<F: ValueEnum>(&self, named: Option<F>, usual: F) -> F {
        named.or_else(|| F::from_str(self.path?.extension()?.to_str()?, true).ok()).unwrap_or(usual)
    }

    pub fn text(&self, text: &str) -> Done<()> {
        match self.path {
            Some(path) => self.write(path, text.as_bytes()),
            None => {
                terminal::print(text);
                Ok(())
            }
        }
    }

    /// Text that may have colours.
    pub fn styled(&self, text: &str) -> Done<()> {
        if self.path.is_some() {
            self.text(&anstream::adapter::strip_str(text).to_string())
        } else {
            self.text(text)
        }
    }

    pub fn workbook(&self, tables: &[Table]) -> Done<()> {
        let path =
            self.path.ok_or_else(|| Failure::new("a workbook is written to a file; pass -o FILE.xlsx"))?;
        let mut workbook = Workbook::new();
        let filled = tables.iter().try_for_each(|table| fill(workbook.add_worksheet(), table));
        let bytes = filled
            .and_then(|()| workbook.save_to_buffer())
            .map_err(|error| Failure::at(path, format!("a workbook cannot hold the result: {error}")))?;
        self.write(path, &bytes)
    }

    /// A file that ends as a log does may be someone's ledger, and so is never replaced.
    fn write(&self, path: &Path, bytes: &[u8]) -> Done<()> {
        let is_a_log = path
            .extension()
            .is_some_and(|ending| ["xlsx", "jsonl"].iter().any(|each| ending.eq_ignore_ascii_case(each)));
        if is_a_log && !files::is_stream(path) {
            files::create(path, bytes, files::Secrecy::Public)?;
        } else {
            files::write(path, bytes, &self.inputs)?;
        }
        terminal::note(format!("wrote {}", path.display()));
        Ok(())
    }
}

fn fill(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let (bold, dated) = (Format::new().set_bold(), Format::new().set_num_format("yyyy-mm-dd"));
    sheet.set_name(table.name)?.set_freeze_panes(1, 0)?.write_row_with_format(
        0,
        0,
        table.columns.iter().copied(),
        &bold,
    )?;
    for (row, fields) in (1..).zip(&table.rows) {
        for (column, field) in (0..).zip(fields) {
            match field {
                Field::Date(day) if DAYS.contains(&(day + DAY_OF_1970)) => {
                    sheet.write_number_with_format(row, column, (day + DAY_OF_1970) as f64, &dated)
                }
                Field::Date(day) => sheet.write_string(row, column, proof_manifest_report::date(*day)),
                Field::Number(text) => match text
                    .parse::<f64>()
                    .ok()
                    .filter(|_| text.matches(char::is_numeric).count() <= MOST_DIGITS)
                {
                    Some(number) => {
                        let decimals = text
                            .find('.')
                            .map(|point| format!(".{}", "0".repeat(text.len() - point - 1)))
                            .unwrap_or_default();
                        sheet.write_number_with_format(
                            row,
                            column,
                            number,
                            &Format::new().set_num_format(format!("#,##0{decimals}")),
                        )
                    }
                    None => sheet.write_string(row, column, text),
                },
                Field::Text(text) => sheet.write_string(row, column, proof_manifest_report::printable(text)),
                Field::Empty => continue,
            }?;
        }
    }
    sheet.set_autofit_max_width(500).autofit();
    Ok(())
}
