//! The text that a change shows of a body. To accept its id is to accept all of it, so no edit may be left out.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, Owner, Span};
use proof_manifest_dsl::tokens_of;

/// The declaration in `whole`, cut before and after each statement. What opens, parts or closes a block is a line too.
pub fn of(contract: &Contract, owner: Owner, whole: Span) -> Vec<String> {
    let mut spans = Vec::new();
    contract.visit_statements(owner, &mut |statement| spans.push(statement.span));
    let ensures = contract.body_of(owner).into_iter().flat_map(|body| &body.ensures);
    spans.extend(ensures.map(|check| contract[check.site].span));
    if spans.is_empty() && matches!(owner, Owner::Function(_)) {
        return vec![tokens_of(&contract.source, whole)];
    }
    let inside = whole.start..whole.end - usize::from(contract.source[..whole.end].ends_with('}'));
    let ends = spans.iter().flat_map(|span| [span.start, span.end]).filter(|offset| inside.contains(offset));
    let cuts = Vec::from_iter(BTreeSet::from_iter(ends.chain([inside.start, inside.end])));
    let lines =
        cuts.windows(2).map(|pair| tokens_of(&contract.source, Span { start: pair[0], end: pair[1] }));
    let opened = contract.duties.iter().filter(|duty| duty.after.map(Owner::Event) == Some(owner));
    let opened = opened.map(|duty| {
        format!("and the duty {} is due by {}", duty.heading.name, tokens_of(&contract.source, duty.deadline))
    });
    lines
        .map(|line| line.trim_end_matches(" {").to_owned())
        .filter(|line| !line.is_empty())
        .chain(opened)
        .collect()
}

/// All from the first line that differs to the last, since a statement means something else in another place. Where lines
/// come or go, one more at each end.
pub fn differing(lines: &[Vec<String>; 2]) -> [Vec<&str>; 2] {
    let [old, new] = lines.each_ref().map(|lines| lines.iter().map(String::as_str));
    let pairs = old.clone().zip(new.clone());
    let before = pairs.clone().take_while(|(old, new)| old == new).count();
    let from_the_end = old.clone().rev().zip(new.clone().rev()).take(pairs.len() - before);
    let after = from_the_end.take_while(|(old, new)| old == new).count();
    let more = usize::from(old.len() != new.len());
    [old, new]
        .map(|all| all.clone().take(all.len() - after + more).skip(before.saturating_sub(more)).collect())
}
