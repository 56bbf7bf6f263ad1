//! The terms and figures from which candidates are built: those of the promises, guards, ranges and first values.

use proof_manifest_dsl::contract::{Contract, Measure, Type};
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Rule, Var, variables_of};
use proof_manifest_model::{Column, Definition, Lowered, Origin, PROBE, Stored, circuits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::examples::{Examples, Rank};

/// A variable with at most this many steps from end to end is a stage.
const MOST_STAGES: usize = 12;
/// Differences are tried among variables of one measure, if there are at most this many.
const MOST_COMPARED: usize = 16;

/// So many choices in one assigned value are looked into.
const MOST_ALTERNATIVES: usize = 4;

/// The clauses that the contract itself claims, and that each circuit of money keeps its total.
pub fn seeds(contract: &Contract, lowered: &Lowered) -> Vec<Clause> {
    let hits = lowered.model.targets.iter().flat_map(|target| &target.hits).filter(|hit| hit.rule == PROBE);
    let denied = hits.filter(|hit| hit.condition.iter().all(|clause| clause.len() == 1));
    let mut seeds: Vec<Clause> = Vec::new();
    for hit in denied {
        seeds.extend([claim(hit.condition.iter()), claim(hit.condition.iter().rev())]);
    }
    for (position, variable) in lowered.state.iter().enumerate() {
        if matches!(variable.origin, Origin::Stored(_)) && variable.usual != variable.bounds {
            let term = Polynomial::from(Var(position));
            let low = variable.usual.low.iter().map(|low| term.clone().plus(-low));
            let high = variable.usual.high.iter().map(|high| (-&term).plus(high.clone()));
            seeds.extend(low.chain(high).map(|end| vec![Inequality::non_negative(end)]));
        }
    }
    for gain in gains_of_circuits(contract, lowered) {
        seeds.extend([-&gain, gain].map(|term| vec![Inequality::non_negative(term)]));
    }
    seeds.retain(|seed| variables_of(seed).all(|variable| lowered.model.is_state(variable)));
    seeds.sort();
    seeds.dedup();
    seeds
}

/// How much more each circuit holds than at the start.
fn gains_of_circuits(contract: &Contract, lowered: &Lowered) -> Vec<Polynomial> {
    let place_of = |variable: Var| match lowered.state[variable.0].origin {
        Origin::Stored(Stored::Cell(Column::Value(place), _)) => Some(place),
        _ => None,
    };
    let mut balances = vec![Vec::new(); contract.places.len()];
    for variable in (0..lowered.state.len()).map(Var).filter(|each| !lowered.model.entries.contains_key(each))
    {
        let place = match lowered.state[variable.0].origin {
            Origin::Stored(Stored::Total(entry, _)) => place_of(entry),
            _ => place_of(variable),
        };
        place.into_iter().for_each(|place| balances[place.0].push((variable, Int::ONE)));
    }
    let each = circuits(contract).into_iter().map(|circuit| {
        let total =
            Polynomial::new(circuit.iter().flat_map(|place| balances[place.0].clone()).collect(), Int::ZERO);
        let first = total.evaluate(|variable| &lowered.model.start[variable.0]);
        total.plus(-first)
    });
    each.collect()
}

/// That not all these inequalities hold. Where a hit has two about one term, as the contract states it and as
/// fixed lots tighten it, the first counts.
fn claim<'a>(condition: impl Iterator<Item = &'a Clause>) -> Clause {
    let mut terms = FxHashSet::default();
    let mut claim: Clause = condition
        .flatten()
        .filter(|each| terms.insert(each.term().terms()))
        .map(Inequality::negated)
        .collect();
    claim.sort();
    claim
}

/// The vocabulary between steps.
pub fn of_the_state(contract: &Contract, lowered: &Lowered, examples: &mut Examples) {
    let model = &lowered.model;
    // Entries come first, so that an equality among them is stated without other variables, and can be summed.
    examples.order = (0..model.start.len()).map(Var).collect();
    examples.order.sort_by_key(|variable| !model.entries.contains_key(variable));

    for (position, variable) in lowered.state.iter().enumerate() {
        let term = Polynomial::from(Var(position));
        if let Some((low, width)) = variable.bounds.low.as_ref().zip(variable.bounds.width())
            && width <= MOST_STAGES
        {
            (0..=width).for_each(|step| examples.add_level(&term.clone().plus(-low - step), Rank::Stage));
        }
        examples.add_level(&term, Rank::Stated);
        examples.add_level(&term.plus(-&model.start[position]), Rank::Stated);
    }
    let stated: Vec<Inequality> = examples.seeds().chain(&model.givens).flatten().cloned().collect();
    stated.iter().for_each(|atom| examples.add_cut(atom, Rank::Stated));
    let mut conditions = vec![Vec::new(); model.rules.len()];
    for hit in model.targets.iter().flat_map(|target| &target.hits) {
        conditions[hit.rule].extend(&hit.condition);
    }
    let mut settings = Vec::new();
    for (number, rule) in model.rules.iter().enumerate() {
        let reader = Reader { lowered, turn: lowered.turn_of_rule[number] };
        let refusals = rule.refusals.iter().map(|(_, clause)| clause);
        for atom in rule.clauses.iter().chain(refusals).chain(conditions[number].iter().copied()).flatten() {
            let atom = Inequality::non_negative(reader.about_the_state(atom.term()));
            examples.add_cut(&atom, Rank::Stated);
            if let Some(shift) = rule.change_in(atom.term()).as_number() {
                examples.add_cut(&Inequality::non_negative(atom.term().clone().plus(-shift)), Rank::Stated);
            }
        }
        settings.extend(assignments(&reader, rule, examples));
    }
    offsets(settings, examples);
    differences(contract, lowered, examples);

    // A lemma can be summed over ids only if it is tight at an untouched one.
    let terms: Vec<(Polynomial, Rank)> =
        examples.gauges().map(|(term, rank, _)| (term.clone(), rank)).collect();
    for (term, rank) in terms {
        let first = term.evaluate(|variable| &model.start[variable.0]);
        examples.add_level(&term.plus(-first), rank);
    }
}

/// Reads a turn's terms as if they were about the state alone.
struct Reader<'m> {
    lowered: &'m Lowered,
    turn: usize,
}

impl Reader<'_> {
    /// Today stands for the date, an id in hand for the fixed id, and what a loop carries for the variable itself.
    fn counterpart(&self, variable: Var) -> Option<Var> {
        match &self.lowered.variable(self.turn, variable).origin {
            _ if self.lowered.model.is_state(variable) => Some(variable),
            Origin::InHand { like, .. } | Origin::Carried(like) => self.counterpart(*like),
            _ if self.lowered.turns[self.turn].date.as_ref() == Some(&variable.into()) => self
                .lowered
                .state
                .iter()
                .position(|each| matches!(each.origin, Origin::Stored(Stored::Now)))
                .map(Var),
            _ => None,
        }
    }

    /// The term, and what it comes to on either side of an `if`, `min` or `max` that gives its value.
    fn alternatives(&self, term: &Polynomial) -> Vec<Polynomial> {
        let mut all = vec![term.clone()];
        for next in 0..MOST_ALTERNATIVES {
            let Some(term) = all.get(next).cloned() else { break };
            let sides =
                term.variables().filter(|read| !self.lowered.model.is_state(*read)).find_map(|read| {
                    match &self.lowered.variable(self.turn, read).origin {
                        Origin::Defined(
                            Definition::Choice { then: a, otherwise: b, .. }
                            | Definition::Min(a, b)
                            | Definition::Max(a, b),
                        ) => Some([a, b].map(|side| term.substitute(|each| (each == read).then_some(side)))),
                        _ => None,
                    }
                });
            all.extend(sides.into_iter().flatten());
        }
        all
    }

    fn about_the_state(&self, term: &Polynomial) -> Polynomial {
        let kept =
            term.terms().iter().filter_map(|(read, weight)| Some((self.counterpart(*read)?, weight.clone())));
        Polynomial::new(kept.collect(), term.constant().clone())
    }
}

/// What is true just after a rule: a variable equals what it was set to, or lies a fixed way from another. Gives
/// each variable with each value that the rule may set it to.
fn assignments(reader: &Reader, rule: &Rule, examples: &mut Examples) -> Vec<(Polynomial, Polynomial)> {
    let written = rule.changes.iter().filter(|(variable, _)| reader.lowered.model.is_state(**variable));
    let values: Vec<(Polynomial, Polynomial)> = written
        .map(|(variable, change)| (Polynomial::from(*variable), &Polynomial::from(*variable) + change))
        .collect();
    let mut settings = Vec::new();
    for (position, (variable, value)) in values.iter().enumerate() {
        for (rank, value) in reader.alternatives(value).iter().enumerate() {
            let value = reader.about_the_state(value);
            if rank == 0 || value.terms().len() < 2 {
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
    settings.retain(|(value, variable)| value.terms().len() == 1 && value.terms() != variable.terms());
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

fn differences(contract: &Contract, lowered: &Lowered, examples: &mut Examples) {
    let mut measures: Vec<Option<Measure>> = Vec::new();
    let mut groups: Vec<(Measure, Vec<Var>)> = Vec::new();
    for (position, variable) in lowered.state.iter().enumerate() {
        let measure = match &variable.origin {
            Origin::Stored(Stored::Cell(
                Column::Value(place) | Column::Inflow(place) | Column::Outflow(place),
                _,
            )) => {
                if let Type::Number(numeric) = &contract[*place].ty {
                    Some(numeric.measure)
                } else {
                    None
                }
            }
            Origin::Stored(Stored::Total(of, _)) => measures[of.0],
            Origin::Stored(Stored::Now) => Some(Measure::Date),
            Origin::Stored(Stored::Turns(_)) => Some(Measure::Int),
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
            for second in &group[..position] {
                examples
                    .add_level(&(&Polynomial::from(*first) - &Polynomial::from(*second)), Rank::Speculative);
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
    pub fn of_loop(lowered: &Lowered, head: usize) -> Self {
        let (head, mut of, mut sums) = (&lowered.loops[head], FxHashMap::default(), Vec::new());
        for (carrier, first) in &head.carried {
            match lowered.variable(head.turn, *carrier).origin {
                Origin::Carried(variable) if lowered.model.is_state(variable) => {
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
    pub fn vocabulary(&self, lowered: &Lowered, head: usize, state: &Examples) -> Examples {
        let (mut examples, carried) = (Examples::default(), &lowered.loops[head].carried);
        examples.order = carried.iter().flat_map(|(_, first)| first.variables()).collect();
        examples.order.sort_unstable();
        examples.order.dedup();
        // What is left of the list comes first, so that the others are given in terms of it.
        examples.order.extend(carried.iter().rev().map(|(carrier, _)| *carrier));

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
        let frame = &lowered.model.loops[head].frame;
        let is_held = |(read, _): &&(Var, Int)| lowered.model.is_state(*read) || frame.contains(read);
        let rules = lowered.model.rules.iter().filter(|rule| rule.from == Some(head));
        for atom in rules.flat_map(|rule| &rule.clauses).flatten() {
            let held = Polynomial::new(
                atom.term().terms().iter().filter(is_held).cloned().collect(),
                atom.term().constant().clone(),
            );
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
