//! `manifest verify`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use proof_manifest::limits::OPENING_LOG_BYTES;
use proof_manifest::{Manifest, Options, Signers};
use proof_manifest::{chains, looks_like_a_manifest, replay, unrelated_chains};

use crate::arguments::{Format, OpeningCheck, Rigour, name};
use crate::failure::{About, Done, Failure};
use crate::history::{Chain, is_recorded, open_logs};
use crate::remedies::FLAGS;
use crate::status::Status;
use crate::subject::{read_contract, read_sealed};
use crate::trust::{LogTrust, Trust, signatures};
use crate::{files, private_ids, terminal};
use proof_manifest_report::json;
use proof_manifest_report::sealed::Sealed;
use proof_manifest_report::steps::{self, line_among, surprises};
use proof_manifest_report::tally::{self, Row};
use proof_manifest_report::verified::{Link, Opening, Verified};

#[derive(Args)]
#[command(group = ArgGroup::new("whom_to_trust").required(true).args(["signers", "proofs_only"]))]
#[command(
    after_help = "Example:\n  manifest verify lease.manifest.yaml lease.1.manifest.yaml --signers allowed_signers"
)]
pub struct Verify {
    /// Manifests, with their signatures beside them, or folders of them
    #[arg(required = true, value_name = "MANIFEST")]
    manifests: Vec<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    /// Do not look at signatures
    #[arg(long, conflicts_with_all = ["revoked", "verify_time"])]
    proofs_only: bool,
    /// Also check that the latest manifest seals this file
    #[arg(long, value_name = "FILE")]
    contract: Option<PathBuf>,
    /// Your own log, to check an amendment's opening against; once for each opening, or one that is recorded
    #[arg(long)]
    log: Vec<PathBuf>,
    /// The log runs under the whole chain, and may go on after its last opening
    #[arg(long, requires = "log")]
    whole_log: bool,
    #[command(flatten)]
    log_trust: LogTrust,
    /// Pass an amendment whose drafter's release judged otherwise whether this is a regression
    #[arg(long, value_name = "ID", value_parser = name)]
    accept: Vec<String>,
    #[command(flatten)]
    rigour: Rigour,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    opening: OpeningCheck,
}

impl Verify {
    pub fn run(self) -> Done {
        let mut options = self.rigour.options()?;
        options.accept.extend(self.accept.iter().cloned());
        let signers = self.trust.signers()?;
        let given = files::with_folders_opened(&self.manifests, "manifest", is_a_manifest)?;
        let (mut status, mut rows, mut read, mut refusals) =
            (Status::AllIsWell, Vec::new(), Vec::new(), Vec::new());
        let (work, mut paths) = (|path: &PathBuf| read_sealed(path, &options), given.iter());
        terminal::in_parallel("verifying", &given, work, |result| {
            match paths.next().map(|path| (path.as_path(), result)) {
                Some((path, Ok(sealed))) => read.push((path, sealed)),
                Some((path, Err(failure))) if failure.status == Status::Finding => {
                    refusals.push((path, Verified::refused(failure.message, &FLAGS)))
                }
                Some((path, Err(failure))) => {
                    rows.push(Row::unread(path.display()));
                    status = status.max(failure.report());
                }
                None => {}
            }
        });
        let has_folder = given != self.manifests;
        let manifests = Vec::from_iter(read.iter().map(|(_, sealed)| &sealed.manifest));
        let chains = if has_folder { chains_in_each_folder(&read) } else { chains(&manifests) };
        // They come last, so that the output never ends on the yes of what is left of their chain.
        let refuse = || refusals.iter().map(|(_, refused)| self.print(refused)).max();
        if chains.len() > 1 && (self.contract.is_some() || !self.log.is_empty()) {
            refuse();
            return Err(Failure::new(
                "--contract and --log are about one chain, and these manifests form several",
            ));
        }
        let check = |chain: &Vec<usize>| {
            let links = chain
                .iter()
                .map(|position| Link::new(read[*position].0.display().to_string(), &read[*position].1));
            let mut verified = Verified::of(links.collect(), signers.is_some(), &FLAGS);
            let chain =
                Vec::from_iter(chain.iter().map(|position| (read[*position].0, manifests[*position])));
            (
                chain[0].0,
                self.check_chain(&mut verified, &chain, signers.as_ref(), &options).map(|()| verified),
            )
        };
        terminal::in_parallel("checking signatures", &chains, check, |(path, result)| match result {
            Ok(verified) => {
                rows.push(Row::of_verified(&verified, path.display()));
                // Of a folder, the table is enough for what passes.
                if !(has_folder && verified.passes() && self.format == Format::Text) {
                    status = status.max(self.print(&verified));
                }
            }
            Err(failure) => {
                rows.push(Row::unread(path.display()));
                status = status.max(failure.report());
            }
        });
        status = status.max(refuse().unwrap_or_default());
        rows.extend(refusals.iter().map(|(path, refused)| Row::of_verified(refused, path.display())));
        if self.format == Format::Text && (has_folder || chains.len() > 1) {
            terminal::print(&tally::table(rows));
        }
        Ok(status)
    }

    fn print(&self, verified: &Verified) -> Status {
        terminal::print(&match self.format {
            Format::Text => verified.text(),
            Format::Json => json::line(&verified.json()),
        });
        Status::finding_if(!verified.passes())
    }

    fn check_chain(
        &self,
        verified: &mut Verified,
        chain: &[(&Path, &Manifest)],
        signers: Option<&Signers>,
        options: &Options,
    ) -> Done<()> {
        for (position, (path, manifest)) in chain.iter().enumerate() {
            let previous = position.checked_sub(1).map(|before| chain[before].1);
            match previous {
                Some(previous) => {
                    verified.links[position].changes =
                        record(verified, manifest.follows_accepting(previous, &options.accept).about(path))?
                }
                None if manifest.sequence() > 0 && signers.is_some() => {
                    let sequence = manifest.sequence();
                    verified.problems.push(format!(
                        "{}: the chain has a gap: sequence {sequence} verifies only with all before it",
                        path.display()
                    ));
                }
                None => {}
            }
            let is_met = verified.links[position].sealed.meets(options).about(path);
            record(verified, is_met)?;
            if let Some(signers) = signers {
                verified.links[position].signatures = signatures(signers, manifest, previous, path)?;
            }
        }
        if let Some((path, (latest_path, latest))) = self.contract.as_ref().zip(chain.last()) {
            // The manifest holds all that its source uses, so no other file has a say.
            let is_same = if latest.contract().sources().next().is_some() {
                Some(latest.contract().has_source(files::read(path, proof_manifest::limits::MANIFEST_BYTES)?))
            } else {
                record(verified, read_contract(path, options))?
                    .map(|given| given.source() == latest.contract().source())
            };
            if is_same == Some(false) {
                let (path, sealed) = (path.display(), latest_path.display());
                verified.problems.push(format!("{path}: it is not the contract that {sealed} seals; `manifest diff` shows how they differ"));
            }
        }
        let is_recorded = matches!(&self.log[..], [only] if is_recorded(only));
        if self.whole_log || is_recorded || self.log_trust.last_hash.is_some() {
            return self.check_whole_log(verified, chain, signers);
        }
        self.check_openings(verified, chain)
    }

    fn check_whole_log(
        &self,
        verified: &mut Verified,
        chain: &[(&Path, &Manifest)],
        signers: Option<&Signers>,
    ) -> Done<()> {
        let Some(log) = self.log.first() else {
            return Err(Failure::new("--last-hash is about a log; pass --log"));
        };
        let links = Chain(chain.iter().map(|(path, manifest)| ((*manifest).clone(), path.into())).collect());
        let Some(linked) = record(verified, links.linked())? else { return Ok(()) };
        let mut format = self.opening.spelling.format()?;
        format.last_hash.clone_from(&self.log_trust.last_hash);
        let logs = self.log_trust.demand(open_logs(&self.log), signers).trusting_openings();
        let replayed = self.opening.spelling.about(replay(linked.contract(), logs, &format), &self.log);
        let Some(replayed) = record(verified, replayed)? else { return Ok(()) };
        let names = Vec::from_iter(self.log.iter().map(|path| path.display().to_string()));
        let violations = replayed
            .violations
            .iter()
            .map(|each| format!("line {} breaks {}", line_among(&names, each.file, each.line), each.id));
        let mut problems = Vec::from_iter(violations.chain(surprises(&replayed, &names)));
        for (link, is_same_log) in verified.links[1..].iter_mut().zip(&replayed.openings) {
            link.set_opening_reached(*is_same_log);
            if !is_same_log && !self.opening.balances_only {
                let sequence = link.sealed.manifest.sequence();
                problems.push(format!("it gives the opening of sequence {sequence}, but not by the lines whose SHA-256 that states; if it is your own copy, pass --balances-only"));
            }
        }
        let of_the_log = |remark| format!("{}: {remark}", log.display());
        verified.problems.extend(problems.into_iter().map(of_the_log));
        let mut remarks =
            [steps::remarks(&replayed), self.log_trust.remarks(&replayed, signers.is_some())].concat();
        remarks.extend(
            signers
                .filter(|_| chain.len() > 1)
                .map(|_| "a line that an opening holds needs no signature of its own".into()),
        );
        verified.log_remarks = remarks.into_iter().map(of_the_log).collect();
        Ok(())
    }

    /// A log belongs to the opening that states its SHA-256. Any others are taken in order.
    fn check_openings(&self, verified: &mut Verified, chain: &[(&Path, &Manifest)]) -> Done<()> {
        let read = |path| Ok((path, files::read(path, OPENING_LOG_BYTES)?));
        let mut logs = self.log.iter().map(PathBuf::as_path).map(read).collect::<Done<Vec<_>>>()?;
        let (format, mut known) =
            (self.opening.spelling.format()?, Vec::from_iter(chain.iter().map(|_| None)));
        for takes_any_log in [false, true] {
            for (position, (path, manifest)) in chain.iter().enumerate().skip(1) {
                if logs.is_empty() || verified.links[position].opening != Opening::NotChecked {
                    continue;
                }
                // A log that has been checked gives the ids that the next one needs.
                let (previous_path, previous) = chain[position - 1];
                let previous = known[position - 1]
                    .clone()
                    .map_or_else(|| private_ids::attached(previous, previous_path), Ok)?;
                let mut tried =
                    logs.iter().map(|(_, log)| manifest.check_opening(&previous, log, &format)).enumerate();
                let found = tried.find(|(_, checked)| {
                    takes_any_log || checked.as_ref().is_ok_and(|each| each.is_same_log)
                });
                let Some((chosen, checked)) = found else { continue };
                let checked =
                    checked.and_then(|checked| self.opening.accept(checked)).about(logs.remove(chosen).0);
                if let Some(checked) = record(verified, checked)? {
                    verified.links[position].set_opening(&checked);
                    record(
                        verified,
                        private_ids::require_agreement(&checked.manifest, path, "your log gives"),
                    )?;
                    known[position] = Some(checked.manifest).filter(|each| each.private_ids().is_some());
                }
            }
        }
        for (path, _) in logs {
            if chain.first().is_some_and(|(_, first)| first.contract().has_opening()) {
                return Err(Failure::at(path, "a log runs on the previous version; name that manifest too"));
            }
            verified
                .problems
                .push(format!("{}: no opening is left to check against this log", path.display()));
        }
        Ok(())
    }
}

/// A finding becomes a problem, and the checks go on. Any other failure ends them.
fn record<T>(verified: &mut Verified, outcome: Done<T>) -> Done<Option<T>> {
    match outcome {
        Err(failure) if failure.status == Status::Finding => {
            verified.problems.push(failure.message);
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Each party may keep its own copy of a chain, so none reaches from one folder into another.
fn chains_in_each_folder(read: &[(&Path, Sealed)]) -> Vec<Vec<usize>> {
    let mut folders = BTreeMap::<_, Vec<usize>>::new();
    (0..read.len())
        .for_each(|position| folders.entry(files::folder_of(read[position].0)).or_default().push(position));
    let each = folders.into_values().flat_map(|own| {
        let chains =
            unrelated_chains(&Vec::from_iter(own.iter().map(|position| &read[*position].1.manifest)));
        chains.into_iter().map(move |chain| chain.into_iter().map(|inner| own[inner]).collect())
    });
    each.collect()
}

/// One that is damaged must not be passed over, so its name is enough.
fn is_a_manifest(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.ends_with(".manifest.yaml")
        || ([".yaml", ".yml"].iter().any(|ending| name.ends_with(ending))
            && looks_like_a_manifest(&files::start_of(path)))
}
