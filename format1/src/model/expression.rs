//! The value of an expression, part by part as in the interpreter's `evaluate`.

use proof_manifest_kernel::Polynomial;

use crate::model::builder::Builder;
use crate::model::formula::Formula;
use crate::model::fraction::Fraction;
use crate::model::symbol::{Holder, Symbol};
use crate::model::terms::Terms;
use crate::model::variable::{Column, Stored};
use proof_manifest_dsl::contract::{
    Aggregate, Argument, Arm, Collection, Comparison, Entry, Expr, ExprKind, Field, Fold, FunctionId, SiteId,
    Type,
};
use proof_manifest_dsl::value::{Number, Value};

impl<'c> Builder<'c> {
    pub(crate) fn truth(&mut self, expression: &'c Expr) -> Formula {
        match self.evaluate(expression) {
            Symbol::Bool(formula) => formula,
            _ => self.ill_typed(Formula::FALSE),
        }
    }

    pub(crate) fn number(&mut self, expression: &'c Expr) -> Fraction {
        let value = self.evaluate(expression);
        self.number_in(value)
    }

    pub(crate) fn number_in(&mut self, value: Symbol) -> Fraction {
        match value {
            Symbol::Number(number) => number,
            _ => self.ill_typed(Fraction::whole(Polynomial::default())),
        }
    }

    pub(crate) fn variant(&mut self, expression: &'c Expr) -> Polynomial {
        match self.evaluate(expression) {
            Symbol::Variant(position) => position,
            _ => self.ill_typed(Polynomial::default()),
        }
    }

    pub(crate) fn evaluate(&mut self, expression: &'c Expr) -> Symbol {
        self.at = expression.span;
        if !self.spend(1) {
            return Symbol::UNBOUND;
        }
        let whole = |term: Polynomial| Symbol::Number(Fraction::whole(term));
        match &expression.kind {
            ExprKind::Literal(Value::Number(number)) => Symbol::Number(Fraction::constant(number)),
            ExprKind::Literal(Value::Bool(truth)) => Symbol::Bool(Formula::constant(*truth)),
            ExprKind::Literal(Value::Variant(position)) => Symbol::Variant(Polynomial::number(*position)),
            ExprKind::Literal(_) => self.ill_typed(Symbol::UNBOUND),
            ExprKind::Local(local) => {
                self.run.locals.get(local.0).cloned().unwrap_or_else(|| self.ill_typed(Symbol::UNBOUND))
            }
            ExprKind::Field(local, field) => match &self.run.locals[local.0] {
                Symbol::Record(fields) => fields[*field].clone(),
                _ => self.ill_typed(Symbol::UNBOUND),
            },
            ExprKind::Read(entry) => self.read_entry(Column::Value(entry.place), entry),
            ExprKind::Inflow(entry) => self.read_entry(Column::Inflow(entry.place), entry),
            ExprKind::Outflow(entry) => self.read_entry(Column::Outflow(entry.place), entry),
            ExprKind::Now => match self.layout.find(Stored::Now) {
                Some(now) => whole(self.current(now)),
                None => self.ill_typed(Symbol::UNBOUND),
            },
            ExprKind::Sender => Symbol::Variant(self.run.sender.clone()),
            ExprKind::Old(inner) => {
                self.spend(self.run.old.len());
                let present = std::mem::replace(&mut self.run.values, self.run.old.clone());
                let value = self.evaluate(inner);
                self.run.values = present;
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
                let day = self.number(day);
                let day = self.terms.floor(&day);
                let months = self.number(months);
                whole(self.terms.add_months(&day, &months.numerator))
            }
            ExprKind::Compare(comparison, left, right) => {
                let (left, right) = (self.evaluate(left), self.evaluate(right));
                Symbol::Bool(self.compare(*comparison, left, right))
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
                let subject = self.variant(subject);
                let arm = |arm: &'c Arm<Expr>| (self.terms.is_among(&subject, &arm.variants), &arm.body);
                self.first_that_holds(arms.iter().map(arm).collect())
            }
            ExprKind::Member { value, register } => {
                let value = self.evaluate(value);
                let cells = self.member_cells(*register, value);
                let flag = self.read(Column::Member(*register), &cells);
                Symbol::Bool(self.terms.is_set(&flag))
            }
            ExprKind::CountRegister(register) => whole(self.column_total(Column::Member(*register))),
            ExprKind::CountList(list) => match self.run.locals[list.0] {
                Symbol::List(list) => whole(self.run.lists[list].length.into()),
                _ => self.ill_typed(Symbol::UNBOUND),
            },
            ExprKind::Aggregate(aggregate) => self.aggregate(expression, aggregate),
            ExprKind::Call { function, arguments } => {
                let arguments = self.arguments(arguments, &self.contract[*function].parameters);
                self.call(*function, arguments)
            }
            _ => self.ill_typed(Symbol::UNBOUND),
        }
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
        let depth = self.run.path.len();
        let each = parts.iter().map(|part| {
            let truth = self.truth(part);
            self.run.path.push((if expected { truth.clone() } else { truth.negated() }, None));
            truth
        });
        let truths = each.collect();
        self.run.path.truncate(depth);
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

    fn compare(&mut self, comparison: Comparison, left: Symbol, right: Symbol) -> Formula {
        let equal = match (left, right) {
            (Symbol::Number(left), Symbol::Number(right)) => {
                return self.terms.compare(comparison, &left, &right);
            }
            (Symbol::Variant(left), Symbol::Variant(right)) => self.terms.equal(&left, &right),
            (Symbol::Bool(left), Symbol::Bool(right)) => {
                let (left, right) = (self.terms.shareable(left), self.terms.shareable(right));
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
                    .map(|(a, b)| self.compare(Comparison::Equal, a.clone(), b.clone()));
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

    fn filter(&mut self, aggregate: &'c Aggregate) -> Formula {
        aggregate.filter.as_ref().map_or(Formula::TRUE, |filter| self.truth(filter))
    }

    /// What the element that is bound adds to a `sum`.
    pub(crate) fn summand(&mut self, aggregate: &'c Aggregate) -> Fraction {
        let passes = self.filter(aggregate);
        let term = self.under(passes.clone(), |builder| builder.number(&aggregate.body));
        Fraction { numerator: self.terms.only_if(&passes, &term.numerator), denominator: term.denominator }
    }

    /// Whether the element that is bound leaves an `all` true, or an `any` false.
    pub(crate) fn is_unremarkable(&mut self, aggregate: &'c Aggregate) -> Formula {
        let passes = self.filter(aggregate);
        let truth = self.under(passes.clone(), |builder| builder.truth(&aggregate.body));
        passes.implies(if aggregate.fold == Fold::Any { truth.negated() } else { truth })
    }

    fn aggregate(&mut self, expression: &'c Expr, aggregate: &'c Aggregate) -> Symbol {
        let elements = match aggregate.over {
            Collection::Enum(id) => self.variants_of(id),
            // An `all` or `any` over ids is the whole of a promise, and the fixed id stands for each of them.
            Collection::Ids(_) if aggregate.fold != Fold::Sum => {
                vec![(Formula::TRUE, Symbol::Id(vec![(Formula::TRUE, Holder::Followed(0))]))]
            }
            Collection::Ids(_) => {
                let Some(sum) = self.layout.sums.get(&expression.span) else {
                    return self.ill_typed(Symbol::UNBOUND);
                };
                let numerator = sum.numerator.substitute(|total| self.run.values.get(&total));
                return Symbol::Number(Fraction { numerator, denominator: sum.denominator.clone() });
            }
            Collection::List(list) => match self.run.locals[list.0] {
                Symbol::List(list) => return self.aggregate_of_list(aggregate, list),
                _ => return self.ill_typed(Symbol::UNBOUND),
            },
        };
        let (mut terms, mut truths) = (Vec::new(), Vec::new());
        for (exists, element) in elements {
            self.bind(aggregate.binder, element);
            if aggregate.fold == Fold::Sum {
                let term = self.under(exists.clone(), |builder| builder.summand(aggregate));
                terms.push(Fraction { numerator: self.terms.only_if(&exists, &term.numerator), ..term });
            } else {
                truths.push(
                    exists.implies(self.under(exists.clone(), |builder| builder.is_unremarkable(aggregate))),
                );
            }
        }
        match aggregate.fold {
            Fold::Sum => Symbol::Number(self.terms.sum(&terms)),
            Fold::All => Symbol::Bool(Formula::all(truths)),
            Fold::Any => Symbol::Bool(Formula::all(truths).negated()),
            Fold::Max => self.ill_typed(Symbol::UNBOUND),
        }
    }

    pub(crate) fn variants_of(&self, id: proof_manifest_dsl::contract::EnumId) -> Vec<(Formula, Symbol)> {
        let variants = 0..self.contract[id].variants.len();
        variants.map(|variant| (Formula::TRUE, Symbol::Variant(Polynomial::number(variant)))).collect()
    }

    pub(crate) fn arguments(&mut self, arguments: &'c [Argument], parameters: &[Field]) -> Vec<Symbol> {
        let each = arguments.iter().zip(parameters).map(|(argument, parameter)| {
            let value = self.evaluate(&argument.value);
            self.check_range(&value, &parameter.ty, argument.site);
            self.shareable(value)
        });
        each.collect()
    }

    /// The same value, small enough for a local to hand out again and again.
    pub(crate) fn shareable(&mut self, value: Symbol) -> Symbol {
        match value {
            Symbol::Bool(formula) => Symbol::Bool(self.terms.shareable(formula)),
            other => other,
        }
    }

    pub(crate) fn check_range(&mut self, value: &Symbol, ty: &Type, site: Option<SiteId>) {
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
    pub(crate) fn apart_from_faults<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> (T, Formula) {
        let outer = self.run.sound_if.replace(Vec::new());
        let result = inside(self);
        let conditions = std::mem::replace(&mut self.run.sound_if, outer);
        (result, Formula::all(conditions.unwrap_or_default()))
    }
}
