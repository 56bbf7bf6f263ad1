//! A variable that holds an id. It is a register with at most one member.

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use super::symbols::{Space, Symbol};
use super::term::Term;
use super::ty::{Ty, Typed};
use crate::contract::{Domain, ExprKind, RegisterId, SiteKind, Span, Statement, StatementKind};
use crate::syntax::tree::{self, DeclarationKind, Name, PlaceKind, TypeKind};

impl<'a> Checker<'a> {
    /// The kind of id, if the declaration is `var NAME: KIND = none`.
    pub(super) fn holder_in(&self, declaration: &'a DeclarationKind<'a>) -> Option<&'a Name<'a>> {
        let DeclarationKind::Place { keys, owner: None, kind } = declaration else { return None };
        let PlaceKind::Variable { ty, first } = &**kind else { return None };
        let TypeKind::Named { exact: false, name, per: None, decimals: None, range: None } = &ty.kind else {
            return None;
        };
        (keys.is_empty() && first.name()?.text == "none" && self.names.id_kinds.contains(&*name.text))
            .then_some(name)
    }

    pub(super) fn holder(&mut self, index: usize, members: &Name) -> Option<()> {
        self.is_later(members.span);
        self.contract.registers[index].members = self.domain(members)?;
        Some(())
    }

    pub(super) fn is_holder(&self, name: Option<&Name>) -> bool {
        name.and_then(|name| self.names.get(Space::Values, &name.text))
            .is_some_and(|symbol| symbol.kind == Kind::Holder)
    }

    fn named_holder(&mut self, name: &Name) -> Option<(RegisterId, Domain)> {
        let symbol = self.find(name, &[Kind::Holder], Kind::Holder.description())?;
        self.ready(symbol, name)
            .map(|()| (RegisterId(symbol.index), self.contract.registers[symbol.index].members))
    }

    pub(super) fn held(&mut self, symbol: Symbol, name: &Name) -> Option<Typed> {
        self.ready(symbol, name)?;
        self.note_implicit_id(name.span)?;
        self.note_read(None, name.span);
        let (register, site) = (RegisterId(symbol.index), self.site(SiteKind::NoId, name.span));
        Some(Typed::new(
            ExprKind::Held { register, site },
            name.span,
            Ty::of(&self.contract[register].members.ty()),
        ))
    }

    /// `holder == other`, which is no fault while it holds none.
    pub(super) fn holds(
        &mut self,
        holder: &Name,
        other: &'a tree::Expr<'a>,
        negated: bool,
        span: Span,
    ) -> Option<Typed> {
        let (register, members) = self.named_holder(holder)?;
        let is_empty = |register| Term::of(ExprKind::CountRegister(register)).equals(0);
        let truth = if is_none(other) {
            self.note_read(None, span);
            is_empty(register)
        } else {
            self.note_read(Some(members), span);
            let value = self.expression_of(other, &members.ty())?;
            let other = if let ExprKind::Held { register, .. } = value.kind { Some(register) } else { None };
            let is_member = Term::of(ExprKind::Member { value: value.into(), register });
            other.map_or(is_member.clone(), |other| is_empty(other).choose(is_empty(register), is_member))
        };
        Some(Typed { expr: if negated { !truth } else { truth }.at(span), ty: Ty::Bool })
    }

    pub(super) fn hold(
        &mut self,
        holder: &tree::Place,
        value: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<StatementKind> {
        let (register, members) = self.without_key(holder).and_then(|()| self.named_holder(&holder.name))?;
        self.note_implicit_id(span)?;
        if is_none(value) {
            return Some(StatementKind::Clear(register));
        }
        let (value, local) = (self.expression_of(value, &members.ty())?, self.new_local("", span));
        let append = StatementKind::Append { value: Term::local(local).at(value.span), register };
        let steps = [StatementKind::Let { local, value }, StatementKind::Clear(register), append];
        Some(Statement::sequence(steps.map(|kind| Statement { kind, span }).into(), span).kind)
    }
}

fn is_none(written: &tree::Expr) -> bool {
    written.name().is_some_and(|name| name.text == "none")
}
