//! Logs as people keep them.

use proof_manifest_seal::limits::LOG_LINE_BYTES;
use serde_json::{Value, json};

use crate::support::{Folder, Run, as_windows_saves_it, each, files_in};

const LEDGER: &str = "contract ledger term 2027-01-01 .. 2027-12-31 party payer unit EUR decimals 2 id Ref
    account bank: EUR account paid[Ref]: EUR
    event pay(ref: Ref, net_amount: EUR[0.01 .. 9_000_000], date: date) by payer {
      require now == 2027-04-03 and date == now
      move net_amount from bank to paid[ref]
    }";

fn replay(log: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::new();
    folder.write("a.contract", LEDGER);
    folder.write("log", log);
    folder.run(&format!("replay a.contract log {options}"))
}

fn sheet(date: &str, amount: &str) -> String {
    format!("date;event;by;ref;net_amount;args.date\n{date};pay;payer;Å-1;{amount};{date}\n")
}

#[test]
fn each_corpus_log_gives_its_balances() {
    let folder = Folder::new();
    for log in files_in("corpus/logs", ".jsonl") {
        let expected: Value =
            serde_json::from_str(&folder.read(&log.replace(".jsonl", ".expected.json"))).unwrap();
        let contract = log.replace("logs/", "").replace(".jsonl", ".contract");
        let found = folder.run(&format!("replay {contract} {log} --format json")).exits(0).json();
        assert_eq!(found["refused"], expected["refused"], "{log}");
        for (name, balance) in expected["state"].as_object().unwrap() {
            assert_eq!(&found["state"][name], balance, "{log}: {name}");
        }
    }
}

#[test]
fn csv_gives_what_json_gives() {
    let replay = |log| {
        Folder::new()
            .run(&format!("replay corpus/it_support.contract corpus/logs/{log} --format json"))
            .json()
    };
    let (csv, lines) = (replay("it_support.csv"), replay("it_support.jsonl"));
    assert_eq!(csv["state"], lines["state"]);
    let below_the_header: Value = each(&lines["refused"]).map(|line| line.as_u64().unwrap() + 1).collect();
    assert_eq!(csv["refused"], below_the_header);
}

#[test]
fn a_spreadsheet_gives_the_clean_result() {
    let clean = sheet("2027-04-03", "1234.50");
    let latin: Vec<u8> = clean.chars().map(|each| u8::try_from(each).unwrap()).collect();
    let wide: Vec<u8> = as_windows_saves_it(&clean).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let remarks =
        clean.replace("args.date\n", "args.date;Remarks\n").trim_end().to_owned() + ";ok\n;;;;;;see above";
    for (log, options) in [
        (as_windows_saves_it(&clean).into(), ""),
        (clean.replace('\n', "\r").into(), ""),
        (clean.replace(';', "\t").into(), ""),
        (clean.replace(';', ", ").into(), ""),
        (format!("Payments, April\n;;\n{}", clean.replace('\n', "\n;;;;;\n\n")).into(), ""),
        (
            clean
                .replace("date;event;by;ref;net_amount", " Date ;EVENT;By;Ref;Net amount")
                .replace("pay", "Pay")
                .into(),
            "",
        ),
        (sheet("03.04.2027", "1\u{a0}234,50 €").into(), ""),
        (sheet("3 Apr 2027", "EUR 1,234.50").into(), ""),
        (sheet("03/04/2027", "1.234,5").into(), "--dates dmy"),
        (sheet("4/3/27", "1'234.500").into(), "--dates mdy"),
        (remarks.into(), "--ignore-column remarks"),
        (latin, "--encoding windows-1252"),
        (wide, ""),
    ] {
        let state = replay(&log, &format!("--format json {options}")).exits(0).json()["state"].clone();
        assert_eq!(
            state,
            json!({"bank": "-1234.50", "paid[Å-1]": "1234.50"}),
            "{}",
            String::from_utf8_lossy(&log)
        );
    }
}

#[test]
fn what_is_in_doubt_names_its_line_and_what_settles_it() {
    let clean = sheet("2027-04-03", "5");
    for (log, cause) in [
        (sheet("03/04/2027", "5").into_bytes(), "pass --dates"),
        (sheet("2027-04-03", "1,234").into(), "pass --decimal"),
        (sheet("2027-04-03", "1.234").into(), "pass --decimal"),
        (sheet("2027-04-03", "$5").into(), "`$5` is no number"),
        (sheet("2027-04-03", "1,5").replace(';', ",").into(), "a cell that holds the delimiter needs quotes"),
        (clean.replace("net_amount", "gross").into(), "`pay` has no field `gross`"),
        (clean.chars().map(|each| u8::try_from(each).unwrap()).collect(), "--encoding windows-1252"),
    ] {
        replay(log, "").exits(2).says("log: line 2: ").says(cause);
    }
}

#[test]
fn a_malformed_line_is_named_as_an_editor_numbers_it() {
    let good = r#"{"event": "pay", "by": "payer", "date": "2027-04-03", "args": {"ref": "a", "net_amount": 1, "date": "2027-04-03"}}"#;
    for (old, new, cause) in [
        ("\"pay\"", "\"buy\"", "no event `buy`"),
        ("\"payer\"", "\"bank\"", "no party `bank`"),
        ("\"date\": \"2027-04-03\", ", "", "`date` is missing"),
        ("\"ref\": \"a\", ", "", "`ref` is missing"),
        ("\"ref\": \"a\"", "\"ref\": \"a\", \"ref\": \"b\"", "`ref` is given twice"),
        ("\"ref\"", "\"tip\": 1, \"ref\"", "no field `tip`"),
        ("\"by\"", "\"repeat\": 0, \"by\"", "at least 1"),
        (": 1,", ": NaN,", "it is not JSON at column"),
    ] {
        replay(format!("{good}\n\n{}", good.replacen(old, new, 1)), "")
            .exits(2)
            .says("log: line 3: ")
            .says(cause);
    }
}

#[test]
fn a_refusal_shows_its_clause_and_its_values() {
    let run = Folder::new().run("replay corpus/it_support.contract corpus/logs/it_support.jsonl").exits(0);
    run.says(
        "refused: `worked <= monthly_hours` is false, with worked = 27.6 hour and monthly_hours = 27.5 hour",
    )
    .says("budget         1_200_000 SEK -> 1_188_125 SEK")
    .says("28 lines, 13 refused, no violation");
}

#[test]
fn an_id_cannot_steer_the_terminal() {
    let log = sheet("2027-04-03", "5").replace("Å-1", "\u{1b}[2J\u{9b}\u{202e}=1+1");
    for options in ["--color always", "--format json"] {
        let run = replay(&log, options).exits(0).says("=1+1");
        assert!(!run.stdout.contains("\u{1b}[2J") && !run.stdout.contains(['\u{9b}', '\u{202e}']), "{run}");
    }
}

#[test]
fn an_open_quote_does_not_swallow_a_long_log() {
    let rest = format!("{}\n", "x".repeat(999)).repeat(LOG_LINE_BYTES / 900);
    replay(sheet("2027-04-03", "\"5") + &rest, "")
        .exits(2)
        .says("line 2 starts a row that is past the limit");
}

#[test]
fn a_refusal_is_a_finding_unless_the_log_expects_it() {
    let row = |date: &str, mark: &str| {
        format!("date;event;by;ref;net_amount;args.date;Refused\n{date};pay;payer;a;5;{date};{mark}\n")
    };
    let line = |date: &str, mark: &str| {
        format!(
            r#"
            {{"event": "pay", "by": "payer", "date": "{date}", "args": {{"ref": "a", "net_amount": 1, "date": "{date}"}}, "refused": {mark}}}"#
        )
    };
    for log in [&row as &dyn Fn(&str, &str) -> String, &line] {
        replay(log("2027-04-03", "false"), "").exits(0);
        replay(log("2027-04-04", "false"), "").exits(1).says("line 2 was refused");
        replay(log("2027-04-03", "true"), "").exits(1).says("line 2 was not refused");
        assert_eq!(replay(log("2027-04-04", "true"), "--format json").exits(0).json()["refused"], json!([2]));
        replay(log("2027-04-04", "7"), "").exits(2).says("line 2: ");
    }
}

#[test]
fn a_parameter_called_refused_keeps_its_column() {
    let folder = Folder::new();
    folder.write("a.contract", "contract a party clerk event note(refused: bool) { require refused }");
    for (log, status) in [
        ("event,by,refused\nnote,clerk,yes\n", 0),
        ("event,by,refused\nnote,clerk,no\n", 1),
        ("event,by,refused,args.refused\nnote,clerk,yes,no\n", 0),
    ] {
        folder.write("log", log);
        folder.run("replay a.contract log").exits(status);
    }
}
