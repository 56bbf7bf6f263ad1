//! `.xlsx` and `.ods`. LibreOffice saved those in the corpus.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};
use zip::write::SimpleFileOptions;

use crate::mappings::{WORKS, balances};
use crate::support::{Folder, Run, edited};

const MAPPED: &str = "--map corpus/ledgers/works.map.yaml";

#[test]
fn one_ledger_gives_the_same_balances_in_every_form() {
    let folder = Folder::new();
    for form in ["csv", "xlsx", "ods"] {
        let run = folder.run(&format!("{WORKS} corpus/ledgers/works.{form} {MAPPED} --sheet ledger"));
        assert_eq!(run.exits(0).json()["state"], balances());
    }
    for form in ["xlsx", "ods"] {
        folder
            .run(&format!("{WORKS} corpus/ledgers/works.{form} {MAPPED}"))
            .exits(2)
            .says("`Ledger` and `Notes`")
            .says("--sheet");
        folder
            .run(&format!("{WORKS} corpus/ledgers/works.{form} {MAPPED} --sheet 2027"))
            .exits(2)
            .says("no sheet `2027`");
    }
}

const FEES: &str = "contract fees term 2027-01-01 .. 2027-12-31 party club unit EUR decimals 2 id Ref
account paid[Ref]: EUR account bank: EUR
event pay(ref: Ref, amount: EUR[0 .. 1_000_000_000_000], rate: percent[0 .. 100]) { move round_down(rate of amount) from bank to paid[ref] }";

/// Replays one row, of which `fill` may overwrite some cells.
fn one_row(fill: impl Fn(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Run {
    let (folder, mut workbook) = (Folder::new(), Workbook::new());
    let (sheet, day) =
        (workbook.add_worksheet(), ExcelDateTime::parse_from_str("2027-03-04T17:30:00").unwrap());
    sheet
        .write_row(2, 1, ["Date", "Event", "By", "Ref", "Amount", "Rate"])
        .unwrap()
        .write_row(3, 2, ["pay", "club", "A", "10", "100"])
        .unwrap();
    fill(sheet.write_with_format(3, 1, &day, &shown("mm/dd/yy")).unwrap()).unwrap();
    workbook.save(folder.path("log.xlsx")).unwrap();
    folder.write("fees.contract", FEES);
    folder.run("replay fees.contract log.xlsx")
}

fn shown(format: &str) -> Format {
    Format::new().set_num_format(format)
}

#[test]
fn a_cell_is_read_as_it_was_typed() {
    one_row(|sheet| sheet.write(3, 5, 0.1 + 0.2))
        .exits(0)
        .says("4  2027-03-04  pay(ref: A, amount: 0.30 EUR");
    one_row(|sheet| sheet.write(3, 5, 999_999_999_999.99)).exits(0).says("amount: 999_999_999_999.99 EUR");
    one_row(|sheet| sheet.write_with_format(3, 5, 1.005, &shown("0.00"))).exits(1).says("1.005");
    one_row(|sheet| sheet.write_with_format(3, 6, 0.0725, &shown("0.0%"))).exits(0).says("rate: 7.25%");
    one_row(|sheet| sheet.write_with_format(3, 6, 7.25, &shown("0.00\" %\""))).exits(0).says("rate: 7.25%");
    one_row(|sheet| sheet.write_with_format(3, 4, 17, &shown("00000"))).exits(0).says("ref: 00017");
}

#[test]
fn a_cell_that_has_lost_its_meaning_is_an_error() {
    one_row(|sheet| sheet.write_formula(3, 5, "=2*5"))
        .exits(2)
        .says("line 4: `amount`: the cell F4 has a formula with no value");
    one_row(|sheet| sheet.write_formula(3, 5, rust_xlsxwriter::Formula::new("=1/0").set_result("#DIV/0!")))
        .exits(2)
        .says("#DIV/0!");
    one_row(|sheet| sheet.write_with_format(3, 5, 10, &shown("[$$-409]0.00")))
        .exits(2)
        .says("the amount is in `$`");
    one_row(|sheet| sheet.write_with_format(3, 5, 0.1, &shown("0%"))).exits(2).says("`10%` is no number");
    one_row(|sheet| sheet.write(3, 4, 1.234_567_890_123_456_7e18)).exits(2).says("rounded");
    one_row(|sheet| sheet.write_with_format(3, 4, 46_400, &shown("d-mmm"))).exits(2).says("of an id");
    one_row(|sheet| sheet.write_with_format(3, 1, 46_400, &shown("0"))).exits(2).says("day number");
}

/// Replays a workbook of the corpus with one of its parts edited.
fn with_part(form: &str, part: &str, edit: impl Fn(String) -> String) -> Run {
    let (folder, mut written) = (Folder::new(), zip::ZipWriter::new(Cursor::new(Vec::new())));
    let mut original = zip::ZipArchive::new(
        std::fs::File::open(folder.path(&format!("corpus/ledgers/works.{form}"))).unwrap(),
    )
    .unwrap();
    let edited = edit(std::io::read_to_string(original.by_name(part).unwrap()).unwrap());
    for position in 0..original.len() {
        let file = original.by_index(position).unwrap();
        if file.name_raw() != part.as_bytes() {
            written.raw_copy_file(file).unwrap();
        }
    }
    written.start_file(part, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    written.write_all(edited.as_bytes()).unwrap();
    folder.write("log", written.finish().unwrap().into_inner());
    folder.shell(&format!("ulimit -v 2000000; manifest {WORKS} log {MAPPED} --sheet Ledger"))
}

#[test]
fn a_formula_with_no_value_is_an_error_in_an_open_document_too() {
    let run = with_part("ods", "content.xml", |text| {
        let (front, back) = text.split_once(r#"table:formula="of:=3*0.1""#).unwrap();
        format!(r#"{front}table:formula="of:=3*0.1"/>{}"#, back.split_once("</table:table-cell>").unwrap().1)
    });
    run.exits(2).says("the cell G7 has a formula with no value");
}

#[test]
fn a_small_file_that_would_fill_the_memory_is_refused() {
    const SHEET: &str = "xl/worksheets/sheet1.xml";
    let before_the_end = |added: String| {
        move |text: String| edited(&text, "</table:table>", &format!("{added}</table:table>"))
    };
    let repeated = r#"<table:table-row table:number-rows-repeated="9000"><table:table-cell table:number-columns-repeated="9000" office:value="1"/></table:table-row>"#;
    let spaces = r#"<table:table-row table:number-rows-repeated="90000"><table:table-cell office:value-type="string"><text:s text:c="30000"/></table:table-cell></table:table-row>"#;
    let far =
        Vec::from_iter((100..500).map(|row| format!(r#"<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>"#)))
            .concat();
    for run in [
        with_part("ods", "content.xml", before_the_end(repeated.into())),
        with_part("ods", "content.xml", before_the_end(spaces.into())),
        with_part("xlsx", SHEET, |text| text + &" ".repeat(129 << 20)),
        with_part("xlsx", SHEET, |text| edited(&text, "</sheetData>", &format!("{far}</sheetData>"))),
        with_part("xlsx", "xl/styles.xml", |text| {
            edited(&text, "</cellXfs>", &("<xf/>".repeat(200_000) + "</cellXfs>"))
        }),
    ] {
        run.exits(2).says("past the limit");
    }
    let shared = r#"<row r="99"><c r="Z99"><f t="shared" si="4000000000" ref="A1:XFD1048576">A1</f><v>1</v></c></row></sheetData>"#;
    with_part("xlsx", SHEET, |text| edited(&text, "</sheetData>", shared)).exits(2);
}

#[test]
fn a_file_of_another_kind_says_what_it_is() {
    let folder = Folder::new();
    let cut = &std::fs::read(folder.path("corpus/ledgers/works.xlsx")).unwrap()[..3_000];
    for (bytes, cause) in
        [(cut, "damaged"), (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"), (b"%PDF-1.7", "it is a PDF")]
    {
        folder.write("log", bytes);
        folder.run(&format!("{WORKS} log")).exits(2).says(cause);
    }
}
