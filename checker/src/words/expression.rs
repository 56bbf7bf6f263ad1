//! Compiles expressions: conditions to jumps, and other values to registers.

use proof_manifest_dsl::contract::{
    Aggregate, Argument, Arm, Collection, Comparison, Entry, Expr, ExprKind, Fold, FunctionId, LocalId,
    RegisterId, Rounding,
};
use proof_manifest_dsl::value::{Number, Value};

use super::builder::{Label, Word, common_scale};
use super::compiler::{Bound, Compiler};
use super::program::{Indexed, Op, Register, opposite};
use super::slots::{Column, step_of};

/// What the expression itself reads.
pub fn column_of(expression: &Expr) -> Option<Column> {
    Some(match &expression.kind {
        ExprKind::Read(entry) => Column::Value(entry.place),
        ExprKind::Inflow(entry) => Column::Inflow(entry.place),
        ExprKind::Outflow(entry) => Column::Outflow(entry.place),
        ExprKind::Member { register, .. } | ExprKind::CountRegister(register) => Column::Members(*register),
        _ => return None,
    })
}

impl Compiler<'_> {
    pub fn local(&self, local: LocalId) -> Option<Word> {
        if let Some(Bound::Word(word)) = &self.locals[local.0] { Some(word.clone()) } else { None }
    }

    fn first_read(&self, column: Column) -> Option<Register> {
        if self.is_in_old { self.copies.get(&column).copied() } else { self.slots.first(column) }
    }

    pub fn load(&mut self, base: Register, index: Register) -> Register {
        match self.builder.constant_in(index) {
            Some(index) => base + index as Register,
            None => {
                self.builder.compute(|to, base, index| Op::Load(to, Indexed { base, index }), base, index)
            }
        }
    }

    pub fn key(&mut self, entry: &Entry) -> Option<Register> {
        match &entry.key {
            Some(key) => self.value(key).map(|key| key.register),
            None => Some(self.builder.constant(0)),
        }
    }

    pub fn count(&mut self, register: RegisterId) -> Option<Register> {
        let column = Column::Members(register);
        Some(self.builder.compute(Op::Sum, self.first_read(column)?, column.keys(self.contract)))
    }

    /// Jumps if the condition has this truth, and otherwise goes on.
    pub fn jump_when(&mut self, condition: &Expr, truth: bool, target: Label) -> Option<()> {
        // Each part with the truth at which it decides the whole, and the whole's truth then.
        let (parts, decided): (Vec<(&Expr, bool)>, bool) = match &condition.kind {
            ExprKind::Not(inner) => return self.jump_when(inner, !truth, target),
            ExprKind::And(parts) => (parts.iter().map(|part| (part, false)).collect(), false),
            ExprKind::Or(parts) => (parts.iter().map(|part| (part, true)).collect(), true),
            ExprKind::Implies(premise, conclusion) => (vec![(premise, false), (conclusion, true)], true),
            ExprKind::Compare(comparison, left, right) => {
                let sides = [self.value(left)?, self.value(right)?];
                let (sides, _) = self.builder.aligned(&sides)?;
                self.builder.jump_if(
                    if truth { *comparison } else { opposite(*comparison) },
                    sides[0],
                    sides[1],
                    target,
                );
                return Some(());
            }
            _ => {
                let flag = self.value(condition)?.register;
                self.builder.jump_if_constant(flag, Comparison::Equal, truth.into(), target);
                return Some(());
            }
        };
        let (after, ((last, last_decides), others)) = (self.builder.label(), parts.split_last()?);
        for (part, decides) in others {
            self.jump_when(part, *decides, if decided == truth { target } else { after })?;
        }
        self.jump_when(last, *last_decides == (decided == truth), target)?;
        self.builder.place(after);
        Some(())
    }

    pub fn value(&mut self, expression: &Expr) -> Option<Word> {
        use ExprKind::*;
        let whole = |register| Some(Word::whole(register));
        match &expression.kind {
            Literal(Value::Number(number)) => self.builder.number(number),
            Literal(Value::Bool(truth)) => whole(self.builder.constant((*truth).into())),
            Literal(Value::Variant(position)) => whole(self.builder.constant(*position as i64)),
            // A quotient that is not rounded at once has no scale.
            Literal(_) | Divide { site: Some(_), .. } => None,
            Local(local) => self.local(*local),
            Field(local, field) => match &self.locals[local.0] {
                Some(Bound::Record(fields)) => fields.get(*field).cloned(),
                _ => None,
            },
            CountList(list) => match self.locals[list.0] {
                Some(Bound::List { length, .. }) => whole(length),
                _ => None,
            },
            Read(entry) | Inflow(entry) | Outflow(entry) => {
                let (base, index) = (self.first_read(column_of(expression)?)?, self.key(entry)?);
                Some(Word {
                    register: self.load(base, index),
                    scale: step_of(&self.contract[entry.place].ty),
                })
            }
            Member { value, register } => {
                let (base, index) =
                    (self.first_read(Column::Members(*register))?, self.value(value)?.register);
                whole(self.load(base, index))
            }
            CountRegister(register) => whole(self.count(*register)?),
            Now => whole(self.slots.now?),
            Sender => whole(self.sender),
            Old(inner) => {
                let outer = std::mem::replace(&mut self.is_in_old, true);
                let value = self.value(inner);
                self.is_in_old = outer;
                value
            }
            Negate(inner) | Abs(inner) => {
                let (Word { register, scale }, zero) = (self.value(inner)?, self.builder.constant(0));
                let negated = self.builder.compute(Op::Subtract, zero, register);
                let is_abs = matches!(expression.kind, Abs(_));
                Some(Word {
                    register: if is_abs { self.builder.compute(Op::Max, register, negated) } else { negated },
                    scale,
                })
            }
            Add(terms) => self.values(terms).and_then(|terms| self.sum(&terms)),
            Min(terms) | Max(terms) => {
                let (terms, scale) = self.values(terms).and_then(|terms| self.builder.aligned(&terms))?;
                let op = if matches!(expression.kind, Min(_)) { Op::Min } else { Op::Max };
                Some(Word {
                    register: terms
                        .into_iter()
                        .reduce(|left, right| self.builder.compute(op, left, right))?,
                    scale,
                })
            }
            Multiply(left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                Some(Word {
                    register: self.builder.compute(Op::Multiply, left.register, right.register),
                    scale: left.scale * right.scale,
                })
            }
            Divide { dividend, divisor, site: None } => {
                let Literal(Value::Number(divisor)) = &divisor.kind else { return None };
                let (dividend, factor) =
                    (self.value(dividend)?, self.builder.number(&(Number::ONE / divisor))?);
                let register = self.builder.compute(Op::Multiply, dividend.register, factor.register);
                Some(Word { register, scale: dividend.scale * factor.scale })
            }
            Round { mode, value, step } => self.rounded(*mode, value, step),
            AddMonths(day, months) => {
                let day = self.value(day).and_then(|day| self.builder.in_steps(&day, &Number::ONE))?;
                let months =
                    self.value(months).and_then(|months| self.builder.in_steps(&months, &Number::ONE))?;
                whole(self.builder.compute(Op::AddMonths, day, months))
            }
            Compare(..) | Not(_) | And(_) | Or(_) | Implies(..) => {
                let (flag, end) = (self.builder.temporary(), self.builder.label());
                self.set_constant(flag, 0);
                self.jump_when(expression, false, end)?;
                self.set_constant(flag, 1);
                self.builder.place(end);
                whole(flag)
            }
            If { condition, then, otherwise } => {
                let starts = [self.builder.label(), self.builder.label()];
                self.jump_when(condition, false, starts[1])?;
                self.choice(starts.into_iter().zip([&**then, otherwise]))
            }
            Match { subject, arms } => {
                let starts = self.dispatch(subject, arms)?;
                self.choice(starts.into_iter().zip(arms.iter().map(|arm| &arm.body)))
            }
            // The interpreter takes over where there is one of these.
            MonthOf(_) | Expansion(_) | Held { .. } | Today(_) | Trial(_) | IsTimed => None,
            Aggregate(aggregate) if aggregate.fold == Fold::Max => None,
            Aggregate(aggregate) => self.aggregate(aggregate),
            Call { function, arguments } => self.call(*function, arguments),
        }
    }

    fn values(&mut self, expressions: &[Expr]) -> Option<Vec<Word>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn set_constant(&mut self, register: Register, value: i64) {
        let value = self.builder.constant(value);
        self.builder.emit(Op::Copy(register, value));
    }

    fn sum(&mut self, terms: &[Word]) -> Option<Word> {
        let (terms, scale) = self.builder.aligned(terms)?;
        let runs = terms.chunk_by(|left, right| left + 1 == *right);
        let runs: Vec<Register> = runs
            .map(|run| {
                if let [only] = run { *only } else { self.builder.compute(Op::Sum, run[0], run.len() as u32) }
            })
            .collect();
        let register = runs.into_iter().reduce(|left, right| self.builder.compute(Op::Add, left, right));
        Some(Word { register: register.unwrap_or_else(|| self.builder.constant(0)), scale })
    }

    fn rounded(&mut self, mode: Rounding, value: &Expr, step: &Number) -> Option<Word> {
        let (dividend, divisor) = match &value.kind {
            ExprKind::Divide { dividend, divisor, site: Some(site) } => {
                let (dividend, divisor, zero) =
                    (self.value(dividend)?, self.value(divisor)?, self.builder.constant(0));
                self.fault_unless(divisor.register, Comparison::NotEqual, zero, *site);
                (dividend, divisor)
            }
            _ => (self.value(value)?, Word::whole(self.builder.constant(1))),
        };
        let ratio = dividend.scale / divisor.scale / step;
        let above = self.builder.times(dividend.register, &ratio.numerator())?;
        let below = self.builder.times(divisor.register, &ratio.denominator().into())?;
        Some(Word {
            register: self.builder.compute(
                |to, above, below| Op::Round(mode, to, above, below),
                above,
                below,
            ),
            scale: step.clone(),
        })
    }

    /// Jumps to the label of the arm that the subject chooses.
    pub fn dispatch<T>(&mut self, subject: &Expr, arms: &[Arm<T>]) -> Option<Vec<Label>> {
        let subject = self.value(subject)?.register;
        let starts = arms.iter().map(|arm| {
            let start = self.builder.label();
            arm.variants.iter().for_each(|variant| {
                self.builder.jump_if_constant(subject, Comparison::Equal, *variant as i64, start)
            });
            start
        });
        Some(starts.collect())
    }

    /// The common scale is known only after every arm, so each jumps on to a tail that converts its value.
    fn choice<'e>(&mut self, arms: impl Iterator<Item = (Label, &'e Expr)>) -> Option<Word> {
        let mut tails = Vec::new();
        for (start, body) in arms {
            self.builder.place(start);
            let (value, tail) = (self.value(body)?, self.builder.label());
            self.builder.jump(tail);
            tails.push((tail, value));
        }
        let scale = common_scale(tails.iter().map(|(_, value)| value));
        let (register, end) = (self.builder.temporary(), self.builder.label());
        for (tail, value) in tails {
            self.builder.place(tail);
            let value = self.builder.in_steps(&value, &scale)?;
            self.builder.emit(Op::Copy(register, value));
            self.builder.jump(end);
        }
        self.builder.place(end);
        Some(Word { register, scale })
    }

    pub fn for_each(
        &mut self,
        binder: LocalId,
        over: Collection,
        mut each: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        match over {
            Collection::Ids(_) => None,
            Collection::Enum(id) => (0..self.contract[id].variants.len()).try_for_each(|variant| {
                let variant = self.builder.constant(variant as i64);
                self.bind(binder, Word::whole(variant));
                self.builder.has_room().then(|| each(self))?
            }),
            Collection::List(list) => {
                let Some(Bound::List { length, elements }) = self.locals[list.0].clone() else { return None };
                let end = self.builder.label();
                for (position, element) in (0..).zip(elements) {
                    self.builder.jump_if_constant(length, Comparison::AtMost, position, end);
                    self.locals[binder.0] = Some(Bound::Record(element));
                    self.builder.has_room().then(|| each(self))??;
                }
                self.builder.place(end);
                Some(())
            }
        }
    }

    fn aggregate(&mut self, aggregate: &Aggregate) -> Option<Word> {
        let count = match aggregate.over {
            Collection::Enum(id) => self.contract[id].variants.len(),
            Collection::List(list) => match &self.locals[list.0] {
                Some(Bound::List { elements, .. }) => elements.len(),
                _ => return None,
            },
            Collection::Ids(_) => return None,
        };
        // An element that is left out keeps the term that changes nothing.
        let neutral = i64::from(aggregate.fold == Fold::All);
        let first = self.builder.allocate(std::iter::repeat_n(0, count));
        (first..).take(count).for_each(|term| self.set_constant(term, neutral));
        let mut terms = Vec::new();
        self.for_each(aggregate.binder, aggregate.over, |compiler| {
            let (register, skipped) = (first + terms.len() as Register, compiler.builder.label());
            aggregate.filter.iter().try_for_each(|filter| compiler.jump_when(filter, false, skipped))?;
            let term = compiler.value(&aggregate.body)?;
            compiler.builder.emit(Op::Copy(register, term.register));
            compiler.builder.place(skipped);
            terms.push(Word { register, scale: term.scale });
            Some(())
        })?;
        if aggregate.fold == Fold::Sum {
            return self.sum(&terms);
        }
        let (op, neutral) =
            (if aggregate.fold == Fold::All { Op::Min } else { Op::Max }, self.builder.constant(neutral));
        Some(Word::whole(
            terms.iter().fold(neutral, |so_far, term| self.builder.compute(op, so_far, term.register)),
        ))
    }

    fn call(&mut self, function: FunctionId, arguments: &[Argument]) -> Option<Word> {
        let function = &self.contract[function];
        let arguments = self.arguments(arguments, &function.parameters)?;
        // A function changes nothing, so its own `old` reads what the call reads.
        let mut own = foldhash::HashMap::default();
        for check in &function.body.ensures {
            self.contract.visit_through_calls(&check.condition, &mut |read| {
                own.extend(column_of(read).and_then(|column| Some((column, self.first_read(column)?))));
            });
        }
        self.in_frame(&function.body, arguments, |compiler| {
            compiler.builder.has_room().then_some(())?;
            compiler.statements(&function.body.statements)?;
            let result = compiler.value(&function.returns)?;
            compiler.check_range(&result, &function.result_type, function.result_site)?;
            compiler.bind(function.result, result.clone());
            let outer = std::mem::replace(&mut compiler.copies, own);
            function.body.ensures.iter().try_for_each(|check| compiler.check(check))?;
            compiler.copies = outer;
            Some(result)
        })
    }
}
