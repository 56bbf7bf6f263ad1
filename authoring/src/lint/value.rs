//! Value that may move further, or by other amounts, than the author meant.

use proof_manifest_dsl::contract::{Contract, EventId, JoinId, Owner, PlaceKind, StatementKind};
use proof_manifest_dsl::diagnostic::Diagnostic;

use super::codes;
use super::context::Context;

pub fn rounded_percentages(context: &Context) -> Vec<Diagnostic> {
    let warn = |span| {
        codes::ROUNDED_PERCENT
            .at(span, "this rounds a percentage to a whole number, so to 0%, 100%, 200% and so on")
            .help("give the step as a second argument, such as `0.01%` or `1%`")
    };
    context.usage.rounded_percentages.iter().copied().map(warn).collect()
}

fn moves_value(contract: &Contract, owner: Owner) -> bool {
    let mut moves = false;
    contract.visit_statements(owner, &mut |statement| {
        moves = moves
            || statement.written().any(|entry| contract[entry.place].holds_value())
            || matches!(statement.kind, StatementKind::Do { action, .. } if moves_value(contract, Owner::Action(action)));
    });
    moves
}

pub fn open_events(context: &Context) -> Vec<Diagnostic> {
    let contract = context.contract;
    let mut moves: Vec<bool> =
        (0..contract.events.len()).map(|index| moves_value(contract, Owner::Event(EventId(index)))).collect();
    for join in (0..contract.joins.len()).map(JoinId).filter(|join| moves_value(contract, Owner::Join(*join)))
    {
        contract[join].events.iter().for_each(|event| moves[event.0] = true);
    }
    let open = contract.events.iter().zip(moves).filter(|(event, moves)| *moves && !event.has_by);
    open.map(|(event, _)| {
        codes::OPEN_EVENT
            .at(
                event.heading.name_span,
                format!("`{}` moves value, and any party can send it", event.heading.name),
            )
            .help("name who may send it, after `by`")
    })
    .collect()
}

pub fn unbounded_accounts(context: &Context) -> Vec<Diagnostic> {
    let Some(exposure) = context.subject.oracle.map(|oracle| oracle.exposure()) else { return Vec::new() };
    let mut is_bounded = foldhash::HashMap::default();
    for each in &exposure {
        let [below, above] = is_bounded.entry(each.place.split('[').next()).or_insert([true; 2]);
        (*below, *above) = (*below && each.least.bound.is_some(), *above && each.most.bound.is_some());
    }
    let accounts = context.contract.places.iter().filter(|place| matches!(place.kind, PlaceKind::Account));
    let warnings = accounts.map(|account| &account.heading).filter_map(|account| {
        let how = match is_bounded.get(&Some(&*account.name)) {
            Some([true, true]) => return None,
            Some([true, false]) => "receive",
            Some([false, true]) => "pay",
            _ => "pay or receive",
        };
        let message = format!("no bound was found on what `{}` can {how}", account.name);
        let warning = codes::UNBOUNDED_ACCOUNT.at(account.name_span, message);
        Some(warning.help("pay from a pool, or guard the total; `manifest exposure` shows each bound"))
    });
    warnings.collect()
}
