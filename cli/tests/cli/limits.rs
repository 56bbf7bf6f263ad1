//! The limits on manifests, logs and small files, just below and past each. Every refusal fits in 1 GB of memory.

use std::fs::File;

use proof_manifest::limits::*;
use proof_manifest_dsl::interpret::MOST_REPEATS;

use crate::support::{Folder, Run, draw, edited};

#[track_caller]
fn capped(folder: &Folder, arguments: &str) -> Run {
    folder.shell(&format!("ulimit -d 1000000; manifest {arguments}"))
}

fn zeros(folder: &Folder, name: &str, bytes: usize) {
    File::create(folder.path(name)).unwrap().set_len(bytes as u64).unwrap();
}

#[test]
fn the_size_of_a_file() {
    let folder = Folder::with_signed_grant();
    zeros(&folder, "big", MANIFEST_BYTES);
    capped(&folder, "verify big --proofs-only").exits(2).says("it is no manifest");
    zeros(&folder, "big", MANIFEST_BYTES + 1);
    capped(&folder, "verify big --proofs-only").exits(2).says("past the limit of 134_217_728 bytes");
    capped(&folder, "diff /dev/zero m0.yaml").exits(2).says("past the limit");

    let signers = folder.read("signers");
    let padded = |bytes: usize| signers.clone() + &"#".repeat(bytes - signers.len());
    folder.write("signers", padded(SMALL_FILE_BYTES));
    capped(&folder, "verify m0.yaml --signers signers").exits(0);
    folder.write("signers", padded(SMALL_FILE_BYTES + 1));
    capped(&folder, "verify m0.yaml --signers signers").exits(2).says("past the limit");

    zeros(&folder, "log", OPENING_LOG_BYTES + 1);
    capped(&folder, "amend grant.contract --previous m0.yaml --log log")
        .exits(2)
        .says("log: it is past the limit");
}

#[test]
fn the_lines_and_aliases_of_a_manifest() {
    let folder = Folder::new();
    let with_lines = |lines: usize| format!("proof-manifest:{}", "\n".repeat(lines - 1));
    folder.write("m.yaml", with_lines(MANIFEST_LINES));
    capped(&folder, "verify m.yaml --proofs-only").exits(1).says("missing field");
    folder.write("m.yaml", with_lines(MANIFEST_LINES + 1));
    capped(&folder, "verify m.yaml --proofs-only").exits(2).says("past the limit");

    let doublings = (1..60).map(|level| format!("  a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    folder.write("m.yaml", format!("proof-manifest:\n  a0: &a0 x\n{}", doublings.collect::<String>()));
    capped(&folder, "verify m.yaml --proofs-only").exits(1).says("line 2 has a YAML anchor");
}

#[test]
fn the_lines_and_numbers_of_a_log() {
    let folder = Folder::with_grant();
    let replay = |log: String| {
        folder.write("log", log);
        capped(&folder, "replay grant.contract log --format json")
    };
    let padded = |bytes: usize| " ".repeat(bytes + 1 - draw(1).len()) + &draw(1);
    replay(padded(LOG_LINE_BYTES)).exits(0);
    replay(padded(LOG_LINE_BYTES + 1)).exits(2).says("line 1 is past the limit");

    let with_amount = |amount: &str| edited(&draw(1), "\"1\"", amount);
    replay(with_amount(&"9".repeat(LOG_DIGITS))).exits(0).says("\"refused\":[1]");
    replay(with_amount(&"9".repeat(LOG_DIGITS + 1))).exits(2).says("past the limit of 1000 digits");
    replay(with_amount("1e999999999")).exits(2).says("past the limit of 1000 digits");

    let repeated = |times: u64| edited(&draw(1), "{", &format!("{{\"repeat\": {times}, "));
    replay(repeated(MOST_REPEATS)).exits(0).says("\"fund\":\"0\"");
    replay(repeated(MOST_REPEATS + 1)).exits(2).says("line 1: `repeat` is past the limit");

    let titled = |lines: usize| "title\n".repeat(lines) + "event,by,amount\ndraw,club,1\n";
    replay(titled(TITLE_LINES)).exits(0).says("\"fund\":\"11\"");
    replay(titled(TITLE_LINES + 1)).exits(2).says("below at most 50 other lines");

    // A quote that never closes would make one cell of the whole file.
    let unclosed = format!(
        "event,by,amount\ndraw,club,\"1\n{}",
        format!("{}\n", "x".repeat(999)).repeat(LOG_LINE_BYTES / 900)
    );
    replay(unclosed).exits(2).says("past the limit");
}

#[test]
fn the_growth_of_a_run() {
    let folder = Folder::new();
    let replay = |source: &str, log: &str| {
        folder.write("a.contract", format!("contract a party p {source}"));
        folder.write("log", log);
        capped(&folder, "replay a.contract log --format json")
    };
    let squares = "var x: int = 2 event square { set x = x * x }";
    replay(squares, r#"{"event": "square", "by": "p", "repeat": 15}"#).exits(0);
    replay(squares, r#"{"event": "square", "by": "p", "repeat": 16}"#)
        .exits(2)
        .says("past the limit of 65536 bits");
    let daily = "term 2000-01-01 .. schedule tick every day {}";
    replay(daily, r#"{"date": "4700-01-01"}"#).exits(0);
    replay(daily, r#"{"date": "4800-01-01"}"#).exits(2).says("timed steps");
}

#[test]
fn what_a_manifest_asks_of_its_verifier() {
    let folder = Folder::new();
    let source = "contract a party p var n: int = 0 possible far: n == 5_000 event add { set n = n + 1 }";
    folder.write("a.contract", source);
    folder.run("genesis a.contract -o m.yaml").exits(0);
    capped(&folder, "verify m.yaml --proofs-only").exits(0);
    capped(&folder, "verify m.yaml --proofs-only --budget 1000").exits(2).says("raise --budget");
}
