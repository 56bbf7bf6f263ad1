//! Each cause of an error, with its data.

#![expect(missing_docs, reason = "each variant's sentence says what it is")]

use proof_manifest_authoring::lint::UnknownLint;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::obligation::Property;
use proof_manifest_dsl::show::{self, count};
use proof_manifest_dsl::text::{Undecodable, counted, excerpt, listed};
use proof_manifest_export::ExportError;
use proof_manifest_format1 as frozen;
use proof_manifest_ledger::error::RunError;
use proof_manifest_ledger::handover::Objection;
use proof_manifest_readers::{BadMapping, LogFault, handwritten};
use proof_manifest_seal::error::{self as seal, BadYaml, FalseClaim};
use proof_manifest_seal::format::{FIRST_LINE, FORMAT};
use proof_manifest_seal::limits::{EXPOSED_ENTRIES, OPENING_LOG_BYTES};
use proof_manifest_seal::sign::Signature;
use proof_manifest_seal::verdict::Verdict;

use super::cut_short::{CutShort, Suspicion};
use super::rejection::Rejection;

const BLOCKERS_NAMED: usize = 5;
const OBJECTIONS_NAMED: usize = 20;

/// What went wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    #[error(transparent)]
    Text(#[from] Undecodable),
    #[error(transparent)]
    Profile(#[from] BadProfile),
    #[error("{0}")]
    Rejected(Rejection),

    #[error("this build has no prover")]
    NoProver,
    #[error("the work was stopped")]
    Stopped,
    #[error("no obligation has an id that starts with `{prefix}`")]
    NoObligation { prefix: String },
    #[error("its accounts and pools are past the limit of {} for exposure", count(EXPOSED_ENTRIES))]
    ExposedEntries,
    #[error(transparent)]
    KeptEvidence(serde_json::Error),
    #[error(transparent)]
    Blocked(#[from] Blocked),
    #[error(transparent)]
    Unsealable(#[from] Unsealable),

    #[error("it is no manifest: a manifest starts with `{FIRST_LINE}`")]
    NoManifest,
    #[error("it has format {0}, and this release reads formats 1 and {FORMAT}")]
    UnknownFormat(u32),
    #[error("{}", .how.with(.cause))]
    CutShort { how: CutShort, cause: Box<Cause> },
    #[error(transparent)]
    Seal(#[from] seal::Error),
    #[error(transparent)]
    Format1(#[from] frozen::Error),

    #[error(transparent)]
    Amendment(#[from] NoAmendment),
    #[error("the chain can get no longer")]
    LongChain,
    #[error(transparent)]
    Chain(#[from] seal::BrokenChain),
    #[error("sequence {sequence}: {cause}")]
    Opening { sequence: u64, cause: FalseOpening },

    #[error(transparent)]
    Log(#[from] LogFault),
    #[error(transparent)]
    Mapping(#[from] BadMapping),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    History(#[from] FalseHistory),
    #[error("a log of several versions is past the limit of {} bytes", count(OPENING_LOG_BYTES))]
    LongHistory,
    #[error(transparent)]
    NoDay(seal::Misread),
    #[error("that day is before this version opens, on {}; name the earlier manifests too", show::date(*.opens))]
    BeforeTheOpening { opens: Day },
    #[error("just one event is recorded at a time, which names each id and is not marked `refused`")]
    NotOneEvent,
    #[error("events are recorded only in a log of JSON Lines, in UTF-8")]
    NoJsonLines,
    #[error("{0}")]
    Snapshot(String),
    #[error(
        "to go on from the previous version needs the private file that says which id is which row of the opening"
    )]
    NeedsIds,
    #[error(transparent)]
    PrivateIds(#[from] seal::BadPrivateIds),

    #[error(transparent)]
    Key(#[from] seal::BadKey),
    #[error("the signature {0}")]
    Signature(#[from] seal::BadSignature),
    #[error(transparent)]
    Signers(#[from] seal::BadSigners),
    #[error(transparent)]
    RevocationList(#[from] seal::BadRevocationList),
    #[error("it needs a time after 1970 of the form YYYYMMDD[HHMM[SS]], with Z after it for UTC")]
    NoTime,
    #[error("there is no randomness: {0}")]
    NoRandomness(String),

    #[error(transparent)]
    Export(#[from] ExportError),
}

/// Why a profile is not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadProfile {
    #[error(transparent)]
    Yaml(handwritten::BadYaml),
    #[error("`{key}` needs a whole number from 1 to {most}")]
    NoWholeNumber { key: &'static str, most: u64 },
    #[error("`least` names `{0}`, which is none of {known}", known = Property::ALL.map(Property::name).join(", "))]
    UnknownProperty(String),
    #[error(transparent)]
    UnknownLint(#[from] UnknownLint),
}

/// Why verdicts are not good enough. Each obligation stands with its id.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Blocked {
    #[error("{}", some_of(.0))]
    ForSealing(Vec<(String, Verdict)>),
    #[error("{}", some_of(.0))]
    ForReader(Vec<(String, Verdict)>),
    #[error("by your own search, {}", some_of(.0))]
    ByOwnSearch(Vec<(String, Verdict)>),
    #[error("{id} is sealed as {sealed}, but later evidence has a run that breaks it")]
    ByLaterEvidence { id: String, sealed: Verdict },
    #[error("it is proven for lists of at most {sealed}, and your own cap is {own}")]
    ListCap { sealed: usize, own: usize },
    #[error("{id} is checked for runs of {} only, and your own depth is {own}", counted(*.sealed, "event"))]
    Depth { id: String, sealed: u64, own: u64 },
    #[error("it holds `{0}` as a clause of the standard library, and this release's has another text")]
    UnknownStandardClause(String),
    #[error("{0}")]
    Example(String),
    #[error("not all of its obligations were checked")]
    Partial,
}

/// Why a report has no evidence that a manifest can hold.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unsealable {
    #[error("only a report on all obligations, by all engines, can be sealed")]
    Partial,
    #[error("the proofs of a manifest of format 1 cannot be sealed again; prove its contract anew")]
    Format1,
    #[error("it is a library; seal a contract that uses it")]
    Library,
}

/// Why a version cannot be sealed at this place of a chain.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NoAmendment {
    #[error("a contract with an opening can be sealed only as an amendment")]
    GenesisWithOpening,
    #[error("it has `opening {written_for}`, so it can be sealed only as that amendment")]
    GenesisWithStep { written_for: u64 },
    #[error(
        "this is amendment {sequence}, but its source has `opening {written_for}`; an opening runs once, so delete or renumber it"
    )]
    OtherStep { sequence: u64, written_for: u64 },
    #[error("an amendment starts from this version's log, which is empty if nothing has happened yet")]
    NoLog,
    #[error(
        "the state cannot carry over: {}. What an amendment does at its opening stands in `opening {sequence} {{ … }}`",
        Vec::from_iter(.objections.iter().take(OBJECTIONS_NAMED).map(ToString::to_string)).join("; and ")
    )]
    Objections { sequence: u64, objections: Vec<Objection> },
    #[error("the state cannot carry over: {0}")]
    State(seal::BadOpening),
    #[error("it has regressions")]
    Unaccepted { ids: Vec<String> },
}

/// Why a log does not bear out an opening.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FalseOpening {
    #[error("a log was given, but it has no opening: it is proven from the declared first state only")]
    Absent,
    #[error("its opening shows the ids of a log to every reader, as format 1 does; have it sealed again")]
    ShowsIds,
    #[error("its opening has {stated}, but the log gives {computed}")]
    OtherState { stated: String, computed: String },
    #[error("its opening counts {} refused lines, but the log has {}", count(*.stated), count(*.found))]
    RefusedLines { stated: usize, found: usize },
    #[error("the log gives the same state, but it is not the one whose SHA-256 the opening states")]
    OtherLog,
}

/// Why a log is not what happened under these versions.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FalseHistory {
    #[error("line {line}: it is recorded under another manifest, with the SHA-256 {}; name each version that the log runs under", excerpt(.sha256))]
    OtherManifest { line: u64, sha256: String },
    #[error(
        "line {line}: it was recorded under sequence {sequence} after the lines that the next version opens from, so that amendment leaves it out; amend again from the whole log"
    )]
    AfterTheOpening { line: u64, sequence: u64 },
    #[error(
        "it never comes to the opening of sequence {sequence}, which has {stated}, where the log gives {computed}"
    )]
    NoOpening { sequence: u64, stated: String, computed: String },
    #[error("sequence {sequence} may have come into force after line {} or after line {}; replay each version with its own lines", .lines[0], .lines[1])]
    TwoCuts { sequence: u64, lines: [u64; 2] },
    #[error(
        "its first lines give the opening of sequence {sequence}, so they may be in it already, and would count twice"
    )]
    InTheOpening { sequence: u64 },
    #[error("line {line}: it is in the name of {party}, who has not signed it")]
    Unsigned { line: u64, party: String },
    #[error("line {line}: it lets time pass, and nobody has signed it or an event after it")]
    UnsignedDate { line: u64 },
    #[error("line {line}: {signature}")]
    Signature { line: u64, signature: Box<Signature> },
    #[error("{0}")]
    NewSignature(Box<Signature>),
}

fn some_of(blockers: &[(String, Verdict)]) -> String {
    let named = blockers.iter().take(BLOCKERS_NAMED).map(|(id, verdict)| format!("{id} is {verdict}"));
    let more = blockers.len().saturating_sub(BLOCKERS_NAMED);
    listed(named.chain((more > 0).then(|| format!("{more} more fall short"))))
}

impl Cause {
    pub(super) fn suspicion(&self) -> Suspicion {
        // A parser's errors, and those of format 1, have only their words.
        let by_words =
            |words: &str| match ["evidence", "certificate", "witness"].map(|word| words.contains(word)) {
                _ if words.starts_with("white space") => Suspicion::WhiteSpace,
                [false, false, false] => Suspicion::None,
                _ => Suspicion::Evidence,
            };
        match self {
            Self::Format1(error) => by_words(&error.message),
            Self::Seal(error) => match &*error.cause {
                seal::Cause::Yaml(BadYaml::WhiteSpace) => Suspicion::WhiteSpace,
                seal::Cause::Yaml(BadYaml::Unparsable(error)) => by_words(&error.to_string()),
                seal::Cause::Evidence(_)
                | seal::Cause::Claim(
                    FalseClaim::Differs { .. } | FalseClaim::Blocked { .. } | FalseClaim::MissingExposure,
                ) => Suspicion::Evidence,
                _ => Suspicion::None,
            },
            _ => Suspicion::None,
        }
    }
}
