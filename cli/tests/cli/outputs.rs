//! What other programs and people read: SARIF, Markdown, positions, and why a file is refused.

use proof_manifest::{Manifest, Options};

use crate::support::{Folder, GRANT, each, edited};

#[test]
fn sarif_describes_its_rules_and_doubles_braces() {
    let folder = Folder::new();
    folder.write("open.contract", "contract c party p event e");
    folder.write("flawed.contract", edited(GRANT, "award = 12", "award = 11"));
    let log = folder.run("check open.contract flawed.contract --format sarif").exits(1).json();
    assert!(log["$schema"].as_str().unwrap().ends_with("sarif-schema-2.1.0.json"));
    let run = &log["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
    assert_eq!(each(&run["tool"]["driver"]["rules"]).count(), 2);
    for rule in each(&run["tool"]["driver"]["rules"]) {
        assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string(), "{rule}");
    }
    assert!(run["results"][0]["message"]["text"].as_str().unwrap().contains("`{{`"), "{run}");
}

#[test]
fn sarif_says_when_a_file_could_not_be_checked() {
    let folder = Folder::with_grant();
    for (arguments, has_results) in
        [("grant.contract lost", true), ("lost", false), ("grant.contract --profile lost", false)]
    {
        let log = folder.run(&format!("check {arguments} --format sarif")).exits(2).json();
        let (run, invocation) = (&log["runs"][0], &log["runs"][0]["invocations"][0]);
        assert_eq!(invocation["executionSuccessful"], false);
        assert!(
            invocation["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap().contains("lost")
        );
        assert_eq!(run["results"].is_array(), has_results);
    }
}

#[test]
fn markdown_has_users_text_only_in_code() {
    let folder = Folder::with_grant();
    let new = edited(GRANT, "Clause 1", "[see](https://example.com) `@all` #1")
        + "account www.example.com: EUR\nevent deadbeef { move fund from fund to www.example.com }\n";
    folder.write("new.contract", new);
    let markdown = folder.run("diff grant.contract new.contract --format markdown").exits(1).stdout;
    let (text, source) = markdown.split_once("### Source").unwrap();
    assert!(source.trim_start().starts_with("```diff") && text.contains("www.example.com"));
    for line in text.lines().filter(|line| !line.starts_with("###")) {
        let outside: String = line.split(if line.contains("``") { "``" } else { "`" }).step_by(2).collect();
        assert!(["example", "@", "#", "[", "deadbeef"].iter().all(|bait| !outside.contains(bait)), "{line}");
    }
}

#[test]
fn check_on_a_manifest_gives_that_files_lines() {
    let folder = Folder::new();
    // A line separator makes the source one quoted string.
    for (comment, expected) in [("", "forgotten = 5"), ("// \u{2028}", "  source: ")] {
        folder.write("a.contract", format!("{GRANT}\nconst forgotten = 5 EUR\n{comment}"));
        folder.run("genesis a.contract -o m.yaml").exits(0);
        let found = &folder.run("check m.yaml --format json").exits(0).json()["diagnostics"][0];
        let [line, column] = ["line", "column"].map(|key| found[key].as_u64().unwrap() as usize);
        assert!(folder.read("m.yaml").lines().nth(line - 1).unwrap()[column - 1..].starts_with(expected));
        folder.run("check m.yaml").says(&format!("m.yaml:{line}:{column}"));
        folder
            .run("check m.yaml --format sarif")
            .says(&format!("\"startLine\":{line},\"startColumn\":{column}"));
    }
}

#[test]
fn a_manifest_that_is_cut_short_is_called_so() {
    let folder = Folder::new();
    folder.write("a.contract", edited(GRANT, "The Town", "Växjö"));
    folder.run("genesis a.contract -o m.yaml").exits(0);
    for text in ["m.yaml", "corpus/sealed/escrow.manifest.yaml"].map(|path| folder.read(path)) {
        let bytes = text.as_bytes();
        let ends = (0..bytes.len() - 1)
            .filter(|end| end % 97 == 0 || bytes[end - 1] == b'\n' || bytes[end - 1] > 127);
        let refusals =
            ends.filter_map(|end| Some((end, Manifest::verify(&bytes[..end], &Options::default()).err()?)));
        let vague = Vec::from_iter(refusals.filter(|(_, error)| !error.to_string().contains("cut short")));
        assert!(vague.is_empty(), "{vague:#?}");
        folder.write("short.yaml", &bytes[..bytes.len() / 2]);
        folder.run("verify short.yaml --proofs-only").exits(1).says("it is cut short");
    }
}
