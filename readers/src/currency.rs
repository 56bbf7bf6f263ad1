//! What a formatted cell shows in place of a currency's code.

use unicode_normalization::UnicodeNormalization;

/// Signs in daily use that neither table has.
const FURTHER_SIGNS: [(&str, &str); 25] = [
    ("AUD", "A$"),
    ("BYN", "руб"),
    ("CAD", "C$"),
    ("CHF", "SFr"),
    ("CNY", "元"),
    ("CNY", "RMB"),
    ("EGP", "E£"),
    ("GEL", "₾"),
    ("INR", "Rs"),
    ("JPY", "円"),
    ("KGS", "сом"),
    ("KGS", "\u{20c0}"),
    ("KRW", "원"),
    ("LBP", "L£"),
    ("RON", "lei"),
    ("RUB", "руб"),
    ("SAR", "\u{20c1}"),
    ("THB", "บาท"),
    ("TRY", "TL"),
    ("UAH", "грн"),
    ("VND", "đ"),
    ("XCD", "EC$"),
    ("XCG", "Cg"),
    ("XOF", "F CFA"),
    ("XPF", "CFPF"),
];

/// The unit's name and, if that is a code of ISO 4217, its signs; each as [`simplified`] gives it.
pub fn marks_of(unit: &str) -> Vec<String> {
    // Where a currency has a local and an international sign, each table tends to have one of them.
    let local = rusty_money::iso::find(unit).map(|currency| currency.symbol.to_owned());
    let international = iso_currency::Currency::from_code(unit).map(|currency| currency.symbol().to_string());
    let further = FURTHER_SIGNS.iter().filter(|(code, _)| *code == unit).map(|(_, sign)| (*sign).to_owned());
    let mut marks: Vec<String> = local.into_iter().chain(international).chain(further).collect();
    // A sign that many currencies share is also written after the country, as in `US$`, or the code.
    for shared in ['$', '£', '¥'] {
        if marks.iter().any(|sign| sign.contains(shared)) {
            let country = unit.get(..2).unwrap_or_default();
            marks.extend(["", country, unit].map(|front| format!("{front}{shared}")));
            marks.extend([country, unit].map(|back| format!("{shared}{back}")));
        }
    }
    marks.push(unit.into());
    marks.iter().map(|mark| simplified(mark)).filter(|mark| !mark.is_empty() && mark != "¤").collect()
}

/// Without points and spaces, and with `￥` as `¥` and `₨` as `Rs`.
pub fn simplified(mark: &str) -> String {
    mark.nfkc().filter(|each| *each != '.' && !each.is_whitespace()).collect()
}

pub fn is_currency(unit: &str) -> bool {
    iso_currency::Currency::from_code(unit).is_some()
}
