//! `status`.

use serde_json::{Value, json};

use crate::support::{Folder, each, edited};

const LEASE: &str = "contract lease
term 2027-01-01 .. 2028-12-31
party tenant
party landlord
unit EUR decimals 2
id Bill
enum Wing { east, west }
account bank: EUR
account fines: EUR
pool budget: EUR = 1_000 EUR capacity 1_000 EUR
var used[Wing]: int = 0
ceiling total: bank <= 900 EUR
ceiling visits: all(used[wing] <= 5 for wing in Wing)
event spend_some(amount: EUR[1 .. 500]) by tenant {
  require amount <= budget and bank + amount <= 900 EUR
  move amount from budget to bank
}
event bill(no: Bill) by landlord {}
event pay(no: Bill) by tenant {}
/// Clause 4: pay, or else; within 10 days.
duty payment for no in Bill after bill: tenant must pay by now + 10 days else { move 7 EUR from fines to bank }
schedule inspection every quarter { set used[east] = used[east] + 1 }
";

fn with_lease(rows: &str) -> Folder {
    let folder = Folder::new();
    folder.write("lease.contract", LEASE);
    folder.write("log.csv", format!("date,event,by,amount,no\n{rows}"));
    folder
}

fn on(folder: &Folder, day: &str) -> Value {
    folder.run(&format!("status lease.contract log.csv --on {day} --format json")).json()
}

fn room(status: &Value, name: &str) -> Value {
    each(&status["room"]).find(|room| room["name"] == name).unwrap().clone()
}

#[test]
fn room_runs_out_at_the_pace_of_the_last_six_months() {
    let folder = with_lease(
        "2027-01-05,spend_some,tenant,100,\n2027-01-10,spend_some,tenant,100,\n2027-09-01,spend_some,tenant,18.40,\n",
    );
    // 200 in 10 days leaves 700, which lasts 35 more.
    let total = json!({"kind": "ceiling", "name": "total", "left": "700.00", "limit": "900.00", "unit": "EUR", "taken": "200.00", "outlook": "runs out", "runs_out": "2027-02-14"});
    let early = on(&folder, "2027-01-10");
    assert_eq!(
        (room(&early, "total"), &room(&early, "budget")["runs_out"], &early["later_lines"]),
        (total, &json!("2027-02-19"), &json!(1))
    );
    assert_eq!(room(&on(&folder, "2027-08-31"), "total")["outlook"], "steady");
    let later = on(&folder, "2027-09-01");
    assert_eq!(
        (&room(&later, "total")["taken"], &room(&later, "total")["outlook"]),
        (&json!("18.40"), &json!("lasts the term"))
    );
    assert_eq!([&room(&later, "visits[east]")["left"], &room(&later, "visits[west]")["left"]], ["3", "5"]);
    folder
        .run("status lease.contract log.csv --on 2031-01-01")
        .exits(1)
        .says("its term ended on 2028-12-31")
        .says("passed")
        .says("ceiling-safety/visits");
    folder
        .run("status lease.contract log.csv --on 2026-01-01")
        .exits(0)
        .says("its term begins on 2027-01-01");
}

#[test]
fn a_duty_is_next_until_its_day_and_then_overdue_until_it_is_done() {
    let folder = with_lease(
        "2027-02-01,bill,landlord,,A\n2027-02-02,bill,landlord,,B\n2027-02-05,pay,tenant,,B\n2027-03-01,pay,tenant,,A\n",
    );
    let duty = json!({"date": "2027-02-11", "kind": "duty", "name": "payment", "id": "A", "party": "tenant", "event": "pay"});
    let inspection = json!({"date": "2027-04-01", "kind": "schedule", "name": "inspection"});
    for (day, overdue, next) in [
        ("2027-02-11", json!([]), json!([duty, inspection])),
        ("2027-02-12", json!([duty]), json!([inspection])),
        ("2027-03-01", json!([]), json!([inspection])),
    ] {
        let status = on(&folder, day);
        assert_eq!((&status["overdue"], &status["next"]), (&overdue, &next), "{day}");
    }
    folder
        .run("status lease.contract log.csv --on 2027-02-20")
        .exits(1)
        .says("tenant had to send `pay` for A");
    assert_eq!(
        on(&folder, "2027-02-12")["entries"][0],
        json!({"kind": "account", "name": "bank", "value": "7.00", "unit": "EUR"})
    );
}

#[test]
fn a_users_text_stays_text_in_a_calendar_a_page_and_a_workbook() {
    let id = "=1+1;<b>,\\END:VEVENT";
    let folder = with_lease(&format!("2027-02-01,bill,landlord,,\"{id}\nBEGIN:VTODO\"\n"));
    folder.shell("for end in ics html xlsx; do manifest status lease.contract log.csv --on 2027-02-02 -o out.$end || exit; done").exits(0);
    let calendar = folder.read("out.ics");
    assert!(
        calendar
            .split("\r\n")
            .all(|line| line.len() <= 76 && !line.contains('\n') && !line.starts_with("BEGIN:VTODO"))
    );
    let unfolded = calendar.replace("\r\n ", "");
    assert!(
        unfolded.contains(r"for =1+1\;<b>\,\\END:VEVENT") && unfolded.contains(r"pay\, or else\; within"),
        "{unfolded}"
    );
    let starts = Vec::from_iter(unfolded.lines().filter_map(|line| line.strip_prefix("DTSTART;VALUE=DATE:")));
    assert_eq!(starts, ["20270211", "20270401", "20270701", "20271001", "20280101"]);
    assert!(folder.read("out.html").contains("=1+1;&lt;b&gt;"));

    let mut zip = zip::ZipArchive::new(std::fs::File::open(folder.path("out.xlsx")).unwrap()).unwrap();
    let mut part = |name| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
    assert!(
        part("xl/sharedStrings.xml").contains("<t>=1+1;")
            && !part("xl/worksheets/sheet4.xml").contains("<f>")
    );
    folder
        .run("status lease.contract log.csv --on 2027-02-02 -o out.xlsx")
        .exits(2)
        .says("never overwritten");
    folder.run("status lease.contract log.csv --on 2027-02-02 -o log.csv").exits(2).says("never overwritten");
}

#[test]
fn a_contract_without_a_term_has_its_pace_from_the_lines_dates() {
    let folder = Folder::new();
    folder.write("grant.contract", edited(crate::support::GRANT, "award = 12", "award = 14"));
    folder.write(
        "log.csv",
        "date,event,by,amount\n2027-03-01,draw,club,2\n2027-03-04,draw,club,2\n2027-03-09,draw,club,5\n",
    );
    let status = folder.run("status grant.contract log.csv --on 2027-03-04 --format json").exits(0).json();
    assert_eq!(room(&status, "total")["runs_out"], "2027-03-14");
}
