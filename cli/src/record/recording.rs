//! Judges an event and appends it, by the snapshot if that is fresh, and otherwise by the whole log.

use std::path::Path;

use proof_manifest::{Cause, Decision, Manifest, NewEvent, NewLine, Recorder, Signers, Snapshot};
use proof_manifest_report::story::{self, Happening};

use super::journal::Journal;
use super::snapshot::{self, SnapshotFile};
use proof_manifest_commands::failure::{About, Done};
use proof_manifest_commands::key::LineKey;
use proof_manifest_commands::terminal;

/// One event on its way into a log that is locked.
pub struct Attempt<'a> {
    pub manifest: &'a Manifest,
    pub event: &'a NewEvent,
    pub key: Option<&'a LineKey>,
    pub signers: Option<&'a Signers>,
    pub log: &'a Path,
    pub journal: &'a Journal<'a>,
}

/// What became of it.
pub struct Receipt {
    pub outcome: &'static str,
    pub hash: Option<String>,
    pub reason: Option<String>,
    pub steps: Vec<Happening>,
    pub violations: Vec<String>,
}

impl Attempt<'_> {
    /// `None` if there is no snapshot to go by.
    pub fn on_the_snapshot(&self) -> Done<Option<Receipt>> {
        let Some(snapshot) = SnapshotFile::open(&snapshot::beside(self.log), self.journal, self.manifest)
        else {
            return Ok(None);
        };
        let mut recorder = Recorder::resumed(self.manifest, snapshot);
        match story::judge(self.manifest.contract(), &recorder, self.event) {
            Err(error) if matches!(error.cause(), Cause::Snapshot(_)) => Ok(None),
            judged => self.conclude(&mut recorder, judged.about(self.log)?).map(Some),
        }
    }

    pub fn on_the_whole_log(&self, linked: &Manifest) -> Done<Receipt> {
        let mut recorder = Recorder::after(linked, self.journal.reader().about(self.log)?).about(self.log)?;
        if let Some(line) = recorder.unfinished_line() {
            let tail = self.journal.cut_tail().about(self.log)?;
            terminal::note(format!(
                "{}: line {line} was never finished, and is cut off: {}",
                self.log.display(),
                String::from_utf8_lossy(&tail)
            ));
        }
        let judged = story::judge(linked.contract(), &recorder, self.event).about(self.log)?;
        let (receipt, path) = (self.conclude(&mut recorder, judged)?, snapshot::beside(self.log));
        if let Err(error) = SnapshotFile::save(&path, self.journal, self.manifest, recorder.into_snapshot()) {
            terminal::note(format!(
                "{}: {error}; without a snapshot, each event reads the whole log",
                path.display()
            ));
        }
        Ok(receipt)
    }

    fn conclude<S: Snapshot>(
        &self,
        recorder: &mut Recorder<S>,
        (decision, steps): (Decision, Vec<Happening>),
    ) -> Done<Receipt> {
        let last = steps
            .last()
            .and_then(|step| step.refusal.clone().or_else(|| Some(step.broken.first()?.detail.clone())))
            .unwrap_or_default();
        let mut receipt =
            Receipt { outcome: "refused", hash: None, reason: None, steps, violations: Vec::new() };
        match decision {
            Decision::Accepted(line) => {
                self.journal.append(&line.text(self.signature(&line)?.as_deref())).about(self.log)?;
                (receipt.outcome, receipt.hash, receipt.violations) =
                    ("recorded", Some(line.hash().into()), line.violations.clone());
                // A snapshot that missed this line is stale, and will be made again.
                let _ = recorder.commit(*line);
            }
            Decision::Repeated { hash } => (receipt.outcome, receipt.hash) = ("repeated", hash),
            Decision::OtherContent => {
                receipt.reason = Some("its key is in the log already, with other content".into())
            }
            Decision::Harmful => receipt.reason = Some(format!("it would break the contract: {last}")),
            _ => receipt.reason = Some(format!("the contract refuses it: {last}")),
        }
        Ok(receipt)
    }

    fn signature(&self, line: &NewLine) -> Done<Option<String>> {
        let Some(key) = self.key.filter(|_| line.sender().is_some()) else { return Ok(None) };
        let signature = key.sign(line)?;
        self.signers.map_or(Ok(()), |signers| signers.check_line(line, &signature)).about(key.path())?;
        Ok(Some(signature))
    }
}
