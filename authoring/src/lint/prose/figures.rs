//! The figures, dates and percentages that some prose states, in English.

use std::ops::Range;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::syntax::lex::day_in;
use proof_manifest_dsl::value::Number;

use super::cursor::Cursor;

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
const SCALES: ([&str; 4], [u32; 4]) =
    (["hundred", "thousand", "million", "billion"], [100, 1_000, 1_000_000, 1_000_000_000]);
const PARTS: ([&str; 8], [u32; 8]) = (
    ["half", "third", "quarter", "fifth", "sixth", "eighth", "tenth", "twelfth"],
    [2, 3, 4, 5, 6, 8, 10, 12],
);
const HEADINGS: [&str; 25] = [
    "clause",
    "subclause",
    "schedule",
    "section",
    "article",
    "art",
    "part",
    "paragraph",
    "para",
    "annex",
    "appendix",
    "regulation",
    "directive",
    "chapter",
    "rule",
    "condition",
    "item",
    "lot",
    "option",
    "act",
    "order",
    "form",
    "version",
    "amendment",
    "iso",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Stated {
    /// Each way to read it: `1.200` may be two numbers, and a year is 12 months.
    Number(Vec<Number>),
    /// As a share of 1.
    Share(Vec<Number>),
    /// Percentage points, or points of some other kind.
    Points(Vec<Number>),
    /// A numerator and a denominator, as in `two fifths`.
    Fraction(Number, Number),
    Date(Vec<Day>),
    /// A month and a day, as in `1 April`.
    DayOfYear(i8, i8),
}

pub fn stated(prose: &str) -> Vec<(Range<usize>, Stated)> {
    let (mut cursor, mut found) = (Cursor(prose), Vec::new());
    cursor.attempt(numbering);
    while let Some(first) = cursor.0.chars().next() {
        let start = prose.len() - cursor.0.len();
        if !first.is_alphanumeric() && first != '§' {
            cursor.0 = &cursor.0[first.len_utf8()..];
        } else if [reference, day_count, name].into_iter().find_map(|skip| cursor.attempt(skip)).is_none() {
            match [date, fraction, number].into_iter().find_map(|read| cursor.attempt(read)) {
                Some(stated) => found.push((start..prose.len() - cursor.0.len(), stated)),
                None if cursor.stretch(1..=usize::MAX, char::is_alphabetic).is_some() => {}
                None => cursor.0 = &cursor.0[first.len_utf8()..],
            }
        }
    }
    found
}

fn is_in_a_word(each: char) -> bool {
    each.is_alphanumeric() || each == '_'
}

/// `3.1:` or `(2)`, at the very start.
fn numbering(cursor: &mut Cursor) -> Option<()> {
    let _ = (cursor.space(), cursor.sign("("));
    cursor.digits(1..=3)?;
    cursor.repeat(|own| own.sign(".").and_then(|()| own.digits(1..=3)));
    cursor.sign(".:)")?;
    cursor.space().map(drop)
}

/// What names a place in some text, and is no figure: `Clause 3.1(a)`, `parts 2 and 3`, `Directive 2011/7/EU`, `Act 1998`.
fn reference(cursor: &mut Cursor) -> Option<()> {
    let heading = cursor.text_of(|own| {
        let abbreviation = |own: &mut Cursor| own.word(&["art", "para", "no"]).and(own.sign("."));
        own.attempt(abbreviation)
            .or_else(|| own.sign("§"))
            .or_else(|| own.noun(&HEADINGS).or_else(|| own.word(&["en"])).map(drop))
    })?;
    let is_plural = heading.ends_with('s') || cursor.sign("§").is_some();
    cursor.space();
    cursor.attempt(|own| own.sign("(").and(own.word(&["eu", "ec"])).and(own.sign(")")).and(own.space()));
    let label = |own: &mut Cursor| {
        own.stretch(1..=1, char::is_alphabetic);
        own.digits(1..=usize::MAX)?;
        let bracket =
            |own: &mut Cursor| own.sign("(").and(own.stretch(1..=4, is_in_a_word)).and(own.sign(")"));
        let part = |own: &mut Cursor| {
            own.sign(".-/:");
            own.stretch(1..=usize::MAX, is_in_a_word).map(drop)
        };
        Some(own.repeat(|own| own.attempt(bracket).or_else(|| part(own))).len())
    };
    label(cursor)?;
    cursor.repeat(|own| {
        own.sign(",").or_else(|| own.then(&["and", "or", "to"]).map(drop)).and(own.space())?;
        let next = own.text_of(label)?;
        next.split_once('.').map_or(is_plural && next.len() <= 2, |(first, _)| first.len() <= 2).then_some(())
    });
    Some(())
}

/// `30E/360`, or `actual/365`.
fn day_count(cursor: &mut Cursor) -> Option<()> {
    let above = cursor.stretch(1..=6, char::is_alphanumeric)?.to_ascii_lowercase();
    let below = cursor.sign("/").and(cursor.digits(3..=3))?;
    (["30", "30e", "act", "actual"].contains(&&*above) && ["360", "365"].contains(&below)).then_some(())
}

/// Such as `A-1` or `Q3`.
fn name(cursor: &mut Cursor) -> Option<()> {
    let letters = cursor.stretch(1..=usize::MAX, |each| each.is_alphabetic() || each == '_')?;
    (cursor.sign("-").is_some() || letters.len() <= 2 || letters.contains('_'))
        .then(|| cursor.digits(1..=usize::MAX))??;
    cursor.stretch(0..=usize::MAX, is_in_a_word).map(drop)
}

fn date(cursor: &mut Cursor) -> Option<Stated> {
    let day = |year: &str, month: &str, day: &str| day_in(&format!("{year}-{month:0>2}-{day:0>2}"));
    let month = |own: &mut Cursor| {
        Some(1 + own.word(&MONTHS).or_else(|| own.word(&MONTHS.map(|month| &month[..3])))?)
    };
    let number = |own: &mut Cursor| {
        own.digits(1..=2).map(String::from).inspect(|_| _ = own.word(&["st", "nd", "rd", "th"]))
    };
    let year = |own: &mut Cursor| {
        own.sign(",");
        own.space().and(own.digits(4..=4)).map(String::from)
    };
    if let Some(text) = cursor.text_of(|own| {
        own.digits(4..=4).and(own.sign("-")).and(own.digits(2..=2)).and(own.sign("-")).and(own.digits(2..=2))
    }) {
        return Some(Stated::Date(Vec::from_iter(day_in(text))));
    }
    if let Some((first, (), second, (), year)) = cursor.attempt(|own| {
        Some((own.digits(1..=2)?, own.sign("./")?, own.digits(1..=2)?, own.sign("./")?, own.digits(4..=4)?))
    }) {
        return Some(Stated::Date(
            [day(year, second, first), day(year, first, second)].into_iter().flatten().collect(),
        ));
    }
    if let Some((month, _, number, year)) =
        cursor.attempt(|own| Some((month(own)?, own.space()?, number(own)?, year(own)?)))
    {
        return Some(Stated::Date(Vec::from_iter(day(&year, &month.to_string(), &number))));
    }
    let (number, _, _, month) = (number(cursor)?, cursor.then(&["of"]), cursor.space()?, month(cursor)?);
    Some(match cursor.attempt(year) {
        Some(year) => Stated::Date(Vec::from_iter(day(&year, &month.to_string(), &number))),
        None => Stated::DayOfYear(month.try_into().ok()?, number.parse().ok()?),
    })
}

fn in_words(cursor: &mut Cursor) -> Option<usize> {
    let Some(tens) = cursor.word(&TENS) else { return cursor.word(&ONES) };
    Some(
        20 + 10 * tens
            + cursor.attempt(|own| Some(1 + own.sign(" -").and(own.word(&ONES[1..10]))?)).unwrap_or(0),
    )
}

fn fraction(cursor: &mut Cursor) -> Option<Stated> {
    if cursor.word(&["half"]).is_some() {
        return cursor.then(&["of", "the"]).map(|_| Stated::Fraction(Number::ONE, 2_u32.into()));
    }
    let above = cursor.word(&["a", "an"]).map(|_| 1).or_else(|| in_words(cursor))?;
    let below = cursor.sign(" -").and(cursor.noun(&PARTS.0))?;
    cursor.then(&["of"]).map(|_| Stated::Fraction(above.into(), PARTS.1[below].into()))
}

fn number(cursor: &mut Cursor) -> Option<Stated> {
    let digits = cursor.text_of(|own| {
        if own.digits(1..=usize::MAX)?.len() <= 3 {
            own.repeat(|own| own.sign(" \u{a0}\u{202f}'").and(own.digits(3..=3)));
        }
        Some(own.repeat(|own| own.sign(".,_").and(own.digits(1..=usize::MAX))))
    });
    let is_an_article = digits.is_none() && cursor.word(&["a"]).is_some();
    let words = if is_an_article { Some(1) } else { digits.map_or_else(|| in_words(cursor), |_| None) };
    let mut numbers = digits.map(in_digits).or(words.map(|number| vec![number.into()]))?;
    numbers.dedup();
    let has_a_half =
        cursor.attempt(|own| own.then(&["and"]).and(own.then(&["a"])).and(own.then(&["half"]))).is_some();
    if has_a_half {
        numbers.iter_mut().for_each(|number| *number = &*number + Number::ratio(1, 2));
    }
    cursor.word(&["st", "nd", "rd", "th"]);
    let short = cursor.word(&["k", "m", "bn"]).map(|position| position + 1);
    let scales = Vec::from_iter(short.into_iter().chain(cursor.repeat(|own| own.then(&SCALES.0))));
    if cursor.then(&["point", "points"]).is_some() && !is_an_article {
        return Some(Stated::Points(numbers));
    }
    let share = cursor.attempt(share);
    let unit = share
        .is_none()
        .then(|| {
            cursor.attempt(|own| {
                own.sign(" -").and(own.noun(&["week", "quarter", "month", "year", "cent", "pence"]))
            })
        })
        .flatten();
    // By themselves these are articles and pronouns.
    if scales.is_empty()
        && (is_an_article || (words.is_some_and(|number| number <= 1) && share.is_none() && unit.is_none()))
    {
        return None;
    }
    let scale =
        scales.into_iter().fold(Number::ONE, |product, position| product * Number::from(SCALES.1[position]));
    let factors: &[(i128, i128)] = match (share, unit) {
        (Some(parts), _) => &[(1, parts)],
        (_, Some(0)) => &[(1, 1), (7, 1)],
        (_, Some(1)) => &[(1, 1), (3, 1)],
        (_, Some(2)) => &[(1, 1), (1, 3), (1, 12)],
        (_, Some(3)) => &[(1, 1), (4, 1), (12, 1), (365, 1)],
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

/// Into how many parts it divides the whole.
fn share(cursor: &mut Cursor) -> Option<i128> {
    cursor.space();
    if cursor.sign("%").is_some() {
        return Some(100);
    }
    match cursor.word(&["percent", "per", "percentage", "basis"])? {
        0 => Some(100),
        1 => cursor.then(&["cent"]).map(|_| 100),
        word => cursor.then(&["point", "points"]).map(|_| if word == 2 { 100 } else { 10_000 }),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn found(prose: &str) -> Vec<(&str, Stated)> {
        stated(prose).into_iter().map(|(range, stated)| (&prose[range], stated)).collect()
    }

    #[test]
    fn references_names_and_pronouns_are_no_figures() {
        for prose in [
            "3.1: a party pays, and one signs.",
            "Clause 3.1(a) and 4.2, parts 2 and 3, §§ 5, 6 and art. 9 apply.",
            "Under Directive 2011/7/EU, Regulation (EU) 2023/2831, the Act 1998 and EN 16931.",
            "Invoice A-1 of Q3 names stage_2.",
            "Days count by 30E/360, or by Actual/365.",
        ] {
            assert_eq!(found(prose), [], "{prose}");
        }
    }

    #[test]
    fn a_figure_is_read_however_it_is_written() {
        let number = |text: &str| text.parse::<Number>().unwrap();
        for (text, value) in [
            ("1 200 000,50", "2400001/2"),
            ("1,200,000", "1200000"),
            ("2.5m", "2500000"),
            ("twenty-five thousand", "25000"),
            ("a million", "1000000"),
            ("Two weeks", "14"),
            ("30th", "30"),
            ("three and a half years", "42"),
        ] {
            let prose = format!("Clause 7: å pays {text}.");
            assert!(
                matches!(&found(&prose)[..], [(own, Stated::Number(all))] if *own == text && all.contains(&number(value))),
                "{prose}"
            );
        }
        for (text, value) in [("7.5%", "3/40"), ("ten per cent", "1/10"), ("25 basis points", "1/400")] {
            assert_eq!(found(text), [(text, Stated::Share(vec![number(value)]))]);
        }
        for text in ["2027-04-13", "13/04/2027", "13th of April, 2027", "Apr 13, 2027"] {
            assert_eq!(found(text), [(text, Stated::Date(Vec::from_iter(day_in("2027-04-13"))))]);
        }
        assert_eq!(found("each 1 April"), [("1 April", Stated::DayOfYear(4, 1))]);
        assert_eq!(
            found("two fifths of it"),
            [("two fifths of", Stated::Fraction(number("2"), number("5")))]
        );
    }
}
