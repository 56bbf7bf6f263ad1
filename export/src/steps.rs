//! Each step of a checked certificate as a query that must be `unsat`.
//!
//! A query asserts the premises that the step's refutation cites, and the denial of what the step shows. It leaves
//! out the refutation itself, so a solver that agrees has done the arithmetic in its own way. As in the
//! refutation, each product is one more variable. What is true of products, months and moduli has queries of its own.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{
    self as kernel, Certificate, Clause, Model, Node, Premise, Refutation, Truth, Var, variables_of,
};

use crate::axioms::{Axioms, FIRST_DAY};
use crate::error::{ExportError, Result};
use crate::proof::{Named, Proof};
use crate::script::Script;
use crate::terms::Products::{Multiplied, Opaque};
use crate::{moduli, terms};
use proof_manifest_dsl::contract::Contract;
use proof_manifest_seal::finding::{Findings, Start};
use proof_manifest_seal::verdict::Method;

/// The steps of the proofs, and a comment on each finding that rests on none of them.
pub fn proof_steps(contract: &Contract, proofs: Vec<Proof>, findings: &Findings) -> Result<String> {
    let mut script = Script::default();
    script.comment(format!("{}: every query below must be `unsat`.", contract.heading.name))?;
    script.line("(set-logic QF_NIA)")?;
    for Proof { from, named, certificate, lemmas, targets } in proofs {
        script.comment(if from == Start::First { "From the first state." } else { "From the opening." })?;
        script.line("(push 1)")?;
        named.list_the_state(&mut script)?;
        if !named.model.months.is_empty() || named.model.rules.iter().any(|rule| !rule.months.is_empty()) {
            script.line(FIRST_DAY)?;
        }
        let (axioms, defined) = Default::default();
        Steps { named: &named, certificate, script: &mut script, axioms, defined }
            .write(&lemmas, &targets)?;
        script.line("(pop 1)")?;
        script.declared.clear();
    }
    for each in findings.each.iter().filter(|each| each.method != Method::Invariant) {
        script.comment(format!("{} is {}, and rests on no invariant.", each.owed.id, each.verdict))?;
    }
    Ok(script.text)
}

struct Steps<'a> {
    named: &'a Named,
    certificate: &'a Certificate,
    script: &'a mut Script,
    axioms: Axioms,
    defined: BTreeSet<String>,
}

impl<'a> Steps<'a> {
    fn model(&self) -> &'a Model {
        &self.named.model
    }

    fn write(&mut self, lemmas: &[String], targets: &[String]) -> Result<()> {
        let (named, model) = (self.named, self.model());
        for (number, given) in model.givens.iter().enumerate() {
            self.holds_at_the_start(&format!("given {number}"), given)?;
        }
        moduli::confirm(self.script, named, &self.certificate.moduli)?;
        for (number, each) in self.certificate.each.iter().enumerate() {
            let claim = format!("each {number} holds of any element in {}", named.rule(each.rule));
            self.refute(&claim, each.rule, &each.refutation, &kernel::denial(&each.clause))?;
        }
        for (number, lemma) in self.certificate.lemmas.iter().enumerate() {
            let name = format!("lemma {number}");
            self.script.comment(format!("{name}: {}", lemmas[number]))?;
            if lemma.within.is_none() {
                self.holds_at_the_start(&name, &lemma.clause)?;
            }
            for (rule, refutation) in &lemma.kept {
                let after = lemma.clause.iter().map(|literal| model.rules[*rule].after(literal)).collect();
                self.is_multiplied_out(&name, *rule, &lemma.clause, &after)?;
                let denial = kernel::denial(&after);
                self.refute(
                    &format!("{name} holds after {}", named.rule(*rule)),
                    *rule,
                    refutation,
                    &denial,
                )?;
            }
        }
        for (target, refutations) in &self.certificate.targets {
            for (hit, refutation) in model.targets[*target].hits.iter().zip(refutations.values()) {
                let claim = format!("{} is not hit in {}", targets[*target], named.rule(hit.rule));
                self.refute(&claim, hit.rule, refutation, &hit.condition)?;
            }
        }
        Ok(())
    }

    /// Where the lemma has a product, `after` is what it comes to once the rule has made its changes.
    fn is_multiplied_out(&mut self, name: &str, rule: usize, lemma: &Clause, after: &Clause) -> Result<()> {
        if lemma.iter().all(|literal| literal.term().products().is_empty()) {
            return Ok(());
        }
        let changes = &self.model().rules[rule].changes;
        let value = |variable: Var| Some((variable, changes.get(&variable)? + &variable.into()));
        let values: BTreeMap<_, _> = variables_of(lemma).filter_map(value).collect();
        self.script
            .declare(variables_of(lemma).chain(values.values().flat_map(|value| value.variables())))?;
        let claim = format!("{name} is multiplied out for {}", self.named.rule(rule));
        self.script.implication(
            claim,
            &Multiplied.clause(after),
            &terms::replacing(&values, Multiplied.clause(lemma)),
        )
    }

    fn holds_at_the_start(&mut self, name: &str, clause: &Clause) -> Result<()> {
        let model = self.model();
        let variables: BTreeSet<Var> = variables_of(clause).collect();
        let starts = model.other_starts.iter().map(Some).chain([None]).map(|changed| {
            let first = |variable: &Var| {
                changed.and_then(|own| own.get(variable)).unwrap_or(&model.start[variable.0])
            };
            let equations = variables.iter().map(|each| (*each, terms::number(first(each))));
            equations.map(|(each, value)| format!("(= {} {value})", terms::variable(each))).collect()
        });
        self.script.declare(variables.iter().copied())?;
        for start in starts.collect::<BTreeSet<Vec<String>>>() {
            self.script.implication(
                format!("{name} holds at the start"),
                &terms::all(start),
                &Multiplied.clause(clause),
            )?;
        }
        Ok(())
    }

    fn refute(&mut self, claim: &str, rule: usize, refutation: &Refutation, denial: &[Clause]) -> Result<()> {
        let cited = refutation.iter().flat_map(|node| match node {
            Node::Cases(premise) => vec![premise],
            Node::Split(_) => Vec::new(),
            Node::Farkas(sum) => sum.iter().map(|(premise, _)| premise).collect(),
        });
        let cited: BTreeMap<String, &Premise> =
            cited.filter_map(|each| Some((name(rule, each)?, each))).collect();
        for (name, premise) in &cited {
            if self.defined.insert(name.clone()) {
                let clause = self
                    .clause(rule, premise)
                    .ok_or_else(|| ExportError::Unusable { premise: name.clone() })?;
                let model = self.model();
                match premise {
                    Premise::Axiom(axiom) => {
                        self.axioms.confirm(self.script, model, &model.rules[rule], axiom)?
                    }
                    Premise::Congruent(_) => {
                        moduli::confirm_premise(self.script, model, &self.certificate.moduli, name, &clause)?
                    }
                    _ => {}
                }
                self.declare(&clause)?;
                self.script.line(format!("(define-fun {name} () Bool {})", Opaque.clause(&clause)))?;
            }
        }
        denial.iter().try_for_each(|clause| self.declare(clause))?;
        self.script.query(claim, &terms::all(cited.into_keys()), &terms::all(Opaque.clauses(denial)))
    }

    /// The kernel has accepted the certificate, so each premise exists and may be used here.
    fn clause(&self, rule: usize, premise: &Premise) -> Option<Clause> {
        let (model, rule) = (self.model(), &self.model().rules[rule]);
        let clause_of = |truth: &Truth| match truth {
            Truth::Given(position) => &model.givens[*position],
            Truth::Lemma(position) => &self.certificate.lemmas[*position].clause,
        };
        match premise {
            Premise::Known(_) => None,
            Premise::Rule(position) => Some(rule.clauses[*position].clone()),
            Premise::Refusal(position) => Some(rule.refusals[*position].1.clone()),
            Premise::Truth(truth) => Some(clause_of(truth).clone()),
            Premise::ForReceivedId(truth, received_id) => {
                kernel::for_received_id(model, rule, clause_of(truth), *received_id).ok()
            }
            Premise::ForTheRest(truth, received_ids) => {
                kernel::for_the_rest(model, rule, clause_of(truth), received_ids).ok()
            }
            Premise::Sum { each, part } => {
                let each = &self.certificate.each[*each];
                kernel::summed(&rule.lists[each.list], *part, &each.clause).ok()
            }
            Premise::Congruent(term) => {
                Some(kernel::congruence::congruent(model, &self.certificate.moduli, term))
            }
            Premise::Axiom(axiom) => axiom.clause(model, rule).ok(),
        }
    }

    fn declare(&mut self, clause: &Clause) -> Result<()> {
        let mut monomials = clause.iter().flat_map(|literal| literal.term().monomials());
        monomials.try_for_each(|(factors, _)| self.script.declare_constant(terms::monomial(factors)))
    }
}

/// `None` for what a refutation has come to know on its own way.
fn name(rule: usize, premise: &Premise) -> Option<String> {
    let name_of = |truth: &Truth| match truth {
        Truth::Given(position) => format!("given{position}"),
        Truth::Lemma(position) => format!("lemma{position}"),
    };
    Some(match premise {
        Premise::Known(_) => return None,
        Premise::Sum { .. } | Premise::Congruent(_) | Premise::Axiom(_) => format!("|rule{rule}.{premise}|"),
        Premise::Rule(position) => format!("rule{rule}.clause{position}"),
        Premise::Refusal(position) => format!("rule{rule}.refusal{position}"),
        Premise::Truth(truth) => name_of(truth),
        Premise::ForReceivedId(truth, received_id) => {
            format!("rule{rule}.{}.id{received_id}", name_of(truth))
        }
        Premise::ForTheRest(truth, received_ids) => {
            let received_ids: String =
                received_ids.iter().map(|received_id| format!(".{received_id}")).collect();
            format!("rule{rule}.{}.rest{received_ids}", name_of(truth))
        }
    })
}
