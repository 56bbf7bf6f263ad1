//! Reads a certificate.

use std::fmt;

use crate::{Certificate, Clause, Inequality, Int, Lemma, Node, Polynomial, Premise, Truth, Var};

/// The longest number in a certificate, so that a stranger's cannot make one multiplication slow.
pub const MAX_DIGITS: usize = 5_000;

/// The line, counted from 1, that could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misspelt(pub usize);

impl fmt::Display for Misspelt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "line {} of the certificate is malformed, or has a number of over {MAX_DIGITS} digits",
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
    let mut summands: Vec<_> = text.split('+').map(summand).collect::<Option<_>>()?;
    summands.shrink_to_fit();
    Some(Node::Farkas(summands))
}

fn premise(text: &str) -> Option<Premise> {
    if let Some((text, hand)) = text.split_once('@') {
        return Some(Premise::ForHand(truth(text)?, hand.parse().ok()?));
    }
    if let Some((text, hands)) = text.split_once('/') {
        let hands = hands.split_terminator('.').map(|hand| hand.parse().ok());
        return Some(Premise::ForTheRest(truth(text)?, hands.collect::<Option<_>>()?));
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
    literals.map(|literal| linear(literal).map(Inequality::non_negative)).collect()
}

fn linear(mut text: &str) -> Option<Polynomial> {
    let mut terms = Vec::new();
    while let Some((front, variable)) = text.rsplit_once('x') {
        let (front, coefficient) = front.split_at(front.rfind(['+', '-'])?);
        terms.push((Var(variable.parse().ok()?), number(coefficient)?));
        text = front;
    }
    Some(Polynomial::new(terms, number(text)?))
}

fn number(text: &str) -> Option<Int> {
    (text.trim_start_matches(['+', '-']).len() <= MAX_DIGITS).then(|| text.parse().ok())?
}
