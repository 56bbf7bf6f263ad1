//! A duty: two variables that its events set, and a schedule on the day after its deadline.

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use super::scope::{Binding, Meaning};
use super::symbols::Symbol;
use super::term::Term;
use super::ty::Ty;
use crate::contract::*;
use crate::diagnostic::codes;
use crate::syntax::tree::{self, DeclarationKind, Name};
use crate::value::Value;

fn set(place: PlaceId, key: Option<&Term>, value: Term, span: Span) -> Statement {
    let variable = Entry { place, key: key.map(|key| key.clone().at(span).into()) };
    Statement { kind: StatementKind::Set { variable, value: value.at(span), site: None }, span }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_duty(&mut self, duty: &'a tree::Duty<'a>, declaration: usize) {
        self.names.duty_states.push(PlaceId(self.contract.places.len()));
        for name in [&duty.open, &duty.lapses] {
            let span = self.file.declarations[declaration].span;
            let place = self.new_place(Heading {
                name: name.text.to_string(),
                prose: None,
                name_span: name.span,
                span,
            });
            self.declare(name, Symbol { kind: Kind::Variable, index: place.0, declaration, span: name.span });
        }
        for event in
            [&duty.event].into_iter().chain(duty.after.as_ref().filter(|after| after.text != duty.event.text))
        {
            self.names.duties_of.entry(&event.text).or_default().push(declaration);
        }
    }

    fn state_of(&self, duty: usize) -> (PlaceId, PlaceId) {
        let open = self.names.duty_states[duty];
        (open, PlaceId(open.0 + 1))
    }

    /// All but its consequence, and a deadline that an event works out.
    pub(super) fn duty(&mut self, index: usize, written: &'a tree::Duty<'a>) -> Option<()> {
        let name = written.open.span;
        self.is_later(name);
        let (term, date) = (self.term_for("a duty", name)?, self.numeric(Measure::Date));
        let party = self.find(&written.party, &[Kind::Party], "a party");
        let mut event =
            |name| self.find(name, &[Kind::Event], "an event").map(|symbol| EventId(symbol.index));
        let (event, after) = (
            event(&written.event),
            written.after.as_ref().map_or(Some(None), |after| event(after).map(Some)),
        );
        let for_each = match &written.each {
            Some(each) if written.after.is_none() => {
                let error =
                    codes::EVERY_ID.at(each.over.span, "a duty cannot be owed for every id that there is");
                return self.fail(error.help("say which event opens it for one: `after EVENT`"));
            }
            Some(each) => {
                self.exit_of(
                    ExitKind::KeyedById,
                    &Name { text: self.contract.duties[index].heading.name.clone().into(), span: name },
                );
                Some(KindId(self.find(&each.over, &[Kind::Id], "a kind of id")?.index))
            }
            None => None,
        };
        let first = match written.after {
            Some(_) => term.first,
            None => {
                let deadline =
                    self.constant_of(&written.deadline, &date, "the deadline of a duty without `after`")?;
                self.in_term(deadline.as_day().unwrap_or(i64::MIN), written.deadline.span)? + 1
            }
        };
        let (open, lapses) = self.state_of(index);
        for (id, ty, first) in [
            (open, Type::Bool, Value::Bool(written.after.is_none())),
            (lapses, date, Value::Number(first.into())),
        ] {
            let place = &mut self.contract.places[id.0];
            (place.key, place.ty, place.first) = (for_each.map(Domain::Id), ty, ByKey::Same(first));
        }
        let duty = &mut self.contract.duties[index];
        (duty.party, duty.event, duty.after, duty.for_each) = (party?.index, event?, after?, for_each);
        (duty.deadline, duty.consequence) = (written.deadline.span, written.consequence.span);
        self.contract.timers[duty.timer.0].due =
            if for_each.is_some() { Due::ForEachId(lapses) } else { Due::OnVariable(lapses) };
        Some(())
    }

    fn checked_duty(&self, position: usize) -> Option<(&'a tree::Duty<'a>, usize)> {
        let DeclarationKind::Duty(written) = &self.file.declarations[position].kind else { return None };
        (self.progress[position] == super::checker::Progress::Checked)
            .then(|| (&**written, self.names.indices[position]))
    }

    /// If the declaration is a duty, checks what follows when it is not done.
    pub(super) fn consequence(&mut self, position: usize) -> Option<()> {
        let (written, index) = self.checked_duty(position)?;
        let (Duty { timer, heading: Heading { span, .. }, .. }, (open, _)) =
            (self.contract.duties[index].clone(), self.state_of(index));
        self.enter(position);
        self.frame.owner = Some(Owner::Schedule(timer));
        let id = written.each.as_ref().and_then(|each| self.bind_id(each)).map(|_| Term::local(LocalId(0)));
        let mut then = self.branch(
            BranchKind::Lapse,
            written.party.span.to(written.deadline.span),
            &written.consequence,
        )?;
        then.statements.insert(0, set(open, id.as_ref(), false.into(), span));
        let kind = StatementKind::If {
            condition: Term::read(open, id.as_ref()).at(span),
            then,
            otherwise: Block::default(),
        };
        let body = Body {
            locals: std::mem::take(&mut self.frame.locals),
            statements: vec![Statement { kind, span }],
            ensures: Vec::new(),
        };
        self.contract.timers[timer.0].work = TimedWork::Schedule(body);
        self.leave(position)
    }

    /// An event's body, which then ends the duties that it fulfils and opens those that follow it.
    pub(super) fn with_duties(&mut self, mut body: Body, event: &Name) -> Option<Body> {
        let Some(duties) = self.names.duties_of.get(&*event.text).cloned() else { return Some(body) };
        (self.frame.locals, self.frame.allows_old) = (body.locals, false);
        for position in duties {
            let (written, index) = self.checked_duty(position)?;
            let (Duty { party, for_each, heading: Heading { span, .. }, .. }, (open, lapses)) =
                (self.contract.duties[index].clone(), self.state_of(index));
            let id =
                written.each.as_ref().zip(for_each).map_or(Some(None), |(each, kind)| {
                    self.id_of_duty(&each.binder, kind, event).map(Some)
                })?;
            if written.event.text == event.text {
                if !self.may_send(party, event) {
                    let message = format!(
                        "`{}` may not send `{}`, and so could never do this duty",
                        written.party.text, event.text
                    );
                    return self.fail(codes::WRONG_KIND.at(written.party.span, message));
                }
                let is_debtor = Term(Expr { of_enum: Some(EnumId::PARTY), ..Term::of(ExprKind::Sender).0 })
                    .equals(Term::variant(EnumId::PARTY, party));
                body.statements.push(Statement::only_if(
                    is_debtor.at(span),
                    vec![set(open, id.as_ref(), false.into(), span)],
                    span,
                ));
            }
            if written.after.as_ref().is_some_and(|after| after.text == event.text) {
                let deadline = self.expression_of(&written.deadline, &self.numeric(Measure::Date))?;
                self.frame.effects.now.get_or_insert(span);
                let day_after = Term(deadline).max(Term::of(ExprKind::Now)) + 1;
                let opening = vec![
                    set(lapses, id.as_ref(), day_after, span),
                    set(open, id.as_ref(), true.into(), span),
                ];
                body.statements.push(Statement::only_if(
                    (!Term::read(open, id.as_ref())).at(span),
                    opening,
                    span,
                ));
            }
        }
        Some(Body { locals: std::mem::take(&mut self.frame.locals), ..body })
    }

    fn may_send(&self, party: usize, event: &Name) -> bool {
        let declared = self
            .names
            .get(super::symbols::Space::Clauses, &event.text)
            .map(|symbol| &self.file.declarations[symbol.declaration].kind);
        let Some(DeclarationKind::Event { senders, .. }) = declared else { return false };
        senders.is_empty()
            || senders.iter().any(|sender| sender.text == self.contract.parties[party].heading.name)
    }

    fn id_of_duty(&mut self, binder: &Name, kind: KindId, event: &Name) -> Option<Term> {
        match self.frame.bindings.get(&*binder.text) {
            Some(Binding { local, meaning: Meaning::Value(Ty::Id(has)), .. }) if *has == kind => {
                Some(Term::local(*local))
            }
            _ => {
                let wanted = format!("{}: {}", binder.text, self.contract[kind].heading.name);
                let error = codes::UNKNOWN_NAME.at(
                    binder.span,
                    format!("`{}` needs a parameter `{wanted}`, to say which duty it is about", event.text),
                );
                self.fail(error.label(event.span, "declared here"))
            }
        }
    }

    /// Only an amendment's opening may set a duty's variables by itself.
    pub(super) fn refuse_duty_state(&mut self, place: PlaceId, span: Span) -> Option<()> {
        let is_of_a_duty = |open: usize| self.names.duty_states.binary_search(&PlaceId(open)).is_ok();
        if self.contract.is_opening_step(self.owner())
            || self.frame.traits.is_some_and(|traits| traits.is_stand_in)
            || !is_of_a_duty(place.0) && !is_of_a_duty(place.0.wrapping_sub(1))
        {
            return Some(());
        }
        let message = format!(
            "`{}` belongs to a duty, and changes only with that duty's events",
            self.contract[place].heading.name
        );
        self.fail(codes::WRONG_KIND.at(span, message))
    }
}
