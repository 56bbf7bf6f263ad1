//! `record`, and what `replay` and `verify` find in a log that it wrote.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::time::Duration;

use proof_manifest::{Decision, LogFormat, Manifest, NewEvent, Options, Recorder, SigningKey, replay};

use crate::support::{Folder, GRANT, as_windows_saves_it, draw, edited, has};

const DRAW: &str = "record m0.yaml log --event draw --as club --arg amount";

fn with_three_draws() -> (Folder, String) {
    let folder = Folder::with_signed_grant();
    let hashes = [1, 2, 3].map(|amount| {
        folder.run(&format!("{DRAW}={amount} --key club --format json")).exits(0).json()["hash"].clone()
    });
    (folder, hashes[2].as_str().unwrap().into())
}

fn drawn(folder: &Folder) -> String {
    folder.run("replay m0.yaml log --format json").exits(0).json()["state"]["club_bank"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn an_event_is_appended_or_refused_with_its_reason() {
    let folder = Folder::with_signed_grant();
    folder.run(&format!("{DRAW}=5")).exits(0).says("12 EUR -> 7 EUR").says("the first event of log");
    folder
        .shell(
            r#"echo '{"event": "draw",
        "by": "club", "args": {"amount": 5}}' | manifest record m0.yaml log"#,
        )
        .exits(0);
    let before = folder.read("log");
    folder.run(&format!("{DRAW}=3")).exits(1).says("not recorded").says("amount = 3 EUR and fund = 2 EUR");
    folder.run("record m0.yaml log --event draw --as funder --arg amount=1").exits(1);
    folder.run(&format!("{DRAW}=1 --arg amount=2")).exits(2).says("amount");
    folder.run(&format!("{DRAW}=1,5")).exits(2).says("no decimal number");
    folder.write("two", draw(1) + &draw(1));
    folder.run("record m0.yaml log < two").exits(2).says("just one event");
    folder.run("record grant.contract log < two").exits(2).says("no manifest");
    assert_eq!((folder.read("log"), drawn(&folder)), (before, "10".into()));
}

#[test]
fn a_key_is_recorded_once_and_equal_events_without_one_twice() {
    let folder = Folder::with_signed_grant();
    let first = folder.run(&format!("{DRAW}=2 --event-key k --format json")).exits(0).json();
    for _ in 0..2 {
        let again = folder.run(&format!("{DRAW}=2 --event-key 'k ' --format json")).exits(0).json();
        assert_eq!((&again["outcome"], &again["hash"]), (&"repeated".into(), &first["hash"]));
        folder.run(&format!("{DRAW}=3 --event-key k")).exits(1).says("other content");
        folder.run(&format!("{DRAW}=2 --event-key k --date 1999-01-01")).exits(1).says("other content");
        folder.run(&format!("{DRAW}=1")).exits(0);
        folder.shell("rm log.snapshot").exits(0);
    }
    assert_eq!(drawn(&folder), "4");
}

#[test]
fn an_event_that_would_break_an_undecided_promise_is_not_recorded() {
    let folder = Folder::with_grant();
    folder.write("grant.contract", edited(GRANT, "award = 12", "award = 9"));
    folder.run("genesis grant.contract -o m0.yaml --budget 1 --allow ceiling-safety/total --allow pool-safety/fund/floor --allow pool-safety/fund/capacity --allow dead-branches/draw --allow conservation/EUR --allow range-safety/draw/amount-ebd7c4").exits(0);
    folder.run(&format!("{DRAW}=5")).exits(0);
    folder.run(&format!("{DRAW}=5")).exits(1).says("it would break the contract");
    assert_eq!(drawn(&folder), "5");
}

#[test]
fn a_line_that_is_changed_dropped_moved_or_added_is_found() {
    let (folder, hash) = with_three_draws();
    let log = folder.read("log");
    let lines = Vec::from_iter(log.split_inclusive('\n'));
    let checks = [
        format!("replay m0.yaml log --last-hash {hash}"),
        format!("verify m0.yaml --signers signers --log log --last-hash {hash} --unsigned club"),
    ];
    let unchained = Vec::from_iter([1, 2, 3].map(draw)).concat();
    for (forged, cause) in [
        (edited(&log, r#""amount": "2""#, r#""amount": "1""#), "line 3: it does not have the hash"),
        (edited(&log, r#""amount": "3""#, r#""amount": "1""#), "line 4: it does not have the hash"),
        ([lines[0], lines[1], lines[3]].concat(), "line 3: it does not have the hash"),
        ([lines[0], lines[2], lines[1], lines[3]].concat(), "line 2: it does not have the hash"),
        (lines[..3].concat(), "no line has the hash that you hold"),
        (lines[1..].concat(), "the line that names its manifest is gone"),
        (log.clone() + &draw(1), "line 5: it follows recorded lines"),
        (draw(1) + &log, "line 2: it does not have the hash"),
    ] {
        folder.write("log", forged);
        checks.iter().for_each(|check| _ = folder.run(check).exits(1).says(cause));
    }
    folder.write("log", unchained);
    checks.iter().for_each(|check| _ = folder.run(check).exits(1));
    folder.write("log", as_windows_saves_it(&log));
    checks.iter().for_each(|check| _ = folder.run(check).exits(0).says("it ends in the hash that you hold"));
}

#[test]
fn a_line_in_another_partys_name_is_found() {
    let (folder, _) = with_three_draws();
    let (log, checks) = (
        folder.read("log"),
        ["replay m0.yaml log --signers signers", "verify m0.yaml --signers signers --log log"],
    );
    checks.iter().for_each(|check| _ = folder.run(check).exits(0).says("each event is signed by its sender"));
    folder.run(&format!("{DRAW}=1 --key funder --signers signers")).exits(1).says("is not trusted for club");
    assert_eq!(folder.read("log"), log);

    folder.run(&format!("{DRAW}=1 --key funder")).exits(0);
    checks.iter().for_each(|check| {
        _ = folder.run(&format!("{check} --unsigned club")).exits(1).says("line 5: the key")
    });
    folder.write("log", &log);
    folder.run(&format!("{DRAW}=1")).exits(0);
    checks.iter().for_each(|check| {
        _ = folder.run(check).exits(1).says("line 5: it is in the name of club, who has not signed it")
    });
    folder.run("replay m0.yaml log --signers signers --unsigned club").exits(0);

    let signature = |line: usize| log.lines().nth(line).unwrap().split_once(r#""signature": "#).unwrap().1;
    folder.write("log", edited(&log, signature(3), signature(2)));
    folder.run(checks[0]).exits(1).says("line 4: the signature of club does not fit this line");
}

#[test]
fn openssh_verifies_a_lines_signature() {
    if has("ssh-keygen", "a second opinion on a signed line") {
        let (folder, hash) = with_three_draws();
        let line: serde_json::Value =
            serde_json::from_str(folder.read("log").lines().last().unwrap()).unwrap();
        folder.write(
            "sig",
            format!(
                "-----BEGIN SSH SIGNATURE-----\n{}\n-----END SSH SIGNATURE-----\n",
                line["signature"].as_str().unwrap()
            ),
        );
        folder
            .shell(&format!(
                "printf {hash} | ssh-keygen -Y verify -f signers -I club -n proof-manifest-log -s sig"
            ))
            .exits(0);
        folder.shell("ssh-keygen -q -t ecdsa -N '' -f other; echo club $(cat other.pub) >> signers").exits(0);
        folder.run(&format!("{DRAW}=1 --key other")).exits(0);
        folder.run("replay m0.yaml log --signers signers").exits(0);
    }
}

#[test]
fn a_write_that_is_cut_at_any_byte_loses_nothing_before_it() {
    let folder = Folder::with_signed_grant();
    folder.run(&format!("{DRAW}=1 --event-key ö")).exits(0);
    let one = folder.read("log").len();
    folder.run(&format!("{DRAW}=2 --event-key ü")).exits(0);
    let (log, manifest) =
        (folder.read("log"), Manifest::verify(folder.read("m0.yaml"), &Options::default()).unwrap());
    for length in 0..=log.len() {
        let replayed = replay(manifest.contract(), &log.as_bytes()[..length], &LogFormat::default()).unwrap();
        assert_eq!(
            replayed.lines,
            u64::from(length + 1 >= one) + u64::from(length + 1 >= log.len()),
            "{length}"
        );
    }
    for (length, total) in [(5, "4"), (one - 1, "5"), (log.find('ü').unwrap() + 1, "5"), (log.len() - 2, "5")]
    {
        folder.write("log", &log.as_bytes()[..length]);
        folder.run(&format!("{DRAW}=4")).exits(0);
        assert_eq!(drawn(&folder), total);
    }
}

#[test]
fn a_stale_or_damaged_snapshot_is_rebuilt_and_no_other_file_is_replaced() {
    let folder = Folder::with_signed_grant();
    folder.shell(&format!("manifest {DRAW}=5 && cp log.snapshot old && manifest {DRAW}=5")).exits(0);
    let fresh = std::fs::read(folder.path("log.snapshot")).unwrap();
    let mut rotten = fresh.clone();
    let balances = Vec::from_iter(
        fresh.windows(9).enumerate().filter(|(_, bytes)| *bytes == br#"["2","0","#).map(|(at, _)| at),
    );
    assert!(!balances.is_empty());
    balances.into_iter().for_each(|at| rotten[at + 2] = b'9');
    for snapshot in [
        rotten,
        std::fs::read(folder.path("old")).unwrap(),
        fresh[..fresh.len() / 2].into(),
        b"my notes".into(),
    ] {
        folder.write("log.snapshot", snapshot);
        folder.run(&format!("{DRAW}=3")).exits(1).says("fund = 2 EUR");
    }
    assert_eq!(folder.read("log.snapshot"), "my notes");
}

#[test]
fn a_plain_log_goes_on_as_a_recorded_one_and_a_sheet_does_not() {
    let folder = Folder::with_signed_grant();
    folder.write("log", draw(4).trim_end());
    folder.run(&format!("{DRAW}=5")).exits(0);
    assert_eq!(drawn(&folder), "9");
    folder.write("log", edited(&folder.read("log"), "4", "1"));
    folder.run(&format!("{DRAW}=1")).exits(1).says("line 2: it does not have the hash");
    folder.write("log", "event,by,amount\ndraw,club,1\n");
    folder.run(&format!("{DRAW}=1")).exits(2).says("only in a log of JSON Lines");
    folder.write("log", draw(9));
    folder.run(&format!("{DRAW}=1")).exits(1).says("refuses line 1");
}

#[test]
fn an_id_that_looks_like_an_earlier_one_is_not_recorded() {
    let folder = Folder::new();
    folder.run("genesis corpus/ledgers/works.contract -o m.yaml").exits(0);
    let invoice = r#"record m.yaml log --event invoice --as builder --date 2027-02-01 --arg vat=0 --arg 'lines=[{"kind": "labour", "net": 5}]' --arg no"#;
    folder.run(&format!("{invoice}=A-1")).exits(0);
    folder.run(&format!("{invoice}='A-1 '")).exits(1).says("this number is used");
    folder.run(&format!("{invoice}=\u{410}-1")).exits(2).says("looks like the earlier");
}

#[test]
fn writers_at_once_of_whom_some_are_killed_lose_nothing_and_never_overspend() {
    const EACH: u64 = 20;
    let folder = Folder::new();
    folder.write("grant.contract", GRANT.replace("12 EUR", "100 EUR"));
    folder.run("genesis grant.contract -o m0.yaml").exits(0);
    let write = |writer: u64| {
        let acknowledged = (0..EACH).filter_map(|count| {
            let (key, mut command) =
                (format!("{writer}-{count}"), Command::new(env!("CARGO_BIN_EXE_manifest")));
            command.args(format!("{DRAW}=1 --event-key {key}").split(' ')).current_dir(folder.path(""));
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            if count % 4 == writer % 4 {
                std::thread::sleep(Duration::from_millis((writer * 31 + count * 17) % 90));
                child.kill().unwrap();
            }
            let status = child.wait().unwrap().code();
            assert!(matches!(status, None | Some(0 | 1)), "{status:?}");
            (status == Some(0)).then_some(key)
        });
        Vec::from_iter(acknowledged)
    };
    let acknowledged = std::thread::scope(|scope| {
        let writers = Vec::from_iter((0..8).map(|writer| scope.spawn(move || write(writer))));
        BTreeSet::from_iter(writers.into_iter().flat_map(|writer| writer.join().unwrap()))
    });
    let log = folder.read("log");
    assert!(
        acknowledged.len() >= 60
            && acknowledged.iter().all(|key| log.matches(&format!(r#""key": "{key}""#)).count() == 1)
    );
    assert_eq!((drawn(&folder), log.lines().count()), ("100".into(), 101));
}

#[test]
fn the_library_records_with_no_files() {
    let folder = Folder::with_signed_grant();
    let manifest = Manifest::verify(folder.read("m0.yaml"), &Options::default()).unwrap();
    let key = SigningKey::from_openssh(folder.read("club"), || unreachable!()).unwrap();
    let (mut recorder, mut log) = (Recorder::after(&manifest, &b""[..]).unwrap(), String::new());
    let event = NewEvent::parse(&manifest, draw(5).as_bytes(), &LogFormat::default(), 20_000).unwrap();
    let Decision::Accepted(overtaken) = recorder.judge(&event, None).unwrap() else { panic!() };
    while let Decision::Accepted(line) = recorder.judge(&event, None).unwrap() {
        log += &line.text(Some(&key.sign_line(&line).unwrap()));
        recorder.commit(*line).unwrap();
    }
    assert!(recorder.commit(*overtaken).is_err());
    folder.write("log", log);
    folder.run("replay m0.yaml log --signers signers").exits(0);
    assert_eq!(drawn(&folder), "10");
}

#[test]
fn nobody_lets_a_deadline_pass_without_signing() {
    let (folder, _) = with_three_draws();
    folder.shell(r#"echo '{"date": "2027-07-01"}' | manifest record m0.yaml log"#).exits(0);
    folder.run("replay m0.yaml log").exits(0);
    folder
        .run("replay m0.yaml log --signers signers")
        .exits(1)
        .says("line 5: it lets time pass, and nobody has signed");
    folder.run(&format!("{DRAW}=1 --key club")).exits(0);
    folder.run("replay m0.yaml log --signers signers").exits(0);
}
