//! Sealing a report, and verifying what was sealed.
//!
//! Verifying is sealing again: the source and the evidence go before the judge, the whole document is written
//! anew from the rulings, and a single byte of difference refuses it.

use std::collections::BTreeSet;
use std::sync::Arc;

use proof_manifest_dsl::source_limits;

use crate::contract::Contract;
use crate::document::{FORMAT, File};
use crate::error::{Error, ErrorKind, Result};
use crate::opening::Opening;
use crate::options::Options;
use crate::report::{Attempts, Report, refuse_blockers};
use crate::text::{self, excerpt};
use crate::{limits, summary, yaml};

const FIRST_LINE: &str = "proof-manifest:";

/// A manifest whose proofs have been checked. That says nothing of who signed it: see [`Signers`](crate::Signers).
#[derive(Clone, Debug)]
pub struct Manifest {
    text: String,
    sha256: String,
    report: Report,
    pub(crate) lineage: Lineage,
}

/// Where a manifest stands in its chain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineage {
    pub sequence: u64,
    pub previous: Option<String>,
    pub accepted: BTreeSet<String>,
}

impl Lineage {
    pub fn proven_from(&self, contract: &Contract) -> &'static str {
        match self.sequence {
            0 => "the declared first state",
            _ if contract.has_opening() => "the opening",
            _ => "the declared first state only",
        }
    }
}

impl Manifest {
    /// Seals the first version of a contract, unless a verdict blocks that under the report's options.
    pub fn seal(report: Report) -> Result<Self> {
        if report.contract.has_opening() {
            return Err(
                ErrorKind::Amendment.because("a contract with an opening can be sealed only as an amendment")
            );
        }
        Self::seal_as(report, Lineage::default())
    }

    pub(crate) fn seal_as(report: Report, lineage: Lineage) -> Result<Self> {
        refuse_blockers(&report.blockers(&report.options).collect::<Vec<_>>())?;
        report.evidence.iter().try_for_each(|evidence| evidence.refuse_if_oversized())?;
        let text = yaml::write(&File::of(&report, &lineage)?)?;
        if text.len() > limits::MANIFEST_BYTES {
            return Err(ErrorKind::Limit.because(format!(
                "the manifest would be past the limit of {} bytes",
                limits::MANIFEST_BYTES
            )));
        }
        Ok(Self { sha256: text::sha256(&text), text, report, lineage })
    }

    /// Checks every proof again, within the caller's budget, and all that the manifest says against them.
    ///
    /// Whether its verdicts are good enough for the caller is for [`Manifest::meets`] to say.
    pub fn verify(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Self> {
        let text = text::decode(bytes.as_ref(), limits::MANIFEST_BYTES)?;
        refuse_other_formats(&text)?;
        let File { document } = yaml::read(&text)?;
        let unverified = |cause: &str| Err(ErrorKind::Unverified.because(cause));
        if !document.has_its_source() {
            return unverified("its source does not have the SHA-256 that it states");
        }
        let is_genesis = document.sequence == 0;
        if is_genesis == document.previous.is_some() {
            return unverified("it must name a previous manifest exactly when its sequence is above 0");
        }
        if is_genesis && (document.opening.is_some() || !document.accepted.is_empty()) {
            return unverified("only an amendment has an opening or accepted regressions");
        }
        let sealed = document.options();
        if sealed.list_cap() > source_limits::LIST_LENGTH {
            return unverified("its list cap is past the limit");
        }
        let mut contract = Contract::parse(&document.source, &sealed).map_err(|error| {
            ErrorKind::Unverified.because(format!("its source does not pass the static checks: {error}"))
        })?;
        if let Some(opening) = &document.opening {
            let opening = Opening::read(contract.checked(), opening);
            contract.opening = Some(Arc::new(
                opening.map_err(|cause| ErrorKind::Unverified.because(format!("its opening: {cause}")))?,
            ));
        }
        let report = Report::judged(&contract, &sealed, options.budget, |start, judge, obligations| {
            document
                .evidence
                .offer(start, judge, obligations, sealed.depth, options.budget)
                .map(|()| Attempts::new())
        })?;
        refuse_blockers(&report.blockers(&sealed).collect::<Vec<_>>())
            .map_err(|error| ErrorKind::Unverified.because(format!("by its own evidence, {error}")))?;
        let lineage =
            Lineage { sequence: document.sequence, previous: document.previous, accepted: document.accepted };
        let rebuilt = yaml::write(&File::of(&report, &lineage)?)?;
        if rebuilt != text {
            return Err(first_difference(&text, &rebuilt));
        }
        Ok(Self { sha256: text::sha256(&text), text, report, lineage })
    }

    /// Applies the reader's own rigour. Each allowance of the drafter's counts only if the reader repeats it.
    pub fn meets(&self, options: &Options) -> Result<()> {
        let contract = self.contract();
        if options.list_cap.is_some_and(|cap| cap > contract.list_cap)
            && summary::uses_list_cap(contract.checked())
        {
            let cause = format!(
                "it is proven for lists of at most {}, and the profile asks for {}",
                contract.list_cap,
                options.list_cap()
            );
            return Err(ErrorKind::Blocked.because(cause));
        }
        let unrepeated =
            self.report.too_weak(&self.report.options).filter(|each| !options.allow.contains(&each.id));
        let mut blockers: Vec<_> = self.report.blockers(options).chain(unrepeated).collect();
        blockers.sort_by_key(|each| &each.id);
        blockers.dedup_by_key(|each| &each.id);
        refuse_blockers(&blockers).map_err(|error| {
            ErrorKind::Blocked.because(format!("{error}; to accept that, pass --allow with each id"))
        })
    }

    /// The YAML. These are the bytes that parties sign.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The SHA-256 of [`Manifest::text`], in hexadecimal.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// Its verdicts.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Its contract, which runs from the opening if there is one.
    pub fn contract(&self) -> &Contract {
        &self.report.contract
    }

    /// 0 at genesis, and one more for each amendment.
    pub fn sequence(&self) -> u64 {
        self.lineage.sequence
    }

    /// The SHA-256 of the manifest that it amends.
    pub fn previous(&self) -> Option<&str> {
        self.lineage.previous.as_deref()
    }

    /// The ids of the obligations that the drafter let through.
    pub fn allowed(&self) -> impl Iterator<Item = &str> {
        self.report.too_weak(&self.report.options).map(|each| each.id.as_str())
    }

    /// The ids of the regressions that the drafter accepted.
    pub fn accepted(&self) -> impl Iterator<Item = &str> {
        self.lineage.accepted.iter().map(String::as_str)
    }

    /// The state that its promises are proven from, in the manifest's own words.
    pub fn proven_from(&self) -> &'static str {
        self.lineage.proven_from(self.contract())
    }
}

/// Whether these bytes are meant as a manifest, and not as a contract.
pub fn looks_like_a_manifest(bytes: &[u8]) -> bool {
    bytes.split(|byte| *byte == b'\n').take(20).any(|line| {
        line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).starts_with(FIRST_LINE.as_bytes())
    })
}

fn refuse_other_formats(text: &str) -> Result<()> {
    if !looks_like_a_manifest(text.as_bytes()) {
        return Err(
            ErrorKind::Malformed.because(format!("it is no manifest: a manifest starts with `{FIRST_LINE}`"))
        );
    }
    match text.lines().nth(1).and_then(|line| line.strip_prefix("  format: ")?.parse::<u32>().ok()) {
        Some(format) if format != FORMAT => Err(ErrorKind::Unverified
            .because(format!("it has format {format}, and this release reads format {FORMAT}"))),
        _ => Ok(()),
    }
}

fn first_difference(found: &str, rebuilt: &str) -> Error {
    if found.trim_end().lines().map(str::trim_end).eq(rebuilt.trim_end().lines().map(str::trim_end)) {
        return ErrorKind::Unverified.because(
            "white space was added or lost at the end of a line or of the file, as when an editor saves it; \
             get the file as it was sealed",
        );
    }
    let (found, rebuilt): (Vec<&str>, Vec<&str>) =
        (found.split('\n').collect(), rebuilt.split('\n').collect());
    let position = found.iter().zip(&rebuilt).take_while(|(found, rebuilt)| found == rebuilt).count();
    let mut above = found[..found.len().min(position + 1)].iter().rev();
    let is_section =
        |line: &&&str| line.strip_prefix("  ").is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let entry = above
        .clone()
        .take_while(|line| !is_section(line))
        .find_map(|line| line.strip_prefix("    - id: ").or_else(|| line.strip_prefix("    - property: ")));
    let section =
        above.find(is_section).and_then(|line| line.trim().split(':').next()).unwrap_or("its heading");
    let place = entry.map_or_else(|| section.to_owned(), |entry| format!("{section}, at {}", excerpt(entry)));
    let quoted = |lines: &[&str]| match lines.get(position).map(|line| line.trim_start()) {
        None => "no more lines".to_owned(),
        Some("") => "an empty line".to_owned(),
        Some(line) => format!("`{}`", excerpt(line)),
    };
    let (says, gives) = (quoted(&found), quoted(&rebuilt));
    ErrorKind::Unverified.because(format!(
        "line {}, in {place}, has {says}, but its source and evidence give {gives}",
        position + 1
    ))
}
