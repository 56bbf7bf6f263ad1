//! The parser, the static checks, the lints and the formatter, and the reader of profiles.

#![no_main]

use proof_manifest::authoring::{format, lints};
use proof_manifest::{Contract, Options, Report, diff};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let _ = Options::from_profile(source);
    let (options, formatted) = (Options::default(), format(source).ok());
    if let Some(formatted) = &formatted {
        assert_eq!(format(formatted.as_bytes()).ok().as_ref(), Some(formatted));
    }
    match Contract::parse(source, &options) {
        Ok(contract) => {
            let report = Report::unchecked(&contract);
            lints(&report, &options);
            let formatted = Contract::parse(formatted.unwrap(), &options).unwrap();
            let changes = diff(&report, &Report::unchecked(&formatted));
            assert!(changes.changes().is_empty(), "{:?}", changes.changes());
        }
        Err(error) => {
            let rejection = error.rejection().unwrap();
            assert!(!rejection.diagnostics.is_empty());
            for each in &rejection.diagnostics {
                for span in each.labels.iter().map(|label| label.span).chain([each.span]) {
                    assert!(rejection.source.get(span.start..span.end).is_some(), "{each:?}");
                }
            }
        }
    }
});
