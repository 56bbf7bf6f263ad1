//! A file that may hold a contract or a manifest.

use std::path::Path;

use proof_manifest::internal::looks_like_a_manifest;
use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest::{Contract, ErrorKind, Exposure, LaterEvidence, Manifest, Options, Report};

use crate::failure::{About, Done, Failure};
use crate::{files, private_ids, terminal, view};

pub enum Subject {
    Draft(Contract),
    Sealed(Box<Sealed>),
}

/// A manifest, and the later evidence that lies beside it.
pub struct Sealed {
    pub manifest: Manifest,
    pub later: Option<LaterEvidence>,
}

impl Sealed {
    pub fn read(path: &Path, options: &Options) -> Done<Self> {
        Self::with_evidence_beside(read_manifest(path, options)?, path, options)
    }

    pub fn with_evidence_beside(manifest: Manifest, path: &Path, options: &Options) -> Done<Self> {
        let beside = Some(files::evidence_path(path)).filter(|beside| beside.exists());
        let later = beside.map(|beside| {
            LaterEvidence::verify(files::read(&beside, MANIFEST_BYTES)?, &manifest, options).about(&beside)
        });
        Ok(Self { later: later.transpose()?, manifest })
    }

    /// Its verdicts, with what later evidence adds.
    pub fn report(&self) -> &Report {
        self.later.as_ref().map_or(self.manifest.report(), LaterEvidence::report)
    }

    pub fn meets(&self, options: &Options) -> proof_manifest::Result<()> {
        self.later.as_ref().map_or_else(|| self.manifest.meets(options), |later| later.meets(options))
    }
}

impl Subject {
    /// A manifest has its proofs verified first.
    pub fn read(path: &Path, options: &Options) -> Done<Self> {
        let subject = Self::read_quietly(path, options)?.about(path)?;
        subject.note_unchecked_signatures(path);
        subject.note_later_evidence(path);
        Ok(subject)
    }

    /// The inner error is that of a contract, which may have diagnostics to show.
    pub fn read_quietly(path: &Path, options: &Options) -> Done<proof_manifest::Result<Self>> {
        let bytes = files::read(path, MANIFEST_BYTES)?;
        if !looks_like_a_manifest(&bytes) {
            return Ok(Contract::parse(bytes, options).map(Self::Draft));
        }
        let manifest = Manifest::verify(bytes, options).about(path)?;
        Ok(Ok(Self::Sealed(Box::new(Sealed::with_evidence_beside(manifest, path, options)?))))
    }

    pub fn note_later_evidence(&self, path: &Path) {
        for sentence in view::later::sentences(self.later()) {
            terminal::note(format!("{}: {sentence}", files::evidence_path(path).display()));
        }
    }

    pub fn later(&self) -> Option<&LaterEvidence> {
        match self {
            Self::Draft(_) => None,
            Self::Sealed(sealed) => sealed.later.as_ref(),
        }
    }

    pub fn note_unchecked_signatures(&self, path: &Path) {
        if let Some(manifest) = self.manifest() {
            let origin = manifest.proven_from();
            terminal::note(format!(
                "{}: its proofs check, from {origin}; its signatures were not checked",
                path.display()
            ));
        }
    }

    pub fn contract(&self) -> &Contract {
        match self {
            Self::Draft(contract) => contract,
            Self::Sealed(sealed) => sealed.manifest.contract(),
        }
    }

    /// Its contract, with the ids that a log needs.
    pub fn contract_for_logs(&self, path: &Path) -> Done<Contract> {
        match self.manifest() {
            Some(manifest) => Ok(private_ids::attached(manifest, path)?.contract().clone()),
            None => Ok(self.contract().clone()),
        }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        match self {
            Self::Draft(_) => None,
            Self::Sealed(sealed) => Some(&sealed.manifest),
        }
    }

    /// The sealed verdicts, or new ones.
    pub fn report(&self, path: &Path, options: &Options) -> Done<Report> {
        self.manifest()
            .map_or_else(|| prove(self.contract(), path, options), |manifest| Ok(manifest.report().clone()))
    }

    /// Like [`Subject::report`], but a build without a prover gives a draft no verdicts, and says so.
    pub fn report_if_possible(&self, path: &Path, options: &Options) -> Done<Report> {
        if cfg!(feature = "prove") || self.manifest().is_some() {
            return self.report(path, options);
        }
        terminal::note(format!("{}: this build has no prover, so it has no verdicts", path.display()));
        Ok(Report::unchecked(self.contract()))
    }
}

/// Why `new`, which amends some manifest, is no amendment of `old`.
pub fn why_no_amendment(old: Option<&Manifest>, new: Option<&Manifest>) -> Option<String> {
    let (old, new) = old.zip(new).filter(|(_, new)| new.sequence() > 0)?;
    new.follows(old).err().map(|cause| format!("the second manifest does not follow the first: {cause}"))
}

pub fn read_manifest(path: &Path, options: &Options) -> Done<Manifest> {
    Manifest::verify(files::read(path, MANIFEST_BYTES)?, options).about(path)
}

pub fn read_contract(path: &Path, options: &Options) -> Done<Contract> {
    let bytes = files::read(path, MANIFEST_BYTES)?;
    if looks_like_a_manifest(&bytes) {
        return Err(Failure::at(path, "it is a manifest, and a contract is needed here"));
    }
    Contract::parse(bytes, options).about(path)
}

/// For a page, which is still worth having without it.
pub fn exposure_if_possible(report: &Report, path: &Path, options: &Options) -> Done<Option<Vec<Exposure>>> {
    match prover::exposure(report, options) {
        Some(Err(error)) if error.kind() == ErrorKind::Limit => {
            terminal::note(format!("{}: exposure is left out: {error}", path.display()));
            Ok(None)
        }
        found => found.transpose().about(path),
    }
}

/// The sealed figures, or new ones.
pub fn exposure(report: &Report, path: &Path, options: &Options) -> Done<Vec<Exposure>> {
    prover::exposure(report, options).ok_or_else(|| no_prover(path))?.about(path)
}

/// Verdicts, and if none blocks, the exposure that a manifest seals.
pub fn prove_for_sealing(contract: &Contract, path: &Path, options: &Options) -> Done<Report> {
    let report = prove(contract, path, options)?;
    #[cfg(feature = "prove")]
    if report.blockers(options).next().is_none() {
        return report.with_exposure().about(path);
    }
    Ok(report)
}

pub fn prove(contract: &Contract, path: &Path, options: &Options) -> Done<Report> {
    prover::prove(contract, options).ok_or_else(|| no_prover(path))?.about(path)
}

pub fn find_later_evidence(
    manifest: &Manifest,
    path: &Path,
    options: &Options,
) -> Done<Option<LaterEvidence>> {
    prover::later_evidence(manifest, options).ok_or_else(|| no_prover(path))?.about(path)
}

fn no_prover(path: &Path) -> Failure {
    Failure::at(path, "this build has no prover; install one with the default features")
}

#[cfg(feature = "prove")]
mod prover {
    use super::*;

    pub fn prove(contract: &Contract, options: &Options) -> Option<proof_manifest::Result<Report>> {
        Some(proof_manifest::prove(contract, options))
    }

    pub fn exposure(report: &Report, options: &Options) -> Option<proof_manifest::Result<Vec<Exposure>>> {
        Some(report.find_exposure(options))
    }

    pub fn later_evidence(
        manifest: &Manifest,
        options: &Options,
    ) -> Option<proof_manifest::Result<Option<LaterEvidence>>> {
        Some(LaterEvidence::find(manifest, options))
    }
}

#[cfg(not(feature = "prove"))]
mod prover {
    use super::*;

    pub fn prove(_: &Contract, _: &Options) -> Option<proof_manifest::Result<Report>> {
        None
    }

    pub fn exposure(report: &Report, _: &Options) -> Option<proof_manifest::Result<Vec<Exposure>>> {
        report.exposure().map(Ok)
    }

    pub fn later_evidence(
        _: &Manifest,
        _: &Options,
    ) -> Option<proof_manifest::Result<Option<LaterEvidence>>> {
        None
    }
}
