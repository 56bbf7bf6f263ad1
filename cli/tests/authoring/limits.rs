//! Each limit of `docs/limits.md`, just within it and just past it.

use std::fs;
use std::path::Path;
use std::process::Command;

use proof_manifest_dsl::interpret::{MOST_REPEATS, MOST_TIMED_STEPS};
use proof_manifest_dsl::source_limits::*;
use proof_manifest_seal::limits::*;

use crate::Ran;

const HEAD: &str = "contract c party p unit EUR\n";
const PAYMENT: &str =
    "account a: EUR pool b: EUR = 9 EUR capacity 9 EUR ceiling c: a <= 9 EUR event e { move b from b to a }";

/// Under a cap of 1 GB on the address space, where a shell can set one.
fn capped(folder: &Path, arguments: &str) -> Ran {
    let mut command = if cfg!(target_os = "linux") {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 1000000 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_manifest")]);
        // Each thread reserves address space that it never uses.
        shell.args(arguments.split_whitespace()).current_dir(folder).env("RAYON_NUM_THREADS", "2");
        shell
    } else {
        crate::manifest(folder, arguments)
    };
    command.output().unwrap().into()
}

/// `files` makes the input of a size. The command accepts that of `most`, and refuses the next by naming `cause`.
#[track_caller]
fn assert_limit(
    most: usize,
    cause: &str,
    arguments: &str,
    files: impl Fn(usize) -> Vec<(&'static str, String)>,
) {
    let [within, past] = [most, most + 1].map(|size| {
        let folder = tempfile::tempdir().unwrap();
        files(size).iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let ran = capped(folder.path(), arguments);
        (ran.status, ran.text.contains(cause), ran.text.chars().take(600).collect::<String>())
    });
    assert!(matches!(within, (0, false, _)), "within: {within:?}");
    assert!(matches!(past, (1 | 2, true, _)), "past: {past:?}");
}

#[track_caller]
fn assert_source_limit(most: usize, cause: &str, clauses: impl Fn(usize) -> String) {
    assert_limit(most, cause, "check c --only determinism", |size| {
        vec![("c", HEAD.to_owned() + &clauses(size))]
    });
}

#[track_caller]
fn assert_log_limit(most: usize, cause: &str, clauses: &str, log: impl Fn(usize) -> String) {
    assert_limit(most, cause, "replay c log --format json", |size| {
        vec![("c", HEAD.to_owned() + clauses), ("log", log(size))]
    });
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn padded(text: &str, size: usize) -> String {
    text.to_owned() + &" ".repeat(size - text.len())
}

fn call(rest: &str) -> String {
    format!(r#"{{"event": "e", "by": "p", {rest}}}"#)
}

#[test]
fn source_bytes() {
    assert_source_limit(SOURCE_BYTES, "limit", |size| padded("", size - HEAD.len()));
}

#[test]
fn words_signs_and_comments() {
    assert_source_limit(TOKENS, "limit", |size| "//\n".repeat(size - HEAD.split_whitespace().count()));
    assert_limit(0, "words, signs and comments", "check c", |size| {
        vec![("c", HEAD.to_owned() + &"(".repeat(size * 60_000_000))]
    });
}

#[test]
fn a_message_names_a_very_long_line_and_does_not_show_it() {
    let source = format!("{HEAD}party q \"{}\" party q", "é".repeat(100_000));
    let text = crate::run("check c", &[("c", &source)]).text;
    assert!(text.contains("c:2:100018") && text.len() < 1_000, "{}", text.len());
}

#[test]
fn names_and_numbers() {
    assert_source_limit(NAME_BYTES, "name is longer", |size| format!("party {}", "a".repeat(size)));
    assert_source_limit(DIGITS, "digits", |size| format!("const n = {}", "9".repeat(size)));
    assert_source_limit(DIGITS, "digits", |size| {
        format!("const n = 1{} * 1{}", "0".repeat(500), "0".repeat(size - 501))
    });
    assert_source_limit(DECIMALS, "decimals", |size| format!("unit wei decimals {size}"));
    assert_source_limit(UNIT_POWER as usize, "limit", |size| {
        format!("const n = 1 EUR{}", " * 1 EUR".repeat(size - 1))
    });
}

#[test]
fn nesting() {
    assert_source_limit(NESTING, "limit", |size| {
        format!("const n = {}1{}", "(".repeat(size - 1), ")".repeat(size - 1))
    });
    assert_source_limit(NESTING, "limit", |size| format!("const n = {}true", "not ".repeat(size - 1)));
    assert_source_limit(NESTING, "limit", |size| {
        format!("event e {{ {}{} }}", "if true {".repeat(size - 1), "}".repeat(size - 1))
    });
    assert_source_limit(NESTING, "limit", |size| {
        numbered(size - 1, |n| format!("fn f{}() -> int {{ return f{n}() }}\n", n + 1))
            + "fn f0() -> int { return 1 }"
    });
}

#[test]
fn functions_that_each_call_the_last_one_twice() {
    let doubling = |count| {
        let functions =
            numbered(count, |n| format!("fn f{}(x: int) -> int {{ return f{n}(x) + f{n}(x) }}\n", n + 1));
        functions + "fn f0(x: int) -> int { return x }"
    };
    assert_source_limit(17, "limit", doubling);
    assert!(crate::check(&(HEAD.to_owned() + &doubling(30)), "").codes().contains(&"E0506".into()));
}

#[test]
fn declarations() {
    let in_the_head =
        proof_manifest_dsl::syntax::parse(&proof_manifest_dsl::syntax::lex::lex(HEAD)).0.declarations.len();
    assert_source_limit(DECLARATIONS, "limit", |size| {
        numbered(size - in_the_head, |n| format!("const c{n} = 1\n"))
    });
}

#[test]
fn keyed_entries() {
    assert_source_limit(KEYED_ENTRIES, "limit", |size| {
        let keyed = numbered(size / 1_000, |n| format!("account a{n}[Key]: EUR\n"));
        let rest = numbered(size % 1_000, |n| format!("account b{n}[Party]: EUR\n"));
        format!("enum Key {{ {} }}\n{keyed}{rest}", numbered(1_000, |n| format!("k{n},")))
    });
}

#[test]
fn entries_whose_exposure_is_worked_out() {
    assert_limit(EXPOSED_ENTRIES, "limit", "exposure c", |size| {
        vec![("c", HEAD.to_owned() + &numbered(size, |n| format!("account a{n}: EUR\n")))]
    });
}

#[test]
fn list_length() {
    assert_source_limit(LIST_LENGTH, "limit", |size| {
        format!("record R {{ b: bool }} event e(l: list[R] max {size}) {{}}")
    });
    assert_limit(LIST_LENGTH, "list-cap", "check c --profile p", |size| {
        vec![("c", HEAD.into()), ("p", format!("list-cap: {size}"))]
    });
}

/// So many days after 2000-01-01.
fn day(count: usize) -> String {
    proof_manifest_dsl::show::date(
        proof_manifest_dsl::syntax::lex::day_in("2000-01-01").unwrap() + count as i64,
    )
}

#[test]
fn timed_steps() {
    assert_source_limit(TIMED_STEPS as usize, "timed steps", |size| {
        format!("term 2000-01-01 .. {} schedule s every day {{}}", day(size))
    });
    assert_log_limit(
        MOST_TIMED_STEPS as usize,
        "timed steps",
        "term 2000-01-01 .. schedule s every day {}",
        |size| format!(r#"{{"date": "{}"}}"#, day(size)),
    );
}

#[test]
fn repeats() {
    assert_log_limit(MOST_REPEATS as usize, "repeat", "event e { require false }", |size| {
        call(&format!(r#""repeat": {size}, "refused": true"#))
    });
}

#[test]
fn growth_of_a_number() {
    // The fifteenth square of 2 has 32,769 bits, and the next 65,537.
    assert_log_limit(15, "bits", "var n: int = 2 event e { set n = n * n }", |size| {
        call(&format!(r#""repeat": {size}"#))
    });
}

#[test]
fn work_of_one_step() {
    let clauses = "record R { n: int[0 .. 1] }
        event e(l: list[R]) { require sum(sum(a.n + b.n for b in l) for a in l) >= 0 }";
    let lines = |size| call(&format!(r#""args": {{"l": [{}]}}"#, vec![r#"{"n": 1}"#; size].join(",")));
    assert_log_limit(2, "operations", clauses, |thousands| lines(thousands * 1_000));
}

#[test]
fn lines_and_numbers_of_a_log() {
    let clauses = "event e(n: int[0 .. 9]) {}";
    assert_log_limit(LOG_LINE_BYTES, "limit", clauses, |size| padded(&call(r#""args": {"n": 1}"#), size));
    assert_log_limit(LOG_DIGITS, "digits", clauses, |size| {
        call(&format!(r#""args": {{"n": "{}"}}, "refused": true"#, "9".repeat(size)))
    });
    assert_log_limit(TITLE_LINES, "header", clauses, |size| "A title\n".repeat(size) + "event,by,n\ne,p,1\n");
}

#[test]
fn small_files() {
    assert_limit(SMALL_FILE_BYTES, "limit", "check c --profile p", |size| {
        vec![("c", HEAD.into()), ("p", padded("depth: 5 #", size))]
    });
    assert_limit(1_000, "brackets", "check c --profile p", |size| {
        vec![("c", HEAD.into()), ("p", format!("# {}", "[".repeat(size)))]
    });
    assert_limit(0, "alias", "check c --profile p", |aliases| {
        vec![("c", HEAD.into()), ("p", format!("allow: [&a x{}]", ", *a".repeat(aliases)))]
    });
}

fn sealed(folder: &Path, clauses: &str) -> String {
    fs::write(folder.join("c"), HEAD.to_owned() + clauses).unwrap();
    assert_eq!(capped(folder, "genesis c -o m").status, 0);
    fs::read_to_string(folder.join("m")).unwrap()
}

/// Within the limit the forgery is read, and refused for what it says.
#[track_caller]
fn assert_forgery_limit(most: usize, cause: &str, forgery: impl Fn(&str, usize) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let honest = sealed(folder.path(), PAYMENT);
    for size in [most, most + 1] {
        fs::write(folder.path().join("forged"), forgery(&honest, size)).unwrap();
        let Ran { status, text } = capped(folder.path(), "verify forged --proofs-only");
        assert_eq!((matches!(status, 1 | 2), text.contains(cause)), (true, size > most), "{size}: {text}");
    }
}

#[test]
fn bytes_and_lines_of_a_manifest() {
    assert_forgery_limit(MANIFEST_BYTES, "limit", |honest, size| padded(&format!("{honest}# "), size));
    let outside_the_source = |honest: &str| honest.split('\n').count() - HEAD.lines().count() - 1;
    assert_forgery_limit(MANIFEST_LINES, "limit", |honest, size| {
        honest.to_owned() + &"\n".repeat(size - outside_the_source(honest))
    });
}

#[test]
fn nesting_and_aliases_in_a_manifest() {
    assert_forgery_limit(16, "deep nesting", |honest, size| format!("{honest}{}a: b\n", " ".repeat(size)));
    assert_forgery_limit(0, "alias", |honest, aliases| {
        format!("{honest}  more: x\n{}", "  again: *x\n".repeat(aliases))
    });
}

fn with_step(honest: &str, step: &str) -> String {
    let indent = honest.lines().last().unwrap().split_once("- ").unwrap().0;
    format!("{honest}{indent}- \"{step}\"\n")
}

/// With these nodes in place of those of the first hit.
fn with_refutation(honest: &str, nodes: &str) -> String {
    let (before, after) = honest.split_once("\"hit 0 ").unwrap();
    format!("{before}\"hit 0 {nodes}\"{}", after.split_once('"').unwrap().1)
}

#[test]
fn bytes_of_a_certificate() {
    assert_forgery_limit(CERTIFICATE_BYTES, "limit", |honest, size| {
        let bare = with_refutation(honest, "");
        let steps = bare.split_once("steps:\n").unwrap().1.lines();
        let steps = steps.filter_map(|line| line.trim_start().strip_prefix("- \"")?.strip_suffix('"'));
        let left = size - steps.map(str::len).sum::<usize>();
        with_refutation(honest, &format!("{}{}", "0 ".repeat((left - 1) / 2), "1".repeat(2 - left % 2)))
    });
}

#[test]
fn one_long_premise_named_again_and_again() {
    let thousand_terms = format!("(0{}) ", numbered(999, |n| format!("+1x{n}")));
    for (again, between) in [("0", "+"), ("?0", " ")] {
        assert_forgery_limit(2_000, "limit", |honest, times| {
            with_refutation(honest, &(thousand_terms.clone() + &vec![again; times].join(between)))
        });
    }
}

#[test]
fn a_verifier_adds_up_no_more_than_its_own_budget() {
    let folder = tempfile::tempdir().unwrap();
    sealed(folder.path(), PAYMENT);
    let Ran { status, text } = capped(folder.path(), "verify m --proofs-only --budget 2");
    assert_eq!((status, text.contains("in its certificate")), (2, true), "{text}");
}

#[test]
fn a_refutation_of_any_depth_is_judged() {
    let folder = tempfile::tempdir().unwrap();
    let deep = with_refutation(&sealed(folder.path(), PAYMENT), &("(-1) ".repeat(300_000) + "0"));
    fs::write(folder.path().join("m"), deep).unwrap();
    let Ran { status, text } = capped(folder.path(), "verify m --proofs-only");
    assert_eq!((status, text.contains("the kernel refuses")), (1, true), "{text}");
}

#[test]
fn numbers_of_an_opening() {
    let folder = tempfile::tempdir().unwrap();
    sealed(folder.path(), "var n: int = 31337");
    fs::write(folder.path().join("log"), "").unwrap();
    assert_eq!(capped(folder.path(), "amend c --previous m --log log -o next").status, 0);
    let honest = fs::read_to_string(folder.path().join("next")).unwrap();
    for size in [OPENING_DIGITS, OPENING_DIGITS + 1] {
        fs::write(
            folder.path().join("next"),
            honest.replace("\"31337\"", &format!("\"{}\"", "9".repeat(size))),
        )
        .unwrap();
        let Ran { status, text } = capped(folder.path(), "verify next --proofs-only");
        assert_eq!(
            (status, text.contains("digits")),
            if size > OPENING_DIGITS { (1, true) } else { (0, false) },
            "{text}"
        );
    }
}

#[test]
fn numbers_of_a_certificate() {
    assert_forgery_limit(5_000, "digits", |honest, size| {
        with_step(honest, &format!("hit 999 {}*0", "9".repeat(size)))
    });
}

#[test]
fn a_verifier_replays_no_more_than_its_own_budget() {
    let folder = tempfile::tempdir().unwrap();
    sealed(
        folder.path(),
        "var n: int[0 .. 500] = 0 event e { require n < 500 set n = n + 1 } possible full: n == 500",
    );
    assert_eq!(capped(folder.path(), "verify m --proofs-only").status, 0);
    let Ran { status, text } = capped(folder.path(), "verify m --proofs-only --budget 100");
    assert_eq!((status, text.contains("budget")), (2, true), "{text}");
}

#[test]
fn bytes_of_a_log_that_an_amendment_opens_from() {
    let folder = tempfile::tempdir().unwrap();
    sealed(folder.path(), "");
    for size in [OPENING_LOG_BYTES, OPENING_LOG_BYTES + 1] {
        fs::File::create(folder.path().join("log")).unwrap().set_len(size as u64).unwrap();
        let Ran { status, text } = capped(folder.path(), "amend c --previous m --log log");
        assert_eq!((status, text.contains("it is past the limit")), (2, size > OPENING_LOG_BYTES), "{text}");
    }
}
