//! `manifest genesis` and `manifest amend`.

use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::limits::OPENING_LOG_BYTES;
use proof_manifest::{Contract, Manifest, Options, Report};

use super::{keygen, sign};
use crate::arguments::{LogSpelling, Patience, Rigour, name};
use crate::failure::{About, Done, Failure};
use crate::history::Chain;
use crate::key::Key;
use crate::remedies::FLAGS;
use crate::status::Status;
use crate::subject::{prove_for_sealing, read_contract};
use crate::{files, private_ids, terminal};
use proof_manifest_report as view;
use proof_manifest_report::checked::Checked;

#[derive(Args)]
#[command(
    after_help = "Example:\n  manifest genesis lease.contract --as tenant --key tenant.key --create-key"
)]
pub struct Genesis {
    /// The contract
    file: PathBuf,
    /// Where to write the manifest [default: STEM.manifest.yaml]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    signer: Signer,
    #[command(flatten)]
    rigour: Rigour,
    #[command(flatten)]
    patience: Patience,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  manifest amend lease.contract --previous lease.manifest.yaml --log events.jsonl"
)]
pub struct Amend {
    /// The new version of the contract
    file: PathBuf,
    /// The manifest that it amends; for a log that begins before that, also each earlier one
    #[arg(long, value_name = "MANIFEST", required = true)]
    previous: Vec<PathBuf>,
    /// What has happened under the previous version; an empty file says that nothing has
    #[arg(long)]
    log: Option<PathBuf>,
    /// Where to write the manifest [default: STEM.SEQUENCE.manifest.yaml]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Accept this regression
    #[arg(long, value_name = "ID", value_parser = name)]
    accept: Vec<String>,
    #[command(flatten)]
    signer: Signer,
    #[command(flatten)]
    rigour: Rigour,
    #[command(flatten)]
    patience: Patience,
    #[command(flatten)]
    spelling: LogSpelling,
}

#[derive(Args)]
struct Signer {
    /// Also sign, as this party
    #[arg(long = "as", value_name = "PARTY", requires = "key", value_parser = name)]
    party: Option<String>,
    /// The party's OpenSSH key: the private one, or the `.pub` file of one in an agent
    #[arg(long, requires = "party")]
    key: Option<PathBuf>,
    /// Make the key if it does not exist
    #[arg(long, requires = "key")]
    create_key: bool,
}

impl Genesis {
    pub fn run(self) -> Done {
        let options = self.patience.applied_to(self.rigour.options()?);
        let contract = read_contract(&self.file, &options)?;
        self.signer.party.iter().try_for_each(|party| sign::require_party(party, &[&contract]))?;
        let manifest = Manifest::seal(checked(&contract, &self.file, &options)?).about(&self.file)?;
        let output = self.output.unwrap_or_else(|| files::named_after(&self.file, ".manifest.yaml"));
        require_unstopped(&self.file, &options)?;
        self.signer.write(&manifest, &output, &[&self.file])
    }
}

impl Amend {
    pub fn run(self) -> Done {
        let mut options = self.patience.applied_to(self.rigour.options()?);
        options.accept.extend(self.accept);
        let chain = Chain::read(&self.previous[0], &self.previous[1..], &options)?;
        let (previous, previous_path) = chain.latest().clone();
        let previous = private_ids::attached(&previous, &previous_path)?;
        terminal::note(format!(
            "{}: its proofs check; its signatures were not checked",
            previous_path.display()
        ));
        let contract = read_contract(&self.file, &options)?;
        self.signer
            .party
            .iter()
            .try_for_each(|party| sign::require_party(party, &[&contract, previous.contract()]))?;
        if let Some((party, key)) =
            self.signer.party.as_ref().zip(self.signer.key.as_ref()).filter(|(_, key)| files::is_file(key))
        {
            Key::read(key)?.require_own_ids(&previous, &previous_path, party)?;
        }
        let log = self.log.as_ref().ok_or_else(|| {
            Failure::new("pass --log with what has happened under the previous version; an empty file says that nothing has")
        })?;
        let bytes = files::read(log, OPENING_LOG_BYTES)?;
        let linked = chain.under_bytes(log, &bytes, &self.spelling, &options)?.linked()?;
        let opened = contract.opened_after(&linked, &bytes, &self.spelling.format()?);
        let contract = self.spelling.about(opened, &[log])?;
        terminal::print(&view::opening::text(&contract));
        let report = checked(&contract, &self.file, &options)?;
        let proposal = previous.propose(report).about(&self.file)?;
        let changes = proposal.changes();
        terminal::print(&format!("{}\n", view::changes::text(changes)));
        for id in options.accept.iter().filter(|id| changes.regressions().all(|change| change.id != **id)) {
            terminal::note(format!("--accept {id} names no regression, and is not recorded"));
        }
        let manifest = proposal.seal().about(&self.file)?;
        terminal::say(format!("sequence {} is proven from {}", manifest.sequence(), manifest.proven_from()));
        let output = self.output.unwrap_or_else(|| {
            files::named_after(&self.file, &format!(".{}.manifest.yaml", manifest.sequence()))
        });
        let inputs = [&self.file, log].into_iter().chain(&self.previous).chain(&self.spelling.map);
        require_unstopped(&self.file, &options)?;
        self.signer.write(&manifest, &output, &Vec::from_iter(inputs.map(PathBuf::as_path)))
    }
}

/// What is sealed must not depend on the clock.
fn require_unstopped(path: &Path, options: &Options) -> Done<()> {
    if options.watch.is_stopped() {
        Err(Failure::at(path, "the work was stopped, so nothing is sealed"))
    } else {
        Ok(())
    }
}

/// Proves, prints the verdicts, and goes on only if none blocks.
fn checked(contract: &Contract, path: &Path, options: &Options) -> Done<Report> {
    let checked = Checked::of(path.display(), prove_for_sealing(contract, path, options)?, options, &FLAGS)
        .with_advice(&FLAGS);
    terminal::print(&format!("{}\n", view::verdicts::full(&checked, options)));
    require_unstopped(path, options)?;
    let is_blocked = checked.is_blocked(options);
    checked
        .report
        .filter(|_| !is_blocked)
        .ok_or_else(|| Failure::finding(format!("{}: nothing is sealed", path.display())))
}

impl Signer {
    fn write(&self, manifest: &Manifest, output: &Path, inputs: &[&Path]) -> Done {
        let Some((party, key_path)) = self.party.as_ref().zip(self.key.as_ref()) else {
            return write_manifest(manifest, output, inputs);
        };
        // Whatever is wrong with the key shows before the manifest is written.
        if self.create_key && !files::exists(key_path) {
            let key = keygen::create(key_path, party)?;
            terminal::say(format!(
                "wrote {}; give the other parties this line for their allowed_signers:",
                key_path.display()
            ));
            terminal::say(format!("  {}", keygen::signers_line(&key, party, key_path)?));
        }
        let signed = Key::read(key_path)?.sign(manifest, output, party)?;
        write_manifest(manifest, output, inputs)?;
        signed.write().map(|()| Status::AllIsWell)
    }
}

fn write_manifest(manifest: &Manifest, output: &Path, inputs: &[&Path]) -> Done {
    let verb = if files::write(output, manifest.text().as_bytes(), inputs)? { "wrote" } else { "unchanged:" };
    terminal::say(format!("{verb} {}", output.display()));
    private_ids::write(manifest, output)?;
    Ok(Status::AllIsWell)
}
