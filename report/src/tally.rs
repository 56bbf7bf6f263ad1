//! One table for many files.

use proof_manifest::{Options, Report, Verdict};
use proof_manifest_dsl::show::count;
use proof_manifest_dsl::text::{counted, printable};

use crate::checked::Checked;
use crate::style::{BAD, DOUBTFUL, GOOD, styled};
use crate::verified::Verified;

/// What became of one file, or one chain.
pub struct Row {
    name: String,
    passes: bool,
    /// It could not be read, so nothing is known of it.
    is_unread: bool,
    worst: Option<Verdict>,
    /// How many obligations are PROVEN, of how many.
    counts: [usize; 2],
    remark: String,
}

impl Row {
    pub fn unread(name: impl ToString) -> Self {
        Self { is_unread: true, ..Self::of(name.to_string(), false, []) }
    }

    fn of<'r>(name: String, passes: bool, reports: impl IntoIterator<Item = &'r Report>) -> Self {
        let verdicts =
            Vec::from_iter(reports.into_iter().flat_map(Report::obligations).map(|each| each.verdict));
        let counts = [verdicts.iter().filter(|verdict| **verdict == Verdict::Proven).count(), verdicts.len()];
        Self {
            name,
            passes,
            is_unread: false,
            worst: verdicts.into_iter().max(),
            counts,
            remark: String::new(),
        }
    }

    pub fn of_checked(checked: &Checked, options: &Options) -> Self {
        Self::of(checked.full_name(), !checked.is_blocked(options), &checked.report)
    }

    /// `name` is for a manifest whose proofs did not check.
    pub fn of_verified(verified: &Verified, name: impl ToString) -> Self {
        let name = verified.links.last().map_or_else(|| name.to_string(), |latest| latest.name.clone());
        let row =
            Self::of(name, verified.passes(), verified.links.last().map(|latest| latest.sealed.report()));
        Self { remark: verified.in_brief(), ..row }
    }
}

/// What fails comes last, where it is seen.
pub fn table(mut rows: Vec<Row>) -> String {
    rows.sort_by_key(|row| (!row.passes, row.is_unread));
    let mut text = format!("\n{:<7} {:<11} {:>12}  file\n", "result", "worst", "PROVEN");
    for Row { name, passes, is_unread, worst, counts: [proven, all], remark } in &rows {
        let (style, result) = match (passes, is_unread) {
            (true, _) if worst.is_none_or(|worst| worst == Verdict::Proven) => (GOOD, "passes"),
            (true, _) => (DOUBTFUL, "passes"),
            (_, true) => (BAD, "UNREAD"),
            _ => (BAD, "FAILS"),
        };
        let [worst, counts] =
            worst.map_or(["-".into(), "-".into()], |worst| [worst.to_string(), format!("{proven} of {all}")]);
        let remark = if remark.is_empty() { String::new() } else { format!(" ({remark})") };
        text += &format!(
            "{} {worst:<11} {counts:>12}  {}\n",
            styled(style, format!("{result:<7}")),
            printable(&format!("{name}{remark}"))
        );
    }
    let passing = rows.iter().filter(|row| row.passes).count();
    text + &format!(
        "{} in all: {} passed, {} did not\n",
        counted(rows.len(), "result"),
        count(passing),
        count(rows.len() - passing)
    )
}
