//! The figures, dates and percentages that some prose states, in English.

use std::ops::Range;
use std::sync::LazyLock;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::syntax::lex::day_in;
use proof_manifest_dsl::value::Number;
use regex::{Captures, Regex};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const ONES: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, u32); 7] = [
    ("hundred", 100),
    ("thousand", 1_000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
    ("k", 1_000),
    ("m", 1_000_000),
    ("bn", 1_000_000_000),
];
const PARTS: [(&str, u32); 8] = [
    ("half", 2),
    ("third", 3),
    ("quarter", 4),
    ("fifth", 5),
    ("sixth", 6),
    ("eighth", 8),
    ("tenth", 10),
    ("twelfth", 12),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Stated {
    /// Each way to read it: `1.200` may be two numbers, and a year is 12 months.
    Number(Vec<Number>),
    /// As a share of 1.
    Share(Vec<Number>),
    /// A numerator and a denominator, as in `two fifths`.
    Fraction(Number, Number),
    Date(Vec<Day>),
    /// A month and a day, as in `1 April`.
    DayOfYear(i8, i8),
}

/// What names a place in some text, and is no figure: `Clause 3.1(a)`, `parts 2 and 3`, `Directive 2011/7/EU`, `Act 1998`.
const REFERENCE: &str = r"(?:\b(?:sub-?)?(?:clause|schedule|section|article|art\.|part|paragraph|para\.|annex|appendix|regulation|directive|chapter|rule|condition|item|lot|option|act|order|form|version|amendment|iso|en|no\.)s?|§+)\s*(?:\((?:eu|ec)\)\s*)?[a-z]?[0-9](?:[.\-/:]?\w|\(\w{1,4}\))*(?:(?:\s+(?:and|or|to)\s+|,\s+)[0-9]{1,2}\.[0-9][\w.()]*)*";

static FIGURE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let (months, scales) = (
        MONTHS.map(|month| format!("{}(?:{})?", &month[..3], &month[3..])).join("|"),
        SCALES[..4].iter().map(|(word, _)| *word),
    );
    let words =
        format!(r"(?:(?:{})(?:[ -](?:{}))?|{})\b", TENS.join("|"), ONES[1..10].join("|"), ONES.join("|"));
    let (scales, parts) = (Vec::from_iter(scales).join("|"), PARTS.map(|(word, _)| word).join("|"));
    let pattern = [
        r"^\s*\(?[0-9]+(?:\.[0-9]+)*[.:)]\s".into(),
        r"\b(?:clauses|parts|sections|articles|paragraphs|schedules)\s+[0-9.]+(?:(?:\s+(?:and|or|to)\s+|,\s+)[0-9.]+)+".into(),
        REFERENCE.into(),
        r"\b(?<iso>[0-9]{4}-[0-9]{2}-[0-9]{2})\b".into(),
        r"\b(?<first>[0-9]{1,2})[./](?<second>[0-9]{1,2})[./](?<third>[0-9]{4})\b".into(),
        format!(r"\b(?<day>[0-9]{{1,2}})(?:st|nd|rd|th)?\s+(?:of\s+)?(?<month>{months})\b(?:,?\s+(?<year>[0-9]{{4}})\b)?"),
        format!(r"\b(?<month_first>{months})\s+(?<then_day>[0-9]{{1,2}})(?:st|nd|rd|th)?,?\s+(?<then_year>[0-9]{{4}})\b"),
        format!(r"\b(?:(?<above>an?\b|{words})[ -](?<below>{parts})s?\s+of\b|(?<half>half)\s+(?:of|the)\b)"),
        // A name, such as `A-1` or `Q3`.
        r"\b[a-z_]{1,2}-?[0-9]\w*|\b[a-z_]+-[0-9]\w*".into(),
        format!(
            r"(?:(?<digits>[0-9]{{1,3}}(?:[ \u{{a0}}\u{{202f}}'][0-9]{{3}})+\b(?:[.,][0-9]+)?|[0-9](?:[.,_]?[0-9])*)(?:st|nd|rd|th)?|\b(?<words>{words}|a\b))(?<scale>(?:\s+(?:{scales})\b)+|(?:k|m|bn)\b)?(?:\s*(?<share>%|per\s?cent\b|percentage\s+points?|basis\s+points?)|[ -](?<unit>weeks?|months?|quarters?|years?|cents?|pence)\b)?"
        ),
    ];
    Regex::new(&format!("(?i){}", pattern.join("|"))).ok()
});

pub fn stated(prose: &str) -> Vec<(Range<usize>, Stated)> {
    let found = FIGURE.iter().flat_map(|figure| figure.captures_iter(prose));
    found.filter_map(|found| Some((found.get(0)?.range(), meaning(&found)?))).collect()
}

fn meaning(found: &Captures) -> Option<Stated> {
    let part = |name: &str| found.name(name).map(|part| part.as_str().to_lowercase());
    let month =
        |name: String| MONTHS.iter().position(|month| month.starts_with(&name)).map(|position| position + 1);
    let day = |year: &str, month: &dyn std::fmt::Display, day: &str| {
        day_in(&format!("{year}-{:0>2}-{day:0>2}", month.to_string()))
    };
    if let Some(date) = part("iso") {
        return Some(Stated::Date(Vec::from_iter(day_in(&date))));
    }
    if let (Some(first), Some(second), Some(year)) = (part("first"), part("second"), part("third")) {
        return Some(Stated::Date(
            [day(&year, &second, &first), day(&year, &first, &second)].into_iter().flatten().collect(),
        ));
    }
    if let Some((number, month)) =
        part("day").or(part("then_day")).zip(part("month").or(part("month_first")).and_then(month))
    {
        return Some(match part("year").or(part("then_year")) {
            Some(year) => Stated::Date(Vec::from_iter(day(&year, &month, &number))),
            None => Stated::DayOfYear(month.try_into().ok()?, number.parse().ok()?),
        });
    }
    if let Some(below) = part("below").or(part("half")) {
        let (_, parts) = PARTS.iter().find(|(word, _)| *word == below)?;
        return Some(Stated::Fraction(
            part("above").map_or(Number::ONE, |words| in_words(&words)),
            (*parts).into(),
        ));
    }
    let (scale, share, unit) = (part("scale"), part("share"), part("unit"));
    let numbers = match (part("digits"), part("words").as_deref()) {
        (Some(digits), _) => in_digits(&digits),
        // By themselves these are articles and pronouns.
        (_, Some("a")) if scale.is_none() => return None,
        (_, Some("one" | "zero")) if scale.is_none() && share.is_none() && unit.is_none() => return None,
        (_, words) => vec![in_words(words?)],
    };
    let scales = scale
        .iter()
        .flat_map(|scale| scale.split_whitespace())
        .filter_map(|word| SCALES.iter().find(|(each, _)| *each == word));
    let scale = scales.fold(Number::ONE, |product, (_, factor)| product * Number::from(*factor));
    let factors: &[(i128, i128)] = match (&share, unit.as_deref().map(|unit| unit.trim_end_matches('s'))) {
        (Some(share), _) if share.starts_with("basis") => &[(1, 10_000)],
        (Some(_), _) => &[(1, 100)],
        (_, Some("week")) => &[(1, 1), (7, 1)],
        (_, Some("quarter")) => &[(1, 1), (3, 1)],
        (_, Some("month")) => &[(1, 1), (1, 3), (1, 12)],
        (_, Some("year")) => &[(1, 1), (4, 1), (12, 1), (365, 1)],
        (_, Some(_)) => &[(1, 1), (1, 100)],
        _ => &[(1, 1)],
    };
    let all = numbers.iter().flat_map(|number| {
        factors
            .iter()
            .map(|(above, below)| number * &scale * Number::ratio(*above, *below))
            .collect::<Vec<_>>()
    });
    Some(if share.is_some() { Stated::Share(all.collect()) } else { Stated::Number(all.collect()) })
}

fn in_words(words: &str) -> Number {
    let of = |word: &str| {
        ONES.iter()
            .position(|each| *each == word)
            .or_else(|| Some(20 + 10 * TENS.iter().position(|each| *each == word)?))
    };
    words.split([' ', '-']).map(|word| of(word).unwrap_or(1)).sum::<usize>().into()
}

/// With a decimal point, and with a decimal comma, where each is well formed.
fn in_digits(text: &str) -> Vec<Number> {
    let readings = [('.', ','), (',', '.')].into_iter().filter_map(|(mark, other)| {
        let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
        let is_grouped =
            !whole.contains(other) || (whole.rsplit(other).next()?.len() == 3 && !whole.starts_with('0'));
        let whole: String = whole.matches(|each: char| each.is_ascii_digit()).collect();
        is_grouped.then(|| decimal(&format!("{whole}.{fraction}")))?
    });
    readings.collect()
}

/// Digits, with underscores and at most one point.
pub fn decimal(text: &str) -> Option<Number> {
    let text = text.replace('_', "");
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    (text.len() < 100).then(|| format!("{whole}{fraction}/1{}", "0".repeat(fraction.len())).parse().ok())?
}
