//! A contract that has passed the static checks.

use std::sync::Arc;

use proof_manifest_authoring::lint::Usage;
use proof_manifest_diff::parties::{PartyExposure, exposure_of_parties};
use proof_manifest_dsl as dsl;
use proof_manifest_dsl::contract::Type;
use proof_manifest_dsl::diagnostic::codes;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows::Ids;
use proof_manifest_dsl::text::Undecodable;
use proof_manifest_ledger::facts::{self, OpeningFact};
use proof_manifest_ledger::start::Outset;
use proof_manifest_seal::exposure::Exposure;
use proof_manifest_seal::opening::Opening;

use crate::error::{Cause, Rejection, Result};
use crate::options::Options;
use crate::sources::{Files, NoFiles, STANDARD_LIBRARY, analysed};

/// A contract that has passed the static checks, with the state that it runs from. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Contract {
    pub(crate) checked: Arc<dsl::contract::Contract>,
    pub(crate) list_cap: usize,
    /// For the lints, if the static checks have just run.
    pub(crate) usage: Option<Arc<Usage>>,
    pub(crate) opening: Option<Arc<Opening>>,
    /// The ids behind the opening's rows, which only a party knows.
    pub(crate) ids: Option<Arc<Ids>>,
    /// Known once a log has given the opening.
    pub(crate) closing: Option<Arc<PreviousEnd>>,
    /// The manifest that it comes from.
    pub(crate) sealed: Option<Arc<SealedAs>>,
    /// The version before, if its logs begin there or earlier.
    pub(crate) earlier: Option<Arc<Contract>>,
}

#[derive(Debug)]
pub(crate) struct SealedAs {
    pub sha256: String,
    pub sequence: u64,
}

/// Where the version before ended, with all that does not carry over.
#[derive(Debug)]
pub(crate) struct PreviousEnd {
    pub manifest_sha256: String,
    pub source: String,
    pub moment: Moment,
}

impl Contract {
    pub(crate) fn new(checked: dsl::contract::Contract, list_cap: usize, opening: Option<Opening>) -> Self {
        Self {
            checked: Arc::new(checked),
            list_cap,
            usage: None,
            opening: opening.map(Arc::new),
            ids: None,
            closing: None,
            sealed: None,
            earlier: None,
        }
    }

    /// Runs the static checks on a source in UTF-8. A BOM and CRLF line ends make no difference. It may use the
    /// standard library, and no other file.
    pub fn parse(source: impl AsRef<[u8]>, options: &Options) -> Result<Self> {
        Self::parse_with(source, options, &mut NoFiles)
    }

    /// Like [`Contract::parse`], with the files that a `use` names.
    pub fn parse_with(source: impl AsRef<[u8]>, options: &Options, files: &mut dyn Files) -> Result<Self> {
        let (source, list_cap) = (decode(source.as_ref())?, options.list_cap());
        Self::of_analysis(analysed(files, list_cap, |shelf| dsl::analyse(&source, list_cap, shelf)), list_cap)
    }

    pub(crate) fn of_analysis(analysis: dsl::Analysis, list_cap: usize) -> Result<Self> {
        let rejection = |dsl::Rejected { text, origins, errors }| Rejection {
            source: text,
            diagnostics: errors,
            origins: origins.into(),
        };
        let (usage, checked) = Usage::of(analysis);
        let checked = checked.map_err(|rejected| Cause::Rejected(rejection(rejected)))?;
        Ok(Self { usage: Some(Arc::new(usage)), ..Self::new(checked, list_cap, None) })
    }

    /// Whether these bytes are its own source, apart from a BOM and line ends.
    pub fn has_source(&self, bytes: impl AsRef<[u8]>) -> bool {
        decode(bytes.as_ref()).is_ok_and(|text| dsl::normalise(&text) == self.source())
    }

    /// The other sources that it uses, by name. A manifest holds each.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        self.checked.origins.embedded.iter().map(|file| (&*file.name, &*file.text))
    }

    /// The clauses that it has under a name of the standard library, and that are not this release's.
    pub fn unknown_standard_clauses(&self) -> impl Iterator<Item = &str> {
        let standard =
            self.sources().filter_map(|(name, text)| Some((name.strip_prefix(dsl::link::STANDARD)?, text)));
        standard.filter(|clause| !STANDARD_LIBRARY.contains(clause)).map(|(name, _)| name)
    }

    /// The name after the word `contract`.
    pub fn name(&self) -> &str {
        &self.checked.heading.name
    }

    /// The source, without a BOM and with LF line ends.
    pub fn source(&self) -> &str {
        self.checked.own_source()
    }

    /// The names of the parties, in source order.
    pub fn parties(&self) -> impl Iterator<Item = &str> {
        self.checked.parties.iter().map(|party| party.heading.name.as_str())
    }

    /// Whether it runs from the opening of an amendment, and not from its declared first state.
    pub fn has_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// What its opening says, if it has one. No fact holds an id.
    pub fn opening_facts(&self) -> Option<Vec<OpeningFact>> {
        let Opening { carried, state, log, .. } = self.opening()?;
        Some(facts::of_opening(&self.checked, carried, state, log.refused_lines))
    }

    /// Whether its opening has anonymous rows, so that a log which names an id needs the private file.
    pub fn has_rows(&self) -> bool {
        self.rows().iter().any(|rows| *rows > 0)
    }

    /// Whether it has an `opening` step, which only an amendment takes.
    pub fn has_opening_step(&self) -> bool {
        self.checked.opening_step.is_some()
    }

    /// An error for each worked example that does not come out as it says. Any of them blocks sealing.
    pub fn failed_examples(&self) -> Vec<dsl::Diagnostic> {
        dsl::examples::failures(&self.checked)
    }

    /// The exposure of its `places`, added up for each party that owns them.
    pub fn party_exposure(&self, places: &[Exposure]) -> Vec<PartyExposure> {
        exposure_of_parties(&self.checked, places)
    }

    /// Its declarations, for a program that presents them. The type is that of `proof-manifest-dsl`.
    pub fn checked(&self) -> &dsl::contract::Contract {
        &self.checked
    }

    /// The state that its promises are proven from. The type is that of `proof-manifest-dsl`.
    pub fn start(&self) -> State {
        self.opening.as_ref().map_or_else(|| State::first(&self.checked), |opening| opening.state.clone())
    }

    /// The opening, unless nothing had happened before it.
    pub(crate) fn opening_with_a_past(&self) -> Option<&Opening> {
        self.opening().filter(|opening| opening.carried != Moment::first(self.checked()))
    }

    pub(crate) fn opening(&self) -> Option<&Opening> {
        self.opening.as_deref()
    }

    /// How many rows its opening has of each kind of id.
    pub(crate) fn rows(&self) -> &[usize] {
        self.opening().map_or(&[], |opening| &opening.rows)
    }

    /// The versions that its logs run under, oldest first. See [`Manifest::with_earlier`](crate::Manifest::with_earlier).
    pub fn versions(&self) -> Vec<&Self> {
        let mut versions =
            Vec::from_iter(std::iter::successors(Some(self), |version| version.earlier.as_deref()));
        versions.reverse();
        versions
    }

    /// Whether this parameter of this event is a list or a record, which a log writes as JSON.
    pub fn takes_json(&self, event: &str, parameter: &str) -> bool {
        let events = self.checked.events.iter().filter(|each| each.heading.name == event);
        let is_nested = |ty: &Type| matches!(ty, Type::Record(_) | Type::List { .. });
        events.flat_map(|event| &event.parameters).any(|each| each.name == parameter && is_nested(&each.ty))
    }

    /// That of the manifest which it comes from.
    pub fn sequence(&self) -> Option<u64> {
        self.sealed.as_ref().map(|sealed| sealed.sequence)
    }

    /// Where a log begins.
    pub(crate) fn outset(&self) -> Outset<'_> {
        Outset::new(&self.checked, self.start(), self.has_rows(), self.ids.as_deref())
    }

    /// The same contract, from its declared first state.
    pub(crate) fn unopened(&self) -> Self {
        Self { opening: None, ids: None, closing: None, earlier: None, ..self.clone() }
    }
}

pub(crate) fn decode(source: &[u8]) -> Result<String> {
    dsl::text::decode(source, dsl::source_limits::SOURCE_BYTES).map_err(|error| {
        let code =
            if matches!(error, Undecodable::TooLong { .. }) { codes::LIMIT } else { codes::BAD_CHARACTER };
        let diagnostics = vec![code.at(Default::default(), error.to_string())];
        Cause::Rejected(Rejection::of(String::new(), diagnostics)).into()
    })
}
