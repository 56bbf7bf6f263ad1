//! The readers of JSON Lines and CSV, and the interpreter behind them.

#![no_main]

use std::sync::LazyLock;

use proof_manifest::{Contract, DateOrder, DecimalMark, ErrorKind, LogFormat, Options, log_faults, replay};
use proof_manifest_report::story::narrate;

static CONTRACT: LazyLock<Contract> = LazyLock::new(|| {
    Contract::parse(include_str!("../seeds/every_type.contract"), &Options::default()).unwrap()
});

libfuzzer_sys::fuzz_target!(|log: &[u8]| {
    // A long `repeat` is legal and slow, and would take all of the fuzzer's time.
    let has_repeat = log.windows(6).any(|word| word.eq_ignore_ascii_case(b"repeat"));
    if has_repeat && log.windows(5).any(|run| run.iter().all(u8::is_ascii_digit)) {
        return;
    }
    let mut format = LogFormat::default();
    if log.len() % 2 == 1 {
        (format.decimal, format.dates) = (Some(DecimalMark::Comma), Some(DateOrder::DayMonthYear));
        format.time_zone = Some("+01:00".into());
    }
    let faults = log_faults(&CONTRACT, log, &format);
    match (replay(&CONTRACT, log, &format), narrate(&CONTRACT, log, &format, &mut drop)) {
        (Ok(quiet), Ok(told)) => {
            // The contract is sound, so no log may break it.
            assert!(quiet.violations.is_empty(), "{:?}", quiet.violations);
            assert_eq!((quiet.state, quiet.refused), (told.state, told.refused));
        }
        (quiet, _) => match quiet.unwrap_err().kind() {
            ErrorKind::Malformed => assert!(!faults.is_empty()),
            kind => assert_ne!(kind, ErrorKind::Internal),
        },
    }
});
