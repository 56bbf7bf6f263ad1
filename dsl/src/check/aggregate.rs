//! What `for` ranges over, and the functions that fold it: `sum`, `all`, `any`, `min`, `max` and the products.

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use super::scope::{Effects, Meaning};
use super::symbols::Space;
use super::term::{Term, Writer};
use super::ty::{Dimension, Grain, Ty, Typed};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::show;
use crate::source_limits::PERIODS;
use crate::syntax::tree::{self, Name, Over};
use crate::value::{Number, Value};

/// An aggregate's parts, once they are checked.
struct Folded<'f> {
    function: &'f str,
    binder: LocalId,
    body: Expr,
    filter: Option<Expr>,
}

impl<'a> Checker<'a> {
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

    /// The whole numbers from one constant to another.
    pub(super) fn range(&mut self, [low, high]: &'a [tree::Expr<'a>; 2]) -> Option<Vec<Value>> {
        let (span, ty) = (low.span.to(high.span), self.numeric(Measure::Int));
        self.is_later(span);
        let (low, high) =
            (self.amount(low, &ty, "the end of a range"), self.amount(high, &ty, "the end of a range"));
        let (low, high) = (low?, high?);
        match usize::try_from((high - &low).floor()) {
            Ok(steps) if steps < PERIODS => {
                Some((0..=steps).map(|step| Value::Number(&low + Number::from(step))).collect())
            }
            _ => {
                let message = format!("a range holds from 1 number to the limit of {}", show::count(PERIODS));
                self.fail(codes::LIMIT.at(span, message))
            }
        }
    }

    pub(super) fn bind_counter(&mut self, name: &'a Name<'a>, numbers: &[Value]) -> LocalId {
        let local = self.bind(name, Kind::Local, Meaning::Value(Ty::of(&self.numeric(Measure::Int))));
        let number =
            |end: Option<&Value>| if let Some(Value::Number(end)) = end { Some(end.clone()) } else { None };
        self.frame.bounds.insert(local, (number(numbers.first()), number(numbers.last())));
        local
    }

    pub(super) fn rounds_of(&self, over: Collection) -> usize {
        if let Collection::Enum(id) = over { self.contract[id].variants.len() } else { 1 }
    }

    /// Adds the effects of what runs so many times.
    pub(super) fn repeat(&mut self, effects: Effects, times: usize) {
        self.frame.effects.absorb(Effects { size: effects.size.max(1).saturating_mul(times), ..effects });
    }

    /// Likewise for what is about to be copied, so that a copy past the limit is never made.
    pub(super) fn write_out(&mut self, effects: Effects, times: usize, span: Span) -> Option<()> {
        self.repeat(effects, times);
        let copies = effects.size.max(1).saturating_mul(times - 1);
        self.frame.written = self.frame.written.saturating_add(copies);
        self.expand(copies, span).filter(|()| !self.has_given_up)
    }

    pub(super) fn aggregate(&mut self, written: &'a tree::Aggregate<'a>, span: Span) -> Option<Typed> {
        let function = &*written.function.text;
        let fold = match function {
            "sum" => Some(Fold::Sum),
            "all" => Some(Fold::All),
            "any" => Some(Fold::Any),
            name if self
                .names
                .get(Space::Values, name)
                .is_some_and(|symbol| symbol.kind == Kind::Function) =>
            {
                return self.fail(
                    codes::ARGUMENT_COUNT.at(span, "only a built-in function such as `sum` takes a `for`"),
                );
            }
            "min" | "max" | "product" | "annuity_factor" => None,
            _ => return self.misused(&written.function, span),
        };
        let (Some(fold), Over::Named(name)) = (fold, &written.over) else {
            return self.settled(span, |checker| checker.written_out_aggregate(written, span));
        };
        let (over, element) = self.collection(name)?;
        let (folded, effects) = self.apart(|checker| {
            checker.folded_parts(written, |checker| {
                checker.bind(&written.binder, Kind::Local, Meaning::Value(element))
            })
        });
        self.repeat(effects, self.rounds_of(over));
        let (Folded { binder, body, filter, .. }, ty) = folded?;
        let aggregate = Aggregate { fold, binder, over, filter, body };
        if let Collection::Ids(_) = over {
            self.over_ids(&aggregate, effects, span)?;
        }
        Some(Typed::new(ExprKind::Aggregate(aggregate.into()), span, ty))
    }

    fn folded_parts(
        &mut self,
        written: &'a tree::Aggregate<'a>,
        bind: impl FnOnce(&mut Self) -> LocalId,
    ) -> Option<(Folded<'a>, Ty)> {
        self.in_scope(|checker| {
            let (function, binder) = (&*written.function.text, bind(checker));
            let body = match function {
                "sum" => checker.magnitude(&written.body).map(|(term, _)| term),
                "min" | "max" => checker.ordered(&written.body).map(|(term, _)| term),
                "all" | "any" => checker.condition(&written.body).map(|expr| Typed { expr, ty: Ty::Bool }),
                _ => checker
                    .plain(&written.body)
                    .map(|(expr, _)| Typed { expr, ty: Ty::number(Dimension::Plain, Grain(None)) }),
            };
            let filter =
                written.filter.as_ref().map_or(Some(None), |filter| checker.condition(filter).map(Some));
            let Typed { expr: body, ty } = body?;
            Some((Folded { function, binder, body, filter: filter? }, ty))
        })
    }

    fn written_out_aggregate(&mut self, written: &'a tree::Aggregate<'a>, span: Span) -> Option<Typed> {
        self.is_later(span);
        let (mut elements, mut list) = (Vec::new(), None);
        let (folded, effects) = match &written.over {
            Over::Range(ends) => {
                let numbers = self.range(ends)?;
                elements.extend(numbers.iter().map(|number| Expr::literal(number.clone(), span)));
                self.apart(|checker| {
                    checker.folded_parts(written, |checker| checker.bind_counter(&written.binder, &numbers))
                })
            }
            Over::Named(name) => {
                let (over, element) = self.finite_collection(name)?;
                match over {
                    Collection::Enum(id) => {
                        self.contract
                            .written_out_in_order
                            .extend((written.function.text == "annuity_factor").then_some(id));
                        elements
                            .extend((0..self.rounds_of(over)).map(|position| Term::variant(id, position).0))
                    }
                    Collection::List(local) if matches!(&*written.function.text, "min" | "max") => {
                        list = Some(local)
                    }
                    _ => {
                        let error = codes::WRONG_KIND.at(name.span, "a product runs over an enum or a range");
                        return self.fail(
                            error.help("to compound over a list, multiply a variable in a `for` loop"),
                        );
                    }
                }
                let bind =
                    |checker: &mut Self| checker.bind(&written.binder, Kind::Local, Meaning::Value(element));
                self.apart(|checker| checker.folded_parts(written, bind))
            }
        };
        self.write_out(effects, elements.len().max(1), span)?;
        let ((folded, ty), mut writer) = (folded?, self.writer(span));
        writer.counts_already(effects.size * elements.len().max(1));
        let value = match list {
            Some(list) => folded.over_list(&mut writer, list),
            None => folded.unrolled(&mut writer, elements),
        };
        self.written_out(writer, value, SiteKind::Domain, ty)
    }

    fn over_ids(&mut self, aggregate: &Aggregate, effects: Effects, span: Span) -> Option<()> {
        self.frame.effects.shared_read.get_or_insert(span);
        if self.frame.is_example {
            return Some(());
        }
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

impl Folded<'_> {
    /// The greatest over a list is a core form, and the least is the greatest of the negations.
    fn over_list(self, writer: &mut Writer, list: LocalId) -> Term {
        let Self { binder, filter, .. } = self;
        let over = Collection::List(list);
        let folded = |fold, filter, body| {
            Term::of(ExprKind::Aggregate(Aggregate { fold, binder, over, filter, body }.into()))
        };
        writer.require(match filter.clone() {
            Some(filter) => folded(Fold::Max, Some(filter), Term::from(1).0).at_least(1),
            None => Term::of(ExprKind::CountList(list)).at_least(1),
        });
        match self.function {
            "max" => folded(Fold::Max, filter, self.body),
            _ => -folded(Fold::Max, filter, (-Term(self.body)).0),
        }
    }

    fn unrolled(self, writer: &mut Writer, elements: Vec<Expr>) -> Term {
        let (is_extreme, is_truth) =
            (matches!(self.function, "min" | "max"), matches!(self.function, "all" | "any"));
        let neutral: Term = if is_truth {
            (self.function == "all").into()
        } else {
            i64::from(self.function == "product").into()
        };
        let (mut result, mut has_any, mut discount) = (neutral.clone(), Term::from(false), Term::from(1));
        for element in elements {
            writer.bind(self.binder, Term(element));
            let passes = self.filter.clone().map_or(true.into(), |filter| writer.name(Term(filter)));
            let term = writer.name(passes.choose(Term(self.body.clone()), neutral.clone()));
            let next = match self.function {
                "sum" => &result + term,
                "all" => result.and(term),
                "any" => result.or(term),
                "product" => writer.times(&result, &term),
                "min" => passes.choose(has_any.choose(result.min(&term), &term), &result),
                "max" => passes.choose(has_any.choose(result.max(&term), &term), &result),
                _ => {
                    let discounted = writer.over(&discount, &term);
                    discount = writer.name(passes.choose(discounted, &discount));
                    &result + passes.choose(&discount, 0)
                }
            };
            result = writer.name(next);
            if is_extreme {
                has_any = writer.name(has_any.or(passes));
            }
        }
        if is_extreme {
            writer.require(has_any);
        }
        result
    }
}
