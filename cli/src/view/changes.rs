//! A diff as text, and as Markdown for a review comment.

use anstyle::{AnsiColor, Style};
use proof_manifest::text::counted;
use proof_manifest::{Change, ChangeKind, Diff};

use crate::terminal::{BAD, DOUBTFUL, GOOD, STRONG, printable, styled};

pub const NO_CHANGE: &str = "no change in meaning or prose";

/// Each kind that occurs, the worst first, with its count in words.
pub fn groups(diff: &Diff) -> impl Iterator<Item = (String, &[Change])> {
    diff.changes().chunk_by(|one, next| one.kind == next.kind).map(|group| {
        let noun = match group[0].kind {
            ChangeKind::Regression => "regression",
            ChangeKind::Change => "change",
            ChangeKind::Improvement => "improvement",
        };
        (counted(group.len(), noun), group)
    })
}

fn sides(change: &Change) -> impl Iterator<Item = (&'static str, &str)> {
    let sides = [("before", &change.before), ("after", &change.after)].into_iter();
    sides.flat_map(|(side, text)| text.iter().flat_map(|text| text.lines()).map(move |line| (side, line)))
}

pub fn text(diff: &Diff) -> String {
    let groups = groups(diff).map(|(title, group)| {
        let style = match group[0].kind {
            ChangeKind::Regression => BAD,
            ChangeKind::Change => DOUBTFUL,
            ChangeKind::Improvement => GOOD,
        };
        let mut text = styled(style, title) + "\n";
        for change in group {
            text += &format!("  {}: {}\n", styled(STRONG, &change.id), printable(&change.summary));
            text.extend(sides(change).map(|(side, line)| format!("    {side:<6}  {}\n", printable(line))));
        }
        text
    });
    if diff.changes().is_empty() { format!("{NO_CHANGE}\n") } else { groups.collect::<Vec<_>>().join("\n") }
}

pub fn with_source(diff: &Diff, exposure: &[String]) -> String {
    let (mut text, lines) = (text(diff), diff.source_diff());
    if !exposure.is_empty() {
        text += &format!("\n{}\n", styled(STRONG, "exposure"));
        text.extend(exposure.iter().map(|sentence| format!("  {}\n", printable(sentence))));
    }
    if !lines.is_empty() && !diff.changes().is_empty() {
        text += &format!("\n{}\n", styled(STRONG, "source"));
        for line in lines.lines() {
            let style = match line.as_bytes().first() {
                Some(b'-') => AnsiColor::Red.on_default(),
                Some(b'+') => AnsiColor::Green.on_default(),
                _ => Style::new(),
            };
            text += &(styled(style, line.replace('\t', "  ")) + "\n");
        }
    }
    text
}

/// Backticks that nothing in `text` can close.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|each| each != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

pub fn markdown(diff: &Diff, exposure: &[String]) -> String {
    let code = |text: &str| format!("{0} {1} {0}", fence(text, 1), printable(text));
    let mut text = String::new();
    if diff.changes().is_empty() {
        text += if exposure.is_empty() {
            "No change in meaning or prose.\n"
        } else {
            "No change in meaning or prose.\n\n"
        };
    }
    for (title, group) in groups(diff) {
        text += &format!("### {title}\n\n");
        for change in group {
            // A summary holds only names, of whose characters Markdown knows one.
            text += &format!("- `{}`: {}\n", change.id, change.summary.replace('_', "\\_"));
            text.extend(sides(change).map(|(side, line)| format!("  - {side}: {}\n", code(line))));
        }
        text.push('\n');
    }
    if !exposure.is_empty() {
        let items: String =
            exposure.iter().map(|sentence| format!("- {}\n", sentence.replace('_', "\\_"))).collect();
        text += &format!("### Exposure\n\n{items}\n");
    }
    let lines = diff.source_diff();
    if !lines.is_empty() && !diff.changes().is_empty() {
        text += &format!("### Source\n\n{0}diff\n{lines}{0}\n", fence(&lines, 3));
    }
    text
}
