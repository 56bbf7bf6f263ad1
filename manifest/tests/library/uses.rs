//! Clauses and pairs: what is refused, and who is to blame.

use proof_manifest::authoring::prove_clause;
use proof_manifest::{Contract, Files, Manifest, NoFiles, Options, Report, STANDARD_LIBRARY, Verdict, prove};

const HEAD: &str = "contract c party p party q unit EUR decimals 2
pool budget: EUR = 100 EUR capacity 100 EUR account bank: EUR\n";

const FEE: &str = "clause fee(unit Money, size: Money[0 ..], cap: Money[0 ..], from pool payer: Money, to place payee: Money) {
  assume fits: size <= cap
  var paid: Money[0 .. cap] = 0
  action charge() {
    assume size <= payer
    let amount = min(size, cap - paid)
    set paid = paid + amount
    move amount from payer to payee
  }
}\n";

const USE: &str = "use fee(size: 10 EUR, cap: 200 EUR, from: budget, to: bank) as f
event order { require budget >= 10 EUR do f.charge() }\n";

#[derive(Clone, Copy)]
struct Folder<'f>(&'f [(&'f str, &'f str)]);

impl Files for Folder<'_> {
    fn read(&mut self, name: &str, _: &str) -> Result<Vec<u8>, String> {
        self.0
            .iter()
            .find(|(each, _)| *each == name)
            .map(|(_, text)| (*text).into())
            .ok_or(format!("no {name}"))
    }
}

fn parsed(source: &str, files: &[(&str, &str)]) -> Result<Contract, String> {
    Contract::parse_with(source, &Options::default(), &mut Folder(files)).map_err(|error| error.to_string())
}

fn violated(report: &Report) -> Vec<String> {
    let unproven = report.obligations().iter().filter(|each| each.verdict > Verdict::Declared);
    unproven
        .inspect(|each| assert_eq!(each.verdict, Verdict::Violated, "{}", each.id))
        .map(|each| each.id.clone())
        .collect()
}

#[test]
fn each_use_owes_the_assumptions_at_its_own_line() {
    let sound = format!("{HEAD}{FEE}{USE}");
    let report = |source: &str| prove(&parsed(source, &[]).unwrap(), &Options::default()).unwrap();
    assert_eq!(violated(&report(&sound)), [""; 0]);
    for (old, new, id) in [
        ("cap: 200 EUR", "cap: 5 EUR", "claims/f.fits"),
        ("require budget >= 10 EUR", "", "claims/order/f.charge/assert"),
    ] {
        let (source, report) = (sound.replace(old, new), report(&sound.replace(old, new)));
        let broken = report
            .obligations()
            .iter()
            .find(|each| each.verdict == Verdict::Violated && each.id.starts_with(id))
            .unwrap();
        let checked = report.contract().checked();
        assert!(source[checked.origins.home(&checked.source, broken.span).start..].starts_with("use fee("));
    }
}

#[test]
fn a_clause_alone_is_proven_for_every_use_that_keeps_its_assumptions() {
    let alone =
        |clause: &str| prove_clause(format!("library l {clause}"), "fee", &Options::default(), &mut NoFiles);
    assert_eq!(violated(&alone(FEE).unwrap()), [""; 0]);
    assert!(Manifest::seal(alone(FEE).unwrap()).is_err());
    for (old, new, id) in [
        ("assume size <= payer", "", "pool-safety/payer/floor"),
        ("min(size, cap - paid)", "size", "claims/run.charge/charge/assert"),
        ("assume fits: size <= cap", "invariant fits: size <= cap", "claims/fits"),
        ("size <= cap", "size <= cap and cap < size", "dead-branches/the.use"),
        ("= 0\n", "= 0 invariant steady: payee >= paid\n", "claims/steady"),
    ] {
        let found = violated(&alone(&FEE.replacen(old, new, 1)).unwrap());
        assert!(found.iter().any(|each| each.starts_with(id)), "{new}: {found:?}");
    }
    for (old, new) in [("cap - paid", "1 Money"), ("= 0\n", "= 0 invariant slow: paid <= old(paid) + size\n")]
    {
        assert!(alone(&FEE.replacen(old, new, 1)).unwrap_err().to_string().contains("E0210"), "{new}");
    }
}

#[test]
fn a_clause_that_some_use_could_break_is_not_proven_alone() {
    let timed = "var done: bool = false schedule s on d { set done = true }";
    let alone = |body: &str| {
        prove_clause(
            format!("library l clause k(unit M, pool p: M, party a, d: date) {{ {body} }}"),
            "k",
            &Options::default(),
            &mut NoFiles,
        )
    };
    for body in [
        "invariant i: p == inflow(p) - outflow(p)".into(),
        format!("{timed} action f() {{ assert now != d or done }}"),
        "account r: M pool h: M capacity unlimited event out by a { move h from h to r } way_out w: h to r { wait until d a sends out }".into(),
        "var n: int[0 .. 9] = 0 enforced invariant i: n <= 1 action up() { assert n <= 1 set n = min(n + 1, 9) }".into(),
    ] {
        assert!(alone(&body).unwrap_err().to_string().contains("E0210"), "{body}");
    }
    assert_eq!(
        violated(&alone(&format!("{timed} invariant i: now >= d implies done")).unwrap()),
        ["claims/i"]
    );
    assert_eq!(violated(&alone(&format!("{timed} invariant i: now > d implies done")).unwrap()), [""; 0]);
    let overdrawn = format!(
        "{HEAD}{FEE}{}",
        USE.replace("do f.charge()", "debit 200 EUR from budget do f.charge() credit 200 EUR to budget")
    );
    let report = prove(&parsed(&overdrawn, &[]).unwrap(), &Options::default()).unwrap();
    assert!(
        report
            .obligations()
            .iter()
            .any(|each| each.statement == "assume budget >= 0" && each.verdict == Verdict::Violated)
    );
}

#[test]
fn a_schedule_of_a_clause_alone_counts_from_any_first_day() {
    let clause = "library l clause rent(party tenant, last: date) {
      var months: int[0 ..] = 0
      schedule due every month until last { set months = months + 1 assert now <= last }
      possible twice: months == 2
    }";
    let alone =
        |source: &str| violated(&prove_clause(source, "rent", &Options::default(), &mut NoFiles).unwrap());
    assert_eq!(alone(clause), [""; 0]);
    assert_eq!(alone(&clause.replace("now <= last", "now < last")).len(), 1);
}

#[test]
fn the_contract_cannot_change_what_a_clause_means() {
    for (old, new, error) in [
        ("do f.charge()", "set f.paid = 0", "only its own code"),
        (
            "event order",
            "fn min(a: EUR, b: EUR) -> EUR { return a } event order",
            "would mean something of the contract",
        ),
        ("min(size, cap - paid)", "min(size, budget)", "would mean something of the contract"),
        ("event order", "var f.fake: bool = true event order", "belongs to what is used as `f`"),
        ("to: bank", "to: budget", "given for two parameters"),
        ("account bank:", "account bank[Party]:", "is given one entry"),
        ("from: budget", "from: bank", "expected a pool"),
        (", to: bank", "", "needs `to`"),
        ("size: 10 EUR", "size: -10 EUR", "E0305"),
        ("size: 10 EUR", "size: bank", "E0307"),
        ("size: 10 EUR", "sise: 10 EUR", "has no parameter `sise`"),
        ("let amount", "let size = cap let amount", "E0203"),
        ("set paid", "assume paid >= 0 set paid", "stands first"),
        ("require budget", "assume budget", "only a clause can `assume`"),
        (
            "  var paid",
            "  use fee(size: size, cap: cap, from: payer, to: payee) as again var paid",
            "uses itself",
        ),
    ] {
        let found = parsed(&format!("{HEAD}{FEE}{USE}").replacen(old, new, 1), &[]).err().unwrap_or_default();
        assert!(found.contains(error), "{new}: {found}");
    }
    let outer = "clause both(unit M, size: M[0 ..], pool a: M, place b: M) { use fee(size: size, cap: size, from: a, to: b) as inner }
        use both(size: 1 EUR, a: budget, b: bank) as o event order { do o.inner.charge() }";
    assert!(parsed(&format!("{HEAD}{FEE}{outer}"), &[]).unwrap_err().contains("from outside the clause"));
}

#[test]
fn a_local_of_a_clause_hides_nothing_that_it_is_given() {
    let source = format!("{HEAD}{FEE}{USE} example e {{ p sends order expect amount == 10 EUR }}")
        .replace("bank", "amount");
    assert!(parsed(&source, &[]).unwrap().failed_examples().is_empty());
}

#[test]
fn the_new_words_are_still_names() {
    let source = "contract library party use unit assume const same = 5 assume account link: assume
        var clause: assume = same event brings(only: assume[0 .. 5]) by use { set clause = 5 assume set clause = only }";
    assert!(parsed(source, &[]).unwrap().checked().later_construct.is_none());
}

#[test]
fn a_path_stays_below_the_folder_and_nests_have_an_end() {
    let library = format!("library l {FEE}");
    let from = |path: &str| {
        parsed(
            &format!("{HEAD}{}", USE.replace(" as f", &format!(" from {path:?} as f"))),
            &[(path, &library)],
        )
    };
    assert!(from("terms/fees.contract").is_ok());
    for path in [
        "../a.contract",
        "/a.contract",
        "a/../../a.contract",
        "C:a.contract",
        "a\\b.contract",
        "a.yaml!b.contract",
        ".ssh/a.contract",
        "id_rsa",
    ] {
        assert!(from(path).unwrap_err().contains("E0207"), "{path}");
    }
    let nest = |depth: usize, uses: usize| {
        let inner = |level: usize| {
            (0..uses).map(|each| format!("use c{}() as u{each} ", level + 1)).collect::<String>()
        };
        let clauses: String =
            (1..depth).map(|level| format!("clause c{level}() {{ {} }}\n", inner(level))).collect();
        parsed(&format!("{HEAD}{clauses}clause c{depth}() {{ }} use c1() as top"), &[])
    };
    assert!(nest(8, 2).is_ok());
    assert!(nest(9, 1).unwrap_err().contains("deeper than the limit of 8"));
    assert!(nest(8, 30).unwrap_err().contains("at most 10_000 uses"));
}

#[test]
fn a_manifest_holds_each_source_and_no_other() {
    let (library, options) = (format!("library l {FEE}"), Options::default());
    let source = format!("{HEAD}{}", USE.replace(" as f", " from \"fees.contract\" as f"));
    let sealed =
        Manifest::seal(prove(&parsed(&source, &[("fees.contract", &library)]).unwrap(), &options).unwrap())
            .unwrap();
    let again = Manifest::verify(sealed.text(), &options).unwrap();
    assert_eq!(Vec::from_iter(again.contract().sources()), [("fees.contract", &*library)]);
    assert_eq!(again.contract().source(), source);
    let extra = "  sources:\n    - name: a.contract\n      sha256: a\n      lines:\n        - a\n";
    for (old, new) in [
        ("cap - paid", "cap  - paid"),
        ("name: fees.contract", "name: other.contract"),
        ("  sources:\n", extra),
    ] {
        assert!(
            sealed.text().contains(old)
                && Manifest::verify(sealed.text().replace(old, new), &options).is_err(),
            "{new}"
        );
    }
}

#[test]
fn each_standard_clause_is_proven_alone_and_each_mutant_is_violated() {
    let mutants = Vec::from_iter(
        include_str!("../../../corpus/library/mutants.txt")
            .lines()
            .map(|line| Vec::from_iter(line.split('\t'))),
    );
    for (name, text) in STANDARD_LIBRARY {
        let alone = |text: &str| prove_clause(text, name, &Options::default(), &mut NoFiles).unwrap();
        assert_eq!(violated(&alone(text)), [""; 0]);
        let shown = parsed(text, &[]).unwrap();
        assert!(!shown.checked().examples.is_empty() && shown.failed_examples().is_empty(), "{name}");
        assert!(mutants.iter().any(|mutant| mutant[0] == *name), "{name} has no mutant");
        for mutant in mutants.iter().filter(|mutant| mutant[0] == *name) {
            let report = alone(&text.replacen(mutant[1], mutant[2], 1));
            assert!(report.obligations().iter().any(|each| each.has_counterexample()), "{mutant:?}");
        }
    }
}

const BUYER: &str = "contract a term 2027-01-01 .. 2027-12-31 party us party them unit EUR id Order
account bank: EUR account theirs: EUR
event order(no: Order) by them {} event pay(no: Order) by them { require due.open[no] move 5 EUR from theirs to bank }
duty due for no in Order after order: them must pay by now + 30 days else { move 1 EUR from theirs to bank }";

const PAIR: &str = "contract pair use contract \"a.contract\" as up use contract \"b.contract\" as down
same Order: up.Order, down.Order same ours: up.bank, down.theirs
link placed: only up.order brings down.order(no: no) link paid: only up.pay brings down.pay(no: no)
invariant even: ours >= 0\n";

#[test]
fn a_link_opens_and_ends_the_other_sides_duties() {
    let found = |other: &str| {
        violated(
            &prove(
                &parsed(PAIR, &[("a.contract", BUYER), ("b.contract", other)]).unwrap(),
                &Options::default(),
            )
            .unwrap(),
        )
    };
    let example = "example e { up.them sends up.order(no: \"1\") expect down.due.open[\"1\"] and down.due.lapses[\"1\"] == 2027-02-01
        up.them sends up.pay(no: \"1\") expect not down.due.open[\"1\"] and ours == 0 and down.bank == 5 EUR }";
    assert_eq!(
        parsed(&format!("{PAIR}{example}"), &[("a.contract", BUYER), ("b.contract", BUYER)])
            .unwrap()
            .failed_examples(),
        []
    );
    let sooner = found(&BUYER.replace("30 days", "20 days"));
    assert!(
        sooner.contains(&"claims/even".into())
            && sooner.iter().any(|id| id.starts_with("claims/up.pay/paid/")),
        "{sooner:?}"
    );
}

#[test]
fn a_pair_that_would_change_a_side_is_refused() {
    for (old, new, error) in [
        ("unit EUR", "unit EUR decimals 2", "other decimals"),
        ("unit EUR", "", "no type or unit is declared"),
        ("term 2027-01-01 .. 2027-12-31", "", "E0205"),
        (
            "2027-01-01 .. 2027-12-31",
            "2027-06-01 .. 2027-12-31 duty early: us must early_one by 2027-02-01 else {} event early_one {}",
            "E0305",
        ),
        ("id Order", "id Order matching \"[0-9]\"", "another pattern"),
        ("account bank: EUR", "account bank: EUR var last: Party = us", "`Party`"),
        ("account bank: EUR", "enforced pool bank: EUR capacity 9 EUR", "may refuse"),
        (
            "account bank: EUR",
            "account bank: EUR enforced invariant up: bank >= old(bank)",
            "would refuse the other side",
        ),
        ("account bank: EUR", "account bank: EUR join done when all of pay {}", "waits for"),
        ("pay(no: Order) by them", "pay(no: Order) by them, us", "say who sends it"),
        ("account bank: EUR", "account bank: EUR use contract \"a.contract\" as inner", "sides of its own"),
    ] {
        let found =
            parsed(PAIR, &[("a.contract", BUYER), ("b.contract", &BUYER.replacen(old, new, 1))]).unwrap_err();
        assert!(found.contains(error), "{new}: {found}");
    }
    for (more, error) in [
        ("event gift { move 1 EUR from up.bank to up.theirs }", "only its own code"),
        ("term 2027-01-01 .. 2027-01-02", "their days"),
        ("same both: up.us, up.them", "of each of two or more sides"),
        ("same odd: up.us, down.bank", "all of one sort"),
        ("link again: up.pay brings down.order(no: no)", "at most one event of each side"),
        ("link back: down.pay brings up.order(no: no)", "cannot bring about another"),
    ] {
        let found =
            parsed(&format!("{PAIR}{more}"), &[("a.contract", BUYER), ("b.contract", BUYER)]).unwrap_err();
        assert!(found.contains(error), "{more}: {found}");
    }
}

#[test]
fn an_event_that_a_schedule_brings_about_comes_after_its_own_sides_timed_steps() {
    let up = "contract up term 2027-01-01 .. 2027-12-31 party p schedule due on 2027-06-01 {}";
    let down =
        "contract down term 2027-01-01 .. 2027-12-31 party p var is_fined: bool = false event pay by p {}
        duty prompt: p must pay by 2027-05-31 else { set is_fined = true }";
    let pair = |first: &str, second: &str| {
        let source = format!(
            "contract pair use contract \"{first}.contract\" as {first} use contract \"{second}.contract\" as {second}
            link l: only up.due brings down.pay invariant never_fined: not down.is_fined"
        );
        parsed(&source, &[("up.contract", up), ("down.contract", down)])
    };
    assert!(pair("up", "down").unwrap_err().contains("would come before the timed steps"));
    assert_eq!(
        violated(&prove(&pair("down", "up").unwrap(), &Options::default()).unwrap()),
        ["claims/never_fined"]
    );
}
