//! Types as a source writes them, and the constants in them.

use dashu_int::{IBig, UBig};

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use super::ty::{Base, Dimension, Quantity, Ty, Typed};
use crate::contract::{EnumId, Expr, KindId, Measure, Numeric, Per, RecordId, Span, Type, UnitId};
use crate::diagnostic::codes;
use crate::show;
use crate::source_limits::{DECIMALS, LIST_LENGTH};
use crate::syntax::tree::{self, Digits, ExprKind, Name, TypeKind};
use crate::value::{Number, Value};

/// Where a type is written, which decides what it may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    EventParameter,
    Field,
    /// Of a function or an action.
    Parameter,
    Result,
    Variable,
    Alias,
}

/// The value of a NUMBER that the lexer has accepted.
pub fn number_in(digits: &str) -> Number {
    if let Ok(small) = digits.parse::<u64>() {
        return small.into();
    }
    let digits = digits.replace('_', "");
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let numerator = format!("{whole}{fraction}").parse::<IBig>().unwrap_or_default();
    Number::from_parts(numerator, UBig::from(10_u8).pow(fraction.len()))
}

impl<'a> Checker<'a> {
    /// A whole number that is written, or `usize::MAX` for any larger one.
    pub(super) fn count_in(&mut self, digits: Digits) -> Option<usize> {
        let number = number_in(digits.text);
        if !number.is_int() {
            return self.fail(codes::BAD_LITERAL.at(digits.span, "expected a whole number"));
        }
        Some(number.floor().try_into().unwrap_or(usize::MAX))
    }

    pub(super) fn decimals(&mut self, digits: Digits) -> Option<usize> {
        let decimals = self.count_in(digits)?;
        if decimals > DECIMALS {
            return self.fail(
                codes::LIMIT
                    .at(digits.span, format!("a number has at most the limit of {DECIMALS} decimals")),
            );
        }
        Some(decimals)
    }

    pub(super) fn numeric(&self, measure: Measure) -> Type {
        Type::Number(Numeric { measure, step: self.step_of(measure), low: None, high: None, exact: false })
    }

    pub(super) fn declared_type(&mut self, name: &Name, kinds: &[Kind], wanted: &str) -> Option<Type> {
        let symbol = self.find(name, kinds, wanted)?;
        Some(match symbol.kind {
            Kind::Unit => self.numeric(Measure::Unit(UnitId(symbol.index))),
            Kind::Id => Type::Id(KindId(symbol.index)),
            Kind::Enum => Type::Enum(EnumId(symbol.index)),
            Kind::Record => self.ready(symbol, name).map(|()| Type::Record(RecordId(symbol.index)))?,
            _ => self.ready(symbol, name).map(|()| self.contract.aliases[symbol.index].ty.clone())?,
        })
    }

    /// A declared unit, or `days`.
    pub(super) fn unit(&mut self, name: &Name) -> Option<Per> {
        if name.text == "days" {
            return Some(Per::Days);
        }
        if let Some(symbol) = self
            .names
            .get(super::symbols::Space::Types, &name.text)
            .filter(|symbol| symbol.kind == Kind::Unit)
        {
            self.refer(name.span, symbol.span);
            return Some(Per::Unit(UnitId(symbol.index)));
        }
        match self.declared_type(name, &[Kind::Unit, Kind::Alias], "a unit")? {
            Type::Number(Numeric { measure: Measure::Unit(unit), low: None, high: None, .. }) => {
                Some(Per::Unit(unit))
            }
            _ => self.fail(
                codes::WRONG_KIND
                    .at(name.span, format!("expected a unit, but `{}` is another type", name.text)),
            ),
        }
    }

    /// A unit that the contract declares, as `what` has to be in.
    pub(super) fn declared_unit(&mut self, name: &Name, what: &str) -> Option<UnitId> {
        match self.unit(name)? {
            Per::Unit(unit) => Some(unit),
            Per::Days => {
                let error = codes::WRONG_KIND
                    .at(name.span, format!("{what} is in a declared unit, and `days` is built in"));
                self.fail(error.help("declare a unit of your own: `unit working_day`"))
            }
        }
    }

    pub(super) fn measure(&mut self, unit: &Name, per: Option<&Name>) -> Option<Measure> {
        Some(match per {
            Some(per) => Measure::Price(self.declared_unit(unit, "a price")?, self.unit(per)?),
            None => match self.unit(unit)? {
                Per::Days => Measure::Days,
                Per::Unit(unit) => Measure::Unit(unit),
            },
        })
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Option<Type> {
        Some(match &*name.text {
            "bool" => Type::Bool,
            "Party" => Type::Enum(EnumId::PARTY),
            "int" => self.numeric(Measure::Int),
            "percent" => self.numeric(Measure::Percent),
            "days" => self.numeric(Measure::Days),
            "date" => self.need_term("`date`", name.span).map(|_| self.numeric(Measure::Date))?,
            _ => self.declared_type(
                name,
                &[Kind::Unit, Kind::Id, Kind::Enum, Kind::Record, Kind::Alias],
                "a type",
            )?,
        })
    }

    pub(super) fn annotation(&mut self, written: &'a tree::Type<'a>, position: Position) -> Option<Type> {
        let span = written.span;
        let ty = match &written.kind {
            TypeKind::List { record, max } => self.list(record, *max, span)?,
            TypeKind::Named { exact, name, per, decimals, range } => {
                let named = match per {
                    Some(per) => self.measure(name, Some(per)).map(|measure| self.numeric(measure))?,
                    None => self.named_type(name)?,
                };
                match decimals.map_or(Some(named.clone()), |decimals| self.with_decimals(named, decimals))? {
                    Type::Number(numeric) => {
                        let numeric = Numeric { exact: *exact, ..numeric };
                        Type::Number(match range {
                            Some(range) => self.with_range(numeric, range, span)?,
                            None => numeric,
                        })
                    }
                    _ if *exact || range.is_some() => {
                        let message =
                            format!("`{}` is no number, so it has no range and cannot be `exact`", name.text);
                        return self.fail(codes::MISPLACED_TYPE.at(span, message));
                    }
                    other => other,
                }
            }
        };
        self.placed(ty, position, span)
    }

    fn with_decimals(&mut self, ty: Type, written: Digits) -> Option<Type> {
        self.is_later(written.span);
        let Type::Number(
            numeric @ Numeric {
                measure: Measure::Percent | Measure::Price(..) | Measure::Int,
                low: None,
                high: None,
                ..
            },
        ) = ty
        else {
            let error =
                codes::MISPLACED_TYPE.at(written.span, "only `percent`, `int` and a price take `decimals`");
            return self.fail(error.help("an amount has the decimals of its unit"));
        };
        let decimals = self.decimals(written)? + if numeric.measure == Measure::Percent { 2 } else { 0 };
        Some(Type::Number(Numeric {
            step: Number::from_parts(IBig::ONE, UBig::from(10_u8).pow(decimals)),
            ..numeric
        }))
    }

    fn list(&mut self, record: &Name, max: Option<Digits>, span: Span) -> Option<Type> {
        let Type::Record(record) = self.declared_type(record, &[Kind::Record, Kind::Alias], "a record")?
        else {
            return self.fail(codes::WRONG_KIND.at(record.span, "a list holds records"));
        };
        let length = max.map_or(Some(self.list_cap), |digits| self.count_in(digits))?;
        if length > LIST_LENGTH {
            let message =
                format!("this list can be longer than the limit of {} elements", show::count(LIST_LENGTH));
            return self.fail(codes::LIMIT.at(span, message));
        }
        Some(Type::List { record, max: length, has_max: max.is_some() })
    }

    fn with_range(&mut self, numeric: Numeric, range: &'a tree::Range<'a>, span: Span) -> Option<Numeric> {
        let mut end = |end: &'a Option<tree::Expr<'a>>| match end {
            Some(end) => self.range_end(end, numeric.measure).map(Some),
            None => Some(None),
        };
        let (low, high) = (end(&range.low), end(&range.high));
        self.narrowed(numeric, low?, high?, span)
    }

    /// The values of `numeric` between two ends, which move inwards to whole steps.
    fn narrowed(
        &mut self,
        mut numeric: Numeric,
        low: Option<Number>,
        high: Option<Number>,
        span: Span,
    ) -> Option<Numeric> {
        let (step, exact) = (&numeric.step, numeric.exact);
        let low = low.map(|low| if exact { low } else { Number::from((low / step).ceil()) * step });
        let high = high.map(|high| if exact { high } else { Number::from((high / step).floor()) * step });
        numeric.low = numeric.low.into_iter().chain(low).max();
        numeric.high = numeric.high.into_iter().chain(high).min();
        if numeric.low.as_ref().zip(numeric.high.as_ref()).is_some_and(|(low, high)| low > high) {
            let within = if numeric.measure == Measure::Date { " in the term" } else { "" };
            return self.fail(codes::OUT_OF_RANGE.at(span, format!("this range holds no value{within}")));
        }
        Some(numeric)
    }

    fn range_end(&mut self, end: &'a tree::Expr<'a>, measure: Measure) -> Option<Number> {
        let (sign, unsigned) = match &end.kind {
            ExprKind::Negate(inner) => (-1, &**inner),
            _ => (1, end),
        };
        if let (ExprKind::Number(digits, None), false) = (&unsigned.kind, measure == Measure::Date) {
            let written_in = if measure == Measure::Percent { 100 } else { 1 };
            return Some(number_in(digits) / Number::from(sign * written_in));
        }
        let (value, ty) = self.constant(end, "the end of a range")?;
        match (&value, &ty) {
            (Value::Number(number), Ty::Number(has))
                if has.dimension.shared_with(&Dimension::of(measure)).is_some() =>
            {
                Some(number.clone())
            }
            _ => {
                let found = Typed::new(crate::contract::ExprKind::Literal(value), end.span, ty);
                self.mismatch(&found, &Ty::of(&self.numeric(measure)))
            }
        }
    }

    fn placed(&mut self, ty: Type, position: Position, span: Span) -> Option<Type> {
        use Position::*;
        let misplaced = match (&ty, position) {
            (Type::List { .. }, EventParameter | Alias)
            | (Type::Record(_), EventParameter | Parameter | Alias) => None,
            (Type::List { .. }, _) => Some("only an event's parameter can be a list"),
            (Type::Record(_), _) => Some("only a parameter or a list's element can be a record"),
            (Type::Id(_), Variable) => Some(
                "a variable that holds an id has no key, and starts with none: `var leader: Bidder = none`",
            ),
            (Type::Number(Numeric { exact: true, .. }), EventParameter | Field | Variable | Alias) => {
                Some("only a function's or action's parameter, or a function's result, can be `exact`")
            }
            _ => None,
        };
        if let Some(rule) = misplaced {
            return self.fail(codes::MISPLACED_TYPE.at(span, rule));
        }
        let is_unbounded = self.frame.traits.is_some_and(|traits| traits.is_unbounded);
        match (ty, position, self.own_term()) {
            (Type::Number(numeric), EventParameter | Field, Some(term))
                if numeric.measure == Measure::Date =>
            {
                self.narrowed(numeric, Some(term.first.into()), term.last.map(Number::from), span)
                    .map(Type::Number)
            }
            (Type::Number(numeric), EventParameter | Field, _)
                if (numeric.low.is_none() || numeric.high.is_none()) && !is_unbounded =>
            {
                let error = codes::INPUT_WITHOUT_RANGE
                    .at(span, "a number that comes from outside needs a range with both ends");
                let name = show::measure(&self.contract, numeric.measure);
                self.fail(
                    error.help(format!("write the least and the most that it can be: `{name}[0 .. 100]`")),
                )
            }
            (ty, ..) => Some(ty),
        }
    }
}

impl Checker<'_> {
    pub(super) fn type_name(&self, ty: &Ty) -> String {
        match ty {
            Ty::Bool => "bool".into(),
            Ty::Enum(id) => self.contract[*id].heading.name.clone(),
            Ty::Id(kind) => self.contract[*kind].heading.name.clone(),
            Ty::Record(record) => self.contract[*record].heading.name.clone(),
            Ty::List(record) => format!("list[{}]", self.contract[*record].heading.name),
            Ty::Number(Quantity { dimension, is_percent, .. }) => match dimension {
                Dimension::Date => "date".into(),
                Dimension::Any | Dimension::Plain => if *is_percent { "percent" } else { "int" }.into(),
                _ => self.product_name(&dimension.powers()),
            },
        }
    }

    pub(super) fn type_to_show(&self, ty: &Ty) -> Option<Type> {
        let quantity = match ty {
            Ty::Bool => return Some(Type::Bool),
            Ty::Enum(id) => return Some(Type::Enum(*id)),
            Ty::Id(kind) => return Some(Type::Id(*kind)),
            Ty::Record(record) => return Some(Type::Record(*record)),
            Ty::List(record) => {
                return Some(Type::List { record: *record, max: self.list_cap, has_max: false });
            }
            Ty::Number(quantity) => quantity,
        };
        let measure = match quantity.dimension.powers()[..] {
            [] if quantity.dimension == Dimension::Date => Measure::Date,
            [] if quantity.is_percent => Measure::Percent,
            [] => Measure::Int,
            [(Base::Days, 1)] => Measure::Days,
            [(Base::Unit(unit), 1)] => Measure::Unit(unit),
            [(Base::Unit(unit), 1), (Base::Days, -1)] => Measure::Price(unit, Per::Days),
            [(Base::Unit(unit), 1), (Base::Unit(per), -1)]
            | [(Base::Unit(per), -1), (Base::Unit(unit), 1)] => Measure::Price(unit, Per::Unit(per)),
            _ => return None,
        };
        Some(Type::Number(Numeric {
            measure,
            step: self.step_of(measure),
            low: None,
            high: None,
            exact: true,
        }))
    }

    pub(super) fn product_name(&self, powers: &[(Base, i32)]) -> String {
        let side = |sign: i32| {
            let names = powers.iter().flat_map(|(base, power)| {
                let name = match base {
                    Base::Days => "days",
                    Base::Unit(unit) => &self.contract[*unit].heading.name,
                };
                std::iter::repeat_n(name, usize::try_from(power * sign).unwrap_or(0))
            });
            names.collect::<Vec<_>>()
        };
        let above = if side(1).is_empty() { "1".into() } else { side(1).join(" * ") };
        side(-1).iter().fold(above, |name, below| format!("{name} per {below}"))
    }

    pub(super) fn step_of(&self, measure: Measure) -> Number {
        let decimals =
            if measure == Measure::Percent { 4 } else { show::decimals_of(&self.contract, measure) };
        Number::from_parts(1.into(), UBig::from(10_u8).pow(decimals))
    }

    pub(super) fn mismatch<T>(&mut self, found: &Typed, wanted: &Ty) -> Option<T> {
        let (span, name) = (found.expr.span, self.type_name(wanted));
        let message =
            format!("expected `{name}`, but {} is `{}`", self.quote(span), self.type_name(&found.ty));
        let error = codes::TYPE_MISMATCH.at(span, message);
        let error = match self.conversion_hint(found, wanted) {
            Some(hint) => error.help(hint),
            None => error,
        };
        self.fail(error)
    }

    pub(super) fn conversion_hint(&self, found: &Typed, wanted: &Ty) -> Option<String> {
        let (Ty::Number(has), text) = (&found.ty, &self.source[found.expr.span.start..found.expr.span.end])
        else {
            return None;
        };
        let name = self.type_name(wanted);
        match (&has.dimension, wanted) {
            (_, Ty::Bool) => Some("a condition compares: write `… > 0`, for example".into()),
            (Dimension::Plain, Ty::Number(Quantity { dimension: Dimension::Date, .. })) => {
                Some(crate::syntax::lex::DATE_HELP.into())
            }
            (Dimension::Plain, Ty::Number(Quantity { dimension: Dimension::Single(_), .. })) => {
                let is_bare = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'.'));
                Some(if is_bare {
                    format!("write the unit: `{text} {name}`")
                } else {
                    format!("multiply by an amount, such as `1 {name}`")
                })
            }
            (
                Dimension::Single(_),
                Ty::Number(Quantity { dimension: Dimension::Single(Base::Unit(_)), .. }),
            ) => Some(format!(
                "convert it by multiplying with a price in `{name} per {}`",
                self.type_name(&found.ty)
            )),
            (Dimension::Single(_), Ty::Number(Quantity { dimension: Dimension::Plain, .. })) => {
                Some(format!("divide by `1 {}` to get a plain number", self.type_name(&found.ty)))
            }
            _ => None,
        }
    }

    /// The value as one that is moved, stored, passed or returned as `wanted`: in its unit, and in whole steps.
    pub(super) fn fit(&mut self, found: Typed, wanted: &Type) -> Option<Expr> {
        let fits = match (&found.ty, wanted) {
            (Ty::Number(has), Type::Number(numeric)) => {
                has.dimension.shared_with(&Dimension::of(numeric.measure)).is_some()
            }
            _ => found.ty.shared_with(&Ty::of(wanted)).is_some(),
        };
        if !fits {
            return self.mismatch(&found, &Ty::of(wanted));
        }
        if let (Ty::Number(has), Type::Number(numeric)) = (&found.ty, wanted)
            && !numeric.exact
            && !has.grain.is_multiple_of(&numeric.step)
        {
            let span = found.expr.span;
            let step = show::quantity(&self.contract, &numeric.step, numeric.measure);
            let verb = if found.constant_number().is_some() { "is not" } else { "need not be" };
            let message = format!("{} {verb} a whole multiple of {step}", self.quote(span));
            let step = show::rounding_step(&self.contract, numeric);
            let help = format!(
                "say who gets the remainder: `round_down(…{step})`, `round_up`, `round_half_up` or `round_half_even`"
            );
            return self.fail(codes::NEEDS_ROUNDING.at(span, message).help(help));
        }
        Some(found.expr)
    }
}
