//! A model read as a Petri net: its rules move fixed amounts, and ask only that pools hold enough.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Clause, Hit, Inequality, Model, Var, variables_of};
use proof_manifest_model::{Origin, PROBE, Translation, TurnKind};

/// A position among the places that can ever hold anything.
pub type Place = u32;
/// Amounts by place, ascending, and none of them zero.
pub type Marking = Vec<(Place, i32)>;

pub fn amount(marking: &[(Place, i32)], place: Place) -> i32 {
    marking.binary_search_by_key(&place, |(own, _)| *own).map_or(0, |position| marking[position].1)
}

pub fn covers(larger: &[(Place, i32)], smaller: &[(Place, i32)]) -> bool {
    smaller.iter().all(|(place, least)| amount(larger, *place) >= *least)
}

/// Combines the amounts place by place, and keeps those above zero.
pub fn merged(a: &[(Place, i32)], b: &[(Place, i32)], combine: impl Fn(i32, i32) -> i32) -> Marking {
    let (mut a, mut b, mut merged) =
        (a.iter().peekable(), b.iter().peekable(), Marking::with_capacity(a.len() + b.len()));
    while let Some(place) = [a.peek(), b.peek()].into_iter().flatten().map(|(place, _)| *place).min() {
        let [first, second] = [&mut a, &mut b]
            .map(|each| each.next_if(|(own, _)| *own == place).map_or(0, |(_, amount)| *amount));
        merged.extend(Some((place, combine(first, second))).filter(|(_, amount)| *amount > 0));
    }
    merged
}

pub struct Transition {
    pub rule: usize,
    pub needs: Marking,
    pub adds: Marking,
}

impl Transition {
    /// The least that must be there for the transition to lead to at least `after`.
    pub fn before(&self, after: &[(Place, i32)]) -> Marking {
        merged(&merged(after, &self.adds, i32::saturating_sub), &self.needs, i32::max)
    }
}

/// What a state variable is to the net.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Place(Place),
    /// It starts empty, and only rules that need another such place add to it.
    NeverMarked,
    /// It can go below zero, so no rule may ask for it.
    Ignored,
}

pub struct Net {
    pub roles: Vec<Role>,
    pub variables: Vec<Var>,
    pub start: Marking,
    /// Without those that need a place which is never marked.
    pub transitions: Vec<Transition>,
    /// By place: the transitions that change it, with how much.
    pub changers: Vec<Vec<(usize, i32)>>,
    /// By place: the transitions that need it.
    pub users: Vec<Vec<usize>>,
}

/// The variable and the amount, if the clause says only that the one is at least the other.
pub fn lower_bound(clause: &Clause) -> Option<(Var, i32)> {
    let [literal]: &[Inequality; 1] = clause.as_slice().try_into().ok()?;
    let [(variable, weight)] = literal.term().terms() else { return None };
    weight
        .is_one()
        .then_some((*variable, i32::try_from(-literal.term().constant()).ok().filter(|least| *least > 0)?))
}

/// The rule's clauses up to the prefix, without those that only define its own variables.
pub fn guards(model: &Model, rule: usize, prefix: Option<usize>) -> impl Iterator<Item = &Clause> {
    let own = model.rules[rule].clauses.iter().take(prefix.unwrap_or(usize::MAX));
    own.filter(|clause| variables_of(clause).all(|variable| model.is_state(variable)))
}

type Arcs = Vec<(Var, i32)>;

impl Net {
    pub fn of(translation: &Translation) -> Option<Self> {
        let model = &translation.model;
        let is_plain = |turn: &proof_manifest_model::TranslatedTurn| {
            turn.variables.iter().all(|own| matches!(own.origin, Origin::Defined(_)))
                && matches!(turn.kind, TurnKind::Probe | TurnKind::Event { .. })
        };
        if !model.entries.is_empty()
            || !translation.enforced.is_empty()
            || !translation.turns.iter().all(is_plain)
        {
            return None;
        }
        let start: Vec<Option<i32>> =
            model.start.iter().map(|first| i32::try_from(first).ok().filter(|first| *first >= 0)).collect();
        // What a promise defines only looks on.
        let is_defined = |variable: Var| matches!(translation.state[variable.0].origin, Origin::Defined(_));
        let mut is_counter = Vec::from_iter(
            (0..).map(Var).zip(&start).map(|(variable, first)| first.is_some() && !is_defined(variable)),
        );
        let mut rules: Vec<(Arcs, Arcs)> = Vec::with_capacity(model.rules.len());
        for (number, rule) in model.rules.iter().enumerate() {
            let needs = strongest(guards(model, number, None).map(lower_bound).collect::<Option<_>>()?);
            let (looking_on, moves): (Vec<_>, Vec<_>) =
                rule.changes.iter().partition(|(variable, _)| is_defined(**variable));
            let new_values =
                BTreeSet::from_iter(looking_on.iter().flat_map(|(_, change)| change.variables()));
            if rule
                .clauses
                .iter()
                .flat_map(variables_of)
                .any(|variable| !model.is_state(variable) && !new_values.contains(&variable))
            {
                return None;
            }
            let constant = |(variable, change): (&Var, &proof_manifest_kernel::Polynomial)| {
                Some((*variable, change.as_number()?.try_into().ok()?))
            };
            let adds: Arcs = moves.into_iter().map(constant).collect::<Option<_>>()?;
            for (variable, change) in &adds {
                is_counter[variable.0] &=
                    *change >= 0 || needs.iter().any(|(own, least)| own == variable && least + change >= 0);
            }
            rules.push((needs, adds));
        }
        if rules.iter().flat_map(|(needs, _)| needs).any(|(variable, _)| !is_counter[variable.0]) {
            return None;
        }

        let is_marked = markable(&start, &rules);
        let mut net = Self {
            roles: Vec::new(),
            variables: Vec::new(),
            start: Marking::new(),
            transitions: Vec::new(),
            changers: Vec::new(),
            users: Vec::new(),
        };
        for (variable, first) in start.iter().enumerate() {
            let place = net.variables.len().try_into().ok()?;
            net.roles.push(match (is_counter[variable], is_marked[variable]) {
                (false, _) => Role::Ignored,
                (true, false) => Role::NeverMarked,
                (true, true) => {
                    net.variables.push(Var(variable));
                    net.start.extend(first.filter(|first| *first > 0).map(|first| (place, first)));
                    Role::Place(place)
                }
            });
        }
        (net.changers, net.users) =
            (vec![Vec::new(); net.variables.len()], vec![Vec::new(); net.variables.len()]);
        for (rule, (needs, adds)) in rules.iter().enumerate().filter(|(rule, _)| *rule != PROBE) {
            if needs.iter().all(|(variable, _)| is_marked[variable.0]) {
                let (transition, number) = (
                    Transition { rule, needs: net.on_places(needs), adds: net.on_places(adds) },
                    net.transitions.len(),
                );
                transition
                    .adds
                    .iter()
                    .for_each(|(place, by)| net.changers[*place as usize].push((number, *by)));
                transition.needs.iter().for_each(|(place, _)| net.users[*place as usize].push(number));
                net.transitions.push(transition);
            }
        }
        Some(net)
    }

    pub fn on_places(&self, arcs: &[(Var, i32)]) -> Marking {
        let on_place = |(variable, amount): &(Var, i32)| {
            if let Role::Place(place) = self.roles[variable.0] { Some((place, *amount)) } else { None }
        };
        arcs.iter().filter_map(on_place).collect()
    }

    pub fn producers(&self, place: Place) -> impl Iterator<Item = usize> {
        self.changers[place as usize].iter().filter(|(_, by)| *by > 0).map(|(transition, _)| *transition)
    }

    /// What each transition adds to a weighted sum, if that is not 0.
    pub fn gains(&self, weights: &[(Place, i64)]) -> Vec<(usize, i64)> {
        let mut gains = BTreeMap::<usize, i64>::new();
        for (place, weight) in weights {
            self.changers[*place as usize].iter().for_each(|(transition, by)| {
                *gains.entry(*transition).or_default() += weight * i64::from(*by)
            });
        }
        gains.into_iter().filter(|(_, gain)| *gain != 0).collect()
    }

    /// What each place holds after so many firings, in any order.
    pub fn after(&self, firings: &[(usize, f64)]) -> Vec<f64> {
        let mut held = vec![0.0; self.variables.len()];
        self.start.iter().for_each(|(place, amount)| held[*place as usize] = f64::from(*amount));
        for (transition, times) in firings {
            self.transitions[*transition]
                .adds
                .iter()
                .for_each(|(place, by)| held[*place as usize] += times * f64::from(*by));
        }
        held
    }

    /// What a hit asks for, if that is only that pools hold enough.
    pub fn demands(&self, model: &Model, hit: &Hit) -> Option<Arcs> {
        let demands: Arcs = hit
            .condition
            .iter()
            .chain(guards(model, hit.rule, hit.prefix))
            .map(lower_bound)
            .collect::<Option<_>>()?;
        demands
            .iter()
            .all(|(variable, _)| self.roles.get(variable.0).is_some_and(|role| *role != Role::Ignored))
            .then(|| strongest(demands))
    }
}

fn strongest(mut bounds: Arcs) -> Arcs {
    bounds.sort_unstable_by_key(|(variable, least)| (*variable, -least));
    bounds.dedup_by_key(|(variable, _)| *variable);
    bounds
}

/// Which variables could be above zero, if nothing were ever used up.
fn markable(start: &[Option<i32>], rules: &[(Arcs, Arcs)]) -> Vec<bool> {
    let mut is_marked: Vec<bool> = start.iter().map(|first| *first != Some(0)).collect();
    let (mut waiting, mut missing) = (vec![Vec::new(); start.len()], vec![0; rules.len()]);
    for (rule, (needs, _)) in rules.iter().enumerate() {
        for (variable, _) in needs.iter().filter(|(variable, _)| !is_marked[variable.0]) {
            waiting[variable.0].push(rule);
            missing[rule] += 1;
        }
    }
    let mut ready: Vec<usize> = (0..rules.len()).filter(|rule| missing[*rule] == 0).collect();
    while let Some(rule) = ready.pop() {
        for (variable, _) in rules[rule].1.iter().filter(|(_, change)| *change > 0) {
            is_marked[variable.0] = true;
            for other in std::mem::take(&mut waiting[variable.0]) {
                missing[other] -= 1;
                ready.extend((missing[other] == 0).then_some(other));
            }
        }
    }
    is_marked
}
