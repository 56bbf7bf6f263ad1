//! Finds the state variables that move only in whole steps of some size.

use proof_manifest_kernel::congruence::{Moduli, common_divisor, residue};
use proof_manifest_kernel::{Int, Model, Var};

/// The largest moduli that every rule keeps. Those of 1 say nothing, and are left out.
pub fn moduli(model: &Model) -> Moduli {
    // An entry has more than one first value.
    let state = (0..model.start.len()).map(Var).filter(|variable| !model.entries.contains_key(variable));
    let mut moduli: Moduli = state.map(|variable| (variable, Int::ZERO)).collect();
    let changes = model.rules.iter().flat_map(|rule| &rule.changes);
    let changes: Vec<_> = changes.filter(|(variable, _)| model.is_state(**variable)).collect();
    let mut readers = vec![Vec::new(); model.start.len()];
    for (position, (_, change)) in changes.iter().enumerate() {
        change
            .variables()
            .filter(|read| model.is_state(*read))
            .for_each(|read| readers[read.0].push(position));
    }
    let mut stale: Vec<usize> = (0..changes.len()).collect();
    while let Some((variable, change)) = stale.pop().map(|position| changes[position]) {
        let Some(before) = moduli.get(variable).cloned() else { continue };
        let (modulus, value) = residue(model, &moduli, change);
        let after = common_divisor(common_divisor(modulus, value), before.clone());
        if after != before {
            stale.extend(&readers[variable.0]);
            if after.is_one() {
                moduli.remove(variable)
            } else {
                moduli.insert(*variable, after)
            };
        }
    }
    moduli
}

/// The moduli of these variables, and of all that their changes read.
pub fn needed_for(model: &Model, all: &Moduli, mut waiting: Vec<Var>) -> Moduli {
    let mut changes = std::collections::BTreeMap::<Var, Vec<Var>>::new();
    for (variable, change) in
        model.rules.iter().flat_map(|rule| &rule.changes).filter(|_| !waiting.is_empty())
    {
        changes.entry(*variable).or_default().extend(change.variables());
    }
    let mut needed = Moduli::new();
    while let Some(variable) = waiting.pop() {
        if let Some(modulus) = all.get(&variable)
            && needed.insert(variable, modulus.clone()).is_none()
        {
            waiting.extend(changes.get(&variable).into_iter().flatten());
        }
    }
    needed
}
