//! A log is read right or not at all.

use proof_manifest::{Contract, LogFormat, Options, log_faults};
use serde_json::{Value, json};

use crate::support::{Folder, Run, edited};

const SHOP: &str = "contract shop term 2027-01-01 .. 2028-12-31 party clerk unit USD decimals 2 id Ref
    account customer: USD account sales: USD register posted: Ref
    record Item { ref: Ref }
    event post(ref: Ref, amount: USD[-100_000 .. 100_000]) by clerk {
      require ref not in posted
      append ref to posted
      if amount >= 0 { move amount from customer to sales } else { move -amount from sales to customer }
    }
    event batch(items: list[Item]) by clerk { require all(item.ref not in posted for item in items) }
    event tip(gift: USD[1 .. 100], urgent: bool) by clerk { move gift from customer to sales }";
const HEADER: &str = "date,event,by,ref,amount,note\n";

fn replay(source: &str, log: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::new();
    folder.write("a.contract", source);
    folder.write("log", log);
    folder.run(&format!("replay a.contract log --ignore-column note {options}"))
}

#[track_caller]
fn sales(source: &str, log: &str, options: &str) -> Value {
    replay(source, log, &format!("{options} --format json")).exits(0).json()["state"]["sales"].clone()
}

/// One posting for each date, id and amount.
fn rows<'a>(rows: impl IntoIterator<Item = [&'a str; 3]>) -> String {
    let rows =
        rows.into_iter().map(|[date, id, amount]| format!("\"{date}\",post,clerk,\"{id}\",\"{amount}\",\n"));
    HEADER.to_owned() + &rows.collect::<String>()
}

fn on_dates(dates: &[&str]) -> String {
    rows(dates.iter().zip(["a", "b", "c"]).map(|(date, id)| [*date, id, "1"]))
}

fn posting(id: &str) -> String {
    json!({"event": "post", "by": "clerk", "date": "2027-03-01", "args": {"ref": id, "amount": 1}})
        .to_string()
        + "\n"
}

#[test]
fn a_damaged_row_is_an_error_that_names_its_line() {
    let row = |id: &str, rest: &str| format!("2027-03-01,post,clerk,{id},{rest}\n");
    for (log, line, cause) in [
        ([HEADER, &row("a", "1,\"late"), &row("b", "1,")].concat(), 2, "a quote is never closed"),
        ([HEADER, &row("a", "1,\"late"), &row("b", "1,\"x\"")].concat(), 2, "left open up to line 3"),
        ([HEADER, &row("a", "1,\"late"), &row("b", "1,12\"")].concat(), 2, "a quote is left open"),
        ([HEADER, &row("a", "\"1\"5,")].concat(), 2, "`5` stands after a closing quote"),
        ([HEADER, &row("a", "1,250.00,")].concat(), 2, "if `1,250.00` is one number"),
        (edited(HEADER, "note", "\"note") + &row("a", "1,"), 1, "a quote is never closed"),
        (edited(HEADER, "note", "\"note") + &row("a", "1,12\""), 1, "a quote is left open"),
        (["Sales\n", &row("a", "1,"), HEADER].concat(), 2, "above the header on line 3"),
        ([&row("a", "1,").replace("post", "psot"), HEADER].concat(), 1, "above the header"),
        (["Sales\n", &posting("a"), HEADER].concat(), 2, "above the header"),
        ([HEADER, &row("2.7441E+19", "1,")].concat(), 2, "a spreadsheet has rounded"),
        ([HEADER, &row("\"2,7441E+19\"", "1,")].concat(), 2, "a spreadsheet has rounded"),
        (posting("3E+15"), 1, "a spreadsheet has rounded"),
        ([HEADER, &row("#N/A", "1,")].concat(), 2, "in place of a value"),
        ([HEADER, &row("\u{fffd}-1", "1,")].concat(), 2, "lost a character"),
        ([HEADER, &row("a", "25.000,")].concat(), 2, "pass --decimal"),
    ] {
        replay(SHOP, &log, "").exits(2).says(&format!("log: line {line}: ")).says(cause);
    }
}

#[test]
fn quotes_titles_and_wrapped_cells_are_read() {
    let row = "2027-03-01,post,clerk,3E15,7,";
    for log in [
        format!("{HEADER}{row}\"two\r\n\r\nlines, and a \"\"quote\"\"\""),
        format!("{HEADER}{row}a 12\" pipe"),
        format!("[Draft] sales\n{{Shop}}\n\"open\nClerk,clerk\n{HEADER}{row}"),
        format!("{}{row}", edited(HEADER, "amount", "\"Am\nount\"")),
        format!("{}{row}", edited(HEADER, "date", "\"\nDate\"")),
    ] {
        assert_eq!(sales(SHOP, &log, ""), "7.00", "{log}");
    }
}

#[test]
fn bytes_that_do_not_decode_are_never_replaced() {
    let log = rows([["2027-03-01", "a", "1"], ["2027-03-01", "?", "1"]]);
    let with = |byte: u8| Vec::from_iter(log.bytes().map(|each| if each == b'?' { byte } else { each }));
    let wide = |mark: u16| {
        log.encode_utf16().map(move |unit| if unit == 63 { mark } else { unit }).flat_map(u16::to_le_bytes)
    };
    for (bytes, options, line) in [
        (with(0xc5), "--encoding utf-8", 3),
        (with(0xff), "--encoding shift_jis", 3),
        ([b"\xef\xbb\xbf".to_vec(), with(0xc5)].concat(), "", 3),
        ([0xff, 0xfe].into_iter().chain(wide(0xd800)).collect(), "", 3),
        (wide(63).collect(), "", 1),
    ] {
        replay(SHOP, bytes, options).exits(2).says(&format!("line {line}: it is not ")).says("--encoding");
    }
}

#[test]
fn line_ends_count_once_wherever_a_read_stops() {
    for padding in 65_530..65_540 {
        let log = format!("{}\r\n{}\r\nbad", " ".repeat(padding), posting("a").trim());
        replay(SHOP, log, "").exits(2).says("line 3: ");
    }
}

#[test]
fn a_date_is_read_only_where_it_has_one_meaning() {
    for (date, options) in [
        ("2027/8/17", ""),
        ("20270817", ""),
        ("17.08.2027", ""),
        ("8/17/2027 1:05 PM", ""),
        ("17Aug2027", ""),
        ("17AUG27", ""),
        ("17-Aug-27", ""),
        ("August 17th, 2027", ""),
        ("Tuesday, August 17, 2027", ""),
        ("Tue 17 Aug 2027 09:30", ""),
        ("27-Aug-17", "--dates ymd"),
        ("08/17/27", "--dates mdy"),
        ("2027-08-16T23:30:00-05:00", "--time-zone UTC"),
        ("2027-08-18T01:30:00.250Z", "--time-zone -05:00"),
        ("2027-08-16 11:30 pm GMT", "--time-zone +0100"),
        ("2027-08-17 23:30 CST", "--time-zone as-written"),
    ] {
        replay(SHOP, on_dates(&[date]), options).exits(0).says("2027-08-17  post");
    }
    for (dates, options, cause) in [
        (&["03/04/2027"][..], "", "pass --dates"),
        (&["13/04/27"], "", "pass --dates"),
        (&["27-Feb-28"], "", "2028-02-27 or 2027-02-28"),
        (&["13/02/2028", "03/14/2028"], "", "line 3: `03/14/2028` has day and month in another order"),
        (&["03.02.2028", "03/14/2028"], "", "another order"),
        (&["03/14/2028"], "--dates dmy", "not in the order that was named; pass --dates"),
        (&["Monday, August 17, 2027"], "", "another weekday"),
        (&["46480"], "", "day number"),
        (&["2027-02-30"], "", "no date"),
        (&["2027-08-17T23:30:00-05:00"], "", "has a time zone"),
        (&["2027-08-17T00:00:00Z"], "", "has a time zone"),
        (&["2027-08-17 23:30 CST"], "--time-zone UTC", "no offset"),
        (&["2027-08-17"], "--time-zone Mars/Olympus", "no time zone"),
    ] {
        replay(SHOP, on_dates(dates), options).exits(2).says(cause);
    }
    let lease = edited(SHOP, "2027-01-01 .. 2028", "1990-01-01 .. 2099");
    replay(&lease, on_dates(&["Aug 17, 95"]), "").exits(2).says("write the year in full");
}

#[test]
fn a_log_with_its_newest_line_first_says_so() {
    let timeless = edited(SHOP, "term 2027-01-01 .. 2028-12-31", "");
    for (source, log) in [
        (SHOP, on_dates(&["2027-03-03", "2027-03-02", "2027-03-01"])),
        (SHOP, on_dates(&["2027-03-03", "2027-03-02", "2027-03-02"])),
        (SHOP, on_dates(&["2027-03-03 15:00", "2027-03-03 09:00"])),
        (&timeless, on_dates(&["2027-03-03", "2027-03-02"])),
        (&timeless, ["\n", &posting("a"), &posting("b").replace("03-01", "02-01")].concat()),
    ] {
        replay(source, log, "").exits(2).says("line 3: ").says("newest line first");
    }
    for dates in [&["2027-03-03", "2027-03-02"][..], &["2027-03-01", "2027-03-03", "2027-03-02"]] {
        replay(SHOP, on_dates(dates), "").exits(1).says("the oldest line goes first");
    }
}

#[test]
fn an_amount_may_have_the_sign_of_its_own_currency() {
    let in_unit = |unit: &str, amount: &str| (SHOP.replace("USD", unit), rows([["2027-03-01", "a", amount]]));
    for (unit, amounts, read) in [
        ("USD", &["$1,234.50", "US$ 1'234.5", "1.234,50 $", "+USD 1\u{a0}234,5"][..], "1234.50"),
        (
            "USD",
            &["-$8.25", "$-8.25", "($8.25)", "$ (8.25)", "8.25-", "$8.25-", "8,25 $-", "(8,25) $", "−8.25"],
            "-8.25",
        ),
        ("USD", &[".5", "$.50", "0,500"], "0.50"),
        ("NGN", &["₦18,200.00"], "18200.00"),
        ("INR", &["₹12,345.00", "Rs.12345", "Rs. 12,345.00"], "12345.00"),
        ("DKK", &["kr. 1.200,00", "1 200,- kr.", "1200 kr"], "1200.00"),
        ("BRL", &["-R$ 5,00"], "-5.00"),
        ("PLN", &["5,00 zł"], "5.00"),
        ("PEN", &["S/ 5.00", "S/.5.00"], "5.00"),
        ("JPY", &["￥5", "5円"], "5.00"),
        ("AED", &["\u{200f}5.00 د.إ.\u{200f}"], "5.00"),
    ] {
        for amount in amounts {
            let (source, log) = in_unit(unit, amount);
            assert_eq!(sales(&source, &log, ""), read, "{amount}");
        }
    }
    for (unit, amount) in [
        ("USD", "€5"),
        ("USD", "CA$5"),
        ("USD", "R$5"),
        ("EUR", "-$5"),
        ("SEK", "kr.50"),
        ("USD", "-5-"),
        ("USD", "(-5)"),
        ("USD", "(5"),
        ("USD", "5 CR"),
        ("USD", "5k"),
        ("USD", "1 23"),
        ("USD", "1,2,3"),
    ] {
        let (source, log) = in_unit(unit, amount);
        replay(&source, log, "").exits(2).says("is no number");
    }
}

#[test]
fn three_decimals_are_read_where_the_unit_has_them() {
    let (fine, first) = (edited(SHOP, "decimals 2", "decimals 3"), ["2027-03-01", "a", "1.500"]);
    assert_eq!(sales(&fine, &rows([first]), ""), "1.500");
    assert_eq!(sales(SHOP, &rows([first]), "--decimal comma"), "1500.00");
    replay(&fine, rows([first, ["2027-03-01", "b", "2,5"]]), "").exits(2).says("the earlier `1.500`");
    replay(SHOP, rows([["2027-03-01", "a", "7.5"]]), "--decimal comma")
        .exits(2)
        .says("the decimal mark that was named; pass --decimal");
    replay(SHOP, rows([["2027-03-01", "a", "1.2E+06"]]), "").exits(2).says("exponent");
}

#[test]
fn a_zero_may_stand_in_the_column_of_another_event() {
    let log = |gift: &str| {
        format!("date,event,by,ref,amount,gift,urgent\n2027-03-01,post,clerk,a,7,{gift},FALSE\n")
    };
    for zero in ["0", " 0.00 ", "$0.00", "\"0,00\"", "$ -  "] {
        assert_eq!(sales(SHOP, &log(zero), ""), "7.00", "{zero}");
    }
    for other in ["0.01", "000", "€0"] {
        replay(SHOP, log(other), "").exits(2).says("`post` has no field `gift`");
    }
}

/// Two spellings, and the exit status of a log that posts both: 0 for two ids, 1 for one, and 2 where it is in doubt.
const SPELLINGS: [(&str, &str, i32); 15] = [
    ("Å-1", "A\u{30a}-1", 1),
    ("A-1", "A-1 ", 1),
    ("A-1", "\u{feff}A-\u{200b}1\u{a0}", 1),
    ("A 1", "A\u{a0}1\u{200e}", 1),
    ("A-1", "A-\u{200d}1", 2),
    ("A-1", "A-1\u{3164}", 2),
    ("A-1", "\u{410}-1", 2),
    ("I-1", "\u{406}-1", 2),
    ("A-1", "A\u{2011}1", 2),
    ("D-1", "Ｄ－１", 2),
    ("A 1", "A  1", 2),
    ("A-1", "a-1", 0),
    ("Å-1", "Ä-1", 0),
    ("Å-10", "Å-lO", 0),
    ("A2", "A²", 0),
];

#[test]
fn ids_that_look_the_same_never_count_as_two() {
    for (one, other, status) in SPELLINGS {
        for [first, second] in [[one, other], [other, one]] {
            replay(SHOP, posting(first) + &posting(second), "").exits(status);
            replay(SHOP, rows([["2027-03-01", first, "1"], ["2027-03-01", second, "1"]]), "").exits(status);
        }
        let batch = json!({"event": "batch", "by": "clerk", "date": "2027-03-01", "args": {"items": [{"ref": other}]}});
        replay(SHOP, posting(one) + &batch.to_string(), "").exits(status);
    }
}

#[test]
fn an_id_of_the_opening_is_known_in_each_spelling() {
    let folder = Folder::new();
    folder.write("a.contract", SHOP);
    folder.write("before", posting("Å-1"));
    folder.run("genesis a.contract -o m0.yaml").exits(0);
    folder.run("amend a.contract --previous m0.yaml --log before -o m1.yaml").exits(0);
    for (id, status) in [("A\u{30a}-1\u{200b}", 1), ("Å\u{2011}1", 2), ("Ä-1", 0)] {
        folder.write("after", rows([["2027-03-01", id, "1"]]));
        folder.run("replay m1.yaml after --ignore-column note").exits(status);
    }
}

#[test]
fn a_log_is_held_to_the_list_cap_that_was_proven() {
    let folder = Folder::new();
    folder.write("a.contract", SHOP);
    folder.write("one.yaml", "list-cap: 1\n");
    folder.write("many.yaml", "list-cap: 100\n");
    folder.write("log", r#"{"event": "batch", "by": "clerk", "date": "2027-03-01", "args": {"items": [{"ref": "a"}, {"ref": "b"}]}}"#);
    folder.run("replay a.contract log").exits(0);
    folder.run("genesis a.contract -o m0.yaml --profile one.yaml").exits(0);
    for options in ["", "--profile many.yaml"] {
        folder.run(&format!("replay m0.yaml log {options}")).exits(1).says("the list cap");
        folder.run(&format!("render m0.yaml --log log {options}")).exits(1);
    }
}

#[test]
fn every_fault_of_a_log_is_listed() {
    let contract = Contract::parse(SHOP, &Options::default()).unwrap();
    let lines = |log: &[u8]| {
        Vec::from_iter(log_faults(&contract, log, &LogFormat::default()).iter().map(|fault| fault.line))
    };
    let sheet = b"date,event,by,ref,amount\n2027-03-01,post,clerk,a,25.000\n2027-03-01,post,clerk,b,1\n\
        2027-03-01,post,clerk,\xc5,1\n2027-03-01,post,clerk,c,\"1\"5\n2027-03-01,post,clerk,d,\"1\n";
    assert_eq!(lines(sheet), [2, 4, 5, 6]);
    assert_eq!(lines([posting("a "), posting("b"), "{\n".into(), posting("a")].concat().as_bytes()), [3, 4]);
    assert!(lines(posting("a").as_bytes()).is_empty());
}
