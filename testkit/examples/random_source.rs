//! Prints the contract that a random test names by its forms and seed, such as `KeysAndDeadlines 42`.

use proof_manifest_testkit::{Forms, random_source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [name, seed] = words.as_slice() else { return Err("give the forms and the seed".into()) };
    let forms = Forms::EACH.into_iter().find(|forms| format!("{forms:?}") == *name).ok_or("no such forms")?;
    print!("{}", random_source(seed.parse()?, forms));
    Ok(())
}
