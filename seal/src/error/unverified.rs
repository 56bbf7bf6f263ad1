//! The ways in which a manifest is not what it claims to be.

use std::fmt;

use proof_manifest_dsl::text::excerpt;
use proof_manifest_kernel::Unproven;
use proof_manifest_kernel::text::Misspelt;

use super::value::{BadOpening, Misread};
use crate::verdict::Verdict;

/// A line of a file, unless the file has ended before it.
#[derive(Debug)]
pub struct Quoted(pub Option<String>);

impl fmt::Display for Quoted {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0.as_deref() {
            None => out.write_str("no more lines"),
            Some("") => out.write_str("an empty line"),
            Some(line) => write!(out, "`{}`", excerpt(line)),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadYaml {
    #[error("line {line} has a control or bidirectional character: `{}`", excerpt(.text))]
    Deceptive { line: usize, text: String },
    #[error("line {line} has {form}, which no manifest has: `{}`", excerpt(.text))]
    ForeignForm { line: usize, form: &'static str, text: String },
    #[error("{}", excerpt(&.0.to_string()))]
    Unparsable(serde_yaml::Error),
    #[error(
        "white space was added or lost at the end of a line or of the file, as when an editor saves it; \
         get the file as it was sealed"
    )]
    WhiteSpace,
    #[error("line {line} has {found}, where the format's one spelling has {spelt}")]
    OtherSpelling { line: usize, found: Quoted, spelt: Quoted },
}

/// A field of a manifest, or one item in it.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: &'static str,
    pub at: Option<String>,
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "in {}", self.name)?;
        self.at.iter().try_for_each(|item| write!(out, ", at {item}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum FalseClaim {
    #[error("{field}, it has {stated}, but its source and evidence give {earned}")]
    Differs { field: Field, stated: Quoted, earned: Quoted },
    #[error("its source does not have the SHA-256 that it states")]
    SourceHash,
    #[error("its source is a library, and no contract")]
    Library,
    #[error("{0}")]
    FailedExample(String),
    #[error("its list cap is past the limit")]
    ListCap,
    #[error("its source does not pass the static checks: {line}:{column}: {code}: {message}")]
    RejectedSource { line: usize, column: usize, code: &'static str, message: String },
    #[error("in options, `least` names `{}`, which is no property", excerpt(.0))]
    UnknownProperty(String),
    #[error("it has sequence {sequence}, but its source has `opening {written_for}`")]
    OtherOpeningStep { sequence: u64, written_for: u64 },
    #[error("by its own evidence, {id} is {verdict}")]
    Blocked { id: String, verdict: Verdict },
    #[error("it must name a previous manifest exactly when its sequence is above 0")]
    Previous,
    #[error("only an amendment has an opening or accepted regressions")]
    NoAmendment,
    #[error("it is an amendment, but has no opening")]
    NoOpening,
    #[error("in previous, it has no SHA-256")]
    PreviousHash,
    #[error("in accepted, `{}` is no id", excerpt(.0))]
    AcceptedId(String),
    #[error("in opening, log-sha256 is no SHA-256")]
    LogHash,
    #[error("its opening: {0}")]
    Opening(BadOpening),
    #[error("in obligations, {} stands twice", excerpt(.id))]
    RepeatedObligation { id: String },
    #[error("in obligations, {id} is missing")]
    MissingObligation { id: String },
    #[error("in obligations, {} is no obligation of its source", excerpt(.id))]
    AddedObligation { id: String },
    #[error("in obligations, at {id}, it cites invariant {position}, which it does not have")]
    MissingInvariant { id: String, position: usize },
    #[error("in invariants, `{}` is not among those that the proof of {id} rests on", excerpt(.text))]
    ForeignInvariant { id: String, text: String },
    #[error("in obligations, at {id}, it does not cite the invariant `{}`, which its proof rests on", excerpt(.text))]
    UncitedInvariant { id: String, text: String },
    #[error("in invariants, no proof rests on `{}`", excerpt(.text))]
    IdleInvariant { text: String },
    #[error("it has exposure, though its accounts and pools are past the limit")]
    ExposurePastLimit,
    #[error("its exposure, or the evidence of it, is missing")]
    MissingExposure,
    #[error("in exposure, at {place}, `{}` is no balance", excerpt(.bound))]
    NoBalance { place: String, bound: String },
    #[error("in exposure, a run breaks {id}")]
    BrokenByExposure { id: String },
    #[error("it is no later evidence, which starts with `proof-evidence:`")]
    NoLaterEvidence,
    #[error("it has format {0}, which this release does not know")]
    UnknownFormat(u32),
    #[error("it is evidence for another manifest")]
    OtherManifest,
    #[error("it has evidence of exposure, which only a manifest has")]
    LaterExposure,
}

#[derive(Debug, thiserror::Error)]
pub enum BadEvidence {
    #[error("it has model version {0}, which this release does not know")]
    ModelVersion(u32),
    #[error("in evidence, it has a certificate beside the one from its start")]
    OtherCertificate,
    #[error(transparent)]
    Misspelt(Misspelt),
    #[error("in evidence, a model-sha256 is not that of its source's model")]
    ModelHash,
    #[error("its model-sha256 is not that of the model of its bounds")]
    BoundsModelHash,
    #[error("there is no model: {cause}")]
    NoModel { cause: String },
    #[error("the kernel refuses the certificate: {0}")]
    Unproven(Unproven),
    #[error("it has evidence for {}, which is no obligation of its source", excerpt(.id))]
    UnknownObligation { id: String },
    #[error("it has evidence for no obligation")]
    NoObligation,
    #[error(transparent)]
    Line(Misread),
    #[error("`{}` is not in the format's one spelling", excerpt(.line))]
    LineSpelling { line: String },
    #[error("the contract refuses a line of its run")]
    RefusedLine,
    #[error("its run does not show what it is said to")]
    NotShown,
    #[error("it claims depth {claimed}, but its options say {chosen}")]
    Depth { claimed: u64, chosen: u64 },
    #[error("the search for {id} finds a run that the manifest says does not exist")]
    SearchHits { id: String },
    #[error("the search for {id} does not run out of states, as the manifest says it does")]
    NotExhausted { id: String },
    #[error("it has a certificate of bounds, and none of promises")]
    BoundsAlone,
    #[error("no certificate shows its bound on {extreme}")]
    UnprovenBound { extreme: String },
}
