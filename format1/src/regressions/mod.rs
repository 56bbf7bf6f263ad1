//! What the release called a regression. An amendment of format 1 records exactly these as accepted.

mod catalogue;
mod footing;
mod meaning;
mod term;

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, SiteId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::{ObligationSpec, Property};
use proof_manifest_seal::finding::{Finding, Findings};
use proof_manifest_seal::verdict::{Method, Verdict};

use catalogue::{Catalogue, Promise, catalogue};
use term::{Term, Terms};

/// A verified manifest.
pub struct Version<'a> {
    pub contract: &'a Contract,
    pub findings: &'a Findings,
    pub allowed: BTreeSet<&'a str>,
}

pub fn regressions(old: &Version, new: &Version) -> BTreeSet<String> {
    let mut terms = Terms::default();
    let catalogues = [old, new].map(|version| catalogue(version.contract, &mut terms));
    let mut found: BTreeSet<String> = new.allowed.difference(&old.allowed).map(|id| (*id).into()).collect();
    let parties = BTreeSet::from_iter(new.contract.parties.iter().map(|party| &party.heading.name));
    let left =
        old.contract.parties.iter().map(|party| &party.heading.name).filter(|name| !parties.contains(name));
    found.extend(left.map(|name| format!("party/{name}")));
    found.extend(of_promises(&catalogues, &terms));
    found.extend(of_claims([old, new], &catalogues, &terms));
    found.extend(of_delegated_claims(&catalogues));
    found.extend(of_obligations(old, new));
    found.extend(of_verdicts(old.findings, new.findings));
    found
}

impl<'a> Version<'a> {
    fn owed(&self) -> impl DoubleEndedIterator<Item = &'a ObligationSpec> {
        use Property::{CeilingSafety, Claims, Conservation, FragmentExits};
        let all = self.findings.each.iter().map(|each| &each.owed);
        all.filter(|each| matches!(each.property, Conservation | CeilingSafety | Claims | FragmentExits))
    }
}

fn of_promises([before, after]: &[Catalogue; 2], terms: &Terms) -> Vec<String> {
    let is_kept = |old: &Promise, new: &Promise| {
        old.is_possible == new.is_possible
            && (old.reads_old || !new.reads_old)
            && terms.entails(new.condition, old.condition)
    };
    let lost = before
        .promises
        .iter()
        .filter(|(id, old)| !after.promises.get(*id).is_some_and(|new| is_kept(old, new)));
    let enforced = after
        .promises
        .iter()
        .filter(|(id, new)| new.is_enforced && !before.promises.get(*id).is_some_and(|old| old.is_enforced));
    lost.chain(enforced).map(|(id, _)| id.clone()).collect()
}

/// An `assert` or `ensures` that some step reaches must be kept, or give way to a stronger one.
fn of_claims(versions: [&Version; 2], catalogues: &[Catalogue; 2], terms: &Terms) -> Vec<String> {
    let ids: [BTreeMap<SiteId, &String>; 2] = versions.map(|version| {
        let sites = version.owed().rev().filter_map(|each| match each.goal {
            Some(Goal::NoFault(_, site)) => Some((site, &each.id)),
            _ => None,
        });
        sites.collect()
    });
    let mut found = Vec::new();
    for body in catalogues[0].bodies.keys() {
        let claims = [0, 1].map(|side| {
            let all = catalogues[side].bodies.get(body).into_iter().flat_map(|claims| &claims.own);
            Vec::from_iter(all.filter_map(|(site, claim)| Some((*ids[side].get(site)?, *claim))))
        });
        let [had, kept]: [BTreeSet<Term>; 2] =
            claims.each_ref().map(|all| all.iter().map(|each| each.1).collect());
        let fresh = Vec::from_iter(claims[1].iter().filter(|(_, claim)| !had.contains(claim)).take(100));
        let lost = claims[0].iter().filter(|(_, claim)| {
            !kept.contains(claim) && !fresh.iter().any(|(_, other)| terms.entails(*other, *claim))
        });
        found.extend(lost.map(|(id, _)| (*id).clone()));
    }
    found
}

/// A body must go on calling whatever makes claims for it.
fn of_delegated_claims([before, after]: &[Catalogue; 2]) -> Vec<String> {
    let mut found = Vec::new();
    for (id, old) in &before.bodies {
        let Some(((_, caller), new)) = id.split_once('/').zip(after.bodies.get(id)) else { continue };
        for (name, _) in old.delegated.difference(&new.delegated) {
            let callees = ["action", "fn"].map(|kind| after.bodies.get(&format!("{kind}/{name}")));
            if callees.iter().flatten().any(|callee| callee.has_any) {
                found.push(format!("claims/{caller}/{name}"));
            }
        }
    }
    found
}

/// New fragment exits, units that are no longer conserved, and promises that became vacuous.
fn of_obligations(old: &Version, new: &Version) -> Vec<String> {
    let [before, after]: [BTreeMap<&String, &ObligationSpec>; 2] =
        [old, new].map(|version| version.owed().map(|each| (&each.id, each)).collect());
    let dropped =
        before.values().filter(|old| old.property == Property::Conservation && !after.contains_key(&old.id));
    let worse = after.values().filter(|new| match before.get(&new.id) {
        Some(old) => new.trivial && !old.trivial,
        None => new.exit.is_some(),
    });
    dropped.chain(worse).map(|each| each.id.clone()).collect()
}

/// An id changes with its statement's text, so a new one answers to the worst of its subject.
fn of_verdicts(old: &Findings, new: &Findings) -> Vec<String> {
    let standing = |each: &Finding| {
        (each.verdict, each.method == Method::BoundedSteps, -i128::from(each.depth.unwrap_or(0)))
    };
    let by_id = BTreeMap::from_iter(old.each.iter().map(|each| (&each.owed.id, standing(each))));
    let mut worst_of_subject = BTreeMap::new();
    for each in &old.each {
        let worst =
            worst_of_subject.entry((each.owed.property, &each.owed.subject)).or_insert(standing(each));
        *worst = standing(each).max(*worst);
    }
    let fallen = new.each.iter().filter(|each| {
        let owed = &each.owed;
        let before = by_id.get(&owed.id).or(worst_of_subject.get(&(owed.property, &owed.subject)));
        owed.goal.is_some() && standing(each) > *before.unwrap_or(&(Verdict::Proven, false, 0))
    });
    fallen.map(|each| each.owed.id.clone()).collect()
}
