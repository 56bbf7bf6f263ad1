//! Groups goals by their cone of influence: the steps that can affect whether they are hit.
//!
//! Where many steps draw on one place, a cone takes in only those that fill it. It may then be too small, which
//! costs no more than a wrong suggestion.

use std::collections::BTreeSet;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{Contract, Owner};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::obligation::{owners_reached, step_of};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::walk::Stored;

/// A contract with fewer steps is proven only as a whole.
const LEAST_STEPS: usize = 16;
/// A cone is worth a proof of its own if it has at most so many steps, and a quarter of all.
const MOST_STEPS: usize = 48;
/// Setting up a proof costs more than a few steps do, so cones are joined up to this size.
const HANDY_STEPS: usize = 4;

pub struct Cone {
    pub steps: BTreeSet<Step>,
    pub goals: Vec<Goal>,
}

/// A goal whose cone is large is in none of them.
pub fn cones(contract: &Contract, goals: &[Goal]) -> Vec<Cone> {
    let steps: Vec<Step> = contract.owners().filter_map(step_of).collect();
    if steps.len() < LEAST_STEPS {
        return Vec::new();
    }
    let mut dependencies = Dependencies::among(contract, &steps);
    let mut each: Vec<_> = goals.iter().filter_map(|goal| Some((dependencies.on(*goal)?, *goal))).collect();
    each.sort_by_key(|(steps, _)| std::cmp::Reverse(steps.len()));

    let (mut cones, mut holding) = (Vec::<Cone>::new(), HashMap::<Step, Vec<usize>>::default());
    for (steps, goal) in each {
        let rarest = steps.iter().map(|step| holding.get(step).map_or(&[][..], Vec::as_slice));
        let others = rarest.min_by_key(|cones| cones.len()).unwrap_or_default();
        match others.iter().find(|other| cones[**other].steps.is_superset(&steps)) {
            Some(wider) => cones[*wider].goals.push(goal),
            None => {
                steps.iter().for_each(|step| holding.entry(*step).or_default().push(cones.len()));
                cones.push(Cone { steps, goals: vec![goal] });
            }
        }
    }
    cones.dedup_by(|next, cone| {
        let fits = cone.steps.len() + next.steps.len() <= HANDY_STEPS;
        if fits {
            cone.steps.append(&mut next.steps);
            cone.goals.append(&mut next.goals);
        }
        fits
    });
    cones
}

struct Dependencies<'c> {
    contract: &'c Contract,
    reaches: Reaches<'c>,
    writers: HashMap<Stored, Vec<Step>>,
    fillers: HashMap<Stored, Vec<Step>>,
    runners: HashMap<Owner, Vec<Step>>,
    most_steps: usize,
}

impl<'c> Dependencies<'c> {
    fn among(contract: &'c Contract, steps: &[Step]) -> Self {
        let ((writers, fillers, runners), most_steps) = (Default::default(), MOST_STEPS.min(steps.len() / 4));
        let mut dependencies =
            Self { contract, reaches: Reaches::new(contract), writers, fillers, runners, most_steps };
        for &step in steps {
            let reach = dependencies.reaches.of(step.owner());
            reach
                .writes
                .iter()
                .for_each(|written| dependencies.writers.entry(*written).or_default().push(step));
            reach.fills.iter().for_each(|filled| dependencies.fillers.entry(*filled).or_default().push(step));
            for owner in owners_reached(contract, step.owner()) {
                dependencies.runners.entry(owner).or_default().push(step);
            }
        }
        dependencies
    }

    fn on(&mut self, goal: Goal) -> Option<BTreeSet<Step>> {
        let contract = self.contract;
        let runners = |owner| self.runners.get(&owner).map_or(&[][..], Vec::as_slice);
        let (steps, mut reads) = match goal {
            Goal::Conservation(_) => return None,
            Goal::Floor(place) | Goal::Capacity(place) => (&[][..], vec![Stored::Place(place)]),
            Goal::RegisterCapacity(register) => (&[][..], vec![Stored::Register(register)]),
            Goal::Holds(promise) | Goal::Possible(promise) => {
                (&[][..], Vec::from_iter(contract.reads_of(&contract[promise].condition)))
            }
            Goal::NoFault(step, _) | Goal::Taken(step) => (runners(step.owner()), Vec::new()),
            Goal::ActionTaken(action) => (runners(Owner::Action(action)), Vec::new()),
            Goal::BranchTaken(branch) => (runners(contract[branch].owner), Vec::new()),
        };
        let (mut cone, mut waiting) = (BTreeSet::new(), self.if_few(steps)?.to_vec());
        loop {
            for read in reads.drain(..) {
                let [writers, fillers] = [&self.writers, &self.fillers]
                    .map(|steps| self.if_few(steps.get(&read).map_or(&[], Vec::as_slice)));
                waiting.extend(writers.or(fillers.filter(|_| !cone.is_empty()))?);
            }
            let Some(step) = waiting.pop() else { return (!cone.is_empty()).then_some(cone) };
            if !cone.insert(step) {
                continue;
            }
            if cone.len() > self.most_steps {
                return None;
            }
            reads.extend(&self.reaches.of(step.owner()).reads);
            match step {
                Step::Join(join) => waiting.extend(contract[join].events.iter().copied().map(Step::Event)),
                Step::Schedule(timer) if let Some(date) = contract[timer].due.variable() => {
                    reads.push(Stored::Place(date))
                }
                _ => {}
            }
        }
    }

    fn if_few<'s>(&self, steps: &'s [Step]) -> Option<&'s [Step]> {
        (steps.len() <= self.most_steps).then_some(steps)
    }
}
