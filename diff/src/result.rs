//! All the differences between two versions.

use std::collections::BTreeMap;
use std::sync::Arc;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_seal::exposure::Exposure;

use crate::change::{Change, ChangeKind};
use crate::parties::{PartyExposure, exposure_of_parties};

/// The differences between two versions: regressions, then other changes, then improvements.
#[derive(Clone, Debug)]
pub struct Diff {
    pub(crate) changes: Vec<Change>,
    pub(crate) versions: [Arc<Contract>; 2],
    pub(crate) changed_terms: usize,
    pub(crate) moves_money: bool,
    pub(crate) exposures: Option<[Vec<Exposure>; 2]>,
    pub(crate) exposure_is_open: bool,
}

impl Diff {
    /// Every difference. Layout, comments and an order that means nothing are none.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The differences that an amendment must accept.
    pub fn regressions(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.kind == ChangeKind::Regression)
    }

    /// How many declarations and promises differ in meaning or prose. A verdict or an exposure is no term.
    pub fn changed_terms(&self) -> usize {
        self.changed_terms
    }

    /// Whether anything that moves money has changed. If not, each pool and account has the same runs as before.
    pub fn affects_money(&self) -> bool {
        self.moves_money
    }

    /// The old and the new exposure, both from the new version's start, if the comparison had to find them and could.
    pub fn exposures(&self) -> Option<&[Vec<Exposure>; 2]> {
        self.exposures.as_ref()
    }

    /// The same for each party.
    pub fn party_exposures(&self) -> Option<[Vec<PartyExposure>; 2]> {
        self.exposures
            .as_ref()
            .map(|both| [0, 1].map(|side| exposure_of_parties(&self.versions[side], &both[side])))
    }

    /// Whether an account may pay more or receive less, and that was not compared. Then this is no all-clear.
    pub fn leaves_exposure_open(&self) -> bool {
        self.exposure_is_open
    }

    /// The two sources as a unified diff, without a header, and then each other file that both use. It is empty if
    /// they are the same text.
    pub fn source_diff(&self) -> String {
        let [old, new] = &self.versions;
        let others = new.origins.uses.iter().filter_map(|usage| {
            let earlier = old.origins.uses.iter().find(|each| each.name == usage.name)?;
            Some((&old.origins.files[earlier.file?], &new.origins.files[usage.file?]))
        });
        let others = BTreeMap::from_iter(
            others.map(|(before, after)| ((&before.name, &after.name), (&before.text, &after.text))),
        );
        let changed = others.into_iter().filter(|(_, (before, after))| before != after);
        let changed = changed
            .map(|((_, name), (before, after))| format!("@@ in {name} @@\n{}", unified(before, after)));
        [unified(&old.source, &new.source)].into_iter().chain(changed).collect()
    }
}

/// Where more lines than this lie from the first change to the last, all of them are shown as replaced. That is still
/// right, only longer than it need be, and the search for the shortest diff takes quadratic time.
const MOST_COMPARED_LINES: usize = 20_000;

fn unified(old: &str, new: &str) -> String {
    let [before, after] = [old, new].map(|text| Vec::from_iter(text.lines()));
    let start = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
    let end = before[start..]
        .iter()
        .rev()
        .zip(after[start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    let [before, after] = [&before, &after].map(|lines| &lines[start..lines.len() - end]);
    if before.len() + after.len() <= MOST_COMPARED_LINES {
        let lines = similar::TextDiff::from_lines(old, new);
        return lines.unified_diff().context_radius(2).missing_newline_hint(false).to_string();
    }
    let header = format!("@@ -{0},{1} +{0},{2} @@\n", start + 1, before.len(), after.len());
    let lines = [('-', before), ('+', after)]
        .into_iter()
        .flat_map(|(sign, lines)| lines.iter().map(move |line| format!("{sign}{line}\n")));
    [header].into_iter().chain(lines).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_stretch_is_replaced_whole() {
        let text = |lines: &mut dyn Iterator<Item = u32>| {
            format!("a\n{}z\n", lines.map(|line| format!("{line}\n")).collect::<String>())
        };
        let diff = super::unified(&text(&mut (0..15_000)), &text(&mut (0..15_000).rev()));
        assert!(diff.starts_with("@@ -2,15000 +2,15000 @@\n-0\n") && diff.ends_with("+1\n+0\n"));
    }
}
