//! The library on the corpus, against the interpreter.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a helper that fails should fail its test")]

#[cfg(feature = "prove")]
mod amended;
#[cfg(feature = "prove")]
mod claims;
mod clauses;
mod dates;
mod diff;
mod edits;
#[cfg(feature = "prove")]
mod exposure;
#[cfg(feature = "prove")]
mod fixes;
mod openings;
mod runs;
#[cfg(feature = "prove")]
mod uses;

use std::path::Path;

use proof_manifest::{Contract, Options};

fn parsed(source: &str) -> Contract {
    Contract::parse(source, &Options::default()).unwrap_or_else(|error| panic!("{error} in\n{source}"))
}

/// The contracts in these folders of the corpus, by name.
fn corpus(folders: &[&str]) -> Vec<Contract> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus");
    let entries = folders.iter().flat_map(|folder| corpus.join(folder).read_dir().unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "contract"));
    paths.sort();
    paths.iter().map(|path| parsed(&std::fs::read_to_string(path).unwrap())).collect()
}
