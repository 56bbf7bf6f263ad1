//! Every date function on every day from 1900 to 2200, against a calendar that is counted out day by day. It shares
//! no formula and no library with the language.

use proof_manifest_dsl::contract::{EventId, PlaceId};
use proof_manifest_dsl::interpret::{Machine, Outcome, State};
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::value::{Number, Value};

/// 1 January 1890 was a Wednesday, so many days before 1970.
const FIRST: i64 = -29_219;
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Clone, Copy)]
struct Date {
    year: i64,
    month: i64,
    day: i64,
    weekday: i64,
    is_open: bool,
}

fn days_in(year: i64, month: i64) -> i64 {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    [31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month as usize - 1]
}

/// A day is a position in it.
struct Almanac(Vec<Date>);

impl Almanac {
    /// Its holidays come in runs, some across the end of a month.
    fn new(weekend: &[i64], random: &mut fastrand::Rng) -> (Self, Vec<String>) {
        let (mut dates, mut holidays, mut weekday, mut run) = (Vec::new(), Vec::new(), 2, 0);
        for (year, month) in (1890..=2210).flat_map(|year| (1..=12).map(move |month| (year, month))) {
            for day in 1..=days_in(year, month) {
                weekday = weekday % 7 + 1;
                if random.u16(..if day == 29 { 150 } else { 4_000 }) == 0 {
                    run = random.u8(1..=5);
                }
                holidays.extend((run > 0).then(|| format!("{year}-{month:02}-{day:02}")));
                dates.push(Date {
                    year,
                    month,
                    day,
                    weekday,
                    is_open: run == 0 && !weekend.contains(&weekday),
                });
                run = run.saturating_sub(1);
            }
        }
        (Self(dates), holidays)
    }

    fn at(&self, day: i64) -> Date {
        self.0[day as usize]
    }

    /// From `day` on in that direction, the first that suits.
    fn walk(&self, mut day: i64, direction: i64, suits: impl Fn(Date) -> bool) -> i64 {
        while !suits(self.at(day)) {
            day += direction;
        }
        day
    }

    fn add_months(&self, day: i64, months: i64) -> i64 {
        let from = self.at(day);
        let count = from.year * 12 + from.month - 1 + months;
        let (year, month) = (count / 12, count % 12 + 1);
        let wanted = (year, month, from.day.min(days_in(year, month)));
        self.0.binary_search_by_key(&wanted, |date| (date.year, date.month, date.day)).unwrap() as i64
    }

    fn periods(&self, start: i64, end: i64, months: i64) -> i64 {
        (-20..20).rev().find(|count| self.add_months(start, count * months) <= end).unwrap()
    }

    fn add_open_days(&self, day: i64, count: i64) -> i64 {
        (0..count.abs())
            .fold(day, |day, _| self.walk(day + count.signum(), count.signum(), |date| date.is_open))
    }

    fn modified(&self, day: i64, direction: i64) -> i64 {
        let [first, second] =
            [direction, -direction].map(|direction| self.walk(day, direction, |date| date.is_open));
        if self.at(first).month == self.at(day).month { first } else { second }
    }

    /// Each function with its type, and its value for the days `a` and `b` and the count `n`.
    fn answers(&self, a: i64, b: i64, n: i64) -> Vec<(&'static str, &'static str, i64)> {
        let (date, other) = (self.at(a), self.at(b));
        let ends = |months: i64| {
            self.walk(a, 1, |date| date.month % months == 0 && date.day == days_in(date.year, date.month))
        };
        let signed =
            |weight: &dyn Fn(i64) -> i64| (a.min(b)..a.max(b)).map(weight).sum::<i64>() * (b - a).signum();
        let in_30 = |date: Date| date.year * 360 + date.month * 30 + date.day.min(30);
        let whole_numbers = [
            ("year(a)", date.year),
            ("month(a)", date.month),
            ("day(a)", date.day),
            ("weekday(a)", date.weekday),
            ("weeks_between(a, b)", (-60..60).rev().find(|weeks| a + 7 * weeks <= b).unwrap()),
            ("months_between(a, b)", self.periods(a, b, 1)),
            ("quarters_between(a, b)", self.periods(a, b, 3)),
            ("years_between(a, b)", (-2..2).rev().find(|years| self.add_months(a, 12 * years) <= b).unwrap()),
            ("years_actual_360(a, b) * 360", signed(&|_| 1)),
            ("years_actual_365(a, b) * 365", signed(&|_| 1)),
            ("years_actual_actual(a, b) * 133_590", signed(&|day| 394 - days_in(self.at(day).year, 2))),
            ("years_30e_360(a, b) * 360", in_30(other) - in_30(date)),
            ("if is_business_day(a, C) then 1 else 0", date.is_open.into()),
            ("business_days_between(a, b, C)", signed(&|day| self.at(day + 1).is_open.into())),
        ];
        let days = [
            ("start_of_month(a)", self.walk(a, -1, |date| date.day == 1)),
            ("end_of_month(a)", ends(1)),
            ("end_of_quarter(a)", ends(3)),
            ("end_of_year(a)", ends(12)),
            ("add_months(a, n)", self.add_months(a, n)),
            ("add_business_days(a, n, C)", self.add_open_days(a, n)),
            ("following(a, C)", self.walk(a, 1, |date| date.is_open)),
            ("preceding(a, C)", self.walk(a, -1, |date| date.is_open)),
            ("modified_following(a, C)", self.modified(a, 1)),
            ("modified_preceding(a, C)", self.modified(a, -1)),
        ];
        let days = days.map(|(function, day)| (function, "date", day + FIRST));
        whole_numbers.map(|(function, number)| (function, "int", number)).into_iter().chain(days).collect()
    }
}

fn agree_on(weekend: &[i64], stride: usize) -> usize {
    let mut random = fastrand::Rng::with_seed(stride as u64);
    let (almanac, holidays) = Almanac::new(weekend, &mut random);
    let weekend = Vec::from_iter(weekend.iter().map(|day| WEEKDAYS[*day as usize - 1]));
    let (mut variables, mut settings) = (String::new(), String::new());
    for (number, (function, ty, _)) in almanac.answers(4_000, 4_000, 0).into_iter().enumerate() {
        variables += &format!("var v{number}: {ty} = {}\n", if ty == "date" { "2000-01-01" } else { "0" });
        settings += &format!("set v{number} = {function}\n");
    }
    let contract = crate::parsed(&format!(
        "contract dates party p term 1890-01-01 .. 2210-12-31
        calendar C {{ weekend {} holidays {} until 2210-12-31 }}
        {variables} event ask(a: date, b: date, n: int[-30 .. 30]) {{ {settings} }}",
        weekend.join(", "),
        holidays.join(", ")
    ));
    let mut machine = Machine::new(contract.checked(), State::first(contract.checked()));
    let days = (0..almanac.0.len() as i64)
        .filter(|day| (1900..=2200).contains(&almanac.at(*day).year))
        .step_by(stride);
    let asked = days.map(|a| {
        let (b, n) = (
            a + if random.bool() { random.i64(-35..=35) } else { random.i64(-400..=400) },
            random.i64(-30..=30),
        );
        let arguments = [a + FIRST, b + FIRST, n].map(|number| Value::Number(number.into())).into();
        let line = Line {
            date: Some(FIRST),
            call: Some(Call { event: EventId(0), sender: 0, arguments, repeat: 1 }),
        };
        assert!(matches!(machine.run(&line, &mut ()), Outcome::Accepted));
        for (place, (function, _, expected)) in almanac.answers(a, b, n).into_iter().enumerate() {
            let got = machine.state().get(PlaceId(place), None);
            assert_eq!(*got, Value::Number(Number::from(expected)), "{function} of {line:?}");
        }
    });
    asked.count()
}

#[test]
fn each_function_is_right_on_every_day() {
    assert_eq!(agree_on(&[6, 7], 1), 109_938);
}

#[test]
fn and_with_other_weekends() {
    for weekend in [&[5, 6][..], &[7], &[], &[1, 3, 4, 7], &[1, 2, 3, 5, 6, 7]] {
        assert!(agree_on(weekend, 97) > 1_000);
    }
}
