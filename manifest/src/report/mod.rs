//! A verdict for each obligation, from the judge's findings.

mod obligation;
mod summary;

use std::sync::Arc;

pub use obligation::{Lead, Obligation, StuckStep};
use proof_manifest_dsl::obligation::{Property, obligations};
use proof_manifest_seal::exposure::{Exposed, Exposure};
use proof_manifest_seal::finding::{Finding, Findings};
use proof_manifest_seal::judged::Judged;
use proof_manifest_seal::line::write_log;
use proof_manifest_seal::policy::Policy;
use proof_manifest_seal::verdict::Verdict;
pub use summary::Row;

use crate::contract::Contract;
use crate::error::{Blocked, Remedy, Result, Unsealable};
use crate::format1;
use crate::options::{Options, Scope, Terms};

/// What is known of a contract. Only checked evidence gives it a verdict, and it cannot be edited.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) contract: Contract,
    pub(crate) terms: Terms,
    pub(crate) findings: Arc<Findings>,
    pub(crate) grounds: Grounds,
    pub(crate) exposed: Option<Arc<Exposed>>,
    pub(crate) obligations: Vec<Obligation>,
    pub(crate) properties: Vec<Row>,
    pub(crate) is_whole: bool,
}

/// The checked evidence that a report still has.
#[derive(Clone, Debug)]
pub(crate) enum Grounds {
    Unchecked,
    /// It is about some obligations only, by one engine only, or from two files.
    NotKept,
    Judged(Arc<Judged>),
    Format1(Arc<format1::Proofs>),
}

impl Report {
    /// A report on which no work was done, which is enough to compare what two contracts mean. It has no rows, and
    /// each obligation about runs is UNKNOWN, and blocks.
    pub fn unchecked(contract: &Contract) -> Self {
        let each = obligations(contract.checked()).into_iter().map(Finding::unjudged).collect();
        let (terms, findings) =
            (Options::default().terms(), Arc::new(Findings { each, ..Findings::default() }));
        Self {
            properties: Vec::new(),
            is_whole: false,
            ..Self::of(contract, terms, findings, Grounds::Unchecked)
        }
    }

    /// The findings must be those of all obligations.
    pub(crate) fn of(contract: &Contract, terms: Terms, findings: Arc<Findings>, grounds: Grounds) -> Self {
        let obligations = Vec::from_iter(findings.each.iter().map(Obligation::of));
        let properties = Property::ALL.map(|property| summary::row(contract, &obligations, property)).into();
        Self {
            contract: contract.clone(),
            terms,
            findings,
            grounds,
            exposed: None,
            obligations,
            properties,
            is_whole: true,
        }
    }

    pub(crate) fn of_judged(contract: &Contract, terms: Terms, scope: Scope, judged: Judged) -> Self {
        let (findings, is_whole) = (judged.findings().clone(), scope.only.is_none());
        let grounds = if is_whole && scope.engine.is_none() {
            Grounds::Judged(Arc::new(judged))
        } else {
            Grounds::NotKept
        };
        let mut report = Self { is_whole, ..Self::of(contract, terms, findings, grounds) };
        let mut is_checked = Property::ALL.map(|each| each.is_static() || scope.has_all_of(each)).into_iter();
        report.properties.retain(|_| is_checked.next() == Some(true));
        report
    }

    /// The evidence, if a manifest can hold it.
    pub(crate) fn sealable(&self) -> Result<&Judged> {
        match &self.grounds {
            Grounds::Judged(judged) => Ok(judged),
            Grounds::Unchecked | Grounds::NotKept => Err(Unsealable::Partial.into()),
            Grounds::Format1(_) => Err(Unsealable::Format1.into()),
        }
    }

    /// The contract that it is about.
    pub fn contract(&self) -> &Contract {
        &self.contract
    }

    /// Whether any work was done: it is not from [`Report::unchecked`].
    pub fn is_checked(&self) -> bool {
        !matches!(self.grounds, Grounds::Unchecked)
    }

    /// Whether all obligations were checked, and not only those that [`Options::only`] selects.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The rows, in the manifest's order. One that was not checked is absent.
    pub fn properties(&self) -> &[Row] {
        &self.properties
    }

    /// The obligations that [`Options::only`] selects, by property and then in source order.
    pub fn obligations(&self) -> &[Obligation] {
        &self.obligations
    }

    /// The invariants that the proofs rest on, in the contract's own names and units.
    pub fn invariants(&self) -> &[String] {
        &self.findings.invariants
    }

    /// The checked exposure, if it has one, as the report of a manifest of format 2 does.
    pub fn exposure(&self) -> Option<Vec<Exposure>> {
        Some(self.exposed.as_ref()?.places(self.contract.checked(), self.contract.opening()))
    }

    /// An obligation's counterexample or witness, as a log in JSON Lines.
    pub fn log_of(&self, obligation: &Obligation) -> Option<String> {
        Some(write_log(self.contract.checked(), self.contract.opening(), obligation.finding.run.as_ref()?))
    }

    /// The obligations whose verdicts are worse than the options accept, and which they do not allow.
    pub fn blockers<'r>(&'r self, options: &'r Options) -> impl Iterator<Item = &'r Obligation> {
        let policy = options.policy();
        self.obligations.iter().filter(move |each| policy.blocks(&each.finding))
    }

    /// Whether a verdict blocks under its own terms.
    pub(crate) fn is_blocked(&self) -> bool {
        self.findings.each.iter().any(|each| self.terms.policy.blocks(each))
    }

    /// Fails with the obligations that are `unwanted`, if there are any.
    pub(crate) fn refuse(
        &self,
        unwanted: impl Fn(&Finding) -> bool,
        because: fn(Vec<(String, Verdict)>) -> Blocked,
    ) -> Result<()> {
        let found = self.findings.each.iter().filter(|each| unwanted(each));
        let found = Vec::from_iter(found.map(|each| (each.owed.id.clone(), each.verdict)));
        if found.is_empty() { Ok(()) } else { Err(because(found).into()) }
    }

    /// Whether its verdicts are good enough for a reader, who must repeat each of the drafter's allowances.
    pub(crate) fn meets(&self, reader: &Policy, own_cap: Option<usize>) -> Result<()> {
        let sealed = self.contract.list_cap;
        if let Some(own) = own_cap.filter(|own| *own > sealed)
            && self.contract.checked().uses_list_cap()
            && !reader.allow.contains(Remedy::LIST_CAP)
        {
            return Err(Blocked::ListCap { sealed, own }.into());
        }
        let is_unrepeated =
            |each: &Finding| self.terms.policy.is_too_weak(each) && !reader.allow.contains(&each.owed.id);
        self.refuse(|each| reader.blocks(each) || is_unrepeated(each), Blocked::ForReader)?;
        if self.is_whole { Ok(()) } else { Err(Blocked::Partial.into()) }
    }
}
