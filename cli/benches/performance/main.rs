//! The figures of `docs/performance.md`, on the corpus and on contracts that are generated here.
//!
//! `cargo bench` runs every part, and `cargo bench -- spin replay` those that it names.

mod corpus;
mod ledger;
mod measure;
mod record;
mod replay;
mod scaling;
mod shared;
mod spin;

use std::path::Path;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
/// It writes its files in the folder, and prints a table.
type Part = fn(&Path) -> Outcome;

const PARTS: &[(&str, Part)] = &[
    ("spacer", corpus::beside_spacer),
    ("library", corpus::on_the_library),
    ("extensions", corpus::extensions),
    ("spin", spin::compare),
    ("scaling", scaling::genesis),
    ("shared", shared::growth),
    ("many", shared::many_manifests),
    ("uses", scaling::uses),
    ("front-end", scaling::front_end),
    ("replay", replay::by_number_of_ids),
    ("ledger", ledger::beside_parsing),
    ("record", record::by_length_of_log),
    ("writers", record::writers_at_once),
];

fn main() -> Outcome {
    let asked: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if let Some(unknown) = asked.iter().find(|word| PARTS.iter().all(|(name, _)| name != word)) {
        return Err(format!("there is no benchmark named {unknown}").into());
    }
    for (name, part) in
        PARTS.iter().filter(|(name, _)| asked.is_empty() || asked.iter().any(|word| word == name))
    {
        println!("\n## {name}\n");
        part(tempfile::tempdir()?.path())?;
    }
    Ok(())
}
