//! What two sides have in common: the days, units, parties, kinds of id and accounts.

use foldhash::{HashMap, HashSet};

use super::draft::{Draft, Linked};
use super::expand::Expansion;
use super::passage::Passage;
use super::prune::Outline;
use super::scope::{Meaning, Scope, Space};
use crate::contract::origin::{MustReach, Traits};
use crate::contract::{Span, Term};
use crate::diagnostic::codes;
use crate::show;
use crate::syntax::tree::*;

fn joints<'a>(own: &Scope<'a>) -> impl Iterator<Item = (&'a Declaration<'a>, &'a [Expr<'a>])> + use<'a> {
    own.declarations.iter().filter_map(|line| match line.linking()? {
        Linking::Same(members) => Some((line, &members[..])),
        _ => None,
    })
}

fn name_of<'a>(member: &'a Expr<'a>) -> &'a str {
    if let ExprKind::Place(place) = &member.kind { &place.name.text } else { "" }
}

impl<'a> Expansion<'a, '_> {
    /// Comes before the sides are written out.
    pub fn name_joints(&mut self, own: &Scope<'a>) -> Linked<()> {
        for (line, members) in joints(own) {
            let mut sides = HashSet::default();
            for member in members {
                let side = own
                    .use_of(name_of(member))
                    .filter(|side| matches!(side.linking(), Some(Linking::Side(_))));
                let is_new = self.joint_names.insert(name_of(member), &line.name.text).is_none()
                    || member.name().is_none();
                if !is_new || members.len() < 2 || !side.is_some_and(|side| sides.insert(side.span)) {
                    let message = "`same` lists one party, kind of id or account of each of two or more sides, and no other `same` lists it";
                    return Err(own.flaw(codes::BAD_LINK, member.span, message));
                }
            }
        }
        Ok(())
    }

    /// The days of all sides. Each side's events are refused outside its own.
    pub fn join_terms(&mut self, terms: &[Term], own: &Scope<'a>) -> Linked<()> {
        let (Some(any), Some(first)) = (terms.first(), terms.iter().map(|term| term.first).min()) else {
            return Ok(());
        };
        let last = terms.iter().try_fold(first, |last, term| Some(last.max(term.last?)));
        if let Some(term) =
            own.declarations.iter().find(|each| matches!(each.kind, DeclarationKind::Term { .. }))
        {
            return Err(own.flaw(
                codes::BAD_LINK,
                term.span,
                "a contract with sides has their days as its term",
            ));
        }
        for draft in self.drafts.iter_mut().filter(|draft| draft.is_of_a_side) {
            draft.traits.term.take_if(|term| (term.first, term.last) == (first, last));
            let edits = draft.read(|declaration| {
                let DeclarationKind::Event { body, .. } = &declaration.kind else { return Ok(None) };
                Ok(draft.traits.term.map(|term| {
                    let end =
                        term.last.map(|last| format!(" and now <= {}", show::date(last))).unwrap_or_default();
                    let guard = format!(
                        "\n  require now >= {}{end} else \"this day is outside its term\"\n",
                        show::date(term.first)
                    );
                    (Span::at(body.span.start + 1), guard)
                }))
            })?;
            draft.passage = draft.passage.edited(edits);
        }
        let text = format!("term {} .. {}", show::date(first), last.map(show::date).unwrap_or_default());
        self.add(Draft::new("", Passage::words(text, own.source.origin(any.span)), kept()), own)
    }

    /// Declares once what several sides declare under one name, and makes each joint account.
    pub fn join_names(&mut self, own: &Scope<'a>) -> Linked<()> {
        let outline = Outline::of(&self.drafts)?;
        let mut counts = HashMap::<(Space, String), (Option<String>, usize)>::default();
        for (key, (_, meaning)) in &own.names {
            if let Meaning::Declared(unit @ Declaration { kind: DeclarationKind::Unit { .. }, .. }) = meaning
            {
                counts.insert((key.0, key.1.into()), (terms_of(unit).flatten(), 1));
            }
        }
        let mut is_repeated = Vec::new();
        for draft in &self.drafts {
            is_repeated.push(draft.read(|declaration| {
                let Some((space, terms)) = Space::of(declaration).zip(terms_of(declaration)) else {
                    return Ok(false);
                };
                let (first, count) = counts.entry((space, draft.name.clone())).or_insert((terms.clone(), 0));
                if *first != terms && first.is_some() && terms.is_some() {
                    let message = format!(
                        "`{}` has other decimals, another pattern or another legal name elsewhere",
                        draft.name
                    );
                    return Err(draft.flaw(codes::BAD_LINK, declaration.span, message));
                }
                *count += 1;
                Ok(*count > 1 && draft.is_of_a_side)
            })?);
        }
        for (line, members) in joints(own) {
            let count = |space| counts.get(&(space, line.name.text.to_string())).map(|(_, count)| *count);
            if ![Space::Values, Space::Types].map(count).contains(&Some(members.len())) {
                self.joint_account(line, members, &outline, own)?;
            }
        }
        let mut is_repeated = is_repeated.into_iter();
        self.drafts.retain(|_| !is_repeated.next().unwrap_or(false));
        Ok(())
    }

    /// Each side keeps its own books, so that neither changes its meaning. The joint account is their sum.
    fn joint_account(
        &mut self,
        line: &Declaration,
        members: &[Expr],
        outline: &Outline,
        own: &Scope<'a>,
    ) -> Linked<()> {
        let origin = own.source.origin(line.span);
        let (mut sum, mut unit) = (Passage::default(), String::new());
        for member in members {
            let draft =
                outline.position_of.get(&(Space::Values, name_of(member).into())).map(|at| &self.drafts[*at]);
            let unit_of = |declaration: &Declaration| match &declaration.kind {
                DeclarationKind::Place { kind, .. } if let PlaceKind::Account { unit } = &**kind => {
                    Ok(Some(unit.text.to_string()))
                }
                _ => Ok(None),
            };
            let message = "expected parties, kinds of id or accounts of the sides, all of one sort";
            unit = draft
                .map_or(Ok(None), |draft| draft.read(unit_of))?
                .ok_or_else(|| own.flaw(codes::BAD_LINK, member.span, message))?;
            sum.push(&Passage::words(if sum.text.is_empty() { "" } else { " + " }, origin));
            sum.push(&Passage::copy(own.source.text, own.source.origin(member.span)));
        }
        let head = Passage::words(format!("fn {}() -> {unit} {{ return ", line.name.text), origin);
        let traits = Traits { is_joint_account: true, ..kept() };
        let draft = Draft::new(&*line.name.text, head.then(&sum).then(&Passage::words(" }", origin)), traits);
        let brought_by = Some(self.note(own, line)?);
        self.add(Draft { brought_by, prose: line.prose.clone(), ..draft }, own)
    }
}

fn kept() -> Traits {
    Traits { must_reach: MustReach::Itself, ..Traits::default() }
}

/// Of a declaration that sides may share: what they have to agree on, if it says anything.
fn terms_of(declaration: &Declaration) -> Option<Option<String>> {
    match &declaration.kind {
        DeclarationKind::Unit { decimals } => Some(Some(decimals.map_or("0", |digits| digits.text).into())),
        DeclarationKind::Id { pattern } => {
            Some(Some(format!("{:?}", pattern.as_ref().map(|(text, _)| text))))
        }
        DeclarationKind::Party { legal_name } => Some(legal_name.clone()),
        _ => None,
    }
}
