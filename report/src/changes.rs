//! A diff as text, and as Markdown for a review comment.

use anstyle::{AnsiColor, Style};
use proof_manifest::{Change, ChangeKind, Diff};
use proof_manifest_dsl::text::counted;

use crate::exposure::{Shift, party_shifts, shifts};
use crate::style::{BAD, DOUBTFUL, GOOD, STRONG, styled};
use proof_manifest_dsl::text::printable;

/// What is known of the two files, beyond their diff.
#[derive(Default)]
pub struct Remarks {
    /// Why the new version is no amendment of the old one.
    pub stray: Option<String>,
    /// How the bounds move from one version's own start to the other's, where no changed term moves them.
    pub elapsed: Vec<Shift>,
}

/// What a reader who reads one line must know.
pub fn headline(diff: &Diff) -> String {
    let terms = match diff.changed_terms() {
        0 => "no change in meaning or prose".into(),
        count => counted(count, "changed term"),
    };
    let regressions = Some(diff.regressions().count()).filter(|count| *count > 0);
    let regressions = regressions.map(|count| counted(count, "regression"));
    let exposure = diff.leaves_exposure_open().then(|| "exposure was not compared, and may be worse".into());
    regressions.into_iter().chain([terms]).chain(exposure).collect::<Vec<_>>().join("; ")
}

pub fn has_finding(diff: &Diff) -> bool {
    diff.regressions().next().is_some() || diff.leaves_exposure_open()
}

fn exposure_sentences(diff: &Diff, remarks: &Remarks) -> Vec<String> {
    let moved = diff.exposures().into_iter().flat_map(|[before, after]| shifts(before, after));
    let elapsed =
        remarks.elapsed.iter().map(|shift| format!("by the opening alone, {}", shift.sentence('_')));
    let parties = diff.party_exposures().into_iter().flat_map(|both| party_shifts(&both, '_'));
    parties.chain(moved.map(|shift| shift.sentence('_'))).chain(elapsed).collect()
}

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
    let style = match diff.changes() {
        _ if has_finding(diff) => BAD,
        [] => Style::new(),
        _ => DOUBTFUL,
    };
    [styled(style, headline(diff)) + "\n"].into_iter().chain(groups).collect::<Vec<_>>().join("\n")
}

pub fn with_source(diff: &Diff, remarks: &Remarks) -> String {
    let stray = remarks.stray.as_ref().map(|cause| styled(BAD, cause) + "\n\n").unwrap_or_default();
    let (mut text, lines, exposure) =
        (stray + &text(diff), diff.source_diff(), exposure_sentences(diff, remarks));
    if !exposure.is_empty() {
        text += &format!("\n{}\n", styled(STRONG, "exposure"));
        text.extend(exposure.iter().map(|sentence| format!("  {}\n", printable(sentence))));
    }
    if !lines.is_empty() {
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

/// Users' text stands only in code, where Markdown makes no link, mention or emoji of it.
pub fn markdown(diff: &Diff, remarks: &Remarks) -> String {
    let code = |text: &str| format!("{0} {1} {0}", fence(text, 1), printable(text));
    let sentence = |text: &str| {
        let words = text.split(' ').map(|word| {
            let name = word.trim_end_matches([',', ';', ':', ')']);
            let bare = name.trim_start_matches('(');
            let is_word = bare.bytes().all(|byte| byte.is_ascii_alphabetic());
            // Some sites link what looks like a commit.
            let is_hash = bare.len() >= 7 && bare.bytes().all(|byte| byte.is_ascii_hexdigit());
            let is_inert = (is_word || bare.bytes().all(|byte| byte.is_ascii_digit())) && !is_hash;
            if is_inert { word.to_owned() } else { code(name) + &word[name.len()..] }
        });
        words.collect::<Vec<_>>().join(" ")
    };
    let exposure = exposure_sentences(diff, remarks);
    let mut text: String = remarks
        .stray
        .as_deref()
        .into_iter()
        .chain([&*headline(diff)])
        .map(|line| format!("**{}**\n\n", sentence(line)))
        .collect();
    for (title, group) in groups(diff) {
        text += &format!("### {title}\n\n");
        for change in group {
            text += &format!("- `{}`: {}\n", change.id, sentence(&change.summary));
            text.extend(sides(change).map(|(side, line)| format!("  - {side}: {}\n", code(line))));
        }
        text.push('\n');
    }
    if !exposure.is_empty() {
        let items: String = exposure.iter().map(|each| format!("- {}\n", sentence(each))).collect();
        text += &format!("### Exposure\n\n{items}\n");
    }
    let lines = diff.source_diff();
    if !lines.is_empty() {
        text += &format!("### Source\n\n{0}diff\n{lines}{0}\n", fence(&lines, 3));
    }
    text
}
