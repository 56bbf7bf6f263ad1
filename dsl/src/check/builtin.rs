//! The built-in functions, and `sum`, `all` and `any`.

use super::analysis::DefinitionKind as Kind;
use super::checker::{Checker, each};
use super::scope::{Effects, Meaning};
use super::symbols::Space;
use super::ty::{Base, Dimension, Grain, Quantity, Ty, Typed};
use crate::contract::{
    Aggregate, Collection, Domain, ExprKind, Fold, Measure, Owner, PromiseKind, Rounding, Span,
};
use crate::diagnostic::codes;
use crate::syntax::tree::{self, Name};
use crate::value::{Number, Value};

/// Each with how it is called.
pub const BUILT_IN_FUNCTIONS: [(&str, &str); 16] = [
    ("abs", "abs(x)"),
    ("add_months", "add_months(date, months)"),
    ("all", "all(condition for x in collection)"),
    ("amount_of", "amount_of(funds)"),
    ("any", "any(condition for x in collection)"),
    ("count", "count(list_or_register)"),
    ("inflow", "inflow(place)"),
    ("max", "max(a, b, …)"),
    ("min", "min(a, b, …)"),
    ("old", "old(expression)"),
    ("outflow", "outflow(place)"),
    ("round_down", "round_down(x) or round_down(x, step)"),
    ("round_half_even", "round_half_even(x) or round_half_even(x, step)"),
    ("round_half_up", "round_half_up(x) or round_half_up(x, step)"),
    ("round_up", "round_up(x) or round_up(x, step)"),
    ("sum", "sum(term for x in collection)"),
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
            _ => return self.misused(function, span),
        };
        Some(Typed::new(kind, span, ty))
    }

    fn misused<T>(&mut self, function: &Name, span: Span) -> Option<T> {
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

    fn own_step(&mut self, value: &Typed, quantity: &Quantity, span: Span) -> Option<Number> {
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
        let (date, count) = (
            self.expression_of(date, &ty),
            self.amount(months, &self.numeric(Measure::Int), "a number of months"),
        );
        let Ok(count) = i32::try_from(count?.floor()) else {
            return self.fail(codes::OUT_OF_RANGE.at(months.span, "no calendar reaches this many months"));
        };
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
                self.note_read(self.contract[entry.place].key, span);
                let place = &mut self.contract.places[entry.place.0];
                let (is_read, kind) = match &*function.text {
                    "inflow" => (&mut place.inflow_is_read, ExprKind::Inflow(entry)),
                    _ => (&mut place.outflow_is_read, ExprKind::Outflow(entry)),
                };
                *is_read = true;
                Some((kind, Ty::of(&place.ty)))
            }
            _ if place.key.is_some() => self.misused(function, span),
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

    /// What `for` ranges over, and the type of its elements.
    pub(super) fn collection(&mut self, name: &Name) -> Option<(Collection, Ty)> {
        let binding = self.frame.bindings.get(&*name.text).cloned();
        let is_value = binding.is_some() || self.names.get(Space::Values, &name.text).is_some();
        if let Some(binding) = binding {
            match binding.meaning {
                Meaning::Broken => return None,
                Meaning::Value(Ty::List(record)) => {
                    self.refer(name.span, binding.span);
                    self.note_local(binding.local, name.span);
                    return Some((Collection::List(binding.local), Ty::Record(record)));
                }
                _ => {}
            }
        }
        if is_value && self.names.get(Space::Types, &name.text).is_none() {
            let message =
                format!("`{}` is no list, enum or kind of id, so it has no elements to visit", name.text);
            return self.fail(codes::WRONG_KIND.at(name.span, message));
        }
        Some(match self.domain(name)? {
            Domain::Enum(id) => (Collection::Enum(id), Ty::Enum(id)),
            Domain::Id(kind) => (Collection::Ids(kind), Ty::Id(kind)),
        })
    }

    /// Adds the effects of what runs once for each element.
    pub(super) fn repeat(&mut self, effects: Effects, over: Collection) {
        let times = if let Collection::Enum(id) = over { self.contract[id].variants.len() } else { 1 };
        self.frame.effects.absorb(Effects { size: effects.size.max(1).saturating_mul(times), ..effects });
    }

    pub(super) fn aggregate(&mut self, written: &'a tree::Aggregate<'a>, span: Span) -> Option<Typed> {
        let fold = match &*written.function.text {
            "sum" => Fold::Sum,
            "all" => Fold::All,
            "any" => Fold::Any,
            name if self
                .names
                .get(Space::Values, name)
                .is_some_and(|symbol| symbol.kind == Kind::Function) =>
            {
                return self.fail(codes::ARGUMENT_COUNT.at(span, "only `sum`, `all` and `any` take a `for`"));
            }
            _ => return self.misused(&written.function, span),
        };
        let (over, element) = self.collection(&written.over)?;
        let ((binder, body, filter), effects) = self.apart(|checker| {
            checker.in_scope(|checker| {
                let binder = checker.bind(&written.binder, Kind::Local, Meaning::Value(element));
                let body = match fold {
                    Fold::Sum => checker.magnitude(&written.body).map(|(term, _)| term),
                    _ => checker.condition(&written.body).map(|expr| Typed { expr, ty: Ty::Bool }),
                };
                (
                    binder,
                    body,
                    written.filter.as_ref().map_or(Some(None), |filter| checker.condition(filter).map(Some)),
                )
            })
        });
        self.repeat(effects, over);
        let (body, filter) = (body?, filter?);
        let aggregate = Aggregate { fold, binder, over, filter, body: body.expr };
        if let Collection::Ids(_) = over {
            self.over_ids(&aggregate, effects, span)?;
        }
        Some(Typed::new(ExprKind::Aggregate(aggregate.into()), span, body.ty))
    }

    fn over_ids(&mut self, aggregate: &Aggregate, effects: Effects, span: Span) -> Option<()> {
        self.frame.effects.shared_read.get_or_insert(span);
        if aggregate.fold == Fold::Sum {
            let outside = effects
                .outside_read(aggregate.binder.0)
                .map(|span| (span, "is not that id's own entry, nor a constant"));
            if let Some((cause, flaw)) = outside.or(effects.fault.map(|span| (span, "can fault"))) {
                let error = codes::SUM_OVER_IDS
                    .at(cause, format!("{} {flaw}, so it cannot stand in a sum over ids", self.quote(cause)));
                return self.fail(error.help(
                    "such a sum is a running total, in which an id's term changes only with its own entries",
                ));
            }
            self.expand(self.frame.locals.len() / 8, span)?;
            self.sums_over_ids.push((aggregate.clone(), self.frame.locals.len(), span));
            return Some(());
        }
        let is_possible = matches!(self.frame.owner, Some(Owner::Promise(id)) if self.contract[id].kind == PromiseKind::Possible);
        if self.frame.whole_promise == Some(span) && is_possible == (aggregate.fold == Fold::Any) {
            return Some(());
        }
        let message = match aggregate.fold {
            Fold::All => "`all` over a kind of id stands only as the whole of a ceiling or an invariant",
            _ => "`any` over a kind of id stands only as the whole of a `possible` claim",
        };
        self.fail(
            codes::EVERY_ID
                .at(span, message)
                .help("count them with a sum, which may stand anywhere: `sum(1 for … in … where …) == 0`"),
        )
    }
}
