//! E-invoices, in UBL and CII.

use crate::support::{Folder, Run, edited};

const STANDARD: &str = "replay corpus/invoices/en16931.contract --map corpus/invoices/en16931.map.yaml";
const LISTED: &str = "corpus/invoices/price_list.contract --map corpus/invoices/price_list.map.yaml";

fn replayed(name: &str, edits: &[[&str; 2]]) -> Run {
    let folder = Folder::new();
    let original = folder.read(&format!("corpus/invoices/{name}.xml"));
    folder.write("invoice.xml", edits.iter().fold(original, |text, [old, new]| edited(&text, old, new)));
    folder.run(&format!("{STANDARD} invoice.xml"))
}

#[test]
fn the_amount_due_moves_to_the_seller_or_for_a_credit_from_it() {
    let in_dollars = r#"<ram:TaxTotalAmount currencyID="USD">91</ram:TaxTotalAmount><ram:GrandTotalAmount>"#;
    for (name, edits, balance) in [
        ("january", &[][..], "398.40"),
        ("february", &[], "480"),
        ("returned", &[], "-50.40"),
        ("february", &[[">380<", ">381<"]], "-480"),
        ("february", &[["<ram:GrandTotalAmount>", in_dollars]], "480"),
        (
            "february",
            &[[
                "<ram:DuePayableAmount>480",
                "<ram:TotalPrepaidAmount>500.</ram:TotalPrepaidAmount><ram:DuePayableAmount> -2<!-- -->&#48;",
            ]],
            "-20",
        ),
        (
            "january",
            &[[">4.20<", ">9.999<"], ["2027-01-18", "2027-01-18+01:00"], ["<?xml", "\u{feff}<?xml"]],
            "398.40",
        ),
    ] {
        replayed(name, edits).exits(0).says(&format!("seller_bank  0 money -> {balance} money"));
    }
}

#[test]
fn an_invoice_that_does_not_add_up_is_refused_by_the_rule_that_it_breaks() {
    for (name, old, new, rule) in [
        ("january", ">210.00<", ">210.01<", "BR-CO-10"),
        ("february", "<ram:ActualAmount>20", "<ram:ActualAmount>21", "BR-CO-11"),
        ("february", ">false<", ">true<", "BR-CO-11"),
        ("february", "<ram:TaxBasisTotalAmount>400", "<ram:TaxBasisTotalAmount>420", "BR-CO-13"),
        ("february", "<ram:BasisAmount>400", "<ram:BasisAmount>401", "BR-S-08"),
        ("february", "<ram:CalculatedAmount>80", "<ram:CalculatedAmount>81", "BR-CO-17"),
        ("february", "<ram:CalculatedAmount>80", "<ram:CalculatedAmount>80.01", "BR-CO-14"),
        ("february", "<ram:GrandTotalAmount>480", "<ram:GrandTotalAmount>481", "BR-CO-15"),
        (
            "returned",
            r#"PayableAmount currencyID="EUR">50.40"#,
            r#"PayableAmount currencyID="EUR">5.04"#,
            "BR-CO-16",
        ),
    ] {
        replayed(name, &[[old, new]]).exits(1).says(rule);
    }
}

#[test]
fn a_price_above_the_list_or_another_currency_is_not_paid() {
    let folder = Folder::new();
    let run = folder.run(&format!("replay {LISTED} corpus/invoices/overpriced.xml corpus/invoices/february.xml corpus/invoices/january.xml"));
    run.exits(1).says("a price is above the agreed list").says("398.40 EUR -> 878.40 EUR");
    folder.write("dollars.xml", folder.read("corpus/invoices/february.xml").replace("EUR", "USD"));
    folder.run(&format!("replay {LISTED} dollars.xml")).exits(2).says("the amount is in `USD`");
    folder
        .run(&format!("{STANDARD} corpus/invoices/january.xml dollars.xml"))
        .exits(1)
        .says("another currency");
    folder
        .run(&format!("replay {LISTED} corpus/invoices/returned.xml"))
        .exits(2)
        .says("no rule of the mapping takes a document of the type 381");
    folder
        .run("replay corpus/invoices/price_list.contract corpus/invoices/january.xml")
        .exits(2)
        .says("no: BT-1")
        .says("due: BT-115");

    folder.run("genesis corpus/invoices/price_list.contract -o m.yaml").exits(0);
    let record = "record m.yaml log --map corpus/invoices/price_list.map.yaml < corpus/invoices/january.xml";
    folder.run(record).exits(0);
    folder.run(record).exits(1).says("already paid");
}

#[test]
fn a_document_that_could_be_read_in_two_ways_or_expands_is_not_read() {
    let (due, end) = ("</cac:LegalMonetaryTotal>", "</Invoice>");
    let laughs =
        r#"?><!DOCTYPE Invoice [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;"><!ENTITY c SYSTEM "invoice.xml">]>"#;
    for (old, new, cause) in [
        ("?>", laughs, "document type"),
        ("Q-101", "&b;", "`&b;` is not defined"),
        (due, &format!("<cbc:PayableAmount>1</cbc:PayableAmount>{due}"), "`BT-115` has both `398.4` and `1`"),
        (end, &("<a>".repeat(100_000) + end), "past the limit"),
        (end, &("<a/>".repeat(1_000_000) + end), "past the limit"),
        (end, "", "cut short"),
        (">210.00<", ">2.1E2<", "`2.1E2` is no number"),
        ("xsd:Invoice-2\"", "xsd:Invoice-2\" xmlns=\"other\"", "invoice.xml: line 2"),
        ("\"urn:oasis:names:specification:ubl:schema:xsd:Invoice-2", "\"other", "no invoice or credit note"),
    ] {
        replayed("january", &[[old, new]]).exits(2).says(cause);
    }
}

#[test]
fn an_invoice_is_read_in_the_encoding_that_it_declares() {
    let folder = Folder::new();
    let text = folder.read("corpus/invoices/january.xml").replace("Q-101", "Å-1");
    let latin = text.replace("UTF-8", "ISO-8859-1").chars().map(|each| each as u8).collect::<Vec<u8>>();
    let wide = format!("\u{feff}{}", text.replace("UTF-8", "UTF-16"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [latin, wide] {
        folder.write("invoice.xml", bytes);
        folder.run(&format!("replay {LISTED} invoice.xml")).exits(0).says("Å-1 in paid");
    }
}
