//! Pools, accounts, buckets, variables and registers: their declarations, and their entries in statements.

use super::analysis::DefinitionKind as Kind;
use super::annotation::Position;
use super::checker::{Checker, each};
use super::symbols::Symbol;
use super::ty::Typed;
use crate::contract::*;
use crate::diagnostic::codes;
use crate::show;
use crate::source_limits::KEYED_ENTRIES;
use crate::syntax::tree::{self, Declaration, Name};
use crate::value::{Number, Value};

impl<'a> Checker<'a> {
    pub(super) fn place(
        &mut self,
        id: PlaceId,
        declaration: &Declaration,
        keys: &[Name],
        owner: Option<&Name>,
        written: &'a tree::PlaceKind<'a>,
    ) -> Option<()> {
        let (name, enforced) = (&declaration.name, declaration.enforced);
        let keys = self.key_domains(keys, name)?;
        let is_keyed_by_id = keys.iter().any(|key| matches!(key, Domain::Id(_)));
        let (kind, ty, first) = match written {
            tree::PlaceKind::Account { unit } => {
                let unit = self.declared_unit(unit, "an account")?;
                (
                    PlaceKind::Account,
                    self.numeric(Measure::Unit(unit)),
                    ByKey::Same(Value::Number(Number::ZERO)),
                )
            }
            tree::PlaceKind::Pool { unit, first, capacity } => {
                let ty = self.declared_unit(unit, "a pool").map(|unit| self.numeric(Measure::Unit(unit)))?;
                let empty = ByKey::Same(Number::ZERO);
                let level = first
                    .as_ref()
                    .map_or(Some(empty.clone()), |first| self.amounts(first, &keys, &ty, "a first value"));
                let capacity = match capacity {
                    Some(capacity) => Some(self.amounts(capacity, &keys, &ty, "a capacity")?),
                    None => None,
                };
                if capacity.is_none() {
                    self.exit_of(ExitKind::UnlimitedPool, name);
                }
                if let Some(first) = first.as_ref().filter(|_| is_keyed_by_id && level != Some(empty)) {
                    let message = "a pool that is keyed by id starts empty, since there is no end to the ids";
                    return self.fail(codes::EVERY_ID.at(first.span, message));
                }
                (PlaceKind::Pool { capacity, enforced }, ty, level?.map(|level| Value::Number(level.clone())))
            }
            tree::PlaceKind::Bucket { unit, capacity, .. }
            | tree::PlaceKind::Window { unit, capacity, .. } => {
                if is_keyed_by_id {
                    let message = "a bucket cannot be keyed by id: its refill would have to visit every id";
                    return self.fail(codes::EVERY_ID.at(name.span, message));
                }
                if keys.len() > 1 {
                    return self.fail(codes::WRONG_KIND.at(name.span, "a bucket has at most one key"));
                }
                let term = self.term_for("a bucket", name.span)?;
                let ty = self.measure(unit, None).map(|measure| self.numeric(measure))?;
                let capacity = self.sizes(capacity, &keys, &ty, "a capacity");
                let (refill, window) = match written {
                    tree::PlaceKind::Bucket { refill, period, .. } => {
                        let period = self.period(*period, name.span);
                        let due =
                            Due::Every { period, anchor: self.own_term()?.first, skipped: 1, until: None };
                        self.contract.timers[self.names.refills.get(&id)?.0].due = due;
                        (self.sizes(refill, &keys, &ty, "a refill")?, None)
                    }
                    tree::PlaceKind::Window { length, .. } => {
                        self.window(id, keys.first().copied(), &ty, term)?;
                        (ByKey::Same(Number::ZERO), Some(*length))
                    }
                    _ => return None,
                };
                let first = capacity.as_ref()?.map(|capacity| Value::Number(capacity.clone()));
                (PlaceKind::Bucket { capacity: capacity?, refill, window, enforced }, ty, first)
            }
            tree::PlaceKind::Variable { ty, first } => {
                let ty = self.annotation(ty, Position::Variable)?;
                let value = self.first_values(first, &keys, &ty, name)?;
                (PlaceKind::Variable, ty, value)
            }
        };
        let place = &mut self.contract.places[id.0];
        (place.kind, place.key, place.ty, place.first) = (kind, keys.first().copied(), ty, first);
        if let Some(owner) = owner {
            self.contract.places[id.0].owner = Some(self.place_owner(id, owner, &keys)?);
        }
        if let [first, second] = keys[..] { self.split_place(id, [first, second], name) } else { Some(()) }
    }

    fn place_owner(&mut self, place: PlaceId, owner: &Name, keys: &[Domain]) -> Option<Ownership> {
        self.is_later(owner.span);
        if !self.contract[place].holds_value() {
            return self.fail(codes::WRONG_KIND.at(owner.span, "only an account or a pool has an owner"));
        }
        if owner.text != "Party" {
            return self.find(owner, &[Kind::Party], "a party").map(|party| Ownership::Party(party.index));
        }
        if keys.iter().filter(|key| **key == Domain::Enum(EnumId::PARTY)).count() != 1 {
            let message = "`of Party` gives each entry to its key, so one key has to be `Party`";
            return self.fail(codes::WRONG_KIND.at(owner.span, message));
        }
        Some(Ownership::Key)
    }

    pub(super) fn exit_of(&mut self, kind: ExitKind, name: &Name) {
        self.contract.exits.push(Exit { kind, subject: name.text.to_string(), span: name.span });
    }

    fn key_domains(&mut self, keys: &[Name], place: &Name) -> Option<Vec<Domain>> {
        let domains = each(keys.iter().map(|key| self.domain(key)))?;
        let ids = domains.iter().filter(|domain| matches!(domain, Domain::Id(_))).count();
        let Some(last) = keys.last() else { return Some(domains) };
        if keys.len() > 2 || ids > 1 {
            return self.fail(
                codes::WRONG_KIND
                    .at(last.span, "a place has at most two keys, and at most one is a kind of id"),
            );
        }
        if ids == 1 {
            self.exit_of(ExitKind::KeyedById, place);
        }
        if ids < keys.len() {
            self.count_entries(
                domains.iter().map(|domain| self.contract.size_of(*domain)).product(),
                last.span,
            )?;
        }
        Some(domains)
    }

    pub(super) fn count_entries(&mut self, entries: usize, span: Span) -> Option<()> {
        self.keyed_entries += entries;
        if self.keyed_entries > KEYED_ENTRIES {
            let message = format!(
                "keyed places have more than the limit of {} entries together",
                show::count(KEYED_ENTRIES)
            );
            self.has_given_up = true;
            return self.fail(codes::LIMIT.at(span, message).help("key them by a kind of id"));
        }
        Some(())
    }

    pub(super) fn constant_of(
        &mut self,
        written: &'a tree::Expr<'a>,
        wanted: &Type,
        what: &str,
    ) -> Option<Value> {
        let (value, ty) = self.constant(written, what)?;
        self.fit(Typed::new(ExprKind::Literal(value.clone()), written.span, ty), wanted).map(|_| value)
    }

    pub(super) fn amount(&mut self, written: &'a tree::Expr<'a>, ty: &Type, what: &str) -> Option<Number> {
        match self.constant_of(written, ty, what)? {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    fn amounts(
        &mut self,
        written: &'a tree::Expr<'a>,
        keys: &[Domain],
        ty: &Type,
        what: &str,
    ) -> Option<ByKey<Number>> {
        let values = self.by_key(written, keys, ty, what)?;
        Some(
            values.map(|value| if let Value::Number(number) = value { number.clone() } else { Number::ZERO }),
        )
    }

    /// Constant amounts that are not negative.
    fn sizes(
        &mut self,
        written: &'a tree::Expr<'a>,
        keys: &[Domain],
        ty: &Type,
        what: &str,
    ) -> Option<ByKey<Number>> {
        let sizes = self.amounts(written, keys, ty, what)?;
        if sizes.all().iter().any(|size| *size < Number::ZERO) {
            return self.fail(codes::OUT_OF_RANGE.at(written.span, format!("{what} cannot be negative")));
        }
        Some(sizes)
    }

    fn first_values(
        &mut self,
        written: &'a tree::Expr<'a>,
        keys: &[Domain],
        ty: &Type,
        name: &Name,
    ) -> Option<ByKey<Value>> {
        let value = self.by_key(written, keys, ty, "a first value")?;
        let Type::Number(numeric) = ty else { return Some(value) };
        let numbers = || {
            value
                .all()
                .iter()
                .filter_map(|value| if let Value::Number(number) = value { Some(number) } else { None })
        };
        let below = numeric
            .low
            .as_ref()
            .filter(|low| numbers().any(|number| number < *low))
            .map(|low| ("below the least", low));
        let above = numeric
            .high
            .as_ref()
            .filter(|high| numbers().any(|number| number > *high))
            .map(|high| ("above the most", high));
        if let Some((side, end)) = below.or(above) {
            let end = show::quantity(&self.contract, end, numeric.measure);
            let message = format!("this first value is {side} that `{}` can hold, {end}", name.text);
            return self.fail(codes::OUT_OF_RANGE.at(written.span, message));
        }
        if numeric.measure != Measure::Date && (numeric.low.is_none() || numeric.high.is_none()) {
            self.exit_of(ExitKind::UnboundedVariable, name);
        }
        Some(value)
    }

    pub(super) fn register(
        &mut self,
        index: usize,
        members: &Name,
        capacity: Option<&'a tree::Expr<'a>>,
    ) -> Option<()> {
        self.contract.registers[index].members = self.domain(members)?;
        if let Some(capacity) = capacity {
            let capacity = self.sizes(capacity, &[], &self.numeric(Measure::Int), "a capacity")?;
            self.contract.registers[index].capacity = Some(capacity.at(None).floor());
        }
        Some(())
    }

    pub(super) fn named_register(&mut self, name: &Name) -> Option<RegisterId> {
        let symbol = self.find(name, &[Kind::Register], "a register")?;
        self.ready(symbol, name).map(|()| RegisterId(symbol.index))
    }

    /// A register that an expression reads.
    pub(super) fn read_register(&mut self, name: &Name) -> Option<RegisterId> {
        let id = self.named_register(name)?;
        if let Register { heading, members: Domain::Id(_), capacity: None, .. } = &self.contract[id] {
            let exit = Exit {
                kind: ExitKind::UnboundedRegister,
                subject: heading.name.clone(),
                span: heading.name_span,
            };
            self.contract.exits.push(exit);
        }
        Some(id)
    }

    pub(super) fn entry(
        &mut self,
        written: &'a tree::Place<'a>,
        kinds: &[Kind],
        wanted: &str,
    ) -> Option<Entry> {
        let symbol = self.find(&written.name, kinds, wanted)?;
        self.entry_of(symbol, written)
    }

    pub(super) fn value_entry(&mut self, written: &'a tree::Place<'a>) -> Option<Entry> {
        self.entry(written, &[Kind::Pool, Kind::Account], "a pool or an account")
    }

    pub(super) fn entry_of(&mut self, symbol: Symbol, written: &'a tree::Place<'a>) -> Option<Entry> {
        let (name, place) = (&written.name, PlaceId(symbol.index));
        self.ready(symbol, name)?;
        if self.names.families.contains_key(&place) {
            return self.entry_with_two_keys(place, written);
        }
        let error = match (self.contract[place].key, &written.keys[..]) {
            (None, []) => return Some(Entry { place, key: None }),
            (Some(_), [_, key, ..]) => {
                codes::WRONG_KIND.at(key.span, format!("`{}` has only one key", name.text))
            }
            (Some(domain), [key]) => {
                return Some(Entry { place, key: Some(self.expression_of(key, &domain.ty())?.into()) });
            }
            (None, [key, ..]) => codes::WRONG_KIND.at(key.span, format!("`{}` has no key", name.text)),
            (Some(domain), []) => {
                let keys = self.type_name(&super::ty::Ty::of(&domain.ty()));
                let error = codes::WRONG_KIND
                    .at(name.span, format!("`{}` has an entry for each `{keys}`", name.text));
                error.help(format!(
                    "name one, as `{0}[…]`, or add them up: `sum({0}[k] for k in {keys})`",
                    name.text
                ))
            }
        };
        self.fail(error.label(symbol.span, "declared here"))
    }

    pub(super) fn note_read(&mut self, domain: Option<Domain>, span: Span) {
        let effects = &mut self.frame.effects;
        let read =
            if let Some(Domain::Id(_)) = domain { &mut effects.keyed_read } else { &mut effects.shared_read };
        read.get_or_insert(span);
    }
}
