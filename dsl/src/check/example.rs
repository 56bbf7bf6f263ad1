//! Worked examples, and the calls that they share with ways out.

use super::analysis::DefinitionKind as Kind;
use super::checker::{Checker, each};
use super::scope::Frame;
use crate::contract::trace::{Call, Line, MOST_REPEATS};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::show;
use crate::syntax::tree::{self, Given, Name, StepKind};
use crate::value::Value;

impl<'a> Checker<'a> {
    pub(super) fn example(&mut self, heading: Heading, written: &'a [tree::Step<'a>]) -> Option<Example> {
        self.frame = Frame { declaration: heading.span, is_example: true, ..Frame::default() };
        let mut today = self.contract.term.map(|term| term.first);
        let steps = self.off_the_record(|checker| {
            each(written.iter().map(|step| {
                let checked = match &step.kind {
                    StepKind::Line { date, call } => {
                        if let Some(date) = date {
                            today = checker.need_term("a date", date.span).map(|_| Some(date.day))?;
                        }
                        let is_refused = call.as_ref().is_some_and(|call| call.refused.is_some());
                        let call =
                            call.as_ref().map_or(Some(None), |call| checker.example_call(call).map(Some))?;
                        ExampleStep::Line { line: Line { date: today, call }, is_refused }
                    }
                    StepKind::Expect(condition) => checker.expectation(condition)?,
                    StepKind::NoBreach => ExampleStep::NoBreach,
                    StepKind::Wait { .. } => {
                        return checker.fail(
                            codes::MISPLACED_STATEMENT
                                .at(step.span, "an example lets time pass with `on DATE`"),
                        );
                    }
                };
                Some((checked, step.span))
            }))
        })?;
        Some(Example { heading, steps, locals: self.frame.locals.len() })
    }

    /// A comparison is left unfolded, so that both sides can be shown.
    fn expectation(&mut self, written: &'a tree::Expr<'a>) -> Option<ExampleStep> {
        let inner = written.without_parentheses();
        let tree::ExprKind::Compare(comparison, left, right) = &inner.kind else {
            return Some(ExampleStep::Expect { condition: self.condition(written)?, compared: None });
        };
        if self.is_holder(left.name()) || self.is_holder(right.name()) {
            return Some(ExampleStep::Expect { condition: self.condition(written)?, compared: None });
        }
        let (condition, ty) = self.compared(*comparison, left, right, inner.span)?;
        Some(ExampleStep::Expect {
            condition: condition.expr,
            compared: self.type_to_show(&ty).map(Box::new),
        })
    }

    pub(super) fn id_literal(&mut self, text: &str, span: Span) -> Option<Expr> {
        match Value::id(text).filter(|_| !text.is_empty()) {
            Some(id) => Some(Expr::literal(id, span)),
            None => self.fail(codes::BAD_LITERAL.at(span, "an id is never empty")),
        }
    }

    fn example_call(&mut self, written: &'a tree::Call<'a>) -> Option<Call> {
        if let Some(condition) = &written.condition {
            return self.fail(
                codes::MISPLACED_STATEMENT
                    .at(condition.span, "an example is one run, so its steps have no `if`"),
            );
        }
        let sender = self.constant_of(&written.sender, &Type::Enum(EnumId::PARTY), "an example's sender");
        let event = EventId(self.find(&written.event, &[Kind::Event], "an event")?.index);
        let arguments = self.given_values(
            &written.arguments,
            &self.contract[event].parameters.clone(),
            written.event.span,
        );
        let repeat = written.repeat.map_or(Some(1), |digits| self.count_in(digits))? as u64;
        if !(1..=MOST_REPEATS).contains(&repeat) {
            let message =
                format!("an event is sent from once to the limit of {} times", show::count(MOST_REPEATS));
            return self.fail(codes::LIMIT.at(written.repeat?.span, message));
        }
        let Value::Variant(sender) = sender? else { return None };
        Some(Call { event, sender, arguments: arguments?, repeat })
    }

    /// What is given for each field, in the order of the fields.
    pub(super) fn in_order(
        &mut self,
        given: &'a [(Name<'a>, Given<'a>)],
        fields: &[Field],
        whole: Span,
    ) -> Option<Vec<&'a Given<'a>>> {
        let positions = foldhash::HashMap::from_iter(
            fields.iter().enumerate().map(|(position, field)| (&*field.name, position)),
        );
        let mut ordered = vec![None; fields.len()];
        for (name, value) in given {
            let Some(&position) = positions.get(&*name.text) else {
                let error = codes::UNKNOWN_NAME
                    .at(name.span, format!("`{}` is no parameter or field here", name.text));
                return self.fail(error.did_you_mean(&name.text, fields.iter().map(|field| &*field.name)));
            };
            let Span { start, .. } = fields[position].span;
            self.references.push(super::Reference {
                span: name.span,
                target: Span { start, end: start + name.span.end - name.span.start },
            });
            if ordered[position].replace(value).is_some() {
                return self
                    .fail(codes::REPEATED_NAME.at(name.span, format!("`{}` is given twice", name.text)));
            }
        }
        match fields.iter().zip(&ordered).find(|(_, value)| value.is_none()) {
            Some((field, _)) => self.fail(
                codes::ARGUMENT_COUNT
                    .at(whole, format!("`{}` is not given", field.name))
                    .label(field.span, "declared here"),
            ),
            None => ordered.into_iter().collect(),
        }
    }

    fn given_values(
        &mut self,
        given: &'a [(Name<'a>, Given<'a>)],
        fields: &[Field],
        whole: Span,
    ) -> Option<Vec<Value>> {
        let ordered = self.in_order(given, fields, whole)?;
        each(ordered.into_iter().zip(fields).map(|(given, field)| self.given_value(given, &field.ty)))
    }

    /// It may be out of range or too fine: the contract then refuses it, as it would in a log.
    fn given_value(&mut self, given: &'a Given<'a>, ty: &Type) -> Option<Value> {
        match (given, ty) {
            (Given::Value(id @ tree::Expr { kind: tree::ExprKind::Text(_), .. }), Type::Id(_)) => {
                if let ExprKind::Literal(id) = self.expression_of(id, ty)?.kind {
                    Some(id)
                } else {
                    None
                }
            }
            (Given::Value(value), Type::Number(numeric)) => self.constant_of(
                value,
                &Type::Number(Numeric { exact: true, ..numeric.clone() }),
                "an example's argument",
            ),
            (Given::Value(value), Type::Bool | Type::Enum(_)) => {
                self.constant_of(value, ty, "an example's argument")
            }
            (Given::Record(fields, span), Type::Record(record)) => self
                .given_values(fields, &self.contract[*record].fields.clone(), *span)
                .map(|values| Value::Record(values.into())),
            (Given::List(items, _), Type::List { record, .. }) => {
                each(items.iter().map(|item| self.given_value(item, &Type::Record(*record))))
                    .map(|items| Value::List(items.into()))
            }
            (Given::Value(tree::Expr { span, .. }) | Given::Record(_, span) | Given::List(_, span), _) => {
                let shape = match ty {
                    Type::Id(_) => ", in quotes",
                    Type::Record(_) => ", as in `{field: value}`",
                    Type::List { .. } => ", as in `[{field: value}]`",
                    _ => "",
                };
                self.fail(
                    codes::TYPE_MISMATCH
                        .at(*span, format!("expected `{}`{shape}", show::type_name(&self.contract, ty))),
                )
            }
        }
    }
}
