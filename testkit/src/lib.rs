//! Random contracts, and an oracle that knows the truth about them by trying every run on the interpreter.
//!
//! Whatever gives verdicts is tested against the two. **No verdict trusts it**, and it must never know a prover, so
//! that the oracle shares no fault with one.

mod deep;
mod generate;
mod mutants;
pub mod nets;
mod opening;
mod oracle;
pub mod shapes;
pub mod wander;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub use deep::deepest_sources;
pub use generate::{Forms, random_source};
pub use mutants::{Mutant, mutants};
pub use opening::{Predecessor, predecessor};
pub use oracle::{Effort, Truth, every_goal, exhaust};
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::link::{STANDARD, Wanted};

/// The checked form of [`random_source`]. Its `source` is the text.
#[expect(clippy::panic, reason = "an ill-typed contract is a fault of the generator, and fails the test")]
pub fn random_contract(seed: u64, forms: Forms) -> Contract {
    let source = random_source(seed, forms);
    proof_manifest_dsl::compile(&source, 2).unwrap_or_else(|errors| panic!("{source}\n{errors:#?}"))
}

/// The seeds that a test tries: its `usual` number of them, or those in `SEEDS=first..end` for a longer run.
pub fn seeds(usual: u64) -> Range<u64> {
    let asked = std::env::var("SEEDS").ok().and_then(|range| {
        let (first, end) = range.split_once("..")?;
        Some(first.parse().ok()?..end.parse().ok()?)
    });
    asked.unwrap_or(0..usual)
}

/// The contracts in a folder of the corpus, by name. `""` is the realistic ones.
#[expect(clippy::expect_used, reason = "a test cannot go on without the corpus")]
pub fn corpus(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus").join(folder);
    let files = folder.read_dir().expect("the corpus is missing").flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "contract")).collect();
    paths.sort();
    paths
}

/// The contracts in the corpus and in all the folders under it, by path.
pub fn whole_corpus() -> Vec<PathBuf> {
    let (mut paths, mut folders) =
        (Vec::new(), vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus")]);
    while let Some(folder) = folders.pop() {
        paths.extend(corpus(&folder.to_string_lossy()));
        let inside = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        folders.extend(inside.filter(|path| path.is_dir()));
    }
    paths.sort();
    paths
}

/// A contract of the corpus, with the files beside it and the standard library.
#[expect(clippy::panic, reason = "a test cannot go on without the corpus")]
pub fn compiled(path: &Path, list_cap: usize) -> Contract {
    let read = |path: PathBuf| std::fs::read_to_string(path).map_err(|error| error.to_string());
    let mut shelf = |wanted: Wanted| match wanted.name.strip_prefix(STANDARD) {
        Some(name) => read(
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../manifest/src/library/{name}.contract")),
        ),
        None => read(path.with_file_name(wanted.name)),
    };
    let analysis = proof_manifest_dsl::analyse(&read(path.into()).unwrap_or_default(), list_cap, &mut shelf);
    analysis.contract.unwrap_or_else(|rejected| panic!("{}: {:#?}", path.display(), rejected.errors))
}
