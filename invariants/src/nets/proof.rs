//! Writes a finished backward search as lemmas and refutations. Their shapes are known, so no solver is asked.

use std::collections::BTreeMap;

use proof_manifest_kernel::{
    Clause, Inequality, Int, Model, Node, Polynomial, Premise, Refutation, Truth, Var, denial,
};
use rustc_hash::FxHashMap;

use super::backward::Basis;
use super::concurrency::pair;
use super::condition::Atom;
use super::separators::Separators;
use crate::budget::Budget;
use crate::induction::{Induction, Proof, ProvenLemma};
use crate::net::{Marking, Net, Place, Role, lower_bound};

/// One pair's lemma leans on others, and on a wide net the chain takes in most of the table.
const MOST_PAIRS: usize = 4_096;

/// Of two that would serve, the later is the cheaper to prove.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Claim {
    NotNegative(Var),
    Trap(usize),
    /// No run covers this member of the basis.
    Member(usize),
    /// No run marks both places, or puts two in the one.
    Apart(Place, Place),
    NeverMarked(Var),
    Separator(usize),
    /// One of the writer's facts. Any but a trap is a sum that only a dead transition could spoil.
    Fact {
        position: usize,
        is_trap: bool,
    },
}

/// For each variable: the most that it is known to be at least, and why.
type Floors = BTreeMap<Var, (i32, Premise)>;

pub struct Writer<'a, 'n> {
    pub model: &'a Model,
    pub net: &'a Net,
    pub separators: &'a mut Separators<'n>,
    pub basis: &'a Basis,
    pub facts: &'a [Atom],
    pub budget: &'a Budget,
}

#[derive(Default)]
struct Claims {
    all: Vec<Claim>,
    numbers: FxHashMap<Claim, usize>,
    pairs: usize,
}

impl Claims {
    fn cite(&mut self, claim: Claim) -> Premise {
        let number = *self.numbers.entry(claim).or_insert(self.all.len());
        if number == self.all.len() {
            self.all.push(claim);
            self.pairs += usize::from(matches!(claim, Claim::Apart(..)));
        }
        Premise::Truth(Truth::Lemma(number))
    }
}

impl Writer<'_, '_> {
    /// `None` if the proof needs too many pairs, or the search was wrong.
    pub fn proof(&mut self, target: usize, induction: &Induction) -> Option<Proof> {
        let (mut claims, mut proof) = (Claims::default(), Proof::default());
        for hit in &self.model.targets[target].hits {
            let floors = self.floors(hit.rule, hit.prefix, &hit.condition);
            proof.hits.push(self.refute_marking(&floors, &mut claims)?);
        }
        Some(Proof { lemmas: self.all_behind(claims, induction)?, ..proof })
    }

    /// The claims, and all that they lean on.
    pub fn lemmas(
        &mut self,
        wanted: impl Iterator<Item = Claim>,
        induction: &Induction,
    ) -> Option<Vec<ProvenLemma>> {
        let mut claims = Claims::default();
        wanted.for_each(|claim| _ = claims.cite(claim));
        self.all_behind(claims, induction)
    }

    fn all_behind(&mut self, mut claims: Claims, induction: &Induction) -> Option<Vec<ProvenLemma>> {
        let (mut lemmas, mut by_rule) = (Vec::new(), FxHashMap::default());
        while let Some(&claim) = claims.all.get(lemmas.len()) {
            if claims.pairs > MOST_PAIRS {
                return None;
            }
            let clause = self.clause(claim);
            let mut kept = BTreeMap::new();
            for rule in induction.rules_owing(&clause) {
                let own = by_rule.entry(rule).or_insert_with(|| self.floors(rule, None, &[]));
                self.budget.tick(200);
                let refutation = match (self.never_marked(own), claim) {
                    (Some(variable), _) => by_emptiness(variable, own, &mut claims)?,
                    (None, Claim::NotNegative(_) | Claim::Trap(_) | Claim::Fact { is_trap: true, .. }) => {
                        sum_of(Premise::Known(0), &clause[0], own, &mut claims)
                    }
                    (None, Claim::Member(_) | Claim::Apart(..)) => {
                        let after =
                            clause.iter().map(|literal| self.model.rules[rule].after(literal)).collect();
                        self.refute_marking(&self.floors(rule, None, &denial(&after)), &mut claims)?
                    }
                    (None, Claim::NeverMarked(_) | Claim::Separator(_) | Claim::Fact { .. }) => {
                        self.refute_marking(own, &mut claims)?
                    }
                };
                kept.insert(rule, refutation);
            }
            lemmas.push((clause, kept));
        }
        Some(lemmas)
    }

    fn clause(&self, claim: Claim) -> Clause {
        let variable = |place: &Place| self.net.variables[*place as usize];
        let sum = |places: &[Place]| {
            Polynomial::new(places.iter().map(|place| (variable(place), Int::ONE)).collect(), Int::ZERO)
        };
        let terms = match claim {
            Claim::NotNegative(variable) => vec![variable.into()],
            Claim::NeverMarked(variable) => vec![-&Polynomial::from(variable)],
            Claim::Trap(trap) => vec![sum(&self.separators.traps[trap]).plus(-1)],
            Claim::Separator(separator) => vec![self.room(separator)],
            Claim::Fact { position, .. } => {
                let Atom { weights, constant } = &self.facts[position];
                vec![Polynomial::new(
                    weights.iter().map(|(place, weight)| (variable(place), Int::from(*weight))).collect(),
                    Int::from(*constant),
                )]
            }
            Claim::Member(_) | Claim::Apart(..) => {
                let below =
                    |(place, least): &(Place, i32)| (-&Polynomial::from(variable(place))).plus(least - 1);
                self.uncovered(claim).iter().map(below).collect()
            }
        };
        terms.into_iter().map(Inequality::non_negative).collect()
    }

    /// The marking that, by the claim, no run covers.
    fn uncovered(&self, claim: Claim) -> Marking {
        match claim {
            Claim::Member(member) => self.basis.markings[member].clone(),
            Claim::Apart(first, second) => pair(first, second),
            _ => Marking::new(),
        }
    }

    /// How much less the separator's places and traps hold than at the start.
    fn room(&self, separator: usize) -> Polynomial {
        let separator = &self.separators.all[separator];
        let in_traps = separator.traps.iter().flat_map(|(trap, weight)| {
            self.separators.traps[*trap].iter().map(move |place| (*place, *weight))
        });
        let weights = separator.places.iter().copied().chain(in_traps);
        let held = Polynomial::new(
            weights.map(|(place, weight)| (self.net.variables[place as usize], Int::from(-weight))).collect(),
            Int::ZERO,
        );
        let first = held.evaluate(|variable| &self.model.start[variable.0]);
        held.plus(-first)
    }

    /// The kernel starts with `assumed` on its stack of known clauses.
    fn floors(&self, rule: usize, prefix: Option<usize>, assumed: &[Clause]) -> Floors {
        let own = self.model.rules[rule].clauses.iter().take(prefix.unwrap_or(usize::MAX));
        let known = assumed.iter().rev().zip((0..).map(Premise::Known));
        let mut floors = Floors::new();
        for (clause, premise) in own.zip((0..).map(Premise::Rule)).chain(known) {
            if let Some((variable, least)) = lower_bound(clause)
                && self.net.roles.get(variable.0).is_some_and(|role| *role != Role::Ignored)
                && floors.get(&variable).is_none_or(|(known, _)| *known < least)
            {
                floors.insert(variable, (least, premise));
            }
        }
        floors
    }

    fn never_marked(&self, floors: &Floors) -> Option<Var> {
        floors.keys().copied().find(|variable| self.net.roles[variable.0] == Role::NeverMarked)
    }

    /// No run gets to where all the floors hold.
    fn refute_marking(&mut self, floors: &Floors, claims: &mut Claims) -> Option<Refutation> {
        if let Some(variable) = self.never_marked(floors) {
            return by_emptiness(variable, floors, claims);
        }
        let marking = self
            .net
            .on_places(&floors.iter().map(|(variable, (least, _))| (*variable, *least)).collect::<Vec<_>>());
        let mut grounds: Vec<Claim> = self.basis.below(&marking, self.budget).map(Claim::Member).collect();
        grounds.extend(self.separators.known(&marking, self.budget).map(Claim::Separator));
        grounds.extend(self.separators.concurrency.never(&marking).map(|(first, second)| match second {
            Some(second) => Claim::Apart(first, second),
            None => Claim::NeverMarked(self.net.variables[first as usize]),
        }));
        // Each claim that is cited brings duties of its own.
        let claim = grounds.into_iter().max_by_key(|claim| (claims.numbers.contains_key(claim), *claim))?;
        match claim {
            Claim::NeverMarked(variable) => by_emptiness(variable, floors, claims),
            Claim::Separator(separator) => Some(self.by_separator(separator, floors, claims)),
            _ => self.by_cases(claim, floors, claims),
        }
    }

    fn by_cases(&self, claim: Claim, floors: &Floors, claims: &mut Claims) -> Option<Refutation> {
        let mut refutation = vec![Node::Cases(claims.cite(claim))];
        for (place, _) in &self.uncovered(claim) {
            let floor = match &floors.get(&self.net.variables[*place as usize])?.1 {
                Premise::Known(depth) => Premise::Known(depth + 1),
                other => other.clone(),
            };
            refutation.push(Node::Farkas(vec![(Premise::Known(0), Int::ONE), (floor, Int::ONE)]));
        }
        Some(refutation)
    }

    fn by_separator(&self, number: usize, floors: &Floors, claims: &mut Claims) -> Refutation {
        let separator = &self.separators.all[number];
        self.budget.tick(20 * separator.places.len());
        // The lemma is in lowest terms.
        let scale = if separator.traps.is_empty() { Int::ONE } else { self.room(number).common_divisor() };
        let mut weighted = vec![(claims.cite(Claim::Separator(number)), scale)];
        weighted.extend(
            separator
                .traps
                .iter()
                .map(|(trap, weight)| (claims.cite(Claim::Trap(*trap)), Int::from(*weight))),
        );
        let places = separator
            .places
            .iter()
            .map(|(place, weight)| (self.net.variables[*place as usize], Int::from(*weight)));
        weighted.extend(places.map(|(variable, weight)| (floor_of(variable, floors, claims), weight)));
        vec![Node::Farkas(weighted)]
    }
}

fn by_emptiness(variable: Var, floors: &Floors, claims: &mut Claims) -> Option<Refutation> {
    let premises = [claims.cite(Claim::NeverMarked(variable)), floors.get(&variable)?.1.clone()];
    Some(vec![Node::Farkas(premises.map(|premise| (premise, Int::ONE)).into())])
}

fn floor_of(variable: Var, floors: &Floors, claims: &mut Claims) -> Premise {
    floors
        .get(&variable)
        .map_or_else(|| claims.cite(Claim::NotNegative(variable)), |(_, premise)| premise.clone())
}

/// `denied` says that the inequality's variables are too low together, which their floors contradict.
fn sum_of(denied: Premise, inequality: &Inequality, floors: &Floors, claims: &mut Claims) -> Refutation {
    let each = inequality.term().variables().map(|variable| floor_of(variable, floors, claims));
    vec![Node::Farkas([denied].into_iter().chain(each).map(|premise| (premise, Int::ONE)).collect())]
}
