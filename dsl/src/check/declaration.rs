//! Checks each kind of declaration, and then what concerns the whole contract.

use foldhash::HashSet;

use super::analysis::DefinitionKind as Kind;
use super::annotation::Position;
use super::checker::{Checker, each};
use super::scope::{Frame, Meaning};
use super::symbols::Space;
use super::ty::{Grain, Quantity, Ty};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::interpret::closed::Evaluator;
use crate::pattern::{BadPattern, Pattern};
use crate::syntax::tree::{self, DeclarationKind, Digits, Name};
use crate::value::Value;

impl<'a> Checker<'a> {
    pub(super) fn declaration(&mut self, position: usize) -> Option<()> {
        let (declaration, index) = (&self.file.declarations[position], self.names.indices[position]);
        self.enter(position);
        match &declaration.kind {
            DeclarationKind::Term { .. }
            | DeclarationKind::Party { .. }
            | DeclarationKind::Unit { .. }
            | DeclarationKind::Id { pattern: None }
            | DeclarationKind::Enum { .. }
            | DeclarationKind::Example(_)
            | DeclarationKind::Linking(_)
            | DeclarationKind::WayOut(_) => {}
            DeclarationKind::Id { pattern: Some((text, span)) } => self.id_pattern(index, text, *span)?,
            DeclarationKind::Table { keys, rows } => self.table(index, keys, rows)?,
            DeclarationKind::Calendar(calendar) => self.calendar(index, calendar)?,
            DeclarationKind::Duty(duty) => self.duty(index, duty)?,
            DeclarationKind::Record { fields } => {
                let fields = each(fields.iter().map(|field| self.field(field, Position::Field)))?;
                self.contract.records[index].fields = fields;
            }
            DeclarationKind::Alias(ty) => {
                self.contract.aliases[index].ty = self.annotation(ty, Position::Alias)?
            }
            DeclarationKind::Const { ty, value } => {
                let (value, ty) = match ty {
                    Some(ty) => self.typed_constant(ty, value)?,
                    None => self.constant(value, "a `const`")?,
                };
                self.definitions[self.names.definition_of[&position]].type_name = Some(self.type_name(&ty));
                self.contract.constants[index].value = value;
                self.contract.constants[index].ty = self.type_to_show(&ty);
                self.constant_types.insert(index, ty);
            }
            DeclarationKind::Place { keys, owner, kind } => match self.holder_in(&declaration.kind) {
                Some(members) => self.holder(index, members)?,
                None => self.place(PlaceId(index), declaration, keys, owner.as_deref(), kind)?,
            },
            DeclarationKind::Register { members, capacity } => {
                self.register(index, members, capacity.as_ref())?
            }
            DeclarationKind::Promise { kind, condition } => {
                if self.source[declaration.span.start..].starts_with("assume") {
                    self.within_a_clause(declaration.span)?;
                }
                self.promise(index, &declaration.name, *kind, condition)?
            }
            DeclarationKind::Function { .. } | DeclarationKind::Action { .. } => self.callee(position)?,
            DeclarationKind::Event { parameters, senders, body } => {
                let parameters = self.parameters(parameters, Position::EventParameter);
                let (senders, body) = (self.senders(senders), self.body(body));
                let body = body.and_then(|body| self.with_duties(body, &declaration.name));
                let event = &mut self.contract.events[index];
                (event.parameters, event.senders, event.body) = (parameters?, senders?, body?);
            }
            DeclarationKind::Join { needed, events, body } => {
                let (quorum, body) = (self.quorum(*needed, events), self.body(body));
                let join = &mut self.contract.joins[index];
                ((join.needed, join.events), join.body) = (quorum?, body?);
            }
            DeclarationKind::Schedule { due, body } => {
                let (due, body) = (self.due(due, declaration.name.span), self.body(body));
                let timer = &mut self.contract.timers[index];
                (timer.due, timer.work) = (due?, TimedWork::Schedule(body?));
            }
            DeclarationKind::Opening { body, .. } => self.opening(body)?,
        }
        self.leave(position)
    }

    pub(super) fn enter(&mut self, position: usize) {
        let tree::Declaration { span, traits, .. } = &self.file.declarations[position];
        self.frame = Frame {
            owner: self.owner_of(position),
            declaration: *span,
            traits: traits.as_deref(),
            ..Frame::default()
        };
    }

    fn typed_constant(&mut self, ty: &'a tree::Type<'a>, written: &'a tree::Expr<'a>) -> Option<(Value, Ty)> {
        let span = ty.span;
        self.is_later(span);
        let ty = self.annotation(ty, Position::Variable)?;
        let Some(value) = self.constant_of(written, &ty, "a `const`") else {
            // Advice to round or to divide would change the term that was meant.
            let help = format!("it has to be a constant of the type {}", self.quote(span));
            self.errors
                .iter_mut()
                .filter(|error| written.span.contains(error.span))
                .for_each(|error| error.help = Some(help.clone()));
            return None;
        };
        if let (Value::Number(number), Type::Number(Numeric { low, high, .. })) = (&value, &ty)
            && (low.as_ref().is_some_and(|low| number < low)
                || high.as_ref().is_some_and(|high| number > high))
        {
            let error = codes::OUT_OF_RANGE.at(written.span, "this value lies outside the range of its type");
            return self.fail(error.label(span, "the type"));
        }
        let ty = match (&value, Ty::of(&ty)) {
            (Value::Number(number), Ty::Number(quantity)) => {
                Ty::Number(Quantity { grain: Grain::of(number), ..quantity })
            }
            (_, other) => other,
        };
        Some((value, ty))
    }

    pub(super) fn within_a_clause(&mut self, span: Span) -> Option<()> {
        let error =
            codes::MISPLACED_STATEMENT.at(span, "only a clause can `assume`, since each use of it owes that");
        if self.frame.traits.is_some() {
            Some(())
        } else {
            self.fail(error.help("write `invariant`, `assert` or `require`"))
        }
    }

    pub(super) fn leave(&mut self, position: usize) -> Option<()> {
        self.effects_of.extend(self.frame.owner.map(|owner| (owner, self.frame.effects)));
        self.expand(
            self.frame.effects.size.saturating_sub(self.frame.written),
            self.file.declarations[position].name.span,
        )
    }

    /// Checks an example or a way out, which needs all else to be whole.
    pub(super) fn script(&mut self, position: usize) -> Option<()> {
        let (declaration, index) = (&self.file.declarations[position], self.names.indices[position]);
        match &declaration.kind {
            DeclarationKind::Example(steps) => {
                self.contract.examples[index] =
                    self.example(self.contract.examples[index].heading.clone(), steps)?;
            }
            DeclarationKind::WayOut(way_out) => {
                self.enter(position);
                self.way_out(PromiseId(index), way_out)?;
            }
            _ => return Some(()),
        }
        self.is_later(declaration.name.span);
        self.leave(position)
    }

    fn id_pattern(&mut self, kind: usize, text: &str, span: Span) -> Option<()> {
        self.is_later(span);
        match Pattern::new(text) {
            Ok(pattern) => self.contract.id_kinds[kind].pattern = Some(pattern),
            Err(flaw @ BadPattern::TooLarge) => return self.fail(codes::LIMIT.at(span, flaw.to_string())),
            Err(flaw) => return self.fail(codes::BAD_LITERAL.at(span, flaw.to_string())),
        }
        Some(())
    }

    pub(super) fn owner_of(&self, position: usize) -> Option<Owner> {
        let index = self.names.indices[position];
        Some(match self.file.declarations[position].kind {
            DeclarationKind::Promise { .. } | DeclarationKind::WayOut(_) => Owner::Promise(PromiseId(index)),
            DeclarationKind::Function { .. } => Owner::Function(FunctionId(index)),
            DeclarationKind::Action { .. } => Owner::Action(ActionId(index)),
            DeclarationKind::Event { .. } => Owner::Event(EventId(index)),
            DeclarationKind::Join { .. } => Owner::Join(JoinId(index)),
            DeclarationKind::Schedule { .. } => Owner::Schedule(TimerId(index)),
            DeclarationKind::Opening { .. } => Owner::Action(self.contract.opening_step.as_ref()?.action),
            _ => return None,
        })
    }

    fn field(&mut self, field: &'a tree::Parameter<'a>, position: Position) -> Option<Field> {
        let ty = self.annotation(&field.ty, position)?;
        Some(Field { name: field.name.text.to_string(), ty, span: field.name.span.to(field.ty.span) })
    }

    pub(super) fn parameters(
        &mut self,
        parameters: &'a [tree::Parameter<'a>],
        position: Position,
    ) -> Option<Vec<Field>> {
        each(parameters.iter().map(|parameter| {
            let field = self.field(parameter, position);
            let meaning = field.as_ref().map_or(Meaning::Broken, |field| Meaning::Value(Ty::of(&field.ty)));
            let local = self.bind(&parameter.name, Kind::Parameter, meaning);
            if let Some(Field { ty: Type::Number(numeric), .. }) = &field {
                self.frame.bounds.insert(local, (numeric.low.clone(), numeric.high.clone()));
            }
            field
        }))
    }

    /// The positions of the named declarations, none of which may be named twice.
    fn distinct(&mut self, names: &[Name], kind: Kind) -> Option<Vec<usize>> {
        let mut seen = HashSet::default();
        each(names.iter().map(|name| {
            let symbol = self.find(name, &[kind], kind.description())?;
            if !seen.insert(symbol.index) {
                return self
                    .fail(codes::REPEATED_NAME.at(name.span, format!("`{}` is listed twice", name.text)));
            }
            Some(symbol.index)
        }))
    }

    fn senders(&mut self, names: &[Name]) -> Option<Vec<usize>> {
        if names.is_empty() {
            let parties = self.contract.parties.len();
            return self
                .expand(parties.saturating_sub(1) / 8, self.frame.declaration)
                .map(|()| (0..parties).collect());
        }
        let mut senders = self.distinct(names, Kind::Party)?;
        senders.sort_unstable();
        Some(senders)
    }

    fn quorum(&mut self, needed: Option<Digits>, names: &[Name]) -> Option<(usize, Vec<EventId>)> {
        let events: Vec<EventId> = self.distinct(names, Kind::Event)?.into_iter().map(EventId).collect();
        let Some(digits) = needed else { return Some((events.len(), events)) };
        let needed = self.count_in(digits)?;
        if !(1..=events.len()).contains(&needed) {
            let message = format!("this join can wait for 1 to {} events, not {}", events.len(), digits.text);
            return self.fail(codes::OUT_OF_RANGE.at(digits.span, message));
        }
        Some((needed, events))
    }

    fn promise(
        &mut self,
        index: usize,
        name: &Name,
        kind: PromiseKind,
        written: &'a tree::Expr<'a>,
    ) -> Option<()> {
        self.frame.allows_old = kind != PromiseKind::Possible;
        self.frame.whole_promise = Some(written.without_parentheses().span);
        let condition = self.condition(written)?;
        if kind == PromiseKind::Ceiling {
            if !is_ceiling(written) {
                let error = codes::CEILING_FORM
                    .at(written.span, "a ceiling has the form `a <= b`, or `all(a <= b for … in …)`");
                self.report(error.help("write any other promise as an `invariant`"));
            }
            if let Some(bucket) =
                self.names.get(Space::Values, &name.text).filter(|symbol| symbol.kind == Kind::Bucket)
            {
                let message = format!(
                    "the ceiling `{}` has a bucket's name, and both would be `ceiling-safety/{0}`",
                    name.text
                );
                self.report(codes::REPEATED_NAME.at(name.span, message).label(bucket.span, "the bucket"));
            }
        }
        let promise = &mut self.contract.promises[index];
        (promise.condition, promise.locals) = (condition, std::mem::take(&mut self.frame.locals));
        (promise.reads_now, promise.reads_old) =
            (self.frame.effects.now.is_some(), self.frame.effects.old.is_some());
        Some(())
    }

    pub(super) fn finish(&mut self) {
        self.check_untouched_ids();
        self.check_timed_steps();
        self.check_deadlines_of_ids();
        let mut named = HashSet::default();
        let exits = &mut self.contract.exits;
        exits.sort_by_key(|exit| exit.span);
        exits.retain(|exit| {
            let is_of_a_name = matches!(exit.kind, ExitKind::EndlessTerm | ExitKind::UnboundedRegister);
            !is_of_a_name || named.insert((exit.kind, exit.subject.clone()))
        });
        self.contract.source = self.source.into();
    }

    fn check_untouched_ids(&mut self) {
        if self.sums_over_ids.is_empty() {
            return;
        }
        let mut evaluator = Evaluator::in_first_state(&self.contract);
        for (sum, locals, span) in std::mem::take(&mut self.sums_over_ids) {
            match evaluator.untouched_term(&self.contract, &sum, locals) {
                Ok(None) => {}
                Ok(Some(Value::Number(term))) if term.is_zero() => {}
                _ => {
                    let message = "this sum has no end: every id that was never touched adds to it";
                    let error = codes::SUM_OVER_IDS
                        .at(span, message)
                        .label(sum.body.span, "not zero for an untouched id");
                    self.report(
                        error.help("subtract the first value, or leave untouched ids out with `where`"),
                    );
                }
            }
        }
    }
}

fn is_ceiling(condition: &tree::Expr) -> bool {
    match &condition.without_parentheses().kind {
        tree::ExprKind::Compare(comparison, ..) => *comparison == Comparison::AtMost,
        tree::ExprKind::Aggregate(aggregate) => {
            aggregate.function.text == "all" && is_ceiling(&aggregate.body)
        }
        _ => false,
    }
}
