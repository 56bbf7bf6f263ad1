//! Reports for people: one HTML file each, with no script and nothing to fetch.
//!
//! `maud` escapes all text. The only markup that it does not write is the style sheet.

mod chart;
mod clauses;
mod flows;
mod gains;
mod glance;
mod promises;
pub mod redline;
pub mod report;
pub mod statement;
pub mod status;
mod steps;
mod story;
pub mod trial;
mod words;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use proof_manifest::{Exposure, Manifest, Options, Report, Signature, SignatureStatus, Verdict};

use crate::controls::Controls;
use crate::verified;
use crate::wording::long_date;

use proof_manifest_dsl::text::printable;

/// What each page holds, for a front end that shows a part of one.
pub const STYLE: &str = include_str!("style.css");

/// All that a page can say of one version of a contract.
pub struct Version {
    /// With what later evidence adds.
    pub report: Report,
    /// A sentence for each verdict that is not the sealed one.
    pub later_evidence: Vec<String>,
    /// `None` for a draft.
    pub manifest: Option<Manifest>,
    /// `None` if they were not checked.
    pub signatures: Option<Vec<Signature>>,
    pub exposure: Option<Vec<Exposure>>,
    /// Whether it was checked to be the amendment of the other version on the page.
    pub follows_the_earlier: bool,
    pub controls: Controls,
}

impl Version {
    pub fn of_draft(report: Report, controls: Controls) -> Self {
        Self {
            report,
            later_evidence: Vec::new(),
            manifest: None,
            signatures: None,
            exposure: None,
            follows_the_earlier: false,
            controls,
        }
    }

    /// With nothing known of its signatures.
    pub fn of(manifest: &Manifest, controls: Controls) -> Self {
        Self { manifest: Some(manifest.clone()), ..Self::of_draft(manifest.report().clone(), controls) }
    }

    /// Versions are compared by what their parties sign.
    pub fn sealed_report(&self) -> &Report {
        self.manifest.as_ref().map_or(&self.report, Manifest::report)
    }

    pub fn has_finding(&self, options: &Options) -> bool {
        let mut signatures = self.signatures.iter().flatten();
        (self.report.is_checked() && self.report.blockers(options).next().is_some())
            || !self.report.contract().failed_examples().is_empty()
            || signatures.any(|each| each.status != SignatureStatus::Trusted)
    }
}

#[derive(Clone, Copy)]
enum Tone {
    Good,
    Doubtful,
    Bad,
}

impl Tone {
    fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Proven => Self::Good,
            Verdict::Declared | Verdict::Enforced | Verdict::Bounded => Self::Doubtful,
            Verdict::Unknown | Verdict::Unsupported | Verdict::Violated => Self::Bad,
        }
    }

    fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Doubtful => "doubtful",
            Self::Bad => "bad",
        }
    }

    /// A sign, a word and a border tell the tones apart without their colour.
    fn badge(self, words: &str) -> Markup {
        let sign = match self {
            Self::Good => "✓",
            Self::Doubtful => "!",
            Self::Bad => "✗",
        };
        html! { span.badge.(self.class()) { span aria-hidden="true" { (sign) " " } (words) } }
    }
}

fn verdict_badge(verdict: Verdict) -> Markup {
    Tone::of(verdict).badge(&verdict.to_string())
}

/// One of our sentences, with a capital, and with what it has in backticks as code.
fn sentence(text: &str) -> Markup {
    let text = printable(text);
    let mut letters = text.chars();
    let text: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    html! {
        @for (position, part) in text.split('`').enumerate() {
            @if position % 2 == 0 { (figures(part)) } @else { code { (part) } }
        }
    }
}

/// `1_200_000` as `1 200 000`, which no reader takes for decimals.
fn figures(text: &str) -> String {
    let is_figure = |word: &str| {
        word.trim_start_matches(['-', '(', '[']).starts_with(|first: char| first.is_ascii_digit())
    };
    let words = text
        .split(' ')
        .map(|word| if is_figure(word) { word.replace('_', &THOUSANDS.to_string()) } else { word.into() });
    words.collect::<Vec<_>>().join(" ")
}

const THOUSANDS: char = '\u{a0}';

fn document(kind: &str, version: &Version, body: &Markup) -> String {
    let contract = version.report.contract().checked();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (contract.heading.name) ": " (kind) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.kind { (kind) }
                    h1 { (contract.heading.name) }
                    @if let Some(prose) = &contract.heading.prose { p.lead { span.quiet.small { "The drafter says: " } bdi { (prose) } } }
                    p.quiet { (standing(version)) }
                }
                main { (later_evidence(version)) (body) }
                footer.quiet {
                    p { "This page is a view, and is not itself signed. The proofs are about the contract's code; the prose beside it is the drafter's." }
                    @if let Some(manifest) = &version.manifest { p { "Manifest SHA-256: " code { (manifest.sha256()) } } }
                    @for each in version.signatures.iter().flatten() { @if let Some(key) = &each.fingerprint { p { "The signature of " (each.party) " has the key " code { (key) } } } }
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn later_evidence(version: &Version) -> Markup {
    html! {
        @if !version.later_evidence.is_empty() {
            section #later-evidence .panel.doubtful {
                h2 { "Found since it was sealed" }
                ul.plain { @for each in &version.later_evidence { li { (figures(&printable(each))) "." } } }
                p.quiet { "This evidence is not signed. It was checked for this page, whose verdicts include it." }
            }
        }
    }
}

fn standing(version: &Version) -> String {
    let term = version.report.contract().checked().term.map(|term| match term.last {
        Some(last) => format!("Runs from {} to {}. ", long_date(term.first), long_date(last)),
        None => format!("Runs from {}, with no end. ", long_date(term.first)),
    });
    term.unwrap_or_default()
        + &match &version.manifest {
            None => "A draft: it is not sealed, and nobody has signed it.".into(),
            Some(first) if first.sequence() == 0 => {
                "The first sealed version. Its proofs were checked again for this page.".into()
            }
            Some(later) => {
                let opening = if later.contract().has_opening() {
                    ", which this page did not check against a log"
                } else {
                    ""
                };
                let (sequence, origin) = (later.sequence(), later.proven_from());
                format!(
                    "Amendment {sequence}, proven from {origin}{opening}. Its proofs were checked again for this page."
                )
            }
        }
}

/// Whether the party has signed, as far as that was checked.
fn signed(version: &Version, party: &str) -> Markup {
    match version.signatures.iter().flatten().find(|each| each.party == party) {
        None if version.manifest.is_none() => Tone::Doubtful.badge("not signed"),
        None => Tone::Doubtful.badge("signature not checked"),
        Some(signature) if signature.status == SignatureStatus::Trusted => {
            html! { span title=[&signature.fingerprint] { (Tone::Good.badge("signed, with a trusted key")) } }
        }
        Some(signature) if signature.status == SignatureStatus::Missing => Tone::Bad.badge("has not signed"),
        Some(signature) => {
            html! { (Tone::Bad.badge("does not count")) " " (sentence(&verified::standing(signature, &version.controls))) }
        }
    }
}

/// What else bears on the signatures.
fn signatures(version: &Version) -> Markup {
    let all = version.signatures.as_deref().unwrap_or_default();
    let former =
        all.iter().filter(|each| version.report.contract().parties().all(|party| party != each.party));
    let is_later = version.manifest.as_ref().is_some_and(|manifest| manifest.sequence() > 0);
    html! {
        @for signature in former { p { strong { (signature.party) } ", who leaves " (signed(version, &signature.party)) } }
        @for term in all.iter().take(1).flat_map(verified::terms_of_trust) { p { (sentence(&term)) } }
        @if version.manifest.is_some() && version.signatures.is_none() {
            p.quiet.small { "To check who has signed, make this page again with " code { (version.controls.signers) } "." }
        } @else if is_later {
            p.quiet.small { "An amendment binds only with its whole chain, which " code { "manifest verify" } " checks." }
        }
    }
}

/// Who the parties are, and who has signed.
fn parties(version: &Version) -> Markup {
    html! {
        section #parties {
            h2 { "Parties and signatures" }
            ul.plain {
                @for party in &version.report.contract().checked().parties {
                    li { strong { (party.heading.name) } @if let Some(name) = &party.legal_name { ", " bdi { (name) } } " " (signed(version, &party.heading.name)) }
                }
            }
            (signatures(version))
        }
    }
}
