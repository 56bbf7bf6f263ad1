//! A second opinion on a certificate's moduli, and on what its refutations conclude from them.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::congruence::Moduli;
use proof_manifest_kernel::{Clause, Int, Model, Polynomial, Var, variables_of};

use crate::error::Result;
use crate::proof::Named;
use crate::script::Script;
use crate::terms::{self, Products::Multiplied};

fn divides(modulus: &Int, term: &str) -> String {
    if modulus.is_zero() { format!("(= {term} 0)") } else { format!("(= (mod {term} {modulus}) 0)") }
}

/// The claim, with each of these variables that has a modulus as its first value and some multiple of that.
fn in_whole_steps(
    model: &Model,
    moduli: &Moduli,
    variables: impl Iterator<Item = Var>,
    claim: String,
) -> String {
    let value = |variable: Var| {
        let value =
            Polynomial::from(variable).times(moduli.get(&variable)?).plus(model.start[variable.0].clone());
        Some((variable, value))
    };
    terms::replacing(&BTreeMap::from_iter(variables.filter_map(value)), claim)
}

/// Each holds in every start, and after each rule that writes its variable.
pub fn confirm(script: &mut Script, named: &Named, moduli: &Moduli) -> Result<()> {
    let model = &named.model;
    let starts: BTreeSet<_> = model.other_starts.iter().flatten().collect();
    for (variable, first) in starts {
        let Some(modulus) = moduli.get(variable) else { continue };
        let distance = format!("(- {} {})", terms::number(first), terms::number(&model.start[variable.0]));
        let claim = format!("modulus {} holds at the start", variable.0);
        script.implication(claim, "true", &divides(modulus, &distance))?;
    }
    for (number, rule) in model.rules.iter().enumerate() {
        for (variable, change) in &rule.changes {
            let Some(modulus) = moduli.get(variable) else { continue };
            script.declare(change.variables())?;
            let is_kept =
                in_whole_steps(model, moduli, change.variables(), divides(modulus, &Multiplied.term(change)));
            script.implication(
                format!("modulus {} is kept by {}", variable.0, named.rule(number)),
                "true",
                &is_kept,
            )?;
        }
    }
    Ok(())
}

pub fn confirm_premise(
    script: &mut Script,
    model: &Model,
    moduli: &Moduli,
    name: &str,
    clause: &Clause,
) -> Result<()> {
    script.declare(variables_of(clause))?;
    let holds = in_whole_steps(model, moduli, variables_of(clause), Multiplied.clause(clause));
    script.implication(format!("{name} follows from the moduli"), "true", &holds)
}
