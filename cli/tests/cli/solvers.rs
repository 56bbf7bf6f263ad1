//! The exports of the model and its proofs, and what Z3 makes of them.

use proof_manifest::sha256;

use crate::support::{DEAD_EVENT, Folder, GRANT, edited, has};

const BATCH: &str = "contract batch party p unit EUR record Line { amount: EUR[1 .. 5] }
    account payee: EUR pool fund: EUR = 12 EUR capacity 12 EUR
    event pay(lines: list[Line]) { for line in lines {
      require line.amount <= fund
      move line.amount from fund to payee
    } }";

const DEPOSITS: &str = "contract deposits party p unit EUR id Saver
    account bank[Saver]: EUR pool held[Saver]: EUR capacity 9 EUR
    event put(who: Saver) { require held[who] < 9 EUR move 1 EUR from bank[who] to held[who] }";

const TILL: &str = "contract till party p unit EUR account bank: EUR enforced pool till: EUR capacity 7 EUR
    event fill { move 2 EUR from bank to till }";

fn exported(source: &str, options: &str) -> String {
    let folder = Folder::new();
    folder.write("a.contract", source);
    folder.run(&format!("export a.contract {options}")).exits(0).stdout
}

fn z3(script: &str) -> String {
    let folder = Folder::new();
    folder.write("script", script);
    folder.shell("z3 -smt2 script").exits(0).stdout
}

#[test]
fn the_model_is_the_one_whose_hash_is_sealed() {
    let folder = Folder::with_signed_grant();
    for form in ["model", "exposure-model"] {
        let model = folder.run(&format!("export m0.yaml --to {form}")).exits(0).stdout;
        assert!(folder.read("m0.yaml").contains(&sha256(&model)), "{model}");
    }
}

#[test]
fn there_is_a_query_for_each_refutation_that_is_sealed() {
    let folder = Folder::with_signed_grant();
    let steps = folder.run("export m0.yaml --to smtlib").exits(0).stdout;
    let manifest = folder.read("m0.yaml");
    assert_eq!(steps.matches(" holds after rule ").count(), manifest.matches("- \"rule ").count());
    assert_eq!(steps.matches(" is not hit in rule ").count(), manifest.matches("- \"hit ").count());
    assert!(steps.contains("; ceiling-safety/total is not hit in rule 0 (any state)\n"), "{steps}");
    assert!(steps.ends_with("; dead-branches/draw is PROVEN, and rests on no invariant.\n"), "{steps}");
    assert_eq!(steps, exported(GRANT, "--to smtlib"));
}

#[test]
fn names_stand_only_in_comments() {
    for form in ["--to smtlib", "--to horn"] {
        let script = exported(&GRANT.replace("club_bank", "förening"), form);
        assert!(script.contains("x0: förening"), "{script}");
        assert!(script.lines().all(|line| line.starts_with(';') || line.is_ascii()), "{script}");
    }
}

#[test]
fn only_selects_obligations_for_horn_clauses_alone() {
    let folder = Folder::with_grant();
    let all = exported(GRANT, "--to horn");
    assert!(all.contains("; pool-safety/fund/floor") && !all.contains("; dead-branches"), "{all}");
    assert!(!exported(GRANT, "--to horn --only ceiling").contains("; pool-safety"));
    folder.run("export grant.contract --to horn --only nothing").exits(2).says("starts with `nothing`");
    folder.run("export grant.contract --to smtlib --only claims").exits(2).says("--only goes with");
}

#[test]
fn a_model_too_wide_for_horn_clauses_is_refused() {
    let folder = Folder::new();
    let pools: String = (0..4_000).map(|number| format!("pool p{number}: EUR capacity 1 EUR\n")).collect();
    folder.write("wide.contract", format!("contract wide party p unit EUR\n{pools}"));
    folder.run("export wide.contract --to horn").exits(2).says("past the limit of 256 MiB");
}

#[test]
fn z3_confirms_each_proof_step_but_not_without_the_lemmas() {
    if !has("z3", "the proof steps in an SMT solver") {
        return;
    }
    for source in [GRANT, BATCH, DEPOSITS, TILL] {
        let steps = exported(source, "--to smtlib");
        assert_eq!(z3(&steps), "unsat\n".repeat(steps.matches("(check-sat)").count()), "{steps}");
        let weakened = steps.lines().map(|line| match line.split_once(" () Bool ") {
            Some((name, _)) if name.contains("lemma") => format!("{name} () Bool true)\n"),
            _ => format!("{line}\n"),
        });
        assert!(z3(&weakened.collect::<String>()).lines().any(|answer| answer == "sat"), "{steps}");
    }
}

#[test]
fn spacer_tells_a_sound_contract_from_one_that_is_off_by_one() {
    if !has("z3", "the Horn clauses in an SMT solver") {
        return;
    }
    for (source, old, new) in [
        (GRANT, "award = 12", "award = 11"),
        (BATCH, "<= fund", "<= fund + 1 EUR"),
        (DEPOSITS, "< 9", "<= 9"),
        (TILL, "enforced", ""),
    ] {
        assert_eq!(z3(&exported(source, "--to horn")), "sat\n", "{source}");
        assert_eq!(z3(&exported(&edited(source, old, new), "--to horn")), "unsat\n", "{source}");
    }
    let source = format!("{GRANT}{DEAD_EVENT}");
    assert_eq!(z3(&exported(&source, "--to horn --only dead-branches/never")), "sat\n");
    assert_eq!(z3(&exported(&source, "--to horn --only dead-branches/draw")), "unsat\n");
}
