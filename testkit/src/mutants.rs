//! Slips of the pen in a contract: a guard dropped, a comparison flipped, a constant moved by one step.

use proof_manifest_dsl::contract::{Contract, Span, StatementKind};
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::syntax::token::Kind;

pub struct Mutant {
    /// What was changed, and on which line.
    pub edit: String,
    pub source: String,
}

/// Every source that is one such slip away. Some of them fail the static checks.
pub fn mutants(contract: &Contract) -> Vec<Mutant> {
    let source = &contract.source;
    let mut edits: Vec<(Span, String)> = Vec::new();
    let events = contract.events.iter().map(|event| &event.body);
    let bodies = events.chain(contract.actions.iter().map(|action| &action.body));
    for outer in bodies.flat_map(|body| &body.statements) {
        outer.visit(&mut |statement| {
            if let StatementKind::Require { .. } = statement.kind {
                edits.push((statement.span, String::new()));
            }
        });
    }
    let lexed = lex(source);
    for pair in lexed.tokens.windows(2) {
        let (span, next) = (pair[0].span, lexed.text(pair[1].span));
        let replacements = match lexed.text(span) {
            "<=" => vec!["<".into(), ">".into()],
            ">=" => vec![">".into(), "<".into()],
            "<" => vec!["<=".into(), ">=".into()],
            ">" => vec![">=".into(), "<=".into()],
            "==" => vec!["!=".into()],
            "!=" => vec!["==".into()],
            number if pair[0].kind == Kind::Number => {
                let unit = contract.units.iter().find(|unit| unit.heading.name == next);
                neighbours(number, if next == "%" { 2 } else { unit.map_or(0, |unit| unit.decimals) })
            }
            _ => continue,
        };
        edits.extend(replacements.into_iter().map(|text| (span, text)));
    }
    let each = edits.into_iter().map(|(Span { start, end }, text)| Mutant {
        edit: format!("line {}: `{}` to `{text}`", source[..=start].lines().count(), &source[start..end]),
        source: [&source[..start], &text, &source[end..]].concat(),
    });
    each.collect()
}

/// One step below and above the number, where a step has so many decimals, or as many as the number has.
fn neighbours(number: &str, decimals: usize) -> Vec<String> {
    let number = number.replace('_', "");
    let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
    let decimals = decimals.max(fraction.len());
    let Ok(steps) = format!("{whole}{fraction:0<decimals$}").parse::<u128>() else { return Vec::new() };
    let spelt = |steps: u128| {
        let digits = format!("{steps:0width$}", width = decimals + 1);
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        format!("{whole}.{fraction}").trim_end_matches('.').to_owned()
    };
    [steps.checked_sub(1), steps.checked_add(1)].into_iter().flatten().map(spelt).collect()
}
