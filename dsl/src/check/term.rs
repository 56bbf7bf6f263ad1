//! Writes a construct out in core forms, so that the interpreter and the translation need know nothing of it.

use std::ops::{Add, Mul, Neg, Not, Sub};

use super::checker::Checker;
use super::ty::{Ty, Typed, bits_of};
use crate::contract::*;
use crate::value::{Number, Value};

/// How deep the formulas of the library are, at most.
const FORMULA_DEPTH: usize = 4;

/// An expression that no source wrote. Its parts get their spans when it is bound.
#[derive(Clone)]
pub struct Term(pub Expr);

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        Self::of(ExprKind::Literal(value))
    }
}

impl From<Number> for Term {
    fn from(number: Number) -> Self {
        Value::Number(number).into()
    }
}

impl From<i64> for Term {
    fn from(number: i64) -> Self {
        Number::from(number).into()
    }
}

impl From<bool> for Term {
    fn from(truth: bool) -> Self {
        Value::Bool(truth).into()
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

macro_rules! operators {
    ($($left:ty),*) => {$(
        impl<T: Into<Term>> Add<T> for $left {
            type Output = Term;
            fn add(self, other: T) -> Term {
                Term::sum([self.into(), other.into()])
            }
        }

        impl<T: Into<Term>> Sub<T> for $left {
            type Output = Term;
            fn sub(self, other: T) -> Term {
                Term::sum([self.into(), Neg::neg(other.into())])
            }
        }

        /// One of the two is a constant.
        impl<T: Into<Term>> Mul<T> for $left {
            type Output = Term;
            fn mul(self, other: T) -> Term {
                let (left, right): (Term, Term) = (self.into(), other.into());
                match left.number().zip(right.number()) {
                    Some((left, right)) => (left * right).into(),
                    None => Term::of(ExprKind::Multiply(left.0.into(), right.0.into())),
                }
            }
        }
    )*};
}

operators!(Term, &Term);

impl Neg for Term {
    type Output = Self;
    fn neg(self) -> Self {
        self.number()
            .map(|number| (-number).into())
            .unwrap_or_else(|| Self::of(ExprKind::Negate(self.0.into())))
    }
}

impl Not for Term {
    type Output = Self;
    fn not(self) -> Self {
        self.truth().map(|truth| (!truth).into()).unwrap_or_else(|| Self::of(ExprKind::Not(self.0.into())))
    }
}

impl Term {
    pub fn of(kind: ExprKind) -> Self {
        Self(Expr::new(kind, Span::default()))
    }

    pub fn variant(of: EnumId, position: usize) -> Self {
        Self(Expr { of_enum: Some(of), ..Self::from(Value::Variant(position)).0 })
    }

    pub fn local(local: LocalId) -> Self {
        Self::of(ExprKind::Local(local))
    }

    pub fn read(place: PlaceId, key: Option<&Self>) -> Self {
        Self::of(ExprKind::Read(Entry { place, key: key.map(|key| key.0.clone().into()) }))
    }

    pub fn number(&self) -> Option<&Number> {
        if let ExprKind::Literal(Value::Number(number)) = &self.0.kind { Some(number) } else { None }
    }

    pub fn truth(&self) -> Option<bool> {
        if let ExprKind::Literal(Value::Bool(truth)) = self.0.kind { Some(truth) } else { None }
    }

    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        let (constants, mut others): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|term| term.number().is_some());
        let constant = constants.iter().filter_map(Self::number).fold(Number::ZERO, |sum, term| sum + term);
        if !constant.is_zero() || others.is_empty() {
            others.push(constant.into());
        }
        Self::joined(others, ExprKind::Add)
    }

    fn joined(mut parts: Vec<Self>, join: fn(Vec<Expr>) -> ExprKind) -> Self {
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::of(join(parts.into_iter().map(|part| part.0).collect()))
        }
    }

    fn connective(
        parts: impl IntoIterator<Item = Self>,
        neutral: bool,
        join: fn(Vec<Expr>) -> ExprKind,
    ) -> Self {
        let parts = Vec::from_iter(parts.into_iter().filter(|part| part.truth() != Some(neutral)));
        match parts.first().map(Self::truth) {
            None => neutral.into(),
            Some(Some(decided)) => decided.into(),
            Some(None) => Self::joined(parts, join),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::connective(parts, true, ExprKind::And)
    }

    pub fn and(&self, other: impl Into<Self>) -> Self {
        Self::all([self.clone(), other.into()])
    }

    pub fn or(&self, other: impl Into<Self>) -> Self {
        Self::connective([self.clone(), other.into()], false, ExprKind::Or)
    }

    pub fn implies(self, other: Self) -> Self {
        if self.truth() == Some(true) {
            other
        } else {
            Self::of(ExprKind::Implies(self.0.into(), other.0.into()))
        }
    }

    pub fn compare(&self, comparison: Comparison, other: impl Into<Self>) -> Self {
        Self::of(ExprKind::Compare(comparison, self.0.clone().into(), other.into().0.into()))
    }

    pub fn equals(&self, other: impl Into<Self>) -> Self {
        self.compare(Comparison::Equal, other)
    }

    pub fn at_most(&self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.number()
            .zip(other.number())
            .map(|(left, right)| (left <= right).into())
            .unwrap_or_else(|| self.compare(Comparison::AtMost, other))
    }

    pub fn at_least(&self, other: impl Into<Self>) -> Self {
        other.into().at_most(self)
    }

    pub fn choose(&self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        let (then, otherwise) = (then.into(), otherwise.into());
        if let Some(truth) = self.truth() {
            return if truth { then } else { otherwise };
        }
        let of_enum = then.0.of_enum;
        let kind = ExprKind::If {
            condition: self.0.clone().into(),
            then: then.0.into(),
            otherwise: otherwise.0.into(),
        };
        Self(Expr { of_enum, ..Self::of(kind).0 })
    }

    /// The first of `choices` for whose position `reaches` holds, or else the last. If it holds of one, it holds of
    /// all that follow.
    pub fn search(choices: &[Self], first: usize, reaches: &impl Fn(usize) -> Self) -> Self {
        let half = choices.len() / 2;
        if half == 0 {
            return choices[0].clone();
        }
        let (before, after) = choices.split_at(half);
        reaches(first + half - 1)
            .choose(Self::search(before, first, reaches), Self::search(after, first + half, reaches))
    }

    pub fn min(&self, other: impl Into<Self>) -> Self {
        Self::of(ExprKind::Min(vec![self.0.clone(), other.into().0]))
    }

    pub fn max(&self, other: impl Into<Self>) -> Self {
        Self::of(ExprKind::Max(vec![self.0.clone(), other.into().0]))
    }

    pub fn floor_to(self, step: Number) -> Self {
        Self::of(ExprKind::Round { mode: Rounding::Floor, value: self.0.into(), step })
    }

    pub fn fraction(&self, divisor: i64) -> Self {
        self * (Number::ONE / Number::from(divisor))
    }

    /// The whole times that `divisor` goes into it, counted towards minus infinity.
    pub fn whole(&self, divisor: i64) -> Self {
        self.fraction(divisor).floor_to(Number::ONE)
    }

    pub fn months_later(&self, months: impl Into<Self>) -> Self {
        Self::of(ExprKind::AddMonths(self.0.clone().into(), months.into().0.into()))
    }

    pub fn old(&self) -> Self {
        Self::of(ExprKind::Old(self.0.clone().into()))
    }

    /// The expression, whose new parts stand for `span`.
    pub fn at(mut self, span: Span) -> Expr {
        self.0.edit(&mut |part| {
            if part.span == Span::default() {
                part.span = span;
            }
        });
        self.0
    }
}

/// An [`Expansion`] in the making. Nothing else may be checked until it is written out.
pub struct Writer {
    span: Span,
    first_local: usize,
    next_local: usize,
    bindings: Vec<(LocalId, Expr)>,
    conditions: Vec<Term>,
    /// The one site at which it can fault.
    site: SiteId,
    exit: Option<ExitKind>,
    /// Its terms that the checks have counted.
    counted: usize,
}

impl Writer {
    pub fn bind(&mut self, local: LocalId, value: Term) {
        self.bindings.push((local, value.at(self.span)));
    }

    /// The value, to be read as often as needed and computed once.
    pub fn name(&mut self, value: Term) -> Term {
        if let ExprKind::Literal(_) = value.0.kind {
            return value;
        }
        let (local, of_enum) = (LocalId(self.next_local), value.0.of_enum);
        self.next_local += 1;
        self.bind(local, value);
        Term(Expr { of_enum, ..Term::local(local).0 })
    }

    pub fn argument(&mut self, argument: Expr) -> Term {
        argument.visit(&mut |_| self.counted += 1);
        self.name(Term(argument))
    }

    pub fn counts_already(&mut self, terms: usize) {
        self.counted += terms;
    }

    /// It faults unless this holds.
    pub fn require(&mut self, condition: Term) {
        self.conditions.push(condition);
    }

    pub fn times(&mut self, left: &Term, right: &Term) -> Term {
        if left.number().or(right.number()).is_none() {
            self.exit.get_or_insert(ExitKind::Product);
        }
        left * right
    }

    pub fn over(&mut self, dividend: &Term, divisor: &Term) -> Term {
        if let Some(divisor) = divisor.number().filter(|divisor| !divisor.is_zero()) {
            return dividend * (Number::ONE / divisor);
        }
        self.exit = Some(ExitKind::Quotient);
        Term::of(ExprKind::Divide {
            dividend: dividend.0.clone().into(),
            divisor: divisor.0.clone().into(),
            site: Some(self.site),
        })
    }
}

impl Checker<'_> {
    pub(super) fn writer(&self, span: Span) -> Writer {
        let (first_local, site) = (self.frame.locals.len(), SiteId(self.contract.sites.len()));
        Writer {
            span,
            first_local,
            next_local: first_local,
            bindings: Vec::new(),
            conditions: Vec::new(),
            site,
            exit: None,
            counted: 0,
        }
    }

    pub(super) fn written_out(
        &mut self,
        writer: Writer,
        value: Term,
        kind: SiteKind,
        ty: Ty,
    ) -> Option<Typed> {
        let Writer { span, bindings, site, .. } = writer;
        self.is_later(span);
        self.reach_depth(FORMULA_DEPTH, span)?;
        (writer.first_local..writer.next_local).for_each(|_| _ = self.new_local("", span));
        writer.exit.into_iter().for_each(|exit| self.exit_here(exit, span));
        let condition = Term::all(writer.conditions);
        let check = (condition.truth() != Some(true)).then(|| Check { condition: condition.at(span), site });
        if check.is_some() || writer.exit == Some(ExitKind::Quotient) {
            self.site(kind, span);
        }
        let expansion = Expansion { bindings, check, value: value.at(span), ty: self.type_to_show(&ty) };
        let typed = Typed::new(ExprKind::Expansion(expansion.into()), span, ty);
        self.count_terms(&typed.expr, writer.counted).map(|()| typed)
    }

    /// Counts the terms that were made, beside those `counted`, towards the contract's limit.
    pub(super) fn count_terms(&mut self, made: &Expr, counted: usize) -> Option<()> {
        let mut terms = 0_usize;
        made.visit(&mut |part| {
            let bits =
                if let ExprKind::Literal(Value::Number(number)) = &part.kind { bits_of(number) } else { 0 };
            terms += 1 + bits / 512;
        });
        let terms = terms.saturating_sub(counted);
        self.frame.effects.size = self.frame.effects.size.saturating_add(terms);
        self.frame.written += terms;
        self.expand(terms, made.span).filter(|()| !self.has_given_up)
    }
}
