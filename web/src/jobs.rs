//! What the page may ask.

use std::path::{Path, PathBuf};

use clap::Parser;
use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest::{Contract, Options, PublicKey, TEMPLATES, looks_like_a_manifest};
use proof_manifest_commands::command::{Command, init};
use proof_manifest_commands::failure::{About, Done, Failure};
use proof_manifest_commands::folders::Folders;
use proof_manifest_commands::status::Status;
use proof_manifest_commands::{files, terminal};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{desk, editing, trying};

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub enum Job {
    /// The words after `manifest`.
    Command {
        words: Vec<String>,
    },
    /// What each file seems to be. It only chooses which lists offer it.
    Kinds {
        files: Vec<PathBuf>,
    },
    Templates,
    /// A contract's bytes as text.
    Source {
        file: PathBuf,
    },
    Read {
        file: PathBuf,
    },
    Complete {
        file: PathBuf,
        at: usize,
    },
    Judge {
        file: PathBuf,
    },
    Form {
        file: PathBuf,
    },
    Try {
        file: PathBuf,
        log: String,
    },
}

#[derive(Parser)]
#[command(name = "manifest")]
struct Words {
    #[command(subcommand)]
    command: Command,
}

impl Job {
    pub fn run(self) -> Done<Value> {
        match self {
            Self::Command { words } => Ok(command(words)),
            Self::Kinds { files } => Ok(files.iter().map(|file| kind_of(file)).collect()),
            Self::Templates => Ok(json!([&[("starter", init::STARTER)], TEMPLATES].concat())),
            Self::Source { file } => source_of(&file).map(Value::from),
            Self::Read { file } => editing::read(&file),
            Self::Complete { file, at } => editing::complete(&file, at),
            Self::Judge { file } => editing::judge(&file),
            Self::Form { file } => trying::form(&file),
            Self::Try { file, log } => trying::run(&file, &log),
        }
    }
}

fn command(words: Vec<String>) -> Value {
    let status = match Words::try_parse_from(["manifest".into()].into_iter().chain(words)) {
        Ok(Words { command }) => command.run().unwrap_or_else(Failure::report),
        Err(error) => {
            terminal::print_aside(&error.render().to_string());
            Status::CouldNotRun
        }
    };
    json!({"status": status as u8, "transcript": desk::transcript()})
}

fn kind_of(file: &Path) -> &'static str {
    let start = files::start_of(file);
    let (text, ending) =
        (String::from_utf8_lossy(&start), file.extension().unwrap_or_default().to_ascii_lowercase());
    match ending.to_str().unwrap_or_default() {
        "contract" => "contract",
        "sig" => "signature",
        "evidence" | "ids" | "checked-ids" | "pub" => "other",
        "jsonl" | "json" | "csv" | "tsv" | "xlsx" | "ods" | "xml" => "log",
        _ if looks_like_a_manifest(&start) => "manifest",
        _ if text.contains("PRIVATE KEY-----") => "key",
        "yaml" | "yml" => "settings",
        _ if PublicKey::from_openssh(&start).is_err()
            && ["ssh-", "ecdsa-"].iter().any(|kind| text.contains(kind)) =>
        {
            "signers"
        }
        _ => "other",
    }
}

fn source_of(file: &Path) -> Done<String> {
    match Contract::parse_with(
        files::read(file, MANIFEST_BYTES)?,
        &Options::default(),
        &mut Folders::of(Some(file)),
    ) {
        Ok(contract) => Ok(contract.source().into()),
        Err(error) => match error.rejection().filter(|rejection| !rejection.source.is_empty()) {
            Some(rejection) => Ok(rejection.origins.own(&rejection.source).into()),
            None => Err(error).about(file),
        },
    }
}
