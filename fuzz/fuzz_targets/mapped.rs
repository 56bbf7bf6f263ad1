//! Mappings, and the readers of ledgers, workbooks and e-invoices behind them.

#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use proof_manifest::{Contract, ErrorKind, LogFormat, Logs, Mapping, Options, day, replay, status};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

macro_rules! corpus {
    ($path:literal) => {
        &include_bytes!(concat!("../../corpus/", $path))[..]
    };
}

fn mapped(contract: &[u8], mapping: &[u8]) -> (Contract, LogFormat) {
    let mut format = LogFormat::default();
    (format.mapping, format.sheet) = (Mapping::parse(mapping).ok(), Some("Ledger".into()));
    (Contract::parse(contract, &Options::default()).unwrap(), format)
}

static WORKS: LazyLock<(Contract, LogFormat)> =
    LazyLock::new(|| mapped(corpus!("ledgers/works.contract"), corpus!("ledgers/works.map.yaml")));
static INVOICES: LazyLock<(Contract, LogFormat)> =
    LazyLock::new(|| mapped(corpus!("invoices/en16931.contract"), corpus!("invoices/en16931.map.yaml")));

/// The workbook with `part` in place of its own, since hardly any change to packed bytes gets past their checksum.
fn with_part(workbook: &[u8], name: &str, part: &[u8]) -> Vec<u8> {
    let (mut original, mut written) =
        (ZipArchive::new(Cursor::new(workbook)).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    for position in 0..original.len() {
        let file = original.by_index_raw(position).unwrap();
        if file.name_raw() != name.as_bytes() {
            written.raw_copy_file(file).unwrap();
        }
    }
    written
        .start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
        .unwrap();
    written.write_all(part).unwrap();
    written.finish().unwrap().into_inner()
}

fn run(contract: &Contract, logs: &[&[u8]], format: &LogFormat) {
    match replay(contract, Logs::merged(logs.iter().copied()), format) {
        // Both contracts are sound, so no log may break them.
        Ok(replayed) => {
            assert!(replayed.violations.is_empty(), "{:?}", replayed.violations);
            status(contract, Logs::merged(logs.iter().copied()), format, day("2027-06-01").unwrap()).unwrap();
        }
        Err(error) => assert_ne!(error.kind(), ErrorKind::Internal),
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let has = |words: &str| input.windows(words.len()).any(|window| window == words.as_bytes());
    let ((works, format), xlsx) = (&*WORKS, corpus!("ledgers/works.xlsx"));
    let parts = [
        ("<worksheet", "xl/worksheets/sheet1.xml"),
        ("<styleSheet", "xl/styles.xml"),
        ("<sst", "xl/sharedStrings.xml"),
        ("<workbook", "xl/workbook.xml"),
    ];
    if let Some((_, name)) = parts.iter().find(|(tag, _)| has(tag)) {
        run(works, &[&with_part(xlsx, name, input)], format);
    } else if has("<office:") {
        run(works, &[&with_part(corpus!("ledgers/works.ods"), "content.xml", input)], format);
    } else if has("xmlns") {
        run(&INVOICES.0, &[input], &INVOICES.1);
    } else if has("events:") {
        let mut format = LogFormat::default();
        format.mapping = Mapping::parse(input).ok();
        run(works, &[corpus!("ledgers/works.csv")], &format);
        run(&INVOICES.0, &[corpus!("invoices/february.xml")], &format);
    } else {
        run(works, &[input, corpus!("ledgers/works.csv")], format);
        run(works, &[input], &LogFormat::default());
    }
});
