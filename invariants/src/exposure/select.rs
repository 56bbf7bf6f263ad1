//! The few short runs that show every record. Each reader replays them, so their cost has a limit.

use std::collections::BTreeSet;

use proof_manifest_dsl::trace::{Line, Trace, append};
use proof_manifest_kernel::Int;

use super::attempt::{Attempt, Course};
use super::climb::Climber;

/// What reading and replaying all the runs may cost, and what reading one line does.
const MOST_WORK: u64 = 250_000;
const WORK_OF_READING: u64 = 100;
/// Of a run that does not get half way to a bound. A long one would show little more than a short one.
const MOST_LINES_WHEN_FAR: usize = 100;

pub fn runs(course: &Course, climber: &Climber, bounds: &[Option<Int>], mut work: u64) -> Vec<Trace> {
    let records = &climber.records;
    let (mut shown, mut runs) = (course.first.clone(), Vec::new());
    let mut aims = Vec::from_iter(0..records.len());
    // A long run often shows other records on its way.
    aims.sort_by_key(|aim| std::cmp::Reverse(records[*aim].run().len()));
    for aim in aims {
        if shown[aim] >= records[aim].height {
            continue;
        }
        let mut run = records[aim].run().to_vec();
        let is_far =
            bounds[aim].as_ref().is_none_or(|bound| &records[aim].height * 2u8 < bound + &course.first[aim]);
        if is_far && run.len() > MOST_LINES_WHEN_FAR {
            run = shortened(course, aim, run, &mut work);
            run.truncate(MOST_LINES_WHEN_FAR);
        }
        let mut attempt = replayed(course, &shortened(course, aim, run, &mut work));
        let Some((_, length)) = attempt.peaks.get(&aim).filter(|(height, _)| *height > shown[aim]).cloned()
        else {
            continue;
        };
        // A peak counts only where its line stays a line of its own.
        let peaks =
            attempt.peaks.drain().filter(|(other, (height, at))| *at <= length && *height > shown[*other]);
        let peaks = Vec::from_iter(peaks);
        let stops: BTreeSet<usize> = peaks.iter().map(|(_, (_, at))| *at).collect();
        peaks.into_iter().for_each(|(other, (height, _))| shown[other] = height);
        let (lines, work) = (attempt.lines[..length].to_vec(), attempt.work());
        let work = work + WORK_OF_READING * merged(&lines, &stops).len() as u64;
        runs.push((lines, stops, work));
    }
    let most = most_for_each(Vec::from_iter(runs.iter().map(|(_, _, work)| *work)));
    let cut = runs.iter().map(|(lines, stops, work)| {
        let length = (lines.len() as u64 * most.min(*work)).div_ceil(*work);
        merged(&lines[..length as usize], stops)
    });
    cut.chain(climber.breach.as_ref().map(|run| merged(run, &BTreeSet::new()))).collect()
}

fn replayed<'c>(course: &'c Course, run: &[Line]) -> Attempt<'c> {
    let mut attempt = course.attempt(u64::MAX);
    run.iter().for_each(|line| _ = attempt.send(line.clone()));
    attempt
}

/// Leaves out each event that the aim can do without, and then the waits.
fn shortened(course: &Course, aim: usize, mut run: Trace, work: &mut u64) -> Trace {
    let mut peak = |run: &[Line]| {
        let mut attempt = (*work > 0).then(|| replayed(course, run))?;
        *work = work.saturating_sub(attempt.work());
        let (height, length) = attempt.peaks.remove(&aim)?;
        attempt.lines.truncate(length);
        Some((height, attempt.lines))
    };
    let event_of = |line: &Line| line.call.as_ref().map(|call| call.event);
    let Some((mut height, _)) = peak(&run) else { return run };
    let is_direct =
        |line: &&Line| event_of(line).is_none_or(|event| course.writers[aim].binary_search(&event).is_ok());
    if let Some(better) = peak(&Vec::from_iter(run.iter().filter(is_direct).cloned()))
        .filter(|(other, lines)| *other >= height && lines.len() <= run.len())
    {
        (height, run) = better;
    }
    let events: BTreeSet<_> = run.iter().filter_map(event_of).collect();
    let today = course.today();
    for event in events.into_iter().map(Some).chain([None]) {
        let kept = run.iter().filter(|line| event_of(line) != event).cloned();
        let kept = Vec::from_iter(kept.map(|line| Line { date: event.map_or(today, |_| line.date), ..line }));
        if let Some(better) =
            peak(&kept).filter(|(other, lines)| *other >= height && lines.len() <= run.len())
        {
            (height, run) = better;
        }
    }
    run
}

/// Joins the lines that mean the same as one, but not across a stop.
fn merged(run: &[Line], stops: &BTreeSet<usize>) -> Trace {
    let mut merged = Trace::new();
    for (before, line) in run.iter().cloned().enumerate() {
        if stops.contains(&before) { merged.push(line) } else { append(&mut merged, line) }
    }
    merged
}

/// The cost to which the dearest runs are cut, so that all keep to the limit.
fn most_for_each(mut costs: Vec<u64>) -> u64 {
    costs.sort_unstable();
    let mut left = MOST_WORK;
    for (rank, cost) in costs.iter().enumerate() {
        let share = left / (costs.len() - rank) as u64;
        if *cost > share {
            return share.max(1);
        }
        left -= cost;
    }
    MOST_WORK
}
