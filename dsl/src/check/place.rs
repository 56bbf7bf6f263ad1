//! Pools, accounts, buckets, variables and registers: their declarations, and their entries in statements.

use super::analysis::DefinitionKind as Kind;
use super::annotation::Position;
use super::checker::Checker;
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
        key: Option<&Name>,
        written: &'a tree::PlaceKind<'a>,
    ) -> Option<()> {
        let (name, enforced) = (&declaration.name, declaration.enforced);
        let key = match key {
            Some(key) => Some(self.key_domain(key, name)?),
            None => None,
        };
        let is_keyed_by_id = matches!(key, Some(Domain::Id(_)));
        let (kind, ty, first) = match written {
            tree::PlaceKind::Account { unit } => {
                let unit = self.declared_unit(unit, "an account")?;
                (PlaceKind::Account, self.numeric(Measure::Unit(unit)), Value::Number(Number::ZERO))
            }
            tree::PlaceKind::Pool { unit, first, capacity } => {
                let ty = self.declared_unit(unit, "a pool").map(|unit| self.numeric(Measure::Unit(unit)))?;
                let level = first
                    .as_ref()
                    .map_or(Some(Number::ZERO), |first| self.amount(first, &ty, "a first value"));
                let capacity = match capacity {
                    Some(capacity) => Some(self.amount(capacity, &ty, "a capacity")?),
                    None => None,
                };
                if capacity.is_none() {
                    self.exit_of(ExitKind::UnlimitedPool, name);
                }
                if let Some(first) = first.as_ref().filter(|_| is_keyed_by_id && level != Some(Number::ZERO))
                {
                    let message = "a pool that is keyed by id starts empty, since there is no end to the ids";
                    return self.fail(codes::EVERY_ID.at(first.span, message));
                }
                (PlaceKind::Pool { capacity, enforced }, ty, Value::Number(level?))
            }
            tree::PlaceKind::Bucket { unit, capacity, refill, period } => {
                if is_keyed_by_id {
                    let message = "a bucket cannot be keyed by id: its refill would have to visit every id";
                    return self.fail(codes::EVERY_ID.at(name.span, message));
                }
                self.refill_timer(id, name, *period)?;
                let ty = self.measure(unit, None).map(|measure| self.numeric(measure))?;
                let (capacity, refill) =
                    (self.size(capacity, &ty, "a capacity"), self.size(refill, &ty, "a refill"));
                let (capacity, refill) = (capacity?, refill?);
                (
                    PlaceKind::Bucket { capacity: capacity.clone(), refill, enforced },
                    ty,
                    Value::Number(capacity),
                )
            }
            tree::PlaceKind::Variable { ty, first } => {
                let ty = self.annotation(ty, Position::Variable)?;
                let value = self.first_value(first, &ty, name)?;
                (PlaceKind::Variable, ty, value)
            }
        };
        let place = &mut self.contract.places[id.0];
        (place.kind, place.key, place.ty, place.first) = (kind, key, ty, first);
        Some(())
    }

    fn exit_of(&mut self, kind: ExitKind, name: &Name) {
        self.contract.exits.push(Exit { kind, subject: name.text.to_string(), span: name.span });
    }

    fn key_domain(&mut self, key: &Name, place: &Name) -> Option<Domain> {
        let domain = self.domain(key)?;
        match domain {
            Domain::Id(_) => self.exit_of(ExitKind::KeyedById, place),
            Domain::Enum(id) => self.keyed_entries += self.contract[id].variants.len(),
        }
        if self.keyed_entries > KEYED_ENTRIES {
            let message = format!(
                "keyed places have more than the limit of {} entries together",
                show::count(KEYED_ENTRIES)
            );
            self.has_given_up = true;
            return self.fail(codes::LIMIT.at(key.span, message).help("key them by a kind of id"));
        }
        Some(domain)
    }

    fn refill_timer(&mut self, bucket: PlaceId, name: &Name, period: Period) -> Option<()> {
        let term = self.need_term("a bucket", name.span)?;
        if term.last.is_none() {
            self.exit_of(ExitKind::EndlessTerm, name);
        }
        self.contract.timers[self.names.refills.get(&bucket)?.0].due =
            Due::Every { period, anchor: term.first, skipped: 1 };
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

    /// A constant amount that is not negative.
    fn size(&mut self, written: &'a tree::Expr<'a>, ty: &Type, what: &str) -> Option<Number> {
        let size = self.amount(written, ty, what)?;
        if size < Number::ZERO {
            return self.fail(codes::OUT_OF_RANGE.at(written.span, format!("{what} cannot be negative")));
        }
        Some(size)
    }

    fn first_value(&mut self, written: &'a tree::Expr<'a>, ty: &Type, name: &Name) -> Option<Value> {
        let value = self.constant_of(written, ty, "a first value")?;
        let (Type::Number(numeric), Value::Number(number)) = (ty, &value) else { return Some(value) };
        let below = numeric.low.as_ref().filter(|low| number < *low).map(|low| ("below the least", low));
        let above = numeric.high.as_ref().filter(|high| number > *high).map(|high| ("above the most", high));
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
            let capacity = self.size(capacity, &self.numeric(Measure::Int), "a capacity")?;
            self.contract.registers[index].capacity = Some(capacity.floor());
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
        if let Register { heading, members: Domain::Id(_), capacity: None } = &self.contract[id] {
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
        let error = match (self.contract[place].key, &written.key) {
            (None, None) => return Some(Entry { place, key: None }),
            (Some(domain), Some(key)) => {
                return Some(Entry { place, key: Some(self.expression_of(key, &domain.ty())?.into()) });
            }
            (None, Some(key)) => codes::WRONG_KIND.at(key.span, format!("`{}` has no key", name.text)),
            (Some(domain), None) => {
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
