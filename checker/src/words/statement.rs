//! Compiles statements. Each evaluates its expressions, then makes its own check, and only then writes.

use proof_manifest_dsl::contract::{
    Argument, Block, Body, Check, Comparison, Entry, Expr, Field, LocalId, Measure, PlaceId, PlaceKind,
    SiteId, Statement, StatementKind, Type,
};
use proof_manifest_dsl::goal::Goal;

use super::builder::Word;
use super::compiler::{Bound, Compiler, Faults};
use super::program::{Indexed, Op, Register};
use super::slots::{Column, step_of};

/// An entry whose key has been evaluated.
type Target = (PlaceId, Register);

impl Compiler<'_> {
    pub fn in_frame<T>(
        &mut self,
        body: &Body,
        arguments: Vec<Bound>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut locals: Vec<_> = arguments.into_iter().map(Some).collect();
        locals.resize(body.locals.len(), None);
        let outer = std::mem::replace(&mut self.locals, locals);
        let result = inside(self);
        self.locals = outer;
        result
    }

    /// The body without its first `skipped` statements.
    pub fn body(&mut self, body: &Body, skipped: usize, arguments: Vec<Bound>) -> Option<()> {
        let copies = self.copy_for_old(body.ensures.iter().map(|check| &check.condition));
        self.in_frame(body, arguments, |compiler| {
            compiler.statements(&body.statements[skipped..])?;
            compiler.copies = copies;
            body.ensures.iter().try_for_each(|check| compiler.check(check))
        })
    }

    pub fn statements(&mut self, statements: &[Statement]) -> Option<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn block(&mut self, block: &Block) -> Option<()> {
        block.branch.into_iter().for_each(|branch| self.hit(Goal::BranchTaken(branch)));
        self.statements(&block.statements)
    }

    fn fault(&mut self, site: SiteId) {
        match self.faults {
            Faults::Of(step) => self
                .builder
                .emit(Op::Fault(self.wanted.position(Goal::NoFault(step, site)).map(|goal| goal as u32))),
            Faults::To(label) => self.builder.jump(label),
        }
    }

    pub fn fault_unless(&mut self, left: Register, comparison: Comparison, right: Register, site: SiteId) {
        let passed = self.builder.label();
        self.builder.jump_if(comparison, left, right, passed);
        self.fault(site);
        self.builder.place(passed);
    }

    pub fn check(&mut self, check: &Check) -> Option<()> {
        let passed = self.builder.label();
        self.jump_when(&check.condition, true, passed)?;
        self.fault(check.site);
        self.builder.place(passed);
        Some(())
    }

    pub fn check_range(&mut self, value: &Word, ty: &Type, site: Option<SiteId>) -> Option<()> {
        let (Some(site), Type::Number(numeric)) = (site, ty) else { return Some(()) };
        for (end, comparison) in [(&numeric.low, Comparison::AtLeast), (&numeric.high, Comparison::AtMost)] {
            let Some(end) = end else { continue };
            let end = self.builder.number(end)?;
            let (sides, _) = self.builder.aligned(&[value.clone(), end])?;
            self.fault_unless(sides[0], comparison, sides[1], site);
        }
        Some(())
    }

    fn not_negative(&mut self, amount: Register, site: SiteId) {
        if self.builder.constant_in(amount).is_none_or(|amount| amount < 0) {
            let zero = self.builder.constant(0);
            self.fault_unless(amount, Comparison::AtLeast, zero, site);
        }
    }

    fn steady_value(&mut self, expression: &Expr) -> Option<Word> {
        let word = self.value(expression)?;
        Some(Word { register: self.builder.steady(word.register), ..word })
    }

    pub fn arguments(&mut self, arguments: &[Argument], parameters: &[Field]) -> Option<Vec<Bound>> {
        let each = arguments.iter().zip(parameters).map(|(argument, parameter)| {
            if let Type::Record(_) = parameter.ty {
                let proof_manifest_dsl::contract::ExprKind::Local(record) = argument.value.kind else {
                    return None;
                };
                return self.locals[record.0].clone();
            }
            let value = self.steady_value(&argument.value)?;
            self.check_range(&value, &parameter.ty, argument.site)?;
            Some(Bound::Word(value))
        });
        each.collect()
    }

    pub fn bind(&mut self, local: LocalId, word: Word) {
        self.locals[local.0] = Some(Bound::Word(word));
    }

    fn target(&mut self, entry: &Entry) -> Option<Target> {
        let key = self.key(entry)?;
        Some((entry.place, self.builder.steady(key)))
    }

    /// An amount in the steps of the place that it goes into or out of.
    fn amount(&mut self, expression: &Expr, entry: &Entry) -> Option<Register> {
        let amount = self.steady_value(expression)?;
        self.builder.in_steps(&amount, &step_of(&self.contract[entry.place].ty))
    }

    fn post(&mut self, (place, index): Target, amount: Register, is_credit: bool) {
        if let Some(base) = self.slots.first(Column::Value(place)) {
            self.builder.emit(if is_credit { Op::Gain } else { Op::Lose }(Indexed { base, index }, amount));
        }
        if let Some(base) =
            self.slots.first(if is_credit { Column::Inflow(place) } else { Column::Outflow(place) })
        {
            self.builder.emit(Op::Gain(Indexed { base, index }, amount));
        }
    }

    /// A posting that nothing in its own statement balances.
    fn post_alone(&mut self, target: Target, amount: Register, is_credit: bool) {
        self.post(target, amount, is_credit);
        let place = &self.contract[target.0];
        if let (PlaceKind::Pool { .. } | PlaceKind::Account, Type::Number(numeric)) = (&place.kind, &place.ty)
            && let Measure::Unit(unit) = numeric.measure
            && let Some(minted) = self.minted[unit.0]
        {
            self.builder.emit(if is_credit { Op::Add } else { Op::Subtract }(minted, minted, amount));
        }
    }

    fn single_leg(&mut self, amount: &Expr, entry: &Entry, site: SiteId, is_credit: bool) -> Option<Word> {
        let (register, target) = (self.amount(amount, entry)?, self.target(entry)?);
        self.not_negative(register, site);
        self.post_alone(target, register, is_credit);
        Some(Word { register, scale: step_of(&self.contract[entry.place].ty) })
    }

    fn statement(&mut self, statement: &Statement) -> Option<()> {
        self.builder.has_room().then_some(())?;
        match &statement.kind {
            StatementKind::Require { condition, .. } => {
                let passed = self.builder.label();
                self.jump_when(condition, true, passed)?;
                self.builder.emit(Op::Refuse);
                self.builder.place(passed);
            }
            StatementKind::Assert(check) => self.check(check)?,
            StatementKind::Let { local, value } => {
                self.steady_value(value).map(|value| self.bind(*local, value))?
            }
            StatementKind::Set { variable, value, site } => {
                let (index, value, ty) =
                    (self.key(variable)?, self.value(value)?, &self.contract[variable.place].ty);
                self.check_range(&value, ty, *site)?;
                if let Some(base) = self.slots.first(Column::Value(variable.place)) {
                    let value = self.builder.in_steps(&value, &step_of(ty))?;
                    self.builder.emit(Op::Store(Indexed { base, index }, value));
                }
            }
            StatementKind::Append { value, register } => {
                let (index, one) = (self.value(value)?.register, self.builder.constant(1));
                self.builder.emit(Op::Store(
                    Indexed { base: self.slots.first(Column::Members(*register))?, index },
                    one,
                ));
            }
            StatementKind::Move { amount, from, to, site } => {
                let (amount, from, to) = (self.amount(amount, from)?, self.target(from)?, self.target(to)?);
                self.not_negative(amount, *site);
                self.post(from, amount, false);
                self.post(to, amount, true);
            }
            StatementKind::Debit { amount, from: entry, site }
            | StatementKind::Spend { amount, bucket: entry, site } => {
                self.single_leg(amount, entry, *site, false)?;
            }
            StatementKind::Credit { amount, to, site } => drop(self.single_leg(amount, to, *site, true)?),
            StatementKind::Take { local, amount, from, site } => {
                self.single_leg(amount, from, *site, false).map(|funds| self.bind(*local, funds))?;
            }
            StatementKind::Split { whole, at, part, rest, site } => {
                let (Word { register: whole, scale }, at) = (self.local(*whole)?, self.steady_value(at)?);
                let at = self.builder.in_steps(&at, &scale)?;
                let left = self.builder.compute(Op::Subtract, whole, at);
                self.not_negative(at, *site);
                self.not_negative(left, *site);
                self.bind(*part, Word { register: at, scale: scale.clone() });
                self.bind(*rest, Word { register: left, scale });
            }
            StatementKind::Give { funds, to } => {
                let (funds, to) = (self.local(*funds)?, self.target(to)?);
                self.post_alone(to, funds.register, true);
            }
            StatementKind::If { condition, then, otherwise } => {
                let (other, end) = (self.builder.label(), self.builder.label());
                self.jump_when(condition, false, other)?;
                self.block(then)?;
                self.builder.jump(end);
                self.builder.place(other);
                self.block(otherwise)?;
                self.builder.place(end);
            }
            StatementKind::Match { subject, arms } => {
                let (starts, end) = (self.dispatch(subject, arms)?, self.builder.label());
                for (start, arm) in starts.into_iter().zip(arms) {
                    self.builder.place(start);
                    self.block(&arm.body)?;
                    self.builder.jump(end);
                }
                self.builder.place(end);
            }
            StatementKind::Clear(_) => return None,
            StatementKind::For { carried, .. } if !carried.is_empty() => return None,
            StatementKind::For { binder, over, body, .. } => {
                self.for_each(*binder, *over, |compiler| compiler.statements(body))?
            }
            StatementKind::Do { action, arguments } => {
                let declared = &self.contract[*action];
                let arguments = self.arguments(arguments, &declared.parameters)?;
                self.hit(Goal::ActionTaken(*action));
                self.body(&declared.body, 0, arguments)?;
            }
        }
        Some(())
    }
}
