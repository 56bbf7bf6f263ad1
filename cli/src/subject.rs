//! A file that may hold a contract or a manifest.

use std::path::Path;

use proof_manifest::internal::looks_like_a_manifest;
use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest::{Contract, Exposure, Manifest, Options, Report};

use crate::failure::{About, Failure, Outcome};
use crate::{files, terminal};

pub enum Subject {
    Draft(Contract),
    Sealed(Box<Manifest>),
}

impl Subject {
    /// A manifest has its proofs verified first.
    pub fn read(path: &Path, options: &Options) -> Outcome<Self> {
        let subject = Self::from_bytes(&files::read(path, MANIFEST_BYTES)?, options).about(path)?;
        subject.note_unchecked_signatures(path);
        Ok(subject)
    }

    pub fn from_bytes(bytes: &[u8], options: &Options) -> proof_manifest::Result<Self> {
        if looks_like_a_manifest(bytes) {
            Manifest::verify(bytes, options).map(Box::new).map(Self::Sealed)
        } else {
            Contract::parse(bytes, options).map(Self::Draft)
        }
    }

    pub fn note_unchecked_signatures(&self, path: &Path) {
        if let Self::Sealed(manifest) = self {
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
            Self::Sealed(manifest) => manifest.contract(),
        }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        match self {
            Self::Draft(_) => None,
            Self::Sealed(manifest) => Some(manifest),
        }
    }

    /// The sealed verdicts, or new ones.
    pub fn report(&self, path: &Path, options: &Options) -> Outcome<Report> {
        self.manifest()
            .map_or_else(|| prove(self.contract(), path, options), |manifest| Ok(manifest.report().clone()))
    }

    /// Like [`Subject::report`], but a build without a prover gives a draft no verdicts, and says so.
    pub fn report_if_possible(&self, path: &Path, options: &Options) -> Outcome<Report> {
        if cfg!(feature = "prove") || self.manifest().is_some() {
            return self.report(path, options);
        }
        terminal::note(format!("{}: this build has no prover, so it has no verdicts", path.display()));
        Ok(Report::unchecked(self.contract()))
    }
}

pub fn read_manifest(path: &Path, options: &Options) -> Outcome<Manifest> {
    Manifest::verify(files::read(path, MANIFEST_BYTES)?, options).about(path)
}

pub fn read_contract(path: &Path, options: &Options) -> Outcome<Contract> {
    let bytes = files::read(path, MANIFEST_BYTES)?;
    if looks_like_a_manifest(&bytes) {
        return Err(Failure::at(path, "it is a manifest, and a contract is needed here"));
    }
    Contract::parse(bytes, options).about(path)
}

pub use prover::{exposure, prove};

#[cfg(feature = "prove")]
mod prover {
    use super::*;

    pub fn prove(contract: &Contract, path: &Path, options: &Options) -> Outcome<Report> {
        proof_manifest::prove(contract, options).about(path)
    }

    pub fn exposure(contract: &Contract, path: &Path, options: &Options) -> Outcome<Vec<Exposure>> {
        proof_manifest::exposure(contract, options).about(path)
    }
}

#[cfg(not(feature = "prove"))]
mod prover {
    use super::*;

    const MISSING: &str = "this build has no prover; install one with the default features";

    pub fn prove(_: &Contract, path: &Path, _: &Options) -> Outcome<Report> {
        Err(Failure::at(path, MISSING))
    }

    pub fn exposure(_: &Contract, path: &Path, _: &Options) -> Outcome<Vec<Exposure>> {
        Err(Failure::at(path, MISSING))
    }
}
