//! `reconcile`.

use serde_json::{Value, json};

use crate::support::{Folder, each, edited};

const LOAN: &str = "contract loan
term 2027-01-01 .. 2027-12-31
party bank
party firm
unit EUR decimals 2
id Draw
account lent: EUR
account received: EUR
account interest: EUR
event borrow(no: Draw, amount: EUR[1 .. 1_000]) by firm { move amount from lent to received }
event fee by bank { move 1 EUR from lent to interest }
schedule accrual every month { move round_down(1% of received) from lent to interest }
";
const OURS: &str = "date,event,by,no,amount,repeat
2027-01-05,borrow,firm,A,100,
2027-01-06,fee,bank,,,2
2027-01-09,borrow,firm,B,200,
2027-01-20,borrow,firm,C,300,
2027-02-10,borrow,firm,D,400,
";

fn against(theirs: &str) -> (Folder, Value) {
    let folder = Folder::new();
    [("loan.contract", LOAN), ("ours.csv", OURS), ("theirs.csv", theirs)]
        .iter()
        .for_each(|(name, text)| folder.write(name, text));
    let found = folder.run("reconcile loan.contract ours.csv theirs.csv --format json").json();
    (folder, found)
}

fn worth(of: &Value, entry: &str) -> Value {
    each(of).find(|each| each["entry"] == entry).map_or(Value::Null, |each| each["amount"].clone())
}

#[test]
fn the_same_events_agree_however_they_are_written() {
    let theirs =
        edited(OURS, "2027-01-06,fee,bank,,,2\n", "6 Jan 2027,Fee,bank,,,\n2027-01-06,fee,bank,,,\n")
            .replace("200", "200.00");
    let (folder, found) = against(&theirs);
    assert_eq!((&found["agree"], &found["differences"]), (&json!(true), &json!([])));
    folder.run("reconcile loan.contract ours.csv --format text theirs.csv").exits(0).says("the logs agree");
    folder.run("reconcile loan.contract ours.csv").exits(2).says("name one log of ours and one of theirs");
}

#[test]
fn each_difference_has_its_worth_and_with_their_consequences_they_add_up() {
    let theirs = edited(OURS, "B,200", "B,150")
        .replace("01-20", "01-22")
        .replace("2027-02-10,borrow,firm,D,400", "2027-01-25,borrow,firm,E,10");
    let (folder, found) = against(&theirs);
    let differences =
        each(&found["differences"]).map(|each| json!([each["what"], worth(&each["worth"], "received")]));
    let expected = json!([
        ["differs in `amount`", "50.00"],
        ["differs in the date", null],
        ["only in theirs", "-10.00"],
        ["only in ours", "400.00"]
    ]);
    assert_eq!(Value::from_iter(differences), expected);
    assert_eq!(
        (&found["parted_on"], &found["until"], &found["alike"]),
        (&json!("2027-01-09"), &json!("2027-02-10"), &json!(2))
    );
    assert_eq!(
        [
            worth(&found["consequences"], "interest"),
            worth(&found["total"], "received"),
            worth(&found["total"], "lent")
        ],
        ["0.40", "440.00", "-440.40"]
    );
    folder
        .run("reconcile loan.contract ours.csv theirs.csv")
        .exits(1)
        .says("first part on 2027-01-09")
        .says("+400 EUR");
    folder.run("reconcile loan.contract ours.csv theirs.csv -o out.xlsx").exits(1).says("wrote out.xlsx");
}

#[test]
fn their_log_has_a_mapping_of_its_own() {
    let folder = Folder::new();
    let (contract, mapping) = ("corpus/ledgers/works.contract", "corpus/ledgers/works.map.yaml");
    folder.run(&format!("replay {contract} corpus/ledgers/works.csv --map {mapping} -o ours.jsonl")).exits(0);
    folder
        .run(&format!("reconcile {contract} ours.jsonl corpus/ledgers/works.csv --their-map {mapping}"))
        .exits(0)
        .says("6 lines");
}
