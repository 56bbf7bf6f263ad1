//! Reads a certificate.

use std::fmt;

use crate::{
    Axiom, Certificate, Clause, Each, Inequality, Int, Lemma, Node, Polynomial, Premise, Truth, Var,
};

/// The longest number in a certificate, so that a stranger's cannot make one multiplication slow.
pub const MAX_DIGITS: usize = 5_000;
/// The most factors in one product, for the same reason.
pub const MAX_DEGREE: usize = 32;

/// The line, counted from 1, that could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misspelt(pub usize);

impl fmt::Display for Misspelt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "line {} of the certificate is malformed, or has a number of over {MAX_DIGITS} digits or a product of over {MAX_DEGREE} factors",
            self.0
        )
    }
}

impl std::error::Error for Misspelt {}

/// Accepts exactly what [`super::write`] writes, so one certificate has one spelling.
pub fn read(lines: &[String]) -> Result<Certificate, Misspelt> {
    let mut certificate = Certificate::default();
    for (position, line) in lines.iter().enumerate() {
        add_line(&mut certificate, line).ok_or(Misspelt(position + 1))?;
    }
    let canonical = super::write(&certificate);
    match (0..lines.len()).find(|position| canonical.get(*position) != lines.get(*position)) {
        Some(position) => Err(Misspelt(position + 1)),
        None => Ok(certificate),
    }
}

fn add_line(certificate: &mut Certificate, line: &str) -> Option<()> {
    let (word, rest) = line.split_once(' ')?;
    let numbered =
        || rest.split_once(' ').and_then(|(number, rest)| Some((number.parse::<usize>().ok()?, rest)));
    let lemma = |within, text| Some(Lemma { within, clause: clause(text)?, kept: Default::default() });
    match word {
        "modulus" => {
            let (variable, modulus) = numbered()?;
            certificate
                .moduli
                .insert(Var(variable), number(modulus).filter(|modulus| *modulus >= Int::ZERO)?);
        }
        "each" => {
            let mut words = rest.split(' ');
            let [rule, prefix, list] = [(); 3].map(|()| words.next()?.parse().ok());
            let (clause, refutation) = (clause(words.next()?)?, words.map(node).collect::<Option<_>>()?);
            certificate.each.push(Each { rule: rule?, prefix: prefix?, list: list?, clause, refutation });
        }
        "lemma" => certificate.lemmas.push(lemma(None, rest)?),
        "loop" => certificate.lemmas.push(numbered().and_then(|(within, text)| lemma(Some(within), text))?),
        "target" => drop(certificate.targets.entry(rest.parse().ok()?).or_default()),
        "rule" | "hit" => {
            let (number, nodes) = numbered()?;
            let refutations = match word {
                "rule" => &mut certificate.lemmas.last_mut()?.kept,
                _ => certificate.targets.values_mut().next_back()?,
            };
            refutations.insert(number, nodes.split(' ').map(node).collect::<Option<_>>()?);
        }
        _ => return None,
    }
    Some(())
}

fn node(text: &str) -> Option<Node> {
    if let Some(text) = text.strip_prefix('?') {
        return premise(text).map(Node::Cases);
    }
    if text.starts_with('(') {
        return clause(text).map(Node::Split);
    }
    let summand = |text: &str| match text.split_once('*') {
        Some((multiplier, text)) => Some((premise(text)?, number(multiplier)?)),
        None => Some((premise(text)?, Int::ONE)),
    };
    let mut is_in_brackets = false;
    let is_between_summands = |letter: char| {
        is_in_brackets = letter == '[' || (is_in_brackets && letter != ']');
        letter == '+' && !is_in_brackets
    };
    let mut summands: Vec<_> = text.split(is_between_summands).map(summand).collect::<Option<_>>()?;
    summands.shrink_to_fit();
    Some(Node::Farkas(summands))
}

fn by_rule(name: &str, operands: &[&str]) -> Option<Premise> {
    let variable = |text: &str| text.strip_prefix('x')?.parse().ok().map(Var);
    Some(Premise::Axiom(Box::new(match (name, operands) {
        ("sum", [each, part]) => {
            return Some(Premise::Sum { each: each.parse().ok()?, part: part.parse().ok()? });
        }
        ("congruent", [term]) => return Some(Premise::Congruent(Box::new(polynomial(term)?))),
        ("multiply", _) if operands.len() <= MAX_DEGREE => {
            Axiom::Multiply(operands.iter().map(|factor| polynomial(factor)).collect::<Option<_>>()?)
        }
        ("vanish", [zero, other]) => Axiom::Vanish(polynomial(zero)?, polynomial(other)?),
        ("square", [term]) => Axiom::Square(polynomial(term)?),
        ("month-from", [day, known]) => Axiom::MonthFrom(variable(day)?, number(known)?),
        ("month-until", [day, known]) => Axiom::MonthUntil(variable(day)?, number(known)?),
        ("months-apart", [day, other, least]) => {
            Axiom::MonthsApart(variable(day)?, variable(other)?, number(least)?)
        }
        ("month-not-early", [day]) => Axiom::MonthNotEarly(variable(day)?),
        ("month-not-late", [day]) => Axiom::MonthNotLate(variable(day)?),
        _ => return None,
    })))
}

fn premise(text: &str) -> Option<Premise> {
    if let Some((name, operands)) = text.strip_suffix(']').and_then(|text| text.split_once('[')) {
        return by_rule(name, &Vec::from_iter(operands.split(',')));
    }
    if let Some((text, received_id)) = text.split_once('@') {
        return Some(Premise::ForReceivedId(truth(text)?, received_id.parse().ok()?));
    }
    if let Some((text, received_ids)) = text.split_once('/') {
        let received_ids = received_ids.split_terminator('.').map(|received_id| received_id.parse().ok());
        return Some(Premise::ForTheRest(truth(text)?, received_ids.collect::<Option<_>>()?));
    }
    match text.split_at_checked(1)? {
        ("r", position) => position.parse().ok().map(Premise::Rule),
        ("e", position) => position.parse().ok().map(Premise::Refusal),
        ("g" | "l", _) => truth(text).map(Premise::Truth),
        _ => text.parse().ok().map(Premise::Known),
    }
}

fn truth(text: &str) -> Option<Truth> {
    match text.split_at_checked(1)? {
        ("g", position) => position.parse().ok().map(Truth::Given),
        ("l", position) => position.parse().ok().map(Truth::Lemma),
        _ => None,
    }
}

fn clause(text: &str) -> Option<Clause> {
    let literals = text.strip_prefix('(')?.strip_suffix(')')?.split_terminator('|');
    literals.map(|literal| polynomial(literal).map(Inequality::non_negative)).collect()
}

fn polynomial(mut text: &str) -> Option<Polynomial> {
    let mut monomials = Vec::new();
    while !text.is_empty() {
        let (front, last) = text.split_at(text.rfind(['+', '-']).unwrap_or(0));
        let mut parts = last.split('x');
        let weight = number(parts.next()?)?;
        let factors: Vec<Var> =
            parts.map(|variable| variable.parse().ok().map(Var)).collect::<Option<_>>()?;
        monomials.push((Some(factors).filter(|factors| factors.len() <= MAX_DEGREE)?, weight));
        text = front;
    }
    Some(Polynomial::of_monomials(monomials))
}

fn number(text: &str) -> Option<Int> {
    (text.trim_start_matches(['+', '-']).len() <= MAX_DIGITS).then(|| text.parse().ok())?
}
