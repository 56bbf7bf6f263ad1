//! What keeps each side of a pair to its own meaning: its term, and its refusals.

use super::checker::Checker;
use super::term::Term as Value;
use crate::contract::*;
use crate::diagnostic::codes;
use crate::reach::Reaches;
use crate::walk::Stored;

impl Checker<'_> {
    /// No timed step of a side takes effect outside that side's term.
    pub(super) fn confine_timers(&mut self) {
        let traits =
            self.file.declarations.iter().filter_map(|each| Some((each.span, each.traits.as_ref()?.term?)));
        let term_of = foldhash::HashMap::from_iter(traits);
        for Timer { heading, due, work } in &mut self.contract.timers {
            let Some(term) = term_of.get(&heading.span) else { continue };
            match (due, work) {
                (Due::Every { until, .. }, _) => *until = until.iter().copied().chain(term.last).min(),
                (Due::OnVariable(_) | Due::ForEachId(_), TimedWork::Schedule(body)) => {
                    let now = Value::of(ExprKind::Now);
                    let has_not_ended = term.last.map_or(true.into(), |last| now.at_most(last));
                    let is_running = now.at_least(term.first + 1).and(has_not_ended);
                    for check in &mut body.ensures {
                        let span = check.condition.span;
                        check.condition = is_running.clone().implies(Value(check.condition.clone())).at(span);
                    }
                    let statements = std::mem::take(&mut body.statements);
                    body.statements =
                        vec![Statement::only_if(is_running.at(heading.span), statements, heading.span)];
                }
                _ => {}
            }
        }
    }

    /// A refusal of a linked event would undo the step that brings it about, and so hide the gap between the sides.
    pub(super) fn refuse_enforced_links(&mut self) {
        let contract = &self.contract;
        let is_stand_in = |each: &&crate::syntax::tree::Declaration| {
            each.traits.as_ref().is_some_and(|traits| traits.is_stand_in)
        };
        let stand_ins = foldhash::HashSet::from_iter(
            self.file.declarations.iter().filter(is_stand_in).map(|each| each.span),
        );
        if stand_ins.is_empty() {
            return;
        }
        let mut guarded = foldhash::HashMap::default();
        for promise in contract.promises.iter().filter(|promise| promise.enforced) {
            guarded.extend(
                contract.reads_of(&promise.condition).into_iter().map(|read| (read, &promise.heading)),
            );
        }
        for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
            if let PlaceKind::Pool { enforced: true, .. } | PlaceKind::Bucket { enforced: true, .. } =
                place.kind
            {
                guarded.insert(Stored::Place(id), &place.heading);
            }
        }
        let (mut reaches, mut errors) = (Reaches::new(contract), Vec::new());
        for (id, action) in (0..)
            .map(ActionId)
            .zip(&contract.actions)
            .filter(|(_, each)| stand_ins.contains(&each.heading.span))
        {
            if let Some(guard) =
                reaches.of(Owner::Action(id)).writes.iter().find_map(|written| guarded.get(written))
            {
                let message = format!(
                    "a link cannot bring about an event that the enforced `{}` may refuse",
                    guard.name
                );
                errors.push(
                    codes::BAD_LINK
                        .at(action.heading.name_span, message)
                        .label(guard.span, "enforced here")
                        .help("guard the event with `require`"),
                );
            }
        }
        errors.into_iter().for_each(|error| self.report(error));
    }
}
