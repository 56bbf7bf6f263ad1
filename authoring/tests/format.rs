//! The formatter keeps every token and comment, and leaves its own output alone.

use proof_manifest_authoring::format;
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::tokens_of;
use proof_manifest_testkit::{Forms, random_source, seeds};

const TIDY: &str = include_str!("format/tidy.contract");

fn tokens_and_comments(source: &str) -> (String, Vec<String>) {
    let lexed = lex(source);
    let comments = lexed.comments.iter().map(|comment| lexed.text(*comment).trim_end().to_owned());
    (tokens_of(source, Span { start: 0, end: source.len() }), comments.collect())
}

/// The same tokens with other space between them.
fn respaced(source: &str, mut space: impl FnMut() -> String) -> String {
    let lexed = lex(source);
    lexed.tokens.iter().map(|token| space() + lexed.text(token.span)).collect()
}

#[test]
fn a_tidy_contract_stays_as_it_is_however_it_was_saved() {
    let saved = format!("\u{feff}{}", TIDY.trim_end().replace("  ", "\t").replace('\n', " \r\n"));
    assert_eq!(format(TIDY).as_deref(), Ok(TIDY));
    assert_eq!(format(&saved).as_deref(), Ok(TIDY));
}

#[test]
fn a_syntax_error_is_reported_and_nothing_is_formatted() {
    assert_eq!(format("contract c party p event e { move }").unwrap_err()[0].code, "E0101");
}

#[test]
fn random_contracts_have_one_layout() {
    for seed in seeds(300) {
        let source = random_source(seed, if seed % 2 == 0 { Forms::All } else { Forms::Clauses });
        let [flat, tall] = [" ", "\n"].map(|space| format(&respaced(&source, || space.into())).unwrap());
        assert_eq!(flat, tall);
        assert_eq!(format(&flat).unwrap(), flat);
        assert_eq!(tokens_and_comments(&flat), tokens_and_comments(&source));
        assert!(flat.lines().all(|line| line.len() <= 110), "{flat}");
    }
}

#[test]
fn comments_anywhere_are_kept() {
    for seed in seeds(600) {
        let mut random = fastrand::Rng::with_seed(seed);
        let source = if seed % 3 == 0 { TIDY.into() } else { random_source(seed, Forms::All) };
        let rarity = random.u32(8..200);
        let source = respaced(&source, || match random.u32(..rarity) {
            0 => format!(" // after {}\n", random.u8(..)),
            1 => format!("\n/// before {} {{\n", random.u8(..)),
            2 => "\n\n// apart\n\n".into(),
            3 => "\n\n\n".into(),
            _ => " ".into(),
        });
        let formatted = format(&source).unwrap();
        assert_eq!(tokens_and_comments(&formatted), tokens_and_comments(&source));
        let again = format(&formatted).unwrap();
        let difference = formatted.lines().zip(again.lines()).position(|(first, second)| first != second);
        assert!(again == formatted, "line {difference:?} of\n{formatted}");
    }
}
