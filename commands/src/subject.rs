//! A file that may hold a contract or a manifest.

use std::path::Path;

use proof_manifest::authoring::prove_clause;
use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest::looks_like_a_manifest;
use proof_manifest::{
    Cause, Contract, ErrorKind, Exposure, HAS_PROVER, LaterEvidence, Manifest, Options, Report, prove,
};
use proof_manifest_report::checked::Checked;
use proof_manifest_report::sealed::Sealed;

use crate::failure::{About, Done, Failure};
use crate::folders::Folders;
use crate::{files, remedies, terminal};
use proof_manifest_report as view;

pub enum Subject {
    Draft(Contract),
    Sealed(Box<Sealed>),
}

pub fn read_sealed(path: &Path, options: &Options) -> Done<Sealed> {
    with_evidence_beside(read_manifest(path, options)?, path, options)
}

fn with_evidence_beside(manifest: Manifest, path: &Path, options: &Options) -> Done<Sealed> {
    let beside = Some(files::evidence_path(path)).filter(|beside| files::exists(beside));
    let later = beside.map(|beside| {
        LaterEvidence::verify(files::read(&beside, MANIFEST_BYTES)?, &manifest, options).about(&beside)
    });
    Ok(Sealed { later: later.transpose()?, manifest })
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
        Self::of_bytes(&files::read(path, MANIFEST_BYTES)?, path, options)
    }

    pub fn of_bytes(bytes: &[u8], path: &Path, options: &Options) -> Done<proof_manifest::Result<Self>> {
        if !looks_like_a_manifest(bytes) {
            return Ok(Contract::parse_with(bytes, options, &mut Folders::of(Some(path))).map(Self::Draft));
        }
        let manifest = Manifest::verify(bytes, options).about(path)?;
        Ok(Ok(Self::Sealed(Box::new(with_evidence_beside(manifest, path, options)?))))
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
            for name in manifest.contract().unknown_standard_clauses() {
                terminal::note(format!(
                    "{}: its `{name}` is not this release's standard clause of that name",
                    path.display()
                ));
            }
        }
    }

    pub fn contract(&self) -> &Contract {
        match self {
            Self::Draft(contract) => contract,
            Self::Sealed(sealed) => sealed.manifest.contract(),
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
        self.manifest().map_or_else(
            || prove(self.contract(), options).about(path),
            |manifest| Ok(manifest.report().clone()),
        )
    }

    /// Like [`Subject::report`], but a build without a prover gives a draft no verdicts, and says so.
    pub fn report_if_possible(&self, path: &Path, options: &Options) -> Done<Report> {
        if HAS_PROVER || self.manifest().is_some() {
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
    Contract::parse_with(bytes, options, &mut Folders::of(Some(path))).about(path)
}

/// For a page, which is still worth having without it.
pub fn exposure_if_possible(report: &Report, path: &Path, options: &Options) -> Done<Option<Vec<Exposure>>> {
    match report.find_exposure(options) {
        Err(error) if matches!(error.cause(), Cause::NoProver) => Ok(None),
        Err(error) if error.kind() == ErrorKind::Limit => {
            terminal::note(format!(
                "{}: exposure is left out: {}",
                path.display(),
                remedies::in_words(&error)
            ));
            Ok(None)
        }
        found => found.map(Some).about(path),
    }
}

/// Verdicts, and if none blocks, the exposure that a manifest seals.
pub fn prove_for_sealing(contract: &Contract, path: &Path, options: &Options) -> Done<Report> {
    let report = prove(contract, options).about(path)?;
    if report.blockers(options).next().is_none() && !options.watch.is_stopped() {
        report.with_exposure().about(path)
    } else {
        Ok(report)
    }
}

/// One clause of a source, for every use of it.
pub fn check_clause(source: &[u8], name: &str, path: Option<&Path>, options: &Options) -> Done<Checked> {
    let (proven, path) = (
        prove_clause(source, name, options, &mut Folders::of(path)),
        path.unwrap_or(Path::new("this library")),
    );
    let checked = match proven.as_ref().err().and_then(|error| error.rejection()) {
        Some(rejection) => Checked::rejected(path.display(), rejection),
        None => Checked::of(path.display(), proven.about(path)?, options, &remedies::FLAGS),
    };
    Ok(checked.of_clause(name))
}
