//! What files are called, and where they lie.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proof_manifest::text::nfc;
use proof_manifest::{Manifest, sha256};

use crate::desk::{Entry, desk};

pub fn exists(path: &Path) -> bool {
    desk().entry(path) != Entry::Absent
}

/// `path` with `ending` after its whole name.
pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The file's name without its folder and last extension, and with `ending`.
pub fn named_after(path: &Path, ending: &str) -> PathBuf {
    with_ending(Path::new(path.file_stem().unwrap_or_default()), ending)
}

pub fn evidence_path(manifest: &Path) -> PathBuf {
    with_ending(manifest, ".evidence")
}

/// `MANIFEST.PARTY.sig`, unless that would be another party's file on a disk that ignores letter case.
pub fn signature_path(manifest: &Manifest, path: &Path, party: &str) -> PathBuf {
    let first = manifest.contract().parties().find(|other| caseless(other) == caseless(party));
    let mark = first.filter(|first| *first != party).map(|_| format!("~{}", &sha256(party)[..8]));
    with_ending(path, &format!(".{party}{}.sig", mark.unwrap_or_default()))
}

/// The party's signature beside the manifest. Earlier releases gave every party the plain name.
pub fn existing_signature(manifest: &Manifest, path: &Path, party: &str) -> Option<PathBuf> {
    let (own, plain) = (signature_path(manifest, path, party), with_ending(path, &format!(".{party}.sig")));
    if exists(&own) {
        Some(own)
    } else {
        (exists(&plain) && siblings(path).contains(&plain)).then_some(plain)
    }
}

/// Gives out names that differ in more than letter case.
#[derive(Default)]
pub struct DistinctNames(BTreeSet<String>);

impl DistinctNames {
    /// `name`, or if that is taken, `name-2` and so on.
    pub fn like(&mut self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        [name.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|each| self.0.insert(caseless(each)))
            .unwrap_or_default()
    }
}

fn caseless(name: &str) -> String {
    nfc(&name.to_lowercase().to_uppercase()).into()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The files in the same folder, by name.
pub fn siblings(path: &Path) -> Vec<PathBuf> {
    let names = desk().names_in(folder_of(path)).into_iter().flatten();
    let mut paths: Vec<PathBuf> = names.map(|name| path.with_file_name(name)).collect();
    paths.sort();
    paths
}
