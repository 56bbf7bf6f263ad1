//! The terms and figures from which candidates are built: those of the promises, guards, ranges and first values.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, Measure, Type};
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Rule, Var, variables_of};
use proof_manifest_model::{Column, Key, Origin, PROBE, StatePart, Translation};
use rustc_hash::FxHashMap;

use super::balances::unchanged_sums;
use super::examples::{Examples, Rank};
use super::flows::never_lowered;
use super::lifting::lifted;
use super::paces::paces;
use crate::background::Background;
use crate::ranges::{ends, width};
use crate::turn_view::TurnView;

/// A variable with at most this many steps from end to end is a stage.
const MOST_STAGES: usize = 12;
/// Differences are tried among variables of one measure, if there are at most this many.
const MOST_COMPARED: usize = 28;

/// The clauses that the contract itself claims, and what its flows keep.
pub fn seeds(contract: &Contract, translation: &Translation, background: &Background) -> Vec<Clause> {
    let hits =
        translation.model.targets.iter().flat_map(|target| &target.hits).filter(|hit| hit.rule == PROBE);
    let denied = hits.filter(|hit| hit.condition.iter().all(|clause| clause.len() == 1));
    let (mut seeds, declared) = (Vec::<Clause>::new(), &background.declared);
    for hit in denied {
        // What the types rule out need not be said.
        let is_open =
            |literal: &&Inequality| declared.of(literal.term()).low.is_none_or(|low| low < Int::ZERO);
        let harm: Vec<&Inequality> = hit.condition.iter().flatten().filter(is_open).collect();
        seeds.push(harm.iter().map(|literal| literal.negated()).collect());
        let tightened =
            |literal: &Inequality| background.tightened(literal).and_then(|(_, mut clause)| clause.pop());
        seeds.push(
            harm.iter().map(|literal| tightened(literal).as_ref().unwrap_or(literal).negated()).collect(),
        );
    }
    for ((position, variable), usual) in translation.state.iter().enumerate().zip(&background.usual.0) {
        if matches!(variable.origin, Origin::Stored(_)) && *usual != variable.range {
            seeds.extend(ends(&Var(position).into(), usual).map(|end| vec![Inequality::non_negative(end)]));
        }
    }
    let orders = background.order_of_timers.iter().map(|clause| vec![clause[0].clone()]);
    seeds.extend(orders.filter(|order| translation.model.starts_with(order)));
    seeds.extend(
        never_lowered(contract, translation).into_iter().map(|term| vec![Inequality::non_negative(term)]),
    );
    seeds.extend(
        unchanged_sums(translation)
            .into_iter()
            .flat_map(|sum| [-&sum, sum])
            .map(|half| vec![Inequality::non_negative(half)]),
    );
    seeds.retain(|seed| variables_of(seed).all(|variable| translation.model.is_state(variable)));
    seeds.iter_mut().for_each(|seed| seed.sort());
    seeds.sort();
    seeds.dedup();
    seeds
}

/// The vocabulary between steps.
pub fn of_the_state(
    contract: &Contract,
    translation: &Translation,
    background: &Background,
    examples: &mut Examples,
) {
    let model = &translation.model;
    let is_worth_naming =
        |variable: Var| !model.months.contains_key(&variable) && !background.is_idle(variable);
    // Entries come first, so that an equality among them is stated without other variables, and can be summed.
    let variables = (0..model.start.len()).map(Var).filter(|variable| is_worth_naming(*variable));
    examples.order = variables.map(|variable| vec![variable]).collect();
    examples.order.sort_by_key(|variable| !model.entries.contains_key(&variable[0]));
    examples.order.extend(background.notable_products.iter().cloned());

    for (position, range) in
        background.declared.0.iter().enumerate().filter(|(position, _)| is_worth_naming(Var(*position)))
    {
        let term = Polynomial::from(Var(position));
        if let Some((low, width)) = range.low.as_ref().zip(width(range))
            && width <= MOST_STAGES
        {
            (0..=width).for_each(|step| examples.add_level(&term.clone().plus(-low - step), Rank::Stage));
        }
        let ty = match translation.state[position].origin {
            Origin::Stored(StatePart::Cell(Column::Value(place), _)) => Some(&contract[place].ty),
            Origin::Stored(StatePart::Cell(Column::Member(_), _) | StatePart::Remembers(..)) => {
                Some(&Type::Bool)
            }
            _ => None,
        };
        let is_a_stage = matches!(ty, Some(Type::Bool | Type::Enum(_)))
            && width(range).is_some_and(|width| width <= MOST_STAGES);
        if is_a_stage
            && !matches!(
                translation.state[position].origin,
                Origin::Stored(StatePart::Cell(_, Key::Variant(_)))
            )
        {
            examples.stages.push((Var(position), written_beside(translation, Var(position))));
        }
        let full = background.usual.0[position]
            .high
            .as_ref()
            .filter(|_| range.high.is_none())
            .map(|high| term.clone().plus(-high));
        let levels =
            Vec::from_iter([term.clone().plus(-&model.start[position]), term].into_iter().chain(full));
        levels.iter().for_each(|level| examples.add_level(level, Rank::Stated));
        if ty.is_some() || matches!(translation.state[position].origin, Origin::Stored(StatePart::Total(..)))
        {
            examples.at_rest.extend(levels);
        }
    }
    let stated: Vec<Inequality> =
        examples.seeds().chain(&model.givens).chain(&background.order_of_timers).flatten().cloned().collect();
    stated.iter().for_each(|atom| examples.add_cut(atom, Rank::Stated));
    let mut conditions = vec![Vec::new(); model.rules.len()];
    for hit in model.targets.iter().flat_map(|target| &target.hits) {
        conditions[hit.rule].extend(&hit.condition);
    }
    let (mut settings, mut hunches) = (Vec::new(), BTreeSet::new());
    for (number, rule) in model.rules.iter().enumerate() {
        let reader = TurnView { translation, turn: translation.turn_of_rule[number] };
        let refusals = rule.refusals.iter().map(|(_, clause)| clause);
        for atom in rule
            .clauses
            .iter()
            .chain(refusals)
            .chain(conditions[number].iter().copied())
            .chain(background.facts(number).iter().map(|(_, clause)| clause))
            .flatten()
        {
            let atom = Inequality::non_negative(reader.about_the_state(atom.term()));
            if !atom.term().products().is_empty()
                || atom.term().variables().any(|read| background.is_idle(read))
            {
                continue;
            }
            examples.add_cut(&atom, Rank::Stated);
            if let Some(shift) = rule.change_in(atom.term()).as_number() {
                examples.add_cut(&Inequality::non_negative(atom.term().clone().plus(-shift)), Rank::Stated);
            }
        }
        let is_a_place = |variable: &Var| {
            let origin = translation.state.get(variable.0).map(|own| &own.origin);
            matches!(
                origin,
                Some(Origin::Stored(StatePart::Cell(Column::Value(_), _) | StatePart::Total(..)))
            ) && !background.is_idle(*variable)
        };
        let first = |variable: Var| {
            is_a_place(&variable).then(|| Polynomial::number(model.start[variable.0].clone()))
        };
        hunches.extend(lifted(translation, number, &|read| reader.counterpart(read), &first));
        settings.extend(assignments(&reader, background, rule, examples));
    }
    hunches.retain(|hunch: &Inequality| {
        // A total is held against other totals, and an entry against its own id's.
        let is_a_total =
            |read: Var| matches!(translation.state[read.0].origin, Origin::Stored(StatePart::Total(..)));
        let variables = || hunch.term().variables();
        !(variables().any(is_a_total)
            && (hunch.term().factors().any(is_a_total)
                || variables().any(|read| model.entries.contains_key(&read))))
    });
    let claimed = Vec::from_iter(examples.seeds().filter(|seed| seed.len() == 1).flatten().cloned());
    hunches.extend(paces(contract, translation, &claimed));
    hunches.into_iter().for_each(|hunch| examples.add_hunch(hunch));
    offsets(settings, examples);
    differences(contract, translation, background, examples);

    // A lemma can be summed over ids only if it is tight at an untouched one.
    let terms: Vec<(Polynomial, Rank)> =
        examples.gauges().map(|(term, rank, _)| (term.clone(), rank)).collect();
    for (term, rank) in terms {
        let first = term.evaluate(|variable| &model.start[variable.0]);
        examples.add_level(&term.plus(-first), rank);
    }
}

/// What the rules write that read or write this variable.
fn written_beside(translation: &Translation, stage: Var) -> BTreeSet<Var> {
    let model = &translation.model;
    let is_about_it = |number: &usize| {
        let (rule, reader) =
            (&model.rules[*number], TurnView { translation, turn: translation.turn_of_rule[*number] });
        let guards = rule.clauses.iter().filter(|clause| {
            // Those that tie a received id to the fixed one say nothing of either.
            !variables_of(clause).any(|read| model.entries.contains_key(&read))
                || !model.entries.contains_key(&stage)
        });
        let is_read = guards
            .filter(|clause| clause.len() > 1 || !is_a_range(translation, reader.turn, clause))
            .flat_map(variables_of)
            .any(|read| reader.counterpart(read) == Some(stage));
        is_read || rule.changes.contains_key(&stage)
    };
    (0..model.rules.len())
        .filter(is_about_it)
        .flat_map(|number| model.rules[number].changes.keys().copied())
        .collect()
}

fn is_a_range(translation: &Translation, turn: usize, clause: &Clause) -> bool {
    let mut own =
        variables_of(clause).flat_map(|read| ends(&read.into(), &translation.variable(turn, read).range));
    own.any(|end| clause.iter().any(|literal| *literal.term() == end))
}

/// What is true just after a rule: a variable equals what it was set to, or lies a fixed way from another. Gives
/// each variable with each value that the rule may set it to.
fn assignments(
    reader: &TurnView,
    background: &Background,
    rule: &Rule,
    examples: &mut Examples,
) -> Vec<(Polynomial, Polynomial)> {
    let written = rule.changes.iter().filter(|(variable, _)| {
        reader.translation.model.is_state(**variable)
            && !background.is_idle(**variable)
            && !reader.translation.model.months.contains_key(variable)
    });
    let values: Vec<(Polynomial, Polynomial)> = written
        .map(|(variable, change)| (Polynomial::from(*variable), &Polynomial::from(*variable) + change))
        .collect();
    let mut settings = Vec::new();
    for (position, (variable, value)) in values.iter().enumerate() {
        for (rank, value) in reader.alternatives(value).iter().enumerate() {
            let value = reader.about_the_state(value);
            if value.products().is_empty() && (rank == 0 || value.terms().len() < 2) {
                examples.add_level(&(variable - &value), Rank::Stated);
            }
            settings.push((value, variable.clone()));
        }
        for (other, its_value) in values[..position].iter().take(MOST_COMPARED) {
            if let Some(gap) = (value - its_value).as_number() {
                examples.add_level(&(variable - other).plus(-gap), Rank::Stated);
            }
        }
    }
    settings
}

/// Two variables that are each set a fixed way from a third, as deadlines are from the date, bound each other.
fn offsets(mut settings: Vec<(Polynomial, Polynomial)>, examples: &mut Examples) {
    settings.retain(|(value, variable)| value.variables().count() == 1 && value.terms() != variable.terms());
    settings.sort();
    settings.dedup();
    for group in
        settings.chunk_by(|(a, _), (b, _)| a.terms() == b.terms()).filter(|each| each.len() <= MOST_COMPARED)
    {
        for (position, (value, variable)) in group.iter().enumerate() {
            for (other_value, other) in &group[..position] {
                examples.add_level(&(&(variable - value) - &(other - other_value)), Rank::Speculative);
            }
        }
    }
}

fn differences(
    contract: &Contract,
    translation: &Translation,
    background: &Background,
    examples: &mut Examples,
) {
    let mut measures: Vec<Option<Measure>> = Vec::new();
    let mut groups: Vec<(Measure, Vec<Var>)> = Vec::new();
    for (position, variable) in translation.state.iter().enumerate() {
        let measure = match &variable.origin {
            _ if background.is_idle(Var(position)) => None,
            Origin::Stored(StatePart::Cell(
                Column::Value(place) | Column::Inflow(place) | Column::Outflow(place),
                _,
            )) => {
                if let Type::Number(numeric) = &contract[*place].ty {
                    Some(numeric.measure)
                } else {
                    None
                }
            }
            Origin::Stored(StatePart::Total(of, _)) => measures[of.0],
            Origin::Stored(StatePart::Now) => Some(Measure::Date),
            Origin::Stored(StatePart::Turns(_)) => Some(Measure::Int),
            Origin::Defined(_) if translation.model.months.contains_key(&Var(position)) => None,
            Origin::Defined(definition) => definition.variables().last().and_then(|read| measures[read.0]),
            _ => None,
        };
        measures.push(measure);
        match (measure, groups.iter_mut().find(|(known, _)| Some(*known) == measure)) {
            (_, Some((_, group))) => group.push(Var(position)),
            (Some(measure), None) => groups.push((measure, vec![Var(position)])),
            (None, None) => {}
        }
    }
    for (measure, group) in groups.iter().filter(|(_, group)| group.len() <= MOST_COMPARED) {
        for (position, first) in group.iter().enumerate() {
            let last_day = contract.term.and_then(|term| term.last).filter(|_| *measure == Measure::Date);
            last_day
                .into_iter()
                .for_each(|day| examples.add_level(&Polynomial::from(*first).plus(-day), Rank::Speculative));
            // One id's entry is seldom held against another kind's, or against a total.
            let kind_of = |variable: &Var| translation.model.entries.get(variable).map(|entry| entry.kind);
            let is_comparable = |second: &&Var| {
                let is_total = |variable: &Var| {
                    matches!(translation.state[variable.0].origin, Origin::Stored(StatePart::Total(..)))
                };
                let is_a_setting = |variable: &Var| {
                    !is_total(variable)
                        && (*measure == Measure::Date || translation.state[variable.0].range.high.is_some())
                };
                kind_of(first) == kind_of(second)
                    || [first, second].into_iter().any(|own| kind_of(own).is_none() && is_a_setting(own))
            };
            for second in group[..position].iter().filter(is_comparable) {
                let difference = &Polynomial::from(*second) - &Polynomial::from(*first);
                examples.add_level(&difference, Rank::Speculative);
                let is_a_place = |variable: &Var| {
                    matches!(translation.state[variable.0].origin, Origin::Stored(StatePart::Cell(..)))
                };
                examples.at_rest.extend(
                    (is_a_place(first) && is_a_place(second) && kind_of(first) == kind_of(second))
                        .then_some(difference),
                );
            }
        }
    }
}

/// The variables that a loop carries, and how terms about the state are said of them.
pub struct Carriers {
    /// For each variable that the loop changes, its carrier.
    of: FxHashMap<Var, Polynomial>,
    /// For each carrier, its value before the first round.
    first: FxHashMap<Var, Polynomial>,
    /// What is left of each of the list's sums, and what has been visited of it.
    sums: Vec<(Polynomial, Polynomial)>,
}

impl Carriers {
    pub fn of_loop(translation: &Translation, head: usize) -> Self {
        let (head, mut of, mut sums) = (&translation.loops[head], FxHashMap::default(), Vec::new());
        for (carrier, first) in &head.carried {
            match translation.variable(head.turn, *carrier).origin {
                Origin::Carried(variable) if translation.model.is_state(variable) => {
                    of.insert(variable, Polynomial::from(*carrier));
                }
                Origin::ListSum { .. } => {
                    sums.push((Polynomial::from(*carrier), first - &Polynomial::from(*carrier)))
                }
                _ => {}
            }
        }
        Self { of, first: head.carried.iter().cloned().collect(), sums }
    }

    pub fn carries(&self, variable: Var) -> bool {
        self.first.contains_key(&variable)
    }

    pub fn said_of_carriers(&self, term: &Polynomial) -> Polynomial {
        term.substitute(|variable| self.of.get(&variable))
    }

    /// Lets a loop's lemmas say that the inequality holds, or will once the rest of a sum is paid, or that its
    /// term has moved one way only.
    pub fn translate(&self, inequality: &Inequality, rank: Rank, examples: &mut Examples) {
        let term = self.said_of_carriers(inequality.term());
        if term == *inequality.term() {
            return;
        }
        examples.add_cut(&Inequality::non_negative(term.clone()), rank);
        self.add_gain(&term, rank, examples);
        for (rest, _) in &self.sums {
            examples.add_cut(&Inequality::non_negative(&term - rest), Rank::Speculative);
            examples.add_cut(&Inequality::non_negative(&term + rest), Rank::Speculative);
        }
    }

    fn add_gain(&self, term: &Polynomial, rank: Rank, examples: &mut Examples) {
        let gain = term - &term.substitute(|variable| self.first.get(&variable));
        examples.add_level(&gain, rank);
        for (_, visited) in &self.sums {
            examples.add_level(&(&gain - visited), rank);
            examples.add_level(&(&gain + visited), rank);
        }
    }

    /// The vocabulary at the loop's head, from that between steps.
    pub fn vocabulary(
        &self,
        translation: &Translation,
        background: &Background,
        head: usize,
        state: &Examples,
    ) -> Examples {
        let (mut examples, carried) = (Examples::default(), &translation.loops[head].carried);
        examples.order =
            carried.iter().flat_map(|(_, first)| first.variables()).map(|variable| vec![variable]).collect();
        examples.order.sort_unstable();
        examples.order.dedup();
        // What is left of the list comes first, so that the others are given in terms of it.
        examples.order.extend(carried.iter().rev().map(|(carrier, _)| vec![*carrier]));

        for seed in state.seeds() {
            let said: Clause = seed
                .iter()
                .map(|each| Inequality::non_negative(self.said_of_carriers(each.term())))
                .collect();
            if said != *seed {
                examples.add_seed(said);
            }
        }
        for (term, rank, cuts) in state.gauges() {
            let atoms = cuts.map(|cut| Inequality::non_negative(term.clone().plus(-cut)));
            atoms.for_each(|atom| self.translate(&atom, rank, &mut examples));
        }
        for (carrier, _) in carried {
            examples.add_level(&Polynomial::from(*carrier), Rank::Stated);
            self.add_gain(&Polynomial::from(*carrier), Rank::Stated, &mut examples);
        }
        let frame = &translation.model.loops[head].frame;
        let is_held = |read: &Var| translation.model.is_state(*read) || frame.contains(read);
        let rules = translation.model.rules.iter().enumerate().filter(|(_, rule)| rule.from == Some(head));
        for (number, _) in rules.clone().filter(|(_, rule)| rule.to == Some(head)) {
            let hunches = lifted(translation, number, &|read| Some(read).filter(is_held), &|carrier| {
                self.first.get(&carrier).cloned()
            });
            hunches.into_iter().for_each(|hunch| examples.add_hunch(hunch));
        }
        for atom in rules
            .flat_map(|(number, rule)| rule.clauses.iter().chain(background.likely_clauses(number)))
            .flatten()
        {
            let held = atom.term().summands().filter(|(monomial, _)| monomial.iter().all(is_held));
            let held =
                Polynomial::of_monomials(held.map(|(monomial, weight)| (monomial.to_vec(), weight.clone())));
            let rank = if held.variables().any(|read| self.carries(read)) {
                Rank::Stated
            } else {
                Rank::Speculative
            };
            examples.add_cut(&Inequality::non_negative(held), rank);
        }
        examples
    }
}
