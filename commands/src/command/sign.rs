//! `manifest sign`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use proof_manifest::limits::OPENING_LOG_BYTES;
use proof_manifest::{CheckedOpening, Contract, Diff, Manifest, Options, compare};
use proof_manifest_report::listed;

use crate::arguments::{OpeningCheck, Rigour, name};
use crate::failure::{About, Done, Failure};
use crate::history::Chain;
use crate::key::Key;
use crate::predecessor::{self, Signatory};
use crate::status::Status;
use crate::subject::read_sealed;
use crate::trust::Trust;
use crate::{files, private_ids, remedies, terminal};
use proof_manifest_report as view;
use proof_manifest_report::changes::Remarks;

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
    /// The manifest that it amends; for a log that begins before that, also each earlier one [default: the one in the same folder that has the right SHA-256]
    #[arg(long, value_name = "MANIFEST")]
    previous: Vec<PathBuf>,
    /// For an amendment, your own log of the previous version; an empty file says that nothing has happened
    #[arg(long)]
    log: Option<PathBuf>,
    /// Accept this regression; on a terminal you are asked for each
    #[arg(long, value_name = "ID", value_parser = name)]
    accept: Vec<String>,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    rigour: Rigour,
    #[command(flatten)]
    opening: OpeningCheck,
}

impl Sign {
    pub fn run(self) -> Done {
        let (path, options) = (&self.manifest, self.rigour.options()?);
        let sealed = read_sealed(path, &options)?;
        let (manifest, chain) = (&sealed.manifest, self.previous(&sealed.manifest, &options)?);
        let previous = chain.as_ref().map(Chain::latest);
        let earlier = previous.iter().map(|(previous, _)| previous);
        require_party(&self.party, &Vec::from_iter(earlier.chain([manifest]).map(Manifest::contract)))?;
        let key = Key::read(&self.key)?;
        if let Some((previous, previous_path)) = previous {
            manifest.follows(previous).about(path)?;
            let reader = Signatory { party: &self.party, key: &key, signers: self.trust.signers()? };
            reader.require_no_rival([(manifest, path), (previous, previous_path)], &options)?;
            reader.require_agreed(previous, previous_path)?;
        }

        terminal::print(&format!("{}\n", view::verdicts::sealed(&sealed, &path.to_string_lossy())));
        let amended = chain.map(|chain| self.review(manifest, chain, &key, &options));
        let (opening, changes) = amended.transpose()?.unzip();
        if opening.is_none() {
            terminal::say("it amends nothing, and starts from its declared first state");
        }
        sealed.meets(&options).about(path)?;
        let own = manifest.try_to_break(opening.as_ref(), &options).about(path)?;
        terminal::print(&own.iter().map(|own| view::verdicts::violations(own, &options)).collect::<String>());
        sealed.report().is_fit_to_sign(own.as_ref(), &options).about(path)?;
        if let Some(changes) = changes {
            self.require_acceptance(manifest, &changes)?;
        }
        terminal::say("its proofs check; other signatures were not checked");
        let signed =
            key.sign(opening.as_ref().map_or(manifest, |opening| &opening.manifest), path, &self.party)?;
        opening.iter().try_for_each(|opening| private_ids::write(&opening.manifest, path))?;
        signed.write().map(|()| Status::AllIsWell)
    }

    fn previous(&self, manifest: &Manifest, options: &Options) -> Done<Option<Chain>> {
        let path = match (self.previous.first(), manifest.previous()) {
            (Some(given), _) => given.clone(),
            (None, Some(sha256)) => predecessor::find(sha256, &self.manifest)?,
            (None, None) if self.log.is_none() => return Ok(None),
            (None, None) => {
                return Err(Failure::at(
                    &self.manifest,
                    "it is no amendment, so it has no opening to check against --log; if you were sent it as one, do not sign it",
                ));
            }
        };
        Chain::read(&path, self.previous.get(1..).unwrap_or_default(), options).map(Some)
    }

    /// Shows an amendment's opening and what it changes, by the signer's own log and effort.
    fn review(
        &self,
        manifest: &Manifest,
        chain: Chain,
        key: &Key,
        options: &Options,
    ) -> Done<(CheckedOpening, Diff)> {
        let (previous, previous_path) = &chain.latest().clone();
        terminal::say(format!("it amends {}", previous_path.display()));
        terminal::print(&view::opening::text(manifest.contract()));
        let Some(log) = &self.log else {
            let cause = "pass --log with your own log of the previous version, to check where this one starts; \
                an empty file says that nothing has happened";
            return Err(Failure::at(&self.manifest, cause));
        };
        let (previous, bytes) =
            (private_ids::attached(previous, previous_path)?, files::read(log, OPENING_LOG_BYTES)?);
        key.require_own_ids(&previous, previous_path, &self.party)?;
        let linked = chain.under_bytes(log, &bytes, &self.opening.spelling, options)?.linked()?;
        let checked = manifest.check_opening_to_sign(&linked, &bytes, &self.opening.spelling.format()?);
        let checked =
            self.opening.spelling.about(checked.and_then(|checked| self.opening.accept(checked)), &[log])?;
        private_ids::require_agreement(&checked.manifest, &self.manifest, "your log gives")?;

        let changes = compare(previous.report(), checked.manifest.report(), options).about(&self.manifest)?;
        terminal::print(&format!("{}\n", view::changes::with_source(&changes, &Remarks::default())));
        let rest = if checked.is_same_log { "" } else { "; its log's SHA-256 was not confirmed" };
        terminal::say(format!("its opening is what {} gives{rest}", log.display()));
        view::opening::remarks(&checked).iter().for_each(terminal::say);
        Ok((checked, changes))
    }

    /// That the drafter has accepted a regression says nothing for the signer.
    fn require_acceptance(&self, manifest: &Manifest, changes: &Diff) -> Done<()> {
        let mut open: BTreeSet<&str> =
            changes.regressions().map(|change| &*change.id).chain(manifest.accepted()).collect();
        for id in &self.accept {
            if !open.remove(&**id) {
                terminal::note(format!("--accept {id} names no regression"));
            }
        }
        let question = |id: &str| {
            let summary = changes
                .changes()
                .iter()
                .find(|change| change.id == id)
                .map(|change| format!(" ({})", change.summary));
            format!("Do you accept the regression {id}{}?", summary.unwrap_or_default())
        };
        if open.iter().all(|id| terminal::confirms(&question(id))) {
            return Ok(());
        }
        let flags = remedies::accepting(open);
        Err(Failure::finding(format!(
            "{}: it has regressions; if you accept them, pass {flags}",
            self.manifest.display()
        )))
    }
}

pub fn require_party(party: &str, versions: &[&Contract]) -> Done<()> {
    let parties: BTreeSet<&str> = versions.iter().flat_map(|contract| contract.parties()).collect();
    if parties.contains(party) {
        return Ok(());
    }
    Err(Failure::new(format!("the contract has no party `{party}`; it has {}", listed(parties))))
}
