//! Takes the state in which one version ends over into the next.

use std::collections::BTreeSet;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{
    Contract, JoinId, KindId, Owner, Period, Place, PlaceId, PlaceKind, RegisterId, TimedWork, Type,
};
use proof_manifest_dsl::interpret::{Cell, State};
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::walk::Stored;
use proof_manifest_dsl::{show, tokens_of};

use crate::renaming::Renaming;

/// State that the next version has no place for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    /// The name that is gone: that of the state itself, or of a variant or an event in it.
    pub name: String,
    /// What is lost, as `billed = 900 EUR`. It never holds an id.
    pub fact: String,
}

/// Why a state cannot carry over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Objection {
    #[error(
        "{} would be lost; say `carry {name} to` its new name, or `drop {name}`", .0.fact, name = .0.name
    )]
    Lost(Loss),
    #[error("the pool `{entry}` is dropped, but it holds {holds}; say `carry {name} to` its new name")]
    FullPool { name: String, entry: String, holds: String },
    #[error("`{name}` was {was} and is now {is}; a balance cannot change its kind or unit")]
    Reshaped { name: String, was: String, is: String },
    #[error(
        "the first value of `{name}` changes from {was} to {is}, which has no effect on a running contract; \
         write to it, or say `keep {name}`"
    )]
    FirstValue { name: String, was: String, is: String },
    #[error(
        "in `carry {old} to {new}`, the first must be a name that is gone, and the second a new one of its kind"
    )]
    IdleCarry { old: String, new: String },
    #[error("in `drop {0}`, the previous version has no such name, or it is carried")]
    IdleDrop(String),
    #[error(
        "the log has an id of `{0}` that does not match its new pattern, so no event could name it again"
    )]
    Pattern(String),
    #[error("the log ends on {}, after the new term", show::date(*.0))]
    AfterTerm(Day),
}

/// What the next version takes over, before its opening step.
pub struct Carried {
    pub moment: Moment,
    /// What its `drop` lines give up.
    pub given_up: Vec<Loss>,
}

/// Nothing that has happened is lost, and no changed first value is passed over, unless `new` says so.
pub fn carry_over(old: &Contract, closing: &Moment, new: &Contract) -> Result<Carried, Vec<Objection>> {
    let renamed = renamed_by(old, new);
    let pairs = Vec::from_iter(renamed.iter().map(|(old, new)| (&**old, &**new)));
    let mut handover = Handover::of(old, closing, new, &pairs, dropped_by(old, new));
    handover.object_to_ids();
    handover.object_to_idle_lines(&pairs);
    handover.object_to_first_values();
    let Handover { moment, given_up, objections, .. } = handover;
    if objections.is_empty() { Ok(Carried { moment, given_up }) } else { Err(objections) }
}

/// What `new` takes over, whatever is lost on the way.
pub(crate) fn carried(old: &Contract, closing: &Moment, new: &Contract) -> Moment {
    let renamed = renamed_by(old, new);
    let pairs = Vec::from_iter(renamed.iter().map(|(old, new)| (&**old, &**new)));
    Handover::of(old, closing, new, &pairs, dropped_by(old, new)).moment
}

pub(crate) fn dropped_by<'c>(old: &'c Contract, new: &'c Contract) -> BTreeSet<&'c str> {
    new.opening_step
        .iter()
        .flat_map(|step| &step.dropped)
        .flat_map(|name| with_its_parts(old, name))
        .collect()
}

/// The state of `old` that `new` took over. `None` unless `new` has a place for all of it.
pub fn carry_back(new: &Contract, carried: &Moment, old: &Contract) -> Option<Moment> {
    let step = new.opening_step.as_ref();
    let renamed = renamed_by(old, new);
    let pairs = Vec::from_iter(renamed.iter().map(|(old, new)| (&**old, &**new)));
    let is_whole = step.is_none_or(|step| step.dropped.is_empty())
        && Renaming::between(old, new, &pairs).loses_no_state()
        && (carried.is_dated || old.term.is_none());
    let reversed = Vec::from_iter(pairs.into_iter().map(|(old, new)| (new, old)));
    let back = Handover::of(new, carried, old, &reversed, BTreeSet::new());
    let does_not_fit =
        |each: &Objection| matches!(each, Objection::Reshaped { .. } | Objection::AfterTerm(_));
    (is_whole && !back.objections.iter().any(does_not_fit)).then_some(back.moment)
}

/// The places that the declaration of this name brings with it, as `stock.north`, or else the name alone.
fn with_its_parts<'c>(contract: &'c Contract, name: &'c str) -> Vec<&'c str> {
    let named =
        contract.places.iter().map(|place| &place.heading).filter(|heading| heading.name.starts_with(name));
    let parts = named.filter(|heading| tokens_of(&contract.source, heading.name_span) == name);
    let parts = Vec::from_iter(parts.map(|heading| &*heading.name));
    if parts.is_empty() { vec![name] } else { parts }
}

/// What the `carry` lines of `new` rename.
pub fn renamed_by(old: &Contract, new: &Contract) -> Vec<(String, String)> {
    let lines = new.opening_step.iter().flat_map(|step| &step.carried);
    let each = lines.flat_map(|(from, to)| {
        with_its_parts(old, from)
            .into_iter()
            .map(move |part| (part.to_owned(), format!("{to}{}", &part[from.len()..])))
    });
    each.collect()
}

struct Handover<'c> {
    old: &'c Contract,
    closing: &'c State,
    new: &'c Contract,
    renaming: Renaming<'c>,
    dropped: BTreeSet<&'c str>,
    moment: Moment,
    /// The places that carry over, before and after.
    places: Vec<(PlaceId, PlaceId)>,
    given_up: Vec<Loss>,
    objections: Vec<Objection>,
}

impl<'c> Handover<'c> {
    fn of(
        old: &'c Contract,
        closing: &'c Moment,
        new: &'c Contract,
        pairs: &[(&'c str, &'c str)],
        dropped: BTreeSet<&'c str>,
    ) -> Self {
        let (renaming, moment) = (Renaming::between(old, new, pairs), Moment::first(new));
        let (places, given_up, objections) = Default::default();
        let mut handover = Self {
            old,
            closing: &closing.state,
            new,
            renaming,
            dropped,
            moment,
            places,
            given_up,
            objections,
        };
        closing.date().into_iter().for_each(|day| handover.date(day));
        (0..old.places.len()).for_each(|place| handover.place(PlaceId(place)));
        (0..old.registers.len()).for_each(|register| handover.register(RegisterId(register)));
        (0..old.joins.len()).for_each(|join| handover.join(JoinId(join)));
        handover.recount_windows();
        handover
    }

    /// A rolling bucket has its capacity, less what has not come back.
    fn recount_windows(&mut self) {
        for timer in &self.new.timers {
            let TimedWork::Restore { bucket, spent } = &timer.work else { continue };
            let state = &mut self.moment.state;
            for (key, spent) in state.keys(*bucket).into_iter().zip(spent) {
                let mut value = self.new[*bucket].first.at(key.as_ref()).clone();
                for day in state.keys(*spent) {
                    if let (Value::Number(level), Value::Number(amount)) =
                        (&mut value, state.get(*spent, day.as_ref()))
                    {
                        *level -= amount;
                    }
                }
                state.put(*bucket, key.as_ref(), Cell { value, inflow: Number::ZERO, outflow: Number::ZERO });
            }
        }
    }

    fn object_to_ids(&mut self) {
        for (id, kind) in (0..).map(KindId).zip(&self.new.id_kinds) {
            if kind
                .pattern
                .as_ref()
                .is_some_and(|pattern| !self.moment.state.touched_ids(id).iter().all(|id| pattern.admits(id)))
            {
                self.objections.push(Objection::Pattern(kind.heading.name.clone()));
            }
        }
    }

    fn date(&mut self, day: Day) {
        let Some(term) = self.new.term.filter(|term| term.first <= day) else { return };
        if term.last.is_some_and(|last| last < day) {
            self.objections.push(Objection::AfterTerm(day));
        }
        self.moment.state.open_on(self.new, term.last.map_or(day, |last| last.min(day)));
        self.moment.is_dated = true;
    }

    /// Its position in the new version, unless it is dropped.
    fn heir(&self, name: &str, position: Option<usize>) -> Option<usize> {
        position.filter(|_| !self.dropped.contains(name))
    }

    fn lose(&mut self, name: &str, fact: String) {
        let loss = Loss { name: name.into(), fact };
        if self.dropped.contains(name) {
            self.given_up.push(loss);
        } else {
            self.objections.push(Objection::Lost(loss));
        }
    }

    fn place(&mut self, id: PlaceId) {
        let (old, place) = (self.old, &self.old[id]);
        let name = &place.heading.name;
        let heir = self.heir(name, self.renaming.places[id.0]).map(PlaceId);
        if let Some(after) =
            heir.map(|heir| &self.new[heir]).filter(|after| !self.is_same_shape(place, after))
        {
            let (was, is) = (shape(old, place), shape(self.new, after));
            return self.objections.push(Objection::Reshaped { name: name.clone(), was, is });
        }
        self.places.extend(heir.map(|heir| (id, heir)));
        let mut lost_ids = 0_usize;
        for key in self.closing.keys(id) {
            let cell = self.closing.cell(id, key.as_ref());
            let Err(gone) = self.entry(place, heir, key.as_ref(), cell) else { continue };
            let is_of_an_id = matches!(key, Some(Value::Id(_)));
            let entry = if is_of_an_id { format!("{name}[…]") } else { show::entry(old, id, key.as_ref()) };
            let holds = show::value(old, &cell.value, &place.ty);
            if matches!(place.kind, PlaceKind::Pool { .. }) && cell.value != Value::Number(Number::ZERO) {
                return self.objections.push(Objection::FullPool { name: gone, entry, holds });
            }
            match has_history(place, key.as_ref(), cell) {
                true if is_of_an_id && heir.is_none() => lost_ids += 1,
                true => self.lose(&gone, format!("`{entry} = {holds}`")),
                false => {}
            }
        }
        if lost_ids > 0 {
            self.lose(name, format!("what `{name}` holds for {} of its ids", show::count(lost_ids)));
        }
    }

    /// Fails with the name that is gone.
    fn entry(
        &mut self,
        place: &Place,
        heir: Option<PlaceId>,
        key: Option<&Value>,
        cell: &Cell,
    ) -> Result<(), String> {
        let heir = heir.ok_or_else(|| place.heading.name.clone())?;
        let key = key.zip(place.key).map(|(key, domain)| self.value(key, &domain.ty())).transpose()?;
        let cell = Cell { value: self.value(&cell.value, &place.ty)?, ..cell.clone() };
        self.moment.state.put(heir, key.as_ref(), cell);
        Ok(())
    }

    /// Fails with the name of a variant that is gone.
    fn value(&self, value: &Value, ty: &Type) -> Result<Value, String> {
        self.renaming.value(value, ty).ok_or_else(|| show::value(self.old, value, ty))
    }

    fn is_same_shape(&self, before: &Place, after: &Place) -> bool {
        std::mem::discriminant(&before.kind) == std::mem::discriminant(&after.kind)
            && window_of(before) == window_of(after)
            && self.renaming.is_same_type(&before.ty, &after.ty)
            && before.key.map(|domain| self.renaming.domain(domain)) == after.key.map(Some)
    }

    fn register(&mut self, id: RegisterId) {
        let (register, members) = (&self.old[id], self.closing.members(id));
        let (name, ty) = (&register.heading.name, register.members.ty());
        let Some(heir) = self.heir(name, self.renaming.registers[id.0]).map(RegisterId) else {
            if !members.is_empty() {
                self.lose(name, format!("what the register `{name}` holds"));
            }
            return;
        };
        if self.renaming.domain(register.members) != Some(self.new[heir].members)
            || register.holds_one != self.new[heir].holds_one
        {
            let [was, is] =
                [(self.old, register), (self.new, &self.new[heir])].map(|(contract, register)| {
                    let kind = if register.holds_one { "a variable" } else { "a register" };
                    format!("{kind} of {}", sort(contract, &register.members.ty()))
                });
            return self.objections.push(Objection::Reshaped { name: name.clone(), was, is });
        }
        for member in members {
            match self.value(&member, &ty) {
                Ok(member) => self.moment.state.append(heir, member),
                Err(variant) => self.lose(&variant, format!("`{variant} in {name}`")),
            }
        }
    }

    fn join(&mut self, id: JoinId) {
        let (old, closing) = (self.old, self.closing);
        let name = &old[id].heading.name;
        let heir = self.heir(name, self.renaming.joins[id.0]).map(JoinId);
        for (_, event) in old[id].events.iter().enumerate().filter(|(at, _)| closing.remembers(id, *at)) {
            let (event, renamed) = (&old[*event].heading.name, self.renaming.events[event.0]);
            let position =
                |heir: JoinId| self.new[heir].events.iter().position(|each| Some(each.0) == renamed);
            match heir.zip(heir.and_then(position)) {
                Some((heir, position)) => self.moment.state.remember(heir, position),
                None => {
                    let gone = if heir.is_some() && renamed.is_none() { event } else { name };
                    self.lose(gone, format!("the memory of `{event}` in the join `{name}`"));
                }
            }
        }
    }

    fn object_to_idle_lines(&mut self, pairs: &[(&str, &str)]) {
        let idle = self.renaming.idle.iter();
        self.objections
            .extend(idle.map(|(old, new)| Objection::IdleCarry { old: (*old).into(), new: (*new).into() }));
        let old = self.old;
        let headings = old.places.iter().map(|each| &each.heading);
        let headings = headings.chain(old.registers.iter().map(|each| &each.heading));
        let headings = headings.chain(old.joins.iter().map(|each| &each.heading));
        let headings = headings.chain(old.events.iter().map(|each| &each.heading));
        let names =
            headings.map(|heading| &heading.name).chain(old.enums.iter().flat_map(|each| &each.variants));
        let mut droppable: BTreeSet<&str> = names.map(String::as_str).collect();
        for (carried, _) in pairs {
            droppable.remove(carried);
        }
        let idle = self.dropped.difference(&droppable);
        self.objections.extend(idle.map(|name| Objection::IdleDrop((*name).into())));
    }

    fn object_to_first_values(&mut self) {
        let (old, new, state) = (self.old, self.new, &self.moment.state);
        let mut settled = BTreeSet::new();
        if let Some(step) = &new.opening_step {
            settled.extend(step.kept.iter().copied().map(Stored::Place));
            settled.extend(&Reaches::new(new).of(Owner::Action(step.action)).writes);
        }
        // Their first value is the term's first day, and only says that nothing is due.
        let idle_days = new.duties.iter().filter(|duty| duty.after.is_some()).map(|duty| &new[duty.timer]);
        let idle_days = idle_days
            .chain(new.timers.iter().filter(|timer| matches!(timer.work, TimedWork::Restore { .. })));
        settled.extend(idle_days.filter_map(|timer| timer.due.variable()).map(Stored::Place));
        for &(was_id, id) in self.places.iter().filter(|(_, id)| !settled.contains(&Stored::Place(*id))) {
            let (before, after) = (&old[was_id], &new[id]);
            let is_passed_over = |key: &Option<Value>| {
                let heir =
                    key.as_ref().zip(before.key).map(|(key, domain)| self.renaming.value(key, &domain.ty()));
                let Some(heir) = heir.map_or(Some(None), |heir| heir.map(Some)) else { return false };
                let first = after.first.at(heir.as_ref());
                self.renaming.value(before.first.at(key.as_ref()), &before.ty).as_ref() != Some(first)
                    && state.get(id, heir.as_ref()) != first
            };
            if matches!(after.kind, PlaceKind::Variable | PlaceKind::Pool { .. })
                && self.closing.keys(was_id).iter().any(is_passed_over)
            {
                let [was, is] = [(old, before), (new, after)].map(|(contract, place)| {
                    show::by_key(
                        contract,
                        place,
                        &place.first.map(|first| show::value(contract, first, &place.ty)),
                    )
                });
                self.objections.push(Objection::FirstValue { name: after.heading.name.clone(), was, is });
            }
        }
    }
}

/// Whether the entry tells of something that has happened. An empty pool does only where its totals are read.
fn has_history(place: &Place, key: Option<&Value>, cell: &Cell) -> bool {
    let has_totals =
        |inflow: bool, outflow: bool| inflow && !cell.inflow.is_zero() || outflow && !cell.outflow.is_zero();
    match place.kind {
        PlaceKind::Pool { .. } => has_totals(place.inflow_is_read, place.outflow_is_read),
        _ => cell.value != *place.first.at(key) || has_totals(true, true),
    }
}

/// `a pool of SEK for each Lot`.
pub fn shape(contract: &Contract, place: &Place) -> String {
    let kind = match place.kind {
        PlaceKind::Account => "an account",
        PlaceKind::Pool { .. } => "a pool",
        PlaceKind::Bucket { .. } => "a bucket",
        PlaceKind::Variable => "a variable",
    };
    let key = place.key.map(|domain| format!(" for each {}", sort(contract, &domain.ty())));
    let window = window_of(place).map(|window| format!(" over any {}", show::period(window)));
    format!(
        "{kind} of {}{}{}",
        sort(contract, &place.ty),
        key.unwrap_or_default(),
        window.unwrap_or_default()
    )
}

fn window_of(place: &Place) -> Option<Period> {
    if let PlaceKind::Bucket { window, .. } = place.kind { window } else { None }
}

/// A unit, an enum and a kind of id can each have the name that another had in the version before.
fn sort(contract: &Contract, ty: &Type) -> String {
    let keyword = match ty {
        Type::Enum(_) => "enum ",
        Type::Id(_) => "id ",
        _ => "",
    };
    format!("{keyword}{}", show::type_name(contract, ty))
}
