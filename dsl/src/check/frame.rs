//! What is known inside one declaration: its locals, what it may do there, and what it does.

use super::analysis::{Definition, DefinitionKind};
use super::checker::Checker;
use super::scope::{Binding, Effects, Meaning};
use super::ty::Ty;
use crate::contract::{Exit, ExitKind, Local, LocalId, Owner, Site, SiteId, SiteKind, Span};
use crate::diagnostic::codes;
use crate::source_limits::{EXPANSION, NESTING};
use crate::syntax::too_deep;
use crate::syntax::tree::Name;

impl<'a> Checker<'a> {
    /// Checks one term, a level deeper.
    pub(super) fn nested<T>(&mut self, span: Span, inside: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.has_given_up {
            return None;
        }
        self.frame.written += 1;
        self.frame.effects.size = self.frame.effects.size.saturating_add(1);
        self.reach_depth(1, span)?;
        self.frame.depth += 1;
        let result = inside(self);
        self.frame.depth -= 1;
        result
    }

    pub(super) fn reach_depth(&mut self, below: usize, span: Span) -> Option<()> {
        let depth = self.frame.depth + below;
        self.frame.effects.depth = self.frame.effects.depth.max(depth);
        self.is_too_deep |= depth > NESTING;
        if depth > NESTING { self.fail(too_deep(span)) } else { Some(()) }
    }

    /// Runs a check, and also returns its own effects, which the caller may go on to absorb.
    pub(super) fn apart<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> (T, Effects) {
        let outer = std::mem::take(&mut self.frame.effects);
        let result = inside(self);
        (result, std::mem::replace(&mut self.frame.effects, outer))
    }

    /// Runs a check whose result never runs in a step, so that its sites, branches and exits do not count.
    pub(super) fn off_the_record<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let record = self.record();
        let result = inside(self);
        self.strike(record);
        result
    }

    pub(super) fn record(&self) -> [usize; 4] {
        [
            self.contract.sites.len(),
            self.contract.branches.len(),
            self.contract.exits.len(),
            self.sums_over_ids.len(),
        ]
    }

    /// Forgets what came after the [`Self::record`].
    pub(super) fn strike(&mut self, [sites, branches, exits, sums]: [usize; 4]) {
        self.contract.sites.truncate(sites);
        self.contract.branches.truncate(branches);
        self.contract.exits.truncate(exits);
        self.sums_over_ids.truncate(sums);
    }

    pub(super) fn expand(&mut self, terms: usize, span: Span) -> Option<()> {
        self.expansion = self.expansion.saturating_add(terms);
        if self.expansion <= EXPANSION || self.has_given_up {
            return Some(());
        }
        let limit = crate::show::count(EXPANSION);
        let message = format!(
            "with its calls and loops written out, the contract grows past the limit of {limit} terms"
        );
        self.has_given_up = true;
        self.fail(codes::LIMIT.at(span, message).help("call a function once, and name its result with `let`"))
    }

    pub(super) fn in_scope<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.scope.len();
        let result = inside(self);
        for name in self.frame.scope.drain(outer..) {
            self.frame.bindings.remove(name);
        }
        result
    }

    pub(super) fn new_local(&mut self, name: &str, span: Span) -> LocalId {
        self.frame.bounds.remove(&LocalId(self.frame.locals.len()));
        self.frame.locals.push(Local { name: name.into(), span, ty: None });
        LocalId(self.frame.locals.len() - 1)
    }

    pub(super) fn bind(&mut self, name: &'a Name<'a>, kind: DefinitionKind, meaning: Meaning) -> LocalId {
        let local = self.new_local(&name.text, name.span);
        self.bind_to(local, name, kind, meaning);
        local
    }

    pub(super) fn bind_to(
        &mut self,
        local: LocalId,
        name: &'a Name<'a>,
        kind: DefinitionKind,
        meaning: Meaning,
    ) {
        self.refuse_shadowing(name);
        self.frame.locals[local.0].ty = match &meaning {
            Meaning::Value(ty) | Meaning::Constant(_, ty) => self.type_to_show(ty),
            Meaning::Owned(owned) => Some(self.frame.ownership.ty(*owned).clone()),
            Meaning::Broken => None,
        };
        let type_name = match &meaning {
            Meaning::Value(ty) | Meaning::Constant(_, ty) => Some(self.type_name(ty)),
            Meaning::Owned(owned) => {
                Some(format!("owned {}", self.type_name(&Ty::of(self.frame.ownership.ty(*owned)))))
            }
            Meaning::Broken => None,
        };
        self.definitions.push(Definition {
            kind,
            name_span: name.span,
            declaration: self.frame.declaration,
            type_name,
        });
        if self.frame.bindings.insert(&name.text, Binding { local, span: name.span, meaning }).is_none() {
            self.frame.scope.push(&name.text);
        }
    }

    pub(super) fn note_local(&mut self, local: LocalId, span: Span) {
        self.frame.effects.absorb(Effects { local: Some((local, span)), ..Effects::default() });
    }

    /// The sites of a constant are dropped once it is computed, so whom they belong to does not matter.
    pub(super) fn owner(&self) -> Owner {
        self.frame.owner.unwrap_or(Owner::Function(crate::contract::FunctionId(0)))
    }

    pub(super) fn site(&mut self, kind: SiteKind, span: Span) -> SiteId {
        self.frame.effects.fault.get_or_insert(span);
        self.contract.sites.push(Site { kind, span, owner: self.owner() });
        SiteId(self.contract.sites.len() - 1)
    }

    /// An exit that the declaration being checked is to blame for.
    pub(super) fn exit_here(&mut self, kind: ExitKind, span: Span) {
        if let Some(owner) = self.frame.owner {
            let subject = self.contract.heading_of(owner).name.clone();
            self.contract.exits.push(Exit { kind, subject, span });
        }
    }

    /// What the declaration is, if it has no `sender`.
    pub(super) fn without_sender(&self) -> Option<&'static str> {
        match self.frame.owner {
            None if self.frame.is_example => Some("an expectation"),
            None => Some("a constant"),
            Some(Owner::Promise(_)) => Some("a promise"),
            Some(Owner::Schedule(_)) => Some("a schedule"),
            Some(owner) => self.contract.is_opening_step(owner).then_some("an opening"),
        }
    }

    /// What the declaration is, if it cannot be refused.
    pub(super) fn without_require(&self) -> Option<&'static str> {
        match self.frame.owner {
            Some(owner) if self.contract.is_opening_step(owner) => Some("an opening"),
            Some(Owner::Event(_) | Owner::Action(_)) => None,
            Some(Owner::Join(_)) => Some("a join"),
            Some(Owner::Schedule(_)) => Some("a schedule"),
            _ => Some("a function"),
        }
    }

    /// Only a step has the ids that it touches, so nothing else can reach one through a variable or a rolling bucket.
    pub(super) fn note_implicit_id(&mut self, span: Span) -> Option<()> {
        let what = match self.frame.owner {
            Some(Owner::Promise(_)) => "a promise",
            Some(owner) if self.contract.is_opening_step(owner) => "an opening",
            _ => {
                self.frame.effects.implicit_id.get_or_insert(span);
                return Some(());
            }
        };
        let message =
            format!("{what} cannot take or change the id in a variable, nor spend from a rolling bucket");
        self.fail(
            codes::NOT_AVAILABLE
                .at(span, message)
                .help("a promise can compare it: `all(x == holder implies … for x in Kind)`"),
        )
    }

    /// In a side, that side's term.
    pub(super) fn own_term(&self) -> Option<crate::contract::Term> {
        self.frame.traits.and_then(|traits| traits.term).or(self.contract.term)
    }

    pub(super) fn need_term(&mut self, what: &str, span: Span) -> Option<crate::contract::Term> {
        self.contract.term.filter(|_| !self.frame.traits.is_some_and(|traits| traits.lacks_a_term)).or_else(
            || {
                let error = codes::NEEDS_TERM
                    .at(span, format!("{what} needs a `term`: without one, a contract has no dates"));
                self.fail(error.help("declare one: `term 2027-01-01 .. 2029-12-31`"))
            },
        )
    }
}
