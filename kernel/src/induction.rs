//! Works out which refutations a certificate owes, and checks them.
//!
//! If every lemma holds at the start, and no rule leads from where all of them hold to where one does not,
//! then they hold all along every run. If they also contradict each hit of a target, no run hits it.

use std::collections::{BTreeMap, BTreeSet};

use crate::certificate::{Certificate, Each, Lemma, Refutation};
use crate::clause::{Clause, denial, variables_of};
use crate::congruence;
use crate::meter::{GLANCES_PER_TERM, MOST_HELD_TERMS, Meter, Starts, cost_of_change, size};
use crate::model::Model;
use crate::premise::{Premises, Uses};
use crate::refutation::refute;
use crate::rejection::{Flaw, Part, Unproven};

/// Only [`check`] makes one.
#[derive(Clone, Debug)]
pub struct Checked {
    lemmas: Vec<Uses>,
    targets: BTreeMap<usize, Uses>,
}

/// All that a proof rests on, directly or through its lemmas. Both lists ascend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Support {
    pub lemmas: Vec<usize>,
    /// If this is empty, the proof also holds where the run time refuses nothing.
    pub refusals: Vec<usize>,
}

impl Checked {
    /// `Some` if no run of the model hits the target.
    pub fn support(&self, target: usize) -> Option<Support> {
        let mut all = self.targets.get(&target)?.clone();
        let mut unvisited: Vec<usize> = all.lemmas.iter().copied().collect();
        while let Some(lemma) = unvisited.pop() {
            let uses = &self.lemmas[lemma];
            all.refusals.extend(&uses.refusals);
            unvisited.extend(uses.lemmas.iter().filter(|next| all.lemmas.insert(**next)));
        }
        Some(Support { lemmas: Vec::from_iter(all.lemmas), refusals: Vec::from_iter(all.refusals) })
    }
}

/// Checks the whole certificate: one flaw rejects all of it.
pub fn check(model: &Model, certificate: &Certificate) -> Result<Checked, Unproven> {
    check_within(model, certificate, u64::MAX)
}

/// As [`check`], but gives up once the refutations have handled so many terms.
pub fn check_within(model: &Model, certificate: &Certificate, terms: u64) -> Result<Checked, Unproven> {
    let (writers, starts, work) = (Writers::of(model), Starts::of(model), &mut Meter(terms));
    // The translation answers for the givens, but an opening comes from outside.
    for (position, given) in model.givens.iter().enumerate() {
        holds_at_the_start(model, &starts, given, work)
            .map_err(|flaw| Unproven { part: Part::Given(position), flaw })?;
    }
    congruence::are_kept(model, &certificate.moduli, work)?;
    for position in 0..certificate.each.len() {
        holds_of_each(model, certificate, position, work)
            .map_err(|flaw| Unproven { part: Part::Each(position), flaw })?;
    }
    let mut checked = Checked { lemmas: Vec::new(), targets: BTreeMap::new() };
    for position in 0..certificate.lemmas.len() {
        checked.lemmas.push(is_inductive(model, &writers, &starts, certificate, position, work)?);
    }
    for (target, refutations) in &certificate.targets {
        checked.targets.insert(*target, is_never_hit(model, certificate, *target, refutations, work)?);
    }
    Ok(checked)
}

fn holds_at_the_start(model: &Model, starts: &Starts, clause: &Clause, work: &mut Meter) -> Result<(), Flaw> {
    if !variables_of(clause).all(|variable| model.is_state(variable)) {
        return Err(Flaw::VariableOutOfScope);
    }
    // Each start varies the fixed id of one kind only, so it would not cover a pair of ids of two kinds.
    let entries = variables_of(clause).filter_map(|variable| model.entries.get(&variable));
    if entries.map(|entry| entry.kind).collect::<BTreeSet<_>>().len() > 1 {
        return Err(Flaw::TwoKindsOfId);
    }
    work.spend(starts.cost_of(clause), Flaw::OutOfWork)?;
    if model.starts_with(clause) { Ok(()) } else { Err(Flaw::FalseAtTheStart) }
}

/// No run starts in a loop, so such a lemma only has to speak of what a run holds there.
fn fits_the_loop(model: &Model, clause: &Clause, within: usize, work: &mut Meter) -> Result<(), Flaw> {
    let frame = &model.loops.get(within).ok_or(Flaw::NoSuchLoop)?.frame;
    let glances = size(clause).saturating_mul(frame.len() as u64).saturating_add(model.rules.len() as u64);
    work.spend(glances / GLANCES_PER_TERM, Flaw::OutOfWork)?;
    let in_scope = variables_of(clause).all(|variable| model.is_state(variable) || frame.contains(&variable));
    if in_scope { Ok(()) } else { Err(Flaw::VariableOutOfScope) }
}

/// The refutation assumes nothing that is true of only some elements, so it shows the clause of any of them.
fn holds_of_each(
    model: &Model,
    certificate: &Certificate,
    position: usize,
    work: &mut Meter,
) -> Result<(), Flaw> {
    let Each { rule, prefix, list, clause, refutation } = &certificate.each[position];
    model.rules.get(*rule).and_then(|rule| rule.lists.get(*list)).ok_or(Flaw::NoSuchList)?;
    let (moduli, each, uses) = (&certificate.moduli, &certificate.each[..position], &mut Uses::default());
    let premises =
        Premises { model, lemmas: &[], moduli, each, rule: *rule, prefix: Some(*prefix), uses, work };
    refute(refutation, denial(clause), premises)
}

fn is_inductive(
    model: &Model,
    writers: &Writers,
    starts: &Starts,
    Certificate { moduli, each, lemmas, .. }: &Certificate,
    position: usize,
    work: &mut Meter,
) -> Result<Uses, Unproven> {
    let Lemma { within, clause, kept } = &lemmas[position];
    let rejected = |flaw| Unproven { part: Part::Lemma(position), flaw };
    match within {
        None => holds_at_the_start(model, starts, clause, work).map_err(rejected)?,
        Some(within) => fits_the_loop(model, clause, *within, work).map_err(rejected)?,
    }

    for rule in writers.that_concern(model, *within, clause) {
        let rejected = |flaw| Unproven { part: Part::Kept { lemma: position, rule }, flaw };
        let cost = cost_of_change(&model.rules[rule], clause);
        Meter(MOST_HELD_TERMS).spend(cost, Flaw::TooLarge).map_err(rejected)?;
        work.spend(cost, Flaw::OutOfWork).map_err(rejected)?;
    }
    let owing = writers.could_falsify(model, *within, clause);
    let mut uses = Uses::default();
    for &number in &owing {
        let rejected = |flaw| Unproven { part: Part::Kept { lemma: position, rule: number }, flaw };
        let refutation = kept.get(&number).ok_or(rejected(Flaw::MissingRefutation))?;
        let rule = &model.rules[number];
        let premises =
            Premises { model, lemmas, moduli, each, rule: number, prefix: None, uses: &mut uses, work };
        let after = clause.iter().map(|literal| rule.after(literal)).collect();
        refute(refutation, denial(&after), premises).map_err(rejected)?;
    }
    if kept.len() == owing.len() { Ok(uses) } else { Err(rejected(Flaw::ExtraRefutation)) }
}

fn is_never_hit(
    model: &Model,
    Certificate { moduli, each, lemmas, .. }: &Certificate,
    target: usize,
    refutations: &BTreeMap<usize, Refutation>,
    work: &mut Meter,
) -> Result<Uses, Unproven> {
    let rejected = |flaw| Unproven { part: Part::Target(target), flaw };
    let hits = &model.targets.get(target).ok_or(rejected(Flaw::NoSuchTarget))?.hits;
    let mut uses = Uses::default();
    for (number, hit) in hits.iter().enumerate() {
        let rejected = |flaw| Unproven { part: Part::Hit { target, hit: number }, flaw };
        let refutation = refutations.get(&number).ok_or(rejected(Flaw::MissingRefutation))?;
        let premises = Premises {
            model,
            lemmas,
            moduli,
            each,
            rule: hit.rule,
            prefix: hit.prefix,
            uses: &mut uses,
            work,
        };
        refute(refutation, hit.condition.clone(), premises).map_err(rejected)?;
    }
    if refutations.len() == hits.len() { Ok(uses) } else { Err(rejected(Flaw::ExtraRefutation)) }
}

/// For each state variable, the rules that write it.
pub struct Writers(Vec<Vec<usize>>);

impl Writers {
    pub fn of(model: &Model) -> Self {
        let mut writers = vec![Vec::new(); model.start.len()];
        for (number, rule) in model.rules.iter().enumerate() {
            for variable in rule.changes.keys().filter(|variable| model.is_state(**variable)) {
                writers[variable.0].push(number);
            }
        }
        Self(writers)
    }

    /// The rules that owe a refutation for a lemma, whose variables must be in scope. They ascend.
    pub fn could_falsify(&self, model: &Model, within: Option<usize>, clause: &Clause) -> Vec<usize> {
        let mut rules = self.that_concern(model, within, clause);
        rules.retain(|number| {
            let rule = &model.rules[*number];
            let held_before = within.is_none() || rule.from == within;
            !(held_before && rule.cannot_falsify(clause))
        });
        rules
    }

    /// The rules that write one of the lemma's variables, or that end at its loop. They ascend.
    fn that_concern(&self, model: &Model, within: Option<usize>, clause: &Clause) -> Vec<usize> {
        if within.is_some() {
            return (0..model.rules.len()).filter(|number| model.rules[*number].to == within).collect();
        }
        let variables: BTreeSet<_> = variables_of(clause).collect();
        let mut rules: Vec<usize> =
            variables.iter().flat_map(|variable| &self.0[variable.0]).copied().collect();
        rules.sort_unstable();
        rules.dedup();
        rules
    }
}
