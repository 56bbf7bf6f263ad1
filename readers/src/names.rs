//! Names as people type them in a sheet.

use proof_manifest_dsl::text::nfc;

/// A name without its letter case, and without what stands between its words.
pub fn folded(name: &str) -> String {
    let is_filler = |each: char| each.is_whitespace() || "_-\u{feff}\u{200b}".contains(each);
    nfc(name).chars().filter(|each| !is_filler(*each)).flat_map(char::to_lowercase).collect()
}

/// The name that `written` is, or else the only one that it looks like.
pub fn meant<'n>(written: &'n str, names: impl Iterator<Item = &'n str> + Clone) -> &'n str {
    if names.clone().any(|name| name == written) {
        return written;
    }
    let wanted = folded(written);
    let mut alike = names.filter(|name| folded(name) == wanted);
    alike.next().filter(|first| alike.all(|other| other == *first)).unwrap_or(written)
}

pub fn truth(cell: &str) -> Option<bool> {
    match &*folded(cell) {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}
