//! The value of an expression, part by part as in the interpreter's `evaluate`.

use proof_manifest_dsl::contract::{
    Aggregate, Argument, Arm, Collection, Comparison, Entry, EnumId, Expansion, Expr, ExprKind, Field, Fold,
    FunctionId, SiteId, Type,
};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::Polynomial;

use super::state::Builder;
use super::symbol::{Holder, Symbol};
use crate::formula::Formula;
use crate::terms::{Fraction, Terms};
use crate::variable::{Column, StatePart};

impl<'c> Builder<'c> {
    pub(super) fn truth(&mut self, expression: &'c Expr) -> Formula {
        match self.evaluate(expression) {
            Symbol::Bool(formula) => formula,
            _ => self.ill_typed(Formula::FALSE),
        }
    }

    pub(super) fn number(&mut self, expression: &'c Expr) -> Fraction {
        let value = self.evaluate(expression);
        self.number_in(value)
    }

    pub(super) fn number_in(&mut self, value: Symbol) -> Fraction {
        match value {
            Symbol::Number(number) => number,
            _ => self.ill_typed(Fraction::whole(Polynomial::default())),
        }
    }

    pub(super) fn variant(&mut self, expression: &'c Expr) -> Polynomial {
        match self.evaluate(expression) {
            Symbol::Variant(position) => position,
            _ => self.ill_typed(Polynomial::default()),
        }
    }

    /// Where the enum is not known, no variant counts as its last.
    pub(super) fn variant_count(&self, expression: &Expr) -> usize {
        expression.of_enum.map_or(usize::MAX, |id| self.contract[id].variants.len())
    }

    pub(super) fn evaluate(&mut self, expression: &'c Expr) -> Symbol {
        self.at = expression.span;
        if !self.spend(1) {
            return Symbol::UNBOUND;
        }
        let value = self.value_of(expression);
        match &value {
            Symbol::Number(number) => self.terms.work.handle([&number.numerator, &number.denominator]),
            Symbol::Variant(position) => self.terms.work.handle([position]),
            Symbol::Bool(Formula::Atom(atom)) => self.terms.work.handle([atom.term()]),
            Symbol::Id(holders) => self.terms.work.spend(holders.len() / 2),
            _ => true,
        };
        if self.spend(0) { value } else { Symbol::UNBOUND }
    }

    fn value_of(&mut self, expression: &'c Expr) -> Symbol {
        let whole = |term: Polynomial| Symbol::Number(Fraction::whole(term));
        match &expression.kind {
            ExprKind::Literal(Value::Number(number)) => Symbol::Number(Fraction::constant(number)),
            ExprKind::Literal(Value::Bool(truth)) => Symbol::Bool(Formula::constant(*truth)),
            ExprKind::Literal(Value::Variant(position)) => Symbol::Variant(Polynomial::number(*position)),
            ExprKind::Literal(_) => self.ill_typed(Symbol::UNBOUND),
            ExprKind::Local(local) => {
                self.step.locals.get(local.0).cloned().unwrap_or_else(|| self.ill_typed(Symbol::UNBOUND))
            }
            ExprKind::Field(local, field) => match &self.step.locals[local.0] {
                Symbol::Record(fields) => fields[*field].clone(),
                _ => self.ill_typed(Symbol::UNBOUND),
            },
            ExprKind::Read(entry) => self.read_entry(Column::Value(entry.place), entry),
            ExprKind::Inflow(entry) => self.read_entry(Column::Inflow(entry.place), entry),
            ExprKind::Outflow(entry) => self.read_entry(Column::Outflow(entry.place), entry),
            ExprKind::Now => match self.layout.find(StatePart::Now) {
                Some(now) => whole(self.current(now)),
                None => self.ill_typed(Symbol::UNBOUND),
            },
            ExprKind::Sender => Symbol::Variant(self.step.sender.clone()),
            ExprKind::Old(inner) => {
                self.terms.work.handle(self.step.old.values());
                self.spend(self.step.old.len());
                let present = std::mem::replace(&mut self.step.values, self.step.old.clone());
                let value = self.evaluate(inner);
                self.step.values = present;
                value
            }
            ExprKind::Negate(inner) => Symbol::Number(self.number(inner).negated()),
            ExprKind::Add(parts) => {
                let parts: Vec<Fraction> = parts.iter().map(|part| self.number(part)).collect();
                Symbol::Number(self.terms.sum(&parts))
            }
            ExprKind::Min(parts) => self.extreme(parts, Terms::min),
            ExprKind::Max(parts) => self.extreme(parts, Terms::max),
            ExprKind::Multiply(left, right) => {
                let (left, right) = (self.number(left), self.number(right));
                Symbol::Number(self.terms.multiply(&left, &right))
            }
            ExprKind::Divide { dividend, divisor, site } => {
                let (dividend, divisor) = (self.number(dividend), self.number(divisor));
                if let Some(site) = site {
                    self.check(*site, self.terms.equal(&divisor.numerator, &Polynomial::default()).negated());
                }
                Symbol::Number(self.terms.divide(&dividend, &divisor))
            }
            ExprKind::Abs(inner) => {
                let value = self.number(inner);
                Symbol::Number(self.terms.combine(&value, &value.negated(), Terms::max))
            }
            ExprKind::Round { mode, value, step } => {
                let value = self.number(value);
                Symbol::Number(Fraction::of_steps(&self.terms.rounded_steps(*mode, &value, step), step))
            }
            ExprKind::AddMonths(day, months) => {
                let (day, months) = (self.number(day), self.number(months));
                let (day, months) = (self.terms.floor(&day), self.terms.steps(&months, &Number::ONE));
                whole(self.terms.add_months(&day, &months))
            }
            ExprKind::MonthOf(day) => {
                let day = self.number(day);
                let day = self.terms.steps(&day, &Number::ONE);
                whole(self.terms.month_of(&day))
            }
            ExprKind::Expansion(expansion) => self.expansion(expansion),
            &ExprKind::Held { register, site } => self.held(register, site),
            ExprKind::Today(_) => match self.step.today {
                Some(today) => Symbol::Id(vec![(Formula::TRUE, Holder::Received(today))]),
                None => self.ill_typed(Symbol::UNBOUND),
            },
            ExprKind::Trial(trial) => Symbol::Bool(self.trial(trial)),
            ExprKind::IsTimed => Symbol::Bool(Formula::constant(self.step.is_timed)),
            ExprKind::Compare(comparison, left, right) => {
                let variants = self.variant_count(left);
                let (left, right) = (self.evaluate(left), self.evaluate(right));
                Symbol::Bool(self.compare(*comparison, left, right, variants))
            }
            ExprKind::Not(inner) => Symbol::Bool(self.truth(inner).negated()),
            ExprKind::And(parts) => Symbol::Bool(Formula::all(self.for_as_long_as(true, parts))),
            ExprKind::Or(parts) => Symbol::Bool(Formula::any(self.for_as_long_as(false, parts))),
            ExprKind::Implies(premise, conclusion) => {
                let premise = self.truth(premise);
                let conclusion = self.under(premise.clone(), |builder| builder.truth(conclusion));
                Symbol::Bool(premise.implies(conclusion))
            }
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.truth(condition);
                self.first_that_holds(vec![(condition.clone(), then), (condition.negated(), otherwise)])
            }
            ExprKind::Match { subject, arms } => {
                let (variants, subject) = (self.variant_count(subject), self.variant(subject));
                let arm =
                    |arm: &'c Arm<Expr>| (self.terms.is_among(&subject, &arm.variants, variants), &arm.body);
                self.first_that_holds(arms.iter().map(arm).collect())
            }
            ExprKind::Member { value, register } => {
                let value = self.evaluate(value);
                let cells = self.member_cells(*register, value);
                let flag = self.read(Column::Member(*register), &cells);
                Symbol::Bool(self.terms.is_set(&flag))
            }
            ExprKind::CountRegister(register) => whole(self.column_total(Column::Member(*register))),
            ExprKind::CountList(list) => match self.step.locals[list.0] {
                Symbol::List(list) => whole(self.step.lists[list].length.into()),
                _ => self.ill_typed(Symbol::UNBOUND),
            },
            ExprKind::Aggregate(aggregate) => self.aggregate(expression, aggregate),
            ExprKind::Call { function, arguments } => {
                let arguments = self.arguments(arguments, &self.contract[*function].parameters);
                self.call(*function, arguments)
            }
        }
    }

    /// A product that is bound gets a name, so that a power is never multiplied out.
    fn expansion(&mut self, expansion: &'c Expansion) -> Symbol {
        for (local, value) in &expansion.bindings {
            let mut value = self.evaluate(value);
            if let Symbol::Number(Fraction { numerator, denominator }) = &mut value {
                for term in [numerator, denominator].into_iter().filter(|term| !term.products().is_empty()) {
                    *term = self.terms.name(term.clone());
                }
            }
            let value = self.shareable(value);
            self.bind(*local, value);
        }
        expansion.check.iter().for_each(|check| self.claim(check));
        self.evaluate(&expansion.value)
    }

    fn read_entry(&mut self, column: Column, entry: &'c Entry) -> Symbol {
        let cells = self.cells_of(entry);
        let term = self.read(column, &cells);
        Symbol::of(term, &self.contract[entry.place].ty, |flag| self.terms.is_set(flag))
    }

    fn extreme(
        &mut self,
        parts: &'c [Expr],
        pick: fn(&mut Terms, &Polynomial, &Polynomial) -> Polynomial,
    ) -> Symbol {
        let parts: Vec<Fraction> = parts.iter().map(|part| self.number(part)).collect();
        match parts.into_iter().reduce(|best, next| self.terms.combine(&best, &next, pick)) {
            Some(best) => Symbol::Number(best),
            None => self.ill_typed(Symbol::UNBOUND),
        }
    }

    /// Each part is evaluated only where all before it came out as `expected`.
    fn for_as_long_as(&mut self, expected: bool, parts: &'c [Expr]) -> Vec<Formula> {
        let depth = self.step.path.len();
        let each = parts.iter().map(|part| {
            let truth = self.truth(part);
            self.step.path.push((if expected { truth.clone() } else { truth.negated() }, None));
            truth
        });
        let truths = each.collect();
        self.step.path.truncate(depth);
        truths
    }

    /// Exactly one of the conditions holds.
    fn first_that_holds(&mut self, mut cases: Vec<(Formula, &'c Expr)>) -> Symbol {
        cases.retain(|(when, _)| *when != Formula::FALSE);
        let values: Vec<_> = cases
            .into_iter()
            .map(|(when, value)| (self.under(when.clone(), |builder| builder.evaluate(value)), when))
            .collect();
        let chosen = values
            .into_iter()
            .rev()
            .reduce(|(otherwise, _), (then, when)| (self.either(&when, then, otherwise), when));
        chosen.map_or_else(|| self.ill_typed(Symbol::UNBOUND), |(value, _)| value)
    }

    fn compare(&mut self, comparison: Comparison, left: Symbol, right: Symbol, variants: usize) -> Formula {
        let equal = match (left, right) {
            (Symbol::Number(left), Symbol::Number(right)) => {
                return self.terms.compare(comparison, &left, &right);
            }
            (Symbol::Variant(left), Symbol::Variant(right)) => match right.as_number().map(usize::try_from) {
                Some(Ok(variant)) => self.terms.is_among(&left, &[variant], variants),
                _ => self.terms.equal(&left, &right),
            },
            (Symbol::Bool(left), Symbol::Bool(right)) => {
                let (left, right) = (self.terms.named(left), self.terms.named(right));
                Formula::all([left.implies(right.clone()), right.implies(left)])
            }
            (Symbol::Id(left), Symbol::Id(right)) => {
                let (left, right) = (self.chosen_identity(&left), self.chosen_identity(&right));
                self.terms.equal(&left, &right)
            }
            (Symbol::Record(left), Symbol::Record(right)) => {
                let fields = left
                    .iter()
                    .zip(&*right)
                    .map(|(a, b)| self.compare(Comparison::Equal, a.clone(), b.clone(), usize::MAX));
                Formula::all(fields.collect::<Vec<_>>())
            }
            _ => self.ill_typed(Formula::FALSE),
        };
        match comparison {
            Comparison::Equal => equal,
            Comparison::NotEqual => equal.negated(),
            _ => self.ill_typed(Formula::FALSE),
        }
    }

    fn chosen_identity(&mut self, holders: &[(Formula, Holder)]) -> Polynomial {
        let Some(((_, last), others)) = holders.split_last() else {
            return self.ill_typed(Polynomial::default());
        };
        others.iter().fold(self.identity(*last), |otherwise, (when, holder)| {
            self.terms.choice(when, &self.identity(*holder), &otherwise)
        })
    }

    pub(super) fn filter(&mut self, aggregate: &'c Aggregate) -> Formula {
        aggregate.filter.as_ref().map_or(Formula::TRUE, |filter| self.truth(filter))
    }

    /// What the element that is bound adds to a `sum`.
    pub(super) fn summand(&mut self, aggregate: &'c Aggregate) -> Fraction {
        let passes = self.filter(aggregate);
        let term = self.under(passes.clone(), |builder| builder.number(&aggregate.body));
        Fraction { numerator: self.terms.only_if(&passes, &term.numerator), denominator: term.denominator }
    }

    /// Whether the element that is bound leaves an `all` true, or an `any` false.
    pub(super) fn is_unremarkable(&mut self, aggregate: &'c Aggregate) -> Formula {
        let passes = self.filter(aggregate);
        let truth = self.under(passes.clone(), |builder| builder.truth(&aggregate.body));
        passes.implies(if aggregate.fold == Fold::Any { truth.negated() } else { truth })
    }

    fn aggregate(&mut self, expression: &'c Expr, aggregate: &'c Aggregate) -> Symbol {
        let elements = match aggregate.over {
            Collection::Enum(id) => self.variants_of(id),
            // An `all` or `any` over ids is the whole of a promise, and the fixed id stands for each of them.
            Collection::Ids(_) if aggregate.fold != Fold::Sum => {
                let id = |id| Symbol::Id(vec![(Formula::TRUE, Holder::Followed(id))]);
                (0..self.followed_ids).map(id).collect()
            }
            Collection::Ids(_) => {
                let Some(sum) = self.layout.sums.get(&expression.span) else {
                    return self.ill_typed(Symbol::UNBOUND);
                };
                let numerator = sum.numerator.substitute(|total| self.step.values.get(&total));
                return Symbol::Number(Fraction { numerator, denominator: sum.denominator.clone() });
            }
            Collection::List(list) => match self.step.locals[list.0] {
                Symbol::List(list) => return self.aggregate_of_list(aggregate, list),
                _ => return self.ill_typed(Symbol::UNBOUND),
            },
        };
        let (mut terms, mut truths) = (Vec::new(), Vec::new());
        for element in elements {
            self.bind(aggregate.binder, element);
            if aggregate.fold == Fold::Sum {
                terms.push(self.summand(aggregate));
            } else {
                truths.push(self.is_unremarkable(aggregate));
            }
        }
        match aggregate.fold {
            Fold::Sum => Symbol::Number(self.terms.sum(&terms)),
            Fold::All => Symbol::Bool(Formula::all(truths)),
            Fold::Any => Symbol::Bool(Formula::all(truths).negated()),
            Fold::Max => self.ill_typed(Symbol::UNBOUND),
        }
    }

    pub(super) fn variants_of(&self, id: EnumId) -> Vec<Symbol> {
        let variants = 0..self.contract[id].variants.len();
        variants.map(|variant| Symbol::Variant(Polynomial::number(variant))).collect()
    }

    pub(super) fn arguments(&mut self, arguments: &'c [Argument], parameters: &[Field]) -> Vec<Symbol> {
        let each = arguments.iter().zip(parameters).map(|(argument, parameter)| {
            let value = self.evaluate(&argument.value);
            self.check_range(&value, &parameter.ty, argument.site);
            self.shareable(value)
        });
        each.collect()
    }

    /// The same value, small enough for a local to hand out again and again.
    pub(super) fn shareable(&mut self, value: Symbol) -> Symbol {
        match value {
            Symbol::Bool(formula) => Symbol::Bool(self.terms.named(formula)),
            other => other,
        }
    }

    pub(super) fn check_range(&mut self, value: &Symbol, ty: &Type, site: Option<SiteId>) {
        if let (Symbol::Number(value), Type::Number(numeric), Some(site)) = (value, ty, site) {
            let mut within = |comparison, end: &Option<Number>| match end {
                Some(end) => self.terms.compare(comparison, value, &Fraction::constant(end)),
                None => Formula::TRUE,
            };
            let fine = Formula::all([
                within(Comparison::AtLeast, &numeric.low),
                within(Comparison::AtMost, &numeric.high),
            ]);
            self.check(site, fine);
        }
    }

    fn call(&mut self, function: FunctionId, arguments: Vec<Symbol>) -> Symbol {
        let function = &self.contract[function];
        self.in_frame(arguments, &function.body, |builder| {
            builder.statements(&function.body.statements);
            let result = builder.evaluate(&function.returns);
            builder.check_range(&result, &function.result_type, function.result_site);
            builder.bind(function.result, result.clone());
            builder.ensures(&function.body);
            result
        })
    }

    /// Runs `inside` with faults stopping nothing, and also gives the condition under which there is none.
    pub(super) fn apart_from_faults<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> (T, Formula) {
        let outer = self.step.sound_if.replace(Vec::new());
        let result = inside(self);
        let conditions = std::mem::replace(&mut self.step.sound_if, outer);
        (result, Formula::all(conditions.unwrap_or_default()))
    }
}
