//! Compares what two versions declare and promise.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, EnumId, SiteId, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::{ObligationSpec, Property, obligations_under};
use proof_manifest_dsl::{show, tokens_of};

use crate::catalogue::{Catalogue, Declaration, Promise, catalogue};
use crate::change::{ChangeKind, Changes, compare_order, pairs};
use crate::form::{Form, Forms};
use crate::ids::{OPENING, name_in, timer_ids};
use crate::influence::{ENFORCEMENT, Influence, altered_by, influence, looped_over, relied_on};
use crate::{conduct, examples, growth, lines, prose, spellings};
use proof_manifest_dsl::text::listed;

use ChangeKind::{Change, Improvement, Regression};

/// After so many, a line does not follow its names further.
const MOST_NOTES: usize = 8;
/// The kinds of declaration that are judged where they are used.
const EXPANDED: [&str; 4] = ["const", "calendar", "type", "fn"];
/// Those whose change is a regression of its own. A new one may take over the name of a local that is gone.
const STANDING: [&str; 7] = ["action", "var", "pool", "account", "bucket", "register", "party"];

/// Gives the payments that the differences can reach. A claim reaches none if `claims_hold` in both versions.
pub fn compare(old: &Contract, new: &Contract, claims_hold: bool, changes: &mut Changes) -> Influence {
    let mut forms = Forms::default();
    let catalogues = [catalogue(old, &mut forms), catalogue(new, &mut forms)];
    let owed = [old, new].map(|contract| {
        let properties =
            [Property::Conservation, Property::CeilingSafety, Property::Claims, Property::FragmentExits];
        properties
            .iter()
            .flat_map(|property| obligations_under(contract, property.name()))
            .collect::<Vec<_>>()
    });
    let claim_ids = owed.each_ref().map(|owed| {
        let sites = owed.iter().rev().filter_map(|each| match each.goal {
            Some(Goal::NoFault(_, site)) => Some((site, each.id.as_str())),
            _ => None,
        });
        sites.collect()
    });
    let [before, after] = &catalogues;
    let mut agreed =
        relied_on(new, |id| before.declarations.contains_key(id) || before.promises.contains_key(id));
    agreed.extend(before.declarations.keys().cloned());
    let comparison =
        Comparison { contracts: [old, new], catalogues: &catalogues, claim_ids, agreed, forms: &forms };
    pairs(&before.promises, &after.promises)
        .for_each(|(id, old, new)| comparison.promise(id, old, new, changes));
    for (id, old, new) in pairs(&before.declarations, &after.declarations) {
        comparison.declaration(id, old, new, changes);
        comparison.claims([old, new], changes);
        old.zip(new).into_iter().for_each(|(old, new)| comparison.delegated_claims(id, [old, new], changes));
    }
    compare_obligations(&owed, changes);
    compare_terms([old, new], changes);
    growth::compare(old, new, changes);
    examples::compare(old, new, changes);
    prose::compare([&old.source, &new.source], &catalogues, changes);

    let mut altered = altered(&catalogues, claims_hold);
    let joins =
        [old, new].map(|each| each.joins.iter().map(|join| format!("join/{}", join.heading.name)).collect());
    altered.extend(compare_order("joins", "the joins run in another order", joins, changes));
    let timers = [old, new].map(timer_ids);
    altered.extend(compare_order(
        "timers",
        "the schedules and refills run in another order",
        timers,
        changes,
    ));
    let old_loops = looped_over(old);
    for each in looped_over(new) {
        let name = show::type_name(new, &Type::Enum(each));
        let is_namesake = |id: &EnumId| show::type_name(old, &Type::Enum(*id)) == name;
        let Some(earlier) = old_loops.iter().copied().find(is_namesake) else { continue };
        let variants = [old[earlier].variants.clone(), new[each].variants.clone()];
        altered.extend(compare_order(
            &name,
            &format!("a loop over {name} runs in another order"),
            variants,
            changes,
        ));
    }
    // Nobody can tell from the code whom a term serves, so each that was agreed stands until the signer gives it up.
    let is_agreed = |id: &&String| before.declarations.contains_key(*id) && !id.starts_with(OPENING);
    let units = before.declarations.iter().filter(|(id, old)| {
        id.starts_with("unit/") && after.declarations.get(*id).is_some_and(|new| new.meaning != old.meaning)
    });
    let orders = altered.iter().filter(|id| id.starts_with("order/"));
    let forms = altered.iter().filter(is_agreed).chain(units.map(|(id, _)| id)).chain(orders);
    forms.for_each(|id| changes.make_a_regression(id, "a party may have relied on it"));
    // Not all of a side is written out, so its text may lose a promise that nothing else would miss.
    for side in old.origins.uses.iter().filter(|each| each.is_side) {
        let id = format!("use/{}", side.name);
        if before.declarations.get(&id).map(|each| each.meaning)
            != after.declarations.get(&id).map(|each| each.meaning)
        {
            changes.make_a_regression(&id, "it is another contract");
        }
    }
    let influence = influence([old, new], altered);
    let added = after.declarations.keys().filter(|id| !before.declarations.contains_key(*id));
    for id in added.filter(|id| id.starts_with("party/") && influence.has_parties_as_values) {
        changes.make_a_regression(id, "`Party` has one more value");
    }
    spellings::lookalikes(&catalogues, changes);
    influence
}

fn altered([before, after]: &[Catalogue; 2], claims_hold: bool) -> BTreeSet<String> {
    let mut altered = BTreeSet::new();
    let behaviour = |each: &Declaration| match &each.conduct {
        Some(conduct) if claims_hold => conduct.behaviour,
        _ => each.meaning,
    };
    for (id, old, new) in pairs(&before.declarations, &after.declarations) {
        if old.map(behaviour) != new.map(behaviour) && (new.is_some() || !id.starts_with(OPENING)) {
            altered.extend(altered_by(id, old.and(new).is_some()).map(String::from));
        }
    }
    let meaning = |each: &Promise| (each.condition, each.reads_old, each.is_enforced);
    for (_, old, new) in pairs(&before.promises, &after.promises) {
        for promise in old.iter().chain(&new).filter(|_| old.map(meaning) != new.map(meaning)) {
            altered.extend(promise.is_enforced.then(|| ENFORCEMENT.to_owned()));
            altered.extend(promise.bucket.clone());
        }
    }
    altered
}

/// A contract without a term runs for ever.
fn compare_terms(contracts: [&Contract; 2], changes: &mut Changes) {
    let is_longer = match contracts.map(|contract| contract.term) {
        [Some(old), Some(new)] => {
            new.first < old.first || old.last.is_some_and(|old| new.last.is_none_or(|new| new > old))
        }
        [old, _] => old.is_some(),
    };
    if is_longer {
        changes.note("contract/term", Regression, "it runs on days on which it did not".into(), [None, None]);
    }
}

/// Each array has the old version first.
struct Comparison<'a> {
    contracts: [&'a Contract; 2],
    catalogues: &'a [Catalogue; 2],
    claim_ids: [BTreeMap<SiteId, &'a str>; 2],
    /// The old declarations, and the new state that stands in for some of them.
    agreed: BTreeSet<String>,
    forms: &'a Forms,
}

impl Comparison<'_> {
    /// The text, and after it each declaration that it leans on and that is not as in the
    /// other version.
    fn explained(&self, side: usize, text: &str) -> String {
        let (own, other) = (&self.catalogues[side].declarations, &self.catalogues[1 - side].declarations);
        let (mut seen, mut waiting, mut notes) = (BTreeSet::new(), vec![text], Vec::new());
        while let Some(next) = waiting.pop() {
            if notes.len() >= MOST_NOTES {
                notes.push("more that is listed as a change");
                break;
            }
            let words = next.split([' ', '(', ')', '[', ']', ',', ':', '-']);
            for id in words
                .flat_map(|word| EXPANDED.iter().chain(&STANDING).map(move |kind| format!("{kind}/{word}")))
            {
                let Some(used) = own.get(&id).filter(|used| used.text != text && used.parts[0] != text)
                else {
                    continue;
                };
                let twin = other.get(&id);
                let is_expanded = EXPANDED.iter().any(|kind| id.starts_with(kind));
                let differs = twin.is_none_or(|twin| twin.meaning != used.meaning && is_expanded);
                if differs && seen.insert(id.clone()) {
                    let is_function = used.conduct.is_some();
                    waiting.extend((!id.starts_with("const/")).then_some(&*used.text));
                    if !is_function || twin.is_none_or(|twin| twin.text != used.text) {
                        notes.push(if is_function { &used.text } else { &used.parts[0] });
                    }
                }
            }
        }
        if notes.is_empty() { text.into() } else { format!("{text}, where {}", listed(notes)) }
    }

    fn promise(&self, id: &str, old: Option<&Promise>, new: Option<&Promise>, changes: &mut Changes) {
        let texts =
            || [(0, old), (1, new)].map(|(side, each)| each.map(|each| self.explained(side, &each.text)));
        let mut note =
            |kind, title: &str, what: &str| changes.note(id, kind, format!("{title} {what}"), texts());
        match (old, new) {
            (Some(old), None) => note(Regression, &old.title, "is dropped"),
            (None, Some(new)) if new.is_enforced => {
                note(Regression, &new.title, "is new, and the run time enforces it")
            }
            (None, Some(new)) if new.bucket.is_some() => {
                note(Regression, &new.title, "is new, and limits what can be spent")
            }
            (None, Some(_)) if id.starts_with("pool-safety/") && name_in(id).ends_with("/floor") => {}
            (None, Some(new)) => note(Improvement, &new.title, "is new"),
            (Some(old), Some(new)) => {
                match (
                    self.forms.entails(new.condition, old.condition),
                    self.forms.entails(old.condition, new.condition),
                ) {
                    _ if old.is_possible != new.is_possible => {
                        note(Regression, &old.title, &format!("becomes {}", new.title))
                    }
                    _ if old.bucket != new.bucket => {
                        note(Regression, &old.title, &format!("becomes {}", new.title))
                    }
                    _ if new.reads_old && !old.reads_old => note(
                        Regression,
                        &new.title,
                        "now uses `old`, so it is no longer judged in the first state or on a passing day",
                    ),
                    (true, true) if old.reads_old == new.reads_old => {}
                    (true, _) if new.bucket.is_some() => {
                        note(Regression, &new.title, "is smaller, so more is refused")
                    }
                    (true, _) if new.is_enforced => {
                        note(Regression, &new.title, "is tighter, so the run time refuses more")
                    }
                    (true, _) => note(Improvement, &new.title, "is stronger"),
                    (false, true) => note(Regression, &new.title, "is weaker"),
                    (false, false) => {
                        note(Regression, &new.title, "says something else, which need not be as strong")
                    }
                }
                match (old.is_enforced, new.is_enforced) {
                    (false, true) => note(Regression, &new.title, "is now enforced by the run time"),
                    (true, false) => note(Change, &new.title, "is no longer enforced by the run time"),
                    _ => {}
                }
            }
            (None, None) => {}
        }
    }

    fn declaration(
        &self,
        id: &str,
        old: Option<&Declaration>,
        new: Option<&Declaration>,
        changes: &mut Changes,
    ) {
        match (old, new) {
            // That of the old version has run.
            _ if id.starts_with(OPENING) => {
                if let Some(new) = new.filter(|new| old.is_none_or(|old| old.meaning != new.meaning)) {
                    let texts = [old.map(|old| old.text.clone()), Some(self.explained(1, &new.text))];
                    changes.note(id, Regression, "the amendment changes the state as it opens".into(), texts);
                }
            }
            (Some(old), None) => {
                let kind = if id.starts_with("party/") { Regression } else { Change };
                changes.note(id, kind, format!("{} is removed", old.title), [Some(old.text.clone()), None]);
            }
            (_, Some(new)) => {
                let mut found = Vec::from_iter(old.is_none().then(|| (Change, "is new".to_owned())));
                if let Some(conduct) = &new.conduct {
                    let earlier = old.and_then(|old| old.conduct.as_ref());
                    found.extend(conduct::differences(earlier, conduct, &self.agreed, self.forms));
                }
                if old.is_some_and(|old| old.legal_name != new.legal_name) {
                    found.push((Regression, "has another legal name".into()));
                }
                if found.is_empty() && old.is_some_and(|old| old.meaning != new.meaning) {
                    found.push((Change, "is changed".into()));
                }
                if let Some(kind) = found.iter().map(|(kind, _)| *kind).min() {
                    let sentence = format!("{} {}", new.title, listed(found.iter().map(|(_, words)| words)));
                    let texts = match old {
                        Some(old) => self.differing_parts([old, new]),
                        None if kind == Regression => [None, Some(self.explained(1, &new.text))],
                        None => [None, Some(new.text.clone())],
                    };
                    changes.note(id, kind, sentence, texts);
                }
            }
            (None, None) => {}
        }
    }

    /// The whole of each, if no line differs.
    fn differing_parts(&self, versions: [&Declaration; 2]) -> [Option<String>; 2] {
        let parts = [0, 1].map(|side| {
            versions[side].parts.iter().map(|part| self.explained(side, part)).collect::<Vec<_>>()
        });
        let own = lines::differing(&parts);
        if own.iter().all(Vec::is_empty) {
            return versions.map(|version| Some(version.text.clone()));
        }
        own.map(|own| (!own.is_empty()).then(|| own.join("\n")))
    }

    /// An `assert` or `ensures` that some step reaches must be kept, or give way to a stronger one.
    fn claims(&self, versions: [Option<&Declaration>; 2], changes: &mut Changes) {
        let claims = [0, 1].map(|side| {
            let all = versions[side]
                .iter()
                .flat_map(|version| &version.conduct)
                .flat_map(|conduct| &conduct.claims);
            all.filter_map(|(site, claim)| Some((*self.claim_ids[side].get(site)?, *site, *claim)))
                .collect::<Vec<_>>()
        });
        let Some(title) = versions.iter().flatten().next().map(|version| &version.title) else { return };
        let kept: BTreeSet<Form> = claims[1].iter().map(|(_, _, claim)| *claim).collect();
        let had: BTreeSet<Form> = claims[0].iter().map(|(_, _, claim)| *claim).collect();
        let shown = |side: usize, site: SiteId| {
            let contract = self.contracts[side];
            self.explained(side, &tokens_of(&contract.source, contract[site].span))
        };
        let fresh: Vec<_> = claims[1].iter().filter(|(_, _, claim)| !had.contains(claim)).take(100).collect();
        for (id, site, claim) in claims[0].iter().filter(|(_, _, claim)| !kept.contains(claim)) {
            if !fresh.iter().any(|(_, _, other)| self.forms.entails(*other, *claim)) {
                let instead: Vec<String> = fresh.iter().take(3).map(|(_, site, _)| shown(1, *site)).collect();
                let what = if instead.is_empty() {
                    "drops a claim"
                } else {
                    "changes or moves a claim, which need not be as strong"
                };
                let texts = [Some(shown(0, *site)), (!instead.is_empty()).then(|| instead.join("\n"))];
                changes.note(id, Regression, format!("{title} {what}"), texts);
            }
        }
    }

    /// A body must go on calling whatever makes claims for it. Claims that are gone altogether are noted above.
    fn delegated_claims(&self, id: &str, versions: [&Declaration; 2], changes: &mut Changes) {
        let [Some(old), Some(new)] = versions.map(|version| version.conduct.as_ref()) else { return };
        let caller = name_in(id);
        let lost: BTreeSet<&String> =
            old.delegated.difference(&new.delegated).map(|(name, _)| name).collect();
        for id in lost {
            let (name, callee) = (name_in(id), self.catalogues[1].declarations.get(id));
            if callee.and_then(|callee| callee.conduct.as_ref()).is_some_and(|callee| callee.has_claims) {
                let sentence =
                    format!("{} no longer makes the claims of {name} where it did", versions[1].title);
                changes.note(
                    &format!("claims/{caller}/{name}"),
                    Regression,
                    sentence,
                    self.differing_parts(versions),
                );
            }
        }
    }
}

/// Fragment exits, and promises that no step can affect any longer.
fn compare_obligations(owed: &[Vec<ObligationSpec>; 2], changes: &mut Changes) {
    let [old, new] = owed.each_ref().map(|owed| owed.iter().map(|each| (each.id.clone(), each)).collect());
    for (id, old, new) in pairs(&old, &new) {
        let texts = [old, new].map(|each| each.map(|each| each.in_words()));
        match (old, new) {
            (None, Some(new)) if new.exit.is_some() => {
                changes.note(
                    id,
                    Regression,
                    format!("{} now leaves the bounded linear fragment", new.subject),
                    texts,
                );
            }
            (Some(old), None) if old.exit.is_some() => {
                changes.note(id, Improvement, format!("{} has one fragment exit fewer", old.subject), texts);
            }
            (Some(old), None) if old.property == Property::Conservation => {
                changes.note(
                    id,
                    Regression,
                    format!("the conservation of {} is dropped", old.subject),
                    texts,
                );
            }
            (Some(old), Some(new)) if new.trivial && !old.trivial => {
                let sentence =
                    format!("{} is now vacuous: no step writes anything that it reads", new.subject);
                changes.note(id, Regression, sentence, texts);
            }
            _ => {}
        }
    }
}
