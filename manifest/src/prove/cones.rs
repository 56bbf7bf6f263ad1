//! Groups goals by their cone of influence: the steps that can affect whether they are hit.

use std::collections::BTreeSet;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{Contract, Due, Owner};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::obligation::{owners_reached, step_of};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::walk::Stored;

/// A contract with fewer steps is proven only as a whole.
const LEAST_STEPS: usize = 16;
/// A cone is worth a proof of its own if it has at most so many steps, and a quarter of all.
const MOST_STEPS: usize = 48;

pub struct Cone {
    pub steps: BTreeSet<Step>,
    pub goals: Vec<Goal>,
}

pub fn owner_of(step: Step) -> Owner {
    match step {
        Step::Event(id) => Owner::Event(id),
        Step::Join(id) => Owner::Join(id),
        Step::Schedule(id) => Owner::Schedule(id),
    }
}

/// A goal whose cone is large is in none of them.
pub fn cones(contract: &Contract, goals: &[Goal]) -> Vec<Cone> {
    let steps: Vec<Step> = contract.owners().filter_map(step_of).collect();
    if steps.len() < LEAST_STEPS {
        return Vec::new();
    }
    let mut influence = Influence::among(contract, &steps);
    let mut each: Vec<_> = goals.iter().filter_map(|goal| Some((influence.on(*goal)?, *goal))).collect();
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
    cones
}

struct Influence<'c> {
    contract: &'c Contract,
    reaches: Reaches<'c>,
    writers: HashMap<Stored, Vec<Step>>,
    runners: HashMap<Owner, Vec<Step>>,
    most_steps: usize,
}

impl<'c> Influence<'c> {
    fn among(contract: &'c Contract, steps: &[Step]) -> Self {
        let (writers, runners, most_steps) =
            (HashMap::default(), HashMap::default(), MOST_STEPS.min(steps.len() / 4));
        let mut influence = Self { contract, reaches: Reaches::new(contract), writers, runners, most_steps };
        for &step in steps {
            for written in &influence.reaches.of(owner_of(step)).writes {
                influence.writers.entry(*written).or_default().push(step);
            }
            for owner in owners_reached(contract, owner_of(step)) {
                influence.runners.entry(owner).or_default().push(step);
            }
        }
        influence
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
            Goal::NoFault(step, _) | Goal::Taken(step) => (runners(owner_of(step)), Vec::new()),
            Goal::ActionTaken(action) => (runners(Owner::Action(action)), Vec::new()),
            Goal::BranchTaken(branch) => (runners(contract[branch].owner), Vec::new()),
        };
        let (mut cone, mut waiting) = (BTreeSet::new(), self.if_few(steps)?.to_vec());
        loop {
            for read in reads.drain(..) {
                waiting.extend(self.if_few(self.writers.get(&read).map_or(&[], Vec::as_slice))?);
            }
            let Some(step) = waiting.pop() else { return (!cone.is_empty()).then_some(cone) };
            if !cone.insert(step) {
                continue;
            }
            if cone.len() > self.most_steps {
                return None;
            }
            reads.extend(&self.reaches.of(owner_of(step)).reads);
            match step {
                Step::Join(join) => waiting.extend(contract[join].events.iter().copied().map(Step::Event)),
                Step::Schedule(timer) if let Due::OnVariable(date) = contract[timer].due => {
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
