//! `manifest record`.

mod journal;
mod recording;
mod snapshot;

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::limits::DOCUMENT_BYTES;
use proof_manifest::{Day, Manifest, NewEvent, SignatureStatus, Signers, today};
use proof_manifest_report as view;
use serde_json::{Value, json};

use journal::Journal;
use proof_manifest_commands::arguments::{Effort, Format, LogSpelling, day, name};
use proof_manifest_commands::failure::{About, Done, Failure};
use proof_manifest_commands::history::{Chain, Overlap, manifests_and_logs};
use proof_manifest_commands::key::Key;
use proof_manifest_commands::status::Status;
use proof_manifest_commands::subject::read_sealed;
use proof_manifest_commands::terminal;
use proof_manifest_commands::trust::{Trust, signatures};
use recording::{Attempt, Receipt};

/// Append one event to a log if the contract accepts it, or say why not
#[derive(Args)]
#[command(override_usage = "manifest record [OPTIONS] <MANIFEST>... <LOG>")]
#[command(after_help = "Examples:
  manifest record lease.manifest.yaml events.jsonl --event pay --as tenant --arg amount=950 --key tenant.key
  manifest record lease.manifest.yaml events.jsonl --map invoices.map.yaml < invoice.xml")]
pub struct Record {
    /// The manifest that is in force
    manifest: PathBuf,
    /// Any earlier manifests that the log runs under and that are not in the same folder, and then the log
    #[arg(required = true, value_name = "LOG")]
    rest: Vec<PathBuf>,
    /// The event [default: one line of a log, from standard input]
    #[arg(long, value_name = "NAME", requires = "party", value_parser = name)]
    event: Option<String>,
    /// Its sender
    #[arg(long = "as", alias = "by", value_name = "PARTY", value_parser = name)]
    party: Option<String>,
    /// One of its arguments; a list or a record is JSON
    #[arg(long = "arg", value_name = "NAME=VALUE", requires = "event", value_parser = argument)]
    arguments: Vec<(String, String)>,
    /// Its day [default: today]
    #[arg(long, value_name = "DATE", requires = "event", value_parser = day)]
    date: Option<Day>,
    /// What tells it from an equal event, so that it is recorded once however often it is sent
    #[arg(long, value_name = "TEXT", requires = "event")]
    event_key: Option<String>,
    /// The sender's OpenSSH key, to sign the line with
    #[arg(long)]
    key: Option<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    spelling: LogSpelling,
}

fn argument(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or("it needs the form NAME=VALUE")
}

impl Record {
    pub fn run(self) -> Done {
        let (earlier, [log]) = manifests_and_logs(&self.rest) else {
            return Err(Failure::new("name one log, after the manifests"));
        };
        let (options, signers) = (self.effort.options()?, self.trust.signers()?);
        let chain = Chain::of(
            (read_sealed(&self.manifest, &options)?.manifest, self.manifest.clone()),
            earlier,
            &options,
        )?;
        let (manifest, path) = chain.latest().clone();
        require_signatures(&manifest, &path, signers.as_ref())?;
        let event = self.event(&manifest)?;
        let key = self.key.as_deref().map(|path| Key::read(path)?.for_lines()).transpose()?;

        let journal = Journal::open(log).about(log)?;
        let is_new = journal.metadata().about(log)?.len() == 0;
        let attempt = Attempt {
            manifest: &manifest,
            event: &event,
            key: key.as_ref(),
            signers: signers.as_ref(),
            log,
            journal: &journal,
        };
        let receipt = match attempt.on_the_snapshot()? {
            Some(receipt) => receipt,
            None => attempt.on_the_whole_log(
                &chain.under(&[log], &self.spelling, Overlap::Refuse, &options)?.linked()?,
            )?,
        };
        drop(journal);
        self.print(&manifest, &receipt, log, is_new);
        Ok(Status::finding_if(receipt.reason.is_some()))
    }

    fn event(&self, manifest: &Manifest) -> Done<NewEvent> {
        let (mut bytes, origin) =
            (Vec::new(), Path::new(if self.event.is_some() { "the event" } else { "standard input" }));
        match &self.event {
            Some(event) => bytes = self.of_flags(manifest, event).into_bytes(),
            None if io::stdin().is_terminal() => {
                return Err(Failure::new(
                    "pass --event and --as, or give one line of a log on standard input",
                ));
            }
            None => _ = io::stdin().take(DOCUMENT_BYTES as u64 + 1).read_to_end(&mut bytes).about(origin)?,
        }
        // One JSON object may be spread over several lines.
        if serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok() {
            bytes.retain(|byte| !b"\r\n".contains(byte));
        }
        let event = self
            .spelling
            .about(NewEvent::parse(manifest, &bytes[..], &self.spelling.format()?, today()), &[origin])?;
        match self.party.as_deref().filter(|party| Some(*party) != event.sender()) {
            Some(party) => Err(Failure::at(origin, format!("it is no event that {party} sends"))),
            None => Ok(event),
        }
    }

    /// As a line of JSON, in which a repeated argument stays repeated.
    fn of_flags(&self, manifest: &Manifest, event: &str) -> String {
        let arguments = self.arguments.iter().map(|(name, value)| {
            let is_json = manifest.contract().takes_json(event, name)
                && serde_json::from_str::<serde::de::IgnoredAny>(value).is_ok();
            format!("{}: {}", json!(name), if is_json { value.clone() } else { json!(value).to_string() })
        });
        let line = view::json::without_nulls(
            json!({"event": event, "by": self.party, "date": self.date.map(view::date), "key": self.event_key}),
        );
        format!(r#"{{"args": {{{}}}, {}"#, Vec::from_iter(arguments).join(", "), &line.to_string()[1..])
    }

    fn print(
        &self,
        manifest: &Manifest,
        Receipt { outcome, hash, reason, steps, violations }: &Receipt,
        log: &Path,
        is_new: bool,
    ) {
        if self.format == Format::Json {
            let object = json!({"format": 1, "outcome": outcome, "hash": hash, "reason": reason, "violations": Value::from(violations.clone())});
            return terminal::print(&view::json::line(&view::json::without_nulls(object)));
        }
        terminal::print(
            &steps
                .iter()
                .map(|step| view::steps::happening(manifest.contract().checked(), step, &[]))
                .collect::<String>(),
        );
        let (log, hash) =
            (log.display(), hash.as_ref().map(|hash| format!(", with the hash {hash}")).unwrap_or_default());
        terminal::say(match reason {
            Some(reason) => format!("not recorded: {reason}"),
            None if *outcome == "repeated" => format!("its key is in {log} already{hash}"),
            None if is_new => format!("recorded as the first event of {log}{hash}"),
            None => format!("recorded in {log}{hash}"),
        });
    }
}

fn require_signatures(manifest: &Manifest, path: &Path, signers: Option<&Signers>) -> Done<()> {
    let Some(signers) = signers else {
        terminal::note(format!("{}: its proofs check; its signatures were not checked", path.display()));
        return Ok(());
    };
    match signatures(signers, manifest, None, path)?
        .iter()
        .find(|each| each.status != SignatureStatus::Trusted)
    {
        Some(signature) => Err(Failure::finding(format!("{}: {signature}", path.display()))),
        None => Ok(()),
    }
}
