//! Sheets in other columns, and several files.

use serde_json::{Value, json};

use crate::support::{Folder, GRANT, Run, draw, edited};

pub const WORKS: &str = "replay corpus/ledgers/works.contract --format json";

pub fn balances() -> Value {
    json!({"builder_bank": "6094.58", "budget": "78768.17", "owed[K-0017]": "0.00", "owed[K-0018]": "198.99", "owed[K-0031]": "14938.26"})
}

/// Replays the ledger of the corpus, with one edit of it and one of its mapping.
fn with_edits(ledger: [&str; 2], mapping: [&str; 2]) -> Run {
    let folder = Folder::new();
    folder.write("works.csv", edited(&folder.read("corpus/ledgers/works.csv"), ledger[0], ledger[1]));
    folder.write("map.yaml", edited(&folder.read("corpus/ledgers/works.map.yaml"), mapping[0], mapping[1]));
    folder.run(&format!("{WORKS} works.csv --map map.yaml"))
}

#[test]
fn a_ledger_is_read_however_its_signs_and_names_are_spelt() {
    for (ledger, mapping) in [
        (["", ""], ["", ""]),
        (["198.99,CR", "198.99 Cr,DR"], ["", ""]),
        (["198.99,CR", "(198.99),dr"], ["", ""]),
        (["DR,9%", "DR,9"], ["", ""]),
        (["DR,9%", "DR,0.09"], ["vat: VAT", "vat: {column: VAT, percent: fraction}"]),
        (["Invoice no.", "INVOICE NO."], ["Type: Payment", "Type: payment"]),
        (["", ""], ["when: {Type: Payment}", "when: {Account: 1930, Amount: {is: positive}}"]),
        (["2027-03-04", "2027-03-03T23:30:00Z"], ["date: Posted", "date: Posted\ntime-zone: Europe/Berlin"]),
        (["2027-02-24,7,", "2027-02-10,6,Payment,K-0018,1930,,1198.99,DR,\n2027-02-24,7,"], ["", ""]),
    ] {
        assert_eq!(with_edits(ledger, mapping).exits(0).json()["state"], balances());
    }
}

#[test]
fn a_row_that_the_mapping_does_not_settle_is_an_error() {
    for (old, new, cause) in [
        (
            "Payment,K-0017",
            "Refund,K-0017",
            "line 8: no rule of the mapping takes a row with `Refund` in `Type`",
        ),
        ("198.99,CR", "198.99,C", "line 10: `amount`: `C` is not among the mapping's `signs`"),
        ("DR,9%", "DR,0.09", "line 6: `vat`: `0.09` may count points, or be a fraction"),
        ("198.99,CR", "198.99,", "line 10: `amount`: `Side` is empty"),
        ("4020,Boiler", "4030,Boiler", "line 11: `lines`: `kind`: `4030` in `Account` is not among"),
        ("0.30,DR,21%", "0.30,DR,9%", "line 5: `vat`: `VAT` has both `21%` and `9%` for one event"),
        ("0.30,DR", "$0.30,DR", "line 7: `lines`: `net`: `$0.30` is no number"),
        ("12345.67", "12,345.67", "line 11"),
        ("2027-02-24,7,", "2027-02-24,6,", "line 10: an earlier line has the key `6` too"),
        ("Amount,Side", "Sum,Side", "no header has the mapping's column `Amount`"),
        ("Text,", "Amount,", "two columns are called `Amount`"),
        (
            "ledger 2027\n",
            "ledger 2027\n2027-01-02,9,Payment,K-1,1930,,5,DR,\n",
            "line 2: it is a row of the log, but stands above the header",
        ),
    ] {
        with_edits([old, new], ["", ""]).exits(2).says(cause);
    }
}

#[test]
fn a_mapping_that_does_not_fit_names_its_own_file_and_the_cause() {
    for (old, new, cause) in [
        ("event: pay", "event: payy", "map.yaml: the rule for `payy`: the contract has no such event"),
        ("      vat: VAT\n", "", "map.yaml: the rule for `invoice`: `vat`: it is not mapped"),
        (
            "net: Amount",
            "net: Amount\n          gross: Amount",
            "`lines`: `gross`: the event has no such parameter",
        ),
        ("key: Voucher", "keys: Voucher", "unknown field `keys`"),
        ("key: Voucher", "key: Voucher\n    key: Text", "duplicate"),
        ("date: Posted", "date: “Posted”", "line 1 has a curly quote"),
        ("sign: Side}", "sign: Side, value: 1}", "it needs one `column`, or a `value`"),
        ("{Type: [Opening balance, Total]}", "{}", "a condition needs"),
    ] {
        with_edits(["", ""], [old, new]).exits(2).says(cause);
    }
}

#[test]
fn the_mapping_that_is_proposed_works_once_it_is_saved() {
    let folder = Folder::new();
    folder.write("grant.contract", GRANT);
    folder
        .write("bank.csv", "Statement\nBooked;Text;Amount (EUR)\n03.02.2027;first;4\n15.02.2027;second;3\n");
    let refused = folder.run("replay grant.contract bank.csv").exits(2).says("--map");
    folder.write("map.yaml", refused.stderr.split_once("\n\n").unwrap().1);
    assert_eq!(
        folder.run("replay grant.contract bank.csv --map map.yaml --format json").exits(0).json()["state"]["club_bank"],
        "7"
    );
}

#[test]
fn files_merge_by_date_and_each_line_is_known_by_its_file() {
    let folder = Folder::new();
    folder.write("grant.contract", GRANT);
    folder.write("a.csv", "date,event,by,amount\n2027-01-01,draw,club,5\n2027-01-09,draw,club,4\n");
    folder.write("b.jsonl", draw(5).replace("\"by", "\"date\": \"2027-01-05\", \"by"));
    let replayed = folder.run("replay grant.contract a.csv b.jsonl --format json").exits(1).json();
    assert_eq!(
        (&replayed["refused"], &replayed["files"]["refused"], &replayed["state"]["fund"]),
        (&json!([3]), &json!(["a.csv"]), &json!("2"))
    );
    folder.run("replay grant.contract b.jsonl a.csv").exits(1).says("line a.csv:3 was refused");
    folder.write("undated.jsonl", draw(1));
    folder
        .run("replay grant.contract a.csv undated.jsonl")
        .exits(2)
        .says("undated.jsonl: line 1: it has no date");
    folder.run("replay grant.contract a.csv absent.csv").exits(2).says("absent.csv: No such file");
    folder.run("replay grant.contract a.csv b.jsonl --refused 3").exits(2).says("several files");
}
