//! What an author meets: diagnostics, lints, `explain`, `fmt`, the language server and the reference's examples.

#![cfg(feature = "prove")]
#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod documents;
mod explain;
mod failures;
mod fmt;
mod limits;
mod lints;
mod lsp;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

const PARTIES_AND_POOL: &str = "contract example
party buyer
unit EUR decimals 2
account seller: EUR
pool budget: EUR = 1_000 EUR capacity 1_000 EUR
";

fn manifest(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_manifest"));
    command.current_dir(folder).args(arguments.split_whitespace()).env("NO_COLOR", "1");
    command
}

struct Ran {
    status: i32,
    /// Standard output, then standard error.
    text: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Self { status: output.status.code().unwrap_or(-1), text }
    }
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.text).map_err(|_| &self.text).unwrap()
    }

    fn codes(&self) -> Vec<String> {
        self.json()["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each["code"].as_str().unwrap().into())
            .collect()
    }
}

/// Runs in a new folder that holds these files.
fn run(arguments: &str, files: &[(&str, &str)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    manifest(folder.path(), arguments).output().unwrap().into()
}

fn check(source: &str, profile: &str) -> Ran {
    run("check a.contract --profile profile --format json", &[("a.contract", source), ("profile", profile)])
}
