//! Variables that move only in whole lots, such as a sum of fixed fees.
//!
//! No inequality can say that, so it is used here instead: where fees come in lots of 40, `fees > 920` becomes
//! `fees >= 960`. The two agree in every state that a run can reach, which is all that a model has to allow.

use dashu_int::ops::{Gcd, RemEuclid};
use proof_manifest_kernel::{Inequality, Int, Model, Polynomial};

/// For each state variable, a number that divides its distance from its first value. Zero if it never moves.
struct Lots {
    first: Vec<Int>,
    sizes: Vec<Int>,
}

fn common(a: Int, b: Int) -> Int {
    if a.is_zero() && b.is_zero() { a } else { a.gcd(b).into() }
}

impl Lots {
    fn of(model: &Model) -> Self {
        let mut lots = Self { first: model.start.clone(), sizes: vec![Int::ZERO; model.start.len()] };
        // An entry has more than one first value.
        model.entries.keys().for_each(|entry| lots.sizes[entry.0] = Int::ONE);
        let changes = model.rules.iter().flat_map(|rule| &rule.changes);
        let changes: Vec<_> = changes.filter(|(variable, _)| model.is_state(**variable)).collect();
        let mut readers = vec![Vec::new(); model.start.len()];
        for (position, (_, change)) in changes.iter().enumerate() {
            let read = change.variables().filter(|read| model.is_state(*read));
            read.for_each(|read| readers[read.0].push(position));
        }
        let mut stale: Vec<usize> = (0..changes.len()).collect();
        while let Some((variable, change)) = stale.pop().map(|position| changes[position]) {
            let (size, value) = lots.of_term(change);
            let size = common(common(size, value), lots.sizes[variable.0].clone());
            if std::mem::replace(&mut lots.sizes[variable.0], size.clone()) != size {
                stale.extend(&readers[variable.0]);
            }
        }
        lots
    }

    /// The term's lot, and one value that it takes.
    fn of_term(&self, term: &Polynomial) -> (Int, Int) {
        let (zero, one) = (Int::ZERO, Int::ONE);
        let each = term.terms().iter().map(|(read, weight)| weight * self.sizes.get(read.0).unwrap_or(&one));
        (each.fold(Int::ZERO, common), term.evaluate(|read| self.first.get(read.0).unwrap_or(&zero)))
    }

    /// `Some` if the term cannot be zero: it is then at least the first value above zero that it can take.
    fn tightened(&self, inequality: &Inequality) -> Option<Inequality> {
        let (size, value) = self.of_term(inequality.term());
        let gap =
            (size > Int::ONE).then(|| Int::from(value.rem_euclid(size))).filter(|gap| !gap.is_zero())?;
        Some(Inequality::non_negative(inequality.term().clone().plus(-gap)))
    }
}

pub(crate) fn tighten(model: &mut Model) {
    let lots = Lots::of(model);
    for literal in model.rules.iter_mut().flat_map(|rule| &mut rule.clauses).flatten() {
        if let Some(tightened) = lots.tightened(literal) {
            *literal = tightened;
        }
    }
    // A hit keeps its own words too, since those make the plainer lemma.
    for hit in model.targets.iter_mut().flat_map(|target| &mut target.hits) {
        let units = hit.condition.iter().filter(|clause| clause.len() == 1).flatten();
        let tightened: Vec<_> = units.filter_map(|literal| Some(vec![lots.tightened(literal)?])).collect();
        hit.condition.extend(tightened);
    }
}
