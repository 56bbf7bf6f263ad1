//! `manifest sign`.

use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::internal::log_sha256;
use proof_manifest::limits::{MANIFEST_BYTES, OPENING_LOG_BYTES};
use proof_manifest::text::listed;
use proof_manifest::{Contract, Manifest};

use crate::arguments::{OpeningCheck, Rigour, name};
use crate::failure::{About, Failure, Outcome, Status};
use crate::key::Key;
use crate::subject::{Sealed, read_manifest};
use crate::{files, terminal, view};

/// Verify a manifest's proofs, show what it says, and sign it
#[derive(Args)]
#[command(after_help = "Example:\n  manifest sign lease.manifest.yaml --as landlord --key landlord.key")]
pub struct Sign {
    /// The manifest; the signature is written beside it, as MANIFEST.PARTY.sig
    manifest: PathBuf,
    /// Your name in the contract
    #[arg(long = "as", value_name = "PARTY", value_parser = name)]
    party: String,
    /// Your OpenSSH key: the private one, or the `.pub` file of one in an agent
    #[arg(long)]
    key: PathBuf,
    /// The manifest that it amends [default: the one in the same folder that has the right SHA-256]
    #[arg(long, value_name = "MANIFEST")]
    previous: Option<PathBuf>,
    /// Your own log of the previous version, to check the opening against
    #[arg(long)]
    log: Option<PathBuf>,
    #[command(flatten)]
    rigour: Rigour,
    #[command(flatten)]
    opening: OpeningCheck,
}

impl Sign {
    pub fn run(self) -> Outcome {
        let (path, options) = (&self.manifest, self.rigour.options()?);
        let sealed = Sealed::read(path, &options)?;
        let manifest = &sealed.manifest;
        let previous_path =
            self.previous.clone().map_or_else(|| find_previous(manifest, path), |given| Ok(Some(given)))?;
        let previous = previous_path.as_ref().map(|path| read_manifest(path, &options)).transpose()?;
        let versions: Vec<&Contract> =
            [manifest].into_iter().chain(&previous).map(Manifest::contract).collect();
        require_party(&self.party, &versions)?;

        terminal::print(&view::verdicts::sealed(&sealed, path));
        if let Some(previous) = &previous {
            terminal::print(&format!(
                "\n{}",
                view::changes::with_source(&manifest.follows(previous).about(path)?, &Default::default())
            ));
        }
        terminal::say("");
        match (&self.log, &previous) {
            (Some(log), Some(previous)) => {
                self.opening.run(manifest, previous, &files::read(log, OPENING_LOG_BYTES)?).about(log)?;
                let rest =
                    if self.opening.balances_only { "; its log's SHA-256 was not confirmed" } else { "" };
                terminal::say(format!("its opening is what {} gives{rest}", log.display()));
            }
            (Some(_), None) => {
                return Err(Failure::at(
                    path,
                    "it is no amendment, so it has no opening to check against --log",
                ));
            }
            (None, _) if manifest.contract().has_opening() => {
                terminal::say("its opening was not checked; pass --log with your own log")
            }
            (None, _) => {}
        }
        sealed.meets(&options).about(path)?;
        terminal::say("its proofs check; other signatures were not checked");
        Key::read(&self.key)?.sign(manifest, path, &self.party)?.write().map(|()| Status::AllIsWell)
    }
}

/// Nobody should sign an amendment without seeing what it changes.
fn find_previous(manifest: &Manifest, path: &Path) -> Outcome<Option<PathBuf>> {
    let Some(wanted) = manifest.previous() else { return Ok(None) };
    let mut candidates = files::siblings(path).into_iter();
    let found = candidates.find(|other| {
        let is_yaml = other.is_file() && other.extension().is_some_and(|extension| extension == "yaml");
        is_yaml && files::read(other, MANIFEST_BYTES).is_ok_and(|bytes| log_sha256(&bytes) == wanted)
    });
    found.map(Some).ok_or_else(|| {
        Failure::at(path, "it is an amendment; pass --previous with the manifest that it amends")
    })
}

pub fn require_party(party: &str, versions: &[&Contract]) -> Outcome<()> {
    let parties: std::collections::BTreeSet<&str> =
        versions.iter().flat_map(|contract| contract.parties()).collect();
    if parties.contains(party) {
        return Ok(());
    }
    Err(Failure::new(format!("the contract has no party `{party}`; it has {}", listed(parties))))
}
