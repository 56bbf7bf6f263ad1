//! What another body of a step or an action means for the parties.

use std::collections::BTreeSet;

use crate::catalogue::Conduct;
use crate::change::ChangeKind::{self, Regression};
use crate::form::Forms;
use crate::ids::name_in;
use crate::routes::Route;
use proof_manifest_dsl::text::listed;

/// Each way in which they differ, in words that follow the declaration's title. `None` is a version without it.
/// `agreed` has the ids of the state that a party may rely on.
pub fn differences(
    old: Option<&Conduct>,
    new: &Conduct,
    agreed: &BTreeSet<String>,
    forms: &Forms,
) -> Vec<(ChangeKind, String)> {
    let mut found = Vec::new();
    let had = |route: &Route| old.is_some_and(|old| old.routes.contains(route));
    let routes = Vec::from_iter(new.routes.iter().filter(|route| !had(route)));
    if !routes.is_empty() {
        let shown = routes.iter().map(|route| {
            let is_reversed = had(&Route { from: route.to.clone(), to: route.from.clone() });
            format!("{route}{}", if is_reversed { ", the other way round" } else { "" })
        });
        found.push((Regression, format!("moves value between other places: {}", listed(shown))));
    } else if old.is_some_and(|old| old.payments != new.payments) {
        found.push((Regression, "changes how much is paid, to whom or when".into()));
    }
    let written = new
        .writes
        .iter()
        .filter(|id| old.is_none_or(|old| !old.writes.contains(*id)))
        .filter(|id| agreed.contains(*id));
    let written = listed(written.map(|id| name_in(id)));
    if !written.is_empty() {
        found.push((Regression, format!("now writes {written}")));
    }
    let Some(old) = old else { return found };
    let hides_its_effect = found.is_empty() && old.effect != new.effect;

    let only_in =
        |one: &BTreeSet<String>, other| Some(listed(one.difference(other))).filter(|all| !all.is_empty());
    found.extend(
        only_in(&new.senders, &old.senders).map(|all| (Regression, format!("can now also be sent by {all}"))),
    );
    found.extend(
        only_in(&old.senders, &new.senders)
            .map(|all| (Regression, format!("can no longer be sent by {all}"))),
    );
    found.extend(
        (old.inputs != new.inputs).then(|| (Regression, "takes other arguments, or other ranges".into())),
    );
    match (forms.entails(new.guard, old.guard), forms.entails(old.guard, new.guard)) {
        (true, true) => {}
        (true, false) => found.push((Regression, "has a tighter guard".into())),
        (false, true) => found.push((Regression, "has a looser guard".into())),
        (false, false) => found.push((Regression, "has another guard".into())),
    }
    // Alone, such a change needs no words of its own. Beside another, it would pass for that one.
    if hides_its_effect && !found.is_empty() {
        found.push((Regression, "does something else".into()));
    }
    found
}
