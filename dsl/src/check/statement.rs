//! Bodies, blocks and statements.

use super::analysis::DefinitionKind as Kind;
use super::call::has_range;
use super::checker::{Checker, each};
use super::ownership::Paths;
use super::scope::Meaning;
use super::ty::{Dimension, Ty};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::syntax::tree::{self, Name, Over, StatementKind as Written};

impl<'a> Checker<'a> {
    /// The body of an event, join, schedule or action.
    pub(super) fn body(&mut self, block: &'a tree::Block<'a>) -> Option<Body> {
        self.body_from(&block.statements)
    }

    pub(super) fn body_from(&mut self, written: &'a [tree::Statement<'a>]) -> Option<Body> {
        self.owning(|checker| {
            let others = written.iter().filter(|statement| !matches!(statement.kind, Written::Ensures(_)));
            let mut statements = each(others.map(|statement| checker.statement(statement)));
            statements.iter_mut().for_each(Vec::shrink_to_fit);
            let ensures = checker.ensures(written);
            Some(Body {
                statements: statements?,
                ensures: ensures?,
                locals: std::mem::take(&mut checker.frame.locals),
            })
        })
    }

    /// The `ensures` among a body's statements. They are judged at its end, and so see all its locals.
    pub(super) fn ensures(&mut self, statements: &'a [tree::Statement<'a>]) -> Option<Vec<Check>> {
        self.frame.allows_old = true;
        each(statements.iter().filter_map(|statement| match &statement.kind {
            Written::Ensures(condition) => Some(self.claim(SiteKind::Ensures, condition, statement.span)),
            _ => None,
        }))
    }

    fn claim(&mut self, kind: SiteKind, condition: &'a tree::Expr<'a>, span: Span) -> Option<Check> {
        Some(Check { condition: self.condition(condition)?, site: self.site(kind, span) })
    }

    pub(super) fn statements(&mut self, block: &'a tree::Block<'a>) -> Option<Vec<Statement>> {
        self.in_scope(|checker| {
            checker
                .owning(|checker| each(block.statements.iter().map(|statement| checker.statement(statement))))
        })
    }

    pub(super) fn branch(
        &mut self,
        kind: BranchKind,
        test: Span,
        block: &'a tree::Block<'a>,
    ) -> Option<Block> {
        let branch = (!block.statements.is_empty()).then(|| {
            self.contract.branches.push(Branch { kind, test, span: block.span, owner: self.owner() });
            BranchId(self.contract.branches.len() - 1)
        });
        Some(Block { branch, statements: self.statements(block)? })
    }

    pub(super) fn statement(&mut self, written: &'a tree::Statement<'a>) -> Option<Statement> {
        let span = written.span;
        let kind = self.nested(span, |checker| match &written.kind {
            Written::If { cases, otherwise } => checker.conditional(cases, otherwise.as_ref(), span),
            Written::Match { subject, arms } => checker.selection(subject, arms, span),
            Written::For { binder, over: Over::Named(name), share: None, body } => {
                checker.repetition(binder, name, body)
            }
            Written::For { binder, over: Over::Range(ends), share: None, body } => {
                checker.counting(binder, ends, body, span)
            }
            Written::For { binder, over, share: Some(share), body } => {
                checker.share(binder, over, share, body)
            }
            Written::Set { variable, value } if checker.is_holder(Some(&variable.name)) => {
                checker.hold(variable, value, span)
            }
            Written::Do { action, arguments } => checker.run_action(action, arguments, span),
            Written::Carry { .. } | Written::Keep(_) | Written::Drop(_) => checker.fail(
                codes::MISPLACED_STATEMENT
                    .at(span, "`carry`, `keep` and `drop` stand only at the start of an `opening`"),
            ),
            simple => {
                let kind = checker.simple_statement(simple, span);
                let choosers = std::mem::take(&mut checker.frame.choosers);
                checker.spread(Statement { kind: kind?, span }, choosers)
            }
        })?;
        Some(Statement { kind, span })
    }

    fn selection(
        &mut self,
        subject: &'a tree::Expr<'a>,
        arms: &'a [tree::Arm<'a, tree::Block<'a>>],
        span: Span,
    ) -> Option<StatementKind> {
        let (patterns, mut paths) = (self.patterns(subject, arms, span), Paths::default());
        let bodies = each(arms.iter().map(|arm| {
            self.path(&mut paths, |checker| checker.branch(BranchKind::Arm, arm.pattern, &arm.body))
        }));
        self.merge(paths, subject.span);
        let (subject, patterns) = patterns?;
        let arms = patterns.into_iter().zip(bodies?).map(|(variants, body)| Arm { variants, body }).collect();
        Some(StatementKind::Match { subject, arms })
    }

    fn repetition(
        &mut self,
        binder: &'a Name<'a>,
        name: &Name,
        body: &'a tree::Block<'a>,
    ) -> Option<StatementKind> {
        let (over, element) = self.finite_collection(name)?;
        let ((binder, body), effects) = self.apart(|checker| {
            checker.in_scope(|checker| {
                let binder = checker.bind(binder, Kind::Local, Meaning::Value(element));
                (binder, checker.in_loop(|checker| checker.statements(body)))
            })
        });
        self.repeat(effects, self.rounds_of(over));
        Some(StatementKind::For { binder, over, body: body?, carried: Vec::new() })
    }

    /// A loop over a range is its body, written out for each number.
    fn counting(
        &mut self,
        binder: &'a Name<'a>,
        ends: &'a [tree::Expr<'a>; 2],
        body: &'a tree::Block<'a>,
        span: Span,
    ) -> Option<StatementKind> {
        let numbers = self.range(ends)?;
        let ((local, body), effects) = self.apart(|checker| {
            checker.in_scope(|checker| {
                (checker.bind_counter(binder, &numbers), checker.in_loop(|checker| checker.statements(body)))
            })
        });
        self.write_out(effects, numbers.len(), span)?;
        let body = body?;
        let rounds = numbers.into_iter().flat_map(|number| {
            let kind = StatementKind::Let { local, value: Expr::literal(number, binder.span) };
            [Statement { kind, span: binder.span }].into_iter().chain(body.iter().cloned())
        });
        Some(Statement::sequence(rounds.collect(), span).kind)
    }

    pub(super) fn finite_collection(&mut self, name: &Name) -> Option<(Collection, Ty)> {
        let (over, element) = self.collection(name)?;
        if let Collection::Ids(_) = over {
            let error = codes::EVERY_ID.at(
                name.span,
                format!("there is no end to the ids of `{}`, so `for` cannot visit them", name.text),
            );
            return self.fail(error.help("let an event take one id, or a list of them, as its parameter"));
        }
        Some((over, element))
    }

    fn simple_statement(&mut self, written: &'a Written<'a>, span: Span) -> Option<StatementKind> {
        Some(match written {
            Written::Require { condition, message } => {
                if let Some(what) = self.without_require() {
                    let error = codes::MISPLACED_REQUIRE
                        .at(span, format!("{what} cannot be refused, so it cannot `require`"));
                    return self.fail(
                        error.help("use `if` to skip what should not happen, or `assert` to have it proven"),
                    );
                }
                self.frame.effects.require.get_or_insert(span);
                StatementKind::Require { condition: self.condition(condition)?, message: message.clone() }
            }
            Written::Assume(condition) => {
                self.within_a_clause(span)?;
                StatementKind::Assert(self.claim(SiteKind::Assert, condition, span)?)
            }
            Written::Assert(condition) => {
                StatementKind::Assert(self.claim(SiteKind::Assert, condition, span)?)
            }
            Written::Ensures(_) => {
                let error =
                    codes::MISPLACED_STATEMENT.at(span, "`ensures` stands at the top level of its body");
                return self.fail(error.help("use `assert` here, or move it out and write `… implies …`"));
            }
            Written::Let { name, value } => self.binding(name, value)?,
            Written::Set { variable, value } => {
                let variable = self.entry(variable, &[Kind::Variable], "a variable");
                let value = self.value_for(value, variable.as_ref());
                let variable = variable?;
                self.refuse_duty_state(variable.place, span)?;
                let site = has_range(&self.contract[variable.place].ty)
                    .then(|| self.site(SiteKind::VariableRange, span));
                StatementKind::Set { variable, value: value?, site }
            }
            Written::Append { value, register } => {
                let register = self.named_register(register)?;
                StatementKind::Append {
                    value: self.expression_of(value, &self.contract[register].members.ty())?,
                    register,
                }
            }
            Written::Return(_) => {
                return self.fail(
                    codes::MISPLACED_STATEMENT
                        .at(span, "`return` stands only as the last statement of a function"),
                );
            }
            movement => self.movement(movement, span)?,
        })
    }

    fn binding(&mut self, name: &'a Name<'a>, value: &'a tree::Expr<'a>) -> Option<StatementKind> {
        let value = self.expression(value);
        let meaning = value.as_ref().map_or(Meaning::Broken, Meaning::of);
        // Another name for a record is the same local, so that every record is a parameter or a list's element.
        if let Some(super::ty::Typed {
            expr: Expr { kind: ExprKind::Local(record), span, .. },
            ty: Ty::Record(_),
        }) = value
        {
            self.bind_to(record, name, Kind::Local, meaning);
            let value =
                Expr { kind: ExprKind::Literal(crate::value::Value::Bool(true)), span, of_enum: None };
            return Some(StatementKind::Let { local: self.new_local(&name.text, name.span), value });
        }
        let local = self.bind(name, Kind::Local, meaning);
        if let Some(value) = value
            .as_ref()
            .filter(|value| matches!(&value.ty, Ty::Number(number) if number.dimension == Dimension::Plain))
        {
            self.frame.bounds.insert(local, self.bounds(&value.expr));
        }
        Some(StatementKind::Let { local, value: value?.expr })
    }

    /// A value that goes into or out of the entry.
    fn value_for(&mut self, written: &'a tree::Expr<'a>, entry: Option<&Entry>) -> Option<Expr> {
        let value = self.expression(written)?;
        self.fit(value, &self.contract[entry?.place].ty.clone())
    }

    fn leg(
        &mut self,
        amount: &'a tree::Expr<'a>,
        entry: Option<Entry>,
        span: Span,
    ) -> Option<(Expr, Entry, SiteId)> {
        Some((self.value_for(amount, entry.as_ref())?, entry?, self.site(SiteKind::NegativeAmount, span)))
    }

    /// The entry, which has to hold what comes from `source`.
    fn destination(&mut self, written: &'a tree::Place<'a>, source: Option<(&Type, Span)>) -> Option<Entry> {
        let entry = self.value_entry(written)?;
        let ((moved, source), holds) = (source?, &self.contract[entry.place].ty);
        if moved != holds {
            let (moved, holds) = (self.type_name(&Ty::of(moved)), self.type_name(&Ty::of(holds)));
            let error = codes::TYPE_MISMATCH
                .at(written.name.span, format!("`{}` holds `{holds}`, not `{moved}`", written.name.text));
            return self.fail(
                error
                    .label(source, format!("this is `{moved}`"))
                    .help("an exchange is two moves, one in each unit"),
            );
        }
        Some(entry)
    }

    fn movement(&mut self, written: &'a Written<'a>, span: Span) -> Option<StatementKind> {
        Some(match written {
            Written::Move { amount, from, to } => {
                let source = self.value_entry(from);
                let ty = source.as_ref().map(|entry| self.contract[entry.place].ty.clone());
                let to = self.destination(to, ty.as_ref().map(|ty| (ty, from.name.span)));
                let (amount, from, site) = self.leg(amount, source, span)?;
                StatementKind::Move { amount, from, to: to?, site }
            }
            Written::Debit { amount, from } => {
                let from = self.value_entry(from);
                self.leg(amount, from, span).map(|(amount, from, site)| StatementKind::Debit {
                    amount,
                    from,
                    site,
                })?
            }
            Written::Credit { amount, to } => {
                let to = self.value_entry(to);
                self.leg(amount, to, span).map(|(amount, to, site)| StatementKind::Credit {
                    amount,
                    to,
                    site,
                })?
            }
            Written::Spend { amount, bucket } => {
                let bucket = self.entry(bucket, &[Kind::Bucket], "a bucket");
                let (amount, bucket, site) = self.leg(amount, bucket, span)?;
                self.spending(amount, bucket, site, span)?
            }
            Written::Take { name, amount, from } => {
                let from = self.value_entry(from);
                let leg = self.leg(amount, from, span);
                let local =
                    self.own(name, leg.as_ref().map(|(_, from, _)| self.contract[from.place].ty.clone()));
                leg.map(|(amount, from, site)| StatementKind::Take { local, amount, from, site })?
            }
            Written::Split { part, rest, whole, at } => {
                let (at, whole) = (self.expression(at), self.consume(whole));
                let ty = whole.as_ref().map(|(_, ty)| ty.clone());
                let (part, rest) = (self.own(part, ty.clone()), self.own(rest, ty));
                let (whole, ty) = whole?;
                StatementKind::Split {
                    whole,
                    at: self.fit(at?, &ty)?,
                    part,
                    rest,
                    site: self.site(SiteKind::Split, span),
                }
            }
            Written::Give { funds, to } => {
                let owned = self.consume(funds);
                let to = self.destination(to, owned.as_ref().map(|(_, ty)| (ty, funds.span)))?;
                StatementKind::Give { funds: owned?.0, to }
            }
            _ => return None,
        })
    }
}
