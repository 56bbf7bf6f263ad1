//! The type of an expression. One whose parts are all constants becomes a literal.

use super::annotation::number_in;
use super::frame::{Binding, Meaning};
use super::names::{Space, Symbol, Variant, splits};
use super::ty::{Dimension, Grain, Quantity, Ty, Typed, is_within_digits};
use super::{Checker, DefinitionKind as Kind, each};
use crate::contract::{Arm, Comparison, EnumId, ExitKind, Expr, ExprKind, Measure, Span, Type};
use crate::diagnostic::codes;
use crate::interpret::closed::NoValue;
use crate::source_limits::DIGITS;
use crate::syntax::tree::{self, Name, Operator};
use crate::value::{Number, Value};

/// What a name in an expression can stand for.
enum Reading {
    Local(Binding),
    Global(Symbol),
    /// With the span of its enum's name, if that is written.
    Variant(Variant, Option<(Span, Span)>, Span),
    Field {
        record: Binding,
        written: Span,
        position: usize,
        declared: Span,
        member: Span,
    },
}

fn number(value: Number, dimension: Dimension, span: Span) -> Typed {
    let ty = Ty::number(dimension, Grain::of(&value));
    Typed::new(ExprKind::Literal(Value::Number(value)), span, ty)
}

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, written: &'a tree::Expr<'a>) -> Option<Typed> {
        self.nested(written.span, |checker| checker.unfolded(written).and_then(|typed| checker.folded(typed)))
    }

    pub(super) fn expression_of(&mut self, written: &'a tree::Expr<'a>, wanted: &Type) -> Option<Expr> {
        let found = self.expression(written)?;
        self.fit(found, wanted)
    }

    pub(super) fn condition(&mut self, written: &'a tree::Expr<'a>) -> Option<Expr> {
        self.expression_of(written, &Type::Bool)
    }

    pub(super) fn folded(&mut self, typed: Typed) -> Option<Typed> {
        use ExprKind::*;
        let is_literal = |part: &Expr| matches!(part.kind, Literal(_));
        let is_constant = match &typed.expr.kind {
            Negate(part) | Abs(part) | Not(part) | AddMonths(part, _) | Round { value: part, .. } => {
                is_literal(part)
            }
            Add(parts) | Min(parts) | Max(parts) | And(parts) | Or(parts) => parts.iter().all(is_literal),
            Multiply(left, right) | Compare(_, left, right) | Implies(left, right) => {
                is_literal(left) && is_literal(right)
            }
            Divide { .. } | If { .. } | Match { .. } => typed.expr.parts().into_iter().all(is_literal),
            _ => false,
        };
        if !is_constant {
            return Some(typed);
        }
        let (value, ty) = self.evaluated(&typed, 0)?;
        Some(Typed::new(Literal(value), typed.expr.span, ty))
    }

    fn evaluated(&mut self, typed: &Typed, locals: usize) -> Option<(Value, Ty)> {
        let span = typed.expr.span;
        match (self.evaluator.value(&self.contract, &typed.expr, locals), &typed.ty) {
            (Ok(Value::Number(number)), Ty::Number(quantity)) if is_within_digits(&number) => {
                let ty = Ty::Number(Quantity { grain: Grain::of(&number), ..quantity.clone() });
                Some((Value::Number(number), ty))
            }
            (Ok(Value::Number(_)), _) => self.fail(
                codes::LIMIT.at(span, format!("this constant has more than the limit of {DIGITS} digits")),
            ),
            (Ok(value), ty) => Some((value, ty.clone())),
            (Err(NoValue::Halt(halt)), _) => {
                self.fail(codes::LIMIT.at(span, format!("this constant has no value: {halt}")))
            }
            (Err(NoValue::Fault(site)), _) => {
                let error = codes::OUT_OF_RANGE.at(span, "this constant has no value: computing it faults");
                self.fail(error.label(self.contract[site].span, "here"))
            }
        }
    }

    /// The value of `what`, which has to be a constant. It may call functions that read no state.
    pub(super) fn constant(&mut self, written: &'a tree::Expr<'a>, what: &str) -> Option<(Value, Ty)> {
        let first_own = self.frame.locals.len();
        let constant = self.off_the_record(|checker| {
            let terms = checker.frame.written;
            let (typed, effects) = checker.apart(|checker| checker.expression(written));
            let terms = std::mem::replace(&mut checker.frame.written, terms) - terms;
            let typed = typed?;
            if let ExprKind::Literal(value) = typed.expr.kind {
                return Some((value, typed.ty));
            }
            if let Some(span) = effects.outside_read(first_own).or(effects.keyed_read) {
                let message =
                    format!("{what} is a constant, but {} is known only during a run", checker.quote(span));
                return checker.fail(codes::NOT_CONSTANT.at(span, message));
            }
            checker.expand(effects.size.saturating_sub(terms) + first_own, written.span)?;
            checker.evaluated(&typed, checker.frame.locals.len())
        });
        self.frame.locals.truncate(first_own);
        constant
    }

    fn unfolded(&mut self, written: &'a tree::Expr<'a>) -> Option<Typed> {
        use tree::ExprKind::*;
        let span = written.span;
        match &written.kind {
            Number(..) | Percent(_) | Price(_) | Date(_) | Bool(_) => self.literal(written),
            Place(place) => self.named_value(place, span),
            Parenthesised(inner) => {
                self.expression(inner).map(|inner| Typed::new(inner.expr.kind, span, inner.ty))
            }
            Negate(inner) => self.negation(inner, span),
            Not(inner) => {
                self.condition(inner).map(|inner| Typed::new(ExprKind::Not(inner.into()), span, Ty::Bool))
            }
            Chain(first, others) => match others.first()?.0 {
                Operator::And => self.connective(ExprKind::And, first, others, span),
                Operator::Or => self.connective(ExprKind::Or, first, others, span),
                Operator::Plus | Operator::Minus => self.sum(first, others, span),
                Operator::Times | Operator::Over => self.product(first, others),
            },
            Implies(premise, conclusion) => self.implication(premise, conclusion, span),
            Compare(comparison, left, right) => self.comparison(*comparison, left, right, span),
            Member { value, register, negated } => self.membership(value, register, *negated, span),
            If { condition, then, otherwise } => self.choice(condition, then, otherwise, span),
            Match { subject, arms } => self.cases(subject, arms, span),
            Call { function, arguments } => self.call(function, arguments, span),
            Aggregate(aggregate) => self.aggregate(aggregate, span),
        }
    }

    fn literal(&mut self, written: &tree::Expr) -> Option<Typed> {
        use tree::ExprKind as Written;
        let span = written.span;
        Some(match &written.kind {
            Written::Number(digits, None) => {
                let value = number_in(digits);
                let dimension = if value.is_zero() { Dimension::Any } else { Dimension::Plain };
                number(value, dimension, span)
            }
            Written::Number(digits, Some(unit)) => {
                number(number_in(digits), Dimension::of(self.measure(unit, None)?), span)
            }
            Written::Price(price) => number(
                number_in(price.digits),
                Dimension::of(self.measure(&price.unit, Some(&price.per))?),
                span,
            ),
            Written::Percent(digits) => {
                let value = number_in(digits) / Number::from(100);
                let ty = Ty::Number(Quantity {
                    dimension: Dimension::Plain,
                    grain: Grain::of(&value),
                    is_percent: true,
                });
                Typed::new(ExprKind::Literal(Value::Number(value)), span, ty)
            }
            Written::Date(day) => number((*day).into(), Dimension::Date, span),
            other => Typed::new(
                ExprKind::Literal(Value::Bool(matches!(other, Written::Bool(true)))),
                span,
                Ty::Bool,
            ),
        })
    }

    fn connective(
        &mut self,
        join: fn(Vec<Expr>) -> ExprKind,
        first: &'a tree::Expr<'a>,
        others: &'a [(Operator, tree::Expr<'a>)],
        span: Span,
    ) -> Option<Typed> {
        let operands = [first].into_iter().chain(others.iter().map(|(_, operand)| operand));
        Some(Typed::new(join(each(operands.map(|operand| self.condition(operand)))?), span, Ty::Bool))
    }

    fn implication(
        &mut self,
        premise: &'a tree::Expr<'a>,
        conclusion: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<Typed> {
        let (premise, conclusion) = (self.condition(premise), self.condition(conclusion));
        Some(Typed::new(ExprKind::Implies(premise?.into(), conclusion?.into()), span, Ty::Bool))
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: &'a tree::Expr<'a>,
        right: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<Typed> {
        let (left, right) = (self.expression(left), self.expression(right));
        let (left, right) = (left?, right?);
        let ty = self.agreeing(&left.ty, left.expr.span, &right, "compare")?;
        if !matches!(ty, Ty::Number(_)) && !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            let message = format!("`{}` has no order: only `==` and `!=` compare it", self.type_name(&ty));
            return self.fail(codes::TYPE_MISMATCH.at(span, message));
        }
        Some(Typed::new(ExprKind::Compare(comparison, left.expr.into(), right.expr.into()), span, Ty::Bool))
    }

    /// The type that `right` shares with what stands at `left_span`.
    pub(super) fn agreeing(&mut self, left: &Ty, left_span: Span, right: &Typed, verb: &str) -> Option<Ty> {
        let shared = left.shared_with(&right.ty).filter(|ty| !matches!(ty, Ty::Record(_)));
        shared.or_else(|| {
            let (left_name, right_name) = (self.type_name(left), self.type_name(&right.ty));
            let error = codes::TYPE_MISMATCH
                .at(right.expr.span, format!("cannot {verb} `{left_name}` and `{right_name}`"));
            let error = error.label(left_span, format!("this is `{left_name}`"));
            let hint = self.conversion_hint(right, left);
            self.fail(hint.into_iter().fold(error, |error, hint| error.help(hint)))
        })
    }

    fn membership(
        &mut self,
        value: &'a tree::Expr<'a>,
        register: &Name,
        negated: bool,
        span: Span,
    ) -> Option<Typed> {
        let register = self.read_register(register)?;
        let members = self.contract[register].members;
        self.note_read(Some(members), span);
        let member = ExprKind::Member { value: self.expression_of(value, &members.ty())?.into(), register };
        let kind = if negated { ExprKind::Not(Expr { kind: member, span }.into()) } else { member };
        Some(Typed::new(kind, span, Ty::Bool))
    }

    fn choice(
        &mut self,
        condition: &'a tree::Expr<'a>,
        then: &'a tree::Expr<'a>,
        otherwise: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<Typed> {
        let (condition, then, otherwise) =
            (self.condition(condition), self.expression(then), self.expression(otherwise));
        let (condition, then, otherwise) = (condition?.into(), then?, otherwise?);
        let ty = self.agreeing(&then.ty, then.expr.span, &otherwise, "choose between")?;
        Some(Typed::new(
            ExprKind::If { condition, then: then.expr.into(), otherwise: otherwise.expr.into() },
            span,
            ty,
        ))
    }

    fn cases(
        &mut self,
        subject: &'a tree::Expr<'a>,
        arms: &'a [tree::Arm<'a, tree::Expr<'a>>],
        span: Span,
    ) -> Option<Typed> {
        let patterns = self.patterns(subject, arms, span);
        let bodies = each(arms.iter().map(|arm| self.expression(&arm.body)))?;
        let ((subject, patterns), first) = (patterns?, bodies.first()?);
        let ty = bodies.iter().try_fold(first.ty.clone(), |ty, body| {
            self.agreeing(&ty, first.expr.span, body, "choose between")
        })?;
        let arms = patterns
            .into_iter()
            .zip(bodies)
            .map(|(variants, body)| Arm { variants, body: body.expr })
            .collect();
        Some(Typed::new(ExprKind::Match { subject: subject.into(), arms }, span, ty))
    }

    /// A `match`'s subject, and the variants of each of its arms.
    pub(super) fn patterns<T>(
        &mut self,
        subject: &'a tree::Expr<'a>,
        arms: &[tree::Arm<T>],
        span: Span,
    ) -> Option<(Expr, Vec<Vec<usize>>)> {
        let subject = self.expression(subject)?;
        let Ty::Enum(id) = subject.ty else {
            let message = format!("`match` takes an enum or a party, not `{}`", self.type_name(&subject.ty));
            return self.fail(codes::TYPE_MISMATCH.at(subject.expr.span, message).help("use `if`"));
        };
        let count = self.contract[id].variants.len();
        let mut covered_at = vec![None; count];
        let patterns = each(arms.iter().map(|arm| {
            if arm.variants.is_empty() {
                self.expand(count / 8, arm.pattern)?;
                return Some(
                    (0..count)
                        .filter(|variant| *covered_at[*variant].get_or_insert(arm.pattern) == arm.pattern)
                        .collect(),
                );
            }
            each(arm.variants.iter().map(|name| {
                let variant = self.pattern(id, name)?;
                let Some(first) = covered_at[variant].replace(name.span) else { return Some(variant) };
                let error = codes::REPEATED_NAME.at(name.span, format!("`{}` already has an arm", name.text));
                self.fail(error.label(first, "covered here"))
            }))
        }))?;
        let missing = self.contract[id].variants.iter().zip(covered_at).filter(|(_, arm)| arm.is_none());
        let missing: Vec<String> = missing.take(9).map(|(name, _)| format!("`{name}`")).collect();
        if !missing.is_empty() {
            let listed =
                if missing.len() > 8 { missing[..8].join(", ") + " and more" } else { missing.join(", ") };
            let error = codes::MISSING_ARM
                .at(span.to(subject.expr.span), format!("this `match` has no arm for {listed}"));
            return self.fail(error.help("add one, or a last arm `_ =>` for all that are left"));
        }
        Some((subject.expr, patterns))
    }

    fn pattern(&mut self, id: EnumId, name: &Name) -> Option<usize> {
        let bare = self
            .names
            .variant_in
            .get(&(id, &*name.text))
            .map(|variant| Reading::Variant(*variant, None, name.span));
        let qualified = || {
            self.qualified_readings(name)
                .into_iter()
                .find(|reading| matches!(reading, Reading::Variant(variant, ..) if variant.of == id))
        };
        if let Some(Reading::Variant(variant, qualifier, member)) = bare.or_else(qualified) {
            self.refer_to_variant(variant, qualifier, member);
            return Some(variant.position);
        }
        let declared = &self.contract[id];
        let code = if self.readings(name).is_empty() { codes::UNKNOWN_NAME } else { codes::TYPE_MISMATCH };
        let error =
            code.at(name.span, format!("`{}` is no variant of `{}`", name.text, declared.heading.name));
        self.fail(error.did_you_mean(&name.text, declared.variants.iter().map(String::as_str)))
    }

    fn refer_to_variant(&mut self, variant: Variant, qualifier: Option<(Span, Span)>, member: Span) {
        qualifier.into_iter().for_each(|(written, declared)| self.refer(written, declared));
        self.refer(member, variant.span);
    }

    fn qualified_readings(&self, name: &Name) -> Vec<Reading> {
        let mut readings = Vec::new();
        for ((qualifier, written), (member_name, member)) in splits(name, self.source) {
            let declared = self.names.get(Space::Types, qualifier).filter(|symbol| symbol.kind == Kind::Enum);
            let id = declared
                .map(|symbol| EnumId(symbol.index))
                .or((qualifier == "Party").then_some(EnumId::PARTY));
            if let Some(variant) = id.and_then(|id| self.names.variant_in.get(&(id, member_name))) {
                readings.push(Reading::Variant(
                    *variant,
                    declared.map(|symbol| (written, symbol.span)),
                    member,
                ));
            }
            if let Some(record @ Binding { meaning: Meaning::Value(Ty::Record(id)), .. }) =
                self.frame.bindings.get(qualifier)
                && let Some(&(position, declared)) = self.names.field_in.get(&(*id, member_name))
            {
                readings.push(Reading::Field { record: record.clone(), written, position, declared, member });
            }
        }
        readings
    }

    fn readings(&self, name: &Name) -> Vec<Reading> {
        let mut readings = self.qualified_readings(name);
        if let Some(binding) = self.frame.bindings.get(&*name.text) {
            // If it hides another name, that has been reported.
            readings.push(Reading::Local(binding.clone()));
            return readings;
        }
        readings.extend(self.names.get(Space::Values, &name.text).map(Reading::Global));
        let variants = self.names.variants.get(&*name.text).into_iter().flatten().take(2);
        readings.extend(variants.map(|variant| Reading::Variant(*variant, None, name.span)));
        readings
    }

    fn named_value(&mut self, written: &'a tree::Place<'a>, span: Span) -> Option<Typed> {
        let name = &written.name;
        let mut readings = self.readings(name);
        if readings.len() > 1 && written.key.is_some() {
            readings.retain(|reading| matches!(reading, Reading::Global(_)));
        }
        if readings.len() > 1 {
            return self.ambiguous(name, &readings);
        }
        let (kind, ty) = match readings.pop() {
            None => self.context_word(name)?,
            Some(Reading::Global(symbol)) => return self.global(symbol, written, span),
            Some(Reading::Local(binding)) => self.local(binding, name)?,
            Some(Reading::Variant(variant, qualifier, member)) => {
                self.refer_to_variant(variant, qualifier, member);
                (ExprKind::Literal(Value::Variant(variant.position)), Ty::Enum(variant.of))
            }
            Some(Reading::Field { record, written, position, declared, member }) => {
                self.refer(written, record.span);
                self.refer(member, declared);
                self.note_local(record.local, span);
                let Meaning::Value(Ty::Record(id)) = record.meaning else { return None };
                (ExprKind::Field(record.local, position), Ty::of(&self.contract[id].fields.get(position)?.ty))
            }
        };
        self.without_key(written).map(|()| Typed::new(kind, span, ty))
    }

    fn without_key(&mut self, written: &tree::Place) -> Option<()> {
        let Some(key) = &written.key else { return Some(()) };
        self.fail(codes::WRONG_KIND.at(key.span, format!("`{}` has no key", written.name.text)))
    }

    fn ambiguous<T>(&mut self, name: &Name, readings: &[Reading]) -> Option<T> {
        let mut error =
            codes::AMBIGUOUS_NAME.at(name.span, format!("`{}` can mean more than one thing", name.text));
        error = error.help("rename one of them");
        for reading in readings {
            error = match reading {
                Reading::Local(binding) => error.label(binding.span, "this local name"),
                Reading::Global(symbol) => {
                    error.label(symbol.span, format!("this is {}", symbol.kind.description()))
                }
                Reading::Field { declared, .. } => error.label(*declared, "this field"),
                Reading::Variant(variant, _, member) if *member == name.span => {
                    let help = format!(
                        "name a variant with its enum: `{}.{}`",
                        self.contract[variant.of].heading.name, name.text
                    );
                    error.label(variant.span, "this variant").help(help)
                }
                Reading::Variant(variant, ..) => error.label(variant.span, "this variant"),
            };
        }
        self.fail(error)
    }

    fn local(&mut self, binding: Binding, name: &Name) -> Option<(ExprKind, Ty)> {
        if name.text != "result" {
            self.refer(name.span, binding.span);
        }
        match binding.meaning {
            Meaning::Broken => None,
            Meaning::Constant(value, ty) => Some((ExprKind::Literal(value), ty)),
            Meaning::Value(Ty::List(_)) => {
                let error =
                    codes::WRONG_KIND.at(name.span, format!("the list `{}` is no single value", name.text));
                self.fail(error.help("a list goes in `for`, `count`, `sum`, `all` and `any`"))
            }
            Meaning::Value(ty) => {
                self.note_local(binding.local, name.span);
                Some((ExprKind::Local(binding.local), ty))
            }
            Meaning::Owned(owned) => {
                self.frame.ownership.excuse(owned);
                let message =
                    format!("`{}` is an owned value: only `give` and `split` can use it", name.text);
                self.fail(
                    codes::OWNERSHIP
                        .at(name.span, message)
                        .help(format!("its size is `amount_of({})`", name.text)),
                )
            }
        }
    }

    fn global(&mut self, symbol: Symbol, written: &'a tree::Place<'a>, span: Span) -> Option<Typed> {
        let name = &written.name;
        self.refer(name.span, symbol.span);
        let (value, ty) = match symbol.kind {
            Kind::Party => (Value::Variant(symbol.index), Ty::Enum(EnumId::PARTY)),
            Kind::Constant => {
                self.ready(symbol, name)?;
                (
                    self.contract.constants[symbol.index].value.clone(),
                    self.constant_types.get(&symbol.index)?.clone(),
                )
            }
            Kind::Register | Kind::Function => {
                let message = format!("`{}` is {}, and no value", name.text, symbol.kind.description());
                let help = match symbol.kind {
                    Kind::Function => format!("call it: `{}(…)`", name.text),
                    _ => format!("write `… in {0}` or `count({0})`", name.text),
                };
                return self.fail(codes::WRONG_KIND.at(name.span, message).help(help));
            }
            _ => {
                let entry = self.entry_of(symbol, written)?;
                self.note_read(self.contract[entry.place].key, span);
                let ty = Ty::of(&self.contract[entry.place].ty);
                return Some(Typed::new(ExprKind::Read(entry), span, ty));
            }
        };
        self.without_key(written).map(|()| Typed::new(ExprKind::Literal(value), span, ty))
    }

    fn context_word(&mut self, name: &Name) -> Option<(ExprKind, Ty)> {
        let span = name.span;
        let error = match (&*name.text, self.without_sender()) {
            ("now", _) if self.frame.owner.is_none() => {
                codes::NOT_AVAILABLE.at(span, "a constant cannot read `now`")
            }
            ("now", _) => {
                if self.need_term("`now`", span)?.last.is_none() {
                    self.exit_here(ExitKind::EndlessTerm, span);
                }
                self.frame.effects.now.get_or_insert(span);
                return Some((ExprKind::Now, Ty::of(&self.numeric(Measure::Date))));
            }
            ("sender", Some(what)) => codes::NOT_AVAILABLE
                .at(span, format!("nobody sends {what}, so it cannot read `sender`"))
                .help("name a party, or let an event keep its sender in a variable"),
            ("sender", None) => {
                self.frame.effects.sender.get_or_insert(span);
                return Some((ExprKind::Sender, Ty::Enum(EnumId::PARTY)));
            }
            ("result", _) => codes::NOT_AVAILABLE.at(span, "only a function's `ensures` can read `result`"),
            _ => return self.unknown_value(name),
        };
        self.fail(error)
    }

    fn unknown_value<T>(&mut self, name: &Name) -> Option<T> {
        let mut members = Vec::new();
        for ((qualifier, _), _) in splits(name, self.source) {
            let id = self.names.get(Space::Types, qualifier).filter(|symbol| symbol.kind == Kind::Enum);
            let variants = id.iter().flat_map(|symbol| &self.contract.enums[symbol.index].variants);
            members.extend(variants.map(|variant| format!("{qualifier}.{variant}")));
            match self.frame.bindings.get(qualifier).map(|binding| &binding.meaning) {
                Some(Meaning::Broken) => return None,
                Some(Meaning::Value(Ty::Record(id))) => {
                    members.extend(
                        self.contract[*id].fields.iter().map(|field| format!("{qualifier}.{}", field.name)),
                    );
                }
                _ => {}
            }
        }
        let globals = self.names.all(Space::Values).map(|(name, _)| name);
        let others =
            self.frame.scope.iter().chain(self.names.variants.keys()).copied().chain(["now", "sender"]);
        let candidates = globals.chain(others).chain(members.iter().map(String::as_str));
        let elsewhere =
            [Space::Types, Space::Clauses].into_iter().find_map(|space| self.names.get(space, &name.text));
        let message = match elsewhere {
            Some(symbol) => format!("`{}` is {}, and no value", name.text, symbol.kind.description()),
            None => format!("nothing is declared as `{}` here", name.text),
        };
        self.fail(codes::UNKNOWN_NAME.at(name.span, message).did_you_mean(&name.text, candidates))
    }
}
