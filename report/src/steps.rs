//! A run on a terminal: each step, who sent it, and what it moved or why it was refused.

use crate::story::Happening;
use proof_manifest::Replay;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::show;
use proof_manifest_dsl::text::{counted, listed};

use crate::style::{BAD, DOUBTFUL, GOOD, STRONG, styled};
use proof_manifest_dsl::text::printable;

/// A longer counterexample is shown by its two ends.
const ENDS_SHOWN: usize = 6;
const LINES_NAMED: usize = 20;

/// `7`, or among several files `march.csv:7`.
pub fn line_among(files: &[String], file: usize, line: u64) -> String {
    files
        .get(file)
        .filter(|_| files.len() > 1)
        .map_or(line.to_string(), |name| format!("{}:{line}", printable(name)))
}

fn heading(step: &Happening, files: &[String]) -> String {
    let line = if step.line == 0 { String::new() } else { line_among(files, step.file, step.line) };
    let date = step.date.map(|day| format!("{}  ", show::date(day))).unwrap_or_default();
    let sender = step.sender.as_ref().map(|sender| format!(" by {sender}")).unwrap_or_default();
    let times = if step.times > 1 { format!(", {}", counted(step.times, "time")) } else { String::new() };
    format!("{line:>4}  {date}{}{}\n", styled(STRONG, &step.what), printable(&(sender + &times)))
}

/// `files` are the names of the log's files.
pub fn happening(contract: &Contract, step: &Happening, files: &[String]) -> String {
    let mut text = heading(step, files);
    let changes: Vec<[String; 3]> = step.changes.iter().map(|delta| delta.shown(contract)).collect();
    let width = changes.iter().map(|[name, ..]| name.chars().count()).max().unwrap_or(0).min(40);
    let moved = changes.iter().map(|[name, before, after]| format!("{name:<width$}  {before} -> {after}"));
    text.extend(
        moved.chain(step.appended.iter().cloned()).map(|line| format!("        {}\n", printable(&line))),
    );
    text.extend(
        step.refusal
            .iter()
            .map(|why| format!("        {}: {}\n", styled(DOUBTFUL, "refused"), printable(why))),
    );
    text.extend(
        step.broken
            .iter()
            .map(|breach| format!("        {}: {}\n", styled(BAD, "violation"), printable(&breach.detail))),
    );
    text
}

fn with_repetitions_joined(steps: &[Happening]) -> Vec<Happening> {
    let runs =
        steps.chunk_by(|one, next| (one.line, one.date, &one.what) == (next.line, next.date, &next.what));
    runs.map(|run| Happening { times: run.iter().map(|step| step.times).sum(), ..run[0].clone() }).collect()
}

/// A counterexample: its steps, and what the last of them changed.
pub fn run(contract: &Contract, steps: &[Happening]) -> String {
    let Some((last, earlier)) = steps.split_last().filter(|(last, _)| last.line > 0) else {
        return String::new();
    };
    let (mut text, earlier) = ("the shortest run found:\n".to_owned(), with_repetitions_joined(earlier));
    for (position, step) in earlier.iter().enumerate() {
        match earlier.len().saturating_sub(2 * ENDS_SHOWN) {
            hidden @ 2.. if position == ENDS_SHOWN => {
                text += &format!("      … {} …\n", counted(hidden, "more step"))
            }
            2.. if (ENDS_SHOWN..earlier.len() - ENDS_SHOWN).contains(&position) => {}
            _ => text += &heading(step, &[]),
        }
    }
    text + &happening(contract, &Happening { broken: Vec::new(), ..last.clone() }, &[])
}

pub fn ending(replay: &Replay, files: &[String]) -> String {
    let balances: Vec<(_, String)> = replay
        .state
        .iter()
        .map(|(name, balance)| (printable(name), show::with_thousands(balance, '_')))
        .collect();
    let name_width = balances.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(60);
    let width = balances.iter().map(|(_, balance)| balance.len()).max().unwrap_or(0).min(60);
    let mut text = format!("\n{}\n", styled(STRONG, "balances"));
    text.extend(balances.iter().map(|(name, balance)| format!("  {name:<name_width$}  {balance:>width$}\n")));
    text + "\n" + &outcome(replay, files)
}

/// What became of the lines.
pub fn outcome(replay: &Replay, files: &[String]) -> String {
    let violations = match replay.violations.len() {
        0 => styled(GOOD, "no violation"),
        count => styled(BAD, counted(count, "violation")),
    };
    let mut text = format!(
        "{}, {} refused, {violations}\n",
        counted(replay.lines, "line"),
        show::count(replay.refused.len())
    );
    text.extend(replay.violations.iter().map(|each| {
        format!("  line {}: {}\n", line_among(files, each.file, each.line), printable(&each.id))
    }));
    text.extend(
        surprises(replay, files)
            .iter()
            .map(|sentence| format!("{}: {sentence}\n", styled(BAD, "unexpected"))),
    );
    text.extend(remarks(replay).into_iter().map(|remark| remark + "\n"));
    text
}

/// What is known of the log itself.
pub fn remarks(replay: &Replay) -> Vec<String> {
    let unfinished =
        replay.unfinished_line.map(|line| format!("line {line} was never finished, and is left out"));
    let hash = replay.last_hash.as_ref().map(|hash| format!("its last hash is {hash}"));
    let by_state = replay.openings.contains(&false).then(|| {
        "it comes to the state of each opening, but not always by the lines whose SHA-256 that states".into()
    });
    by_state.into_iter().chain(unfinished).chain(hash).collect()
}

/// Where the contract and the log disagree on what is refused.
pub fn surprises(replay: &Replay, files: &[String]) -> Vec<String> {
    let kinds = [
        (
            &replay.unexpectedly_refused,
            &replay.files.unexpectedly_refused,
            "refused, and the log does not mark that with `refused`",
        ),
        (
            &replay.unexpectedly_accepted,
            &replay.files.unexpectedly_accepted,
            "not refused, though the log marks that with `refused`",
        ),
    ];
    let sentences =
        kinds.into_iter().filter(|(lines, ..)| !lines.is_empty()).map(|(lines, of_files, what)| {
            let named = lines
                .iter()
                .zip(of_files)
                .take(LINES_NAMED)
                .map(|(line, file)| line_among(files, *file, *line));
            let more = (lines.len() > LINES_NAMED)
                .then(|| format!("{} more", show::count(lines.len() - LINES_NAMED)));
            let (noun, verb) = if lines.len() == 1 { ("line", "was") } else { ("lines", "were") };
            format!("{noun} {} {verb} {what}", listed(named.chain(more)))
        });
    sentences.collect()
}
