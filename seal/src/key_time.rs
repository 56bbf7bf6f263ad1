//! Times as OpenSSH writes and reads them.

use std::fmt;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

/// A moment in the life of a key: `YYYYMMDD[HHMM[SS]]`, in local time unless it ends in `Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyTime {
    /// Since 1970. A `Timestamp` ends a day before the year 9999 does.
    seconds: i64,
}

impl KeyTime {
    pub fn from_unix_seconds(seconds: i64) -> Self {
        Self { seconds }
    }

    /// `local` is the zone of a time that has no `Z`.
    pub fn read(text: &str, local: &TimeZone) -> Option<Self> {
        let upper = text.to_ascii_uppercase();
        let universal = upper.strip_suffix('Z').or_else(|| upper.strip_suffix("UTC"));
        let digits =
            Some(universal.unwrap_or(&upper)).filter(|digits| [8, 12, 14].contains(&digits.len()))?;
        let field = |start: usize, end: usize, least: i64, most: i64| {
            let part =
                if start < digits.len() { digits.get(start..end)?.trim_start_matches(' ') } else { "0" };
            part.parse()
                .ok()
                .filter(|number| (least..=most).contains(number) && !part.starts_with(['+', '-']))
        };
        let month =
            Date::new(field(0, 4, 0, 9999)?.try_into().ok()?, field(4, 6, 1, 12)?.try_into().ok()?, 1)
                .ok()?;
        // As in C, the 31st of a shorter month is a day in the next.
        let hours = (field(6, 8, 1, 31)? - 1) * 24 + field(8, 10, 0, 23)?;
        let on_the_clock = month.duration_since(Date::constant(1970, 1, 1)).as_secs()
            + (hours * 60 + field(10, 12, 0, 59)?) * 60
            + field(12, 14, 0, 61)?;
        let seconds =
            on_the_clock - if universal.is_some() { 0 } else { standard_offset(local, on_the_clock) };
        (seconds > 0).then_some(Self { seconds })
    }
}

/// OpenSSH reads a local time as standard time, in summer too.
fn standard_offset(zone: &TimeZone, seconds: i64) -> i64 {
    let near = Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX);
    let present = zone.to_offset_info(near);
    let earlier =
        || zone.preceding(near).take(100).find(|change| !change.dst().is_dst()).map(|change| change.offset());
    present.dst().is_dst().then(earlier).flatten().unwrap_or(present.offset()).seconds().into()
}

impl fmt::Display for KeyTime {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match Timestamp::from_second(self.seconds) {
            Ok(time) => time.fmt(out),
            Err(_) => out.write_str("the end of the year 9999"),
        }
    }
}
