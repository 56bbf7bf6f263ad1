//! A log as JSON Lines.

use proof_manifest_dsl::calendar::Day;
use proof_manifest_seal::line::JsonReader;
use proof_manifest_seal::spelling::iso_date;
use serde::Deserialize;

use crate::chain::{Chain, Link, LogEnd, has_hash};
use crate::dates::DayAndTime;
use crate::error::{LogFault, Unreadable};
use crate::lines::Lines;
use crate::written::{Stamp, WrittenLine};

pub struct JsonLog<'r> {
    lines: Lines<'r>,
    chain: Chain,
    unfinished_line: Option<u64>,
    /// The hash that the reader holds, until a line has it.
    awaited: Option<String>,
    /// The line that is next, if it has been read. `text` holds it.
    head: Option<(u64, Option<Stamp>)>,
    text: String,
}

impl<'r> JsonLog<'r> {
    pub fn new(lines: Lines<'r>, awaited: Option<String>) -> Self {
        Self {
            lines,
            chain: Chain::default(),
            unfinished_line: None,
            awaited,
            head: None,
            text: String::new(),
        }
    }

    /// `None` if no line can follow, since it is in another encoding.
    pub fn end(&self) -> Option<LogEnd> {
        self.lines.is_utf_8().then(|| self.chain.end(self.unfinished_line))
    }

    pub fn has_the_awaited_hash(&self) -> bool {
        self.awaited.is_none()
    }

    /// Reads up to the next event, and says whether there is one.
    pub fn fill(&mut self) -> Result<bool, LogFault> {
        while self.head.is_none() {
            self.text.clear();
            let next = self
                .lines
                .next_filled()
                .map(|line| line.inspect(|(_, text)| self.text.push_str(text)).map(|(number, _)| number));
            let number = match next {
                Ok(None) => return Ok(false),
                Ok(Some(number)) => number,
                // The cut may go through a character.
                Err(LogFault { line, cause: Unreadable::NotIn(_) })
                    if self.lines.is_cut_short() && self.chain.is_recorded() =>
                {
                    self.unfinished_line = Some(line);
                    continue;
                }
                Err(fault) => return Err(fault),
            };
            if self.lines.is_cut_short() && self.chain.may_be_unfinished(&self.text) {
                self.unfinished_line = Some(number);
                continue;
            }
            match self.chain.follow(&self.text).map_err(|cause| LogFault::at(number, cause))? {
                Link::Plain => self.head = Some((number, None)),
                Link::Start => {}
                Link::Recorded(body, stamp) => {
                    self.text.truncate(body.len());
                    self.text.push('}');
                    self.head = Some((number, Some(stamp)));
                }
            }
            self.awaited.take_if(|awaited| self.chain.last_hash() == Some(awaited));
        }
        Ok(true)
    }

    pub fn next_stamp(&self) -> Option<(u64, &Stamp)> {
        self.head.as_ref().and_then(|(number, stamp)| Some((*number, stamp.as_ref()?)))
    }

    pub fn next_moment(&self) -> Option<DayAndTime> {
        #[derive(Deserialize)]
        struct Dated {
            date: String,
        }
        moment_of(&serde_json::from_str::<Dated>(&self.text).ok()?.date)
    }

    pub fn take(&mut self, json: &JsonReader, today: Option<Day>) -> Result<Option<WrittenLine>, LogFault> {
        self.fill()?;
        let Some((number, stamp)) = self.head.take() else { return Ok(None) };
        let (line, remarks) = json.line_with_remarks(&self.text, today).map_err(|cause| {
            LogFault::at(number, if has_hash(&self.text) { Unreadable::NoStart } else { cause.into() })
        })?;
        let moment = match (remarks.date, line.date) {
            (None, _) => None,
            (_, Some(day)) => Some(DayAndTime { day, time: None }),
            (Some(date), None) => moment_of(date.trim_matches('"')),
        };
        Ok(Some(WrittenLine {
            number,
            line,
            expects_refusal: remarks.expects_refusal,
            moment,
            key: remarks.key,
            stamp,
        }))
    }
}

fn moment_of(date: &str) -> Option<DayAndTime> {
    iso_date(date).ok().map(|day| DayAndTime { day, time: None })
}
