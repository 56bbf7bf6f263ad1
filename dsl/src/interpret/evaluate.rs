//! The value of an expression.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest};

use super::books::Books;
use super::index::Index;
use super::outcome::{Halt, MOST_BITS, Reading};
use crate::contract::trace::Call;
use crate::contract::{
    Aggregate, Argument, Arm, Collection, Comparison, Contract, Entry, EventId, Expansion, Expr, ExprKind,
    Field, Fold, FunctionId, LocalId, Rounding, SiteId, Span, Statement, Trial, Type,
};
use crate::goal::{Goal, Step};
use crate::value::{Number, Value};
use crate::{calendar, show};

/// Why a step cannot go on.
pub(super) enum Stop<'c> {
    Refused(&'c Statement),
    Fault(SiteId),
    Halt(Halt),
}

pub(super) type Evaluated<'c, T> = Result<T, Stop<'c>>;

const ILL_TYPED: Stop = Stop::Halt(Halt::IllTyped);

/// One step in progress.
pub(super) struct Evaluation<'m, 'c> {
    pub contract: &'c Contract,
    pub index: &'m Index<'c>,
    pub books: &'m mut Books,
    /// The locals of every body that is running; those of the innermost start at `frame`.
    pub locals: Vec<Value>,
    pub frame: usize,
    pub sender: usize,
    /// The journal's length when the innermost body began.
    pub began: usize,
    pub work_left: u64,
    /// The event, join or schedule whose body is running.
    pub step: Option<Step>,
    pub is_timed: bool,
    /// The reachability goals met so far, which count only if the step takes effect.
    pub reached: Vec<Goal>,
    /// The outermost call of a function or action that a fault came out of.
    pub faulty_call: Option<Span>,
    /// The first trial that came out false, and the `require` or the site that stopped it.
    pub failed_trial: Option<(EventId, Option<Span>)>,
    /// What the statement that stopped the step had read, if the observer asks for that.
    pub readings: Option<Vec<Reading<'c>>>,
}

impl<'c> Evaluation<'_, 'c> {
    pub fn spend(&mut self, work: usize) -> Evaluated<'c, ()> {
        self.work_left = self.work_left.checked_sub(work as u64).ok_or(Stop::Halt(Halt::StepWork))?;
        Ok(())
    }

    pub fn local(&mut self, local: LocalId) -> &mut Value {
        &mut self.locals[self.frame + local.0]
    }

    /// Runs `inside` with `count` locals of its own, of which `arguments` are the first.
    pub fn in_frame<T>(
        &mut self,
        arguments: impl IntoIterator<Item = Value>,
        count: usize,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = (self.frame, self.began);
        (self.frame, self.began) = (self.locals.len(), self.books.journal.len());
        self.locals.extend(arguments);
        self.locals.resize(self.frame + count, Value::Bool(false));
        let result = inside(self);
        self.locals.truncate(self.frame);
        (self.frame, self.began) = outer;
        result
    }

    pub fn truth(&mut self, expression: &'c Expr) -> Evaluated<'c, bool> {
        match self.value(expression)? {
            Value::Bool(truth) => Ok(truth),
            _ => Err(ILL_TYPED),
        }
    }

    pub fn number(&mut self, expression: &'c Expr) -> Evaluated<'c, Number> {
        number_in(self.value(expression)?)
    }

    pub fn key(&mut self, entry: &'c Entry) -> Evaluated<'c, Option<Value>> {
        entry.key.as_deref().map(|key| self.value(key)).transpose()
    }

    pub fn arm<T>(&mut self, subject: &'c Expr, arms: &'c [Arm<T>]) -> Evaluated<'c, &'c T> {
        let Value::Variant(variant) = self.value(subject)? else { return Err(ILL_TYPED) };
        arms.iter().find(|arm| arm.variants.contains(&variant)).map(|arm| &arm.body).ok_or(ILL_TYPED)
    }

    pub fn value(&mut self, expression: &'c Expr) -> Evaluated<'c, Value> {
        self.spend(1)?;
        Ok(match &expression.kind {
            ExprKind::Literal(value) => value.clone(),
            ExprKind::Local(local) => self.local(*local).clone(),
            ExprKind::Field(local, field) => match self.local(*local) {
                Value::Record(fields) => fields.get(*field).ok_or(ILL_TYPED)?.clone(),
                _ => return Err(ILL_TYPED),
            },
            ExprKind::Read(entry) => {
                let key = self.key(entry)?;
                self.books.state.get(entry.place, key.as_ref()).clone()
            }
            ExprKind::Inflow(entry) => {
                let key = self.key(entry)?;
                Value::Number(self.books.state.inflow(entry.place, key.as_ref()).clone())
            }
            ExprKind::Outflow(entry) => {
                let key = self.key(entry)?;
                Value::Number(self.books.state.outflow(entry.place, key.as_ref()).clone())
            }
            ExprKind::Now => Value::Number(self.books.state.now().ok_or(ILL_TYPED)?.into()),
            ExprKind::Sender => Value::Variant(self.sender),
            ExprKind::Old(inner) => {
                self.spend(self.books.journal.len() - self.began)?;
                let changes = self.books.wind_back(self.began);
                let value = self.value(inner);
                self.books.wind_forward(changes);
                value?
            }
            ExprKind::Negate(inner) => Value::Number(-self.number(inner)?),
            ExprKind::Add(terms) => Value::Number(self.combine(terms, |sum, term| sum + term)?),
            ExprKind::Min(terms) => Value::Number(self.combine(terms, Ord::min)?),
            ExprKind::Max(terms) => Value::Number(self.combine(terms, Ord::max)?),
            ExprKind::Multiply(left, right) => {
                let product = self.number(left)? * self.number(right)?;
                Value::Number(self.within_limit(product)?)
            }
            ExprKind::Divide { dividend, divisor, site } => {
                let (dividend, divisor) = (self.number(dividend)?, self.number(divisor)?);
                if divisor.is_zero() {
                    return Err(site.map_or(ILL_TYPED, Stop::Fault));
                }
                Value::Number(self.within_limit(dividend / divisor)?)
            }
            ExprKind::Abs(inner) => Value::Number(self.number(inner)?.abs()),
            ExprKind::Round { mode, value, step } => Value::Number(round(*mode, &self.number(value)?, step)),
            ExprKind::AddMonths(day, months) => {
                let (day, months) = (self.number(day)?.floor(), self.number(months)?.floor());
                Value::Number(self.within_limit(calendar::add_months(&day, &months).into())?)
            }
            ExprKind::MonthOf(day) => Value::Number(calendar::month_of(&self.number(day)?.floor()).into()),
            ExprKind::Compare(comparison, left, right) => {
                let order = self.value(left)?.cmp(&self.value(right)?);
                Value::Bool(match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::NotEqual => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                })
            }
            ExprKind::Not(inner) => Value::Bool(!self.truth(inner)?),
            ExprKind::And(parts) => Value::Bool(!self.some_part_is(false, parts)?),
            ExprKind::Or(parts) => Value::Bool(self.some_part_is(true, parts)?),
            ExprKind::Implies(premise, conclusion) => {
                Value::Bool(!self.truth(premise)? || self.truth(conclusion)?)
            }
            ExprKind::If { condition, then, otherwise } => {
                let chosen = if self.truth(condition)? { then } else { otherwise };
                self.value(chosen)?
            }
            ExprKind::Match { subject, arms } => {
                let chosen = self.arm(subject, arms)?;
                self.value(chosen)?
            }
            ExprKind::Member { value, register } => {
                let value = self.value(value)?;
                Value::Bool(self.books.state.contains(*register, &value))
            }
            ExprKind::CountRegister(register) => Value::Number(self.books.count(*register).into()),
            ExprKind::CountList(list) => match self.local(*list) {
                Value::List(items) => Value::Number(items.len().into()),
                _ => return Err(ILL_TYPED),
            },
            ExprKind::Aggregate(aggregate) => self.aggregate(aggregate)?,
            ExprKind::Call { function, arguments } => {
                let arguments = self.arguments(arguments, &self.contract[*function].parameters)?;
                self.call(*function, arguments).inspect_err(|_| self.faulty_call = Some(expression.span))?
            }
            ExprKind::Expansion(expansion) => self.expansion(expansion)?,
            ExprKind::Held { register, site } => {
                self.books.state.held(*register).ok_or(Stop::Fault(*site))?.clone()
            }
            ExprKind::Today(_) => Value::Id(show::date(self.books.state.now().ok_or(ILL_TYPED)?).into()),
            ExprKind::Trial(trial) => Value::Bool(self.trial(trial)?),
            ExprKind::IsTimed => Value::Bool(self.is_timed),
        })
    }

    fn expansion(&mut self, expansion: &'c Expansion) -> Evaluated<'c, Value> {
        for (local, value) in &expansion.bindings {
            *self.local(*local) = self.value(value)?;
        }
        expansion.check.iter().try_for_each(|check| self.check(check))?;
        self.value(&expansion.value)
    }

    fn trial(&mut self, trial: &'c Trial) -> Evaluated<'c, bool> {
        let Value::Variant(sender) = self.value(&trial.sender)? else { return Err(ILL_TYPED) };
        let arguments =
            trial.arguments.iter().map(|argument| self.value(argument)).collect::<Result<_, _>>()?;
        let (before, reached) = (self.books.journal.len(), self.reached.len());
        let outer = (self.sender, self.step, self.began, self.faulty_call, self.readings.take());
        self.began = before;
        let taken = self.event(&Call { event: trial.event, sender, arguments, repeat: 1 });
        let truth = taken.and_then(|()| self.truth(&trial.then));
        self.books.roll_back(before);
        self.reached.truncate(reached);
        (self.sender, self.step, self.began, self.faulty_call, self.readings) = outer;
        let obstacle = match truth {
            Err(Stop::Refused(statement)) => Some(statement.span),
            Err(Stop::Fault(site)) => Some(self.contract[site].span),
            Ok(false) => None,
            _ => return truth,
        };
        self.failed_trial.get_or_insert((trial.event, obstacle));
        Ok(false)
    }

    fn some_part_is(&mut self, wanted: bool, parts: &'c [Expr]) -> Evaluated<'c, bool> {
        for part in parts {
            if self.truth(part)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn combine(
        &mut self,
        terms: &'c [Expr],
        with: impl Fn(Number, Number) -> Number,
    ) -> Evaluated<'c, Number> {
        let Some((first, others)) = terms.split_first() else { return Ok(Number::ZERO) };
        let mut result = self.number(first)?;
        for term in others {
            let combined = with(result, self.number(term)?);
            result = self.within_limit(combined)?;
        }
        Ok(result)
    }

    /// Refuses a number past the limit on size, and charges for a large one.
    pub fn within_limit(&mut self, number: Number) -> Evaluated<'c, Number> {
        let [above, below] = number.bits();
        let bits = above.max(below);
        if bits > MOST_BITS {
            return Err(Stop::Halt(Halt::NumberSize));
        }
        self.spend(bits / 512 + (below / 128).pow(2))?;
        Ok(number)
    }

    /// Binds each element of a list or enum in turn, and calls `each`.
    pub fn for_each(
        &mut self,
        binder: LocalId,
        over: Collection,
        mut each: impl FnMut(&mut Self) -> Evaluated<'c, ()>,
    ) -> Evaluated<'c, ()> {
        let elements = match over {
            Collection::Enum(id) => (0..self.contract[id].variants.len()).map(Value::Variant).collect(),
            Collection::List(list) => match self.local(list) {
                Value::List(items) => items.clone(),
                _ => return Err(ILL_TYPED),
            },
            // Only an example gets here: a step keeps its sums over ids as running totals.
            Collection::Ids(kind) => self.books.state.touched_ids(kind).into(),
        };
        elements.iter().try_for_each(|element| {
            self.spend(1)?;
            *self.local(binder) = element.clone();
            each(self)
        })
    }

    /// The aggregate's body for the element that is bound, or `None` if that fails the `where`.
    pub fn element(&mut self, aggregate: &'c Aggregate) -> Evaluated<'c, Option<Value>> {
        match &aggregate.filter {
            Some(filter) if !self.truth(filter)? => Ok(None),
            _ => self.value(&aggregate.body).map(Some),
        }
    }

    fn aggregate(&mut self, aggregate: &'c Aggregate) -> Evaluated<'c, Value> {
        if let Some(sum) = self.index.sum_of(aggregate) {
            return Ok(Value::Number(self.books.totals[sum.total].clone()));
        }
        let (mut sum, mut all, mut any) = (Number::ZERO, true, false);
        let mut greatest = None;
        self.for_each(aggregate.binder, aggregate.over, |run| {
            match run.element(aggregate)? {
                Some(Value::Bool(truth)) => (all, any) = (all && truth, any || truth),
                Some(term) if aggregate.fold == Fold::Max => greatest = greatest.take().max(Some(term)),
                Some(term) => sum = run.within_limit(&sum + number_in(term)?)?,
                None => {}
            }
            Ok(())
        })?;
        Ok(match aggregate.fold {
            Fold::Sum => Value::Number(sum),
            Fold::All => Value::Bool(all),
            Fold::Any => Value::Bool(any),
            Fold::Max => greatest.unwrap_or(Value::Number(Number::ZERO)),
        })
    }

    pub fn arguments(
        &mut self,
        arguments: &'c [Argument],
        parameters: &[Field],
    ) -> Evaluated<'c, Vec<Value>> {
        let each = arguments.iter().zip(parameters).map(|(argument, parameter)| {
            let value = self.value(&argument.value)?;
            check_range(&value, &parameter.ty, argument.site)?;
            Ok(value)
        });
        each.collect()
    }

    fn call(&mut self, function: FunctionId, arguments: Vec<Value>) -> Evaluated<'c, Value> {
        let function = &self.contract[function];
        self.in_frame(arguments, function.body.locals.len().max(function.result.0 + 1), |run| {
            run.statements(&function.body.statements)?;
            let result = run.value(&function.returns)?;
            check_range(&result, &function.result_type, function.result_site)?;
            *run.local(function.result) = result.clone();
            run.ensures(&function.body)?;
            Ok(result)
        })
    }
}

pub(super) fn number_in<'c>(value: Value) -> Evaluated<'c, Number> {
    match value {
        Value::Number(number) => Ok(number),
        _ => Err(ILL_TYPED),
    }
}

pub(super) fn is_in_range(value: &Value, ty: &Type) -> bool {
    let (Value::Number(number), Type::Number(numeric)) = (value, ty) else { return true };
    numeric.low.as_ref().is_none_or(|low| low <= number)
        && numeric.high.as_ref().is_none_or(|high| number <= high)
}

pub(super) fn check_range<'c>(value: &Value, ty: &Type, site: Option<SiteId>) -> Evaluated<'c, ()> {
    match site {
        Some(site) if !is_in_range(value, ty) => Err(Stop::Fault(site)),
        _ => Ok(()),
    }
}

/// Rounds to a whole multiple of a positive `step`.
pub fn round(mode: Rounding, number: &Number, step: &Number) -> Number {
    let (whole, fraction) = (number / step).split_at_point();
    let against_half = (fraction.numerator().abs() * 2u8).cmp(&IBig::from(fraction.denominator()));
    let away_from_zero = match mode {
        Rounding::Down => false,
        Rounding::Up => !fraction.is_zero(),
        Rounding::Floor => fraction < Number::ZERO,
        Rounding::HalfUp => against_half.is_ge(),
        Rounding::HalfEven => against_half.is_gt() || (against_half.is_eq() && whole.bit(0)),
    };
    Number::from(if away_from_zero { whole + fraction.numerator().signum() } else { whole }) * step
}
