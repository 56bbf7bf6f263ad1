//! `manifest prove`.

use std::path::PathBuf;

use clap::Args;
use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest::{LaterEvidence, Options};

use crate::arguments::Effort;
use crate::failure::{About, Done};
use crate::status::Status;
use crate::subject::read_manifest;
use crate::{files, terminal};
use proof_manifest_report as view;

#[derive(Args)]
#[command(after_help = "Example:\n  manifest prove lease.manifest.yaml --budget 500_000_000")]
pub struct Prove {
    /// The manifest, which is not changed; the evidence is written beside it, as MANIFEST.evidence
    manifest: PathBuf,
    #[command(flatten)]
    effort: Effort,
}

impl Prove {
    pub fn run(self) -> Done {
        let (path, options) = (&self.manifest, self.effort.options()?);
        // A small budget is for a short try, and should not keep what is known from being checked.
        let mut checking = Options::default();
        checking.budget = checking.budget.max(options.budget);
        let (manifest, output) = (read_manifest(path, &checking)?, files::evidence_path(path));
        let kept = files::exists(&output).then(|| {
            LaterEvidence::verify(files::read(&output, MANIFEST_BYTES)?, &manifest, &checking).about(&output)
        });
        let kept = kept.transpose()?;
        let found = LaterEvidence::find(&manifest, &options).about(path)?;
        let found = found.filter(|found| kept.as_ref().is_none_or(|kept| is_worth_more(found, kept)));
        let best = found.as_ref().or(kept.as_ref());
        view::later::sentences(best).into_iter().for_each(terminal::say);
        match &found {
            Some(found) => {
                files::write(&output, found.text().as_bytes(), &[path])?;
                terminal::say(format!("wrote {}", output.display()));
            }
            None if kept.is_some() => {
                terminal::say(format!("kept {}, as this try did no better", output.display()))
            }
            None => terminal::say(format!("found nothing to add to the verdicts of {}", path.display())),
        }
        Ok(Status::finding_if(best.is_some_and(breaks_something)))
    }
}

fn breaks_something(evidence: &LaterEvidence) -> bool {
    evidence.additions().any(|(_, now)| now.has_counterexample())
}

/// A first counterexample outweighs any proof. Otherwise nothing that is known may be lost.
fn is_worth_more(found: &LaterEvidence, kept: &LaterEvidence) -> bool {
    (breaks_something(found) && !breaks_something(kept)) || (found.adds_to(kept) && !kept.adds_to(found))
}
