//! The business terms of EN 16931 that a mapping can name, and where each syntax keeps them.

use std::sync::LazyLock;

/// Holds `invoice` or `credit note`. The standard has no term for that.
pub const DOCUMENT: &str = "document";

/// The type codes of UNTDID 1001 that the standard takes for a credit note.
pub const CREDIT_NOTE_CODES: [&str; 13] =
    ["81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"];

pub struct BusinessTerm {
    pub name: &'static str,
    pub meaning: &'static str,
    /// The group that its paths start from, if not the document.
    pub group: Option<&'static str>,
    pub form: &'static str,
    /// In UBL and in CII. `|` stands between alternatives.
    pub paths: [&'static str; 2],
}

pub static TERMS: LazyLock<Vec<BusinessTerm>> = LazyLock::new(|| {
    let rows = include_str!("terms.tsv").lines().skip(1).filter_map(|row| {
        let [name, meaning, group, form, ubl, cii] = Vec::from_iter(row.split('\t'))[..] else { return None };
        Some(BusinessTerm {
            name,
            meaning,
            group: Some(group).filter(|group| *group != "-"),
            form,
            paths: [ubl, cii],
        })
    });
    rows.collect()
});

pub fn named(name: &str) -> Option<&'static BusinessTerm> {
    TERMS.iter().find(|term| term.name.eq_ignore_ascii_case(name))
}

/// Whether it has the form of a term's name, such as `BT-1`.
pub fn looks_like_one(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    name.strip_prefix("BT-").or(name.strip_prefix("BG-")).is_some_and(|number| number.parse::<u16>().is_ok())
}
