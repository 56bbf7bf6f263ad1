//! Two events that differ only in name, as when a copy was never edited.

use foldhash::{HashMap, HashSet};
use proof_manifest_dsl::contract::{Body, Contract, Event, EventId};
use proof_manifest_dsl::diagnostic::Diagnostic;

use super::context::Context;
use super::preamble::{Pair, guard_of, preamble};
use super::{codes, guards};
use proof_manifest_diff::form::{Form, Forms};
use proof_manifest_diff::meaning::Normaliser;

/// An event is compared with so many earlier ones that have its effects.
const MOST_RIVALS: usize = 8;

/// What the event does and what it requires first, in normal form.
fn effects_and_guard(contract: &Contract, event: &Event, forms: &mut Forms) -> (Form, Form) {
    let (preamble, rest) = event.body.statements.split_at(preamble(event).len());
    let statements = preamble.iter().filter(|each| guard_of(each).is_none()).chain(rest).cloned().collect();
    let unguarded = Body { statements, ..Body::default() };
    let parameters = event.parameters.iter().enumerate();
    let parameters: Vec<Form> = parameters
        .map(|(position, each)| forms.other(format!("parameter {position} {:?}", each.ty), []))
        .collect();
    let signature = forms.other(format!("by {:?}", event.senders), parameters.clone());
    let mut reader = Normaliser::new(contract, forms, &event.body.locals, parameters);
    let effects = reader.body(&unguarded);
    let guards = preamble.iter().filter_map(guard_of).map(|guard| reader.expression(guard)).collect();
    (forms.other("event", [signature, effects]), forms.and(guards))
}

pub fn events(context: &Context) -> Vec<Diagnostic> {
    let (contract, mut forms) = (context.contract, Forms::default());
    // A join tells its events apart, and an event without effects is a notice, whose name is its content.
    let joined: HashSet<EventId> =
        contract.joins.iter().flat_map(|join| join.events.iter().copied()).collect();
    let events = contract.events.iter().enumerate().filter(|(index, event)| {
        !joined.contains(&EventId(*index)) && preamble(event).len() < event.body.statements.len()
    });
    let mut by_effects: HashMap<Form, Vec<(&Event, Form)>> = HashMap::default();
    let (mut twins, mut undecided) = (Vec::new(), Vec::new());
    for (_, event) in events {
        let (effects, guard) = effects_and_guard(contract, event, &mut forms);
        let rivals = by_effects.entry(effects).or_default();
        if let Some((twin, _)) =
            rivals.iter().find(|(_, other)| forms.entails(guard, *other) && forms.entails(*other, guard))
        {
            twins.push([*twin, event]);
            continue;
        }
        undecided.extend(rivals.iter().map(|(rival, _)| [*rival, event]));
        if rivals.len() < MOST_RIVALS {
            rivals.push((event, guard));
        }
    }
    twins.extend(guards::equivalent(context, undecided));
    twins.dedup_by_key(|[_, later]| later.heading.span);
    let warn = |pair: Pair| {
        let [first, second] = pair.map(|event| &event.heading);
        codes::TWIN_EVENTS
            .at(second.name_span, format!("`{}` does exactly what `{}` does", second.name, first.name))
            .label(first.name_span, "the same parameters, senders and effects, and an equivalent guard")
            .help("if it began as a copy, change what should differ; otherwise remove one of them")
    };
    twins.into_iter().map(warn).collect()
}
