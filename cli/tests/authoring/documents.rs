//! The contracts and word lists in `docs/`.

use proof_manifest_dsl::BUILT_IN_FUNCTIONS;
use proof_manifest_dsl::syntax::token::RESERVED_WORDS;

use crate::{check, run};

pub fn page(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../docs/{name}.md", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn blocks<'p>(page: &'p str, tag: &str) -> Vec<&'p str> {
    page.split("```").filter_map(|block| block.strip_prefix(tag)?.strip_prefix('\n')).collect()
}

#[test]
fn every_contract_is_proven_tidy_and_free_of_lints() {
    for page in ["language", "cookbook", "clauses"].map(page) {
        let contracts = blocks(&page, "contract");
        assert!(contracts.len() >= 2);
        for source in contracts {
            let checked = check(source, "strict: true");
            assert_eq!((checked.status, checked.codes()), (0, vec![]), "{source}\n{}", checked.text);
            assert_eq!(run("fmt --check a.contract", &[("a.contract", source)]).text, "", "{source}");
        }
    }
}

#[test]
fn a_retention_that_rounds_up_overfills_its_pool() {
    let source = blocks(&page("cookbook"), "contract")[0].replace("round_down", "round_up");
    let ran = run(
        "check a.contract --only pool-safety/retained/capacity --format json",
        &[("a.contract", &source)],
    );
    assert_eq!(ran.json()["obligations"][0]["verdict"], "VIOLATED");
}

#[test]
fn the_reference_names_every_reserved_word_and_built_in_function() {
    let page = page("language");
    assert_eq!(blocks(&page, "reserved")[0].split_whitespace().collect::<Vec<_>>(), RESERVED_WORDS);
    BUILT_IN_FUNCTIONS.iter().for_each(|(name, _)| {
        assert!(page.contains(&format!("`{name}(")) || page.contains(&format!(", `{name}`")), "{name}")
    });
}
