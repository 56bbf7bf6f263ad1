//! Runs that begin alike are replayed once.

use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::trace::{Line, Trace};

/// A run is held against so many longer ones.
const MOST_COMPARED: usize = 8;

/// A longer run may use up the budget, and must not take others with it.
const MOST_SHARED_EVENTS: u64 = 100_000;

/// Each run with the goals whose own runs are a beginning of it. The cheapest come first, since all share one budget.
pub fn shared(mut runs: Vec<(Goal, Trace)>) -> Vec<(Vec<Goal>, Trace)> {
    runs.sort_by_cached_key(|(_, run)| std::cmp::Reverse(events(run)));
    let (mut groups, mut too_long) = (Vec::<(Vec<Goal>, Trace)>::new(), 0);
    for (goal, run) in runs {
        let is_too_long = events(&run) > MOST_SHARED_EVENTS;
        match groups
            .iter_mut()
            .skip(too_long)
            .take(MOST_COMPARED)
            .find(|(_, longer)| longer.starts_with(&run))
        {
            Some((goals, _)) => goals.push(goal),
            None => groups.push((vec![goal], run)),
        }
        too_long += usize::from(is_too_long);
    }
    groups.reverse();
    groups
}

fn events(run: &[Line]) -> u64 {
    run.iter().map(|line| line.call.as_ref().map_or(1, |call| call.repeat)).sum()
}
