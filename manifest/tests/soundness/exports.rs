//! What Z3 makes of the exports of proofs with products, months, moduli and sums, and of damaged ones.

use std::io::Write;
use std::process::{Command, Stdio};

use proof_manifest::export::{horn_clauses, models, proof_steps};
use proof_manifest::{Contract, Report, prove};

use crate::options;

const HEAD: &str =
    "contract c term 2027-01-31 .. 2029-12-31 party p unit EUR account bank: EUR account paid: EUR";

pub const PRODUCTS: &str = "var price: EUR[0 .. 900] = 1 EUR var sold: int = 0
    event reprice(new: EUR[1 .. 900]) { require new >= price set price = new }
    event sell(items: int[1 .. 500]) { set sold = sold + items move items * price from bank to paid }
    ceiling most: paid <= sold * price";

pub const MODULI: &str =
    "event e { require paid < 930 EUR move 40 EUR from bank to paid } ceiling most: paid <= 960 EUR";

pub const MONTHS: &str = "event e { assert add_months(now, 1) - now >= 28 days }";

pub const SUMS: &str = "record Line { net: EUR[0 .. 700] }
    event e(lines: list[Line] max 90) { assert sum(line.net for line in lines) <= count(lines) * 700 EUR }";

pub fn parsed(body: &str) -> Contract {
    Contract::parse(format!("{HEAD} {body}"), &options(None)).unwrap()
}

fn proven(body: &str) -> Report {
    prove(&parsed(body), &options(None)).unwrap()
}

/// CI insists on Z3. Elsewhere, a test that needs it says that it is skipped.
fn has_z3() -> bool {
    let is_installed = Command::new("z3").arg("--version").output().is_ok();
    assert!(is_installed || std::env::var_os("REQUIRE_TOOLS").is_none(), "z3 is missing");
    if !is_installed {
        eprintln!("skipped, since z3 is missing");
    }
    is_installed
}

fn z3(script: &str) -> String {
    let mut z3 = Command::new("z3")
        .args(["-in", "-T:60"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    z3.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn each_rule_has_a_query_of_its_own_that_can_fail() {
    for (body, claim, old, new) in [
        (PRODUCTS, "is true of all integers", "(>= (* x0 x1) 0)", "(> (* x0 x1) 0)"),
        (PRODUCTS, "is a case of its general form", "(assert (not (or ", "(assert (not (and "),
        (PRODUCTS, "is multiplied out for", "(let ((x", "(let ((unused"),
        (MODULI, "is kept by", "(mod 40 40)", "(mod 41 40)"),
        (MODULI, "follows from the moduli", "(* 40 x", "(* 7 x"),
        (MONTHS, "is true of the calendar", "(* 365 year)", "(* 364 year)"),
        (MONTHS, "the calendar repeats", "(div year 400)", "0"),
        (SUMS, "holds of any element", "(assert rule1.clause", "(assert true) ; "),
    ] {
        let steps = proof_steps(&proven(body)).unwrap();
        let queries = Vec::from_iter(steps.split("(push 1)\n(assert").filter_map(|part| part.lines().last()));
        let queries = &queries[..queries.len() - 1];
        assert!(
            queries.iter().any(|comment| comment.contains(claim)) && steps.contains(old),
            "{claim}\n{steps}"
        );
        if has_z3() {
            assert_eq!(z3(&steps), "unsat\n".repeat(queries.len()), "{steps}");
            let answers = z3(&steps.replace(old, new));
            let is_doubted = |(comment, answer): (&&str, &str)| comment.contains(claim) && answer == "sat";
            assert!(queries.iter().zip(answers.lines()).any(is_doubted), "{claim}\n{answers}\n{steps}");
        }
    }
}

#[test]
fn a_step_is_linear() {
    let steps = proof_steps(&proven(PRODUCTS)).unwrap();
    let lemmas = Vec::from_iter(steps.lines().filter(|line| line.starts_with("(define-fun lemma")));
    assert!(lemmas.iter().any(|lemma| lemma.contains("x2x3")), "{steps}");
    assert!(lemmas.iter().all(|lemma| !lemma.contains("x2 x3")), "{steps}");
}

#[test]
fn the_model_is_printed_with_its_products_months_and_lists() {
    for (body, line) in
        [(PRODUCTS, "(-1+1x1-1x2x3)"), (MONTHS, "\nmonth x"), (SUMS, "\nlist x3\npart 0+1x2 x3=0+1x4\n")]
    {
        let model = models(&proven(body));
        assert!(model.contains(line), "{model}");
    }
}

#[test]
fn horn_clauses_tell_a_sound_contract_from_one_that_is_off_by_one() {
    let product = "event e(a: int[0 .. 9], b: int[0 .. 9]) { assert a * b <= 81 }";
    for (body, old, new, left_out) in
        [(product, "81", "80", 0), (MONTHS, "28", "29", 1), (SUMS, "* 700", "* 699", 1)]
    {
        let [sound, flawed] =
            [body, &body.replace(old, new)].map(|body| horn_clauses(&parsed(body), None).unwrap());
        assert_eq!(sound.matches("; Left out: ").count(), left_out);
        if has_z3() {
            assert_eq!([z3(&sound), z3(&flawed)], ["sat\n", "unsat\n"], "{sound}");
        }
    }
}
