//! Whether a log, as far as it has run, gives the opening of the next version.

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, Domain, PlaceId, PlaceKind, RegisterId, Type};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows::{Ids, anonymise};
use proof_manifest_dsl::trace::Line;

use crate::closing::Closer;
use crate::facts::first_difference;
use crate::handover::{carried, dropped_by};

/// The opening that a log has to come to.
pub struct Successor<'c> {
    old: &'c Contract,
    new: &'c Contract,
    stated: Moment,
    /// What carries over as it is, and so can be compared after every line.
    places: Vec<(PlaceId, PlaceId)>,
    registers: Vec<(RegisterId, RegisterId)>,
}

impl<'c> Successor<'c> {
    pub fn new(old: &'c Contract, new: &'c Contract, stated: &Moment) -> Self {
        let dropped = dropped_by(old, new);
        let places = (0..).map(PlaceId).zip(&old.places).filter_map(|(id, place)| {
            let is_plain = place.key.is_none()
                && matches!(place.ty, Type::Number(_))
                && !matches!(place.kind, PlaceKind::Bucket { .. })
                && !dropped.contains(&*place.heading.name);
            let heir =
                new.places.iter().position(|each| is_plain && each.heading.name == place.heading.name)?;
            Some((id, PlaceId(heir)))
        });
        let registers = (0..).map(RegisterId).zip(&old.registers).filter_map(|(id, register)| {
            let is_plain =
                matches!(register.members, Domain::Id(_)) && !dropped.contains(&*register.heading.name);
            let heir = new
                .registers
                .iter()
                .position(|each| is_plain && each.heading.name == register.heading.name)?;
            Some((id, RegisterId(heir)))
        });
        let stated = Moment { state: anonymise(new, &stated.state).0, is_dated: stated.is_dated };
        Self { old, new, stated, places: places.collect(), registers: registers.collect() }
    }

    /// The day on which the earlier version ends.
    pub fn date(&self) -> Option<Day> {
        self.old.term.and(self.stated.date())
    }

    /// False only if [`Self::reached_by`] would fail, and much cheaper than that.
    pub fn may_be_reached_by(&self, closer: &Closer) -> bool {
        let (state, stated): (&State, _) = (closer.machine().state(), &self.stated.state);
        self.date().is_some_and(|day| state.now() != Some(day))
            || (self.places.iter().all(|(old, new)| state.cell(*old, None) == stated.cell(*new, None))
                && self.registers.iter().all(|(old, new)| state.count(*old) == stated.count(*new)))
    }

    /// The ids behind the opening's rows, once time has passed to its date. Otherwise the first fact that differs,
    /// as the opening and the log have it.
    pub fn reached_by(&self, closer: &Closer) -> Result<Ids, [String; 2]> {
        let mut machine = closer.machine().clone();
        // Where nothing has happened, the first day's steps are the next version's to take.
        if closer.has_lines() || self.stated.is_dated {
            machine.run(&Line { date: self.date().or(machine.state().now()), call: None }, &mut ());
        } else if *machine.state() == State::first(self.old) && self.stated == Moment::first(self.new) {
            return Ok(anonymise(self.new, &self.stated.state).1);
        }
        let closing = Moment { state: machine.state().clone(), is_dated: self.date().is_some() };
        let moment = carried(self.old, &closing, self.new);
        let (state, ids) = anonymise(self.new, &moment.state);
        let computed = Moment { state, ..moment };
        if computed == self.stated {
            Ok(ids)
        } else {
            Err(first_difference(self.new, [&self.stated, &computed]))
        }
    }
}
