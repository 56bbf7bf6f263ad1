//! Whether a log is a sheet, and where its header is.

use proof_manifest_seal::limits::TITLE_LINES;

use crate::csv::DELIMITERS;
use crate::error::LogFault;
use crate::lines::Lines;
use crate::row::Row;

pub struct Header {
    pub row: Row,
    /// A workbook has none.
    pub delimiter: Option<char>,
}

/// The top of a sheet.
pub struct Top {
    /// The lines above the header, or the first ones if there is none. Those of a workbook have tabs between their cells.
    pub titles: Vec<(u64, String)>,
    pub header: Option<Header>,
}

/// The rows below a header.
pub enum Rows<'r> {
    Csv(Lines<'r>, char),
    Workbook(std::vec::IntoIter<Row>),
}

impl Rows<'_> {
    pub fn next(&mut self) -> Result<Option<Row>, LogFault> {
        match self {
            Self::Workbook(rows) => Ok(rows.next()),
            Self::Csv(lines, delimiter) => {
                let mut row = Row::default();
                Ok(row.read(lines, *delimiter)?.then_some(row))
            }
        }
    }
}

/// Reads up to the end of the first row that is a header, under whichever delimiter makes it one.
/// A log in JSON Lines has none, and is left unread.
pub fn of_text(lines: &mut Lines, is_header: impl Fn(&Row) -> bool) -> Result<Option<Top>, LogFault> {
    let (mut titles, mut row) = (Vec::<(u64, String)>::new(), Row::default());
    while titles.len() <= TITLE_LINES {
        lines.mark();
        let line = lines.next_filled()?.map(|(number, text)| (number, text.to_owned()));
        if titles.is_empty() && line.as_ref().is_none_or(|(_, text)| starts_like_json(text)) {
            lines.rewind();
            lines.unmark();
            return Ok(None);
        }
        let Some(line) = line else { break };
        for delimiter in DELIMITERS {
            lines.rewind();
            match row.read(lines, delimiter) {
                Ok(_) if is_header(&row) => {
                    lines.unmark();
                    return Ok(Some(Top {
                        titles,
                        header: Some(Header { row, delimiter: Some(delimiter) }),
                    }));
                }
                Err(fault) if fault.is_limit() || is_header(&row) => return Err(fault),
                _ => {}
            }
        }
        lines.rewind();
        lines.next_filled()?;
        titles.push(line);
    }
    Ok(Some(Top { titles, header: None }))
}

pub fn of_workbook(rows: &mut impl Iterator<Item = Row>, is_header: impl Fn(&Row) -> bool) -> Top {
    let mut titles = Vec::new();
    for row in rows.take(TITLE_LINES + 1) {
        if is_header(&row) {
            return Top { titles, header: Some(Header { row, delimiter: None }) };
        }
        let cells = row.texts().map(|text| text.replace(['\t', '\n', '"'], " "));
        titles.push((row.number, Vec::from_iter(cells).join("\t")));
    }
    Top { titles, header: None }
}

/// A title may start with a bracket too.
pub fn starts_like_json(line: &str) -> bool {
    let mut marks = line.chars().filter(|each| !each.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), None | Some('"' | '}')) | (Some('['), None | Some('{' | '[' | ']' | '"'))
    )
}
