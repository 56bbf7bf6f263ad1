//! The translation and every engine, on whatever passes the static checks. What is sealed has to verify.

#![no_main]

use proof_manifest::{Contract, ErrorKind, Manifest, Options, prove};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let mut options = Options::default();
    (options.budget, options.depth) = (20_000, 20);
    let Ok(contract) = Contract::parse(source, &options) else { return };
    let report = match prove(&contract, &options) {
        Ok(report) => report,
        Err(error) => return assert_eq!(error.kind(), ErrorKind::Limit, "{error}"),
    };
    for obligation in report.obligations() {
        assert!(!obligation.lead.is_own_fault, "{:?}", obligation.cause);
    }
    if let Ok(manifest) = Manifest::seal(report) {
        Manifest::verify(manifest.text(), &Options::default()).unwrap();
    }
});
