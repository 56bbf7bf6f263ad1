//! Code that may pass the interpreter's limits on numbers, work and timed steps. No log runs beyond that point, so such
//! code can stop a payment though it writes nothing and means nothing.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Collection, Contract, Domain, Due, ExprKind, Owner, Timer};
use proof_manifest_dsl::interpret::{MOST_STEP_WORK, MOST_TIMED_STEPS};
use proof_manifest_dsl::{show, tokens_of};

use crate::change::{ChangeKind, Changes};
use crate::cost::{Cost, costs};
use crate::ids::{owner_id, timer_ids};
use crate::influence::is_step;

/// Taken for how many ids of a kind there are.
const USUAL_IDS: u64 = 5_000;
/// Before the write and after it, and as much again for what the estimate misses.
const TERMS_FOR_EACH_WRITE: u64 = 4;

const DAYS_IN_A_YEAR: Day = 366;
/// The longest that a log is taken to go without a line.
const LONGEST_SILENCE: Day = 30 * DAYS_IN_A_YEAR;

pub fn compare(old: &Contract, new: &Contract, changes: &mut Changes) {
    compare_steps(old, new, changes);
    compare_turns(old, new, changes);
}

/// All timed steps between two lines count toward one limit, those that do nothing too.
fn compare_turns(old: &Contract, new: &Contract, changes: &mut Changes) {
    let term = new.term.and_then(|term| Some(term.last? - term.first));
    let days = term.map_or(LONGEST_SILENCE, |days| days.min(LONGEST_SILENCE));
    let judged_days = if new.promises.iter().any(|promise| promise.reads_now) { days } else { 0 };
    let all: u64 = new.timers.iter().map(|timer| turns(timer, days)).sum();
    if judged_days.unsigned_abs() + all <= MOST_TIMED_STEPS {
        return;
    }
    let [before, after] = [old, new].map(|contract| BTreeSet::from_iter(timer_ids(contract)));
    for id in after.difference(&before) {
        changes
            .make_a_regression(id, "its turns count toward the limit on timed steps, where every run stops");
    }
}

/// The most that it takes in so many days.
fn turns(timer: &Timer, days: Day) -> u64 {
    match timer.due {
        // Any party can make more ids, and no line can come between the turns of one day.
        Due::ForEachId(_) => MOST_TIMED_STEPS + 1,
        Due::OnVariable(_) => days.unsigned_abs(),
        _ => timer.due_day(0).map_or(0, |first| timer.turns_until(first + days)),
    }
}

fn compare_steps(old: &Contract, new: &Contract, changes: &mut Changes) {
    let estimates = |contract: &Contract, ids| {
        let is_judged = |owner: &Owner| is_step(owner) || matches!(owner, Owner::Promise(_));
        let owners = contract.owners().filter(|owner| is_judged(owner) || sums_over_ids(contract, *owner));
        BTreeMap::from_iter(
            costs(contract, owners, ids).into_iter().map(|cost| (owner_id(contract, cost.owner), cost)),
        )
    };
    // The term of a sum over ids is worked out again at each write, even in a function that nothing calls. The busiest
    // step bounds how many writes there are.
    let (for_one_id, now_for_one_id) = (estimates(old, 1), estimates(new, 1));
    let ids = for_one_id
        .values()
        .fold(USUAL_IDS, |most, cost| most.max(cost.writes.saturating_mul(TERMS_FOR_EACH_WRITE)));
    let (before, after) = (estimates(old, ids), estimates(new, ids));
    let all_work = after.values().fold(0, |sum, cost| cost.operations.saturating_add(sum));
    let yearly = |contract: &Contract, Cost { owner, operations, .. }: &Cost| {
        let Owner::Schedule(timer) = *owner else { return 0 };
        operations.saturating_mul(turns(&contract[timer], DAYS_IN_A_YEAR).min(DAYS_IN_A_YEAR.unsigned_abs()))
    };
    let timed_work = after.values().fold(0, |sum, each| yearly(new, each).saturating_add(sum));
    for (id, estimate @ Cost { owner, excess, operations, .. }) in &after {
        if timed_work > MOST_STEP_WORK
            && yearly(new, estimate) > before.get(id).map_or(0, |was| yearly(old, was))
        {
            changes.make_a_regression(id, "its turns may make each run of a log slow");
        }
        let (old_excess, old_operations) = before.get(id).map_or((0, 0), |old| (old.excess, old.operations));
        let each_id = |contract, estimates: &BTreeMap<String, Cost>| {
            estimates
                .get(id)
                .filter(|cost| visits_every_id(contract, cost.owner))
                .map_or(0, |cost| cost.operations)
        };
        let (was, is) = (each_id(old, &for_one_id), each_id(new, &now_for_one_id));
        let danger = match () {
            _ if *excess > old_excess => "compute a number".into(),
            _ if is > was => format!(
                "be judged again for every id, and with some {} of them take a step",
                show::count(MOST_STEP_WORK / is)
            ),
            _ if *operations > old_operations && all_work > MOST_STEP_WORK => {
                "take the work of a step".into()
            }
            _ => continue,
        };
        let heading = new.heading_of(*owner);
        let sentence = format!("{} may {danger} past the limit, where every run stops", heading.name);
        changes.note(
            id,
            ChangeKind::Regression,
            sentence,
            [None, Some(tokens_of(&new.source, heading.span))],
        );
    }
}

fn sums_over_ids(contract: &Contract, owner: Owner) -> bool {
    let mut does = false;
    contract.visit_expressions(owner, &mut |each| {
        does |= matches!(&each.kind, ExprKind::Aggregate(sum) if matches!(sum.over, Collection::Ids(_)));
    });
    does
}

/// Whether it is a promise about each id that also reads what is no id's own. Any party can make more ids.
fn visits_every_id(contract: &Contract, owner: Owner) -> bool {
    let Owner::Promise(promise) = owner else { return false };
    let ExprKind::Aggregate(whole) = &contract[promise].condition.kind else { return false };
    let Collection::Ids(kind) = whole.over else { return false };
    let (own, mut is_shared) = (Some(Domain::Id(kind)), false);
    for part in [&whole.body].into_iter().chain(&whole.filter) {
        contract.visit_through_calls(part, &mut |part| {
            is_shared |= match &part.kind {
                ExprKind::Read(entry) | ExprKind::Inflow(entry) | ExprKind::Outflow(entry) => {
                    contract[entry.place].key != own
                }
                ExprKind::Member { register, .. } => Some(contract[*register].members) != own,
                ExprKind::Aggregate(inner) => matches!(inner.over, Collection::Ids(_)),
                kind => matches!(kind, ExprKind::Now | ExprKind::CountRegister(_)),
            }
        });
    }
    is_shared
}
