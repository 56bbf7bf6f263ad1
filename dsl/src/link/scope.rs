//! What each name of a source, a clause or a side is called in the whole contract.

use foldhash::{HashMap, HashSet};

use super::draft::{Flaw, Linked};
use super::files::Source;
use super::passage::Passage;
use crate::contract::{Span, Term};
use crate::diagnostic::{Code, codes};
use crate::syntax::mentions::{Mention, Mentions, Role};
use crate::syntax::token::BUILT_IN_TYPES;
use crate::syntax::tree::*;

/// A unit is sought through so many constants and other names of types.
const UNIT_SEARCH_DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Types,
    Steps,
    Values,
}

impl Space {
    pub fn of_role(role: Role) -> Option<Self> {
        match role {
            Role::Type | Role::Scale => Some(Self::Types),
            Role::Event | Role::Run => Some(Self::Steps),
            Role::Value | Role::Changed | Role::Called => Some(Self::Values),
            Role::Binder { .. } | Role::Local(_) => None,
        }
    }

    pub fn of(declaration: &Declaration) -> Option<Self> {
        use DeclarationKind::*;
        match declaration.kind {
            Term { .. } | Opening { .. } | Example(_) | Linking(_) => None,
            Unit { .. } | Id { .. } | Enum { .. } | Record { .. } | Alias(_) => Some(Self::Types),
            Promise { .. }
            | WayOut(_)
            | Action { .. }
            | Event { .. }
            | Join { .. }
            | Schedule { .. }
            | Duty(_) => Some(Self::Steps),
            _ => Some(Self::Values),
        }
    }
}

#[derive(Clone)]
pub enum Meaning<'a> {
    Declared(&'a Declaration<'a>),
    Variant,
    /// What a `same` declares.
    Joint,
    /// With the unit of an amount or a place, and whether the place is a pool.
    Given(&'a Takes<'a>, Option<String>, bool),
    /// The `use` leaves this parameter out.
    Missing(Flaw),
}

/// The side that a scope lies in.
#[derive(Clone)]
pub struct Within {
    pub term: Option<Term>,
    /// With commas between them.
    pub parties: std::rc::Rc<str>,
}

pub struct Scope<'a> {
    pub source: Source<'a>,
    pub declarations: &'a [Declaration<'a>],
    /// The name of its use, which is empty for the outermost scope.
    pub prefix: String,
    /// Its position among the contract's uses.
    pub usage: Option<usize>,
    pub side: Option<Within>,
    pub names: HashMap<(Space, &'a str), (String, Meaning<'a>)>,
    uses: HashMap<&'a str, &'a Declaration<'a>>,
}

/// Each way to cut a name at a dot, and then the whole.
fn heads(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices('.').map(|(dot, _)| name.split_at(dot)).chain([(name, "")])
}

impl<'a> Scope<'a> {
    pub fn new(source: Source<'a>, declarations: &'a [Declaration<'a>], prefix: String) -> Self {
        let (names, uses) = Default::default();
        Self { source, declarations, prefix, usage: None, side: None, names, uses }
    }

    pub fn flaw(&self, code: Code, span: Span, message: impl Into<String>) -> Flaw {
        Flaw { brought_by: self.usage, ..Flaw::at(code, self.source.origin(span), message) }
    }

    pub fn prefixed(&self, name: &str) -> String {
        if self.prefix.is_empty() { name.into() } else { format!("{}.{name}", self.prefix) }
    }

    /// `special` gives the names that do not follow the rule.
    pub fn declare_all(&mut self, special: impl Fn(&Self, &Declaration) -> Option<String>) -> Linked<()> {
        for declaration in self.declarations {
            let name = &declaration.name;
            if let Some(Linking::Use(_) | Linking::Side(_) | Linking::Link(_)) = declaration.linking()
                && self.uses.insert(&name.text, declaration).is_some()
            {
                return Err(self.repeated(name));
            }
        }
        for declaration in self.declarations {
            let name = &declaration.name;
            if let Some((head, _)) =
                heads(&name.text).find(|(head, rest)| !rest.is_empty() && self.uses.contains_key(head))
            {
                let message =
                    format!("a name that begins with `{head}.` belongs to what is used as `{head}`");
                return Err(self.flaw(codes::REPEATED_NAME, name.span, message));
            }
            let linked = special(self, declaration).unwrap_or_else(|| self.prefixed(&name.text));
            if let Some(space) = Space::of(declaration)
                && self.names.insert((space, &name.text), (linked, Meaning::Declared(declaration))).is_some()
            {
                return Err(self.repeated(name));
            }
        }
        for declaration in self.declarations {
            let (names, spaces, meaning) = match (&declaration.kind, declaration.linking()) {
                (DeclarationKind::Enum { variants }, _) => {
                    (&variants[..], &[Space::Values][..], Meaning::Variant)
                }
                (_, Some(Linking::Same(_))) => (
                    std::slice::from_ref(&declaration.name),
                    &[Space::Values, Space::Types][..],
                    Meaning::Joint,
                ),
                _ => continue,
            };
            for (name, space) in names.iter().flat_map(|name| spaces.iter().map(move |space| (name, *space)))
            {
                let linked = self.prefixed(&name.text);
                self.names.entry((space, &name.text)).or_insert((linked, meaning.clone()));
            }
        }
        Ok(())
    }

    pub fn repeated(&self, name: &Name) -> Flaw {
        self.flaw(codes::REPEATED_NAME, name.span, format!("`{}` is declared twice", name.text))
    }

    pub fn meaning(&self, space: Space, name: &'a str) -> Option<&(String, Meaning<'a>)> {
        self.names.get(&(space, name))
    }

    /// The `use` whose declaration this name is.
    pub fn use_of(&self, name: &str) -> Option<&'a Declaration<'a>> {
        heads(name).find_map(|(head, _)| self.uses.get(head).copied())
    }

    /// `None` if it is built in, or unknown.
    pub fn linked(&self, name: &'a str, role: Role) -> Option<String> {
        let space = Space::of_role(role)?;
        let is_callable = |meaning: &Meaning| {
            matches!(meaning, Meaning::Declared(Declaration { kind: DeclarationKind::Function { .. }, .. }))
        };
        match self.meaning(space, name) {
            Some((linked, meaning)) => {
                return (role != Role::Called || is_callable(meaning)).then(|| linked.clone());
            }
            None if self.use_of(name).is_some() => return Some(self.prefixed(name)),
            None => {}
        }
        heads(name).filter(|(_, rest)| space == Space::Values && !rest.is_empty()).find_map(|(head, rest)| {
            let of_an_enum = self
                .meaning(Space::Types, head)
                .map(|(linked, _)| format!("{linked}.{}", self.prefixed(&rest[1..])));
            let owner = self.meaning(Space::Steps, head).or_else(|| self.meaning(Space::Values, head));
            of_an_enum.or(owner.map(|(linked, _)| format!("{linked}{rest}")))
        })
    }

    pub fn mentions_in(&self, declaration: &'a Declaration<'a>) -> Vec<Mention<'a>> {
        let opener = match &declaration.kind {
            DeclarationKind::Duty(duty) => {
                duty.after.as_ref().and_then(|after| self.meaning(Space::Steps, &after.text))
            }
            _ => None,
        };
        let seen = if let Some((_, Meaning::Declared(event))) = opener { event.parameters() } else { &[] };
        Mentions::in_declaration(declaration, seen)
    }

    /// What a use brings in changes only by its own code, or its guarantees would say nothing.
    pub fn refuse_trespass(&self, mentions: &[Mention<'a>]) -> Linked<()> {
        for Mention { name, role } in mentions {
            let is_own = Space::of_role(*role).is_none_or(|space| self.meaning(space, &name.text).is_some());
            let Some(owner) = self.use_of(&name.text).filter(|_| !is_own) else { continue };
            let is_of_a_clause = matches!(owner.linking(), Some(Linking::Use(_)));
            if *role == Role::Changed || *role == Role::Run && !is_of_a_clause {
                let message = format!(
                    "`{}` belongs to `{}`, and only its own code may use it so",
                    name.text, owner.name.text
                );
                return Err(self.flaw(codes::BAD_USE, name.span, message));
            }
        }
        Ok(())
    }

    /// The text of `span` in the names of the whole contract, and a parameter that it lacks, if any.
    pub fn written_out(
        &self,
        span: Span,
        mentions: &[Mention<'a>],
        mut edits: Vec<(Span, String)>,
        outermost: &Self,
    ) -> Linked<(Passage, Option<Flaw>)> {
        let mut lack = None;
        let is_inner = !std::ptr::eq(self, outermost);
        for &Mention { name, role } in mentions {
            let Some(space) = Space::of_role(role) else { continue };
            if let Some((_, Meaning::Missing(flaw))) =
                self.meaning(space, &name.text).filter(|_| role != Role::Called)
            {
                lack = Some(flaw.clone());
            } else if let Some(linked) = self.linked(&name.text, role) {
                edits.push((name.span, linked));
            } else if is_inner
                && (outermost.linked(&name.text, role).is_some()
                    || name.text.split('.').next() == Some("Party"))
            {
                let message = format!("`{}` would mean something of the contract that uses this", name.text);
                let help = "a clause or a side sees only its own names and parameters, and what is built in";
                return Err(self.flaw(codes::BAD_USE, name.span, message).help(help));
            } else if is_inner && space == Space::Types && !BUILT_IN_TYPES.contains(&&*name.text) {
                return Err(self.flaw(
                    codes::UNKNOWN_NAME,
                    name.span,
                    format!("no type or unit is declared as `{}` here", name.text),
                ));
            }
        }
        let brought = HashSet::from_iter(
            edits.iter().map(|(_, linked)| linked.split('[').next().unwrap_or(linked).to_owned()),
        );
        for &Mention { name, role } in mentions.iter().filter(|_| is_inner) {
            let local = match role {
                Role::Binder { .. } => &name.text[..],
                Role::Local(length) => &name.text[..length],
                _ => continue,
            };
            if self.meaning(Space::Values, local).is_some() || self.uses.contains_key(local) {
                return Err(self.flaw(
                    codes::SHADOWING,
                    name.span,
                    format!("`{local}` is declared already, and nothing may hide another name"),
                ));
            }
            let is_fixed =
                |each: &Mention| each.role == Role::Binder { is_fixed: true } && each.name.text == local;
            let would_hide = brought.contains(local);
            if !would_hide && outermost.linked(local, Role::Value).is_none() {
                continue;
            } else if !mentions.iter().any(is_fixed) {
                edits.push((name.span, self.prefixed(&name.text)));
            } else if would_hide {
                let message = format!("this parameter would hide `{local}` of the contract that uses it");
                return Err(self.flaw(codes::SHADOWING, name.span, message).help("rename one of them"));
            }
        }
        let local = |at: Span| Span { start: at.start - span.start, end: at.end - span.start };
        let edits = edits.into_iter().filter(|(at, new)| self.source.text[at.start..at.end] != *new);
        let passage = Passage::copy(self.source.text, self.source.origin(span));
        Ok((passage.edited(edits.map(|(at, new)| (local(at), new))), lack))
    }

    /// The unit that an amount or a place is in, as far as the text shows it.
    pub fn unit_of(&self, value: &'a Expr<'a>) -> Option<String> {
        self.unit_among(&Mentions::in_expression(value), UNIT_SEARCH_DEPTH)
    }

    pub fn unit_named(&self, name: &'a Name<'a>) -> Option<String> {
        self.unit_among(&[Mention { name, role: Role::Type }], UNIT_SEARCH_DEPTH)
    }

    fn unit_among(&self, mentions: &[Mention<'a>], depth: usize) -> Option<String> {
        mentions.iter().take(8).find_map(|mention| {
            let (linked, meaning) = self.meaning(Space::of_role(mention.role)?, &mention.name.text)?;
            match meaning {
                Meaning::Given(Takes::Unit, ..)
                | Meaning::Declared(Declaration { kind: DeclarationKind::Unit { .. }, .. }) => {
                    Some(linked.clone())
                }
                Meaning::Given(_, unit, _) => unit.clone(),
                Meaning::Declared(declaration) => {
                    self.unit_among(&self.mentions_in(declaration), depth.checked_sub(1)?)
                }
                _ => None,
            }
        })
    }
}
