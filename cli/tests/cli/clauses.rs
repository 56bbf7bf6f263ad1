//! Clauses and pairs across files.

use proof_manifest::{Contract, Options, TEMPLATES, sha256};
use proof_manifest_dsl::contract::{PlaceId, PlaceKind};
use proof_manifest_dsl::interpret::{Machine, Outcome, State};
use proof_manifest_testkit::wander::wander;
use rayon::prelude::*;

use crate::support::{Folder, each, edited, files_in};

const LIBRARY: &str = "library tolls

clause toll(unit Money, size: Money[0 ..], from place payer: Money, to place payee: Money) {
  action charge() { move size from payer to payee }
}
";

const ROAD: &str = "contract road
party driver
unit EUR
pool card: EUR = 9 EUR capacity 9 EUR
account keeper: EUR
use toll(size: 3 EUR, from: card, to: keeper) from \"tolls.contract\" as gate
event pass by driver { require card >= 3 EUR do gate.charge() }
";

fn with_road() -> Folder {
    let folder = Folder::new();
    folder.shell("mkdir work terms").exits(0);
    folder.write("work/road.contract", ROAD);
    folder.write("terms/tolls.contract", LIBRARY);
    folder
}

#[test]
fn a_use_reads_only_below_the_named_folders() {
    let folder = with_road();
    folder.run("check work/road.contract").exits(1).says("there is no `tolls.contract`");
    folder.run("check work/road.contract --library terms").exits(0);
    folder
        .shell("ln -s ../terms/tolls.contract work/ && manifest check work/road.contract")
        .exits(1)
        .says("leads out of");
    folder
        .shell("rm work/tolls.contract && mkfifo work/tolls.contract && manifest check work/road.contract")
        .exits(1)
        .says("no plain file");
    folder.shell("rm work/tolls.contract && cp terms/tolls.contract work/ && cd work && manifest check road.contract").exits(0);
    folder.run("check work/road.contract --library terms").exits(1).says("may mean");
}

#[test]
fn a_manifest_needs_no_other_file_and_a_changed_clause_shows_where_it_is_used() {
    let folder = with_road();
    folder.run("genesis work/road.contract --library terms -o m.yaml").exits(0);
    folder.write("terms/tolls.contract", crate::support::as_windows_saves_it(LIBRARY));
    folder.run("genesis work/road.contract --library terms -o again.yaml").exits(0);
    assert_eq!(folder.read("m.yaml"), folder.read("again.yaml"));
    folder.write("terms/tolls.contract", edited(LIBRARY, "move size", "move 2 * size"));
    folder
        .run("verify m.yaml --proofs-only --library terms --contract work/road.contract")
        .exits(0)
        .says("uses toll as gate, from tolls.contract");
    folder.run("render m.yaml -o page.html").exits(0);
    assert!(folder.read("page.html").contains("move gate.size from card to keeper"));
    folder
        .run("diff m.yaml work/road.contract --library terms")
        .exits(1)
        .says("action/gate.charge")
        .says("move 2 * gate.size from card");
    let broken = folder.run("check work/road.contract --library terms").exits(1);
    broken.says("--> tolls.contract:4:21").says("used here, as `gate`");
}

#[test]
fn an_error_in_another_file_names_that_file_and_the_use() {
    let folder = with_road();
    folder.write("work/tolls.contract", edited(LIBRARY, "move size", "move size + 1%"));
    folder
        .run("check work/road.contract")
        .exits(1)
        .says("--> tolls.contract:4:")
        .says("used here, as `gate`");
    let error = &folder.run("check work/road.contract --format json").json()["diagnostics"][0];
    assert!(
        error["line"] == 6 && error["message"].as_str().unwrap().ends_with("(at tolls.contract:4)"),
        "{error}"
    );
    folder.write("work/tolls.contract", edited(LIBRARY, "from payer to", "from payer"));
    folder.run("check work/road.contract").exits(1).says("error[E0101]").says("--> tolls.contract:4:");
}

#[test]
fn a_library_is_checked_clause_by_clause_and_never_sealed() {
    let folder = with_road();
    folder.run("check terms/tolls.contract").exits(0).says("the clause `toll`, for every use");
    assert_eq!(folder.run("check terms/tolls.contract --format json").json()["clause"], "toll");
    folder.run("check terms/tolls.contract --clause tol").exits(1).says("has no clause `tol`");
    folder.run("genesis terms/tolls.contract").says("it is a library");
    folder
        .shell("manifest clauses retention > r.contract && manifest check r.contract")
        .exits(0)
        .says("as expected");
    folder.run("clauses").exits(0).says("late_interest");
    folder.run("fmt --check terms/tolls.contract r.contract").exits(0);
}

#[test]
fn nobody_signs_another_text_as_a_standard_clause() {
    let folder = Folder::new();
    folder.run("genesis corpus/back-to-back/main.contract -o m.yaml").exits(0);
    let standard = folder.run("clauses retention").stdout;
    let (old, new) = ("library retention", "library kept_back");
    let forged = edited(
        &edited(&folder.read("m.yaml"), old, new),
        &sha256(&standard),
        &sha256(edited(&standard, old, new)),
    );
    folder.write("forged.yaml", forged);
    folder.run("keygen --as client -o key").exits(0);
    folder.run("verify forged.yaml --proofs-only").exits(0).says("NOT this release's");
    folder.run("sign forged.yaml --as client --key key").exits(1).says("this release's has another text");
    folder.run("sign m.yaml --as client --key key").exits(0);
}

#[test]
fn a_pair_is_proven_back_to_back_and_its_twin_shows_the_day_and_the_amount_of_the_gap() {
    let folder = Folder::new();
    folder
        .shell("cp corpus/back-to-back/*.contract . && manifest genesis main.contract -o main.yaml")
        .exits(0);
    let sealed = |hash: &str| {
        edited(
            &folder.read("pair.contract"),
            "\"main.contract\"",
            &format!("\"main.yaml\" sealed \"{hash}\""),
        )
    };
    folder.write("wrong.contract", sealed(&sha256("")));
    folder.run("check wrong.contract").exits(1).says("not the one that is named");
    folder.write("named.contract", sealed(&sha256(folder.read("main.yaml"))));
    let hash = format!("main.yaml has the SHA-256 {}", sha256(folder.read("main.yaml")));
    folder.run("diff pair.contract named.contract").exits(1).says(&hash);
    folder.shell("manifest genesis named.contract --strict -o pair.yaml && rm main.* sub.contract").exits(0);
    folder.run("verify pair.yaml --proofs-only").exits(0).says("takes for granted: link passed_up");

    let gap = "check corpus/back-to-back/pair.flawed.contract --only claims/never_out_of_pocket";
    let broken = &folder.run(&format!("{gap} --format json")).exits(1).json()["obligations"][0];
    assert_eq!(each(&broken["trace"]).last().unwrap()["event"], "sub.take_over");
    // Of what is certified, 102% comes in less 5% of that, and all goes out.
    let certified: f64 = broken["trace"][0]["args"]["amount"].as_str().unwrap().parse().unwrap();
    let shown = folder.run(gap).says("2028-02-01  sub.take_over").stdout.replace('_', "");
    let gap: f64 = shown.split_once("ourbank = ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    assert!((gap - certified * (1.02 * 0.95 - 1.0)).abs() < 0.02, "{shown}");
}

#[test]
fn each_template_seals_as_it_comes() {
    assert_eq!(
        Vec::from_iter(TEMPLATES.iter().map(|(name, _)| *name)),
        ["construction", "framework", "grant", "loan"]
    );
    TEMPLATES.par_iter().for_each(|(name, _)| {
        let folder = Folder::new();
        folder.run(&format!("init ours --from {name}")).exits(0);
        assert!(folder.read("ours.contract").contains("\ncontract ours\n"));
        assert_eq!(folder.run("genesis ours.contract").exits(0).stdout.matches("warning").count(), 0);
        folder.run("fmt --check ours.contract").exits(0);
    });
}

#[test]
fn on_the_library_the_real_contracts_are_shorter_and_give_the_same_balances() {
    files_in("corpus/library", ".contract").par_iter().for_each(|path| {
        let sources =
            [path.replace("library", "real-size"), path.clone()].map(|path| Folder::new().read(&path));
        assert!(sources[1].lines().count() < sources[0].lines().count(), "{path}");
        let contracts = sources.map(|source| Contract::parse(source, &Options::default()).unwrap());
        let [old, new] = contracts.each_ref().map(Contract::checked);
        let twin_of = |place: usize| {
            PlaceId(
                new.places
                    .iter()
                    .position(|each| each.heading.name == old.places[place].heading.name)
                    .unwrap(),
            )
        };
        let holders = (0..old.places.len())
            .filter(|place| matches!(old.places[*place].kind, PlaceKind::Account | PlaceKind::Pool { .. }));
        let holders = Vec::from_iter(holders.map(|place| (PlaceId(place), twin_of(place))));
        let names = |contract: &proof_manifest_dsl::contract::Contract| {
            Vec::from_iter(contract.events.iter().map(|each| each.heading.name.clone()))
        };
        assert_eq!(names(old), names(new));
        for seed in 0..1_000 {
            // A log of either is tried on both, so neither accepts more.
            let writer = [old, new][seed as usize % 2];
            let mut machines = [old, new].map(|each| Machine::new(each, State::first(each)));
            for line in wander(writer, &State::first(writer), seed, 120) {
                let [before, after] = machines
                    .each_mut()
                    .map(|machine| matches!(machine.run(&line, &mut ()), Outcome::Accepted));
                assert_eq!(before, after, "{path}, seed {seed}: {line:?}");
            }
            let [before, after] = machines.each_ref().map(Machine::state);
            for (place, twin) in &holders {
                for key in before.keys(*place) {
                    assert_eq!(
                        before.get(*place, key.as_ref()),
                        after.get(*twin, key.as_ref()),
                        "{path}, seed {seed}"
                    );
                }
            }
        }
    });
}

#[test]
fn a_side_that_loses_a_promise_which_stays_behind_is_a_regression() {
    let folder = Folder::new();
    folder.shell("cp -r corpus/back-to-back/ old && cp -r old new").exits(0);
    folder.write(
        "old/sub.contract",
        folder.read("old/sub.contract") + "invariant only_up: certified >= old(certified)\n",
    );
    folder
        .run("diff old/pair.contract new/pair.contract")
        .exits(1)
        .says("use/sub")
        .says("-invariant only_up");
    for (side, promise) in [("old", "invariant steady: n >= old(n)"), ("new", "")] {
        folder.write(
            &format!("{side}/sub.contract"),
            folder.read("corpus/back-to-back/sub.contract") + "use extra() from \"extra.contract\" as x",
        );
        folder.write(
            &format!("{side}/extra.contract"),
            format!("library l clause extra() {{ var n: int[0 .. 1] = 0 {promise} }}"),
        );
    }
    folder.run("diff old/pair.contract new/pair.contract").exits(1).says("use/sub");
}

#[test]
fn a_deadline_that_moves_with_a_constant_is_shown_with_its_event() {
    let folder = Folder::new();
    let source = "contract c term 2027-01-01 .. 2027-12-31 party a party b const window = 30 days
        event bill by a { require now <= 2027-06-30 } event pay by b {}
        duty payment after bill: b must pay by now + window else {}";
    folder.write("old.contract", source);
    folder.write("new.contract", source.replace("30 days", "0 days").replace("06-30", "06-29"));
    folder
        .run("diff old.contract new.contract")
        .exits(1)
        .says("the duty payment is due by now + window, where window = 0 days");
}

#[test]
fn another_order_under_a_share_or_an_annuity_is_a_regression_of_its_own() {
    let folder = Folder::new();
    for statement in [
        "for lot in Lot share 1 EUR as part by 1 { move part from payer to paid[lot] }",
        "move round_down(90 EUR / annuity_factor(if lot == a then 1 else 2 for lot in Lot)) from payer to paid[a]",
    ] {
        let source = format!(
            "contract c party p unit EUR enum Lot {{ a, b }} account payer: EUR account paid[Lot]: EUR event e {{ {statement} }}"
        );
        folder.write("old.contract", &source);
        folder.write("new.contract", source.replace("a, b", "b, a"));
        folder.run("diff old.contract new.contract --no-exposure").exits(1).says("order/Lot");
    }
}
