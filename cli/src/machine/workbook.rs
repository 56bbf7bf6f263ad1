//! Tables as an `.xlsx` file.

use proof_manifest_report::table::{Field, Table};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

/// A spreadsheet keeps no more digits of a number, so a longer one is saved as text.
const MOST_DIGITS: usize = 15;
/// The day numbers that a spreadsheet has for 1970-01-01, and for the dates that all of them read alike.
const DAY_OF_1970: i64 = 25_569;
const DAYS: std::ops::RangeInclusive<i64> = 61..=2_958_465;

pub fn of(tables: &[Table]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    tables.iter().try_for_each(|table| fill(workbook.add_worksheet(), table))?;
    workbook.save_to_buffer()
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
