//! What statements do, one by one as in the interpreter's `execute`.

use proof_manifest_kernel::Polynomial;

use crate::model::builder::Builder;
use crate::model::formula::Formula;
use crate::model::fraction::Fraction;
use crate::model::symbol::Symbol;
use crate::model::variable::Column;
use proof_manifest_dsl::contract::{
    Block, Body, Check, Collection, Entry, Expr, LocalId, PlaceId, SiteId, Statement, StatementKind,
};
use proof_manifest_dsl::goal::Goal;

impl<'c> Builder<'c> {
    /// Runs `inside` with the body's own locals, of which `arguments` are the first, and its own `old`.
    pub(crate) fn in_frame<T>(
        &mut self,
        mut arguments: Vec<Symbol>,
        body: &Body,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        arguments.resize(body.locals.len(), Symbol::UNBOUND);
        let locals = std::mem::replace(&mut self.run.locals, arguments);
        let began = if body.ensures.is_empty() { Default::default() } else { self.run.values.clone() };
        self.spend(began.len() + body.locals.len());
        let old = std::mem::replace(&mut self.run.old, began);
        let result = inside(self);
        (self.run.locals, self.run.old) = (locals, old);
        result
    }

    pub(crate) fn bind(&mut self, local: LocalId, value: Symbol) {
        self.run.locals.resize(self.run.locals.len().max(local.0 + 1), Symbol::UNBOUND);
        self.run.locals[local.0] = value;
    }

    pub(crate) fn body(&mut self, body: &'c Body, arguments: Vec<Symbol>) {
        self.in_frame(arguments, body, |builder| {
            builder.statements(&body.statements);
            builder.ensures(body);
        });
    }

    pub(crate) fn ensures(&mut self, body: &'c Body) {
        body.ensures.iter().for_each(|check| self.claim(check));
    }

    fn claim(&mut self, check: &'c Check) {
        let holds = self.truth(&check.condition);
        self.check(check.site, holds);
    }

    pub(crate) fn statements(&mut self, statements: &'c [Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    /// At most one of the conditions holds, and a block changes nothing where its own does not. So each can
    /// start from the same values, and their changes be added up.
    fn branches(&mut self, blocks: Vec<(Formula, &'c Block)>) {
        let (before, mut gains) = (self.run.values.clone(), Vec::new());
        for (condition, block) in blocks.into_iter().filter(|(condition, _)| *condition != Formula::FALSE) {
            self.under(condition, |builder| {
                block.branch.into_iter().for_each(|branch| builder.reach(Goal::BranchTaken(branch)));
                builder.statements(&block.statements);
            });
            self.spend(before.len() / 4);
            for (variable, value) in std::mem::replace(&mut self.run.values, before.clone()) {
                if before.get(&variable) != Some(&value) {
                    gains.push((variable, &value - &self.current(variable)));
                }
            }
        }
        gains.iter().for_each(|(variable, gain)| self.add_to(*variable, gain));
    }

    fn statement(&mut self, statement: &'c Statement) {
        self.at = statement.span;
        if !self.spend(1) {
            return;
        }
        match &statement.kind {
            StatementKind::Require { condition, .. } => {
                let holds = self.truth(condition);
                self.go_on_if(holds);
            }
            StatementKind::Assert(check) => self.claim(check),
            StatementKind::Let { local, value } => {
                let value = self.evaluate(value);
                self.run.locals[local.0] = self.shareable(value);
            }
            StatementKind::Set { variable, value, site } => {
                let (cells, value) = (self.cells_of(variable), self.evaluate(value));
                let ty = &self.contract[variable.place].ty;
                self.check_range(&value, ty, *site);
                let term = self.term_of(&value, ty);
                self.set(Column::Value(variable.place), &cells, &term);
            }
            StatementKind::Append { value, register } => {
                let value = self.evaluate(value);
                let cells = self.member_cells(*register, value);
                self.set(Column::Member(*register), &cells, &Polynomial::number(1));
            }
            StatementKind::Clear(_) => self.ill_typed(()),
            StatementKind::Move { amount, from, to, site } => {
                let (amount, source, target) = (self.number(amount), self.cells_of(from), self.cells_of(to));
                self.not_negative(&amount, *site);
                let amount = self.steps_in(amount, from.place);
                self.post(from.place, &source, &amount, false);
                self.post(to.place, &target, &amount, true);
            }
            StatementKind::Debit { amount, from: entry, site }
            | StatementKind::Spend { amount, bucket: entry, site } => {
                self.single_leg(amount, entry, *site, false);
            }
            StatementKind::Credit { amount, to, site } => {
                self.single_leg(amount, to, *site, true);
            }
            StatementKind::Take { local, amount, from, site } => {
                self.run.locals[local.0] = Symbol::Number(self.single_leg(amount, from, *site, false));
            }
            StatementKind::Split { whole, at, part, rest, site } => {
                let (at, whole) = (self.number(at), self.number_in(self.run.locals[whole.0].clone()));
                let left = self.terms.sum(&[whole, at.negated()]);
                self.not_negative(&at, *site);
                self.not_negative(&left, *site);
                self.run.locals[part.0] = Symbol::Number(at);
                self.run.locals[rest.0] = Symbol::Number(left);
            }
            StatementKind::Give { funds, to } => {
                let (amount, cells) = (self.number_in(self.run.locals[funds.0].clone()), self.cells_of(to));
                let amount = self.steps_in(amount, to.place);
                self.post(to.place, &cells, &amount, true);
            }
            StatementKind::If { condition, then, otherwise } => {
                let condition = self.truth(condition);
                self.branches(vec![(condition.clone(), then), (condition.negated(), otherwise)]);
            }
            StatementKind::Match { subject, arms } => {
                let subject = self.variant(subject);
                self.branches(
                    arms.iter()
                        .map(|arm| (self.terms.is_among(&subject, &arm.variants), &arm.body))
                        .collect(),
                );
            }
            StatementKind::For { binder, over, body, .. } => {
                let elements = match *over {
                    Collection::Enum(id) => self.variants_of(id),
                    Collection::List(list) => match self.run.locals[list.0] {
                        Symbol::List(list) => return self.loop_over(list, *binder, body, statement.span),
                        _ => self.ill_typed(Vec::new()),
                    },
                    Collection::Ids(_) => self.ill_typed(Vec::new()),
                };
                for (exists, element) in elements {
                    self.run.locals[binder.0] = element;
                    self.under(exists, |builder| builder.statements(body));
                }
            }
            StatementKind::Do { action, arguments } => {
                let declared = &self.contract[*action];
                let arguments = self.arguments(arguments, &declared.parameters);
                self.reach(Goal::ActionTaken(*action));
                self.body(&declared.body, arguments);
            }
        }
    }

    fn single_leg(&mut self, amount: &'c Expr, entry: &'c Entry, site: SiteId, is_credit: bool) -> Fraction {
        let (amount, cells) = (self.number(amount), self.cells_of(entry));
        self.not_negative(&amount, site);
        let steps = self.steps_in(amount.clone(), entry.place);
        self.post(entry.place, &cells, &steps, is_credit);
        amount
    }

    fn not_negative(&mut self, amount: &Fraction, site: SiteId) {
        self.check(site, self.terms.non_negative(amount.numerator.clone()));
    }

    fn steps_in(&mut self, amount: Fraction, place: PlaceId) -> Polynomial {
        self.term_of(&Symbol::Number(amount), &self.contract[place].ty)
    }
}
