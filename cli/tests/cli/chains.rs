//! One log across amendments.

use serde_json::json;

use crate::support::{Folder, edited};

const HIRE: &str = "contract hire
term 2027-01-01 .. 2027-12-31
party client
party firm
unit EUR
id Job
const fee = 10 EUR
account bank: EUR
pool budget: EUR = 1_000 EUR capacity 1_000 EUR
register done: Job
event work(job: Job) by firm {
  require job not in done and fee <= budget
  append job to done
  move fee from budget to bank
}
event wave by firm {}
";
const ACCEPT: &str = "--accept event/work --accept exposure/bank/receives";

fn work(day: &str, job: &str) -> String {
    format!("2027-{day},work,firm,{job}\n")
}

fn amend(folder: &Folder, fee: u32, rest: &str) {
    folder.write("hire.contract", edited(HIRE, "fee = 10", &format!("fee = {fee}")));
    folder.run(&format!("amend hire.contract {ACCEPT} {rest}")).exits(0);
}

/// The fee is 10, then from 1 February 20, and from 1 March 40. Each is paid twice, once on a day of change.
fn with_two_amendments() -> (Folder, String) {
    let (folder, mut log) =
        (Folder::new(), format!("date,event,by,job\n{}{}", work("01-10", "a"), work("02-01", "b")));
    folder.write("hire.contract", HIRE);
    folder.run("genesis hire.contract -o m0.yaml").exits(0);
    folder.write("log.csv", &log);
    amend(&folder, 20, "--previous m0.yaml --log log.csv -o m1.yaml");
    log += &(work("02-01", "c") + &work("02-20", "d"));
    folder.write("log.csv", log.clone() + "2027-03-01,,,\n");
    amend(&folder, 40, "--previous m1.yaml --previous m0.yaml --log log.csv -o m2.yaml");
    log += &(work("03-01", "e") + &work("03-09", "f"));
    folder.write("log.csv", &log);
    (folder, log)
}

#[test]
fn each_line_runs_under_the_version_then_in_force() {
    let (folder, log) = with_two_amendments();
    folder.shell("rm *.ids").exits(0);
    let state =
        folder.run("replay m2.yaml m0.yaml m1.yaml log.csv --format json").exits(0).json()["state"].clone();
    assert_eq!(state, json!({"bank": "140", "budget": "860"}));
    folder
        .run("replay m0.yaml m1.yaml m2.yaml log.csv")
        .exits(0)
        .says("2027-03-01  amendment 2 comes into force");
    for (on, sequence, bank) in
        [("01-31", 0, "10"), ("02-01", 1, "40"), ("02-28", 1, "60"), ("03-01", 2, "100")]
    {
        let status = folder
            .run(&format!("status m0.yaml m1.yaml m2.yaml log.csv --on 2027-{on} --format json"))
            .exits(0)
            .json();
        assert_eq!((&status["sequence"], &status["entries"][0]["value"]), (&sequence.into(), &bank.into()));
    }
    folder.write("log.csv", log + &work("03-10", "a"));
    folder.run("replay m0.yaml m1.yaml m2.yaml log.csv").exits(1).says("line 8 was refused");
    folder.run("replay m0.yaml m2.yaml log.csv").exits(1).says("gap");
    folder
        .run("status m2.yaml log.csv --on 2027-02-01 --from-opening")
        .exits(2)
        .says("before this version opens");
}

#[test]
fn a_log_that_does_not_give_an_opening_is_refused() {
    let (folder, log) = with_two_amendments();
    for other in [
        edited(&log, &work("01-10", "a"), ""),
        edited(&log, "job\n", &format!("job\n{}", work("01-05", "z"))),
    ] {
        folder.write("log.csv", other);
        folder
            .run("replay m0.yaml m1.yaml m2.yaml log.csv")
            .exits(1)
            .says("never comes to the opening of sequence 1");
    }
}

#[test]
fn verify_takes_one_log_for_the_whole_chain_only_when_it_is_told_to() {
    let (folder, _) = with_two_amendments();
    let verify = "verify m0.yaml m1.yaml m2.yaml --proofs-only --log log.csv";
    folder.run(verify).exits(1);
    folder.run(&format!("{verify} --whole-log")).exits(1).says("--balances-only");
    folder
        .run(&format!("{verify} --whole-log --balances-only"))
        .exits(0)
        .says("sequence 1 is what the log gives\n");
}

#[test]
fn a_line_that_could_be_of_either_version_is_never_guessed_at() {
    let (folder, log) = with_two_amendments();
    let waved = edited(&log, &work("02-01", "c"), &format!("2027-02-01,wave,firm,\n{}", work("02-01", "c")));
    folder.write("log.csv", &waved);
    folder.run("replay m0.yaml m1.yaml log.csv").exits(0);
    folder.write("log.csv", edited(&waved, "01-10", "01-11"));
    folder.run("replay m0.yaml m1.yaml log.csv").exits(2).says("after line 3 or after line 4");
}

#[test]
fn a_recorded_log_goes_on_under_each_amendment() {
    let folder = Folder::new();
    folder.write("hire.contract", HIRE);
    folder
        .shell("for party in client firm; do manifest keygen --as $party -o $party; done > signers")
        .exits(0);
    folder.run("genesis hire.contract -o m0.yaml --as client --key client").exits(0);
    folder.run("sign m0.yaml --as firm --key firm").exits(0);
    let record = |version: u32, job: &str| {
        folder.run(&format!("record m{version}.yaml log --event work --as firm --key firm --arg job={job} --date 2027-02-01 --event-key {job}"))
    };
    record(0, "a").exits(0);
    for (version, fee, job) in [(1, 20, "b"), (2, 40, "c")] {
        amend(
            &folder,
            fee,
            &format!(
                "--previous m{}.yaml --log log -o m{version}.yaml --as client --key client",
                version - 1
            ),
        );
        folder.shell("cp log closed").exits(0);
        record(version, job).exits(0);
        folder.run(&format!("sign m{version}.yaml --as firm --key firm --log log {ACCEPT}")).exits(0);
    }
    record(2, "a").exits(0).says("its key is in log already");
    record(1, "d").exits(1).says("recorded under another manifest");
    assert_eq!(folder.run("replay m2.yaml log --format json").exits(0).json()["state"]["bank"], "70");
    folder
        .run("verify m0.yaml m1.yaml m2.yaml --signers signers --log log")
        .exits(0)
        .says("sequence 1 and 2 is what the log gives");
    folder.run("render m2.yaml --log log").exits(0);

    folder.shell("cp closed log").exits(0);
    record(1, "late").exits(0);
    record(2, "d").exits(1).says("that amendment leaves it out");
}

#[test]
fn a_chain_of_format_1_runs_one_log_too() {
    let folder = Folder::new();
    folder.shell("cp corpus/amendments/lifts.* .; cat lifts.[012].jsonl > log; : > empty").exits(0);
    let whole = folder.run("replay lifts.[0123].manifest.yaml log --format json").json();
    assert_eq!(
        whole["state"],
        folder.run("replay lifts.3.manifest.yaml empty --format json").json()["state"]
    );
}

const TAB: &str = "contract tab party client party firm unit EUR account paid: EUR account bank: EUR
event bill(amount: EUR[1 .. 100]) by firm { move amount from paid to bank }\n";

/// The amendment opens after one bill, and changes nothing.
fn with_an_amended_tab(name: &str, log: &str) -> Folder {
    let folder = Folder::new();
    folder.write("tab.contract", TAB);
    folder.write(name, log);
    folder.run("genesis tab.contract -o m0.yaml").exits(0);
    folder.run(&format!("amend tab.contract --previous m0.yaml --log {name} -o m1.yaml")).exits(0);
    folder
}

#[test]
fn lines_that_an_opening_holds_do_not_count_again() {
    const TWICE: &str = "its first lines give the opening of sequence 1";
    let bank = |folder: &Folder, rest: &str| {
        folder.run(&format!("replay {rest} --format json")).exits(0).json()["state"]["bank"].clone()
    };
    let folder = with_an_amended_tab("log.csv", "event,by,amount\nbill,firm,100\n");
    folder.write("log.csv", "event,by,amount\nbill,firm,100\nbill,firm,7\n");
    folder.write("copy.csv", "event;by;amount\nbill;firm;60\nbill;firm;40\nbill;firm;7\n");
    folder.write("own.csv", "event,by,amount\nbill,firm,7\n");
    for log in ["log.csv", "copy.csv"] {
        folder.run(&format!("replay m1.yaml {log}")).exits(0).says(TWICE);
        folder.run(&format!("status m1.yaml {log}")).exits(2).says(TWICE).says("--from-opening");
        folder.run(&format!("amend tab.contract --previous m1.yaml --log {log}")).exits(2).says(TWICE);
        assert_eq!(bank(&folder, &format!("m0.yaml m1.yaml {log}")), "107");
        assert_eq!(bank(&folder, &format!("m1.yaml {log} --from-opening")), "207");
    }
    assert_eq!(bank(&folder, "m1.yaml own.csv"), "107");

    folder.run("amend tab.contract --previous m1.yaml --log log.csv --from-opening -o m2.yaml").exits(0);
    folder.run("keygen --as client -o key").exits(0);
    folder.sign_blindly("m1.yaml", "client", "key", proof_manifest::SIGNATURE_NAMESPACE);
    folder.shell("rm m0.yaml").exits(0);
    folder.run("sign m2.yaml --as client --key key --log log.csv").exits(2).says(TWICE);
}

#[test]
fn like_lines_about_other_ids_are_new() {
    let (folder, head) = (Folder::new(), "date,event,by,job\n");
    folder.write("hire.contract", HIRE);
    folder.run("genesis hire.contract -o m0.yaml").exits(0);
    ["a", "b"].iter().for_each(|job| folder.write(job, head.to_owned() + &work("01-10", job)));
    folder.run("amend hire.contract --previous m0.yaml --log a -o m1.yaml").exits(0);
    folder.run("amend hire.contract --previous m1.yaml --log b -o m2.yaml").exits(0);
    folder.shell("rm m0.yaml; manifest status m1.yaml a").exits(2).says("its first lines give the opening");
}

#[test]
fn a_key_from_before_an_opening_is_not_taken_for_new() {
    const UNKNOWN: &str = "cannot show whether an event before that had the same";
    let line =
        |key| format!(r#"{{"event": "bill", "by": "firm", "args": {{"amount": "9"}}, "key": "{key}"}}"#);
    let folder = with_an_amended_tab("log", &line("K1"));
    folder.write("again", line("K1").replace('9', "8") + "\n");
    folder.run("replay m1.yaml again").exits(2).says(UNKNOWN);

    let bill = "--event bill --as firm --arg amount=9";
    folder.run(&format!("record m1.yaml new {bill}")).exits(0);
    folder.run(&format!("record m1.yaml new {bill} --event-key K1")).exits(2).says(UNKNOWN);
    folder.run(&format!("record m1.yaml new {bill} --event-key K2 --from-opening")).exits(0);
    folder.run("replay m1.yaml new").exits(0);
    folder
        .run(&format!("record m1.yaml m0.yaml log {bill} --event-key K1"))
        .exits(0)
        .says("is in log already");
}

#[test]
fn a_tighter_ceiling_that_is_not_proven_is_a_regression() {
    let folder = Folder::new();
    let source =
        |most: &str| format!("{TAB} ceiling total: bank <= {most} EUR").replace("1 .. 100", "1 .. 1");
    folder.write("old.contract", source("9_000_000_000"));
    folder.write("new.contract", source("3_000_000_000"));
    let found = folder.run("diff old.contract new.contract --depth 5 --budget 2000000").exits(1);
    found.says("is stronger, and it is only BOUNDED, so it may refuse more");
}

#[test]
fn nobody_uses_up_the_key_of_another_sender() {
    let folder = Folder::new();
    folder.write("tab.contract", format!("{TAB}event note by client {{}}"));
    folder.run("genesis tab.contract -o m0.yaml").exits(0);
    folder.run("record m0.yaml log --event note --as client --event-key 7").exits(0);
    let bill = |amount| {
        folder.run(&format!("record m0.yaml log --event bill --as firm --arg amount={amount} --event-key 7"))
    };
    bill(9).exits(0).says("recorded in log");
    bill(9).exits(0).says("is in log already");
    bill(8).exits(1).says("with other content");
    assert_eq!(folder.run("replay m0.yaml log --format json").exits(0).json()["state"]["bank"], "9");
}

#[test]
fn an_amendment_from_before_anything_happened_takes_the_first_days_steps() {
    let folder = Folder::new();
    let rent = |first: u32| {
        let source = edited(TAB, "contract tab", "contract tab term 2027-01-01 .. 2027-12-31");
        format!(
            "{source} var rent: EUR[0 .. 9] = {first} EUR schedule due every month from 2027-01-01 {{ move rent from paid to bank }}"
        )
    };
    folder.write("empty", "");
    folder.write("log", r#"{"event": "bill", "by": "firm", "date": "2027-02-01", "args": {"amount": "10"}}"#);
    folder.write("tab.contract", rent(7));
    folder.run("genesis tab.contract -o m0.yaml").exits(0);
    for (first, bank) in [(7, "24"), (9, "28")] {
        folder.write("tab.contract", rent(first));
        let accept = "--accept var/rent --accept exposure/paid/pays --accept exposure/bank/receives";
        folder
            .run(&format!("amend tab.contract --previous m0.yaml --log empty {accept} -o m1.yaml"))
            .exits(0);
        assert_eq!(
            folder.run("replay m0.yaml m1.yaml log --format json").exits(0).json()["state"]["bank"],
            bank
        );
        let status = folder.run("status m0.yaml m1.yaml log --on 2027-02-01 --format json").exits(0).json();
        assert_eq!(status["sequence"], 1);
    }
}

#[test]
fn a_new_event_for_a_party_whose_own_is_used_up_is_pointed_out() {
    let folder = Folder::new();
    let old = edited(TAB, "contract tab", "contract tab term 2027-01-01 .. 2027-12-31")
        + "var done: bool = false event start by client { require not done set done = true }";
    folder.write("old.contract", &old);
    folder.write("new.contract", old + " event note by client {}");
    folder.write("empty", "");
    folder.write("log", r#"{"event": "start", "by": "client", "date": "2027-01-02"}"#);
    folder.run("genesis old.contract -o m0.yaml").exits(0);
    for (log, count) in [("empty", "0"), ("log", "1")] {
        let amend = format!("manifest amend new.contract --previous m0.yaml --log {log}");
        folder
            .shell(&format!("{amend} >out && echo =$(grep -c 'lets client, who could send nothing' out)="))
            .says(&format!("={count}="));
    }
}

#[test]
fn a_mapping_may_come_through_a_pipe() {
    let folder = with_an_amended_tab("log.csv", "event,by,amount\nbill,firm,100\n");
    folder.write("books.csv", "Sum\n7\n");
    folder.write("map", "events:\n  - event: bill\n    by: firm\n    args: {amount: Sum}\n");
    for (manifest, bank) in [("m0.yaml", "7"), ("m1.yaml", "107")] {
        let replay = format!("cat map | manifest replay {manifest} books.csv --map /dev/stdin --format json");
        assert_eq!(folder.shell(&replay).exits(0).json()["state"]["bank"], bank);
    }
}
