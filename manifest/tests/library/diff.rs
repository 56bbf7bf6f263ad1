//! What `diff` calls each kind of edit.

use proof_manifest::ChangeKind::{self, Change, Improvement, Regression};
use proof_manifest::{Contract, Options, Report, diff};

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
        ("  require not done\n", "", "event/pay", Regression, "has a looser guard"),
        (
            "10]) by buyer",
            "10]) by buyer, builder",
            "event/pay",
            Regression,
            "can now also be sent by builder",
        ),
        ("rate = 10%", "rate = 11%", "event/pay", Regression, "how much is paid"),
        ("10]) by buyer", "10])", "event/pay", Regression, "sent by auditor and builder"),
        ("EUR[1 .. 10]", "EUR[1 .. 20]", "event/pay", Regression, "other ranges"),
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

const ESCROW: &str =
    "contract escrow term 2027-01-01 .. 2027-12-31 party buyer party seller unit EUR id Invoice
account buyer_bank: EUR account seller_bank: EUR
pool held: EUR = 100 EUR capacity 100 EUR
register paid: Invoice
enforced bucket allowance: EUR capacity 9 EUR refill 9 EUR every month
pool spare: EUR = 5 EUR capacity 5 EUR
record Terms { fee: EUR[0 .. 1], payee: Party }
event offer(terms: Terms) by seller { set price = terms.fee }
var accepted: bool = false
var disputed: bool = false
var deadline: date = 2027-06-01
var price: EUR[0 .. 100] = 10 EUR
var limit: EUR[0 .. 100] = 50 EUR
var notes: int[0 .. 9] = 0
enforced ceiling total: seller_bank <= limit
event accept by buyer {} event deliver by seller {} event inspect by buyer {}
join done when all of accept, deliver, inspect { set accepted = true }
event dispute by buyer { set disputed = true }
event reprice(new: EUR[0 .. 100]) by buyer { set price = new }
event note by buyer { require notes < 9  set notes = notes + 1 }
event invoice(no: Invoice) by seller {
  require accepted and not disputed  require no not in paid
  append no to paid  move price from held to seller_bank
}
event refund by buyer, seller { require now >= deadline  move held from held to buyer_bank }
schedule back on 2027-12-01 { move held from held to buyer_bank }
";

#[test]
fn each_changed_term_and_each_new_hand_on_old_state_is_a_regression() {
    for (old, new, wanted) in [
        ("require accepted and", "require", &["event/invoice"][..]),
        ("require no not in paid", "", &["event/invoice"]),
        ("all of", "2 of", &["join/done"]),
        ("by buyer, seller", "by seller", &["event/refund"]),
        ("disputed = true", "disputed = false", &["event/dispute"]),
        ("new: EUR[0", "new: EUR[100", &["event/reprice"]),
        ("schedule back", "// ", &["schedule/back"]),
        ("2027-06-01", "2027-01-01", &["var/deadline"]),
        ("= 50 EUR", "= 100 EUR", &["var/limit"]),
        ("2027-12-31", "2027-12-02", &["contract/term"]),
        ("notes < 9", "notes < 8", &["event/note"]),
        ("notes: int[0 .. 9]", "notes: int[0 .. 10]", &["var/notes"]),
        ("fee: EUR[0 .. 1]", "fee: EUR[0 .. 100]", &["record/Terms"]),
        ("party seller", "party seller party shell", &["party/shell"]),
        ("spare: EUR = 5", "spare: EUR = 0", &["pool/spare"]),
        ("event note by buyer", "// ", &["event/note"]),
        ("unit EUR", "unit EUR decimals 2", &["unit/EUR"]),
        ("event note", "event tidy by seller { set notes = 0 } event note", &["event/tidy"]),
        ("event note", "event meet by buyer { spend 1 EUR from allowance } event note", &["event/meet"]),
        ("event note", "var fresh: bool = false event mark { set fresh = true } event note", &["event/mark"]),
        (
            "event note",
            "var fresh: bool = false join mark when 1 of note, accept { set fresh = true } event note",
            &[],
        ),
        ("event note", "/// Clause 9.\nevent note", &[]),
    ] {
        let found = changes(ESCROW, &ESCROW.replacen(old, new, 1));
        let regressions =
            Vec::from_iter(found.iter().filter(|each| each.1 == Regression).map(|each| &each.0));
        assert!(!found.is_empty() && regressions == wanted, "`{old}` as `{new}` gives {found:?}");
    }
}

#[test]
fn another_list_cap_has_an_id_of_its_own() {
    let source = "contract c party p record Line { n: int[0 .. 1] } event note(lines: list[Line]) {}";
    let [old, new] = ["list-cap: 5000", "list-cap: 9000"].map(|profile| {
        Report::unchecked(&Contract::parse(source, &Options::from_profile(profile).unwrap()).unwrap())
    });
    let found = diff(&old, &new);
    let cap = found.regressions().find(|each| each.id == "contract/list-cap").unwrap();
    assert_eq!(cap.after.as_deref(), Some("at most 9_000 lines"));
}

const ALLOTTING: &str = "contract allotting party first party second
enum Seat { left, right }
var open: bool = false var sole: bool = true var count: int[0 .. 9] = 0 var seat: Seat = left
event review by first { if open { set count = 1 set sole = false } }
event roll by first { set open = sole set sole = false set count = 5 }
event choose by first { match seat { left => { set count = 1 } right => { set count = 2 } } }
event allot by first { for p in Party { set sole = p == first } for s in Seat { set seat = s } }
";

#[test]
fn no_edit_of_a_step_hides_behind_another() {
    let widened = ALLOTTING.replace("by first", "by first, second");
    let compared = |new: &str| diff(&Report::unchecked(&parsed(ALLOTTING)), &Report::unchecked(&parsed(new)));
    let regression = |new: &str, id: &str| compared(new).regressions().find(|each| each.id == id).cloned();
    for (old, new, id, shown) in [
        (
            "set sole = false } }",
            "} set sole = false }",
            "event/review",
            "if open\nset count = 1\n}\nset sole = false",
        ),
        (
            "set open = sole set sole = false",
            "set sole = false set open = sole",
            "event/roll",
            "set sole = false\nset open = sole",
        ),
        (
            "left => { set count = 1 } right",
            "right => { set count = 1 } left",
            "event/choose",
            "match seat { right =>\nset count = 1\n} left =>",
        ),
    ] {
        let found = regression(&widened.replace(old, new), id).unwrap();
        assert!(found.summary.ends_with("does something else"), "{found:?}");
        assert_eq!(found.after.unwrap().split_once('\n').unwrap().1, shown);
    }
    let inserted =
        regression(&ALLOTTING.replace("set count = 5", "set open = true set count = 5"), "event/roll");
    assert_eq!(inserted.unwrap().after.unwrap(), "set sole = false\nset open = true\nset count = 5");
    for (old, new, id, shown) in [
        ("party first party second", "party second party first", "order/Party", "second, first"),
        ("left, right", "right, left", "order/Seat", "right, left"),
        ("party second", "party second party third", "party/third", "party third"),
    ] {
        assert_eq!(regression(&widened.replace(old, new), id).unwrap().after.unwrap(), shown);
    }
}

#[test]
fn a_new_name_does_not_make_old_state_free_to_write() {
    let source = "contract c party p var approved: bool = false event approve { set approved = true } READER";
    for (reader, opening) in
        [("", "carry approved to accepted"), ("event collect { require approved }", "drop approved")]
    {
        let old = source.replace("READER", reader);
        let renamed = old.replace("approved", "accepted");
        let found = changes(
            &old,
            &format!("{renamed} opening 1 {{ {opening} }} event note {{ set accepted = false }}"),
        );
        assert_eq!(found.iter().find(|each| each.0 == "event/note").unwrap().1, Regression, "{opening}");
    }
}

#[test]
fn a_new_name_that_a_sheet_could_take_for_an_old_one_is_a_regression() {
    for (added, id, kind) in [
        ("event Finish by buyer {}", "event/Finish", Regression),
        ("event fin_ish by buyer {}", "event/fin_ish", Regression),
        ("event note(Amount: int[0 .. 1]) by buyer {}", "event/note", Regression),
        ("event note(refused: bool) by buyer {}", "event/note", Regression),
        ("party buy_er", "party/buy_er", Regression),
        ("event note(amount: int[0 .. 1], finish: bool) by buyer {}", "event/note", Change),
    ] {
        let found = changes(SOURCE, &format!("{SOURCE}{added}"));
        assert_eq!(found.iter().find(|each| each.0 == id).unwrap().1, kind, "{added}");
    }
}

#[test]
fn a_new_turn_for_each_id_is_a_regression_even_if_it_does_nothing() {
    let old = "contract c term 2027-01-01 .. 2027-12-31 party p id Bill var due[Bill]: date = 2027-01-01
        event mark(no: Bill) { set due[no] = 2027-06-01 }";
    for (added, kind) in [("for no in Bill on due[no]", Regression), ("every month", Change)] {
        let found = changes(old, &format!("{old} schedule idle {added} {{}}"));
        assert_eq!(found.iter().find(|each| each.0 == "schedule/idle").unwrap().1, kind, "{added}");
    }
}

#[test]
fn idle_schedules_are_regressions_once_they_could_pass_the_limit_on_timed_steps() {
    let old = "contract c term 2027-01-01 .. party p event ping {}";
    for (count, kind) in [(50, Change), (100, Regression)] {
        let added = String::from_iter((0..count).map(|n| format!(" schedule idle{n} every day {{}}")));
        let found = changes(old, &format!("{old}{added}"));
        assert_eq!(found.iter().find(|each| each.0 == "schedule/idle0").unwrap().1, kind, "{count}");
    }
}

#[test]
fn a_new_duty_and_a_party_with_anothers_legal_name_are_regressions() {
    let old = r#"contract c term 2027-01-01 .. 2027-12-31 party p "Town" event report by p {}"#;
    for (added, id, kind) in [
        ("duty news: p must report by 2027-02-01 else {}", "duty/news", Regression),
        (r#"party q "TOWN""#, "party/q", Regression),
        (r#"party q "Firm""#, "party/q", Change),
    ] {
        let found = changes(old, &format!("{old}\n{added}"));
        assert_eq!(found.iter().find(|each| each.0 == id).unwrap().1, kind, "{added}");
    }
}

#[test]
fn what_touches_nothing_old_can_still_be_a_regression() {
    let plain = r#"contract c party p "Vic Ltd" unit EUR id Bill
        pool budget of p: EUR capacity 9 EUR event file(no: Bill) by p {}"#;
    let timed = plain.replace("contract c", "contract c term 2027-01-01 .. 2027-12-31")
        + " schedule deadline on 2027-02-01 {}";
    let accounts = String::from_iter((0..500).map(|number| format!(" account a{number}: EUR")));
    let slow = "var r: int[1 .. 2] = 1 var t: bool = false
        schedule s every day { set t = sum(sum(r for k in 1 .. 1000) for j in 1 .. 100) > 0 }";
    for (old, added, id, kind) in [
        (plain, "event note {}", "event/note", Change),
        (&timed, "event note {}", "event/note", Change),
        (plain, "party VicLtd", "party/VicLtd", Regression),
        (plain, "event note(no: Bill) {}", "event/note", Regression),
        (plain, "pool fund of p: EUR capacity 9 EUR", "pool/fund", Change),
        (plain, "pool budg\u{435}t: EUR capacity 9 EUR", "pool/budg\u{435}t", Regression),
        (plain, r#"party q "Vic Ltd.""#, "party/q", Regression),
        (plain, "fn inflow(x: EUR) -> EUR { return x }", "fn/inflow", Regression),
        (plain, "account stray: EUR", "account/stray", Regression),
        (plain, &accounts, "contract/exposure", Regression),
        (&timed, slow, "schedule/s", Regression),
    ] {
        let found = changes(old, &format!("{old}\n{added}"));
        assert_eq!(found.iter().find(|each| each.0 == id).unwrap().1, kind, "{id}");
    }
}

#[test]
fn a_sum_over_ids_is_charged_to_the_step_that_writes_its_entries() {
    let old =
        "contract c party p id Bill var owed[Bill]: int[0 .. 9] = 0 record Row { no: Bill } event get {}
        event bill(rows: list[Row] max 100_000) { for row in rows { set owed[row.no] = 1 } }";
    let heavy = "sum(sum(owed[b] for k in 1 .. 20) for b in Bill)";
    for (added, id, kind) in [
        (format!("fn unused() -> int {{ return {heavy} }}"), "fn/unused", Regression),
        (format!("join j when 1 of get {{ let all = {heavy} }}"), "join/j", Regression),
        ("fn unused() -> int { return sum(owed[b] for b in Bill) }".into(), "fn/unused", Change),
    ] {
        let found = changes(old, &format!("{old}\n{added}"));
        assert_eq!(found.iter().find(|each| each.0 == id).unwrap().1, kind, "{added}");
    }
}

#[test]
fn a_new_event_is_a_regression_just_where_a_deadline_can_be_made_to_pass() {
    let head = "contract c term 2027-01-01 .. 2027-12-31 party p unit EUR account a: EUR account b: EUR
        var done: bool = false event deliver { require not done set done = true }";
    for (timed, kind) in [
        ("schedule fee every day { move 1 EUR from a to b }", Change),
        ("schedule fine every month { if not done { move 1 EUR from a to b } }", Regression),
        ("schedule close on 2027-02-01 { set done = true }", Regression),
        ("duty d: p must deliver by 2027-02-01 else {}", Regression),
        ("event claim { require now < 2027-02-01 }", Regression),
    ] {
        let old = format!("{head} {timed}");
        let found = changes(&old, &format!("{old} event note {{}}"));
        assert_eq!(found.iter().find(|each| each.0 == "event/note").unwrap().1, kind, "{timed}");
    }
}

const RANGED: &str = "contract ranged term 2027-01-01 .. 2027-12-31 party p
const high = 100 type Amount = int[1 .. high] var last: int[0 .. 99] = 0
event claim(amount: Amount, note: int[0 .. 9]) { set last = note }
";

#[test]
fn a_regression_shows_what_its_names_stand_for() {
    let after = |new: &str| {
        let found = diff(&Report::unchecked(&parsed(RANGED)), &Report::unchecked(&parsed(new)));
        found.regressions().find(|each| each.id == "event/claim").unwrap().after.clone().unwrap()
    };
    assert!(after(&RANGED.replace("100", "10").replace(".. 9]", ".. 8]")).ends_with("high = 10"));
    let local = RANGED.replace("set last = note", "let grace = 90 set last = grace");
    let captured = local.replace("let grace", "let _grace") + "var grace: int[0 .. 90] = 0";
    let found = diff(&Report::unchecked(&parsed(&local)), &Report::unchecked(&parsed(&captured)));
    let shown = found.regressions().next().unwrap().after.clone().unwrap();
    assert!(shown.ends_with("set last = grace, where var grace: int[0 .. 90] = 0"), "{shown}");
    let delegating =
        RANGED.replace("set last", "do tidy() set last") + "action tidy() { require now < 2027-02-03 }";
    assert!(after(&delegating).contains("do tidy(), where action tidy() { require now < 2027-02-03 }"));
}

#[test]
fn code_that_may_pass_the_limits_of_a_run_is_a_regression() {
    let chain = |first: &str, length: usize| {
        let links = (1..=length).map(|n| format!("let a{n} = round_down(a{} * big / 7) ", n - 1));
        format!("let a0 = {first} {}", String::from_iter(links))
    };

    let variants = String::from_iter((0..5_000).map(|n| format!("v{n}, ")));
    let more = format!(
        "enum Many {{ {variants} }} record Line {{ n: int[0 .. 1] }} event bill(lines: list[Line]) {{ }}"
    );
    let source =
        format!("{RANGED} {more} id Key var each[Key]: int[0 .. 1] = 0 const big = 1{}\n", "0".repeat(990));
    let date = "var due: date = 2027-01-02";
    for (new, wanted) in [
        (format!("{source} join stop when 1 of claim {{ {} }}", chain("last", 22)), &["join/stop"][..]),
        (format!("{source} join stop when 1 of claim {{ {} }}", chain("last", 2)), &[]),
        (
            format!("{source} invariant stop: all(each[k] + sum(last for a in Many) >= 0 for k in Key)"),
            &["claims/stop"],
        ),
        (
            source.replace("{ }", "{ let idle = sum(sum(last for a in Many) for line in lines) }"),
            &["event/bill"],
        ),
        (
            format!("{source} {date} event stop {{ set due = due + (due - 2027-01-01) * big }}"),
            &["event/stop"],
        ),
        (source.replace("set last", &(chain("note", 22) + "set last")), &["event/claim"]),
        (
            format!(
                "{source} fn grown(n: int) -> int {{ {} return a22 }} invariant stop: grown(last) >= 0",
                chain("n", 22)
            ),
            &["claims/stop"],
        ),
        (
            format!("{source} {date} schedule stop every day {{ set due = due + (due - 2027-01-01) * big }}"),
            &["schedule/stop"],
        ),
        (
            format!(
                "{source} {date} event mark {{ set due = due + 1 days }} invariant later: due > 2027-01-01"
            ),
            &[],
        ),
    ] {
        let found = changes(&source, &new);
        let regressions = found.iter().filter(|each| each.1 == Regression).map(|each| &each.0);
        assert_eq!(Vec::from_iter(regressions), wanted);
    }
}

#[test]
fn new_code_is_judged_by_what_the_old_can_do_to_it() {
    let source = "contract c party p id Key record Line { key: Key } var each[Key]: int[0 .. 1] = 0
        var wild: int = 1 var steady: int = 1 event double { set wild = wild + wild set steady = steady + 1 }
        event note(lines: list[Line]) { for line in lines { set each[line.key] = 1 } }";
    let long_sum = format!("invariant added: sum({}0 for key in Key) >= 0", "each[key] + ".repeat(1_000));
    for (added, kind) in [
        (&*long_sum, Regression),
        ("invariant added: sum(each[key] for key in Key) >= 0", Improvement),
        ("invariant added: wild * 1_000 >= 0", Regression),
        ("invariant added: steady * 1_000 >= 0", Improvement),
    ] {
        let found = changes(source, &format!("{source} {added}"));
        assert_eq!(found.iter().find(|each| each.0 == "claims/added").unwrap().1, kind, "{added}");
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

const TIMED: &str = "contract timed
term 2027-01-01 .. 2027-12-31
party buyer
unit EUR
enum Stage { open, closed }
record Line { net: EUR[1 .. 5], tax: EUR[0 .. 1] }
account bank: EUR
account payee: EUR
var price: EUR[0 .. 9] = 1 EUR
bucket monthly: EUR capacity 40 EUR refill 40 EUR every month
schedule monthly every month { move monthly from bank to payee }
enforced ceiling cap: payee <= 500 EUR
event reprice(stage: Stage) {
  match stage { open => { set price = 2 EUR } closed => { set price = 2 EUR } }
}
event pay(line: Line) {
  require line.net <= monthly
  require sender == buyer or price > 0
  spend line.net from monthly
  move price from bank to payee
}
";

#[test]
fn more_refusals_and_hidden_prices_are_regressions() {
    for (old, new, id, words) in [
        ("<= 500", "<= 50", "ceiling-safety/cap", "refuses more"),
        ("capacity 40", "capacity 4", "ceiling-safety/monthly", "more is refused"),
        ("refill 40", "refill 4", "ceiling-safety/monthly", "more is refused"),
        ("2027-12-31", "2028-01-01", "contract/term", "runs on days"),
        ("2027-12-31", "", "contract/term", "runs on days"),
        ("2027-01-01", "2026-01-01", "contract/term", "runs on days"),
        ("set price = 2", "set price = 4", "event/reprice", "how much is paid"),
        ("every month {", "every week {", "schedule/monthly", "or when"),
        ("or price > 0", "or price >= 0 and payee >= 0", "event/pay", ""),
    ] {
        let source = TIMED.replace("party buyer", "party buyer party seller");
        let found = changes(&source, &source.replacen(old, new, 1));
        assert!(
            found.iter().any(|each| each.0 == id && each.1 == Regression && each.2.contains(words)),
            "{found:?}"
        );
    }
}

#[test]
fn namesakes_of_two_kinds_do_not_hide_their_order() {
    let [bucket, schedule] =
        ["bucket", "schedule"].map(|word| TIMED.lines().find(|line| line.starts_with(word)).unwrap());
    let swapped = TIMED.replace(&format!("{bucket}\n{schedule}"), &format!("{schedule}\n{bucket}"));
    assert_eq!(changes(TIMED, &swapped)[0].0, "order/timers");
}

#[test]
fn prose_is_seen_before_every_token_and_when_it_moves() {
    let tokens = proof_manifest_dsl::syntax::lex::lex(TIMED).tokens;
    // Prose before a comma stands before what follows it.
    let starts =
        tokens.iter().map(|token| token.span.start).filter(|start| !TIMED[*start..].starts_with(','));
    let with = |start: usize, words: &str| format!("{}\n/// {words}\n{}", &TIMED[..start], &TIMED[start..]);
    let starts = Vec::from_iter(starts);
    for (position, start) in starts.iter().enumerate() {
        let old = with(*start, "Due in 30 days.");
        let moved = [1, 9].map(|by| with(starts[(position + by) % starts.len()], "Due in 30 days."));
        for new in moved.iter().chain([&with(*start, "Due in 300 days."), &TIMED.to_owned()]) {
            assert_ne!(changes(&old, new), [], "{old}{new}");
        }
        assert_eq!(changes(&old, &with(*start, "Due in\n  ///  30 days.\n// A comment.")), []);
    }
    let arms = "open => { set price = 2 EUR } closed => {";
    let [one, other] = [["open", "closed"], ["closed", "open"]].map(|[first, second]| {
        TIMED.replace(arms, &format!("{first} => {{\n/// Free.\nset price = 2 EUR }} {second} => {{"))
    });
    assert_eq!(changes(&one, &other)[0].0, "event/reprice");

    let [one, other] = [["bank", "payee"], ["payee", "bank"]].map(|names| {
        let accounts = names.map(|name| format!("/// The {name}, unless said above.\naccount {name}: EUR\n"));
        TIMED.replace("account bank: EUR\naccount payee: EUR\n", &accounts.concat())
    });
    assert_eq!(changes(&one, &other)[0].0, "order/prose");
    let added = changes(TIMED, &format!("{TIMED}/// The buyer may cancel.\ninvariant low: price < 9 EUR"));
    assert_eq!((added[0].1, added[0].2.contains("new prose")), (Change, true));
}
