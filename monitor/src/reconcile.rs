//! Where two parties' books differ, and what that is worth. Every figure is ours less theirs.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

use foldhash::HashMap;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::show;
use proof_manifest_ledger::error::RunError;

use crate::book::{Book, Booking, Gains, add};
use crate::figure::Quantity;
use crate::status::holdings;

/// For each balance that differs, by how much ours is the higher.
pub type Worth = Vec<(String, Quantity)>;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reconciliation {
    /// The lines that both have alike.
    pub agreed: usize,
    /// By date.
    pub differences: Vec<Difference>,
    /// The first day at whose end a balance differs.
    pub parted_on: Option<Day>,
    /// The day that both logs were run to.
    pub until: Option<Day>,
    /// What timed steps, and lines that both have alike, moved otherwise after a difference.
    pub consequences: Worth,
    /// The differences and their consequences, added up.
    pub total: Worth,
    /// Each entry of the state that differs at the end: its name, our value and theirs.
    pub closing: Vec<(String, [Option<Quantity>; 2])>,
}

impl Reconciliation {
    pub fn agrees(&self) -> bool {
        self.differences.is_empty() && self.closing.is_empty() && self.parted_on.is_none()
    }
}

/// A line that only one side has, or two that are about the same thing and differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    pub ours: Option<Booking>,
    pub theirs: Option<Booking>,
    pub worth: Worth,
}

/// The lines that have no partner yet, and those that have.
struct Pairing {
    single: [Vec<Booking>; 2],
    pairs: Vec<[Booking; 2]>,
}

impl Pairing {
    /// Pairs the lines that have the same mark, in their order.
    fn by<K: Eq + Hash>(&mut self, mark: impl Fn(&Booking) -> Option<K>) {
        let [ours, theirs] = std::mem::take(&mut self.single);
        let mut waiting = HashMap::<K, VecDeque<usize>>::default();
        for (position, mark) in
            theirs.iter().enumerate().filter_map(|(position, booking)| Some((position, mark(booking)?)))
        {
            waiting.entry(mark).or_default().push_back(position);
        }
        let mut theirs = Vec::from_iter(theirs.into_iter().map(Some));
        for booking in ours {
            match mark(&booking).and_then(|mark| theirs[waiting.get_mut(&mark)?.pop_front()?].take()) {
                Some(other) => self.pairs.push([booking, other]),
                None => self.single[0].push(booking),
            }
        }
        self.single[1] = theirs.into_iter().flatten().collect();
    }
}

/// Equal lines in a row are one line with a `repeat`.
fn joined(bookings: Vec<Booking>) -> Vec<Booking> {
    let mut all = Vec::<Booking>::new();
    for booking in bookings {
        let is_same = |last: &&mut Booking| {
            (last.day, &last.content, last.is_refused, &last.key, &booking.key)
                == (booking.day, &booking.content, booking.is_refused, &None, &None)
        };
        match all.last_mut().filter(is_same) {
            Some(last) => {
                last.times += booking.times;
                booking.gains.into_iter().for_each(|(name, gain)| add(&mut last.gains, &name, gain));
            }
            None => all.push(booking),
        }
    }
    all
}

fn add_for(side: usize, sum: &mut Gains, gains: &Gains) {
    gains.iter().for_each(|(name, gain)| add(sum, name, if side == 0 { gain.clone() } else { -gain }));
}

/// `contract` is the last version.
pub fn reconcile(contract: &Contract, mut books: [Book; 2]) -> Result<Reconciliation, RunError> {
    let until = books.iter().filter_map(|book| book.closing.as_ref()?.now()).max();
    if let Some(day) = until {
        books.iter_mut().try_for_each(|book| book.pass_time(contract, day))?;
    }
    let units = BTreeMap::from_iter(books.iter().flat_map(|book| book.units.clone()));
    let worth = |gains: Gains| -> Worth {
        let each = gains.into_iter().filter_map(|(name, gain)| {
            let (unit, decimals) = units.get(&name)?;
            let (written, logged) =
                (format!("{} {unit}", show::grouped(&gain, *decimals)), show::decimal(&gain, *decimals));
            Some((name, Quantity { written, logged, unit: Some(unit.clone()) }))
        });
        each.collect()
    };
    let (parted_on, total) = parting(&books);
    let mut found =
        Reconciliation { parted_on, until, closing: closing(contract, &books), ..Reconciliation::default() };

    let mut pairing = Pairing { single: books.map(|book| book.bookings), pairs: Vec::new() };
    pairing.by(|line| line.key.clone());
    pairing.by(|line| Some((line.day, line.content.clone(), line.times)));
    pairing.single = pairing.single.map(joined);
    pairing.by(|line| Some((line.day, line.content.clone())));
    pairing.by(|line| (!line.ids.is_empty()).then(|| (line.event.clone(), line.ids.clone(), line.day)));
    pairing.by(|line| (!line.ids.is_empty()).then(|| (line.event.clone(), line.ids.clone())));
    pairing.by(|line| Some(line.content.clone()));
    pairing.by(|line| line.ids.is_empty().then(|| (line.event.clone(), line.day)));

    let [ours, theirs] = pairing.single;
    let alone = ours
        .into_iter()
        .map(|line| [Some(line), None])
        .chain(theirs.into_iter().map(|line| [None, Some(line)]));
    let mut consequences = total.clone();
    for sides in pairing.pairs.into_iter().map(|pair| pair.map(Some)).chain(alone) {
        let facts = sides
            .each_ref()
            .map(|line| line.as_ref().map(|line| (line.day, &line.content, line.times, line.is_refused)));
        if facts[0] == facts[1] {
            found.agreed += 1;
            continue;
        }
        let mut gains = Gains::new();
        sides
            .iter()
            .enumerate()
            .for_each(|(side, line)| line.iter().for_each(|line| add_for(side, &mut gains, &line.gains)));
        add_for(1, &mut consequences, &gains);
        let [ours, theirs] = sides;
        found.differences.push(Difference { ours, theirs, worth: worth(gains) });
    }
    found.differences.sort_by_key(|each| {
        each.ours.iter().chain(&each.theirs).map(|line| (line.day, line.file, line.line)).min()
    });
    Ok(Reconciliation { consequences: worth(consequences), total: worth(total), ..found })
}

/// The first day at whose end the balances differ, and how they differ after the last.
fn parting(books: &[Book; 2]) -> (Option<Day>, Gains) {
    let mut days = BTreeMap::<Option<Day>, Gains>::new();
    for (side, book) in books.iter().enumerate() {
        let timed = book.timed.iter().map(|(day, gains)| (Some(*day), gains));
        for (day, gains) in book.bookings.iter().map(|line| (line.day, &line.gains)).chain(timed) {
            add_for(side, days.entry(day).or_default(), gains);
        }
    }
    // Where a line has no date, no day's balances are known.
    let parted_on = days.iter().find(|(_, gains)| !gains.is_empty()).and_then(|(day, _)| *day);
    let mut total = Gains::new();
    days.values().for_each(|gains| add_for(0, &mut total, gains));
    (parted_on, total)
}

fn closing(contract: &Contract, books: &[Book; 2]) -> Vec<(String, [Option<Quantity>; 2])> {
    let mut entries = BTreeMap::<String, [Option<Quantity>; 2]>::new();
    for (side, state) in
        books.iter().enumerate().filter_map(|(side, book)| Some((side, book.closing.as_ref()?)))
    {
        for holding in holdings(contract, &state.with_ids(|_, id| Some(id.clone()))) {
            entries.entry(holding.name).or_default()[side] = Some(holding.value);
        }
    }
    entries.into_iter().filter(|(_, [ours, theirs])| ours != theirs).collect()
}
