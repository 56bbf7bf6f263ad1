//! A `link`: one side's step runs the other side's event, and claims that it is accepted.

use super::arguments::by_label;
use super::draft::{Draft, Linked};
use super::expand::Expansion;
use super::passage::Passage;
use super::prune::{Outline, closure};
use super::scope::{Scope, Space};
use crate::contract::Span;
use crate::contract::origin::{MustReach, Traits};
use crate::diagnostic::codes;
use crate::syntax::mentions::{Mentions, Role};
use crate::syntax::tree::*;

/// One link, with the position of each end among the drafts.
struct Ends<'l, 'a> {
    line: &'a Declaration<'a>,
    link: &'a Link<'a>,
    own: &'l Scope<'a>,
    source: usize,
    target: usize,
}

impl<'a> Expansion<'a, '_> {
    pub fn link_events(&mut self, own: &Scope<'a>) -> Linked<()> {
        let (outline, mut all, mut reached) =
            (Outline::of(&self.drafts)?, Vec::new(), foldhash::HashSet::default());
        let timed = self.drafts.iter().zip(&outline.each).filter(|(_, sketch)| sketch.is_timed);
        let sides_with_timers = foldhash::HashSet::from_iter(
            timed.filter_map(|(draft, _)| Some(self.uses[draft.brought_by?].home)),
        );
        for line in own.declarations {
            let Some(Linking::Link(link)) = line.linking() else { continue };
            let [source, target] = [&link.source, &link.target].map(|name| {
                let side =
                    own.use_of(&name.text).filter(|side| matches!(side.linking(), Some(Linking::Side(_))));
                let found = side.zip(outline.position_of.get(&(Space::Steps, name.text.to_string())));
                found.ok_or_else(|| {
                    own.flaw(codes::BAD_LINK, name.span, format!("no side has a step `{}`", name.text))
                })
            });
            let ((side, source), (other, target)) = (source?, target?);
            if side.span == other.span {
                return Err(own.flaw(codes::BAD_LINK, line.span, "a link leads from one side to another"));
            }
            if !reached.insert((*source, other.span)) {
                let message = "one step brings about at most one event of each side, since that side judges its promises after each";
                return Err(own.flaw(codes::BAD_LINK, line.span, message));
            }
            // An event comes after the timed steps of its day, and those run in the order of the sides.
            if side.span < other.span
                && outline.each[*source].is_timed
                && sides_with_timers.contains(&other.span)
            {
                let (first, second) = (&other.name.text, &side.name.text);
                let message = format!(
                    "`{}` would come before the timed steps that `{first}` has on that day",
                    link.target.text
                );
                return Err(own
                    .flaw(codes::BAD_LINK, line.span, message)
                    .help(format!("write the `use` of `{first}` above that of `{second}`")));
            }
            all.push(Ends { line, link, own, source: *source, target: *target });
        }
        let sources = foldhash::HashSet::from_iter(all.iter().map(|ends| ends.source));
        let mut calls = Vec::new();
        for ends in &all {
            if sources.contains(&ends.target) {
                let message = "an event that a link brings about cannot bring about another";
                return Err(own.flaw(codes::BAD_LINK, ends.link.target.span, message));
            }
            calls.push(self.stand_in(ends, &outline)?);
        }
        for (Ends { link, source, target, .. }, call) in all.iter().zip(calls) {
            let end = self.drafts[*source].read(|step| match step.kind {
                DeclarationKind::Event { .. }
                | DeclarationKind::Join { .. }
                | DeclarationKind::Schedule { .. }
                | DeclarationKind::Duty(_) => Ok(step.span.end - 1),
                _ => Err(own.flaw(
                    codes::BAD_LINK,
                    link.source.span,
                    "expected an event, a join, a schedule or a duty",
                )),
            })?;
            self.drafts[*source].passage = self.drafts[*source].passage.spliced([(Span::at(end), call)]);
            if link.is_only {
                let event = &mut self.drafts[*target];
                let start = event.read(|event| Ok(event.body().map_or(0, |body| body.span.start + 1)))?;
                let refusal = " require false else \"only a link brings this event about\"".into();
                (event.passage, event.traits.must_reach) =
                    (event.passage.edited([(Span::at(start), refusal)]), MustReach::Nothing);
            }
        }
        Ok(())
    }

    /// Adds the action that does what the target would, with its own copy of all that it calls. Gives the call.
    fn stand_in(&mut self, ends: &Ends<'_, 'a>, outline: &Outline) -> Linked<Passage> {
        let &Ends { line, link, own, target, .. } = ends;
        let (name, event) = (&*line.name.text, self.drafts[target].clone());
        let (sender, call, head) = event.read(|declaration| {
            let DeclarationKind::Event { parameters, senders, body } = &declaration.kind else {
                return Err(own.flaw(codes::BAD_LINK, link.target.span, "a link brings about an event"));
            };
            let written =
                parameters.iter().map(|each| &event.passage.text[each.name.span.start..each.ty.span.end]);
            let head = format!("action {name}({}) ", Vec::from_iter(written).join(", "));
            Ok((
                sender_of(ends, senders)?,
                call_of(ends, parameters)?,
                (Span { start: 0, end: body.span.start }, head),
            ))
        })?;
        let duties = self.duties(ends, &sender, outline)?;
        let whole = event.passage.spliced([(Span::at(event.passage.text.len() - 1), duties)]).edited([head]);
        let traits = Traits { must_reach: MustReach::Itself, is_stand_in: true, ..event.traits };
        let stand_in = Draft { prose: line.prose.clone(), ..Draft::new(name, whole, traits) };

        let callees = |position: usize| {
            Vec::from_iter(outline.named_by(position).filter(|each| outline.each[*each].is_callable))
        };
        let is_called = closure(outline.each.len(), callees(target).into_iter(), callees);
        let copies = self.drafts.iter().zip(&is_called).filter(|(_, is_called)| **is_called);
        let copies = Vec::from_iter(copies.map(|(draft, _)| Draft {
            name: format!("{name}.{}", draft.name),
            prose: None,
            ..draft.clone()
        }));
        let is_copied = |key| outline.position_of.get(&key).is_some_and(|position| is_called[*position]);
        let brought_by = Some(self.note(own, line)?);
        for draft in [stand_in].into_iter().chain(copies) {
            let edits = draft.read(|declaration| {
                let mut edits = vec![(declaration.name.span, draft.name.clone())];
                for each in Mentions::in_declaration(declaration, &[]) {
                    match (each.role, Space::of_role(each.role)) {
                        (Role::Value, _) if each.name.text == "sender" => {
                            edits.push((each.name.span, sender.clone()))
                        }
                        (Role::Run | Role::Called, Some(space))
                            if is_copied((space, each.name.text.to_string())) =>
                        {
                            edits.push((each.name.span, format!("{name}.{}", each.name.text)))
                        }
                        _ => {}
                    }
                }
                for statement in declaration.body().iter().flat_map(|body| body.all_statements()) {
                    if let StatementKind::Require { condition, .. } = &statement.kind {
                        edits.push((Span { end: condition.span.start, ..statement.span }, "assume ".into()));
                        edits.push((Span { start: condition.span.end, ..statement.span }, String::new()));
                    }
                }
                Ok(edits)
            })?;
            self.add(Draft { passage: draft.passage.edited(edits), brought_by, ..draft }, own)?;
        }
        Ok(call)
    }

    /// The statements with which the target ends and opens duties.
    fn duties(
        &self,
        Ends { link, own, .. }: &Ends<'_, 'a>,
        sender: &str,
        outline: &Outline,
    ) -> Linked<Passage> {
        let (target, mut statements) = (&link.target.text, Passage::default());
        let awaited = || {
            own.flaw(
                codes::BAD_LINK,
                link.target.span,
                "a link cannot bring about an event that a join, or a duty of this file, waits for",
            )
        };
        let mut own_steps = own.declarations.iter().filter(|each| each.body().is_some());
        if own_steps.any(|each| {
            own.mentions_in(each).iter().any(|each| each.role == Role::Event && each.name.text == *target)
        }) {
            return Err(awaited());
        }
        let key = (Space::Steps, target.to_string());
        for (draft, _) in
            self.drafts.iter().zip(&outline.each).filter(|(_, sketch)| sketch.mentions.contains(&key))
        {
            draft.read(|declaration| {
                let DeclarationKind::Duty(duty) = &declaration.kind else { return Err(awaited()) };
                let words = |text: String| Passage::words(text, draft.passage.origin(declaration.span));
                let key =
                    duty.each.as_ref().map(|each| format!("[{}]", each.binder.text)).unwrap_or_default();
                let [open, lapses] = [&duty.open, &duty.lapses].map(|name| format!("{}{key}", name.text));
                if duty.event.text == *target && duty.party.text == sender {
                    statements.push(&words(format!("\n  set {open} = false\n")));
                }
                if duty.after.as_ref().is_some_and(|after| after.text == *target) {
                    statements.push(&words(format!("\n  if not {open} {{ set {lapses} = max(now, ")));
                    statements.push(&draft.passage.part(duty.deadline.span));
                    statements.push(&words(format!(") + 1 days set {open} = true }}\n")));
                }
                Ok(())
            })?;
        }
        Ok(statements)
    }
}

fn sender_of(Ends { link, own, .. }: &Ends, senders: &[Name]) -> Linked<String> {
    match (&link.sender, senders) {
        (None, [only]) => Ok(only.text.to_string()),
        (Some(named), _) if senders.iter().any(|each| each.text == named.text) => Ok(named.text.to_string()),
        _ => {
            let each = Vec::from_iter(senders.iter().map(|sender| format!("`by {}`", sender.text)));
            Err(own.flaw(
                codes::BAD_LINK,
                link.target.span,
                format!("say who sends it: {}", each.join(" or ")),
            ))
        }
    }
}

fn call_of<'a>(&Ends { line, link, own, .. }: &Ends<'_, 'a>, parameters: &[Parameter]) -> Linked<Passage> {
    let labels = Vec::from_iter(parameters.iter().map(|each| &*each.name.text));
    let given = by_label(own, &link.arguments, (&link.target.text, &labels))?;
    let words = |text: &str| Passage::words(text, own.source.origin(line.span));
    let copy = |value: &Expr| Passage::copy(own.source.text, own.source.origin(value.span));
    let mut call = words(&format!("do {}(", line.name.text));
    for Parameter { name, ty } in parameters {
        let flaw = |message: String| own.flaw(codes::BAD_LINK, link.target.span, message);
        if let TypeKind::List { .. } = ty.kind {
            return Err(flaw("a link cannot bring about an event that takes a list".into()));
        }
        let value = given
            .get(&*name.text)
            .ok_or_else(|| flaw(format!("`{}` needs `{}`", link.target.text, name.text)))?;
        call = call.then(&copy(value)).then(&words(", "));
    }
    Ok(match &link.condition {
        Some(condition) => {
            words("\n  if ").then(&copy(condition)).then(&words(" { ")).then(&call).then(&words(") }\n"))
        }
        None => words("\n  ").then(&call).then(&words(")\n")),
    })
}
