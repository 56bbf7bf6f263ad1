//! Which places may be marked at the same time (Kovalyov and Esparza, "A Polynomial Algorithm to Compute the
//! Concurrency Relation of Free-Choice Signal Transition Graphs", 1996). It errs towards "may".
//!
//! A place is concurrent with itself if it may hold two.

use crate::bits::Bits;
use crate::budget::{Budget, Budgeted};
use crate::net::{Marking, Net, Place, Transition, amount, merged};

/// The table has a bit for each pair.
const MOST_PLACES: usize = 16_384;

pub struct Concurrency {
    marked: Bits,
    of: Vec<Bits>,
    stage: Stage,
}

/// The table says something only while it is settled.
#[derive(PartialEq)]
enum Stage {
    Growing,
    Settled,
    Dismissed,
}

/// The least marking that has both places, or two of one.
pub fn pair(first: Place, second: Place) -> Marking {
    merged(&[(first, 1)], &[(second, 1)], i32::saturating_add)
}

impl Concurrency {
    pub fn unsettled() -> Self {
        Self { marked: Bits::default(), of: Vec::new(), stage: Stage::Growing }
    }

    /// Says whether the table was in use.
    pub fn dismiss(&mut self) -> bool {
        std::mem::replace(&mut self.stage, Stage::Dismissed) == Stage::Settled
    }

    /// Goes on from where the budget last ran out. Says whether the table became ready just now.
    pub fn settle(&mut self, net: &Net, budget: &Budget) -> Budgeted<bool> {
        if self.stage != Stage::Growing || net.variables.len() > MOST_PLACES {
            return Ok(false);
        }
        self.of.resize(net.variables.len(), Bits::default());
        self.fire(&Transition { rule: 0, needs: Marking::new(), adds: net.start.clone() }, Bits::default());
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for transition in &net.transitions {
                budget.tick((transition.needs.len() + transition.adds.len()) * (20 + self.of.len() / 64));
                budget.check()?;
                if self.gaps(&transition.needs).next().is_none() {
                    let needed = transition.needs.iter().map(|(place, _)| &self.of[*place as usize]);
                    let bystanders = needed.fold(self.marked.clone(), |all, each| all.and(each));
                    has_grown |= self.fire(transition, bystanders);
                }
            }
        }
        self.stage = Stage::Settled;
        Ok(true)
    }

    /// Makes what the transition adds concurrent with the bystanders and with all that it leaves behind.
    fn fire(&mut self, transition: &Transition, bystanders: Bits) -> bool {
        let (after, mut has_grown) =
            (merged(&transition.needs, &transition.adds, i32::saturating_add), false);
        for (place, _) in transition.adds.iter().filter(|(_, by)| *by > 0) {
            let mut concurrency = bystanders.clone();
            let others = after.iter().filter(|(other, held)| other != place || *held > 1);
            others.for_each(|(other, _)| concurrency.insert(*other as usize));
            let place = *place as usize;
            has_grown |= !self.marked.contains(place);
            self.marked.insert(place);
            for other in concurrency.without(&self.of[place]).members() {
                self.of[place].insert(other);
                self.of[other].insert(place);
                has_grown = true;
            }
        }
        has_grown
    }

    /// The marking's places that are never marked, and then its pairs that are never marked together.
    fn gaps<'a>(&'a self, marking: &'a [(Place, i32)]) -> impl Iterator<Item = (Place, Option<Place>)> {
        let places = || marking.iter().map(|(place, _)| *place);
        let empty = places().filter(|place| !self.marked.contains(*place as usize));
        let pairs = places().flat_map(move |first| {
            let seconds = places()
                .filter(move |second| *second > first || (*second == first && amount(marking, first) > 1));
            let apart = seconds.filter(move |second| !self.of[first as usize].contains(*second as usize));
            apart.map(move |second| (first, Some(second)))
        });
        empty.map(|place| (place, None)).chain(pairs)
    }

    /// Parts of the marking that no run covers, the single places first.
    pub fn never<'a>(&'a self, marking: &'a [(Place, i32)]) -> impl Iterator<Item = (Place, Option<Place>)> {
        self.gaps(if self.stage == Stage::Settled { marking } else { &[] })
    }
}
