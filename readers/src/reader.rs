//! The files of one log, merged by date, with each line held against those before it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::io::Read;

use foldhash::HashMap;
use jiff::civil::Time;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, Term};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::trace::{Line, LogEntry};
use proof_manifest_seal::line::{JsonReader, write_line};

use crate::chain::LogEnd;
use crate::error::{LogFault, Unreadable};
use crate::format::LogFormat;
use crate::ids::{IdSpellings, tidied};
use crate::mapping::BadMapping;
use crate::order::Order;
use crate::source::{Setting, Source};
use crate::written::{Stamp, WrittenLine};

/// A line, with all that its file says of it.
#[derive(Clone, Debug)]
pub struct ReadLine {
    pub entry: LogEntry,
    /// Also where the contract has no term, if the line states one.
    pub day: Option<Day>,
    pub key: Option<String>,
    pub stamp: Option<Stamp>,
}

impl ReadLine {
    /// As a line of JSON Lines, without its stamp.
    pub fn as_json(&self, contract: &Contract) -> String {
        let mut object = write_line(
            contract,
            &Line { date: self.entry.line.date.or(self.day), call: self.entry.line.call.clone() },
        );
        let key = self.key.as_deref().map(|key| format!(r#", "key": {}"#, serde_json::Value::from(key)));
        let refused = self.entry.expects_refusal.then(|| r#", "refused": true"#.into());
        object.insert_str(object.len() - 1, &String::from_iter(key.into_iter().chain(refused)));
        object
    }

    /// Its key, set apart from those of every other sender, so that nobody can use up another's.
    pub fn key_of_sender(&self, contract: &Contract) -> Option<String> {
        let sender =
            self.entry.line.call.as_ref().map_or("", |call| &contract.parties[call.sender].heading.name);
        self.key.as_ref().map(|key| format!("{sender} {key}"))
    }

    /// What a key stands for, apart from its day.
    pub fn content(&self, contract: &Contract) -> String {
        write_line(contract, &Line { date: None, call: self.entry.line.call.clone() })
    }
}

/// How the files of a log are read, under the versions of one contract.
pub struct Reading<'c>(Setting<'c>);

impl<'c> Reading<'c> {
    pub fn new(first: &'c Contract, later: &[&Contract], format: &'c LogFormat) -> Result<Self, BadMapping> {
        let mapping = format.mapping.as_ref();
        let (versions, mut format) = ([&[first], later].concat(), format.clone());
        if let Some(mapping) = mapping {
            mapping.fit(&versions)?;
            format.sheet = format.sheet.or(mapping.sheet.clone());
            format.encoding = format.encoding.or(mapping.encoding.clone());
            format.time_zone = format.time_zone.or(mapping.time_zone.clone());
            (format.decimal, format.dates) =
                (format.decimal.or(mapping.decimal), format.dates.or(mapping.dates));
        }
        let term = versions.iter().filter_map(|version| version.term).reduce(|one, other| Term {
            first: one.first.min(other.first),
            last: one.last.zip(other.last).map(|(one, other)| one.max(other)),
            ..one
        });
        Ok(Self(Setting { contract: first, term, format, mapping }))
    }
}

/// When a file's next line is. Lines of one day keep the order of their files, unless they state a time.
type Turn = Reverse<(Option<(Day, Option<Time>)>, usize)>;

pub struct Reader<'c, 'r> {
    contract: &'c Contract,
    json: JsonReader<'c>,
    files: Vec<(Source<'c, 'r>, Order)>,
    /// The files whose next line has been read.
    waiting: BinaryHeap<Turn>,
    /// The others that may have one.
    unread: Vec<usize>,
    /// The file that was last read from.
    file: usize,
    ids: IdSpellings<'c>,
    /// The day and content of each key so far.
    keys: HashMap<String, (Option<Day>, String)>,
    refused_lines: BTreeSet<u64>,
    awaits_a_hash: bool,
    is_plain: bool,
}

impl<'c, 'r> Reader<'c, 'r> {
    /// `start` is the state that the log runs from, whose ids it may name again. A fault comes with its file.
    pub fn open(
        Reading(setting): &Reading<'c>,
        start: &State,
        logs: Vec<Box<dyn Read + 'r>>,
    ) -> Result<Self, (usize, LogFault)> {
        let (contract, mut files, mut is_plain) = (setting.contract, Vec::new(), logs.len() == 1);
        if logs.len() > 1 && !setting.format.refused_lines.is_empty() {
            return Err((0, LogFault::at(0, Unreadable::LinesOfSeveralFiles)));
        }
        for (file, log) in logs.into_iter().enumerate() {
            let (source, is_text) = setting.open(log).map_err(|fault| (file, fault))?;
            is_plain &= is_text
                && !matches!(source, Source::MappedSheet(_))
                && setting.format.ignored_columns.is_empty();
            files.push((source, Order::new(setting.term)));
        }
        Ok(Self {
            contract,
            json: JsonReader::new(contract),
            waiting: BinaryHeap::new(),
            unread: (0..files.len()).rev().collect(),
            files,
            file: 0,
            ids: IdSpellings::new(contract, start),
            keys: HashMap::default(),
            refused_lines: setting.format.refused_lines.clone(),
            awaits_a_hash: setting.format.last_hash.is_some(),
            is_plain,
        })
    }

    /// The position of the file that the last line or fault came from.
    pub fn file(&self) -> usize {
        self.file
    }

    /// Whether it is one file of text, which so far holds nothing but its events.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// From now on each id keeps the spelling that it first has, and any other is an error.
    pub fn refuse_second_spellings(&mut self) {
        self.ids.refuse_second_spellings();
    }

    /// The lines from here on are those of another version.
    pub fn turn_to(&mut self, contract: &'c Contract, start: &State) -> Result<(), LogFault> {
        (self.contract, self.json, self.ids) =
            (contract, JsonReader::new(contract), IdSpellings::new(contract, start));
        for (file, (source, _)) in self.files.iter_mut().enumerate() {
            self.file = file;
            source.turn_to(contract)?;
        }
        Ok(())
    }

    /// The file whose line is next.
    fn next_file(&mut self) -> Result<Option<usize>, LogFault> {
        if let [(only, _)] = &mut self.files[..] {
            return Ok(only.fill()?.then_some(0));
        }
        while let Some(file) = self.unread.pop() {
            self.file = file;
            let source = &mut self.files[file].0;
            if source.fill()? {
                self.waiting
                    .push(Reverse((source.next_moment().map(|moment| (moment.day, moment.time)), file)));
            }
        }
        Ok(self.waiting.peek().map(|Reverse((_, file))| *file))
    }

    /// The day of the next line, whichever version it is for.
    pub fn next_day(&mut self) -> Result<Option<Day>, LogFault> {
        Ok(self.next_file()?.and_then(|file| self.files[file].0.next_moment()).map(|moment| moment.day))
    }

    /// If the next line is recorded, its number and the SHA-256 of its manifest.
    pub fn next_manifest(&mut self) -> Result<Option<(u64, &str)>, LogFault> {
        let Some(file) = self.next_file()? else { return Ok(None) };
        self.file = file;
        let Source::Json(log) = &self.files[file].0 else { return Ok(None) };
        Ok(log.next_stamp().map(|(number, stamp)| (number, &*stamp.manifest)))
    }

    /// The next line as it is written: its ids may be spelt otherwise than before, and its key may be an old one.
    pub fn next_written(&mut self, today: Option<Day>) -> Result<Option<ReadLine>, LogFault> {
        let Some(file) = self.next_file()? else { return Ok(None) };
        self.file = file;
        let turn = self.waiting.pop();
        self.unread.extend(turn.map(|_| file));
        let (source, order) = &mut self.files[file];
        let Some(WrittenLine { number, line, expects_refusal, moment, key, stamp }) =
            source.take(&self.json, today)?
        else {
            return Ok(None);
        };
        if moment.is_none() && self.waiting.iter().any(|Reverse((moment, _))| moment.is_some()) {
            return Err(LogFault::at(number, Unreadable::NoDateToMerge));
        }
        let expects_refusal = expects_refusal || self.refused_lines.contains(&number);
        // Recorded lines stand in the order in which they were taken.
        order.note(number, moment.filter(|_| stamp.is_none()), expects_refusal);
        let key = key.map(|key| tidied(&key).into_owned());
        if key.as_ref().is_some_and(String::is_empty) {
            return Err(LogFault::at(number, Unreadable::EmptyKey));
        }
        self.is_plain &= key.is_none() && stamp.is_none();
        Ok(Some(ReadLine {
            entry: LogEntry { file, number, line, expects_refusal },
            day: moment.map(|moment| moment.day),
            key,
            stamp,
        }))
    }

    /// Some faults show only at the end, so no line counts unless [`Self::finish`] is `Ok`.
    pub fn next_line(&mut self) -> Result<Option<ReadLine>, LogFault> {
        while let Some(mut read) = self.next_written(None)? {
            let number = read.entry.number;
            if let Some(call) = &mut read.entry.line.call {
                self.ids.settle(call).map_err(|cause| LogFault::at(number, cause))?;
            }
            // A line that the contract refuses uses up no key.
            let Some(key) = read.key_of_sender(self.contract).filter(|_| !read.entry.expects_refusal) else {
                return Ok(Some(read));
            };
            let content = (read.day, read.content(self.contract));
            match self.keys.insert(key, content.clone()) {
                None => return Ok(Some(read)),
                Some(earlier) if earlier == content => {}
                Some(_) => {
                    return Err(LogFault::at(number, Unreadable::OtherContent(read.key.unwrap_or_default())));
                }
            }
        }
        Ok(None)
    }

    /// Where the log ends, if it is one file of JSON Lines.
    pub fn finish(&mut self) -> Result<Option<LogEnd>, LogFault> {
        for (file, (_, order)) in self.files.iter().enumerate() {
            self.file = file;
            order.judge()?;
        }
        let mut logs = self
            .files
            .iter()
            .filter_map(|(source, _)| if let Source::Json(log) = source { Some(log) } else { None });
        if self.awaits_a_hash && !logs.clone().any(|log| log.has_the_awaited_hash()) {
            return Err(LogFault::at(0, Unreadable::NoSuchHash));
        }
        Ok(logs.next().filter(|_| self.files.len() == 1).and_then(|log| log.end()))
    }
}
