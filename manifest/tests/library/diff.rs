//! What `diff` calls each kind of edit.

use proof_manifest::ChangeKind::{self, Change, Improvement, Regression};
use proof_manifest::{Report, diff};

use crate::{corpus, parsed};

const SOURCE: &str = "contract works
party buyer
party builder
party auditor
unit EUR
const cap = 100 EUR
const rate = 10%
fn limit() -> EUR { return cap + 20 EUR }
account builder_bank: EUR
account agent: EUR
pool budget: EUR = 100 EUR capacity 100 EUR
var done: bool = false
/// Clause 1.
ceiling paid: builder_bank <= cap
ceiling all_paid: builder_bank + agent <= limit()
invariant in_order: budget >= 0 and agent >= 0
event pay(amount: EUR[1 .. 10]) by buyer {
  require not done
  require amount <= budget
  let fee = round_down(rate of amount)
  move amount - fee from budget to builder_bank
  move fee from budget to agent
  ensures budget <= old(budget)
}
event finish by buyer { set done = true }
join first when all of pay, finish {}
join second when 1 of pay, finish {}
";

#[track_caller]
fn changes(old: &str, new: &str) -> Vec<(String, ChangeKind, String)> {
    let found = diff(&Report::unchecked(&parsed(old)), &Report::unchecked(&parsed(new)));
    found.changes().iter().map(|each| (each.id.clone(), each.kind, each.summary.clone())).collect()
}

#[test]
fn each_edit_gets_its_kind_and_its_sentence() {
    for (old, new, id, kind, words) in [
        ("cap = 100", "cap = 101", "ceiling-safety/paid", Regression, "is weaker"),
        ("cap + 20", "cap + 21", "ceiling-safety/all_paid", Regression, "is weaker"),
        ("cap = 100", "cap = 99", "ceiling-safety/paid", Improvement, "is stronger"),
        ("builder_bank <= cap", "2 * builder_bank <= cap", "ceiling-safety/paid", Improvement, "is stronger"),
        ("builder_bank <= cap", "agent <= cap", "ceiling-safety/paid", Regression, "says something else"),
        ("ceiling paid", "ceiling renamed", "ceiling-safety/paid", Regression, "is dropped"),
        ("ceiling paid", "enforced ceiling paid", "ceiling-safety/paid", Regression, "now enforced"),
        ("Clause 1.", "Clause 2.", "ceiling-safety/paid", Change, "other prose"),
        (" and agent >= 0", "", "claims/in_order", Regression, "is weaker"),
        ("agent >= 0", "agent >= 0 and agent <= cap", "claims/in_order", Improvement, "is stronger"),
        ("invariant in_order", "possible in_order", "claims/in_order", Regression, "becomes"),
        ("to builder_bank", "to agent", "ceiling-safety/paid", Regression, "vacuous"),
        ("to builder_bank", "to agent", "event/pay", Regression, "to whom"),
        ("from budget to agent", "from agent to budget", "event/pay", Regression, "the other way round"),
        ("capacity 100 EUR", "capacity unlimited", "pool-safety/budget/capacity", Regression, "is dropped"),
        ("capacity 100 EUR", "capacity unlimited", "fragment-exits/budget", Regression, "leaves the bounded"),
        ("  ensures budget <= old(budget)\n", "", "claims/pay", Regression, "drops a claim"),
        ("  require not done\n", "", "event/pay", Change, "has a looser guard"),
        (
            "10]) by buyer",
            "10]) by buyer, builder",
            "event/pay",
            Regression,
            "can now also be sent by builder",
        ),
        ("rate = 10%", "rate = 11%", "event/pay", Regression, "how much is paid"),
        ("10]) by buyer", "10])", "event/pay", Regression, "sent by auditor and builder"),
        ("EUR[1 .. 10]", "EUR[1 .. 20]", "event/pay", Change, "is changed"),
        ("party buyer", "party buyer \"Shell Ltd\"", "party/buyer", Regression, "another legal name"),
        (
            "join first",
            "event quit by builder { set done = true } join first",
            "event/quit",
            Regression,
            "now writes done",
        ),
        ("join first", "event notice by builder {} join first", "event/notice", Change, "is new"),
        ("party auditor\n", "", "party/auditor", Regression, "is removed"),
    ] {
        let found = changes(SOURCE, &SOURCE.replacen(old, new, 1));
        let is_there =
            found.iter().any(|each| each.0.starts_with(id) && each.1 == kind && each.2.contains(words));
        assert!(is_there, "`{old}` as `{new}` gives {found:?}");
    }
}

const CLAIMING: &str = "contract claiming party alice party bob unit EUR
enum Seat { bob, alice }
account bank[Party]: EUR
account other: EUR
pool budget: EUR = 100 EUR capacity 100 EUR
ceiling cap: all(bank[p] <= 10 EUR for p in Party where p == (Party.bob))
invariant funded: budget >= 0
action audit() { assert budget >= 50 EUR }
event inspect { do audit() }
event fee { move 1 EUR from budget to bank[(Party.bob)] }
event pay { PAY do audit() }
event tip { PAY ensures budget >= 10 EUR }
event gift { PAY let left = budget assert left >= 0 }
";

#[test]
fn nothing_slips_past_in_brackets_or_by_when_it_is_judged() {
    let paying = |source: &str| source.replace("PAY", "move 2 EUR from budget to other");
    let after = |old, new| changes(&paying(CLAIMING), &paying(&CLAIMING.replace(old, new)));
    for (old, new, id, kind) in [
        ("bank[(Party.bob)]", "bank[(Party.alice)]", "event/fee", Regression),
        ("<= 10 EUR for", "<= 99 EUR for", "ceiling-safety/cap", Regression),
        ("budget >= 0", "budget >= old(0 EUR)", "claims/funded", Regression),
        ("budget >= 0", "budget >= 0 and old(budget) >= 0", "claims/funded", Regression),
        ("PAY do audit()", "PAY", "claims/pay/audit", Regression),
        ("PAY do audit()", "PAY if budget > 60 EUR { do audit() }", "claims/pay/audit", Regression),
        ("PAY do audit()", "do audit() PAY", "claims/pay/audit", Regression),
        ("PAY ensures budget >= 10 EUR", "assert budget >= 10 EUR PAY", "claims/tip", Regression),
        ("PAY let left = budget", "let left = budget PAY", "claims/gift", Regression),
    ] {
        let found = after(old, new);
        assert!(found.iter().any(|each| each.0.starts_with(id) && each.1 == kind), "`{new}` gives {found:?}");
    }
    assert_eq!(after("(Party.bob)", "Party.bob"), []);
    assert_eq!(Vec::from_iter(after("PAY", "PAY PAY").iter().map(|each| each.1)), [Regression; 3]);
}

#[test]
fn layout_and_an_order_that_means_nothing_are_no_change() {
    for (old, new) in [
        ("  ", "\t"),
        ("party buyer\nparty builder", "party builder // first\nparty buyer"),
        ("account builder_bank: EUR\naccount agent: EUR", "account agent: EUR\naccount builder_bank: EUR"),
        ("require not done\n  require amount <= budget", "require amount <= budget\n  require not done"),
        ("builder_bank + agent <= limit()", "(agent + builder_bank) <= cap + 20 EUR"),
        ("amount <= budget", "budget >= amount"),
        ("fee", "commission"),
        ("100 EUR", "1_00.0 EUR"),
    ] {
        assert_eq!(changes(SOURCE, &SOURCE.replace(old, new)), [], "`{old}` as `{new}`");
    }
}

#[test]
fn an_order_that_has_meaning_is_a_change() {
    let swapped = |first: &str, second: &str| {
        let [one, other] =
            [first, second].map(|start| SOURCE.lines().find(|line| line.contains(start)).unwrap());
        changes(SOURCE, &SOURCE.replace(&format!("{one}\n{other}"), &format!("{other}\n{one}")))[0].0.clone()
    };
    assert_eq!(swapped("join first", "join second"), "order/joins");
    assert_eq!(swapped("move amount", "move fee"), "event/pay");
}

#[test]
fn the_order_of_state_and_parties_means_nothing_in_the_corpus() {
    for contract in corpus(&["", "extensions"]) {
        let mut lines: Vec<&str> =
            contract.source().lines().filter(|line| !line.starts_with("///")).collect();
        let plain = lines.join("\n");
        // A loop over the parties runs in their order.
        let parties = (!plain.contains("in Party {")).then_some("party ");
        for word in ["account ", "pool ", "var ", "const ", "unit ", "enum "].into_iter().chain(parties) {
            let is_whole = |line: &str| line.starts_with(word) && !line.ends_with(['{', '=']);
            lines.chunk_by_mut(|one, next| is_whole(one) && is_whole(next)).for_each(<[_]>::reverse);
        }
        assert_eq!(changes(&plain, &lines.join("\n")), [], "{}", contract.name());
    }
}
