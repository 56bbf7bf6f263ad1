//! What `verify` found of one chain. It answers three questions apart: proofs, signatures and trust.

use proof_manifest::{CheckedOpening, Diff, Signature, SignatureStatus};
use proof_manifest_dsl::text::listed;
use serde_json::{Value, json};

use crate::controls::Controls;
use crate::sealed::Sealed;
use crate::source::{Places, Whole};
use crate::style::{BAD, DOUBTFUL, GOOD, styled};
use crate::{changes, json, verdicts};
use proof_manifest_dsl::text::printable;

pub struct Verified<'m> {
    /// By sequence. There are none if the proofs did not check.
    pub links: Vec<Link<'m>>,
    /// What is wrong, apart from signatures.
    pub problems: Vec<String>,
    /// What a log that runs under the whole chain shows.
    pub log_remarks: Vec<String>,
    checks_signatures: bool,
    controls: &'m Controls,
}

pub struct Link<'m> {
    /// What the reader calls it.
    pub name: String,
    pub sealed: &'m Sealed,
    /// From the version before, if that was given and this one follows it.
    pub changes: Option<Diff>,
    pub signatures: Vec<Signature>,
    pub opening: Opening,
    /// What of the reader's log is not in the opening.
    opening_remarks: Vec<String>,
}

/// What is known of a manifest's opening.
#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    None,
    NotChecked,
    /// Another file than the one that it states gives the same state.
    BalancesChecked,
    Checked,
}

impl<'m> Link<'m> {
    pub fn new(name: String, sealed: &'m Sealed) -> Self {
        let opening =
            if sealed.manifest.contract().has_opening() { Opening::NotChecked } else { Opening::None };
        Self { name, sealed, changes: None, signatures: Vec::new(), opening, opening_remarks: Vec::new() }
    }

    /// From a log that runs under the whole chain.
    pub fn set_opening_reached(&mut self, is_same_log: bool) {
        if self.opening != Opening::None {
            self.opening = if is_same_log { Opening::Checked } else { Opening::BalancesChecked };
        }
    }

    pub fn set_opening(&mut self, checked: &CheckedOpening) {
        self.opening = if checked.is_same_log { Opening::Checked } else { Opening::BalancesChecked };
        self.opening_remarks = crate::opening::remarks(checked);
    }

    fn json(&self, controls: &Controls) -> Value {
        let (manifest, report) = (&self.sealed.manifest, self.sealed.manifest.report());
        let places = Places::new(Whole::of(manifest.contract()), manifest.margin());
        let signatures = self.signatures.iter().map(|each| {
            let status = match each.status {
                SignatureStatus::Trusted => "trusted",
                SignatureStatus::Untrusted => "untrusted",
                SignatureStatus::SharedWith(_) => "shared",
                SignatureStatus::Missing => "missing",
                _ => "invalid",
            };
            json!({"party": each.party, "status": status, "key": each.fingerprint, "message": standing(each, controls)})
        });
        json!({
            "file": self.name,
            "contract": manifest.contract().name(),
            "manifest_format": manifest.format(),
            "sequence": manifest.sequence(),
            "sha256": manifest.sha256(),
            "previous": manifest.previous(),
            "proven_from": manifest.proven_from(),
            "opening": match self.opening {
                Opening::None => "none",
                Opening::NotChecked => "not checked",
                Opening::BalancesChecked => "balances checked",
                Opening::Checked => "checked",
            },
            "opening_remarks": self.opening_remarks,
            "allowed": manifest.allowed().collect::<Value>(),
            "accepted": manifest.accepted().collect::<Value>(),
            "signatures": signatures.collect::<Value>(),
            "changes": self.changes.as_ref().map(Diff::changes),
            "properties": json::properties(report),
            "obligations": report.obligations().iter().map(|each| json::obligation(report, each, &places)).collect::<Value>(),
            "later_evidence": json::later_evidence(self.sealed.later.as_ref(), manifest.margin()),
        })
    }
}

/// Whether a signature counts, and if not, why.
pub fn standing(signature: &Signature, controls: &Controls) -> String {
    if signature.has_expired() {
        format!("{signature}; if it signed before that, pass {}", controls.verify_time)
    } else {
        signature.to_string()
    }
}

/// What the reader has added to `allowed_signers`.
pub fn terms_of_trust(signature: &Signature) -> impl Iterator<Item = String> {
    let time = signature.as_of.map(|time| {
        format!("the keys were judged as of {time}, the time that the reader gave, and not as of now")
    });
    let list = signature
        .was_checked_for_revocation
        .then(|| "the keys were checked against the reader's revocation list".into());
    time.into_iter().chain(list)
}

impl<'m> Verified<'m> {
    pub fn of(links: Vec<Link<'m>>, checks_signatures: bool, controls: &'m Controls) -> Self {
        Self { links, problems: Vec::new(), log_remarks: Vec::new(), checks_signatures, controls }
    }

    pub fn refused(problem: String, controls: &'m Controls) -> Self {
        Self {
            links: Vec::new(),
            problems: vec![problem],
            log_remarks: Vec::new(),
            checks_signatures: false,
            controls,
        }
    }

    /// What is wrong with each signature that is not as wanted.
    fn lacking(&self, is_as_wanted: fn(&SignatureStatus) -> bool) -> Vec<String> {
        let all = self.links.iter().flat_map(|link| link.signatures.iter().map(|each| (&link.name, each)));
        all.filter(|(_, each)| !is_as_wanted(&each.status))
            .map(|(name, each)| format!("{name}: {}", standing(each, self.controls)))
            .collect()
    }

    fn is_signed(&self) -> Option<bool> {
        self.checks_signatures.then(|| self.lacking(SignatureStatus::is_valid).is_empty())
    }

    fn is_trusted(&self) -> Option<bool> {
        self.checks_signatures.then(|| self.lacking(|status| *status == SignatureStatus::Trusted).is_empty())
    }

    /// All are judged on the same terms.
    fn any_signature(&self) -> Option<&Signature> {
        self.links.iter().flat_map(|link| &link.signatures).next()
    }

    fn all_problems(&self) -> Vec<String> {
        [self.problems.clone(), self.lacking(|status| *status == SignatureStatus::Trusted)].concat()
    }

    pub fn passes(&self) -> bool {
        self.all_problems().is_empty()
    }

    pub fn json(&self) -> Value {
        json!({
            "format": 1,
            "verified": self.passes(),
            "proofs": !self.links.is_empty(),
            "signed": self.is_signed(),
            "trusted": self.is_trusted(),
            "verify_time": self.any_signature().and_then(|each| each.as_of).map(|time| time.to_string()),
            "revocations_checked": self.any_signature().is_some_and(|each| each.was_checked_for_revocation),
            "problems": self.all_problems(),
            "log_remarks": self.log_remarks,
            "remarks": self.remarks(),
            "manifests": self.links.iter().map(|link| link.json(self.controls)).collect::<Value>(),
        })
    }

    /// What was checked beside the three answers, and what was not.
    fn remarks(&self) -> Vec<String> {
        let mut all = Vec::from_iter(self.any_signature().into_iter().flat_map(terms_of_trust));
        for (opening, words) in [
            (Opening::Checked, "is what the log gives"),
            (Opening::BalancesChecked, "is what the log gives; its log's SHA-256 was not confirmed"),
            (Opening::NotChecked, &format!("was not checked; pass {} with your own log", self.controls.log)),
        ] {
            let links = self.links.iter().filter(|link| link.opening == opening);
            let sequences = listed(links.map(|link| link.sealed.manifest.sequence()));
            all.extend(
                (!sequences.is_empty()).then(|| format!("the opening of sequence {sequences} {words}")),
            );
        }
        for link in &self.links {
            let sequence = link.sealed.manifest.sequence();
            all.extend(
                link.opening_remarks.iter().map(|each| format!("of the log for sequence {sequence}, {each}")),
            );
        }
        all.extend(self.log_remarks.iter().cloned());
        all.extend(self.lacks_its_start().then(|| {
            "the earlier versions were not given, so the regressions from them were not checked".into()
        }));
        all
    }

    fn lacks_its_start(&self) -> bool {
        self.links.first().is_some_and(|first| first.sealed.manifest.sequence() > 0)
    }

    /// What a reader must not take for granted, for a row of a table.
    pub fn in_brief(&self) -> String {
        let chain = format!("the last of {} versions", self.links.len());
        let parts = [
            (self.links.is_empty(), "its proofs do not check"),
            (self.links.len() > 1, &chain),
            (self.lacks_its_start(), "without the earlier versions"),
            (self.links.iter().any(|link| link.opening == Opening::NotChecked), "opening not checked"),
            (!self.links.is_empty() && !self.checks_signatures, "signatures not checked"),
            (self.is_signed() == Some(false), "not signed by all"),
            (self.is_signed() == Some(true) && self.is_trusted() == Some(false), "a key is not trusted"),
        ];
        Vec::from_iter(parts.into_iter().filter_map(|(applies, words)| applies.then_some(words))).join("; ")
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for link in &self.links {
            text += &format!("{}\n", verdicts::sealed(link.sealed, &link.name));
            text.extend(link.changes.iter().map(|diff| changes::text(diff) + "\n"));
        }
        let answer = |question: &str, answer: Option<bool>| {
            let (style, word) =
                answer.map_or((DOUBTFUL, "not checked"), |yes| if yes { (GOOD, "yes") } else { (BAD, "NO") });
            format!("{question:<29} {}\n", styled(style, word))
        };
        text += &answer("do the proofs check?", Some(!self.links.is_empty()));
        text += &answer("has every party signed?", self.is_signed());
        text += &answer("are their keys trusted?", self.is_trusted());
        text.extend(self.remarks().iter().map(|remark| format!("{}\n", printable(remark))));
        text.extend(
            self.all_problems()
                .iter()
                .map(|problem| format!("{}: {}\n", styled(BAD, "refused"), printable(problem))),
        );
        text
    }
}
