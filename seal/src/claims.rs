//! Verifying a manifest: each field is a claim, which the source and the evidence have to earn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::examples;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::obligation::Property;
use serde::Serialize;

use crate::chain::Lineage;
use crate::document::{
    Document, ManifestFile, SealedExposure, SealedMatrix, SealedObligation, SealedOptions, SealedParty,
    SealedRow, UNKNOWN, allowed,
};
use crate::error::{FalseClaim, Field, Result, Within};
use crate::evidence::OfExposure;
use crate::exposure::{Exposed, Extreme};
use crate::finding::Findings;
use crate::format::FORMAT;
use crate::hash::sha256;
use crate::judged::Judged;
use crate::limits::OPENING_DIGITS;
use crate::opening::{Opening, SealedOpening};
use crate::source::{SealedSource, compile_with};
use crate::spelling;
use crate::verdict::{Method, Verdict};
use crate::yaml;

/// All that a manifest says, once it has been checked.
#[non_exhaustive]
pub struct Verified {
    pub contract: Contract,
    pub opening: Option<Opening>,
    pub options: SealedOptions,
    pub allowed: BTreeSet<String>,
    pub lineage: Lineage,
    pub judged: Judged,
    pub exposed: Option<Exposed>,
}

/// `text` has LF line ends and no BOM. Searches, replays and the kernel each get so much `budget`.
pub fn verify(text: &str, budget: u64) -> Result<Verified> {
    let ManifestFile { document } = yaml::read(text)?;
    // Every field is named here, so that a new one cannot go unchecked.
    let Document {
        format,
        contract: name,
        parties,
        source_sha256,
        sequence,
        previous,
        proven_from,
        options,
        allowed: let_through,
        accepted,
        opening,
        properties,
        exposure,
        obligations,
        invariants,
        effect_matrix,
        source,
        sources,
        evidence,
    } = document;
    same("format", &format, &FORMAT)?;
    if source_sha256 != sha256(&source) {
        return Err(FalseClaim::SourceHash.into());
    }
    let lineage = Lineage { sequence, previous, accepted };
    check_lineage(&lineage, opening.is_some())?;
    same("proven-from", &&*proven_from, &lineage.proven_from(opening.is_some()))?;
    if let Some(name) =
        options.least.keys().find(|name| Property::ALL.iter().all(|each| each.name() != *name))
    {
        return Err(FalseClaim::UnknownProperty(name.clone()).into());
    }

    let contract = compile_with(&source, &sources, options.list_cap)?;
    same("source", &&*source, &contract.own_source())?;
    same("sources", &sources, &SealedSource::all_of(&contract))?;
    if let Some(failure) = examples::failures(&contract).into_iter().next() {
        return Err(FalseClaim::FailedExample(failure.message).into());
    }
    same("contract", &name, &contract.heading.name)?;
    same("parties", &parties, &SealedParty::all_of(&contract))?;
    same("effect-matrix", &effect_matrix, &SealedMatrix::of(&contract))?;
    if let Some(step) = contract.opening_step.as_ref().filter(|step| step.sequence != sequence) {
        return Err(FalseClaim::OtherOpeningStep { sequence, written_for: step.sequence }.into());
    }
    // That these are as the previous version had them is for the chain to show.
    let lapsed =
        obligations.iter().filter(|each| each.verdict == Verdict::Declared).map(|each| each.id.clone());
    let opening = opening.map(|stated| read_opening(&contract, &stated)).transpose()?;
    let opening = opening.map(|opening| Opening { may_lapse: lapsed.collect(), ..opening });

    let mut judged = evidence.judge(&contract, opening.as_ref(), options.depth, budget)?;
    check_obligations(obligations, &invariants, Arc::make_mut(&mut judged.findings))?;
    let findings = judged.findings();
    let rows = Property::ALL.map(|property| SealedRow::of(property, findings));
    for (stated, earned) in properties.iter().zip(&rows) {
        same_at("properties", Some(&earned.property), stated, earned)?;
    }
    same("the number of properties", &properties.len(), &rows.len())?;
    let policy = options.policy(let_through.clone());
    if let Some(each) = findings.each.iter().find(|each| policy.blocks(each)) {
        return Err(FalseClaim::Blocked { id: each.owed.id.clone(), verdict: each.verdict }.into());
    }
    same("allowed", &let_through, &allowed(&options, findings))?;
    let start = opening.as_ref().map_or_else(|| State::first(&contract), |opening| opening.state.clone());
    let exposed =
        check_exposure(&contract, &start, &judged, exposure.as_deref(), evidence.exposure.as_ref(), budget)?;
    Ok(Verified { contract, opening, options, allowed: let_through, lineage, judged, exposed })
}

fn same<T: PartialEq + Serialize>(name: &'static str, stated: &T, earned: &T) -> Result<()> {
    same_at(name, None, stated, earned)
}

fn same_at<T: PartialEq + Serialize>(
    name: &'static str,
    at: Option<&str>,
    stated: &T,
    earned: &T,
) -> Result<()> {
    if stated == earned {
        return Ok(());
    }
    let (_, [stated, earned]) = yaml::first_difference(&yaml::write(stated)?, &yaml::write(earned)?);
    Err(FalseClaim::Differs { field: Field { name, at: at.map(String::from) }, stated, earned }.into())
}

fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn check_lineage(Lineage { sequence, previous, accepted }: &Lineage, has_opening: bool) -> Result<()> {
    if (*sequence == 0) == previous.is_some() {
        return Err(FalseClaim::Previous.into());
    }
    if *sequence == 0 && (has_opening || !accepted.is_empty()) {
        return Err(FalseClaim::NoAmendment.into());
    }
    if *sequence > 0 && !has_opening {
        return Err(FalseClaim::NoOpening.into());
    }
    if !previous.as_deref().is_none_or(is_sha256) {
        return Err(FalseClaim::PreviousHash.into());
    }
    match accepted.iter().find(|id| id.contains(char::is_whitespace)) {
        Some(id) => Err(FalseClaim::AcceptedId(id.clone()).into()),
        None => Ok(()),
    }
}

/// An opening states all of the state, and each fact once.
fn read_opening(contract: &Contract, stated: &SealedOpening) -> Result<Opening> {
    if !is_sha256(&stated.log_sha256) {
        return Err(FalseClaim::LogHash.into());
    }
    let opening = Opening::read(contract, stated).map_err(FalseClaim::Opening)?;
    same("opening", stated, &opening.sealed(contract))?;
    Ok(opening)
}

/// The order of the obligations and of the invariants means nothing.
fn check_obligations(
    stated: Vec<SealedObligation>,
    invariants: &[String],
    findings: &mut Findings,
) -> Result<()> {
    let mut by_id = BTreeMap::new();
    for each in stated {
        if let Some(twin) = by_id.insert(each.id.clone(), each) {
            return Err(FalseClaim::RepeatedObligation { id: twin.id }.into());
        }
    }
    let mut uncited: BTreeSet<usize> = (1..=invariants.len()).collect();
    for finding in &mut findings.each {
        let id = &finding.owed.id;

        let mut stated = by_id.remove(id).ok_or_else(|| FalseClaim::MissingObligation { id: id.clone() })?;
        // Neither promises anything, and a later release may have a model where this one has none.
        if finding.method == Method::None && matches!(stated.verdict, Verdict::Unknown | Verdict::Unsupported)
        {
            finding.verdict = stated.verdict;
        }
        let cited = std::mem::take(&mut stated.invariants);
        same_at(
            "obligations",
            Some(id),
            &stated,
            &SealedObligation { invariants: Vec::new(), ..SealedObligation::of(finding) },
        )?;

        let texts = cited.iter().map(|position| {
            uncited.remove(position);
            let text = position.checked_sub(1).and_then(|position| invariants.get(position));
            text.ok_or_else(|| FalseClaim::MissingInvariant { id: id.clone(), position: *position }.into())
        });
        let texts = texts.collect::<Result<BTreeSet<&String>>>()?;
        let earned: BTreeSet<&String> =
            finding.invariants.iter().map(|position| &findings.invariants[*position]).collect();
        if let Some(text) = texts.difference(&earned).next() {
            return Err(FalseClaim::ForeignInvariant { id: id.clone(), text: (*text).clone() }.into());
        }
        if let Some(text) = earned.difference(&texts).next() {
            return Err(FalseClaim::UncitedInvariant { id: id.clone(), text: (*text).clone() }.into());
        }
    }
    if let Some(id) = by_id.keys().next() {
        return Err(FalseClaim::AddedObligation { id: id.clone() }.into());
    }
    match uncited.first() {
        Some(position) => Err(FalseClaim::IdleInvariant { text: invariants[position - 1].clone() }.into()),
        None => Ok(()),
    }
}

fn check_exposure(
    contract: &Contract,
    start: &State,
    judged: &Judged,
    stated: Option<&[SealedExposure]>,
    evidence: Option<&OfExposure>,
    budget: u64,
) -> Result<Option<Exposed>> {
    let (ends, stated, evidence) = match (Extreme::all_of(contract, start), stated, evidence) {
        (Some(ends), Some(stated), Some(evidence)) => (ends, stated, evidence),
        (None, None, None) => return Ok(None),
        (None, ..) => {
            return Err(FalseClaim::ExposurePastLimit.into());
        }
        _ => return Err(FalseClaim::MissingExposure.into()),
    };
    let entries = Vec::from_iter(ends.iter().step_by(2).map(|end| end.entry(contract)));
    same("exposure", &Vec::from_iter(stated.iter().map(|each| each.place.clone())), &entries)?;
    let claimed = stated.iter().flat_map(|each| [(each, &each.least.bound), (each, &each.most.bound)]);
    let bounds = claimed.zip(&ends).map(|((each, bound), end)| {
        let height = spelling::decimal(bound, OPENING_DIGITS).ok().and_then(|balance| end.height(&balance));
        match height {
            None if bound != UNKNOWN => {
                Err(FalseClaim::NoBalance { place: each.place.clone(), bound: bound.clone() }.into())
            }
            height => Ok(height),
        }
    });
    let bounds = bounds.collect::<Result<_>>()?;
    let exposed = evidence
        .judge(contract, start, judged, ends, bounds, budget)
        .map_err(|error| error.within(Within::Exposure))?;
    let mut findings = judged.findings().each.iter();
    if let Some(each) =
        findings.find(|each| each.owed.goal.is_some_and(|goal| exposed.broken.contains_key(&goal)))
    {
        return Err(FalseClaim::BrokenByExposure { id: each.owed.id.clone() }.into());
    }
    for (stated, earned) in stated.iter().zip(SealedExposure::all_of(contract, &exposed)) {
        same_at("exposure", Some(&earned.place), stated, &earned)?;
    }
    Ok(Some(exposed))
}
