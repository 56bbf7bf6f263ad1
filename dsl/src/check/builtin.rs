//! The built-in functions that are core forms.

use super::analysis::DefinitionKind as Kind;
use super::checker::{Checker, each};
use super::symbols::Space;
use super::ty::{Base, Dimension, Grain, Quantity, Ty, Typed};
use crate::contract::{Collection, ExprKind, Measure, Rounding, Span};
use crate::diagnostic::codes;
use crate::syntax::tree::{self, Name};
use crate::value::{Number, Value};

/// Each with how it is called.
pub const BUILT_IN_FUNCTIONS: [(&str, &str); 45] = [
    ("abs", "abs(x)"),
    ("add_business_days", "add_business_days(date, count, calendar)"),
    ("add_months", "add_months(date, months)"),
    ("all", "all(condition for x in collection)"),
    ("amount_of", "amount_of(funds)"),
    ("annuity", "annuity(amount, rate, periods)"),
    ("annuity_factor", "annuity_factor(growth for x in enum_or_range)"),
    ("any", "any(condition for x in collection)"),
    ("business_days_between", "business_days_between(start, end, calendar)"),
    ("count", "count(list_or_register)"),
    ("day", "day(date)"),
    ("end_of_month", "end_of_month(date)"),
    ("end_of_quarter", "end_of_quarter(date)"),
    ("end_of_year", "end_of_year(date)"),
    ("floor", "floor(x) or floor(x, step)"),
    ("following", "following(date, calendar)"),
    ("graduated", "graduated(x, table)"),
    ("inflow", "inflow(place)"),
    ("is_business_day", "is_business_day(date, calendar)"),
    ("max", "max(a, b, …) or max(term for x in collection)"),
    ("min", "min(a, b, …) or min(term for x in collection)"),
    ("modified_following", "modified_following(date, calendar)"),
    ("modified_preceding", "modified_preceding(date, calendar)"),
    ("month", "month(date)"),
    ("months_between", "months_between(start, end)"),
    ("old", "old(expression)"),
    ("outflow", "outflow(place)"),
    ("pow", "pow(base, exponent)"),
    ("preceding", "preceding(date, calendar)"),
    ("product", "product(factor for x in enum_or_range)"),
    ("quarters_between", "quarters_between(start, end)"),
    ("round_down", "round_down(x) or round_down(x, step)"),
    ("round_half_even", "round_half_even(x) or round_half_even(x, step)"),
    ("round_half_up", "round_half_up(x) or round_half_up(x, step)"),
    ("round_up", "round_up(x) or round_up(x, step)"),
    ("start_of_month", "start_of_month(date)"),
    ("sum", "sum(term for x in collection)"),
    ("weekday", "weekday(date)"),
    ("weeks_between", "weeks_between(start, end)"),
    ("year", "year(date)"),
    ("years_30e_360", "years_30e_360(start, end)"),
    ("years_actual_360", "years_actual_360(start, end)"),
    ("years_actual_365", "years_actual_365(start, end)"),
    ("years_actual_actual", "years_actual_actual(start, end)"),
    ("years_between", "years_between(start, end)"),
];

impl<'a> Checker<'a> {
    pub(super) fn built_in(
        &mut self,
        function: &Name,
        arguments: &'a [tree::Expr<'a>],
        span: Span,
    ) -> Option<Typed> {
        let rounding = match &*function.text {
            "round_down" => Some(Rounding::Down),
            "round_up" => Some(Rounding::Up),
            "round_half_up" => Some(Rounding::HalfUp),
            "round_half_even" => Some(Rounding::HalfEven),
            "floor" => {
                self.is_later(span);
                Some(Rounding::Floor)
            }
            _ => None,
        };
        let (kind, ty) = match (&*function.text, arguments, rounding) {
            (_, [value] | [value, _], Some(mode)) => self.rounding(mode, value, arguments.get(1), span)?,
            ("abs", [value], _) => {
                self.magnitude(value).map(|(value, _)| (ExprKind::Abs(value.expr.into()), value.ty))?
            }
            ("min", [_, _, ..], _) => self.extreme(ExprKind::Min, arguments)?,
            ("max", [_, _, ..], _) => self.extreme(ExprKind::Max, arguments)?,
            ("add_months", [date, months], _) => self.add_months(date, months)?,
            ("old", [value], _) => self.old(value, span)?,
            ("amount_of" | "count" | "inflow" | "outflow", [argument], _) => {
                self.of_a_name(function, argument, span)?
            }
            _ => return self.settled(span, |checker| checker.library(function, arguments, span)),
        };
        Some(Typed::new(kind, span, ty))
    }

    pub(super) fn misused<T>(&mut self, function: &Name, span: Span) -> Option<T> {
        let name = &*function.text;
        if let Some((_, usage)) = BUILT_IN_FUNCTIONS.iter().find(|(built_in, _)| *built_in == name) {
            return self.fail(
                codes::ARGUMENT_COUNT
                    .at(span, format!("`{name}` does not take these arguments"))
                    .help(format!("write {usage}")),
            );
        }
        let error = codes::UNKNOWN_CALL
            .at(function.span, format!("`{name}` is neither a declared function nor a built-in one"));
        let error = match self.names.get(Space::Clauses, name) {
            Some(symbol) if symbol.kind == Kind::Action => {
                error.help(format!("an action runs as a statement: `do {name}(…)`"))
            }
            _ => {
                let declared = self
                    .names
                    .all(Space::Values)
                    .filter(|(_, kind)| *kind == Kind::Function)
                    .map(|(name, _)| name);
                let error = error.help("a contract has no chance, clock or outside calls: pass the value as an event's parameter");
                error.did_you_mean(name, declared.chain(BUILT_IN_FUNCTIONS.map(|(name, _)| name)))
            }
        };
        self.fail(error)
    }

    fn extreme(
        &mut self,
        kind: fn(Vec<crate::contract::Expr>) -> ExprKind,
        arguments: &'a [tree::Expr<'a>],
    ) -> Option<(ExprKind, Ty)> {
        let values = each(arguments.iter().map(|argument| self.ordered(argument).map(|(value, _)| value)))?;
        let first = values.first()?;
        let ty = values
            .iter()
            .try_fold(first.ty.clone(), |ty, value| self.agreeing(&ty, first.expr.span, value, "compare"))?;
        Some((kind(values.into_iter().map(|value| value.expr).collect()), ty))
    }

    fn rounding(
        &mut self,
        mode: Rounding,
        value: &'a tree::Expr<'a>,
        step: Option<&'a tree::Expr<'a>>,
        span: Span,
    ) -> Option<(ExprKind, Ty)> {
        let (value, quantity) = self.magnitude(value)?;
        let is_percent = quantity.is_percent && step.is_some();
        let (step, dimension) = match step {
            Some(step) => self.rounding_step(&value, step)?,
            None => (self.own_step(&value, &quantity, span)?, quantity.dimension),
        };
        let ty = Ty::Number(Quantity { dimension, grain: Grain::of(&step), is_percent });
        Some((ExprKind::Round { mode, value: value.expr.into(), step }, ty))
    }

    fn rounding_step(&mut self, value: &Typed, written: &'a tree::Expr<'a>) -> Option<(Number, Dimension)> {
        let (step, ty) = self.constant(written, "a rounding step")?;
        let found = Typed::new(ExprKind::Literal(step.clone()), written.span, ty);
        match (step, value.ty.shared_with(&found.ty)) {
            (Value::Number(step), Some(Ty::Number(shared))) if step > Number::ZERO => {
                Some((step, shared.dimension))
            }
            (_, Some(_)) => self.fail(codes::OUT_OF_RANGE.at(written.span, "a rounding step is above zero")),
            (_, None) => {
                let (wanted, has) = (self.type_name(&value.ty), self.type_name(&found.ty));
                let error = codes::TYPE_MISMATCH
                    .at(written.span, format!("cannot round `{wanted}` to a step in `{has}`"));
                self.fail(
                    error
                        .label(value.expr.span, format!("this is `{wanted}`"))
                        .help("a step is in the unit of what is rounded"),
                )
            }
        }
    }

    pub(super) fn own_step(&mut self, value: &Typed, quantity: &Quantity, span: Span) -> Option<Number> {
        if quantity.is_percent {
            self.rounded_percentages.push(span);
        }
        match quantity.dimension.powers()[..] {
            [] | [(Base::Days, 1)] => Some(Number::ONE),
            [(Base::Unit(unit), 1)] | [(Base::Unit(unit), 1), (_, -1)] | [(_, -1), (Base::Unit(unit), 1)] => {
                Some(self.step_of(Measure::Unit(unit)))
            }
            _ => {
                let message = format!("`{}` has no step to round to", self.type_name(&value.ty));
                self.fail(
                    codes::TYPE_MISMATCH
                        .at(value.expr.span, message)
                        .help("check its units, or give a step as the second argument"),
                )
            }
        }
    }

    fn add_months(&mut self, date: &'a tree::Expr<'a>, months: &'a tree::Expr<'a>) -> Option<(ExprKind, Ty)> {
        let ty = self.numeric(Measure::Date);
        let (date, count) =
            (self.expression_of(date, &ty), self.settled(months.span, |checker| checker.expression(months)));
        let count = count?;
        match count.constant_number() {
            Some(count) if i32::try_from(count.floor()).is_err() => {
                return self
                    .fail(codes::OUT_OF_RANGE.at(months.span, "no calendar reaches this many months"));
            }
            Some(_) => {}
            None => self.is_later(months.span),
        }
        let count = self.fit(count, &self.numeric(Measure::Int))?;
        Some((ExprKind::AddMonths(date?.into(), count.into()), Ty::of(&ty)))
    }

    fn old(&mut self, value: &'a tree::Expr<'a>, span: Span) -> Option<(ExprKind, Ty)> {
        if !self.frame.allows_old {
            let error =
                codes::NOT_AVAILABLE.at(span, "only an `ensures`, an invariant or a ceiling can use `old`");
            return self.fail(error.help("elsewhere, name the earlier value with `let` before it changes"));
        }
        self.frame.effects.old.get_or_insert(span);
        let value = self.expression(value)?;
        match value.ty {
            Ty::Record(_) => Some((value.expr.kind, value.ty)),
            _ => Some((ExprKind::Old(value.expr.into()), value.ty)),
        }
    }

    /// The functions whose argument is a name and no value.
    fn of_a_name(
        &mut self,
        function: &Name,
        argument: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<(ExprKind, Ty)> {
        let tree::ExprKind::Place(place) = &argument.without_parentheses().kind else {
            return self.misused(function, span);
        };
        let whole_number = Ty::number(Dimension::Plain, Grain(Some(Number::ONE)));
        match &*function.text {
            "inflow" | "outflow" => {
                let entry = self.value_entry(place)?;
                let is_inflow = function.text == "inflow";
                for part in self.parts_of(entry.place).into_iter().filter(|_| !self.frame.is_example) {
                    let place = &mut self.contract.places[part.0];
                    *(if is_inflow { &mut place.inflow_is_read } else { &mut place.outflow_is_read }) = true;
                }
                let total =
                    self.read(entry, if is_inflow { ExprKind::Inflow } else { ExprKind::Outflow }, span)?;
                Some((total.expr.kind, total.ty))
            }
            _ if !place.keys.is_empty() => self.misused(function, span),
            "amount_of" => {
                let (local, owned) = self.owned(&place.name)?;
                self.note_local(local, span);
                Some((ExprKind::Local(local), Ty::of(self.frame.ownership.ty(owned))))
            }
            _ if self.frame.bindings.contains_key(&*place.name.text) => match self.collection(&place.name)? {
                (Collection::List(list), _) => Some((ExprKind::CountList(list), whole_number)),
                _ => self.misused(function, span),
            },
            _ => {
                self.note_read(None, span);
                Some((ExprKind::CountRegister(self.read_register(&place.name)?), whole_number))
            }
        }
    }
}
