//! The HTML reports, as text and in a real browser.

use crate::support::{Folder, GRANT, draw, edited, has};

const MARKUP: &str = "<script>document.title='taken'</script><img src=x>";

/// A signed report, a flawed one, a redline and a statement, with markup wherever a user can put text.
fn rendered() -> Folder {
    let folder = Folder::with_grant();
    let source = GRANT.replace("The Town", MARKUP).replace("Clause 1", MARKUP).replace("A club", MARKUP)
        + &format!(
            "id Note register notes: Note\nevent note(text: Note) {{ require fund > 9 EUR else \"{MARKUP}\" append text to notes }}\n"
        );
    folder.write("grant.contract", &source);
    folder.write("flawed.contract", edited(&source, "award = 12", "award = 11"));
    folder.write("raised.contract", edited(&source, "award = 12", "award = 20"));
    let note =
        format!("{{\"event\": \"note\", \"by\": \"club\", \"args\": {{\"text\": \"{MARKUP}\\u001b\"}}}}\n");
    folder.write("log", note.clone() + &draw(5) + &note.replacen('{', "{\"refused\": true, ", 1));
    folder.run("genesis grant.contract --as funder --key funder").exits(0);
    folder.run("sign grant.manifest.yaml --as club --key club").exits(0);
    folder.run("render grant.manifest.yaml --signers signers").exits(0).says("wrote grant.html");
    folder.run("render flawed.contract").exits(1);
    folder.run("render grant.manifest.yaml raised.contract").exits(1);
    folder.run("render grant.manifest.yaml --log log").exits(0);
    folder
}

const PAGES: [(&str, &[&str]); 4] = [
    (
        "grant.html",
        &[
            "Who can be made to pay",
            "signed, with a trusted key",
            "What is guaranteed",
            "What is not",
            "Clause by clause",
            "It is accepted only if",
            "How money flows",
            "Annex",
            "can ever hold",
        ],
    ),
    (
        "flawed.html",
        &[
            "nobody has signed it",
            "can be broken",
            "How it can go wrong",
            "broken here",
            "The clause to blame",
            "Annex",
            "VIOLATED",
        ],
    ),
    (
        "raised.redline.html",
        &["1 regression", "The ceiling total is weaker", "1 change", "<ins>+const award = 20 EUR"],
    ),
    (
        "grant.statement.html",
        &["refused 1", "signature not checked", "Closing balances", "ceiling total: 12 EUR"],
    ),
];

#[track_caller]
fn assert_in_order(page: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(page, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in {rest}")).1);
}

/// Also that the script which its contract has stays text.
#[track_caller]
fn assert_has_in_order(page: &str, parts: &[&str]) {
    assert_in_order(page, parts);
    assert!(page.contains("&lt;script&gt;"), "{page}");
    for banned in ["<script", "<img", "<link", "http://", "https://", "\u{1b}"] {
        assert!(!page.contains(banned), "{banned} in {page}");
    }
}

#[test]
fn each_page_says_what_it_must_and_keeps_text_as_text() {
    let folder = rendered();
    PAGES.iter().for_each(|(name, parts)| assert_has_in_order(&folder.read(name), parts));
}

#[test]
fn a_page_never_shows_a_signature_that_does_not_count_as_good() {
    let folder = Folder::with_signed_grant();
    folder.write("signers", format!("funder {}", folder.read("funder.pub")));
    folder.run("render m0.yaml --signers signers -o page").exits(1);
    assert_eq!(folder.read("page").matches("signed, with a trusted key").count(), 1);
    assert!(folder.read("page").contains("is not trusted for club"));
}

#[test]
fn a_browser_shows_each_page_on_a_phone_and_prints_it_on_a4() {
    if !has("chromium", "the reports in a browser") {
        return;
    }
    let folder = rendered();
    let chromium = |arguments: &str| {
        let script = format!(
            "[ $(id -u) = 0 ] && as_root=--no-sandbox
            chromium --headless $as_root --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
              --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --allow-file-access-from-files {arguments}"
        );
        folder.shell(&script).exits(0).stdout
    };
    let frames: String =
        PAGES.iter().map(|(name, _)| format!("<iframe width=360 src={name}></iframe>")).collect();
    let measure = "onload = () => document.body.textContent = [...document.querySelectorAll('iframe')].map(frame => {
        const page = frame.contentDocument, root = page.documentElement;
        return [page.querySelector('h1').innerText, root.scrollWidth <= root.clientWidth, page.scripts.length + page.images.length];
      }).join(' ')";
    folder.write("phone.html", format!("{frames}<script>{measure}</script>"));
    let measured = chromium("--dump-dom phone.html");
    assert!(measured.contains(&["grant,true,0"; 4].join(" ")), "{measured}");

    chromium("--print-to-pdf=page.pdf flawed.html");
    let pdf = String::from_utf8_lossy(&std::fs::read(folder.path("page.pdf")).unwrap()).into_owned();
    let size = pdf.split("/MediaBox [0 0 ").nth(1).unwrap().split([' ', ']']).take(2);
    assert_eq!(size.map(|points| points.parse::<f64>().unwrap().round()).collect::<Vec<_>>(), [595.0, 842.0]);
}

#[test]
fn too_many_places_for_exposure_still_get_a_page_and_a_diff() {
    let folder = Folder::new();
    let with_accounts = |count| {
        let accounts: String = (0..count).map(|number| format!("account a{number}: EUR\n")).collect();
        format!("contract wide party p unit EUR\n{accounts}")
    };
    folder.write("a.contract", with_accounts(501));
    folder.write("b.contract", with_accounts(502));
    folder.run("exposure a.contract").exits(2).says("past the limit of 500");
    folder.run("render a.contract").exits(0).says("exposure is left out");
    folder.run("genesis a.contract -o a.yaml").exits(0);
    folder.run("render a.yaml").exits(0).says("exposure is left out");
    folder.run("diff a.contract b.contract").exits(0).says("a501");
    // Nobody gets past the comparison by adding accounts.
    for (name, most) in [("a", 5), ("b", 9)] {
        let event = format!("event pay {{ require a1 < {most} EUR  move 1 EUR from a0 to a1 }}");
        folder.write(&format!("{name}.contract"), with_accounts(501) + &event);
    }
    folder.run("diff a.contract b.contract").exits(1).says("exposure/a0/pays").says("past the limit of 500");
}

fn text_of(source: &str) -> String {
    let folder = Folder::new();
    folder.write("c.contract", source);
    let page = folder.shell("manifest render c.contract -o page.html; cat page.html").stdout;
    page.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect()
}

#[test]
fn the_first_screen_charges_each_entry_to_its_own_party() {
    let text = text_of(
        "contract c party buyer party seller party agent unit EUR account bank[Party] of Party: EUR var done: bool = false
        event fee by seller { require not done set done = true move 7 EUR from bank[buyer] to bank[seller] }
        event tip by agent { require not done set done = true move 2 EUR from bank[sender] to bank[seller] }",
    );
    assert_in_order(
        &text,
        &["7\u{a0}EURWhen seller sends fee.", "0\u{a0}EURNever.", "2\u{a0}EURWhen agent sends tip."],
    );
}

#[test]
fn what_a_party_owns_stays_on_the_first_screen_while_its_total_is_not_stated() {
    let text = text_of(
        "contract c party buyer unit EUR pool fund of buyer: EUR = 9 EUR capacity 9 EUR account shop: EUR
        event buy { move fund from fund to shop }",
    );
    assert_in_order(&text, &["not stated", "buyer, out of fund alone9\u{a0}EUR", "has no owner: shop"]);
}

#[test]
fn a_story_charts_a_limit_that_moves() {
    let text = text_of(
        "contract c party p unit EUR account bank: EUR account fees: EUR var price: EUR[0 .. 100] = 100 EUR
        ceiling tenth: fees <= 10% of price
        event charge { require fees == 0 move 10 EUR from bank to fees }
        event cut { set price = 70 EUR }",
    );
    assert_in_order(&text, &["How it can go wrong", "tenth, at the last step: 7"]);
}

#[test]
fn a_guarantee_stands_with_the_formulas_that_it_uses() {
    let folder = Folder::new();
    let misnamed = "fn inflow(x: EUR) -> EUR { return 0 * x + 7 EUR } ceiling cap: inflow(fund) <= 8 EUR";
    folder.write("c.contract", format!("{GRANT}{misnamed}"));
    folder.run("check c.contract").exits(0).says("`inflow` reads as the built-in function");
    folder.run("render c.contract -o page.html").exits(0);
    let page = folder.read("page.html");
    let panel =
        page.split("What is guaranteed").nth(1).and_then(|rest| rest.split("</section>").next()).unwrap();
    assert!(panel.contains("is worked out") && panel.contains("The result is"), "{panel}");
}
