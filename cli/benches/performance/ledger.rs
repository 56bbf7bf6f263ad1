//! A million lines of a revolving credit: replaying them, beside merely parsing them as JSON.

use std::fmt::Write;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use proof_manifest::{Contract, LogFormat, Options, replay};
use proof_manifest_dsl::show;

use crate::Outcome;
use crate::measure::table_head;

const DAYS: i64 = 1_000;
const LINES_A_DAY: i64 = 1_000;
const ROUNDS: usize = 5;

pub fn beside_parsing(_: &Path) -> Outcome {
    let source =
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/revolving_credit.contract"))?;
    let contract = Contract::parse(source, &Options::default())?;
    let log = log(contract.checked().term.ok_or("no term")?.first + 1)?;
    let (mut rounds, mut refused) = (Vec::new(), 0);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for line in log.lines() {
            black_box(serde_json::from_str::<serde_json::Value>(line)?);
        }
        let parsing = start.elapsed().as_secs_f64();
        refused = replay(&contract, log.as_bytes(), &LogFormat::default())?.refused.len();
        rounds.push((parsing, start.elapsed().as_secs_f64() - parsing));
    }
    rounds.sort_by(|one, other| (one.1 / one.0).total_cmp(&(other.1 / other.0)));
    let (parsing, replaying) = rounds[ROUNDS / 2];
    table_head(&["Lines", "Refused", "serde_json, s", "replay, s", "Ratio"]);
    println!(
        "| {} | {refused} | {parsing:.2} | {replaying:.2} | {:.1} |",
        log.lines().count(),
        replaying / parsing
    );
    Ok(())
}

/// Each day starts with its interest. Then loans and letters come and go, and each tenth line repays too much.
fn log(first_day: i64) -> Outcome<String> {
    let mut log = String::new();
    for line in 0..DAYS * LINES_A_DAY {
        let amount = format!(r#""amount": "{}.{:02}""#, 1_000 + line / 10 % 9_000, line / 10 % 100);
        let (event, by, arguments) = match (line % LINES_A_DAY, line % 10) {
            (0, _) => ("charge_interest", "bank", String::new()),
            (_, 0) => ("fix_rate", "bank", r#""new_rate": "6.75""#.into()),
            (_, 1) => ("report_base", "borrower", r#""value": "30000000""#.into()),
            (_, 2 | 3) => ("borrow", "borrower", amount),
            (_, 4) => ("issue_letter", "bank", amount),
            (_, 5) => ("end_letter", "bank", amount + r#", "called": true"#),
            (_, 6..=8) => ("repay", "borrower", amount),
            _ => ("repay", "borrower", r#""amount": "20000000""#.into()),
        };
        let date = show::date(first_day + line / LINES_A_DAY);
        writeln!(log, r#"{{"event": "{event}", "by": "{by}", "date": "{date}", "args": {{{arguments}}}}}"#)?;
    }
    Ok(log)
}
