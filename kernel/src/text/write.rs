//! Writes a certificate, and a model for its hash.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, from_fn};

use crate::{
    Axiom, Certificate, Clause, Each, Entry, Inequality, Int, Model, Node, Polynomial, Premise, Refutation,
    Rule, Truth, Var,
};

/// One line for each lemma and target, and after it one for each of its refutations.
pub fn write(certificate: &Certificate) -> Vec<String> {
    let refutations = |word: &str, all: &BTreeMap<usize, Refutation>| -> Vec<String> {
        all.iter().map(|(number, nodes)| format!("{word} {number} {}", joined(nodes, " "))).collect()
    };
    let moduli =
        certificate.moduli.iter().map(|(Var(variable), modulus)| format!("modulus {variable} {modulus}"));
    let each = certificate.each.iter().map(|Each { rule, prefix, list, clause: literals, refutation }| {
        format!("each {rule} {prefix} {list} {} {}", clause(literals), joined(refutation, " "))
    });
    let mut lines: Vec<String> = moduli.chain(each).collect();
    for lemma in &certificate.lemmas {
        lines.push(match lemma.within {
            None => format!("lemma {}", clause(&lemma.clause)),
            Some(within) => format!("loop {within} {}", clause(&lemma.clause)),
        });
        lines.extend(refutations("rule", &lemma.kept));
    }
    for (target, hits) in &certificate.targets {
        lines.push(format!("target {target}"));
        lines.extend(refutations("hit", hits));
    }
    lines
}

fn joined<T: Display>(items: impl IntoIterator<Item = T> + Clone, separator: &str) -> impl Display {
    from_fn(move |out| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(position, item)| {
            write!(out, "{}{item}", if position > 0 { separator } else { "" })
        })
    })
}

fn clause(clause: &Clause) -> impl Display {
    from_fn(move |out| write!(out, "({})", joined(clause, "|")))
}

fn monomial(factors: &[Var]) -> impl Display {
    from_fn(move |out| factors.iter().try_for_each(|Var(variable)| write!(out, "x{variable}")))
}

impl Display for Axiom {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Multiply(factors) => write!(out, "multiply[{}]", joined(factors, ",")),
            Self::Vanish(zero, other) => write!(out, "vanish[{zero},{other}]"),
            Self::Square(term) => write!(out, "square[{term}]"),
            Self::MonthFrom(Var(day), known) => write!(out, "month-from[x{day},{known}]"),
            Self::MonthUntil(Var(day), known) => write!(out, "month-until[x{day},{known}]"),
            Self::MonthsApart(Var(day), Var(other), least) => {
                write!(out, "months-apart[x{day},x{other},{least}]")
            }
            Self::MonthNotEarly(Var(day)) => write!(out, "month-not-early[x{day}]"),
            Self::MonthNotLate(Var(day)) => write!(out, "month-not-late[x{day}]"),
        }
    }
}

impl Display for Polynomial {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}", self.constant())?;
        self.monomials()
            .try_for_each(|(factors, coefficient)| write!(out, "{coefficient:+}{}", monomial(factors)))
    }
}

impl Display for Inequality {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.term().fmt(out)
    }
}

impl Display for Truth {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Given(position) => write!(out, "g{position}"),
            Self::Lemma(position) => write!(out, "l{position}"),
        }
    }
}

impl Display for Premise {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Known(depth) => write!(out, "{depth}"),
            Self::Rule(position) => write!(out, "r{position}"),
            Self::Refusal(position) => write!(out, "e{position}"),
            Self::Truth(truth) => truth.fmt(out),
            Self::ForReceivedId(truth, received_id) => write!(out, "{truth}@{received_id}"),
            Self::ForTheRest(truth, received_ids) => write!(out, "{truth}/{}", joined(received_ids, ".")),
            Self::Sum { each, part } => write!(out, "sum[{each},{part}]"),
            Self::Congruent(term) => write!(out, "congruent[{term}]"),
            Self::Axiom(axiom) => axiom.fmt(out),
        }
    }
}

impl Display for Node {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Cases(premise) => write!(out, "?{premise}"),
            Self::Split(literals) => clause(literals).fmt(out),
            Self::Farkas(multipliers) => {
                let summand = |(premise, multiplier): &(Premise, Int)| match multiplier.is_one() {
                    true => premise.to_string(),
                    false => format!("{multiplier}*{premise}"),
                };
                joined(multipliers.iter().map(summand), "+").fmt(out)
            }
        }
    }
}

fn entries(out: &mut Formatter, entries: &BTreeMap<Var, Entry>) -> fmt::Result {
    entries.iter().try_for_each(|(Var(variable), Entry { kind, total })| match total {
        None => writeln!(out, "entry x{variable} {kind}"),
        Some(total) => writeln!(out, "entry x{variable} {kind} x{} {}", total.variable.0, total.first),
    })
}

fn months(out: &mut Formatter, months: &BTreeMap<Var, Polynomial>) -> fmt::Result {
    months.iter().try_for_each(|(Var(day), month)| writeln!(out, "month x{day} {month}"))
}

fn assignments<T: Display>(values: &BTreeMap<Var, T>) -> impl Display {
    joined(values.iter().map(|(Var(variable), value)| format!("x{variable}={value}")), " ")
}

fn number_or_dash(number: Option<usize>) -> String {
    number.map_or("-".into(), |number| number.to_string())
}

impl Display for Rule {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "rule {} {}", number_or_dash(self.from), number_or_dash(self.to))?;
        self.clauses.iter().try_for_each(|literals| writeln!(out, "clause {}", clause(literals)))?;
        for (promise, literals) in &self.refusals {
            writeln!(out, "refusal {promise} {}", clause(literals))?;
        }
        for received_id in &self.received_ids {
            writeln!(out, "received {} {}", received_id.is_fixed, assignments(&received_id.entries))?;
            received_id
                .is_same
                .iter()
                .try_for_each(|(earlier, same)| writeln!(out, "same {earlier} {same}"))?;
        }
        months(out, &self.months)?;
        for list in &self.lists {
            writeln!(
                out,
                "list {}",
                joined(list.sample.iter().map(|Var(variable)| format!("x{variable}")), " ")
            )?;
            for part in &list.parts {
                let sums = part.sums.iter().map(|(factors, sum)| format!(" {}={sum}", monomial(factors)));
                writeln!(out, "part {}{}", part.count, joined(sums, ""))?;
            }
        }
        writeln!(out, "changes {}", assignments(&self.changes))
    }
}

impl Display for Model {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "start {}", joined(&self.start, " "))?;
        self.other_starts.iter().try_for_each(|changed| writeln!(out, "or {}", assignments(changed)))?;
        self.givens.iter().try_for_each(|given| writeln!(out, "given {}", clause(given)))?;
        months(out, &self.months)?;
        entries(out, &self.entries)?;
        for head in &self.loops {
            writeln!(
                out,
                "loop {}",
                joined(head.frame.iter().map(|Var(variable)| format!("x{variable}")), " ")
            )?;
            entries(out, &head.entries)?;
        }
        self.rules.iter().try_for_each(|rule| rule.fmt(out))?;
        for target in &self.targets {
            writeln!(out, "target")?;
            for hit in &target.hits {
                let condition = joined(hit.condition.iter().map(clause), " ");
                writeln!(out, "hit {} {} {condition}", hit.rule, number_or_dash(hit.prefix))?;
            }
        }
        Ok(())
    }
}
