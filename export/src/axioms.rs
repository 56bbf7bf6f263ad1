//! A second opinion on each axiom, in two queries that any solver finds easy.
//!
//! The first shows the axiom's *general form*, in which the operands are plain variables. The second shows that the
//! clause which the kernel made follows from that form, said of the axiom's own operands.

use std::collections::BTreeSet;

use proof_manifest_kernel::{Axiom, Clause, Int, Model, Polynomial, Rule, Var, variables_of};

use crate::error::{ExportError, Result};
use crate::script::Script;
use crate::terms::{self, Products::Multiplied};

/// Counts years from March, so that the leap day comes last. It shares nothing with the kernel's table.
pub const FIRST_DAY: &str = "(define-fun first-day ((month Int)) Int
  (let ((year (+ 1970 (div (- month 2) 12))) (since-march (mod (- month 2) 12)))
    (+ (* 365 year) (div year 4) (- (div year 100)) (div year 400) (div (+ (* 153 since-march) 2) 5) (- 719468))))";

/// Their product is the number of months after which the calendar repeats.
const CYCLE: [usize; 3] = [12, 20, 20];

/// The general forms that have been shown so far.
#[derive(Default)]
pub struct Axioms(BTreeSet<String>);

impl Axioms {
    pub fn confirm(&mut self, script: &mut Script, model: &Model, rule: &Rule, axiom: &Axiom) -> Result<()> {
        let unusable = || ExportError::Unusable { premise: axiom.to_string() };
        let (general, operands) = generalised(model, rule, axiom).ok_or_else(unusable)?;
        let name = format!("|{general}|");
        if self.0.insert(name.clone()) {
            let months = [(Var(0), Var(1).into()), (Var(2), Var(3).into())].into();
            let form = general.clause(&Model::default(), &Rule { months, ..Rule::default() });
            let parameters = (0..operands.len()).map(|number| format!("(x{number} Int)"));
            let (parameters, form) = (Vec::from_iter(parameters).join(" "), form.map_err(|_| unusable())?);
            script.line(format!("(define-fun {name} ({parameters}) Bool {})", Multiplied.clause(&form)))?;
            self.show(script, &general, &name, operands.len())?;
        }
        let clause: Clause = axiom.clause(model, rule).map_err(|_| unusable())?;
        script.declare(operands.iter().flat_map(Polynomial::variables).chain(variables_of(&clause)))?;
        let instance = terms::applied(&name, operands.iter().map(|operand| Multiplied.term(operand)));
        script.implication(
            format!("{axiom} is a case of its general form"),
            &instance,
            &Multiplied.clause(&clause),
        )
    }

    fn show(&mut self, script: &mut Script, general: &Axiom, name: &str, operands: usize) -> Result<()> {
        let said_of = |months: &[String]| {
            terms::applied(
                name,
                months.iter().flat_map(|month| [format!("(first-day {month})"), month.clone()]),
            )
        };
        let near = |month: &Int| [-1, 0, 1].map(|off| terms::number(&(month + off)));
        let claim = match general {
            Axiom::Multiply(_) | Axiom::Vanish(..) | Axiom::Square(_) => {
                script.declare((0..operands).map(Var))?;
                let claim = terms::applied(name, (0..operands).map(Var).map(terms::variable));
                return script.implication(format!("{general} is true of all integers"), "true", &claim);
            }
            Axiom::MonthFrom(_, known) | Axiom::MonthUntil(_, known) => {
                terms::all(near(known).map(|month| said_of(&[month])))
            }
            Axiom::MonthsApart(.., least) => {
                let in_1970 = near(least).map(|month| said_of(&[month, "0".into()]));
                let each = said_of(&[format!("(+ month {})", terms::number(least)), "month".into()]);
                terms::all(in_1970.into_iter().chain([in_a_cycle(script, name, &each)?]))
            }
            Axiom::MonthNotEarly(_) | Axiom::MonthNotLate(_) => {
                in_a_cycle(script, name, &said_of(&["month".into()]))?
            }
        };
        // With this, the months that are tried stand for all.
        if self.0.insert("calendar".into()) {
            let repeats = "(and (< (first-day month) (first-day (+ month 1))) \
                (= (first-day (+ month 4800)) (+ (first-day month) 146097)))";
            let claim = in_a_cycle(script, "calendar", repeats)?;
            script.implication("later months begin later, and the calendar repeats", "true", &claim)?;
        }
        script.implication(format!("{general} is true of the calendar"), "true", &claim)
    }
}

/// That a claim about `month` holds of each month of 400 years. Solvers try them all far faster than they reason
/// about the divisions.
fn in_a_cycle(script: &mut Script, name: &str, claim: &str) -> Result<String> {
    let (mut body, mut months) = (claim.to_owned(), 1);
    let from = |months: usize| format!("|{}.{months}|", name.trim_matches('|'));
    for count in CYCLE.into_iter().chain([1]) {
        script.line(format!("(define-fun {} ((month Int)) Bool {body})", from(months)))?;
        body = terms::all((0..count).map(|each| format!("({} (+ month {}))", from(months), each * months)));
        months *= count;
    }
    Ok(format!("({} 0)", from(months)))
}

/// The axiom about `x0`, `x1`, …, and what those stand for. Each first day is followed by its month.
fn generalised(model: &Model, rule: &Rule, axiom: &Axiom) -> Option<(Axiom, Vec<Polynomial>)> {
    let x = |number| Polynomial::from(Var(number));
    let dated =
        |day: &Var| Some(vec![(*day).into(), model.months.get(day).or(rule.months.get(day))?.clone()]);
    Some(match axiom {
        Axiom::Multiply(factors) => (Axiom::Multiply((0..factors.len()).map(x).collect()), factors.clone()),
        Axiom::Vanish(zero, other) => (Axiom::Vanish(x(0), x(1)), vec![zero.clone(), other.clone()]),
        Axiom::Square(term) => (Axiom::Square(x(0)), vec![term.clone()]),
        Axiom::MonthFrom(day, known) => (Axiom::MonthFrom(Var(0), known.clone()), dated(day)?),
        Axiom::MonthUntil(day, known) => (Axiom::MonthUntil(Var(0), known.clone()), dated(day)?),
        Axiom::MonthsApart(day, other, least) => {
            (Axiom::MonthsApart(Var(0), Var(2), least.clone()), [dated(day)?, dated(other)?].concat())
        }
        Axiom::MonthNotEarly(day) => (Axiom::MonthNotEarly(Var(0)), dated(day)?),
        Axiom::MonthNotLate(day) => (Axiom::MonthNotLate(Var(0)), dated(day)?),
    })
}
